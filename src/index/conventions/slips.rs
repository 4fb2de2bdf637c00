//! A new link that is one keystroke from a link that works.
//!
//! Whatever we do not know of a site may add pages and anchors, but it does not add misspellings of
//! those that the site has. So such a link is broken under any doubt.

use super::counts::Lack;
use crate::index::{FailedLink, LinkGraph, Resolver, Verdict};
use crate::site::{CauseKind, decoded, skeleton};
use crate::text::{path, template};

/// Both are skeletons. Names that differ in a number, in their first letter or by an ending are kin
/// and no slips, as are short ones that differ in one letter: `v1`, `set`, `items`, `site`.
fn is_slip(written: &str, name: &str) -> bool {
    let [one, other] = [written, name].map(|text| text.chars().count());
    let is_substitution = one == other
        && written
            .chars()
            .zip(name.chars())
            .filter(|(a, b)| a != b)
            .count()
            == 1;
    let is_too_short = one.max(other) < if is_substitution { 8 } else { 4 };
    let is_another_word = is_substitution && !written.is_ascii();
    let differs_by_ending = written.starts_with(name) || name.starts_with(written);
    if is_too_short || is_another_word || differs_by_ending {
        return false;
    }
    one.abs_diff(other) <= 1
        && written.chars().next() == name.chars().next()
        && written
            .matches(char::is_numeric)
            .eq(name.matches(char::is_numeric))
        && strsim::damerau_levenshtein(written, name) == 1
}

pub fn lack(resolver: &Resolver, graph: &LinkGraph, failed: &FailedLink) -> Option<Lack> {
    const LONGEST: usize = 300;
    let link = &failed.link;
    if link.target.len() > LONGEST || template::destination_has_placeholder(link.target) {
        return None;
    }
    let index = resolver.index;
    let targets: Vec<_> = graph
        .listed_targets(failed.page)
        .filter(|(number, _)| *number == failed.number)
        .collect();
    if targets.is_empty() {
        return has_misspelt_step(resolver, failed).then_some(Lack::Target);
    }
    let fragment = skeleton(&decoded(link.destination().fragment));
    let pages = targets.iter().filter_map(|(_, file)| index.page_of(*file));
    let ids: Vec<String> = pages
        .flat_map(|page| index[page].outline().ids())
        .map(skeleton)
        .collect();
    (!ids.contains(&fragment) && ids.iter().any(|id| is_slip(&fragment, id)))
        .then_some(Lack::Anchor)
}

/// Whether one step of the path names nothing in the repository, and the link works with it corrected.
fn has_misspelt_step(resolver: &Resolver, failed: &FailedLink) -> bool {
    let written = decoded(failed.link.destination().path);
    let known = resolver.index.catalogue().steps(resolver.index);
    path::segments(&written)
        .map(path::without_extension)
        .any(|step| {
            let key = skeleton(step);
            let works_as = |name: &String| {
                let trace =
                    resolver.trace(failed.page, failed.link.kind, &written.replace(step, name));
                // Where nothing that we know reads the form, a long name is evidence enough.
                match trace.verdict {
                    Verdict::Found => true,
                    Verdict::Unknown(cause)
                        if cause.kind == CauseKind::Convention && key.len() >= 8 =>
                    {
                        true
                    }
                    _ => !trace.files.is_empty(),
                }
            };
            !known.contains_key(&key)
                && known
                    .iter()
                    .filter(|(other, _)| is_slip(&key, other))
                    .flat_map(|(_, names)| names)
                    .any(works_as)
        })
}

#[cfg(test)]
mod tests {
    use super::is_slip;

    #[test]
    fn a_slip_is_told_from_a_kindred_name() {
        for (written, name) in [
            ("instal1", "install1"),
            ("confgi", "config"),
            ("deployement", "deployment"),
            ("migretion", "migration"),
        ] {
            assert!(is_slip(written, name), "{written}");
        }
        for (written, name) in [
            ("items", "item"),
            ("setname", "getname"),
            ("size", "site"),
            ("release12", "release13"),
            ("api", "app"),
        ] {
            assert!(!is_slip(written, name), "{written}");
        }
    }
}
