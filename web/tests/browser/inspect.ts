import { join } from "node:path";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";

/** A folder for a picture of each view that the tests look at, light and dark. */
export const PICTURES = process.env.SIDEKICKS_SCREENSHOTS;

/** Checks the view with axe, contrast included, and for overflow, in light and in dark. */
export async function inspect(page: Page, view: string): Promise<void> {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-theme="${colorScheme}"]`).waitFor();
    if (PICTURES) await page.screenshot({ path: join(PICTURES, `${view}-${colorScheme}.png`) });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(found, `${view}, ${colorScheme}`).toEqual([]);
  }
  const spill = await page
    .locator("body, [role=log], [role=tabpanel]")
    .evaluateAll((all) => all.some((it) => it.scrollWidth > it.clientWidth));
  expect(spill, `${view} is wider than the popover`).toBe(false);
}
