//! What CommonMark leaves as plain text: math, templates, wikilinks, comments and block ids.

use std::borrow::Cow;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::brackets::Brackets;
use super::heading::attribute_id;
use super::html::decoded;
use super::markdown::Leftovers;
use super::{Link, LinkKind, Page, PieceKind, merged};
use crate::text::lines::{line_end, lines_from};
use crate::text::{Span, covers, span_of};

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
const VERBATIM_ELEMENTS: [&str; 14] = [
    "code",
    "kbd",
    "pre",
    "samp",
    "tt",
    "var",
    "script",
    "style",
    "textarea",
    "math",
    "svg",
    "CodeBlock",
    "Latex",
    "Mermaid",
];

const MEDIA_ELEMENTS: [&str; 8] = [
    "img", "video", "audio", "source", "track", "iframe", "embed", "script",
];

struct Scan<'p, 'a> {
    page: &'p mut Page<'a>,
    /// Holds no links and no prose.
    inert: Vec<Span>,
    /// Shortcode bodies, which may be Markdown or anything else.
    doubtful: Vec<Span>,
    brackets: Brackets,
    next_opener: Option<usize>,
    next_percent: Option<usize>,
    /// The next place of each closer, so that openers without one do not each scan the rest.
    next: FxHashMap<Cow<'static, str>, Option<usize>>,
}

pub fn read(page: &mut Page, leftovers: Leftovers) {
    let mut scan = Scan {
        page,
        inert: Vec::new(),
        doubtful: Vec::new(),
        brackets: Brackets::default(),
        next_opener: Some(0),
        next_percent: Some(0),
        next: FxHashMap::default(),
    };
    let mut resume = 0;
    for block in 0..scan.page.blocks.len() {
        let (pieces, block_end) = (
            scan.page.blocks[block].pieces.clone(),
            scan.page.blocks[block].span.end,
        );
        for index in pieces.clone() {
            let starts_line =
                index == pieces.start || scan.page.pieces[index - 1].kind == PieceKind::Break;
            resume = scan.piece(index, starts_line, resume, block_end);
        }
    }
    let Scan {
        page,
        mut inert,
        doubtful,
        brackets,
        ..
    } = scan;
    inert.extend(page.comments.iter().map(|(span, _)| span.clone()));
    let (inert, doubtful) = (merged(inert), merged(doubtful));
    let is_live = |at: usize| !covers(&inert, at);
    let verbatim = merged(verbatim_elements(page));
    let is_code = |at: usize| covers(&doubtful, at) || covers(&verbatim, at);
    page.links.retain(|link| {
        if link.kind == LinkKind::Wiki {
            !is_code(link.span.start)
        } else {
            is_live(link.span.start)
        }
    });
    page.unclosed_fences
        .retain(|fence| is_live(fence.start) && !covers(&doubtful, fence.start));
    read_attributes(page, &inert);
    // A note that holds Templater commands is copied elsewhere and filled in.
    let is_template = page.dialect.vault
        && inert
            .iter()
            .any(|span| page.source[span.start..].starts_with("<%"));
    for link in &mut page.links {
        link.doubtful |= page.garbled || is_template || covers(&doubtful, link.span.start);
    }
    page.links.sort_by_key(|link| link.span.start);
    page.protected = merged([verbatim, inert, doubtful, leftovers.unwrapped.clone()].concat());
    brackets.settle(page, leftovers);
}

impl Scan<'_, '_> {
    /// Scans one piece from `resume` on, and returns where the next may resume.
    fn piece(
        &mut self,
        index: usize,
        starts_line: bool,
        mut resume: usize,
        block_end: usize,
    ) -> usize {
        let source = self.page.source;
        let Span { start, end } = self.page.pieces[index].span;
        match self.page.pieces[index].kind {
            PieceKind::Literal(opener @ ('(' | '[')) if start >= resume => {
                return self.latex(start, opener, block_end).unwrap_or(resume);
            }
            // mdBook doubles the backslash.
            PieceKind::Literal('\\')
                if start >= resume && source[end..].starts_with(['(', '[']) =>
            {
                return self
                    .latex(end - 1, char::from(source.as_bytes()[end]), block_end)
                    .unwrap_or(resume);
            }
            PieceKind::Text => {}
            _ => return resume,
        }
        if starts_line && start >= resume {
            resume = self.line(start).unwrap_or(resume);
        }
        if self.page.dialect.vault {
            self.page
                .ids
                .extend(block_id(source[start..end].trim_end()).map(Cow::from));
        }
        let mut at = start.max(resume);
        while let Some(special) = self.special_from(at).filter(|special| *special < end) {
            at = special;
            let before = source[..at].chars().next_back();
            let closed = match &source.as_bytes()[at..] {
                [b'$', b'$', ..] => self.display_math_end(at, block_end),
                [b'$', ..] => self.math_end(at, block_end),
                [b'{', ..] => self.braces_end(at, block_end),
                [b'%', b'%', ..] if self.page.dialect.vault => {
                    Some(self.find("%%", at + 2).map_or(source.len(), |end| end + 2))
                }
                [b'%', ..] if before == Some('<') => self.find("%>", at).map(|end| end + 2),
                [b'[', b'[', ..] => self.wikilink(at, block_end),
                [b'[', ..] => {
                    self.brackets
                        .read(source, at..block_end, starts_line && at == start);
                    None
                }
                _ => None,
            };
            match closed {
                Some(closed) => {
                    let opens_earlier = matches!(
                        (before, source.as_bytes()[at]),
                        (Some('<'), b'%') | (Some('!'), b'[') | (Some('$'), b'{')
                    );
                    self.inert.push(at - usize::from(opens_earlier)..closed);
                    (at, resume) = (closed, closed);
                }
                None => at += 1,
            }
        }
        resume
    }

