//! A temporary repository, with a home folder of its own.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::{Value, json};

pub const KBCHECK: &str = env!("CARGO_BIN_EXE_kbcheck");
pub const NORMALIZE: &str = env!("CARGO_BIN_EXE_normalize_punctuation");
pub const VALIDATE: &str = env!("CARGO_BIN_EXE_validate_kb");

/// In two parts, so that this file holds no token.
pub const TOKEN: &str = concat!("ghp_", "R8dK2mQx7LpV4nTz9WcY3bHf6JsA1eGu5XoN");

pub struct Project {
    _scratch: tempfile::TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
}

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// `null` for silence.
    pub fn json(&self) -> Value {
        if self.stdout.is_empty() {
            Value::Null
        } else {
            serde_json::from_str(&self.stdout).unwrap()
        }
    }

    /// Each finding of a JSON report, as `path:line rule`.
    pub fn listed(&self, keeps: impl Fn(&Value) -> bool) -> Vec<String> {
        assert!(self.code < 2, "{self:?}");
        self.json()["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| keeps(finding))
            .map(place)
            .collect()
    }
}

pub fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is no string"))
}

pub fn place(finding: &Value) -> String {
    format!(
        "{}:{} {}",
        text(&finding["path"]),
        finding["line"],
        text(&finding["rule"])
    )
}

pub fn blocks(finding: &Value) -> bool {
    matches!(text(&finding["severity"]), "CRITICAL" | "HIGH")
}

pub fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let base = dunce::canonicalize(scratch.path()).unwrap();
        let project = Self {
            root: base.join("my kb"),
            home: base.join("home"),
            _scratch: scratch,
        };
        fs::create_dir_all(project.root.join(".git")).unwrap();
        fs::create_dir(&project.home).unwrap();
        files
            .iter()
            .for_each(|(path, content)| project.write(path, content));
        project
    }

    /// A copy of a folder of this checkout.
    pub fn copy_of(folder: &str) -> Self {
        let (project, source) = (Self::with(&[]), in_checkout(folder));
        for file in files_under(&source) {
            project.write(&file, fs::read(source.join(&file)).unwrap());
        }
        project
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let file = self.root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.root.join(path)).unwrap();
    }

    pub fn files(&self) -> Vec<String> {
        files_under(&self.root)
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::from_std(self.process(program, arguments));
        command.timeout(std::time::Duration::from_secs(120));
        command
    }

    pub fn process(&self, program: &str, arguments: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        command.args(arguments).current_dir(&self.root);
        for name in [
            "CLAUDE_PROJECT_DIR",
            "CLAUDE_ENV_FILE",
            "CLICOLOR_FORCE",
            "XDG_CONFIG_HOME",
            "GIT_INDEX_FILE",
            "GITHUB_ACTIONS",
        ] {
            command.env_remove(name);
        }
        command
            .env("HOME", &self.home)
            .env("XDG_STATE_HOME", self.home.join("state"));
        command
    }

    pub fn run(&self, program: &str, arguments: &[&str], stdin: impl Into<Vec<u8>>) -> Outcome {
        outcome(self.command(program, arguments).write_stdin(stdin))
    }

    pub fn kbcheck(&self, arguments: &[&str]) -> Outcome {
        self.run(KBCHECK, arguments, "")
    }

    /// What git prints.
    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        let outcome = self.run("git", &[&identity, arguments].concat(), "");
        assert_eq!(outcome.code, 0, "{outcome:?}");
        outcome.stdout
    }

    /// Commits every file, in a real repository.
    pub fn commit(&self) {
        self.git(&["init", "-q"]);
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", "State"]);
    }

    pub fn findings(&self) -> Vec<String> {
        self.kbcheck(&["--format", "json"]).listed(|_| true)
    }

    pub fn blocking(&self) -> Vec<String> {
        self.kbcheck(&["--format", "json"]).listed(blocks)
    }

    /// A hook's answer, which always comes with exit status 0.
    pub fn hook(&self, program: &str, arguments: &[&str], mut payload: Value) -> Value {
        payload
            .as_object_mut()
            .unwrap()
            .entry("cwd")
            .or_insert(json!(self.root));
        let outcome = self.run(program, arguments, payload.to_string());
        assert_eq!(outcome.code, 0, "{outcome:?}");
        outcome.json()
    }

    pub fn edited(&self, path: &str) -> Value {
        self.hook(
            NORMALIZE,
            &[],
            json!({ "tool_name": "Edit", "tool_input": { "file_path": self.root.join(path) } }),
        )
    }

    pub fn stop(&self, session: &str, is_repeat: bool) -> Value {
        self.hook(
            VALIDATE,
            &["--hook"],
            json!({ "session_id": session, "stop_hook_active": is_repeat }),
        )
    }
}

pub fn outcome(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    Outcome {
        code: output.status.code().expect("ended by a signal"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn files_under(folder: &Path) -> Vec<String> {
    let entries = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build()
        .map(Result::unwrap);
    let name = |file: &Path| {
        file.strip_prefix(folder)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/")
    };
    let mut files: Vec<_> = entries
        .filter(|entry| entry.path().is_file())
        .map(|entry| name(entry.path()))
        .collect();
    files.sort();
    files
}
