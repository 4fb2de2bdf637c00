//! The general ways in which a site might take a destination to a file.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::form::{Ending, Form, Start};
use crate::index::Index;
use crate::index::declared::{FILE_NAME, NAME_FIELDS, file_name_of, name_key};
use crate::site::skeleton;
use crate::text::{locale, nfc, path};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reading {
    /// A path from the page's folder, or from the page as if it were one.
    Beside,
    /// A path from any folder above the page, or from the static files there.
    Above { skips_first_step: bool },
    Under {
        folder: String,
        skips_first_step: bool,
    },
    /// The last step is the page's file name, or its value of this field.
    Name(String),
}

/// Every file by the keys that readings look for. Made when a link first misses.
#[derive(Default)]
pub struct Catalogue {
    by_path: OnceLock<Paths>,
    steps: OnceLock<FxHashMap<String, BTreeSet<String>>>,
    by_name: OnceLock<FxHashMap<String, Vec<u32>>>,
}

/// Values are positions in the listing.
#[derive(Default)]
struct Paths {
    whole: FxHashMap<String, Vec<u32>>,
    /// The keys in `whole`, by their last step.
    by_last_step: FxHashMap<String, Vec<String>>,
}

/// A page's path or URL without what sites add or drop: endings, index names, number prefixes and letter case.
fn path_key(written: &str) -> String {
    let written = nfc(written.trim_matches('/'));
    let is_route = path::extension(&written)
        .is_none_or(|it| it == "html" || !it.starts_with(char::is_alphabetic));
    if !is_route && !path::is_page(&written) {
        return written.into_owned();
    }
    let bare = if is_route {
        written.trim_end_matches(".html")
    } else {
        path::without_extension(&written)
    };
    let bare = if path::names_front_page(path::file_name(bare)) {
        path::parent(bare)
    } else {
        bare
    };
    fn unnumbered(step: &str) -> &str {
        let rest = step.trim_start_matches(|c: char| c.is_ascii_digit());
        let name = rest
            .strip_prefix(['.', '-', '_'])
            .filter(|it| rest.len() < step.len() && it.starts_with(char::is_alphabetic));
        name.unwrap_or(step)
    }
    bare.split('/')
        .map(unnumbered)
        .collect::<Vec<_>>()
        .join("/")
        .to_lowercase()
}

fn without_first_step(written: &str) -> &str {
    written
        .trim_start_matches('/')
        .split_once('/')
        .map_or("", |(_, rest)| rest)
}

impl Catalogue {
    fn paths(&self, index: &Index) -> &Paths {
        self.by_path.get_or_init(|| {
            let mut paths = Paths::default();
            for (position, file) in (0..).zip(index.files.all()) {
                let key = path_key(file);
                paths
                    .by_last_step
                    .entry(path::file_name(&key).to_owned())
                    .or_default()
                    .push(key.clone());
                paths.whole.entry(key).or_default().push(position);
            }
            paths
        })
    }

    /// The steps of every path, URL and page name, as written and without a number prefix or a language,
    /// by their skeletons.
    pub(super) fn steps(&self, index: &Index) -> &FxHashMap<String, BTreeSet<String>> {
        self.steps.get_or_init(|| {
            let files = index
                .files
                .all()
                .iter()
                .chain(self.paths(index).whole.keys());
            let urls = index.iter().flat_map(|(_, page)| page.urls());
            let fields = index.iter().flat_map(|(_, page)| page.names.iter());
            let names = fields.filter_map(|field| Some(field.split_once(':')?.1));
            let all = files.map(String::as_str).chain(urls).chain(names);
            let distinct: FxHashSet<&str> = all.flat_map(path::segments).collect();
            let mut steps = FxHashMap::<_, BTreeSet<_>>::default();
            for step in distinct.into_iter().map(path::without_extension) {
                let neutral = path::extension(step).filter(|it| locale::is_tag(it));
                for name in neutral
                    .map(|_| path::without_extension(step))
                    .into_iter()
                    .chain([step])
                {
                    steps
                        .entry(skeleton(name))
                        .or_default()
                        .insert(name.to_owned());
                }
            }
            steps
        })
    }

    fn at_path(&self, index: &Index, folder: &str, rest: &str) -> Vec<String> {
        let found = path::join(folder, rest.trim_start_matches('/'))
            .and_then(|file| self.paths(index).whole.get(&path_key(&file)));
        found
            .into_iter()
            .flatten()
            .map(|&position| index.files.all()[position as usize].clone())
            .collect()
    }

