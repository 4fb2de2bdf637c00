//! Obsidian vaults: a link names a note or a path ending anywhere in the vault, in any letter case.

use std::borrow::Cow;

use super::detect::{Kind, by_name};
use super::{Description, Generator, Lookup, Missing, Navigation, Request, Target, github};
use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page};
use crate::text::path;

pub const KIND: Kind = Kind {
    name: "obsidian",
    link_style: "wikilinks, as in `[[Setup#Install]]`",
    markers: &[".obsidian"],
    confirm: by_name,
    open: |setup| {
        Box::new(Vault {
            root: setup.folder.to_owned(),
        })
    },
};

struct Vault {
    root: String,
}

const ATTACHMENTS: [&str; 24] = [
    "png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "bmp", "pdf", "mp3", "wav", "m4a", "ogg",
    "flac", "3gp", "mp4", "webm", "ogv", "mov", "mkv", "canvas", "base", "zip", "csv",
];

/// Resolves a name as Obsidian does: a path from the vault or from the note, else any path with that ending.
pub fn find_note(vault: &str, request: Request, lookup: &Lookup) -> Target {
    const MOST_NAMESAKES: usize = 32;
    let name = request.path.trim();
    let forms = [format!("{name}.md"), name.to_owned(), format!("{name}.mdx")];
    let starts = [path::parent(request.from), vault];
    let paths: Vec<String> = forms
        .iter()
        .flat_map(|form| {
            starts
                .iter()
                .filter_map(move |start| path::join(start, form))
        })
        .collect();
    let endings = forms
        .iter()
        .map(|form| form.trim_start_matches('/'))
        .chain(paths.iter().map(String::as_str));
    let anywhere = || {
        let in_vault = endings
            .flat_map(|ending| lookup.ending_with(ending))
            .filter(|file| path::within(vault, file).is_some());
        let found: Vec<String> = in_vault.take(MOST_NAMESAKES).map(str::to_owned).collect();
        if found.is_empty() {
            Target::missing()
        } else {
            Target::OneOf(found)
        }
    };
    match lookup.file(paths.iter().cloned()).or(anywhere) {
        Target::Missing(missing) => {
            let is_note =
                request.kind != LinkKind::Image && !path::has_extension(name, &ATTACHMENTS);
            Target::Missing(Missing { is_note, ..missing })
        }
        found => found,
    }
}

impl Generator for Vault {
    fn claim(&self, page: &str) -> Option<&str> {
        path::within(&self.root, page).map(|_| self.root.as_str())
    }

    fn dialect(&self, page: &str) -> Dialect {
        Dialect {
            vault: true,
            ..github::dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<String> {
        headings.iter().map(Heading::text).collect()
    }

    fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        let block = anchor.starts_with('^').then_some('^');
        block
            .into_iter()
            .chain(
                anchor
                    .chars()
                    .filter(|c| c.is_alphanumeric())
                    .flat_map(char::to_lowercase),
            )
            .collect()
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        // A link copies the heading's source, with the destinations and tags that its text leaves out.
        let written = page
            .headings
            .iter()
            .map(|heading| &page.source[heading.span.clone()]);
        description.anchors.extend(
            written
                .filter(|source| source.contains(['[', '<', '&']))
                .map(str::to_owned),
        );
        let is_template = path::parent(path)
            .split('/')
            .any(|folder| crate::text::loose(folder).ends_with("templates"));
        description.needs_no_link = is_template || path::stem(path).eq_ignore_ascii_case("index");
        if page.frontmatter.get("excalidraw-plugin").text().is_some() {
            description.doubt_all("a plugin draws that page");
        }
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let as_path = || match github::resolve(request, lookup) {
            Target::Unknown(_) if request.kind == LinkKind::Wiki => Target::missing(),
            target => target,
        };
        let target = find_note(&self.root, request, lookup).or(as_path);
        target.or_unknown(
            matches!(request.kind, LinkKind::Href | LinkKind::Source),
            "Obsidian leaves HTML links to the browser",
        )
    }

    fn navigation(&self, _: &Lookup) -> Navigation {
        Navigation::Absent
    }
}
