//! Locks a project for a command that writes, and tells the user what stands in the way.

use std::time::Duration;

use super::output;
use crate::edit::{self, Resumed, Writer};
use crate::error::{Error, Result};
use crate::workspace::Root;

/// Long enough for another command to plan its change to a large KB.
const PATIENCE: Duration = Duration::from_secs(60);

pub const UNFINISHED: &str =
    "an earlier change was interrupted; run `kbcheck check --fix` to finish it";

pub fn lock(root: &Root) -> Result<Writer> {
    Writer::lock(root, Duration::from_secs(1)).or_else(|_| {
        output::warn("Waiting for another kbcheck to finish writing.");
        Writer::lock(root, PATIENCE)
    })
}

/// First finishes a change that was interrupted.
pub fn lock_and_resume(root: &Root) -> Result<Writer> {
    let writer = lock(root)?;
    match writer.resume()? {
        Resumed::NothingToDo => {}
        Resumed::Finished => output::warn("The interrupted change is finished."),
        Resumed::GivenUp => output::warn(
            "warning: an interrupted change is given up, since its files have changed since",
        ),
    }
    Ok(writer)
}

/// For a new move, which must not be planned from a half-made one.
pub fn lock_if_settled(root: &Root) -> Result<Writer> {
    let writer = lock(root)?;
    if edit::is_unfinished(root) {
        return Err(Error::new(UNFINISHED));
    }
    writer.resume()?;
    Ok(writer)
}
