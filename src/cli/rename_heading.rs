//! `kbcheck rename-heading`.

use clap::Args;

use super::Exit;
use super::repair::{self, Address};
use crate::error::{Error, Result};
use crate::repair::plan_rewording;

#[derive(Args)]
pub struct Arguments {
    /// The page, and the heading's anchor or text
    #[arg(value_name = "PAGE#ANCHOR")]
    heading: String,
    /// The new text, in Markdown
    text: String,
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let address = Address::parse(&arguments.heading)?;
    let Some(anchor) = &address.anchor else {
        return Err(Error::at(
            &arguments.heading,
            "name a heading too, as in `guide.md#setup`",
        ));
    };
    repair::carry_out(&address.file, arguments.dry_run, |analysis| {
        let Some(page) = analysis.workspace().tree.page_at(&address.file) else {
            return Err(Error::at(
                &arguments.heading,
                "that file is excluded, git-ignored, hidden or not Markdown",
            ));
        };
        plan_rewording(analysis, &page, anchor, &arguments.text)
    })
}
