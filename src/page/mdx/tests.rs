//! Which of these compile was taken from @mdx-js/mdx 3.1.1 with remark-gfm.

use super::problems;
use crate::page::{Dialect, MdxRules, Page, Syntax};

/// `¦` marks where each problem starts.
const REJECTED: &[&str] = &[
    "Under ¦<2.1, or ¦<=5.",
    "Run ¦<hook name> on ¦<名稱>.",
    "See ¦<https://a.b/c> or ¦<a@b.c>.",
    "¦<!-- a\n\nb -->",
    "¦<div class=\"a\"\n\nText, and more.",
    "<img width=¦100 />",
    "<A b=¦{c d} />",
    "¦{a: b c} ¦{{ user.name }} ¦{% if %} ¦{10px} ¦{it's} ¦{default}",
    "One ¦{ two\n\nthree }",
    "a ¦{/* b\n\nc */}",
    "| a |\n|---|\n| ¦<br> |\n| ¦{a|b} |",
    "¦<Warning>\nText.",
    "<A>\n¦<B>\n</A>",
    "¦<Tip>One\n\ntwo</Tip>",
    "<A>\nText.¦</A>",
    "<A>\n- b\n  ¦</A>",
    "> <A>\n\n¦</A>",
    "**<b>a** ¦</b>",
    "Text.\n\n¦</A>",
    "¦import the data first.",
    "import A from './a'\n¦# Title",
];

const COMPILING: &[&str] = &[
    "a < b, `<br>`, \\{x\\} \\<2 &lt;2 } > [a](<b c> \"<{\") https://a.b/{c d}",
    "[a]: <b.md>\n\n```\n<a {\n```",
    "{} {/* it's */} {a ? b : [1, , 2.5e-3]} {{ a, 'b': c?.d, ...e }} {`a`} {(a) => { b; c }} {/}/}",
    "<A.B c:d=\"e\" f {...g} h={<i>it's</i>}\n  j='\n'\n/>",
    "<A>\n- b\n</A>\n\n- <B>\n  c\n  </B>\n\n> - <C>\n>   d\n>   </C>",
    "- a\n\n  <B>\n  c\nlazy\n  </B>",
    "> <A\n>   b=\"c\"\n> />",
    "<>a <b>*c*\nd</b></>",
    "import A\n  from './a'\n\nimport B from './b'\nexport const c = 1",
];

fn starts(source: &str, rules: MdxRules) -> Vec<usize> {
    let dialect = Dialect {
        syntax: Syntax::Mdx,
        mdx: Some(rules),
        ..Dialect::default()
    };
    let page = Page::parse(source, dialect).unwrap();
    problems(&page)
        .iter()
        .map(|problem| problem.span.start)
        .collect()
}

#[test]
fn each_problem_is_found_where_it_starts() {
    let mut wrong = Vec::new();
    for sample in REJECTED.iter().chain(COMPILING) {
        for marked in [
            format!("{sample}\n"),
            format!("\u{feff}{sample}\n").replace('\n', "\r\n"),
        ] {
            let marks = marked.match_indices('¦').enumerate();
            let expected: Vec<usize> = marks
                .map(|(before, (at, mark))| at - before * mark.len())
                .collect();
            let found = starts(&marked.replace('¦', ""), MdxRules::default());
            if found != expected {
                wrong.push(format!("{marked:?}: {found:?}, not {expected:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn what_a_site_adds_passes_only_there() {
    let lenient = MdxRules {
        html_comments: true,
        heading_ids: true,
        math: true,
    };
    for source in [
        "<!-- a -->\n",
        "## A {#b}\n",
        "So $a<1 + x_{i j}$.\n",
        "$$\na_{i j}\n\n<1\n$$\n",
    ] {
        assert!(!starts(source, MdxRules::default()).is_empty(), "{source}");
        assert!(starts(source, lenient).is_empty(), "{source}");
    }
}
