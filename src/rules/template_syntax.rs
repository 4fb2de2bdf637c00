//! `template-syntax`: words for the template errors that the parser found.

use super::PageInput;
use crate::finding::{Fault, Rule, Severity};
use crate::page::template_errors::{self, Engine, Problem, ProblemKind};
use crate::text::quoted;

pub const RULE: Rule = Rule {
    name: "template-syntax",
    severity: Severity::High,
    summary: "The site's template engine will stop at this page",
    explanation: "Jekyll runs Liquid and Hugo runs shortcodes over the whole page, code included, and VitePress compiles its HTML as Vue. \
        A tag that never closes stops the build. So does an unknown one, which is reported only where no theme or plugin could define it.",
    example: &[
        ("_config.yml", "title: Notes\n"),
        ("Gemfile", "gem 'jekyll'\n"),
        ("a.md", "---\n---\n{% if page.draft %}\nDraft.\n"),
    ],
    repaired: &[(
        "a.md",
        "---\n---\n{% if page.draft %}\nDraft.\n{% endif %}\n",
    )],
};

pub fn check(input: &PageInput) -> Vec<Fault> {
    let Some(engine) = input.site.template_engine(input.path, input.page) else {
        return Vec::new();
    };
    let is_certain = input.is_built
        && !input.page.garbled
        && !(matches!(engine, Engine::Vue) && input.page.includes_text());
    let problems = template_errors::problems(input.page, engine).into_iter();
    problems
        .map(|problem| fault(problem, engine).certain_if(is_certain))
        .collect()
}

fn fault(Problem { span, name, kind }: Problem, engine: Engine) -> Fault {
    let (noun, as_text) = match engine {
        Engine::Liquid { .. } => (
            "Liquid tag",
            "put it between `{% raw %}` and `{% endraw %}`",
        ),
        Engine::Shortcodes { .. } => ("shortcode", "write it as `{{</* … */>}}`"),
        Engine::Vue => ("element", "put it in backticks"),
    };
    let shown = quoted(name);
    let (message, repair) = match kind {
        ProblemKind::Unterminated => (format!("this {shown} never ends"), "add its closing marks"),
        ProblemKind::Unclosed => (
            format!("the {noun} {shown} never closes"),
            "add its end tag",
        ),
        ProblemKind::Unopened => (
            format!("this end of the {noun} {shown} closes nothing"),
            "remove it",
        ),
        ProblemKind::Unknown => (
            format!("the site has no {noun} {shown}"),
            "correct its name",
        ),
    };
    Fault::new(
        span,
        name,
        message,
        format!("{repair}, or if it is text, {as_text}"),
    )
}
