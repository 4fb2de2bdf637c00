//! The menu of a site, as far as its source files tell.

use super::target::Target;
use crate::data::Node;
use crate::data::javascript::Script;
use crate::text::Span;

pub enum Navigation {
    /// The site has none, so readers find pages by links.
    Absent,
    /// Made from the folders or by code, so any page may be in it.
    Generated,
    Listed {
        entries: Vec<NavigationEntry>,
        /// False if a plugin or code may add entries.
        is_complete: bool,
    },
}

/// One line of a site's navigation, and what it leads to.
pub struct NavigationEntry {
    /// The file that holds the entry.
    pub file: String,
    pub span: Span,
    pub name: String,
    pub target: Target,
}

impl NavigationEntry {
    /// An entry that is written in code, which may change it on the way. So none is certainly broken.
    pub(super) fn in_script(script: &Script, item: &Node, target: Target) -> Option<Self> {
        let place = script.place(item)?;
        Some(Self {
            file: place.file.to_owned(),
            span: place.span,
            name: item.text()?.to_owned(),
            target: target.or_unknown_if(true, "the navigation is code, and names no page there"),
        })
    }
}
