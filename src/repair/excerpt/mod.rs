//! Takes a stretch of a page to another, with the definitions, footnotes and imports that it needs.

mod headings;
mod scripts;

use std::collections::{BTreeMap, BTreeSet};

pub use headings::{may_be_code, section_lines};

use super::draft::Draft;
use super::texts::{Part, Side};
use crate::error::{Error, Result};
use crate::index::Outline;
use crate::page::Page;
use crate::text::lines::{line_end, line_start, lines_from};
use crate::text::{Edit, Span, path, quoted, span_of};

/// What a page defines once for all its text.
struct Support {
    span: Span,
    /// A label, or the names that an `import` or `export` binds.
    names: Vec<String>,
    is_module: bool,
}

/// What the receiving page defines so far.
#[derive(Default)]
pub struct Defined {
    /// The text of each definition, by its label or bound name.
    texts: BTreeMap<String, String>,
    ids: BTreeSet<String>,
    has_script: bool,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

fn supports(page: &Page) -> Vec<Support> {
    let source = page.source;
    let trimmed = |span: &Span| span.start..span.start + source[span.clone()].trim_end().len();
    let mut all: Vec<Support> = page
        .definitions
        .iter()
        .map(|it| Support {
            span: trimmed(&it.span),
            names: vec![format!("[{}]", it.label.to_lowercase())],
            is_module: false,
        })
        .collect();
    for module in page
        .modules
        .iter()
        .filter(|_| page.dialect.syntax.has_jsx())
    {
        let lines = lines_from(&source[..module.end], module.start);
        let mut starts: Vec<usize> = lines
            .filter(|(_, line)| line.starts_with("import ") || line.starts_with("export "))
            .map(|(at, _)| at)
            .collect();
        starts.push(module.end);
        for pair in starts.windows(2) {
            let span = trimmed(&(pair[0]..pair[1]));
            let bound = source[span.clone()]
                .split(['"', '\'', '=', '('])
                .next()
                .unwrap_or_default();
            let names = words(bound).filter(|word| {
                ![
                    "import", "export", "from", "as", "const", "let", "function", "default",
                ]
                .contains(word)
            });
            all.push(Support {
                span,
                names: names.map(str::to_owned).collect(),
                is_module: true,
            });
        }
    }
    // An abbreviation binds its words as an import does.
    for (at, line) in lines_from(source, page.frontmatter.end) {
        if let Some((name, _)) = line
            .strip_prefix("*[")
            .and_then(|rest| rest.split_once("]:"))
            && !page.is_code(at)
        {
            all.push(Support {
                span: trimmed(&(at..at + line.len())),
                names: words(name).map(str::to_owned).collect(),
                is_module: true,
            });
        }
    }
    all.sort_by_key(|support| support.span.start);
    all
}

impl Defined {
    pub fn by(page: &Page, outline: &Outline) -> Self {
        let named = |it: Support| {
            it.names
                .into_iter()
                .map(move |name| (name, page.source[it.span.clone()].to_owned()))
        };
        Self {
            texts: supports(page).into_iter().flat_map(named).collect(),
            ids: outline.ids().map(str::to_owned).collect(),
            has_script: scripts::has_script(page),
        }
    }
}

/// Each `[label]` outside code, with its label in lower case.
fn labels<'a>(page: &'a Page) -> impl Iterator<Item = (Span, String)> + 'a {
    const LONGEST: usize = 1000;
    page.source.match_indices('[').filter_map(|(start, _)| {
        let near = &page.source[start..page.source.floor_char_boundary(start + LONGEST)];
        let end = start
            + near[1..]
                .find(['[', ']'])
                .filter(|&at| near[1 + at..].starts_with(']'))?
            + 2;
        let is_label = !page.source[end..].starts_with('(')
            && !page.is_code(start)
            && !page.is_in_code_span(start);
        is_label.then(|| (start..end, page.source[start..end].to_lowercase()))
    })
}

