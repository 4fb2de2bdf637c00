//! The language server, as an editor meets it.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::project::{KBCHECK, Project, text};

struct Editor<'a> {
    project: &'a Project,
    server: Child,
    answers: BufReader<ChildStdout>,
    /// The latest, by file name.
    diagnostics: BTreeMap<String, Value>,
    warnings: Vec<String>,
}

impl<'a> Editor<'a> {
    fn start(project: &'a Project) -> Self {
        let mut command = project.process(KBCHECK, &["server", "--stdio"]);
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut editor = Self {
            project,
            answers: BufReader::new(server.stdout.take().unwrap()),
            server,
            diagnostics: BTreeMap::new(),
            warnings: Vec::new(),
        };
        editor.ask(
            "initialize",
            json!({"processId": null, "rootUri": editor.uri(""), "capabilities": {}}),
        );
        editor
    }

    fn uri(&self, name: &str) -> String {
        let path = self
            .project
            .root
            .join(name)
            .to_string_lossy()
            .replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn send(&mut self, message: impl Into<Message>) {
        message
            .into()
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params));
    }

    fn next(&mut self) -> Message {
        let message = Message::read(&mut self.answers).unwrap().unwrap();
        if let Message::Notification(Notification { method, params }) = &message {
            match method.as_str() {
                "textDocument/publishDiagnostics" => {
                    let name = text(&params["uri"]).rsplit('/').next().unwrap();
                    self.diagnostics
                        .insert(name.to_owned(), params["diagnostics"].clone());
                }
                _ => self.warnings.push(text(&params["message"]).to_owned()),
            }
        }
        message
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(1.into(), method.to_owned(), params));
        loop {
            if let Message::Response(response) = self.next() {
                return response
                    .response_result
                    .unwrap_or_else(|error| json!(error.message));
            }
        }
    }

    fn ask_at(&mut self, method: &str, name: &str, [line, character]: [usize; 2]) -> Value {
        let position = json!({"line": line, "character": character});
        let params = json!({
            "textDocument": {"uri": self.uri(name)},
            "position": position,
            "range": {"start": position, "end": position},
            "newName": "First steps",
            "context": {"diagnostics": []},
            "options": {"tabSize": 2, "insertSpaces": true},
        });
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn type_in(&mut self, name: &str, text: &str) {
        let document = json!({"uri": self.uri(name),  "version": 1, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// Waits for a file's next diagnostics.
    fn rules_in(&mut self, name: &str) -> Vec<String> {
        self.diagnostics.remove(name);
        while !self.diagnostics.contains_key(name) {
            self.next();
        }
        let found = self.diagnostics[name].as_array().unwrap().iter();
        found.map(|it| text(&it["code"]).to_owned()).collect()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        let _ = self.server.wait();
    }
}

fn project() -> Project {
    Project::with(&[
        ("README.md", "[set up](guide/b.md#setup) [c](c.md)\n"),
        ("guide/b.md", "\u{feff}# B\r\n\r\n## Setup\r\n"),
        ("c.md", "Text.\n"),
    ])
}

/// In the order of the files' names, since an edit's files have none of their own.
fn new_texts(edit: &Value) -> Vec<&str> {
    let files: std::collections::BTreeMap<_, _> =
        edit["changes"].as_object().unwrap().iter().collect();
    let edits = files
        .into_values()
        .flat_map(|edits| edits.as_array().unwrap());
    edits.map(|edit| text(&edit["newText"])).collect()
}

#[test]
fn unsaved_text_is_judged_and_fixed_in_utf_16() {
    let project = project();
    let mut editor = Editor::start(&project);
    editor.type_in("c.md", "😀中 [x](guide/B.md)\n");
    assert_eq!(editor.rules_in("c.md"), ["link-broken"]);
    assert_eq!(
        editor.diagnostics["c.md"][0]["range"]["start"]["character"],
        4
    );
    let fixes = editor.ask_at("codeAction", "c.md", [0, 6]);
    assert_eq!(new_texts(&fixes[0]["edit"]), ["guide/b.md"]);

    editor.type_in("guide/b.md", "# B\n");
    assert_eq!(editor.rules_in("README.md"), ["anchor-broken"]);
    editor.tell(
        "textDocument/didClose",
        json!({"textDocument": {"uri": editor.uri("guide/b.md")}, "options": {"tabSize": 2, "insertSpaces": true}}),
    );
    assert!(editor.rules_in("README.md").is_empty());
    assert_eq!(project.read("c.md"), "Text.\n");
}

#[test]
fn links_are_followed_completed_and_rewritten() {
    let project = project();
    let mut editor = Editor::start(&project);
    let target = editor.ask_at("definition", "README.md", [0, 3]);
    assert!(text(&target["uri"]).ends_with("guide/b.md"));
    assert_eq!(target["range"]["start"]["line"], 2);
    let links = editor.ask_at("references", "guide/b.md", [2, 0]);
    assert!(text(&links[0]["uri"]).ends_with("README.md"));
    let renamed = editor.ask_at("rename", "guide/b.md", [2, 4]);
    assert_eq!(new_texts(&renamed), ["first-steps", "First steps"]);
    let files = json!([{"oldUri": editor.uri("guide"), "newUri": editor.uri("manual")}]);
    let moved = editor.ask("workspace/willRenameFiles", json!({"files": files}));
    assert_eq!(new_texts(&moved), ["manual/b.md"]);

    editor.type_in(
        "c.md",
        "[a](/README.md) [x](gu\n\n[y](guide/b.md#\n\n先備份,再升級。\n",
    );
    assert_eq!(
        editor.ask_at("completion", "c.md", [0, 22])["items"][0]["label"],
        "/guide/b.md"
    );
    assert_eq!(
        editor.ask_at("completion", "c.md", [2, 15])["items"][1]["label"],
        "setup"
    );
    assert_eq!(
        editor.ask_at("formatting", "c.md", [0, 0])[0]["newText"],
        "，"
    );
}

#[test]
fn it_follows_the_disk_and_outlives_bad_input() {
    let project = project();
    let mut editor = Editor::start(&project);
    editor.type_in("README.md", "[c](c.md)\n");
    assert!(editor.rules_in("README.md").is_empty());
    let pipe = editor.server.stdin.as_mut().unwrap();
    pipe.write_all(b"Content-Length: 3\r\n\r\n{{{").unwrap();
    editor.tell("textDocument/didChange", json!(7));
    assert!(editor.ask("no/such", Value::Null).is_string());

    project.remove("c.md");
    editor.tell("workspace/didChangeWatchedFiles", json!({}));
    assert_eq!(editor.rules_in("README.md"), ["link-broken"]);
    project.write("kbcheck.toml", "no-such-key = 1\n");
    editor.tell("workspace/didChangeWatchedFiles", json!({}));
    assert!(editor.rules_in("README.md").is_empty());
    assert!(
        editor
            .warnings
            .iter()
            .any(|warning| warning.contains("no-such-key"))
    );
    project.write("kbcheck.toml", "");
    editor.tell("workspace/didChangeWatchedFiles", json!({}));
    assert_eq!(editor.rules_in("README.md"), ["link-broken"]);

    editor.ask("shutdown", Value::Null);
    editor.tell("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn no_edit_is_made_from_a_text_that_the_editor_may_not_have() {
    let project = Project::with(&[("a.md", "\n")]);
    let mut editor = Editor::start(&project);
    let change = |editor: &mut Editor, changes: &str| {
        let uri = editor.uri("a.md");
        let body = format!(
            r#"{{"method":"textDocument/didChange","params":{{"textDocument":{{"uri":"{uri}","version":2}},"contentChanges":{changes}}}}}"#
        );
        let input = editor.server.stdin.as_mut().unwrap();
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        editor.ask_at("formatting", "a.md", [0, 0])
    };
    editor.type_in("a.md", "It’s done.\n");
    assert!(text(&change(&mut editor, "[broken")).contains("was lost"));
    let edits = change(&mut editor, r#"[{"text":"\ud83d it’s done.\n"}]"#);
    assert_eq!(edits[0]["range"]["start"]["character"], 4);
}

#[test]
fn a_rename_edits_a_closed_page_as_it_now_is() {
    let project = Project::with(&[("a.md", "# Setup\n"), ("b.md", "[a](a.md#setup)\n")]);
    let mut editor = Editor::start(&project);
    editor.type_in("a.md", "# Setup\n");
    editor.rules_in("a.md");
    project.write("b.md", "A line that is saved later.\n\n[a](a.md#setup)\n");
    let changes = &editor.ask_at("rename", "a.md", [0, 3])["changes"];
    let mut files = changes.as_object().unwrap().iter();
    let (_, edits) = files.find(|(uri, _)| uri.ends_with("b.md")).unwrap();
    assert_eq!(edits[0]["range"]["start"]["line"], 2);
}

#[test]
fn a_message_past_the_limit_is_refused() {
    let outcome = Project::with(&[]).run(
        KBCHECK,
        &["server"],
        "Content-Length: 99999999999999\r\n\r\n",
    );
    assert!(
        outcome.code == 1 && outcome.stdout.contains("larger than"),
        "{outcome:?}"
    );
}

#[test]
fn nothing_is_served_after_shutdown() {
    let project = Project::with(&[("a.md", "# A\n")]);
    let mut editor = Editor::start(&project);
    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    assert!(text(&editor.ask_at("definition", "a.md", [0, 0])).contains("shut down"));
}
