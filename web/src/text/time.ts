import { t } from ".";

const TIME = { hour: "numeric", minute: "2-digit" } as const;
const DAY = { ...TIME, month: "short", day: "numeric" } as const;
const STYLES = { today: TIME, thisYear: DAY, longAgo: { ...DAY, year: "numeric" } } as const;

/** Making a formatter costs far more than using one. */
const formatters = new Map<string, Intl.DateTimeFormat>();

function format(style: keyof typeof STYLES, date: Date): string {
  const key = `${t.locale} ${style}`;
  const formatter = formatters.get(key) ?? new Intl.DateTimeFormat(t.locale, STYLES[style]);
  formatters.set(key, formatter);
  return formatter.format(date);
}

/** The moment `at`, with as much of the date as differs from `now`. */
export function moment(at: string, now: number = Date.now()): string {
  const [date, present] = [new Date(at), new Date(now)];
  if (Number.isNaN(date.getTime())) return at;
  if (date.toDateString() === present.toDateString()) return format("today", date);
  return format(date.getFullYear() === present.getFullYear() ? "thisYear" : "longAgo", date);
}