    /// The first `$`, `[`, `{` or `%` from `at` on. Most pieces hold none, so each search runs far ahead, once.
    fn special_from(&mut self, at: usize) -> Option<usize> {
        let rest = self.page.source.as_bytes().get(at..)?;
        if self.next_opener.is_some_and(|known| known <= at) {
            self.next_opener = memchr::memchr3(b'$', b'[', b'{', rest).map(|length| at + length);
        }
        if self.next_percent.is_some_and(|known| known <= at) {
            self.next_percent = memchr::memchr(b'%', rest).map(|length| at + length);
        }
        self.next_opener.into_iter().chain(self.next_percent).min()
    }

    fn find(&mut self, closer: impl Into<Cow<'static, str>>, from: usize) -> Option<usize> {
        let (bytes, closer) = (self.page.source.as_bytes(), closer.into());
        match self.next.get(&closer) {
            Some(&known) if known.is_none_or(|at| at >= from) => known,
            _ => {
                let found =
                    memmem::find(bytes.get(from..)?, closer.as_bytes()).map(|length| from + length);
                self.next.insert(closer, found);
                found
            }
        }
    }

    /// Constructs that open a line. Returns the end of one that hides what follows.
    fn line(&mut self, start: usize) -> Option<usize> {
        let source = self.page.source;
        if source[start..].starts_with("\\begin{") {
            let end = self.find("\\end{", start)?;
            self.inert.push(start..end);
            return Some(end);
        }
        let marker = ["--8<--", "-8<-"]
            .into_iter()
            .find(|marker| source[start..].starts_with(marker))?;
        let mut end = line_end(source.as_bytes(), start);
        let named = source[start + marker.len()..end].trim();
        if named.is_empty() {
            let closer = self.find(marker, end)?;
            self.page.snippets.extend(
                lines_from(&source[..closer], end)
                    .map(|(_, line)| line.trim())
                    .filter(|line| !line.is_empty()),
            );
            end = line_end(source.as_bytes(), closer);
        } else if named.starts_with(['"', '\'']) {
            self.page.snippets.push(named.trim_matches(['"', '\'']));
        }
        self.inert.push(start..end);
        Some(end)
    }

    /// `\(…\)` may be math. `\[…\]` is where it holds a sign of it, and is otherwise escaped brackets.
    fn latex(&mut self, start: usize, opener: char, block_end: usize) -> Option<usize> {
        let end = self
            .find(if opener == '(' { "\\)" } else { "\\]" }, start + 2)
            .filter(|end| *end < block_end && end - start < 4000)?;
        let inside = self.page.source.get(start + 2..end)?;
        (opener == '(' || inside.contains(['\\', '_', '^', '=', '[', '(', '+']))
            .then(|| self.inert.push(start..end + 2))?;
        Some(end + 2)
    }

    fn display_math_end(&mut self, start: usize, block_end: usize) -> Option<usize> {
        let end = self.find("$$", start + 2)?;
        let opens_line = self.page.source[..start]
            .trim_end_matches([' ', '\t', '>'])
            .ends_with('\n')
            || start == self.page.frontmatter.end;
        (end < block_end || opens_line || start + 2 == block_end).then_some(end + 2)
    }

    /// A price opens no math: a closer has no space before it and no digit after it.
    fn math_end(&mut self, start: usize, block_end: usize) -> Option<usize> {
        let end = self.find("$", start + 1).filter(|end| *end < block_end)?;
        let (inside, after) = (
            &self.page.source[start + 1..end],
            &self.page.source[end + 1..],
        );
        let is_tight = inside.trim() == inside && !after.starts_with(|c: char| c.is_ascii_digit());
        let is_padded_formula = inside.contains('\\')
            || inside.starts_with(' ') && inside.ends_with(' ') && inside.contains(['_', '^', '=']);
        let closes_in_code = inside.matches('`').count() % 2 == 1;
        ((is_tight || is_padded_formula) && !closes_in_code).then_some(end + 1)
    }

