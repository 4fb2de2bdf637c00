//! Docusaurus: links to Markdown files are paths, and all others are URLs made from ids, slugs and versions.
//!
//! See <https://docusaurus.io/docs/markdown-features/links>.

mod anchors;
mod blog;
mod catalogue;
mod docs;
mod links;
mod plugins;
mod routes;
mod settings;
mod sidebars;
mod versions;

use links::Links;
use settings::Settings;

use crate::page::heading::Heading;
use crate::page::{Dialect, Page, Syntax};
use crate::site::components::Library;
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker, by_name};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::redirect::{MovedPage, Redirect};
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{HeadingAnchor, plain, slug, url};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "docusaurus",
    link_style: "relative paths to source files, as in `../guide/setup.md#install`",
    markers: &[Marker::Script("docusaurus.config")],
    confirm: by_name,
    open,
};

struct Docusaurus {
    settings: Settings,
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    Box::new(Docusaurus {
        settings: Settings::read(setup),
    })
}

fn add_anchors(page: &Page, description: &mut Description) {
    for heading in &page.headings {
        // `{ #id }` with spaces is no id here, but part of the text.
        let source = &page.source[heading.span.clone()];
        if source.contains("{ #") {
            description.anchors.push(slug::github(source));
        }
    }
    for comment in &page.comments {
        if let Some(id) = comment.text.strip_prefix('#') {
            description.anchors.push(id.to_owned());
        }
    }
}

impl Docusaurus {
    fn add_urls(&self, path: &str, inside: &str, page: &Page, description: &mut Description) {
        let settings = &self.settings;
        if let Some(docs) = settings.docs_of(path) {
            docs.describe(inside, page, description);
        } else if let Some(blog) = settings.blog_of(path) {
            blog.describe(inside, page, settings.slash, description);
        } else if path::within(&settings.pages, path).is_some() {
            let slug = page.frontmatter.get("slug").text();
            let own = url::of(&[
                &settings.pages_route,
                slug.unwrap_or(path::without_extension(inside)),
            ]);
            let slash = settings.slash.after(path::stem(path) == "index");
            description
                .urls
                .push(url::without_html(&own).to_owned() + slash);
        }
    }
}

impl Generator for Docusaurus {
    fn claim(&self, page: &str) -> Option<&str> {
        self.settings.content_folder(page)
    }

    fn dialect(&self, page: &str) -> Dialect {
        let syntax = match self.settings.config.at(&["markdown", "format"]).text() {
            _ if plain::is_mdx(page) => Syntax::Mdx,
            Some("md" | "detect") => Syntax::CommonMark,
            _ => Syntax::MdxInMarkdown,
        };
        Dialect {
            syntax,
            attributes: true,
            mdx: self.settings.mdx_rules.filter(|_| syntax.has_jsx()),
            ..Dialect::default()
        }
    }

    fn compiles_mdx(&self) -> bool {
        true
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        anchors::of_headings(&self.settings, headings)
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let settings = &self.settings;
        let folder = self.claim(path).unwrap_or_default();
        let inside = path::within(folder, path).unwrap_or(path);
        let docs = settings.docs_of(path);
        description.is_partial = match docs.and_then(|docs| docs.excluded.as_ref()) {
            Some(excluded) => excluded.is_match(inside),
            None => inside.split('/').any(|segment| segment.starts_with('_')),
        };
        description.needs_no_link = true;
        if !description.is_partial {
            self.add_urls(path, inside, page, description);
        }
        if page.frontmatter.get("draft").is(true) {
            description.unpublished = Some(plain::DRAFT.into());
        }
        add_anchors(page, description);
        description.include_imports(path, page, |module| settings.aliased_file(module));
    }

    fn translation_places(&self, path: &str) -> Vec<(String, String)> {
        let place = |docs: &docs::Docs| {
            Some((
                docs.folder.clone(),
                path::child(&docs.folder, path::within(docs.original.as_ref()?, path)?),
            ))
        };
        self.settings.docs.iter().filter_map(place).collect()
    }

    fn components(&self, _: &str) -> Option<&Library> {
        Some(&self.settings.components)
    }

    fn redirect(&self, moved: &MovedPage, _: &dyn Files) -> Option<Redirect> {
        let plugins = plugins::listed(&self.settings.config, "plugins");
        let plugin = plugins
            .iter()
            .find(|it| it.name.contains("client-redirects"))?;
        plugin.options.entry("redirects")?;
        Some(moved.in_list(self.settings.file.as_ref()?, ["from", "to"]))
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let settings = &self.settings;
        Links { settings, lookup }.resolve(request)
    }

    fn only_tolerates(&self, request: Request, file: &str, lookup: &Lookup) -> bool {
        let settings = &self.settings;
        Links { settings, lookup }.only_tolerates(request, file)
    }

    fn served(&self, files: &dyn Files) -> Served {
        routes::served(&self.settings, files)
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        sidebars::navigation(&self.settings.docs, lookup)
    }
}
