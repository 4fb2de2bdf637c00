//! Repairs for broken links. Each costs the same in a KB of any size, and each is resolved before it is offered.

use super::anchors::reach;
use super::{Index, StoredLink};
use crate::page::LinkKind;
use crate::site::{Missing, decoded};
use crate::text::nearest::{neighbours, within_distance};
use crate::text::{loose, nfc, path};

/// What a link calls a file: its stem, or its folder's name if it is that folder's front page.
fn name_of(file: &str) -> &str {
    let file = file.trim_end_matches('/');
    let stem = if path::is_page(file) || path::has_extension(file, &["html"]) {
        path::stem(file)
    } else {
        path::file_name(file)
    };
    if path::names_front_page(stem)
        && !matches!(path::file_name(path::parent(file)), "" | "." | "..")
    {
        path::file_name(path::parent(file))
    } else {
        stem
    }
}

fn shared_segments<'a>(
    one: impl Iterator<Item = &'a str>,
    other: impl Iterator<Item = &'a str>,
) -> usize {
    one.zip(other)
        .take_while(|(one, other)| one.eq_ignore_ascii_case(other))
        .count()
}

impl<'a> Index<'a> {
    /// The destination that the author most likely meant, written as they wrote theirs.
    pub fn suggest_destination(
        &self,
        from: usize,
        link: &StoredLink,
        missing: &Missing,
    ) -> Option<String> {
        let destination = link.destination();
        let written = nfc(&decoded(destination.path)).into_owned();
        let page = &self.pages[from].path;
        let beside = path::join(path::parent(page), &written).filter(|_| !written.starts_with('/'));
        let wanted = beside
            .as_ref()
            .or(missing.tried.first())
            .unwrap_or(&written);
        let candidates =
            self.similar_files(&written, wanted, path::extension(page).unwrap_or("md"));
        let spelled = candidates
            .into_iter()
            .filter(|file| file != page)
            .take(3)
            .find_map(|file| self.spell(from, link.kind, &written, file))?;
        let spelled = if link.kind == LinkKind::Wiki {
            spelled
        } else {
            spelled.replace(' ', "%20")
        };
        Some(if destination.fragment.is_empty() {
            spelled
        } else {
            format!("{spelled}#{}", destination.fragment)
        })
    }

    /// Files whose name is, or nearly is, the one in `written`. Those nearest to the `wanted` path come first.
    pub fn similar_files(&self, written: &str, wanted: &str, extension: &str) -> Vec<&'a str> {
        let wanted = wanted.trim_matches('/');
        let bare = wanted.trim_end_matches(".html");
        let probes = [
            wanted.to_owned(),
            format!("{bare}.{extension}"),
            format!("{bare}/index.{extension}"),
        ];
        let all = self.files.under("");
        let siblings = neighbours(all, all.partition_point(|file| file.as_str() < wanted))
            .iter()
            .map(String::as_str);
        let lookup = self.lookup(0);
        let named = probes
            .iter()
            .take(if path::is_page(wanted) { 1 } else { 3 })
            .flat_map(|probe| lookup.named_like(probe));
        let mut files: Vec<&'a str> = named
            .map(|position| all[position].as_str())
            .chain(siblings)
            .collect();

        let name = name_of(written);
        let same_name = |file: &&str| {
            name_of(file).eq_ignore_ascii_case(name)
                || path::file_name(file) == path::file_name(written)
        };
        if files.iter().any(same_name) {
            files.retain(same_name);
        } else {
            // Another number is another page, not a slip.
            let has_same_digits = |other: &&str| {
                other
                    .matches(char::is_numeric)
                    .eq(name.matches(char::is_numeric))
            };
            let near = within_distance(
                name,
                files
                    .iter()
                    .map(|file| name_of(file))
                    .filter(has_same_digits),
                path::stem(name).chars().count().div_ceil(4),
            );
            files.retain(|file| Some(name_of(file)) == near);
        }
        files.sort_by_key(|file| {
            let ending = shared_segments(
                path::parent(file).rsplit('/'),
                path::parent(wanted).rsplit('/'),
            );
            (
                std::cmp::Reverse(ending + shared_segments(file.split('/'), wanted.split('/'))),
                file.len(),
                *file,
            )
        });
        files.dedup();
        files
    }

    fn spell(&self, from: usize, kind: LinkKind, written: &str, file: &str) -> Option<String> {
        let page = &self.pages[from];
        let relative = path::relative(path::parent(&page.path), file);
        let relative = if written.starts_with('.') && !relative.starts_with("../") {
            format!("./{relative}")
        } else {
            relative
        };
        let mut forms: Vec<String> = path::ancestors(file)
            .filter_map(|folder| Some(format!("/{}", path::within(folder, file)?)))
            .collect();
        forms.push(relative);
        if path::is_page(file) {
            forms.extend(
                forms
                    .iter()
                    .map(|form| path::without_extension(form).to_owned())
                    .collect::<Vec<_>>(),
            );
            let url = self
                .position(file)
                .and_then(|other| self.pages[other].urls().next());
            forms.splice(0..0, url.map(|url| self.site_of(page).link_to(url)));
        }
        let style = |form: &str| (form.starts_with('/'), path::is_page(form));
        forms.sort_by_key(|form| {
            (
                style(form).0 != style(written).0,
                style(form).1 != style(written).1,
            )
        });
        forms.splice(
            0..0,
            (kind == LinkKind::Wiki)
                .then(|| path::file_name(file).trim_end_matches(".md").to_owned()),
        );
        forms.into_iter().find(|form| {
            self.target(from, kind, form)
                .files()
                .iter()
                .any(|found| found == file)
        })
    }

    /// The anchor of a page that a fragment most likely means.
    pub fn suggest_anchor(&self, page: usize, fragment: &str) -> Option<&'a str> {
        const REACH: usize = 100;
        let lower = fragment.to_lowercase();
        let near = reach(&self.includes, page)
            .0
            .into_iter()
            .take(8)
            .flat_map(|part| {
                let anchors = &self.pages[part].anchors;
                let position = anchors.position(&lower);
                (position.saturating_sub(REACH)..anchors.len().min(position + REACH))
                    .map(|index| anchors.get(index))
            });
        let near: Vec<(&str, String)> = near.map(|anchor| (anchor, loose(anchor))).collect();
        let key = loose(fragment);
        let overlaps = |other: &str| {
            let (short, long) = if other.len() < key.len() {
                (other, key.as_str())
            } else {
                (key.as_str(), other)
            };
            short.len() * 2 >= long.len()
                && short.len() >= 4
                && (long.starts_with(short) || long.ends_with(short))
        };
        let with = |test: &dyn Fn(&str) -> bool| {
            near.iter()
                .find(|(_, other)| test(other))
                .map(|(anchor, _)| *anchor)
        };
        let misspelled = || {
            within_distance(
                fragment,
                near.iter().map(|(anchor, _)| *anchor),
                fragment.chars().count().div_ceil(4),
            )
        };
        with(&|other| other == key)
            .or_else(misspelled)
            .or_else(|| with(&overlaps))
    }
}
