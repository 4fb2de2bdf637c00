//! A git revision, as an overlay of the files that differ from it.
//!
//! All else is read from the disk, so ignored files look the same in both versions.
//! Only plumbing commands run, which leave the working tree and the index alone.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::overlay::Overlay;
use super::root::Root;
use crate::error::{Error, Result};
use crate::limits;
use crate::text::{path, quoted};

const FETCH_HISTORY: &str =
    "fetch the history with `git fetch --unshallow`, or `fetch-depth: 0` in GitHub Actions";

const BINARY: [&str; 16] = [
    "png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "ico", "pdf", "zip", "gz", "mp3", "mp4",
    "webm", "woff", "woff2",
];

const SETTINGS: [&str; 9] = [
    "json", "jsonl", "toml", "yaml", "yml", "js", "mjs", "ts", "mts",
];

fn command(root: &Root) -> Command {
    let mut git = Command::new("git");
    // A repository's own config could otherwise name a program to run, or a server to ask.
    git.current_dir(&root.base)
        .args(["-c", "core.fsmonitor=false", "--no-optional-locks"])
        .env("GIT_NO_LAZY_FETCH", "1")
        .env("GIT_LFS_SKIP_SMUDGE", "1");
    git
}

/// What a git command prints, in the KB's repository.
pub fn run(root: &Root, arguments: &[&str]) -> Result<String> {
    let output = command(root).args(arguments).output();
    let output = output.map_err(|error| Error::at("running git", error))?;
    if !output.status.success() {
        return Err(Error::at(
            "git",
            String::from_utf8_lossy(&output.stderr).trim(),
        ));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn is_shallow(root: &Root) -> Result<bool> {
    Ok(run(root, &["rev-parse", "--is-shallow-repository"])?.trim() == "true")
}

/// A commit.
pub struct Revision(pub(super) String);

/// The repository's files as a commit has them.
pub struct RevisionFiles {
    /// Its short id.
    pub commit: String,
    pub overlay: Overlay,
}

struct Blob {
    file: PathBuf,
    id: String,
    is_page: bool,
}

impl Revision {
    pub fn named(root: &Root, name: &str) -> Result<Self> {
        if !root.is_repository() {
            return Err(Error::at(
                root.path().display(),
                "it is in no git repository, so it has no revisions",
            ));
        }
        let commit = format!("{name}^{{commit}}");
        if let Ok(id) = run(
            root,
            &[
                "rev-parse",
                "--verify",
                "--quiet",
                "--end-of-options",
                &commit,
            ],
        ) {
            return Ok(Self(id.trim().to_owned()));
        }
        let advice = if is_shallow(root)? {
            format!("this clone is shallow, so {FETCH_HISTORY}")
        } else {
            "check its spelling, or fetch it; another's branch is named as in `origin/main`"
                .to_owned()
        };
        Err(Error::new(format!(
            "git knows no revision {}; {advice}",
            quoted(name)
        )))
    }

    pub fn short_id(&self) -> String {
        self.0.chars().take(10).collect()
    }

    /// `None` in a repository that has no commit yet.
    pub fn head(root: &Root) -> Result<Option<Self>> {
        let Ok(head) = Self::named(root, "HEAD") else {
            run(root, &["symbolic-ref", "HEAD"])?;
            return Ok(None);
        };
        Ok(Some(head))
    }

    /// Where the work on `HEAD` left the history of `name`.
    pub fn merge_base(root: &Root, name: &str) -> Result<Self> {
        let Self(commit) = Self::named(root, name)?;
        if name == "HEAD" {
            return Ok(Self(commit));
        }
        // In mid-merge, the files hold the work of both parents.
        let merging = run(root, &["merge-base", &commit, "HEAD", "MERGE_HEAD"]);
        if let Ok(id) = merging.or_else(|_| run(root, &["merge-base", "HEAD", &commit])) {
            return Ok(Self(id.trim().to_owned()));
        }
        let advice = if is_shallow(root)? {
            format!("this clone is shallow, so {FETCH_HISTORY}")
        } else {
            "name the branch or commit that this work started from".to_owned()
        };
        Err(Error::new(format!(
            "HEAD and {} have no commit in common; {advice}",
            quoted(name)
        )))
    }

    /// The repository's files as they were. What is uncommitted or untracked counts as a change.
    pub fn overlay(&self, root: &Root) -> Result<Overlay> {
        let mut overlay = Overlay::over(root.storage.clone());
        lay_over(Some(&self.0), root, &mut overlay)?;
        Ok(overlay)
    }

    pub fn files(&self, root: &Root) -> Result<RevisionFiles> {
        Ok(RevisionFiles {
            commit: self.short_id(),
            overlay: self.overlay(root)?,
        })
    }

    /// The last commits of this branch that touch the KB, the newest first, each with its day.
    pub fn recent(root: &Root, most: usize) -> Vec<(Self, String)> {
        let folder = format!(
            ":(literal){}",
            if root.folder.is_empty() {
                "."
            } else {
                &root.folder
            }
        );
        let log = run(
            root,
            &[
                "log",
                "--no-show-signature",
                "--first-parent",
                &format!("-n{most}"),
                "--format=%H %cs",
                "--",
                &folder,
            ],
        )
        .unwrap_or_default();
        let commits = log.lines().filter_map(|line| line.split_once(' '));
        commits
            .map(|(id, day)| (Self(id.to_owned()), day.to_owned()))
            .collect()
    }
}

/// The repository's files as git's index has them.
pub fn staged(root: &Root) -> Result<Overlay> {
    let mut overlay = Overlay::over(root.storage.clone());
    lay_over(None, root, &mut overlay)?;
    Ok(overlay)
}

/// Without a commit, it is git's index that is laid over the files.
fn lay_over(commit: Option<&str>, root: &Root, overlay: &mut Overlay) -> Result<()> {
    let untracked = run(root, &["ls-files", "-z", "--others", "--exclude-standard"])?;
    // A name that ends in a slash is another repository.
    for name in untracked
        .split_terminator('\0')
        .filter(|name| !name.ends_with('/'))
    {
        overlay.set(root.base.join(name), None);
    }

    let mut arguments = vec![
        if commit.is_some() {
            "diff-index"
        } else {
            "diff-files"
        },
        "-z",
        "--no-renames",
        "--ignore-submodules=dirty",
    ];
    arguments.extend(commit);
    arguments.push("--");
    let changes = run(root, &arguments)?;
    let mut fields = changes.split_terminator('\0');
    let mut blobs = Vec::new();
    while let (Some(header), Some(name)) = (fields.next(), fields.next()) {
        let file = root.base.join(name);
        // The old and new mode, then the old and new object.
        match header.split(' ').collect::<Vec<_>>()[..] {
            [":000000", ..] => overlay.set(file, None),
            // These are never read, and may be large.
            [":100644" | ":100755", ..] if path::has_extension(name, &BINARY) => {
                overlay.set(file, Some(&[]))
            }
            [":120000", _, id, ..] => {
                let target = run(root, &["cat-file", "blob", id])?;
                let target = super::absolute(&file.parent().unwrap_or(&file).join(target));
                overlay.set_symlink(file, target);
            }
            [":160000", "160000", id, ..] if file.join(".git").exists() => {
                // Without that commit, the submodule counts as it is now.
                let _ = lay_over(Some(id), &Root::locate(&file, None), overlay);
            }
            [":100644" | ":100755", _, id, ..] => {
                blobs.push(Blob {
                    file,
                    id: id.to_owned(),
                    is_page: path::is_page(name),
                });
            }
            _ => {}
        }
    }
    let filtered = filtered_pages(root, &blobs);
    for blob in blobs.extract_if(.., |blob| filtered.contains(&blob.file)) {
        let path = format!("--path={}", super::shown(&blob.file, &root.base));
        let text = run(root, &["cat-file", "--filters", &path, &blob.id])?;
        overlay.set(blob.file, Some(text.as_bytes()));
    }
    read_blobs(root, &blobs, overlay)
        .map_err(|error| Error::at("reading the revision from git", error))
}

/// The pages that git stores in another form than it checks out, as git-crypt has it do.
fn filtered_pages(root: &Root, blobs: &[Blob]) -> BTreeSet<PathBuf> {
    const NAMES_PER_RUN: usize = 200;
    let pages = blobs.iter().filter(|blob| blob.is_page);
    let names: Vec<String> = pages
        .map(|blob| super::shown(&blob.file, &root.base))
        .collect();
    let mut filtered = BTreeSet::new();
    for names in names.chunks(NAMES_PER_RUN) {
        let mut arguments = vec!["check-attr", "-z", "filter", "--"];
        arguments.extend(names.iter().map(String::as_str));
        let answer = run(root, &arguments).unwrap_or_default();
        let fields: Vec<&str> = answer.split('\0').collect();
        let own = fields
            .chunks_exact(3)
            .filter(|it| !matches!(it[2], "unspecified" | "unset"));
        filtered.extend(own.map(|it| root.base.join(it[0])));
    }
    filtered
}

fn read_blobs(root: &Root, blobs: &[Blob], overlay: &mut Overlay) -> io::Result<()> {
    let mut git = command(root)
        .args(["cat-file", "--batch"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let (Some(mut questions), Some(answers)) = (git.stdin.take(), git.stdout.take()) else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };
    let mut answers = BufReader::new(answers);
    let outcome = blobs.iter().try_for_each(|blob| {
        questions.write_all(format!("{}\n", blob.id).as_bytes())?;
        let mut content = match read_answer(&mut answers)? {
            Some(content) => content,
            None if blob.is_page
                || path::has_extension(&blob.file.to_string_lossy(), &SETTINGS) =>
            {
                return Err(io::Error::other(format!(
                    "this clone lacks the earlier {}; clone without `--filter`",
                    super::shown(&blob.file, &root.base)
                )));
            }
            // Of any other file, a check asks only whether it is there.
            None => Vec::new(),
        };
        if !blob.is_page && content.contains(&0) {
            content.clear();
        }
        overlay.set(blob.file.clone(), Some(&content));
        Ok(())
    });
    drop((questions, answers));
    git.wait()?;
    outcome
}

/// Keeps just enough of a file that is past the size limit to show that it is. `None` if the clone lacks it.
fn read_answer(answers: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut header = String::new();
    answers.read_line(&mut header)?;
    let Some(Ok(size)) = header.split_whitespace().nth(2).map(str::parse::<u64>) else {
        return Ok(None);
    };
    let mut content = Vec::new();
    let kept = size.min(limits::FILE_BYTES as u64 + 1);
    answers.take(kept).read_to_end(&mut content)?;
    let rest_and_line_break = size - kept + 1;
    io::copy(&mut answers.take(rest_and_line_break), &mut io::sink())?;
    Ok(Some(content))
}
