//! `tool-residue`: markup that an agent's tool left in the text, and the fix that deletes it.

use memchr::memmem;

use super::PageInput;
use crate::finding::{Fault, Fix, Rule, Safety, Severity};
use crate::page::Page;
use crate::text::lines::lines_from;
use crate::text::{Edit, Span};

pub const RULE: Rule = Rule {
    name: "tool-residue",
    severity: Severity::High,
    summary: "An agent's tool left its own markup in the page",
    explanation: "It finds the closing tags of a tool call at the end of a page, the end of a shell's here-document, a chat's citation tokens, \
        and lines that still have the numbers which a reading tool put before them. In code, all of these pass.",
    example: &[(
        "a.md",
        "# Setup\n\nRun the installer.\n</content>\n</invoke>\n",
    )],
    repaired: &[("a.md", "# Setup\n\nRun the installer.\n")],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let page = input.page;
    let mut faults = citation_tokens(page);
    faults.extend(ending(page));
    faults.extend(line_numbers(page));
    faults
}

fn fault(subject: &str, spans: Vec<Span>) -> Option<Fault> {
    let span = spans.first()?.clone();
    let edits = spans.into_iter().map(|span| Edit {
        span,
        text: String::new(),
    });
    let fault = Fault::new(
        span,
        subject,
        format!("a tool left {subject} in the page"),
        "delete that",
    );
    Some(fault.with_fix(Fix::new(
        Safety::Certain,
        "Delete what the tool left",
        edits.collect(),
    )))
}

fn ending(page: &Page) -> Option<Fault> {
    const TAGS: [&str; 4] = ["content", "invoke", "parameter", "function_calls"];
    let whole = page.source.trim_end();
    let mut kept = whole;
    let mut subject = "the closing tags of a call";
    while let Some((before, name)) = kept
        .strip_suffix('>')
        .and_then(|rest| rest.rsplit_once("</"))
    {
        let is_of_a_call = TAGS.contains(&name.rsplit(':').next().unwrap_or(name));
        if !is_of_a_call || before.contains(&format!("<{name}")) {
            break;
        }
        kept = before.trim_end();
    }
    if let Some(before) = kept
        .strip_suffix("EOF < /dev/null")
        .filter(|it| it.ends_with('\n'))
    {
        (kept, subject) = (before.trim_end(), "the end of a here-document");
    }
    if kept.len() == whole.len() || page.is_code(whole.len() - 1) {
        return None;
    }
    let start = whole.len() - whole[kept.len()..].trim_start().len();
    let removal = fault(subject, Vec::from_iter(Some(kept.len()..whole.len())))?;
    Some(Fault {
        span: Some(start..whole.len()),
        ..removal
    })
}

fn citation_tokens(page: &Page) -> Vec<Fault> {
    const LONGEST: usize = 200;
    let mut spans = Vec::new();
    for (opener, closer) in [
        (":contentReference[oaicite:", "}"),
        ("\u{e200}cite", "\u{e201}"),
        ("\u{e200}filecite", "\u{e201}"),
    ] {
        for at in memmem::find_iter(page.source.as_bytes(), opener) {
            let rest = &page.source[at..page.source.floor_char_boundary(at + LONGEST)];
            let is_prose = page
                .block_at(at)
                .is_some_and(|block| page.is_prose(block, at..at + 1));
            if let Some(length) = rest
                .lines()
                .next()
                .and_then(|line| line.find(closer))
                .filter(|_| is_prose)
            {
                let start = at - usize::from(page.source[..at].ends_with(' '));
                spans.push(start..at + length + closer.len());
            }
        }
    }
    spans
        .into_iter()
        .filter_map(|span| fault("a citation token", vec![span]))
        .collect()
}

/// `     1→`, counting up over four lines or more.
fn line_numbers(page: &Page) -> Option<Fault> {
    const FEWEST: usize = 4;
    memmem::find_iter(page.source.as_bytes(), "→")
        .find(|&at| page.source[..at].ends_with(|c: char| c.is_ascii_digit()))?;
    let is_fenced = |at: usize| {
        page.fences[page.fences.partition_point(|it| it.body.end <= at)..]
            .first()
            .is_some_and(|it| it.body.start <= at)
    };
    let mut run: Vec<Span> = Vec::new();
    let mut last = 0;
    for (at, line) in lines_from(page.source, 0) {
        let numbered = line.split_once('→').and_then(|(lead, _)| {
            Some((
                lead.len(),
                lead.trim_start_matches([' ', '\u{feff}'])
                    .parse::<usize>()
                    .ok()?,
            ))
        });
        let numbered = numbered.filter(|_| !is_fenced(at));
        if numbered.is_none_or(|(_, number)| Some(number) != usize::checked_add(last, 1)) {
            if run.len() >= FEWEST {
                break;
            }
            run.clear();
        }
        if let Some((length, number)) = numbered {
            run.push(at..at + length + "→".len());
            last = number;
        }
    }
    // People number steps that way too, but never an empty line, and with no padding.
    let is_pasted = run.iter().any(|span| {
        page.source[span.clone()].starts_with("  ")
            || page.source[span.end..].starts_with(['\n', '\r'])
    });
    fault("line numbers", run.clone()).filter(|_| run.len() >= FEWEST && is_pasted)
}
