//! Where a handler is wired.

use crate::audit::clients::{Client, Matches};
use crate::data::Node;

pub struct Place<'a> {
    pub client: &'static Client,
    pub event: &'a str,
    /// `None` for an event that we do not know.
    pub matches: Option<Matches>,
    /// The `env` table of the same file.
    pub env: &'a Node,
}
