//! What Hugo's configuration means for links: where content and static files are, languages, and hooks.

use super::catalogue::SETTINGS;
use super::config::{self, at, text_or};
use super::templates::{Templates, hook_rewrites};
use crate::data::Node;
use crate::site::reach::Reach;
use crate::site::setup::Setup;
use crate::site::url;
use crate::text::path;

/// A folder of pages, mounted at `section` of the site.
pub struct Content {
    pub folder: String,
    pub section: String,
    pub language: String,
}

impl Content {
    /// The file that would supply this path in the site.
    pub fn file(&self, logical: &str) -> Option<String> {
        Some(path::child(
            &self.folder,
            path::within(&self.section, logical)?,
        ))
    }
}

/// Where a page stands in the site.
pub struct ContentPath<'a> {
    pub language: &'a str,
    /// Its path from the site's content root, without language or extension.
    pub logical: String,
}

impl ContentPath<'_> {
    pub fn is_section(&self) -> bool {
        path::file_name(&self.logical) == "_index"
    }
}

/// Stands for a rule in the list form of `permalinks`, which may or may not be for a page.
pub const UNKNOWN_PATTERN: &str = ":";

pub struct Permalink<'a> {
    /// `None` for all languages.
    language: Option<&'a str>,
    section: &'a str,
    pub pattern: &'a str,
    /// It is for the ordinary pages of `section`, and for no list.
    pub is_for_pages: bool,
}

/// Static files that are served below a path.
pub struct StaticMount {
    pub source: String,
    pub url: String,
}

pub struct Settings {
    pub config: Node,
    pub base: String,
    pub contents: Vec<Content>,
    pub statics: Vec<String>,
    pub languages: Vec<String>,
    pub has_link_hook: bool,
    pub has_image_hook: bool,
    /// Hugo's own hooks or a theme's may turn file paths into URLs.
    pub may_have_hooks: bool,
    /// `kbcheck.toml` says that the hooks leave plain paths pointing at their pages.
    pub trusts_hooks: bool,
    /// A theme or a module supplies files that we do not see.
    pub has_unseen_parts: bool,
    /// The URLs below the root at which other modules' content or static files are mounted.
    pub imported_sections: Vec<String>,
    pub static_mounts: Vec<StaticMount>,
    pub templates: Templates,
    default_language: String,
}

/// An entry of `module.mounts`.
struct Mount<'a> {
    source: String,
    target: &'a str,
    language: Option<&'a str>,
}

impl Mount<'_> {
    fn of_static_files(&self) -> Option<StaticMount> {
        let url = self.target.strip_prefix("static/")?;
        Some(StaticMount {
            source: self.source.clone(),
            url: url::of(&[url]),
        })
    }
}

fn imported_sections(config: &Node) -> Vec<String> {
    let imports = at(config, &["module", "imports"]).items().iter();
    imports
        .flat_map(|import| at(import, &["mounts"]).items())
        .map(|mount| text_or(mount, "target", "").trim_matches('/'))
        .filter_map(|target| {
            target
                .strip_prefix("content/")
                .or(target.strip_prefix("static/"))
        })
        .map(str::to_owned)
        .collect()
}

/// The settings of one language, or of the whole site.
struct Scope<'a> {
    language: Option<&'a str>,
    node: &'a Node,
}

/// Each language's, and then the site's.
fn scopes(config: &Node) -> impl Iterator<Item = Scope<'_>> {
    let languages = at(config, &["languages"]).entries().iter();
    let own = languages.map(|entry| Scope {
        language: Some(&entry.key),
        node: &entry.node,
    });
    own.chain([Scope {
        language: None,
        node: config,
    }])
}

