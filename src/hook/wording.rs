//! Findings as an agent is told them.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::event::Event;
use super::kbs::Judged;
use crate::clients::answers::Budget;
use crate::error::Result;
use crate::finding::{Finding, LineRange, PlacedFinding};
use crate::repair::{self, Past};
use crate::text::{counted, path, printable, secret, shorten};
use crate::workspace::{self, Root};

/// In the client's own measure. An agent repairs a short list, and is then told the rest.
const LONGEST_LISTING: usize = 4000;
/// Searching for the fixes of more findings would hold the agent up.
const MOST_SEARCHED: usize = 1000;

/// What to add to a command for it to mean the KB, from the agent's working directory.
fn operand(root: &Root, cwd: &Path) -> String {
    if cwd.starts_with(root.path()) {
        return String::new();
    }
    let mut folder = printable(&workspace::shown(&root.path(), cwd)).into_owned();
    // A bare word could be taken for an option, or for a verb.
    if !folder.starts_with(['.', '/']) && !Path::new(&folder).is_absolute() {
        folder.insert_str(0, "./");
    }
    // Quoting fails only on a NUL, which `printable` has spelled out.
    format!(" {}", shlex::try_quote(&folder).unwrap_or_default())
}

pub fn command(root: &Root, cwd: &Path) -> String {
    format!("{}{}", program(root), operand(root, cwd))
}

/// How the agent's shell starts kbcheck.
pub fn program(root: &Root) -> &'static str {
    if root.has_own_copy() {
        "npx kbcheck"
    } else {
        "kbcheck"
    }
}

/// Names each of a few settings files that could not be read, or else the first skipped page.
pub fn skipped(count: usize, mut findings: Vec<PlacedFinding>) -> Option<String> {
    const MOST_NAMED: usize = 3;
    findings.sort_by_key(|finding| path::is_page(finding.path()));
    let settings = findings
        .iter()
        .filter(|finding| !path::is_page(finding.path()))
        .count();
    findings.truncate(settings.clamp(1, MOST_NAMED));
    let describe = |finding: &PlacedFinding| {
        let text = format!("{}: {}.", finding.path(), finding.message());
        shorten(&printable(&secret::mask(&text)), 300).into_owned()
    };
    let named: Vec<String> = findings.iter().map(describe).collect();
    (count > 0).then(|| format!("{} skipped. {}", counted(count, "file"), named.join(" ")))
}

/// Tells the user what a turn has loosened.
pub fn loosened<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<String> {
    const MOST_NAMED: usize = 3;
    let describe = |finding: &Finding| {
        let text = format!(
            "In {}, {}.",
            finding.path,
            finding.fault.message.replacen("this change", "the turn", 1)
        );
        shorten(&printable(&text), 280).into_owned()
    };
    let mut sentences: Vec<String> = findings.map(describe).collect();
    if sentences.len() > MOST_NAMED {
        let rest = sentences.split_off(MOST_NAMED).len();
        sentences.push(format!("It loosened the checks in {rest} more places."));
    }
    sentences
}

/// Findings to tell the agent, from all of a session's KBs.
pub struct Listing {
    cwd: PathBuf,
    budget: Budget,
    program: &'static str,
    operand: String,
    /// The worst of them.
    described: Vec<PlacedFinding>,
    count: usize,
    /// How many `kbcheck check --fix` repairs.
    fixable: usize,
    is_of_change: bool,
    has_older_findings: bool,
    /// The commit at which the turn began, if the agent has left it.
    began_at: Option<String>,
}

impl Listing {
    pub fn new(root: &Root, event: &Event) -> Self {
        let cwd = workspace::absolute(event.cwd());
        Self {
            program: program(root),
            operand: operand(root, &cwd),
            cwd,
            budget: event.budget,
            described: Vec::new(),
            count: 0,
            fixable: 0,
            is_of_change: true,
            has_older_findings: false,
            began_at: None,
        }
    }

