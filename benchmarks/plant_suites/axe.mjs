// Scans the paths that are its arguments with axe-core.
import { writeFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { chromium } from "@playwright/test";

const browser = await chromium.launch({ executablePath: process.env.BROWSER_PATH });
const page = await (await browser.newContext()).newPage();
const reports = [];
for (const path of process.argv.slice(2)) {
  await page.goto(process.env.REVIEWER_URL + path);
  reports.push(await new AxeBuilder({ page }).analyze());
}
writeFileSync(`${process.env.REVIEWER_OUTPUT}/axe.json`, JSON.stringify(reports));
await browser.close();
