//! Makes a tool's input fit for a log: short, and without secrets.
//!
//! Most passwords look like any other word, so they are known by what leads up to them: a name such as
//! `PASSWORD=`, or a program's own option. A log loses little by one mask too many.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::{Map, Value};

use crate::page::merged;
use crate::text::{Edit, Span, apply, loose, secret, shorten};

const MOST_CHARACTERS: usize = 500;
const MOST_ITEMS: usize = 30;
const MASK: &str = "********";
const QUOTES: [char; 2] = ['"', '\''];

/// Each ends where a secret starts. One with a group counts only if that group is a secret's name.
const LEADS: [&str; 11] = [
    // An assignment, a header, a field of JSON or YAML, or a part of a query.
    r#"([\w.-]+)\\?["']?\]?[ \t]*(?:=>|:=|=|:)[ \t]*"#,
    r"\B(--?\w[\w-]*)[ \t]+",
    r"\bset(?:env|x)?[ \t]+(?:-\w+[ \t]+)*(\S+)[ \t]+",
    r"<([\w-]+)>",
    r"\b(?:Bearer|bearer|Basic)[ \t]+",
    r"(?i)\b(?:identified (?:with \w+ )?by|(?:with|encrypted|login \S+) password)\s+",
    r#"(?:^|\s)(?:-u|-U|--user|--proxy-user)[ =]?["']?[^\s:%]*[:%]"#,
    r"\b(?:mysql\w*|mariadb[\w-]*|7z\w?|rar|unrar)\b[^|;&\n]*?\s-p",
    r"\b(?:sshpass|login|mongo\w*)\b[^|;&\n]*?\s-p[ \t]*",
    r"\b(?:redis-cli\b[^|;&\n]*?\s-a|(?:zip|unzip|sqlcmd)\b[^|;&\n]*?\s-P|ldap\w+\b[^|;&\n]*?\s-w)[ \t]*",
    r"\bhtpasswd[ \t]+(?:-\w+[ \t]+)+\S+[ \t]+\S+[ \t]+",
];

/// The group of each is a secret that is known by what follows it.
const ENCLOSED: [&str; 3] = [
    r"://[^\s/:@]*:(\S+)@",
    r"://([^\s/:@]{16,})@",
    r"\b(?:echo|printf)[ \t]+([^|\n]+?)\s*\|[^|\n]*(?:-stdin|sudo -S|passwd|--with-token)",
];

fn compiled(patterns: &[&str]) -> Vec<Regex> {
    let compile = |pattern: &&str| Regex::new(pattern).expect("a test compiles each pattern");
    patterns.iter().map(compile).collect()
}

pub fn redacted(value: &Value) -> Value {
    match value {
        Value::String(text) => masked(text).into(),
        Value::Array(items) => {
            let mut kept = Vec::new();
            let mut follows_option = false;
            for item in items.iter().take(MOST_ITEMS) {
                kept.push(if follows_option {
                    MASK.into()
                } else {
                    redacted(item)
                });
                follows_option = item
                    .as_str()
                    .is_some_and(|word| word.starts_with('-') && names_secret(word));
            }
            if items.len() > MOST_ITEMS {
                kept.push("…".into());
            }
            kept.into()
        }
        Value::Object(fields) => {
            let mut kept = Map::new();
            for (name, value) in fields.iter().take(MOST_ITEMS) {
                let is_secret = names_secret(name) && !value.is_boolean() && !value.is_null();
                let value = if is_secret {
                    MASK.into()
                } else {
                    redacted(value)
                };
                kept.insert(masked(name), value);
            }
            kept.into()
        }
        other => other.clone(),
    }
}

fn names_secret(name: &str) -> bool {
    const ANYWHERE: [&str; 4] = ["secret", "password", "passwd", "passphrase"];
    const ENDINGS: [&str; 10] = [
        "token",
        "apikey",
        "accesskey",
        "privatekey",
        "authorization",
        "credential",
        "credentials",
        "cookie",
        "signature",
        "storepass",
    ];
    const LAST_WORDS: [&str; 7] = ["pass", "pwd", "pw", "auth", "key", "sig", "pat"];
    let last_word = name
        .rsplit(['_', '-', '.'])
        .next()
        .unwrap_or(name)
        .to_lowercase();
    let name = loose(name);
    ANYWHERE.iter().any(|word| name.contains(word)) && !name.ends_with("stdin")
        || ENDINGS.iter().any(|word| name.ends_with(word))
        || LAST_WORDS.contains(&last_word.as_str())
}

