// The report's data, and the pieces that every part of the page is built from.
// Strings only ever become text nodes, so no page's text can act as markup.
"use strict";

/**
 * @typedef {{state: string, rule: string, severity: string, blocks: boolean, path: string, language: string, line: number,
 *   message: string, help: string, excerpt: string[] | null, wanted: string | null, fixable: boolean}} Finding
 * @typedef {{path: string, updated: string | null, links: number[]}} Page
 * @typedef {{language: string, translated: number, sources: number, days_behind: number[]}} Coverage
 * @typedef {{commit: string, day: string, pages: number, blocking: number, warnings: number}} Point
 * @typedef {Node | string} Child
 */

/** @type {{name: string, day: string, since: string | null, inherited: number, findings: Finding[],
 *   rules: Record<string, string>, pages: Page[], translations: Coverage[], trend: Point[]}} */
const health = JSON.parse(byId("data").textContent ?? "");

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} name @param {string} className @param {...Child} children */
function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} name @param {Record<string, string | number>} attributes @param {...Child} children */
function shape(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => void} action */
function link(label, action) {
  const button = element("button", "link", label);
  button.addEventListener("click", action);
  return button;
}

/** Shows what stands between backticks as code. @param {string} text */
function withCode(text) {
  return text.split("`").map((part, position) => (position % 2 ? element("code", "", part) : part));
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Each key with its count, the commonest first. @param {string[]} keys */
function tally(keys) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].sort((one, other) => other[1] - one[1]);
}

/** A list of labels and values. An empty one gives no card.
 * @param {string} title @param {string} note @param {[Child, string][]} rows */
function card(title, note, rows) {
  const MOST_ROWS = 200;
  if (rows.length === 0) return [];
  const shown = rows.slice(0, MOST_ROWS).map(([label, value]) => element("div", "row", element("span", "", label), element("span", "quiet", value)));
  if (rows.length > MOST_ROWS) shown.push(element("p", "quiet", `and ${rows.length - MOST_ROWS} more`));
  return [element("div", "card", element("h3", "", title), element("p", "quiet", ...withCode(note)), element("div", "scroll", ...shown))];
}
