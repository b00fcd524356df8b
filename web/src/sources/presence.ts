import type { AttachmentSource, Channel, SourceSummary } from "../api/types";

/** The names of the sources that an agent of `channel` can ask. */
export function sourcesIn(channel: Channel | undefined, sources: SourceSummary[]): string[] {
  if (!channel) return [];
  const isHere = (name: string) => name.toLowerCase() === channel.name.toLowerCase();
  return sources
    .filter(({ channels }) => channels?.some(isHere) ?? true)
    .filter(({ agents }) => agents.some((agent) => channel.agents.includes(agent)))
    .map(({ name }) => name);
}

/** The path of the one file among `files`, if it is named like an SQLite database. */
export function databaseAmong([file, ...others]: AttachmentSource[]): string | undefined {
  if (file?.type !== "file" || others.length > 0) return undefined;
  return /\.(db3?|sqlite3?|s3db|sl3)$/i.test(file.path) ? file.path : undefined;
}
