//! A site whose generator we recognize but do not model. Only links to Markdown files can be certainly broken.

use crate::page::heading::Heading;
use crate::page::{Dialect, Page};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::target::{Request, Target};
use crate::site::{plain, slug};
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
        Marker::File("zensical.toml"),
    ],
    confirm,
    open: |setup| {
        let names = setup.files.list(setup.folder);
        let is_application = names.iter().any(|name| {
            KIND.markers[..APPLICATIONS]
                .iter()
                .any(|marker| marker.matches(name))
        });
        Box::new(Other {
            folder: setup.folder.to_owned(),
            is_application,
        })
    },
};

fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    let folder = path::parent(marker);
    let says = |word: &str| {
        files
            .read(marker)
            .is_some_and(|source| source.contains(word))
    };
    match path::file_name(marker) {
        "conf.py" => (says("sphinx") || says("myst")).then_some(folder),
        "config.toml" => {
            (says("base_url") && files.is_folder(&path::child(folder, "content"))).then_some(folder)
        }
        // A clone of a GitHub wiki, whose links need no extension.
        "Home.md" => files
            .read(&path::child(folder, ".git/config"))?
            .contains(".wiki")
            .then_some(folder),
        // Docusaurus 1 keeps its pages beside the folder of this file.
        "siteConfig.js" => Some(path::parent(folder)),
        _ => Some(folder),
    }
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
        let is_content = ["pages", "app", "content", "src", "posts", "_posts", "data"]
            .contains(&path::first_segment(inside));
        let is_for_github = path::is_repository_page(inside)
            && !inside.contains('/')
            && (self.is_application || self.folder.is_empty());
        (!is_for_github && (!self.is_application || is_content || plain::is_mdx(page)))
            .then_some(&self.folder)
    }

    fn dialect(&self, page: &str) -> Dialect {
        Dialect {
            attributes: true,
            ..plain::dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<String> {
        slug::ids_of_readings(headings.iter(), slug::github)
    }

    fn knows_its_slugs(&self) -> bool {
        false
    }

    fn describe(&self, _: &str, _: &Page, description: &mut Description) {
        description.doubt_all(REASON);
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
        let forms = [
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
        let starts = path::ancestors(request.from).filter_map(|folder| path::join(folder, stem));
        let target = plain::resolve(request, lookup).or(|| {
            lookup.file(starts.flat_map(|start| forms.map(|form| format!("{start}{form}"))))
        });
        target.or_unknown_if(
            !path::is_page(request.path) || request.path.starts_with(['/', '@', '~']),
            REASON,
        )
    }
}
