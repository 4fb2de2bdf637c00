//! The Stop hook.

fn main() -> std::process::ExitCode {
    kbcheck::cli::validate_kb()
}
