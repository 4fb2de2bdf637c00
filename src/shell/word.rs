//! A word of a command, and the variables in it.

#[derive(Debug, Default)]
pub struct Word {
    /// With its quotes.
    pub written: String,
    /// Without quotes and escapes. Variables and substitutions stay as written.
    pub text: String,
    pub variables: Vec<Variable>,
    /// The script of each `$(…)` and pair of backquotes.
    pub substitutions: Vec<String>,
    /// Counted from 1.
    pub line: usize,
}

/// A variable that the shell would expand.
#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub is_quoted: bool,
    /// Written `${NAME:-default}`, so its author expects it to be unset at times.
    pub has_default: bool,
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_name_character)
}

/// The name that a word such as `A=1` assigns.
pub fn assigned_name(word: &str) -> Option<&str> {
    let (name, _) = word.split_once('=')?;
    is_variable_name(name).then_some(name)
}

/// The name after each `$` or `${`, in text that has no quoting.
pub fn variable_names(text: &str) -> impl Iterator<Item = &str> {
    text.split('$')
        .skip(1)
        .map(|rest| rest.trim_start_matches('{'))
        .filter_map(|rest| rest.split(|c| !is_name_character(c)).next())
        .filter(|name| is_variable_name(name))
}

/// Replaces a leading `$NAME` or `${NAME}` with its value.
pub fn with_variable(word: &str, name: &str, value: &str) -> Option<String> {
    let rest = word
        .strip_prefix(&format!("${{{name}}}"))
        .or_else(|| word.strip_prefix(&format!("${name}")))?;
    if !rest.is_empty() && !rest.starts_with('/') {
        return None;
    }
    Some(format!("{value}{rest}"))
}

/// The Windows path for one that Git Bash writes as `/c/Users`.
pub fn from_git_bash(word: &str) -> Option<String> {
    let path = word.strip_prefix('/')?;
    let (drive, rest) = path.split_once('/').unwrap_or((path, ""));
    if !matches!(drive.as_bytes(), [letter] if letter.is_ascii_alphabetic()) {
        return None;
    }
    Some(format!("{drive}:/{rest}"))
}
