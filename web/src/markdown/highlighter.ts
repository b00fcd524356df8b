import { parse, type ParsedLine, type TokenType } from "sugar-high/core";
import { lang, languages } from "sugar-high/lang";

/** The kinds of token that have a colour. */
const COLOURED: TokenType[] = ["keyword", "string", "class", "property", "entity", "comment"];

/** A run of code in one colour. */
export interface Span {
  token: TokenType | null;
  text: string;
}

/** Each of `lines` in colours, or nothing unless `language` is the name or extension of a known one. */
export function highlight(lines: string[], language: string): Span[][] {
  const id = lang(language);
  const config = languages.find((it) => it.id === id)?.config;
  if (!config || id === "plaintext" || id === "diff") return [];
  let parsed: readonly ParsedLine[];
  try {
    parsed = parse(lines.join("\n"), config).lines;
  } catch {
    return [];
  }
  // Colour must never change what the code says.
  return lines.map((line, index) => {
    const spans = toSpans(parsed[index]);
    return spans.map(({ text }) => text).join("") === line ? spans : [];
  });
}

function toSpans(line: ParsedLine | undefined): Span[] {
  const spans: Span[] = [];
  for (const { type, value } of line?.tokens ?? []) {
    const [token, last] = [COLOURED.includes(type) ? type : null, spans.at(-1)];
    if (last?.token === token) last.text += value;
    else if (value) spans.push({ token, text: value });
  }
  return spans;
}
