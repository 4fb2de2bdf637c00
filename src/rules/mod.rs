//! One file per rule, and the table of them.
//!
//! A rule reads facts and returns faults. It never scans Markdown itself, never asks which generator
//! builds a page, and marks a fault uncertain when the page may be right after all.

mod facts;
mod schema;
mod translations;
mod units;

mod anchor_broken;
mod citation_undefined;
mod citation_unused;
mod date_future;
pub mod encoding;
mod fence_unclosed;
mod footnote_undefined;
mod frontmatter_schema;
mod frontmatter_syntax;
mod heading_number;
mod heading_skip;
pub mod hidden_unicode;
mod id_duplicate;
mod link_broken;
pub mod link_unverified;
mod merge_conflict;
mod nav_broken;
mod note_missing;
mod orphan;
pub mod page_skipped;
mod placeholder;
pub mod secret;
mod section_missing;
mod stale;
pub mod suppression_unused;
mod translation_missing;
mod translation_outdated;
mod unit_undefined;
pub mod zero_width;

use jiff::civil::Date;

use crate::config::{Collection, Config};
use crate::finding::{Fault, Rule};
use crate::index::{Failure, Index, Resolution, Role, Summary};
use crate::page::Page;
use crate::site::{Navigation, NavigationEntry};
pub use facts::{Facts, UPDATED};
pub use schema::Schemas;
pub use units::leading_id;

pub static CHECKS: [Check; 29] = [
    Check::of(&frontmatter_syntax::RULE).on_page(frontmatter_syntax::check),
    Check::of(&merge_conflict::RULE).on_page(merge_conflict::check),
    Check::of(&hidden_unicode::RULE).on_page(|input| hidden_unicode::faults(input.page.source)),
    Check::of(&secret::RULE).on_page(|input| secret::faults(input.page.source)),
    Check::of(&encoding::RULE),
    Check::of(&frontmatter_schema::RULE)
        .on_page(frontmatter_schema::check)
        .on_kb(frontmatter_schema::check_habit),
    Check::of(&link_broken::RULE)
        .on_page(link_broken::check_labels)
        .on_kb(link_broken::check),
    Check::of(&anchor_broken::RULE).on_kb(anchor_broken::check),
    Check::of(&nav_broken::RULE).on_kb(nav_broken::check),
    Check::of(&fence_unclosed::RULE).on_page(fence_unclosed::check),
    Check::of(&footnote_undefined::RULE).on_page(footnote_undefined::check),
    Check::of(&citation_undefined::RULE).on_page(citation_undefined::check),
    Check::of(&section_missing::RULE).on_page(section_missing::check),
    Check::of(&id_duplicate::RULE).on_kb(id_duplicate::check),
    Check::of(&unit_undefined::RULE).on_kb(unit_undefined::check),
    Check::of(&note_missing::RULE).on_kb(note_missing::check),
    Check::of(&orphan::RULE).on_kb(orphan::check),
    Check::of(&stale::RULE).on_page(stale::check),
    Check::of(&date_future::RULE).on_page(date_future::check),
    Check::of(&translation_missing::RULE).on_kb(translation_missing::check),
    Check::of(&translation_outdated::RULE).on_kb(translation_outdated::check),
    Check::of(&citation_unused::RULE).on_page(citation_unused::check),
    Check::of(&placeholder::RULE).on_page(placeholder::check),
    Check::of(&zero_width::RULE).on_page(zero_width::check),
    Check::of(&page_skipped::RULE),
    Check::of(&link_unverified::RULE).on_kb(link_unverified::check),
    Check::of(&heading_skip::RULE).on_page(heading_skip::check),
    Check::of(&heading_number::RULE).on_page(heading_number::check),
    Check::of(&suppression_unused::RULE),
];

/// Faults, each with the file that it is in.
pub type KbFaults<'a> = Vec<(&'a str, Fault)>;

/// A rule and when it runs. One with neither function is raised by the engine.
pub struct Check {
    pub rule: &'static Rule,
    pub page: Option<fn(&PageInput) -> Vec<Fault>>,
    pub kb: Option<for<'a> fn(&KbInput<'a>) -> KbFaults<'a>>,
}

impl Check {
    const fn of(rule: &'static Rule) -> Self {
        Self {
            rule,
            page: None,
            kb: None,
        }
    }

    const fn on_page(self, check: fn(&PageInput) -> Vec<Fault>) -> Self {
        Self {
            page: Some(check),
            ..self
        }
    }

    const fn on_kb(self, check: for<'a> fn(&KbInput<'a>) -> KbFaults<'a>) -> Self {
        Self {
            kb: Some(check),
            ..self
        }
    }
}

pub fn names() -> Vec<&'static str> {
    CHECKS.iter().map(|check| check.rule.name).collect()
}

pub struct PageInput<'a> {
    pub path: &'a str,
    pub page: &'a Page<'a>,
    pub collections: &'a [&'a Collection],
    pub schemas: &'a Schemas,
    pub today: Date,
}

pub struct KbInput<'a> {
    pub index: &'a Index<'a>,
    /// For each page of the index.
    pub facts: &'a [Facts],
    pub resolution: &'a Resolution<'a>,
    pub config: &'a Config,
    /// The KB's folder, at which the config's globs start.
    pub root: &'a str,
}

impl<'a> KbInput<'a> {
    fn members(&self) -> impl Iterator<Item = (&'a Summary, &'a Facts)> + Clone + use<'a> {
        self.index
            .pages
            .iter()
            .zip(self.facts)
            .filter(|(page, _)| page.role == Role::Member)
    }

    fn navigation_entries(&self) -> impl Iterator<Item = &'a NavigationEntry> + use<'a> {
        let ignored = &self.config.ignored_links;
        let entries = self
            .resolution
            .navigations
            .iter()
            .flat_map(|navigation| match navigation {
                Navigation::Listed { entries, .. } => entries.as_slice(),
                _ => &[],
            });
        entries.filter(|entry| !ignored.matches(&entry.name))
    }

    /// The faults that `judge` makes of the links that were not found.
    fn failures(&self, judge: impl Fn(&Failure<'a>) -> Option<Fault> + Sync) -> KbFaults<'a> {
        use rayon::prelude::*;
        let pages = self.index.pages;
        let fault = |failure: &Failure<'a>| {
            let fault = judge(failure)?;
            let certain = fault.certain && failure.certain;
            Some((pages[failure.page].path.as_str(), fault.certain_if(certain)))
        };
        self.resolution
            .failures
            .par_iter()
            .with_max_len(8)
            .filter_map(fault)
            .collect()
    }
}
