//! MkDocs: relative links to files are source paths, and the rest start at the page's URL.
//!
//! See <https://www.mkdocs.org/user-guide/writing-your-docs/#internal-links>.

mod anchors;
mod catalogue;
mod directives;
mod links;
mod nav;
mod routes;
mod settings;
mod slugify;

use anchors::Anchors;
use directives::Directives;
use links::Links;
use settings::{Merged, Settings};

use crate::data::Node;
use crate::page::heading::Heading;
use crate::page::{Dialect, Page, Syntax};
use crate::site::HeadingAnchor;
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::{Generator, Overlay};
use crate::site::kind::{Kind, Marker, by_name};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::redirect::{Item, MovedPage, Redirect};
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "mkdocs",
    link_style: "relative paths to source files, as in `../guide/setup.md#install`",
    markers: &[Marker::File("mkdocs.yml"), Marker::File("mkdocs.yaml")],
    confirm: by_name,
    open: |setup| {
        let file = setup.find(["mkdocs.yml", "mkdocs.yaml"]);
        Box::new(MkDocs::open(setup, file))
    },
};

pub struct MkDocs {
    settings: Settings,
    anchors: Anchors,
    directives: Directives,
}

impl MkDocs {
    /// From a YAML file and those that it inherits from.
    pub fn open(setup: &mut Setup, file: Option<String>) -> Self {
        let merged = Merged::read(setup, file);
        Self::of(Settings::new(setup, merged))
    }

    /// From settings that `file` holds in another form, given here with the keys of `mkdocs.yml`.
    pub fn with_config(setup: &mut Setup, file: String, config: Node) -> Self {
        Self::of(Settings::new(setup, Merged::of_one(file, config)))
    }

    fn of(settings: Settings) -> Self {
        let anchors = Anchors::new(&settings);
        let directives = Directives::new(&settings);
        Self {
            settings,
            anchors,
            directives,
        }
    }
}

impl Generator for MkDocs {
    fn claim(&self, page: &str) -> Option<&str> {
        path::within(&self.settings.root, page)?;
        Some(&self.settings.root)
    }

    fn dialect(&self, _: &str) -> Dialect {
        Dialect {
            syntax: Syntax::PythonMarkdown,
            attributes: true,
            definition_lists: true,
            shared_definitions: self.settings.shares_definitions,
            repeated_keys: true,
            ..Dialect::default()
        }
    }

    /// Pages beside the docs are often included in them, and so are written with admonitions.
    fn syntax_of_neighbours(&self) -> Option<Syntax> {
        Some(Syntax::PythonMarkdown)
    }

    fn overlays(&self, files: &dyn Files) -> Vec<Overlay> {
        let overlay = |folder: String| Overlay {
            generator: Box::new(Self::of(self.settings.translated(folder.clone()))),
            folder,
        };
        let translations = self.settings.translations(files);
        translations.into_iter().map(overlay).collect()
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        self.anchors.of_headings(headings)
    }

    fn knows_slug_of(&self, _: &Heading) -> bool {
        self.anchors.are_known()
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let settings = &self.settings;
        let inside = path::within(&settings.root, path).unwrap_or(path);
        let in_blog = settings.blog().and_then(|blog| path::within(blog, inside));
        let is_post = in_blog.is_some_and(|rest| rest.starts_with("posts/"));
        if !is_post {
            description.urls.push(routes::url_of(settings, inside));
        }
        description.needs_no_link =
            in_blog.is_some() || path::stem(inside) == "index" || settings.unlisted.covers(inside);
        for snippet in &page.snippets {
            // Lines or a section may follow the name.
            let name = snippet.name.split(':').next().unwrap_or_default();
            let folders = settings.snippet_folders.iter();
            description.include(
                page,
                name,
                folders.filter_map(|folder| path::join(folder, name)),
            );
        }
        if settings.excluded.covers(inside) {
            let help = "the site's settings leave that page out, so it is not built";
            description.unpublished = Some(help.into());
        }
        self.anchors.describe(page, description);
        self.directives
            .describe(&settings.root, path, page, description);
    }

    fn redirect(&self, moved: &MovedPage, files: &dyn Files) -> Option<Redirect> {
        self.settings.plugin("redirects")?.entry("redirect_maps")?;
        let names = ["zensical.toml", "mkdocs.yml", "mkdocs.yaml"];
        let mut places = names
            .iter()
            .map(|name| path::child(&self.settings.folder, name));
        Some(Redirect::Setting {
            file: places.find(|file| files.is_file(file))?,
            key: "redirect_maps",
            item: Item::Pair {
                from: moved.old_file.to_owned(),
                to: moved.new_file.to_owned(),
            },
        })
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        Links::new(&self.settings, lookup).resolve(request)
    }

    fn only_tolerates(&self, request: Request, file: &str, lookup: &Lookup) -> bool {
        Links::new(&self.settings, lookup).only_tolerates(request, file)
    }

    fn served(&self, files: &dyn Files) -> Served {
        routes::served(&self.settings, files)
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        nav::navigation(&self.settings, lookup)
    }
}
