import "./styles/theme.css";
import "./styles/base.css";
import "./styles/controls.css";
import { flushSync, mount } from "svelte";
import { windowTransport } from "./api/transport";
import { installGuards } from "./shell/guards";
import { PacedTransport } from "./shell/pacing";
import Popover from "./shell/Popover.svelte";
import { App } from "./state/app.svelte";

installGuards();
const transport = new PacedTransport(windowTransport);
window.addEventListener("input", () => transport.yieldToKey());
const app = new App(transport);
mount(Popover, { target: document.body, props: { app } });
flushSync();
app.tell("ready");
if (location.hash === "#timings") {
  void import("./shell/timings.svelte").then(({ reportTimings }) => reportTimings(app));
}
