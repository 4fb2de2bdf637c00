//! How a site is told to keep a moved page's old URL working.

use super::files::Files;
use crate::text::path;

/// URLs here start with `/` and leave out the site's base. Files are named from the content folder.
pub struct MovedPage<'a> {
    pub old_url: String,
    pub new_url: String,
    pub old_file: &'a str,
    pub new_file: &'a str,
}

pub enum Redirect {
    /// An item of a list in the page's own frontmatter.
    Field { key: &'static str, value: String },
    /// An item under `key`, at any depth of a file of settings.
    Setting {
        file: String,
        key: &'static str,
        item: Item,
    },
    /// Lines for the end of a file.
    Lines { file: String, text: String },
}

pub enum Item {
    /// Of a map.
    Pair { from: String, to: String },
    /// Of a list: a map of these two fields.
    Rule([(&'static str, String); 2]),
}

impl MovedPage<'_> {
    pub(super) fn in_field(&self, key: &'static str) -> Redirect {
        let value = self.old_url.clone();
        Redirect::Field { key, value }
    }

    pub(super) fn in_list(&self, file: &str, [from, to]: [&'static str; 2]) -> Redirect {
        Redirect::Setting {
            file: file.to_owned(),
            key: "redirects",
            item: Item::Rule([(from, self.old_url.clone()), (to, self.new_url.clone())]),
        }
    }

    /// In a file that the site's host already reads. `folders` may hold one.
    pub(super) fn at_host(&self, folders: &[String], files: &dyn Files) -> Option<Redirect> {
        let find = |name: &str| {
            let mut places = folders.iter().map(|folder| path::child(folder, name));
            places.find(|file| files.is_file(file))
        };
        let Self {
            old_url, new_url, ..
        } = self;
        if let Some(file) = find("_redirects") {
            let [from, to] = [old_url, new_url].map(|url| url.replace(' ', "%20"));
            let text = format!("{from} {to} 301");
            return Some(Redirect::Lines { file, text });
        }
        if let Some(file) = find("netlify.toml") {
            let [from, to] = [old_url, new_url].map(|url| serde_json::json!(url));
            let text = format!("\n[[redirects]]\nfrom = {from}\nto = {to}");
            return Some(Redirect::Lines { file, text });
        }
        Some(self.in_list(&find("vercel.json")?, ["source", "destination"]))
    }
}
