//! The generators. To add one, write its file or folder, and give it a `mod` line and a line in `KINDS`.
//!
//! A generator imports from the rest of `site`, and from another generator only if it builds that
//! one's sites too.

mod docusaurus;
mod github;
mod hugo;
mod mdbook;
mod mintlify;
mod mkdocs;
mod obsidian;
mod other;
mod starlight;
mod vitepress;

use super::kind::Kind;

/// Where two kinds claim one folder, the earlier wins.
pub(super) const KINDS: &[&Kind] = &[
    &mintlify::KIND,
    &docusaurus::KIND,
    &vitepress::KIND,
    &mkdocs::KIND,
    &mdbook::KIND,
    &hugo::KIND,
    &starlight::KIND,
    &obsidian::KIND,
    &other::KIND,
];

/// Takes every page that no other kind claims.
pub(super) const FALLBACK: &Kind = &github::KIND;

pub fn generator_names() -> impl Iterator<Item = &'static str> {
    KINDS.iter().chain([&FALLBACK]).map(|kind| kind.name)
}
