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
    /// What a wikilink or a page reference may name: `file-name`, or any frontmatter field.
    pub names: OneOrMany,
    /// URLs that name a page, such as `/wiki/{file-name}/`.
    pub routes: OneOrMany,
    /// The address of the published site. Links to it are checked as local ones.
    pub site_url: Option<String>,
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
    /// Only pages whose frontmatter has these values. A list accepts any one of its values.
    #[serde(default, rename = "where")]
    pub conditions: BTreeMap<String, Condition>,
    /// Frontmatter values that name a `file` or a `page`, by their keys, such as `relations.*.target`.
    #[serde(default)]
    pub references: BTreeMap<String, TargetKind>,
    /// Pages of which one must link to each page: a path, a glob, or `{folder}/index.md`.
    #[serde(default)]
    pub listed_in: OneOrMany,
    /// Fields whose value no two pages of one language may share.
    #[serde(default)]
    pub unique: OneOrMany,
    /// A regular expression that each page's file name, less its ending, must match.
    pub file_name: Option<String>,
    /// The field that holds a page's date, in place of `updated`.
    pub date_field: Option<String>,
    /// Text that prose must not have.
    #[serde(default)]
    pub forbid: Vec<Forbidden>,
    /// The most lines that a page may have.
    pub max_lines: Option<usize>,
    /// A section's heading must be its name and no more.
    #[serde(default)]
    pub exact_sections: bool,
    /// What a change may do to these pages.
    pub changes: Option<Changes>,
    /// The pages are saved sources: never formatted or rewritten, and their text is checked only for secrets.
    #[serde(default)]
    pub verbatim: bool,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum TargetKind {
    /// A path from the knowledge base's root, or from the page's folder.
    File,
    /// One of `[links] names`, or a page's path.
    Page,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Changes {
    /// Lines may be added.
    AppendOnly,
    /// Pages may be added.
    AddOnly,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Forbidden {
    /// A regular expression.
    pub pattern: String,
    /// What to do instead.
    pub message: Option<String>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "expected a string, a number, true, false or a list of those"
)]
pub enum Condition {
    Text(String),
    Number(i64),
    Switch(bool),
    AnyOf(Vec<Condition>),
}

impl Condition {
    pub fn texts(self) -> Vec<String> {
        match self {
            Self::Text(it) => vec![it],
            Self::Number(it) => vec![it.to_string()],
            Self::Switch(it) => vec![it.to_string()],
            Self::AnyOf(all) => all.into_iter().flat_map(Self::texts).collect(),
        }
    }
}
