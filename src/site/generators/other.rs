//! A site whose generator we recognize but do not model. Only links to Markdown files can be certainly broken.
//!
//! The markers of modelled generators are here too: for `site = "other"`, and for the pages that they do not build.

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
use crate::site::{HeadingAnchor, plain, slug};
use crate::text::path;

/// This many markers, from the first, are those of frameworks for whole applications.
const APPLICATIONS: usize = 7;

pub(super) const KIND: Kind = Kind {
    name: "other",
    link_style: "written as in the neighbouring pages",
    markers: &[
        Marker::Script("next.config"),
        Marker::Script("nuxt.config"),
        Marker::Script("astro.config"),
        Marker::Script("gatsby-config"),
        Marker::Script("svelte.config"),
        Marker::Script("eleventy.config"),
        Marker::Script("contentlayer.config"),
        Marker::Script(".dumirc"),
        Marker::File(".eleventy.js"),
        Marker::HiddenFolder(".gitbook"),
        Marker::File(".gitbook.yaml"),
        Marker::HiddenFolder(".vuepress"),
        Marker::File("Home.md"),
        Marker::File("_config.yml"),
        Marker::File("_quarto.yml"),
        Marker::File("_sidebar.md"),
        Marker::File("_Sidebar.md"),
        Marker::File("conf.py"),
        Marker::File("config.toml"),
        Marker::File("docfx.json"),
        Marker::File("fern.config.json"),
        Marker::File("myst.yml"),
        Marker::Script("quartz.config"),
        Marker::File("retype.yml"),
        Marker::Script("rspress.config"),
        Marker::File("siteConfig.js"),
        Marker::Script("vocs.config"),
        Marker::File("writerside.cfg"),
    ],
    confirm,
    open,
};

/// Where an application keeps the Markdown that it builds.
const CONTENT_FOLDERS: [&str; 7] = ["pages", "app", "content", "src", "posts", "_posts", "data"];

/// What a link may leave out of the name of a source file.
const ENDINGS: [&str; 9] = [
    "",
    ".md",
    ".mdx",
    "/index.md",
    "/index.mdx",
    "/README.md",
    ".rst",
    ".ipynb",
    ".qmd",
];

fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    let folder = path::parent(marker);
    let says =
        |file: &str, word: &str| files.read(file).is_some_and(|source| source.contains(word));
    let is_site = match path::file_name(marker) {
        "conf.py" => says(marker, "sphinx") || says(marker, "myst"),
        "config.toml" => {
            says(marker, "base_url") && files.is_folder(&path::child(folder, "content"))
        }
        // A clone of a GitHub wiki, whose links need no extension.
        "Home.md" => says(&path::child(folder, ".git/config"), ".wiki"),
        // A section of a docsify site.
        "_sidebar.md" => !path::ancestors(folder)
            .any(|above| above != folder && says(&path::child(above, "index.html"), "$docsify")),
        // Docusaurus 1 keeps its pages beside the folder of this file.
        "siteConfig.js" => return Some(path::parent(folder)),
        _ => true,
    };
    if is_site { Some(folder) } else { None }
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let frameworks = &KIND.markers[..APPLICATIONS];
    let is_framework = |name: &String| frameworks.iter().any(|marker| marker.matches(name));
    Box::new(Other {
        folder: setup.folder.to_owned(),
        is_application: setup.files.list(setup.folder).iter().any(is_framework),
    })
}

struct Other {
    folder: String,
    /// The folder is mostly code, and Markdown outside its usual content folders is for GitHub.
    is_application: bool,
}

const REASON: &str = "kbcheck does not model this site's generator";

impl Generator for Other {
    fn claim(&self, page: &str) -> Option<&str> {
        let inside = path::within(&self.folder, page)?;
        let is_at_top = !inside.contains('/') && (self.is_application || self.folder.is_empty());
        if is_at_top && path::is_repository_page(inside) {
            return None;
        }
        let is_content = CONTENT_FOLDERS.contains(&path::first_segment(inside));
        if self.is_application && !is_content && !plain::is_mdx(page) {
            return None;
        }
        Some(&self.folder)
    }

    fn dialect(&self, page: &str) -> Dialect {
        Dialect {
            attributes: true,
            ..plain::dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        slug::ids_of_readings(headings.iter(), slug::github)
    }

    fn knows_slug_of(&self, _: &Heading) -> bool {
        false
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        description.doubt_all(REASON);
        // https://myst-parser.readthedocs.io/en/latest/faq/index.html#include-a-file-from-outside-the-docs-folder-like-readme-md
        for fence in page
            .fences
            .iter()
            .filter(|fence| fence.language == "{include}")
        {
            if let Some(name) = page.source[fence.marks.end..].split_whitespace().nth(1) {
                description.include(page, name, path::join(path::parent(path), name));
            }
        }
    }

    fn served(&self, files: &dyn Files) -> Served {
        Served::by_host(files, &[&self.folder])
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let stem = if path::is_page(request.path) {
            path::without_extension(request.path)
        } else {
            request.path
        };
        let stem = stem
            .strip_suffix(".html")
            .unwrap_or(stem)
            .trim_end_matches('/');
        let candidates = path::ancestors(request.from)
            .filter_map(|folder| path::join(folder, stem))
            .flat_map(|start| ENDINGS.map(|ending| format!("{start}{ending}")));
        let is_relative_source =
            path::is_page(request.path) && !request.path.starts_with(['/', '@', '~']);
        // `/` is the site's home page, and not the repository's README.
        let as_path = if request.path == "/" {
            Target::missing()
        } else {
            plain::resolve(request, lookup)
        };
        as_path
            .or(|| lookup.file(candidates))
            .or(|| {
                if request.path == "/" {
                    Target::Exists
                } else {
                    Target::missing()
                }
            })
            .or_unknown_if(!is_relative_source, REASON)
    }
}
