//! `kbcheck audit`: will these hooks run, and are they safe to trust? Nothing that is read here is run.
//!
//! `sources` finds the files. `wiring` answers the first question, and `trust` the second.

mod comments;
mod file;
mod rules;
mod sources;
mod trust;
mod wiring;

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use file::Audit;
pub use rules::RULES;
use rules::SETTINGS_SYNTAX;
use sources::{Kind, Source};

use crate::analysis::Report;
use crate::clients::claude::SETTINGS as CLAUDE;
use crate::data;
use crate::error::isolated;
use crate::finding::{self, Fault, Finding, PlacedFinding};
use crate::page::{Dialect, Page};
use crate::rules::page_skipped;
use crate::text::{ShownPath, path};
use crate::workspace::{self, Unreadable};

/// Audits files and projects, given as canonical paths, by the rules that `selects` names. The report's paths
/// are relative to `cwd`.
pub fn run(paths: &[PathBuf], cwd: &Path, selects: impl Fn(&str) -> bool) -> Report {
    let mut queue: VecDeque<Source> = paths.iter().flat_map(|path| sources::under(path)).collect();
    let mut report = Report::default();
    let mut done = BTreeSet::new();
    let mut seen_hooks = BTreeSet::new();
    while let Some(source) = queue.pop_front() {
        if !done.insert(source.file.clone()) {
            continue;
        }
        let mut audit = Audit {
            source: &source,
            faults: Vec::new(),
            named_files: Vec::new(),
            seen_hooks: &mut seen_hooks,
        };
        let text = workspace::read_text(&source.file);
        match &text {
            Ok(text) => check_isolated(&mut audit, text),
            Err(Unreadable::Encoding(_)) if sources::is_media(&source.file) => continue,
            Err(cause) => report_unreadable(&mut audit, cause),
        }
        queue.extend(audit.named_files.drain(..).map(|file| source.naming(file)));
        audit.faults.retain(|(rule, _)| selects(rule.name));
        for finding in findings(audit, &text.unwrap_or_default(), cwd) {
            report.add_to_counts(finding.rule, finding.severity, 1);
            report.findings.push(finding);
        }
        report.pages += 1;
    }
    report.sort();
    report
}

fn check_isolated(audit: &mut Audit, text: &str) {
    let outcome = isolated("the audit", || {
        check(audit, text);
        Ok(())
    });
    if let Err(error) = outcome {
        report_skipped(audit, &error);
    }
}

fn check(audit: &mut Audit, text: &str) {
    let name = workspace::shown(&audit.source.file, Path::new(""));
    trust::scan_characters(audit, text);
    match audit.source.kind {
        Kind::Settings => check_settings(audit, text, &name),
        Kind::Content if path::is_page(&name) => check_page(audit, text),
        Kind::Content => {
            trust::scan_script(audit, text, &name);
            wiring::check_script_variables(audit, text);
        }
    }
}

fn check_settings(audit: &mut Audit, text: &str, name: &str) {
    if text.trim_matches(['\u{feff}', ' ', '\r', '\n']).is_empty() {
        return;
    }
    let (parsed, help) = if audit.source.client.file.allows_comments {
        let parsed = data::parse_file(name, &comments::blanked(text));
        (parsed, "correct the syntax; JSON allows no trailing commas")
    } else {
        let parsed = data::parse_file(name, text);
        (
            parsed,
            "correct the syntax; JSON allows no comments and no trailing commas",
        )
    };
    match parsed {
        Ok(settings) => {
            wiring::check_settings(audit, &settings);
            trust::scan_settings(audit, &settings);
        }
        Err(error) => audit.report(
            &SETTINGS_SYNTAX,
            &(error.at..error.at),
            format!(
                "the file is invalid, so none of its hooks run: {}",
                error.message
            ),
            help,
        ),
    }
}

fn check_page(audit: &mut Audit, text: &str) {
    match Page::parse(text, Dialect::default()) {
        Ok(page) => {
            // Only this client's frontmatter hooks are known to us.
            if audit.source.client.name == CLAUDE.name {
                wiring::check_frontmatter(audit, &page);
            }
            trust::scan_page(audit, &page);
        }
        Err(reason) => audit.add(&page_skipped::RULE, page_skipped::fault(reason)),
    }
}

fn report_unreadable(audit: &mut Audit, cause: &Unreadable) {
    if audit.source.is_settings() && matches!(cause, Unreadable::Encoding(_)) {
        let message = format!("the file cannot be read: {cause}");
        audit.add(
            &SETTINGS_SYNTAX,
            Fault::in_file("", message, "save it as UTF-8"),
        );
    } else {
        report_skipped(audit, cause);
    }
}

fn report_skipped(audit: &mut Audit, cause: &dyn std::fmt::Display) {
    let message = format!("not audited: {cause}");
    let help = "find out what it is before you trust it";
    audit.add(&page_skipped::RULE, Fault::in_file("", message, help));
}

/// In order, placed, and with each message once on a line.
fn findings(audit: Audit, text: &str, cwd: &Path) -> Vec<PlacedFinding> {
    let name = workspace::shown(&audit.source.file, cwd);
    let mut findings: Vec<Finding> = audit
        .faults
        .into_iter()
        .map(|(rule, fault)| Finding::new(rule.name, rule.severity, "", &name, fault))
        .collect();
    findings.sort_by(Finding::order);
    let read = |_: &str| finding::Source {
        path: ShownPath::new(&name),
        text: text.to_owned(),
    };
    let mut findings = finding::place(findings, &read(&name), read);
    findings.dedup_by(|one, other| {
        one.line() == other.line() && one.rule == other.rule && one.message() == other.message()
    });
    findings
}
