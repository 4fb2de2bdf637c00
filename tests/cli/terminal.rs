//! What people read. `INSTA_UPDATE=always cargo test terminal` rewrites the snapshots.

use crate::project::Project;

fn project() -> Project {
    let guide = "---\ntitle: 備份: 指南\n---\n\n## 設定\n\n請看[步驟](#設置)與![圖](圖.png),再升級.\n\nTODO: 補上範例。\n";
    Project::with(&[
        (
            "README.md",
            "See the [guide](Guide.md).\n\n## Use\n\n#### Linux\n",
        ),
        ("guide.md", guide),
    ])
}

fn transcript(arguments: &[&str]) -> String {
    let outcome = project().kbcheck(arguments);
    format!("{}{}exit {}", outcome.stdout, outcome.stderr, outcome.code)
}

#[test]
fn full() {
    insta::assert_snapshot!(transcript(&[]));
}

#[test]
fn concise() {
    insta::assert_snapshot!(transcript(&["--format", "concise"]));
}

#[test]
fn statistics() {
    insta::assert_snapshot!(transcript(&["--statistics"]));
}

#[test]
fn diff() {
    insta::assert_snapshot!(transcript(&["fmt", "--diff"]));
}
