//! Splits shell text into commands, so that quoted text is no command. Nothing is run or expanded.

use brush_parser::word::{self, WordPiece, WordPieceWithSource};
use brush_parser::{ParserOptions, Token};

use crate::limits;
use crate::text::path;

pub const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh"];

/// Words that run the command after them, each with its options that take a value.
const WRAPPERS: [(&str, &[&str]); 10] = [
    ("sudo", &["-u", "-g"]),
    ("env", &["-u", "-C"]),
    ("command", &[]),
    ("exec", &[]),
    ("time", &[]),
    ("nohup", &[]),
    ("nice", &["-n"]),
    ("timeout", &["-k", "-s"]),
    ("xargs", &["-n", "-I", "-P", "-L"]),
    ("builtin", &[]),
];
const KEYWORDS: [&str; 9] = [
    "if", "then", "elif", "else", "while", "until", "do", "!", "{",
];
/// The library's parsers recurse, and one backtracks, on each level.
const DEEPEST: usize = 6;

#[derive(Debug, Default)]
pub struct Command {
    /// The program and its arguments, unquoted, after any assignments and wrappers such as `sudo`.
    pub words: Vec<String>,
    /// Every word with its quotes, assignments and redirections included.
    pub written: Vec<String>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// The command before it is piped into it.
    pub is_piped: bool,
    /// The commands that `$(…)`, `<(…)`, `sh -c` or `eval` give it.
    pub inner: Vec<Command>,
    /// How many subshells close, and how many then open, since the command before it.
    pub subshells: (usize, usize),
    /// Counted from 1.
    pub line: usize,
}

impl Command {
    /// The program's name, without its folder.
    pub fn program(&self) -> &str {
        self.names().next().unwrap_or_default()
    }

    /// Each word as the name of a program, for finding one behind a runner such as `uvx`.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.words
            .iter()
            .map(|word| path::file_name(word).trim_end_matches(".exe"))
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }

    /// The arguments that are not options.
    pub fn operands(&self) -> Vec<&str> {
        let mut parts = self.arguments().splitn(2, |word| word == "--");
        let before = parts
            .next()
            .unwrap_or_default()
            .iter()
            .filter(|word| !word.starts_with('-'));
        before
            .chain(parts.next().unwrap_or_default())
            .map(String::as_str)
            .collect()
    }

    pub fn has_option(&self, letters: &str, long: &str) -> bool {
        let matches = |word: &String| match word.strip_prefix("--") {
            Some(name) => name.split('=').next() == Some(long),
            None => word
                .strip_prefix('-')
                .is_some_and(|short| short.contains(|c| letters.contains(c))),
        };
        self.arguments()
            .iter()
            .take_while(|word| *word != "--")
            .any(matches)
    }
}

/// Each command, after the commands inside it.
pub fn flattened(commands: &[Command]) -> Vec<&Command> {
    commands
        .iter()
        .flat_map(|command| flattened(&command.inner).into_iter().chain([command]))
        .collect()
}

/// `None` if the text is not valid shell, or is past a limit.
pub fn parse(script: &str) -> Option<Vec<Command>> {
    parse_within(&script.replace("\r\n", "\n"), 0)
}

fn nesting(text: &str) -> usize {
    let depths = text.bytes().scan(0_usize, |depth, byte| {
        *depth = match byte {
            b'(' | b'{' | b'[' => *depth + 1,
            b')' | b'}' | b']' => depth.saturating_sub(1),
            _ => *depth,
        };
        Some(*depth)
    });
    depths.max().unwrap_or_default()
}

