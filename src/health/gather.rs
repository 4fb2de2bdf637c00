//! What a report shows. Every text here is masked, and paths start at the KB's folder.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use serde::Serialize;

use super::trend::Point;
use crate::analysis::{Analysis, Judgement};
use crate::error::Result;
use crate::finding::{Finding, PlacedFinding};
use crate::index::PageId;
use crate::rules;
use crate::text::locale::{Localized, is_tag};
use crate::text::{path, printable};

/// All that `kbcheck report` shows of a KB.
#[derive(Serialize)]
pub struct Health {
    pub(super) name: String,
    day: Date,
    /// The revision, if only a change is described.
    pub(super) since: Option<String>,
    /// How many findings are older than that change.
    pub(super) inherited: usize,
    pub(super) findings: Vec<Row>,
    /// Each rule's summary.
    pub(super) rules: BTreeMap<&'static str, &'static str>,
    pub(super) pages: Vec<PageRow>,
    pub(super) translations: Vec<Coverage>,
    pub trend: Vec<Point>,
}

#[derive(Serialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Open,
    Baselined,
    Suppressed,
}

#[derive(Serialize)]
pub struct Row {
    pub state: State,
    pub rule: &'static str,
    pub severity: String,
    pub blocks: bool,
    pub path: String,
    language: String,
    pub line: usize,
    pub message: String,
    pub help: String,
    /// The text before the fault, the fault, and the text after it.
    excerpt: Option<[String; 3]>,
    /// The name of a page that is linked to and is not there.
    wanted: Option<String>,
    pub fixable: bool,
}

#[derive(Serialize)]
pub struct PageRow {
    path: String,
    updated: Option<Date>,
    /// Positions in `Health::pages`.
    links: BTreeSet<usize>,
}

/// How much of the source language one other has.
#[derive(Serialize)]
pub struct Coverage {
    pub language: String,
    pub translated: usize,
    pub sources: usize,
    /// For each translation that is dated before its source, by how many days.
    pub days_behind: Vec<i32>,
}

fn shown(text: &str) -> String {
    printable(text).into_owned()
}

/// Empty if the path names none.
fn language_of(page: &str) -> &str {
    Localized::of(page, is_tag).map_or("", |it| it.locale)
}

impl Row {
    fn of(finding: &PlacedFinding, state: State) -> Self {
        let name = finding
            .fault
            .subject
            .split(['#', '?'])
            .next()
            .unwrap_or_default()
            .trim_end_matches('/');
        let is_wanted = ["link-broken", "note-missing", "nav-broken"].contains(&finding.rule)
            && (path::is_page(name) || path::extension(name).is_none());
        Self {
            state,
            rule: finding.rule,
            severity: finding.severity.to_string(),
            blocks: finding.severity.blocks(),
            path: shown(finding.path()),
            language: language_of(finding.path()).to_owned(),
            line: finding.range.line,
            message: shown(finding.message()),
            help: shown(finding.help()),
            excerpt: finding.excerpt.as_ref().map(|it| {
                let cut = if it.marked.start > 0
                    && it.text[..it.marked.start].chars().count() + 1 < finding.column()
                {
                    "…"
                } else {
                    ""
                };
                [
                    &format!("{cut}{}", &it.text[..it.marked.start]),
                    &it.text[it.marked.clone()],
                    &it.text[it.marked.end..],
                ]
                .map(shown)
            }),
            wanted: is_wanted.then(|| shown(name.trim_start_matches(['.', '/']))),
            fixable: finding.fault.has_certain_fix(),
        }
    }
}

impl Health {
    pub fn of(analysis: &Analysis, judgement: Judgement, since: Option<&str>) -> Result<Self> {
        let mut findings = Vec::new();
        for (mut own, state) in [
            (judgement.open, State::Open),
            (judgement.baselined, State::Baselined),
            (judgement.suppressed, State::Suppressed),
        ] {
            own.sort_by(Finding::order);
            findings.extend(
                analysis
                    .report(own)?
                    .findings
                    .iter()
                    .map(|finding| Row::of(finding, state)),
            );
        }
        let pages = pages(analysis);
        Ok(Self {
            name: shown(
                &analysis
                    .root()
                    .path()
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy(),
            ),
            day: analysis.view().today,
            since: since.map(shown),
            inherited: judgement.inherited.len(),
            rules: rules::CHECKS
                .iter()
                .map(|check| (check.rule.name, check.rule.summary))
                .collect(),
            translations: coverage(
                &pages,
                analysis
                    .root()
                    .config
                    .translations
                    .as_ref()
                    .map(|it| it.source.as_str()),
            ),
            trend: Vec::new(),
            findings,
            pages,
        })
    }
}

fn pages(analysis: &Analysis) -> Vec<PageRow> {
    let kb = analysis.view();
    let positions: BTreeMap<PageId, usize> =
        kb.index.members().map(|(id, _)| id).zip(0..).collect();
    let row = |&id: &PageId| {
        let targets = kb
            .graph
            .listed_targets(id)
            .filter_map(|(_, file)| kb.index.page_of(file))
            .filter(|other| *other != id);
        PageRow {
            path: shown(analysis.root().local(&kb.index[id].path).as_str()),
            updated: kb.facts[id].updated_day(),
            links: targets
                .filter_map(|page| positions.get(&page).copied())
                .collect(),
        }
    };
    positions.keys().map(row).collect()
}

/// Unless the config names the source language, it is the one with the most pages.
fn coverage(pages: &[PageRow], source: Option<&str>) -> Vec<Coverage> {
    let mut editions = BTreeMap::<&str, BTreeMap<String, Option<Date>>>::new();
    for page in pages
        .iter()
        .filter(|page| !path::is_repository_page(&page.path))
    {
        let neutral =
            Localized::of(&page.path, is_tag).map_or(page.path.clone(), |it| it.neutral());
        editions
            .entry(language_of(&page.path))
            .or_default()
            .insert(path::without_extension(&neutral).to_owned(), page.updated);
    }
    let largest = editions
        .iter()
        .max_by_key(|(language, own)| (own.len(), matches!(**language, "" | "en")))
        .map(|(language, _)| *language);
    let Some(originals) = source
        .filter(|it| editions.contains_key(it))
        .or(largest)
        .and_then(|it| editions.remove(it))
    else {
        return Vec::new();
    };
    let of = |(language, own): (&str, BTreeMap<String, Option<Date>>)| {
        let pairs: Vec<_> = own
            .iter()
            .filter_map(|(name, day)| Some((*originals.get(name)?, *day)))
            .collect();
        let lags = pairs
            .iter()
            .filter_map(|(source, own)| Some(((*source)? - (*own)?).get_days()));
        Coverage {
            language: language.to_owned(),
            translated: pairs.len(),
            sources: originals.len(),
            days_behind: lags.filter(|days| *days > 0).collect(),
        }
    };
    editions
        .into_iter()
        .map(of)
        .filter(|it| it.translated > 0 && !it.language.is_empty())
        .collect()
}
