//! What Hugo's configuration means for links: where content and static files are, languages, and hooks.

use super::config::{self, at, text_or};
use crate::data::Node;
use crate::site::files::Files;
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
pub struct Place<'a> {
    pub language: &'a str,
    /// Its path from the site's content root, without language or extension.
    pub logical: String,
}

impl Place<'_> {
    pub fn is_section(&self) -> bool {
        path::file_name(&self.logical) == "_index"
    }
}

pub struct Permalink<'a> {
    section: &'a str,
    pub pattern: &'a str,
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
    /// A theme, a module or a mount supplies files that we do not see.
    pub has_unseen_parts: bool,
    default_language: String,
}

/// An entry of `module.mounts`.
struct Mount<'a> {
    source: String,
    target: &'a str,
    language: Option<&'a str>,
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
    let named = at(config, &["staticDir"])
        .texts()
        .map(|folder| setup.path(folder));
    let usual = projects
        .iter()
        .flat_map(|project| NAMES.map(|name| path::child(project, name)));
    mounted.chain(named).chain(usual).collect()
}

fn has_hook(name: &str, projects: &[String], files: &dyn Files) -> bool {
    const FOLDERS: [&str; 2] = ["layouts/_markup", "layouts/_default/_markup"];
    projects
        .iter()
        .flat_map(|project| FOLDERS.map(|folder| url::of(&[project, folder, name])))
        .any(|file| files.is_file(&file))
}

impl Settings {
    pub fn read(setup: &mut Setup) -> Self {
        let config = config::read(setup);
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
        let has_odd_mounts = mounts
            .iter()
            .any(|mount| mount.target.starts_with("static/"));
        let projects = [vec![setup.folder.to_owned()], themes].concat();

        let has_link_hook = has_hook("render-link.html", &projects, setup.files);
        let has_image_hook = has_hook("render-image.html", &projects, setup.files);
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
            has_unseen_parts: has_remote_parts || has_odd_mounts,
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

    pub fn place<'a>(&'a self, page: &'a str) -> Option<Place<'a>> {
        let content = self.content_of(page)?;
        let stem = path::without_extension(path::within(&content.folder, page)?);
        let is_language = |suffix: &str| {
            self.languages
                .iter()
                .any(|code| code.eq_ignore_ascii_case(suffix))
        };
        Some(match path::extension(stem) {
            Some(suffix) if is_language(suffix) => Place {
                language: suffix,
                logical: path::child(&content.section, path::without_extension(stem)),
            },
            _ => Place {
                language: &content.language,
                logical: path::child(&content.section, stem),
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

    pub fn permalinks(&self) -> impl Iterator<Item = Permalink<'_>> {
        let languages = at(&self.config, &["languages"]).entries();
        let scopes = languages
            .iter()
            .map(|entry| &entry.node)
            .chain([&self.config]);
        let tables = scopes.flat_map(|scope| at(scope, &["permalinks"]).descendants());
        tables.flat_map(Node::entries).filter_map(|entry| {
            Some(Permalink {
                section: &entry.key,
                pattern: entry.node.text()?,
            })
        })
    }

    pub fn has_permalink(&self, section: &str) -> bool {
        let keys = ["/", "pattern", section];
        self.permalinks().any(|permalink| {
            keys.iter()
                .any(|key| permalink.section.eq_ignore_ascii_case(key))
        })
    }
}
