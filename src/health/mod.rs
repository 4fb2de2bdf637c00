//! `kbcheck report`: the state of a KB, gathered once and shown as a web page or in Markdown.
//!
//! The page is `page/report.html`, with its style and scripts, and with `Health` in it as JSON. The
//! scripts put every text into the page as text.

mod gather;
mod summary;
mod trend;

pub use gather::Health;
pub use summary::markdown;
pub use trend::trend;

use crate::error::{Error, Result};

pub fn html(health: &Health) -> Result<String> {
    let data =
        serde_json::to_string(health).map_err(|error| Error::at("writing the report", error))?;
    let script = [
        include_str!("page/elements.js"),
        include_str!("page/findings.js"),
        include_str!("page/graph.js"),
        include_str!("page/overview.js"),
    ]
    .concat();
    // The data goes in last, so that no page's text is taken for a marker. Without `<` it cannot close its element.
    Ok(include_str!("page/report.html")
        .replacen("/* style */", include_str!("page/report.css"), 1)
        .replacen("/* script */", &script, 1)
        .replacen("\"data goes here\"", &data.replace('<', "\\u003c"), 1))
}
