//! What each site generator makes of a page: its dialect, anchors, URLs and navigation.
//!
//! A generator answers from source files alone. What it cannot know is `Target::Unknown`, never a guess.
//! Paths are relative to the repository, and URLs have no slash at either end unless a comment says so.

mod agent_imports;
mod catalogue;
mod components;
mod description;
mod examples;
pub mod field_links;
mod files;
mod generator;
mod generators;
mod hosts;
mod instance;
mod kind;
mod lookup;
mod markdown_plugins;
mod markers;
mod menu_page;
mod navigation;
mod next_app;
pub mod other_readers;
mod packages;
mod patterns;
mod plain;
mod reach;
mod redirect;
mod served;
mod setup;
mod sites;
mod slug;
mod target;
mod unread_redirects;
mod url;
mod url_patterns;
pub mod wikilink;

pub use description::{Description, Doubt, Include};
pub use examples::{has_build_token, is_sample_destination};
pub use files::Files;
pub use generators::generator_names;
pub use instance::Site;
pub use lookup::{Lookup, Names, Routes};
pub use markers::{hidden_marker_folders, is_marker_name, marker_names, settings_folders};
pub use navigation::{Navigation, NavigationEntry};
pub use redirect::{Item, MovedPage, Redirect};
pub use setup::Options;
pub use sites::{SiteId, Sites};
pub use slug::{HeadingAnchor, skeleton, without_emoji_codes};
pub use target::{Cause, CauseKind, Missing, Request, Target};
pub use url::{Destination, decoded, has_drive_letter};
