import type { Question, TaskDetail, TaskSummary, TaskTurn } from "../api/types";
import { t } from "../text";

/** How a row stands, which picks its icon. */
export type Mark = "pending" | "running" | "waiting" | "paused" | "done" | "failed" | "dropped";

/** A task's state in a word or two, and its icon. */
export function standing(task: TaskSummary, questions: Question[]): { mark: Mark; label: string } {
  const label = t.tasks.state[task.state];
  if (questions.some(({ channel }) => channel === task.channel)) {
    return { mark: "waiting", label: t.tasks.asking };
  }
  switch (task.state) {
    case "spec_review":
      return task.busy ? { mark: "running", label: t.tasks.drafting } : { mark: "waiting", label };
    case "needs_human":
      return { mark: "waiting", label };
    case "ready":
      return { mark: task.busy ? "running" : "waiting", label };
    case "paused":
      return { mark: "paused", label };
    case "merged":
      return { mark: "done", label };
    case "discarded":
      return { mark: "dropped", label };
    default:
      return { mark: "running", label };
  }
}

/** The last name in a path. */
export function lastName(path: string): string {
  return path.split("/").findLast(Boolean) ?? path;
}

/** A length of time in its two largest units, such as "1m 12s". */
export function duration(seconds: number): string {
  const unit = (count: number, unit: string) =>
    count.toLocaleString(t.locale, { style: "unit", unit, unitDisplay: "narrow" });
  const whole = (count: number, name: string) => unit(Math.floor(count), name);
  if (seconds < 1) return unit(Math.ceil(seconds * 10) / 10, "second");
  if (seconds < 60) return whole(seconds, "second");
  if (seconds < 3600) return `${whole(seconds / 60, "minute")} ${whole(seconds % 60, "second")}`;
  return `${whole(seconds / 3600, "hour")} ${whole((seconds % 3600) / 60, "minute")}`;
}

/** What a step did, with its phase's goal if it has one. */
export function stepName(task: TaskDetail, step: Pick<TaskTurn, "kind" | "phase">): string {
  const goal = task.phases.find(({ id }) => id === step.phase)?.goal;
  return goal ? `${t.tasks.step[step.kind]} · ${goal}` : t.tasks.step[step.kind];
}
