//! What each of Hugo's settings does to links.

use crate::site::catalogue::{Catalogue, Effect};
use crate::site::reach::Reach;

pub const SETTINGS: Catalogue = Catalogue {
    noun: "setting",
    entries: &[
        (
            Effect::Modelled,
            "baseURL buildDrafts cascade contentDir defaultContentLanguage defaultContentLanguageInSubdir \
            disablePathToLower frontmatter languages markup module outputFormats outputs paginatePath \
            pagination permalinks removePathAccents staticDir* taxonomies theme themesDir uglyURLs",
        ),
        (
            Effect::Harmless,
            "archetypeDir assetDir author blackfriday build buildExpired buildFuture cacheDir caches \
            canonifyURLs capitalizeListTitles cleanDestinationDir contentTypes copyright dataDir deployment \
            description disable* disqusShortname enable* environment footnote* googleAnalytics \
            hasCJKLanguage HTTPCache i18nDir ignore* imaging languageCode languageDirection languageName \
            layoutDir locale mainSections mediaTypes menu menus metaDataFormat minify newContentEditor \
            noBuildLock noChmod noTimes page paginate panicOnWarning params pluralizeListTitles \
            preserveTaxonomyNames print* privacy publishDir pygments* refLinks* related relativeURLs \
            renderSegments resourceDir rssLimit sectionPagesMenu security segments server services sitemap \
            social summaryLength templateMetrics* timeout timeZone title titleCaseStyle",
        ),
        (
            Effect::Unknown(&[Reach::MovedRoutes, Reach::NewRoutes]),
            "roles versions defaultContentRole* defaultContentVersion*",
        ),
    ],
    otherwise: Reach::UNHEARD_OF,
};
