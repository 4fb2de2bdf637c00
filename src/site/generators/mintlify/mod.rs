//! Mintlify: `docs.json` marks the root, and a page's URL is its path without the extension.

mod anchors;
mod settings;

use std::borrow::Cow;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page, Syntax};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::navigation::{Navigation, NavigationEntry};
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{plain, url};
use crate::text::{path, without_bom};
use settings::Settings;

pub(super) const KIND: Kind = Kind {
    name: "mintlify",
    link_style: "URLs from the site's root with no extension, as in `/guide/setup#install`",
    markers: &[Marker::File("docs.json"), Marker::File("mint.json")],
    confirm,
    open,
};

/// Other tools also write a `docs.json`.
fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    let source = files.read(marker)?;
    let is_ours = marker.ends_with("mint.json")
        || source.contains("\"navigation\"")
        || source.contains("mintlify.com/");
    is_ours.then(|| path::parent(marker))
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let mut ignored = GitignoreBuilder::new("");
    for line in without_bom(
        &setup
            .files
            .read(&setup.path(".mintignore"))
            .unwrap_or_default(),
    )
    .lines()
    {
        // Git, too, skips a pattern that it cannot read.
        let _ = ignored.add_line(None, line);
    }
    let ignored = ignored.build().unwrap_or_else(|_| Gitignore::empty());
    Box::new(Mintlify {
        root: setup.folder.to_owned(),
        settings: Settings::new(setup.find(["docs.json", "mint.json"])),
        ignored,
    })
}

struct Mintlify {
    root: String,
    settings: Settings,
    ignored: Gitignore,
}

const UNPUBLISHED: [&str; 4] = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE.md"];

impl Mintlify {
    fn is_ignored(&self, inside: &str) -> bool {
        !self.ignored.is_empty()
            && self
                .ignored
                .matched_path_or_any_parents(inside, false)
                .is_ignore()
    }

    fn find(&self, url: &str, lookup: &Lookup) -> Target {
        let file = path::child(&self.root, url);
        let page = path::without_extension(&file);
        lookup
            .route(url)
            .or(|| {
                lookup.file([
                    file.clone(),
                    format!("{file}.mdx"),
                    format!("{file}.md"),
                    url::of(&[&self.root, "public", url]),
                ])
            })
            // Every page is also served as Markdown.
            .or(|| lookup.file(path::is_page(url).then(|| format!("{page}.mdx"))))
            .or(|| {
                if lookup.files.is_folder(&file) {
                    Target::Exists
                } else {
                    Target::missing()
                }
            })
    }

    fn locate(&self, module: &str) -> Option<String> {
        path::join(&self.root, module.strip_prefix('/')?)
    }
}

impl Generator for Mintlify {
    fn claim(&self, page: &str) -> Option<&str> {
        let inside = path::within(&self.root, page)?;
        let is_for_agents = matches!(inside, "AGENTS.md" | "CLAUDE.md");
        let is_for_github = !plain::is_mdx(page)
            && (UNPUBLISHED.contains(&path::file_name(page))
                || is_for_agents
                || self.is_ignored(inside));
        (!is_for_github).then_some(&self.root)
    }

    fn dialect(&self, page: &str) -> Dialect {
        let syntax = if plain::is_mdx(page) {
            Syntax::Mdx
        } else {
            Syntax::MdxInMarkdown
        };
        Dialect {
            syntax,
            attributes: true,
            ..Dialect::default()
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<String> {
        anchors::of_headings(headings)
    }

    fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        anchors::cleaned(anchor).into()
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        let inside = path::within(&self.root, path).unwrap_or(path);
        let own = path::without_extension(inside);
        description.urls.push(url::of(&[own]));
        if path::file_name(own) == "index" {
            description.urls.push(url::of(&[path::parent(own)]));
        }
        let frontmatter = &page.frontmatter;
        description.is_partial = path::first_segment(inside) == "snippets";
        description.needs_no_link =
            own == "index" || frontmatter.get("hidden").is(true) || self.is_ignored(inside);
        description.include_imports(path, page, |module| self.locate(module));
        for file in page
            .tags
            .iter()
            .filter(|tag| tag.name == "Snippet")
            .filter_map(|tag| tag.text("file"))
        {
            description.includes.push(vec![
                url::of(&[&self.root, "snippets", &file]),
                url::of(&[&self.root, "_snippets", &file]),
            ]);
        }
        if ["openapi", "openapi-schema", "asyncapi", "graphql"]
            .iter()
            .any(|key| !frontmatter.get(key).is_null())
        {
            description.doubt_all("an API description generates that page's sections");
        }
        anchors::of_components(page, description);
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        if request.kind == LinkKind::Import {
            return lookup.module(request, |module| self.locate(module));
        }
        let url = url::requested(request).unwrap_or_default();
        let is_bare = !request.path.starts_with(['/', '.']);
        let target = self.find(&url, lookup).or(|| {
            if is_bare {
                self.find(&url::of(&[request.path]), lookup)
            } else {
                Target::missing()
            }
        });
        let has_base_path = || {
            let (base, rest) = url.split_once('/').unwrap_or((&url, ""));
            let is_foreign = request.path.starts_with('/')
                && !lookup.files.is_folder(&path::child(&self.root, base));
            is_foreign
                && (base == "docs" || !rest.is_empty())
                && !self.find(rest, lookup).is_missing()
        };
        let doubtful = target.is_missing() && has_base_path();
        target.or_unknown_if(
            doubtful,
            "it works only if the site is served under that base path",
        )
    }

    fn served(&self, files: &dyn Files) -> Served {
        self.settings.served(&self.root, files)
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        let Some((listed, is_complete)) = self.settings.pages(lookup.files) else {
            return Navigation::Generated;
        };
        let entries = listed.into_iter().filter_map(|(file, node)| {
            let name = node.text()?;
            let is_endpoint = name.contains(" /")
                || name
                    .to_ascii_lowercase()
                    .split(' ')
                    .rev()
                    .skip(1)
                    .any(|word| word == "webhook");
            let url = url::of(&[url::Destination::parse(name).filter(|_| !is_endpoint)?.path]);
            let page = path::child(&self.root, &url);
            let target = lookup
                .route(&url)
                .or(|| lookup.file([format!("{page}.mdx"), format!("{page}.md"), page]));
            Some(NavigationEntry {
                file: file.to_owned(),
                span: node.span.clone(),
                name: name.to_owned(),
                target,
            })
        });
        Navigation::Listed {
            entries: entries.collect(),
            is_complete,
        }
    }
}
