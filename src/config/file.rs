//! `kbcheck.toml` as users write it. `schema/config.schema.json` is generated from these types.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Punctuation;

/// The settings of a knowledge base, read from `kbcheck.toml` in its root. Globs and paths start at that root.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[cfg_attr(test, schemars(title = "kbcheck.toml"))]
pub struct ConfigFile {
    /// Pages that are neither checked nor formatted. Links to them still resolve.
    pub exclude: OneOrMany,
    /// `auto`, or the one site generator to assume.
    pub site: Option<String>,
    /// Severities by rule name.
    pub rules: BTreeMap<String, Level>,
    pub links: Links,
    /// Groups of pages with requirements of their own. Every collection that matches a page applies to it.
    pub collection: Vec<CollectionTable>,
    pub translations: Option<TranslationsTable>,
    pub punctuation: Punctuation,
    pub gate: Gate,
    pub guard: Guard,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[serde(alias = "CRITICAL", alias = "Critical")]
    Critical,
    #[serde(alias = "HIGH", alias = "High")]
    High,
    #[serde(alias = "MEDIUM", alias = "Medium")]
    Medium,
    #[serde(alias = "LOW", alias = "Low")]
    Low,
    #[serde(alias = "OFF", alias = "Off")]
    Off,
}

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl Default for OneOrMany {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl OneOrMany {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(many) => many,
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Links {
    /// Destinations that exist only when the site is deployed, as globs such as `/api/**`.
    pub ignore: OneOrMany,
    /// A Hugo render hook leaves links that start with `/` or end in `.md` pointing at pages, so missing ones block.
    pub trust_render_hook: bool,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct CollectionTable {
    /// The pages of the collection.
    pub pages: OneOrMany,
    /// Pages to leave out of it.
    #[serde(default)]
    pub except: OneOrMany,
    /// Also leave out README, CLAUDE.md, AGENTS.md, CHANGELOG and their like, in any folder and letter case.
    #[serde(default)]
    pub except_repository_pages: bool,
    /// A JSON Schema file for the frontmatter.
    pub schema: Option<String>,
    /// Headings that each page must have. An inner list accepts any one of its names.
    #[serde(default)]
    pub sections: Vec<OneOrMany>,
    /// `file-name`, or the frontmatter field that holds each page's id. A leading unit number such as `04-6` is the id.
    pub id_from: Option<String>,
    /// The age at which `updated` and "as of" dates are stale.
    pub max_age_days: Option<u32>,
    /// Headings are numbered `3.`, `3.1` and so on, in order.
    #[serde(default)]
    pub numbered_headings: bool,
    /// Severities by rule name, for these pages.
    #[serde(default)]
    pub rules: BTreeMap<String, Level>,
}

/// Languages, named as in their folders (`ja/a.md`) or suffixes (`a.ja.md`).
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct TranslationsTable {
    /// The language that pages are written in first. Its pages need no folder or suffix.
    pub source: String,
    /// The languages that they are translated into.
    pub locales: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Guard {
    /// Paths that `kbcheck hook guard` does not let an agent write.
    pub protect: OneOrMany,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Gate {
    /// What the Stop hook judges.
    pub scope: GateScope,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum GateScope {
    /// Only findings that are new since `kbcheck hook start` made its record. With no record, the whole KB.
    #[default]
    #[serde(alias = "CHANGE", alias = "Change")]
    Change,
    /// The whole KB.
    #[serde(alias = "KB", alias = "Kb")]
    Kb,
}
