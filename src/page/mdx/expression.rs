//! Whether braces hold a JavaScript expression, judged by which token may follow which.
//!
//! Statements and nested JSX are not read. On meeting them the answer is `Unknown`.

use crate::page::jsx::Scanner;
use crate::text::script::is_mark;

pub enum Outcome {
    /// Nothing is wrong up to the closing brace, which ends here.
    Ends(usize),
    Invalid,
    Unknown,
}

/// Words that no expression holds, outside a function and unless they name a property.
#[rustfmt::skip]
const RESERVED: [&str; 32] = [
    "break", "case", "catch", "const", "continue", "debugger", "default", "do", "else", "enum", "export",
    "extends", "finally", "for", "if", "implements", "in", "instanceof", "interface", "let", "package",
    "private", "protected", "public", "return", "static", "switch", "throw", "try", "var", "while", "with",
];

/// Longest first.
#[rustfmt::skip]
const OPERATORS: [&str; 39] = [
    ">>>=", "===", "!==", "**=", "<<=", ">>=", ">>>", "&&=", "||=", "??=", "==", "!=", "<=", ">=", "&&", "||",
    "??", "**", "<<", ">>", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "=>",
    "=", "<", ">", "+", "-", "*", "/", "%", "&", "|",
];

#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Operand,
    /// After an opening bracket or a comma in a list.
    OperandOrCloser,
    Operator,
    /// After a dot.
    Property,
    /// In an object.
    Key,
    AfterKey,
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Parenthesis,
    Bracket,
    Object,
    /// A `?` that waits for its `:`.
    Condition,
}

struct Walk<'a, 's> {
    text: &'a str,
    rest: &'a str,
    open: Vec<Open>,
    scanner: &'s mut Scanner,
}

/// What to expect next, or how the walk ends.
type Step = Result<Expect, Outcome>;

/// Reads the expression whose `{` is at `start`.
pub fn read(text: &str, start: usize, scanner: &mut Scanner) -> Outcome {
    let mut walk = Walk {
        text,
        rest: &text[start + 1..],
        open: Vec::new(),
        scanner,
    };
    let mut expect = Expect::OperandOrCloser;
    loop {
        match walk.step(expect) {
            Ok(next) => expect = next,
            Err(outcome) => {
                walk.scanner.waste(walk.offset() - start);
                return outcome;
            }
        }
    }
}

pub fn starts_name(c: char) -> bool {
    c.is_alphabetic() || matches!(c, '$' | '_')
}

pub fn is_in_name(c: char) -> bool {
    starts_name(c)
        || c.is_numeric()
        || is_mark(c)
        || matches!(c, '\u{200c}' | '\u{200d}' | '·' | '・' | '＿')
}

