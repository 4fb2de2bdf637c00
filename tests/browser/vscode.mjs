#!/usr/bin/env node
// Drives the packed extension in real VS Code: `vscode.mjs KBCHECK CODE_SERVER VSIX`. See README.md.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { launch, write } from "./chromium.mjs";

const [kbcheck, codeServer, vsix] = process.argv.slice(2).map((file) => path.resolve(file));
assert.deepEqual(Object.keys(os.networkInterfaces()), ["lo"], "run this through tests/offline.py");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "kbcheck-vscode-"));
const [home, real, kb, ran] = ["home", "real", "kb", "ran"].map((name) => path.join(scratch, name));
write(real, {
  "kbcheck.toml": "",
  "guide.md": "# Guide\n\n[hub](hub.md) [x](gone.md)\n\n## Setup\n\nUse a package.\n",
  "hub.md": "# Hub\n\n[setup](guide.md#setup)\n",
  "node_modules/.bin/kbcheck": `#!/bin/sh\ntouch '${ran}'\nexec '${kbcheck}' "$@"\n`,
});
fs.symlinkSync(real, kb);
write(home, { ".local/share/code-server/User/settings.json": '{"security.workspace.trust.startupPrompt": "never"}' });

const env = { HOME: home, PATH: `${path.dirname(codeServer)}:/usr/bin:/bin` };
execFileSync(codeServer, ["--install-extension", vsix], { env });

async function inEditor(flags, work) {
  const options = ["--auth", "none", "--bind-addr", "127.0.0.1:8123", "--disable-telemetry", "--disable-update-check"];
  const server = spawn(codeServer, [...options, ...flags], { env, detached: true });
  const browser = await launch();
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  try {
    for await (const chunk of server.stdout.iterator({ destroyOnReturn: false })) {
      if (chunk.includes("listening on http")) break;
    }
    await page.goto(`http://127.0.0.1:8123/?folder=${kb}`);
    await page.getByRole("treeitem", { name: "guide.md" }).click();
    await page.locator(".view-line", { hasText: "Setup" }).waitFor();
    await work(page);
  } catch (error) {
    await page.screenshot({ path: path.join(scratch, "failure.png") });
    throw new Error(`see ${scratch}/failure.png`, { cause: error });
  } finally {
    await browser.close();
    process.kill(-server.pid);
    await once(server, "exit");
  }
}

async function command(page, title) {
  await page.keyboard.press("F1");
  await page.keyboard.type(title);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
}

await inEditor([], async (page) => {
  await page.getByRole("button", { name: /Restricted Mode/ }).waitFor();
  await page.waitForTimeout(5000);
  assert(!fs.existsSync(ran));
  console.log("ok: an untrusted workspace runs nothing");
});

await inEditor(["--disable-workspace-trust"], async (page) => {
  await page.locator(".squiggly-error").waitFor();
  assert(fs.existsSync(ran));
  console.log("ok: the project's own copy marks a broken link, in a folder behind a symlink");

  await page.locator(".view-line", { hasText: "Setup" }).click();
  await command(page, "kbcheck: Move Section to Another Page");
  await page.getByPlaceholder("setup.md").fill("install.md");
  await page.keyboard.press("Enter");
  await page.getByRole("treeitem", { name: "install.md" }).first().waitFor();
  await page.waitForTimeout(1000);
  await command(page, "File: Save All");
  await page.waitForTimeout(2000);
  assert.match(fs.readFileSync(path.join(real, "install.md"), "utf8"), /Use a package/);
  assert.match(fs.readFileSync(path.join(real, "hub.md"), "utf8"), /install\.md/);
  console.log("ok: a section moves, and its link follows");

  await command(page, "kbcheck: Show Report");
  await page.frameLocator("iframe.webview").last().frameLocator("iframe").getByText("gone.md").first().waitFor();
  console.log("ok: the report opens");
});
fs.rmSync(scratch, { recursive: true });
