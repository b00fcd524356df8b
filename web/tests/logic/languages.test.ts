import { afterEach, expect, test } from "vitest";
import * as en from "../../src/text/en";
import * as fr from "../../src/text/fr";
import * as ko from "../../src/text/ko";
import { speak, spoken } from "../../src/text/language.svelte";
import { wording } from "../../src/text/problems";
import { moment } from "../../src/text/time";

afterEach(() => speak("en"));

test.each([
  ["auto", ["fr-CA", "en"], "fr"],
  ["auto", ["de-DE", "ko_KR"], "ko"],
  ["auto", ["kok-IN", "C"], "en"],
  ["auto", [], "en"],
  ["ko", ["fr"], "ko"],
] as const)("%s on a system in %j is %s", (preference, system, expected) => {
  expect(spoken(preference, system)).toBe(expected);
});

function placeholders({ problems, labels }: typeof en.messages) {
  const sentences = Object.entries(problems).map(([code, it]) => [code, it.title + it.hint]);
  return Object.fromEntries(
    [...sentences, ...Object.entries(labels)].map(([key = "", text = ""]) => [
      key,
      new Set(text.match(/\{(?!reason|suggestion)\w+\}/g)),
    ]),
  );
}

test.each([
  ["French", fr],
  ["Korean", ko],
])("%s has the sentences and placeholders that English has", (_, { messages }) => {
  expect(placeholders(messages)).toEqual(placeholders(en.messages));
});

test("a reason in English is folded under a translated sentence", async () => {
  await speak("fr");
  const params = { file: "a.yaml", line: "3", reason: "unknown key", suggestion: "" };
  const { title, details } = wording({ code: "config_invalid", params, details: "3 | agnets:" });
  expect(title).toBe("a.yaml contient une erreur à la ligne 3.");
  expect(details).toBe("unknown key\n3 | agnets:");
});

test("dates follow the language, and the latest choice wins", async () => {
  await Promise.all([speak("fr"), speak("ko")]);
  expect(moment("2020-03-15T12:00:00Z")).toContain("3월");
});