fn review(config: &Node, setup: &mut Setup) {
    setup.review(&SETTINGS, config);
    for Scope { language, node } in scopes(config) {
        let mut rules = at(node, &["cascade"]).one_or_many().iter();
        if rules.any(|rule| !at(rule, &["url"]).is_null()) {
            setup.doubt(
                &[Reach::Routes, Reach::RelativeImages],
                "`cascade` sets the URLs of pages",
            );
        }
        let moves_pages = |key| !at(node, &[key]).is_null();
        if language.is_some()
            && ["baseURL", "uglyURLs", "disablePathToLower"]
                .into_iter()
                .any(moves_pages)
        {
            setup.doubt(&[Reach::MovedRoutes], "a language has URLs of its own kind");
        }
    }
}

fn mounts<'a>(config: &'a Node, setup: &Setup) -> Vec<Mount<'a>> {
    let read = |mount: &'a Node| {
        let matrix = at(mount, &["sites", "matrix", "languages"]);
        Mount {
            source: setup.path(text_or(mount, "source", "")),
            target: text_or(mount, "target", ""),
            language: at(mount, &["lang"]).texts().chain(matrix.texts()).next(),
        }
    };
    at(config, &["module", "mounts"])
        .items()
        .iter()
        .map(read)
        .collect()
}

fn contents(
    config: &Node,
    mounts: &[Mount],
    default_language: &str,
    setup: &Setup,
) -> Vec<Content> {
    let mut contents = Vec::new();
    for mount in mounts {
        if let Some(section) = path::within("content", &url::of(&[mount.target])) {
            contents.push(Content {
                folder: mount.source.clone(),
                section: section.to_owned(),
                language: mount.language.unwrap_or(default_language).to_owned(),
            });
        }
    }
    for language in at(config, &["languages"]).entries() {
        if let Some(folder) = at(&language.node, &["contentDir"]).text() {
            contents.push(Content {
                folder: setup.path(folder),
                section: String::new(),
                language: language.key.clone(),
            });
        }
    }
    let has_main = contents
        .iter()
        .any(|content| content.section.is_empty() && content.language == default_language);
    if !has_main {
        contents.push(Content {
            folder: setup.content(text_or(config, "contentDir", "content")),
            section: String::new(),
            language: default_language.to_owned(),
        });
    }
    contents
}

/// `projects` are the folders of the site and of its themes.
fn statics(config: &Node, mounts: &[Mount], projects: &[String], setup: &Setup) -> Vec<String> {
    const NAMES: [&str; 2] = ["static", "assets"];
    let mounted = mounts
        .iter()
        .filter(|mount| NAMES.contains(&url::of(&[mount.target]).as_str()))
        .map(|mount| mount.source.clone());
    let named = scopes(config)
        .flat_map(|scope| scope.node.entries())
        .filter(|entry| entry.key.to_ascii_lowercase().starts_with("staticdir"))
        .flat_map(|entry| entry.node.texts())
        .map(|folder| setup.path(folder));
    let usual = projects
        .iter()
        .flat_map(|project| NAMES.map(|name| path::child(project, name)));
    mounted.chain(named).chain(usual).collect()
}

impl Settings {
    pub fn read(setup: &mut Setup) -> Self {
        let config = config::read(setup);
        review(&config, setup);
        let default_language = text_or(&config, "defaultContentLanguage", "en").to_owned();
        let languages = at(&config, &["languages"]).entries();
        let mounts = mounts(&config, setup);

        let themes_folder = setup.path(text_or(&config, "themesDir", "themes"));
        let themes: Vec<String> = at(&config, &["theme"])
            .texts()
            .map(|theme| path::child(&themes_folder, theme))
            .collect();
        let has_remote_parts = !at(&config, &["module", "imports"]).is_null()
            || themes
                .iter()
                .any(|theme| setup.files.list(theme).is_empty());
        let projects = [vec![setup.folder.to_owned()], themes].concat();

        let has_link_hook = hook_rewrites("render-link.html", &projects, setup.files);
        let has_image_hook = hook_rewrites("render-image.html", &projects, setup.files);
        let has_embedded_hooks =
            languages.len() > 1 || !at(&config, &["markup", "goldmark", "renderHooks"]).is_null();
        Self {
            base: url::path_of(text_or(&config, "baseURL", "")),
            contents: contents(&config, &mounts, &default_language, setup),
            statics: statics(&config, &mounts, &projects, setup),
            languages: languages.iter().map(|entry| entry.key.clone()).collect(),
            has_link_hook,
            has_image_hook,
            may_have_hooks: has_link_hook
                || has_image_hook
                || has_remote_parts
                || has_embedded_hooks,
            trusts_hooks: setup.options.trust_render_hook,
            has_unseen_parts: has_remote_parts,
            imported_sections: imported_sections(&config),
            static_mounts: mounts.iter().filter_map(Mount::of_static_files).collect(),
            templates: Templates::new(projects, has_remote_parts),
            default_language,
            config,
        }
    }

