//! Normalizes punctuation in prose, and nothing else.
//!
//! `proposal` spreads each block into `cells`, and the rules (`characters`, `cjk`, `latin`) rewrite
//! cells. `guard` then judges the page as it would be, and the edits of any block whose meaning they
//! would change are dropped. `rounds` repeats that until nothing changes.

mod cells;
mod changes;
mod characters;
mod cjk;
mod context;
mod frozen;
mod guard;
mod latin;
mod pairs;
mod proposal;
mod protect;
mod reach;
mod refusal;
mod rounds;
mod sentences;

use crate::config::Punctuation;
use crate::page::Page;
use crate::site::Site;
use crate::text::Edit;
pub use reach::Reach;
pub use refusal::Refusal;
use rounds::Formatter;

/// The edits that format a page: in order, against `source`, and none if nothing changes.
/// No edit adds or removes a line.
pub fn edits(
    source: &str,
    path: &str,
    site: &Site,
    options: &Punctuation,
    reach: Reach,
) -> Result<Vec<Edit>, Refusal> {
    if source.is_ascii() {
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
