//! One file per rule, and the table of them.
//!
//! A rule reads facts and returns faults. It never scans Markdown itself, never asks which generator
//! builds a page, and marks a fault uncertain when the page may be right after all.

mod change;
mod facts;
mod input;
mod lost_targets;
mod schema;
mod schema_errors;
mod shape;
mod translations;
mod units;

pub mod anchor_broken;
mod change_forbidden;
pub mod check_weakened;
mod citation_undefined;
mod citation_unused;
mod config_unclear;
pub mod content_lost;
mod date_future;
mod emphasis_unrendered;
pub mod encoding;
mod fence_nested;
mod fence_unclosed;
mod file_name;
mod footnote_undefined;
pub mod frontmatter_schema;
mod frontmatter_syntax;
mod garbled_text;
mod heading_number;
mod heading_skip;
pub mod hidden_unicode;
mod id_duplicate;
pub mod link_broken;
pub mod link_unverified;
mod mdx_syntax;
mod merge_conflict;
mod mermaid_syntax;
pub mod nav_broken;
pub mod note_missing;
mod orphan;
pub mod page_skipped;
mod page_too_long;
mod page_unlisted;
mod path_stale;
mod placeholder;
pub mod redirect_missing;
pub mod secret;
mod section_missing;
mod stale;
pub mod suppression_unused;
mod table_broken;
mod template_syntax;
mod text_forbidden;
mod tool_residue;
mod translation_link;
mod translation_missing;
mod translation_outdated;
mod translation_structure;
mod translation_untranslated;
mod unit_titles;
mod unit_undefined;
pub mod url_dead;
mod url_duplicate;
pub mod zero_width;

pub use change::Change;
pub use facts::{Facts, UPDATED};
pub use frontmatter_schema::requires_updated;
pub use input::{KbFaults, KbInput, PageInput};
pub use schema::Schemas;
use serde::{Deserialize, Serialize};
pub use units::leading_id;

use crate::finding::{Advice, Fault, Finding, Rule};

pub static CHECKS: &[Check] = &[
    Check::of(&frontmatter_syntax::RULE).on_page(frontmatter_syntax::check),
    Check::of(&merge_conflict::RULE).on_page(merge_conflict::check),
    Check::of(&hidden_unicode::RULE).on_page(|input| hidden_unicode::faults(input.page.source)),
    Check::of(&secret::RULE).on_page(secret::check),
    Check::of(&encoding::RULE),
    Check::of(&frontmatter_schema::RULE)
        .on_page(frontmatter_schema::check)
        .on_kb(frontmatter_schema::check_habit),
    Check::of(&link_broken::RULE)
        .on_page(link_broken::check_labels)
        .on_kb(link_broken::check)
        .advised_by(link_broken::advise),
    Check::of(&anchor_broken::RULE)
        .on_kb(anchor_broken::check)
        .advised_by(anchor_broken::advise),
    Check::of(&nav_broken::RULE)
        .on_kb(nav_broken::check)
        .advised_by(nav_broken::advise),
    Check::of(&url_duplicate::RULE).on_kb(url_duplicate::check),
    Check::of(&fence_unclosed::RULE).on_page(fence_unclosed::check),
    Check::of(&footnote_undefined::RULE).on_page(footnote_undefined::check),
    Check::of(&citation_undefined::RULE).on_page(citation_undefined::check),
    Check::of(&section_missing::RULE).on_page(section_missing::check),
    Check::of(&id_duplicate::RULE).on_kb(id_duplicate::check),
    Check::of(&unit_undefined::RULE).on_kb(unit_undefined::check),
    Check::of(&page_unlisted::RULE)
        .on_kb(page_unlisted::check)
        .advised_by(page_unlisted::advise),
    Check::of(&change_forbidden::RULE).on_change(change_forbidden::check_change),
    Check::of(&text_forbidden::RULE).on_page(text_forbidden::check),
    Check::of(&file_name::RULE).on_page(file_name::check),
    Check::of(&page_too_long::RULE).on_page(page_too_long::check),
    Check::of(&content_lost::RULE).on_change(content_lost::check_change),
    Check::of(&fence_nested::RULE).on_page(fence_nested::check),
    Check::of(&table_broken::RULE).on_page(table_broken::check),
    Check::of(&mermaid_syntax::RULE).on_page(mermaid_syntax::check),
    Check::of(&garbled_text::RULE)
        .on_page(garbled_text::check)
        .on_change(garbled_text::check_change),
    Check::of(&tool_residue::RULE).on_page(tool_residue::check),
    Check::of(&template_syntax::RULE).on_page(template_syntax::check),
    Check::of(&mdx_syntax::RULE).on_page(mdx_syntax::check),
    Check::of(&emphasis_unrendered::RULE).on_page(emphasis_unrendered::check),
    Check::of(&path_stale::RULE).on_change(path_stale::check_change),
    Check::of(&redirect_missing::RULE).on_change(redirect_missing::check_change),
    Check::of(&note_missing::RULE)
        .on_kb(note_missing::check)
        .advised_by(note_missing::advise),
    Check::of(&orphan::RULE).on_kb(orphan::check),
    Check::of(&stale::RULE)
        .on_page(stale::check)
        .on_change(stale::check_change),
    Check::of(&date_future::RULE).on_page(date_future::check),
    Check::of(&translation_missing::RULE).on_kb(translation_missing::check),
    Check::of(&translation_outdated::RULE)
        .on_kb(translation_outdated::check)
        .on_change(translation_outdated::check_change),
    Check::of(&translation_structure::RULE).on_kb(translation_structure::check),
    Check::of(&translation_link::RULE).on_kb(translation_link::check),
    Check::of(&translation_untranslated::RULE).on_kb(translation_untranslated::check),
    Check::of(&citation_unused::RULE).on_page(citation_unused::check),
    Check::of(&placeholder::RULE).on_page(placeholder::check),
    Check::of(&zero_width::RULE).on_page(zero_width::check),
    Check::of(&config_unclear::RULE).on_kb(config_unclear::check),
    Check::of(&url_dead::RULE),
    Check::of(&check_weakened::RULE),
    Check::of(&page_skipped::RULE),
    Check::of(&link_unverified::RULE).on_kb(link_unverified::check),
    Check::of(&heading_skip::RULE).on_page(heading_skip::check),
    Check::of(&heading_number::RULE).on_page(heading_number::check),
    Check::of(&suppression_unused::RULE),
];

