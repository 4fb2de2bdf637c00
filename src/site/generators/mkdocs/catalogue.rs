//! What each setting, plugin and Markdown extension of MkDocs does to links.

use crate::site::catalogue::{Catalogue, Effect};
use crate::site::reach::Reach;

pub const SETTINGS: Catalogue = Catalogue {
    noun: "setting",
    entries: &[
        (
            Effect::Modelled,
            "INHERIT docs_dir draft_docs exclude_docs hooks markdown_extensions nav not_in_nav plugins \
            site_url theme use_directory_urls",
        ),
        (
            Effect::Harmless,
            "copyright dev_addr edit_uri* extra* google_analytics mdx_configs pages remote_* repo_* site_* \
            strict validation watch x-*",
        ),
    ],
    otherwise: Reach::UNHEARD_OF,
};

pub const NEW_PAGES: &[Reach] = &[Reach::NewRoutes, Reach::NewSources];

pub const PLUGINS: Catalogue = Catalogue {
    noun: "plugin",
    entries: &[
        (
            Effect::Modelled,
            "*autolinks *blog* *exclude *ezlinks *i18n *include-markdown *macros *mkdocstrings *redirects \
            *roamlinks *wikilinks* *tags",
        ),
        (
            Effect::Harmless,
            "*autorefs *awesome* *git-* *glightbox *group *htmlproofer *info *literate-nav *mermaid* *meta* \
            *minify* *offline *optimize *privacy *rss *search* *section-index *social *spellcheck \
            *typeset *charts *new-tab *termynal *table-reader *video *panzoom *nav-weight *drawio *plantuml \
            *kroki *markdownextradata *statistics",
        ),
        (
            Effect::Unknown(&[Reach::Routes, Reach::Sources, Reach::StaticFiles]),
            "*multirepo *simple *same-dir *pub-meta *alias",
        ),
        (
            Effect::Unknown(&[Reach::NewRoutes, Reach::NewSources, Reach::StaticFiles]),
            "*gen-files",
        ),
        // It serves each version under a first step of its own.
        (Effect::Unknown(&[Reach::MovedRoutes]), "*mike"),
        (
            Effect::Unknown(&[Reach::HeadingIds]),
            "*enumerate-headings *add-number",
        ),
    ],
    otherwise: NEW_PAGES,
};

pub const EXTENSIONS: Catalogue = Catalogue {
    noun: "Markdown extension",
    entries: &[
        (
            Effect::Modelled,
            "*attr_list *footnotes *toc *smarty pymdownx.smartsymbols pymdownx.snippets pymdownx.tabbed \
            pymdownx.blocks.* pymdownx.emoji *mkdocs-click *include* *macros",
        ),
        (
            Effect::Harmless,
            "markdown.extensions.* pymdownx.* abbr admonition codehilite def_list extra fenced_code \
            legacy_* md_in_html meta nl2br *sane_lists smart_strong tables wikilinks *callouts *gfm_* \
            mdx_math *plantuml* *mermaid*",
        ),
    ],
    otherwise: &[Reach::RespeltAnchors],
};