    fn braces_end(&mut self, start: usize, block_end: usize) -> Option<usize> {
        let source = self.page.source;
        let closer = match source.as_bytes()[start + 1..] {
            [b'{', b'<', ..] => ">}}",
            [b'{', b'%', ..] => "%}}",
            [b'{', ..] => "}}",
            [b'%', ..] => "%}",
            _ => "}",
        };
        let may_span_blocks = closer.len() == 3 || closer == "%}";
        let first = self
            .find(closer, start + closer.len())
            .filter(|end| *end < block_end || may_span_blocks && end - start < 4000)?;
        if closer == "}" {
            let end = balanced_end(&source.as_bytes()[start..block_end])
                .map_or(first + 1, |length| start + length);
            self.page.ids.extend(
                attribute_id(&source[start..end])
                    .filter(|_| self.page.dialect.attributes)
                    .map(Cow::from),
            );
            return Some(end);
        }
        let inside = source[start + 2..first]
            .trim_start_matches(['<', '%', '-'])
            .trim();
        self.page.templates.push(inside);
        let (name, end) = (
            inside.split_whitespace().next().unwrap_or_default(),
            first + closer.len(),
        );
        if closer == "%}" {
            let ending = VERBATIM_TAGS
                .iter()
                .find(|(opener, _)| *opener == name)
                .and_then(|(_, ending)| self.find(*ending, end));
            return Some(
                ending
                    .and_then(|at| self.find("%}", at))
                    .map_or(end, |at| at + 2),
            );
        }
        if closer == ">}}"
            && !name.starts_with('/')
            && !inside.ends_with('/')
            && self.next.len() < 200
        {
            let ending = ["{{< /", "{{</", "{{< / "]
                .iter()
                .filter_map(|opener| self.find(format!("{opener}{name}"), end))
                .min();
            match ending {
                Some(ending) if name == "highlight" => return Some(ending),
                Some(ending) => self.doubtful.push(end..ending),
                None => {}
            }
        }
        Some(end)
    }

    fn wikilink(&mut self, start: usize, block_end: usize) -> Option<usize> {
        let source = self.page.source;
        let end = self
            .find("]]", start)
            .filter(|end| *end < block_end && end - start < 1000)?;
        let inside = &source[start + 2..end];
        let target = inside
            .split('|')
            .next()
            .unwrap_or_default()
            .trim_end_matches('\\');
        let is_other_syntax = inside.starts_with(' ')
            || inside.contains(['"', '`'])
            || target.trim_matches('_').eq_ignore_ascii_case("toc");
        if inside.contains('\n') || target.contains('[') {
            return None;
        }
        if self.page.dialect.vault || !is_other_syntax && target.contains(char::is_alphabetic) {
            self.page.links.push(Link {
                kind: LinkKind::Wiki,
                span: start..end + 2,
                destination: span_of(source, target.trim()),
                target: target.trim().into(),
                doubtful: false,
            });
        }
        Some(end + 2)
    }
}

fn balanced_end(text: &[u8]) -> Option<usize> {
    let mut depth = 0;
    let last = text.iter().take(2000).position(|byte| {
        depth += i32::from(*byte == b'{') - i32::from(*byte == b'}');
        depth == 0
    });
    last.map(|last| last + 1)
}

/// The `^id` that ends a line.
fn block_id(text: &str) -> Option<&str> {
    let before = text
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-')
        .strip_suffix('^')?;
    Some(&text[before.len()..]).filter(|id| id.len() > 1)
}

fn read_attributes(page: &mut Page, inert: &[Span]) {
    for tag in &page.tags {
        for attribute in &tag.attributes {
            let Some(value) = attribute.value else {
                continue;
            };
            let is = |name: &str| attribute.name.eq_ignore_ascii_case(name);
            if is("id") || is("name") && !tag.is_component() {
                page.ids.push(decoded(value));
            } else if (is("href") || is("src"))
                && !covers(inert, tag.span.start)
                && !tag.is("base")
                && !tag.is("use")
            {
                let kind = if is("src") {
                    LinkKind::Source
                } else {
                    LinkKind::Href
                };
                page.links.push(Link {
                    kind,
                    span: attribute.span.clone(),
                    destination: span_of(page.source, value.trim()),
                    target: decoded(value.trim()),
                    // A Vue component, or the plugin behind it, finds its source in its own way.
                    doubtful: is("src")
                        && !page.dialect.syntax.has_jsx()
                        && !MEDIA_ELEMENTS.iter().any(|name| tag.is(name)),
                });
            }
        }
    }
}

/// The bodies of `<code>` and its like. One that never closes runs to the end of its block.
fn verbatim_elements(page: &Page) -> Vec<Span> {
    let mut bodies = Vec::new();
    let mut open: [Option<usize>; VERBATIM_ELEMENTS.len()] = Default::default();
    for tag in page.tags.iter().filter(|tag| !tag.self_closing) {
        let Some(element) = VERBATIM_ELEMENTS.iter().position(|name| tag.is(name)) else {
            continue;
        };
        if tag.closing {
            bodies.extend(open[element].take().map(|start| start..tag.span.start));
        } else {
            open[element].get_or_insert(tag.span.end);
        }
    }
    let block_end = |at: usize| {
        page.blocks
            .get(page.blocks.partition_point(|block| block.span.end < at))
            .map_or(at, |block| block.span.end)
    };
    bodies.extend(
        open.into_iter()
            .flatten()
            .map(|start| start..block_end(start)),
    );
    bodies
}
