//! Hugo's configuration: where content and static files are, its languages, and the routes that it adds.

use crate::data::{self, Node};
use crate::site::files::Files;
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::url;
use crate::text::path;

const FORMATS: [&str; 4] = ["toml", "yaml", "yml", "json"];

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
    default_language: String,
    has_remote_parts: bool,
}

/// Hugo ignores the letter case of keys.
pub fn at<'a>(node: &'a Node, keys: &[&str]) -> &'a Node {
    let step = |node: &'a Node, key: &&str| {
        node.entries()
            .iter()
            .find(|entry| entry.key.eq_ignore_ascii_case(key))
            .map(|entry| &entry.node)
    };
    keys.iter().try_fold(node, step).unwrap_or(&data::NULL)
}

fn merged_config(setup: &mut Setup) -> Node {
    let spellings = |stem: String| FORMATS.map(|format| format!("{stem}.{format}"));
    let mut config = Node::map([]);
    for folder in ["config/_default/", ""] {
        let file = setup.find(
            ["hugo", "config"]
                .into_iter()
                .flat_map(|stem| spellings(format!("{folder}{stem}"))),
        );
        if file.is_some() {
            config.overlay(setup.data(file.as_deref()));
        }
    }
    for key in ["languages", "markup", "module", "permalinks", "taxonomies"] {
        if let Some(file) = setup.find(spellings(format!("config/_default/{key}"))) {
            config.overlay(Node::map([(key, setup.data(Some(&file)))]));
        }
    }
    // Themes often keep each language in a file such as `languages.ja.toml`.
    for name in setup.files.list(&setup.path("config/_default")) {
        if let Some(code) = path::without_extension(&name).strip_prefix("languages.") {
            let language = setup.data(Some(&setup.path(&format!("config/_default/{name}"))));
            config.overlay(Node::map([("languages", Node::map([(code, language)]))]));
        }
    }
    config
}

impl Settings {
    pub fn read(setup: &mut Setup) -> Self {
        let config = merged_config(setup);
        let text = |node: &Node, key: &str, default: &str| {
            at(node, &[key]).text().unwrap_or(default).to_owned()
        };
        let default_language = text(&config, "defaultContentLanguage", "en");
        let content = |folder: String, section: &str, language: &str| Content {
            folder,
            section: section.to_owned(),
            language: language.to_owned(),
        };
        let (mut contents, mut statics) = (Vec::new(), Vec::new());
        for mount in at(&config, &["module", "mounts"]).items() {
            let (source, target) = (
                setup.path(&text(mount, "source", "")),
                url::of(&[&text(mount, "target", "")]),
            );
            let language = at(mount, &["lang"])
                .texts()
                .chain(at(mount, &["sites", "matrix", "languages"]).texts())
                .next();
            contents.extend(path::within("content", &target).map(|section| {
                content(
                    source.clone(),
                    section,
                    language.unwrap_or(&default_language),
                )
            }));
            statics.extend(matches!(target.as_str(), "static" | "assets").then_some(source));
        }
        let has_odd_mounts = at(&config, &["module", "mounts"])
            .items()
            .iter()
            .any(|mount| text(mount, "target", "").starts_with("static/"));
        let languages = at(&config, &["languages"]).entries();
        for language in languages {
            contents.extend(
                at(&language.node, &["contentDir"])
                    .text()
                    .map(|folder| content(setup.path(folder), "", &language.key)),
            );
        }
        if !contents
            .iter()
            .any(|content| content.section.is_empty() && content.language == default_language)
        {
            contents.push(content(
                setup.content(&text(&config, "contentDir", "content")),
                "",
                &default_language,
            ));
        }
        let themes_folder = setup.path(&text(&config, "themesDir", "themes"));
        let themes: Vec<String> = at(&config, &["theme"])
            .texts()
            .map(|theme| path::child(&themes_folder, theme))
            .collect();
        let projects: Vec<&str> = [setup.folder]
            .into_iter()
            .chain(themes.iter().map(String::as_str))
            .collect();
        statics.extend(
            at(&config, &["staticDir"])
                .texts()
                .map(|folder| setup.path(folder)),
        );
        statics.extend(
            projects
                .iter()
                .flat_map(|project| ["static", "assets"].map(|name| path::child(project, name))),
        );
        let has_hook = |name: &str| {
            let mut places = projects.iter().flat_map(|project| {
                ["layouts/_markup", "layouts/_default/_markup"]
                    .map(|folder| url::of(&[project, folder, name]))
            });
            places.any(|file| setup.files.is_file(&file))
        };
        let has_remote_parts = !at(&config, &["module", "imports"]).is_null()
            || themes
                .iter()
                .any(|theme| setup.files.list(theme).is_empty());
        let (has_link_hook, has_image_hook) =
            (has_hook("render-link.html"), has_hook("render-image.html"));
        let has_embedded_hooks =
            languages.len() > 1 || !at(&config, &["markup", "goldmark", "renderHooks"]).is_null();
        Self {
            base: url::path_of(&text(&config, "baseURL", "")),
            languages: languages
                .iter()
                .map(|language| language.key.clone())
                .collect(),
            may_have_hooks: has_link_hook
                || has_image_hook
                || has_remote_parts
                || has_embedded_hooks,
            has_remote_parts: has_remote_parts || has_odd_mounts,
            config,
            contents,
            statics,
            has_link_hook,
            has_image_hook,
            default_language,
        }
    }

