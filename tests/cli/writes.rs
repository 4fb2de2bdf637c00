//! What every command that writes must hold to: all or nothing, only in the project, only to the text it read.
#![cfg(unix)]

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::project::{KBCHECK, Project, TOKEN, outcome};

/// Moves `b.md`, and is killed at the write of `z.md`, which is too large for the limit.
fn interrupted_move() -> Project {
    let long = format!("[b](b.md) {}\n", "word ".repeat(2000));
    let project = Project::with(&[("a.md", "[b](b.md)\n"), ("b.md", "# B\n"), ("z.md", &long)]);
    project.commit();
    project.run(
        "sh",
        &[
            "-c",
            "ulimit -c 0; ulimit -f 4; \"$0\" mv b.md c.md; :",
            KBCHECK,
        ],
        "",
    );
    assert_eq!(project.read("a.md"), "[b](c.md)\n");
    project
}

#[test]
fn an_interrupted_move_is_finished_and_git_sees_none_of_its_files() {
    let project = interrupted_move();
    assert!(
        !project
            .git(&["status", "--short", "--ignored", "-uall"])
            .contains("kbcheck")
    );
    assert!(
        project
            .kbcheck(&["mv", "a.md", "d.md"])
            .stderr
            .contains("interrupted")
    );
    assert_eq!(project.kbcheck(&["check", "--fix", "a.md"]).code, 0);
    assert!(project.read("z.md").starts_with("[b](c.md)"));
    assert!(
        !project
            .files()
            .iter()
            .any(|file| file.starts_with(".kbcheck"))
    );
}

#[test]
fn an_interrupted_move_that_was_taken_back_is_not_made_again() {
    let project = interrupted_move();
    project.git(&["reset", "-q", "--hard"]);
    project.remove("c.md");
    project.kbcheck(&["check", "--fix"]);
    assert_eq!(project.git(&["status", "--short"]), "");
}

#[test]
fn a_copy_of_the_project_does_not_obey_its_journal() {
    let mut project = interrupted_move();
    let copy = project.root.with_file_name("copy");
    fs::rename(&project.root, &copy).unwrap();
    project.root = copy;
    project.kbcheck(&["check", "--fix", "a.md"]);
    assert!(project.read("z.md").starts_with("[b](b.md)"));
}

#[test]
fn whatever_refuses_a_move_does_so_before_the_first_write() {
    let project = Project::with(&[
        (".gitignore", "/team/pay.md\n"),
        ("a.md", "[b](b.md) [c](c.md)\n"),
        ("b.md", "# B\n"),
        ("c.md", "# C\n"),
        ("linked.md", "[c](c.md)\n"),
        ("team/a.md", "# A\n"),
        ("team/pay.md", "Salaries\n"),
        ("guide/a.md", "# A\n"),
        (".gitmodules", "[submodule \"lib\"]\n\tpath = guide/lib\n"),
    ]);
    fs::hard_link(project.root.join("linked.md"), project.home.join("other")).unwrap();
    project.commit();
    let long = format!("new/{}.md", "n".repeat(300));
    for (from, to, cause) in [
        ("b.md", long.as_str(), "too long"),
        ("c.md", "d.md", "hard links"),
        ("team", "people", "would not ignore"),
        ("team/pay.md", "pay.md", "would not ignore"),
        (".gitignore", "team/.gitignore", "would not ignore"),
        ("guide", "docs", "repository of its own"),
    ] {
        let outcome = project.kbcheck(&["mv", from, to]);
        assert!(
            outcome.code == 2 && outcome.stderr.contains(cause),
            "{outcome:?}"
        );
        assert_eq!(project.git(&["status", "--short"]), "");
    }
}

