//! Reads a flowchart far enough to find its nodes and labels.
//!
//! The grammar is <https://github.com/mermaid-js/mermaid/blob/develop/packages/mermaid/src/diagrams/flowchart/parser/flow.jison>.

use crate::finding::{Fault, Fix, Safety};
use crate::text::{Edit, Span, quoted};

/// The longest opener comes first.
const SHAPES: [(&str, &str); 10] = [
    ("(((", ")))"),
    ("([", "])"),
    ("[[", "]]"),
    ("[(", ")]"),
    ("((", "))"),
    ("{{", "}}"),
    ("[", "]"),
    ("(", ")"),
    ("{", "}"),
    ("|", "|"),
];
/// Each opens a label that is written on an edge, and the second ends it.
const EDGE_TEXTS: [(&str, &str); 3] = [("--", "--"), ("==", "=="), ("-.", ".-")];
/// The rest of such a statement has no nodes.
const SETTINGS: [&str; 8] = [
    "style",
    "classDef",
    "class",
    "click",
    "linkStyle",
    "direction",
    "accTitle",
    "accDescr",
];
const BRACKETS: [char; 6] = ['(', ')', '[', ']', '{', '}'];

struct Reader<'a> {
    text: &'a str,
    at: usize,
    /// Of `text` in its page.
    start: usize,
    faults: Vec<Fault>,
}

pub fn faults(text: &str, start: usize) -> Vec<Fault> {
    const LONGEST: usize = 50_000;
    let mut reader = Reader {
        text,
        at: 0,
        start,
        faults: Vec::new(),
    };
    while reader.at < text.len()
        && text.len() <= LONGEST
        && !text[reader.at..].trim_start().starts_with("accDescr {")
    {
        reader.statement();
    }
    reader.faults
}

fn is_in_id(c: char) -> bool {
    c.is_alphanumeric() || "_.".contains(c)
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    fn skip_past(&mut self, closer: &str) {
        self.at = self
            .rest()
            .find(closer)
            .map_or(self.text.len(), |length| self.at + length + closer.len());
    }

    fn report(&mut self, span: Span, subject: &str, message: String, help: &str) {
        self.faults.push(Fault::new(
            self.start + span.start..self.start + span.end,
            subject,
            message,
            help,
        ));
    }

    fn statement(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
        let line = self.line().trim_end();
        let word = line.split([' ', '\t', ';', ':']).next().unwrap_or_default();
        if line.starts_with("%%{") {
            return self.skip_past("}%%");
        } else if line.starts_with("%%")
            || SETTINGS.contains(&word)
            || word == "end" && !line.contains(['-', '=', '[', '('])
        {
            return self.skip_past("\n");
        } else if word == "subgraph" {
            self.at += word.len();
            if !self.subgraph_title() {
                return self.skip_past("\n");
            }
        }
        while let Some(c) = self.rest().chars().next() {
            if matches!(c, '\n' | ';') {
                self.at += 1;
                return;
            }
            self.token(c);
        }
    }

    /// Whether the rest of the line is an id with a label, to be read as a node is.
    fn subgraph_title(&mut self) -> bool {
        let line = self.line();
        let title = line.trim();
        let start = self.at + line.len() - line.trim_start().len();
        let span = start..start + title.len();
        match title
            .find(['[', '(', '{', '"'])
            .map(|at| (at, title.as_bytes()[at]))
        {
            Some((0, b'[')) => {
                let help = "put an id before the bracket, as in `subgraph one [\"Title\"]`";
                self.report(span, "subgraph", "this subgraph has no id".to_owned(), help);
            }
            Some((_, b'[')) => return true,
            Some((_, b'(' | b'{')) if !title.contains(['"', ';', '[']) => self.report_label(span),
            _ => {}
        }
        false
    }

    fn token(&mut self, c: char) {
        let rest = self.rest();
        let edge_text = EDGE_TEXTS.into_iter().find(|(opener, _)| {
            let follows_edge = self.text[..self.at].ends_with(['-', '=', '.']);
            !follows_edge
                && rest
                    .strip_prefix(opener)
                    .is_some_and(|after| !after.starts_with(['-', '=', '.', '>', 'x', 'o']))
        });
        if rest.starts_with("%%") {
            self.at += self.line().len();
        } else if c == '"' {
            self.at += 1;
            self.skip_past("\"");
        } else if let Some((opener, closer)) = edge_text {
            self.at += opener.len();
            if self.rest().trim_start().starts_with('"') {
                self.skip_past("\"");
                self.skip_past("\"");
            }
            self.skip_past(closer);
        } else if rest.starts_with("[/")
            || rest.starts_with("[\\")
            || c == '>' && self.text[..self.at].ends_with(char::is_alphanumeric)
        {
            // These shapes have rules of their own.
            self.at += self.line().len();
        } else if let Some((opener, closer)) = SHAPES
            .into_iter()
            .find(|(opener, _)| rest.starts_with(opener))
        {
            self.at += opener.len();
            self.label(closer);
        } else if is_in_id(c) {
            self.id();
        } else {
            self.at += c.len_utf8();
        }
    }

    fn id(&mut self) {
        let (start, rest) = (self.at, self.rest());
        let id = &rest[..rest.find(|c| !is_in_id(c)).unwrap_or(rest.len())];
        self.at += id.len();
        let before = &self.text[..start];
        let stands_alone = before.is_empty()
            || before.ends_with([' ', '\t', '\n', ';', '|'])
            || before.ends_with("->");
        if matches!(id, "graph" | "end") && stands_alone {
            let message = format!(
                "{} is a keyword of Mermaid, and cannot name a node",
                quoted(id)
            );
            self.report(
                start..self.at,
                id,
                message,
                "give the node another id, and keep the word as its label",
            );
        }
    }

    fn label(&mut self, closer: &str) {
        if self.rest().trim_start().starts_with('"') {
            self.skip_past("\"");
            self.skip_past("\"");
            return self.skip_past(closer);
        }
        let line = self.line();
        let mut depth = 0_usize;
        for (at, c) in line.char_indices() {
            if depth == 0 && line[at..].starts_with(closer) {
                let label = &line[..at];
                // Mermaid turns the quotes of HTML attributes into single ones.
                if label.contains(BRACKETS) || label.contains('"') && !label.contains("=\"") {
                    self.report_label(self.at..self.at + at);
                }
                self.at += at + closer.len();
                return;
            }
            match c {
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        self.skip_past(closer);
    }

    fn report_label(&mut self, span: Span) {
        let label = &self.text[span.clone()];
        // After a quote, a backtick would open a Markdown string.
        let text = format!("\"{}\"", label.replace('"', "#quot;").replace('`', "#96;"));
        // Brackets that do not pair may have taken in an edge and the next node.
        let is_one_label = !["--", "==", "-."].iter().any(|edge| label.contains(edge));
        let span = self.start + span.start..self.start + span.end;
        let message = format!(
            "the label {} has brackets or quotes, which Mermaid reads as syntax",
            quoted(label)
        );
        let fault = Fault::new(
            span.clone(),
            "label",
            message,
            "put the label in double quotes",
        );
        self.faults.push(if is_one_label {
            fault.with_fix(Fix::writing(Safety::Certain, Edit { span, text }))
        } else {
            fault
        });
    }
}