/// Which supports the text for which `holds` is true needs, itself or through another.
fn needed(page: &Page, supports: &[Support], holds: impl Fn(usize) -> bool) -> BTreeSet<usize> {
    let by_name: BTreeMap<&str, usize> = supports
        .iter()
        .enumerate()
        .flat_map(|(number, it)| it.names.iter().map(move |name| (name.as_str(), number)))
        .collect();
    let of_labels =
        labels(page).filter_map(|(span, label)| Some((span.start, *by_name.get(label.as_str())?)));
    let of_words = words(page.source)
        .filter_map(|word| Some((span_of(page.source, word)?.start, *by_name.get(word)?)));
    let owner = |at: usize| {
        supports[..supports.partition_point(|it| it.span.start <= at)]
            .iter()
            .rposition(|it| it.span.contains(&at))
    };
    let uses: Vec<(usize, Option<usize>, usize)> = of_labels
        .chain(of_words)
        .map(|(at, used)| (at, owner(at), used))
        .collect();
    let mut needed = BTreeSet::new();
    loop {
        let counts = |(at, owner, _): &&(usize, Option<usize>, usize)| {
            owner.map_or_else(|| holds(*at), |it| needed.contains(&it))
        };
        let more: BTreeSet<usize> = uses
            .iter()
            .filter(counts)
            .map(|(_, _, used)| *used)
            .collect();
        if more == needed {
            return needed;
        }
        needed = more;
    }
}

/// A stretch of one page on its way to another.
pub struct Excerpt<'a> {
    pub file: &'a str,
    pub page: &'a Page<'a>,
    /// Whole lines.
    pub span: Span,
    /// By how many levels its headings go deeper.
    pub depth: i8,
}

