//! Finds sites by their marker files, and gives each page to one of them.

use std::sync::OnceLock;

use super::{
    Files, Generator, Site, docusaurus, github, hugo, mdbook, mintlify, mkdocs, obsidian, other,
    starlight, vitepress,
};
use crate::data::{self, Node, javascript};
use crate::text::{lines, path};

/// Marker folders that a walk skips, because they are hidden and may be git-ignored.
pub const HIDDEN_MARKERS: [&str; 4] = [".gitbook", ".obsidian", ".vitepress", ".vuepress"];

pub(super) struct Kind {
    pub name: &'static str,
    /// Completes "Links are …", for an agent that is about to write one.
    pub link_style: &'static str,
    /// File names. One that ends in a dot stands for any extension.
    pub markers: &'static [&'static str],
    /// The site's folder, if the file of that name is really this generator's.
    pub confirm: for<'a> fn(&'a str, &dyn Files) -> Option<&'a str>,
    pub open: fn(&mut Setup) -> Box<dyn Generator>,
}

/// Where two kinds claim one folder, the earlier wins.
const KINDS: [&Kind; 10] = [
    &mintlify::KIND,
    &docusaurus::KIND,
    &vitepress::KIND,
    &mkdocs::KIND,
    &mdbook::KIND,
    &hugo::KIND,
    &starlight::KIND,
    &obsidian::KIND,
    &other::KIND,
    &github::KIND,
];

impl Kind {
    fn has_marker(&self, name: &str) -> bool {
        self.markers
            .iter()
            .any(|marker| name == *marker || marker.ends_with('.') && name.starts_with(marker))
    }
}

pub(super) fn by_name<'a>(marker: &'a str, _: &dyn Files) -> Option<&'a str> {
    Some(path::parent(marker))
}

pub fn is_marker_name(name: &str) -> bool {
    !path::is_page(name) && KINDS.iter().any(|kind| kind.has_marker(name))
        || other::KIND.markers.contains(&name)
}

/// Every name to ask for, in a folder that is too large to list.
pub fn marker_names() -> impl Iterator<Item = String> {
    KINDS
        .iter()
        .flat_map(|kind| kind.markers)
        .flat_map(|marker| {
            let endings: &[&str] = if marker.ends_with('.') {
                &javascript::EXTENSIONS
            } else {
                &[""]
            };
            endings
                .iter()
                .map(move |ending| format!("{marker}{ending}"))
        })
}

pub fn generator_names() -> impl Iterator<Item = &'static str> {
    KINDS.iter().map(|kind| kind.name)
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The KB's root.
    pub root: &'a str,
    /// The one generator to use, whatever the markers say.
    pub generator: Option<&'a str>,
    pub trust_render_hook: bool,
}

/// What a generator is opened with.
pub(super) struct Setup<'a> {
    pub folder: &'a str,
    pub files: &'a dyn Files,
    pub options: Options<'a>,
    /// The sites found so far.
    pub earlier: &'a [Site],
    pub doubt: Option<String>,
    unreadable: Option<(String, String)>,
    pub has_render_hook: bool,
    has_marker: bool,
}

