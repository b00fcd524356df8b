import type {
  Definition,
  GlossaryReply,
  GlossaryRequest,
  Ingestion,
  Problem,
  TermEntry,
  TermProposal,
} from "../api/types";
import { read, type Source } from "../attachments/unsent.svelte";
import type { App } from "../state/app.svelte";
import { t } from "../text";
import { named } from "../text/names";

/** How often an ingestion is asked how far it has come, in milliseconds. */
const PROGRESS_EVERY = 400;
/** The runtime's limit (src/documents), so that a larger file is never read. */
const MAX_MEGABYTES = 25;

/** What is in the form: a new definition, a stored one, or a proposal. */
export interface Edit {
  meaning: Definition;
  /** As typed, with commas. */
  synonyms: string;
  stored?: Definition;
  proposal?: TermProposal;
}

/** The glossary as the runtime last listed it, and what the person is doing with it. It outlasts the dialog. */
export class Glossary {
  /** Each of these two is `null` until it has been read. */
  terms = $state.raw<TermEntry[] | null>(null);
  proposals = $state.raw<TermProposal[] | null>(null);
  scopes = $state.raw<string[]>(["global"]);
  /** The scopes that the person has picked for proposals, by id. */
  picked = $state<Record<string, string>>({});
  edit = $state<Edit | null>(null);
  problem = $state.raw<Problem | null>(null);
  /** How the latest export, import or ingestion went. */
  report = $state.raw<{ text: string; warnings: Problem[] } | null>(null);
  pasted = $state("");
  /** Who reads documents. Empty leaves it to the runtime. */
  reader = $state("");
  reading = $state.raw<Pick<Ingestion, "agent" | "read" | "pieces"> | null>(null);

  #app: App;

  constructor(app: App) {
    this.#app = app;
  }

  async refresh(): Promise<void> {
    const channel = this.#app.channelName || null;
    const [listed, waiting] = await Promise.all([
      this.#ask({ type: "list", channel, all: true }),
      this.#ask({ type: "proposals" }),
    ]);
    if (listed?.type === "terms") [this.terms, this.scopes] = [listed.terms, listed.scopes];
    if (waiting?.type === "proposals") this.proposals = waiting.proposals;
  }

  /** Opens the form on `from`. */
  open(from: Definition, origin: Pick<Edit, "stored" | "proposal"> = {}): void {
    const { term, kind, definition, scope, sql, synonyms } = from;
    const meaning = { term, kind, definition, scope, sql, synonyms };
    this.clear();
    this.edit = { meaning, synonyms: synonyms.join(", "), ...origin };
  }

  add(term: string): void {
    this.open({ term, kind: "metric", definition: "", scope: "global", sql: null, synonyms: [] });
  }

  clear(): void {
    [this.problem, this.report] = [null, null];
  }

  async save({ meaning: typed, synonyms, stored, proposal }: Edit): Promise<boolean> {
    // A synonym may itself hold a comma, which only retyping the list would split.
    const isRetyped = synonyms !== typed.synonyms.join(", ");
    const meaning = { ...typed, synonyms: isRetyped ? synonyms.split(/[,、，]/) : typed.synonyms };
    const reply = await this.change(
      proposal
        ? { type: "accept_edited", id: proposal.id, meaning }
        : { type: "define", meaning, edited: stored ?? null, overwrite: false },
    );
    return reply !== undefined;
  }

  scopeOf({ id, scope }: TermProposal): string {
    return this.picked[id] ?? scope;
  }

  /** The definition that accepting `term` in `scope` would replace. */
  occupant(term: string, scope: string): TermEntry | undefined {
    return this.terms?.find((it) => it.scope === scope && folded(it.term) === folded(term));
  }

  /** Each in the scope that is picked for it. */
  async accept(proposals: TermProposal[]): Promise<void> {
    for (const scope of proposals.map((it) => this.scopeOf(it)).filter(isFirst)) {
      const ids = proposals.filter((it) => this.scopeOf(it) === scope).map(({ id }) => id);
      if (!(await this.change({ type: "accept", ids, scope }))) return;
    }
  }

