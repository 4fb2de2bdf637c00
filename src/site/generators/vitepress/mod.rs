//! VitePress: `a`, `a.md` and `a.html` are one page, and `rewrites` moves pages before links are followed.
//!
//! See <https://vitepress.dev/guide/routing>.

mod menus;
mod rewrites;
mod settings;

use settings::Settings;

use crate::page::heading::Heading;
use crate::page::template_errors::Engine;
use crate::page::{Dialect, Link, LinkKind, Page};
use crate::site::components::Library;
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker, by_name};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::reach::Reach;
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{HeadingAnchor, field_links, plain, slug, url};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "vitepress",
    link_style: "relative or root paths to pages, as in `../guide/setup#install`",
    markers: &[Marker::HiddenFolder(".vitepress")],
    confirm: by_name,
    open,
};

/// The frontmatter that the default theme draws as links.
const LINK_FIELDS: [&[&str]; 4] = [
    &["hero", "actions", "link"],
    &["features", "link"],
    &["prev", "link"],
    &["next", "link"],
];

struct VitePress {
    settings: Settings,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let settings = Settings::read(setup);
    if settings.rewrites.are_computed {
        setup.doubt(&[Reach::MovedRoutes], "the site's `rewrites` are computed");
    }
    Box::new(VitePress { settings })
}

impl VitePress {
    fn locate(&self, from: &str, name: &str) -> Option<String> {
        match name.strip_prefix('@') {
            Some(rest) => path::join(&self.settings.root, rest),
            None => path::join(path::parent(from), name),
        }
    }

    /// A file that Vite bundles, from the page's folder or from the root.
    fn bundled(&self, request: Request, lookup: &Lookup) -> Target {
        if request.is_rooted() {
            return lookup.file(path::join(&self.settings.root, request.path));
        }
        lookup.beside(request)
    }

    fn by_url(&self, request: Request, lookup: &Lookup) -> Target {
        let requested = url::requested(request).unwrap_or_default();
        let url = match url::without_base(&self.settings.base, &requested) {
            // Raw HTML gets no base, so authors write it there.
            Some(unbased) if request.is_html() => unbased,
            _ => &requested,
        };
        let is_folder = matches!(path::file_name(request.path), "" | "." | "..");
        // VitePress knows this name in any letter case.
        let front_page = path::child(path::parent(url), "index.md");
        let url = if url.eq_ignore_ascii_case(&front_page) {
            &front_page
        } else {
            url
        };
        let bare = url
            .strip_suffix(".md")
            .or_else(|| url.strip_suffix(".html"))
            .unwrap_or(url);
        let index = path::child(bare, "index");
        let route = if is_folder || bare.is_empty() {
            &index
        } else {
            bare
        };
        let source =
            || match lookup.file([format!("{}.md", path::child(&self.settings.root, route))]) {
                // The file is there, but a rewrite or `srcExclude` takes it from this URL.
                Target::File(_) if !self.settings.rewrites.are_computed => Target::missing(),
                target => target,
            };
        let target = lookup
            .route(route)
            .or(|| lookup.asset(std::slice::from_ref(&self.settings.public), url))
            .or(source)
            .at_url(url);
        let lacks_slash = bare == url && target.is_missing() && !lookup.route(&index).is_missing();
        target.or_unknown_if(
            lacks_slash,
            "a folder's page needs a trailing slash, unless the host adds one",
        )
    }
}

impl Generator for VitePress {
    fn claim(&self, page: &str) -> Option<&str> {
        let inside = path::within(&self.settings.root, page)?;
        if self.settings.excluded.is_match(inside) {
            return None;
        }
        Some(&self.settings.root)
    }

    fn dialect(&self, page: &str) -> Dialect {
        Dialect {
            attributes: true,
            open_frontmatter: true,
            ..plain::dialect(page)
        }
    }

