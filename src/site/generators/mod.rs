//! The generators. To add one, write its file or folder, and give it a `mod` line and a line in `KINDS`.
//!
//! A generator imports from the rest of `site`, and from another generator only if it builds that
//! one's sites too.

mod docsify;
mod docusaurus;
mod fumadocs;
mod gitbook;
mod github;
mod hugo;
mod jekyll;
mod mdbook;
mod mintlify;
mod mkdocs;
mod nextra;
mod obsidian;
mod other;
mod quartz;
mod starlight;
mod vitepress;
mod vuepress;
mod zensical;

use super::kind::Kind;

/// Where two kinds claim one folder, the earlier wins.
pub(super) const KINDS: &[&Kind] = &[
    &mintlify::KIND,
    &docusaurus::KIND,
    &vitepress::KIND,
    &zensical::KIND,
    &mkdocs::KIND,
    &mdbook::KIND,
    &hugo::KIND,
    &starlight::KIND,
    &fumadocs::KIND,
    &nextra::KIND,
    &quartz::KIND,
    &obsidian::KIND,
    &vuepress::KIND,
    &docsify::KIND,
    &gitbook::KIND,
    &jekyll::KIND,
    &other::KIND,
];

/// Takes every page that no other kind claims.
pub(super) const FALLBACK: &Kind = &github::KIND;

pub fn generator_names() -> impl Iterator<Item = &'static str> {
    KINDS.iter().chain([&FALLBACK]).map(|kind| kind.name)
}
