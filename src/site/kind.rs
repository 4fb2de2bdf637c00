//! How a generator is recognized and opened.

use super::files::Files;
use super::generator::Generator;
use super::setup::Setup;
use crate::text::path;

/// A generator that can be detected, and how to set up a site of it.
pub(super) struct Kind {
    pub name: &'static str,
    /// Completes "Links are …", for an agent that is about to write one.
    pub link_style: &'static str,
    pub markers: &'static [Marker],
    /// The site's folder, if the marker at this path is really this generator's.
    pub confirm: for<'a> fn(&'a str, &dyn Files) -> Option<&'a str>,
    pub open: fn(&mut Setup) -> Box<dyn Generator>,
}

/// Something in a folder that shows it to be a site.
#[derive(Clone, Copy)]
pub(super) enum Marker {
    File(&'static str),
    /// A JavaScript or TypeScript file, named without its extension.
    Script(&'static str),
    /// A folder that a walk skips, because it is hidden and may be git-ignored.
    HiddenFolder(&'static str),
    /// A path from the site's folder, where the other markers may be instead.
    SettingsFolder(&'static str),
}

impl Marker {
    pub fn matches(self, name: &str) -> bool {
        match self {
            Self::File(own) | Self::HiddenFolder(own) => name == own,
            Self::Script(stem) => name
                .strip_prefix(stem)
                .is_some_and(|rest| rest.starts_with('.')),
            Self::SettingsFolder(_) => false,
        }
    }
}

impl Kind {
    /// The folders of its sites, given the paths of every kind's markers.
    pub fn folders<'a>(&self, markers: &'a [String], files: &dyn Files) -> Vec<&'a str> {
        let mut folders: Vec<&str> = markers
            .iter()
            .filter(|marker| self.has_marker(path::file_name(marker)))
            .filter_map(|marker| (self.confirm)(marker, files))
            .collect();
        folders.sort_unstable();
        folders.dedup();
        folders
    }

    fn has_marker(&self, name: &str) -> bool {
        self.markers.iter().any(|marker| marker.matches(name))
    }
}

/// Confirms a marker whose name no other tool uses.
pub(super) fn by_name<'a>(marker: &'a str, _: &dyn Files) -> Option<&'a str> {
    Some(path::parent(marker))
}
