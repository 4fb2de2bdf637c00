//! A titled set of edits that repairs a fault, in its own file or in others.

use serde::{Deserialize, Serialize};

use crate::text::{Edit, quoted};

/// What repairs one fault. Its edits are made together or not at all.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fix {
    /// What it does, as an editor's menu says it.
    pub title: String,
    pub safety: Safety,
    /// To the fault's own file. In order, and not overlapping.
    pub edits: Vec<Edit>,
    pub other_files: Vec<FileEdits>,
}

/// The edits of a fix to one file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileEdits {
    pub file: String,
    /// In order, and not overlapping.
    pub edits: Vec<Edit>,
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
    pub fn new(safety: Safety, title: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self {
            title: title.into(),
            safety,
            edits,
            other_files: Vec::new(),
        }
    }

    /// One edit, whose text is the title.
    pub fn writing(safety: Safety, edit: Edit) -> Self {
        Self::new(safety, format!("Write {}", quoted(&edit.text)), vec![edit])
    }

    /// Its edits to each file, given the name of the fault's own.
    pub fn by_file(&self, own: &str) -> Vec<FileEdits> {
        let own = FileEdits {
            file: own.to_owned(),
            edits: self.edits.clone(),
        };
        let all = std::iter::once(own).chain(self.other_files.iter().cloned());
        all.filter(|it| !it.edits.is_empty()).collect()
    }
}

impl Safety {
    pub fn certain_if(is_certain: bool) -> Self {
        if is_certain {
            Self::Certain
        } else {
            Self::Guess
        }
    }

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
