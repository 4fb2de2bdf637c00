//! Faults of the tool or its setup. A fault in a page is a finding, never an error.

use std::fmt;

use crate::text::printable;

/// Why kbcheck could not do its work. The text names the file and the cause.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(String);

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub(crate) fn at(place: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self(format!("{place}: {cause}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&printable(&self.0))
    }
}

impl std::error::Error for Error {}

/// Runs `work`, and turns a panic into an error about `place`.
pub(crate) fn isolated<T>(place: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Error::at(
            place,
            "internal error in kbcheck; please report it",
        ))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error_that_names_its_place() {
        let error = super::isolated::<()>("a.md", || panic!("boom")).unwrap_err();
        assert!(error.to_string().starts_with("a.md: internal error"));
    }
}