    /// The pages that have this value of a field.
    pub fn named(&self, index: &Index, field: &str, name: &str) -> Vec<String> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<String, Vec<u32>>::default();
            for (_, page) in index.members() {
                let Some(file) = index.files.id(&page.path) else {
                    continue;
                };
                let own = format!("{FILE_NAME}:{}", name_key(file_name_of(&page.path)));
                for name in page.names.iter().map(str::to_owned).chain([own]) {
                    by_name
                        .entry(name)
                        .or_default()
                        .push(file.position() as u32);
                }
            }
            by_name
        });
        let found = by_name
            .get(&format!("{field}:{}", name_key(name)))
            .into_iter()
            .flatten();
        found
            .map(|&position| index.files.all()[position as usize].clone())
            .collect()
    }

    /// The readings under which a rooted path leads to a file.
    pub(super) fn folders_that_hold(&self, index: &Index, written: &str) -> Vec<Reading> {
        let mut readings = Vec::new();
        for (skips_first_step, rest) in [(false, written), (true, without_first_step(written))] {
            let key = path_key(rest);
            let namesakes = self
                .paths(index)
                .by_last_step
                .get(path::file_name(&key))
                .into_iter()
                .flatten();
            for folder in namesakes
                .take(8)
                .filter_map(|whole| whole.strip_suffix(&key))
            {
                if !key.is_empty() && (folder.is_empty() || folder.ends_with('/')) {
                    readings.push(Reading::Under {
                        folder: folder.trim_end_matches('/').to_owned(),
                        skips_first_step,
                    });
                }
            }
        }
        readings
    }
}

impl Reading {
    /// Those worth trying on any form, the strictest first.
    pub(super) fn general(form: &Form, is_vault: bool) -> Vec<Self> {
        let names = || {
            [FILE_NAME]
                .into_iter()
                .chain(NAME_FIELDS)
                .map(|field| Self::Name(field.to_owned()))
        };
        let above = [false, true].map(|skips_first_step| Self::Above { skips_first_step });
        match (&form.start, form.ending) {
            (Start::Name, _) => names().collect(),
            (Start::Rooted(_), Ending::Route) => above.into_iter().chain(names()).collect(),
            (Start::Rooted(_), _) => above.into(),
            // After a move by hand, every broken path still has a namesake somewhere.
            (Start::Relative, Ending::Page) if !is_vault => Vec::new(),
            (Start::Relative, Ending::Page | Ending::Image | Ending::Other) if is_vault => {
                vec![Self::Name(FILE_NAME.to_owned())]
            }
            (Start::Relative, Ending::Route) => [Self::Beside].into_iter().chain(names()).collect(),
            (Start::Relative, _) => vec![Self::Beside],
        }
    }

    /// What a decoded destination on the page `from` leads to.
    pub fn files(&self, index: &Index, from: &str, written: &str) -> Vec<String> {
        let catalogue = index.catalogue();
        let rest = |skips_first_step: bool| {
            if skips_first_step {
                without_first_step(written)
            } else {
                written
            }
        };
        let first_of = |folders: &mut dyn Iterator<Item = String>, rest: &str| {
            folders
                .map(|folder| catalogue.at_path(index, &folder, rest))
                .find(|files| !files.is_empty())
                .unwrap_or_default()
        };
        if let Self::Above {
            skips_first_step: true,
        }
        | Self::Under {
            skips_first_step: true,
            ..
        } = self
            && rest(true).is_empty()
        {
            return Vec::new();
        }
        match self {
            Self::Beside => first_of(
                &mut [path::parent(from), path::without_extension(from)]
                    .into_iter()
                    .map(str::to_owned),
                written,
            ),
            Self::Above { skips_first_step } => {
                let mut folders = path::ancestors(from).flat_map(|folder| {
                    ["", "static", "public"]
                        .map(|name| path::join(folder, name).unwrap_or_default())
                });
                first_of(&mut folders, rest(*skips_first_step))
            }
            Self::Under {
                folder,
                skips_first_step,
            } => catalogue.at_path(index, folder, rest(*skips_first_step)),
            Self::Name(field) => files_named(index, field, written),
        }
    }
}

/// The files that have the whole destination, or else its last step, as their `field`.
fn files_named(index: &Index, field: &str, written: &str) -> Vec<String> {
    let catalogue = index.catalogue();
    let mut files = catalogue.named(index, field, written);
    let last = path::file_name(written.trim_end_matches('/'));
    let is_asset = path::extension(last).is_some_and(|it| it != "html") && !path::is_page(last);
    if files.is_empty() && field == FILE_NAME && is_asset {
        for key in catalogue
            .paths(index)
            .by_last_step
            .get(last)
            .into_iter()
            .flatten()
        {
            files.extend(catalogue.at_path(index, "", key));
        }
    }
    if !files.is_empty() {
        files
    } else if path::is_page(last) {
        catalogue.named(index, field, path::stem(last))
    } else {
        catalogue.named(index, field, last.trim_end_matches(".html"))
    }
}
