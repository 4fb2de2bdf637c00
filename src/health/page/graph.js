// The link graph: the entries of one folder on a ring, or one page between its neighbours.
// No view draws more than a few dozen nodes, so the size of the KB does not matter.
"use strict";

const MOST_NODES = 30;
const pageAt = new Map(health.pages.map((page, position) => [page.path, position]));
const blockedPages = new Set(health.findings.filter((it) => it.blocks && it.state === "open").map((it) => it.path));

/** For each page, those that link to it. @type {number[][]} */
const backlinks = health.pages.map(() => []);
health.pages.forEach((page, position) => page.links.forEach((target) => backlinks[target].push(position)));

/** @typedef {{label: string, x: number, y: number, radius: number, side: string, isBlocked: boolean, open: () => void}} Spot */

/** @param {Spot} spot */
function drawSpot({ label, x, y, radius, side, isBlocked, open }) {
  const short = label.length > 30 ? `…${label.slice(-29)}` : label;
  const gap = { start: radius + 5, end: -radius - 5 }[side] ?? 0;
  const node = shape(
    "g",
    { class: isBlocked ? "node bad" : "node" },
    shape("title", {}, label),
    shape("circle", { cx: x, cy: y, r: radius }),
    shape("text", { x: x + gap, y: gap ? y + 4 : y - radius - 6, "text-anchor": side }, short),
  );
  node.addEventListener("click", open);
  return node;
}

/** @param {Spot} from @param {Spot} to @param {number} height @param {number} links */
function drawEdge(from, to, height, links) {
  const d = `M${from.x} ${from.y} Q450 ${height / 2} ${to.x} ${to.y}`;
  return shape("path", { class: "edge", d, "stroke-width": 1 + Math.log2(links) });
}

/** @param {number} height @param {Node[]} edges @param {Spot[]} spots */
function draw(height, edges, spots) {
  const drawing = byId("drawing");
  drawing.replaceChildren(shape("svg", { viewBox: `0 0 900 ${height}` }, ...edges, ...spots.map(drawSpot)));
  // On a phone the drawing is wider than the screen.
  drawing.scrollLeft = (drawing.scrollWidth - drawing.clientWidth) / 2;
}

/** A way back to each folder above. @param {string} path */
function showCrumbs(path) {
  const steps = path.split("/").filter(Boolean);
  const crumbs = steps.flatMap((step, depth) => {
    const folder = `${steps.slice(0, depth + 1).join("/")}/`;
    return [" / ", depth === steps.length - 1 ? step : link(step, () => showFolder(folder))];
  });
  byId("crumbs").replaceChildren(link(health.name, () => showFolder("")), ...crumbs);
}

/** @param {string} folder Empty, or with a slash at its end. */
function showFolder(folder) {
  /** The folder's own file or subfolder that holds a page. @param {Page} page */
  const entryOf = (page) => (page.path.startsWith(folder) ? page.path.slice(folder.length).replace(/\/.*/, "/") : "");
  /** @param {string} entry */
  const open = (entry) => (entry.endsWith("/") ? showFolder(folder + entry) : showPage(folder + entry));
  const owners = health.pages.map(entryOf);
  const entries = tally(owners.filter(Boolean));
  const blocked = new Set(health.pages.filter((page) => blockedPages.has(page.path)).map(entryOf));
  const drawn = entries.slice(0, MOST_NODES);
  const height = Math.max(220, drawn.length * 22);
  const perSide = Math.ceil(drawn.length / 2);
  /** @type {Map<string, Spot>} */
  const spots = new Map();
  drawn.forEach(([entry, pages], position) => {
    // Even steps in height keep the labels apart.
    const rise = ((Math.floor(position / 2) + 0.5) / perSide) * 2 - 1;
    const reach = 60 + 140 * Math.sqrt(1 - rise * rise);
    const isLeft = position % 2 === 0;
    spots.set(entry, {
      label: entry.endsWith("/") ? `${entry} (${pages})` : entry,
      x: isLeft ? 450 - reach : 450 + reach,
      y: (height / 2) * (1 + rise),
      radius: 5 + 13 * Math.sqrt((pages - 1) / drawn[0][1]),
      side: isLeft ? "end" : "start",
      isBlocked: blocked.has(entry),
      open: () => open(entry),
    });
  });
  const pairs = health.pages.flatMap((page, position) =>
    spots.has(owners[position]) ? page.links.map((target) => [owners[position], owners[target]].sort().join("\n")) : [],
  );
  const edges = tally(pairs).flatMap(([pair, links]) => {
    const [from, to] = pair.split("\n").map((entry) => spots.get(entry));
    return from && to && from !== to ? [drawEdge(from, to, height, links)] : [];
  });
  showCrumbs(folder);
  byId("legend").textContent = "A line stands for the links between two entries. Red marks a blocking finding. Choose a folder or a page to open it.";
  draw(height, edges, [...spots.values()]);
  const note = entries.length > MOST_NODES ? `The ${MOST_NODES} largest are drawn.` : "";
  byId("neighbours").replaceChildren(...card("In this folder", note, entries.map(([entry, pages]) => [link(entry, () => open(entry)), counted(pages, "page")])));
}

/** @param {string} path */
function showPage(path) {
  const position = pageAt.get(path) ?? 0;
  const [incoming, outgoing] = [backlinks[position], health.pages[position].links].map((own) => own.map((it) => health.pages[it].path));
  const height = Math.max(120, 24 * Math.min(MOST_NODES, Math.max(incoming.length, outgoing.length)));
  /** @param {string} label @param {number} x @param {number} y @param {string} side @returns {Spot} */
  const spot = (label, x, y, side) => ({ label, x, y, side, radius: 6, isBlocked: blockedPages.has(label), open: () => showPage(label) });
  /** @param {string[]} paths @param {number} x @param {string} side */
  const column = (paths, x, side) => paths.slice(0, MOST_NODES).map((it, row, all) => spot(it, x, ((row + 0.5) / all.length) * height, side));
  const centre = { ...spot(path, 450, height / 2, "middle"), radius: 10 };
  const around = [...column(incoming, 250, "end"), ...column(outgoing, 650, "start")];
  /** @param {string[]} paths @returns {[Child, string][]} */
  const rows = (paths) => paths.map((it) => [link(it, () => showPage(it)), ""]);
  showCrumbs(path);
  byId("legend").replaceChildren(
    `Linked from ${counted(incoming.length, "page")}, on the left. Links to ${counted(outgoing.length, "page")}, on the right. `,
    link("Show its findings", () => showFindings({ Search: path })),
  );
  const edges = around.map((it) => drawEdge(it, centre, height, 1));
  draw(height, edges, [...around, centre]);
  byId("neighbours").replaceChildren(...card("Linked from", "", rows(incoming)), ...card("Links to", "", rows(outgoing)));
}

/** @param {string} path */
function openPage(path) {
  showPage(path);
  byId("graph").scrollIntoView();
}

/** The deepest folder that holds nearly all pages, since a view of one node says nothing. */
function mainFolder() {
  let folder = "";
  for (;;) {
    const inside = health.pages.filter((page) => page.path.startsWith(folder));
    const [entry, pages] = tally(inside.map((page) => page.path.slice(folder.length).replace(/\/.*/, "/")))[0] ?? ["", 0];
    if (!entry.endsWith("/") || pages < 0.9 * health.pages.length) return folder;
    folder += entry;
  }
}
