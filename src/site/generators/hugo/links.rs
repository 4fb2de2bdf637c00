//! Follows a link in a Hugo site: as a URL, or as a render hook would.

use std::sync::OnceLock;

use super::config::at;
use super::pages::{self, Pages};
use super::routes::HANDED_DOWN;
use super::settings::Settings;
use crate::page::LinkKind;
use crate::site::lookup::Lookup;
use crate::site::target::{Request, Target};
use crate::site::url;
use crate::text::path;

pub struct Links<'a> {
    pub settings: &'a Settings,
    pub pages: &'a OnceLock<Pages>,
    pub lookup: &'a Lookup<'a>,
}

/// A hook reads such a path from the page's folder, and a browser from its URL.
fn only_climbs(request: Request) -> bool {
    !request.is_rooted()
        && path::segments(request.path).all(|step| matches!(step, "." | ".." | "index.html"))
}

impl Links<'_> {
    pub fn resolve(&self, request: Request) -> Target {
        let target = self.find_target(request);
        if !target.files().is_empty() && target.files().iter().all(|it| self.is_in_bundle(it)) {
            return Target::unknown(
                "that page lies in another's bundle, so Hugo does not publish it",
            );
        }
        target
    }

    pub fn only_tolerates(&self, request: Request, file: &str) -> bool {
        if request.kind != LinkKind::Reference && !path::is_page(request.path) {
            return self.only_tolerates_url(request, file);
        }
        let (Some(from), Some(to)) = (self.settings.place(request.from), self.settings.place(file))
        else {
            return false;
        };
        // Hugo looks among the pages of one language, and takes a language's suffix only before the extension.
        let ends_in_language =
            path::extension(request.path).is_some_and(|it| self.settings.is_language(it));
        let start = if request.is_rooted() {
            ""
        } else {
            path::parent(&from.logical)
        };
        let spelt =
            path::join(start, request.path).map(|logical| pages::key(self.settings, &logical));
        // Without a hook, a link to a source file is built as it is written.
        request.is_markdown() && !self.settings.may_have_hooks
            || from.language != to.language
            || ends_in_language
            || spelt != Some(pages::key(self.settings, &to.logical))
    }

    fn only_tolerates_url(&self, request: Request, file: &str) -> bool {
        if !path::is_page(file) && self.bundle_of(file).is_some() {
            // It is published below its page's URL, which need not be its folder's name.
            let url = url::requested(request).unwrap_or_default();
            let unbased = url::without_base(&self.settings.base, &url).unwrap_or(&url);
            return self
                .in_bundle(&url)
                .or(|| self.in_bundle(unbased))
                .is_missing();
        }
        self.settings.may_have_hooks && request.is_markdown() && only_climbs(request)
            || self.by_url(request).is_missing()
    }

    /// The nearest folder above a file that has a front page, unless that is the home page.
    fn bundle_of<'f>(&self, file: &'f str) -> Option<&'f str> {
        let depth = self.settings.place(file)?.logical.matches('/').count();
        let has_front_page = |folder: &&str| {
            ["index.md", "_index.md"]
                .iter()
                .any(|name| self.lookup.files.is_file(&path::child(folder, name)))
        };
        path::ancestors(file).take(depth).find(has_front_page)
    }

    /// Whether a page lies beside or below an `index.md` that is not its own.
    fn is_in_bundle(&self, file: &str) -> bool {
        if !path::is_page(file) || path::file_name(file).starts_with("index.") {
            return false;
        }
        let Some(place) = self.settings.place(file) else {
            return false;
        };
        let mut folders = path::ancestors(file).take(place.logical.matches('/').count());
        folders.any(|folder| self.lookup.files.is_file(&path::child(folder, "index.md")))
    }

    fn find_target(&self, request: Request) -> Target {
        if request.kind == LinkKind::Reference {
            return self.by_path(request);
        }
        let names_source = path::is_page(request.path);
        let target = if request.is_markdown() && names_source {
            self.by_hook(request).or(|| self.static_source(request))
        } else if request.is_markdown() && self.settings.may_have_hooks {
            self.by_url_or_hook(request)
        } else {
            self.by_url(request)
        };
        let is_hooked = match request.kind {
            LinkKind::Markdown => self.settings.has_link_hook,
            LinkKind::Image => self.settings.has_image_hook,
            _ => false,
        };
        let is_trusted = self.settings.trusts_hooks && (request.is_rooted() || names_source);
        target.or_unknown_if(
            is_hooked && !is_trusted,
            "the site's render hook may rewrite it",
        )
    }

    /// A hook prefers the page in the linking page's language to the one at that URL.
    fn by_url_or_hook(&self, request: Request) -> Target {
        let target = self.by_url(request);
        if (self.settings.languages.len() > 1 || only_climbs(request))
            && let Target::File(served) = &target
        {
            match self.by_hook(request) {
                Target::File(own) if own != *served => {
                    return Target::OneOf(vec![served.clone(), own]);
                }
                Target::Exists => return Target::Exists,
                _ => {}
            }
        }
        target.or(|| self.by_hook(request))
    }

    fn pages(&self) -> &Pages {
        self.pages
            .get_or_init(|| Pages::list(self.settings, self.lookup.files))
    }

    /// A Markdown file that is served as it is.
    fn static_source(&self, request: Request) -> Target {
        let files = url::requested(request).map(|url| self.static_file(&url));
        files.unwrap_or_else(Target::missing)
    }

    fn static_file(&self, url: &str) -> Target {
        let mounts = self.settings.static_mounts.iter();
        let mounted = mounts
            .filter_map(|mount| Some(path::child(&mount.source, path::within(&mount.url, url)?)));
        self.lookup
            .asset(&self.settings.statics, url)
            .or(|| self.lookup.file(mounted))
    }

    fn is_handed_down(&self, url: &str) -> bool {
        let has_pattern = |folder| {
            !self
                .lookup
                .routes
                .pages_at(&path::child(folder, HANDED_DOWN))
                .is_empty()
        };
        path::ancestors(url).any(has_pattern)
    }

    fn by_url(&self, request: Request) -> Target {
        const CASCADE: &str = "a section's `cascade` sets the URLs there";
        let Some(url) = url::requested(request) else {
            return self
                .lookup
                .beside(request)
                .or(|| Target::unknown(url::NO_OWN_URL));
        };
        let mut target = self.find(&url);
        if target.is_missing() {
            let start = if request.is_rooted() {
                None
            } else {
                request.from_url
            };
            let may_be_moved =
                self.is_handed_down(&url) || start.is_some_and(|url| self.is_handed_down(url));
            target = target.or_unknown_if(may_be_moved, CASCADE);
        }
        match url::without_base(&self.settings.base, &url) {
            Some(unbased) if request.is_rooted() && unbased != url => {
                target.or(|| self.find(unbased)).at_url(unbased)
            }
            _ => target.at_url(&url),
        }
    }

    fn find(&self, url: &str) -> Target {
        self.find_page(url).or(|| self.other_output(url))
    }

    /// Or a file.
    fn find_page(&self, url: &str) -> Target {
        let route = url::without_html(url);
        let mut languages = self.settings.languages.iter();
        let logical = languages
            .find_map(|code| path::within(&code.to_lowercase(), route))
            .unwrap_or(route);
        let mut target = self
            .lookup
            .route(route)
            .or(|| self.static_file(url))
            .or(|| self.in_bundle(url))
            .or(|| self.resource(url));
        if logical != url {
            target = target.or(|| self.resource(logical));
        }
        target.or(|| self.without_markdown_source(logical))
    }

    /// A feed, another format of a page, or a later page of a list.
    fn other_output(&self, url: &str) -> Target {
        let config = &self.settings.config;
        let pager = at(config, &["pagination", "path"]).text();
        let pager = pager
            .or(at(config, &["paginatePath"]).text())
            .unwrap_or("page");
        let name = path::file_name(url);
        let folder = path::parent(url);
        let formats = at(config, &["outputFormats"]).entries().iter();
        let mut stems = formats.filter_map(|format| at(&format.node, &["baseName"]).text());
        let is_format = match path::extension(name) {
            Some("html") | None => false,
            Some(_) => path::stem(name) == "index",
        };
        let owner = if is_format || stems.any(|stem| stem == path::stem(name)) {
            folder
        } else if path::file_name(folder) == pager && path::stem(name).parse::<u32>().is_ok() {
            path::parent(folder)
        } else {
            return Target::missing();
        };
        let has_owner = self.lookup.routes.has_folder(owner) || !self.find_page(owner).is_missing();
        Target::missing().or_unknown_if(
            has_owner || !owner.contains('/'),
            "Hugo generates feeds, list pages and other formats",
        )
    }

    /// A bundle's files are published below its page's URL, wherever `slug` or `url` puts that.
    fn in_bundle(&self, url: &str) -> Target {
        let mut files = Vec::new();
        for folder in path::ancestors(url) {
            let Some(name) = path::within(folder, url) else {
                continue;
            };
            for page in self.lookup.routes.pages_at(folder) {
                let file = path::child(path::parent(page), name);
                let is_front_page = path::file_name(page)
                    .trim_start_matches('_')
                    .starts_with("index.");
                if is_front_page
                    && self
                        .bundle_of(&file)
                        .is_none_or(|it| it == path::parent(page))
                {
                    files.push(file);
                }
            }
        }
        files.retain(|file| path::extension(file).is_some() && !path::is_page(file));
        self.lookup.file(files)
    }

    /// The path in each content folder that could supply this one.
    fn in_content(&self, logical: &str) -> impl Iterator<Item = String> {
        let contents = self.settings.contents.iter();
        contents.filter_map(move |content| content.file(logical))
    }

    fn is_content(&self, file: &str) -> bool {
        self.settings.content_of(file).is_some()
    }

    /// A file among the pages, which is published as it is.
    fn resource(&self, logical: &str) -> Target {
        self.lookup
            .file(self.in_content(logical).filter(|file| !path::is_page(file)))
    }

    /// The home page, a top-level section, a resource in another letter case, or a page in another format.
    fn without_markdown_source(&self, logical: &str) -> Target {
        let is_resource = |file: &str| !path::is_page(file) && self.is_content(file);
        let has_extension = path::extension(logical).is_some();
        if logical.is_empty() || has_extension && self.lookup.ending_with(logical).any(is_resource)
        {
            return Target::Exists;
        }
        if path::is_page(logical) {
            return Target::missing();
        }
        let key = pages::key(self.settings, logical);
        let is_respelt = self.settings.is_on("disablePathToLower") || key == logical;
        let other = if is_respelt {
            self.pages().without_markdown(&key)
        } else {
            Target::missing()
        };
        other
            .or(|| self.pages().bare_section(logical))
            .or(|| self.unwritten(logical))
    }

    /// A Markdown file that exists has another URL. An absent one may yet be generated.
    fn unwritten(&self, logical: &str) -> Target {
        let stem = logical.strip_suffix(".md").unwrap_or(logical);
        self.lookup
            .unwritten(self.in_content(stem).map(|file| file + ".md"))
    }

    /// A render hook finds a page as `ref` does, or a file beside the page.
    fn by_hook(&self, request: Request) -> Target {
        let mut target = self.by_path(request).or(|| self.lookup.beside(request));
        if let Target::Missing(missing) = &mut target
            && !path::is_page(request.path)
        {
            missing.url = None;
        }
        target
    }

    /// Finds a page by its path from the linking page or the content root, or by its name.
    fn by_path(&self, request: Request) -> Target {
        let Some(place) = self.settings.place(request.from) else {
            return Target::missing();
        };
        let folder = path::parent(&place.logical);
        let mut starts = Vec::new();
        if !request.is_rooted() {
            starts.push(folder);
            // A bundle also stands for a page in the folder above.
            if path::file_name(&place.logical) == "index" {
                starts.push(path::parent(folder));
            }
        }
        starts.push("");
        let mut paths: Vec<String> = starts
            .iter()
            .filter_map(|start| path::join(start, request.path))
            .collect();
        // A path that climbs too far stops at the root.
        if paths.is_empty() {
            paths.extend(path::join("", request.path.trim_start_matches("../")));
        }
        let mut target = Target::missing();
        for logical in &paths {
            let key = pages::key(self.settings, logical);
            target = target
                .or(|| self.pages().at(&key, place.language))
                .or(|| self.unwritten(logical));
        }
        let name = pages::key(self.settings, request.path.trim_matches('/'));
        if !name.contains('/') && !request.is_rooted() {
            target = target.or(|| self.pages().named(&name, place.language));
        }
        let key = pages::key(self.settings, paths.first().map_or("", String::as_str));
        target.at_url(&url::of(&[&self.settings.prefix(place.language), &key]))
    }
}
