//! Repairs for broken links. Each costs the same in a KB of any size, and is resolved before it is offered.

use std::cmp::Reverse;

use super::Role;
use super::record::{PageId, StoredLink};
use super::resolver::Resolver;
use crate::finding::Safety;
use crate::page::LinkKind;
use crate::site::{Missing, SiteId, decoded};
use crate::text::nearest::{neighbours, within_distance};
use crate::text::{locale, loose, nfc, path};

/// What a link calls a file: its stem, or its folder's name if it is that folder's front page.
fn name_of(file: &str) -> &str {
    let file = file.trim_end_matches('/');
    let stem = if path::is_page(file) || path::has_extension(file, &["html"]) {
        path::stem(file)
    } else {
        path::file_name(file)
    };
    let folder = path::file_name(path::parent(file));
    if path::names_front_page(stem) && !matches!(folder, "" | "." | "..") {
        folder
    } else {
        stem
    }
}

/// How many folders two paths share at their start, and just above their names.
fn shared_folders(one: &str, other: &str) -> usize {
    let is_same = |(one, other): &(&str, &str)| one.eq_ignore_ascii_case(other);
    let from_start = one.split('/').zip(other.split('/'));
    let from_end = path::parent(one)
        .rsplit('/')
        .zip(path::parent(other).rsplit('/'));
    from_start.take_while(is_same).count() + from_end.take_while(is_same).count()
}

/// Keeps the files that have the name in `written`, or else those whose name is nearest to it.
fn keep_namesakes(files: &mut Vec<&str>, written: &str) {
    let name = name_of(written);
    let has_name = |file: &&str| {
        name_of(file).eq_ignore_ascii_case(name)
            || path::file_name(file) == path::file_name(written)
    };
    if files.iter().any(has_name) {
        files.retain(has_name);
        return;
    }
    // Another number is another page, not a slip.
    let has_same_digits = |other: &&str| {
        other
            .matches(char::is_numeric)
            .eq(name.matches(char::is_numeric))
    };
    let names = files
        .iter()
        .map(|file| name_of(file))
        .filter(has_same_digits);
    let nearest = within_distance(name, names, path::stem(name).chars().count().div_ceil(4));
    if nearest.is_some() {
        files.retain(|file| Some(name_of(file)) == nearest);
        return;
    }
    // A page that replaces another often adds to its name, as `setup-v2` does.
    files.retain(|file| {
        name_of(file)
            .strip_prefix(name)
            .is_some_and(|rest| rest.starts_with(['-', '_']))
    });
}

/// The languages and versions that a path names.
fn edition(file: &str) -> Vec<&str> {
    let is_version = |name: &str| {
        let number = name.trim_start_matches("version-").trim_start_matches('v');
        let has_prefix = number.len() < name.len();
        number.starts_with(|c: char| c.is_ascii_digit())
            && number
                .chars()
                .all(|c| c.is_ascii_digit() || ".x".contains(c))
            && (has_prefix || number.contains('.'))
    };
    let folders = path::parent(file).split('/');
    folders
        .filter(|name| locale::is_tag(name) || is_version(name) || name.starts_with("version-"))
        .chain(path::extension(path::stem(file)).filter(|suffix| locale::is_tag(suffix)))
        .collect()
}

/// Whether one anchor is most of the other's start or end.
fn overlap(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() < other.len() {
        (one, other)
    } else {
        (other, one)
    };
    short.len() * 2 >= long.len()
        && short.len() >= 4
        && (long.starts_with(short) || long.ends_with(short))
}

/// Another destination for a link.
pub struct Suggestion {
    pub text: String,
    pub safety: Safety,
}

impl<'a> Resolver<'a> {
    /// The destination that the author most likely meant, written as they wrote theirs.
    pub fn suggest_destination(
        &self,
        from: PageId,
        link: &StoredLink,
        missing: &Missing,
    ) -> Option<Suggestion> {
        const MOST_TRIES: usize = 3;
        let destination = link.destination();
        let written = nfc(&decoded(destination.path)).into_owned();
        let page = &self.index[from];
        let beside = if written.starts_with('/') {
            None
        } else {
            path::join(path::parent(&page.path), &written)
        };
        let among_pages = |file: &&String| {
            let folder = self.site_of(from).content_folder(&page.path);
            folder.is_some_and(|folder| path::within(folder, file).is_some())
        };
        let wanted = beside
            .as_ref()
            .or(missing.tried.iter().find(among_pages))
            .or(missing.tried.first())
            .unwrap_or(&written);
        let extension = path::extension(&page.path).unwrap_or("md");
        let mut files = self.similar_files(page.site, &written, wanted, extension);
        files.retain(|file| *file != page.path);
        let mut spellings = files
            .iter()
            .take(MOST_TRIES)
            .filter_map(|file| self.spell(from, link.kind, &written, file));
        let best = spellings.next()?;
        let bare = |path: &str| path.trim_end_matches('/').to_lowercase();
        let has_other_case = |path: &String| bare(path) == bare(&written);
        let is_only_match = has_other_case(&best) && !spellings.any(|other| has_other_case(&other));
        let mut text = best;
        if link.kind != LinkKind::Wiki {
            text = text.replace(' ', "%20");
        }
        if !destination.fragment.is_empty() {
            text.extend(["#", destination.fragment]);
        }
        let safety = if is_only_match {
            Safety::Certain
        } else {
            Safety::Guess
        };
        Some(Suggestion { text, safety })
    }

