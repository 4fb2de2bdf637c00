//! `--since`: only what differs from a git revision.

use crate::project::{Project, blocks};
use crate::session::LEGACY;

fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.commit();
    project
}

fn blocking_since(project: &Project, revision: &str) -> Vec<String> {
    project
        .kbcheck(&["check", "--since", revision, "--format", "json"])
        .listed(blocks)
}

#[test]
fn it_reports_what_a_branch_broke_and_leaves_the_index_alone() {
    let project = committed(&LEGACY);
    project.git(&["branch", "base"]);
    project.git(&["mv", "old.md", "older.md"]);
    project.commit();
    project.remove("c.md");
    project.write("new.md", "[a](gone.md)\n");
    project.write("s.md", LEGACY[2].1);
    let index = || std::fs::read(project.root.join(".git/index")).unwrap();
    let before = index();
    assert_eq!(
        blocking_since(&project, "base"),
        ["hub.md:3 link-broken", "new.md:1 link-broken"]
    );
    assert_eq!(index(), before);
}

#[test]
fn later_work_on_the_other_branch_is_not_ours() {
    let project = committed(&LEGACY);
    project.git(&["checkout", "-qb", "theirs"]);
    project.write("gone.md", "# Back\n");
    project.commit();
    project.git(&["checkout", "-q", "-"]);
    assert_eq!(blocking_since(&project, "theirs"), [""; 0]);
}

#[test]
fn a_revision_that_git_lacks_is_an_error_that_says_what_to_do() {
    let project = committed(&LEGACY);
    let unknown = project.kbcheck(&["fmt", "--since", "no-such-branch"]);
    assert!(
        unknown.code == 2 && unknown.stderr.contains("`no-such-branch`"),
        "{unknown:?}"
    );
    project.write(".git/shallow", project.git(&["rev-parse", "HEAD"]));
    let shallow = project.kbcheck(&["--since", "HEAD~"]);
    assert!(
        shallow.code == 2 && shallow.stderr.contains("--unshallow"),
        "{shallow:?}"
    );
}

#[test]
fn fmt_changes_only_new_lines_even_of_a_renamed_page() {
    let old = "舊的,原樣.\n\n也是,舊的.\n";
    let project = committed(&[("a.md", old), ("b.md", "別的,不動.\n")]);
    assert_eq!(
        project.kbcheck(&["fmt", "--check", "--since", "HEAD"]).code,
        0
    );
    project.remove("a.md");
    project.write("c.md", format!("{old}\n新的,改正.\n"));
    project.write("d.md", "全新,一頁.\n");
    project.kbcheck(&["fmt", "--since", "HEAD"]);
    let texts = ["b.md", "c.md", "d.md"].map(|page| project.read(page));
    assert_eq!(
        texts,
        [
            "別的,不動.\n",
            &format!("{old}\n新的，改正。\n"),
            "全新，一頁。\n"
        ]
    );
}

#[test]
fn a_removed_heading_is_certain_unless_the_page_still_names_its_anchor() {
    let page = "import Chart from 'some-package';\n\n<Chart />\n\n## Limits\n";
    let project = committed(&[
        ("docusaurus.config.js", "export default {};\n"),
        ("docs/a.md", "[l](b.mdx#limits) [m](b.mdx#made-by-chart)\n"),
        ("docs/b.mdx", page),
    ]);
    project.write("docs/b.mdx", page.replace("Limits", "Quotas"));
    assert_eq!(project.blocking(), [""; 0]);
    assert_eq!(
        blocking_since(&project, "HEAD"),
        ["docs/a.md:1 anchor-broken"]
    );
    project.write(
        "docs/b.mdx",
        page.replace("## Limits", "<Chart anchor=\"limits\" />"),
    );
    assert_eq!(blocking_since(&project, "HEAD"), [""; 0]);
}

#[test]
fn a_removed_page_is_certain_unless_a_redirect_names_it() {
    let project = committed(&[
        ("gatsby-config.js", "module.exports = {};\n"),
        ("content/a.md", "[b](/b) [c](/made-by-code)\n"),
        ("content/b.md", "# B\n"),
    ]);
    project.remove("content/b.md");
    assert_eq!(
        blocking_since(&project, "HEAD"),
        ["content/a.md:1 link-broken"]
    );
    project.write(
        "gatsby-node.js",
        "createRedirect({ fromPath: '/b', toPath: '/a' });\n",
    );
    assert_eq!(blocking_since(&project, "HEAD"), [""; 0]);
}

#[test]
fn a_deleted_note_blocks_where_an_unwritten_one_warns() {
    let project = committed(&[
        (".obsidian/app.json", "{}"),
        ("a.md", "[[b]]\n"),
        ("b.md", "# B\n"),
    ]);
    project.remove("b.md");
    project.write("a.md", "[[b]]\n\n[[planned]]\n");
    assert_eq!(blocking_since(&project, "HEAD"), ["a.md:1 link-broken"]);
}
