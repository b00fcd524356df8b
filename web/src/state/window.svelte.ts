import type { FromPage, WindowMode, WindowState } from "../api/types";

/** The window around the page, as it last described itself. */
export class HostWindow {
  state = $state.raw<WindowState>({ mode: "popover", behind: false });
  /** It is the browser's side panel, which has no settings, keys or modes. Set before the page is drawn. */
  isPanel = false;
  /** Files are being dragged over it. */
  hasDrag = $state(false);

  #tell: (message: FromPage) => void;

  constructor(tell: (message: FromPage) => void) {
    this.#tell = tell;
  }

  get mode(): WindowMode {
    return this.state.mode;
  }

  /** Enters `mode`, or from there becomes a popover again. */
  toggle(mode: Exclude<WindowMode, "popover">): void {
    this.#tell({ set_mode: this.mode === mode ? "popover" : mode });
  }
}
