//! What a generator replaces before it reads Markdown: template tags, shortcodes and snippets.
//!
//! Each method records the construct at `start`, and returns where it ends.

use super::Scan;
use crate::page::{Snippet, Template, attribute_list};
use crate::text::lines::{line_end, lines_from};
use crate::text::{Span, span_of};

/// Template tags whose bodies are code or are not shown, with the tag that ends each.
const VERBATIM_TAGS: [(&str, &str); 7] = [
    ("raw", "endraw"),
    ("highlight", "endhighlight"),
    ("comment", "endcomment"),
    ("codeblock", "endcodeblock"),
    ("verbatim", "endverbatim"),
    ("mermaid", "endmermaid"),
    ("katex", "endkatex"),
];

/// How far a tag or a shortcode may run past the end of its block.
const LONGEST_TAG: usize = 4000;
const LONGEST_NESTED_BRACES: usize = 2000;

impl<'a> Scan<'_, 'a> {
    pub(super) fn braces(&mut self, start: usize) -> Option<usize> {
        match self.page.source.as_bytes()[start + 1..] {
            [b'{', b'<', ..] => self.shortcode(start),
            [b'{', b'%', ..] => Some(self.tag_closer("%}}", start)? + 3),
            [b'%', ..] => self.statement(start),
            [b'{', ..] => {
                let closer = self.closer_in_block("}}", start + 2)?;
                self.record_template(start..closer + 2, closer);
                Some(closer + 2)
            }
            _ => self.single_braces(start),
        }
    }

    /// `{name}`, or an attribute list.
    fn single_braces(&mut self, start: usize) -> Option<usize> {
        let source = self.page.source;
        let first_closer = self.closer_in_block("}", start + 1)?;
        let balanced = balanced_length(&source.as_bytes()[start..self.block_end]);
        let end = balanced.map_or(first_closer + 1, |length| start + length);
        if self.page.dialect.attributes
            && let Some(id) = attribute_list::id(&source[start..end])
        {
            self.page.ids.push(id.into());
        }
        Some(end)
    }

    /// `{% name %}`, with its body if that is no Markdown.
    fn statement(&mut self, start: usize) -> Option<usize> {
        let closer = self.tag_closer("%}", start)?;
        let name = first_word(self.template_text(start, closer));
        let end = closer + 2;
        if let Some((_, ending)) = VERBATIM_TAGS.iter().find(|(opener, _)| *opener == name)
            && let Some(ending) = self.search.closer(*ending, end)
            && let Some(last_closer) = self.search.closer("%}", ending)
        {
            // The site reads the body of these two as Markdown.
            if !matches!(name, "raw" | "verbatim") {
                self.page.template_code.push(end..ending);
            }
            return Some(last_closer + 2);
        }
        Some(end)
    }

    /// `{{< name >}}`. Only the shortcode's template knows what its body is.
    fn shortcode(&mut self, start: usize) -> Option<usize> {
        let closer = self.tag_closer(">}}", start)?;
        let text = self.template_text(start, closer);
        let name = first_word(text);
        let end = closer + 3;
        if name.starts_with('/') || text.ends_with('/') || !self.search.can_afford_new_closers() {
            return Some(end);
        }
        let body_end = ["{{< /", "{{</", "{{< / "]
            .iter()
            .filter_map(|opener| self.search.closer(format!("{opener}{name}"), end))
            .min();
        match body_end {
            Some(body_end) if name == "highlight" => {
                self.page.template_code.push(end..body_end);
                return Some(body_end);
            }
            Some(body_end) => self.doubtful.push(end..body_end),
            None => {}
        }
        Some(end)
    }

    /// Records a tag that may hold blank lines, and returns where its `closer` starts.
    fn tag_closer(&mut self, closer: &'static str, start: usize) -> Option<usize> {
        let at = self.search.closer(closer, start + closer.len())?;
        if at >= self.block_end && at - start >= LONGEST_TAG {
            return None;
        }
        self.record_template(start..at + closer.len(), at);
        Some(at)
    }

    fn record_template(&mut self, span: Span, closer: usize) {
        let text = self.template_text(span.start, closer);
        self.page.templates.push(Template { span, text });
    }

    fn template_text(&self, start: usize, closer: usize) -> &'a str {
        self.page.source[start + 2..closer]
            .trim_start_matches(['<', '%', '-'])
            .trim()
    }

    /// `--8<-- "file"`, or one file on each line between two bare markers.
    pub(super) fn snippets(&mut self, start: usize) -> Option<usize> {
        let source = self.page.source;
        let marker = ["--8<--", "-8<-"]
            .into_iter()
            .find(|marker| source[start..].starts_with(marker))?;
        let end = line_end(source.as_bytes(), start);
        let named = source[start + marker.len()..end].trim();
        if named.is_empty() {
            let closer = self.search.closer(marker, end)?;
            let files = lines_from(&source[..closer], end).map(|(_, line)| line.trim());
            for file in files.filter(|file| !file.is_empty()) {
                self.record_snippet(file);
            }
            return Some(line_end(source.as_bytes(), closer));
        }
        if named.starts_with(['"', '\'']) {
            self.record_snippet(named.trim_matches(['"', '\'']));
        }
        Some(end)
    }

    fn record_snippet(&mut self, name: &'a str) {
        if let Some(span) = span_of(self.page.source, name) {
            self.page.snippets.push(Snippet { name, span });
        }
    }
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
}

/// The length of the braces that open `text`, with any that they hold.
fn balanced_length(text: &[u8]) -> Option<usize> {
    let mut depth = 0;
    for (at, byte) in text.iter().enumerate().take(LONGEST_NESTED_BRACES) {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(at + 1),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}
