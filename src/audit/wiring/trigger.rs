//! Where a handler is wired.

use crate::clients::settings::{Loss, Matches, Settings};
use crate::data::Node;

#[derive(Clone, Copy)]
pub struct Trigger<'a> {
    pub client: &'static Settings,
    pub event: &'a str,
    /// `None` for an event that we do not know.
    pub matches: Option<Matches>,
    /// Empty if there is none.
    pub matcher: &'a str,
    /// The `env` table of the same file.
    pub env: &'a Node,
}

impl Trigger<'_> {
    /// What the client does about a handler of the wrong shape.
    pub fn consequence(&self) -> &'static str {
        match self.client.handlers.on_malformed {
            Loss::Entry => "the handler is dropped",
            Loss::WholeFile => "none of the file's hooks run",
        }
    }
}
