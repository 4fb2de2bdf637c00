//! Quartz: wikilinks, Markdown links and images are all slugged, then found by one strategy.
//!
//! See <https://quartz.jzhao.xyz/plugins/CrawlLinks>.

mod links;
mod slugs;

use std::sync::OnceLock;

use globset::{Glob, GlobSet};
use links::Strategy;
use slugs::Slugs;

use crate::data::{Node, javascript};
use crate::page::heading::Heading;
use crate::page::{Dialect, Link, LinkKind, Page};
use crate::site::catalogue::{Catalogue, Effect};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::{Generator, Overlay};
use crate::site::kind::{Kind, Marker, by_name};
use crate::site::lookup::Lookup;
use crate::site::reach::Reach;
use crate::site::redirect::{MovedPage, Redirect};
use crate::site::served::{Served, read_data};
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::url::{self, Destination};
use crate::site::{HeadingAnchor, plain, slug};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "quartz",
    link_style: "wikilinks, as in `[[Setup#Install]]`",
    markers: &[Marker::File("quartz.config.ts")],
    confirm: by_name,
    open,
};

const PLUGINS: Catalogue = Catalogue {
    noun: "plugin",
    entries: &[
        (
            Effect::Modelled,
            "CrawlLinks RemoveDrafts ExplicitPublish AliasRedirects FolderPage TagPage Assets Static",
        ),
        (
            Effect::Harmless,
            "FrontMatter CreatedModifiedDate SyntaxHighlighting ObsidianFlavoredMarkdown \
             GitHubFlavoredMarkdown TableOfContents Description Latex HardLineBreaks ContentPage \
             ComponentResources ContentIndex Favicon NotFoundPage CustomOgImages CNAME",
        ),
        (Effect::Unknown(&[Reach::Anchors]), "Citations"),
        (
            Effect::Unknown(Reach::ALL),
            "OxHugoFlavouredMarkdown RoamFlavoredMarkdown",
        ),
    ],
    otherwise: Reach::UNHEARD_OF,
};

struct Quartz {
    folder: String,
    root: String,
    ignored: GlobSet,
    strategy: Strategy,
    removes_drafts: bool,
    needs_publish_field: bool,
    slugs: OnceLock<Slugs>,
}

fn name_of(plugin: &Node) -> &str {
    let maker = javascript::origin(plugin).unwrap_or("custom");
    maker.rsplit('.').next().unwrap_or(maker)
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let config = setup.script(&["quartz.config"]).value;
    let plugins: Vec<&Node> = ["transformers", "filters", "emitters"]
        .iter()
        .flat_map(|key| javascript::possible_items(config.at(&["plugins", key])))
        .collect();
    setup.review_names(&PLUGINS, plugins.iter().map(|plugin| name_of(plugin)));
    let plugin = |name: &str| plugins.iter().find(|plugin| name_of(plugin) == name);
    let strategy = plugin("CrawlLinks").and_then(|it| Strategy::of(it.children().next()));
    if strategy.is_none() {
        setup.doubt(
            Reach::ALL,
            "the site's `markdownLinkResolution` could not be read",
        );
    }
    let ignored = config.at(&["configuration", "ignorePatterns"]).texts();
    let globs = ignored
        .map(|pattern| pattern.trim_end_matches('/'))
        .flat_map(|pattern| [Glob::new(pattern), Glob::new(&format!("{pattern}/**"))]);
    Box::new(Quartz {
        folder: setup.folder.to_owned(),
        root: setup.content("content"),
        ignored: GlobSet::new(globs.flatten()).unwrap_or_default(),
        strategy: strategy.unwrap_or(Strategy::Shortest),
        removes_drafts: plugin("RemoveDrafts").is_some(),
        needs_publish_field: plugin("ExplicitPublish").is_some(),
        slugs: OnceLock::new(),
    })
}

impl Quartz {
    /// A file's path in the content folder, unless Quartz ignores it.
    fn inside<'a>(&self, file: &'a str) -> Option<&'a str> {
        path::within(&self.root, file).filter(|inside| !self.ignored.is_match(inside))
    }

    fn is_published(&self, page: &Page) -> bool {
        let is_set = |key: &str| {
            let field = page.frontmatter.get(key);
            field.is(true) || field.text() == Some("true")
        };
        let is_draft = self.removes_drafts && is_set("draft");
        !is_draft && (!self.needs_publish_field || is_set("publish"))
    }
}

