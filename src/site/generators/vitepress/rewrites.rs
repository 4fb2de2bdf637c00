//! The `rewrites` setting, which serves a page under another path. Its patterns are path-to-regexp's.

use regex_lite::Regex;

use crate::data::Node;

pub struct Rewrites {
    rules: Vec<Rule>,
    /// Some rule is a function, or a pattern that we cannot apply.
    pub are_computed: bool,
}

struct Rule {
    from: Regex,
    to: String,
}

enum Token<'a> {
    Text(&'a str),
    Parameter {
        /// A number for one that has none.
        name: String,
        pattern: &'a str,
    },
}

fn tokens(mut rest: &str) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut unnamed = 0..;
    while let Some(start) = rest.find([':', '(', '{']) {
        tokens.push(Token::Text(&rest[..start]));
        rest = &rest[start..];
        let name = match rest.strip_prefix(':') {
            Some(named) => {
                let end = named.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
                let name;
                (name, rest) = named.split_at(end.unwrap_or(named.len()));
                name.to_owned()
            }
            None if rest.starts_with('(') => unnamed.next()?.to_string(),
            None => return None,
        };
        let mut pattern = "[^/]+?";
        if let Some(inside) = rest.strip_prefix('(') {
            (pattern, rest) = inside.split_once(')')?;
        }
        if let Some(after) = rest.strip_prefix(['*', '+']) {
            (pattern, rest) = (".+", after);
        }
        if rest.starts_with('?') {
            return None;
        }
        tokens.push(Token::Parameter { name, pattern });
    }
    tokens.push(Token::Text(rest));
    Some(tokens)
}

impl Rule {
    fn new(from: &str, to: &str) -> Option<Self> {
        let mut regex = String::new();
        for token in tokens(from)? {
            regex += &match token {
                Token::Text(text) => regex_lite::escape(text),
                Token::Parameter { name, pattern } => format!("(?<p{name}>{pattern})"),
            };
        }
        let mut replacement = String::new();
        for token in tokens(to)? {
            replacement += &match token {
                Token::Text(text) => text.replace('$', "$$"),
                Token::Parameter { name, .. } => format!("${{p{name}}}"),
            };
        }
        Some(Self {
            from: Regex::new(&format!("^{regex}$")).ok()?,
            to: replacement,
        })
    }
}

impl Rewrites {
    pub fn of(setting: &Node) -> Self {
        let entries = setting.entries().iter();
        let rules: Vec<Rule> = entries
            .filter_map(|entry| Rule::new(&entry.key, entry.node.text()?))
            .collect();
        Self {
            are_computed: setting.is_computed() || rules.len() < setting.entries().len(),
            rules,
        }
    }

    pub fn apply(&self, page: &str) -> Option<String> {
        let rule = self.rules.iter().find(|rule| rule.from.is_match(page))?;
        Some(rule.from.replace(page, &rule.to).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(page: &str, from: &str, to: &str) -> Option<String> {
        let rewrites = Rewrites {
            rules: vec![Rule::new(from, to)?],
            are_computed: false,
        };
        rewrites.apply(page)
    }

    #[test]
    fn rewrites_fill_in_their_parameters() {
        for [page, from, to, moved] in [
            ["en/a/b.md", "en/:rest*", ":rest*", "a/b.md"],
            [
                "pkg/x/src/a/b.md",
                "pkg/:name/src/(.*)",
                ":name/(.*)",
                "x/a/b.md",
            ],
            ["pkg/x.md", "pkg/:name.md", ":name/index.md", "x/index.md"],
            ["a-b.md", ":topic-:part.md", ":topic/:part.md", "a/b.md"],
        ] {
            assert_eq!(rewritten(page, from, to).as_deref(), Some(moved));
        }
        assert_eq!(rewritten("zh/a.md", "en/:rest*", ":rest*"), None);
    }
}
