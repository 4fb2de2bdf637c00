//! `check-weakened`: words for a loosening. `analysis/change/weakening.rs` finds them.

use crate::finding::{Fault, Finding, Rule, Severity};
use crate::text::{Span, counted, quoted};

pub const RULE: Rule = Rule {
    name: "check-weakened",
    severity: Severity::Medium,
    summary: "The change loosened the checks",
    explanation: "A change is judged by the rules that it began with. This names each rule that it lowered, each page or link that it \
        left out, each finding that it added to the baseline, each suppression comment and each hook that it unwired, with what that hides. \
        The Stop hook blocks once if the turn hid a fault of its own, and then tells the user. It needs a change, so only the hooks and `--since` report it.",
    example: &[("kbcheck.toml", "[rules]\nlink-broken = \"off\"\n")],
    repaired: &[("kbcheck.toml", "[rules]\nlink-broken = \"high\"\n")],
};

/// One way in which a change loosened the checks.
pub struct Loosening {
    /// From the KB's folder.
    pub file: String,
    pub span: Option<Span>,
    pub means: Means,
    /// The change's own blocking findings that it hides.
    pub hides: Vec<Finding>,
}

pub enum Means {
    /// With what differs, in the config's own words.
    Settings(Vec<String>),
    /// With how many more findings it accepts.
    Baseline(usize),
    Comment {
        rule: String,
        has_reason: bool,
    },
    Unwired(Vec<String>),
}

impl Loosening {
    /// An author who gives a reason has told the user why, and is not sent back.
    pub fn is_explained(&self) -> bool {
        matches!(
            self.means,
            Means::Comment {
                has_reason: true,
                ..
            }
        )
    }

    pub fn fault(&self) -> Fault {
        let deed = match &self.means {
            Means::Settings(differences) if differences.is_empty() => {
                "loosened the rules".to_owned()
            }
            Means::Settings(differences) => differences.join(" and "),
            Means::Baseline(count) => {
                format!("added {} to the baseline", counted(*count, "finding"))
            }
            Means::Comment { rule, .. } => format!("suppressed {}", quoted(rule)),
            Means::Unwired(hooks) => format!("unwired `{}`", hooks.join("`, `")),
        };
        let (effect, help) = match self.hides.first() {
            None => (String::new(), "keep it only if the user wants that"),
            Some(first) => (
                format!(
                    ", which hides {} of its own, such as [{}] in {}: {}",
                    counted(self.hides.len(), "blocking finding"),
                    first.rule,
                    first.path,
                    first.fault.message
                ),
                "repair the fault and undo this, or tell the user why it must stay",
            ),
        };
        Fault::new(
            self.span.clone(),
            &deed,
            format!("this change {deed}{effect}"),
            help,
        )
    }
}
