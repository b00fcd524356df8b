import type { Attachment } from "svelte/attachments";

/** Sets CSS properties by script, since the window's content security policy refuses style attributes. */
export function styled(properties: Record<string, string | number>): Attachment<HTMLElement> {
  return ({ style }) => {
    for (const [name, value] of Object.entries(properties)) style.setProperty(name, String(value));
  };
}
