//! `frontmatter-schema`: a page's fields against its schemas, or against what most pages of the KB have.

use super::facts::{UPDATED, UpdatedField};
use super::{KbFaults, KbInput, PageInput, schema_errors};
use crate::finding::{Fault, Rule, Severity};
use crate::text::{path, quoted};

pub const RULE: Rule = Rule {
    name: "frontmatter-schema",
    severity: Severity::High,
    summary: "A frontmatter field is missing or has a wrong value",
    explanation: "Each page is held to the JSON Schema of its collections. With no schema configured, one field is required: \
        `updated`, of every page that has frontmatter, once at least half of those pages carry it. \
        A value that a template fills in only warns.",
    example: &[
        ("a.md", "---\ntitle: A\nupdated: 2026-03-01\n---\n"),
        ("b.md", "---\ntitle: B\n---\n"),
    ],
    repaired: &[("b.md", "---\ntitle: B\nupdated: 2026-03-02\n---\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let frontmatter = &input.page.frontmatter;
    let mut faults = Vec::new();
    if frontmatter.problem.is_some() {
        return faults;
    }
    let files = input
        .collections
        .iter()
        .filter_map(|collection| collection.schema.as_deref());
    for schema in files.filter_map(|file| input.schemas.get(file)) {
        let fields = frontmatter.fields();
        let instance = if fields.is_map() {
            fields.to_json()
        } else {
            serde_json::json!({})
        };
        for error in schema.validator.iter_errors(&instance) {
            faults.extend(schema_errors::explain(&error, schema, input.page));
        }
    }
    faults.sort_by(|one, other| one.subject.cmp(&other.subject));
    faults.dedup_by(|one, other| one.subject == other.subject);
    faults
}

/// Whether the KB has no schema, and at least half of its pages with frontmatter carry `updated`.
pub fn requires_updated(kb: &KbInput) -> bool {
    if kb.config.schemas().next().is_some() {
        return false;
    }
    let (mut dated, mut undated) = (0, 0);
    for member in kb.members() {
        match member.facts.updated_field {
            UpdatedField::NoFrontmatter => {}
            UpdatedField::Present => dated += 1,
            UpdatedField::Absent | UpdatedField::Misspelled(_) => undated += 1,
        }
    }
    dated > 0 && dated >= undated
}

pub fn check_habit<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let mut faults = Vec::new();
    if !requires_updated(kb) {
        return faults;
    }
    for member in kb.members() {
        let help = match &member.facts.updated_field {
            UpdatedField::NoFrontmatter | UpdatedField::Present => continue,
            UpdatedField::Misspelled(key) => format!("rename {} to `{UPDATED}`", quoted(key)),
            UpdatedField::Absent => format!(
                "add `{UPDATED}: YYYY-MM-DD`, the day of the last change, as other pages here do"
            ),
        };
        // An agent client decides which fields a skill has.
        let is_skill = path::file_name(member.path) == "SKILL.md";
        faults.push((
            member.path,
            schema_errors::missing(None, UPDATED, help).certain_if(!is_skill),
        ));
    }
    faults
}