impl<'a> Walk<'a, '_> {
    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn take(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn take_word(&mut self) -> Option<&'a str> {
        if !self.rest.starts_with(starts_name) {
            return None;
        }
        let after = self.rest.trim_start_matches(is_in_name);
        let word = &self.rest[..self.rest.len() - after.len()];
        self.rest = after;
        Some(word)
    }

    fn skip_space_and_comments(&mut self) -> Result<(), Outcome> {
        loop {
            self.rest = self.rest.trim_start();
            let closer = match self.rest.as_bytes() {
                [b'/', b'*', ..] => "*/",
                [b'/', b'/', ..] => "\n",
                _ => return Ok(()),
            };
            let found =
                self.scanner
                    .find(self.text.as_bytes(), self.offset() + 2, closer.as_bytes());
            self.rest = &self.text[found.ok_or(Outcome::Invalid)? + closer.len()..];
        }
    }

    fn step(&mut self, expect: Expect) -> Step {
        self.skip_space_and_comments()?;
        let may_close = !matches!(expect, Expect::Operand | Expect::Property);
        match expect {
            _ if may_close && self.rest.starts_with([')', ']', '}']) => self.close(),
            Expect::Operand | Expect::OperandOrCloser => self.operand(),
            Expect::Operator => self.operator(),
            Expect::Property => self
                .take_word()
                .map(|_| Expect::Operator)
                .ok_or(Outcome::Invalid),
            Expect::Key => self.key(),
            Expect::AfterKey => self.after_key(),
        }
    }

    fn close(&mut self) -> Step {
        let closer = match self.open.pop() {
            None if self.take("}") => return Err(Outcome::Ends(self.offset())),
            None | Some(Open::Condition) => return Err(Outcome::Invalid),
            Some(Open::Parenthesis) => ")",
            Some(Open::Bracket) => "]",
            Some(Open::Object) => "}",
        };
        if self.take(closer) {
            Ok(Expect::Operator)
        } else {
            Err(Outcome::Invalid)
        }
    }

    fn open_list(&mut self) -> Option<Expect> {
        if self.take("(") {
            self.open.push(Open::Parenthesis);
        } else if self.take("[") {
            self.open.push(Open::Bracket);
        } else {
            return None;
        }
        Some(Expect::OperandOrCloser)
    }

    fn operand(&mut self) -> Step {
        if let Some(word) = self.take_word() {
            return match word {
                "function" | "class" | "async" | "import" | "yield" => Err(Outcome::Unknown),
                "new" | "typeof" | "void" | "delete" | "await" => Ok(Expect::Operand),
                _ if RESERVED.contains(&word) => Err(Outcome::Invalid),
                _ => Ok(Expect::Operator),
            };
        }
        if let Some(expect) = self.open_list() {
            return Ok(expect);
        }
        if self.take("{") {
            self.open.push(Open::Object);
            return Ok(Expect::Key);
        }
        if !self.open.is_empty() && self.take("...") {
            return Ok(Expect::Operand);
        }
        if self.open.last() == Some(&Open::Bracket) && self.take(",") {
            return Ok(Expect::OperandOrCloser);
        }
        match self.rest.as_bytes() {
            [b'!' | b'~' | b'+' | b'-', ..] => {
                self.rest = &self.rest[1..];
                Ok(Expect::Operand)
            }
            [b'<', ..] | [b'\\', b'u', ..] => Err(Outcome::Unknown),
            [b'/', ..]
                if self.rest[1..]
                    .lines()
                    .next()
                    .is_some_and(|line| line.contains('/')) =>
            {
                Err(Outcome::Unknown)
            }
            _ => self.literal().map(|()| Expect::Operator),
        }
    }

    /// A string, a template or a number.
    fn literal(&mut self) -> Result<(), Outcome> {
        let length = match self.rest.as_bytes() {
            bytes @ [b'"' | b'\'' | b'`', ..] => {
                let length = string_length(bytes);
                if length.is_err() {
                    self.scanner.waste(self.rest.len().min(1000));
                }
                length?
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number_length(self.rest),
            _ => return Err(Outcome::Invalid),
        };
        self.rest = &self.rest[length..];
        Ok(())
    }

    fn operator(&mut self) -> Step {
        if let Some(word) = self.take_word() {
            return match word {
                "in" | "instanceof" => Ok(Expect::Operand),
                _ => Err(Outcome::Invalid),
            };
        }
        if let Some(expect) = self.open_list() {
            return Ok(expect);
        }
        if self.rest.starts_with('`') {
            return self.literal().map(|()| Expect::Operator);
        }
        if self.take("++") || self.take("--") {
            return Ok(Expect::Operator);
        }
        if let Some(operator) = OPERATORS.iter().find(|operator| self.take(operator)) {
            self.skip_space_and_comments()?;
            let opens_statements = *operator == "=>" && self.rest.starts_with('{');
            return if opens_statements {
                Err(Outcome::Unknown)
            } else {
                Ok(Expect::Operand)
            };
        }
        self.punctuation()
    }

    fn punctuation(&mut self) -> Step {
        let (expect, length) = match self.rest.as_bytes() {
            [b'?', b'.', b'(' | b'[', ..] => (Expect::Operator, 2),
            [b'?', b'.', next, ..] if !next.is_ascii_digit() => (Expect::Property, 2),
            [b'?', ..] => {
                self.open.push(Open::Condition);
                (Expect::Operand, 1)
            }
            [b':', ..] if self.open.pop() == Some(Open::Condition) => (Expect::Operand, 1),
            [b'.', ..] => (Expect::Property, 1),
            [b'^', ..] => (Expect::Operand, 1),
            [b',', ..] => match self.open.last() {
                None => (Expect::Operand, 1),
                Some(Open::Object) => (Expect::Key, 1),
                Some(Open::Parenthesis | Open::Bracket) => (Expect::OperandOrCloser, 1),
                Some(Open::Condition) => return Err(Outcome::Invalid),
            },
            _ => return Err(Outcome::Invalid),
        };
        self.rest = &self.rest[length..];
        Ok(expect)
    }

    fn key(&mut self) -> Step {
        if self.take("...") {
            return Ok(Expect::Operand);
        }
        match self.take_word() {
            Some("get" | "set" | "async") => Err(Outcome::Unknown),
            Some(_) => Ok(Expect::AfterKey),
            None if self.rest.starts_with(['[', '*']) => Err(Outcome::Unknown),
            None => self.literal().map(|()| Expect::AfterKey),
        }
    }

    fn after_key(&mut self) -> Step {
        if self.take(":") {
            Ok(Expect::Operand)
        } else if self.take(",") {
            Ok(Expect::Key)
        } else if self.rest.starts_with(['(', '=']) {
            Err(Outcome::Unknown)
        } else {
            Err(Outcome::Invalid)
        }
    }
}

/// Of the string or template that opens `bytes`.
fn string_length(bytes: &[u8]) -> Result<usize, Outcome> {
    let quote = bytes[0];
    let mut at = 1;
    loop {
        at += match bytes[at..] {
            [] => return Err(Outcome::Invalid),
            [byte, ..] if byte == quote => return Ok(at + 1),
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            [b'$', b'{', ..] if quote == b'`' => return Err(Outcome::Unknown),
            [b'\n', ..] if quote != b'`' => return Err(Outcome::Invalid),
            _ => 1,
        };
    }
}

/// Of the number that opens `text`. A unit after it, as in `10px`, is left to fail as a word.
fn number_length(text: &str) -> usize {
    let is_digit = |c: char| c.is_ascii_digit() || c == '_';
    let mut rest = text.trim_start_matches(is_digit);
    if let [b'0', b'x' | b'X' | b'o' | b'O' | b'b' | b'B', ..] = text.as_bytes() {
        rest = text[2..].trim_start_matches(|c: char| c.is_ascii_hexdigit() || c == '_');
    } else if let Some(fraction) = rest.strip_prefix('.') {
        rest = fraction.trim_start_matches(is_digit);
    }
    let exponent = rest
        .strip_prefix(['e', 'E'])
        .map(|signed| signed.trim_start_matches(['+', '-']));
    if let Some(exponent) = exponent.filter(|exponent| exponent.starts_with(is_digit)) {
        rest = exponent.trim_start_matches(is_digit);
    }
    text.len() - rest.strip_prefix('n').unwrap_or(rest).len()
}