    pub fn is_on(&self, key: &str) -> bool {
        at(&self.config, &[key]).is(true)
    }

    pub fn content_of(&self, page: &str) -> Option<&Content> {
        self.contents
            .iter()
            .filter(|content| path::within(&content.folder, page).is_some())
            .max_by_key(|content| content.folder.len())
    }

    pub fn is_language(&self, code: &str) -> bool {
        let mut languages = self.languages.iter();
        languages.any(|known| known.eq_ignore_ascii_case(code))
    }

    pub fn place<'a>(&'a self, page: &'a str) -> Option<ContentPath<'a>> {
        let content = self.content_of(page)?;
        let inside = path::within(&content.folder, page)?;
        // A single file may be mounted, under another name.
        let (section, inside) = match inside {
            "" => ("", content.section.as_str()),
            _ => (content.section.as_str(), inside),
        };
        let stem = path::without_extension(inside);
        Some(match path::extension(stem) {
            Some(suffix) if self.is_language(suffix) => ContentPath {
                language: suffix,
                logical: path::child(section, path::without_extension(stem)),
            },
            _ => ContentPath {
                language: &content.language,
                logical: path::child(section, stem),
            },
        })
    }

    /// What the URLs of a language start with.
    pub fn prefix(&self, language: &str) -> String {
        let is_default = language.eq_ignore_ascii_case(&self.default_language);
        if is_default && !self.is_on("defaultContentLanguageInSubdir") {
            return String::new();
        }
        language.to_lowercase()
    }

    pub fn permalinks(&self) -> Vec<Permalink<'_>> {
        let mut permalinks = Vec::new();
        for Scope { language, node } in scopes(&self.config) {
            let all = at(node, &["permalinks"]);
            for table in all.descendants() {
                let is_for_pages = [all, at(all, &["page"])]
                    .iter()
                    .any(|own| std::ptr::eq(*own, table));
                // In the list form, a rule's other keys say which pages it is for.
                let is_rule = !at(table, &["pattern"]).is_null();
                for entry in table.entries() {
                    if let Some(pattern) = entry.node.text()
                        && (all.is_map() || is_rule && entry.key.eq_ignore_ascii_case("pattern"))
                    {
                        permalinks.push(Permalink {
                            language,
                            section: entry.key.trim_matches('/'),
                            pattern,
                            is_for_pages,
                        });
                    }
                }
            }
        }
        permalinks
    }

    /// The pattern for the page at `own`, which is its path in the site without `index`.
    pub fn permalink_of(&self, place: &ContentPath, own: &str) -> Option<&str> {
        if place.is_section() {
            return None;
        }
        let section = path::first_segment(path::parent(own));
        let is_in_language = |code: &str| code.eq_ignore_ascii_case(place.language);
        let permalinks = self.permalinks().into_iter();
        permalinks
            .filter(|permalink| permalink.language.is_none_or(is_in_language))
            .find_map(|permalink| match permalink.section {
                "pattern" => Some(UNKNOWN_PATTERN),
                name if permalink.is_for_pages && name.eq_ignore_ascii_case(section) => {
                    Some(permalink.pattern)
                }
                _ => None,
            })
    }
}
