//! Placeholders that a template engine fills in before anyone reads the text.

const OPENERS: [&str; 4] = ["{{", "{%", "<%", "${"];

pub fn has_placeholder(text: &str) -> bool {
    OPENERS.iter().any(|opener| text.contains(opener))
}

/// The wider reading for a link's destination, where `{name}` and `$NAME` are rarely a file's name.
#[allow(dead_code)]
pub fn destination_has_placeholder(destination: &str) -> bool {
    has_placeholder(destination) || destination.contains(['{', '$']) || destination.contains("%7B")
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
