import { decodeHTMLStrict } from "entities/decode";
import type { MarkedToken, Token, Tokens } from "marked";

/** A piece of a rendered reply. Nothing in it is HTML, and every `href` may be opened. */
export type Node =
  | { kind: "text" | "codespan" | "plain"; text: string }
  | { kind: "code"; text: string; language: string }
  | { kind: "element"; tag: Tag; children: Node[] }
  | { kind: "heading"; depth: number; children: Node[] }
  | { kind: "list"; start: number | null; items: Node[][] }
  | { kind: "table"; align: Tokens.Table["align"]; header: Node[][]; rows: Node[][][] }
  | { kind: "link"; href: string; image: boolean; children: Node[] }
  | { kind: "checkbox"; checked: boolean }
  | { kind: "br" | "hr" };

type Tag = "p" | "blockquote" | "strong" | "em" | "del";

/** `href` in its normal form if it is a web or mail address, else `null`. */
export function safeLink(href: string): string | null {
  try {
    const url = new URL(href);
    return ["http:", "https:", "mailto:"].includes(url.protocol) ? url.href : null;
  } catch {
    return null;
  }
}

/** Turns marked's tokens into nodes. */
export function toNodes(tokens: Token[], inLink = false): Node[] {
  return (tokens as MarkedToken[]).flatMap((token) => convert(token, inLink));
}

/** How many nodes there are in `nodes`, at every depth. */
export function weigh(nodes: Node[]): number {
  return nodes.reduce((sum, node) => {
    return groupsOf(node).reduce((inner, group) => inner + 1 + weigh(group), sum + 1);
  }, 0);
}

/** The words of `nodes` without their marks, to be read aloud. */
export function spoken(nodes: Node[]): string {
  const words = (node: Node) => ("text" in node ? node.text : groupsOf(node).map(spoken).join(" "));
  return nodes.map((node) => words(node) + (isInline(node) ? "" : " ")).join("");
}

function isInline(node: Node): boolean {
  if (node.kind === "element") return node.tag !== "p" && node.tag !== "blockquote";
  return ["text", "codespan", "link"].includes(node.kind);
}

function groupsOf(node: Node): Node[][] {
  if (node.kind === "list") return node.items;
  if (node.kind === "table") return [node.header, ...node.rows].flat();
  return "children" in node ? [node.children] : [];
}

function convert(token: MarkedToken, inLink: boolean): Node | Node[] {
  const element = (tag: Tag, tokens: Token[]): Node => {
    return { kind: "element", tag, children: toNodes(tokens, inLink) };
  };
  switch (token.type) {
    case "paragraph":
      return element("p", token.tokens);
    case "heading":
      return { kind: "heading", depth: token.depth, children: toNodes(token.tokens) };
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return element(token.type, token.tokens);
    case "text":
      // From `raw`: marked has decoded the numeric references in `text`, and twice is once too often.
      return token.tokens ? toNodes(token.tokens, inLink) : text(decodeHTMLStrict(token.raw));
    case "escape":
      return text(token.text);
    case "html":
      return token.block ? { kind: "plain", text: token.text.trimEnd() } : text(token.text);
    case "codespan":
      return { kind: "codespan", text: token.text };
    case "code":
      return { kind: "code", text: token.text, language: token.lang?.split(/\s/)[0] ?? "" };
    case "list":
      return list(token);
    case "table":
      return table(token);
    case "link":
    case "image":
      return link(token, inLink);
    case "checkbox":
      return { kind: "checkbox", checked: token.checked };
    case "br":
    case "hr":
      return { kind: token.type };
    case "space":
    case "def":
    case "list_item":
      return [];
  }
}

function text(words: string): Node {
  return { kind: "text", text: words };
}

function list({ start, items }: Tokens.List): Node {
  return {
    kind: "list",
    start: start === "" ? null : start,
    items: items.map((item) => toNodes(item.tokens)),
  };
}

function table({ align, header, rows }: Tokens.Table): Node {
  const cells = (row: Tokens.TableCell[]) => row.map((cell) => toNodes(cell.tokens));
  return { kind: "table", align, header: cells(header), rows: rows.map(cells) };
}

/** An image is never fetched: it becomes a link. An address that may not be opened leaves its words. */
function link(token: Tokens.Link | Tokens.Image, inLink: boolean): Node | Node[] {
  const literal = token.type === "link" && token.autolink;
  const href = safeLink(literal ? token.href : decodeHTMLStrict(token.href));
  const children = literal ? [text(token.text)] : toNodes(token.tokens, inLink || href !== null);
  if (!href || inLink) return children;
  const label = children.length > 0 ? children : [text(href)];
  return { kind: "link", href, image: token.type === "image", children: label };
}
