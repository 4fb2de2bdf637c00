//! Judges an edited page: all but its punctuation must be as it was.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::proposal::Proposal;
use crate::page::{Block, BlockKind, Link, Page, PieceKind, heading};
use crate::site::Site;

/// What a page was like before any edit.
pub struct Guard<'a> {
    site: &'a Site,
    blocks: Vec<Signature>,
    outline: u64,
}

pub enum Verdict {
    Safe,
    /// The page may be safe without the edits of these blocks.
    Suspects(Vec<usize>),
    /// Something changed, and no block can be blamed.
    Unsafe,
}

/// Hashes of all that is not a block's prose.
#[derive(PartialEq)]
struct Signature {
    /// What opens and closes before the block.
    nesting: u64,
    content: u64,
}

impl<'a> Guard<'a> {
    pub fn of(page: &Page, site: &'a Site) -> Self {
        Self {
            site,
            blocks: signatures(page, site),
            outline: outline(page),
        }
    }

    pub fn judge(&self, edited: &Page, proposal: &Proposal) -> Verdict {
        let found = signatures(edited, self.site);
        if found != self.blocks {
            self.blame(&found, proposal)
        } else if outline(edited) == self.outline {
            Verdict::Safe
        } else {
            Verdict::Unsafe
        }
    }

    fn blame(&self, found: &[Signature], proposal: &Proposal) -> Verdict {
        let count = self.blocks.len();
        let mut suspects: Vec<usize> = (0..count)
            .filter(|&block| self.differs(found, block))
            .filter(|&block| !self.is_bystander(found, block, proposal))
            .collect();
        // Once blocks split or merge, those after the first difference no longer line up.
        if found.len() != count {
            suspects.truncate(1);
        }
        if suspects.iter().any(|&block| proposal.changes(block)) {
            return Verdict::Suspects(suspects);
        }
        // An edit elsewhere did it: most likely the nearest one above.
        let below = suspects.first().map_or(count, |block| block + 1);
        let mut nearest_first = (0..below).rev().chain(below..count);
        match nearest_first.find(|&block| proposal.changes(block)) {
            Some(block) => Verdict::Suspects(vec![block]),
            None => Verdict::Unsafe,
        }
    }

    fn differs(&self, found: &[Signature], block: usize) -> bool {
        found.get(block) != self.blocks.get(block)
    }

    /// A block that becomes a list or a quote also changes what closes before the next.
    fn is_bystander(&self, found: &[Signature], block: usize, proposal: &Proposal) -> bool {
        let (Some(own), Some(above)) = (found.get(block), block.checked_sub(1)) else {
            return false;
        };
        own.content == self.blocks[block].content
            && self.differs(found, above)
            && proposal.changes(above)
    }
}

fn signatures(page: &Page, site: &Site) -> Vec<Signature> {
    let mut links: Vec<&Link> = page.links.iter().collect();
    links.sort_by_key(|link| link.span.start);
    let signature = |block: &Block| {
        let mut hasher = FxHasher::default();
        hash_syntax(page, block, &mut hasher);
        hash_targets(&links, block, &mut hasher);
        hash_anchors(page, block, site, &mut hasher);
        Signature {
            nesting: block.nesting,
            content: hasher.finish(),
        }
    };
    page.blocks.iter().map(signature).collect()
}

fn hash_syntax(page: &Page, block: &Block, hasher: &mut FxHasher) {
    block.kind.hash(hasher);
    for piece in page.pieces_of(block) {
        match piece.kind {
            PieceKind::Text => {}
            PieceKind::Open(_) | PieceKind::Close(_) => piece.kind.hash(hasher),
            _ => (piece.kind, &page.source[piece.span.clone()]).hash(hasher),
        }
    }
    let protected = &page.protected;
    let first = protected.partition_point(|span| span.end <= block.span.start);
    let end = protected.partition_point(|span| span.start < block.span.end);
    for span in &protected[first..end.max(first)] {
        page.source[span.clone()].hash(hasher);
    }
}

fn hash_targets(sorted_links: &[&Link], block: &Block, hasher: &mut FxHasher) {
    let first = sorted_links.partition_point(|link| link.span.start < block.span.start);
    let end = sorted_links.partition_point(|link| link.span.start < block.span.end);
    for link in &sorted_links[first..end.max(first)] {
        link.target.hash(hasher);
    }
}

fn hash_anchors(page: &Page, block: &Block, site: &Site, hasher: &mut FxHasher) {
    if !matches!(block.kind, BlockKind::Heading(_) | BlockKind::Term) {
        return;
    }
    match site.stable_ids(&heading::of_block(page, block, 2)) {
        Some(ids) => BTreeSet::from_iter(ids).hash(hasher),
        // We cannot tell which edits would keep the anchor, so none may be made.
        None => page.source[block.span.clone()].hash(hasher),
    }
}

/// A hash of what lies outside blocks.
fn outline(page: &Page) -> u64 {
    let mut hasher = FxHasher::default();
    page.source[..page.frontmatter.end].hash(&mut hasher);
    for code in &page.code_blocks {
        page.source[code.clone()].hash(&mut hasher);
    }
    for link in &page.links {
        link.target.hash(&mut hasher);
    }
    (&page.ids, &page.footnotes, page.tags.len(), page.garbled).hash(&mut hasher);
    hasher.finish()
}
