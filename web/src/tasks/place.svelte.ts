import type { AttachmentSource, TaskPart, TaskSummary } from "../api/types";
import type { App } from "../state/app.svelte";
import { t } from "../text";

/** One of the pages of a task. A part's name stands for its transcript. */
export type TaskPage = "overview" | "spec" | "report" | "diff" | "trace" | TaskPart;

/** Which of the task views stands in for the conversation. */
export type Place = "list" | "new" | { id: string; page: TaskPage };

/** The id of the task whose hidden channel is called `channel`, if it is one. */
export function taskOf(channel: string): string | undefined {
  return /^task\/(\d{3,})$/.exec(channel)?.[1];
}

/** What a person calls the channel: "#shop", or "Task 003" for a task's own. */
export function placeName(channel: string): string {
  const task = taskOf(channel);
  return task ? t.tasks.named(task) : `#${channel}`;
}

/** Whether the task is neither merged nor discarded. */
export function isOpen({ state }: TaskSummary): boolean {
  return state !== "merged" && state !== "discarded";
}

/** Where the person is among the tasks. The views themselves load only once they are needed. */
export class TaskPlace {
  /** `null` while the conversation is shown. */
  place = $state.raw<Place | null>(null);
  /** The agents of the task on screen, once its view knows them. */
  cast = $state.raw<string[]>([]);
  /** The path of the spec that the person has picked or dropped for a new task. */
  file = $state<string | null>(null);

  #app: App;

  constructor(app: App) {
    this.#app = app;
  }

  /** The task on screen. */
  get task(): TaskSummary | undefined {
    const { place } = this;
    const id = typeof place === "object" ? place?.id : undefined;
    return this.#app.live.tasks.find((task) => task.id === id);
  }

  show(place: Place | null): void {
    this.place = place;
    this.file = null;
    this.#app.welcome.close();
    this.#app.panel = null;
    this.#app.failure = null;
  }

  open(id: string, page: TaskPage = "overview"): void {
    this.show({ id, page });
  }

  /** Takes a file that was picked or dropped among the tasks for the spec of a new one. */
  receive(sources: AttachmentSource[]): void {
    const file = sources.find((source) => source.type === "file");
    if (!file) return;
    this.show("new");
    this.file = file.path;
  }

  /** Goes from a page to its task, from there to the list, and then to the conversation. */
  back(): boolean {
    const { place } = this;
    if (place === null) return false;
    if (typeof place === "object" && place.page !== "overview") this.open(place.id);
    else this.show(place === "list" ? null : "list");
    return true;
  }
}
