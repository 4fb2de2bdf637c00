//! Obsidian vaults: a link names a note or a path ending anywhere in the vault, in any letter case.
//!
//! See <https://help.obsidian.md/links>.

use std::borrow::Cow;

use crate::page::heading::Heading;
use crate::page::{Dialect, LinkKind, Page};
use crate::site::description::Description;
use crate::site::generator::Generator;
use crate::site::kind::{Kind, Marker, by_name};
use crate::site::lookup::Lookup;
use crate::site::navigation::Navigation;
use crate::site::target::{Request, Target};
use crate::site::wikilink::find_note;
use crate::site::{HeadingAnchor, plain};
use crate::text::{loose, path, script};

pub(super) const KIND: Kind = Kind {
    name: "obsidian",
    link_style: "wikilinks, as in `[[Setup#Install]]`",
    markers: &[Marker::HiddenFolder(".obsidian")],
    confirm: by_name,
    open: |setup| {
        Box::new(Vault {
            root: setup.folder.to_owned(),
        })
    },
};

struct Vault {
    root: String,
}

impl Generator for Vault {
    fn claim(&self, page: &str) -> Option<&str> {
        path::within(&self.root, page).map(|_| self.root.as_str())
    }

    fn dialect(&self, page: &str) -> Dialect {
        Dialect {
            vault: true,
            ..plain::dialect(page)
        }
    }

    fn heading_ids(&self, headings: &[Heading]) -> Vec<HeadingAnchor> {
        headings
            .iter()
            .map(HeadingAnchor::by(Heading::text))
            .collect()
    }

    fn anchor_key<'a>(&self, anchor: &'a str) -> Cow<'a, str> {
        let mut key = String::with_capacity(anchor.len());
        if anchor.starts_with('^') {
            key.push('^');
        }
        let letters = anchor.chars().filter(|&c| script::is_alphanumeric(c));
        key.extend(letters.flat_map(char::to_lowercase));
        key.into()
    }

    fn describe(&self, path: &str, page: &Page, description: &mut Description) {
        // A link copies the heading's source, with the destinations and tags that its text leaves out.
        for heading in &page.headings {
            let source = &page.source[heading.span.clone()];
            if source.contains(['[', '<', '&']) {
                description
                    .heading_anchors
                    .push(HeadingAnchor::of(heading, source.to_owned()));
            }
        }
        let is_template = path::parent(path)
            .split('/')
            .any(|folder| loose(folder).ends_with("templates"));
        description.needs_no_link = is_template || path::stem(path).eq_ignore_ascii_case("index");
        if page.frontmatter.get("excalidraw-plugin").text().is_some() {
            description.doubt_all("a plugin draws that page");
        }
    }

    fn resolve(&self, request: Request, lookup: &Lookup) -> Target {
        let as_path = || match plain::resolve(request, lookup) {
            Target::Unknown(_) if request.kind == LinkKind::Wiki => Target::missing(),
            target => target,
        };
        let target = find_note(&self.root, request, lookup).or(as_path);
        target.or_unknown_if(
            request.is_html(),
            "Obsidian leaves HTML links to the browser",
        )
    }

    fn navigation(&self, _: &Lookup) -> Navigation {
        Navigation::Absent
    }
}
