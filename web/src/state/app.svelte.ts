import { presence, type Presence } from "../agents/status";
import { Client } from "../api/client";
import type { Transport } from "../api/transport";
import type {
  AttachmentSource,
  Command,
  Event,
  Frame,
  FromPage,
  Message,
  MessageId,
  Problem,
  ToPage,
} from "../api/types";
import { Transfers } from "../data/transfers.svelte";
import type { GlossaryTab } from "../glossary/place";
import { isForm, type Place } from "../settings/place";
import { attachmentsIn, Unsent } from "../attachments/unsent.svelte";
import { Prompts } from "../prompts/prompts.svelte";
import { databaseAmong } from "../sources/presence";
import { taskOf, TaskPlace } from "../tasks/place.svelte";
import { Welcome } from "../welcome/welcome.svelte";
import { MessageActions } from "./actions.svelte";
import { Drafts, NO_CHANNEL } from "./drafts.svelte";
import { inOrder, queuedTurns, words, type Entry } from "./entries";
import { Forms } from "./forms.svelte";
import { History } from "./history.svelte";
import { apply, emptySnapshot } from "./live";
import { Logins } from "./logins.svelte";
import { recall, remember } from "./storage";
import { HostWindow } from "./window.svelte";

/** What can be open over the conversation. */
export type Panel =
  | "channels"
  | "new_channel"
  | "channel"
  | "members"
  | "agents"
  | "browser"
  | "inbox"
  | "memory"
  | GlossaryTab
  | "menu"
  | "palette"
  | "shortcuts"
  | "sources"
  | "audit"
  | "data"
  | "settings"
  | { settings: Place }
  | "prompts"
  | { session: string }
  | { handOver: HandOver };

/** A reply or turn that another agent may take over from. */
export interface HandOver {
  channel: string;
  from: MessageId;
  author: string;
}

/** How many earlier replies stay with a screen reader, which may not have come to them yet. */
const ANNOUNCED = 3;

