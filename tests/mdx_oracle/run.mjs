// Compares the rule `mdx-syntax` with the MDX compiler, on any pages and on seeded damage to them.
//
//   npm install --prefix tests/mdx_oracle && node tests/mdx_oracle/run.mjs KBCHECK FOLDER...
//
// It fails on any finding on a page that compiles, or if under 95% of the rejected damage is found.
// `--seed N` picks other damage. `--work FOLDER` keeps the pages and the compiler's verdicts for a rerun.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";

import { createProcessor } from "@mdx-js/mdx";
import remarkFrontmatter from "remark-frontmatter";
import remarkGfm from "remark-gfm";

import { damage, seeded } from "./damage.mjs";

/** @typedef {{ name: string, origin: string, damage: string | null, error: string | null }} Verdict */
/** @typedef {{ rule: string, path: string, line: number, message: string }} Finding */

const PAGES = "src/content/docs";
const SETTINGS = `import starlight from "@astrojs/starlight";
export default { integrations: [starlight({ title: "Oracle" })] };
`;
const compiler = createProcessor({ remarkPlugins: [remarkFrontmatter, remarkGfm] });

/** @type {(text: string) => string | null} */
function compileError(text) {
  try {
    compiler.processSync(text);
    return null;
  } catch (error) {
    return String(error);
  }
}

/** @type {(folder: string) => string[]} */
function pagesIn(folder) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  const pages = names.filter((name) => name.endsWith(".mdx") && !name.includes("node_modules"));
  return pages.sort().map((name) => path.join(folder, name));
}

/**
 * Writes a site of each page and one damaged copy of it.
 * @type {(work: string, files: string[], seed: number) => Verdict[]}
 */
function buildSite(work, files, seed) {
  fs.mkdirSync(path.join(work, PAGES), { recursive: true });
  fs.writeFileSync(path.join(work, "astro.config.mjs"), SETTINGS);
  const random = seeded(seed);
  /** @type {Verdict[]} */
  const verdicts = [];
  /** @type {(origin: string, text: string, damage: string | null) => boolean} */
  const addAndCompile = (origin, text, damage) => {
    const name = `${PAGES}/p${verdicts.length}.mdx`;
    const error = compileError(text);
    fs.writeFileSync(path.join(work, name), text);
    verdicts.push({ name, origin, damage, error });
    return error === null;
  };
  for (const file of files) {
    const text = fs.readFileSync(file, "utf8");
    if (addAndCompile(file, text, null)) {
      const damaged = damage(text, random);
      addAndCompile(file, damaged.text, damaged.kind);
    }
  }
  return verdicts;
}

/** @type {(kbcheck: string, work: string) => Map<string, Finding>} */
function firstFindingByPage(kbcheck, work) {
  const run = spawnSync(kbcheck, ["--format", "json"], { cwd: work, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (run.status !== 0 && run.status !== 1) throw run.error ?? new Error(run.stderr);
  /** @type {Finding[]} */
  const findings = JSON.parse(run.stdout).findings;
  const own = findings.filter((finding) => finding.rule === "mdx-syntax");
  return new Map(own.reverse().map((finding) => [finding.path, finding]));
}

/** @type {(verdicts: Verdict[], found: Map<string, Finding>) => boolean} */
function report(verdicts, found) {
  const compiled = verdicts.filter((page) => page.error === null);
  const rejected = verdicts.filter((page) => page.error !== null && page.damage !== null);
  const wrong = compiled.filter((page) => found.has(page.name));
  const missed = rejected.filter((page) => !found.has(page.name));
  for (const page of missed) console.log(`missed ${page.name} (${page.damage}): ${page.error}`);
  for (const page of wrong) {
    const first = found.get(page.name);
    console.log(`WRONG ${page.name}:${first.line} (${page.damage ?? page.origin}): ${first.message}`);
  }
  const intact = compiled.filter((page) => page.damage === null).length;
  console.log(`compile: ${intact} intact and ${compiled.length - intact} changed pages, ${wrong.length} with a finding`);
  console.log(`rejected: ${rejected.length} damaged pages, ${rejected.length - missed.length} with a finding`);
  return rejected.length > 0 && wrong.length === 0 && missed.length <= rejected.length / 20;
}

const { values, positionals } = parseArgs({
  options: { seed: { type: "string", default: "1" }, work: { type: "string" } },
  allowPositionals: true,
});
const [kbcheck, ...folders] = positionals;
const work = values.work ?? fs.mkdtempSync(path.join(os.tmpdir(), "mdx-oracle-"));
const stored = path.join(work, "verdicts.json");
if (!fs.existsSync(stored)) {
  const verdicts = buildSite(work, folders.flatMap(pagesIn), Number(values.seed));
  fs.writeFileSync(stored, JSON.stringify(verdicts));
}
const holds = report(JSON.parse(fs.readFileSync(stored, "utf8")), firstFindingByPage(path.resolve(kbcheck), work));
if (values.work === undefined) fs.rmSync(work, { recursive: true });
process.exitCode = holds ? 0 : 1;
