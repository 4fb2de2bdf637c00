//! Fumadocs: a link that starts with `./` or `../` and has the extension is a file, and any other is a URL.
//!
//! See <https://fumadocs.dev/docs/page-conventions>.

mod anchors;
mod collections;
mod meta;

use collections::Collection;

use crate::page::heading::Heading;
use crate::page::{Dialect, HeadingId, LinkKind, MdxRules, Page};
use crate::site::components::Library;
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::next_app::{self, NextApp};
use crate::site::reach::Reach;
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{HeadingAnchor, plain, url};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "fumadocs",
    link_style: "root paths without an extension, as in `/docs/guide/setup#install`",
    markers: &[
        Marker::Script("source.config"),
        Marker::Script("next.config"),
    ],
    confirm,
    open,
};

fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    let folder = path::parent(marker);
    let is_imported = files
        .read(marker)
        .is_some_and(|it| it.contains("fumadocs-mdx"));
    if is_imported || next_app::depends_on(folder, "fumadocs-mdx", files) {
        Some(folder)
    } else {
        None
    }
}

struct Fumadocs {
    app: NextApp,
    components: Library,
    collections: Vec<Collection>,
    /// `None` if the site may have changed what compiles.
    mdx_rules: Option<MdxRules>,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let app = NextApp::read(setup);
    let config = setup.find_script(&["source.config"]);
    let source = config.as_deref().and_then(|file| setup.files.read(file));
    let source = source.unwrap_or_default();
    if source.contains("remarkHeadingOptions") || source.contains("-slug") {
        setup.doubt(
            &[Reach::HeadingIds],
            "a plugin may make the ids of headings",
        );
    }
    let has_next_routes = setup
        .files
        .list(&setup.path("app"))
        .iter()
        .any(|name| name.starts_with('['));
    if app.config_file.is_none()
        && !has_next_routes
        && !next_app::depends_on(setup.folder, "next", setup.files)
    {
        setup.doubt(&[Reach::NewRoutes], "the site's framework may serve it");
    }
    let has_plugins = source.contains("remarkPlugins");
    Box::new(Fumadocs {
        components: next_app::components(setup, &anchors::FRAMEWORK),
        collections: collections::read(setup, config.as_deref()),
        mdx_rules: if has_plugins {
            None
        } else {
            Some(MdxRules::default())
        },
        app,
    })
}

impl Fumadocs {
    fn collection_of(&self, file: &str) -> Option<&Collection> {
        let holders = self.collections.iter().filter(|it| it.holds(file));
        holders.max_by_key(|collection| collection.folder.len())
    }

    fn by_file(&self, request: Request, lookup: &Lookup) -> Target {
        let Some(file) = path::join(path::parent(request.from), request.path) else {
            return Target::unknown("it leaves the repository");
        };
        let target = lookup.file([file.clone()]);
        match self.collection_of(&file) {
            // It names the page in every language, and the reader stays in theirs.
            Some(collection) if collection.languages.is_some() => {
                let url = collection.url_of(&file);
                self.page_at(&url, request, lookup).or(|| target)
            }
            _ => target,
        }
    }

    fn by_url(&self, request: Request, lookup: &Lookup) -> Target {
        let Some(url) = url::requested(request) else {
            return Target::unknown(url::NO_OWN_URL);
        };
        let find = |url: &str| {
            self.page_at(url, request, lookup)
                .or(|| self.app.public(url, lookup))
        };
        let sources = self.collections.iter().flat_map(|it| it.sources_of(&url));
        let target = find(&url)
            .or(|| self.app.below_base(request, find))
            .or(|| lookup.unwritten(sources))
            .at_url(&url);
        if !target.is_missing() {
            return target;
        }
        if path::is_page(&url) && self.app.config_source.contains("*.md") {
            let shown = self.page_at(path::without_extension(&url), request, lookup);
            return target.or_unknown_if(!shown.is_missing(), "a rewrite may serve its source");
        }
        let is_ours = |collection: &Collection| {
            let lacks_base = !lookup
                .route(&path::child(&collection.base, &url))
                .is_missing();
            lacks_base || collection.serves(&url)
        };
        let is_asset = request.kind == LinkKind::Source;
        target.or_unknown_if(
            !is_asset && !self.collections.iter().any(is_ours),
            "it is outside `baseUrl`, where the rest of the application may serve it",
        )
    }

    fn page_at(&self, url: &str, request: Request, lookup: &Lookup) -> Target {
        let mut pages = lookup.route(url).files().to_vec();
        let from = request.from_url.unwrap_or_default();
        for collection in &self.collections {
            let candidates = collection.translations_at(url, from);
            let mut found = candidates.iter().map(|url| lookup.route(url));
            if let Some(page) = found.find(|page| !page.is_missing()) {
                pages.extend_from_slice(page.files());
            }
        }
        pages.dedup();
        match pages.len() {
            0 => Target::missing(),
            1 => Target::File(pages.remove(0)),
            _ => Target::OneOf(pages),
        }
    }
}

impl Generator for Fumadocs {
    fn claim(&self, page: &str) -> Option<&str> {
        Some(&self.collection_of(page)?.folder)
    }

    fn dialect(&self, page: &str) -> Dialect {
        let mut dialect = plain::dialect(page);
        dialect.heading_id = HeadingId::Brackets;
        if plain::is_mdx(page) {
            dialect.mdx = self.mdx_rules;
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
        if let Some(collection) = self.collection_of(path) {
            description
                .urls
                .push(collection.url_of(path) + self.app.url_ending());
        }
        description.include_imports(path, page, |module| self.app.aliased(module));
        anchors::describe(&self.app.folder, path, page, description);
    }

    fn components(&self, _: &str) -> Option<&Library> {
        Some(&self.components)
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        match request.kind {
            LinkKind::Import => lookup.module(request, |_| None),
            LinkKind::Image => self.app.image(request, lookup),
            _ if request.is_dotted() && path::is_page(request.path) => {
                self.by_file(request, lookup)
            }
            _ => self.by_url(request, lookup),
        }
    }

    fn served(&self, files: &dyn Files) -> Served {
        let languages = self.collections.iter().flat_map(|it| &it.languages);
        let languages: Vec<String> = languages.flat_map(|it| it.listed.clone()).collect();
        let shows_pages = |_: &str, route: &str| {
            let mut bases = self.collections.iter().map(|collection| &collection.base);
            path::file_name(route).contains("...") && bases.any(|it| it == path::parent(route))
        };
        self.app.served(files, &languages, shows_pages)
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        meta::navigation(&self.collections, lookup)
    }
}
