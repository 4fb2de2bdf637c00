//! Text that a change took out of a page, and that is nowhere else.
//!
//! Size cannot tell an accident from an edit, so only the `signs` of an accident block.

mod signs;

use rustc_hash::FxHashSet;

use super::change::Versions;
use super::{Change, KbFaults, KbInput};
use crate::compare::{Sketch, line_hash};
use crate::finding::{Fault, Finding, Rule, Severity};
use crate::index::ReferenceId;
use crate::page::Page;
use crate::text::{Span, counted, path, quoted};

pub const RULE: Rule = Rule {
    name: "content-lost",
    severity: Severity::High,
    summary: "The change lost text that a page had",
    explanation: "It blocks if a page was emptied, now stops inside a link, or has a note such as \"rest unchanged\" in place of its text, \
        and if a new link leads to a new, empty page. It warns if half of a page or its end is gone, a log shrank, or new text took an old section's heading. \
        Text that moved to another page is not lost. It needs a change, so only the hooks and `--since` report it.",
    example: &[("a.md", "# Setup\n\n[The rest is unchanged]\n")],
    repaired: &[(
        "a.md",
        "# Setup\n\nInstall the program from the package.\n\nThen run it once as the user who owns the files.\n",
    )],
};

/// The subjects of the faults that say that a page was cut.
const CUT: [&str; 4] = ["emptied", "elided", "cut off", "end gone"];

/// What one page lost.
struct Loss<'a> {
    page: Versions<'a>,
    /// Its old lines that no page has gained.
    lines: usize,
    /// Three quarters of its lines remain, here or elsewhere.
    is_mostly_kept: bool,
}

fn lines_of(sketch: &Sketch) -> FxHashSet<u32> {
    sketch.lines.iter().copied().collect()
}

pub fn check_change<'a>(kb: &KbInput<'a>, change: &Change<'a>) -> KbFaults<'a> {
    let edited = change.edited_pages(kb);
    let added: Vec<_> = kb
        .members()
        .filter(|page| change.earlier(page.id).is_none())
        .collect();
    let mut gained: FxHashSet<u32> = added
        .iter()
        .flat_map(|page| page.record.body.lines.iter())
        .copied()
        .collect();
    for page in &edited {
        gained.extend(&lines_of(&page.now.record.body) - &lines_of(&page.before.body));
    }

    let mut faults = Vec::new();
    for &page in edited
        .iter()
        .filter(|page| page.before.is_readable && page.now.record.is_readable)
    {
        let own = lines_of(&page.now.record.body);
        let old = &page.before.body.lines;
        let lines = old
            .iter()
            .filter(|line| !own.contains(line) && !gained.contains(line))
            .count();
        let loss = Loss {
            page,
            lines,
            is_mostly_kept: lines * 4 <= old.len(),
        };
        faults.extend(loss.fault(kb, change).map(|fault| (page.now.path, fault)));
    }
    for page in added {
        let is_empty = page.record.body.lines.is_empty()
            && page.record.frontmatter_hash == Sketch::of(b"").hash;
        // An empty front page makes a site list its folder.
        let is_listing = path::names_front_page(path::stem(page.path))
            && kb.resolver.sites.is_claimed(page.path);
        let is_linked = || {
            kb.graph
                .references_to(kb.index, page.path)
                .iter()
                .any(|it| matches!(it, ReferenceId::Link { .. }))
        };
        if is_empty && page.record.is_readable && !is_listing && is_linked() {
            let help = "write the page, or remove it and the links to it";
            faults.push((
                page.path,
                Fault::in_file("empty", "this new page is linked to, and is empty", help),
            ));
        }
    }
    faults
}

/// What shows that text is gone.
struct Sign {
    span: Option<Span>,
    subject: &'static str,
    message: String,
    strength: Strength,
}

#[derive(PartialEq)]
enum Strength {
    Certain,
    Likely,
    /// Its author may have wanted it.
    MayBeMeant,
}

impl Strength {
    fn certain_if(is_certain: bool) -> Self {
        if is_certain {
            Self::Certain
        } else {
            Self::Likely
        }
    }
}

impl Sign {
    fn at(span: Span, subject: &'static str, message: &str) -> Self {
        Self {
            span: Some(span),
            strength: Strength::Certain,
            ..Self::may_be_meant(subject, message)
        }
    }

    fn may_be_meant(subject: &'static str, message: &str) -> Self {
        Self {
            span: None,
            subject,
            message: message.to_owned(),
            strength: Strength::MayBeMeant,
        }
    }
}

