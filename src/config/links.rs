//! `[links]`: what the config says of how links are read.

use super::Globs;

#[derive(Debug, Default, Clone)]
pub struct LinkSettings {
    /// Destinations that count as found.
    pub ignore: Globs,
    /// `file-name`, or frontmatter fields.
    pub names: Vec<String>,
    pub routes: Vec<Route>,
    /// With no slash at its end.
    pub site_url: Option<String>,
}

/// A URL with one `{field}` in it.
#[derive(Debug, Clone)]
pub struct Route {
    before: String,
    pub field: String,
    after: String,
}

impl Route {
    pub fn parse(pattern: &str) -> Option<Self> {
        let (before, rest) = pattern.split_once('{')?;
        let (field, after) = rest.split_once('}')?;
        (before.starts_with('/') && !field.is_empty() && !after.contains('{')).then(|| Self {
            before: before.to_owned(),
            field: field.to_owned(),
            after: after.trim_end_matches('/').to_owned(),
        })
    }

    /// The name in a decoded path, if the path is such a URL.
    pub fn name_in<'a>(&self, path: &'a str) -> Option<&'a str> {
        let name = path
            .trim_end_matches('/')
            .strip_prefix(&self.before)?
            .strip_suffix(&self.after)?;
        Some(name).filter(|name| !name.is_empty() && !name.contains('/'))
    }
}

impl LinkSettings {
    /// Every field by which a link may name a page.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        self.names
            .iter()
            .chain(self.routes.iter().map(|route| &route.field))
            .map(String::as_str)
    }
}

impl std::fmt::Display for Route {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}{{{}}}{}", self.before, self.field, self.after)
    }
}
