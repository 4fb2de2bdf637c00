//! Mintlify: `docs.json` marks the root, and a page's URL is its path without the extension.
//!
//! See <https://www.mintlify.com/docs/organize/navigation>.

mod anchors;
mod components;
mod settings;

use std::borrow::Cow;

use settings::{Listed, Settings};

use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, MdxRules, Page, Syntax};
use crate::site::components::{Aliases, Framework, Library};
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker};
use crate::site::lookup::Lookup;
use crate::site::navigation::{Navigation, NavigationEntry};
use crate::site::patterns::PathPatterns;
use crate::site::redirect::{MovedPage, Redirect};
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::site::{HeadingAnchor, plain, url};
use crate::text::{path, without_bom};

pub(super) const KIND: Kind = Kind {
    name: "mintlify",
    link_style: "URLs from the site's root with no extension, as in `/guide/setup#install`",
    markers: &[Marker::File("docs.json"), Marker::File("mint.json")],
    confirm,
    open,
};

/// A component that is not imported is Mintlify's own, and `components` knows those that make ids.
const FRAMEWORK: Framework = Framework {
    components: "*",
    modules: &[],
};

/// Other tools also write a `docs.json`.
fn confirm<'a>(marker: &'a str, files: &dyn Files) -> Option<&'a str> {
    let source = files.read(marker)?;
    let is_ours = marker.ends_with("mint.json")
        || source.contains("\"navigation\"")
        || source.contains("mintlify.com/");
    if !is_ours {
        return None;
    }
    Some(path::parent(marker))
}

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let ignored = setup
        .files
        .read(&setup.path(".mintignore"))
        .unwrap_or_default();
    let mut aliases = Aliases::default();
    aliases.add("/snippets", setup.path("snippets"));
    Box::new(Mintlify {
        library: Library::new(&FRAMEWORK, aliases, vec![setup.path("components")]),
        root: setup.folder.to_owned(),
        settings: Settings::new(setup.find(["docs.json", "mint.json"])),
        ignored: PathPatterns::of(without_bom(&ignored).lines()),
    })
}

struct Mintlify {
    root: String,
    settings: Settings,
    ignored: PathPatterns,
    library: Library,
}

const UNPUBLISHED: [&str; 4] = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE.md"];

/// Frontmatter keys that fill a page from an API description.
const API_KEYS: [&str; 4] = ["openapi", "openapi-schema", "asyncapi", "graphql"];

/// Navigation may name an operation, as `GET /users` or `webhook orderUpdated`.
fn is_endpoint(name: &str) -> bool {
    let Some((before_last_word, _)) = name.rsplit_once(' ') else {
        return false;
    };
    name.contains(" /")
        || before_last_word
            .split(' ')
            .any(|word| word.eq_ignore_ascii_case("webhook"))
}

impl Mintlify {
    fn find(&self, url: &str, lookup: &Lookup) -> Target {
        lookup.route(url).or(|| self.find_file(url, lookup))
    }

    fn find_file(&self, url: &str, lookup: &Lookup) -> Target {
        let file = path::child(&self.root, url);
        let mut candidates = vec![
            file.clone(),
            format!("{file}.mdx"),
            format!("{file}.md"),
            url::of(&[&self.root, "public", url]),
        ];
        // Every page is also served as Markdown.
        if path::is_page(url) {
            candidates.push(format!("{}.mdx", path::without_extension(&file)));
        }
        match lookup.file(candidates) {
            Target::Missing(_) if lookup.files.is_folder(&file) => Target::Exists,
            target => target,
        }
    }

    /// Whether the URL would be found if its first segment were the path that the site is served under.
    fn may_have_base_path(&self, url: &str, lookup: &Lookup) -> bool {
        let (base, rest) = url.split_once('/').unwrap_or((url, ""));
        !lookup.files.is_folder(&path::child(&self.root, base))
            && (base == "docs" || !rest.is_empty())
            && !self.find(rest, lookup).is_missing()
    }

    fn navigation_entry(&self, listed: &Listed, lookup: &Lookup) -> Option<NavigationEntry> {
        let name = listed.node.text()?;
        if is_endpoint(name) {
            return None;
        }
        let url = url::of(&[url::Destination::parse(name)?.path]);
        let page = path::child(&self.root, &url);
        let target = lookup
            .route(&url)
            .or(|| lookup.file([format!("{page}.mdx"), format!("{page}.md"), page]));
        Some(NavigationEntry {
            file: listed.file.to_owned(),
            span: listed.node.span.clone(),
            name: name.to_owned(),
            target,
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
                || self.ignored.covers(inside));
        if is_for_github {
            return None;
        }
        Some(&self.root)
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
            mdx: (syntax == Syntax::Mdx).then_some(MdxRules {
                heading_ids: true,
                math: true,
                ..MdxRules::default()
            }),
            ..Dialect::default()
        }
    }

    fn compiles_mdx(&self) -> bool {
        true
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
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
        description.needs_no_link = own == "index" || frontmatter.get("hidden").is(true);
        if self.ignored.covers(inside) {
            let help =
                "`.mintignore` keeps that page off the site, so publish it or remove the link";
            description.unpublished = Some(help.into());
        }
        description.include_imports(path, page, |module| self.locate(module));
        let snippets = page.tags.iter().filter(|tag| tag.name == "Snippet");
        for file in snippets.filter_map(|tag| tag.text("file")) {
            description.include(
                page,
                &file,
                ["snippets", "_snippets"].map(|folder| url::of(&[&self.root, folder, &file])),
            );
        }
        if API_KEYS.iter().any(|key| !frontmatter.get(key).is_null()) {
            description.doubt_all("an API description generates that page's sections");
        }
        components::describe(page, description);
    }

    fn components(&self, _: &str) -> Option<&Library> {
        Some(&self.library)
    }

    fn redirect(&self, moved: &MovedPage, _: &dyn Files) -> Option<Redirect> {
        Some(moved.in_list(self.settings.file.as_ref()?, ["source", "destination"]))
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        if request.kind == LinkKind::Import {
            return lookup.module(request, |module| self.locate(module));
        }
        let url = url::requested(request).unwrap_or_default();
        let target = self.find(&url, lookup);
        if !request.path.starts_with(['/', '.']) {
            // Mintlify's checker follows a bare path from the root, and a browser from the page.
            return target.or(|| self.find(&url::of(&[request.path]), lookup));
        }
        if target.is_missing() && request.is_rooted() && self.may_have_base_path(&url, lookup) {
            return Target::unknown("it works only if the site is served under that base path");
        }
        target
    }

    fn served(&self, files: &dyn Files) -> Served {
        self.settings.served(&self.root, files)
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        let pages = self.settings.pages(lookup.files);
        if pages.is_empty() {
            return Navigation::Generated;
        }
        let entries = pages
            .iter()
            .filter_map(|listed| self.navigation_entry(listed, lookup));
        Navigation::Listed {
            entries: entries.collect(),
            is_complete: self
                .settings
                .unreadable_files(lookup.files)
                .next()
                .is_none(),
        }
    }
}
