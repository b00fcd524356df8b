import { describe, expect, test } from "vitest";
import type { Problem } from "../../src/api/types";
import { GENERAL, Host, SHOP } from "./host";
import { agent, channel, field, form, id, message, tool, turn } from "./samples";

const LOST: Problem = { code: "runtime_lost", params: {}, details: "the connection closed" };
const REFUSED: Problem = { code: "channel_empty", params: { channel: "general" }, details: "" };

describe("live state", () => {
  test("subscribes on each connection and once each showing is drawn, with ids from 1", () => {
    const host = new Host();
    host.give("shown", "connected", "hidden", "shown");
    expect(host.waiting).toHaveLength(1);
    host.app.painted();
    const command = { type: "subscribe" };
    expect(host.waiting).toEqual([
      { id: 1, command },
      { id: 2, command },
    ]);
  });

  test("builds a turn from its events, and passes over those of unknown turns", async () => {
    const host = await Host.open();
    const at = { turn: id(1) };
    host.publish({ turn_added: turn(1) });
    host.publish({
      turn_part: { ...at, index: 0, part: tool("running") },
    });
    host.publish({ turn_text: { ...at, text: "not for a tool" } });
    host.publish({ turn_part: { ...at, index: 1, part: { type: "text", text: "Hel" } } });
    host.publish({
      turn_part: { ...at, index: 0, part: tool("done") },
    });
    host.publish({ turn_text: { ...at, text: "lo" } });
    host.publish({ turn_text: { turn: id(9), text: "lost" } });
    host.publish({ turn_phase: { ...at, phase: { type: "stopping" } } });
    expect(host.app.turns).toEqual([
      turn(1, {
        phase: { type: "stopping" },
        parts: [tool("done"), { type: "text", text: "Hello" }],
      }),
    ]);
  });

  test("opens a new channel as soon as it is listed, and the default until then", async () => {
    const host = await Host.open();
    host.app.open("fresh");
    expect(host.app.history?.channel).toBe(GENERAL);
    host.publish({
      channels: {
        channels: [channel(GENERAL, "general"), channel(3, "fresh")],
        default: "general",
      },
    });
    expect(host.app.history?.channel).toBe(3);
  });

  test("an agent's status says that it waits, and claims nothing without a connection", async () => {
    const host = await Host.open([], { agents: [agent("alice", { state: "busy" })] });
    expect(host.app.presence("alice")).toBe("busy");
    host.publish({ questions: [form([])] });
    expect(host.app.presence("alice")).toBe("waiting");
    host.give({ disconnected: LOST });
    expect(host.app.presence("alice")).toBe("unknown");
  });

  test("a dismissed problem stays away until it has gone and come back", async () => {
    const host = await Host.open([], { problems: [REFUSED] });
    host.app.dismiss(REFUSED);
    host.snapshot({ problems: [REFUSED] });
    expect(host.app.standingProblems).toEqual([]);
    host.publish({ problems: [] });
    host.publish({ problems: [REFUSED] });
    expect(host.app.standingProblems).toEqual([REFUSED]);
  });
});

describe("drafts", () => {
  async function sending(text: string) {
    const host = await Host.open();
    const { drafts } = host.app;
    drafts.set(GENERAL, text);
    void drafts.send(GENERAL);
    const sent = () => host.answered.flatMap((it) => (it.type === "send" ? it.text : []));
    return { host, drafts, sent };
  }

  test("text leaves only once it is stored, and what was typed meanwhile stays", async () => {
    const { host, drafts, sent } = await sending("one");
    expect(drafts.get(GENERAL)).toBe("one");
    drafts.set(GENERAL, "onetw");
    await host.answerAll();
    expect([sent(), drafts.get(GENERAL)]).toEqual([["one"], "tw"]);
  });

  test("a second Enter sends only what is new", async () => {
    const { host, drafts, sent } = await sending("one");
    void drafts.send(GENERAL);
    drafts.set(GENERAL, "onetwo");
    void drafts.send(GENERAL);
    await host.answerAll();
    expect([sent(), drafts.get(GENERAL)]).toEqual([["one", "two"], ""]);
  });

  test("a refusal keeps the text and says why", async () => {
    const { host, drafts } = await sending("one");
    await host.answer(REFUSED);
    expect([drafts.get(GENERAL), host.app.failure]).toEqual(["one", REFUSED]);
  });

  test("a lost connection keeps the text, which can be sent later", async () => {
    const { host, drafts, sent } = await sending("one");
    host.waiting.length = 0;
    host.give({ disconnected: LOST }, "connected");
    await host.answerAll();
    expect(drafts.get(GENERAL)).toBe("one");
    void drafts.send(GENERAL);
    await host.answerAll();
    expect(sent()).toEqual(["one"]);
  });

  test("white space alone is not sent", async () => {
    expect((await sending(" \n ")).host.waiting).toEqual([]);
  });

  test("what is typed before the runtime answers goes to the channel that opens", () => {
    const host = new Host();
    host.app.drafts.set(host.app.channelId, "early");
    host.give("connected");
    host.snapshot();
    expect(host.app.drafts.get(GENERAL)).toBe("early");
  });
});

