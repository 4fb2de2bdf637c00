//! The files that an `apply_patch` call names, and what it writes in them.

use std::collections::BTreeMap;

use super::event::EditedFile;
use super::written::{Hunk, Written};

#[derive(PartialEq)]
enum Header {
    Add,
    Update,
    MoveTo,
    Delete,
}

const HEADERS: [(&str, Header); 4] = [
    ("*** Add File:", Header::Add),
    ("*** Update File:", Header::Update),
    ("*** Move to:", Header::MoveTo),
    ("*** Delete File:", Header::Delete),
];

/// Each file once, in order.
pub fn edits(patch: &str) -> Vec<EditedFile> {
    let mut files: Vec<EditedFile> = Vec::new();
    let mut positions = BTreeMap::new();
    let mut current = None;
    let mut has_hunks = false;
    for line in patch.lines() {
        // A header may be indented, except among an update's lines, where a space marks context.
        let unindented = if has_hunks { line } else { line.trim_start() };
        if let Some((header, name)) = header(unindented) {
            let position = *positions.entry(name).or_insert_with(|| {
                files.push(EditedFile {
                    name: name.to_owned(),
                    written: Written::NOTHING,
                });
                files.len() - 1
            });
            match &mut files[position].written {
                written if header == Header::Add => *written = Written::WholePage,
                Written::Hunks(hunks) => hunks.push(Hunk::default()),
                _ => {}
            }
            current = Some(position);
            has_hunks = false;
        } else if let Some(Written::Hunks(hunks)) = current.map(|at| &mut files[at].written) {
            has_hunks = true;
            if line.starts_with("@@") {
                hunks.push(Hunk::default());
            } else if let Some(hunk) = hunks.last_mut() {
                hunk.push(line);
            }
        }
    }
    files
}

fn header(line: &str) -> Option<(Header, &str)> {
    HEADERS.into_iter().find_map(|(opening, header)| {
        let name = line.strip_prefix(opening)?.trim();
        (!name.is_empty()).then_some((header, name))
    })
}

#[cfg(test)]
mod tests {
    fn names(patch: &str) -> Vec<String> {
        let files = super::edits(patch);
        files.into_iter().map(|file| file.name).collect()
    }

    #[test]
    fn only_headers_name_files() {
        let patch = "*** Begin Patch\r\n*** Update File: a.md\r\n*** Move to: new name.md\r\n+*** Add File: b.md\r\n*** Update File: a.md\r\n";
        assert_eq!(names(patch), ["a.md", "new name.md"]);
    }

    #[test]
    fn a_header_may_be_indented_where_it_cannot_be_context() {
        let patch = "*** Begin Patch\n  *** Add File: a.md\n+x\n\t*** Update File: b.md\n@@\n *** Delete File: c.md\n+y\n";
        assert_eq!(names(patch), ["a.md", "b.md"]);
    }
}
