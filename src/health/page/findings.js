// The list of findings, with its filters.
"use strict";

/** The folder that a finding is counted under: at most two levels. @param {Finding} finding */
function folderOf(finding) {
  return finding.path.split("/").slice(0, -1).slice(0, 2).join("/") || "(top)";
}

/** What each filter compares. @type {Record<string, (finding: Finding) => string>} */
const FACETS = {
  State: (finding) => finding.state,
  Severity: (finding) => finding.severity,
  Rule: (finding) => finding.rule,
  Folder: folderOf,
  Language: (finding) => finding.language || "(none)",
};
const SEVERITIES = ["CRITICAL", "HIGH", "MEDIUM", "LOW"];
const FINDINGS_AT_ONCE = 20;

/** @type {Record<string, HTMLInputElement | HTMLSelectElement>} */
const filters = { Search: document.createElement("input") };
let findingsShown = FINDINGS_AT_ONCE;

/** @param {Finding} finding */
function describeFinding(finding) {
  const place = `${finding.path}:${finding.line}`;
  const item = element(
    "li",
    "",
    element("b", finding.severity, finding.severity),
    ` ${finding.rule} in `,
    pageAt.has(finding.path) ? link(place, () => openPage(finding.path)) : place,
    element("p", "", ...withCode(finding.message)),
  );
  if (finding.excerpt) {
    const [before, fault, after] = finding.excerpt;
    item.append(element("pre", "", before, element("mark", "", fault), after));
  }
  item.append(element("p", "quiet", "Repair: ", ...withCode(finding.help)));
  return item;
}

function listFindings() {
  const words = filters.Search.value.toLowerCase();
  const matching = health.findings.filter(
    (finding) =>
      Object.entries(FACETS).every(([name, valueOf]) => ["", valueOf(finding)].includes(filters[name].value)) &&
      `${finding.path} ${finding.rule} ${finding.message}`.toLowerCase().includes(words),
  );
  byId("count").textContent = counted(matching.length, "finding");
  byId("list").replaceChildren(...matching.slice(0, findingsShown).map(describeFinding));
  byId("more").hidden = matching.length <= findingsShown;
}

/** Sets these filters, clears the others, and scrolls to the list. @param {Record<string, string>} values */
function showFindings(values) {
  for (const [name, filter] of Object.entries(filters)) filter.value = { State: "open", ...values }[name] ?? "";
  listFindings();
  byId("findings").scrollIntoView();
}

function setUpFindings() {
  health.findings.sort((one, other) => SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity));
  for (const [name, valueOf] of Object.entries(FACETS)) {
    const select = document.createElement("select");
    select.append(new Option("any", ""));
    for (const [value, count] of tally(health.findings.map(valueOf))) select.append(new Option(`${value} (${count})`, value));
    filters[name] = select;
  }
  for (const [name, filter] of Object.entries(filters)) {
    filter.name = name.toLowerCase();
    byId("filters").append(element("label", "", name, filter));
  }
  filters.State.value = health.findings.some((finding) => finding.state === "open") ? "open" : "";
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("filters").addEventListener("input", () => {
    findingsShown = FINDINGS_AT_ONCE;
    listFindings();
  });
  byId("more").addEventListener("click", () => {
    findingsShown += 100;
    listFindings();
  });
  listFindings();
}