impl Excerpt<'_> {
    /// The parts for the receiving page. What only this text needed is cut from its own, with the text from `cut` on.
    pub fn take(&self, draft: &mut Draft, defined: &mut Defined, cut: usize) -> Result<Vec<Part>> {
        let (source, supports) = (self.page.source, supports(self.page));
        let is_inside = |at: usize| self.span.contains(&at);
        let (goes, stays) = (
            needed(self.page, &supports, is_inside),
            needed(self.page, &supports, |at| !is_inside(at)),
        );
        let (mut modules, mut definitions, mut cuts) = (Vec::new(), Vec::new(), Vec::new());
        // The text between the supports that stand in it, and the same as it is cut.
        let (mut body, mut body_start, mut cut_start) = (Vec::new(), self.span.start, cut);
        self.check_script(defined)?;
        self.check_wrapper()?;
        let mut going_edits = self.heading_edits();
        going_edits.extend(self.element_id_edits(draft, &mut defined.ids)?);
        going_edits.extend(self.id_edits(&mut defined.ids));
        for (number, support) in supports.iter().enumerate() {
            let lines = line_start(source.as_bytes(), support.span.start)
                ..source
                    .len()
                    .min(line_end(source.as_bytes(), support.span.end) + 1);
            let is_here = is_inside(support.span.start);
            if (goes.contains(&number) || is_here && !stays.contains(&number))
                && self.admit(support, defined, &mut going_edits)?
            {
                if support.is_module {
                    &mut modules
                } else {
                    &mut definitions
                }
                .push(support.span.clone());
            }
            if is_here {
                body.push(body_start..lines.start.max(body_start));
                body_start = lines.end.max(body_start);
            }
            if is_here && stays.contains(&number) {
                cuts.push(cut_start..lines.start.max(cut_start));
                cut_start = with_blank_line(source, lines.end).min(self.span.end);
            } else if !is_here
                && goes.contains(&number)
                && !stays.contains(&number)
                && !support.is_module
            {
                let is_alone =
                    source[..lines.start].trim_end_matches(['\r', '\n']).len() + 2 <= lines.start;
                cuts.push(
                    lines.start..if is_alone {
                        with_blank_line(source, lines.end)
                    } else {
                        lines.end
                    },
                );
            }
        }
        body.push(body_start..self.span.end.max(body_start));
        cuts.push(cut_start..self.span.end.max(cut_start));
        draft.file(self.file, Side::Going)?.add(&going_edits);
        for span in without_trailing_gap(source, cuts) {
            draft.edit(
                self.file,
                &[Edit {
                    span,
                    text: String::new(),
                }],
            )?;
        }
        let blocks = modules
            .into_iter()
            .chain(body)
            .chain(definitions)
            .filter_map(|span| without_blank_lines(source, span));
        Ok(blocks
            .flat_map(|span| {
                [
                    Part::Text("\n".to_owned()),
                    Part::Copy {
                        file: self.file.to_owned(),
                        span,
                    },
                    Part::Text("\n".to_owned()),
                ]
            })
            .collect())
    }

    /// Whether the receiving page lacks this support. A label that it uses otherwise gets a number.
    fn admit(
        &self,
        support: &Support,
        defined: &mut Defined,
        edits: &mut Vec<Edit>,
    ) -> Result<bool> {
        let text = &self.page.source[support.span.clone()];
        let mut names = support.names.clone();
        if let Some((name, theirs)) = support
            .names
            .iter()
            .find_map(|name| defined.texts.get_key_value(name))
        {
            let module = |text: &str| {
                text.split(['"', '\''])
                    .nth(1)
                    .map(path::file_name)
                    .map(str::to_owned)
            };
            if support.is_module
                && (module(text) != module(theirs)
                    || !names.iter().all(|name| defined.texts.contains_key(name)))
            {
                return Err(Error::new(format!(
                    "nothing was changed, since both pages bind {}, in different statements; make those the same first",
                    quoted(name)
                )));
            } else if support.is_module || text == theirs && text.contains("://") {
                return Ok(false);
            }
            let is_free = |label: &String| {
                !defined.texts.contains_key(label)
                    && !self.page.source.to_lowercase().contains(label)
            };
            let label = (2..)
                .map(|number| format!("{}-{number}]", name.trim_end_matches(']')))
                .find(is_free)
                .unwrap_or_default();
            edits.extend(
                labels(self.page)
                    .filter(|(_, own)| own == name)
                    .filter_map(|(span, _)| self.relabelled(span, &label)),
            );
            names = vec![label];
        }
        defined
            .texts
            .extend(names.into_iter().map(|name| (name, text.to_owned())));
        Ok(true)
    }

    /// The edit that makes one use of a label, or its definition, name another. The text that is shown stays.
    fn relabelled(&self, span: Span, label: &str) -> Option<Edit> {
        let (before, after) = (
            &self.page.source[..span.start],
            &self.page.source[span.end..],
        );
        let is_defined_here =
            after.starts_with(':') && before.trim_end_matches(' ').ends_with('\n');
        let span = if label.starts_with("[^") || before.ends_with(']') || is_defined_here {
            // The bracket stays, since a definition is known by where it starts.
            return Some(Edit {
                span: span.start + 1..span.end,
                text: label[1..].to_owned(),
            });
        } else if after.starts_with("[]") {
            span.end..span.end + 2
        } else if after.starts_with(['[', ']']) {
            return None;
        } else {
            span.end..span.end
        };
        Some(Edit {
            span,
            text: label.to_owned(),
        })
    }
}

fn with_blank_line(source: &str, line: usize) -> usize {
    ["\n", "\r\n"]
        .iter()
        .find(|it| source[line..].starts_with(**it))
        .map_or(line, |it| line + it.len())
}

/// `None` if nothing else is there. The first line keeps its indentation.
fn without_blank_lines(source: &str, span: Span) -> Option<Span> {
    let first = span.start + source[span.clone()].find(|c: char| !c.is_whitespace())?;
    Some(
        line_start(source.as_bytes(), first).max(span.start)
            ..span.start + source[span].trim_end().len(),
    )
}

/// Joins cuts that touch. One that reaches the page's end takes the blank lines before it too.
fn without_trailing_gap(source: &str, mut cuts: Vec<Span>) -> Vec<Span> {
    cuts.retain(|span| !span.is_empty());
    cuts.sort_by_key(|span| span.start);
    cuts.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    if let Some(last) = cuts
        .last_mut()
        .filter(|last| last.end == source.len() && last.start > 0)
    {
        last.start = last
            .start
            .min(line_end(source.as_bytes(), source[..last.start].trim_end().len()) + 1);
    }
    cuts
}
