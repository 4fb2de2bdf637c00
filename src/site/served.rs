//! The URLs that a site answers without a page: redirects, and routes that only its build knows.

use rustc_hash::FxHashSet;

use super::{Files, Routes, Target, url};
use crate::data::{self, Node};
use crate::text::path;

#[derive(Default)]
pub struct Served {
    exact: FxHashSet<String>,
    patterns: Vec<(String, Target)>,
    /// Routes that a link to a Markdown file never means.
    url_patterns: Vec<(String, Target)>,
    /// Something may add routes. It is not believed to add them to folders that hold pages.
    plugin: Option<String>,
}

impl Served {
    /// Starts with the redirects that a host would read from these folders.
    pub fn by_host(files: &dyn Files, folders: &[&str]) -> Self {
        let mut served = Self::default();
        let mut folders: Vec<&str> = folders
            .iter()
            .flat_map(|folder| path::ancestors(folder).chain([*folder]))
            .collect();
        folders.sort_unstable();
        folders.dedup();
        for folder in folders {
            for line in files
                .read(&path::child(folder, "_redirects"))
                .unwrap_or_default()
                .lines()
            {
                let words: Vec<&str> = line
                    .trim_start_matches(crate::text::BOM)
                    .split_whitespace()
                    .collect();
                if words.len() > 1
                    && words[0].starts_with('/')
                    && !words[1..].iter().any(|word| is_gone(word))
                {
                    served.redirect(words[0]);
                }
            }
            let netlify = read_data(files, &path::child(folder, "netlify.toml"));
            let rules = netlify.get("redirects").items().iter();
            served.redirects(
                rules.filter(|rule| !rule.get("status").text().is_some_and(is_gone)),
                "from",
            );
            let vercel = read_data(files, &path::child(folder, "vercel.json"));
            served.redirects(
                vercel
                    .get("redirects")
                    .items()
                    .iter()
                    .chain(vercel.get("rewrites").items()),
                "source",
            );
        }
        served
    }

    pub fn redirects<'a>(&mut self, rules: impl IntoIterator<Item = &'a Node>, key: &str) {
        for rule in rules {
            rule.get(key)
                .texts()
                .for_each(|source| self.redirect(source));
        }
    }

    pub fn redirect(&mut self, source: &str) {
        let source = url::of(&[&url::decoded(
            source.split(['#', '?']).next().unwrap_or_default(),
        )]);
        if !source.split('/').any(is_wild) {
            self.exact.insert(source);
        } else if source.split('/').any(|segment| !is_wild(segment)) {
            // A rule for every URL is a fallback, and would hide every broken link.
            self.patterns.push((source, Target::Exists));
        }
    }

    pub fn unknown(&mut self, pattern: &str, reason: impl Into<String>) {
        self.patterns
            .push((url::of(&[pattern]), Target::unknown(reason)));
    }

    pub fn unknown_unless_source(&mut self, pattern: &str, reason: &str) {
        self.url_patterns
            .push((url::of(&[pattern]), Target::unknown(reason)));
    }

    /// Files that generators and their usual plugins write beside the pages.
    pub fn build_products(&mut self, base: &str) {
        for name in [
            "sitemap*",
            "robots.txt",
            "llms.txt",
            "llms-*",
            "rss.xml",
            "atom.xml",
            "feed*",
            "404",
            "404.html",
        ] {
            self.unknown(&url::of(&[base, name]), "the build may write it");
        }
    }

    pub fn plugin(&mut self, name: &str) {
        self.plugin
            .get_or_insert_with(|| format!("{name} may add this route"));
    }

    /// The routes at which a plugin's options mount it, even among pages.
    pub fn mounts(&mut self, options: &Node) {
        let entries = options.descendants().into_iter().flat_map(Node::entries);
        let named = entries.filter(|entry| {
            ["base", "prefix", "output", "route", "routeBasePath"].contains(&entry.key.as_str())
        });
        for route in named
            .filter_map(|entry| entry.node.text())
            .filter(|route| route.contains(char::is_alphanumeric))
        {
            self.unknown_unless_source(&format!("{route}/*"), "a plugin makes the routes there");
        }
    }

    pub fn answer(&self, url: &str, names_source: bool, routes: &Routes) -> Option<Target> {
        if self.exact.contains(url) || self.exact.contains(url::without_html(url)) {
            return Some(Target::Exists);
        }
        let folder = path::parent(url);
        let is_among_pages = routes.has_folder(folder) && (names_source || !folder.is_empty());
        let matching = self
            .patterns
            .iter()
            .chain(self.url_patterns.iter().filter(|_| !names_source))
            .find(|(pattern, _)| matches(pattern, url));
        let by_plugin = || {
            self.plugin
                .clone()
                .filter(|_| !is_among_pages)
                .map(Target::Unknown)
        };
        matching
            .map(|(_, answer)| answer.clone())
            .or_else(by_plugin)
    }
}

/// A data file that is absent or malformed is read as empty.
pub fn read_data(files: &dyn Files, file: &str) -> Node {
    files
        .read(file)
        .and_then(|source| data::parse_file(file, &source).ok())
        .unwrap_or_else(|| data::NULL.clone())
}

fn is_gone(status: &str) -> bool {
    matches!(status.trim_end_matches('!'), "404" | "410")
}

const WILD: [char; 4] = [':', '*', '[', '('];

fn is_wild(segment: &str) -> bool {
    segment.contains(WILD)
}

/// `:name` and `[name]` match one segment. `*`, `:name*`, `:name+`, `[...name]` and `(…)` match the rest.
fn matches(pattern: &str, url: &str) -> bool {
    let mut segments = url.split('/');
    for part in pattern.split('/') {
        let segment = segments.next();
        let Some(wild) = part.find(WILD) else {
            if segment != Some(part) {
                return false;
            }
            continue;
        };
        if !segment.unwrap_or_default().starts_with(&part[..wild]) {
            return false;
        }
        if part[wild..].contains(['*', '+', '(']) || part.contains("[...") {
            return true;
        }
        if segment.is_none() {
            return false;
        }
    }
    segments.next().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_one_segment_or_the_rest() {
        assert!(
            matches("old/:slug*", "old/a/b")
                && matches("old/*", "old")
                && matches("old/v-*", "old/v-2/a")
        );
        assert!(matches("old/:slug", "old/a") && matches("[lang]/about", "ja/about"));
        assert!(
            !matches("old/:slug", "old/a/b")
                && !matches("old/:slug", "old")
                && !matches("old/*", "older")
        );
    }

    #[test]
    fn a_redirect_of_everything_proves_nothing() {
        let mut served = Served::default();
        served.redirect("/*");
        assert_eq!(served.answer("gone", true, &Routes::default()), None);
    }
}
