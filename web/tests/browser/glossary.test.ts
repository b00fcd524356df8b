import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { TermEntry } from "../../src/api/types";
import { Popover } from "./popover";

const TEAM = `
agents:
  dana: { command: AGENT, args: [--script, HOME/reader.sh], tools: [data], start: lazy }
channels:
  general: { agents: [dana], team: finance }
  ads: { agents: [dana] }
`;

const PASSAGE = "Net revenue is what customers paid, less refunds.";
const TERMS = [
  {
    term: "net revenue",
    definition: "What customers paid, less refunds.",
    sql: "SUM(total - refunded)",
    synonyms: ["net sales"],
    passage: PASSAGE,
  },
  { term: "margin", definition: "<b>Made up</b>", passage: "Margin is what is left." },
  { term: "region", kind: "dimension", definition: "Where it is billed", passage: "refunds" },
];

async function stored({ runtime }: Popover): Promise<string[]> {
  const lines = (await runtime.run("data", "glossary", "--all", "--json")).split("\n");
  const terms = lines.filter(Boolean).map((line) => JSON.parse(line) as TermEntry);
  return terms.map(({ term, scope, definition }) => `${term}, ${scope}: ${definition}`);
}

test("terms are added, overridden, found, exported, deleted and imported", async () => {
  const popover = await Popover.open(TEAM);
  const { page, runtime, bridge } = popover;
  await popover.choose("Glossary");
  await popover.sees("No terms yet");
  await popover.inspect("glossary-empty");

  await runtime.run(
    "data",
    "define",
    "Active user",
    "Signed in within 30 days",
    "--synonym",
    "MAU",
  );
  await runtime.run("data", "define", "click", "A tap on an ad", "--scope", "channel:ads");
  await popover.button("New term").click();
  await page.getByLabel("Term", { exact: true }).fill("active user");
  await page.getByLabel("Definition").fill("Paid within 90 days");
  await page.getByLabel("SQL").fill("last_paid > date('now', '-90 days')");
  await popover.button("Save").click();
  await popover.sees("already defined there");
  await popover.inspect("glossary-form");
  await popover.hide();
  await popover.show();
  await page.getByLabel("Scope").selectOption("team:finance");
  await popover.button("Save").click();
  await popover.sees("Overridden here by Team finance");
  await popover.sees("Not used in #general");
  await popover.inspect("glossary");

  const file = runtime.gate("glossary.yaml");
  await popover.button("Export…").click();
  await bridge.give({ transfer_picked: file });
  await popover.sees("Terms exported: 3.");
  expect(readFileSync(file, "utf8")).toContain("scope: team:finance");

  await page.getByLabel("Search terms").fill("mau");
  await expect.poll(() => page.getByRole("dialog").getByRole("listitem").count()).toBe(1);
  await popover.button("Edit Active user, Everywhere").click();
  await page.getByLabel("Term", { exact: true }).fill("visitor");
  await popover.button("Save").click();
  await popover.button("Delete visitor, Everywhere").click();
  await popover.button("Delete").click();
  await popover.sees("No term matches.");
  expect(await stored(popover)).toHaveLength(2);

  await popover.button("Import…").click();
  await bridge.give({ transfer_picked: file });
  await popover.sees("1 added, 0 changed, 2 already there.");
});

test("a document is read, and each proposal is accepted, edited or rejected", async () => {
  const popover = await Popover.open(TEAM, (runtime) => {
    const steps = `wait ${runtime.gate("go")}\nmcp data propose_terms ${JSON.stringify({ terms: TERMS })}`;
    runtime.write("reader.sh", `cat <<'END'\n${steps}\nEND`);
    runtime.write("old.doc", "\0\0binary");
  });
  const { page, runtime, bridge } = popover;
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("combobox").fill("definitions in a");
  await page.getByRole("option", { name: "Find definitions in a document" }).click();
  await page.getByLabel("Or paste text").fill(PASSAGE);
  await popover.inspect("glossary-ingest");
  await bridge.give({ attach: [{ type: "file", path: runtime.gate("old.doc") }] });
  await popover.sees("old.doc is in a format that isn't supported.");

  await popover.button("Read text").click();
  await popover.sees("Dana is reading part 1 of 1…");
  await popover.inspect("glossary-reading");
  await popover.button("Cancel").click();
  await popover.sees("The reading was stopped.");
  runtime.openGate("go");
  await popover.button("Read text").click();
  await popover.sees("Dana proposed 3 definitions.");
  await popover.sees("No such passage in the pasted text");
  await popover.sees("<b>Made up</b>");
  await popover.inspect("glossary-proposals");

  await popover.button("Close").click();
  await popover.sees("3 proposed definitions");
  await popover.inspect("glossary-waiting");
  await popover.button("Inbox: 3 waiting").click();
  await page.getByRole("dialog").getByRole("button", { name: "Review" }).click();
  expect(await stored(popover)).toEqual([]);

  const row = (name: string) => page.getByRole("listitem", { name });
  await row("net revenue").getByLabel("Scope").selectOption("team:finance");
  await row("net revenue").getByRole("button", { name: "Accept" }).click();
  await row("margin").getByRole("button", { name: "Reject" }).click();
  await row("margin").waitFor({ state: "detached" });
  await row("region").getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Definition", { exact: true }).fill("Where it is shipped");
  await popover.button("Accept").click();
  await popover.sees("Nothing to review");
  expect(await stored(popover)).toEqual([
    "net revenue, team:finance: What customers paid, less refunds.",
    "region, channel:general: Where it is shipped",
  ]);
});

test("each channel's result names the definition that it used", async () => {
  const configuration = `${TEAM}sources: { shop: { url: shop.db } }`;
  const sql = "WITH t(total, refunded) AS (VALUES (100, 30)) SELECT {{net}} AS net FROM t";
  const popover = await Popover.open(configuration, (runtime) => {
    runtime.write("shop.db", "");
    runtime.write("reader.sh", `echo 'mcp data run_sql ${JSON.stringify({ sql })}'`);
  });
  const define = (...words: string[]) => popover.runtime.run("data", "define", "net", ...words);
  await define("All that was paid", "--sql", "SUM(total)");
  await define("Less refunds", "--sql", "SUM(total - refunded)", "--scope", "team:finance");
  const card = popover.page.locator("[data-result]");

  await popover.say("What is our net?");
  await popover.replies("done").waitFor();
  await card.getByRole("cell", { name: "70" }).waitFor();
  await popover.button("Uses “net” · Team finance").click();
  await card.getByText("Less refunds").waitFor();
  await popover.inspect("glossary-result");
  await popover.switchTo("ads");
  await popover.say("What is our net?");
  await card.getByRole("cell", { name: "100" }).waitFor();
  await popover.button("Uses “net” · Everywhere").waitFor();
});
