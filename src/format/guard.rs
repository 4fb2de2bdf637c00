//! Re-parses an edited page, and keeps only the edits that leave everything but punctuation as it was.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::page::{Block, BlockKind, Page, PieceKind, heading};
use crate::site::Site;
use crate::text::{Edit, apply};

/// After this many re-parses the page is left alone.
const MOST_ATTEMPTS: usize = 12;

/// Applies the safe ones of each block's edits, and calls `then` with the result. `None` if no edit is safe.
pub fn with_safe_edits<T>(
    page: &Page,
    site: &Site,
    mut edits: Vec<Vec<Edit>>,
    then: impl FnOnce(&str, &Page) -> T,
) -> Option<T> {
    let mut expected = None;
    for _ in 0..MOST_ATTEMPTS {
        if edits.iter().all(Vec::is_empty) {
            return None;
        }
        let expected = expected.get_or_insert_with(|| signatures(page, site));
        let all: Vec<Edit> = edits.iter().flatten().cloned().collect();
        let text = apply(page.source, &all);
        let edited = Page::parse(&text, page.dialect).ok()?;
        let found = signatures(&edited, site);
        if found == *expected {
            return (outline(page) == outline(&edited)).then(|| then(&text, &edited));
        }
        let differs = |index: usize| found.get(index) != expected.get(index);
        // A block that becomes a list or a quote also changes what closes before the next.
        let is_bystander = |index: usize| {
            let is_intact = found
                .get(index)
                .is_some_and(|own| own.content == expected[index].content);
            is_intact && index > 0 && differs(index - 1) && !edits[index - 1].is_empty()
        };
        let differing = (0..expected.len()).filter(|&index| differs(index) && !is_bystander(index));
        // Once blocks split or merge, those after the first difference no longer line up.
        let suspects: Vec<usize> = if found.len() == expected.len() {
            differing.collect()
        } else {
            differing.take(1).collect()
        };
        if suspects.iter().all(|&index| edits[index].is_empty()) {
            let first = suspects.first().map_or(edits.len(), |index| index + 1);
            let culprit = (0..first)
                .rev()
                .chain(first..edits.len())
                .find(|&index| !edits[index].is_empty())?;
            edits[culprit].clear();
        }
        suspects.into_iter().for_each(|index| edits[index].clear());
    }
    None
}

/// Hashes of all that is not a block's prose.
#[derive(PartialEq)]
struct Signature {
    nesting: u64,
    content: u64,
}

fn signatures(page: &Page, site: &Site) -> Vec<Signature> {
    let mut links: Vec<_> = page.links.iter().collect();
    links.sort_by_key(|link| link.span.start);
    let signature = |block: &Block| {
        let mut hasher = FxHasher::default();
        block.kind.hash(&mut hasher);
        for piece in page
            .pieces_of(block)
            .iter()
            .filter(|piece| piece.kind != PieceKind::Text)
        {
            piece.kind.hash(&mut hasher);
            if !matches!(piece.kind, PieceKind::Open(_) | PieceKind::Close(_)) {
                page.source[piece.span.clone()].hash(&mut hasher);
            }
        }
        let holes = &page.protected[page
            .protected
            .partition_point(|hole| hole.end <= block.span.start)..];
        holes
            .iter()
            .take_while(|hole| hole.start < block.span.end)
            .for_each(|hole| page.source[hole.clone()].hash(&mut hasher));
        let own_links = &links[links.partition_point(|link| link.span.start < block.span.start)..];
        own_links
            .iter()
            .take_while(|link| link.span.start < block.span.end)
            .for_each(|link| link.target.hash(&mut hasher));
        if let BlockKind::Heading(_) | BlockKind::Term = block.kind {
            match site.stable_ids(&heading::of_block(page, block, 2)) {
                Some(ids) => ids
                    .into_iter()
                    .collect::<std::collections::BTreeSet<_>>()
                    .hash(&mut hasher),
                None => page.source[block.span.clone()].hash(&mut hasher),
            }
        }
        Signature {
            nesting: block.nesting,
            content: hasher.finish(),
        }
    };
    page.blocks.iter().map(signature).collect()
}

/// A hash of what lies outside blocks.
fn outline(page: &Page) -> u64 {
    let mut hasher = FxHasher::default();
    page.source[..page.frontmatter.end].hash(&mut hasher);
    page.code_blocks
        .iter()
        .for_each(|code| page.source[code.clone()].hash(&mut hasher));
    page.links
        .iter()
        .for_each(|link| link.target.hash(&mut hasher));
    (&page.ids, &page.footnotes, page.tags.len(), page.garbled).hash(&mut hasher);
    hasher.finish()
}
