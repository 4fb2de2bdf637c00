//! `encoding`: a file that is not UTF-8. The analysis raises it while it reads the page.

use crate::finding::{Fault, Rule, Severity};
use crate::text::encoding;

pub const RULE: Rule = Rule {
    name: "encoding",
    severity: Severity::Critical,
    summary: "The file is not UTF-8",
    explanation: "Site generators read UTF-8, so UTF-16, Big5 or Shift_JIS text is published garbled. \
        Such a page is neither checked further nor formatted. A byte order mark and CRLF line endings pass.",
    example: &[("a.md", "H\0i\0\n\0")],
    repaired: &[("a.md", "Hi\n")],
};

pub fn fault(found: &encoding::Fault) -> Fault {
    let help = if found.cause == encoding::PARTLY_UTF16 {
        "remove that part and write it again as UTF-8, as with `Add-Content -Encoding utf8`"
    } else {
        "convert it to UTF-8, as with `iconv -f ENCODING -t UTF-8`, or save it as UTF-8 in an editor"
    };
    Fault::new(
        found.at..found.at,
        "",
        format!("the file cannot be read as text: {}", found.cause),
        help,
    )
}
