//! `@path`, by which an agent's instructions take in another file.
//!
//! The client reads it after white space and outside code, from the file's own folder.
//! See <https://code.claude.com/docs/en/memory>.

use crate::page::{Link, LinkKind, Page};
use crate::text::path;

const IMPORTERS: [&str; 4] = ["CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "AGENTS.md"];

pub fn links<'a>(file: &str, page: &Page<'a>) -> Vec<Link<'a>> {
    let mut links = Vec::new();
    if !IMPORTERS.contains(&path::file_name(file)) {
        return links;
    }
    for (offset, prose) in page.all_prose() {
        for at in prose.match_indices('@').map(|(at, _)| offset + at) {
            let before = page.source[..at].chars().next_back();
            let word = prose[at - offset + 1..]
                .split(char::is_whitespace)
                .next()
                .unwrap_or_default();
            let name = word.trim_end_matches(['.', ',', ';', ':', ')', '。', '，']);
            // `@scope/package` and `@someone` name no file, and the rest lie outside the repository.
            let names_file =
                path::is_page(name) || name.starts_with("./") && path::extension(name).is_some();
            if before.is_none_or(|c| c.is_whitespace() || c == '\u{feff}')
                && names_file
                && !name.starts_with(['~', '/'])
                && !name.contains(['*', '<', '\\', ':'])
            {
                links.push(Link {
                    kind: LinkKind::AgentImport,
                    span: at..at + 1 + name.len(),
                    destination: Some(at + 1..at + 1 + name.len()),
                    target: name.into(),
                    // Codex reads that file, and has no imports.
                    doubtful: path::file_name(file) == "AGENTS.md",
                });
            }
        }
    }
    links
}