    pub fn add(&mut self, judged: &Judged, mut findings: Vec<Finding>) -> Result<()> {
        self.has_older_findings |= judged.has_older_findings();
        if findings.is_empty() {
            return Ok(());
        }
        self.count += findings.len();
        self.began_at = self.began_at.take().or_else(|| judged.began_at.clone());
        if findings.len() <= MOST_SEARCHED {
            let past = if judged.began_at.is_some() {
                Past::RecentCommits
            } else {
                Past::Uncommitted
            };
            repair::add_fixes_from_git(&judged.analysis, &mut findings, past);
            judged.analysis.advise(&mut findings);
        }
        self.fixable += findings
            .iter()
            .filter(|it| it.fault.has_certain_fix())
            .count();
        self.is_of_change &= judged.is_compared;
        self.described
            .extend(judged.describe_worst(findings, &self.cwd)?);
        self.described
            .sort_by_key(|finding| Reverse(finding.severity));
        Ok(())
    }

    /// Why the agent may not stop yet. `None` if nothing is listed.
    pub fn orders(&self, postscript: Option<String>) -> Option<String> {
        let findings = counted(self.count, "finding");
        let opening = if self.is_of_change {
            format!("The changes of this turn left {findings} to repair before you stop:\n")
        } else {
            format!("The knowledge base has {findings} to repair before you stop:\n")
        };
        (self.count > 0).then(|| self.text(opening, &postscript.unwrap_or_default()))
    }

    /// What is new after a tool call. `None` if nothing is.
    pub fn news(&self) -> Option<String> {
        let worst = self.described.first()?;
        let weight = if worst.severity.blocks() {
            "CRITICAL and HIGH ones must be repaired before you stop"
        } else {
            "Warnings do not block"
        };
        Some(self.text(
            format!(
                "kbcheck has {}. {weight}:\n",
                counted(self.count, "new finding")
            ),
            "",
        ))
    }

    fn text(&self, mut text: String, postscript: &str) -> String {
        let ending = self.fix_advice() + postscript;
        let size = |text: &str| self.budget.size_of(text);
        let budget = LONGEST_LISTING.saturating_sub(size(&ending) + size(&self.rest(self.count)));
        let mut shown = 0;
        for group in by_cause(&self.described) {
            let line = line(&group);
            if size(&text) + size(&line) > budget {
                break;
            }
            text += &line;
            shown += group.len();
        }
        if shown < self.count {
            text += &self.rest(self.count - shown);
        }
        (text + &ending).trim_end().to_owned()
    }

    /// What keeps a command from listing, or repairing, other people's faults.
    fn narrowing(&self) -> String {
        if !self.has_older_findings {
            return String::new();
        }
        format!(" --since {}", self.began_at.as_deref().unwrap_or("HEAD"))
    }

    fn rest(&self, count: usize) -> String {
        format!(
            "…and {count} more. `{}{}{} --format concise` lists them all.\n",
            self.program,
            self.operand,
            self.narrowing()
        )
    }

    fn fix_advice(&self) -> String {
        if self.fixable == 0 {
            return String::new();
        }
        format!(
            "`{} check --fix{}{}` repairs {} of them.\n",
            self.program,
            self.operand,
            self.narrowing(),
            self.fixable
        )
    }
}

/// Findings that say the same and have the same repair, in the order of the first of each.
fn by_cause(findings: &[PlacedFinding]) -> Vec<Vec<&PlacedFinding>> {
    let mut groups: Vec<Vec<&PlacedFinding>> = Vec::new();
    for finding in findings {
        let is_alike = |other: &PlacedFinding| {
            other.rule == finding.rule
                && other.message() == finding.message()
                && other.help() == finding.help()
        };
        match groups.iter_mut().find(|group| is_alike(group[0])) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
    }
    groups
}

fn line(group: &[&PlacedFinding]) -> String {
    let finding = group[0];
    const MOST_CHARACTERS: usize = 900;
    let PlacedFinding {
        path,
        range: LineRange { line, .. },
        severity,
        rule,
        ..
    } = finding;
    let text = format!(
        "- {path}:{line} {severity} [{rule}] {}. Repair: {}",
        finding.message(),
        finding.help()
    );
    let mut text = shorten(&printable(&text), MOST_CHARACTERS).into_owned();
    if let [_, others @ ..] = group
        && !others.is_empty()
    {
        let places: Vec<String> = others
            .iter()
            .map(|it| format!("{}:{}", it.path, it.line()))
            .collect();
        text += &format!(
            " (also at {})",
            shorten(&printable(&places.join(", ")), MOST_CHARACTERS)
        );
    }
    text + "\n"
}