    /// Files whose name is, or nearly is, the one in `written`. Those nearest to the `wanted` path come first.
    pub fn similar_files(
        &self,
        site: SiteId,
        written: &str,
        wanted: &str,
        extension: &str,
    ) -> Vec<&'a str> {
        let wanted = wanted.trim_matches('/');
        let mut probes = vec![wanted.to_owned()];
        if !path::is_page(wanted) {
            let bare = wanted.trim_end_matches(".html");
            probes.push(format!("{bare}.{extension}"));
            probes.push(format!("{bare}/index.{extension}"));
        }
        let all = self.files.under("");
        let lookup = self.lookup(site);
        let named_alike = probes.iter().flat_map(|probe| lookup.named_like(probe));
        let mut files: Vec<&str> = named_alike.map(|position| all[position].as_str()).collect();
        let siblings = neighbours(all, all.partition_point(|file| file.as_str() < wanted));
        files.extend(siblings.iter().map(String::as_str));

        let wanted_edition = edition(wanted);
        // A link that names no language or version may rely on its site to supply one.
        let keeps_edition = |file: &&str| edition(file) == wanted_edition;
        if !wanted_edition.is_empty() || files.iter().any(keeps_edition) {
            files.retain(keeps_edition);
        }
        keep_namesakes(&mut files, written);
        files.sort_by_key(|file| (Reverse(shared_folders(file, wanted)), file.len(), *file));
        files.dedup();
        files
    }

    /// The one page near `page`, in its language and version, that has a heading with this anchor.
    pub fn page_with_anchor(&self, page: PageId, fragment: &str) -> Option<PageId> {
        const MOST_NEIGHBOURS: usize = 300;
        let own = &self.index[page];
        // Pages are in the order of their paths.
        let near = page.position().saturating_sub(MOST_NEIGHBOURS)
            ..self.index.len().min(page.position() + MOST_NEIGHBOURS);
        // Most neighbours of a translated page are told by their folder, without a look at their ids.
        let is_edition = |folder: &&str| locale::is_tag(path::file_name(folder));
        let language_folder = path::ancestors(&own.path)
            .find(is_edition)
            .unwrap_or_default();
        let mut holders = near.map(PageId::at).filter(|&other| {
            let other = &self.index[other];
            other.path.starts_with(language_folder)
                && other.site == own.site
                && other.role != Role::Included
                && other.outline().has_id(fragment)
                && edition(&other.path) == edition(&own.path)
        });
        holders.next().filter(|_| holders.next().is_none())
    }

    /// A few anchors of a page, the most like a fragment first.
    pub fn nearest_anchors(&self, page: PageId, fragment: &str, count: usize) -> Vec<&'a str> {
        let fragment = &fragment[..fragment.floor_char_boundary(100)];
        let mut near: Vec<&str> = self.index[page]
            .outline()
            .ids_around(fragment, 20)
            .filter(|id| !id.is_empty())
            .collect();
        near.sort_by_cached_key(|id| Reverse((strsim::sorensen_dice(fragment, id) * 100.0) as u32));
        near.truncate(count);
        near
    }

    /// The anchor of a page that a fragment most likely means.
    pub fn suggest_anchor(&self, page: PageId, fragment: &str) -> Option<&'a str> {
        const MOST_PARTS: usize = 8;
        const REACH: usize = 100;
        const LONGEST_FRAGMENT: usize = 512;
        if fragment.len() > LONGEST_FRAGMENT {
            return None;
        }
        let lower = fragment.to_lowercase();
        let mut near = Vec::new();
        let mut keys = Vec::new();
        for part in self
            .index
            .includes
            .with_parts(page)
            .pages
            .into_iter()
            .take(MOST_PARTS)
        {
            near.extend(self.index[part].outline().ids_around(&lower, REACH));
            keys.extend(self.index[part].outline().loose_ids_around(&lower, REACH));
        }
        let key = loose(fragment);
        let find =
            |is_like: &dyn Fn(&str) -> bool| Some(near[keys.iter().position(|it| is_like(it))?]);
        let limit = fragment.chars().count().div_ceil(4);
        find(&|other| other == key)
            .or_else(|| within_distance(fragment, near.iter().copied(), limit))
            .or_else(|| find(&|other| overlap(other, &key)))
    }
}
