//! Zensical builds what MkDocs does, but every relative link starts at the source folder.
//!
//! See <https://github.com/zensical/zensical>.

use std::borrow::Cow;

use super::mkdocs::MkDocs;
use crate::data::{self, Entry, Node, Value};
use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page, Syntax};
use crate::site::HeadingAnchor;
use crate::site::description::Description;
use crate::site::files::Files;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker, by_name};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::served::Served;
use crate::site::setup::Setup;
use crate::site::target::{Request, Target};
use crate::text::path;

pub(super) const KIND: Kind = Kind {
    name: "zensical",
    link_style: "relative paths to source files, as in `../guide/setup.md#install`",
    markers: &[Marker::File("zensical.toml")],
    confirm: by_name,
    open,
};

/// Those that are on until `markdown_extensions` is set, and that bear on links or anchors.
const DEFAULT_EXTENSIONS: [&str; 12] = [
    "admonition",
    "attr_list",
    "def_list",
    "footnotes",
    "md_in_html",
    "toc",
    "pymdownx.details",
    "pymdownx.emoji",
    "pymdownx.highlight",
    "pymdownx.inlinehilite",
    "pymdownx.smartsymbols",
    "pymdownx.tabbed",
];

/// Tables that only hold the rest of a dotted name.
const PACKAGES: [&str; 4] = [
    "pymdownx",
    "pymdownx.blocks",
    "zensical",
    "zensical.extensions",
];

struct Zensical(MkDocs);

fn open(setup: &mut Setup) -> Box<dyn Generator> {
    let Some(file) = setup.find(["zensical.toml"]) else {
        let file = setup.find(["mkdocs.yml", "mkdocs.yaml"]);
        return Box::new(Zensical(MkDocs::open(setup, file)));
    };
    let whole = setup.data(Some(&file));
    let mut config = whole.entry("project").map_or(&whole, |it| &it.node).clone();
    let extensions = extensions(config.get("markdown_extensions"));
    if let Value::Map(entries) = &mut config.value {
        entries.retain(|entry| entry.key != "markdown_extensions");
        config.overlay(Node::map([("markdown_extensions", extensions)]));
    }
    Box::new(Zensical(MkDocs::with_config(setup, file, config)))
}

/// The setting as `mkdocs.yml` would have it.
fn extensions(setting: &Node) -> Node {
    if setting.is_null() {
        return Node::map(DEFAULT_EXTENSIONS.map(|name| (name, data::NULL.clone())));
    }
    if !setting.is_map() {
        return setting.clone();
    }
    Node {
        span: setting.span.clone(),
        value: Value::Map(with_whole_names("", setting)),
    }
}

fn with_whole_names(prefix: &str, table: &Node) -> Vec<Entry> {
    let mut entries = Vec::new();
    for entry in table.entries() {
        let key = format!("{prefix}{}", entry.key);
        if PACKAGES.contains(&key.as_str()) {
            entries.extend(with_whole_names(&format!("{key}."), &entry.node));
        } else {
            entries.push(Entry {
                key,
                ..entry.clone()
            });
        }
    }
    entries
}

impl Generator for Zensical {
    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        if request.is_rooted() && path::is_page(request.path) {
            return Target::missing_with_help(
                "Zensical takes a link that starts with `/` for a URL, so give the path from this page",
            );
        }
        let root = self.claim(request.from).unwrap_or_default();
        let as_source = Request {
            from_url: path::within(root, request.from),
            kind: match request.kind {
                LinkKind::Href if !request.is_rooted() => LinkKind::Markdown,
                LinkKind::Source if !request.is_rooted() => LinkKind::Image,
                kind => kind,
            },
            ..request
        };
        // Both names are turned into the folder's URL, whichever the file has.
        let other_name = match path::file_name(request.path) {
            "index.md" => "README.md",
            "README.md" => "index.md",
            _ => return self.0.resolve(as_source, lookup),
        };
        let path = &path::child(path::parent(request.path), other_name);
        let by_other_name = || self.0.resolve(Request { path, ..as_source }, lookup);
        self.0.resolve(as_source, lookup).or(by_other_name)
    }

    fn claim(&self, page: &str) -> Option<&str> {
        self.0.claim(page)
    }

    fn dialect(&self, page: &str) -> Dialect {
        self.0.dialect(page)
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        self.0.heading_ids(headings)
    }

    fn knows_slug_of(&self, heading: &Heading) -> bool {
        self.0.knows_slug_of(heading)
    }

    fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        self.0.anchor_key(anchor)
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        self.0.describe(path, page, description);
    }

    fn served(&self, files: &dyn Files) -> Served {
        self.0.served(files)
    }

    fn navigation(&self, lookup: &Lookup) -> Navigation {
        self.0.navigation(lookup)
    }

    fn syntax_of_neighbours(&self) -> Option<Syntax> {
        self.0.syntax_of_neighbours()
    }
}
