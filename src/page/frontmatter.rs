//! Splits off and reads the YAML, TOML or JSON at the top of a page.

use super::Dialect;
use crate::data::{self, Node, SyntaxError, Value, simple_yaml, yaml};
use crate::limits;
use crate::text::lines::{line_end, line_start, lines_from};
use crate::text::template::has_placeholder;
use crate::text::{Span, bom_length};

/// The fields at the top of a page, or why they cannot be read.
#[derive(Debug, Default)]
pub struct Frontmatter {
    /// Where the body starts.
    pub end: usize,
    /// `None` if the page has no block, or one that cannot be read.
    fields: Option<Node>,
    pub problem: Option<Problem>,
}

#[derive(Debug)]
pub enum Problem {
    Unclosed(&'static str),
    NotAMap,
    Syntax {
        error: SyntaxError,
        /// Some tool fills in or accepts this text before anyone parses it.
        tolerated: bool,
    },
}

impl Frontmatter {
    pub fn is_present(&self) -> bool {
        self.fields.is_some()
    }

    pub fn fields(&self) -> &Node {
        self.fields.as_ref().unwrap_or(&data::NULL)
    }

    pub fn get(&self, key: &str) -> &Node {
        self.fields().get(key)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Yaml,
    Toml,
    Json,
}

impl Format {
    fn opened_by(line: &str, dialect: Dialect) -> Option<Self> {
        match line.trim_end() {
            "---" | "---yaml" => Some(Self::Yaml),
            "+++" => Some(Self::Toml),
            "{" if dialect.shortcodes => Some(Self::Json),
            _ => None,
        }
    }

    fn closer(self) -> &'static str {
        match self {
            Self::Yaml => "---",
            Self::Toml => "+++",
            Self::Json => "}",
        }
    }

    fn is_closed_by(self, line: &str) -> bool {
        let line = line.trim_end();
        line == self.closer() || self == Self::Yaml && line == "..."
    }
}

/// Text between two lines that could be the fences of frontmatter.
struct Fenced<'a> {
    source: &'a str,
    format: Format,
    /// With the fences.
    whole: Span,
    inside: Span,
}

/// Fails only past a limit.
pub fn split(source: &str, dialect: Dialect) -> Result<Frontmatter, String> {
    let start = bom_length(source);
    let absent = Frontmatter {
        end: start,
        ..Frontmatter::default()
    };
    let mut lines = lines_from(source, start).skip_while(|(_, line)| line.trim().is_empty());
    let Some((opened_at, opener)) = lines.next() else {
        return Ok(absent);
    };
    let Some(format) = Format::opened_by(opener, dialect) else {
        return Ok(absent);
    };
    let after_line = |at: usize| source.len().min(line_end(source.as_bytes(), at) + 1);
    let first = after_line(opened_at);
    let Some((closed_at, _)) = lines.find(|(_, line)| format.is_closed_by(line)) else {
        let opens_with_key = opened_at == start
            && format != Format::Json
            && source[first..].lines().next().is_some_and(is_field);
        let rest = Fenced {
            source,
            format,
            whole: opened_at..source.len(),
            inside: first..source.len(),
        };
        if opens_with_key
            && dialect.open_frontmatter
            && !rest.text().contains("\n#")
            && let Some(whole) = rest
                .read(dialect)?
                .filter(|it| it.is_present() && it.problem.is_none())
        {
            return Ok(whole);
        }
        return Ok(Frontmatter {
            problem: opens_with_key.then_some(Problem::Unclosed(format.closer())),
            ..absent
        });
    };
    let fenced = Fenced {
        source,
        format,
        whole: opened_at..after_line(closed_at),
        inside: first..closed_at,
    };
    Ok(fenced.read(dialect)?.unwrap_or(absent))
}

/// A second block of fields directly below the frontmatter.
pub fn repeated(
    source: &str,
    first: &Frontmatter,
    dialect: Dialect,
) -> Option<(Span, Frontmatter)> {
    let rest = source[first.end..].trim_start();
    if !first.is_present() || !rest.starts_with("---") {
        return None;
    }
    let second = split(rest, dialect)
        .ok()
        .filter(|it| it.fields().entries().len() >= 2)?;
    let start = source.len() - rest.len();
    Some((start..start + second.end, second))
}

