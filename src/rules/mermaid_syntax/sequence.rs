//! A message's sender and receiver must not be keywords, which Mermaid reads in any letter case.

use crate::finding::Fault;
use crate::text::{quoted, span_of};

const KEYWORDS: &str = "loop end alt else opt par and rect note box break critical option activate deactivate \
    participant actor over link links create destroy";
const ARROWS: [&str; 8] = ["-->>", "->>", "-->", "->", "--x", "-x", "--)", "-)"];

pub fn faults(statements: &str, start: usize) -> Vec<Fault> {
    let mut faults: Vec<Fault> = Vec::new();
    for (ends, _) in statements.lines().filter_map(|line| line.split_once(':')) {
        let Some((sender, receiver)) = ARROWS.iter().find_map(|arrow| ends.split_once(arrow))
        else {
            continue;
        };
        // `loop a->b: …` is a block with a title.
        if sender.trim().contains(' ') || sender.trim_start().starts_with("%%") {
            continue;
        }
        let name = receiver.trim().trim_start_matches(['+', '-']);
        let is_keyword = KEYWORDS
            .split(' ')
            .any(|keyword| keyword.eq_ignore_ascii_case(name));
        if is_keyword
            && faults.iter().all(|fault| fault.subject != name)
            && let Some(span) = span_of(statements, name)
        {
            let message = format!(
                "{} is a keyword of Mermaid, and cannot name a participant",
                quoted(name)
            );
            let help = format!("give it another id, as in `participant P as {name}`");
            faults.push(Fault::new(
                start + span.start..start + span.end,
                name,
                message,
                help,
            ));
        }
    }
    faults
}
