//! What each setting, plugin and component of Astro and Starlight does to links.

use crate::site::catalogue::{Catalogue, Effect};
use crate::site::components::Framework;
use crate::site::reach::Reach;

pub const ASTRO: Catalogue = Catalogue {
    noun: "setting",
    entries: &[
        (
            Effect::Modelled,
            "base build i18n integrations markdown publicDir redirects srcDir trailingSlash",
        ),
        (
            Effect::Harmless,
            "adapter cacheDir compressHTML devToolbar env experimental fonts image legacy outDir output \
            prefetch prerenderConflictBehavior scopedStyleStrategy security server session site vite",
        ),
    ],
    otherwise: Reach::UNHEARD_OF,
};

pub const STARLIGHT: Catalogue = Catalogue {
    noun: "setting",
    entries: &[
        (Effect::Modelled, "defaultLocale locales plugins sidebar"),
        (
            Effect::Harmless,
            "components credits customCss description disable404Route editLink expressiveCode favicon head \
            lastUpdated logo markdown pagefind pagination prerender routeMiddleware social tableOfContents \
            tagline title titleDelimiter",
        ),
    ],
    otherwise: Reach::UNHEARD_OF,
};

/// Integrations too.
pub const PLUGINS: Catalogue = Catalogue {
    noun: "plugin",
    entries: &[
        (
            Effect::Harmless,
            "starlight @astrojs/* *links-validator* *zoom* *theme* *docsearch* *sidebar* *mermaid* *llms* \
            *expressive* *icon* *heading-badges* *auto-import* *scroll-to-top* *giscus* *github-alerts* \
            *compress* *kbd* *package-managers* *announcement* *page-actions* *tailwind* *d2",
        ),
        (Effect::Unknown(Reach::UNHEARD_OF), "*link* *version*"),
    ],
    otherwise: &[Reach::NewRoutes],
};

pub const FRAMEWORK: Framework = Framework {
    components: "AnchorHeading Aside Badge Card CardGrid Code FileTree Fragment Icon Image LinkButton \
        LinkCard Picture Steps TabItem Tabs",
    modules: &["@astrojs/starlight", "astro"],
};
