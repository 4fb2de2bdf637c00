//! What a generator is opened with, and how it reads its settings.

use super::catalogue::Catalogue;
use super::files::Files;
use super::reach::{Reach, SiteDoubt};
use crate::data::javascript::{self, Script};
use crate::data::{self, Node};
use crate::page::Syntax;
use crate::text::{lines, path};

/// What `kbcheck.toml` says about sites.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The KB's root.
    pub root: &'a str,
    /// The one generator to use, whatever the markers say.
    pub generator: Option<&'a str>,
    /// A template that rewrites links is taken to leave plain paths pointing at their pages.
    pub trust_render_hook: bool,
}

/// How we know that a folder is a site.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Marker,
    /// `kbcheck.toml` names the generator, or it is the fallback.
    Assumed,
}

/// A site's folder, in which pages that it does not build are still written in its syntax.
#[derive(Clone)]
pub(super) struct Neighbourhood {
    pub folder: String,
    pub syntax: Syntax,
}

#[derive(Debug, Clone, PartialEq)]
pub struct UnreadableSettings {
    pub file: String,
    pub cause: String,
}

pub(super) struct Setup<'a> {
    pub folder: &'a str,
    pub origin: Origin,
    pub files: &'a dyn Files,
    pub options: Options<'a>,
    /// Those of the sites found so far.
    pub neighbourhoods: &'a [Neighbourhood],
    pub doubts: Vec<SiteDoubt>,
    pub unreadable: Vec<UnreadableSettings>,
}

/// Fails with the cause.
pub(super) fn read_text(files: &dyn Files, file: &str) -> Result<String, String> {
    let cause = || "it is absent, closed to this user, too large or not UTF-8".to_owned();
    files.read(file).ok_or_else(cause)
}

/// Reads YAML, TOML or JSON, or fails with the cause.
pub(super) fn read_settings(files: &dyn Files, file: &str) -> Result<Node, String> {
    let source = read_text(files, file)?;
    data::parse_file(file, &source).map_err(|error| {
        let line = lines::line_number(&source, error.at);
        format!("line {line}: {}", error.message)
    })
}

impl Setup<'_> {
    /// A path from the site's folder. One that leaves the repository stands for the folder itself.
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
        read_settings(self.files, file).unwrap_or_else(|cause| self.unreadable(file, &cause))
    }

    /// Reports a settings file, and gives what stands in for its content.
    pub fn unreadable(&mut self, file: &str, cause: &str) -> Node {
        self.unreadable.push(UnreadableSettings {
            file: file.to_owned(),
            cause: format!("{cause}; until it can be read, no link of its site blocks"),
        });
        self.doubt(Reach::ALL, format!("{file} could not be read"));
        data::COMPUTED.clone()
    }

    /// Links of these sorts are not certainly broken. The reason completes "… but may work: ".
    pub fn doubt(&mut self, reach: &'static [Reach], reason: impl Into<String>) {
        SiteDoubt::new(reach, reason).add_to(&mut self.doubts);
    }

    /// Doubts what the keys of a table of settings may affect. A key that is null or false does nothing.
    pub fn review(&mut self, catalogue: &Catalogue, table: &Node) {
        let in_use = table.entries().iter().filter(|entry| {
            // An entry with no name stands for a spread.
            let has_name = entry.key.contains(char::is_alphanumeric);
            has_name && !entry.node.is_null() && !entry.node.is(false)
        });
        self.review_names(catalogue, in_use.map(|entry| entry.key.as_str()));
    }

    /// Doubts what these plugins or extensions may affect.
    pub fn review_names<'n>(
        &mut self,
        catalogue: &Catalogue,
        names: impl IntoIterator<Item = &'n str>,
    ) {
        for doubt in names.into_iter().filter_map(|name| catalogue.doubt(name)) {
            doubt.add_to(&mut self.doubts);
        }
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
    pub fn script(&mut self, stems: &[&str]) -> Script {
        let Some(file) = self.find_script(stems) else {
            return Script::absent();
        };
        let mut script = Script::default_export(&file, &|path| self.files.read(path));
        if !script.value.is_map()
            && let Err(cause) = read_text(self.files, &file)
        {
            script.value = self.unreadable(&file, &cause);
        }
        script
    }

    /// A setting that names a folder. If code computes it, the links in its reach are not certainly broken.
    pub fn folder_setting(
        &mut self,
        reach: &'static [Reach],
        parent: &Node,
        key: &str,
        default: &str,
    ) -> String {
        match javascript::file_path(parent.get(key), self.folder) {
            Some(folder) => folder,
            None => {
                let relative = self.setting_for(reach, parent, key, default);
                self.path(&relative)
            }
        }
    }

    /// A setting's text. If code computes it, the links in its reach are not certainly broken.
    pub fn setting_for(
        &mut self,
        reach: &'static [Reach],
        parent: &Node,
        key: &str,
        default: &str,
    ) -> String {
        let value = parent.get(key).text_or(default);
        if value.is_none() {
            self.doubt(reach, format!("the site's configuration computes `{key}`"));
        }
        value.unwrap_or(default).to_owned()
    }

    /// The folder that holds the pages. A site that only `kbcheck.toml` names may keep them in its root.
    pub fn content(&self, relative: &str) -> String {
        let folder = self.path(relative);
        if self.origin == Origin::Marker || self.files.is_folder(&folder) {
            folder
        } else {
            self.folder.to_owned()
        }
    }
}
