/** What opens over the conversation. It is a third of the page's script, and no first frame needs it. */
class Dialogs {
  loaded = $state.raw<typeof import("./overlays")>();

  load(): void {
    if (!this.loaded) void import("./overlays").then((overlays) => (this.loaded = overlays));
  }
}

/** The menu and the dialogs, once they have loaded. */
export const dialogs = new Dialogs();
