//! Normalizes punctuation in prose, and nothing else.
//!
//! `rules` spreads a block into `cells`, has `protect` set aside what is no prose, and lets
//! `characters`, `cjk` and `latin` rewrite the rest. That makes a `proposal`. `guard` then judges
//! the page as it would be, and the edits of any block whose meaning they would change are dropped.
//! `rounds` repeats that until nothing changes.

mod cells;
mod changes;
mod characters;
mod cjk;
mod context;
mod frozen;
mod guard;
mod habits;
mod language;
mod latin;
mod pairs;
mod proposal;
mod protect;
mod reach;
mod refusal;
mod rounds;
mod rules;
mod sentences;
mod windows;

pub use latin::is_elision;
pub use reach::Reach;
use reach::Reached;
pub use refusal::Refusal;
use rounds::Formatter;

use crate::config::Punctuation;
use crate::page::Page;
use crate::site::Site;
use crate::text::{Edit, script};

/// The edits that format a page: in order, against `source`, and none if nothing changes.
/// No edit adds or removes a line.
pub fn edits(
    source: &str,
    path: &str,
    site: &Site,
    options: &Punctuation,
    reach: Reach,
) -> Result<Vec<Edit>, Refusal> {
    if source.is_ascii() || !may_change(source, options, reach) {
        return Ok(Vec::new());
    }
    let page = Page::parse(source, site.dialect(path)).map_err(Refusal::Unparsed)?;
    refusal::check(&page)?;
    let formatter = Formatter {
        site,
        options,
        reach,
    };
    Ok(formatter.edits(page))
}

fn may_change(source: &str, options: &Punctuation, reach: Reach) -> bool {
    let has_cjk = source.contains(script::is_cjk);
    let reached = Reached::of(reach, source);
    let mut texts = reached.texts(source);
    texts.any(|lines| rules::may_change_in(lines, has_cjk, options))
}
