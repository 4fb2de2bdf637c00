//! Cuts shell text into words and operators, in one pass that never goes back.
//!
//! Each step returns `None` if something is left open or is nested too deeply.

use super::word::{Variable, Word, is_name_character, variable_names};
use crate::limits;

/// Longest first, where one starts with another.
const OPERATORS: [&str; 24] = [
    "\n", ";;&", ";;", ";&", ";", "&&", "&>>", "&>", "&", "||", "|&", "|", "(", ")", "<<<", "<<-",
    "<<", "<&", "<>", "<", ">>", ">&", ">|", ">",
];
const WORD_ENDS: [char; 10] = [' ', '\t', '\n', ';', '&', '|', '(', ')', '<', '>'];

pub enum Token {
    Word(Word),
    Operator(&'static str),
    /// The body, in the place of its `<<TAG`.
    HereDocument(String),
    /// The script of `<(…)` or `>(…)`.
    Process(String),
}

pub fn tokenize(script: &str) -> Option<Vec<Token>> {
    let mut lexer = Lexer {
        rest: script,
        line: 1,
        depth: 0,
    };
    lexer.tokens(Until::End)
}

#[derive(Clone, Copy, PartialEq)]
enum Until {
    End,
    ClosingParenthesis,
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Bare,
    Double,
}

/// A here-document whose body starts on the next line.
struct AwaitedBody {
    token: usize,
    tag: String,
    strips_tabs: bool,
}

struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    depth: usize,
}

