//! Follows a link in a Jekyll site: as a source file, or as a URL.

use super::routes::{OtherPages, is_written};
use super::settings::{Settings, Source};
use crate::page::LinkKind;
use crate::site::lookup::Lookup;
use crate::site::target::{Request, Target};
use crate::site::{plain, url};
use crate::text::path;

pub struct Links<'a> {
    pub settings: &'a Settings,
    pub other_pages: &'a OtherPages,
    pub lookup: &'a Lookup<'a>,
}

impl Links<'_> {
    pub fn resolve(&self, request: Request) -> Target {
        if request.kind == LinkKind::LiteralReference {
            return self.by_tag(request.path);
        }
        let mut target = self.by_url(request);
        if request.is_markdown() {
            target = self.by_source(request).or(|| target);
        }
        if self.settings.is_mostly_read_on_github || path::is_repository_page(request.from) {
            target = target.or(|| self.as_on_github(request));
        }
        target
    }

    pub fn only_tolerates(&self, request: Request, file: &str) -> bool {
        if request.kind == LinkKind::LiteralReference {
            // Jekyll 4 finds no page for a `link` tag that starts with a slash.
            return request.is_rooted() && path::is_page(file);
        }
        let is_built = request.from_url.is_some() && !path::is_repository_page(request.from);
        let is_at_url = !path::is_page(request.path)
            && self.by_url(request).files().iter().any(|it| it == file);
        // The plugin decodes a path as a form's value, where `+` is a space.
        let is_rewritten = self.settings.rewrites_source_links && !request.path.contains('+');
        is_built && !is_at_url && !is_rewritten
    }

    /// `link` names a file from the source folder, and `post_url` a post without its extension.
    fn by_tag(&self, name: &str) -> Target {
        let Settings { root, .. } = self.settings;
        let collections = path::child(root, self.settings.collections_folder());
        let starts = [root, &collections];
        let files = starts.iter().filter_map(|start| path::join(start, name));
        let is_dated = path::file_name(name).starts_with(|c: char| c.is_ascii_digit());
        let target = self.lookup.file(files);
        if !is_dated || path::is_page(name) {
            return target.or_unknown_if(self.may_be_themed(name), THEME_MAY_SUPPLY_IT);
        }
        target.or(|| self.post(path::file_name(name)))
    }

    fn post(&self, stem: &str) -> Target {
        let is_post = |file: &&str| {
            path::within(&self.settings.root, file)
                .is_some_and(|inside| matches!(self.settings.source(inside), Source::Post { .. }))
        };
        ["md", "markdown", "html", "adoc", "textile"]
            .iter()
            .flat_map(|extension| self.lookup.ending_with(&format!("{stem}.{extension}")))
            .find(is_post)
            .map_or_else(Target::missing, |file| Target::File(file.to_owned()))
    }

    /// GitHub Pages rewrites a Markdown link that names a source file.
    fn by_source(&self, request: Request) -> Target {
        let root = &self.settings.root;
        let start = if request.is_rooted() {
            root
        } else {
            path::parent(request.from)
        };
        let target = self.lookup.file(path::join(start, request.path));
        let is_read = |file: &String| {
            path::within(root, file).is_some_and(|inside| self.settings.reads(inside))
        };
        if target.files().iter().all(is_read) {
            return target;
        }
        Target::missing_with_help(
            "Jekyll does not publish that file, so link to it by its full address",
        )
    }

    fn as_on_github(&self, request: Request) -> Target {
        match plain::resolve(request, self.lookup) {
            Target::Missing(_) => Target::missing(),
            target => target,
        }
    }

    fn by_url(&self, request: Request) -> Target {
        let base = &self.settings.base;
        let address = if request.is_rooted() {
            url::follow("", request.path)
        } else if let Some(from) = request.from_url {
            url::follow(&format!("{base}/{from}"), request.path)
        } else {
            return Target::unknown(url::NO_OWN_URL);
        };
        let is_folder = matches!(path::file_name(request.path), "" | "." | "..");
        let is_source = path::is_page(request.path);
        let Some(own) = url::without_base(base, &address) else {
            return Target::missing().or_unknown_if(
                !is_source,
                "it is outside `baseurl`, where the host may serve other sites",
            );
        };
        let target = self
            .find(own, is_folder)
            .or_unknown_if(self.may_be_themed(own), THEME_MAY_SUPPLY_IT)
            .at_url(own);
        if !target.is_missing() || !request.is_rooted() || !base.is_empty() || self.is_known(own) {
            return target;
        }
        // GitHub Pages sets `baseurl` to the name of the repository, and serves each under its owner's site.
        let below_repository = own.split_once('/').map(|(_, rest)| rest);
        let is_project =
            below_repository.is_some_and(|rest| !self.find(rest, is_folder).is_missing());
        let host = self.settings.config.get("url").text().unwrap_or_default();
        target.or_unknown_if(
            is_project || host.contains(".github.io") && !is_source,
            "its first folder may be a repository that GitHub Pages serves",
        )
    }

    /// Whether the site has anything under the first segment of this URL.
    fn is_known(&self, url: &str) -> bool {
        let first = path::first_segment(url);
        let folder = path::child(&self.settings.root, first);
        self.lookup.routes.has_folder(first) || self.lookup.files.is_folder(&folder)
    }

    fn find(&self, url: &str, is_folder: bool) -> Target {
        let route = match path::file_name(url) {
            "index" | "index.html" => path::parent(url),
            _ => url,
        };
        let mut target = self.lookup.route(route);
        if !is_folder {
            // Hosts serve `a.html` as `a` too.
            target = target.or(|| self.lookup.route(&format!("{url}.html")));
        }
        target.or(|| self.copied(url)).or(|| {
            let page = self.other_pages.at(url, self.settings, self.lookup.files);
            self.lookup.file(page.map(str::to_owned))
        })
    }

    /// A file that is copied or compiled to this URL.
    fn copied(&self, url: &str) -> Target {
        let Settings { root, .. } = self.settings;
        let file = path::child(root, url);
        let compiled = match path::extension(url) {
            Some("css") => &["scss", "sass"][..],
            Some("js") => &["coffee"],
            _ => &[],
        };
        let stem = path::without_extension(&file);
        let target = self.lookup.asset(std::slice::from_ref(root), url).or(|| {
            self.lookup
                .file(compiled.iter().map(|it| format!("{stem}.{it}")))
        });
        match &target {
            // A source that has frontmatter is not copied. It takes a Markdown link to name it.
            Target::File(_) if path::is_page(url) => Target::missing(),
            Target::File(_) if !self.settings.reads(url) => Target::missing(),
            _ => target.or(|| self.in_collection(url)),
        }
    }

    /// A collection's other files are copied to where its pattern puts them, which ends as their path does.
    fn in_collection(&self, url: &str) -> Target {
        if path::is_page(url) {
            return Target::missing();
        }
        let is_copied_there = |file: &&str| {
            let inside = path::within(&self.settings.root, file).unwrap_or_default();
            let source = self.settings.source(inside);
            let Source::Document { collection, below } = source else {
                return false;
            };
            let keys = ["collections", collection, "permalink"];
            let is_there = match self.settings.config.at(&keys).text() {
                Some(pattern) => !pattern.contains(":path") || url.ends_with(below),
                None => url == path::child(collection, below),
            };
            is_there && is_written(self.settings, source)
        };
        let mut namesakes = self.lookup.ending_with(path::file_name(url));
        namesakes
            .find(is_copied_there)
            .map_or_else(Target::missing, |file| Target::File(file.to_owned()))
    }

    /// A theme brings its own `assets`, which seldom share a folder with the site's.
    fn may_be_themed(&self, url: &str) -> bool {
        let has_theme = ["theme", "remote_theme"]
            .iter()
            .any(|key| self.settings.config.get(key).text().is_some());
        let folder = path::child(&self.settings.root, path::parent(url));
        has_theme
            && path::first_segment(url.trim_start_matches('/')) == "assets"
            && (path::has_extension(url, &["css", "js"]) || !self.lookup.files.is_folder(&folder))
    }
}

const THEME_MAY_SUPPLY_IT: &str = "the site's theme may supply it";
