//! Starlight: links are URLs, made of slugged paths, and a missing translation is served in the default language.
//!
//! See <https://starlight.astro.build/guides/i18n/#fallback-content>.

mod catalogue;
mod links;
mod routes;
mod settings;
mod sidebar;

use links::Links;
use settings::Settings;

use crate::page::heading::Heading;
use crate::page::{Dialect, Link, LinkKind, Page};
use crate::site::components::Library;
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::redirect::{Item, MovedPage, Redirect};
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{HeadingAnchor, field_links, plain, slug};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "starlight",
    link_style: "URLs from the site's root, as in `/guide/setup/#install`",
    markers: &[Marker::Script("astro.config")],
    confirm,
    open,
};

/// The frontmatter that is drawn as links.
const LINK_FIELDS: [&[&str]; 3] = [
    &["hero", "actions", "link"],
    &["prev", "link"],
    &["next", "link"],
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

/// The heading's text before its `:badge[…]`.
fn without_badge(heading: &Heading) -> String {
    let text = heading.text();
    text.split(":badge[")
        .next()
        .unwrap_or_default()
        .trim()
        .to_owned()
}

impl Generator for Starlight {
    fn claim(&self, page: &str) -> Option<&str> {
        path::within(&self.settings.root, page)?;
        Some(&self.settings.root)
    }

    fn dialect(&self, page: &str) -> Dialect {
        // Astro has no `{#id}`, but a site that writes one has a plugin for it.
        let plugins = self.settings.config().at(&["markdown", "remarkPlugins"]);
        Dialect {
            attributes: plugins.has_computed_part(),
            mdx: Some(self.settings.mdx_rules),
            ..plain::dialect(page)
        }
    }

    fn compiles_mdx(&self) -> bool {
        true
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        let mut ids = slug::ids_of_readings(slug::in_markdown(headings), slug::github);
        if slug::has_double_hyphen(headings) {
            ids.extend(slug::ids(slug::in_markdown(headings), |heading| {
                slug::github(&heading.text_with(smartened))
            }));
        }
        if self.settings.has_heading_badges {
            ids.extend(slug::ids(slug::in_markdown(headings), |heading| {
                slug::github(&without_badge(heading))
            }));
        }
        // Astro 5 trims one trailing hyphen, and its successor does not.
        let trim = |anchor: &HeadingAnchor| {
            Some(HeadingAnchor {
                id: anchor.id.strip_suffix('-')?.to_owned(),
                ..*anchor
            })
        };
        let trimmed: Vec<HeadingAnchor> = ids.iter().filter_map(trim).collect();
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
        if page.frontmatter.get("draft").is(true) {
            description.unpublished = Some(plain::DRAFT.into());
        }
        let aliases = &self.settings.components.aliases;
        description.include_imports(path, page, |module| aliases.file(module));
    }

    fn components(&self, _: &str) -> Option<&Library> {
        Some(&self.settings.components)
    }

    fn read_links<'a>(&self, _: &str, page: &Page<'a>, links: &mut Vec<Link<'a>>) {
        for keys in LINK_FIELDS {
            links.extend(field_links::at(page, keys, LinkKind::Field));
        }
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        let settings = &self.settings;
        sidebar::navigation(&Links { settings, lookup })
    }

    fn redirect(&self, moved: &MovedPage, _: &dyn Files) -> Option<Redirect> {
        // Astro puts `base` before the source only.
        let to = format!(
            "/{}",
            path::child(&self.settings.base, moved.new_url.trim_start_matches('/'))
        );
        Some(Redirect::Setting {
            file: self.settings.file.clone()?,
            key: "redirects",
            item: Item::Pair {
                from: moved.old_url.clone(),
                to,
            },
        })
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let settings = &self.settings;
        Links { settings, lookup }.resolve(request)
    }

    fn translation_places(&self, page: &str) -> Vec<(String, String)> {
        let Settings {
            root,
            locales,
            default_locale,
            ..
        } = &self.settings;
        let translated = locales
            .iter()
            .filter(|it| *it != default_locale && *it != "root");
        let Some(inside) = path::within(&path::child(root, default_locale), page) else {
            return Vec::new();
        };
        if translated
            .clone()
            .any(|locale| path::within(locale, inside).is_some())
        {
            return Vec::new();
        }
        let folders = translated.map(|locale| path::child(root, locale));
        folders
            .map(|folder| (folder.clone(), path::child(&folder, inside)))
            .collect()
    }

    fn served(&self, files: &dyn Files) -> Served {
        routes::served(&self.settings, files)
    }

    fn base(&self) -> &str {
        &self.settings.base
    }
}
