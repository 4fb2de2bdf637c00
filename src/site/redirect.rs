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

/// Where and how a site keeps a redirect.
pub enum Redirect {
    /// An item of a list in the page's own frontmatter.
    Field { key: &'static str, value: String },
    /// An item under `key`, at any depth of a file of settings.
    Setting {
        file: String,
        key: &'static str,
        item: Item,
    },
    /// Lines that go before the first line that opens with `before`, since a host takes the first rule that matches.
    Lines {
        file: String,
        text: String,
        before: &'static str,
    },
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
    pub(super) fn at_host(
        &self,
        base: &str,
        folders: &[String],
        files: &dyn Files,
    ) -> Option<Redirect> {
        let find = |name: &str| {
            let mut places = folders.iter().map(|folder| path::child(folder, name));
            places.find(|file| files.is_file(file))
        };
        // Hosts compare the path as a browser sends it, and give these marks a meaning in a source.
        const ENCODED: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS
            .add(b' ')
            .add(b'"')
            .add(b'#')
            .add(b'%')
            .add(b'<')
            .add(b'>')
            .add(b'?')
            .add(b'`')
            .add(b'{')
            .add(b'}');
        let at_host = |url: &str| {
            percent_encoding::utf8_percent_encode(
                &format!("/{}", path::child(base, url.trim_start_matches('/'))),
                ENCODED,
            )
            .to_string()
        };
        let [from, to] = [&self.old_url, &self.new_url].map(|url| at_host(url));
        if let Some(file) = find("_redirects") {
            return Some(Redirect::Lines {
                file,
                text: format!("{from} {to} 301"),
                before: "/",
            });
        } else if let Some(file) = find("netlify.toml") {
            let text = format!("[[redirects]]\nfrom = \"{from}\"\nto = \"{to}\"\n");
            return Some(Redirect::Lines {
                file,
                text,
                before: "[[redirects]]",
            });
        }
        // A source is a pattern of path-to-regexp: https://vercel.com/docs/project-configuration#redirects.
        let source: String = from
            .chars()
            .flat_map(|c| ":()*+".contains(c).then_some('\\').into_iter().chain([c]))
            .collect();
        Some(Redirect::Setting {
            file: find("vercel.json")?,
            key: "redirects",
            item: Item::Rule([("source", source), ("destination", to)]),
        })
    }
}
