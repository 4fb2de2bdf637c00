//! Makes a tool's input fit for a log: short, and without secrets.

use serde_json::{Map, Value};

use crate::shell;
use crate::text::{loose, secret, shorten};

const MOST_CHARACTERS: usize = 500;
const MOST_ITEMS: usize = 30;
const SECRET_NAMES: [&str; 7] = [
    "password",
    "passwd",
    "secret",
    "token",
    "apikey",
    "authorization",
    "privatekey",
];
const MASK: &str = "********";
const QUOTES: [char; 2] = ['"', '\''];

pub fn redacted(value: &Value) -> Value {
    match value {
        Value::String(text) => masked(text).into(),
        Value::Array(items) => {
            let mut kept: Vec<Value> = items.iter().take(MOST_ITEMS).map(redacted).collect();
            if items.len() > MOST_ITEMS {
                kept.push("…".into());
            }
            kept.into()
        }
        Value::Object(fields) => {
            let mut kept = Map::new();
            for (name, value) in fields.iter().take(MOST_ITEMS) {
                let is_secret = names_secret(name) && value.is_string();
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
    let name = loose(name);
    SECRET_NAMES.iter().any(|word| name.ends_with(word)) || name.contains("secret")
}

/// Also masks what only its name marks as secret: `PASSWORD=…`, `--token …`, `Bearer …` and `user:…@host`.
fn masked(text: &str) -> String {
    let text = secret::mask(text);
    let text = shorten(&text, MOST_CHARACTERS);
    let mut result = String::new();
    let mut previous = "";
    for piece in text.split_inclusive(char::is_whitespace) {
        let word = without_closers(piece);
        result.push_str(&masked_word(word, previous));
        result.push_str(&piece[word.len()..]);
        previous = word;
    }
    result
}

/// Leaves out the space and punctuation after a word, and a quote that opened before it.
fn without_closers(piece: &str) -> &str {
    let word = piece.trim_end().trim_end_matches([';', ')']);
    match word.strip_suffix(QUOTES) {
        Some(rest) if !rest.contains(QUOTES) => rest,
        _ => word,
    }
}

fn masked_word(word: &str, previous: &str) -> String {
    if matches!(previous, "-u" | "--user")
        && let Some((user, _)) = word.split_once(':')
    {
        return format!("{user}:{MASK}");
    }
    if announces_secret(previous) && !announces_secret(word) && !word.is_empty() {
        return MASK.to_owned();
    }
    if shell::assigned_name(word.trim_matches(QUOTES).trim_start_matches('-'))
        .is_some_and(names_secret)
        && let Some((name, _)) = word.split_once('=')
    {
        return format!("{name}={MASK}");
    }
    match password_in_address(word) {
        Some(password) => word.replacen(&format!(":{password}@"), &format!(":{MASK}@"), 1),
        None => word.to_owned(),
    }
}

/// `Bearer`, `--token` or `Authorization:`.
fn announces_secret(word: &str) -> bool {
    let word = word.trim_matches(QUOTES);
    matches!(word, "Bearer" | "Basic")
        || (word.starts_with("--") || word.ends_with(':')) && names_secret(word)
}

fn password_in_address(word: &str) -> Option<&str> {
    let (_, rest) = word.split_once("://")?;
    let (login, _) = rest.split('/').next()?.rsplit_once('@')?;
    let (_, password) = login.split_once(':')?;
    Some(password)
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_that_only_a_name_marks_as_secret_are_masked() {
        let command = "DB_PASSWORD=hunter2; run -u me:pw --token abc -H 'Authorization: Bearer xyz' postgres://me:pw@db/app --max-tokens 5";
        let expected = "DB_PASSWORD=********; run -u me:******** --token ******** -H 'Authorization: Bearer ********' postgres://me:********@db/app --max-tokens 5";
        assert_eq!(super::masked(command), expected);
    }
}
