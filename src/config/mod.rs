//! `kbcheck.toml`, checked and resolved once into settings. Paths here are relative to the KB's root.

mod collection;
mod file;
mod globs;
mod links;
mod loosening;
mod punctuation;

use std::collections::BTreeMap;

pub use collection::{Collection, Forbidden, ListedIn};
pub use file::{Changes, ConfigFile, GateScope, TargetKind};
use file::{Level, OneOrMany};
pub use globs::Globs;
pub use links::{LinkSettings, Route};
pub use punctuation::{CjkLanguage, Latin, Marks, Punctuation};

use crate::error::{Error, Result};
use crate::finding::{Rule, Severity};
use crate::text::nearest::nearest;
use crate::text::{KbPath, Span, lines, path, quoted, without_bom};
use crate::{data, site};

pub const FILE_NAME: &str = "kbcheck.toml";
pub const BASELINE_NAME: &str = "kbcheck-baseline.jsonl";

/// `kbcheck.toml`, checked and with its defaults filled in.
#[derive(Debug, Clone, Default)]
pub struct Config {
    pub exclude: Globs,
    pub generator: Option<String>,
    pub links: LinkSettings,
    pub trust_render_hook: bool,
    pub collections: Vec<Collection>,
    pub translations: Option<Translations>,
    pub punctuation: Punctuation,
    pub gate_scope: GateScope,
    pub protected: Globs,
    rules: BTreeMap<String, Level>,
}

#[derive(Debug, Clone)]
pub struct Translations {
    pub source: String,
    pub locales: Vec<String>,
}

impl Translations {
    /// The source's too.
    pub fn all_locales(&self) -> impl Iterator<Item = &String> {
        self.locales.iter().chain([&self.source])
    }
}

impl Level {
    fn severity(self) -> Option<Severity> {
        match self {
            Self::Critical => Some(Severity::Critical),
            Self::High => Some(Severity::High),
            Self::Medium => Some(Severity::Medium),
            Self::Low => Some(Severity::Low),
            Self::Off => None,
        }
    }
}

/// Turns faults into errors that name their line.
struct ConfigSource<'a> {
    name: &'a str,
    source: &'a str,
    rule_names: &'a [&'a str],
}

impl ConfigSource<'_> {
    fn error(&self, span: Span, cause: impl std::fmt::Display) -> Error {
        Error::at(
            format!(
                "{}:{}",
                self.name,
                lines::line_number(self.source, span.start)
            ),
            cause,
        )
    }

    /// An error on the line that has `text` as a key or a value.
    fn error_about(&self, text: &str, cause: String) -> Error {
        let root = data::toml::parse(self.source, 0..self.source.len())
            .unwrap_or_else(|_| data::NULL.clone());
        let mut spans = root.descendants().into_iter().filter_map(|node| {
            node.entry(text)
                .map(|entry| entry.key_span.clone())
                .or_else(|| (node.text() == Some(text)).then(|| node.span.clone()))
        });
        self.error(spans.next().unwrap_or_default(), cause)
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        // serde lists the unknown name first and then the known ones, each in backticks.
        let message = error.message();
        let mut names = message.split('`').skip(1).step_by(2);
        let cause = match (message.split(" `").next(), names.next()) {
            (Some("unknown field"), Some(key)) => unknown("key", key, &names.collect::<Vec<_>>()),
            (Some("unknown variant"), Some(value)) => {
                unknown("value", value, &names.collect::<Vec<_>>())
            }
            _ => message.to_owned(),
        };
        self.error(error.span().unwrap_or_default(), cause)
    }

    fn globs(&self, patterns: &OneOrMany) -> Result<Globs> {
        Globs::new(patterns.as_slice()).map_err(|(pattern, cause)| {
            self.error_about(&pattern, format!("bad glob {}: {cause}", quoted(&pattern)))
        })
    }

    fn known(&self, what: &str, name: &str, known: &[&str]) -> Result<()> {
        if known.contains(&name) {
            Ok(())
        } else {
            Err(self.error_about(name, unknown(what, name, known)))
        }
    }

    fn rules(&self, rules: BTreeMap<String, Level>) -> Result<BTreeMap<String, Level>> {
        rules
            .keys()
            .try_for_each(|name| self.known("rule", name, self.rule_names))?;
        Ok(rules)
    }

    fn pattern(&self, written: &str) -> Result<regex_lite::Regex> {
        regex_lite::Regex::new(written).map_err(|cause| {
            self.error_about(written, format!("bad pattern {}: {cause}", quoted(written)))
        })
    }

    fn links(&self, table: file::Links) -> Result<LinkSettings> {
        let route = |pattern: &String| {
            Route::parse(pattern).ok_or_else(|| {
                self.error_about(
                    pattern,
                    format!(
                        "bad route {}: it must start with `/` and have one `{{field}}`",
                        quoted(pattern)
                    ),
                )
            })
        };
        if let Some(url) = table
            .site_url
            .as_ref()
            .filter(|url| !url.starts_with("http://") && !url.starts_with("https://"))
        {
            return Err(self.error_about(
                url,
                "`site-url` must start with `https://` or `http://`".to_owned(),
            ));
        }
        Ok(LinkSettings {
            ignore: self.globs(&table.ignore)?,
            names: table.names.as_slice().to_vec(),
            routes: table
                .routes
                .as_slice()
                .iter()
                .map(route)
                .collect::<Result<_>>()?,
            site_url: table
                .site_url
                .map(|url| url.trim_end_matches('/').to_owned()),
        })
    }

    fn listed_in(&self, patterns: &OneOrMany) -> Result<Option<ListedIn>> {
        let written = patterns.as_slice().to_vec();
        let fixed = written
            .iter()
            .filter(|it| !it.contains(ListedIn::FOLDER))
            .cloned()
            .collect();
        let fixed = self.globs(&OneOrMany::Many(fixed))?;
        Ok((!written.is_empty()).then_some(ListedIn { written, fixed }))
    }

    fn collection(&self, number: usize, table: file::CollectionTable) -> Result<Collection> {
        let forbidden = |it: file::Forbidden| {
            Ok(Forbidden {
                pattern: self.pattern(&it.pattern)?,
                message: it.message,
            })
        };
        Ok(Collection {
            number,
            conditions: table
                .conditions
                .into_iter()
                .map(|(field, values)| (field, values.texts()))
                .collect(),
            exact_sections: table.exact_sections,
            unique: table.unique.as_slice().to_vec(),
            date_field: table.date_field,
            max_lines: table.max_lines,
            references: table.references,
            listed_in: self.listed_in(&table.listed_in)?,
            file_name: table.file_name.map(|it| self.pattern(&it)).transpose()?,
            forbid: table
                .forbid
                .into_iter()
                .map(forbidden)
                .collect::<Result<_>>()?,
            changes: table.changes,
            verbatim: table.verbatim,
            pages: self.globs(&table.pages)?,
            except: self.globs(&table.except)?,
            except_repository_pages: table.except_repository_pages,
            schema: table.schema.map(|file| file.replace('\\', "/")),
            sections: table
                .sections
                .iter()
                .map(|names| names.as_slice().to_vec())
                .filter(|names| !names.is_empty())
                .collect(),
            id_from: table.id_from,
            max_age_days: table.max_age_days,
            numbered_headings: table.numbered_headings,
            rules: self.rules(table.rules)?,
        })
    }
}