impl Setup<'_> {
    pub fn path(&self, relative: &str) -> String {
        path::join(self.folder, relative).unwrap_or_else(|| self.folder.to_owned())
    }

    /// The first of these files that exists.
    pub fn find(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
        names
            .into_iter()
            .map(|name| self.path(name.as_ref()))
            .find(|file| self.files.is_file(file))
    }

    /// Reads YAML, TOML or JSON. If it cannot be read, nothing in the site is certainly broken.
    pub fn data(&mut self, file: Option<&str>) -> Node {
        let Some(file) = file else {
            return data::NULL.clone();
        };
        let parse = |source: String| {
            data::parse_file(file, &source).map_err(|error| {
                format!(
                    "line {}: {}",
                    lines::line_number(&source, error.at),
                    error.message
                )
            })
        };
        let source = self
            .files
            .read(file)
            .ok_or_else(|| "it is absent, too large or not UTF-8".to_owned());
        source.and_then(parse).unwrap_or_else(|cause| {
            self.unreadable = Some((
                file.to_owned(),
                format!("{cause}; until it can be read, no link of its site blocks"),
            ));
            self.doubt = Some(format!("{file} could not be read"));
            data::COMPUTED.clone()
        })
    }

    /// A JavaScript or TypeScript file, named without its extension.
    pub fn find_script(&self, stems: &[&str]) -> Option<String> {
        self.find(
            stems.iter().flat_map(|stem| {
                javascript::EXTENSIONS.map(|extension| format!("{stem}.{extension}"))
            }),
        )
    }

    /// The literal settings of such a file.
    pub fn script(&self, stems: &[&str]) -> Node {
        let read = |file: String| javascript::default_export(&file, &|path| self.files.read(path));
        self.find_script(stems)
            .map_or_else(|| data::NULL.clone(), read)
    }

    /// A setting that URLs depend on. If code computes it, nothing in the site is certainly broken.
    pub fn setting(&mut self, parent: &Node, key: &str, default: &str) -> String {
        let value = parent.get(key).text_or(default);
        if value.is_none() {
            self.doubt
                .get_or_insert_with(|| format!("the site's configuration computes `{key}`"));
        }
        value.unwrap_or(default).to_owned()
    }

    /// The folder that holds the pages. A site that only `kbcheck.toml` names may keep them in its root.
    pub fn content(&self, relative: &str) -> String {
        let folder = self.path(relative);
        if self.has_marker || self.files.is_folder(&folder) {
            folder
        } else {
            self.folder.to_owned()
        }
    }
}

/// One of a repository's sites.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct SiteId(u32);

impl std::ops::Index<SiteId> for Sites {
    type Output = Site;

    fn index(&self, id: SiteId) -> &Site {
        &self.0[id.0 as usize]
    }
}

/// The sites of a repository. The last is GitHub, which takes every page that no other claims.
pub struct Sites(Vec<Site>);

impl Sites {
    pub fn detect<'a>(files: &dyn Files, markers: &'a [String], options: Options<'a>) -> Self {
        let mut sites = Vec::new();
        for kind in KINDS {
            let is_fallback = kind.name == github::KIND.name;
            if !is_fallback && options.generator.is_some_and(|name| name != kind.name) {
                continue;
            }
            let named = markers
                .iter()
                .filter(|marker| kind.has_marker(path::file_name(marker)));
            let mut folders: Vec<&str> = named
                .filter_map(|marker| (kind.confirm)(marker, files))
                .collect();
            folders.sort_unstable();
            folders.dedup();
            let has_marker = !folders.is_empty();
            if is_fallback {
                folders.push("");
            } else if !has_marker && options.generator.is_some() {
                folders.push(options.root);
            }
            for folder in folders {
                let mut setup = Setup {
                    folder,
                    files,
                    options,
                    earlier: &sites,
                    doubt: None,
                    unreadable: None,
                    has_render_hook: false,
                    has_marker,
                };
                let generator = (kind.open)(&mut setup);
                let Setup {
                    doubt,
                    unreadable,
                    has_render_hook,
                    ..
                } = setup;
                sites.push(Site {
                    name: kind.name,
                    link_style: kind.link_style,
                    folder: folder.to_owned(),
                    has_render_hook,
                    unreadable,
                    generator,
                    doubt,
                    served: OnceLock::new(),
                });
            }
        }
        Self(sites)
    }

    pub fn all(&self) -> &[Site] {
        &self.0
    }

    /// The position of the site whose content folder is nearest to the page.
    pub fn position(&self, page: &str) -> usize {
        let claims = self
            .0
            .iter()
            .enumerate()
            .filter_map(|(index, site)| Some((index, site.generator.claim(page)?.len())));
        claims
            .rev()
            .max_by_key(|(_, depth)| *depth)
            .map_or(self.0.len() - 1, |(index, _)| index)
    }

    pub fn iter(&self) -> impl Iterator<Item = (SiteId, &Site)> {
        (0..).map(SiteId).zip(&self.0)
    }

    /// The site whose content folder is nearest to the page.
    pub fn id_of(&self, page: &str) -> SiteId {
        SiteId(self.position(page) as u32)
    }

    pub fn of(&self, page: &str) -> &Site {
        &self.0[self.position(page)]
    }

    pub fn is_claimed(&self, page: &str) -> bool {
        self.position(page) + 1 < self.0.len()
    }
}