impl Fenced<'_> {
    /// `None` if it is part of the body after all.
    fn read(&self, dialect: Dialect) -> Result<Option<Frontmatter>, String> {
        if self.inside.len() > limits::FRONTMATTER_BYTES {
            if !self.is_meant_as_frontmatter() {
                return Ok(None);
            }
            let limit = limits::FRONTMATTER_BYTES;
            return Err(format!("the frontmatter is larger than {limit} bytes"));
        }
        let mut frontmatter = Frontmatter {
            end: self.whole.end,
            ..Frontmatter::default()
        };
        match self.parse() {
            Ok(node) if node.is_map() || node.is_null() && self.is_at_top() => {
                frontmatter.fields = Some(node);
            }
            Err(error) if error.past_limit => {
                return Err(format!("in the frontmatter, {}", error.message));
            }
            _ if !self.is_meant_as_frontmatter() => return Ok(None),
            Ok(node) if matches!(node.value, Value::Text(_)) && has_placeholder(self.text()) => {}
            Ok(_) => frontmatter.problem = Some(Problem::NotAMap),
            Err(error) if dialect.repeated_keys && self.format == Format::Yaml => {
                let mut problem = self.syntax_problem(error);
                let lenient =
                    yaml::parse(self.source, self.inside.clone(), yaml::Repeats::LastWins);
                frontmatter.fields = lenient.ok().filter(Node::is_map);
                if let Problem::Syntax { tolerated, .. } = &mut problem {
                    *tolerated |= frontmatter.fields.is_some();
                }
                frontmatter.problem = Some(problem);
            }
            Err(error) => frontmatter.problem = Some(self.syntax_problem(error)),
        }
        Ok(Some(frontmatter))
    }

    fn text(&self) -> &str {
        &self.source[self.inside.clone()]
    }

    fn is_at_top(&self) -> bool {
        self.whole.start == bom_length(self.source)
    }

    /// Below blank lines, only some generators see a block. It counts there only if it reads cleanly.
    fn is_meant_as_frontmatter(&self) -> bool {
        self.is_at_top() && self.format != Format::Json && looks_like_fields(self.text())
    }

    fn parse(&self) -> Result<Node, SyntaxError> {
        let inside = self.inside.clone();
        match self.format {
            Format::Yaml => match simple_yaml::parse(self.source, inside.clone()) {
                Some(node) => Ok(node),
                None => yaml::parse(self.source, inside, yaml::Repeats::Error),
            },
            Format::Toml => data::toml::parse(self.source, inside),
            Format::Json => data::json::parse(self.source, self.whole.clone()),
        }
    }

    fn syntax_problem(&self, mut error: SyntaxError) -> Problem {
        let last = self.inside.end.saturating_sub(1);
        error.at = self.source.floor_char_boundary(error.at.min(last));
        let line = &self.source[line_start(self.source.as_bytes(), error.at)..];
        Problem::Syntax {
            // DocFX predefines the alias `*content`.
            tolerated: line.starts_with("argument-hint:")
                || line
                    .lines()
                    .next()
                    .is_some_and(|it| it.trim_end().ends_with(": *content"))
                || has_placeholder(self.text()),
            error,
        }
    }
}

/// Tells a faulty block from prose between two thematic breaks.
fn looks_like_fields(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.starts_with('#'));
    match lines.next() {
        Some(line) if line.trim().is_empty() => {
            let mut filled = lines.filter(|line| !line.trim().is_empty());
            filled.next().is_some_and(|line| {
                is_field(line) && line.starts_with(|c: char| c.is_ascii_lowercase())
            })
        }
        Some(line) => is_field(line) || lines.any(is_field),
        None => false,
    }
}

fn is_field(line: &str) -> bool {
    let line = line.trim_start_matches(['-', ' ', '\t']);
    let Some((key, rest)) = line.split_once([':', '=', '：']) else {
        return false;
    };
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_chinese_sentence = !key.is_ascii() && line[..line.len() - rest.len()].ends_with('：');
    !key.is_empty()
        && !rest.starts_with("//")
        && !is_chinese_sentence
        && key
            .chars()
            .all(|c| c.is_alphanumeric() || "_-.".contains(c))
}
