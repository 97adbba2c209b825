// A Playwright Test suite for Optuna Dashboard.
import { expect, test } from "@playwright/test";

test.describe("the list of studies", () => {
  test.beforeEach(({ page }) => page.goto("/dashboard"));

  test("can be searched", { tag: "@smoke" }, async ({ page }) => {
    await expect(page.getByRole("heading")).toHaveText(["3. tea", "2. coffee", "1. bread"]);
    await page.getByPlaceholder("Search study").fill("cof");
    await expect(page.getByRole("heading")).toHaveText(["2. coffee"]);
  });

  test("takes a new one (and keeps it)", async ({ page }) => {
    await page.getByRole("button", { name: "Create" }).click();
    await page.getByRole("dialog").getByLabel("Study name").fill("jam");
    await page.getByRole("dialog").getByRole("button", { name: "Create" }).click();
    await expect(page.getByRole("heading", { name: "4. jam" })).toBeVisible();
    await page.reload();
    await expect(page.getByRole("heading", { name: "4. jam" })).toBeVisible();
  });
});

test.describe("a study", () => {
  test("lists its trials", async ({ page }) => {
    await page.goto("/dashboard/studies/1/trials");
    await expect(page.getByText("4 Trials")).toBeVisible();
    await expect(page.getByRole("button", { name: /^Trial \d/ })).toHaveCount(4);
    await page.getByRole("button", { name: "Trial 2" }).click();
    await expect(page.getByRole("heading", { name: "Trial 2 (trial_id=3)" })).toBeVisible();
  });

  test("leads back to the list", async ({ page }) => {
    await page.goto("/dashboard/studies/2/note");
    await expect(page.getByText("coffee (id=2)")).toBeVisible();
    await page.getByRole("link", { name: "Return to the top page" }).click();
    await expect(page.getByPlaceholder("Search study")).toBeVisible();
  });
});
