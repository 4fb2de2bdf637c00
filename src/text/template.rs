//! Placeholders that a template engine fills in before anyone reads the text.

const OPENERS: [&str; 4] = ["{{", "{%", "<%", "${"];

pub fn has_placeholder(text: &str) -> bool {
    OPENERS.iter().any(|opener| text.contains(opener))
}

/// The wider reading for a link's destination, where `{name}` and `$NAME` are rarely a file's name.
pub fn destination_has_placeholder(destination: &str) -> bool {
    has_placeholder(destination) || destination.contains(['{', '$']) || destination.contains("%7B")
}

/// The `{{…}}` or `{%…%}` that opens `text`, if it is short and ends on that line.
pub fn leading_tag(text: &str) -> Option<&str> {
    const LONGEST: usize = 500;
    let bytes = text.as_bytes();
    let closer = match bytes {
        [b'{', b'{', ..] => b"}}",
        [b'{', b'%', ..] => b"%}",
        _ => return None,
    };
    let near = &bytes[2..bytes.len().min(LONGEST)];
    let end = 2 + memchr::memchr3(b'}', b'{', b'\n', near)?;
    let end = [end + 1, end + 2]
        .into_iter()
        .find(|&end| bytes.get(2..end).is_some_and(|tag| tag.ends_with(closer)))?;
    Some(&text[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_brace_or_dollar_is_a_placeholder_only_in_a_destination() {
        for text in ["{{ a }}", "{% a %}", "<% a %>", "${a}"] {
            assert!(has_placeholder(text) && destination_has_placeholder(text));
        }
        for text in ["/{id}", "/%7Bid%7D", "$HOME/a"] {
            assert!(!has_placeholder(text) && destination_has_placeholder(text));
        }
        assert!(!destination_has_placeholder("a%20b.md"));
    }
}
