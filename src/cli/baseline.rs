//! `kbcheck baseline`.

use super::selection::working_directory;
use super::{Exit, arguments, output};
use crate::analysis::{Analysis, Wanted};
use crate::config::BASELINE_NAME;
use crate::error::{Error, Result};
use crate::finding::Severity;
use crate::policy::Baseline;
use crate::text::counted;
use crate::workspace::{self, Root};

pub fn run(arguments: &arguments::Baseline) -> Result<Exit> {
    let root = Root::find(&working_directory()?, None, None)?;
    let old = root.baseline()?;
    let findings = Analysis::open(&root, Wanted::at_least(Severity::High))?.findings()?;
    let today = Baseline::of(&findings);
    let old = match old {
        Some(old) => old,
        None if arguments.prune => return output::print("There is no baseline to prune.\n"),
        None if today.count() == 0 => {
            return output::print("Nothing blocks, so no baseline is needed.\n");
        }
        None => Baseline::default(),
    };

    let still_found = old.shared_with(&today);
    let kept = still_found.count();
    let new = if arguments.prune { still_found } else { today };
    if new != old {
        workspace::write(&root.path().join(BASELINE_NAME), &new.to_text())
            .map_err(|error| Error::at(BASELINE_NAME, error))?;
    }
    output::print(&format!(
        "{BASELINE_NAME} accepts {}: {} added, {} removed.\n",
        counted(new.count(), "finding"),
        new.count() - kept,
        old.count() - kept
    ))
}