fn parse_within(script: &str, depth: usize) -> Option<Vec<Command>> {
    if script.len() > limits::SHELL_COMMAND_BYTES
        || depth > DEEPEST
        || nesting(script) > limits::DATA_DEPTH
    {
        return None;
    }
    // The library panics on a here-document whose tag is missing or unclosed.
    let tokenize =
        || brush_parser::uncached_tokenize_str(&format!("{script}\n"), &Default::default()).ok();
    let mut tokens = std::panic::catch_unwind(tokenize)
        .ok()??
        .into_iter()
        .peekable();
    let (mut commands, mut current) = (Vec::new(), Command::default());
    while let Some(token) = tokens.next() {
        let mut next_word = || {
            tokens
                .next_if(|next| matches!(next, Token::Word(..)))
                .map(|word| word.to_str().to_owned())
        };
        match token {
            Token::Word(word, _)
                if word == "in"
                    && current
                        .words
                        .iter()
                        .rev()
                        .nth(1)
                        .is_some_and(|word| word == "case") =>
            {
                commands.push(finish(std::mem::take(&mut current), depth));
                skip_patterns(&mut tokens);
            }
            // The operators of a test, and the items of an array, are no commands.
            Token::Operator(operator, _) if operator != "\n" && is_in_test(&current) => {}
            Token::Operator(operator, _)
                if operator == "("
                    && current
                        .written
                        .last()
                        .is_some_and(|word| word.ends_with('=')) =>
            {
                let items = tokens
                    .by_ref()
                    .map(|token| token.to_str().to_owned())
                    .take_while(|text| text != ")");
                current
                    .inner
                    .extend(items.flat_map(|item| substitutions(&item, depth)));
            }
            Token::Word(word, place) => {
                current.line = if current.written.is_empty() {
                    place.start.line
                } else {
                    current.line
                };
                current.inner.extend(substitutions(&word, depth));
                current.words.push(unquoted(&word));
                current.written.push(word);
            }
            Token::Operator(operator, _) if matches!(operator.as_str(), "<<" | "<<-") => {
                // The tag, the body and the closing tag. The body is a script only to a shell.
                let body = [next_word(), next_word(), next_word()][1]
                    .take()
                    .filter(|_| SHELLS.contains(&current.program()));
                current.inner.extend(
                    body.and_then(|body| parse_within(&body, depth + 1))
                        .unwrap_or_default(),
                );
            }
            Token::Operator(operator, _) if operator.contains(['<', '>']) => {
                // The `2` of `2>`.
                current
                    .words
                    .pop_if(|word| matches!(word.as_str(), "1" | "2"));
                if let Some(file) = next_word() {
                    if operator.contains('>') {
                        &mut current.outputs
                    } else {
                        &mut current.inputs
                    }
                    .push(unquoted(&file));
                    current.written.push(file);
                } else if tokens.next_if(|next| next.to_str() == "(").is_some() {
                    let inside: Vec<String> = tokens
                        .by_ref()
                        .map(|token| token.to_str().to_owned())
                        .take_while(|text| text != ")")
                        .collect();
                    current
                        .inner
                        .extend(parse_within(&inside.join(" "), depth + 1).unwrap_or_default());
                }
            }
            Token::Operator(operator, _) => {
                let is_piped = matches!(operator.as_str(), "|" | "|&")
                    || current.written.is_empty() && current.is_piped;
                let (closed, opened) = if current.written.is_empty() {
                    current.subshells
                } else {
                    (0, 0)
                };
                let subshells = match operator.as_str() {
                    "(" => (closed, opened + 1),
                    ")" if opened > 0 => (closed, opened - 1),
                    ")" => (closed + 1, 0),
                    _ => (closed, opened),
                };
                if matches!(operator.as_str(), ";;" | ";&" | ";;&") {
                    skip_patterns(&mut tokens);
                }
                let finished = std::mem::replace(
                    &mut current,
                    Command {
                        is_piped,
                        subshells,
                        ..Command::default()
                    },
                );
                commands.extend((!finished.written.is_empty()).then(|| finish(finished, depth)));
            }
        }
    }
    Some(commands)
}

/// Passes the patterns of one branch of a `case`.
fn skip_patterns(tokens: &mut impl Iterator<Item = Token>) {
    tokens.find(|token| matches!(token.to_str(), ")" | "esac"));
}

fn is_in_test(command: &Command) -> bool {
    command.written.iter().take(3).any(|word| word == "[[")
        && command
            .written
            .iter()
            .rev()
            .take(3)
            .all(|word| word != "]]")
}

pub fn unquoted(word: &str) -> String {
    shlex::split(word)
        .filter(|parts| parts.len() == 1)
        .and_then(|mut parts| parts.pop())
        .unwrap_or_else(|| brush_parser::unquote_str(word))
}

/// The name that a word such as `A=1` assigns.
pub fn assigned_name(word: &str) -> Option<&str> {
    word.split_once('=')
        .map(|(name, _)| name)
        .filter(|name| is_variable_name(name))
}

pub fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn finish(mut command: Command, depth: usize) -> Command {
    let words = &command.words;
    let mut start = 0;
    while let Some(word) = words.get(start) {
        let wrapper = WRAPPERS
            .iter()
            .find(|(name, _)| *name == path::file_name(word));
        // `command -v curl` only asks where a program is.
        let only_asks = word == "command"
            && words
                .get(start + 1)
                .is_some_and(|option| option.eq_ignore_ascii_case("-v"));
        if only_asks
            || wrapper.is_none()
                && assigned_name(word).is_none()
                && !KEYWORDS.contains(&word.as_str())
        {
            break;
        }
        start += 1;
        while let (Some((_, valued)), Some(option)) = (
            wrapper,
            words
                .get(start)
                .filter(|word| word.starts_with(|c: char| c == '-' || c.is_ascii_digit())),
        ) {
            start += 1 + usize::from(valued.contains(&option.as_str()));
        }
    }
    command.words.drain(..start.min(command.words.len()));
    let script = match command.program() {
        "eval" => Some(command.arguments().join(" ")),
        program if SHELLS.contains(&program) && command.has_option("c", "command") => command
            .arguments()
            .iter()
            .skip_while(|word| !(word.starts_with('-') && word.contains('c')))
            .nth(1)
            .cloned(),
        _ => None,
    };
    command.inner.extend(
        script
            .and_then(|script| parse_within(&script, depth + 1))
            .unwrap_or_default(),
    );
    command
}

