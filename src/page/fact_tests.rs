//! The facts that other modules ask of a page, each beside its lookalikes.

use super::{Dialect, HeadingId, LinkKind, Page, Syntax};

fn jekyll() -> Dialect {
    Dialect {
        attributes: true,
        liquid: true,
        kramdown: true,
        ..Dialect::default()
    }
}

/// Each link's kind and the bytes of its destination, which must be its target.
fn links(source: &str, dialect: Dialect) -> Vec<(LinkKind, &str)> {
    let page = Page::parse(source, dialect).unwrap();
    let mut found = Vec::new();
    for link in &page.links {
        let written = &source[link.destination.clone().unwrap()];
        assert_eq!(written, link.target);
        found.push((link.kind, written));
    }
    found
}

#[test]
fn a_bare_space_makes_a_link_only_where_the_site_allows_it() {
    let source = "[*a*](my plan (1).md#b \"c\") ![d](e f.png)\n\n\
        rows[i](see below) [1](since v1.2) `[a](b c.md)` \\[a](b c.md) $[a](b c.md)$\n";
    assert_eq!(
        links(source, Dialect::default()),
        [
            (LinkKind::Spaced, "my plan (1).md#b"),
            (LinkKind::Spaced, "e f.png")
        ]
    );
    let python = Dialect {
        syntax: Syntax::PythonMarkdown,
        ..Dialect::default()
    };
    assert_eq!(
        links(source, python),
        [
            (LinkKind::Markdown, "my plan (1).md#b"),
            (LinkKind::Image, "e f.png"),
            (LinkKind::Markdown, "see below"),
            (LinkKind::Markdown, "since v1.2")
        ]
    );
}

#[test]
fn a_destination_may_hold_liquid() {
    let source = "| a |\n|---|\n| [a]({{ \"/字/\" | relative_url }}#x) |\n\n\
        [b] <a href=\"{{ \"/c\" | relative_url }}\">c</a>\n\n[b]: {% link b.md %}\n\n\
        {% raw %}[d]({% link d.md %}){% endraw %}\n";
    assert_eq!(
        links(source, jekyll()),
        [
            (LinkKind::Markdown, "{{ \"/字/\" | relative_url }}#x"),
            (LinkKind::Href, "{{ \"/c\" | relative_url }}"),
            (LinkKind::Markdown, "{% link b.md %}"),
        ]
    );
}

#[test]
fn kramdown_reads_markdown_in_and_after_html() {
    let source = "<div markdown=\"1\">\n## A\n{: #one }\n[a](a.md)\n</div>\n```\nb\n\nc\n```\n\n\
        <p>d</p>\n```\n\n```\n\n{:#two}\n## B\n\nC\n---\n{: .wide #three }\n## D\n";
    let page = Page::parse(source, jekyll()).unwrap();
    let ids: Vec<_> = page
        .headings
        .iter()
        .map(|heading| heading.id.as_deref())
        .collect();
    assert_eq!(ids, [Some("one"), Some("two"), Some("three"), None]);
    assert_eq!((page.links.len(), page.code_blocks.len()), (1, 2));
    assert!(page.unclosed_fences.is_empty());
}

#[test]
fn a_site_may_have_its_own_form_of_heading_id() {
    for (heading_id, source) in [
        (HeadingId::Brackets, "## A &fjlig; [#b]\n"),
        (HeadingId::Colon, "## A &fjlig; :id=b\n"),
    ] {
        let page = Page::parse(
            source,
            Dialect {
                heading_id,
                ..Dialect::default()
            },
        )
        .unwrap();
        let heading = &page.headings[0];
        assert_eq!(
            (heading.text().as_str(), heading.id.as_deref()),
            ("A fj", Some("b"))
        );
        assert_eq!(&source[heading.title.clone()], "A &fjlig;");
        assert_eq!(heading.with_entities(|it| Some(it)).text(), "A &fjlig;");
    }
}

#[test]
fn a_title_follows_the_destination() {
    let source = "[a](<a.md> ':include') [b](b.md) [c]\n\n[c]: c.md \"It's\"\n";
    let page = Page::parse(source, Dialect::default()).unwrap();
    let titles: Vec<_> = page.links.iter().map(|link| link.title(source)).collect();
    assert_eq!(titles, [Some(":include"), None, Some("It's")]);
}

#[test]
fn a_quoted_wikilink_in_a_property_is_a_link() {
    let vault = Dialect {
        vault: true,
        ..Dialect::default()
    };
    for extra in ["", "# for the full parser\n"] {
        let source = format!(
            "\u{feff}---\r\na: \"[[字#B|c]]\"\r\n{extra}d:\r\n  - '[[E]]'\r\nf: see [[G]]\r\n---\r\n"
        );
        assert_eq!(
            links(&source, vault),
            [(LinkKind::Wiki, "字#B"), (LinkKind::Wiki, "E")]
        );
    }
}

#[test]
fn links_that_a_tool_writes_are_doubtful() {
    for (start, end, is_generated) in [
        (
            "START doctoc generated TOC please keep comment here",
            "END doctoc generated TOC",
            false,
        ),
        (
            "ALL-CONTRIBUTORS-LIST:START - Do not remove",
            "ALL-CONTRIBUTORS-LIST:END",
            true,
        ),
        ("BEGIN_TF_DOCS", "END_TF_DOCS", true),
        ("toc", "tocstop", false),
        ("automd:badges", "/automd", true),
        ("toc", "a note", false),
        ("prettier-ignore-start", "prettier-ignore-end", false),
    ] {
        let source = format!("<!-- {start} -->\n\n[a](#a)\n\n<!-- {end} -->\n\n[b](#b)\n");
        let page = Page::parse(&source, Dialect::default()).unwrap();
        let doubts: Vec<_> = page.links.iter().map(|link| link.doubtful).collect();
        assert_eq!(doubts, [is_generated, false], "{start}");
    }
}

#[test]
fn nesting_by_indentation_has_the_same_limit() {
    let nested = |levels: usize| -> String {
        (0..levels)
            .map(|level| format!("{}- a\n", "  ".repeat(level)))
            .collect()
    };
    assert!(Page::parse(&nested(100), Dialect::default()).is_ok());
    assert!(Page::parse(&nested(101), Dialect::default()).is_err());
}

#[test]
fn a_comment_speaks_about_its_paragraph_however_long() {
    let stack = "<!-- kbcheck-ignore -->\r\n".repeat(5000);
    let source = format!("\u{feff}{stack}\r\na\r\nb\r\n\r\nc <!-- d -->\r\ne\r\n");
    let page = Page::parse(&source, Dialect::default()).unwrap();
    let (last, stacked) = page.comments.split_last().unwrap();
    for comment in stacked {
        assert!(source[page.block_after(&comment.span)].ends_with("a\r\nb\r\n"));
    }
    assert_eq!(&source[page.block_after(&last.span)], "c <!-- d -->");
}
