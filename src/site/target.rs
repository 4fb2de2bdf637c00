//! The question that a link asks of its site, and the answer.

use serde::{Deserialize, Serialize};

use crate::page::LinkKind;

/// A link to resolve.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub from: &'a str,
    /// Where `from` is served. It ends in `/` if relative links start below it.
    pub from_url: Option<&'a str>,
    pub kind: LinkKind,
    /// Percent-decoded, without query or fragment, and not empty.
    pub path: &'a str,
}

impl Request<'_> {
    pub(super) fn is_rooted(&self) -> bool {
        self.path.starts_with('/')
    }

    /// Whether the path starts with `./` or `../`.
    pub(super) fn is_dotted(&self) -> bool {
        self.path.starts_with("./") || self.path.starts_with("../")
    }

    /// Written in Markdown's own syntax, which generators rewrite. Raw HTML is left to the browser.
    pub(super) fn is_markdown(&self) -> bool {
        matches!(
            self.kind,
            LinkKind::Markdown | LinkKind::Image | LinkKind::Spaced
        )
    }

    pub(super) fn is_html(&self) -> bool {
        matches!(self.kind, LinkKind::Href | LinkKind::Source)
    }
}

/// Where a link leads.
#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    File(String),
    /// The source does not say which of these pages is served.
    OneOf(Vec<String>),
    /// Something with no anchors that we know: a folder, a redirect, a page made of code.
    Exists,
    Missing(Missing),
    Unknown(Cause),
}

/// Why a link that was not found may work.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    pub kind: CauseKind,
    /// Completes "… was not found, but may work: ".
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum CauseKind {
    /// We do not know all that the site does. The KB's other links may show that it does nothing here.
    Model,
    /// Something on the target's page may add anchors. Only links into that page can show that it adds none.
    Content,
    /// Something is known to supply just this target, or to rewrite just this link.
    Supplied,
    /// So many links of its form miss that something else must read them.
    Convention,
}

impl Cause {
    pub fn new(kind: CauseKind, reason: impl Into<String>) -> Self {
        Self {
            kind,
            reason: reason.into(),
        }
    }

    pub fn supplied(reason: impl Into<String>) -> Self {
        Self::new(CauseKind::Supplied, reason)
    }
}

impl std::fmt::Display for Cause {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.reason)
    }
}

/// A target that is not there, and where it was looked for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Missing {
    /// The URL that a browser would ask for, which a redirect or a plugin may still serve.
    pub url: Option<String>,
    /// The files that would have satisfied the link.
    pub tried: Vec<String>,
    /// The repair, where the generator knows a better one than a similar name.
    pub help: Option<String>,
    /// A placeholder for a note that is yet to be written.
    pub is_note: bool,
}

impl Target {
    pub fn unknown(reason: impl Into<String>) -> Self {
        Self::Unknown(Cause::new(CauseKind::Model, reason))
    }

    pub fn missing() -> Self {
        Self::Missing(Missing::default())
    }

    pub fn missing_with_help(help: impl Into<String>) -> Self {
        Self::Missing(Missing {
            help: Some(help.into()),
            ..Missing::default()
        })
    }

    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Missing(_))
    }

    /// The files that it may be.
    pub fn files(&self) -> &[String] {
        match self {
            Self::File(file) => std::slice::from_ref(file),
            Self::OneOf(files) => files,
            _ => &[],
        }
    }

    /// Falls back on `next`, and remembers what both have tried.
    pub fn or(self, next: impl FnOnce() -> Self) -> Self {
        let Self::Missing(mut first) = self else {
            return self;
        };
        match next() {
            Self::Missing(second) => {
                first.tried.extend(second.tried);
                Self::Missing(Missing {
                    url: first.url.or(second.url),
                    help: first.help.or(second.help),
                    ..first
                })
            }
            found => found,
        }
    }

    /// Notes the URL that a missing target would have had.
    pub(super) fn at_url(mut self, url: &str) -> Self {
        if let Self::Missing(missing) = &mut self {
            missing.url = Some(url.to_owned());
        }
        self
    }

    /// Turns a missing target into an unknown one, if the reason applies.
    pub(super) fn or_unknown_if(self, applies: bool, reason: &str) -> Self {
        if applies && self.is_missing() {
            Self::unknown(reason)
        } else {
            self
        }
    }
}
