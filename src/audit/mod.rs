//! `kbcheck audit`: will these hooks run, and are they safe to trust? Nothing that is read here is run.

mod clients;
mod command;
mod handler;
mod matcher;
mod rules;
mod sources;
mod trust;
mod wiring;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::data::{self, Node};
use crate::engine::Report;
use crate::error::isolated;
use crate::finding::{self, Fault, Finding, Rule};
use crate::page::{Dialect, Page};
use crate::rules::page_skipped;
use crate::text::path;
use crate::workspace::{self, Unreadable};
pub use rules::RULES;
use sources::{Kind, Source};

/// The audit of one file.
struct Audit<'a> {
    source: &'a Source,
    faults: Vec<(&'static Rule, Fault)>,
    /// The scripts that its hooks run, and the files of hooks that it names.
    scripts: Vec<PathBuf>,
    /// The hooks seen so far in all files, by where they apply and what they do.
    seen: &'a mut BTreeSet<String>,
}

impl Audit<'_> {
    fn report(
        &mut self,
        rule: &'static Rule,
        span: &crate::text::Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.faults
            .push((rule, Fault::new(span.clone(), "", message, help)));
    }

    /// Reports what may be right after all, which never blocks.
    fn report_if_certain(
        &mut self,
        certain: bool,
        rule: &'static Rule,
        span: &crate::text::Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.faults.push((
            rule,
            Fault::new(span.clone(), "", message, help).certain_if(certain),
        ));
    }

    fn read(&mut self, text: &str) {
        let name = workspace::shown(&self.source.file, Path::new(""));
        trust::scan_characters(self, text);
        match self.source.kind {
            Kind::Settings(_) if text.trim_matches(['\u{feff}', ' ', '\r', '\n']).is_empty() => {}
            Kind::Settings(client) => match data::parse_file(&name, text) {
                Ok(settings) => self.read_settings(&settings, client),
                Err(error) => self.report(
                    &rules::SETTINGS_SYNTAX,
                    &(error.at..error.at),
                    format!(
                        "the file is invalid, so none of its hooks run: {}",
                        error.message
                    ),
                    "correct the syntax; JSON allows no comments and no trailing commas",
                ),
            },
            Kind::Content if path::is_page(&name) => match Page::parse(text, Dialect::default()) {
                Ok(page) => {
                    wiring::check_frontmatter(self, &page);
                    trust::scan_page(self, &page);
                }
                Err(reason) => self
                    .faults
                    .push((&page_skipped::RULE, page_skipped::fault(reason))),
            },
            Kind::Content => trust::scan_script(self, text, &name),
        }
    }

    fn read_settings(&mut self, settings: &Node, client: &'static clients::Client) {
        wiring::check_settings(self, settings, client);
        trust::scan_settings(self, settings);
    }
}

/// Audits files and projects, given as canonical paths. The report's paths are relative to `cwd`.
pub fn run(paths: &[PathBuf], cwd: &Path) -> Report {
    let mut queue: std::collections::VecDeque<Source> =
        paths.iter().flat_map(|path| sources::under(path)).collect();
    let (mut report, mut done, mut seen) = (Report::default(), BTreeSet::new(), BTreeSet::new());
    while let Some(source) = queue.pop_front() {
        if !done.insert(source.file.clone()) {
            continue;
        }
        let mut audit = Audit {
            source: &source,
            faults: Vec::new(),
            scripts: Vec::new(),
            seen: &mut seen,
        };
        let text = workspace::read_text(&source.file);
        let problem = match &text {
            Ok(text) => isolated("the audit", || {
                audit.read(text);
                Ok(())
            })
            .err()
            .map(|error| error.to_string()),
            Err(Unreadable::Encoding(_)) if sources::is_media(&source.file) => continue,
            Err(cause) => Some(cause.to_string()),
        };
        match problem {
            Some(cause)
                if matches!(
                    (source.kind, &text),
                    (Kind::Settings(_), Err(Unreadable::Encoding(_)))
                ) =>
            {
                audit.report(
                    &rules::SETTINGS_SYNTAX,
                    &(0..0),
                    format!("the file cannot be read: {cause}"),
                    "save it as UTF-8",
                )
            }
            Some(cause) => audit.faults.push((
                &page_skipped::RULE,
                Fault::new(
                    0..0,
                    "",
                    format!("not audited: {cause}"),
                    "find out what it is before you trust it",
                ),
            )),
            None => {}
        }
        let name = workspace::shown(&source.file, cwd);
        let mut findings: Vec<Finding> = audit
            .faults
            .into_iter()
            .map(|(rule, fault)| Finding::new(rule.name, rule.severity, &name, fault))
            .collect();
        findings.sort_by(Finding::order);
        finding::place(&mut findings, &text.unwrap_or_default());
        findings.dedup_by(|one, other| {
            (one.line, one.rule, one.message()) == (other.line, other.rule, other.message())
        });
        report.findings.extend(findings);
        report.pages += 1;
        let kind_of = |file: &Path| {
            if file.extension().is_some_and(|own| own == "json") {
                source.kind
            } else {
                Kind::Content
            }
        };
        queue.extend(audit.scripts.into_iter().map(|file| Source {
            kind: kind_of(&file),
            file,
            ..source.clone()
        }));
    }
    report.findings.sort_by(Finding::order);
    report
}
