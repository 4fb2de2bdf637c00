//! A tag by the grammar of JSX, which is stricter than HTML's.

use super::expression::{self, Outcome, is_in_name, starts_name};
use super::{Problem, ProblemKind};
use crate::page::html::Tag;
use crate::page::jsx::{Reach, Scanner};

/// Why no tag was read.
pub enum Failure<'a> {
    Invalid(Problem<'a>),
    /// It holds code whose end could not be found.
    Unknown,
}

struct Cursor<'a, 's> {
    text: &'a str,
    start: usize,
    at: usize,
    name: &'a str,
    scanner: &'s mut Scanner,
}

/// Reads the tag at `start`, without keeping its attributes.
pub fn read<'a>(
    text: &'a str,
    start: usize,
    scanner: &mut Scanner,
) -> Result<Tag<'a>, Failure<'a>> {
    if let Some(length) = autolink_length(&text[start..]) {
        return Err(invalid(start, start + length, ProblemKind::Autolink));
    }
    let mut cursor = Cursor {
        text,
        start,
        at: start + 1,
        name: "",
        scanner,
    };
    let closing = cursor.take('/');
    cursor.skip_space();
    if !cursor.rest().starts_with('>') {
        cursor.name = cursor
            .name()
            .ok_or(invalid(start, start + 1, ProblemKind::StrayAngle))?;
    }
    loop {
        let self_closing = cursor.take('/');
        if cursor.take('>') && !(closing && self_closing) {
            return Ok(Tag {
                span: start..cursor.at,
                name: cursor.name,
                closing,
                self_closing,
                attributes: Vec::new(),
            });
        }
        if closing || self_closing {
            return Err(cursor.malformed());
        }
        cursor.attribute()?;
    }
}

fn invalid(start: usize, end: usize, kind: ProblemKind) -> Failure {
    Failure::Invalid(Problem {
        span: start..end,
        kind,
    })
}

/// `<https://a.b>` or `<a@b.c>`.
fn autolink_length(text: &str) -> Option<usize> {
    let is_in_address = |byte: &u8| !byte.is_ascii_whitespace() && !b"<>\"{".contains(byte);
    let length = text
        .bytes()
        .skip(1)
        .take(2000)
        .take_while(is_in_address)
        .count();
    if text.as_bytes().get(1 + length) != Some(&b'>') {
        return None;
    }
    let address = &text[1..=length];
    let is_email = address
        .split_once('@')
        .is_some_and(|(_, host)| host.contains('.'));
    let is_address = address.contains("://") || is_email;
    (is_address && address.starts_with(|c: char| c.is_ascii_alphanumeric())).then_some(length + 2)
}

impl<'a> Cursor<'a, '_> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_space(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    /// Moves past `mark` if it is next, spaces aside.
    fn take(&mut self, mark: char) -> bool {
        self.skip_space();
        let is_next = self.rest().starts_with(mark);
        self.at += usize::from(is_next);
        is_next
    }

    fn malformed(&self) -> Failure<'a> {
        let end = self.text.ceil_char_boundary(self.at + 1);
        invalid(self.start, end, ProblemKind::MalformedTag(self.name))
    }

    /// `a`, `a-b`, `a.b` or `a:b`.
    fn name(&mut self) -> Option<&'a str> {
        let start = self.at;
        if !self.rest().starts_with(starts_name) {
            return None;
        }
        loop {
            let rest = self
                .rest()
                .trim_start_matches(|c| is_in_name(c) || c == '-');
            self.at = self.text.len() - rest.len();
            // Spaces may stand around the dot, so `<a. b>` is a tag.
            let next = rest
                .trim_start()
                .strip_prefix(['.', ':'])
                .map(str::trim_start);
            match next {
                Some(next) if next.starts_with(starts_name) => {
                    self.at = self.text.len() - next.len()
                }
                _ => return Some(&self.text[start..self.at]),
            }
        }
    }

    fn attribute(&mut self) -> Result<(), Failure<'a>> {
        if let Some(inside) = self.rest().strip_prefix('{') {
            // Only a spread may stand here, perhaps after a comment.
            return match inside.trim_start().as_bytes() {
                [b'.', b'.', b'.', ..] | [b'/', b'*' | b'/', ..] => self.skip_code(),
                _ => Err(self.malformed()),
            };
        }
        if self.name().is_none_or(|name| name.contains('.')) {
            return Err(self.malformed());
        }
        if !self.take('=') {
            return Ok(());
        }
        self.skip_space();
        match self.rest().as_bytes() {
            [quote @ (b'"' | b'\''), ..] => {
                let closer = self
                    .scanner
                    .find(self.text.as_bytes(), self.at + 1, &[*quote]);
                self.at = closer.ok_or_else(|| self.malformed())? + 1;
                Ok(())
            }
            [b'{', ..] => self.expression(),
            _ => Err(self.unquoted_value()),
        }
    }

    fn expression(&mut self) -> Result<(), Failure<'a>> {
        if self.rest()[1..].trim_start().starts_with('}') {
            return Err(self.malformed());
        }
        match expression::read(self.text, self.at, self.scanner) {
            Outcome::Ends(end) => self.at = end,
            Outcome::Unknown => self.skip_code()?,
            Outcome::Invalid => {
                return Err(invalid(
                    self.at,
                    self.at + 1,
                    ProblemKind::NotJavaScriptInAttribute,
                ));
            }
        }
        Ok(())
    }

    fn skip_code(&mut self) -> Result<(), Failure<'a>> {
        let end = self
            .scanner
            .expression_end(self.text.as_bytes(), self.at, Reach::Page);
        self.at = end.ok_or(Failure::Unknown)?;
        Ok(())
    }

    fn unquoted_value(&self) -> Failure<'a> {
        let is_in_value = |c: char| c.is_alphanumeric() || "-_./:#%".contains(c);
        let after = self.rest().trim_start_matches(is_in_value);
        let mut end = self.text.len() - after.len();
        if after.starts_with('>') && self.text[..end].ends_with('/') {
            end -= 1;
        }
        let is_attached = self.text[..self.at].ends_with('=');
        if end > self.at && is_attached && after.starts_with([' ', '\t', '\r', '\n', '>']) {
            invalid(self.at, end, ProblemKind::UnquotedValue)
        } else {
            self.malformed()
        }
    }
}
