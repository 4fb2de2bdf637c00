//! `mdx-syntax`: words and fixes for the problems that `page::mdx` found.

use super::PageInput;
use crate::finding::{Fault, Fix, Rule, Safety, Severity};
use crate::page::mdx::{self, Problem, ProblemKind};
use crate::text::{Edit, Span, quoted, shorten};

pub const RULE: Rule = Rule {
    name: "mdx-syntax",
    severity: Severity::High,
    summary: "The page will not compile as MDX",
    explanation: "In MDX, `<` opens a JSX tag and `{` opens JavaScript, and one that is neither stops the site's build. \
        Every element must close, in the paragraph or list item that it opens in. \
        It blocks where the site is known to compile the page, and warns in any other `.mdx` file. What a site adds passes: comments, `{#id}` and math. \
        Functions and JSX inside an expression are not judged.",
    example: &[
        ("docs.json", "{ \"navigation\": { \"pages\": [\"a\"] } }\n"),
        ("a.mdx", "Versions <2.1 lack it.\n"),
    ],
    repaired: &[("a.mdx", "Versions \\<2.1 lack it.\n")],
};

/// HTML closes these by itself, and JSX does not.
#[rustfmt::skip]
const VOID_ELEMENTS: [&str; 13] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr",
];

pub fn check(input: &PageInput) -> Vec<Fault> {
    let source = input.page.source;
    let fault = |Problem { span, kind }| {
        let written = &source[Span::clone(&span)];
        Found { span, written }
            .fault(kind)
            .certain_if(input.is_built && input.site.compiles_mdx())
    };
    mdx::problems(input.page).into_iter().map(fault).collect()
}

struct Found<'a> {
    span: Span,
    written: &'a str,
}

impl Found<'_> {
    fn fault(&self, kind: ProblemKind) -> Fault {
        let shown = quoted(self.first_line());
        match kind {
            ProblemKind::StrayAngle => self
                .says("this `<` opens no tag", "write `\\<`, or put the text in backticks")
                .with_fix(Fix::writing(Safety::Certain, self.replaced("\\<"))),
            ProblemKind::Autolink => self.autolink(),
            ProblemKind::HtmlComment => self.html_comment(),
            ProblemKind::MalformedTag(name) => self.says(
                format!("{} is no valid tag", quoted(&format!("<{name}"))),
                "if it is text, write `\\<` or put it in backticks; if it is a tag, check its quotes and its `>`",
            ),
            ProblemKind::UnquotedValue => {
                let repaired = format!("\"{}\"", self.written);
                self.says(format!("the attribute value {shown} has no quotes"), format!("write {}", quoted(&repaired)))
                    .with_fix(Fix::writing(Safety::Certain, self.replaced(repaired)))
            }
            ProblemKind::NotJavaScript => self.says(
                "these braces hold no JavaScript expression",
                "if they are text, write `\\{` or put them in backticks",
            ),
            ProblemKind::NotJavaScriptInAttribute => self.says(
                "this attribute's braces hold no JavaScript expression",
                "correct the code, or write the value as text in quotes",
            ),
            ProblemKind::CutOff => self.says(
                "the paragraph or table cell ends inside this tag or expression",
                "remove the blank line from it, or write `\\|` for its bar",
            ),
            ProblemKind::Unclosed(name) => self.unclosed(name),
            ProblemKind::UnclosedInParagraph(name) => self.says(
                format!("{} has text beside it, so it must close in the same paragraph", opening(name)),
                format!("put {} and {} on lines of their own", opening(name), closing(name)),
            ),
            ProblemKind::Unopened("br") => self
                .says("`</br>` closes nothing", "write `<br />`")
                .with_fix(Fix::writing(Safety::Certain, self.replaced("<br />"))),
            ProblemKind::Unopened(name) => self.says(
                format!("{} closes nothing", closing(name)),
                format!("remove it, or add {} before it", opening(name)),
            ),
            ProblemKind::ClosedElsewhere(name) => self.says(
                format!("{} is not in the paragraph, list item, quote or emphasis that it opens in", closing(name)),
                format!("place it like its {}: on a line of its own and indented alike, or in the same text", opening(name)),
            ),
            ProblemKind::ProseAsStatement => self.says(
                format!("a paragraph that opens with {shown} is read as JavaScript"),
                "capitalize the word, or put it in backticks",
            ),
            ProblemKind::ProseAfterStatement => self.says(
                "text directly below an import is read as JavaScript",
                "put a blank line above it",
            ),
        }
    }

    fn first_line(&self) -> &str {
        self.written.lines().next().unwrap_or_default()
    }

    fn says(&self, message: impl Into<String>, help: impl Into<String>) -> Fault {
        Fault::new(
            self.span.clone(),
            shorten(self.first_line(), 80),
            message,
            help,
        )
    }

    fn replaced(&self, text: impl Into<String>) -> Edit {
        Edit {
            span: self.span.clone(),
            text: text.into(),
        }
    }

    fn autolink(&self) -> Fault {
        let address = self.written.trim_matches(['<', '>']);
        let scheme = if address.contains(':') { "" } else { "mailto:" };
        let link = format!("[{address}]({scheme}{address})");
        let fault = self.says(
            "MDX has no links in angle brackets",
            format!("write {}", quoted(&link)),
        );
        if address.contains(['[', ']', '(', ')', '\\', '*', '`', '~', '$']) {
            return fault;
        }
        fault.with_fix(Fix::writing(Safety::Certain, self.replaced(link)))
    }

    fn html_comment(&self) -> Fault {
        let fault = self.says("MDX has no HTML comments", "write `{/* … */}`");
        let inside = self
            .written
            .strip_prefix("<!--")
            .and_then(|rest| rest.strip_suffix("-->"));
        match inside {
            Some(inside) if !inside.contains("*/") => fault.with_fix(Fix::writing(
                Safety::Certain,
                self.replaced(format!("{{/*{inside}*/}}")),
            )),
            _ => fault,
        }
    }

    fn unclosed(&self, name: &str) -> Fault {
        let message = format!("{} never closes", opening(name));
        // `<link>` and `<source>` are also placeholders.
        let is_element = matches!(name, "br" | "hr" | "wbr") || self.written.contains('=');
        if is_element && VOID_ELEMENTS.contains(&name) {
            let repaired = format!(
                "{} />",
                self.written.trim_end_matches('>').trim_end_matches(' ')
            );
            let fault = self.says(message, "end the tag with `/>`");
            return fault.with_fix(Fix::writing(Safety::Certain, self.replaced(repaired)));
        }
        let help = format!(
            "add {}, or if it is a placeholder, put it in backticks",
            closing(name)
        );
        let fault = self.says(message, help);
        let reads_as_placeholder =
            !name.starts_with(char::is_uppercase) && !self.written.contains(['=', '\n', '`']);
        if reads_as_placeholder {
            return fault.with_fix(Fix::writing(
                Safety::Guess,
                self.replaced(format!("`{}`", self.written)),
            ));
        }
        fault
    }
}

fn opening(name: &str) -> String {
    quoted(&format!("<{name}>"))
}

fn closing(name: &str) -> String {
    quoted(&format!("</{name}>"))
}
