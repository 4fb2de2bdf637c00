//! The folders of pages that `source.config` defines, and the URL that a `loader()` call gives to each.

use crate::data::Node;
use crate::data::javascript::{self, Script};
use crate::site::reach::Reach;
use crate::site::setup::Setup;
use crate::site::{next_app, url};
use crate::text::path;

/// The folders that may hold the file with the `loader()` calls, directly or one level down.
const LOADER_FOLDERS: [&str; 8] = [
    "lib",
    "src/lib",
    "app",
    "src/app",
    "app/lib",
    "src",
    "utils",
    "src/utils",
];

pub struct Collection {
    pub folder: String,
    /// `baseUrl`.
    pub base: String,
    pub languages: Option<Languages>,
    /// The loader takes pages from elsewhere too.
    pub has_other_sources: bool,
}

pub struct Languages {
    /// Empty if code computes them.
    pub listed: Vec<String>,
    default: String,
    /// Translations are `cn/a.mdx`, not `a.cn.mdx`.
    pub are_folders: bool,
}

impl Languages {
    fn of(setting: &Node) -> Option<Self> {
        if setting.is_null() {
            return None;
        }
        // `defineI18n({…})`
        let options = setting.children().next().filter(|_| setting.is_computed());
        let options = options.unwrap_or(setting);
        let listed = options.get("languages").texts();
        Some(Self {
            listed: listed.map(str::to_owned).collect(),
            default: options
                .get("defaultLanguage")
                .text()
                .unwrap_or("en")
                .to_owned(),
            are_folders: options.get("parser").text() == Some("dir"),
        })
    }

    pub fn has(&self, name: &str) -> bool {
        if !self.listed.is_empty() {
            return self.listed.iter().any(|language| language == name);
        }
        let language = name.split(['-', '_']).next().unwrap_or(name);
        language.len() == 2 && language.bytes().all(|byte| byte.is_ascii_lowercase())
    }
}

/// A path or a URL, split into its language and the rest.
struct Localized<'a> {
    language: &'a str,
    rest: &'a str,
}

impl Collection {
    pub fn holds(&self, file: &str) -> bool {
        path::within(&self.folder, file).is_some()
    }

    fn split_first_segment<'a>(&self, url: &'a str) -> Localized<'a> {
        let first = path::first_segment(url);
        let is_language = self.languages.as_ref().is_some_and(|it| it.has(first));
        let language = if is_language { first } else { "" };
        Localized {
            language,
            rest: url[language.len()..].trim_start_matches('/'),
        }
    }

    /// `stem` is a path in the collection, without its extension.
    fn split_source<'a>(&self, stem: &'a str) -> Localized<'a> {
        match (&self.languages, path::extension(stem)) {
            (Some(languages), _) if languages.are_folders => self.split_first_segment(stem),
            (Some(languages), Some(language)) if languages.has(language) => Localized {
                language,
                rest: path::without_extension(stem),
            },
            _ => Localized {
                language: "",
                rest: stem,
            },
        }
    }

    pub fn url_of(&self, page: &str) -> String {
        let inside = path::within(&self.folder, page).unwrap_or(page);
        let Localized { language, rest } = self.split_source(path::without_extension(inside));
        let own = match path::file_name(rest) {
            "index" => path::parent(rest),
            _ => rest,
        };
        url::of(&[language, &self.base, &next_app::route_of(own)])
    }

    pub fn serves(&self, url: &str) -> bool {
        let unprefixed = self.split_first_segment(url).rest;
        [url, unprefixed]
            .iter()
            .any(|url| path::within(&self.base, url).is_some())
    }

    /// The URLs of the pages that may be shown at `url` to a reader of `from`, best first.
    pub fn translations_at(&self, url: &str, from: &str) -> Vec<String> {
        let Some(languages) = &self.languages else {
            return Vec::new();
        };
        let Localized { language, rest } = self.split_first_segment(url);
        let wanted = match language {
            "" => self.split_first_segment(from).language,
            named => named,
        };
        [wanted, "", &languages.default]
            .map(|language| path::child(language, rest))
            .to_vec()
    }

    /// The files that a page at this URL would have, which a build may write.
    pub fn sources_of(&self, url: &str) -> Option<String> {
        let inside = path::within(&self.base, url)?;
        Some(path::child(&self.folder, inside) + ".mdx")
    }
}

