//! Which lines of a page a tool call wrote. Text that could be in two places counts for neither.

use serde_json::Value;

use crate::compare::{Lines, new_lines};
use crate::text::without_bom;

/// What a call says of one file.
pub enum Written {
    WholePage,
    /// The text before the call.
    Over(String),
    Replacement {
        old: String,
        new: String,
    },
    Hunks(Vec<Hunk>),
    /// The client never says, so any line may be the call's.
    Unstated,
}

/// A run of lines as a patch leaves them.
#[derive(Default)]
pub struct Hunk {
    /// Counted from 0, if the patch says.
    first_line: Option<usize>,
    lines: Vec<String>,
    /// Positions in `lines`.
    added: Vec<usize>,
}

impl Hunk {
    pub fn starting_at(first_line: Option<usize>) -> Self {
        Self {
            first_line,
            ..Self::default()
        }
    }

    /// Takes a line of a unified diff.
    pub fn push(&mut self, line: &str) {
        if let Some(added) = line.strip_prefix('+') {
            self.added.push(self.lines.len());
            self.lines.push(added.to_owned());
        } else if line.is_empty() || line.starts_with(' ') {
            self.lines.push(line.to_owned());
        }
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

impl Written {
    pub const NOTHING: Self = Self::Hunks(Vec::new());

    /// `None` unless both are text. Replacing nothing makes a new file.
    pub fn replacing(old: &Value, new: &Value) -> Option<Self> {
        let (old, new) = (old.as_str()?.to_owned(), new.as_str()?.to_owned());
        if old.is_empty() {
            return Some(Self::WholePage);
        }
        Some(Self::Replacement { old, new })
    }

    /// `None` for the whole page.
    pub fn lines_in(&self, text: &str) -> Option<Lines> {
        Some(match self {
            Self::WholePage | Self::Unstated => return None,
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