#[test]
fn a_page_that_is_saved_while_its_fix_is_planned_keeps_its_text() {
    let project = Project::with(&[("a.md", "See [b](B.md).\n"), ("b.md", "# B\n")]);
    project.commit();
    // Planning asks git, so this git plays the editor.
    let git = project.home.join("git");
    let script = "#!/bin/sh\nprintf 'Pay 100 dollars.\\nSee [b](B.md).\\n' >a.md\nPATH=${PATH#*:} exec git \"$@\"\n";
    fs::write(&git, script).unwrap();
    fs::set_permissions(&git, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!(
        "{}:{}",
        project.home.display(),
        std::env::var("PATH").unwrap()
    );
    outcome(
        project
            .command(KBCHECK, &["check", "--fix"])
            .env("PATH", path),
    );
    assert!(project.read("a.md").starts_with("Pay 100 dollars.\n"));
}

#[test]
fn moves_at_the_same_time_take_turns() {
    let project = Project::with(&[
        ("index.md", "[a](a.md) [b](b.md)\n"),
        ("a.md", "# A\n"),
        ("b.md", "# B\n"),
    ]);
    std::thread::scope(|scope| {
        scope.spawn(|| project.kbcheck(&["mv", "a.md", "c.md"]));
        scope.spawn(|| project.kbcheck(&["mv", "b.md", "d.md"]));
    });
    assert_eq!(project.read("index.md"), "[a](c.md) [b](d.md)\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_page_that_a_program_is_appending_to_is_left() {
    let project = Project::with(&[("log.md", "“Started”\n")]);
    let mut log = fs::File::options()
        .append(true)
        .open(project.root.join("log.md"))
        .unwrap();
    assert!(
        project
            .kbcheck(&["fmt"])
            .stderr
            .contains("open for writing")
    );
    log.write_all(b"Finished\n").unwrap();
    assert_eq!(project.read("log.md"), "“Started”\nFinished\n");
}

#[test]
fn init_writes_nothing_through_a_symlink_that_leaves_the_project() {
    let project = Project::with(&[("a.md", "# A\n")]);
    symlink(&project.home, project.root.join(".claude")).unwrap();
    assert_eq!(project.kbcheck(&["init"]).code, 2);
    assert!(!project.home.join("settings.json").exists());
    assert!(!project.root.join("kbcheck.toml").exists());
}

#[test]
fn a_page_from_the_same_template_is_only_a_guess() {
    let page = |name| {
        format!(
            "---\nlayout: pet\nstatus: draft\nkind: care\n---\n\n# {name}\n\n## Feeding\n\nFill this in.\n"
        )
    };
    let project = Project::with(&[
        ("index.md", "[Cats](cats.md)\n"),
        ("cats.md", &page("Cats")),
    ]);
    project.commit();
    project.remove("cats.md");
    project.write("dogs.md", page("Dogs"));
    for _ in ["uncommitted", "committed"] {
        project.kbcheck(&["check", "--fix"]);
        assert_eq!(project.read("index.md"), "[Cats](cats.md)\n");
        assert!(
            project
                .kbcheck(&["check", "--diff", "--unsafe-fixes"])
                .stdout
                .contains("+[Cats](dogs.md)")
        );
        project.write("note.txt", project.git(&["rev-parse", "HEAD"]));
        project.commit();
    }
}

#[test]
fn a_heading_with_no_text_of_its_own_is_only_a_guess() {
    let project = Project::with(&[
        ("a.md", "[x](b.md#cats)\n"),
        ("b.md", "# B\n\n## Cats\n\n## End\n"),
    ]);
    project.commit();
    project.write("b.md", "# B\n\n## Trains\n\n## End\n");
    project.kbcheck(&["check", "--fix"]);
    assert_eq!(project.read("a.md"), "[x](b.md#cats)\n");
    project.kbcheck(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(project.read("a.md"), "[x](b.md#trains)\n");
}

#[test]
fn a_secret_in_a_file_name_is_masked_everywhere() {
    let page = format!("{TOKEN}.md");
    let project = Project::with(&[(&page, "“x” [x](gone.md)\n")]);
    let formats = ["full", "concise", "json", "sarif", "github", "gitlab"];
    let mut runs = formats.map(|format| vec!["--format", format]).to_vec();
    runs.extend([
        vec!["links", &page, "--format", "json"],
        vec!["fmt", "--diff"],
        vec!["fmt"],
    ]);
    for arguments in runs {
        assert!(
            !format!("{:?}", project.kbcheck(&arguments)).contains(TOKEN),
            "{arguments:?}"
        );
    }
    assert!(!project.stop("one", false).to_string().contains(TOKEN));
    project.kbcheck(&["baseline"]);
    assert!(!project.read("kbcheck-baseline.jsonl").contains(TOKEN));
    assert_eq!(project.kbcheck(&[]).code, 0);
}

#[test]
fn a_github_job_does_not_obey_a_page() {
    let project = Project::with(&[("a.md", "“Quoted”\n::error::Forged\n")]);
    let in_job = |arguments: &[&str]| {
        outcome(
            project
                .command(KBCHECK, arguments)
                .env("GITHUB_ACTIONS", "true"),
        )
        .stdout
    };
    let log = in_job(&["fmt", "--diff"]);
    let word = log
        .lines()
        .next()
        .unwrap()
        .strip_prefix("::stop-commands::")
        .unwrap();
    assert!(log.ends_with(&format!("::{word}::\n")));
    project.write("a.md", "[x](<##[error]gone>)\n");
    assert!(!in_job(&["--format", "json"]).contains("##["));
}

#[test]
fn new_lines_follow_the_habit_of_their_page_unless_the_config_says_otherwise() {
    let old = "先備份(很重要)。\n\n再升級(需重啟)。\n\nIt’s “done”.\n";
    let project = Project::with(&[("a.md", old)]);
    project.commit();
    project.write("a.md", format!("{old}\n最後,檢查(可略)。\n\nThat’s all.\n"));
    project.kbcheck(&["fmt", "--since", "HEAD"]);
    assert_eq!(
        project.read("a.md"),
        format!("{old}\n最後，檢查(可略)。\n\nThat’s all.\n")
    );
    project.write(
        "kbcheck.toml",
        "[punctuation]\nlatin-quotes = true\nchinese.parentheses = true\n",
    );
    project.kbcheck(&["fmt", "--since", "HEAD"]);
    assert_eq!(
        project.read("a.md"),
        format!("{old}\n最後，檢查（可略）。\n\nThat's all.\n")
    );
}

#[test]
fn a_verb_is_always_a_verb_and_a_misspelt_one_is_named() {
    let project = Project::with(&[
        ("mv/a.md", "# A\n"),
        ("b.md", "# B\n"),
        ("guide/c.md", "# C\n"),
    ]);
    project.kbcheck(&["mv", "b.md", "guide"]);
    assert_eq!(project.read("guide/b.md"), "# B\n");
    assert!(
        project
            .kbcheck(&["check", "mv"])
            .stdout
            .contains("Checked 1 page")
    );
    assert!(
        project
            .kbcheck(&["chekc"])
            .stderr
            .contains("`kbcheck check`")
    );
}
