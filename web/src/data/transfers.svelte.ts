import type { Command, ExportFormat, Imported, Problem, Progress } from "../api/types";
import type { App } from "../state/app.svelte";

/** How often a transfer under way is asked how far it has come, in milliseconds. */
const PROGRESS_EVERY = 300;

/** How the latest transfer ended. */
export type Ending =
  { exported: number; file: string } | { imported: Imported; file: string } | { problem: Problem };

/** The export or import that the person has asked for. It goes on while its dialog is closed. */
export class Transfers {
  running = $state.raw<(Progress & { isExport: boolean }) | null>(null);
  ending = $state.raw<Ending | null>(null);

  #app: App;
  /** What to do with the file that the picker is open for. */
  #onpicked: ((file: string) => Promise<void>) | null = null;

  constructor(app: App) {
    this.#app = app;
  }

  /** Asks where to save one channel, or with `null` everything, and saves it there. */
  export(channel: string | null, format: ExportFormat): void {
    this.#onpicked = (file) => this.#run({ type: "export_file", channel, format, file }, file);
    const name = channel?.replace(/[/\\:]/g, "-") ?? "sidekicks";
    this.#app.tell({ pick_export: `${name}-${today()}.${format === "jsonl" ? "jsonl" : "md"}` });
  }

  /** Asks for a file, and imports it. */
  import(): void {
    this.#onpicked = (file) => this.#run({ type: "import", file, name: null, trust: false }, file);
    this.#app.tell("pick_import");
  }

  /** Imports `file` again, with the permissions that were left out. */
  trust(file: string): Promise<void> {
    return this.#run({ type: "import", file, name: null, trust: true }, file);
  }

  /** Takes over the history that the configuration `file` has left. */
  adopt(file: string): Promise<void> {
    return this.#run({ type: "adopt", file, decline: false }, file);
  }

  /** Asks where to save a file called `name`, or with `null` for one to open, and has `use` take it. */
  pick(name: string | null, use: (file: string) => Promise<void>): void {
    this.#onpicked = use;
    this.#app.tell(name === null ? "pick_import" : { pick_export: name });
  }

  /** The picker has closed. */
  picked(file: string | null): void {
    if (file !== null) void this.#onpicked?.(file);
    this.#onpicked = null;
  }

  async #run(command: Command, file: string): Promise<void> {
    this.#app.panel = "data";
    if (this.running) return;
    this.ending = null;
    this.running = { percent: null, messages: 0, isExport: command.type === "export_file" };
    const timer = setInterval(() => void this.#follow(), PROGRESS_EVERY);
    const { reply, problem } = await this.#app.client.call(command);
    clearInterval(timer);
    this.running = null;
    if (problem) this.ending = { problem };
    else if (typeof reply !== "object") return;
    else if ("imported" in reply) this.ending = { imported: reply.imported, file };
    else if ("exported" in reply) this.ending = { exported: reply.exported.messages, file };
  }

  async #follow(): Promise<void> {
    if (!this.#app.showing) return;
    const { reply } = await this.#app.client.call({ type: "progress" });
    if (this.running && typeof reply === "object" && "progress" in reply) {
      this.running = { ...this.running, ...reply.progress };
    }
  }
}

/** In the person's time zone, as 2026-03-01. */
function today(): string {
  const now = new Date();
  const parts = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  return parts.map((part) => String(part).padStart(2, "0")).join("-");
}