    pub fn content_of(&self, page: &str) -> Option<&Content> {
        self.contents
            .iter()
            .filter(|content| path::within(&content.folder, page).is_some())
            .max_by_key(|content| content.folder.len())
    }

    pub fn prefix(&self, language: &str) -> String {
        let is_at_root = language.eq_ignore_ascii_case(&self.default_language)
            && !at(&self.config, &["defaultContentLanguageInSubdir"]).is(true);
        if is_at_root {
            String::new()
        } else {
            language.to_lowercase()
        }
    }

    /// Each section that has a pattern, with the pattern.
    fn permalinks(&self) -> Vec<(&str, &str)> {
        let languages = at(&self.config, &["languages"])
            .entries()
            .iter()
            .map(|language| &language.node);
        let tables = languages
            .chain([&self.config])
            .flat_map(|scope| at(scope, &["permalinks"]).descendants());
        tables
            .flat_map(Node::entries)
            .filter_map(|entry| Some((entry.key.as_str(), entry.node.text()?)))
            .collect()
    }

    pub fn has_permalink(&self, section: &str) -> bool {
        self.permalinks().iter().any(|(name, _)| {
            ["/", "pattern", section]
                .iter()
                .any(|key| name.eq_ignore_ascii_case(key))
        })
    }

    pub fn served(&self, files: &dyn Files) -> Served {
        let mut served = Served::by_host(
            files,
            &self.statics.iter().map(String::as_str).collect::<Vec<_>>(),
        );
        let taxonomies = at(&self.config, &["taxonomies"]);
        let mut plurals: Vec<&str> = taxonomies
            .entries()
            .iter()
            .filter_map(|entry| entry.node.text())
            .collect();
        if taxonomies.is_null() {
            plurals.extend(["tags", "categories"]);
        }
        for prefix in self
            .languages
            .iter()
            .map(|code| code.to_lowercase())
            .chain([String::new()])
        {
            served.build_products(&prefix);
            let mut unknown =
                |route: &str, reason: &str| served.unknown(&url::of(&[&prefix, route]), reason);
            plurals.iter().for_each(|plural| {
                unknown(&format!("{plural}/*"), "Hugo generates taxonomy pages")
            });
            for folder in ["", ":section", ":section/:folder"] {
                for name in ["index.xml", "index.json", "page/:number"] {
                    unknown(
                        &path::child(folder, name),
                        "Hugo generates feeds and list pages",
                    );
                }
            }
            for (_, pattern) in self.permalinks() {
                unknown(
                    &pattern.replace(":sections", "*"),
                    "`permalinks` makes such URLs",
                );
            }
            for content in &self.contents {
                for adapter in files
                    .under(&content.folder)
                    .iter()
                    .filter(|file| path::file_name(file).starts_with("_content."))
                {
                    let folder =
                        path::parent(path::within(&content.folder, adapter).unwrap_or_default());
                    unknown(
                        &url::of(&[&content.section, folder, "*"]),
                        "a content adapter makes pages there",
                    );
                }
            }
        }
        if self.has_remote_parts {
            served.plugin("a theme or module");
        }
        served
    }
}
