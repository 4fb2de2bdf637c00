//! What each of Docusaurus's settings, plugins and components does to links.

use crate::site::catalogue::{Catalogue, Effect};
use crate::site::components::Framework;
use crate::site::reach::Reach;

pub const SETTINGS: Catalogue = Catalogue {
    noun: "setting",
    entries: &[
        (
            Effect::Modelled,
            "baseUrl i18n markdown plugins presets staticDirectories themes trailingSlash",
        ),
        (
            Effect::Harmless,
            "baseUrlIssueBanner clientModules customFields deploymentBranch favicon future github* \
            headTags noIndex onBroken* onDuplicate* organizationName projectName scripts ssrTemplate \
            storage stylesheets tagline themeConfig title titleDelimiter url webpack",
        ),
    ],
    otherwise: Reach::UNHEARD_OF,
};

pub const MARKDOWN: Catalogue = Catalogue {
    noun: "Markdown setting",
    entries: &[
        (Effect::Modelled, "anchors format hooks mdx1Compat"),
        (Effect::Harmless, "emoji mermaid remarkRehypeOptions"),
        (
            Effect::Unknown(&[Reach::MovedRoutes, Reach::NewRoutes]),
            "parseFrontMatter",
        ),
    ],
    otherwise: Reach::UNHEARD_OF,
};

pub const DOCS: Catalogue = Catalogue {
    noun: "docs option",
    entries: &[
        (
            Effect::Modelled,
            "id path routeBasePath sidebarPath tagsBasePath numberPrefixParser exclude lastVersion \
            disableVersioning onlyIncludeVersions versions *RemarkPlugins *RehypePlugins",
        ),
        (
            Effect::Harmless,
            "admonitions breadcrumbs *Component edit* include includeCurrentVersion onInlineTags \
            recmaPlugins showLastUpdate* sidebar* tags",
        ),
    ],
    otherwise: Reach::UNHEARD_OF,
};

/// Themes and presets too.
pub const PLUGINS: Catalogue = Catalogue {
    noun: "plugin",
    entries: &[
        (Effect::Modelled, "*content-* *client-redirects* *classic"),
        (
            Effect::Harmless,
            "*google-* *gtag* *gtm* *analytics* *sitemap* *ideal-image* *pwa* *sass* *less *mermaid* \
            *codeblock* *search* *zoom* *svgr* *tailwind* *llms* *posthog* *plausible* *matomo* *umami* \
            *sentry* *hotjar* *clarity* *tongji* *segment* *dotenv* *polyfill* *rsdoctor* *copy-page* \
            *cookie* *giscus* *twoslash* *theme-openapi* *theme-redoc",
        ),
    ],
    otherwise: &[Reach::NewRoutes],
};

pub const FRAMEWORK: Framework = Framework {
    components: "Admonition BrowserOnly CodeBlock CodeInline Details DocCard DocCardList Fragment Head \
        Heading IdealImage Interpolate Layout Link MDXContent Mermaid Redirect TabItem Tabs \
        ThemedImage TOCInline Translate",
    modules: &["@theme", "@docusaurus/", "react"],
};
