//! Which anchors the components on a page can make.
//!
//! A page's description only names the components that it uses. Their sources are read when a fragment
//! misses, so that a stored description stays true when a component changes.

mod aliases;
mod ids;
mod imports;
mod library;
mod outline;

pub(super) use aliases::Aliases;
use ids::Id;
pub(super) use library::{Framework, Library};
use outline::Outline;
use serde::{Deserialize, Serialize};

use super::description::{Description, Scope};
use crate::page::Page;
use crate::page::html::Tag;
use crate::text::path;

const REASON: &str = "a component there may add anchors";

/// A component that a file uses.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Component {
    /// The site registers it, or the generator has it.
    Global { name: String },
    Imported {
        name: String,
        /// A package, an alias, or `./` and a path from the repository's root.
        module: String,
        /// It is written as a tag, so it is certainly a component and no type or constant.
        is_tag: bool,
    },
}

fn names_component(tag: &Tag, page: &Page) -> bool {
    let is_capitalized = tag.name.starts_with(|c: char| c.is_ascii_uppercase());
    tag.is_component()
        || is_capitalized && page.dialect.syntax.has_jsx()
        || tag.name.contains('-')
        || tag.name == "component"
}

fn describe(file: &str, page: &Page, framework: &Framework, description: &mut Description) {
    let tags = page.tags.iter().filter(|tag| !tag.closing);
    if tags.clone().any(ids::is_bound_by_vue) {
        description.doubt_all("an id there is computed");
    }
    let components = tags.filter(|tag| names_component(tag, page));
    let names: Vec<&str> = components.map(|tag| tag.name).collect();
    if names.is_empty() {
        return;
    }
    let code: Vec<&str> = page
        .modules
        .iter()
        .map(|span| &page.source[span.clone()])
        .collect();
    let outline = Outline::of(file, &code.join("\n"), &names);
    for id in outline.ids {
        match id {
            Id::Exactly(id) => description.anchors.push(id),
            Id::StartingWith(prefix) => description.doubt(Scope::Prefix(prefix.into()), REASON),
        }
    }
    for component in outline.components {
        let is_included =
            matches!(&component, Component::Imported { module, .. } if path::is_page(module));
        if is_included || framework.supplies(&component) {
            continue;
        }
        if page.headings.is_empty() && page.all_prose().next().is_none() {
            // The page only frames an application, which may read the fragment in any way.
            description.doubt_all(REASON);
        }
        description.doubt(Scope::Component(Box::new(component)), REASON);
    }
}
