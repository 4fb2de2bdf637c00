//! Which lines of a page a tool call wrote. Where the payload does not settle it, none did.

use serde_json::Value;

use super::patch;
use super::payload::Payload;
use crate::compare::{Lines, new_lines};
use crate::text::without_bom;

/// What a call says of one file.
pub enum Written<'a> {
    WholePage,
    /// The text before the call.
    Over(&'a str),
    Replacement {
        old: &'a str,
        new: &'a str,
    },
    Hunks(Vec<Hunk<'a>>),
}

/// A run of lines as a patch leaves them.
#[derive(Default)]
pub struct Hunk<'a> {
    /// Counted from 0, if the patch says.
    first_line: Option<usize>,
    lines: Vec<&'a str>,
    /// Positions in `lines`.
    added: Vec<usize>,
}

impl<'a> Hunk<'a> {
    /// Takes a line of a unified diff.
    pub fn push(&mut self, line: &'a str) {
        if let Some(added) = line.strip_prefix('+') {
            self.added.push(self.lines.len());
            self.lines.push(added);
        } else if line.is_empty() || line.starts_with(' ') {
            self.lines.push(line);
        }
    }

    fn of_structured_patch(hunk: &'a Value) -> Self {
        let first = hunk["newStart"]
            .as_u64()
            .and_then(|line| usize::try_from(line).ok());
        let mut own = Self {
            first_line: first.map(|line| line.saturating_sub(1)),
            ..Self::default()
        };
        let lines = hunk["lines"].as_array().into_iter().flatten();
        lines
            .filter_map(Value::as_str)
            .for_each(|line| own.push(line));
        own
    }

    /// Where it is in the page's lines, from `from` on. Clients respell indentation, so that is not compared.
    fn find(&self, page: &[&str], from: usize) -> Option<usize> {
        let is_at = |start: &usize| {
            let rest = page.get(*start..).unwrap_or_default();
            rest.len() >= self.lines.len()
                && self
                    .lines
                    .iter()
                    .zip(rest)
                    .all(|(own, line)| own.trim() == line.trim())
        };
        if let Some(stated) = self.first_line.filter(is_at) {
            return Some(stated);
        }
        let mut places = (from..page.len()).filter(is_at);
        let first = places.next()?;
        places.next().is_none().then_some(first)
    }
}

impl<'a> Written<'a> {
    /// `name` is the file as the call names it.
    pub fn by(payload: &'a Payload, name: &str) -> Self {
        if payload.is_patch() {
            return patch::written(payload.command(), name);
        }
        let (input, response) = (&payload.tool_input, &payload.tool_response);
        let hunks = response["structuredPatch"]
            .as_array()
            .filter(|hunks| !hunks.is_empty());
        let replacement = input["old_string"]
            .as_str()
            .zip(input["new_string"].as_str());
        // A large update has no original either, so without a `type` only a short answer means a new file.
        let is_created = response["type"] == "create"
            || response.get("type").is_none()
                && response.get("originalFile").is_some_and(Value::is_null)
                && input["content"].is_string();

        if response["staged"] == true {
            Self::Hunks(Vec::new())
        } else if let Some(original) = response["originalFile"].as_str() {
            Self::Over(original)
        } else if let Some(hunks) = hunks {
            Self::Hunks(hunks.iter().map(Hunk::of_structured_patch).collect())
        } else if is_created || replacement.is_some_and(|(old, _)| old.is_empty()) {
            Self::WholePage
        } else if let Some((old, new)) = replacement {
            Self::Replacement { old, new }
        } else {
            Self::Hunks(Vec::new())
        }
    }

    /// `None` for the whole page.
    pub fn lines_in(&self, text: &str) -> Option<Lines> {
        Some(match self {
            Self::WholePage => return None,
            Self::Over(original) => new_lines(original, text),
            Self::Replacement { old, new } => {
                let text = text.replace("\r\n", "\n");
                let new = new.replace("\r\n", "\n");
                if new.is_empty() || text.matches(&new).count() != 1 {
                    return Some(Vec::new());
                }
                new_lines(&text.replace(&new, old), &text)
            }
            Self::Hunks(hunks) => added_lines(hunks, text),
        })
    }
}

fn added_lines(hunks: &[Hunk], text: &str) -> Lines {
    let page: Vec<&str> = without_bom(text).lines().collect();
    let mut lines = Vec::new();
    let mut from = 0;
    for hunk in hunks.iter().filter(|hunk| !hunk.lines.is_empty()) {
        if let Some(start) = hunk.find(&page, from) {
            lines.extend(
                hunk.added
                    .iter()
                    .map(|added| start + added..start + added + 1),
            );
            from = start + hunk.lines.len();
        }
    }
    lines.sort_by_key(|range| range.start);
    lines
}
