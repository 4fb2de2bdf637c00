//! Holds the modules to the order that `src/lib.rs` and `docs/architecture.md` give.

use std::fs;
use std::path::Path;

/// A file under `src`, less its comments and tests.
struct Source {
    name: String,
    /// The top module that it belongs to.
    module: String,
    code: String,
}

fn sources() -> Vec<Source> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = Vec::new();
    for entry in ignore::Walk::new(&src) {
        let file = entry.unwrap().into_path();
        let name = file
            .strip_prefix(&src)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/");
        if !name.ends_with(".rs") || name.ends_with("tests.rs") || name == "lib.rs" {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let lines: Vec<&str> = text
            .lines()
            .take_while(|line| *line != "mod tests {")
            .filter(|line| !line.trim().starts_with("//"))
            .collect();
        sources.push(Source {
            module: name.split(['/', '.']).next().unwrap().to_owned(),
            name,
            code: lines.join("\n"),
        });
    }
    sources
}

/// The modules of `src/lib.rs`, in the groups that blank lines make.
fn groups() -> Vec<Vec<&'static str>> {
    let mut groups = vec![Vec::new()];
    for line in include_str!("../src/lib.rs").lines() {
        if line.is_empty() {
            groups.push(Vec::new());
        }
        if let Some(name) = line.trim_start_matches("pub ").strip_prefix("mod ") {
            groups.last_mut().unwrap().push(name.trim_end_matches(';'));
        }
    }
    groups
}

fn leading_name(path: &str) -> &str {
    let mut names = path
        .trim_start()
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    names.next().unwrap_or_default()
}

/// The names directly under `root` that the code mentions, alone or in a group of any depth.
fn names_under<'a>(root: &str, code: &'a str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for rest in code.split(root).skip(1) {
        if !rest.starts_with('{') {
            names.push(leading_name(rest));
            continue;
        }
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            match c {
                '{' => depth += 1,
                '}' => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                break;
            }
            if depth == 1 && matches!(c, '{' | ',') {
                names.push(leading_name(&rest[at + 1..]));
            }
        }
    }
    names
}

#[test]
fn grouped_imports_are_seen() {
    let code = "use std::{env, io::{self, Read}, fs};\nuse std::fmt::Write;";
    assert_eq!(names_under("std::", code), ["env", "io", "fs", "fmt"]);
}

#[test]
fn no_module_uses_a_later_group() {
    let groups = groups();
    let rank = |module: &str| groups.iter().position(|group| group.contains(&module));
    assert!(rank("text").unwrap() < rank("cli").unwrap());
    for source in sources().iter().filter(|source| source.module != "bin") {
        for used in names_under("crate::", &source.code) {
            assert!(
                rank(used) <= rank(&source.module),
                "{} uses {used}",
                source.name
            );
        }
    }
}

#[test]
fn nothing_before_workspace_touches_the_disk() {
    let mut groups = groups();
    groups.truncate(
        groups
            .iter()
            .position(|group| group.contains(&"workspace"))
            .unwrap(),
    );
    let pure = groups.concat();
    for source in sources()
        .iter()
        .filter(|source| pure.contains(&source.module.as_str()))
    {
        for used in names_under("std::", &source.code) {
            let is_io = ["fs", "io", "env", "process"].contains(&used);
            assert!(!is_io, "{} uses std::{used}", source.name);
        }
    }
}

#[test]
fn only_page_reads_markdown() {
    for source in sources() {
        let may_read = ["page", "invariants"].contains(&source.module.as_str());
        assert!(
            may_read || !source.code.contains("pulldown_cmark"),
            "{}",
            source.name
        );
    }
}