describe("channels", () => {
  test("a rename keeps the open channel, its history and its draft", async () => {
    const host = await Host.open([message(1, { channel: "shop" })]);
    host.app.open("shop");
    await host.answerAll();
    const { history, drafts } = host.app;
    drafts.set(SHOP, "unsent");
    const channels = [channel(GENERAL, "general"), channel(SHOP, "store")];
    host.publish({ channels: { channels, default: "general" } });
    host.publish({ message: message(2, { channel: "store" }) });
    expect(host.app.history).toBe(history);
    expect(host.shown()).toEqual([1, 2]);
    void drafts.send(host.app.channelId);
    expect(host.waiting[0]?.command).toEqual({ type: "send", channel: "store", text: "unsent" });
  });

  test("a picked folder goes to the channel that it was asked for", async () => {
    const host = await Host.open();
    host.app.pickFolder();
    host.give({ folder_picked: null }, { open_channel: "shop" }, { folder_picked: "/code" });
    await host.answerAll();
    expect(host.app.channelName).toBe("shop");
    expect(host.answered.filter(({ type }) => type === "set_folder")).toEqual([
      { type: "set_folder", channel: "general", folder: "/code" },
    ]);
  });
});

describe("the queue", () => {
  const own = (number: number) => message(number, { role: "user", chain: id(number) });
  const queued = turn(4, { phase: { type: "queued" } });

  test.each([
    ["", "message 3"],
    ["typed since", "typed since\n\nmessage 3"],
  ])("a message that is taken back leaves a draft of %j as %j", async (before, after) => {
    const host = await Host.open([own(1), own(3)], { turns: [turn(2), queued] });
    expect([host.shown(), host.app.queue.map((it) => it.message)]).toEqual([[1, 2], [own(3)]]);
    host.app.drafts.set(GENERAL, before);
    void host.app.unqueue(own(3));
    host.publish({ removed: [id(3), id(4)] });
    await host.answerAll();
    expect([host.shown(), host.app.queue]).toEqual([[1, 2], []]);
    expect(host.app.drafts.get(GENERAL)).toBe(after);
  });

  test("a message that one agent has answered is not in it, though another still waits", async () => {
    const answer = message(5, { author: "bob", chain: id(3) });
    const host = await Host.open([own(1), own(3), answer], { turns: [turn(2), queued] });
    expect([host.shown(), host.app.queue]).toEqual([[1, 2, 3, 4, 5], []]);
  });
});

test("a divider that is stored late takes its place before the turn on screen", async () => {
  const host = await Host.open([message(1)], { turns: [turn(3)] });
  host.publish({ message: message(2, { role: "notice" }) });
  expect(host.shown()).toEqual([1, 2, 3]);
});

test("what was entered in a form stays until its question is settled", async () => {
  const name = field("text", { name: "constructor" });
  const host = await Host.open([], { questions: [form([name])] });
  host.app.forms.set("q", name, "Zoé");
  host.snapshot({ questions: [form([name])] });
  expect(host.app.forms.get("q", name)).toBe("Zoé");
  host.publish({ questions: [] });
  expect(host.app.forms.get("q", name)).toBe("");
});

test("a login that was left unfinished does not speak for the one after it", async () => {
  const host = await Host.open();
  const method = {
    id: "web",
    name: "Web",
    description: null,
    in_terminal: false,
    args: [],
    env: {},
  };
  void host.app.logins.begin("alice", method);
  void host.app.logins.begin("alice", { ...method, in_terminal: true });
  await host.answer(REFUSED);
  expect(host.app.logins.progress("alice")).toEqual({ step: "opening" });
  await host.answer();
  expect(host.app.logins.progress("alice")).toEqual({ step: "finishInTerminal" });
  host.publish({ agents: [agent("alice")] });
  expect(host.app.logins.progress("alice")).toBeUndefined();
});
