//! The four severities, and which of them block.

use std::fmt;

/// How much a finding matters. Higher severities compare greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// A hint, or something that the source files cannot settle.
    Low,
    /// Worth repairing, but does not block.
    Medium,
    /// Certainly wrong. Blocks.
    High,
    /// Certainly wrong, and unsafe to publish. Blocks.
    Critical,
}

impl Severity {
    /// Whether the Stop hook blocks on this severity.
    pub fn blocks(self) -> bool {
        self >= Self::High
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Low => "LOW",
            Self::Medium => "MEDIUM",
            Self::High => "HIGH",
            Self::Critical => "CRITICAL",
        })
    }
}
