import type { SourceEdit, SourceEntry } from "../api/types";
import { join, split, type Address } from "./address";

/** What has been typed about a source. */
export interface SourceForm {
  name: string;
  address: Address;
  password: string;
  isLimited: boolean;
  channels: string[];
  functions: string;
  /** Those who are to get the data toolkit. */
  agents: string[];
}

/** The form of a source in the file, or of a new one at `url`. */
export function formOf(
  entry: Pick<SourceEntry, "name" | "url"> & Partial<SourceEntry>,
  agents: string[],
): SourceForm {
  const { name, url, channels = null, functions = [] } = entry;
  const limits = { isLimited: channels !== null, channels: channels ?? [] };
  return {
    name,
    address: split(url),
    password: "",
    ...limits,
    functions: functions.join(", "),
    agents,
  };
}

/** An address that was left alone goes back as it was written. */
export function editOf(form: SourceForm, opened: SourceEntry | undefined): SourceEdit {
  const url = join(form.address);
  return {
    name: form.name.trim(),
    stamp: opened?.stamp ?? null,
    url: opened && url === join(split(opened.url)) ? opened.url : url,
    password: form.password || null,
    channels: form.isLimited ? form.channels : null,
    functions: form.functions.split(/[\s,]+/).filter(Boolean),
    agents: form.agents,
  };
}
