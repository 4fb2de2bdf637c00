//! Finds what looks like a path or a URL in any text, and the key that it is the value of.

use super::{Span, path};

/// A word that may be a path or a URL.
pub struct Token<'a> {
    pub span: Span,
    pub text: &'a str,
    /// The word before it on its line, if only quotes, spaces, `:`, `=` and brackets lie between.
    pub key: Option<&'a str>,
    /// The nearest path before it, such as the source of a redirect.
    pub previous_path: Option<&'a str>,
}

/// Longer runs are data, such as an inlined image.
const LONGEST: usize = 512;

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "/._-~@%+#?&:".contains(c)
}

pub fn is_path(text: &str) -> bool {
    let path = text.split(['#', '?']).next().unwrap_or_default();
    path.contains('/')
        || path::extension(path).is_some_and(|end| end.starts_with(char::is_alphabetic))
}

/// Whether a key's value is where something leads.
pub fn is_link_key(key: &str) -> bool {
    const ENDINGS: [&str; 13] = [
        "link",
        "href",
        "src",
        "url",
        "destination",
        "image",
        "img",
        "poster",
        "logo",
        "cover",
        "thumbnail",
        "favicon",
        "require",
    ];
    let is = |word: &&str| key.eq_ignore_ascii_case(word);
    let ends_in = |ending: &&str| {
        let start = key.len().checked_sub(ending.len());
        start.is_some_and(|at| key.as_bytes()[at..].eq_ignore_ascii_case(ending.as_bytes()))
    };
    ["to", "light", "dark"].iter().any(is) || !is(&"permalink") && ENDINGS.iter().any(ends_in)
}

/// The end of the word at `start`. A whole string in quotes is one word if it is a file's name with spaces or marks.
fn word_end(source: &str, start: usize) -> usize {
    let rest = &source[start..];
    let length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
    if let Some(quote @ ('"' | '\'' | '`')) = source[..start].chars().next_back()
        && let Some(closer) = rest[..rest.floor_char_boundary(LONGEST)].find(quote)
    {
        let quoted = &rest[..closer];
        // After a whole name, a comma starts a list.
        let has_room_for_marks =
            path::extension(&rest[..length]).is_none() && quoted.ends_with(char::is_alphanumeric);
        let is_in_name = |c| is_in_word(c) || c == ' ' || has_room_for_marks && ",()!".contains(c);
        let is_name = quoted.chars().all(is_in_name)
            && (rest[..length].contains('/') || quote != '`')
            && !quoted.contains(" /")
            && !quoted.contains(" .");
        if is_name
            && closer > length
            && path::extension(quoted).is_some_and(|end| !end.contains(' '))
        {
            return start + closer;
        }
    }
    start + length
}

fn wikilink_length(text: &str) -> Option<usize> {
    text[..text.floor_char_boundary(LONGEST)]
        .find([']', '|', '\n'])
        .filter(|&end| !text[end..].starts_with('\n'))
}

/// A word less the punctuation of its sentence, and any `:lines` that follow a file's name.
fn without_tail(word: &str) -> &str {
    if word.contains("://") {
        return word.trim_end_matches(['.', ':', '?']);
    }
    let word = word.split(':').next().unwrap_or_default();
    if word.ends_with("..") {
        return word;
    }
    word.trim_end_matches(['.', '?'])
}

/// Calls `visit` with each path, and with each other word that is the value of a link's key.
pub fn scan<'a>(source: &'a str, mut visit: impl FnMut(Token<'a>)) {
    let mut previous: Option<Span> = None;
    let mut previous_path = None;
    let mut at = 0;
    while let Some(skipped) = source[at..].find(|c| is_in_word(c) && c != ':') {
        let start = at + skipped;
        let name = source[..start]
            .ends_with("[[")
            .then(|| wikilink_length(&source[start..]))
            .flatten();
        let end = name.map_or_else(|| word_end(source, start), |length| start + length);
        let mut word = &source[start..end];
        if source[end..].starts_with('>') {
            word = word.strip_suffix("--").unwrap_or(word);
        }
        let text = without_tail(word);
        let span = start..start + text.len();
        // What follows a colon may be the value of a key.
        at = match source[span.end..end].find(':') {
            Some(0) => span.end + 1,
            _ => end,
        };
        let mut key = None;
        if let Some(previous) = previous.replace(span.clone()) {
            let gap = &source[previous.end..start];
            let is_joined = gap.chars().all(|c| " \t\"'`:={(".contains(c));
            let word = &source[previous];
            if is_joined && (gap.contains([':', '=', '(']) || is_path(word)) {
                key = Some(word);
            }
        }
        let is_path = is_path(text);
        if !text.is_empty()
            && text.len() <= LONGEST
            && (is_path || name.is_some() || key.is_some_and(is_link_key))
        {
            visit(Token {
                span,
                text,
                key,
                previous_path,
            });
        }
        if is_path {
            previous_path = Some(text);
        }
    }
}

#[cfg(test)]
mod tests {
    fn tokens(source: &str) -> Vec<String> {
        let mut found = Vec::new();
        super::scan(source, |token| {
            found.push(format!("{}={}", token.key.unwrap_or_default(), token.text));
        });
        found
    }

    #[test]
    fn paths_are_found_with_their_keys() {
        assert_eq!(
            tokens("{\"to\":\"/a#b\"}, link: 'c'"),
            ["to=/a#b", "link=c"]
        );
        assert_eq!(tokens("old.md: 'a b.md'"), ["=old.md", "old.md=a b.md"]);
        assert_eq!(
            tokens("'a,b (1).md' 'c.md,d.md' 'url(e.png)'"),
            ["=a,b (1).md", "a,b (1).md=c.md", "=d.md", "url=e.png"]
        );
        assert_eq!(
            tokens("{{#include ../a.rs:2:5}} See 安裝.md."),
            ["=../a.rs", "=安裝.md"]
        );
        assert_eq!(
            tokens("at https://example.org/a."),
            ["=https://example.org/a"]
        );
    }
}
