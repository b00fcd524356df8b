import type { Entry } from "../state/entries";

const DAY = 86_400_000;

/** The number of the local day in which `moment` falls. */
function dayOf(moment: string | number): number {
  const date = new Date(moment);
  return Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / DAY;
}

/** When the local day of `moment` ends. */
export function midnightAfter(moment: number): number {
  return new Date(moment).setHours(24, 0, 0, 0);
}

/** Whether `entry` needs a day's heading. The first of all needs none while it is of today. */
export function opensDay(entry: Entry, previous: Entry | undefined, now: number): boolean {
  return dayOf(entry.at) !== dayOf(previous?.at ?? now) && !Number.isNaN(dayOf(entry.at));
}

/** "Today", "Yesterday" or the date, in the language `locale`. */
export function dayName(at: string, now: number, locale: string): string {
  const [date, ago] = [new Date(at), dayOf(now) - dayOf(at)];
  const year = date.getFullYear() === new Date(now).getFullYear() ? undefined : "numeric";
  const name =
    ago === 0 || ago === 1
      ? new Intl.RelativeTimeFormat(locale, { numeric: "auto" }).format(-ago, "day")
      : date.toLocaleDateString(locale, { weekday: "long", day: "numeric", month: "long", year });
  return name.charAt(0).toLocaleUpperCase(locale) + name.slice(1);
}
