//! What a generator may ask about the KB while it resolves a link.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::Files;
use super::slug::skeleton;
use super::target::{Missing, Request, Target};
use super::url;
use crate::text::nearest::neighbours;
use crate::text::{nfc, path};

/// The pages of one site, by URL.
#[derive(Default)]
pub struct Routes {
    pages: FxHashMap<Box<str>, Vec<String>>,
    folders: FxHashSet<Box<str>>,
    /// Made when a doubt first needs them.
    endings: OnceLock<FxHashSet<String>>,
}

impl Routes {
    pub fn add(&mut self, url: &str, page: &str) {
        let url = url.trim_end_matches('/');
        self.pages
            .entry(url.into())
            .or_insert_with(|| Vec::with_capacity(1))
            .push(page.to_owned());
        if !self.has_folder(path::parent(url)) {
            self.folders.insert(path::parent(url).into());
        }
    }

    pub(super) fn pages_at(&self, url: &str) -> &[String] {
        self.pages.get(url).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_folder(&self, url: &str) -> bool {
        self.folders.contains(url)
    }

    /// Whether the last segment of some page's URL or file has the letters and digits of this URL's.
    pub(super) fn has_one_ending_like(&self, url: &str) -> bool {
        let ending = |url: &str| skeleton(path::file_name(url::without_html(url)));
        let endings = self.endings.get_or_init(|| {
            let urls = self.pages.keys().map(|url| ending(url));
            let files = self.pages.values().flatten();
            urls.chain(files.map(|file| ending(path::without_extension(file))))
                .collect()
        });
        endings.contains(&ending(url))
    }
}

/// Every file, sorted by its path read backwards and without case, so that paths with one ending are adjacent.
#[derive(Default)]
pub struct Names {
    sorted: OnceLock<Vec<Name>>,
    /// For each file name in that form, where its paths start.
    starts: OnceLock<FxHashMap<String, usize>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Name {
    backwards: String,
    /// In the listing of all files.
    position: usize,
}

fn backwards(path: &str) -> String {
    let mut key = String::with_capacity(path.len() + 1);
    for segment in nfc(path).to_lowercase().rsplit('/') {
        key += segment;
        key.push('/');
    }
    key
}

/// What a generator may ask about other pages and files while it follows a link.
pub struct Lookup<'a> {
    pub files: &'a dyn Files,
    pub routes: &'a Routes,
    pub names: &'a Names,
}

impl<'a> Lookup<'a> {
    fn sorted_names(&self) -> &'a [Name] {
        self.names.sorted.get_or_init(|| {
            let files = self.files.under("").iter().enumerate();
            let mut names: Vec<Name> = files
                .map(|(position, file)| Name {
                    backwards: backwards(file),
                    position,
                })
                .collect();
            names.sort_unstable();
            names
        })
    }

    /// The files whose path ends with these whole segments, in any letter case.
    pub fn ending_with(&self, ending: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let names = self.sorted_names();
        let files = self.files.under("");
        let key = backwards(ending);
        let starts = self.names.starts.get_or_init(|| {
            let last_first = names.iter().enumerate().rev();
            last_first
                .map(|(place, name)| (path::first_segment(&name.backwards).to_owned(), place))
                .collect()
        });
        let namesakes = starts
            .get(path::first_segment(&key))
            .map_or(&[][..], |first| &names[*first..]);
        let first = if key.matches('/').count() == 1 {
            0
        } else {
            namesakes.partition_point(|name| name.backwards < key)
        };
        namesakes[first..]
            .iter()
            .take_while(move |name| name.backwards.starts_with(&key))
            .map(|name| files[name.position].as_str())
    }

    /// A few files whose names, and then folders, sort next to this path's, as positions in the whole listing.
    pub fn named_like(&self, path: &str) -> impl Iterator<Item = usize> + use<'a> {
        let names = self.sorted_names();
        let key = backwards(path);
        let place = names.partition_point(|name| name.backwards < key);
        neighbours(names, place).iter().map(|name| name.position)
    }

    /// The first of these files that exists.
    pub(super) fn file(&self, candidates: impl IntoIterator<Item = String>) -> Target {
        let mut tried = Vec::new();
        for candidate in candidates {
            if self.files.is_file(&candidate) {
                return Target::File(candidate);
            }
            tried.push(candidate);
        }
        Target::Missing(Missing {
            tried,
            ..Missing::default()
        })
    }

    /// `stem` or `stem/index`, with the first of these extensions that gives a file.
    pub(super) fn file_or_index(&self, stem: &str, extensions: &[&str]) -> Target {
        self.file(extensions.iter().flat_map(|extension| {
            [
                format!("{stem}.{extension}"),
                format!("{stem}/index.{extension}"),
            ]
        }))
    }

    /// Always missing, for a URL that no page has. An absent source file counts as tried, since a build
    /// may make it. One that exists is served elsewhere.
    pub(super) fn unwritten(&self, sources: impl IntoIterator<Item = String>) -> Target {
        match self.file(sources) {
            Target::File(_) => Target::missing(),
            missing => missing,
        }
    }

    /// The file that a path names from the linking page's folder.
    pub(super) fn beside(&self, request: Request) -> Target {
        if request.is_rooted() {
            return Target::missing();
        }
        self.file(path::join(path::parent(request.from), request.path))
    }

    /// The file that a web server would send for `url` from one of these folders.
    pub(super) fn asset(&self, folders: &[String], url: &str) -> Target {
        self.file(folders.iter().flat_map(|folder| {
            let file = path::child(folder, url);
            let index = path::child(&file, "index.html");
            let html = [&file, ".html"].concat();
            [file, index, html]
        }))
    }

    pub(super) fn route(&self, url: &str) -> Target {
        match self.routes.pages_at(url) {
            [] => Target::missing().at_url(url),
            [page] => Target::File(page.clone()),
            pages => Target::OneOf(pages.to_vec()),
        }
    }

    /// Resolves an `import`. `locate` places a module that is not relative; the rest are packages.
    pub(super) fn module(
        &self,
        request: Request,
        locate: impl Fn(&str) -> Option<String>,
    ) -> Target {
        const ENDINGS: [&str; 9] = [
            ".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".json", ".mdx", ".md",
        ];
        let file = if request.is_dotted() {
            path::join(path::parent(request.from), request.path)
        } else {
            locate(request.path)
        };
        let Some(file) = file.filter(|file| !self.files.is_folder(file)) else {
            return Target::Exists;
        };
        // TypeScript imports `a.ts` as `a.js`.
        let stem = file.strip_suffix(".js").unwrap_or(&file);
        self.file([file.clone()])
            .or(|| self.file(ENDINGS.iter().map(|ending| format!("{stem}{ending}"))))
    }
}
