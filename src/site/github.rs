//! Plain Markdown, as GitHub shows it: links are file paths.

use std::borrow::Cow;

use super::description::Scope;
use super::detect::{Kind, by_name};
use super::{Description, Generator, Lookup, Navigation, Request, Target, slug};
use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page, Syntax};
use crate::text::path;

pub const KIND: Kind = Kind {
    name: "github",
    link_style: "relative paths to files, as in `../guide/setup.md#install`",
    markers: &[],
    confirm: by_name,
    open: |setup| {
        let with_admonitions = setup
            .earlier
            .iter()
            .filter(|site| site.dialect("a.md").syntax == Syntax::PythonMarkdown);
        Box::new(GitHub {
            root: setup.options.root.to_owned(),
            admonition_folders: with_admonitions.map(|site| site.folder.clone()).collect(),
        })
    },
};

struct GitHub {
    /// Pages beside an MkDocs site are often included in it, and so are written with its admonitions.
    admonition_folders: Vec<String>,
    root: String,
}

pub fn is_mdx(page: &str) -> bool {
    path::has_extension(page, &["mdx"])
}

pub fn dialect(page: &str) -> Dialect {
    Dialect {
        syntax: if is_mdx(page) {
            Syntax::Mdx
        } else {
            Syntax::CommonMark
        },
        ..Dialect::default()
    }
}

/// Resolves a link as a path in the repository.
pub fn resolve(request: Request, lookup: &Lookup) -> Target {
    if request.kind == LinkKind::Import {
        return lookup.module(request, |_| None);
    }
    let start = if request.path.starts_with('/') {
        ""
    } else {
        path::parent(request.from)
    };
    let Some(file) = path::join(start, request.path) else {
        return Target::unknown("it leaves the repository");
    };
    lookup.file([file.clone()]).or(|| {
        if !lookup.files.is_folder(&file) {
            return Target::missing();
        }
        lookup
            .file(["README.md", "readme.md", "Readme.md"].map(|name| path::child(&file, name)))
            .or(|| Target::Exists)
    })
}

impl Generator for GitHub {
    fn claim(&self, _: &str) -> Option<&str> {
        Some("")
    }

    fn dialect(&self, page: &str) -> Dialect {
        let has_admonitions = !is_mdx(page)
            && !path::is_repository_page(page)
            && self
                .admonition_folders
                .iter()
                .any(|folder| path::within(folder, page).is_some());
        if has_admonitions {
            Dialect {
                syntax: Syntax::PythonMarkdown,
                ..Dialect::default()
            }
        } else {
            dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<String> {
        slug::ids_of_readings(headings.iter(), slug::github)
    }

    fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        anchor
            .strip_prefix("user-content-")
            .unwrap_or(anchor)
            .to_lowercase()
            .into()
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        description.needs_no_link = path::stem(path).eq_ignore_ascii_case("index");
        if path::stem(path).eq_ignore_ascii_case("readme") {
            description.anchors.push("readme".to_owned());
        }
        for heading in page.headings.iter().filter(|heading| {
            heading
                .runs
                .last()
                .is_some_and(|(_, text)| text.ends_with('}'))
        }) {
            if let Some((_, id)) = heading.text().rsplit_once("{#") {
                let id = id.trim_end_matches(['}', ' ']).to_owned();
                description.doubt(
                    Scope::Exactly(id),
                    "GitHub ignores `{#id}`, though other renderers honour it",
                );
            }
        }
        if is_mdx(path) {
            description.include_imports(path, page, |_| None);
            description.doubt_components(page, &[]);
        }
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let is_rooted = request.path.starts_with('/');
        let is_route = is_mdx(request.from)
            && request.kind != LinkKind::Import
            && (is_rooted || path::extension(request.path).is_none());
        let from_kb_root =
            || lookup.file(path::join(&self.root, request.path).filter(|_| is_rooted));
        resolve(request, lookup).or(from_kb_root).or_unknown(
            is_route,
            "MDX is built into a site, and no generator was detected",
        )
    }

    fn navigation(&self, _: &Lookup) -> Navigation {
        Navigation::Absent
    }
}
