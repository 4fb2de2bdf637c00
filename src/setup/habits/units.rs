//! Where a course's units are, and where those of its next chapter will be.

use std::collections::BTreeSet;

use super::glob_of;
use crate::rules::leading_id;
use crate::setup::survey::Habits;
use crate::text::path;

/// A name that opens with a unit's number. A year has too many digits to match.
const NUMBERED_NAME: &str = "{[0-9],[0-9][0-9],[0-9][0-9][0-9]}-[0-9]*";

#[derive(Default)]
pub struct Globs {
    pub pages: BTreeSet<String>,
    pub except: BTreeSet<String>,
}

pub fn globs(pages: &[&Habits]) -> Globs {
    let units = pages.iter().filter(|page| page.is_unit);
    let is_in_units = |page: &&Habits| page.path.split('/').any(|folder| folder == "units");
    let mut globs = Globs::default();
    if units.clone().all(is_in_units) {
        globs.pages.insert("**/units/**".to_owned());
        return globs;
    }
    // The folders whose subfolders are chapters, though nothing in a name says so.
    let mut courses = BTreeSet::new();
    for unit in units.clone() {
        let chapter = path::parent(&unit.path);
        if leading_id(path::stem(&unit.path)).is_some() {
            globs.pages.insert(format!("**/{NUMBERED_NAME}"));
        } else if !chapter.is_empty() && numbered_folders(chapter).is_none() {
            courses.insert(path::parent(chapter));
        } else if chapter.is_empty() {
            globs.pages.insert("*.*".to_owned());
        }
        if !chapter.is_empty() {
            globs
                .pages
                .insert(numbered_folders(chapter).unwrap_or_else(|| glob_of(chapter)));
        }
    }
    let with_units: BTreeSet<&str> = units.flat_map(|unit| path::ancestors(&unit.path)).collect();
    for course in courses {
        globs
            .pages
            .insert(path::child(&globset::escape(course), "*/**"));
        for folder in pages.iter().flat_map(|page| path::ancestors(&page.path)) {
            if !folder.is_empty() && path::parent(folder) == course && !with_units.contains(folder)
            {
                globs.except.insert(glob_of(folder));
            }
        }
    }
    globs
}

/// `en/chapter-03` stands for every `en/chapter-N`.
fn numbered_folders(folder: &str) -> Option<String> {
    let (before, _) = folder.split_once(|c: char| c.is_ascii_digit())?;
    Some(format!("{}[0-9]*/**", globset::escape(before)))
}
