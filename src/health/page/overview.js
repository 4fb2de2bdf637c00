// The first screen, and the lists of pages.
"use strict";

const openFindings = health.findings.filter((finding) => finding.state === "open");
const toRepair = openFindings.filter((finding) => finding.severity !== "LOW");

function showVerdict() {
  const blocking = toRepair.filter((finding) => finding.blocks).length;
  const warnings = toRepair.length - blocking;
  const since = health.since ? `, only what is new since ${health.since}` : "";
  document.title = `${health.name}: kbcheck report`;
  byId("subject").textContent = `${health.name}, checked on ${health.day}${since}`;
  byId("verdict").textContent = blocking ? `${counted(blocking, "fault")} to repair, in ${counted(blockedPages.size, "file")}` : "Nothing is certainly broken";
  byId("verdict").className = blocking ? "bad" : "good";
  /** @param {string} state */
  const inState = (state) => health.findings.filter((finding) => finding.state === state).length;
  /** @type {[number, string, string][]} */
  const totals = [
    [health.pages.length, "pages", ""],
    [blocking, "blocking: certainly wrong", blocking ? "bad" : ""],
    [warnings, "warnings: worth a look", warnings ? "warn" : ""],
    [openFindings.length - toRepair.length, "hints and unverified links", ""],
    [inState("baselined"), "accepted by the baseline", ""],
    [inState("suppressed"), "suppressed by comments", ""],
  ];
  byId("totals").append(...totals.map(([count, label, tone]) => element("div", "", element("b", tone, count.toLocaleString("en")), label)));
}

function repairFirst() {
  const fixable = toRepair.filter((finding) => finding.fixable).length;
  const groups = SEVERITIES.flatMap((severity) =>
    tally(toRepair.filter((it) => it.severity === severity).map((it) => it.rule)).map(([rule, count]) => ({ severity, rule, count })),
  );
  return card(
    "Repair first",
    fixable ? `The command \`kbcheck check --fix\` repairs ${fixable} of these.` : "The worst come first.",
    groups.map(({ severity, rule, count }) => [
      link(health.rules[rule].replaceAll("`", ""), () => showFindings({ Rule: rule, Severity: severity })),
      `${count} ${severity}`,
    ]),
  );
}

/** @param {string} facet @param {string} title */
function countsBy(facet, title) {
  const counts = tally(toRepair.map(FACETS[facet]));
  if (counts.length < 2) return [];
  return card(title, "Blocking findings and warnings.", counts.map(([value, count]) => [link(value, () => showFindings({ [facet]: value })), String(count)]));
}

function trendChart() {
  const points = health.trend;
  if (points.length < 2) return [];
  const most = Math.max(1, ...points.flatMap((point) => [point.blocking, point.warnings]));
  const [first, last] = [points[0], points[points.length - 1]];
  /** @param {"blocking" | "warnings"} key @param {string} tone */
  const line = (key, tone) => {
    const places = points.map((point, position) => [45 + (position * 345) / (points.length - 1), 130 - (point[key] * 115) / most]);
    const dots = places.map(([cx, cy], position) => {
      const point = points[position];
      return shape("circle", { cx, cy, r: 3 }, shape("title", {}, `${point.day}, ${point.commit}: ${point[key]} in ${counted(point.pages, "page")}`));
    });
    return shape("g", { class: tone }, shape("polyline", { points: places.join(" ") }), ...dots);
  };
  const chart = shape(
    "svg",
    { viewBox: "0 0 400 155" },
    shape("text", { x: 0, y: 19 }, String(most)),
    shape("text", { x: 0, y: 134 }, "0"),
    shape("text", { x: 45, y: 152 }, first.day),
    shape("text", { x: 395, y: 152, "text-anchor": "end" }, last.day),
    line("warnings", "warn"),
    line("blocking", "bad"),
  );
  const legend = element(
    "p",
    "quiet",
    element("span", "bad", `Blocking findings went from ${first.blocking} to ${last.blocking}`),
    ", and ",
    element("span", "warn", `warnings from ${first.warnings} to ${last.warnings}`),
    ". Those in the baseline count too.",
  );
  return [element("div", "card", element("h3", "", "Recent commits"), legend, chart)];
}

function translationCoverage() {
  return card(
    "Translations",
    "The share of source pages that each language has.",
    health.translations.map(({ language, translated, sources, days_behind: lags }) => [
      lags.length ? `${language}: ${lags.length} behind their source, by up to ${counted(Math.max(...lags), "day")}` : language,
      `${Math.floor((translated * 100) / sources)}% of ${sources}`,
    ]),
  );
}

function pageLists() {
  /** @param {string} path */
  const toPage = (path) => link(path, () => openPage(path));
  /** @param {string} rule */
  const pagesWith = (rule) => [...new Set(openFindings.filter((it) => it.rule === rule).map((it) => it.path))];
  const linked = health.pages.map((page, position) => ({ path: page.path, count: backlinks[position].length }));
  const mostLinked = linked.filter((it) => it.count > 0).sort((one, other) => other.count - one.count);
  const dated = health.pages.filter((page) => page.updated).sort((one, other) => String(one.updated).localeCompare(String(other.updated)));
  const wanted = tally(health.findings.flatMap((finding) => finding.wanted || []));
  return [
    ...translationCoverage(),
    ...card("Most linked", "By the number of pages that link there.", mostLinked.slice(0, 10).map((it) => [toPage(it.path), String(it.count)])),
    ...card("Most wanted", "Pages that are linked to and do not exist.", wanted.map(([name, count]) => [link(name, () => showFindings({ Search: name, State: "" })), counted(count, "link")])),
    ...card("Orphans", "No navigation entry or link leads to these.", pagesWith("orphan").map((path) => [toPage(path), ""])),
    ...card("Stale", "Older than the config allows.", pagesWith("stale").map((path) => [toPage(path), health.pages[pageAt.get(path) ?? 0].updated ?? ""])),
    ...card("Longest unchanged", "By the date in their frontmatter.", dated.slice(0, 10).map((page) => [toPage(page.path), page.updated ?? ""])),
  ];
}

showVerdict();
setUpFindings();
byId("overview").append(...repairFirst(), ...trendChart(), ...countsBy("Folder", "By folder"), ...countsBy("Language", "By language"));
byId("lists").append(...pageLists());
showFolder(mainFolder());
