//! Modes, links and special files.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;

use crate::fmt::{CLEAN, ROUGH};
use crate::project::{KBCHECK, Project, text};

#[test]
fn formatting_keeps_the_mode_and_symlinks() {
    let project = Project::with(&[("a.md", ROUGH)]);
    fs::set_permissions(project.root.join("a.md"), Permissions::from_mode(0o640)).unwrap();
    symlink("a.md", project.root.join("link.md")).unwrap();
    project.edited("link.md");
    assert_eq!(
        fs::metadata(project.root.join("a.md"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
    assert!(project.read("a.md") == CLEAN && project.root.join("link.md").is_symlink());
}

#[test]
fn read_only_and_hard_linked_pages_are_left_with_the_reason() {
    let project = Project::with(&[("locked.md", ROUGH), ("linked.md", ROUGH)]);
    fs::set_permissions(
        project.root.join("locked.md"),
        Permissions::from_mode(0o444),
    )
    .unwrap();
    fs::hard_link(project.root.join("linked.md"), project.home.join("twin.md")).unwrap();
    for (file, cause) in [("locked.md", "read-only"), ("linked.md", "hard links")] {
        assert!(
            text(&project.edited(file)["systemMessage"]).contains(cause)
                && project.read(file) == ROUGH
        );
    }
}

#[test]
fn a_write_that_fails_or_is_killed_loses_nothing_and_leaves_git_nothing() {
    let page = format!("{ROUGH}\n").repeat(500);
    // Past the size limit a write fails as on a full disk, or, with the signal not ignored, kills the writer.
    for prelude in ["trap '' XFSZ; ulimit -f 2", "ulimit -c 0; ulimit -f 2"] {
        let project = Project::with(&[("a.md", &page)]);
        assert_ne!(
            project
                .run(
                    "sh",
                    &["-c", &format!("{prelude}; \"$0\" fmt; exit $?"), KBCHECK],
                    ""
                )
                .code,
            0
        );
        assert!(project.read("a.md") == page);
        project.run("git", &["init"], "");
        assert_eq!(
            project
                .run("git", &["status", "--porcelain", "--untracked-files"], "")
                .stdout,
            "?? a.md\n"
        );
        assert_eq!(project.kbcheck(&["fmt"]).code, 0);
        assert_eq!(fs::read_dir(&project.root).unwrap().count(), 2);
    }
}

#[test]
fn loops_fifos_and_links_out_of_the_root_are_passed_by() {
    let project = Project::with(&[("a.md", "[a](gone.md)\n"), ("../home/outside.md", ROUGH)]);
    for (target, link) in [
        (".", "loop"),
        ("self.md", "self.md"),
        ("../home", "out"),
        ("../home/outside.md", "b.md"),
    ] {
        symlink(target, project.root.join(link)).unwrap();
    }
    assert_eq!(project.run("mkfifo", &["pipe.md"], "").code, 0);
    assert_eq!(project.findings(), ["a.md:1 link-broken"]);
    project.kbcheck(&["fmt", ".", "b.md", "pipe.md"]);
    for file in ["b.md", "out/outside.md", "pipe.md", "self.md"] {
        assert_eq!(project.edited(file), Value::Null, "{file}");
    }
    assert_eq!(project.read("../home/outside.md"), ROUGH);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_text_is_checked_and_shown_as_text() {
    let project = Project::with(&[]);
    let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"\xff\x1b[2J\n.md");
    fs::write(project.root.join(name), "[a](gone.md)\n").unwrap();
    let output = project.kbcheck(&["--format", "concise"]).stdout;
    assert!(
        output.contains("link-broken") && output.lines().count() == 2 && !output.contains('\u{1b}'),
        "{output}"
    );
}

#[test]
fn the_stop_hooks_state_is_private() {
    let project = Project::with(&[("a.md", "[a](gone.md)\n")]);
    project.stop("s", false);
    assert_eq!(
        fs::metadata(project.home.join("state/kbcheck"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o700
    );
}

#[test]
fn a_baseline_that_is_read_only_or_hard_linked_is_left_with_the_reason() {
    const BASELINE: &str = "kbcheck-baseline.jsonl";
    let project = Project::with(&[("a.md", "[a](gone.md)\n")]);
    project.kbcheck(&["baseline"]);
    project.write("b.md", "[b](gone.md)\n");
    let (file, before) = (project.root.join(BASELINE), project.read(BASELINE));
    let assert_refused = |cause: &str| {
        let outcome = project.kbcheck(&["baseline"]);
        assert!(outcome.stderr.contains(cause), "{outcome:?}");
        assert_eq!((outcome.code, &project.read(BASELINE)), (2, &before));
    };
    fs::hard_link(&file, project.home.join("twin")).unwrap();
    assert_refused("hard links");
    fs::set_permissions(&file, Permissions::from_mode(0o444)).unwrap();
    assert_refused("read-only");
}

#[test]
fn another_programs_lock_on_the_folder_or_the_page_holds_nothing_up() {
    let project = Project::with(&[("a.md", ROUGH)]);
    let _locks = [project.root.clone(), project.root.join("a.md")].map(|path| {
        let handle = fs::File::open(path).unwrap();
        handle.lock().unwrap();
        handle
    });
    assert_eq!(project.kbcheck(&["fmt"]).code, 0);
    assert_eq!(project.read("a.md"), CLEAN);
}

#[cfg(target_os = "linux")]
#[test]
fn formatting_keeps_the_acl_and_extended_attributes_and_inherits_none() {
    const ACL: &str = "system.posix_acl_access";
    // Version 2, then the tag, rights and id of: the owner, user 4242, the group, the mask, others.
    let mut acl = 2_u32.to_le_bytes().to_vec();
    for (tag, rights) in [
        (0x01_u16, 6_u16),
        (0x02, 6),
        (0x04, 0),
        (0x10, 6),
        (0x20, 0),
    ] {
        let id: u32 = if tag == 0x02 { 4242 } else { u32::MAX };
        acl.extend([tag.to_le_bytes(), rights.to_le_bytes()].concat());
        acl.extend(id.to_le_bytes());
    }
    let project = Project::with(&[("shared.md", ROUGH), ("plain.md", ROUGH)]);
    let (shared, plain) = (
        project.root.join("shared.md"),
        project.root.join("plain.md"),
    );
    xattr::set(&shared, "user.note", b"kept").unwrap();
    xattr::set(&shared, ACL, &acl).unwrap();
    xattr::set(&project.root, "system.posix_acl_default", &acl).unwrap();

    assert_eq!(project.kbcheck(&["fmt"]).code, 0);
    assert!(project.read("shared.md") == CLEAN && project.read("plain.md") == CLEAN);
    assert_eq!(xattr::get(&shared, "user.note").unwrap().unwrap(), b"kept");
    assert_eq!(xattr::get(&shared, ACL).unwrap(), Some(acl));
    assert_eq!(xattr::get(&plain, ACL).unwrap(), None);
}
