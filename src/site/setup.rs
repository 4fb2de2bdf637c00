//! What a generator is opened with, and how it reads its settings.

use super::files::Files;
use crate::data::{self, Node, javascript};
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
    /// Set by the generator: why no link of the site is certainly broken.
    pub doubt: Option<String>,
    pub unreadable: Option<UnreadableSettings>,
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
        match self.parse(file) {
            Ok(settings) => settings,
            Err(cause) => {
                self.unreadable = Some(UnreadableSettings {
                    file: file.to_owned(),
                    cause: format!("{cause}; until it can be read, no link of its site blocks"),
                });
                self.doubt = Some(format!("{file} could not be read"));
                data::COMPUTED.clone()
            }
        }
    }

    fn parse(&self, file: &str) -> Result<Node, String> {
        let Some(source) = self.files.read(file) else {
            return Err("it is absent, too large or not UTF-8".to_owned());
        };
        data::parse_file(file, &source).map_err(|error| {
            let line = lines::line_number(&source, error.at);
            format!("line {line}: {}", error.message)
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
        match self.find_script(stems) {
            Some(file) => javascript::default_export(&file, &|path| self.files.read(path)),
            None => data::NULL.clone(),
        }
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
        if self.origin == Origin::Marker || self.files.is_folder(&folder) {
            folder
        } else {
            self.folder.to_owned()
        }
    }
}
