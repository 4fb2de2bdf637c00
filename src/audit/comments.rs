//! JSON with comments, which some clients read.

/// The text with spaces in place of its comments, so that offsets stay.
pub fn blanked(json: &str) -> String {
    let mut result = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(first) = rest.chars().next() {
        let length = match comment_length(rest) {
            Some(length) => {
                result.push_str(&" ".repeat(length));
                length
            }
            None => {
                let length = if first == '"' {
                    string_length(rest)
                } else {
                    first.len_utf8()
                };
                result.push_str(&rest[..length]);
                length
            }
        };
        rest = &rest[length..];
    }
    result
}

fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    let inside = text.strip_prefix("/*")?;
    Some(
        inside
            .find("*/")
            .map_or(text.len(), |end| end + "/**/".len()),
    )
}

fn string_length(text: &str) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '"' => return at + 1,
            '\\' => drop(characters.next()),
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_go_and_strings_stay() {
        assert_eq!(
            super::blanked("[\"a\\\"//b\", /*你*/ 1] // c\n"),
            "[\"a\\\"//b\",         1]     \n"
        );
    }
}