impl Generator for Quartz {
    /// A script may build another folder too, as every copy of the template builds `docs`.
    fn overlays(&self, files: &dyn Files) -> Vec<Overlay> {
        let manifest = read_data(files, &path::child(&self.folder, "package.json"));
        let scripts = manifest.get("scripts").children().filter_map(Node::text);
        let named = scripts.filter_map(|script| {
            let mut words = script.split_once("quartz build")?.1.split_whitespace();
            words.find(|word| matches!(*word, "-d" | "--directory"))?;
            path::join(&self.folder, words.next()?)
        });
        let site = |root: String| Overlay {
            folder: root.clone(),
            generator: Box::new(Self {
                root,
                slugs: OnceLock::new(),
                folder: self.folder.clone(),
                ignored: self.ignored.clone(),
                ..*self
            }),
        };
        named.filter(|root| *root != self.root).map(site).collect()
    }

    fn claim(&self, page: &str) -> Option<&str> {
        self.inside(page)?;
        Some(&self.root)
    }

    fn dialect(&self, page: &str) -> Dialect {
        Dialect {
            vault: true,
            ..plain::dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        let mut ids = slug::ids_of_readings(headings.iter(), slug::github);
        if slug::has_double_hyphen(headings) {
            ids.extend(slug::ids(headings, |heading| {
                slug::github(&heading.text_with(slug::without_dashes))
            }));
        }
        ids
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let inside = path::within(&self.root, path).unwrap_or(path);
        description.urls.push(slugs::of(inside));
        for key in ["aliases", "alias", "permalink"] {
            let names = page.frontmatter.get(key).texts();
            for alias in names.flat_map(|name| name.split(',').map(str::trim).chain([name])) {
                // Before version 4.5, an alias started at the note's folder.
                let beside = url::of(&[path::parent(inside), alias]);
                let urls = [slugs::of(&url::of(&[alias])), slugs::of(&beside)];
                description.other_urls.extend(urls);
            }
        }
        if !self.is_published(page) {
            description.unpublished = Some("Quartz does not publish that note".into());
        }
        let blocks = page.ids.iter().filter_map(|id| id.strip_prefix('^'));
        description.anchors.extend(blocks.map(slug::github));
        // A wikilink in a heading shows only its label.
        for heading in page.headings.iter().map(Heading::text) {
            if let Some((before, link)) = heading.split_once("[[") {
                let label = link.split_once('|').map_or(link, |(_, label)| label);
                description
                    .anchors
                    .push(slug::github(&[before, label].concat()));
            }
        }
        let mut embeds = page.links.iter().filter(|link| link.kind == LinkKind::Wiki);
        if embeds
            .any(|it| page.source[..it.span.start].ends_with('!') && slugs::is_note(&it.target))
        {
            description.doubt_all("a note that is embedded there may add anchors");
        }
    }

    /// The fragment of a link that has a path is slugged, so that a heading's text will do.
    fn read_links<'a>(&self, _: &str, _: &Page<'a>, links: &mut Vec<Link<'a>>) {
        for link in links.iter_mut().filter(|link| link.kind != LinkKind::Wiki) {
            let Some(Destination { path, fragment }) = Destination::parse(&link.target) else {
                continue;
            };
            let slugged = slug::github(&url::decoded(fragment));
            if !path.is_empty() && slugged != url::decoded(fragment) {
                link.target = format!("{path}#{slugged}").into();
            }
        }
    }

    fn redirect(&self, moved: &MovedPage, _: &dyn Files) -> Option<Redirect> {
        let value = path::without_extension(moved.old_file).to_owned();
        Some(Redirect::Field {
            key: "aliases",
            value,
        })
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let slugs = self.slugs.get_or_init(|| {
            let files = lookup.files.under(&self.root).iter();
            Slugs::of(files.filter_map(|file| self.inside(file)))
        });
        links::Links {
            root: &self.root,
            strategy: self.strategy,
            slugs,
            lookup,
        }
        .resolve(request)
    }

    fn served(&self, files: &dyn Files) -> Served {
        let mut served = Served::by_host(files, &[&self.root]);
        served.build_products("");
        served.redirect("tags/*");
        served.redirect("index.xml");
        served.unknown("static/*", "Quartz copies its own files there");
        served
    }
}
