//! URL patterns with tokens, from `permalinks` or a page's `url`.

use super::config::{at, text_or};
use crate::data::Node;
use crate::text::{date, path};

/// The tokens that name a page, by which a link shows what it is after.
const NAME_TOKENS: [&str; 6] = [
    ":slugorcontentbasename",
    ":slugorfilename",
    ":contentbasename",
    ":filename",
    ":slug",
    ":title",
];

/// Whether the last segment of a pattern is a page's name and nothing else.
pub fn ends_with_name(pattern: &str) -> bool {
    let last = path::file_name(pattern.trim_end_matches('/'));
    NAME_TOKENS.contains(&last.trim_end_matches(".html"))
}

pub struct Tokens<'a> {
    pub fields: &'a Node,
    /// The page's path in the site, without `index`.
    pub logical: &'a str,
    pub slug: &'a str,
}

impl Tokens<'_> {
    /// Tokens that the page alone does not decide are left in.
    pub fn expand(&self, pattern: &str) -> String {
        let mut parts = pattern.split(':');
        let mut url = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let end = part.find(|c: char| !c.is_ascii_alphanumeric());
            let (token, rest) = part.split_at(end.unwrap_or(part.len()));
            match self.value(token) {
                Some(value) if !rest.starts_with('[') => url.extend([&value, rest]),
                _ => url.extend([":", part]),
            }
        }
        url
    }

    fn value(&self, token: &str) -> Option<String> {
        let name = path::file_name(self.logical);
        let folder = path::parent(self.logical);
        let title = text_or(self.fields, "title", "").replace(':', "");
        let date = || date::read(at(self.fields, &["date"]).text()?);
        let text = match token {
            "year" => return Some(date()?.year().to_string()),
            "month" => return Some(format!("{:02}", date()?.month())),
            "day" => return Some(format!("{:02}", date()?.day())),
            "section" => path::first_segment(folder),
            // Which deeper folders are sections depends on their files.
            "sections" if !folder.contains('/') => folder,
            "slug" | "slugorfilename" | "slugorcontentbasename" if !self.slug.is_empty() => {
                self.slug
            }
            "slug" | "title" => &title,
            "filename" | "contentbasename" | "slugorfilename" | "slugorcontentbasename" => name,
            _ => return None,
        };
        Some(text.to_owned())
    }
}
