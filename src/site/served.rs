//! The URLs that a site answers without a page: redirects, and routes that only its build knows.

use rustc_hash::FxHashSet;

use super::files::Files;
use super::lookup::Routes;
use super::target::Target;
use super::url;
use crate::data::{self, Node};
use crate::text::{BOM, path};

/// What a link names.
#[derive(Clone, Copy, PartialEq)]
pub enum Named {
    /// A Markdown file.
    Source,
    Url,
}

struct Route {
    pattern: String,
    answer: Target,
}

impl Route {
    fn unknown(pattern: &str, reason: impl Into<String>) -> Self {
        Self {
            pattern: url::of(&[pattern]),
            answer: Target::unknown(reason),
        }
    }
}

#[derive(Default)]
pub struct Served {
    exact: FxHashSet<String>,
    patterns: Vec<Route>,
    /// Routes that a link to a Markdown file never means.
    url_patterns: Vec<Route>,
    /// Something may add routes. It is not believed to add them to folders that hold pages.
    plugin: Option<String>,
}

impl Served {
    /// Starts with the redirects that a host would read from these folders.
    pub fn by_host(files: &dyn Files, folders: &[impl AsRef<str>]) -> Self {
        let mut folders: Vec<&str> = folders
            .iter()
            .map(AsRef::as_ref)
            .flat_map(|folder| path::ancestors(folder).chain([folder]))
            .collect();
        folders.sort_unstable();
        folders.dedup();
        let mut served = Self::default();
        for folder in folders {
            if let Some(list) = files.read(&path::child(folder, "_redirects")) {
                served.redirect_list(&list);
            }
            let netlify = read_data(files, &path::child(folder, "netlify.toml"));
            for rule in netlify.get("redirects").items() {
                if !rule.get("status").text().is_some_and(is_gone) {
                    served.redirects([rule], "from");
                }
            }
            let vercel = read_data(files, &path::child(folder, "vercel.json"));
            served.redirects(vercel.get("redirects").items(), "source");
            served.redirects(vercel.get("rewrites").items(), "source");
        }
        served
    }

    /// Each line holds a source, a destination and perhaps a status.
    fn redirect_list(&mut self, list: &str) {
        for line in list.lines() {
            let words: Vec<&str> = line.trim_start_matches(BOM).split_whitespace().collect();
            let [source, rest @ ..] = words.as_slice() else {
                continue;
            };
            if source.starts_with('/') && !rest.is_empty() && !rest.iter().copied().any(is_gone) {
                self.redirect(source);
            }
        }
    }

    /// Redirects from the URLs that each rule has under `key`.
    pub fn redirects<'a>(&mut self, rules: impl IntoIterator<Item = &'a Node>, key: &str) {
        for source in rules.into_iter().flat_map(|rule| rule.get(key).texts()) {
            self.redirect(source);
        }
    }

    pub fn redirect(&mut self, source: &str) {
        let path = source.split(['#', '?']).next().unwrap_or_default();
        let source = url::of(&[&url::decoded(path)]);
        if !source.split('/').any(is_wild) {
            self.exact.insert(source);
        } else if source.split('/').any(|segment| !is_wild(segment)) {
            // A rule for every URL is a fallback, and would hide every broken link.
            self.patterns.push(Route {
                pattern: source,
                answer: Target::Exists,
            });
        }
    }

    pub fn unknown(&mut self, pattern: &str, reason: impl Into<String>) {
        self.patterns.push(Route::unknown(pattern, reason));
    }

    pub fn unknown_unless_source(&mut self, pattern: &str, reason: &str) {
        self.url_patterns.push(Route::unknown(pattern, reason));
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
        const KEYS: [&str; 5] = ["base", "prefix", "output", "route", "routeBasePath"];
        for entry in options.descendants().into_iter().flat_map(Node::entries) {
            let Some(route) = entry.node.text() else {
                continue;
            };
            if KEYS.contains(&entry.key.as_str()) && route.contains(char::is_alphanumeric) {
                self.unknown_unless_source(
                    &format!("{route}/*"),
                    "a plugin makes the routes there",
                );
            }
        }
    }

    pub fn answer(&self, url: &str, named: Named, routes: &Routes) -> Option<Target> {
        if self.exact.contains(url) || self.exact.contains(url::without_html(url)) {
            return Some(Target::Exists);
        }
        let url_patterns = match named {
            Named::Source => &[],
            Named::Url => self.url_patterns.as_slice(),
        };
        let mut patterns = self.patterns.iter().chain(url_patterns);
        if let Some(route) = patterns.find(|route| matches(&route.pattern, url)) {
            return Some(route.answer.clone());
        }
        let folder = path::parent(url);
        let is_among_pages =
            routes.has_folder(folder) && (named == Named::Source || !folder.is_empty());
        if is_among_pages {
            return None;
        }
        self.plugin.clone().map(Target::Unknown)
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
        assert_eq!(
            served.answer("gone", Named::Source, &Routes::default()),
            None
        );
    }
}
