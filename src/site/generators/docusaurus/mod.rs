//! Docusaurus: links to Markdown files are paths, and all others are URLs made from ids, slugs and versions.

mod docs;
mod links;
mod plugins;
mod routes;
mod settings;
mod sidebars;
mod versions;

use crate::page::heading::Heading;
use crate::page::{Dialect, Page, Syntax};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker, by_name};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{plain, slug, url};
use crate::text::path;
use links::Links;
use settings::Settings;

pub(super) const KIND: Kind = Kind {
    name: "docusaurus",
    link_style: "relative paths to source files, as in `../guide/setup.md#install`",
    markers: &[Marker::Script("docusaurus.config")],
    confirm: by_name,
    open,
};

const PLAIN_COMPONENTS: [&str; 15] = [
    "Tabs",
    "TabItem",
    "Admonition",
    "Details",
    "CodeBlock",
    "Link",
    "DocCardList",
    "ThemedImage",
    "TOCInline",
    "Head",
    "Heading",
    "Image",
    "BrowserWindow",
    "ReactPlayer",
    "LiteYouTubeEmbed",
];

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
            ..Dialect::default()
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<String> {
        slug::ids_of_readings(slug::in_markdown(headings), slug::github)
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let settings = &self.settings;
        let folder = self.claim(path).unwrap_or_default();
        let inside = path::within(folder, path).unwrap_or(path);
        description.is_partial = inside.split('/').any(|segment| segment.starts_with('_'));
        description.needs_no_link = true;
        match settings.docs_of(path) {
            Some(docs) if !description.is_partial => docs.describe(inside, page, description),
            _ if path::within(&settings.pages, path).is_some() => {
                let slug = page.frontmatter.get("slug").text();
                let own = url::of(&[slug.unwrap_or(path::without_extension(inside))]);
                description.urls.push(url::without_html(&own).to_owned());
            }
            _ => {}
        }
        add_anchors(page, description);
        description.include_imports(path, page, |module| settings.aliased_file(module));
        description.doubt_components(page, &PLAIN_COMPONENTS);
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let settings = &self.settings;
        Links { settings, lookup }.resolve(request)
    }

    fn served(&self, files: &dyn Files) -> Served {
        routes::served(&self.settings, files)
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        sidebars::navigation(&self.settings.docs, lookup)
    }
}
