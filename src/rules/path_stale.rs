use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Change, KbFaults, KbInput};
use crate::compare::line_hash;
use crate::finding::{Fault, Rule, Severity};
use crate::page::{Page, PieceKind};
use crate::text::lines::{line_end, line_start};
use crate::text::{Span, path, quoted};

pub const RULE: Rule = Rule {
    name: "path-stale",
    severity: Severity::Medium,
    summary: "The change removed a file that a page still names in code",
    explanation: "It reads paths from the repository's root in backticks. Changelogs, logs, dated pages and archives tell of the past, and pass. \
        So do lines that the change wrote, and files that a build makes. It needs a change, so only the hooks and `--since` report it.",
    example: &[
        ("a.md", "Run `tools/build.sh`.\n"),
        ("tools/make.sh", "make\n"),
    ],
    repaired: &[
        ("a.md", "Run `tools/build.sh`.\n"),
        ("tools/build.sh", "make\n"),
    ],
};

/// A code span that looks like the path of a file, with none of its text.
#[derive(Debug, Serialize, Deserialize, Clone)]
pub(super) struct CodePath {
    hash: u32,
    line_hash: u32,
    span: Span,
}

pub(super) fn code_paths(page: &Page) -> Box<[CodePath]> {
    const LONGEST_LINE: usize = 2000;
    let bytes = page.source.as_bytes();
    let mut paths = Vec::new();
    let mut line = 0..0;
    for piece in page
        .pieces
        .iter()
        .filter(|piece| piece.kind == PieceKind::Code)
    {
        let code = page.source[piece.span.clone()]
            .trim_matches('`')
            .trim_start_matches("./");
        if code.contains('/') && !code.contains(' ') && path::extension(code).is_some() {
            if !line.contains(&piece.span.start) {
                line = line_start(bytes, piece.span.start)..line_end(bytes, piece.span.start);
            }
            if line.len() <= LONGEST_LINE {
                paths.push(CodePath {
                    hash: line_hash(code.as_bytes()),
                    line_hash: line_hash(&bytes[line.clone()]),
                    span: piece.span.clone(),
                });
            }
        }
    }
    paths.into()
}

fn tells_of_the_past(page: &str) -> bool {
    const NAMES: &str = "changelog changes history log logs journal news release releases archive archived blog posts adr adrs decisions \
        plans specs reports retros sessions migration done completed raw";
    let lower = page.to_lowercase();
    let is_year = |word: &str| {
        word.starts_with("20")
            && matches!(word.len(), 4 | 8)
            && word.bytes().all(|byte| byte.is_ascii_digit())
    };
    lower
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| is_year(word) || NAMES.split(' ').any(|name| name == word))
}

pub fn check_change<'a>(kb: &KbInput<'a>, change: &Change<'a>) -> KbFaults<'a> {
    let files = kb.resolver.files;
    let gone = change
        .before
        .files
        .iter()
        .filter(|file| !files.is_file(file) && files.why_absent(file).is_none());
    let gone: FxHashMap<u32, &String> = gone
        .map(|file| (line_hash(file.as_bytes()), file))
        .collect();
    let mut faults = Vec::new();
    for page in kb.members().filter(|_| !gone.is_empty()) {
        let stale: Vec<_> = page
            .facts
            .code_paths
            .iter()
            .filter_map(|it| Some((it, *gone.get(&it.hash)?)))
            .collect();
        let Some(before) = change
            .earlier(page.id)
            .filter(|_| !stale.is_empty() && !tells_of_the_past(page.path))
        else {
            continue;
        };
        let old_lines: FxHashSet<u32> = before.body.lines.iter().copied().collect();
        for (mention, file) in stale
            .into_iter()
            .filter(|(it, _)| old_lines.contains(&it.line_hash))
        {
            let help = match change.renames.get(file) {
                Some(new) => format!("write {}", quoted(new)),
                None => "name what has taken its place, or remove the mention".to_owned(),
            };
            faults.push((
                page.path,
                Fault::new(
                    mention.span.clone(),
                    file,
                    format!("this change removed {}", quoted(file)),
                    help,
                ),
            ));
        }
    }
    faults
}
