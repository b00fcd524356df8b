import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The browser on PATH. */
export function chromiumPath(): string {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find((path) => existsSync(path));
  if (!executablePath) throw new Error("These tests need chromium on PATH.");
  return executablePath;
}
