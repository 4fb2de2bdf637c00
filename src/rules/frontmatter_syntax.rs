//! `frontmatter-syntax`: frontmatter that cannot be read, with help for the usual slips.

use super::PageInput;
use crate::finding::{Fault, Fix, Rule, Safety, Severity};
use crate::page::frontmatter::Problem;
use crate::page::{Page, frontmatter};
use crate::text::lines::{line_end, line_start};
use crate::text::{Edit, quoted, span_of};

pub const RULE: Rule = Rule {
    name: "frontmatter-syntax",
    severity: Severity::Critical,
    summary: "The frontmatter cannot be read",
    explanation: "A site fails to build, or shows the block as text, when its YAML or TOML is invalid, repeats a key, \
        never closes or is not a map of fields. Template placeholders and `argument-hint: [a] [b]` only warn.",
    example: &[("a.md", "---\ntitle: Backups: a guide\n---\n")],
    repaired: &[("a.md", "---\ntitle: \"Backups: a guide\"\n---\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let source = input.page.source;
    let fault = match &input.page.frontmatter.problem {
        None => return doubled(input.page).into_iter().collect(),
        Some(Problem::Unclosed(fence)) => Fault::in_file(
            "unclosed",
            "the frontmatter never closes",
            format!("end it with a line of `{fence}`"),
        ),
        Some(Problem::NotAMap) => Fault::in_file(
            "not a map",
            "the frontmatter is not a map of fields",
            "write one `key: value` on each line, with a space after the colon",
        ),
        Some(Problem::Syntax { error, tolerated }) => {
            let end = line_end(source.as_bytes(), error.at);
            let line = source[line_start(source.as_bytes(), error.at)..end].trim_end();
            let message = format!("the frontmatter is invalid: {}", error.message);
            let help = repair(line, &error.message);
            let fault = Fault::new(error.at..end, "invalid", message, help).certain_if(!tolerated);
            match as_list_of_wikilinks(source, line) {
                Some(edit) => Fault {
                    help: format!("write a list: {}", quoted(&edit.text)),
                    ..fault
                }
                .with_fix(Fix::writing(Safety::Certain, edit)),
                None => fault,
            }
        }
    };
    vec![fault]
}

fn doubled(page: &Page) -> Option<Fault> {
    let (span, second) = frontmatter::repeated(page.source, &page.frontmatter, page.dialect)?;
    // A deck of slides has such a block for each slide.
    let is_deck = page.source[span.end..].contains("\n---\nlayout:")
        || second.fields().entry("layout").is_some() && second.fields().entry("title").is_none();
    let help = "merge its fields into the first block, and delete it";
    Some(
        Fault::new(
            span.start..span.start + 3,
            "doubled",
            "a second block of frontmatter follows the first, and is shown as text",
            help,
        )
        .certain_if(!is_deck),
    )
}

/// `related: [[a]], [[b]]` is no YAML.
fn as_list_of_wikilinks(source: &str, line: &str) -> Option<Edit> {
    let value = line.split_once(": ")?.1.trim();
    let inside = value.strip_prefix("[[")?.strip_suffix("]]")?;
    let names: Vec<&str> = inside
        .split("]]")
        .map(|name| {
            name.trim_start_matches([',', '，', '、', ' '])
                .trim_start_matches("[[")
        })
        .collect();
    if names
        .iter()
        .any(|name| name.is_empty() || name.contains(['[', ']']))
    {
        return None;
    }
    let items: Vec<String> = names
        .iter()
        .map(|name| in_quotes(&format!("[[{name}]]")))
        .collect();
    Some(Edit {
        span: span_of(source, value)?,
        text: format!("[{}]", items.join(", ")),
    })
}

fn repair(line: &str, cause: &str) -> String {
    if ["duplicate", "repeat", "twice"]
        .iter()
        .any(|word| cause.contains(word))
    {
        return "keep one of the two".to_owned();
    }
    if line.trim_start_matches(' ').starts_with('\t') {
        return "indent with spaces, not tabs".to_owned();
    }
    if let Some(repaired) = toml_with_quotes(line).or_else(|| yaml_with_quotes(line)) {
        return format!("put the value in quotes: {}", quoted(&repaired));
    }
    if line.contains('：') {
        return "put an ASCII colon and a space after the key".to_owned();
    }
    "check the indentation, quotes and brackets on this line and the one before it".to_owned()
}

fn toml_with_quotes(line: &str) -> Option<String> {
    let (key, value) = line.split_once(" = ")?;
    if key.contains(':') || value.starts_with(['"', '[', '{']) {
        return None;
    }
    Some(format!("{} = {}", key.trim(), in_quotes(value)))
}

fn yaml_with_quotes(line: &str) -> Option<String> {
    let (key, value) = line.split_once(": ")?;
    let is_plain = |c: char| c.is_alphanumeric() || " -./".contains(c);
    if line.starts_with(' ') || value.trim().chars().all(is_plain) {
        return None;
    }
    let unwrapped = value
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    Some(format!(
        "{}: {}",
        key.trim(),
        in_quotes(unwrapped.unwrap_or(value))
    ))
}

/// A JSON string is one in YAML and TOML too.
fn in_quotes(value: &str) -> String {
    serde_json::Value::from(value.trim()).to_string()
}
