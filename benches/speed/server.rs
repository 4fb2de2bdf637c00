//! From a keystroke to its diagnostics.

use std::io::{self, BufReader, Result};
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::json;

use crate::timing::{middle, shown};
use crate::{Bench, KBCHECK};

pub fn table(bench: &Bench) -> Result<()> {
    println!("\n| Pages | Keystroke to diagnostics |\n|---|---|");
    for pages in [1000, 40_000] {
        let time = keystroke(bench, &bench.generated(pages, 0)?);
        println!("| {pages} | {} |", shown(&time));
    }
    Ok(())
}

/// Each keystroke changes a broken link, so each has new diagnostics.
fn keystroke(bench: &Bench, folder: &Path) -> Result<f64> {
    let mut command = bench.command(folder, &[KBCHECK, "server", "--stdio"]);
    let mut server = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (Some(mut input), Some(output)) = (server.stdin.take(), server.stdout.take()) else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };
    let mut output = BufReader::new(output);
    let mut entries = ignore::Walk::new(folder).flatten();
    let page = entries.find(|entry| entry.path().extension().is_some_and(|it| it == "md"));
    let page = page.ok_or(io::ErrorKind::NotFound)?.into_path();
    let saved = std::fs::read_to_string(&page)?;
    let uri = |path: &Path| format!("file://{}", path.display());

    let start = Request::new(
        1.into(),
        "initialize".into(),
        json!({"rootUri": uri(folder), "capabilities": {}}),
    );
    Message::from(start).write(&mut input)?;
    let mut times = Vec::new();
    for version in 0..22 {
        let target = format!("gone-{version}.md");
        let text = format!("{saved}\n[a]({target})\n");
        let document = json!({"uri": uri(&page), "version": version, "text": text});
        let method = if version == 0 { "didOpen" } else { "didChange" };
        let params = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        let started = Instant::now();
        Message::from(Notification::new(format!("textDocument/{method}"), params))
            .write(&mut input)?;
        loop {
            let answer = Message::read(&mut output)?.ok_or(io::ErrorKind::UnexpectedEof)?;
            if matches!(answer, Message::Notification(it) if it.params.to_string().contains(&target))
            {
                break;
            }
        }
        times.push(started.elapsed());
    }
    drop(input);
    server.wait()?;
    Ok(middle(times.split_off(1)))
}
