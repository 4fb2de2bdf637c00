//! URLs with wildcards, kept as a tree so that a look-up does not try each in turn.
//!
//! `:name` and `[name]` match one segment. `*`, `:name*`, `:name+`, `[...name]` and `(…)` match the rest.
//! `:name(a|b)` matches those words. A wildcard may follow the literal start of its segment.

use rustc_hash::FxHashMap;

const WILD: [char; 4] = [':', '*', '[', '('];

pub fn is_wild(segment: &str) -> bool {
    segment.contains(WILD)
}

pub struct UrlPatterns<T> {
    /// The root comes first.
    nodes: Vec<Node>,
    values: Vec<T>,
}

#[derive(Default)]
struct Node {
    literal: FxHashMap<String, usize>,
    /// By the literal start of the segment, as is `rest`.
    one: FxHashMap<String, usize>,
    rest: FxHashMap<String, usize>,
    /// The values of the patterns that end here.
    values: Vec<usize>,
}

impl<T> Default for UrlPatterns<T> {
    fn default() -> Self {
        Self {
            nodes: vec![Node::default()],
            values: Vec::new(),
        }
    }
}

/// The words of a segment such as `:name(a|b)`, which matches nothing else.
fn choices(segment: &str) -> Option<&str> {
    let (name, words) = segment.strip_suffix(')')?.split_once('(')?;
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
    };
    (name.strip_prefix(':').is_some_and(is_word) && words.split('|').all(is_word)).then_some(words)
}

impl<T: PartialEq + Clone> UrlPatterns<T> {
    /// Only the first choice in a pattern is spelt out, so that the patterns stay few.
    pub fn add(&mut self, pattern: &str, value: T) {
        let mut segments = pattern.split('/');
        let Some((segment, words)) = segments.find_map(|it| Some((it, choices(it)?))) else {
            return self.add_one(pattern, value);
        };
        for word in words.split('|') {
            self.add_one(&pattern.replacen(segment, word, 1), value.clone());
        }
    }

    fn add_one(&mut self, pattern: &str, value: T) {
        /// More can only be repeats, with other reasons.
        const MOST_VALUES: usize = 8;
        let mut at = 0;
        let last = pattern.matches('/').count();
        for (position, part) in pattern.split('/').enumerate() {
            let (start, wild) = part.split_at(part.find(WILD).unwrap_or(part.len()));
            // Before more segments, a bare `*` stands for one.
            let is_inner_splat = part == "*" && position < last;
            let takes_rest =
                (wild.contains(['*', '+', '(']) || wild.contains("[...")) && !is_inner_splat;
            let fresh = self.nodes.len();
            let node = &mut self.nodes[at];
            let children = match wild {
                "" => &mut node.literal,
                _ if takes_rest => &mut node.rest,
                _ => &mut node.one,
            };
            at = *children.entry(start.to_owned()).or_insert(fresh);
            if at == fresh {
                self.nodes.push(Node::default());
            }
            if takes_rest {
                break;
            }
        }
        let own = &mut self.nodes[at].values;
        if own.len() < MOST_VALUES && own.iter().all(|&known| self.values[known] != value) {
            own.push(self.values.len());
            self.values.push(value);
        }
    }

    /// The values of the patterns that match, in the order in which they were added.
    pub fn matching(&self, url: &str) -> impl Iterator<Item = &T> {
        let mut open = vec![0];
        let mut ended = Vec::new();
        for segment in url.split('/') {
            let mut next = Vec::new();
            for node in open.iter().map(|&at| &self.nodes[at]) {
                next.extend(node.literal.get(segment));
                next.extend(starting(&node.one, segment));
                ended.extend(starting(&node.rest, segment));
            }
            open = next;
        }
        // The rest may be nothing.
        ended.extend(open.iter().filter_map(|&at| self.nodes[at].rest.get("")));
        ended.extend(open);
        let nodes = ended.iter().map(|&at| &self.nodes[at]);
        let mut found: Vec<usize> = nodes.flat_map(|node| &node.values).copied().collect();
        found.sort_unstable();
        found.into_iter().map(|value| &self.values[value])
    }
}

/// The children whose key is a start of `segment`.
fn starting(children: &FxHashMap<String, usize>, segment: &str) -> Vec<usize> {
    if children.is_empty() {
        return Vec::new();
    }
    let starts = (0..=segment.len()).filter_map(|end| segment.get(..end));
    starts
        .filter_map(|start| children.get(start))
        .copied()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, url: &str) -> bool {
        let mut patterns = UrlPatterns::default();
        patterns.add(pattern, ());
        patterns.matching(url).next().is_some()
    }

    #[test]
    fn patterns_match_one_segment_or_the_rest() {
        assert!(matches("old/:slug*", "old/a/b"));
        assert!(matches("old/*", "old"));
        assert!(matches("old/v-*", "old/v-2/a"));
        assert!(matches("old/:slug", "old/a"));
        assert!(matches("[lang]/about", "ja/about"));
        assert!(matches("*", ""));
        assert!(!matches("old/:slug", "old/a/b"));
        assert!(!matches("old/:slug", "old"));
        assert!(!matches("old/v-*", "old"));
        assert!(!matches("old/*", "older"));
    }

    #[test]
    fn many_patterns_serve_many_urls() {
        let mut patterns = UrlPatterns::default();
        for number in 0..20_000 {
            patterns.add(&format!(":language/old-{number}/*"), number);
            patterns.add(&format!("same/:name{number}"), number);
        }
        for number in 0..20_000 {
            let url = format!("ja/old-{number}/a/b");
            assert!(patterns.matching(&url).eq([&number]));
            assert_eq!(patterns.matching("same/a").next(), Some(&0));
        }
    }
}
