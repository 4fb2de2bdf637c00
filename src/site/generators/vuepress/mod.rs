//! VuePress: `a.md` and `a.html` are one page, `README.md` is its folder's, and links start at the source folder.
//!
//! See <https://vuepress.vuejs.org/guide/page.html#routing>.

mod links;
mod menus;
mod settings;

use settings::{Settings, Version};

use crate::page::heading::Heading;
use crate::page::{Dialect, Link, LinkKind, Page};
use crate::site::components::{Aliases, Framework, Library};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::url::{self, Destination};
use crate::site::{HeadingAnchor, field_links, plain, slug};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "vuepress",
    link_style: "relative paths to source files, as in `../guide/setup.md#install`",
    markers: &[
        Marker::HiddenFolder(".vuepress"),
        Marker::Script("vuepress.config"),
    ],
    confirm,
    open,
};

const FRAMEWORK: Framework = Framework {
    components: "Badge ClientOnly CodeGroup CodeGroupItem NpmBadge OutboundLink RouteLink RouterLink VPIcon",
    modules: &["vue", "@vuepress/"],
};

/// `vuepress.config` is a site of its own only where no `.vuepress` folder shows where the pages are.
fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    let folder = path::parent(marker);
    let has_own_folder = |name: &String| files.is_folder(&url::of(&[folder, name, ".vuepress"]));
    if path::file_name(marker) != ".vuepress" && files.list(folder).iter().any(has_own_folder) {
        return None;
    }
    Some(folder)
}

struct VuePress {
    settings: Settings,
    components: Library,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    Box::new(VuePress {
        settings: Settings::read(setup),
        components: Library::new(
            &FRAMEWORK,
            Aliases::default(),
            vec![setup.path(".vuepress")],
        ),
    })
}

impl Generator for VuePress {
    fn claim(&self, page: &str) -> Option<&str> {
        let inside = path::within(&self.settings.root, page)?;
        if !path::has_extension(page, &["md"]) || self.settings.excluded.is_match(inside) {
            return None;
        }
        Some(&self.settings.root)
    }

    fn dialect(&self, page: &str) -> Dialect {
        Dialect {
            attributes: self.settings.is_extended,
            open_frontmatter: true,
            ..plain::dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        let mut ids = slug::vue_ids(headings);
        if self.settings.version == Version::Either {
            // Version 1 takes dashes for separators too.
            ids.extend(slug::ids_of_readings(slug::in_markdown(headings), |text| {
                slug::vue(&text.replace(['–', '—'], " "))
            }));
        }
        ids
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let settings = &self.settings;
        let inside = path::within(&settings.root, path).unwrap_or(path);
        description.urls.push(links::url_of(inside));
        for key in ["permalink", "redirectFrom"] {
            let addresses = page.frontmatter.get(key).texts();
            let urls = addresses.map(|address| url::of(&[&url::decoded(address)]));
            description.other_urls.extend(urls);
        }
        for comment in &page.comments {
            if let Some(included) = comment.text.strip_prefix("@include:") {
                // A range of lines or a region may follow the name.
                let name = included.trim().split(['{', '#']).next().unwrap_or_default();
                description.include(page, name, path::join(path::parent(path), name));
            }
        }
        if settings.root.is_empty() && path::is_repository_page(path) {
            let ids = slug::ids_of_readings(page.headings.iter(), slug::github);
            description.heading_anchors.extend(ids);
        }
        if page.frontmatter.get("layout").text().is_some() {
            description.doubt_all("its layout may add anchors");
        }
    }

    fn components(&self, _: &str) -> Option<&Library> {
        Some(&self.components)
    }

    fn read_links<'a>(&self, _: &str, page: &Page<'a>, links: &mut Vec<Link<'a>>) {
        for link in links
            .iter_mut()
            .filter(|link| link.kind == LinkKind::Markdown)
        {
            let Some(Destination { path, fragment }) = Destination::parse(&link.target) else {
                continue;
            };
            // A link to a page adds the underscore that an id has before its first digit.
            let is_numbered = fragment.starts_with(|c: char| c.is_ascii_digit());
            if is_numbered && links::names_source(path) && self.settings.version == Version::Two {
                link.target = format!("{path}#_{fragment}").into();
            }
        }
        links.extend(field_links::at(page, &["actions", "link"], LinkKind::Field));
        links.extend(field_links::at(page, &["actionLink"], LinkKind::Field));
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        links::resolve(&self.settings, request, lookup)
    }

    fn served(&self, files: &dyn Files) -> Served {
        let mut served = Served::by_host(files, &[&self.settings.public]);
        served.build_products("");
        served
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        menus::navigation(&self.settings, lookup)
    }
}
