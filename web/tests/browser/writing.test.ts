import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Popover } from "./popover";

const PICTURE = join(import.meta.dirname, "../../../resources/icons/app.png");

/** Pastes or drops files of these names and contents. A number stands for so many bytes. */
function give(app: Popover, how: string, files: Record<string, string | number>) {
  return app.composer.evaluate(
    (field, { how, files }) => {
      const data = new DataTransfer();
      for (const [name, content] of Object.entries(files)) {
        const bytes = typeof content === "number" ? new Uint8Array(content) : content;
        data.items.add(new File([bytes], name));
      }
      const init = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
      field.dispatchEvent(
        how === "paste" ? new ClipboardEvent(how, init) : new DragEvent(how, init),
      );
    },
    { how, files },
  );
}

function copies({ runtime }: Popover): number {
  const instances = join(runtime.home, "data/instances");
  const folder = join(instances, readdirSync(instances)[0] ?? "", "store/attachments");
  return readdirSync(folder).length;
}

test("files are pasted, dropped and picked, outlast a restart, and are sent alone", async () => {
  const app = await Popover.open();
  await give(app, "paste", { "quarterly figures, final version.csv": "a,b", "empty.txt": "" });
  await give(app, "dragover", { "notes.md": "# Notes" });
  await app.sees("Drop to attach");
  await app.inspect("drop");
  await give(app, "drop", { "notes.md": "# Notes" });
  await app.button("Attach files…").click();
  await expect.poll(() => app.bridge.count("pick_attachments")).toBe(1);
  const paths = [app.runtime.home, PICTURE];
  await app.bridge.give({ attach: paths.map((path) => ({ type: "file", path })) });
  await app.sees("is not a regular file");
  await app.button("Remove app.png").waitFor();
  await give(app, "paste", { "film.mov": 25_000_000 });
  await app.sees("limited to 25 MB together");
  await app.button("Remove empty.txt").click();
  await expect.poll(() => copies(app)).toBe(3);
  await app.inspect("attached");

  app.bridge.close();
  await app.runtime.stop("SIGKILL");
  await app.page.reload();
  const thumbnail = app.button(/^Open app.png/).locator("img");
  await thumbnail.waitFor();
  await app.show();
  await app.composer.press("Enter");
  await app.replies("done").getByText("couldn't be shown the image app.png").waitFor();
  await app.button("Remove app.png").waitFor({ state: "detached" });
  await thumbnail.click();
  await app.button("Show app.png in its folder").click();
  await app.inspect("attached-sent");
  const size = readFileSync(PICTURE).length;
  expect(
    app.bridge.heard.filter((it) => /^{"(open|reveal)_att/.test(JSON.stringify(it))),
  ).toMatchObject([
    { open_attachment: { name: "app.png", size } },
    { reveal_attachment: { name: "app.png", size } },
  ]);

  await app.say(`wait ${app.runtime.gate("never")}`);
  await give(app, "paste", { "later.txt": "later" });
  await app.say("and this");
  await app.composer.fill("typed since");
  await app.button("Remove from the queue").click();
  await app.button("Remove later.txt").waitFor();
  expect([await app.composer.inputValue(), copies(app)]).toEqual(["typed since\n\nand this", 4]);
});

test("@ completes a file without mentioning anybody, and / a saved prompt", async () => {
  const app = await Popover.open(
    'agents: { alice: { command: AGENT }, bob: { command: AGENT } }\nchannels: { shop: { cwd: "~/shop" } }',
    (runtime) => {
      mkdirSync(join(runtime.home, "shop/docs"), { recursive: true });
      runtime.write("shop/.gitignore", "*.log");
      for (const name of ["bob.log", "docs/for @bob today.md"]) runtime.write(`shop/${name}`, "");
    },
  );
  const { keyboard } = app.page;
  const options = app.page.getByRole("option");
  await keyboard.type("Read @bo");
  await expect.poll(() => options.count()).toBe(2);
  await app.inspect("files");
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  expect(await app.composer.inputValue()).toBe("Read `docs/for @bob today.md` ");
  expect(await app.page.locator("#recipients").textContent()).toMatch(/alice/);

  await app.choose("Saved prompts");
  await app.sees("Save what you often ask");
  await app.inspect("prompts-empty");
  await app.button("New prompt from the draft").click();
  await keyboard.type("a/b\n");
  await app.sees("without a slash");
  await app.inspect("prompt-form");
  await app.page.getByLabel(/^Name/).fill("daily read");
  await app.button("Save").click();
  await app.button("Edit /daily-read").click();
  await app.page.getByLabel("Text").fill("say Once more");
  await app.button("Save").click();
  await app.button("Edit /daily-read").waitFor();
  await app.inspect("prompts");
  await keyboard.press("Escape");

  await app.composer.fill("@bob /");
  await options.getByText("/daily-read").waitFor();
  await app.sees("Bob has no commands.");
  await app.inspect("prompt-offer");
  await keyboard.type("daily-read\n");
  expect(await app.composer.inputValue()).toBe("@bob say Once more");

  await app.choose("Saved prompts");
  await app.button("Delete /daily-read").click();
  await app.button("Delete").click();
  await app.sees("Save what you often ask");
});

test("the header shows a pinned or detached window, and undoes either", async () => {
  const app = await Popover.open();
  await app.choose("Pin open");
  await app.bridge.give({ window: { mode: "pinned", behind: false } });
  await app.button("Unpin").click();
  await app.inspect("pinned");
  await app.bridge.give({ window: { mode: "detached", behind: false } });
  await app.page.setViewportSize({ width: 860, height: 700 });
  await app.say("hello");
  await app.replies("done").waitFor();
  await app.page.keyboard.press("Escape");
  await app.inspect("detached");
  await app.button("Return to the menu bar").click();
  const modes = () =>
    app.bridge.heard.flatMap((it) =>
      typeof it === "object" && "set_mode" in it ? it.set_mode : [],
    );
  await expect.poll(modes).toEqual(["pinned", "popover", "popover"]);
  expect(app.bridge.count("hide")).toBe(0);

  await app.page.keyboard.press("Control+k");
  await app.page.getByRole("combobox").fill("window larger");
  await app.page.getByRole("option", { name: "Make the window larger" }).click();
  await expect.poll(() => app.bridge.heard).toContainEqual({ resize: "larger" });
});