fn pieces(word: &str) -> Vec<WordPieceWithSource> {
    let is_worth_parsing = word.contains(['$', '`']) && nesting(word) <= DEEPEST;
    is_worth_parsing
        .then(|| word::parse(word, &ParserOptions::default()).ok())
        .flatten()
        .unwrap_or_default()
}

fn substitutions(word: &str, depth: usize) -> Vec<Command> {
    let unwrapped = pieces(word).into_iter().flat_map(|part| match part.piece {
        WordPiece::DoubleQuotedSequence(inner) => inner,
        _ => vec![part],
    });
    let scripts = unwrapped.filter_map(|part| match part.piece {
        WordPiece::CommandSubstitution(script)
        | WordPiece::BackquotedCommandSubstitution(script) => parse_within(&script, depth + 1),
        _ => None,
    });
    scripts.flatten().collect()
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub is_quoted: bool,
    /// Written `${NAME:-default}`, so its author expects it to be unset at times.
    pub has_default: bool,
}

/// The variables that the shell would expand in a word as written.
pub fn variables(word: &str) -> Vec<Variable<'_>> {
    let parts = pieces(word).into_iter().flat_map(|part| match part.piece {
        WordPiece::DoubleQuotedSequence(inner) => {
            inner.into_iter().map(|part| (part, true)).collect()
        }
        _ => vec![(part, false)],
    });
    let expansions =
        parts.filter(|(part, _)| matches!(part.piece, WordPiece::ParameterExpansion(_)));
    let found = expansions.filter_map(|(part, is_quoted)| {
        let text = word.get(part.start_index..part.end_index)?;
        Some(Variable {
            name: variable_names(text).next()?,
            is_quoted,
            has_default: text.contains(['-', '=', '+']),
        })
    });
    found.collect()
}

/// The name after each `$` or `${`, in text that has no quoting.
pub fn variable_names(text: &str) -> impl Iterator<Item = &str> {
    let names = text.split('$').skip(1).filter_map(|rest| {
        rest.trim_start_matches('{')
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .next()
    });
    names.filter(|name| is_variable_name(name))
}

/// Replaces a leading `$NAME` or `${NAME}` with its value.
pub fn with_variable(word: &str, name: &str, value: &str) -> Option<String> {
    let rest = word
        .strip_prefix(&format!("${{{name}}}"))
        .or_else(|| word.strip_prefix(&format!("${name}")))?;
    (rest.is_empty() || rest.starts_with('/')).then(|| format!("{value}{rest}"))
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
    }

    #[test]
    fn wrappers_and_substitutions_are_seen_through() {
        assert_eq!(
            programs("A=1 sudo -u me timeout 5 /bin/rm x && bash -lc 'curl y'"),
            ["rm", "curl", "bash"]
        );
        assert_eq!(
            programs("if true; then echo \"$(wget z)\"; fi; sh <(nc a)"),
            ["true", "wget", "echo", "fi", "nc", "sh"]
        );
    }

    #[test]
    fn patterns_tests_and_arrays_are_no_commands() {
        assert_eq!(
            programs("case $a in curl|sh) one;; (b/c) two;; esac; three"),
            ["case", "one", "two", "three"]
        );
        assert_eq!(
            programs("[[ $a =~ ^(curl|sh) && $b ]] && one; list=(a/b $(two))"),
            ["[[", "one", "two", ""]
        );
    }

    #[test]
    fn a_here_document_without_a_tag_is_no_shell() {
        assert!(
            ["$(<<\t\n)", "<<\u{c}<$[$(\u{14})", "$(<< )$("]
                .iter()
                .all(|script| parse(script).is_none())
        );
    }

    #[test]
    fn redirections_are_not_arguments() {
        let commands = parse("echo a 2>/dev/null >> 'my file'").unwrap();
        assert_eq!(
            (commands[0].operands(), commands[0].outputs.join(",")),
            (vec!["a"], "/dev/null,my file".to_owned())
        );
    }
}
