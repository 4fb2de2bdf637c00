//! One folder of Docusaurus docs: a version of a plugin instance, in one language.

use crate::data::{Node, Value};
use crate::page::Page;
use crate::site::description::Description;
use crate::site::served::{Served, read_data};
use crate::site::setup::Setup;
use crate::site::url;
use crate::text::path;

#[derive(Clone)]
pub struct Docs {
    pub folder: String,
    pub locale: Option<String>,
    /// For a translation, the folder that supplies its missing pages.
    pub original: Option<String>,
    pub sidebars: Option<String>,
    /// The URLs that it is served under. There are several where code decides which version is the latest.
    routes: Vec<String>,
    keeps_numbers: bool,
}

/// The last literal of `./a.json`, `require.resolve('./a.json')` or `path.join(__dirname, 'a.json')`.
fn file_setting(node: &Node) -> Option<&str> {
    match &node.value {
        Value::Call(_, arguments) if arguments.iter().filter_map(Node::text).count() == 1 => {
            arguments.last()?.text()
        }
        _ => node.text(),
    }
}

/// `01-intro` is `intro`, but a date or a version such as `04-6-intro` is left whole.
fn without_number(name: &str) -> &str {
    let rest = name.trim_start_matches(|c: char| c.is_ascii_digit());
    let separated = rest.trim_start();
    let suffix = separated.trim_start_matches(['-', '_', '.']);
    let is_date_or_version = rest
        .strip_prefix(['-', '_', '.'])
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if rest.len() == name.len()
        || suffix.len() == separated.len()
        || suffix.trim().is_empty()
        || is_date_or_version
    {
        return name;
    }
    suffix.trim_start()
}

impl Docs {
    pub fn versions(
        setup: &mut Setup,
        options: &Node,
        translations: &str,
        locales: &[String],
    ) -> Vec<Self> {
        let id = options.get("id").text().filter(|id| *id != "default");
        let (prefix, suffix) = id
            .map(|id| (format!("{id}_"), format!("-{id}")))
            .unwrap_or_default();
        let route = setup.setting(options, "routeBasePath", "docs");
        let working_copy = file_setting(options.get("path"))
            .map_or_else(|| setup.setting(options, "path", "docs"), str::to_owned);
        let listed = read_data(setup.files, &setup.path(&format!("{prefix}versions.json")));
        let names: Vec<&str> = listed
            .texts()
            .filter(|_| !options.get("disableVersioning").is(true))
            .collect();
        let latest = options
            .get("lastVersion")
            .text()
            .or(names.first().copied())
            .unwrap_or("current");
        let is_computed = ["lastVersion", "disableVersioning", "onlyIncludeVersions"]
            .iter()
            .any(|key| options.get(key).has_computed_part());
        let mut all = Vec::new();
        for name in names.iter().copied().chain(["current"]) {
            let is_current = name == "current";
            let usual = if is_current { "next" } else { name };
            let configured = options.at(&["versions", name, "path"]);
            let mut paths =
                vec![
                    configured
                        .text()
                        .unwrap_or(if name == latest { "" } else { usual }),
                ];
            if is_computed || configured.is_computed() {
                paths.extend(["", usual]);
            }
            let version = if is_current {
                name.to_owned()
            } else {
                format!("version-{name}")
            };
            let (folder, sidebars) = if is_current {
                (
                    setup.content(&working_copy),
                    file_setting(options.get("sidebarPath")).map(|file| setup.path(file)),
                )
            } else {
                let sidebars = setup.path(&format!(
                    "{prefix}versioned_sidebars/{version}-sidebars.json"
                ));
                (
                    setup.path(&format!("{prefix}versioned_docs/{version}")),
                    Some(sidebars),
                )
            };
            let routes = paths
                .iter()
                .map(|version| url::of(&[&route, version]))
                .collect();
            let docs = Self {
                folder,
                locale: None,
                original: None,
                sidebars,
                routes,
                keeps_numbers: options.get("numberPrefixParser").is(false),
            };
            all.extend(locales.iter().map(|locale| Self {
                folder: url::of(&[
                    translations,
                    locale,
                    &format!("docusaurus-plugin-content-docs{suffix}"),
                    &version,
                ]),
                locale: Some(locale.clone()),
                original: Some(docs.folder.clone()),
                sidebars: None,
                ..docs.clone()
            }));
            all.push(docs);
        }
        all
    }

    /// The key under which a doc's id is kept among the site's routes. No URL can start like it.
    pub fn id_key(&self, id: &str) -> String {
        format!("?{}/{id}", self.folder)
    }

    pub fn describe(
        &self,
        inside: &str,
        page: &Page,
        trailing_slash: bool,
        description: &mut Description,
    ) {
        let frontmatter = &page.frontmatter;
        let keeps_numbers =
            self.keeps_numbers || frontmatter.get("parse_number_prefixes").is(false);
        let plain = |name| {
            if keeps_numbers {
                name
            } else {
                without_number(name)
            }
        };
        let (stem, parent) = (path::stem(inside), path::parent(inside));
        let folder = parent.split('/').map(plain).collect::<Vec<_>>().join("/");
        let id = frontmatter.get("id").text().unwrap_or(plain(stem));
        let is_index = ["index", "readme", path::file_name(parent)]
            .iter()
            .any(|name| name.eq_ignore_ascii_case(stem));
        let (own, is_folder) = match frontmatter.get("slug").text() {
            Some(slug) => (
                url::follow(&format!("{folder}/"), slug),
                slug.ends_with('/'),
            ),
            None if is_index => (folder.clone(), true),
            None => (path::child(&folder, id), false),
        };
        let slash = if is_folder || trailing_slash { "/" } else { "" };
        let locale = self.locale.as_deref().unwrap_or_default();
        description.urls.extend(
            self.routes
                .iter()
                .map(|route| url::of(&[locale, route, &own]) + slash),
        );
        description
            .other_urls
            .push(self.id_key(&path::child(&folder, id)));
        description.needs_no_link = self.locale.is_some()
            || own.is_empty()
            || ["unlisted", "draft"]
                .iter()
                .any(|key| frontmatter.get(key).is(true));
    }

    /// The file that a generator would write to serve this URL, which may be git-ignored.
    pub fn file_for(&self, url: &str) -> Option<String> {
        let rest = self
            .routes
            .iter()
            .find_map(|route| path::within(route, url))
            .filter(|_| self.locale.is_none())?;
        Some(format!("{}.md", path::child(&self.folder, rest)))
    }

    /// `settings` are the sidebars and `_category_` files, where a generated index may set its own slug.
    pub fn add_generated_routes(&self, settings: impl Iterator<Item = Node>, served: &mut Served) {
        for route in &self.routes {
            for name in ["category/*", "tags/*"] {
                served.unknown(
                    &url::of(&[route, name]),
                    "Docusaurus generates these index pages",
                );
            }
        }
        for settings in settings {
            for slug in settings
                .descendants()
                .into_iter()
                .filter_map(|node| node.get("slug").text())
            {
                self.routes
                    .iter()
                    .for_each(|route| served.redirect(&url::of(&[route, slug])));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::without_number;

    #[test]
    fn number_prefixes_drop_but_dates_and_versions_stay() {
        assert_eq!(
            ["01-a", "2 - a", "3_a", "1. a"].map(without_number),
            ["a"; 4]
        );
        for name in ["04-6-a", "2021-11-a", "7.0-a", "404", "2fa", "1-"] {
            assert_eq!(without_number(name), name);
        }
    }
}