/** The page's state: a copy of the runtime's, and what the person is looking at. */
export class App {
  readonly client: Client;
  readonly logins: Logins;
  readonly drafts: Drafts = new Drafts((id, text) =>
    this.unsent.send(id, (attachments) =>
      this.run({ type: "send", channel: this.#nameOf(id), text, attachments }),
    ),
  );
  readonly unsent: Unsent = new Unsent(this);
  readonly prompts: Prompts;
  readonly window = new HostWindow((message) => this.tell(message));
  readonly forms = new Forms();
  readonly actions: MessageActions = new MessageActions(this);
  readonly welcome: Welcome = new Welcome(this);
  readonly transfers: Transfers = new Transfers(this);
  readonly tasks: TaskPlace = new TaskPlace(this);
  readonly live = $state(emptySnapshot());
  /** Whether a snapshot has arrived yet. */
  loaded = $state(false);
  /** Why the runtime cannot be reached. While it is set, `live` may be out of date. */
  away = $state.raw<Problem | null>(null);
  /** Set while the popover is on screen. Each showing makes a new object. */
  showing = $state.raw<object | null>(null);
  /** A moment of the present day, from which dates are worded. */
  today = $state(Date.now());
  /** In the person's order, as the window reports them. */
  systemLanguages = $state.raw<readonly string[]>([]);
  /** Why the person's last action failed. */
  failure = $state.raw<Problem | null>(null);
  panel = $state.raw<Panel | null>(null);
  /** The open channel's messages. */
  history = $state.raw<History | null>(null);
  /** The replies that last ended in the open channel, for screen readers. */
  lastReplies = $state.raw<Message[]>([]);

  #transport: Transport;
  #readAhead: History | null = null;
  /** The id of the channel that the person chose. */
  #chosen = $state(Number(recall("channel") ?? NO_CHANNEL));
  /** The name of a channel to open once the runtime lists it. */
  #wanted: string | null = null;
  /** The message to reveal in it. */
  #wantedMessage: MessageId | null = null;
  /** Gets the folder from the picker that is open. */
  #onFolder: ((folder: string) => void) | undefined;
  /** The problems that the person has put away, as JSON. */
  #dismissed = $state.raw<string[]>([]);

  /** The open channel: the chosen one while it exists, else the default. */
  readonly channel = $derived.by(() => {
    const { channels, default_channel } = this.live;
    const chosen = channels.find(({ id }) => id === this.#chosen);
    return chosen ?? channels.find(({ name }) => name === default_channel) ?? channels[0];
  });
  /** Keys what the page keeps for the open channel, since a name may change. */
  readonly channelId = $derived(this.channel?.id ?? NO_CHANNEL);
  /** The open channel's name, and empty before there is one. */
  readonly channelName = $derived(this.channel?.name ?? "");
  /** The channel on screen, which among the tasks is a task's own or none. */
  readonly viewing = $derived.by(() =>
    this.tasks.place ? (this.tasks.task?.channel ?? "") : this.channelName,
  );
  /** The open channel's unfinished replies. */
  readonly turns = $derived(this.live.turns.filter(({ channel }) => channel === this.channelName));
  /** The open channel's questions. */
  readonly questions = $derived(
    this.live.questions.filter(({ channel, term }) => channel === this.channelName && !term),
  );
  /** The definitions that are proposed in it. No agent waits for those. */
  readonly proposed = $derived(
    this.live.questions.filter(({ channel, term }) => channel === this.channelName && term),
  );
  /** The person's messages that no agent has been given yet, and the turns that wait with them. */
  readonly queue = $derived(
    (this.history?.latest ?? [])
      .map((message, _, all) => ({ message, turns: queuedTurns(message, this.turns, all) }))
      .filter(({ message, turns }) => message.role === "user" && turns.length > 0),
  );
  /** The open channel's conversation, without its queue. */
  readonly entries = $derived.by(() => {
    const queued = this.queue.flatMap(({ message, turns }) =>
      [message, ...turns].map(({ id }) => id),
    );
    const all = inOrder<Entry>(this.history?.ended ?? [], this.turns, this.history?.messages ?? []);
    return all.filter(({ id }) => !queued.includes(id) && (this.history?.reaches(id) ?? true));
  });
  readonly agentNames = $derived(this.live.agents.map(({ name }) => name));
  /** The runtime's problems, without those that the person has put away. */
  readonly standingProblems = $derived(
    this.live.problems.filter((problem) => !this.#dismissed.includes(JSON.stringify(problem))),
  );

  constructor(transport: Transport) {
    this.#transport = transport;
    this.client = new Client(transport);
    this.logins = new Logins(this.client);
    this.prompts = new Prompts(this.client);
    transport.listen((batch) => batch.forEach((message) => this.#receive(message)));
  }

  /** Asks something of the window. */
  tell(message: FromPage): void {
    this.#transport.send(message);
  }

  /** The first frame of a showing is drawn. Only now is the state read again, which would delay it. */
  painted(): void {
    this.tell("painted");
    this.#subscribe();
  }

  /** Runs a command for the person, and shows the problem if it fails. */
  async run(command: Command): Promise<boolean> {
    const { problem } = await this.client.call(command);
    // A lost runtime has its own banner.
    this.failure = problem && problem !== this.away ? problem : null;
    return !problem;
  }

  /** Opens the channel `name`, now or as soon as the runtime lists it. */
  open(name: string): void {
    this.reveal(name, null);
  }

  /** Reads ahead a channel that may be opened next, so that its first frame has messages. Returns the undo. */
  readAhead(id: number): () => void {
    if (id !== this.history?.channel) this.#readAhead = this.#read(id);
    return () => (this.#readAhead = null);
  }

  /** Opens the channel `name` at the message `id`, however old, and marks it. */
  reveal(name: string, id: MessageId | null): void {
    const task = taskOf(name);
    this.tasks.show(task ? { id: task, page: "overview" } : null);
    if (task) return;
    [this.#wanted, this.#wantedMessage] = [name, id];
    this.#followChannel();
  }

  /** The open session of `agent` in the open channel. */
  session(agent: string | undefined) {
    return this.live.sessions.find((it) => it.channel === this.channelId && it.agent === agent);
  }

  /** Takes back a queued message. It returns to the composer, after whatever is there. */
  async unqueue({ id, parts }: Message): Promise<void> {
    const { channelId, channelName } = this;
    const files = attachmentsIn(parts);
    this.unsent.hold(files);
    const removed = await this.run({ type: "unqueue", channel: channelName, id });
    if (!removed) return this.unsent.discard(files);
    const texts = [this.drafts.get(channelId), words(parts)].filter((text) => text.trim());
    this.drafts.set(channelId, texts.join("\n\n"));
    this.unsent.putBack(channelId, files);
  }

  /** Has `agent` take over, and shows the channel in which it does. */
  async continueWith(agent: string, { channel, from }: HandOver): Promise<boolean> {
    const began = await this.run({ type: "continue", channel, agent, from });
    if (began) this.open(channel);
    return began;
  }

  /** Lets the person choose the open channel's folder in the system's picker. */
  pickFolder(): void {
    const id = this.channelId;
    this.chooseFolder((folder) => {
      const channel = this.#nameOf(id);
      if (channel) void this.run({ type: "set_folder", channel, folder });
    });
  }

  /** Opens the system's folder picker. `use` is not called if the person cancels. */
  chooseFolder(use: (folder: string) => void): void {
    this.#onFolder = use;
    this.tell("pick_folder");
  }

  /** What to tell the person about the agent `name`. */
  presence(name: string): Presence {
    const agent = this.live.agents.find((agent) => agent.name === name);
    return agent && !this.away ? presence(agent, this.live.questions) : "unknown";
  }

  /** Hides `problem` until it has gone and come back. */
  dismiss(problem: Problem): void {
    this.#dismissed = [...this.#dismissed, JSON.stringify(problem)];
  }

  /** Shows the problems that were put away. */
  restoreProblems(): void {
    this.#dismissed = [];
  }

  #nameOf(channel: number): string {
    return this.live.channels.find(({ id }) => id === channel)?.name ?? "";
  }

  #receive(message: ToPage): void {
    if (message === "connected") {
      this.client.connected();
      this.away = null;
      this.unsent.renew();
      this.#subscribe();
    } else if (message === "shown") {
      [this.showing, this.today] = [{}, Date.now()];
      if (!isForm(this.panel)) this.panel = null;
    } else if (message === "hidden") {
      this.showing = null;
      if (!isForm(this.panel)) this.panel = null;
      this.#markUnread();
    } else if ("frame" in message) this.#receiveFrame(message.frame);
    else if ("failed" in message) this.failure = message.failed;
    else if ("languages" in message) this.systemLanguages = message.languages;
    else if ("attach" in message) this.#takeFiles(message.attach);
    else if ("dragging" in message) this.window.hasDrag = message.dragging;
    else if ("window" in message) this.window.state = message.window;
    else if ("open_channel" in message) this.open(message.open_channel);
    else if ("transfer_picked" in message) this.transfers.picked(message.transfer_picked);
    else if ("folder_picked" in message) this.#setFolder(message.folder_picked);
    else {
      this.away = message.disconnected;
      this.client.disconnected(message.disconnected);
    }
  }

  #takeFiles(sources: AttachmentSource[]): void {
    const database = databaseAmong(sources);
    if (this.tasks.place && !this.unsent.divert) this.tasks.receive(sources);
    else if (database) this.panel = { settings: { page: "new_source", name: database } };
    else this.unsent.add(sources);
  }

  #setFolder(folder: string | null): void {
    if (folder !== null) this.#onFolder?.(folder);
  }

  #subscribe(): void {
    // It fails only when the connection does, which the window reports.
    void this.client.call({ type: "subscribe" });
  }

  #receiveFrame(frame: Frame): void {
    if ("event" in frame) this.#receiveEvent(frame.event);
    else if ("reply" in frame) this.client.settle(frame.reply.id, { reply: frame.reply.reply });
    else if ("failed" in frame) {
      this.client.settle(frame.failed.id, { problem: frame.failed.problem });
    }
  }

  #receiveEvent(event: Event): void {
    if (event === "quit") return;
    const turnsBefore = this.turns;
    apply(this.live, event);
    if ("snapshot" in event || "problems" in event) {
      const current = this.live.problems.map((problem) => JSON.stringify(problem));
      this.#dismissed = this.#dismissed.filter((problem) => current.includes(problem));
    }
    if ("snapshot" in event || "questions" in event || "agents" in event) {
      this.forms.keepOnly(this.live.questions);
      this.logins.keepOnly((agent) => this.presence(agent) === "needs_login");
    }
    if ("snapshot" in event || "channels" in event) this.unsent.keepOnly(this.live.channels);
    if ("snapshot" in event) {
      this.loaded = true;
      const ended = turnsBefore.filter(({ id }) => !this.turns.some((turn) => turn.id === id));
      if (!this.#followChannel()) void this.history?.refresh(ended);
    } else if ("channels" in event) this.#followChannel();
    else if ("removed" in event) {
      this.history?.remove(event.removed);
      this.lastReplies = this.lastReplies.filter(({ id }) => !event.removed.includes(id));
    } else if ("message" in event && event.message.channel === this.channelName) {
      this.history?.add(event.message);
      if (event.message.role !== "agent") return;
      this.lastReplies = [...this.lastReplies.slice(-ANNOUNCED), event.message];
    }
  }

  /** Starts on the open channel's history if it holds another's. Says whether it did. */
  #followChannel(): boolean {
    const wanted = this.live.channels.find(({ name }) => name === this.#wanted);
    if (wanted) {
      [this.#chosen, this.#wanted] = [wanted.id, null];
      remember("channel", String(wanted.id));
    }
    const changed = this.channel?.id !== this.history?.channel;
    if (changed) this.#startHistory();
    else this.history?.followName();
    if (changed || !this.showing || this.window.state.behind) this.#markUnread();
    if (wanted && this.#wantedMessage) void this.history?.reveal(this.#wantedMessage);
    return changed;
  }

  #startHistory(): void {
    const id = this.channel?.id;
    this.lastReplies = [];
    if (id !== undefined && !this.history) this.drafts.adopt(id);
    this.history = id === undefined ? null : this.#read(id);
  }

  /** What was read ahead has heard of no event since, and so is read again too. */
  #read(id: number): History {
    const early = this.#readAhead?.channel === id ? this.#readAhead : null;
    const history = early ?? new History(this.client, id, () => this.#nameOf(id));
    void history.refresh();
    return history;
  }

  /** Only while the person is not looking, so that the marker outlasts the channel being read. */
  #markUnread(): void {
    if (this.history) this.history.unread = this.channel?.first_unread ?? null;
  }
}
