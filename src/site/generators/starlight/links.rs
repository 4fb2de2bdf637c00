//! Follows a link in a Starlight site.

use super::settings::Settings;
use crate::page::LinkKind;
use crate::site::lookup::Lookup;
use crate::site::target::{Request, Target};
use crate::site::url;
use crate::text::path;

const PAGE_EXTENSIONS: [&str; 6] = ["astro", "md", "mdx", "html", "js", "ts"];

pub struct Links<'a> {
    pub settings: &'a Settings,
    pub lookup: &'a Lookup<'a>,
}

impl Links<'_> {
    pub fn resolve(&self, request: Request) -> Target {
        let Self { settings, lookup } = self;
        if request.kind == LinkKind::Import {
            return lookup.module(request, |_| None);
        }
        if request.path.starts_with(['~', '@']) {
            return match settings.components.aliases.file(request.path) {
                Some(file) => lookup.file([file]),
                None => Target::unknown("the site's build may resolve this alias"),
            };
        }
        if request.kind == LinkKind::Image && !request.is_rooted() {
            return lookup
                .beside(request)
                .or(|| lookup.file(path::join(&settings.folder, request.path)));
        }
        let Some(url) = url::requested(request) else {
            return Target::unknown(url::NO_OWN_URL);
        };
        if !request.is_rooted() {
            return self.by_url(request, &url);
        }
        match url::without_base(&settings.base, &url) {
            Some(unbased) => self.by_url(request, unbased),
            None => self.lacking_base(&url),
        }
    }

    fn by_url(&self, request: Request, url: &str) -> Target {
        let Self { settings, lookup } = self;
        let mut target = self.find(url);
        if request.kind == LinkKind::Image {
            target = target.or(|| lookup.file([path::child(&settings.folder, url)]));
        }
        if path::is_page(request.path) && settings.has_plugins() {
            target = target.or(|| lookup.beside(request));
        }
        if target.is_missing() && self.may_start_with_computed_base(url) {
            return Target::unknown("the site's configuration computes `base`");
        }
        target.at_url(url)
    }

    fn may_start_with_computed_base(&self, url: &str) -> bool {
        let Some((_, rest)) = url.split_once('/') else {
            return false;
        };
        self.settings.config().get("base").is_computed() && !self.find(rest).is_missing()
    }

    fn lacking_base(&self, url: &str) -> Target {
        if self.settings.has_plugins() {
            return Target::unknown("it lacks `base`, which a plugin may add");
        }
        if self.find(url).is_missing() {
            return Target::unknown("it is outside `base`");
        }
        let base = &self.settings.base;
        Target::missing_with_help(format!(
            "Starlight does not add `base`, so start the link with `/{base}/`"
        ))
    }

    fn find(&self, url: &str) -> Target {
        let Self { settings, lookup } = self;
        let route = url::without_html(url);
        let page = path::child(&settings.pages, route);
        let doc = path::child(&settings.root, route);
        lookup
            .route(route)
            .or(|| self.untranslated(route))
            .or(|| lookup.asset(std::slice::from_ref(&settings.public), url))
            .or(|| lookup.file_or_index(&page, &PAGE_EXTENSIONS))
            .or(|| lookup.file_or_index(&doc, &["mdoc"]))
            .or(|| {
                lookup.unwritten(
                    [".md", ".mdx", "/index.md", "/index.mdx"]
                        .map(|ending| format!("{doc}{ending}")),
                )
            })
    }

    /// The page in the default language, which is served wherever a translation is missing.
    fn untranslated(&self, route: &str) -> Target {
        let Self { settings, lookup } = self;
        let mut locales = settings.locales.iter();
        let Some(rest) = locales.find_map(|locale| path::within(locale, route)) else {
            return Target::missing();
        };
        let mut locales = settings.locales.iter();
        let is_translation = locales.any(|locale| path::within(locale, rest).is_some());
        if is_translation && settings.default_locale.is_empty() {
            return Target::missing();
        }
        lookup
            .route(&path::child(&settings.default_locale, rest))
            .or(|| lookup.route(rest))
    }
}
