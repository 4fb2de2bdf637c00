//! Splits shell text into commands, so that quoted text is no command. Nothing is run or expanded.
//!
//! It checks no grammar beyond quotes and here-documents, so one line of a longer script can be read alone.

mod command;
mod script;
mod tokens;
mod word;

pub use command::{Command, SHELLS, flattened};
pub use word::{Variable, assigned_name, variable_names, with_variable};

/// `None` if the text is not valid shell, or is past a limit.
pub fn parse(script: &str) -> Option<Vec<Command>> {
    if script.len() > crate::limits::SHELL_COMMAND_BYTES {
        return None;
    }
    script::commands(&script.replace("\r\n", "\n"), 0)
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
    fn redirections_are_not_arguments() {
        let commands = parse("echo a 2>/dev/null >> 'my file'").unwrap();
        assert_eq!(commands[0].operands(), ["a"]);
        assert_eq!(commands[0].outputs, ["/dev/null", "my file"]);
    }
}
