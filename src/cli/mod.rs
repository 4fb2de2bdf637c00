//! The three executables. Not part of the library's interface.
//!
//! `kbcheck` exits 0, 1 on findings or pending changes, and 2 on an error. Exit 2 tells an agent client
//! to block, so the hook executables and `kbcheck hook` turn it into 1.

mod arguments;
mod baseline;
mod check;
mod filter;
mod fix;
mod fmt;
mod hooks;
mod init;
mod links;
mod logging;
mod mv;
mod output;
mod rename_heading;
mod reorganise;
mod repair;
mod report;
mod selection;
mod threads;
mod writing;

#[cfg(test)]
mod reference_tests;

use std::env::args_os;
use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use arguments::{Command, Fmt, Kbcheck, NormalizePunctuation, ValidateKb};
use clap::{CommandFactory, Parser};
use output::print;

use crate::error::{Error, Result, isolated};
use crate::finding::Rule;
use crate::hook::normalize::Extent;
use crate::report::reference;
use crate::text::nearest::nearest;
use crate::text::quoted;
use crate::{audit, rules, server};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Success = 0,
    Failure = 1,
    Error = 2,
}

/// Runs `kbcheck`.
pub fn kbcheck() -> ExitCode {
    let is_hook = args_os().nth(1).is_some_and(|word| word == "hook");
    run(if is_hook { Exit::Failure } else { Exit::Error }, || {
        parsed(args_os(), |arguments: Kbcheck| {
            if arguments.verbose {
                logging::start();
            }
            if arguments.command.is_none()
                && let Some(first) = arguments.check.paths.first()
            {
                refuse_misspelt_verb(first)?;
            }
            match arguments.command.unwrap_or(Command::Check(arguments.check)) {
                Command::Check(arguments) => check::check(&arguments),
                Command::Fmt(arguments) => format(&arguments),
                Command::Init(arguments) => init::run(&arguments),
                Command::Baseline(arguments) => baseline::run(&arguments),
                Command::Audit(arguments) => check::audit(&arguments),
                Command::Mv(arguments) => mv::run(&arguments),
                Command::Merge(arguments) => reorganise::merge(&arguments),
                Command::Rm(arguments) => reorganise::remove(&arguments),
                Command::RenameHeading(arguments) => rename_heading::run(&arguments),
                Command::Report(arguments) => report::run(&arguments),
                Command::Links(arguments) => links::run(&arguments),
                Command::Server { .. } => Ok(match server::run() {
                    server::Ending::Orderly => Exit::Success,
                    server::Ending::Abrupt => Exit::Failure,
                }),
                Command::Rules => print(&format!(
                    "{}\nRules of `kbcheck audit`:\n{}",
                    reference::list(&page_rules()),
                    reference::list(&audit::RULES)
                )),
                Command::Explain { rule } => explain(&rule),
                Command::Completions { shell } => {
                    let mut script = Vec::new();
                    clap_complete::generate(shell, &mut Kbcheck::command(), "kbcheck", &mut script);
                    print(&String::from_utf8_lossy(&script))
                }
                Command::Hook {
                    hook,
                    if_configured,
                } => hooks::run(hook, if_configured),
            }
        })
    })
}

/// Runs `normalize_punctuation`.
pub fn normalize_punctuation() -> ExitCode {
    run(Exit::Failure, || match args_os().len() {
        // The bare hook spares itself the parsing of arguments.
        1 => hooks::normalize(Extent::WholePage, false),
        _ => parsed(args_os(), |arguments: NormalizePunctuation| {
            if arguments.edited {
                hooks::normalize(Extent::WrittenLines, arguments.if_configured)
            } else if arguments.if_configured {
                hooks::normalize(Extent::WholePage, true)
            } else {
                format(&arguments.fmt)
            }
        }),
    })
}

/// Runs `validate_kb`.
pub fn validate_kb() -> ExitCode {
    run(Exit::Failure, || {
        parsed(args_os(), |arguments: ValidateKb| {
            if arguments.hook {
                hooks::stop(arguments.if_configured)
            } else {
                check::check(&arguments.check)
            }
        })
    })
}

/// A first word that is no verb is a path to check. If there is no such path, a verb may be meant.
fn refuse_misspelt_verb(word: &Path) -> Result<()> {
    if word.symlink_metadata().is_ok() {
        return Ok(());
    }
    let (command, word) = (Kbcheck::command(), word.to_string_lossy());
    let verbs = command.get_subcommands().map(clap::Command::get_name);
    match nearest(&word, verbs) {
        Some(verb) => Err(Error::new(format!(
            "there is no command or path {}; did you mean `kbcheck {verb}`?",
            quoted(&word)
        ))),
        None => Ok(()),
    }
}

fn format(arguments: &Fmt) -> Result<Exit> {
    let names_stdin = arguments.paths.iter().any(|path| path.as_os_str() == "-");
    if !names_stdin && arguments.stdin_filename.is_none() {
        fmt::run(arguments)
    } else if arguments.since.is_some() {
        Err(Error::new(
            "stdin has no earlier revision for `--since` to compare it with",
        ))
    } else if arguments.paths.len() == usize::from(names_stdin) {
        filter::run(arguments)
    } else {
        Err(Error::new("stdin cannot be formatted together with paths"))
    }
}

fn run(worst: Exit, work: impl FnOnce() -> Result<Exit>) -> ExitCode {
    // The usual message would quote the text at fault, which may hold a secret.
    std::panic::set_hook(Box::new(|panic| {
        output::warn(&format!(
            "internal error at {}",
            panic
                .location()
                .map(ToString::to_string)
                .unwrap_or_default()
        ))
    }));
    if std::env::var_os(logging::VARIABLE).is_some_and(|value| !value.is_empty()) {
        logging::start();
    }
    let exit = isolated("kbcheck", work).unwrap_or_else(|error| {
        output::warn(&format!("error: {error}"));
        Exit::Error
    });
    ExitCode::from(exit.min(worst) as u8)
}

fn parsed<A: Parser>(
    words: impl IntoIterator<Item = OsString>,
    work: impl FnOnce(A) -> Result<Exit>,
) -> Result<Exit> {
    match A::try_parse_from(words) {
        Ok(arguments) => work(arguments),
        Err(usage) => {
            let _ = usage.print();
            Ok(if usage.use_stderr() {
                Exit::Error
            } else {
                Exit::Success
            })
        }
    }
}

fn page_rules() -> Vec<&'static Rule> {
    rules::CHECKS.iter().map(|check| check.rule).collect()
}

fn all_rules() -> Vec<&'static Rule> {
    page_rules().into_iter().chain(audit::RULES).collect()
}

fn explain(name: &str) -> Result<Exit> {
    print(&reference::explain(rule_named(name)?))
}

fn rule_name(typed: &str) -> std::result::Result<String, String> {
    rule_named(typed)
        .map(|rule| rule.name.to_owned())
        .map_err(|error| error.to_string())
}

fn rule_named(name: &str) -> Result<&'static Rule> {
    let rules = all_rules();
    if let Some(rule) = rules
        .iter()
        .find(|rule| rule.name.eq_ignore_ascii_case(name))
    {
        return Ok(rule);
    }
    let advice = nearest(name, rules.iter().map(|rule| rule.name)).map_or_else(
        || "`kbcheck rules` lists them".to_owned(),
        |near| format!("did you mean `{near}`?"),
    );
    Err(Error::new(format!(
        "there is no rule {}; {advice}",
        quoted(name)
    )))
}
