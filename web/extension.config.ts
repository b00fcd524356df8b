import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin, type Rolldown } from "vite";

const SOURCES = join(import.meta.dirname, "src/extension");
/** The app fills in the worker's name as it writes the extension out. */
const SCRIPTS = { worker: "worker-__SIDEKICKS_BUILD__.js", content: "content.js" };

/** Puts the rest of the extension beside the built page, which is its side panel. */
export function extension(): Plugin {
  return {
    name: "extension",
    apply: "build",
    async generateBundle() {
      const manifest = readFileSync(join(SOURCES, "manifest.json"));
      this.emitFile({ type: "asset", fileName: "manifest.json", source: manifest });
      for (const [name, fileName] of Object.entries(SCRIPTS)) {
        this.emitFile({ type: "asset", fileName, source: await script(name) });
      }
    },
  };
}

/** One file without imports, as a content script must be. */
async function script(name: string): Promise<string> {
  const lib = { entry: join(SOURCES, name, "main.ts"), name, formats: ["iife" as const] };
  const built = await build({
    configFile: false,
    logLevel: "warn",
    build: { lib, write: false, target: "chrome120" },
  });
  return (built as Rolldown.RolldownOutput[])[0]?.output[0].code ?? "";
}
