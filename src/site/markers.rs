//! What a walk must look for, so that every generator is found.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::generators::KINDS;
use super::kind::Marker;
use crate::data::javascript;
use crate::text::path;

fn all() -> impl Iterator<Item = Marker> {
    KINDS.iter().flat_map(|kind| kind.markers).copied()
}

pub fn is_marker_name(name: &str) -> bool {
    // Every file of a KB is asked about, so most are ruled out by one look-up.
    static FIRST_STEPS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
        marker_names()
            .map(|it| first_step(&it).to_owned())
            .collect()
    });
    FIRST_STEPS.contains(first_step(name))
        && all().any(|marker| match marker {
            // `astro.config.md` is a page about the script.
            Marker::Script(_) => marker.matches(name) && !path::is_page(name),
            _ => marker.matches(name),
        })
}

/// Up to the first dot.
fn first_step(name: &str) -> &str {
    &name[..name.bytes().take_while(|byte| *byte != b'.').count()]
}

/// Every name to ask for, in a folder that is too large to list.
pub fn marker_names() -> impl Iterator<Item = String> {
    let mut names = Vec::new();
    for marker in all() {
        match marker {
            Marker::File(name) | Marker::HiddenFolder(name) => names.push(name.to_owned()),
            Marker::Script(stem) => {
                names.extend(javascript::EXTENSIONS.map(|extension| format!("{stem}.{extension}")))
            }
            Marker::SettingsFolder(_) => {}
        }
    }
    names.into_iter()
}

/// The markers that a walk must note although it does not enter them.
pub fn hidden_marker_folders() -> &'static [&'static str] {
    static FOLDERS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let hidden = all().filter_map(|marker| match marker {
            Marker::HiddenFolder(name) => Some(name),
            _ => None,
        });
        hidden.collect()
    });
    &FOLDERS
}

/// The paths below a folder that may hold its markers.
pub fn settings_folders() -> impl Iterator<Item = &'static str> {
    all().filter_map(|marker| match marker {
        Marker::SettingsFolder(folder) => Some(folder),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_a_marker_only_by_its_whole_name() {
        assert!(is_marker_name("astro.config.mjs"));
        assert!(is_marker_name("_sidebar.md"));
        assert!(!is_marker_name("astro.config.md"));
        assert!(!is_marker_name("astro.configuration.js"));
    }

    #[test]
    fn a_folder_that_is_probed_shows_the_markers_that_a_listing_would() {
        let names: Vec<String> = marker_names().collect();
        assert!(names.iter().all(|name| is_marker_name(name)));
        for folder in hidden_marker_folders() {
            assert!(names.iter().any(|name| name == folder), "{folder}");
        }
    }
}
