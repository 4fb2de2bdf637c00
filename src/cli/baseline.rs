//! `kbcheck baseline`.

use std::collections::BTreeSet;

use super::selection::working_directory;
use super::{Exit, arguments, output, writing};
use crate::analysis::{Analysis, Filter};
use crate::config::BASELINE_NAME;
use crate::edit::FileChange;
use crate::error::{Error, Result};
use crate::finding::{Finding, FindingKey, Severity};
use crate::policy::Baseline;
use crate::rules::{encoding, page_skipped};
use crate::text::{counted, path};
use crate::workspace::Root;

pub fn run(arguments: &arguments::Baseline) -> Result<Exit> {
    let root = Root::find(&working_directory()?, None, None)?;
    let writer = writing::lock(&root)?;
    let old_text = root.read(BASELINE_NAME)?;
    let old = old_text.as_deref().map(Baseline::parse).transpose()?;
    let findings = Analysis::open(&root, Filter::at_least(Severity::Low))?.findings()?;
    let mut today = Baseline::of(&findings);
    let old = match old {
        Some(old) => old,
        None if arguments.prune => return output::print("There is no baseline to prune.\n"),
        None if today.count() == 0 => {
            return output::print("Nothing blocks, so no baseline is needed.\n");
        }
        None => Baseline::default(),
    };

    let unchecked = Unchecked::of(&findings);
    today.keep_from(&old, |key| unchecked.covers(key));
    let still_found = old.shared_with(&today);
    let kept = still_found.count();
    let new = if arguments.prune { still_found } else { today };
    if new != old {
        let change = FileChange::whole(root.path().join(BASELINE_NAME), old_text, new.to_text()?);
        writer
            .write_file(&change)
            .map_err(|error| Error::at(BASELINE_NAME, error))?;
    }
    output::print(&format!(
        "{BASELINE_NAME} accepts {}: {} added, {} removed.\n",
        counted(new.count(), "finding"),
        new.count() - kept,
        old.count() - kept
    ))
}

/// What a run could not judge, and so cannot call repaired.
struct Unchecked<'a> {
    /// Pages, folders and settings.
    unread: BTreeSet<&'a str>,
    /// Findings that may only be doubtful because a file that they depend on was not read.
    doubtful: BTreeSet<FindingKey>,
}

impl<'a> Unchecked<'a> {
    fn of(findings: &'a [Finding]) -> Self {
        let is_unread =
            |it: &&Finding| [page_skipped::RULE.name, encoding::RULE.name].contains(&it.rule);
        let doubtful = findings.iter().filter(|finding| !finding.fault.certain);
        Self {
            unread: findings
                .iter()
                .filter(is_unread)
                .map(|finding| finding.path.as_str())
                .collect(),
            doubtful: doubtful.map(|it| under_any_rule(&it.key())).collect(),
        }
    }

    fn covers(&self, key: &FindingKey) -> bool {
        self.unread.contains(key.page.as_str())
            || path::ancestors(&key.page).any(|folder| self.unread.contains(folder))
            || !self.unread.is_empty() && self.doubtful.contains(&under_any_rule(key))
    }
}

fn under_any_rule(key: &FindingKey) -> FindingKey {
    FindingKey::new(&key.page, "", &key.subject)
}
