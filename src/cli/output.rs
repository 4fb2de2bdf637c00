//! Standard output and error. A reader that closes the pipe early is no error.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::Exit;
use crate::error::{Error, Result};
use crate::report::actions_log;
use crate::text::printable;

pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::at("writing the output", error))
        }
        _ => Ok(()),
    }
}

/// Text for people. In a GitHub job, the runner is told not to obey it.
pub fn write_text(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if !is_github_job() {
        return to_stdout(write);
    }
    to_stdout(|out| {
        let mut text = Vec::new();
        write(&mut text)?;
        out.write_all(actions_log::fenced(&String::from_utf8_lossy(&text)).as_bytes())
    })
}

pub fn print(text: &str) -> Result<Exit> {
    write_text(|out| out.write_all(text.as_bytes())).map(|()| Exit::Success)
}

/// Text that a program reads back, and so must stay exactly as it is.
pub fn print_verbatim(text: &str) -> Result<Exit> {
    to_stdout(|out| out.write_all(text.as_bytes())).map(|()| Exit::Success)
}

pub fn warn(line: &str) {
    let mut line = printable(line);
    if is_github_job() {
        line = actions_log::defused(&line).into();
    }
    let _ = writeln!(io::stderr(), "{line}");
}

fn is_github_job() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Honours `NO_COLOR` and `CLICOLOR_FORCE`.
pub fn wants_colour() -> bool {
    anstream::AutoStream::auto(io::stdout()).current_choice() == anstream::ColorChoice::AlwaysAnsi
}

/// On a terminal, shows the pages that `work` has counted once it has run for a second.
pub fn with_progress<T>(work: impl FnOnce(Arc<AtomicUsize>) -> T) -> T {
    let count = &Arc::new(AtomicUsize::new(0));
    if !io::stderr().is_terminal() {
        return work(count.clone());
    }
    std::thread::scope(|scope| {
        let (_running, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut wait = Duration::from_secs(1);
            let mut line = String::new();
            while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                wait = Duration::from_millis(100);
                line = format!("{} pages read", count.load(Relaxed));
                let _ = write!(io::stderr(), "\r{line}");
            }
            if !line.is_empty() {
                let _ = write!(io::stderr(), "\r{}\r", " ".repeat(line.len()));
            }
        });
        work(count.clone())
    })
}
