//! `fence-nested`: a fence inside a code block that ends the block early, and the fix that lengthens the outer one.

use super::PageInput;
use crate::finding::{Fault, Fix, Rule, Safety, Severity};
use crate::page::{Fence, Page, Syntax};
use crate::text::lines::{line_start, lines_from};
use crate::text::{Edit, Span};

pub const RULE: Rule = Rule {
    name: "fence-nested",
    severity: Severity::High,
    summary: "A code block holds a fence that is as long as its own",
    explanation: "Fences do not nest. The inner block's closing fence ends the outer one, and from there on code is shown as text and text as code. \
        Either the outer fence must be longer, or its own closing fence is missing.",
    example: &[("a.md", "```markdown\n# Log\n\n```sh\nmake\n```\n```\n")],
    repaired: &[("a.md", "````markdown\n# Log\n\n```sh\nmake\n```\n````\n")],
};

/// A line that would open or close a block like the outer one.
struct FenceLine {
    marks: Span,
    opens: bool,
}

impl FenceLine {
    fn of(page: &Page, outer: &Fence, (at, line): (usize, &str)) -> Option<Self> {
        let own = &page.source[outer.marks.clone()];
        let start = line.find(own)?;
        let column = outer.marks.start - line_start(page.source.as_bytes(), outer.marks.start);
        let lead = &line[..start];
        if !lead.chars().all(|c| matches!(c, ' ' | '>'))
            || start >= column + 4
            || lead.contains('>') && start > column
        {
            return None;
        }
        let info = line[start..].trim_start_matches(&own[..1]);
        let is_word = info
            .trim_start()
            .starts_with(|c: char| c.is_ascii_alphabetic())
            && !info.contains(&own[..1]);
        (is_word || info.trim().is_empty()).then(|| Self {
            marks: at + start..at + line.len() - info.len(),
            opens: is_word,
        })
    }
}

/// The first opener inside a block. On its last line, one is only being shown.
pub(super) fn inner_opener(page: &Page, fence: &Fence) -> Option<Span> {
    // In a block that never closes, it is more likely a closing fence with text after it.
    if page
        .unclosed_fences
        .binary_search_by_key(&fence.marks.start, |opener| opener.start)
        .is_ok()
    {
        return None;
    }
    let body = page.source[fence.body.clone()].trim_end_matches([' ', '\r', '\n', '>']);
    memchr::memmem::find(
        body.as_bytes(),
        &page.source.as_bytes()[fence.marks.clone()],
    )?;
    let end = fence.body.start + body.rfind('\n')?;
    let lines = lines_from(page.source, fence.body.start).take_while(|(at, _)| *at < end);
    let mut fences = lines.filter_map(|line| FenceLine::of(page, fence, line));
    fences.find(|line| line.opens).map(|line| line.marks)
}

pub fn check(input: &PageInput) -> Vec<Fault> {
    const MOST_FIXED: usize = 20;
    let page = input.page;
    let mut faults = Vec::new();
    for fence in page.fences.iter().filter(|fence| !fence.marks.is_empty()) {
        let Some(span) = inner_opener(page, fence) else {
            continue;
        };
        let message =
            "this fence stands inside a code block, which ends where this one was meant to";
        let help = "close the block above it, or make that block's two fences longer than this one";
        // Other parsers pair fences otherwise around HTML, so a bare one may be a closer that we misread.
        let is_commonmark = !page.dialect.kramdown && page.dialect.syntax != Syntax::PythonMarkdown;
        let is_certain = !page.garbled && (is_commonmark || !fence.language.is_empty());
        let mut fault = Fault::new(span, "", message, help).certain_if(is_certain);
        if faults.len() < MOST_FIXED
            && let Some(fix) = lengthened(page, fence)
        {
            fault = fault.with_fix(fix);
        }
        faults.push(fault);
    }
    faults
}

/// `None` unless the fences below pair up, and leave one for the outer block.
fn lengthened(page: &Page, outer: &Fence) -> Option<Fix> {
    let lines = lines_from(page.source, outer.body.start);
    let (mut is_in_inner, mut longest) = (false, outer.marks.len());
    for line in lines.filter_map(|line| FenceLine::of(page, outer, line)) {
        if !line.opens && !is_in_inner {
            let text = page.source[outer.marks.start..][..1].repeat(longest + 1);
            let edits = [outer.marks.clone(), line.marks.clone()].map(|span| Edit {
                span,
                text: text.clone(),
            });
            // A bare fence may open an inner block too. Then more of them follow.
            let later = lines_from(page.source, line.marks.end)
                .skip(1)
                .find_map(|it| FenceLine::of(page, outer, it));
            let is_sure = matches!(outer.language, "markdown" | "md" | "mdx")
                && later.is_none_or(|next| next.opens);
            let title = "Lengthen the outer fence";
            return Some(Fix::new(Safety::certain_if(is_sure), title, edits.into()));
        } else if line.opens && is_in_inner {
            return None;
        }
        is_in_inner = line.opens;
        longest = longest.max(line.marks.len());
    }
    None
}
