//! Starlight: links are URLs, made of slugged paths, and a missing translation is served in the default language.

mod links;
mod routes;
mod settings;

use crate::page::heading::Heading;
use crate::page::{Dialect, Page};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{plain, slug};
use crate::text::path;
use links::Links;
use settings::Settings;

pub(super) const KIND: Kind = Kind {
    name: "starlight",
    link_style: "URLs from the site's root, as in `/guide/setup/#install`",
    markers: &[Marker::Script("astro.config")],
    confirm,
    open,
};

const PLAIN_COMPONENTS: [&str; 13] = [
    "Aside",
    "Badge",
    "Card",
    "CardGrid",
    "Code",
    "FileTree",
    "Icon",
    "Image",
    "LinkButton",
    "LinkCard",
    "Steps",
    "TabItem",
    "Tabs",
];

/// Astro builds other sites too.
fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    if !files.read(marker)?.contains("starlight") {
        return None;
    }
    Some(path::parent(marker))
}

struct Starlight {
    settings: Settings,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    Box::new(Starlight {
        settings: Settings::read(setup),
    })
}

/// Exactly two hyphens become a dash, which the slug drops.
fn smartened(prose: &str) -> String {
    let parts: Vec<String> = prose
        .split("---")
        .map(|part| part.replace("--", "—"))
        .collect();
    parts.join("---")
}

impl Generator for Starlight {
    fn claim(&self, page: &str) -> Option<&str> {
        path::within(&self.settings.root, page)?;
        Some(&self.settings.root)
    }

    fn dialect(&self, page: &str) -> Dialect {
        // Astro has no `{#id}`, but a site that writes one has a plugin for it.
        let plugins = self.settings.config.at(&["markdown", "remarkPlugins"]);
        Dialect {
            attributes: plugins.has_computed_part(),
            ..plain::dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<String> {
        let mut ids = slug::ids_of_readings(slug::in_markdown(headings), slug::github);
        if slug::has_double_hyphen(headings) {
            ids.extend(slug::ids(slug::in_markdown(headings), |heading| {
                slug::github(&heading.text_with(smartened))
            }));
        }
        // Astro 5 trims one trailing hyphen, and its successor does not.
        let trimmed: Vec<String> = ids
            .iter()
            .filter_map(|id| id.strip_suffix('-'))
            .map(str::to_owned)
            .collect();
        ids.extend(trimmed);
        ids
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let inside = path::within(&self.settings.root, path).unwrap_or(path);
        description.is_partial = path::file_name(inside).starts_with('_');
        if !description.is_partial {
            description
                .urls
                .push(routes::url_of(&self.settings, inside, page));
        }
        description.anchors.push("_top".to_owned());
        description.include_imports(path, page, |_| None);
        description.doubt_components(page, &PLAIN_COMPONENTS);
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let settings = &self.settings;
        Links { settings, lookup }.resolve(request)
    }

    fn served(&self, files: &dyn Files) -> Served {
        routes::served(&self.settings, files)
    }

    fn base(&self) -> &str {
        &self.settings.base
    }
}
