//! Calls that have a generator-neutral successor, kept until nothing makes them.

use super::instance::Site;
use super::sites::Sites;
pub use super::wikilink::find_note;

pub const HIDDEN_MARKERS: [&str; 4] = [".gitbook", ".obsidian", ".vitepress", ".vuepress"];

impl Sites {
    pub fn all(&self) -> &[Site] {
        &self.0
    }

    pub fn position(&self, page: &str) -> usize {
        self.id_of(page).0 as usize
    }
}
