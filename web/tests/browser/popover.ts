import { join } from "node:path";
import { chromium, type Browser, type Locator, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, inject, onTestFinished } from "vitest";
import { Bridge } from "./bridge";
import { chromiumPath } from "./chromium";
import { inspect, PICTURES } from "./inspect";
import { Runtime } from "./runtime";

/** The header that the window serves the page under. */
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/** Answered from the built folder, inside the browser. The path shows that URLs are relative. */
const SITE = "http://sidekicks.localhost/page/";
const SIZE = { width: 420, height: 600 };

/** Two agents, in two channels. */
export const TEAM = `
agents:
  alice: { command: AGENT }
  bob: { command: AGENT }
channels:
  general: { agents: [alice, bob] }
  shop: { agents: [bob], cwd: "~" }
`;

let browser: Browser;

beforeAll(async () => {
  const executablePath = chromiumPath();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});

afterAll(() => browser.close());

/** The built page in a browser, on a runtime of its own. */
export class Popover {
  readonly page: Page;
  readonly runtime = new Runtime();
  readonly bridge: Bridge;
  readonly composer: Locator;
  readonly list: Locator;
  /** Exceptions, breaches of the policy, and requests for anything but the page's own files. */
  #faults: string[] = [];

  private constructor(page: Page) {
    this.page = page;
    this.bridge = new Bridge(page, this.runtime);
    this.composer = page.locator("textarea#composer");
    this.list = page.getByRole("log");
  }

  /** Loads the page hidden, as the window does. The test fails if the page has any fault. */
  static async load(configuration = TEAM, prepare?: (runtime: Runtime) => void): Promise<Popover> {
    const page = await browser.newPage({
      viewport: SIZE,
      deviceScaleFactor: PICTURES ? 2 : 1,
      locale: "en-GB",
    });
    const popover = new Popover(page);
    onTestFinished(() => popover.#close());
    popover.runtime.configure(configuration);
    prepare?.(popover.runtime);
    await popover.#serve();
    await popover.bridge.install();
    await page.goto(`${SITE}index.html`);
    await expect.poll(() => popover.bridge.commands("subscribe")).toHaveLength(1);
    await page.getByText("Starting…").waitFor({ state: "detached" });
    return popover;
  }

  /** Loads the page and shows it. */
  static async open(configuration = TEAM, prepare?: (runtime: Runtime) => void): Promise<Popover> {
    const popover = await Popover.load(configuration, prepare);
    await popover.show();
    return popover;
  }

  async show(): Promise<void> {
    const painted = this.bridge.count("painted");
    await this.page.setViewportSize(SIZE);
    await this.bridge.give("shown");
    await expect.poll(() => this.bridge.count("painted")).toBe(painted + 1);
    // The menu comes with the dialogs, after the first frame.
    await this.page.locator('header [aria-haspopup="menu"]').waitFor({ state: "attached" });
  }

  /** Hides the page, and shrinks it as far as a browser allows. */
  async hide(): Promise<void> {
    await this.bridge.give("hidden");
    await this.page.setViewportSize({ width: 1, height: 1 });
    await this.frames();
  }

  /** Sends `text`, and waits until it is stored. */
  async say(text: string): Promise<void> {
    await this.composer.fill(text);
    await this.composer.press("Enter");
    await expect.poll(() => this.composer.inputValue()).toBe("");
  }

  async switchTo(channel: string): Promise<void> {
    await this.button(/Switch channel/).click();
    await this.page.getByRole("option", { name: new RegExp(`^${channel}`) }).click();
  }

  /** Chooses from the header's menu. */
  async choose(item: string): Promise<void> {
    await this.button("More").click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  /** The agents' replies with `status`, which is `live` for a turn. */
  replies(status: string): Locator {
    return this.page.locator(`[data-message][data-role="agent"][data-status="${status}"]`);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Waits until `text` is on the page, for the eye and not only for screen readers. */
  async sees(text: string | RegExp): Promise<void> {
    await this.page
      .getByText(text)
      .and(this.page.locator(":not(.unseen, .unseen *)"))
      .first()
      .waitFor();
  }

  async expectCursorInComposer(): Promise<void> {
    await this.composer.and(this.page.locator(":focus")).waitFor();
  }

  /** How many animations are running. */
  animations(): Promise<number> {
    return this.page.evaluate(() => document.getAnimations().length);
  }

  /** Waits until what has happened so far is laid out and drawn. */
  async frames(): Promise<void> {
    await this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  /** Checks the view with axe, contrast included, and for overflow, in light and in dark. */
  inspect(view: string): Promise<void> {
    return inspect(this.page, view);
  }

  async #serve(): Promise<void> {
    this.page.on("pageerror", (error) => this.#faults.push(String(error)));
    this.page.on("console", (message) => {
      if (["error", "warning"].includes(message.type())) this.#faults.push(message.text());
    });
    await this.page.context().route("**", (route) => {
      const url = route.request().url();
      if (url.startsWith(SITE)) {
        const path = join(inject("site"), url.slice(SITE.length));
        return route.fulfill({ path, headers: { "content-security-policy": POLICY } });
      }
      this.#faults.push(`asked for ${url}`);
      return route.abort();
    });
  }

  async #close(): Promise<void> {
    this.bridge.close();
    await this.page.close();
    await this.runtime.remove();
    expect(this.#faults).toEqual([]);
  }
}
