//! The pages that a shell command wrote, for a client that does not name them.

use std::collections::BTreeSet;
use std::time::Duration;

use super::event::{EditedFile, Event};
use super::written::Written;
use crate::shell;
use crate::text::path;

/// A page that was saved longer ago is one that the command only read.
const RECENT: Duration = Duration::from_secs(60);

/// Those that the command names, in any language that it embeds, and that were just saved. Only the
/// lines that it spells out will count as its own.
pub fn pages(event: &Event) -> Vec<EditedFile> {
    let Some(script) = event.script().filter(|_| event.files().is_empty()) else {
        return Vec::new();
    };
    let words = script
        .text
        .split(|c: char| c.is_whitespace() || "\"'`<>|;&(),=".contains(c));
    let quoted = script.text.split(['"', '\'']);
    let names: BTreeSet<&str> = words
        .chain(quoted)
        .filter(|word| path::is_page(word))
        .collect();
    let mut folders = vec![script.folder.clone()];
    for command in shell::parse_as(script.dialect, &script.text).unwrap_or_default() {
        if let [program, folder] = command.words.as_slice()
            && program == "cd"
        {
            folders.push(folders[folders.len() - 1].join(folder));
        }
    }
    let mut pages = Vec::new();
    for file in names
        .iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)))
    {
        let saved = event
            .cwd()
            .join(&file)
            .metadata()
            .and_then(|status| status.modified());
        if saved.is_ok_and(|time| time.elapsed().unwrap_or_default() < RECENT) {
            pages.push(EditedFile {
                name: file.to_string_lossy().into_owned(),
                written: Written::Unstated,
            });
        }
    }
    pages
}