impl Loss<'_> {
    fn fault(&self, kb: &KbInput, change: &Change) -> Option<Fault> {
        let now = self.page.now;
        let sign = if now.record.body.lines.is_empty() {
            self.sign_of_emptying()?
        } else {
            let source = kb.resolver.files.read(now.path)?;
            let dialect = kb.resolver.sites[now.record.site].dialect(now.path);
            let page = Page::parse(&source, dialect).ok()?;
            self.sign_in_text(&page).or_else(|| self.sign_in_size())?
        };
        let command = change.diff_command(kb, now.path);
        let mut help = format!("restore what `{command}` shows to be gone");
        if sign.strength == Strength::MayBeMeant {
            help.insert_str(0, "unless that was meant, ");
        }
        let fault = Fault::new(sign.span, sign.subject, sign.message + &self.extent(), help);
        Some(fault.certain_if(sign.strength == Strength::Certain))
    }

    /// In bytes. A small one counts as none.
    fn shrinkage(&self) -> Option<usize> {
        const FEWEST_BYTES: usize = 200;
        let (old, new) = (&self.page.before.body, &self.page.now.record.body);
        old.bytes
            .checked_sub(new.bytes)
            .filter(|bytes| *bytes >= FEWEST_BYTES)
    }

    fn sign_of_emptying(&self) -> Option<Sign> {
        // With new frontmatter, it may have become a redirect.
        let frontmatter = self.page.now.record.frontmatter_hash;
        let is_stub =
            frontmatter != self.page.before.frontmatter_hash && frontmatter != Sketch::of(b"").hash;
        (!self.is_mostly_kept).then(|| Sign {
            strength: Strength::certain_if(!is_stub),
            ..Sign::may_be_meant("emptied", "this change emptied the page")
        })
    }

    fn sign_in_text(&self, page: &Page) -> Option<Sign> {
        let (old, new) = (&self.page.before.body, &self.page.now.record.body);
        let old_lines = lines_of(old);
        let is_new = |line: &str| !old_lines.contains(&line_hash(line.as_bytes()));
        if let Some(span) = signs::elision(page, is_new)
            && self.lines > 0
            && new.bytes < old.bytes + span.len()
        {
            let message = "this note stands in place of text that the change removed";
            return Some(Sign::at(span, "elided", message));
        }
        if let Some(span) = signs::open_link(page, is_new) {
            return Some(Sign::at(
                span,
                "cut off",
                "the page now stops inside a link",
            ));
        }
        if let Some(span) = signs::open_table(page)
            && old.lines.last() != new.lines.last()
        {
            // A new table may be waiting for its first row.
            return Some(Sign {
                strength: Strength::certain_if(!self.is_mostly_kept && self.shrinkage().is_some()),
                ..Sign::at(
                    span,
                    "cut off",
                    "the page now stops before a table's first row",
                )
            });
        }
        // Where more is gone, the page was rewritten on purpose.
        let title = signs::swallowed_heading(self.page).filter(|_| self.lines <= 3)?;
        let message = format!(
            "new text has taken the place of the heading {}, whose own text is still there",
            quoted(title)
        );
        Some(Sign::may_be_meant("heading", &message))
    }

    fn sign_in_size(&self) -> Option<Sign> {
        let Versions { before, now } = self.page;
        let (old, new) = (&before.body, &now.record.body);
        let shrinkage = self.shrinkage().filter(|_| self.lines > 0)?;
        let is_log = ["log", "journal", "changelog", "history"]
            .contains(&path::stem(now.path).to_lowercase().as_str());
        let keeps_only_start =
            new.lines.len() > 1 && old.lines.starts_with(&new.lines[..new.lines.len() - 1]);
        if !self.is_mostly_kept && keeps_only_start {
            Some(Sign::may_be_meant(
                "end gone",
                "the end of the page is gone",
            ))
        } else if !self.is_mostly_kept && shrinkage * 2 >= old.bytes {
            Some(Sign::may_be_meant(
                "half gone",
                "half of the page or more is gone",
            ))
        } else if is_log && self.lines >= 3 {
            Some(Sign::may_be_meant("log", "this log has shrunk"))
        } else {
            None
        }
    }

    /// How much is gone, and under which headings.
    fn extent(&self) -> String {
        const MOST_NAMED: usize = 3;
        if self.lines == 0 {
            return String::new();
        }
        let mut text = format!(
            ": it lost {} of {}",
            self.lines,
            counted(self.page.before.body.lines.len(), "line")
        );
        let gone = self.page.lost_headings();
        if !gone.is_empty() {
            let named: Vec<String> = gone
                .iter()
                .take(MOST_NAMED)
                .map(|title| quoted(title))
                .collect();
            text += &format!(", with {}", named.join(", "));
        }
        if gone.len() > MOST_NAMED {
            text += &format!(" and {} more headings", gone.len() - MOST_NAMED);
        }
        text
    }
}

/// Where a page was cut, drops the new findings whose repair would seal the loss or spread it. A cut
/// that leaves such a finding blocking is no longer in doubt, and blocks in its place.
pub fn replace_symptoms(findings: &mut Vec<Finding>) {
    const IN_THE_PAGE: [&str; 9] = [
        "mdx-syntax",
        "template-syntax",
        "fence-unclosed",
        "footnote-undefined",
        "citation-undefined",
        "section-missing",
        "table-broken",
        "translation-structure",
        "stale",
    ];
    const ELSEWHERE: [&str; 2] = ["anchor-broken", "translation-outdated"];
    let is_cut =
        |it: &mut Finding| it.rule == RULE.name && CUT.contains(&it.fault.subject.as_str());
    let cuts: Vec<Finding> = findings.extract_if(.., is_cut).collect();
    for mut cut in cuts {
        let is_symptom = |it: &mut Finding| {
            // A dead anchor is also what a deliberate cut leaves to repair.
            let is_elsewhere = ELSEWHERE.contains(&it.rule)
                && it.fault.related_page.as_deref() == Some(&cut.file)
                && (cut.severity.blocks() || !it.severity.blocks());
            !it.is_inherited
                && (it.file == cut.file && IN_THE_PAGE.contains(&it.rule) || is_elsewhere)
        };
        let worst = findings
            .extract_if(.., is_symptom)
            .map(|symptom| symptom.severity)
            .max();
        cut.severity = cut.severity.max(worst.unwrap_or(cut.severity));
        findings.push(cut);
    }
    findings.sort_by(Finding::order);
}
