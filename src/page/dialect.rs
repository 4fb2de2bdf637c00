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
}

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
