//! Gathers tokens into commands, and reads the scripts inside them.

use std::iter::Peekable;
use std::{fmt, mem, vec};

use super::command::{Command, SHELLS};
use super::powershell;
use super::tokens::{Token, tokenize};
use super::word::Word;
use crate::limits;

/// Scripts inside scripts. Each level reads its text again.
const DEEPEST: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dialect {
    Posix,
    PowerShell,
}

#[derive(Debug, PartialEq)]
pub enum Unreadable {
    TooLong,
    TooDeep,
    Unclosed,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong => write!(
                formatter,
                "it is longer than {} bytes",
                limits::SHELL_COMMAND_BYTES
            ),
            Self::TooDeep => write!(
                formatter,
                "it nests scripts more than {DEEPEST} levels deep"
            ),
            Self::Unclosed => write!(
                formatter,
                "a quote, bracket or here-document is left open, or is nested more than {} levels deep",
                limits::DATA_DEPTH
            ),
        }
    }
}

pub fn commands(script: &str, dialect: Dialect, depth: usize) -> Result<Vec<Command>, Unreadable> {
    if depth > DEEPEST {
        return Err(Unreadable::TooDeep);
    }
    let tokens = match dialect {
        Dialect::Posix => tokenize(script),
        Dialect::PowerShell => tokenize(&powershell::respelled(script)),
    };
    let mut parser = Parser {
        tokens: tokens.ok_or(Unreadable::Unclosed)?.into_iter().peekable(),
        dialect,
        depth,
        is_too_deep: false,
        finished: Vec::new(),
        current: Command::default(),
    };
    while let Some(token) = parser.tokens.next() {
        parser.read(token);
    }
    parser.finish_command();
    if parser.is_too_deep {
        return Err(Unreadable::TooDeep);
    }
    Ok(parser.finished)
}

struct Parser {
    tokens: Peekable<vec::IntoIter<Token>>,
    dialect: Dialect,
    depth: usize,
    is_too_deep: bool,
    finished: Vec<Command>,
    current: Command,
}

impl Parser {
    fn read(&mut self, token: Token) {
        match token {
            Token::Word(word) if word.written == "in" && self.is_after_case_subject() => {
                self.finish_command();
                self.skip_patterns();
            }
            Token::Word(word) => {
                self.read_substitutions(&word);
                self.current.words.push(word.text.clone());
                self.current.written.push(word);
            }
            Token::HereDocument(body) => {
                if SHELLS.contains(&self.current.program()) {
                    self.read_given(&body);
                }
            }
            Token::Process(script) => self.read_inner(&script, self.dialect),
            // The operators of a test, and the items of an array, are no commands.
            Token::Operator(operator) if operator != "\n" && self.is_in_test() => {}
            Token::Operator("(") if self.is_after_equals_sign() => self.read_array(),
            Token::Operator(operator) if operator.contains(['<', '>']) => self.redirect(operator),
            Token::Operator(operator) => self.separate(operator),
        }
    }

    fn is_after_case_subject(&self) -> bool {
        matches!(self.current.words.as_slice(), [.., keyword, _] if keyword == "case")
    }

    fn is_after_equals_sign(&self) -> bool {
        let last = self.current.written.last();
        last.is_some_and(|word| word.written.ends_with('='))
    }

    /// Between `[[` and `]]`, which keywords may precede and redirections follow.
    fn is_in_test(&self) -> bool {
        let words = &self.current.written;
        words.iter().take(3).any(|word| word.written == "[[")
            && words.iter().rev().take(3).all(|word| word.written != "]]")
    }

    fn read_inner(&mut self, script: &str, dialect: Dialect) {
        match commands(script, dialect, self.depth + 1) {
            Ok(inner) => self.current.inner.extend(inner),
            Err(Unreadable::TooDeep) => self.is_too_deep = true,
            // The inner shell refuses it too, and the outer script goes on.
            Err(_) => {}
        }
    }

    /// Reads a script that the current command is given to run.
    fn read_given(&mut self, script: &str) {
        let dialect = if self.current.is_powershell() {
            Dialect::PowerShell
        } else {
            Dialect::Posix
        };
        self.read_inner(script, dialect);
    }

    fn read_substitutions(&mut self, word: &Word) {
        for script in &word.substitutions {
            self.read_inner(script, self.dialect);
        }
    }

    fn read_array(&mut self) {
        while let Some(token) = self.tokens.next() {
            match token {
                Token::Operator(")") => return,
                Token::Word(item) => self.read_substitutions(&item),
                _ => {}
            }
        }
    }

    /// Passes the patterns of one branch of a `case`.
    fn skip_patterns(&mut self) {
        self.tokens.find(|token| match token {
            Token::Word(word) => word.written == "esac",
            other => matches!(other, Token::Operator(")")),
        });
    }

    fn redirect(&mut self, operator: &str) {
        let next_word = self.tokens.next_if(|next| matches!(next, Token::Word(_)));
        let Some(Token::Word(file)) = next_word else {
            return;
        };
        // `2>&1` names a descriptor, and no file.
        if operator.ends_with('&') && file.text.chars().all(|c| c.is_ascii_digit() || c == '-') {
            return;
        }
        self.read_substitutions(&file);
        if operator.contains('>') {
            self.current.outputs.push(file.text.clone());
        } else {
            self.current.inputs.push(file.text.clone());
        }
        self.current.written.push(file);
    }

    fn separate(&mut self, operator: &str) {
        self.finish_command();
        let next = &mut self.current;
        match operator {
            "|" | "|&" => next.is_piped = true,
            "(" => next.subshells_opened += 1,
            ")" if next.subshells_opened > 0 => next.subshells_opened -= 1,
            ")" => next.subshells_closed += 1,
            ";;" | ";&" | ";;&" => self.skip_patterns(),
            _ => {}
        }
    }

    fn finish_command(&mut self) {
        let Some(first) = self.current.written.first() else {
            return;
        };
        self.current.line = first.line;
        self.current.drop_prefixes();
        if let Some(script) = self.current.script_argument() {
            self.read_given(&script);
        }
        if self.dialect == Dialect::PowerShell {
            powershell::translate(&mut self.current);
        }
        self.finished.push(mem::take(&mut self.current));
    }
}
