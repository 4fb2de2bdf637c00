//! `path-stale`: the mentions that `kbcheck mv` would have rewritten or listed, after a change made without it.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Change, KbFaults, KbInput};
use crate::compare::line_hash;
use crate::finding::{Fault, Rule, Severity};
use crate::index::mentions::{Context, Extent, Mention, Search};
use crate::index::spelling::forms::Place;
use crate::text::lines::{line_end, line_start};
use crate::text::quoted;

pub const RULE: Rule = Rule {
    name: "path-stale",
    severity: Severity::Medium,
    summary: "The change removed a file that a path outside any link still names",
    explanation: "It reads the paths that `kbcheck mv` rewrites besides links: in frontmatter, attributes, include directives, a site's settings \
        and redirects, and canvases. It also reads a path from the repository's root in backticks, unless the change wrote that line or the page \
        tells of the past, as changelogs, logs, dated pages and archives do. Files that a build makes pass. \
        It needs a change, so only the hooks and `--since` report it.",
    example: &[
        ("a.md", "Run `tools/build.sh`.\n"),
        ("tools/make.sh", "make\n"),
    ],
    repaired: &[
        ("a.md", "Run `tools/build.sh`.\n"),
        ("tools/build.sh", "make\n"),
    ],
};

fn tells_of_the_past(page: &str) -> bool {
    const NAMES: &str = "changelog changes history log logs journal news release releases archive archived blog posts adr adrs decisions \
        plans specs reports retros sessions migration done completed raw";
    let lower = page.to_lowercase();
    let is_year = |word: &str| {
        word.starts_with("20")
            && matches!(word.len(), 4 | 8)
            && word.bytes().all(|byte| byte.is_ascii_digit())
    };
    lower
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| is_year(word) || NAMES.split(' ').any(|name| name == word))
}

/// Where each file was that the change removed.
fn removed_places(kb: &KbInput, change: &Change) -> Vec<Place> {
    let (files, before) = (kb.resolver.files, change.before);
    let gone = before.files.iter().enumerate();
    let gone = gone.filter(|(_, file)| !files.is_file(file) && files.why_absent(file).is_none());
    let place = |file: &String| Place {
        file: file.clone(),
        urls: Vec::new(),
        site_root: String::new(),
    };
    let mut places: FxHashMap<usize, Place> =
        gone.map(|(number, file)| (number, place(file))).collect();
    for page in &before.pages {
        if let Some(place) = places.get_mut(&page.file) {
            place.urls.extend(page.url.clone());
        }
    }
    places.into_values().collect()
}

pub fn check_change<'a>(kb: &KbInput<'a>, change: &Change<'a>) -> KbFaults<'a> {
    let removed = removed_places(kb, change);
    if removed.is_empty() {
        return Vec::new();
    }
    let search = Search::of_removed(kb.resolver, kb.graph, &removed);
    let pages = kb
        .members()
        .filter(|page| search.may_find(&page.facts.mentioned_names));
    let holders: Vec<&'a str> = pages
        .map(|page| page.path)
        .chain(search.settings_files())
        .collect();
    let in_file = |file: &'a str| {
        let source = kb.resolver.files.read(file).unwrap_or_default();
        let mut mentions = search.in_file(file, &source, Extent::Targets);
        mentions.retain(|it| {
            !kb.resolver.files.is_file(&it.target) && is_stale(kb, change, it, &source)
        });
        mentions
            .into_iter()
            .map(move |it| (file, fault(change, it)))
    };
    holders.into_par_iter().flat_map_iter(in_file).collect()
}

fn is_stale(kb: &KbInput, change: &Change, mention: &Mention, source: &str) -> bool {
    let reference = &mention.reference;
    if mention.context == Context::Followed {
        return true;
    }
    // Other text may be a sample, or say that the file is gone.
    let is_whole_path_in_code = reference.text.trim_start_matches("./") == mention.target
        && mention.target.contains('/')
        && source[..reference.span.start].ends_with('`')
        && source[reference.span.end..].starts_with('`');
    let was_there = || {
        let (bytes, at) = (source.as_bytes(), reference.span.start);
        let line = line_hash(&bytes[line_start(bytes, at)..line_end(bytes, at)]);
        let before = kb
            .index
            .page_at(&reference.file)
            .and_then(|page| change.earlier(page));
        before.is_some_and(|before| before.body.lines.contains(&line))
    };
    is_whole_path_in_code && !tells_of_the_past(&reference.file) && was_there()
}

fn fault(change: &Change, mention: Mention) -> Fault {
    let Mention {
        reference, target, ..
    } = mention;
    let help = match change.renames.get(&target) {
        Some(new) if reference.text.ends_with(&target) => format!("write {}", quoted(new)),
        Some(new) => format!("point it at {}", quoted(new)),
        None => "name what has taken its place, or remove the mention".to_owned(),
    };
    let message = format!("this change removed {}", quoted(&target));
    Fault::new(reference.span, target, message, help)
}
