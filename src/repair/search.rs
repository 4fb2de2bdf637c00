//! Runs the search for mentions over every text file of the repository, for a plan.

use rayon::prelude::*;

use super::obstacle::Obstacle;
use crate::analysis::Analysis;
use crate::index::mentions::{Context, Extent, Mention, Search};
use crate::index::spelling::place;
use crate::text::path;

/// The mentions in `files` that may be of a target, and all those in the files for which `wants_all` holds.
pub fn find<'t>(
    analysis: &Analysis,
    targets: impl Iterator<Item = &'t str>,
    files: &[String],
    wants_all: impl Fn(&str) -> bool + Sync,
) -> Vec<Mention> {
    let (kb, tree) = (analysis.view(), &analysis.workspace().tree);
    let places: Vec<_> = targets.map(|file| place(&kb.resolver, file)).collect();
    let search = Search::new(kb.resolver, kb.graph, &places);
    let in_file = |name: &String| {
        let (storage, file) = (&tree.root.storage, tree.path(name));
        let is_text = path::is_page(name) || !storage.head(&file).contains('\0');
        let Some(Ok(source)) = is_text.then(|| storage.text(&file)) else {
            return Vec::new();
        };
        let extent = if wants_all(name) {
            Extent::All
        } else {
            Extent::Targets
        };
        let mut mentions = search.in_file(name, &source, extent);
        if !mentions.is_empty() && tree.is_foreign(name) {
            for mention in &mut mentions {
                mention.context = Context::OtherRepository;
                mention.reference.spelled = None;
            }
        }
        mentions
    };
    files.par_iter().flat_map_iter(in_file).collect()
}

/// Why a mention may not be rewritten.
pub fn obstacle(mention: &Mention) -> Option<Obstacle> {
    match mention.context {
        Context::Followed => None,
        Context::PlainText => Some(Obstacle::PlainText),
        Context::FullAddress => Some(Obstacle::FullAddress),
        Context::Template => Some(Obstacle::InTemplate),
        Context::UnmodelledSetting => Some(Obstacle::UnmodelledSetting),
        Context::OtherKb => Some(Obstacle::OtherKb),
        Context::OtherRepository => Some(Obstacle::OtherRepository),
    }
}
