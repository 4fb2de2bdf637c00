//! Holds the modules to the order that `src/lib.rs` and `docs/architecture.md` give.

use std::fs;
use std::path::Path;

/// Each source file under `src`, with its top module and its code, less comments and tests.
fn sources() -> Vec<(String, String, String)> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = ignore::Walk::new(&src)
        .map(|entry| entry.unwrap().into_path())
        .filter(|file| file.is_file());
    let read = |file: std::path::PathBuf| {
        let name = file
            .strip_prefix(&src)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/");
        let text = fs::read_to_string(&file).unwrap();
        let lines = text
            .lines()
            .take_while(|line| *line != "mod tests {")
            .filter(|line| !line.trim().starts_with("//"));
        (
            name.split(['/', '.']).next().unwrap().to_owned(),
            name,
            lines.collect::<Vec<_>>().join("\n"),
        )
    };
    files
        .map(read)
        .filter(|(_, name, _)| !name.ends_with("_tests.rs") && name != "lib.rs")
        .collect()
}

fn groups() -> Vec<Vec<&'static str>> {
    let mut groups = vec![Vec::new()];
    for line in include_str!("../src/lib.rs").lines() {
        if line.is_empty() {
            groups.push(Vec::new());
        }
        let name = line
            .trim_start_matches("pub ")
            .strip_prefix("mod ")
            .map(|name| name.trim_end_matches(';'));
        groups.last_mut().unwrap().extend(name);
    }
    groups
}

/// The top modules that `crate::name` and `crate::{a, b}` mention.
fn used_modules(code: &str) -> Vec<&str> {
    let paths = code
        .split("crate::")
        .skip(1)
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => list.split('}').next().unwrap().split(',').collect(),
            None => vec![rest],
        });
    paths
        .filter_map(|path| {
            path.trim()
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
        })
        .collect()
}

#[test]
fn no_module_uses_a_later_group() {
    let groups = groups();
    let rank = |module: &str| groups.iter().position(|group| group.contains(&module));
    assert!(rank("text").unwrap() < rank("cli").unwrap());
    for (module, file, code) in sources().iter().filter(|(module, ..)| module != "bin") {
        for used in used_modules(code) {
            assert!(rank(used) <= rank(module), "{file} uses {used}");
        }
    }
}

#[test]
fn nothing_before_workspace_touches_the_disk() {
    let groups = groups();
    let pure: Vec<_> = groups
        .iter()
        .take_while(|group| !group.contains(&"workspace"))
        .flatten()
        .collect();
    for (_, file, code) in sources()
        .iter()
        .filter(|(module, ..)| pure.contains(&&module.as_str()))
    {
        assert!(
            !["std::fs", "std::io", "std::env", "std::process"]
                .iter()
                .any(|io| code.contains(io)),
            "{file}"
        );
    }
}

#[test]
fn only_page_reads_markdown() {
    for (_, file, code) in sources()
        .iter()
        .filter(|(module, ..)| module != "page" && module != "invariants")
    {
        assert!(!code.contains("pulldown_cmark"), "{file}");
    }
}
