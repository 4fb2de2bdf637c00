//! `garbled-text`: characters that an encoding or an escape damaged on their way into a page.

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, WINDOWS_1252};
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::{Change, KbFaults, KbInput, PageInput};
use crate::compare::line_hash;
use crate::finding::{Fault, Fix, Rule, Safety, Severity};
use crate::page::Page;
use crate::text::lines::{line_end, line_start, lines_from};
use crate::text::{Edit, Span};

pub const RULE: Rule = Rule {
    name: "garbled-text",
    severity: Severity::High,
    summary: "Characters were damaged on their way into the page",
    explanation: "It finds U+FFFD outside code, NUL, a LaTeX command whose backslash became a control character, and Markdown whose line breaks \
        are written as `\\n`. With a change in hand, it also finds a line that was saved again in the wrong code page. A page that speaks of U+FFFD passes.",
    example: &[("a.md", "## Steps\\n\\n- Build\\n- Test\\n\n")],
    repaired: &[("a.md", "## Steps\n\n- Build\n- Test\n")],
};

/// A control character, the letter of the escape that makes it, and how LaTeX commands go on from there.
const ESCAPES: [(u8, char, &[&str]); 4] = [
    (0x07, 'a', &["lpha", "pprox", "st", "ngle", "rg", "leph"]),
    (
        0x08,
        'b',
        &[
            "eta",
            "egin",
            "ar",
            "oldsymbol",
            "inom",
            "ig",
            "ot",
            "ullet",
            "oxed",
            "mod",
            "f",
        ],
    ),
    (0x0b, 'v', &["ec", "ar", "dots", "ee", "ert", "dash"]),
    (0x0c, 'f', &["rac", "orall", "lat"]),
];

pub fn check(input: &PageInput) -> Vec<Fault> {
    let page = input.page;
    let mut faults = replacement_characters(page);
    faults.extend(control_characters(page.source));
    faults.extend(literal_line_breaks(page));
    faults
}

/// Keeps the first offset of each line.
fn once_a_line<'a>(
    source: &'a str,
    offsets: impl Iterator<Item = usize> + 'a,
) -> impl Iterator<Item = usize> + 'a {
    let mut next_line = 0;
    offsets.filter(move |&at| {
        let is_first = at >= next_line;
        if is_first {
            next_line = line_end(source.as_bytes(), at);
        }
        is_first
    })
}

fn is_shown_text(page: &Page, span: Span) -> bool {
    page.block_at(span.start)
        .is_some_and(|block| page.is_prose(block, span))
}

fn replacement_characters(page: &Page) -> Vec<Fault> {
    const MARK: &str = "\u{fffd}";
    const NAMES: [&str; 9] = [
        "fffd",
        "replacement char",
        "mojibake",
        "garbled",
        "乱码",
        "亂碼",
        "文字化け",
        "替换字符",
        "替換字元",
    ];
    let in_prose = memmem::find_iter(page.source.as_bytes(), MARK)
        .filter(|&at| is_shown_text(page, at..at + MARK.len()));
    let found: Vec<usize> = once_a_line(page.source, in_prose).collect();
    if found.is_empty() || {
        let lower = page.source.to_lowercase();
        NAMES.iter().any(|name| lower.contains(name))
    } {
        return Vec::new();
    }
    let fault = |at: usize| {
        // Alone between quotes or brackets, the character is being shown.
        let is_shown = page.source[..at].ends_with(['"', '“', '「', '(', '（'])
            && page.source[at + MARK.len()..].starts_with(['"', '”', '」', ')', '）']);
        let help = "write the character that belongs there; the page's history may have it";
        Fault::new(
            at..at + MARK.len(),
            "U+FFFD",
            "a character was lost here, and U+FFFD stands in its place",
            help,
        )
        .certain_if(!is_shown)
    };
    found.into_iter().map(fault).collect()
}

