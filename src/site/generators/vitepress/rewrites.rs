//! The `rewrites` setting, which serves a page under another path.

use crate::data::Node;

pub struct Rewrites {
    rules: Vec<Rule>,
    /// Some rule is a function, or a pattern that we cannot apply.
    pub are_computed: bool,
}

struct Rule {
    from: String,
    to: String,
}

impl Rewrites {
    pub fn of(setting: &Node) -> Self {
        let mut rules = Vec::new();
        for entry in setting.entries() {
            if let Some(to) = entry.node.text() {
                rules.push(Rule {
                    from: entry.key.clone(),
                    to: to.to_owned(),
                });
            }
        }
        let is_regex = |rule: &Rule| rule.from.replace("(.*)", "").contains(['(', '{']);
        Self {
            are_computed: setting.has_computed_part() || rules.iter().any(is_regex),
            rules,
        }
    }

    pub fn apply(&self, page: &str) -> Option<String> {
        self.rules
            .iter()
            .find_map(|rule| rewritten(page, &rule.from, &rule.to))
    }
}

/// Applies one rule, in which `:name` is a segment, and `:name*` or `(.*)` is the rest.
fn rewritten(page: &str, from: &str, to: &str) -> Option<String> {
    let mut rest = page;
    let mut result = to.to_owned();
    for part in from.split('/') {
        let takes_rest = part.ends_with(['*', '+', ')']);
        let (value, after) = match rest.split_once('/') {
            Some(halves) if !takes_rest => halves,
            _ => (rest, ""),
        };
        if part.starts_with([':', '(']) {
            let (parameter, suffix) = part.split_at(part.find(".md").unwrap_or(part.len()));
            let value = value.strip_suffix(suffix)?;
            if value.is_empty() {
                return None;
            }
            result = filled(result, parameter, value);
        } else if part != value {
            return None;
        }
        rest = after;
    }
    if rest.is_empty() { Some(result) } else { None }
}

/// A destination may spell a parameter with or without its modifier.
fn filled(destination: String, parameter: &str, value: &str) -> String {
    let bare = parameter
        .trim_end_matches("(.*)")
        .trim_end_matches(['*', '+']);
    for spelling in [parameter, &format!("{bare}*"), bare] {
        if destination.contains(spelling) {
            return destination.replacen(spelling, value, 1);
        }
    }
    destination
}

#[cfg(test)]
mod tests {
    use super::rewritten;

    #[test]
    fn rewrites_fill_in_their_parameters() {
        assert_eq!(
            rewritten("en/a/b.md", "en/:rest*", ":rest*").as_deref(),
            Some("a/b.md")
        );
        assert_eq!(
            rewritten("pkg/x/src/a/b.md", "pkg/:name/src/(.*)", ":name/(.*)").as_deref(),
            Some("x/a/b.md")
        );
        assert_eq!(
            rewritten("pkg/x.md", "pkg/:name.md", ":name/index.md").as_deref(),
            Some("x/index.md")
        );
        assert_eq!(rewritten("zh/a.md", "en/:rest*", ":rest*"), None);
    }
}
