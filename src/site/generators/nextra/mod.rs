//! Nextra: a link loses `.md` or `.mdx` and is then a URL, and an image is a file.
//!
//! See <https://nextra.site/docs/file-conventions>.

mod anchors;
mod meta;
mod settings;

use settings::Settings;

use crate::page::heading::Heading;
use crate::page::{Dialect, HeadingId, LinkKind, Page};
use crate::site::components::Library;
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{HeadingAnchor, next_app, plain, url};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "nextra",
    link_style: "root paths without an extension, as in `/guide/setup#install`",
    markers: &[Marker::Script("next.config")],
    confirm,
    open,
};

fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    let folder = path::parent(marker);
    let source = files.read(marker).unwrap_or_default();
    let is_imported = source.contains("'nextra'") || source.contains("\"nextra\"");
    if is_imported || next_app::depends_on(folder, "nextra", files) {
        Some(folder)
    } else {
        None
    }
}

struct Nextra {
    settings: Settings,
    components: Library,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    Box::new(Nextra {
        settings: Settings::read(setup),
        components: next_app::components(setup, &anchors::FRAMEWORK),
    })
}

impl Nextra {
    fn by_url(&self, request: Request, lookup: &Lookup) -> Target {
        let Some(requested) = url::requested(request) else {
            return Target::unknown(url::NO_OWN_URL);
        };
        let url = if path::is_page(&requested) {
            path::without_extension(&requested)
        } else {
            &requested
        };
        let locale = request
            .from_url
            .and_then(|from| self.settings.locale_in(from));
        let find = |url: &str| {
            self.page_at(url, locale, lookup)
                .or(|| self.settings.app.public(url, lookup))
        };
        let target = find(url)
            .or(|| self.settings.app.public(&requested, lookup))
            .or(|| self.settings.app.below_base(request, find))
            .or(|| lookup.unwritten(self.settings.sources_of(url)));
        target.at_url(url)
    }

    /// A link may leave out the locale, and then stays in that of its page.
    fn page_at(&self, url: &str, locale: Option<&str>, lookup: &Lookup) -> Target {
        let in_locale = |locale: &str| lookup.route(&path::child(locale, url));
        let target = locale
            .map_or_else(Target::missing, in_locale)
            .or(|| lookup.route(url));
        let locales = &self.settings.locales;
        if !target.is_missing() || locales.is_empty() {
            return target;
        }
        let unprefixed = locales.iter().find_map(|it| path::within(it, url));
        let elsewhere = unprefixed.unwrap_or(url);
        let mut translations = locales.iter().map(|it| path::child(it, elsewhere));
        let is_translated = translations.any(|url| !lookup.route(&url).is_missing())
            || !lookup.route(elsewhere).is_missing();
        target.or_unknown_if(is_translated, "only other languages have that page")
    }
}

impl Generator for Nextra {
    fn claim(&self, page: &str) -> Option<&str> {
        self.settings.folder_of(page)
    }

    fn dialect(&self, page: &str) -> Dialect {
        let mut dialect = plain::dialect(page);
        dialect.heading_id = HeadingId::Brackets;
        if plain::is_mdx(page) {
            dialect.mdx = self.settings.mdx_rules;
        }
        dialect
    }

    fn compiles_mdx(&self) -> bool {
        true
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        anchors::of_headings(headings)
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let settings = &self.settings;
        match settings.url_of(path) {
            Some(url) => description.urls.push(url + settings.app.url_ending()),
            None => description.is_partial = true,
        }
        description.include_imports(path, page, |module| settings.app.aliased(module));
        anchors::describe(page, description);
    }

    fn components(&self, _: &str) -> Option<&Library> {
        Some(&self.components)
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        match request.kind {
            LinkKind::Import => lookup.module(request, |_| None),
            LinkKind::Image => self.settings.app.image(request, lookup),
            _ => self.by_url(request, lookup),
        }
    }

    fn served(&self, files: &dyn Files) -> Served {
        let settings = &self.settings;
        let shows_pages = |file: &str, _: &str| settings::shows_content(file, files);
        settings.app.served(files, &settings.locales, shows_pages)
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        meta::navigation(&self.settings, lookup)
    }
}
