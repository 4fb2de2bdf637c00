//! One folder of Docusaurus docs: a version of a plugin instance, in one language.

use globset::GlobSet;

use crate::data::{Node, Value};
use crate::page::Page;
use crate::site::description::Description;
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
    pub routes: Vec<String>,
    /// Where a language keeps its translation of these docs, inside its own folder.
    pub folder_in_locale: String,
    pub keeps_numbers: bool,
    /// The folder of its tag pages.
    pub tags: String,
    /// `None` for the default, which is what starts with `_`.
    pub excluded: Option<GlobSet>,
    pub slash: TrailingSlash,
}

/// The `trailingSlash` setting.
#[derive(Clone, Copy, PartialEq)]
pub enum TrailingSlash {
    Always,
    Never,
    /// Only after a folder's own page.
    Unset,
}

impl TrailingSlash {
    pub fn of(config: &Node) -> Self {
        match config.get("trailingSlash").value {
            Value::Bool(true) => Self::Always,
            Value::Bool(false) => Self::Never,
            _ => Self::Unset,
        }
    }

    pub fn after(self, is_folder: bool) -> &'static str {
        match self {
            Self::Always => "/",
            Self::Unset if is_folder => "/",
            Self::Unset | Self::Never => "",
        }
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
    pub fn translated(&self, translations: &str, locale: &str) -> Self {
        Self {
            folder: url::of(&[translations, locale, &self.folder_in_locale]),
            locale: Some(locale.to_owned()),
            original: Some(self.folder.clone()),
            sidebars: None,
            ..self.clone()
        }
    }

    /// The key under which a doc's id is kept among the site's routes. No URL can start like it.
    pub fn id_key(&self, id: &str) -> String {
        format!("?{}/{id}", self.folder)
    }

    pub fn describe(&self, inside: &str, page: &Page, description: &mut Description) {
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
        let slash = self.slash.after(is_folder);
        let locale = self.locale.as_deref().unwrap_or_default();
        description.urls.extend(
            self.routes
                .iter()
                .map(|route| url::of(&[locale, route, &own]) + slash),
        );
        description
            .other_urls
            .push(self.id_key(&path::child(&folder, id)));
        description.needs_no_link =
            self.locale.is_some() || own.is_empty() || frontmatter.get("unlisted").is(true);
    }

    /// The files that a tool would write to serve this URL, which may be git-ignored.
    pub fn files_for(&self, url: &str) -> Vec<String> {
        let mut routes = self.routes.iter();
        let rest = routes.find_map(|route| url::without_base(route, url));
        let (Some(rest), None) = (rest, &self.locale) else {
            return Vec::new();
        };
        let stem = path::child(&self.folder, rest);
        let endings = [".md", ".mdx", "/index.md", "/index.mdx", ".api.mdx"];
        endings.map(|ending| format!("{stem}{ending}")).into()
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
