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
if (location.protocol === "chrome-extension:") {
  void import("./extension/panel/transport").then(({ PanelTransport }) => {
    const transport = new PanelTransport();
    const app = new App(transport);
    app.window.isPanel = true;
    transport.onfiles = (files) => app.unsent.add(files);
    start(app);
  });
} else {
  const transport = new PacedTransport(windowTransport);
  window.addEventListener("input", () => transport.yieldToKey());
  start(new App(transport));
}

function start(app: App): void {
  mount(Popover, { target: document.body, props: { app } });
  flushSync();
  app.tell("ready");
  if (location.hash === "#timings") {
    void import("./shell/timings.svelte").then(({ reportTimings }) => reportTimings(app));
  }
}
