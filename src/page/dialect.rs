//! The flavours of Markdown that sites read.

/// What a site adds to CommonMark and GFM.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Dialect {
    pub syntax: Syntax,
    /// `{#id}` names a heading or block.
    pub attributes: bool,
    pub definition_lists: bool,
    /// `{{< name >}}` may have a body, and frontmatter may be JSON.
    pub shortcodes: bool,
    /// `%%` opens a comment, and `^id` names a block.
    pub vault: bool,
    /// The site supplies definitions for link labels and footnotes that a page does not have.
    pub shared_definitions: bool,
    /// Liquid tags are filled in first, so a destination may hold one, spaces and all.
    pub liquid: bool,
    /// HTML may hold Markdown, a destination may hold spaces, and `{: #id }` may stand beside a heading.
    pub kramdown: bool,
    /// Of a key that the frontmatter repeats, the last counts. PyYAML and Ruby's Psych read it so.
    pub repeated_keys: bool,
    /// A page of nothing but frontmatter need not close it, as gray-matter reads it.
    pub open_frontmatter: bool,
    pub heading_id: HeadingId,
    /// `None` unless the site is known to compile the page as MDX.
    pub mdx: Option<MdxRules>,
}

/// The flavour of Markdown that a page is written in.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Syntax {
    #[default]
    CommonMark,
    Mdx,
    /// A `.md` file that the site reads as MDX. Indented code outside components stays code.
    MdxInMarkdown,
    /// Indented admonitions and tabs hold Markdown.
    PythonMarkdown,
}

impl Syntax {
    pub fn has_jsx(self) -> bool {
        matches!(self, Self::Mdx | Self::MdxInMarkdown)
    }
}

/// A site's own way to give a heading an id, at the end of its title.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum HeadingId {
    #[default]
    None,
    /// `[#id]`
    Brackets,
    /// `:id=name`
    Colon,
}

/// What a site's MDX compiler accepts besides plain MDX.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct MdxRules {
    pub html_comments: bool,
    /// `{#id}` in a heading.
    pub heading_ids: bool,
    /// `$…$` is math, or may be.
    pub math: bool,
}

impl MdxRules {
    /// For a site whose plugins are not known.
    pub const LENIENT: Self = Self {
        html_comments: true,
        heading_ids: true,
        math: true,
    };
}
