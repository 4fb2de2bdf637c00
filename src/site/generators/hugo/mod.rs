//! Hugo: a URL is the lower-cased path, unless frontmatter, `permalinks` or a render hook says otherwise.
//!
//! See <https://gohugo.io/content-management/urls/>.

mod anchors;
mod catalogue;
mod config;
mod links;
mod pages;
mod permalinks;
mod routes;
mod settings;
mod shortcodes;
mod templates;

use std::sync::OnceLock;

use config::SPLIT_FOLDER;
use links::Links;
use pages::Pages;
use settings::Settings;

use crate::page::heading::Heading;
use crate::page::template_errors::Engine;
use crate::page::{Dialect, Link, Page};
use crate::site::HeadingAnchor;
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::redirect::{MovedPage, Redirect};
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "hugo",
    link_style: "URLs from the site's root, as in `/guide/setup/#install`, or `ref` shortcodes",
    markers: &[
        Marker::File("hugo.toml"),
        Marker::File("hugo.yaml"),
        Marker::File("hugo.yml"),
        Marker::File("hugo.json"),
        Marker::File("config.toml"),
        Marker::File("config.yaml"),
        Marker::File("config.yml"),
        Marker::File("config.json"),
        Marker::SettingsFolder(SPLIT_FOLDER),
    ],
    confirm,
    open,
};

/// Many tools have a `config.toml`; Hugo's sets `baseURL`.
fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    let folder = path::parent(marker);
    let outer = path::parent(path::parent(folder));
    if path::within(outer, folder) == Some(SPLIT_FOLDER) {
        return Some(outer);
    }
    if path::stem(marker) == "hugo" {
        return Some(folder);
    }
    if files.is_folder(&path::child(folder, "content"))
        && files.read(marker)?.to_ascii_lowercase().contains("baseurl")
    {
        return Some(folder);
    }
    None
}

struct Hugo {
    settings: Settings,
    /// Listed when a link first needs them.
    pages: OnceLock<Pages>,
    /// `None` if a theme or a module may add more.
    shortcodes: Option<Vec<String>>,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let settings = Settings::read(setup);
    Box::new(Hugo {
        shortcodes: shortcodes::defined(setup, &settings.config),
        settings,
        pages: OnceLock::new(),
    })
}

impl Generator for Hugo {
    fn claim(&self, page: &str) -> Option<&str> {
        self.settings
            .content_of(page)
            .map(|content| content.folder.as_str())
    }

    fn dialect(&self, _: &str) -> Dialect {
        Dialect {
            attributes: true,
            definition_lists: true,
            shortcodes: true,
            ..Dialect::default()
        }
    }

    fn template_engine(&self, _: &str, _: &Page) -> Option<Engine<'_>> {
        Some(Engine::Shortcodes {
            names: self.shortcodes.as_deref(),
        })
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        anchors::IdType::of(&self.settings).of_headings(headings)
    }

    fn knows_slug_of(&self, heading: &Heading) -> bool {
        anchors::IdType::of(&self.settings) != anchors::IdType::Unknown && !heading.has_mixed_span
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let Some(place) = self.settings.place(path) else {
            return;
        };
        routes::describe(&self.settings, &place, page, description);
        anchors::describe(&self.settings, &place, page, description);
    }

    fn template_may_make(&self, name: &str, fragment: &str, files: &dyn Files) -> bool {
        self.settings.templates.may_make(name, fragment, files)
    }

    fn read_links<'a>(&self, _: &str, page: &Page<'a>, links: &mut Vec<Link<'a>>) {
        shortcodes::read_references(page, links);
    }

    fn redirect(&self, moved: &MovedPage, _: &dyn Files) -> Option<Redirect> {
        if self.settings.languages.len() < 2 {
            return Some(moved.in_field("aliases"));
        }
        // Releases differ on whether a rooted alias gets the page's language, and agree on a relative one.
        // See https://github.com/gohugoio/hugo/issues/14388.
        let [old, new] = [&moved.old_url, &moved.new_url].map(|url| url.trim_matches('/'));
        Some(Redirect::Field {
            key: "aliases",
            value: path::relative(path::parent(new), old),
        })
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let links = Links {
            settings: &self.settings,
            pages: &self.pages,
            lookup,
        };
        links.resolve(request)
    }

    fn only_tolerates(&self, request: Request, file: &str, lookup: &Lookup) -> bool {
        let links = Links {
            settings: &self.settings,
            pages: &self.pages,
            lookup,
        };
        links.only_tolerates(request, file)
    }

    fn served(&self, files: &dyn Files) -> Served {
        routes::served(&self.settings, files)
    }

    fn base(&self) -> &str {
        &self.settings.base
    }
}
