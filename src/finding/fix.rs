//! Edits that repair a fault.

use serde::{Deserialize, Serialize};

use crate::text::Edit;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fix {
    /// To the fault's own file. In order, and not overlapping.
    pub edits: Vec<Edit>,
    pub safety: Safety,
}

/// Ordered from the least safe to the safest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Safety {
    /// Likely what the author meant. Applied only on request.
    Guess,
    /// Nothing else can have been meant.
    Certain,
}

impl Fix {
    pub fn certain(edits: Vec<Edit>) -> Self {
        Self {
            edits,
            safety: Safety::Certain,
        }
    }

    pub fn guess(edits: Vec<Edit>) -> Self {
        Self {
            edits,
            safety: Safety::Guess,
        }
    }
}

impl Safety {
    /// As reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Guess => "guess",
            Self::Certain => "certain",
        }
    }
}

/// Better help for a fault, and the fix that follows it.
pub(crate) struct Advice {
    pub help: String,
    pub fix: Option<Fix>,
}

impl From<String> for Advice {
    fn from(help: String) -> Self {
        Self { help, fix: None }
    }
}

/// A fix as reports give it.
#[derive(Debug, Clone)]
pub(crate) struct PlacedFix {
    pub safety: Safety,
    pub edits: Vec<PlacedEdit>,
}

/// Lines and columns count as a finding's do.
#[derive(Debug, Clone)]
pub(crate) struct PlacedEdit {
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub text: String,
}
