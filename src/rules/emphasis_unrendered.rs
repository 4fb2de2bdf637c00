//! `emphasis-unrendered`: asterisks that CommonMark does not read as bold, mostly beside CJK punctuation.

use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::PageInput;
use crate::finding::{Fault, Fix, Rule, Safety, Severity};
use crate::page::{Block, Page, Syntax};
use crate::text::{Edit, Span, quoted};

pub const RULE: Rule = Rule {
    name: "emphasis-unrendered",
    severity: Severity::Medium,
    summary: "Bold text shows its asterisks",
    explanation: "In CommonMark, `**` closes nothing if it follows punctuation and a letter follows it, and opens nothing the other way round. \
        That is common in Chinese and Japanese, which put no space there. Sites whose renderer accepts it pass.",
    example: &[("a.md", "**注意：**先備份。\n")],
    repaired: &[("a.md", "**注意**：先備份。\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let page = input.page;
    let is_lenient = page.dialect.syntax == Syntax::PythonMarkdown
        || page.dialect.kramdown
        || page.dialect.vault;
    let mut faults = Vec::new();
    if is_lenient {
        return faults;
    }
    let is_pair =
        |at: usize| !page.source[..at].ends_with('*') && !page.source[at + 2..].starts_with('*');
    let mut opener: Option<(usize, &Block)> = None;
    for at in memchr::memmem::find_iter(page.source.as_bytes(), "**").filter(|&at| is_pair(at)) {
        let Some(block) = page
            .block_at(at)
            .filter(|block| page.is_prose(block, at..at + 2))
        else {
            continue;
        };
        match opener.take() {
            Some((start, own)) if own.span == block.span => {
                faults.extend(fault(page, start..at + 2))
            }
            _ => opener = Some((at, block)),
        }
    }
    faults
}

fn fault(page: &Page, span: Span) -> Option<Fault> {
    let is_mark = |c: char| {
        matches!(
            c.general_category_group(),
            GeneralCategoryGroup::Punctuation | GeneralCategoryGroup::Symbol
        )
    };
    let inside = &page.source[span.start + 2..span.end - 2];
    let (first, last) = (inside.chars().next()?, inside.chars().next_back()?);
    let cannot_open = is_mark(first) && page.source[..span.start].ends_with(char::is_alphanumeric);
    let cannot_close = is_mark(last) && page.source[span.end..].starts_with(char::is_alphanumeric);
    let is_text =
        inside.contains(char::is_alphanumeric) && inside.trim() == inside && !inside.contains('\n');
    let is_glob = inside.is_ascii() && inside.contains('/');
    if !(cannot_open || cannot_close) || !is_text || is_glob {
        return None;
    }
    let message = format!(
        "{} is shown with its asterisks",
        quoted(&page.source[span.clone()])
    );
    let fault = Fault::new(
        span.clone(),
        "",
        message,
        "move the punctuation outside the asterisks, or put a space beside them",
    );
    let kept = &inside[..inside.len() - last.len_utf8()];
    if !cannot_open && "：。，！？；、:".contains(last) && kept.ends_with(char::is_alphanumeric)
    {
        let edit = Edit {
            span: span.start + 2 + kept.len()..span.end,
            text: format!("**{last}"),
        };
        return Some(fault.with_fix(Fix::writing(Safety::Certain, edit)));
    }
    Some(fault)
}
