//! Splits off and reads the YAML, TOML or JSON at the top of a page.

use crate::data::{self, Node, SyntaxError, Value, simple_yaml, yaml};
use crate::limits;
use crate::text::lines::{line_start, lines_from};
use crate::text::template::has_placeholder;
use crate::text::{Span, without_bom};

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

/// Fails only past a limit.
pub fn split(source: &str, json_allowed: bool) -> Result<Frontmatter, String> {
    let start = source.len() - without_bom(source).len();
    let absent = Frontmatter {
        end: start,
        ..Frontmatter::default()
    };
    let mut lines = lines_from(source, start).skip_while(|(_, line)| line.trim().is_empty());
    let Some((opened_at, opener)) = lines.next() else {
        return Ok(absent);
    };
    let (fence, other_closer) = match opener.trim_end() {
        "---" | "---yaml" => ("---", "..."),
        "+++" => ("+++", "+++"),
        "{" if json_allowed => ("}", "}"),
        _ => return Ok(absent),
    };
    let after_line = |at: usize| {
        source[at..]
            .find('\n')
            .map_or(source.len(), |length| at + length + 1)
    };
    let first = after_line(opened_at);
    // Below blank lines, only some generators see a block. It counts there if it reads cleanly.
    let claims_to_be_fields =
        |end: usize| opened_at == start && fence != "}" && looks_like_fields(&source[first..end]);
    let Some((closed_at, _)) =
        lines.find(|(_, line)| [fence, other_closer].contains(&line.trim_end()))
    else {
        let opens_with_key = opened_at == start
            && fence != "}"
            && source[first..].lines().next().is_some_and(is_field);
        return Ok(Frontmatter {
            problem: opens_with_key.then_some(Problem::Unclosed(fence)),
            ..absent
        });
    };
    let (text, end) = (first..closed_at, after_line(closed_at));
    if text.len() > limits::FRONTMATTER_BYTES {
        let reason = format!(
            "the frontmatter is larger than {} bytes",
            limits::FRONTMATTER_BYTES
        );
        return if claims_to_be_fields(closed_at) {
            Err(reason)
        } else {
            Ok(absent)
        };
    }
    let parsed = match fence {
        "---" => simple_yaml::parse(source, text.clone()).map_or_else(
            || yaml::parse(source, text.clone(), yaml::Repeats::Error),
            Ok,
        ),
        "+++" => data::toml::parse(source, text.clone()),
        _ => data::json::parse(source, opened_at..end),
    };
    let problem = match parsed {
        Ok(node) if node.is_map() || node.is_null() && opened_at == start => {
            return Ok(Frontmatter {
                end,
                fields: Some(node),
                problem: None,
            });
        }
        Err(error) if error.past_limit => {
            return Err(format!("in the frontmatter, {}", error.message));
        }
        _ if !claims_to_be_fields(closed_at) => return Ok(absent),
        Ok(Node {
            value: Value::Text(_),
            ..
        }) if has_placeholder(&source[text.clone()]) => {
            return Ok(Frontmatter { end, ..absent });
        }
        Ok(_) => Problem::NotAMap,
        Err(mut error) => {
            error.at = source.floor_char_boundary(error.at.min(closed_at.saturating_sub(1)));
            Problem::Syntax {
                tolerated: is_tolerated(source, text, error.at),
                error,
            }
        }
    };
    Ok(Frontmatter {
        end,
        fields: None,
        problem: Some(problem),
    })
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

fn is_tolerated(source: &str, text: Span, at: usize) -> bool {
    source[line_start(source.as_bytes(), at)..].starts_with("argument-hint:")
        || has_placeholder(&source[text])
}
