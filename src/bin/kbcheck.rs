//! The command for people and CI.

fn main() -> std::process::ExitCode {
    kbcheck::cli::kbcheck()
}
