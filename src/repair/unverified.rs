//! Lists the links that a change may break unseen, since only the build knows where they lead.

use rustc_hash::FxHashSet;

use super::draft::Draft;
use super::links::parsed;
use super::obstacle::Obstacle;
use super::relocation::{Need, Relocation};
use crate::data::Node;
use crate::error::Result;
use crate::index::{Reference, Verdict};
use crate::rules::KbInput;
use crate::text::{loose, path};

/// Their files, and their frontmatter's lists with their items: a site may have a page for each tag,
/// and one for all.
pub fn names_of_removed_pages(draft: &mut Draft) -> Result<Vec<String>> {
    let analysis = draft.before;
    let mut names = Vec::new();
    for file in draft.texts.removed.clone() {
        let page = parsed(analysis, &file, draft.source(&file)?)?;
        for field in page.frontmatter.fields().entries() {
            let items = field.node.items().iter().filter_map(Node::text);
            names.extend(items.flat_map(|item| [item, &field.key]).map(str::to_owned));
        }
        names.push(file);
    }
    Ok(names)
}

/// A link whose target is not known, and that has one of the `names` of what goes, may well have meant it.
pub fn list(draft: &mut Draft, relocation: &Relocation, names: Vec<String>) {
    let kb = &relocation.before;
    let name_of = |path: &str| loose(path::stem(path));
    let mut gone: FxHashSet<String> = names.iter().map(|it| name_of(it)).collect();
    // A section's list and feed go with its last page, in each language.
    let remaining = url_folders(&relocation.after);
    let mut emptied: FxHashSet<String> = url_folders(kb)
        .difference(&remaining)
        .map(|it| name_of(it))
        .collect();
    // A name without letters or digits would match every `..`.
    gone.remove("");
    emptied.remove("");
    for (page, record) in kb.index.members() {
        for (number, stored) in record.links().enumerate() {
            let failed = kb.graph.failed_link(kb.index, page, number);
            let is_unverified = failed
                .as_ref()
                .is_some_and(|it| matches!(it.verdict, Verdict::Unknown(_)) || stored.doubtful);
            if !is_unverified && (failed.is_some() || emptied.is_empty()) {
                continue;
            }
            let link = Reference::of_link(&record.path, &stored);
            let has_step_in = |names: &FxHashSet<String>| {
                path::segments(&link.path()).any(|step| names.contains(&name_of(step)))
            };
            let is_likely =
                is_unverified && has_step_in(&gone) && link.files(&kb.resolver).is_empty()
                    || has_step_in(&emptied)
                        && (link.files(&kb.resolver).is_empty() || !link.is_exact(&kb.resolver));
            if is_likely && matches!(relocation.need(&link), Need::Nothing) {
                draft.leave(&link, Obstacle::UnknownTarget);
            }
        }
    }
}

/// The URLs at or above which some page is served.
fn url_folders<'a>(kb: &KbInput<'a>) -> FxHashSet<&'a str> {
    let members = kb.index.members();
    let urls = members.filter_map(|(_, page)| page.urls().next());
    urls.flat_map(path::ancestors).collect()
}