fn control_characters(source: &str) -> Vec<Fault> {
    let bytes = source.as_bytes();
    let mut faults = Vec::new();
    // Without an early exit, this compiles to vector instructions.
    if !bytes.iter().fold(false, |found, byte| {
        found | (*byte < 0x09) | matches!(byte, 0x0b | 0x0c)
    }) {
        return faults;
    }
    if let Some(at) = memchr::memchr(0, bytes) {
        let help = "write this part again as UTF-8 text; git takes the page for a binary file";
        faults.push(Fault::new(
            at..at + 1,
            "NUL",
            "the page holds NUL bytes",
            help,
        ));
    }
    for (byte, letter, endings) in ESCAPES {
        for at in memchr::memchr_iter(byte, bytes) {
            if let Some(ending) = endings
                .iter()
                .find(|ending| source[at + 1..].starts_with(**ending))
            {
                let command = format!("\\{letter}{ending}");
                let message = format!("the start of `{command}` has become a control character");
                let edit = Edit {
                    span: at..at + 1,
                    text: format!("\\{letter}"),
                };
                let fault = Fault::new(
                    edit.span.clone(),
                    &command,
                    message,
                    format!("write `{command}`"),
                );
                faults.push(fault.with_fix(Fix::writing(Safety::Certain, edit)));
            }
        }
    }
    faults
}

fn literal_line_breaks(page: &Page) -> Vec<Fault> {
    const BLOCK_MARKERS: [&str; 8] = ["- ", "* ", "# ", "## ", "### ", "1. ", "| ", "> "];
    let source = page.source;
    let is_in_prose = |at: &usize| is_shown_text(page, *at..at + 2);
    let mut faults = Vec::new();
    for first in once_a_line(
        source,
        memmem::find_iter(source.as_bytes(), "\\n").filter(is_in_prose),
    ) {
        let line = line_start(source.as_bytes(), first)..line_end(source.as_bytes(), first);
        let breaks: Vec<usize> = source[first..line.end]
            .match_indices("\\n")
            .map(|(at, _)| first + at)
            .filter(is_in_prose)
            .collect();
        let opens_block = |at: &usize| {
            BLOCK_MARKERS
                .iter()
                .any(|marker| source[at + 2..].starts_with(marker))
        };
        if breaks.len() >= 3 && breaks.iter().any(opens_block) {
            // In quotes, in a table's cell or as a word of its own, it may be a string that the page is about.
            let is_quoted = source[line.start..first].matches('"').count() % 2 == 1
                || source[line.clone()].trim_start().starts_with('|')
                || source[..first].ends_with(' ');
            let fault = Fault::new(
                first..first + 2,
                "\\n",
                "this line's breaks are written as `\\n`",
                "write real line breaks",
            );
            faults.push(fault.certain_if(!is_quoted));
        }
    }
    faults
}

/// A new line that is an old one, read in the wrong code page and saved again.
pub fn check_change<'a>(kb: &KbInput<'a>, change: &Change<'a>) -> KbFaults<'a> {
    const CODE_PAGES: [&Encoding; 4] = [WINDOWS_1252, GBK, SHIFT_JIS, BIG5];
    let mut faults = Vec::new();
    for page in change.edited_pages(kb) {
        let lines_of = |lines: &[u32]| FxHashSet::from_iter(lines.iter().copied());
        let gone = &lines_of(&page.before.body.lines) - &lines_of(&page.now.record.body.lines);
        let Some(source) = kb
            .resolver
            .files
            .read(page.now.path)
            .filter(|_| !gone.is_empty())
        else {
            continue;
        };
        let garbled = lines_from(&source, 0)
            .filter(|(_, line)| !line.is_ascii())
            .find_map(|(at, line)| {
                let code_page = CODE_PAGES
                    .into_iter()
                    .find(|it| gone.contains(&line_hash(&it.encode(line).0)))?;
                Some((at..at + line.len(), code_page.name()))
            });
        if let Some((span, name)) = garbled {
            let message = format!("this line was read as {name} and saved again, which garbled it");
            let help = format!(
                "restore the text that `{}` shows, and read and write the page as UTF-8",
                change.diff_command(kb, page.now.path)
            );
            faults.push((page.now.path, Fault::new(span, "code page", message, help)));
        }
    }
    faults
}
