//! Private keys and well-known token formats: finding them, and masking them in output.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::Span;

#[derive(Debug)]
pub struct Secret {
    pub kind: &'static str,
    pub span: Span,
    /// Where the secret part starts, after the prefix that names the format.
    body: usize,
}

struct Format {
    kind: &'static str,
    prefixes: &'static [&'static str],
    /// Allowed after the prefix, besides letters and digits.
    symbols: &'static str,
    length: RangeInclusive<usize>,
}

const PRIVATE_KEY: &str = "private key";

#[rustfmt::skip]
const FORMATS: [Format; 16] = [
    Format { kind: PRIVATE_KEY, prefixes: &["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"], symbols: "", length: 0..=0 },
    Format { kind: "GitHub token", prefixes: &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], symbols: "", length: 36..=255 },
    Format { kind: "GitHub token", prefixes: &["github_pat_"], symbols: "_", length: 70..=255 },
    Format { kind: "GitLab token", prefixes: &["glpat-"], symbols: "_-", length: 20..=255 },
    Format { kind: "AWS access key", prefixes: &["AKIA", "ASIA"], symbols: "", length: 16..=16 },
    Format { kind: "Anthropic API key", prefixes: &["sk-ant-"], symbols: "_-", length: 40..=255 },
    Format { kind: "OpenAI API key", prefixes: &["sk-proj-", "sk-svcacct-", "sk-admin-"], symbols: "_-", length: 40..=255 },
    Format { kind: "OpenAI API key", prefixes: &["sk-"], symbols: "", length: 48..=48 },
    Format { kind: "Slack token", prefixes: &["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"], symbols: "-", length: 30..=255 },
    Format { kind: "Slack webhook", prefixes: &["hooks.slack.com/services/"], symbols: "/", length: 40..=80 },
    Format { kind: "Stripe key", prefixes: &["sk_live_", "rk_live_"], symbols: "", length: 24..=255 },
    Format { kind: "Google API key", prefixes: &["AIza"], symbols: "_-", length: 35..=35 },
    Format { kind: "npm token", prefixes: &["npm_"], symbols: "", length: 36..=36 },
    Format { kind: "PyPI token", prefixes: &["pypi-AgE"], symbols: "_-", length: 50..=1000 },
    Format { kind: "Hugging Face token", prefixes: &["hf_"], symbols: "", length: 34..=34 },
    Format { kind: "SendGrid key", prefixes: &["SG."], symbols: "._-", length: 66..=66 },
];

fn prefixes() -> impl Iterator<Item = (&'static str, &'static Format)> {
    FORMATS
        .iter()
        .flat_map(|format| format.prefixes.iter().map(move |prefix| (*prefix, format)))
}

static PREFIXES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostLongest);
    builder
        .build(prefixes().map(|(prefix, _)| prefix))
        .expect("a few short literals always compile")
});

pub fn find(text: &str) -> Vec<Secret> {
    let mut found: Vec<Secret> = Vec::new();
    for hit in PREFIXES.find_iter(text) {
        let Some((_, format)) = prefixes().nth(hit.pattern().as_usize()) else {
            continue;
        };
        if found.last().is_some_and(|last| hit.start() < last.span.end) {
            continue;
        }
        let length = if format.kind == PRIVATE_KEY {
            key_length(&text[..hit.start()], &text[hit.end()..])
        } else {
            token_length(format, &text[..hit.start()], &text[hit.end()..])
        };
        found.extend(length.map(|length| Secret {
            kind: format.kind,
            span: hit.start()..hit.end() + length,
            body: hit.end(),
        }));
    }
    found
}

fn token_length(format: &Format, before: &str, rest: &str) -> Option<usize> {
    let escaped = before.ends_with("\\n") || before.ends_with("%20") || before.ends_with("%3D");
    if before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '+') && !escaped {
        return None;
    }
    let allowed =
        |byte: &u8| byte.is_ascii_alphanumeric() || format.symbols.as_bytes().contains(byte);
    let body = rest[..rest.bytes().take(1001).take_while(allowed).count()].trim_end_matches('.');
    let upper_case_only = format.kind.starts_with("AWS");
    let fits = format.length.contains(&body.len())
        && !(upper_case_only && body.contains(char::is_lowercase));
    (fits && !is_placeholder(body)).then_some(body.len())
}

/// The length of the key material after a `BEGIN` line, if there is as much as the smallest real key has.
fn key_length(before: &str, rest: &str) -> Option<usize> {
    if !before.as_bytes()[before.len().saturating_sub(24)..]
        .windows(5)
        .any(|word| word == b"BEGIN")
    {
        return None;
    }
    let rest = &rest[..rest.floor_char_boundary(16 * 1024)];
    let body = &rest[..rest
        .find("-----")
        .or_else(|| rest.find("```"))
        .unwrap_or(rest.len())];
    let is_base64 = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=');
    let material: String = body
        .split(|c| !is_base64(c))
        .filter(|run| run.len() >= 40 && !is_placeholder(&run[..40]))
        .collect();
    let abridged = (body.contains("...") || body.contains('…')) && material.len() < 400;
    (material.len() >= 60 && !abridged).then_some(body.len())
}

/// Documentation fills tokens with words, repeats or counting; real ones are random.
fn is_placeholder(body: &str) -> bool {
    const WORDS: [&str; 12] = [
        "example",
        "your",
        "xxxxx",
        "placeholder",
        "redacted",
        "sample",
        "dummy",
        "token",
        "secret",
        "123456",
        "abcdef",
        "000000",
    ];
    let lower = body.to_ascii_lowercase();
    let distinct = body
        .bytes()
        .fold(0u128, |seen, byte| seen | 1 << (byte & 127))
        .count_ones();
    let only_words =
        !body.contains(|c: char| c.is_ascii_digit()) && !body.contains(char::is_uppercase);
    distinct < 8 || only_words || WORDS.iter().any(|word| lower.contains(word))
}

/// Stars out each secret after its prefix. Offsets and line breaks stay as they are.
pub fn mask(text: &str) -> Cow<'_, str> {
    let secrets = find(text);
    if secrets.is_empty() {
        return text.into();
    }
    let mut masked = String::with_capacity(text.len());
    for secret in secrets {
        masked.push_str(&text[masked.len()..secret.body]);
        masked.extend(
            text[secret.body..secret.span.end]
                .chars()
                .map(|c| if c.is_ascii_graphic() { '*' } else { c }),
        );
    }
    masked.push_str(&text[masked.len()..]);
    masked.into()
}
