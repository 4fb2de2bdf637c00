//! Why a reference that may no longer work is left to the user.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Obstacle {
    NoSpelling,
    /// Its target was never known, and the change makes it less likely to work.
    NowUnlikely,
    UnknownTarget,
    UnknownAnchor,
    RemovedTarget,
    SelfRedirect,
    NotInOnePlace,
    EntryStays,
    VerbatimPage,
    FullAddress,
    PlainText,
    InTemplate,
    UnmodelledSetting,
    OtherRepository,
    OtherKb,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NoSpelling => "no way to write it is known to work",
            Self::NowUnlikely => "it was not known to work, and now most likely does not",
            Self::UnknownTarget => "kbcheck cannot tell where it leads",
            Self::UnknownAnchor => {
                "its anchor is known only when the site is built, and text has moved in that page"
            }
            Self::RemovedTarget => "it names a page that is removed",
            Self::SelfRedirect => "the redirect would lead to itself, so remove it",
            Self::NotInOnePlace => "it is not written out in one place that can be edited",
            Self::EntryStays => "take this entry out by hand",
            Self::VerbatimPage => "that page is kept verbatim",
            Self::FullAddress => "it is a full address",
            Self::PlainText => "it is in code or plain text",
            Self::InTemplate => "only the site knows how its shortcode or template reads it",
            Self::UnmodelledSetting => "it is in code or a setting that kbcheck does not model",
            Self::OtherRepository => "it is in another repository",
            Self::OtherKb => "that page is not part of this knowledge base",
        })
    }
}
