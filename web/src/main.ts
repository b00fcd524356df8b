import "./styles/theme.css";
import "./styles/base.css";
import "./styles/controls.css";
import { flushSync, mount } from "svelte";
import { windowTransport } from "./api/transport";
import { installGuards } from "./shell/guards";
import Popover from "./shell/Popover.svelte";
import { App } from "./state/app.svelte";

installGuards();
const app = new App(windowTransport);
mount(Popover, { target: document.body, props: { app } });
flushSync();
app.tell("ready");
if (location.hash === "#timings") {
  void import("./shell/timings.svelte").then(({ reportTimings }) => reportTimings(app));
}
