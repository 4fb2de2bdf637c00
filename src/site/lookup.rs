//! What a generator may ask about the KB while it resolves a link.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Missing, Request, Target};
use crate::text::nearest::neighbours;
use crate::text::{nfc, path};

/// The files of a repository. `workspace` supplies it, so that sites do no I/O of their own.
pub trait Files: Sync {
    fn read(&self, path: &str) -> Option<String>;
    fn is_file(&self, path: &str) -> bool;
    fn is_folder(&self, path: &str) -> bool;
    /// The names directly inside a folder, sorted.
    fn list(&self, folder: &str) -> Vec<String>;
    /// The files at any depth inside a folder, sorted. Empty where nothing has been walked.
    fn under(&self, folder: &str) -> &[String];
    /// Why an absent file may be there when the site is built.
    fn excuse(&self, path: &str) -> Option<String>;
}

/// The pages of one site, by URL.
#[derive(Default)]
pub struct Routes {
    pages: FxHashMap<Box<str>, Vec<String>>,
    folders: FxHashSet<Box<str>>,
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
}

/// Every file, sorted by its path read backwards and without case, so that paths with one ending are adjacent.
#[derive(Default)]
pub struct Names(OnceLock<Vec<(String, usize)>>);

fn backwards(path: &str) -> String {
    nfc(path)
        .to_lowercase()
        .rsplit('/')
        .flat_map(|segment| [segment, "/"])
        .collect()
}

pub struct Lookup<'a> {
    pub files: &'a dyn Files,
    pub routes: &'a Routes,
    pub names: &'a Names,
}

impl<'a> Lookup<'a> {
    fn sorted_names(&self) -> &'a [(String, usize)] {
        self.names.0.get_or_init(|| {
            let mut names: Vec<_> = self
                .files
                .under("")
                .iter()
                .map(|file| backwards(file))
                .zip(0..)
                .collect();
            names.sort_unstable();
            names
        })
    }

    /// The files whose path ends with these whole segments, in any letter case.
    pub fn ending_with(&self, ending: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let (names, files, key) = (self.sorted_names(), self.files.under(""), backwards(ending));
        let first = names.partition_point(|(name, _)| *name < key);
        names[first..]
            .iter()
            .take_while(move |(name, _)| name.starts_with(&key))
            .map(|(_, file)| files[*file].as_str())
    }

    /// A few files whose names, and then folders, sort next to this path's, as positions in the whole listing.
    pub fn named_like(&self, path: &str) -> impl Iterator<Item = usize> + use<'a> {
        let (names, key) = (self.sorted_names(), backwards(path));
        neighbours(names, names.partition_point(|(name, _)| *name < key))
            .iter()
            .map(|(_, file)| *file)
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

    /// The file that a path names from the linking page's folder.
    pub(super) fn beside(&self, request: Request) -> Target {
        self.file(
            path::join(path::parent(request.from), request.path)
                .filter(|_| !request.path.starts_with('/')),
        )
    }

    /// The file that a web server would send for `url` from one of these folders.
    pub(super) fn asset(&self, folders: &[String], url: &str) -> Target {
        let forms = |file: String| {
            [
                [&file, ".html"].concat(),
                path::child(&file, "index.html"),
                file,
            ]
        };
        self.file(
            folders
                .iter()
                .flat_map(|folder| forms(path::child(folder, url)).into_iter().rev()),
        )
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
        let is_relative = request.path.starts_with("./") || request.path.starts_with("../");
        let file = if is_relative {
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
