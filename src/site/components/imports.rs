//! The imports in a component's source, which may be mostly markup.

/// Longer clauses and module names are not code.
const LONGEST: usize = 2000;

pub struct Import<'a> {
    /// The name that the file uses. Empty for `import(…)` and `require(…)`, and `*` for `export * from`.
    pub name: &'a str,
    pub exported_as: &'a str,
    pub module: &'a str,
    /// Written as `export … from`.
    pub is_passed_on: bool,
}

fn quoted_at_start(text: &str) -> Option<&str> {
    let text = text[..text.floor_char_boundary(LONGEST)].trim_start();
    text.strip_prefix(['"', '\''])?.split(['"', '\'']).next()
}

pub fn in_source(source: &str) -> Vec<Import<'_>> {
    let mut imports = Vec::new();
    let mut unread = 0;
    for (at, keyword) in source.match_indices("from") {
        let Some(module) = quoted_at_start(&source[at + keyword.len()..]) else {
            continue;
        };
        let before = &source[unread..at];
        unread = at;
        let Some(start) = before.rfind("import ").max(before.rfind("export ")) else {
            continue;
        };
        let (keyword, clause) = before[start..].split_at("import ".len());
        for binding in clause.split([',', '{', '}']) {
            let (exported_as, name) = match binding.split_whitespace().collect::<Vec<_>>()[..] {
                ["type"] => break,
                [name] => (name, name),
                [exported_as, "as", name] => (exported_as, name),
                _ => continue,
            };
            imports.push(Import {
                name,
                exported_as,
                module,
                is_passed_on: keyword == "export ",
            });
        }
    }
    for (at, call) in source
        .match_indices("import(")
        .chain(source.match_indices("require("))
    {
        if let Some(module) = quoted_at_start(&source[at + call.len()..]) {
            imports.push(Import {
                name: "",
                exported_as: "",
                module,
                is_passed_on: false,
            });
        }
    }
    imports
}
