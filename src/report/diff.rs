//! Changes to a file, as a unified diff.

use std::time::Duration;

use similar::TextDiff;

use crate::text::{printable, secret};

/// Secrets are masked. For a terminal, control characters are spelled out; otherwise the diff applies with `patch`.
pub fn unified(name: &str, old: &str, new: &str, for_terminal: bool) -> String {
    let (old, new, name) = (secret::mask(old), secret::mask(new), printable(name));
    // Past the timeout the diff is still right, only longer.
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(2))
        .diff_lines(old.as_ref(), new.as_ref());
    let text = diff
        .unified_diff()
        .header(&format!("a/{name}"), &format!("b/{name}"))
        .to_string();
    if for_terminal {
        text.lines()
            .map(|line| format!("{}\n", printable(line)))
            .collect()
    } else {
        text
    }
}
