import type { Cell, Rows } from "../api/types";

/** A column, and the direction in which the rows go by it. */
export interface Order {
  column: number;
  descending: boolean;
}

/** As the database wrote it. */
export function textOf(cell: Cell | undefined): string {
  if (cell === null || cell === undefined) return "NULL";
  if (typeof cell !== "object") return String(cell);
  return "float" in cell ? cell.float : cell.decimal;
}

export function isNumber(cell: Cell | undefined): boolean {
  return typeof cell === "number" || (typeof cell === "object" && cell !== null);
}

/** Whether `column` has numbers, and nothing else but NULL. */
export function holdsNumbers({ rows }: Rows, column: number): boolean {
  const cells = rows.map((row) => row[column]).filter((cell) => cell !== null);
  return cells.length > 0 && cells.every(isNumber);
}

/** Numbers come before texts, and NULL last in either direction. Equal rows keep their order. */
export function sorted(rows: Cell[][], order: Order | null, locale: string): Cell[][] {
  if (!order) return rows;
  const collator = new Intl.Collator(locale, { numeric: true });
  const sign = order.descending ? -1 : 1;
  return rows.toSorted((one, other) => {
    const [a = null, b = null] = [one[order.column], other[order.column]];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    if (isNumber(a) !== isNumber(b)) return isNumber(a) ? -sign : sign;
    const [first, second] = [textOf(a), textOf(b)];
    return sign * (isNumber(a) ? compareNumbers(first, second) : collator.compare(first, second));
  });
}

/** Digits that a double cannot tell apart are compared as integers. */
function compareNumbers(a: string, b: string): number {
  if (Number(a) !== Number(b)) return Number(a) < Number(b) ? -1 : 1;
  if (/e/i.test(a + b)) return 0;
  const scaled = (digits: string) => {
    const [whole = "", fraction = ""] = digits.split(".");
    return BigInt(whole + fraction.padEnd(a.length + b.length, "0"));
  };
  return Math.sign(Number(scaled(a) - scaled(b)));
}
