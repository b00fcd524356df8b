import { t } from ".";
import type { Cost, Usage } from "../api/types";

/** An amount in its currency, or in a unit of the agent's own. Less than a cent does not show as 0. */
export function money({ amount, currency }: Cost): string {
  const digits = amount > 0 && amount < 0.01 ? { maximumSignificantDigits: 2 } : {};
  if (!/^[A-Z]{3}$/.test(currency)) return `${amount.toLocaleString(t.locale, digits)} ${currency}`;
  return amount.toLocaleString(t.locale, { style: "currency", currency, ...digits });
}

/** How full the context is, or nothing if the agent gave no size. */
export function contextShare({ used, size }: Usage): string {
  if (size <= 0) return "";
  return t.session.contextShare((used / size).toLocaleString(t.locale, { style: "percent" }));
}

/** The same in tokens. */
export function contextTokens({ used, size }: Usage): string {
  if (size <= 0) return "";
  return t.session.tokens(used.toLocaleString(t.locale), size.toLocaleString(t.locale));
}

/** A size in decimal units, as Finder shows it. */
export function bytes(count: number): string {
  const units = ["byte", "kilobyte", "megabyte", "gigabyte"];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(count, 1)) / 3));
  const options = { style: "unit", unit: units[power], maximumSignificantDigits: 3 } as const;
  return (count / 1000 ** power).toLocaleString(t.locale, options);
}
