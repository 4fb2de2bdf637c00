//! Gathers tokens into commands, and reads the scripts inside them.

use std::iter::Peekable;
use std::{mem, vec};

use super::command::{Command, SHELLS};
use super::tokens::{Token, tokenize};
use super::word::Word;

/// Scripts inside scripts. Each level reads its text again.
const DEEPEST: usize = 6;

pub fn commands(script: &str, depth: usize) -> Option<Vec<Command>> {
    if depth > DEEPEST {
        return None;
    }
    let mut parser = Parser {
        tokens: tokenize(script)?.into_iter().peekable(),
        depth,
        finished: Vec::new(),
        current: Command::default(),
    };
    while let Some(token) = parser.tokens.next() {
        parser.read(token);
    }
    parser.finish_command();
    Some(parser.finished)
}

struct Parser {
    tokens: Peekable<vec::IntoIter<Token>>,
    depth: usize,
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
                    self.read_inner(&body);
                }
            }
            Token::Process(script) => self.read_inner(&script),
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

    fn read_inner(&mut self, script: &str) {
        let inner = commands(script, self.depth + 1).unwrap_or_default();
        self.current.inner.extend(inner);
    }

    fn read_substitutions(&mut self, word: &Word) {
        for script in &word.substitutions {
            self.read_inner(script);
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
            self.read_inner(&script);
        }
        self.finished.push(mem::take(&mut self.current));
    }
}
