//! What opens a line: indentation, list markers, quote marks and fences.

#[derive(Clone, Copy)]
pub struct Indentation {
    /// Where the line's text starts.
    pub end: usize,
    pub columns: usize,
}

pub fn indentation(bytes: &[u8], line_start: usize) -> Indentation {
    let mut end = line_start;
    let mut columns = 0;
    loop {
        match bytes.get(end) {
            Some(b' ') => columns += 1,
            Some(b'\t') => columns += 4 - columns % 4,
            _ => return Indentation { end, columns },
        }
        end += 1;
    }
}

/// The width of a list marker and the spaces after it.
pub fn list_marker(text: &[u8]) -> Option<usize> {
    if text
        .first()
        .is_none_or(|first| !(b'*'..=b'9').contains(first))
    {
        return None;
    }
    let digits = text
        .iter()
        .take(10)
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    let width = match (digits, text.get(digits)?) {
        (0, b'-' | b'*' | b'+') | (1..=9, b'.' | b')') => digits + 1,
        _ => return None,
    };
    match text[width..]
        .iter()
        .take(5)
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count()
    {
        0 => None,
        5 => Some(width + 1),
        spaces => Some(width + spaces),
    }
}

/// The width of the `>` marks that open a line, and their spaces.
pub fn quote_markers(text: &[u8]) -> usize {
    if text.starts_with(b">") {
        text.iter()
            .take_while(|byte| matches!(byte, b'>' | b' '))
            .count()
    } else {
        0
    }
}

/// The backticks or tildes that open a fence.
pub fn fence_opener(text: &[u8]) -> Option<&[u8]> {
    let mark = *text.first().filter(|mark| matches!(mark, b'`' | b'~'))?;
    let (marks, info) = text.split_at(text.iter().take_while(|byte| **byte == mark).count());
    let is_code_span = mark == b'`' && info.contains(&b'`');
    (marks.len() >= 3 && !is_code_span).then_some(marks)
}
