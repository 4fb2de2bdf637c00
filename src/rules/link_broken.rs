use super::{KbFaults, KbInput, PageInput};
use crate::finding::{Fault, Rule, Severity};
use crate::index::Verdict;
use crate::page::{LinkKind, Undefined};
use crate::text::{path, quoted};

pub const RULE: Rule = Rule {
    name: "link-broken",
    severity: Severity::High,
    summary: "A link, image or import leads nowhere",
    explanation: "Each destination is resolved as the page's own site generator would resolve it, in exact letter case. \
        Addresses with a scheme or a host are never fetched. A link that may not be shown, such as an unused definition, only warns.",
    example: &[
        ("a.md", "See the [guide](Guide.md).\n"),
        ("guide.md", "# Guide\n"),
    ],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    kb.failures(|failure| {
        let link = &failure.link;
        let Verdict::Missing(missing) = &failure.verdict else {
            return None;
        };
        if missing.is_note {
            return None;
        }
        let noun = match link.kind {
            LinkKind::Image => "image",
            LinkKind::Import => "import",
            LinkKind::Source | LinkKind::Wiki => "file",
            LinkKind::Markdown | LinkKind::Href => "link target",
        };
        let suggestion = || {
            kb.index
                .suggest_destination(failure.page, link, missing)
                .or_else(|| with_scheme(link.target))
        };
        let help = missing
            .help
            .clone()
            .or_else(|| Some(format!("did you mean {}?", quoted(&suggestion()?))));
        let help = help.unwrap_or_else(|| {
            "point it at something that exists, create the target, or remove the link".to_owned()
        });
        Some(Fault::new(
            link.span.clone(),
            link.target,
            format!("the {noun} {} does not exist", quoted(link.target)),
            help,
        ))
    })
}

/// An address that lacks its scheme is read as a relative path.
fn with_scheme(target: &str) -> Option<String> {
    let host = path::first_segment(target);
    let is_host =
        host.starts_with("www.") || path::has_extension(host, &["com", "org", "net", "io", "dev"]);
    is_host.then(|| {
        format!(
            "{}{target}",
            if host.contains('@') {
                "mailto:"
            } else {
                "https://"
            }
        )
    })
}

pub fn check_labels(input: &PageInput) -> Vec<Fault> {
    let fault = |reference: &Undefined| {
        let help = match &reference.nearest {
            Some(label) => format!("did you mean {}?", quoted(&format!("[{label}]"))),
            None => format!(
                "add a line {}",
                quoted(&format!("[{}]: URL", reference.label))
            ),
        };
        let message = format!(
            "the link label {} has no definition",
            quoted(reference.label)
        );
        Fault::new(
            reference.span.clone(),
            format!("[{}]", reference.label),
            message,
            help,
        )
        .certain_if(reference.certain)
    };
    input.page.undefined_references.iter().map(fault).collect()
}