impl<'a> Lexer<'a> {
    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.matches('\n').count();
        self.rest = rest;
        taken
    }

    fn next_character(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.advance(character.len_utf8());
        Some(character)
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let is_there = self.rest.starts_with(prefix);
        if is_there {
            self.advance(prefix.len());
        }
        is_there
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()))
    }

    /// What was read since `self.rest` was `start`.
    fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == limits::DATA_DEPTH {
            return None;
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.rest.starts_with('#') {
            self.take_while(|c| c != '\n');
        }
    }

    fn tokens(&mut self, until: Until) -> Option<Vec<Token>> {
        let mut tokens = Vec::new();
        let mut awaited = Vec::new();
        let mut open_parentheses = 0_usize;
        // The patterns of a `case` end in a `)` that nothing opened.
        let mut open_cases = 0_usize;
        loop {
            self.skip_blanks();
            if self.rest.is_empty() {
                let is_whole = until == Until::End && awaited.is_empty();
                return is_whole.then_some(tokens);
            }
            let mut token = self.token()?;
            let starts_command = !matches!(tokens.last(), Some(Token::Word(_)));
            match &token {
                Token::Word(word) if starts_command && word.written == "case" => open_cases += 1,
                Token::Word(word) if starts_command && word.written == "esac" => {
                    open_cases = open_cases.saturating_sub(1);
                }
                Token::Operator("(") => open_parentheses += 1,
                Token::Operator(")") if open_parentheses > 0 => open_parentheses -= 1,
                Token::Operator(")") if open_cases == 0 && until == Until::ClosingParenthesis => {
                    return awaited.is_empty().then_some(tokens);
                }
                Token::Operator(operator @ ("<<" | "<<-")) => {
                    awaited.push(AwaitedBody {
                        token: tokens.len(),
                        tag: self.tag()?,
                        strips_tabs: *operator == "<<-",
                    });
                    token = Token::HereDocument(String::new());
                }
                Token::Operator("\n") => {
                    for body in awaited.drain(..) {
                        tokens[body.token] = Token::HereDocument(self.body(&body, until)?);
                    }
                }
                _ => {}
            }
            tokens.push(token);
        }
    }

    fn token(&mut self) -> Option<Token> {
        // The `2` of `2>` is no word.
        let after_digits = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        if after_digits.starts_with(['<', '>']) {
            self.rest = after_digits;
        }
        if self.eat("<(") || self.eat(">(") {
            return Some(Token::Process(self.parenthesized_script()?));
        }
        if !self.rest.starts_with("((")
            && let Some(operator) = OPERATORS.into_iter().find(|operator| self.eat(operator))
        {
            return Some(Token::Operator(operator));
        }
        Some(Token::Word(self.word()?))
    }

    fn tag(&mut self) -> Option<String> {
        self.skip_blanks();
        let word = self.word()?;
        if word.written.is_empty() {
            return None;
        }
        Some(word.text)
    }

    fn body(&mut self, awaited: &AwaitedBody, until: Until) -> Option<String> {
        let mut body = String::new();
        while !self.rest.is_empty() {
            if awaited.strips_tabs {
                self.take_while(|c| c == '\t');
            }
            let line = self.rest.split('\n').next()?;
            let after_tag = line.strip_prefix(&awaited.tag);
            // Bash lets a substitution close on the tag's line.
            if until == Until::ClosingParenthesis && after_tag.is_some_and(|s| s.starts_with(')')) {
                self.advance(awaited.tag.len());
                return Some(body);
            }
            self.advance(line.len());
            self.eat("\n");
            if after_tag == Some("") {
                return Some(body);
            }
            body.push_str(line);
            body.push('\n');
        }
        None
    }

    /// Reads past the `)`, and returns what stands before it.
    fn parenthesized_script(&mut self) -> Option<String> {
        let start = self.rest;
        self.nested(|lexer| lexer.tokens(Until::ClosingParenthesis))?;
        Some(self.since(start).strip_suffix(')')?.to_owned())
    }

    fn word(&mut self) -> Option<Word> {
        let start = self.rest;
        let mut word = Word {
            line: self.line,
            ..Word::default()
        };
        loop {
            // Arithmetic, as in `((a < b))`, or a pattern, as in `!(a|b)`.
            let so_far = self.since(start);
            let opens_group = so_far.is_empty() && self.rest.starts_with("((")
                || so_far.ends_with(['@', '!', '?', '+', '*']) && self.rest.starts_with('(');
            if opens_group {
                let group = self.group('(', ')', &mut word.substitutions)?;
                word.text.push_str(group);
            } else if self.rest.is_empty() || self.rest.starts_with(WORD_ENDS) {
                word.written = so_far.to_owned();
                return Some(word);
            } else {
                self.bare_piece(&mut word)?;
            }
        }
    }

    /// One character, escape, quoted string or expansion.
    fn bare_piece(&mut self, word: &mut Word) -> Option<()> {
        if self.eat("\\") {
            word.text
                .extend(self.next_character().filter(|c| *c != '\n'));
        } else if self.eat("'") {
            word.text.push_str(self.take_while(|c| c != '\''));
            self.next_character()?;
        } else if self.eat("$'") {
            word.text.push_str(&self.escaped_until('\'')?);
        } else if self.eat("\"") {
            self.double_quoted(word)?;
        } else {
            self.expansion_or_character(word, Quoting::Bare)?;
        }
        Some(())
    }

    fn double_quoted(&mut self, word: &mut Word) -> Option<()> {
        while !self.eat("\"") {
            if !self.eat("\\") {
                self.expansion_or_character(word, Quoting::Double)?;
                continue;
            }
            match self.next_character()? {
                '\n' => {}
                escaped @ ('"' | '\\' | '$' | '`') => word.text.push(escaped),
                other => word.text.extend(['\\', other]),
            }
        }
        Some(())
    }

    /// Reads past `closer`, which a backslash escapes.
    fn escaped_until(&mut self, closer: char) -> Option<String> {
        let mut text = String::new();
        loop {
            match self.next_character()? {
                '\\' => match self.next_character()? {
                    escaped if escaped == closer || escaped == '\\' => text.push(escaped),
                    other => text.extend(['\\', other]),
                },
                character if character == closer => return Some(text),
                character => text.push(character),
            }
        }
    }

    fn expansion_or_character(&mut self, word: &mut Word, quoting: Quoting) -> Option<()> {
        let start = self.rest;
        match self.next_character()? {
            '`' => word.substitutions.push(self.escaped_until('`')?),
            '$' if self.rest.starts_with("((") => {
                self.group('(', ')', &mut word.substitutions)?;
            }
            '$' if self.eat("(") => word.substitutions.push(self.parenthesized_script()?),
            '$' => {
                if self.rest.starts_with('{') {
                    self.group('{', '}', &mut word.substitutions)?;
                } else {
                    self.take_while(is_name_character);
                }
                let written = self.since(start);
                if let Some(name) = variable_names(written).next() {
                    word.variables.push(Variable {
                        name: name.to_owned(),
                        is_quoted: quoting == Quoting::Double,
                        has_default: written.contains(['-', '=', '+']),
                    });
                }
            }
            _ => {}
        }
        word.text.push_str(self.since(start));
        Some(())
    }

    /// Reads from an opening bracket to its partner. What they hold is no script, but may hold some.
    fn group(&mut self, opener: char, closer: char, scripts: &mut Vec<String>) -> Option<&'a str> {
        let start = self.rest;
        self.next_character()?;
        self.nested(|lexer| {
            let mut inside = Word::default();
            while !lexer.rest.starts_with(closer) {
                // `${a:-{}` ends at the first brace, while parentheses pair up.
                if opener == '(' && lexer.rest.starts_with(opener) {
                    lexer.group(opener, closer, scripts)?;
                } else {
                    lexer.bare_piece(&mut inside)?;
                }
            }
            scripts.append(&mut inside.substitutions);
            lexer.next_character()
        })?;
        Some(self.since(start))
    }
}
