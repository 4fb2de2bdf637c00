#!/usr/bin/env node
// Uses the report in Chromium: `report.mjs KBCHECK`. See README.md.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { launch, write } from "./chromium.mjs";

const PAGES = 10_000;
const kb = fs.mkdtempSync(path.join(os.tmpdir(), "kbcheck-report-"));
write(kb, { "index.md": "# Home\n\n[a](<</script><img src=x onerror=alert(1)>.md>) [b](gone.md) [c](#never) [d](f0/p0.md)\n" });
for (let number = 0; number < PAGES; number++) {
  const next = (number * 7 + 1) % PAGES;
  write(kb, { [`f${number % 20}/p${number}.md`]: `# P${number}\n\n[next](../f${next % 20}/p${next}.md)\n` });
}
execFileSync(path.resolve(process.argv[2]), ["report", "--no-trend"], { cwd: kb });

const browser = await launch();
const page = await browser.newPage();
const address = pathToFileURL(path.join(kb, "kbcheck-report.html")).href;
const incidents = [];
page.on("console", (message) => message.type() === "error" && incidents.push(message.text()));
page.on("pageerror", (error) => incidents.push(error.message));
page.on("dialog", (dialog) => incidents.push(dialog.message()));
page.on("request", (request) => request.url() !== address && incidents.push(request.url()));
await page.goto(address);

await page.locator("select[name=rule]").selectOption("anchor-broken");
assert.equal(await page.locator("#list li").count(), 1);
await page.locator("select[name=rule]").selectOption("");
await page.locator("input[name=search]").fill("gone.md");
assert.match(await page.locator("#list").innerText(), /link-broken in index\.md:3/);
assert.equal(await page.locator("img").count(), 0);

await page.locator("#drawing .node", { hasText: "f0/" }).locator("circle").click();
await page.locator("#neighbours").getByText("p0.md", { exact: true }).click();
assert.match(await page.locator("#drawing").textContent(), /f1\/p1\.md/);
assert.match(await page.locator("#legend").innerText(), /Linked from 2 pages/);

await page.setViewportSize({ width: 375, height: 700 });
assert(await page.evaluate(() => document.documentElement.scrollWidth <= 375), "a phone would scroll sideways");
assert.deepEqual(incidents, []);
await browser.close();
fs.rmSync(kb, { recursive: true });
console.log("ok: findings are filtered and a page opens in the graph, with no error and no request");
