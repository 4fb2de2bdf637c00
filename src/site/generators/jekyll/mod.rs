//! Jekyll: a link is a URL, unless it names a source file, as GitHub Pages and `{% link %}` allow.
//!
//! See <https://jekyllrb.com/docs/permalinks/>.

mod anchors;
mod links;
mod liquid;
mod permalink;
mod routes;
mod settings;

use std::borrow::Cow;

use settings::Settings;

use crate::page::heading::Heading;
use crate::page::template_errors::Engine;
use crate::page::{Dialect, Link, Page};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::redirect::{MovedPage, Redirect};
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{HeadingAnchor, plain};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "jekyll",
    link_style: "source files in a `link` tag, as in `{% link guide/setup.md %}#install`",
    markers: &[Marker::File("_config.yml"), Marker::File("_config.yaml")],
    confirm,
    open,
};

/// Hexo, its themes and Jupyter Book give their settings the same name.
fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    const HEXO_KEYS: [&str; 3] = ["source_dir", "public_dir", "new_post_name"];
    const OTHER_SIGNS: [&str; 6] = [
        ".nojekyll",
        "_toc.yml",
        "scaffolds",
        "layout",
        "source/_posts",
        "db.json",
    ];
    let folder = path::parent(marker);
    let has = |name: &str| {
        let inside = path::child(folder, name);
        files.is_file(&inside) || files.is_folder(&inside)
    };
    let settings = files.read(marker).unwrap_or_default();
    let has_key = |key: &str| settings.lines().any(|line| line.starts_with(key));
    if has("Gemfile") || has("_layouts") {
        return Some(folder);
    }
    let package = files.read(&path::child(folder, "package.json"));
    let is_other = HEXO_KEYS.into_iter().any(has_key)
        || OTHER_SIGNS.into_iter().any(has)
        || package.is_some_and(|package| package.contains("\"hexo"));
    if is_other { None } else { Some(folder) }
}

struct Jekyll {
    settings: Settings,
    other_pages: routes::OtherPages,
    /// The tags that its plugins add. `None` if one of them is not known.
    plugin_tags: Option<Vec<String>>,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let settings = Settings::read(setup);
    Box::new(Jekyll {
        plugin_tags: liquid::plugin_tags(&settings, setup.files),
        settings,
        other_pages: routes::OtherPages::default(),
    })
}

impl Jekyll {
    fn links<'a>(&'a self, lookup: &'a Lookup<'a>) -> links::Links<'a> {
        links::Links {
            settings: &self.settings,
            other_pages: &self.other_pages,
            lookup,
        }
    }
}

impl Generator for Jekyll {
    fn claim(&self, page: &str) -> Option<&str> {
        let inside = path::within(&self.settings.root, page)?;
        if plain::is_mdx(page) || !self.settings.reads(inside) {
            return None;
        }
        Some(&self.settings.root)
    }

    fn dialect(&self, _: &str) -> Dialect {
        Dialect {
            attributes: true,
            definition_lists: true,
            liquid: true,
            kramdown: true,
            repeated_keys: true,
            ..Dialect::default()
        }
    }

    fn template_engine(&self, path: &str, page: &Page) -> Option<Engine<'_>> {
        let inside = path::within(&self.settings.root, path)?;
        let is_off = self
            .settings
            .field(inside, page.frontmatter.fields(), "render_with_liquid")
            .says(false);
        (page.frontmatter.is_present() && !is_off).then_some(Engine::Liquid {
            tags: self.plugin_tags.as_deref(),
        })
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        anchors::of_headings(headings)
    }

    fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        if self.settings.is_mostly_read_on_github {
            anchor
                .trim_start_matches("user-content-")
                .to_lowercase()
                .into()
        } else {
            anchor.into()
        }
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let inside = path::within(&self.settings.root, path).unwrap_or(path);
        routes::describe(&self.settings, inside, &page.frontmatter, description);
        anchors::describe(&self.settings, path, page, description);
    }

    fn read_links<'a>(&self, _: &str, page: &Page<'a>, links: &mut Vec<Link<'a>>) {
        for link in links {
            liquid::evaluate(link, page.source, &self.settings.base);
        }
    }

    fn redirect(&self, moved: &MovedPage, _: &dyn Files) -> Option<Redirect> {
        let mut plugins = self.settings.config.get("plugins").texts();
        let has_plugin = plugins.any(|name| name == "jekyll-redirect-from");
        has_plugin.then(|| moved.in_field("redirect_from"))
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        self.links(lookup).resolve(request)
    }

    fn only_tolerates(&self, request: Request, file: &str, lookup: &Lookup) -> bool {
        self.links(lookup).only_tolerates(request, file)
    }

    fn served(&self, files: &dyn Files) -> Served {
        routes::served(&self.settings, files)
    }

    fn base(&self) -> &str {
        &self.settings.base
    }
}