fn masked(text: &str) -> String {
    static COMPILED_LEADS: LazyLock<Vec<Regex>> = LazyLock::new(|| compiled(&LEADS));
    static COMPILED_ENCLOSED: LazyLock<Vec<Regex>> = LazyLock::new(|| compiled(&ENCLOSED));

    // The final cut comes last, since it could part a secret from the sign that follows it.
    let text = secret::mask(text);
    let text = shorten(&text, 4 * MOST_CHARACTERS);
    let mut secrets = Vec::new();
    for found in COMPILED_LEADS
        .iter()
        .flat_map(|lead| lead.captures_iter(&text))
    {
        if found.get(1).is_none_or(|name| names_secret(name.as_str())) {
            secrets.extend(found.get(0).map(|lead| value_after(&text, lead.range())));
        }
    }
    for found in COMPILED_ENCLOSED
        .iter()
        .flat_map(|form| form.captures_iter(&text))
    {
        secrets.extend(found.get(1).map(|secret| secret.range()));
    }
    secrets.retain(|span| !span.is_empty());
    let mask = |span| Edit {
        span,
        text: MASK.to_owned(),
    };
    let edits: Vec<Edit> = merged(secrets).into_iter().map(mask).collect();
    shorten(&apply(&text, &edits), MOST_CHARACTERS).to_string()
}

/// A quoted value runs to its closing quote, that of a header to the end of its line, and any other
/// to the next space.
fn value_after(text: &str, lead: Span) -> Span {
    let rest = &text[lead.end..];
    if let Some(quote) = ["\\\"", "\"", "'"]
        .into_iter()
        .find(|quote| rest.starts_with(quote))
    {
        let start = lead.end + quote.len();
        return start..start + length_to_quote(&text[start..], quote);
    }
    let line = rest.lines().next().unwrap_or_default();
    let enclosing = text[..lead.start]
        .chars()
        .next_back()
        .filter(|c| QUOTES.contains(c));
    let is_header = text[lead.clone()].trim_end().ends_with(':')
        && !text[lead.clone()].trim_start().starts_with('-');
    let value = match enclosing {
        Some(quote) => &line[..length_to_quote(line, &quote.to_string())],
        None if is_header => line,
        None => first_word(line).trim_end_matches([';', ')', '"', '\'']),
    };
    lead.end..lead.end + value.len()
}

fn length_to_quote(text: &str, quote: &str) -> usize {
    let mut quotes = text.match_indices(quote).map(|(at, _)| at);
    quotes
        .find(|at| !text[..*at].ends_with('\\'))
        .unwrap_or(text.len())
}

/// A space after a backslash is part of the word.
fn first_word(line: &str) -> &str {
    let mut spaces = line.match_indices(char::is_whitespace).map(|(at, _)| at);
    &line[..spaces
        .find(|at| !line[..*at].ends_with('\\'))
        .unwrap_or(line.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_masked_in_each_common_form() {
        for command in [
            "DB_PASSWORD=hunter2; run",
            "export PGPASSWORD='my hunter2 phrase'",
            r"MYSQL_PWD=my\ hunter2 run",
            "$env:API_KEY = \"hunter2\"",
            "curl -u me:hunter2 x",
            "curl -H 'Authorization: token hunter2' x",
            "curl -H \"Cookie: a=1; id=hunter2\" x",
            r#"curl -d "{\"user\":\"me\",\"password\":\"a hunter2\"}" x"#,
            r#"curl -d '{"clientSecret": "a\"hunter2"}' x"#,
            "curl https://example.com/?page=2&access_token=hunter2",
            "psql postgres://me:a/b@hunter2@db/app",
            "mysql -u root -phunter2 db",
            "sshpass -p hunter2 ssh host",
            "docker login -u me -p hunter2",
            "echo hunter2 | docker login --password-stdin",
            "redis-cli -h db -a hunter2",
            "run --verbose --token hunter2",
            "aws configure set aws_secret_access_key hunter2",
            "CREATE USER me IDENTIFIED BY 'hunter2'",
            "db:\n  password: my hunter2\n",
            "<password>hunter2</password>",
        ] {
            let masked = masked(command);
            assert!(!masked.contains("hunter2"), "{masked}");
        }
        let words = serde_json::json!({"args": ["--token", "hunter2"], "pin_pass": 2222});
        assert_eq!(
            redacted(&words),
            serde_json::json!({"args": ["--token", MASK], "pin_pass": MASK})
        );
    }

    #[test]
    fn the_rest_of_a_command_stays() {
        let command = "mkdir -p docs; run --max-tokens 5 -u me:pw https://example.com:8080/a";
        assert_eq!(masked(command), command.replace(":pw", ":********"));
    }
}
