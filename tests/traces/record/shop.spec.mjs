// Records the traces of tests that pass and fail. Serve server.py's site, copy this file beside
// node_modules, and run: SITE=ADDRESS npx playwright test shop.spec.mjs --trace on
import { expect, test } from "@playwright/test";

test.use({ baseURL: process.env.SITE, actionTimeout: 700, launchOptions: { executablePath: process.env.BROWSER } });
test.beforeEach(({ page }) => page.goto("/troubles"));

test.describe("Shop", () => {
  test("assertion", async ({ page }) => {
    await page.getByLabel("Card").fill("plum & Quince 47");
    await expect(page.getByLabel("Card")).toHaveValue("pear", { timeout: 300 });
  });
  test("absent", ({ page }) => page.getByRole("button", { name: "Check out" }).click());
  test("plain", async ({ page }) => {
    await page.click("#away", { timeout: 200, trial: true }).catch(() => {});
    await page.goto("/help");
    expect(await page.title()).toBe("Help");
  });
  test("caught", async ({ page }) => {
    await page.click("#cookie-banner", { timeout: 200 }).catch(() => {});
  });
  test("expected", async ({ page }) => {
    test.fail();
    await expect(page).toHaveTitle("Fine", { timeout: 200 });
  });
  test("timeout", async ({ page }) => {
    test.setTimeout(2500);
    await page.click("#covered", { timeout: 0 });
  });
});
