//! The menu of a site, as far as its source files tell.

use super::target::Target;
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

pub struct NavigationEntry {
    /// The file that holds the entry.
    pub file: String,
    /// Empty, at the start of the file, where code hides its place.
    pub span: Span,
    pub name: String,
    pub target: Target,
}
