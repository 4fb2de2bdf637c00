//! Pages that are unsafe to edit.

use std::fmt;

use crate::page::Page;
use crate::page::frontmatter::Problem;

/// Why a page is left whole. It reads as the end of "not formatted, because …".
#[derive(Debug, Clone, PartialEq)]
pub enum Refusal {
    /// With the parser's reason.
    Unparsed(String),
    UnclosedFrontmatter,
    MergeConflict,
    NulBytes,
    Garbled,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Unparsed(reason) => reason,
            Self::UnclosedFrontmatter => "its frontmatter never closes",
            Self::MergeConflict => "it holds a merge conflict",
            Self::NulBytes => "it holds NUL bytes",
            Self::Garbled => "it has many tags or braces that never close",
        })
    }
}

pub fn check(page: &Page) -> Result<(), Refusal> {
    let mut conflicts = page.conflicts.iter();
    if matches!(page.frontmatter.problem, Some(Problem::Unclosed(_))) {
        Err(Refusal::UnclosedFrontmatter)
    } else if conflicts.any(|conflict| !page.is_code(conflict.start)) {
        Err(Refusal::MergeConflict)
    } else if page.source.contains('\0') {
        Err(Refusal::NulBytes)
    } else if page.garbled {
        Err(Refusal::Garbled)
    } else {
        Ok(())
    }
}
