//! Follows a link in a Hugo site: as a URL, or as a render hook would.

use std::sync::OnceLock;

use super::settings::{Content, Settings};
use crate::page::LinkKind;
use crate::site::lookup::Lookup;
use crate::site::target::{Request, Target};
use crate::site::url;
use crate::text::path;

const CONTENT_EXTENSIONS: [&str; 5] = ["html", "adoc", "org", "rst", "md"];

pub struct Links<'a> {
    pub settings: &'a Settings,
    pub has_other_formats: &'a OnceLock<bool>,
    pub lookup: &'a Lookup<'a>,
}

impl Links<'_> {
    pub fn resolve(&self, request: Request) -> Target {
        let names_source = path::is_page(request.path);
        let target = if request.is_markdown() && names_source {
            self.by_hook(request)
        } else if request.is_markdown() && self.settings.may_have_hooks {
            self.by_url(request).or(|| self.by_hook(request))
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

    fn by_url(&self, request: Request) -> Target {
        let Some(url) = url::requested(request) else {
            return Target::unknown(url::NO_OWN_URL);
        };
        let target = self.find(&url);
        match url::without_base(&self.settings.base, &url) {
            Some(unbased) if request.is_rooted() && unbased != url => {
                target.or(|| self.find(unbased)).at_url(unbased)
            }
            _ => target.at_url(&url),
        }
    }

    fn find(&self, url: &str) -> Target {
        let route = url::without_html(url);
        let mut languages = self.settings.languages.iter();
        let logical = languages
            .find_map(|code| path::within(&code.to_lowercase(), route))
            .unwrap_or(route);
        let mut target = self
            .lookup
            .route(route)
            .or(|| self.lookup.asset(&self.settings.statics, url))
            .or(|| self.in_bundle(url))
            .or(|| self.resource(url));
        if logical != url {
            target = target.or(|| self.resource(logical));
        }
        target.or(|| self.without_markdown_source(logical))
    }

    /// A bundle's files are published below its page's URL, wherever `slug` or `url` puts that.
    fn in_bundle(&self, url: &str) -> Target {
        let mut files = Vec::new();
        for folder in path::ancestors(url) {
            let Some(name) = path::within(folder, url) else {
                continue;
            };
            for page in self.lookup.routes.pages_at(folder) {
                if path::file_name(page)
                    .trim_start_matches('_')
                    .starts_with("index.")
                {
                    files.push(path::child(path::parent(page), name));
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
        let files = self.lookup.files;
        let is_top_section = !logical.contains('/')
            && self
                .in_content(logical)
                .any(|folder| files.is_folder(&folder));
        if logical.is_empty() || is_top_section {
            return Target::Exists;
        }
        let is_resource = |file: &str| !path::is_page(file) && self.is_content(file);
        if path::extension(logical).is_some() && self.lookup.ending_with(logical).any(is_resource) {
            return Target::Exists;
        }
        // A Markdown file that exists has another URL. An absent one may yet be generated.
        let sources = self.sources(logical, "").into_iter();
        self.lookup
            .file(sources.filter(|file| !path::is_page(file) || !files.is_file(file)))
    }

    /// Finds a page as a render hook does: by its path from the page or the content root, or by its name.
    fn by_hook(&self, request: Request) -> Target {
        let Some(place) = self.settings.place(request.from) else {
            return self.lookup.beside(request);
        };
        let mut paths = Vec::new();
        if !request.is_rooted() {
            paths.extend(path::join(path::parent(&place.logical), request.path));
        }
        paths.extend(path::join("", request.path));
        let sources = paths
            .iter()
            .flat_map(|logical| self.sources(logical, place.language));
        self.lookup
            .file(sources)
            .or(|| self.by_file_name(request.path))
            .or(|| self.lookup.beside(request))
    }

    fn by_file_name(&self, name: &str) -> Target {
        if name.contains('/') {
            return Target::missing();
        }
        let name = format!("{}.md", name.strip_suffix(".md").unwrap_or(name));
        match self
            .lookup
            .ending_with(&name)
            .find(|file| self.is_content(file))
        {
            Some(file) => Target::File(file.to_owned()),
            None => Target::missing(),
        }
    }

    fn extensions(&self) -> &'static [&'static str] {
        let has_other_formats = self.has_other_formats.get_or_init(|| {
            let contents = self.settings.contents.iter();
            contents
                .flat_map(|content| self.lookup.files.under(&content.folder))
                .any(|file| !path::is_page(file) && path::has_extension(file, &CONTENT_EXTENSIONS))
        });
        if *has_other_formats {
            &CONTENT_EXTENSIONS
        } else {
            &["md"]
        }
    }

    /// The files that Hugo would find under this path in the site, whatever their URLs.
    fn sources(&self, logical: &str, language: &str) -> Vec<String> {
        let logical = logical.strip_suffix(".md").unwrap_or(logical);
        let mut contents: Vec<&Content> = self.settings.contents.iter().collect();
        contents.sort_by_key(|content| content.language != language);
        let mut sources = Vec::new();
        for own in contents.iter().filter_map(|content| content.file(logical)) {
            let mut stems = vec![own.clone()];
            if self.lookup.files.is_folder(&own) {
                stems.extend(["_index", "index"].map(|name| path::child(&own, name)));
            }
            if !language.is_empty() {
                sources.extend(
                    stems
                        .iter()
                        .map(|stem| [stem, ".", language, ".md"].concat()),
                );
            }
            for stem in &stems {
                for extension in self.extensions() {
                    sources.push([stem, ".", extension].concat());
                }
            }
        }
        sources
    }
}
