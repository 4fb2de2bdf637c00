//! VitePress: `a`, `a.md` and `a.html` are one page, and `rewrites` moves pages before links are followed.

mod rewrites;

use globset::{Glob, GlobSet};
use unicode_normalization::UnicodeNormalization;

use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker, by_name};
use crate::site::lookup::Lookup;
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{plain, slug, url};
use crate::text::path;
use rewrites::Rewrites;

pub(super) const KIND: Kind = Kind {
    name: "vitepress",
    link_style: "relative or root paths to pages, as in `../guide/setup#install`",
    markers: &[Marker::HiddenFolder(".vitepress")],
    confirm: by_name,
    open,
};

const PLAIN_COMPONENTS: [&str; 5] = [
    "Badge",
    "ClientOnly",
    "VPTeamMembers",
    "VPButton",
    "VPImage",
];

struct VitePress {
    root: String,
    public: String,
    base: String,
    excluded: GlobSet,
    rewrites: Rewrites,
    has_own_slugs: bool,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let config = setup.script(&[".vitepress/config", ".vitepress/config/index"]);
    let source_folder = setup.setting(&config, "srcDir", ".");
    let root = setup.path(&source_folder);
    let public = config.at(&["vite", "publicDir"]).text().unwrap_or("public");
    let excluded = config
        .get("srcExclude")
        .texts()
        .filter_map(|glob| Glob::new(glob).ok());
    let anchor_options = config.at(&["markdown", "anchor"]);
    Box::new(VitePress {
        public: path::join(&root, public).unwrap_or_default(),
        base: url::of(&[config.get("base").text().unwrap_or_default()]),
        excluded: GlobSet::new(excluded).unwrap_or_default(),
        rewrites: Rewrites::of(config.get("rewrites")),
        has_own_slugs: anchor_options.entry("slugify").is_some(),
        root,
    })
}

fn slug(text: &str) -> String {
    let text: String = text
        .nfkd()
        .filter(|c| !matches!(c, '\u{300}'..='\u{36F}' | '\0'..='\u{1F}'))
        .collect();
    let slug = slug::hyphenated(&text, |c| {
        c.is_whitespace() || c.is_ascii_punctuation() || "“”‘’".contains(c)
    })
    .to_lowercase();
    if slug.starts_with(|c: char| c.is_ascii_digit()) {
        format!("_{slug}")
    } else {
        slug
    }
}

impl VitePress {
    fn locate(&self, from: &str, name: &str) -> Option<String> {
        match name.strip_prefix('@') {
            Some(rest) => path::join(&self.root, rest),
            None => path::join(path::parent(from), name),
        }
    }

    /// A file that Vite bundles, from the page's folder or from the root.
    fn bundled(&self, request: Request, lookup: &Lookup) -> Target {
        if request.is_rooted() {
            return lookup.file(path::join(&self.root, request.path));
        }
        lookup.beside(request)
    }

    fn by_url(&self, request: Request, lookup: &Lookup) -> Target {
        let requested = url::requested(request).unwrap_or_default();
        let url = match url::without_base(&self.base, &requested) {
            // Raw HTML gets no base, so authors write it there.
            Some(unbased) if request.is_html() => unbased,
            _ => &requested,
        };
        let is_folder = matches!(path::file_name(request.path), "" | "." | "..");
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
        let source = || match lookup.file([format!("{}.md", path::child(&self.root, route))]) {
            // The file is there, but a rewrite or `srcExclude` takes it from this URL.
            Target::File(_) if !self.rewrites.are_computed => Target::missing(),
            target => target,
        };
        let target = lookup
            .route(route)
            .or(|| lookup.asset(std::slice::from_ref(&self.public), url))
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
        let inside = path::within(&self.root, page)?;
        if self.excluded.is_match(inside) {
            return None;
        }
        Some(&self.root)
    }

    fn dialect(&self, page: &str) -> Dialect {
        Dialect {
            attributes: true,
            ..plain::dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<String> {
        slug::ids_of_readings(slug::in_markdown(headings), slug)
    }

    fn knows_its_slugs(&self) -> bool {
        !self.has_own_slugs
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let inside = path::within(&self.root, path).unwrap_or(path);
        let moved = self.rewrites.apply(inside);
        let own = path::without_extension(moved.as_deref().unwrap_or(inside));
        description.urls.push(url::of(&[own]));
        for comment in &page.comments {
            if let Some(included) = comment.text.strip_prefix("@include:") {
                // A range of lines or a region may follow the name.
                let name = included.trim().split(['{', '#']).next().unwrap_or_default();
                description.include(self.locate(path, name));
            }
        }
        if path::is_repository_page(path) {
            description
                .anchors
                .extend(slug::ids_of_readings(page.headings.iter(), slug::github));
        }
        description.doubt_components(page, &PLAIN_COMPONENTS);
        if page
            .tags
            .iter()
            .any(|tag| tag.name.contains('-') || tag.attribute(":id").is_some())
        {
            description.doubt_all("a component there may add anchors");
        }
        if self.has_own_slugs {
            description.doubt_all("the site's configuration has its own slug function");
        }
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        if request.kind == LinkKind::Import {
            return lookup.module(request, |_| None);
        }
        let mut target = self.by_url(request, lookup);
        let is_asset = !path::is_page(request.path) && path::extension(request.path).is_some();
        if is_asset {
            target = target.or(|| self.bundled(request, lookup));
        }
        // A README is built with the rest, but written to be read on GitHub.
        if path::is_repository_page(request.from) {
            target = target.or(|| plain::resolve(request, lookup));
        }
        let is_alias = request.path.starts_with(['@', '~']);
        let may_be_moved = self.rewrites.are_computed && request.kind != LinkKind::Image;
        target
            .or_unknown_if(is_alias, "Vite may resolve this alias")
            .or_unknown_if(may_be_moved, "the site's `rewrites` are computed")
    }

    fn served(&self, files: &dyn Files) -> Served {
        let mut served = Served::by_host(files, &[&self.public]);
        served.build_products("");
        for template in files
            .under(&self.root)
            .iter()
            .filter(|file| file.contains('[') && path::is_page(file))
        {
            let route =
                path::without_extension(path::within(&self.root, template).unwrap_or(template));
            served.unknown(route, format!("{template} makes these routes"));
        }
        served
    }
}
