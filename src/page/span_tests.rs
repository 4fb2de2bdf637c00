//! The spans that commands rewrite hold exactly a destination or a title.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::markdown::destination;
use super::{Dialect, LinkKind, Page, Syntax, html};

const SYNTAXES: [Syntax; 4] = [
    Syntax::CommonMark,
    Syntax::Mdx,
    Syntax::MdxInMarkdown,
    Syntax::PythonMarkdown,
];

/// Ways to write one link, with `@` for its destination.
const FORMS: [&str; 21] = [
    "[a](@)",
    "[](@)",
    "![a](@)",
    "[a]( @ )",
    "[a](<@>)",
    "[a](@ \"a.md](b)\")",
    "[a](\n@\n'title')",
    "[`](a.md)` *a.md*](@)",
    "[a\\]\nb](@)",
    "[![a](https://a.b/c)](@)",
    "[a][b]\n\n[b]: @",
    "![b]\n\n[b]:\n@ \"title\"",
    "[b\\]:]\n\n[b\\]:]: @",
    "| a |\n|---|\n| [a](@) |",
    "## 字 [a](@)",
    "<a href=\"@\">a</a>",
    "a <img\nsrc=' @ ' />",
    "[b]\n\n[b]: <@>",
    "<source srcset=\"https://a.b/c,d 1x, @ 2x\">",
    "[[@|alias]]",
    "![[@]]",
];

const DESTINATIONS: [&str; 6] = [
    "a.md",
    "../文件/🙂.md#節",
    "a%20b.md?c=d&amp;e#f",
    "a(1).md",
    "a\\_b.md",
    "#a",
];

/// What opens a container, and what starts each of its lines.
const CONTAINERS: [(&str, &str); 5] = [
    ("", ""),
    ("", "> "),
    ("- a\n\n", "  "),
    ("> 1. a\n>\n", ">    "),
    ("!!! note\n\n", "    "),
];

fn dialect(syntax: Syntax) -> Dialect {
    Dialect {
        syntax,
        attributes: true,
        ..Dialect::default()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, max_global_rejects: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_destination_is_the_bytes_that_spell_the_target(
        syntax in select(&SYNTAXES),
        form in select(&FORMS),
        written in select(&DESTINATIONS),
        (opener, prefix) in select(&CONTAINERS),
        head in select(&["", "\u{feff}", "\u{feff}---\ntitle: 字\n---\n"]),
        line_break in select(&["\n", "\r\n"]),
    ) {
        prop_assume!(!opener.starts_with('!') || syntax == Syntax::PythonMarkdown);
        let lines: String = form.lines().map(|line| format!("{prefix}{line}\n")).collect();
        let template = format!("{head}{opener}{lines}").replace('\n', line_break);
        let start = template.find('@').unwrap();
        let source = template.replace('@', written);
        let page = Page::parse(&source, dialect(syntax)).unwrap();

        let link = page.links.iter().find(|link| !link.target.starts_with("https:"));
        prop_assert!(link.is_some(), "no link in {source:?}");
        let link = link.unwrap();
        prop_assert_eq!(&link.destination, &Some(start..start + written.len()), "in {:?}", source);
        let meaning = match link.kind {
            LinkKind::Markdown | LinkKind::Image => destination::unescaped(written),
            LinkKind::Href | LinkKind::Source => html::decoded(written).into_owned(),
            _ => written.to_owned(),
        };
        prop_assert_eq!(&meaning, &link.target);
    }
}

#[test]
fn an_import_is_rewritten_inside_its_quotes() {
    let source = "import A from './字.mdx'\n\n<A href={\"b.md\"} src />\n";
    let page = Page::parse(source, dialect(Syntax::Mdx)).unwrap();
    let written: Vec<_> = page
        .links
        .iter()
        .map(|link| link.destination.clone().map(|span| &source[span]))
        .collect();
    assert_eq!(written, [Some("./字.mdx"), Some("b.md"), None]);
}

#[test]
fn a_title_leaves_out_ids_and_closing_hashes() {
    for syntax in SYNTAXES {
        for source in [
            "## A *字* ##\r\n",
            "\u{feff}## A *字* {#id}\n",
            "> ## A *字* { #id .wide } #\n",
            "A *字*\n---\n",
            "## A *字* <!-- #id -->\n",
            "## <a id=\"b\"></a> A *字* <Badge />\n",
            "<h2 id=\"b\"> A *字* </h2>\n",
        ] {
            let page = Page::parse(source, dialect(syntax)).unwrap();
            let title = page.headings[0].title.clone();
            assert_eq!(&source[title], "A *字*", "{syntax:?} {source:?}");
        }
    }
}