    fn template_engine(&self, _: &str, _: &Page) -> Option<Engine<'_>> {
        Some(Engine::Vue)
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        slug::vue_ids(headings)
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let inside = path::within(&self.settings.root, path).unwrap_or(path);
        let moved = self.settings.rewrites.apply(inside);
        let own = path::without_extension(moved.as_deref().unwrap_or(inside));
        description.urls.push(url::of(&[own]));
        for comment in &page.comments {
            if let Some(included) = comment.text.strip_prefix("@include:") {
                // A range of lines or a region may follow the name.
                let name = included.trim().split(['{', '#']).next().unwrap_or_default();
                description.include(page, name, self.locate(path, name));
            }
        }
        if path::is_repository_page(path) {
            description
                .heading_anchors
                .extend(slug::ids_of_readings(page.headings.iter(), slug::github));
        }
        if self.settings.may_slug_fragments {
            description.doubt_spelling("VitePress 2 slugs the fragment of a link too");
        }
    }

    fn components(&self, _: &str) -> Option<&Library> {
        Some(&self.settings.components)
    }

    fn read_links<'a>(&self, _: &str, page: &Page<'a>, links: &mut Vec<Link<'a>>) {
        for keys in LINK_FIELDS {
            links.extend(field_links::at(page, keys, LinkKind::Field));
        }
    }

    /// Themes differ on where a field's bare path starts.
    fn only_tolerates(&self, request: Request, _: &str, lookup: &Lookup) -> bool {
        request.kind == LinkKind::Field && self.by_url(request, lookup).is_missing()
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        if request.kind == LinkKind::Import {
            return lookup.module(request, |_| None);
        }
        if request.kind == LinkKind::Field && request.path.starts_with("../../") {
            return Target::unknown("the default theme keeps only the first `../`");
        }
        let mut target = self.by_url(request, lookup);
        if request.kind == LinkKind::Field && !request.is_rooted() && !request.is_dotted() {
            // The default theme starts such a path at the site's root.
            let path = &format!("/{}", request.path);
            target = target.or(|| self.by_url(Request { path, ..request }, lookup));
        }
        if matches!(request.kind, LinkKind::Image | LinkKind::Source) && !request.is_rooted() {
            target = self.bundled(request, lookup).or(|| target);
        }
        let is_asset = !path::is_page(request.path) && path::extension(request.path).is_some();
        // A link gets no bundling, and the public folder's own name is in no URL.
        let is_in_public = |target: &Target| {
            let mut files = target.files().iter();
            files.any(|file| path::within(&self.settings.public, file).is_some())
        };
        let is_link = matches!(request.kind, LinkKind::Markdown | LinkKind::Href);
        if is_asset && !(is_link && is_in_public(&self.bundled(request, lookup))) {
            target = target.or(|| self.bundled(request, lookup));
        }
        // A README is built with the rest, but written to be read on GitHub.
        if path::is_repository_page(request.from) {
            target = target.or(|| plain::resolve(request, lookup));
        }
        let is_alias = request.path.starts_with(['@', '~']);
        // `MovedRoutes` does not reach a link that is written as a file.
        let may_be_moved = self.settings.rewrites.are_computed
            && path::is_page(request.path)
            && lookup
                .routes
                .has_one_ending_like(path::without_extension(request.path));
        target
            .or_unknown_if(is_alias, "Vite may resolve this alias")
            .or_unknown_if(may_be_moved, "the site's `rewrites` are computed")
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        let find = |path: &str| {
            let request = Request {
                from: "",
                from_url: None,
                kind: LinkKind::Field,
                path: &url::decoded(path),
            };
            self.by_url(request, lookup)
        };
        menus::navigation(&self.settings.script, &find)
    }

    fn served(&self, files: &dyn Files) -> Served {
        let mut served = Served::by_host(files, &[&self.settings.public]);
        served.build_products("");
        for template in files
            .under(&self.settings.root)
            .iter()
            .filter(|file| file.contains('[') && path::is_page(file))
        {
            let route = path::without_extension(
                path::within(&self.settings.root, template).unwrap_or(template),
            );
            served.unknown(route, format!("{template} makes these routes"));
        }
        served
    }
}
