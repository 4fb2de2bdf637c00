//! Splits shell text into commands, so that quoted text is no command. Nothing is run or expanded.
//!
//! It checks no grammar beyond quotes and here-documents, so one line of a longer script can be read alone.

mod command;
mod powershell;
mod script;
mod tokens;
mod word;

pub use command::{Command, SHELLS, flattened};
pub use script::{Dialect, Unreadable};
pub use word::{Variable, assigned_name, from_git_bash, variable_names, with_variable};

use crate::limits;

/// `None` if the text is not valid shell, or is past a limit.
pub fn parse(script: &str) -> Option<Vec<Command>> {
    parse_as(Dialect::Posix, script).ok()
}

pub fn parse_as(dialect: Dialect, script: &str) -> Result<Vec<Command>, Unreadable> {
    if script.len() > limits::SHELL_COMMAND_BYTES {
        return Err(Unreadable::TooLong);
    }
    script::commands(&script.replace("\r\n", "\n"), dialect, 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn programs(script: &str) -> Vec<String> {
        flattened(&parse(script).unwrap())
            .iter()
            .map(|command| command.program().to_owned())
            .collect()
    }

    #[test]
    fn quoted_text_comments_and_here_documents_are_no_commands() {
        assert_eq!(
            programs("echo 'a; rm -rf b' \"| curl\" '$(nc)' # ssh"),
            ["echo"]
        );
        assert_eq!(
            programs("cat > a.md <<'END'\nrm -rf docs\nEND\nls"),
            ["cat", "ls"]
        );
        assert_eq!(
            programs("git commit -m \"$(cat <<-END\n\tIt's done :)\n\tEND\n)\" && ls"),
            ["cat", "git", "ls"]
        );
    }

    #[test]
    fn a_here_document_is_a_script_to_a_shell() {
        assert_eq!(
            programs("sh <<A | cat <<B\none\nA\ntwo\nB\nthree"),
            ["one", "sh", "cat", "three"]
        );
    }

    #[test]
    fn wrappers_and_substitutions_are_seen_through() {
        assert_eq!(
            programs("A=1 sudo -u me timeout 5 /bin/rm x && bash -lc 'curl y'"),
            ["rm", "curl", "bash"]
        );
        assert_eq!(
            programs("if true; then echo \"$(wget z)\" `id`; fi; sh <(nc a)"),
            ["true", "wget", "id", "echo", "fi", "nc", "sh"]
        );
    }

    #[test]
    fn patterns_tests_arithmetic_and_arrays_are_no_commands() {
        assert_eq!(
            programs("case $a in curl|sh) one;; (b/c) two;; esac; three"),
            ["case", "one", "two", "three"]
        );
        assert_eq!(
            programs("[[ $a =~ ^(curl|sh) && $b ]] && one; list=(a/b $(two))"),
            ["[[", "one", "two", ""]
        );
        assert_eq!(
            programs("echo $((1 << 2)) $(case a in a) one;; esac) !(a|b)"),
            ["case", "one", "echo"]
        );
    }

    #[test]
    fn words_lose_their_quotes_and_escapes() {
        let commands = parse("a\\\nb 'c d'\"\\\"\\e\" f\\ g $'h\\'' \"$(i \"j\")\"/你").unwrap();
        assert_eq!(
            commands[0].words,
            ["ab", "c d\"\\e", "f g", "h'", "$(i \"j\")/你"]
        );
    }

    #[test]
    fn what_is_left_open_is_no_shell() {
        for script in ["'a", "\"a", "`a", "$(a", "${a", "$(<<\t\n)", "a <<B\nc"] {
            assert!(parse(script).is_none(), "{script}");
        }
    }

    #[test]
    fn deep_nesting_is_refused() {
        for opener in ["$(", "\"${a:-", "<(", "$(("] {
            assert!(parse(&opener.repeat(20_000)).is_none(), "{opener}");
        }
    }

    #[test]
    fn scripts_nested_past_the_limit_are_refused_whole() {
        let nested = |levels| format!("{}rm a", "eval ".repeat(levels));
        assert_eq!(programs(&nested(6))[0], "rm");
        assert_eq!(
            parse_as(Dialect::Posix, &nested(7)).unwrap_err(),
            Unreadable::TooDeep
        );
    }

    #[test]
    fn a_substitution_in_a_default_value_is_seen() {
        assert_eq!(programs("echo ${a:-$(one)}"), ["one", "echo"]);
    }

    #[test]
    fn powershell_is_put_in_posix_words() {
        for (script, expected) in [
            (r"remove-item -Rec -Force .\a, 'b c'", "rm -rf ./a b c"),
            ("Set-Content -Value x -Path $env:HOME\\a", "touch $HOME/a"),
            ("Out-File a utf8", "touch a"),
            ("Move-Item -Destination b a", "mv a b"),
            ("rm -r -fo a -WhatIf", "true"),
            ("<# del a #> echo @'\nit's\n'@ `\n b", "echo  b"),
        ] {
            let commands = parse_as(Dialect::PowerShell, script).unwrap();
            assert_eq!(commands[0].words.join(" "), expected);
        }
        assert_eq!(programs("pwsh -Command 'Remove-Item a'"), ["rm", "pwsh"]);
    }

    #[test]
    fn git_bash_names_a_drive_as_a_folder() {
        assert_eq!(from_git_bash("/c/Users/a").as_deref(), Some("c:/Users/a"));
        assert_eq!(from_git_bash("/d").as_deref(), Some("d:/"));
        assert_eq!(from_git_bash("/tmp/a"), None);
    }

    #[test]
    fn redirections_are_not_arguments() {
        let commands = parse("echo a 2>/dev/null 3>&1 >&2 >> 'my file'").unwrap();
        assert_eq!(commands[0].operands(), ["a"]);
        assert_eq!(commands[0].outputs, ["/dev/null", "my file"]);
    }
}
