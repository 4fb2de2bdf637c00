use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::page::frontmatter::Problem;
use crate::text::lines::{line_end, line_start};
use crate::text::quoted;

pub const RULE: Rule = Rule {
    name: "frontmatter-syntax",
    severity: Severity::Critical,
    summary: "The frontmatter cannot be read",
    explanation: "A site fails to build, or shows the block as text, when its YAML or TOML is invalid, repeats a key, \
        never closes or is not a map of fields. Template placeholders and `argument-hint: [a] [b]` only warn.",
    example: &[("a.md", "---\ntitle: Backups: a guide\n---\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let source = input.page.source;
    let fault = input
        .page
        .frontmatter
        .problem
        .as_ref()
        .map(|problem| match problem {
            Problem::Unclosed(fence) => Fault::new(
                0..0,
                "unclosed",
                "the frontmatter never closes",
                format!("end it with a line of `{fence}`"),
            ),
            Problem::NotAMap => Fault::new(
                0..0,
                "not a map",
                "the frontmatter is not a map of fields",
                "write one `key: value` on each line, with a space after the colon",
            ),
            Problem::Syntax { error, tolerated } => {
                let end = line_end(source.as_bytes(), error.at);
                let line = source[line_start(source.as_bytes(), error.at)..end].trim_end();
                let message = format!("the frontmatter is invalid: {}", error.message);
                Fault::new(
                    error.at..end,
                    "invalid",
                    message,
                    repair(line, &error.message),
                )
                .certain_if(!tolerated)
            }
        });
    fault.into_iter().collect()
}

fn repair(line: &str, cause: &str) -> String {
    let quote = |key: &str, separator: &str, value: &str| {
        format!(
            "put the value in quotes: {}",
            quoted(&format!(
                "{}{separator}{}",
                key.trim(),
                serde_json::Value::from(value.trim())
            ))
        )
    };
    match (line.split_once(": "), line.split_once(" = ")) {
        _ if ["duplicate", "repeat", "twice"]
            .iter()
            .any(|word| cause.contains(word)) =>
        {
            "keep one of the two".to_owned()
        }
        _ if line.trim_start_matches(' ').starts_with('\t') => {
            "indent with spaces, not tabs".to_owned()
        }
        (_, Some((key, value))) if !key.contains(':') && !value.starts_with(['"', '[', '{']) => {
            quote(key, " = ", value)
        }
        (Some((key, value)), _)
            if !line.starts_with(' ')
                && !value
                    .trim()
                    .chars()
                    .all(|c| c.is_alphanumeric() || " -./".contains(c)) =>
        {
            let is_wrapped = value.len() > 1 && value.starts_with('"') && value.ends_with('"');
            quote(
                key,
                ": ",
                if is_wrapped {
                    &value[1..value.len() - 1]
                } else {
                    value
                },
            )
        }
        _ if line.contains('：') => "put an ASCII colon and a space after the key".to_owned(),
        _ => "check the indentation, quotes and brackets on this line and the one before it"
            .to_owned(),
    }
}
