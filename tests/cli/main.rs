//! The executables, tested from outside: files and payloads in, findings and answers out.

mod project;

mod audit;
mod baseline;
mod cache;
mod cases;
mod check;
mod ci_formats;
mod clients;
mod demo;
mod edit_hook;
mod fixture;
mod fmt;
mod gate;
mod init;
mod init_habits;
mod limits;
mod moves;
mod optional_hooks;
mod overview;
mod repair;
mod server;
mod session;
mod since;
mod stop_hook;
mod terminal;
#[cfg(unix)]
mod unix_files;
#[cfg(unix)]
mod wiring;
mod writes;
