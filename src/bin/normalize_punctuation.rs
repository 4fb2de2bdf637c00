//! The PostToolUse hook.

fn main() -> std::process::ExitCode {
    kbcheck::cli::normalize_punctuation()
}
