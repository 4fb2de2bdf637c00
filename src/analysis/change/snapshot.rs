//! Takes a `Snapshot` of an analysis, or of a KB as a git revision has it.

use std::sync::Arc;

use rayon::prelude::*;

use super::rule_files;
use crate::analysis::{Analysis, Filter};
use crate::error::Result;
use crate::finding::{Finding, Severity};
use crate::index::conventions::counts::count_groups;
use crate::index::{LinkSnapshot, LinkState, PageId, PageSnapshot, Snapshot, Verdict};
use crate::text::secret;
use crate::text::strings::Strings;
use crate::workspace::git::{Revision, RevisionFiles};
use crate::workspace::{Overlay, Root};
use crate::{config, rules, workspace};

impl Analysis {
    pub fn snapshot(&self) -> Result<Snapshot> {
        let root = self.root();
        let findings = self.findings_given(None)?;
        let suppressed = findings.suppressed.iter().map(|(finding, _)| finding);
        let (blocking, warnings): (Vec<&Finding>, Vec<&Finding>) = findings
            .shown
            .iter()
            .chain(suppressed)
            .partition(|finding| finding.severity.blocks());
        let tally = |findings: Vec<&Finding>| findings.iter().map(|it| it.key().hashed()).collect();
        let suppressions = self.entries.0.iter().flat_map(|entry| {
            entry
                .suppressions
                .iter()
                .map(|it| it.key(&root.local(&entry.record.path)))
        });
        let files = self.workspace().tree.files().all().iter();
        let members: Vec<PageId> = self.index.members().map(|(page, _)| page).collect();
        Ok(Snapshot {
            folder: root.folder.clone(),
            commit: String::new(),
            rules: rule_files::of(self),
            blocking: tally(blocking),
            warnings: tally(warnings),
            suppressions: suppressions.collect(),
            groups: count_groups(&self.view().resolver, &self.graph),
            required_updated: rules::requires_updated(&self.view()),
            unreadable_settings: self
                .unreadable_settings()
                .iter()
                .map(|(file, _)| (*file).to_owned())
                .collect(),
            files: files.map(|name| secret::mask(name).into_owned()).collect(),
            pages: members
                .par_iter()
                .filter_map(|&page| self.page_snapshot(page))
                .collect(),
        })
    }

    fn page_snapshot(&self, page: PageId) -> Option<PageSnapshot> {
        let record = &self.index[page];
        let mut edges = self.graph.listed_targets(page).peekable();
        let mut links = Vec::with_capacity(record.links().len());
        for (number, link) in record.links().enumerate() {
            let mut states = Vec::new();
            while let Some((_, file)) = edges.next_if(|(link, _)| *link == number) {
                states.push(LinkState::Reached(file.position() as u32));
            }
            match self
                .graph
                .failed_link(&self.index, page, number)
                .map(|failed| failed.verdict)
            {
                None if states.is_empty() => states.push(LinkState::Found),
                None => {}
                Some(Verdict::Unknown(_)) if !states.is_empty() => {
                    for state in &mut states {
                        if let LinkState::Reached(file) = *state {
                            *state = LinkState::Likely(file);
                        }
                    }
                }
                Some(_) => states = vec![LinkState::Failed],
            }
            let hash = LinkSnapshot::hash_of(&link);
            links.extend(states.into_iter().map(|state| LinkSnapshot { hash, state }));
        }
        links.sort_by_key(|link| link.hash);
        let titles: Vec<_> = record
            .outline()
            .sections()
            .map(|section| secret::mask(section.title))
            .collect();
        let url = record
            .urls()
            .next()
            .filter(|_| record.unpublished.is_none() && !record.is_partial);
        Some(PageSnapshot {
            file: self.workspace().tree.files().id(&record.path)?.position(),
            body: record.body.clone(),
            frontmatter_hash: record.frontmatter_hash,
            is_readable: record.is_readable,
            updated: self.entries[page].updated_day(),
            url: url.map(|url| secret::mask(url).into_owned()),
            headings: Strings::new(titles.iter().map(AsRef::as_ref)).into(),
            links: links.into(),
        })
    }
}

/// The KB as a git revision has it, with the findings of at least this severity. `now`, which must
/// want the same ones, lends what has not changed.
pub fn snapshot_at(
    revision: &Revision,
    root: &Root,
    least: Severity,
    now: Option<&Analysis>,
) -> Result<Snapshot> {
    snapshot_of(revision.files(root)?, root, least, now)
}

/// The same, once git has been asked.
pub fn snapshot_of(
    RevisionFiles { commit, overlay }: RevisionFiles,
    root: &Root,
    least: Severity,
    now: Option<&Analysis>,
) -> Result<Snapshot> {
    let Some(earlier_root) = earlier_place(root, &overlay) else {
        // The change began the KB, so there were no rules to loosen.
        let mut snapshot = Snapshot::default().moved_to(&root.folder);
        snapshot.rules =
            rule_files::of(&Analysis::open(root, Filter::at_least(Severity::Critical))?);
        return Ok(snapshot);
    };
    let storage = Arc::new(overlay);
    let open = |root: &Root| match now {
        Some(now) => now.open_version(root),
        None => Analysis::open(root, Filter::at_least(least)),
    };
    // If the change mended the config, today's is the only one to go by.
    let with_own_config = earlier_root
        .over(storage.clone())
        .and_then(|root| open(&root));
    let analysis = with_own_config.or_else(|_| open(&earlier_root.with_files_of(storage)))?;
    let snapshot = Snapshot {
        commit,
        ..analysis.snapshot()?
    };
    analysis.discard();
    Ok(snapshot.moved_to(&root.folder))
}

/// Where the KB was: in its own folder, or else in the one whose config is gone.
fn earlier_place(root: &Root, earlier: &Overlay) -> Option<Root> {
    if earlier.has_folder(&root.path()) {
        return Some(root.clone());
    }
    let mut configs = earlier.changed();
    configs.retain(|file| file.ends_with(config::FILE_NAME) && root.storage.status(file).is_err());
    let [config] = configs.as_slice() else {
        return None;
    };
    let mut moved = root.clone();
    moved.folder = workspace::shown(config.parent()?, &root.base);
    Some(moved)
}
