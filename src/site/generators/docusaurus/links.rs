//! Follows a link in a Docusaurus site: as a source path, or as a URL.

use super::docs::TrailingSlash;
use super::settings::Settings;
use crate::page::LinkKind;
use crate::site::lookup::Lookup;
use crate::site::target::{Request, Target};
use crate::site::url;
use crate::text::path;

pub struct Links<'a> {
    pub settings: &'a Settings,
    pub lookup: &'a Lookup<'a>,
}

impl Links<'_> {
    pub fn resolve(&self, request: Request) -> Target {
        let target = self.find_target(request);
        if let Target::File(file) = &target
            && request.kind != LinkKind::Import
            && let Some(original) = self.absent_original(file)
            && self.absent_original(request.from).is_none()
        {
            let help = "Docusaurus builds a translation only where its source page is, so move the two together";
            return Target::missing_with_help(help).or(|| self.lookup.file([original]));
        }
        target
    }

    pub fn only_tolerates(&self, request: Request, file: &str) -> bool {
        // Only with `trailingSlash: false` is a page built as a file of its own name, and not as a folder.
        if request.path.ends_with(".html") && path::is_page(file) {
            return path::file_name(request.path) != "index.html"
                && self.settings.slash != TrailingSlash::Never;
        }
        // The build reads a relative route from the page's own URL, with any slash at its end.
        let docs = self.settings.docs_of(request.from);
        let locale = docs.and_then(|docs| docs.locale.as_deref());
        !request.is_rooted()
            && request.kind != LinkKind::Import
            && path::extension(request.path).is_none()
            && request.from_url.is_some_and(|url| url.ends_with('/'))
            && url::requested(request)
                .is_some_and(|url| self.find_in_locale(&url, locale).is_missing())
    }

    /// Where the source of a translated page would be, if it is not there.
    fn absent_original(&self, file: &str) -> Option<String> {
        let docs = self
            .settings
            .docs_of(file)
            .filter(|_| path::is_page(file))?;
        let folder = docs
            .original
            .as_ref()
            .filter(|folder| self.lookup.files.is_folder(folder))?;
        let original = path::child(folder, path::within(&docs.folder, file)?);
        (!self.lookup.files.is_file(&original)).then_some(original)
    }

    fn find_target(&self, request: Request) -> Target {
        if request.kind == LinkKind::Import {
            return self
                .lookup
                .module(request, |module| self.settings.aliased_file(module));
        }
        if let Some(file) = self.settings.aliased_file(request.path) {
            return self.lookup.file([file]);
        }
        match request.kind {
            LinkKind::Markdown if path::is_page(request.path) && request.from_url.is_none() => {
                self.by_path(request)
            }
            LinkKind::Markdown
                if request.is_rooted()
                    && !path::is_page(request.path)
                    && path::extension(request.path).is_some() =>
            {
                self.by_url(request).or(|| self.by_path(request))
            }
            LinkKind::Markdown if path::extension(request.path).is_some() => {
                self.by_path(request).or(|| self.by_url(request))
            }
            LinkKind::Image if !request.is_rooted() => self.by_path(request),
            _ if path::extension(request.path).is_some() => {
                self.by_url(request).or(|| self.lookup.beside(request))
            }
            _ => self.by_url(request),
        }
    }

    /// A link to a file. A translation falls back on the original.
    fn by_path(&self, request: Request) -> Target {
        let settings = self.settings;
        let docs = settings.docs_of(request.from);
        let own_root = settings
            .content_folder(request.from)
            .unwrap_or(&settings.folder);
        let mut roots = vec![own_root];
        roots.extend(docs.and_then(|docs| docs.original.as_deref()));

        let mut starts = Vec::new();
        if !request.is_rooted() {
            let here = path::parent(path::within(own_root, request.from).unwrap_or_default());
            starts.extend(roots.iter().map(|root| path::child(root, here)));
        }
        if !request.is_dotted() {
            starts.extend(roots.into_iter().map(str::to_owned));
            starts.push(settings.folder.clone());
        }
        let files = starts
            .iter()
            .filter_map(|start| path::join(start, request.path));

        let is_other_translation = docs.is_none() && own_root == settings.translations;
        let hook = settings
            .config
            .at(&["markdown", "hooks", "onBrokenMarkdownLinks"]);
        self.lookup
            .file(files)
            .or_unknown_if(
                is_other_translation,
                "the untranslated file may stand in for it",
            )
            .or_unknown_if(hook.is_computed(), "`onBrokenMarkdownLinks` may replace it")
    }

    fn by_url(&self, request: Request) -> Target {
        let Some(url) = url::requested(request) else {
            return Target::unknown(url::NO_OWN_URL);
        };
        let docs = self.settings.docs_of(request.from);
        let locale = docs.and_then(|docs| docs.locale.as_deref());
        let mut target = self.find_in_locale(&url, locale);
        if self.settings.config.get("baseUrl").is_computed()
            && let Some((_, rest)) = url.split_once('/')
        {
            target = target.or(|| self.find_in_locale(rest, locale));
        }
        // Left to the host, a folder's page is reached with and without its trailing slash.
        match request.from_url.and_then(|from| from.strip_suffix('/')) {
            Some(from) if self.settings.slash == TrailingSlash::Unset => {
                target.or(|| self.find_in_locale(&url::follow(from, request.path), locale))
            }
            _ => target,
        }
    }

    /// Authors may write `baseUrl`, unless a folder of pages has that name too.
    fn without_base<'u>(&self, url: &'u str) -> &'u str {
        match url::without_base(&self.settings.base, url) {
            Some("") => "",
            Some(rest) if !self.lookup.routes.has_folder(path::parent(url)) => rest,
            _ => url,
        }
    }

    /// Looks in the locale that the URL names, or else in that of the linking page, and then in the default one.
    fn find_in_locale(&self, url: &str, own_locale: Option<&str>) -> Target {
        let mut url = self.without_base(url);
        let mut locale = own_locale;
        for named in &self.settings.locales {
            if let Some(rest) = path::within(named, url) {
                locale = Some(named);
                url = rest;
                break;
            }
        }
        let translated = match locale {
            Some(locale) => self.lookup.route(&path::child(locale, url)),
            None => Target::missing(),
        };
        let target = translated.or(|| self.find(url));
        if url.is_empty() {
            return target.or(|| Target::Exists);
        }
        target.at_url(url)
    }

    fn find(&self, url: &str) -> Target {
        let Self { settings, lookup } = self;
        let route = url::without_html(url);
        let page_of_code = || match url::without_base(&settings.pages_route, route) {
            Some(inside) => {
                let stem = path::child(&settings.pages, inside);
                lookup.file_or_index(&stem, &["js", "jsx", "ts", "tsx"])
            }
            None => Target::missing(),
        };
        let sources = settings.docs.iter().flat_map(|docs| docs.files_for(route));
        lookup
            .route(route)
            .or(|| lookup.asset(&settings.statics, url))
            .or(page_of_code)
            .or(|| lookup.unwritten(sources))
    }
}