fn unknown(what: &str, name: &str, known: &[&str]) -> String {
    match nearest(name, known.iter().copied()) {
        Some(near) => format!("unknown {what} {}; did you mean `{near}`?", quoted(name)),
        None => format!(
            "unknown {what} {}; expected one of: {}",
            quoted(name),
            known.join(", ")
        ),
    }
}

impl Config {
    /// `name` is how errors refer to the file.
    pub fn parse(name: &str, source: &str, rule_names: &[&str]) -> Result<Self> {
        let text = ConfigSource {
            name,
            source: without_bom(source),
            rule_names,
        };
        let file: ConfigFile =
            toml::from_str(text.source).map_err(|error| text.syntax_error(&error))?;
        let generator = file
            .site
            .map(|name| name.to_lowercase())
            .filter(|name| name != "auto");
        if let Some(name) = &generator {
            text.known(
                "site",
                name,
                &site::generator_names().chain(["auto"]).collect::<Vec<_>>(),
            )?;
        }
        Ok(Self {
            exclude: text.globs(&file.exclude)?,
            generator,
            trust_render_hook: file.links.trust_render_hook,
            links: text.links(file.links)?,
            collections: file
                .collection
                .into_iter()
                .enumerate()
                .map(|(number, table)| text.collection(number, table))
                .collect::<Result<_>>()?,
            translations: file.translations.map(|table| Translations {
                source: table.source,
                locales: table.locales,
            }),
            punctuation: file.punctuation,
            gate_scope: file.gate.scope,
            protected: text.globs(&file.guard.protect)?,
            rules: text.rules(file.rules)?,
        })
    }

    pub fn collections_of<'a>(&'a self, page: &KbPath) -> Vec<&'a Collection> {
        self.collections
            .iter()
            .filter(|collection| collection.holds(page))
            .collect()
    }

    /// The rule's severity on a page of these collections, or `None` if it is off. A later collection wins.
    pub fn severity(&self, rule: &Rule, collections: &[&Collection]) -> Option<Severity> {
        let tables = collections
            .iter()
            .rev()
            .map(|collection| &collection.rules)
            .chain([&self.rules]);
        tables
            .filter_map(|rules| rules.get(rule.name))
            .next()
            .map_or(Some(rule.severity), |level| level.severity())
    }

    /// The rule's highest severity on any page.
    pub fn highest_severity(&self, rule: &Rule) -> Option<Severity> {
        self.collections
            .iter()
            .map(|collection| self.severity(rule, &[collection]))
            .chain([self.severity(rule, &[])])
            .max()
            .flatten()
    }

    pub fn schemas(&self) -> impl Iterator<Item = &str> {
        self.collections
            .iter()
            .filter_map(|collection| collection.schema.as_deref())
    }

    /// Whether a file is a page by its path alone. Git-ignored files are left out elsewhere.
    pub fn is_page(&self, file: &KbPath) -> bool {
        let file = file.as_str();
        path::is_page(file)
            && !path::parent(file).split('/').any(is_skipped_folder)
            && !self.exclude.matches(file)
    }
}

pub fn is_skipped_folder(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules"
}
