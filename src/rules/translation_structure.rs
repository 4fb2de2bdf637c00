//! `translation-structure`: the shape of a translation against that of its source.

use similar::{Algorithm, DiffTag};

use super::input::Member;
use super::shape::{Part, PartKind, Shape};
use super::{KbFaults, KbInput, translations};
use crate::finding::{Fault, Rule, Severity};
use crate::text::{counted, quoted};

pub const RULE: Rule = Rule {
    name: "translation-structure",
    severity: Severity::Medium,
    summary: "A translation lacks a heading, code block, table or image of its source",
    explanation: "Set `[translations]` to turn it on. The parts are counted, so their words and order are free, and a translation may have more. \
        The finding names the first part that seems to be missing. A translation that includes other files is not compared.",
    example: &[
        (
            "kbcheck.toml",
            "[translations]\nsource = \"en\"\nlocales = [\"ja\"]\n",
        ),
        ("en/a.md", "## One\n\n## Two\n"),
        ("ja/a.md", "## 一\n"),
    ],
    repaired: &[("ja/a.md", "## 一\n\n## 二\n")],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let mut faults = Vec::new();
    for pair in translations::pairs(kb) {
        let Some((page, own, source)) = pair.shapes() else {
            continue;
        };
        let mut lacking = Vec::from(PartKind::ALL);
        lacking.retain(|&kind| own.count(kind) < source.count(kind));
        let includes = |page: &Member| page.record.included_files(kb.resolver.files).count();
        if lacking.is_empty() || includes(&page) > includes(&pair.source) {
            continue;
        }
        let Some(first) = first_missing(source, own, &lacking) else {
            continue;
        };
        let noun = first.kind.noun();
        let file = kb.local(pair.source.path);
        let message = format!(
            "{file} has {}, and this translation has {}",
            counted(source.count(first.kind), noun),
            own.count(first.kind)
        );
        let name = match &*first.name {
            "" => String::new(),
            name => format!(" {}", quoted(name)),
        };
        let help = format!(
            "add what is missing, starting near the {noun}{name} at {file}:{}",
            first.line
        );
        faults.push((page.path, Fault::in_file(noun, message, help)));
    }
    faults
}

fn first_missing<'a>(source: &'a Shape, own: &Shape, kinds: &[PartKind]) -> Option<&'a Part> {
    /// Aligning takes time with the square of their number.
    const MOST_PARTS: usize = 2000;
    let keys = |shape: &Shape| -> Vec<(PartKind, u64)> {
        let parts = shape.parts.iter().take(MOST_PARTS);
        parts.map(|part| (part.kind, part.likeness)).collect()
    };
    let steps = similar::capture_diff_slices(Algorithm::Myers, &keys(source), &keys(own));
    let missing = steps
        .iter()
        .filter(|step| step.tag() != DiffTag::Equal)
        .find_map(|step| {
            let (old, new) = (
                &source.parts[step.old_range()],
                &own.parts[step.new_range()],
            );
            // A part that only reads differently has another of its kind in its place.
            kinds
                .iter()
                .filter_map(|&kind| {
                    let kept = new.iter().filter(|part| part.kind == kind).count();
                    old.iter().filter(|part| part.kind == kind).nth(kept)
                })
                .min_by_key(|part| part.line)
        });
    missing.or_else(|| source.parts.iter().rfind(|part| kinds.contains(&part.kind)))
}