fn find_loaders(setup: &Setup) -> Option<String> {
    let named_source = |folder: &str| {
        let endings = [".ts", ".tsx", ".js", "/index.ts", "/index.tsx"];
        setup.find(endings.map(|ending| format!("{folder}/source{ending}")))
    };
    let one_level_down = |folder: &str| {
        let names = setup.files.list(&setup.path(folder));
        let mut folders = names.iter().filter(|name| !name.contains('.'));
        folders.find_map(|name| named_source(&path::child(folder, name)))
    };
    LOADER_FOLDERS
        .into_iter()
        .find_map(named_source)
        .or_else(|| {
            ["lib", "src/lib", "src", ""]
                .into_iter()
                .find_map(one_level_down)
        })
}

/// The folder of the collection that this variable holds, if it holds one.
fn folder_named(variable: &str, files: &[&str], setup: &Setup) -> Option<String> {
    files.iter().find_map(|file| {
        let call = Script::variable(variable, file, &|name| setup.files.read(name)).value;
        let maker = javascript::origin(&call)?;
        if !maker.starts_with("fumadocs-mdx/") || maker.contains("runtime") {
            return None;
        }
        match call.children().next().map(|options| options.get("dir")) {
            Some(folder) if !folder.is_null() => javascript::file_path(folder, setup.folder),
            _ => Some(setup.path("content/docs")),
        }
    })
}

pub fn read(setup: &mut Setup, config: Option<&str>) -> Vec<Collection> {
    let mut collections = Vec::new();
    if let Some(file) = find_loaders(setup) {
        let text = setup.files.read(&file).unwrap_or_default();
        let loaders = Script::arguments_of("loader", &file, &|name| setup.files.read(name));
        let definers: Vec<&str> = config.into_iter().chain([file.as_str()]).collect();
        for call in loaders.value.items() {
            // The source is among the options, or before them.
            let Some(options) = call.items().last() else {
                continue;
            };
            let source = text.get(call.span.clone()).unwrap_or_default();
            let mut words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
            let Some(folder) = words.find_map(|word| folder_named(word, &definers, setup)) else {
                continue;
            };
            collections.push(of_loader(options, folder, source, setup));
        }
    }
    if collections.is_empty() {
        collections.push(guessed(setup, config));
    }
    collections
}

fn of_loader(options: &Node, folder: String, source: &str, setup: &mut Setup) -> Collection {
    let base = options.get("baseUrl").text();
    if base.is_none() {
        setup.doubt(&[Reach::MovedRoutes], "the site computes its `baseUrl`");
    }
    let mut plugins = options
        .get("plugins")
        .items()
        .iter()
        .map(javascript::origin);
    let has_slug_plugin = plugins.any(|name| name.is_some_and(|it| it.contains("slug")));
    if has_slug_plugin || options.entry("url").or(options.entry("slugs")).is_some() {
        setup.doubt(&[Reach::Routes], "the site computes the URLs of its pages");
    }
    let languages = Languages::of(options.get("i18n"));
    if languages.as_ref().is_some_and(|it| it.listed.is_empty()) {
        setup.doubt(&[Reach::MovedRoutes], "the site computes its languages");
    }
    let has_other_sources = ["multiple", "staticsource", "openapi"]
        .iter()
        .any(|word| source.to_lowercase().contains(word));
    if has_other_sources {
        setup.doubt(
            &[Reach::NewRoutes],
            "the site loads pages from other sources",
        );
    }
    Collection {
        base: url::of(&[base.unwrap_or(path::file_name(&folder))]),
        folder,
        languages,
        has_other_sources,
    }
}

/// The collection that the template makes, for a site whose loader we cannot read.
fn guessed(setup: &mut Setup, config: Option<&str>) -> Collection {
    let read = |name: &str| setup.files.read(name);
    let options = config.and_then(|file| Script::argument_of("defineDocs", file, &read));
    let folder = options.as_ref().and_then(|it| it.value.get("dir").text());
    let folder = setup.content(folder.unwrap_or("content/docs"));
    setup.doubt(
        &[Reach::MovedRoutes, Reach::NewRoutes],
        "the `loader()` call that gives the pages their URLs could not be read",
    );
    Collection {
        base: "docs".to_owned(),
        folder,
        languages: None,
        has_other_sources: true,
    }
}
