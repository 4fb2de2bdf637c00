//! The URLs that a site answers without a page: redirects, and routes that only its build knows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalogue::Catalogue;
use super::files::Files;
use super::reach::{Miss, Reach, SiteDoubt};
use super::setup::{UnreadableSettings, read_settings};
use super::target::Target;
use super::url_patterns::{UrlPatterns, is_wild};
use super::{Cause, url};
use crate::data::{self, Node};
use crate::site::Destination;
use crate::text::{path, without_bom};

#[derive(Default)]
pub struct Served {
    exact: FxHashSet<String>,
    /// For those of `exact` that lead to one rooted path of the site.
    destinations: FxHashMap<String, String>,
    redirects: UrlPatterns<()>,
    doubts_by_url: UrlPatterns<SiteDoubt>,
    doubts: Vec<SiteDoubt>,
    /// Where a host would look for its files of redirects.
    pub(super) host_folders: Vec<String>,
    pub(super) unreadable: Vec<UnreadableSettings>,
}

impl Served {
    /// Reads YAML, TOML or JSON that may add URLs. One that is absent or blank adds none.
    pub fn read(&mut self, files: &dyn Files, file: &str) -> Node {
        if !files.is_file(file)
            || files
                .read(file)
                .is_some_and(|text| without_bom(&text).trim().is_empty())
        {
            return data::NULL.clone();
        }
        read_settings(files, file).unwrap_or_else(|cause| {
            self.unreadable(file, &cause);
            data::NULL.clone()
        })
    }

    /// Reports a file that may add any URL.
    pub fn unreadable(&mut self, file: &str, cause: &str) {
        self.unreadable.push(UnreadableSettings {
            file: file.to_owned(),
            cause: format!("{cause}; until it can be read, no missing URL of its site blocks"),
        });
        let reach = &[Reach::Routes, Reach::Sources, Reach::StaticFiles];
        self.doubt_under("*", reach, format!("{file} could not be read"));
    }

    /// Redirects from the URLs that each rule has under `key`.
    pub fn redirects<'a>(&mut self, rules: impl IntoIterator<Item = &'a Node>, key: &str) {
        for rule in rules {
            // With status 200, a host may answer from a function.
            let is_plain = rule.get("status").text() != Some("200")
                && ["has", "conditions"]
                    .iter()
                    .all(|key| rule.get(key).is_null());
            let destination = rule
                .get("to")
                .text()
                .or(rule.get("destination").text())
                .filter(|_| is_plain);
            for source in rule.get(key).texts() {
                self.redirect_to(source, destination.unwrap_or_default());
            }
        }
    }

    pub fn redirect_to(&mut self, source: &str, destination: &str) {
        let path = Destination::parse(destination).map_or("", |it| it.path);
        let known = url::of(&[&url::decoded(source)]);
        if path.starts_with('/')
            && !is_wild(path)
            && !is_wild(source)
            && !self.exact.contains(&known)
        {
            self.destinations
                .insert(known, url::decoded(path).into_owned());
        }
        self.redirect(source);
    }

    pub(super) fn destination_of(&self, url: &str) -> Option<&str> {
        self.destinations.get(url).map(String::as_str)
    }

    pub fn redirect(&mut self, source: &str) {
        // A rule for one fragment leaves the rest of its page where it was.
        if source.contains('#') {
            return;
        }
        let path = source.split('?').next().unwrap_or_default();
        let source = url::of(&[&url::decoded(path)]);
        if !source.split('/').any(is_wild) {
            self.exact.insert(source);
        } else if source.split('/').any(|segment| !is_wild(segment)) {
            // A rule for every URL is a fallback, and would hide every broken link.
            self.redirects.add(&source, ());
        }
    }

    /// Like `Setup::doubt`, for what is found out late. It cannot reach anchors.
    pub fn doubt(&mut self, reach: &'static [Reach], reason: impl Into<String>) {
        SiteDoubt::new(reach, reason).add_to(&mut self.doubts);
    }

    /// The same, for the URLs that match a pattern.
    pub fn doubt_under(
        &mut self,
        pattern: &str,
        reach: &'static [Reach],
        reason: impl Into<String>,
    ) {
        let doubt = SiteDoubt::new(reach, reason);
        self.doubts_by_url.add(&url::of(&[pattern]), doubt);
    }

    /// Like `Setup::review_names`, for what is found out late.
    pub fn review_names<'a>(
        &mut self,
        catalogue: &Catalogue,
        names: impl IntoIterator<Item = &'a str>,
    ) {
        for doubt in names.into_iter().filter_map(|name| catalogue.doubt(name)) {
            doubt.add_to(&mut self.doubts);
        }
    }

    /// The build makes pages there, which a link may also name as Markdown files.
    pub fn unknown(&mut self, pattern: &str, reason: impl Into<String>) {
        self.doubt_under(pattern, &[Reach::Routes, Reach::Sources], reason);
    }

    /// The build makes routes there.
    pub fn unknown_unless_source(&mut self, pattern: &str, reason: &str) {
        self.doubt_under(pattern, &[Reach::Routes], reason);
    }

    /// Files that generators and their usual plugins write beside the pages.
    pub fn build_products(&mut self, base: &str) {
        const NAMES: &str = "sitemap* robots.txt llms.txt llms-* rss.xml atom.xml feed feed/* \
            feed.xml feed.json feed.rss feed.atom feed_* 404 404.html";
        for name in NAMES.split(' ') {
            self.unknown_unless_source(&url::of(&[base, name]), "the build may write it");
        }
    }

    pub fn plugin(&mut self, name: &str) {
        self.doubt(&[Reach::NewRoutes], format!("{name} may add this route"));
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

    pub(super) fn has_doubts(&self) -> bool {
        !self.doubts.is_empty()
    }

    pub(super) fn has_redirects(&self) -> bool {
        !self.exact.is_empty()
    }

    /// Whether a redirect names this very URL, with no wildcard.
    pub(super) fn names(&self, url: &str) -> bool {
        self.exact.contains(url) || self.exact.contains(url::without_html(url))
    }

    fn has_redirect(&self, url: &str) -> bool {
        // A wildcard passes the name of a source file on, to where it is no page either.
        self.names(url) || !path::is_page(url) && self.redirects.matching(url).next().is_some()
    }

    pub fn answer(&self, miss: &Miss) -> Option<Target> {
        if miss.url().is_some_and(|url| self.has_redirect(url)) {
            return Some(Target::Exists);
        }
        let urls = miss
            .url()
            .into_iter()
            .flat_map(|url| [url, url::without_html(url)]);
        let by_url = urls.flat_map(|url| self.doubts_by_url.matching(url));
        if let Some(doubt) = by_url.into_iter().find(|doubt| doubt.covers(miss)) {
            return Some(Target::Unknown(Cause::supplied(&doubt.reason)));
        }
        let doubt = self.doubts.iter().find(|doubt| doubt.covers(miss))?;
        Some(Target::unknown(&doubt.reason))
    }
}

/// A data file that is absent or malformed is read as empty.
pub fn read_data(files: &dyn Files, file: &str) -> Node {
    read_settings(files, file).unwrap_or_else(|_| data::NULL.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_of_everything_proves_nothing() {
        let mut served = Served::default();
        served.redirect("/*");
        served.redirect("/old/*");
        assert!(!served.has_redirect("gone"));
        assert!(served.has_redirect("old/gone"));
    }
}