/// Better help for one of the rule's findings.
type Advise = fn(&KbInput, &Finding) -> Option<Advice>;

type OnChange = for<'a> fn(&KbInput<'a>, &Change<'a>) -> KbFaults<'a>;

/// A rule and when it runs: on each page, on the whole KB, or on a change. One with none of the three
/// is raised by the analysis itself.
pub struct Check {
    pub rule: &'static Rule,
    pub page: Option<fn(&PageInput) -> Vec<Fault>>,
    pub kb: Option<for<'a> fn(&KbInput<'a>) -> KbFaults<'a>>,
    pub change: Option<OnChange>,
    advise: Option<Advise>,
}

impl Check {
    /// Whether it reports only in the hooks and under `--since`.
    pub fn needs_change(&self) -> bool {
        self.rule.name == check_weakened::RULE.name
            || self.change.is_some() && self.page.is_none() && self.kb.is_none()
    }

    const fn of(rule: &'static Rule) -> Self {
        Self {
            rule,
            page: None,
            kb: None,
            change: None,
            advise: None,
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

    const fn on_change(self, check: OnChange) -> Self {
        Self {
            change: Some(check),
            ..self
        }
    }

    const fn advised_by(self, advise: Advise) -> Self {
        Self {
            advise: Some(advise),
            ..self
        }
    }
}

/// A position in `CHECKS`, by which a stored fault names its rule.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct RuleId(usize);

impl RuleId {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..CHECKS.len()).map(Self)
    }

    pub fn of(rule: &Rule) -> Self {
        let found = Self::all().find(|id| id.rule().name == rule.name);
        found.expect("each rule is in the table")
    }

    pub fn rule(self) -> &'static Rule {
        CHECKS[self.0].rule
    }
}

/// A saved source is not ours to repair. These are about its secrets, and its place in the KB.
pub fn applies_to_verbatim_pages(rule: &Rule) -> bool {
    [
        secret::RULE,
        change_forbidden::RULE,
        page_unlisted::RULE,
        file_name::RULE,
    ]
    .iter()
    .any(|it| it.name == rule.name)
}

pub fn names() -> Vec<&'static str> {
    CHECKS.iter().map(|check| check.rule.name).collect()
}

/// Help that takes a search, for a finding that is about to be shown.
pub fn advice(kb: &KbInput, finding: &Finding) -> Option<Advice> {
    let check = CHECKS
        .iter()
        .find(|check| check.rule.name == finding.rule)?;
    check.advise?(kb, finding)
}