  /** Sends `request`, and reads the lists again. */
  async change(request: GlossaryRequest): Promise<GlossaryReply | undefined> {
    this.clear();
    const reply = await this.#ask(request);
    await this.refresh();
    return reply;
  }

  export(): void {
    this.#app.transfers.pick("glossary.yaml", async (file) => {
      const reply = await this.change({ type: "export", scope: null, file });
      if (reply?.type !== "exported") return;
      this.report = { text: t.glossary.exported(reply.count), warnings: [] };
    });
  }

  pickImport(): void {
    this.#app.transfers.pick(null, async (path) => {
      await this.import({ type: "file", path });
    });
  }

  /** A YAML file is a glossary to import, and any other a document to read. */
  async take(sources: Source[]): Promise<void> {
    for (const given of sources) {
      const name = "name" in given ? given.name : given.path;
      const isTaken = /\.ya?ml$/i.test(name) ? await this.import(given) : await this.ingest(given);
      if (!isTaken) return;
    }
  }

  async import(given: Source): Promise<boolean> {
    const source = await this.#load(given);
    const reply = source && (await this.change({ type: "import", source }));
    if (reply?.type !== "imported") return false;
    const { added, changed, unchanged, warnings } = reply;
    this.report = { text: t.glossary.imported(added, changed, unchanged), warnings };
    return true;
  }

  /** Says whether all of it was read. */
  async ingest(given: Source): Promise<boolean> {
    const app = this.#app;
    app.panel = "ingest";
    if (this.reading) return false;
    this.reading = { agent: "", read: 0, pieces: 0 };
    const timer = setInterval(() => void this.#follow(), PROGRESS_EVERY);
    const [source, channel] = [await this.#load(given), app.channelName || null];
    const agent = this.reader || null;
    const reply = source && (await this.change({ type: "ingest", source, channel, agent }));
    clearInterval(timer);
    this.reading = null;
    if (reply?.type !== "ingestion") return false;
    this.#conclude(reply);
    return !reply.problem;
  }

  cancel(): void {
    void this.#ask({ type: "cancel" });
  }

  #conclude({ agent, proposed, known, warnings, problem }: Ingestion): void {
    const isStopped = problem?.code === "ingest_stopped";
    this.problem = isStopped ? null : problem;
    const text = t.glossary.proposed(named(agent), proposed.length, known);
    if (!this.problem)
      this.report = { text, warnings: problem ? [problem, ...warnings] : warnings };
    if (proposed.length > 0 && this.#app.panel === "ingest") this.#app.panel = "proposals";
  }

  async #load(given: Source) {
    if (!(given instanceof File)) return given;
    const params = { file: given.name, limit: String(MAX_MEGABYTES) };
    const tooLarge: Problem = { code: "document_too_large", params, details: "" };
    const source = given.size > MAX_MEGABYTES * 1_000_000 ? tooLarge : await read(given);
    if (!("code" in source)) return source;
    this.problem = source;
    return undefined;
  }

  async #follow(): Promise<void> {
    const reply = this.#app.showing ? await this.#ask({ type: "progress" }) : undefined;
    if (this.reading && reply?.type === "ingestion") this.reading = reply;
  }

  async #ask(request: GlossaryRequest): Promise<GlossaryReply | undefined> {
    const { reply, problem } = await this.#app.client.call({ type: "glossary", request });
    if (problem) this.problem = problem;
    return typeof reply === "object" && "glossary" in reply ? reply.glossary : undefined;
  }
}

let shared: Glossary | undefined;

/** The page's one glossary. It is made here, to stay out of the start-up script. */
export function glossaryOf(app: App): Glossary {
  return (shared ??= new Glossary(app));
}

/** The form in which terms are compared and searched. */
export function folded(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();
}

function isFirst<T>(item: T, index: number, all: T[]): boolean {
  return all.indexOf(item) === index;
}
