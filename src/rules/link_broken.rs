//! `link-broken`: links whose target is missing, and the destination that each may mean.

use super::{KbFaults, KbInput, PageInput};
use crate::finding::{Advice, Fault, Finding, Fix, Rule, Safety, Severity};
use crate::index::{FailedLink, StoredLink, Suggestion, Verdict};
use crate::page::{LinkKind, Undefined};
use crate::site::{Missing, decoded};
use crate::text::{Edit, path, quoted};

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
    repaired: &[("a.md", "See the [guide](guide.md).\n")],
};

const ENCODE_SPACES: &str = "write each space as `%20`";

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    kb.link_faults(&RULE, |failed| {
        let link = &failed.link;
        let Verdict::Missing(missing) = failed.verdict else {
            return None;
        };
        if missing.is_note {
            return None;
        }
        if link.kind == LinkKind::Spaced {
            return Some(bare_space(link));
        }
        let noun = match link.kind {
            LinkKind::Image => "image",
            LinkKind::Import | LinkKind::AgentImport => "import",
            LinkKind::Source | LinkKind::Wiki => "file",
            _ => "link target",
        };
        Some(Fault::new(
            link.span.clone(),
            link.target,
            format!("the {noun} {} does not exist", quoted(link.target)),
            "point it at something that exists, create the target, or remove the link",
        ))
    })
}

fn bare_space(link: &StoredLink) -> Fault {
    let message = format!(
        "the space in {} makes this plain text, not a link",
        quoted(link.target)
    );
    Fault::new(link.span.clone(), link.target, message, ENCODE_SPACES)
}

pub fn advise(kb: &KbInput, finding: &Finding) -> Option<Advice> {
    let failed = kb.failed_link(finding)?;
    let missing = match failed.verdict {
        Verdict::Missing(missing) => missing,
        // The change shows it to be broken.
        Verdict::Unknown(_) => &Missing::default(),
        Verdict::Found | Verdict::NoAnchor { .. } => return None,
    };
    if let Some(help) = &missing.help {
        return Some(help.clone().into());
    }
    let link = &failed.link;
    if link.kind == LinkKind::Spaced
        && let Some(fix) = encoded_spaces(kb, &failed)
    {
        return Some(Advice {
            help: ENCODE_SPACES.to_owned(),
            fix: Some(fix),
        });
    }
    if let Some(advice) = with_slashes(kb, &failed) {
        return Some(advice);
    }
    match kb.resolver.suggest_destination(failed.page, link, missing) {
        Some(suggestion) => Some(did_you_mean(link, &suggestion)),
        None => Some(format!("did you mean {}?", quoted(&with_scheme(link.target)?)).into()),
    }
}

/// `None` unless its backslashes are all that is wrong.
fn with_slashes(kb: &KbInput, failed: &FailedLink) -> Option<Advice> {
    let link = &failed.link;
    let span = link
        .destination_span
        .clone()
        .filter(|span| span.len() == link.target.len() && link.target.contains('\\'))?;
    let text = link.target.replace('\\', "/");
    matches!(
        kb.resolver.trace(failed.page, link.kind, &text).verdict,
        Verdict::Found
    )
    .then(|| Advice {
        help: format!("write {}", quoted(&text)),
        fix: Some(Fix::writing(Safety::Certain, Edit { span, text })),
    })
}

/// `None` unless the spaces are all that is wrong.
fn encoded_spaces(kb: &KbInput, failed: &FailedLink) -> Option<Fix> {
    let link = &failed.link;
    let text = link.target.replace(' ', "%20");
    let trace = kb.resolver.trace(failed.page, LinkKind::Markdown, &text);
    let span = link.destination_span.clone()?;
    if !matches!(trace.verdict, Verdict::Found) || span.len() != link.target.len() {
        return None;
    }
    Some(Fix::writing(Safety::Certain, Edit { span, text }))
}

/// Offers another destination for a link.
pub(super) fn did_you_mean(link: &StoredLink, suggestion: &Suggestion) -> Advice {
    let path = suggestion.text.split(['#', '?']).next().unwrap_or_default();
    let mut edit = link.path_edit(&decoded(path));
    if let Some(edit) = &mut edit
        && link.kind == LinkKind::Spaced
    {
        edit.text = edit.text.replace(' ', "%20");
    }
    Advice {
        help: format!("did you mean {}?", quoted(&suggestion.text)),
        fix: edit.map(|edit| Fix::writing(suggestion.safety, edit)),
    }
}

/// An address that lacks its scheme is read as a relative path.
fn with_scheme(target: &str) -> Option<String> {
    let host = path::first_segment(target);
    if !host.starts_with("www.") && !path::has_extension(host, &["com", "org", "net", "io", "dev"])
    {
        return None;
    }
    let scheme = if host.contains('@') {
        "mailto:"
    } else {
        "https://"
    };
    Some(format!("{scheme}{target}"))
}

pub fn check_labels(input: &PageInput) -> Vec<Fault> {
    input
        .page
        .undefined_references
        .iter()
        .map(undefined_label)
        .collect()
}

fn undefined_label(reference: &Undefined) -> Fault {
    let written = format!("[{}]", reference.label);
    let help = match &reference.nearest {
        Some(label) => format!("did you mean {}?", quoted(&format!("[{label}]"))),
        None => format!("add a line {}", quoted(&format!("{written}: URL"))),
    };
    let message = format!(
        "the link label {} has no definition",
        quoted(reference.label)
    );
    Fault::new(reference.span.clone(), written, message, help).certain_if(reference.certain)
}
