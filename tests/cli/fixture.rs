//! Reads the fixtures in `content-fixtures/cases`: several files as plain text, with each expected
//! finding marked under its line. `content-fixtures/README.md` gives the form.

use std::collections::BTreeMap;

#[derive(Default)]
pub struct Fixture {
    pub id: String,
    pub files: BTreeMap<String, String>,
    /// What a change makes of them, where `None` removes a file. The findings are then those of the change.
    pub changes: BTreeMap<String, Option<String>>,
    /// Each as `path:line SEVERITY rule`.
    pub expected: Vec<String>,
}

/// The file whose lines are being read.
struct OpenFile {
    path: String,
    is_change: bool,
    is_escaped: bool,
}

impl Fixture {
    pub fn all_in(source: &str) -> Vec<Self> {
        source.split("//= ").skip(1).map(Self::read).collect()
    }

    fn read(source: &str) -> Self {
        // A blank line parts one fixture from the next.
        let mut lines = source.strip_suffix("\n\n").unwrap_or(source).lines();
        let mut fixture = Self {
            id: lines.next().unwrap().to_owned(),
            ..Self::default()
        };
        let mut open: Option<OpenFile> = None;
        for line in lines {
            match line.split_at_checked(4) {
                Some((mark @ ("//- " | "//+ "), name)) => {
                    let path = name.trim_end_matches(" (escaped)");
                    let file = OpenFile {
                        path: path.to_owned(),
                        is_change: mark == "//+ ",
                        is_escaped: path != name,
                    };
                    fixture.text_of(&file);
                    open = Some(file);
                }
                Some(("//x ", path)) => drop(fixture.changes.insert(path.to_owned(), None)),
                Some(("//! ", finding)) => fixture.expected.push(finding.to_owned()),
                Some(("//^ ", finding)) => {
                    let file = open.as_ref().unwrap();
                    let number = fixture.text_of(file).lines().count().max(1);
                    fixture
                        .expected
                        .push(format!("{}:{number} {finding}", file.path));
                }
                // Above the first file stands the reason for the case.
                _ => match &open {
                    Some(file) if file.is_escaped => {
                        *fixture.text_of(file) += &serde_json::from_str::<String>(line).unwrap()
                    }
                    Some(file) => fixture.text_of(file).extend([line, "\n"]),
                    None => {}
                },
            }
        }
        fixture.expected.sort();
        fixture
    }

    fn text_of(&mut self, file: &OpenFile) -> &mut String {
        if file.is_change {
            return self
                .changes
                .entry(file.path.clone())
                .or_default()
                .get_or_insert_default();
        }
        self.files.entry(file.path.clone()).or_default()
    }
}
