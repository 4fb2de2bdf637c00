//! docsify: links to pages start at the site's root, and images at the page's folder.
//!
//! See <https://github.com/docsifyjs/docsify/tree/develop/src/core/router>.

mod anchors;
mod links;
mod settings;

use std::borrow::Cow;

use settings::Settings;

use crate::page::heading::Heading;
use crate::page::{Dialect, HeadingId, Link, LinkKind, Page};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{HeadingAnchor, menu_page, plain};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "docsify",
    link_style: "paths from the site's root, as in `/guide/setup.md#install`",
    markers: &[Marker::File("index.html")],
    confirm,
    open,
};

/// Every docsify site has one of these beside its `index.html`, and few other folders that have one do.
const COMPANIONS: [&str; 7] = [
    "README.md",
    "readme.md",
    "index.md",
    "home.md",
    "_sidebar.md",
    "_coverpage.md",
    ".nojekyll",
];

fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    let folder = path::parent(marker);
    let mut companions = COMPANIONS.iter().map(|name| path::child(folder, name));
    let is_site =
        companions.any(|file| files.is_file(&file)) && files.read(marker)?.contains("$docsify");
    if is_site { Some(folder) } else { None }
}

struct Docsify {
    settings: Settings,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    Box::new(Docsify {
        settings: Settings::read(setup),
    })
}

impl Generator for Docsify {
    fn claim(&self, page: &str) -> Option<&str> {
        let inside = path::within(&self.settings.root, page)?;
        let is_for_github = path::is_repository_page(inside)
            && !inside.contains('/')
            && self.settings.root.is_empty()
            && !path::names_front_page(path::stem(inside))
            && !self.settings.is_menu(page);
        if plain::is_mdx(page) || is_for_github {
            return None;
        }
        Some(&self.settings.root)
    }

    fn dialect(&self, _: &str) -> Dialect {
        Dialect {
            heading_id: HeadingId::Colon,
            ..Dialect::default()
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        anchors::of_headings(headings)
    }

    fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        anchor.to_ascii_lowercase().into()
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let inside = path::within(&self.settings.root, path).unwrap_or(path);
        description
            .urls
            .push(path::without_extension(inside).to_owned());
        description.is_partial = self.settings.is_menu(path);
        description.needs_no_link =
            path::file_name(path).starts_with('_') || inside == self.settings.homepage;
        anchors::describe(path, page, description);
    }

    fn read_links<'a>(&self, path: &str, page: &Page<'a>, links: &mut Vec<Link<'a>>) {
        let is_menu = self.settings.is_menu(path);
        links
            .retain(|link| !is_menu || !menu_page::is_entry(link) || !links::is_routed(link, page));
        for link in links {
            links::reread(link, page);
        }
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        links::resolve(&self.settings, request, lookup)
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        let files = lookup.files.under(&self.settings.root).iter();
        let mut entries = Vec::new();
        for menu in files.filter(|file| self.settings.is_menu(file)) {
            let listed = menu_page::entries(menu, lookup.files, |path, link, page| {
                if !links::is_routed(link, page) {
                    return None;
                }
                let request = Request {
                    from: menu,
                    from_url: None,
                    kind: LinkKind::Markdown,
                    path,
                };
                Some(self.resolve(request, lookup).or_unknown_if(
                    self.settings.has_relative_links && !request.is_rooted(),
                    "it starts at whichever page is shown",
                ))
            });
            entries.extend(listed.into_iter().flatten());
        }
        if entries.is_empty() {
            return Navigation::Absent;
        }
        Navigation::Listed {
            entries,
            is_complete: self.settings.has_sidebar,
        }
    }
}
