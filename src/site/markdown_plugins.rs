//! What the common remark and rehype plugins do to links and to the syntax of MDX.

use super::catalogue::{Catalogue, Effect};
use super::reach::Reach;
use super::setup::Setup;
use crate::data::{Node, javascript};
use crate::page::MdxRules;

const PLUGINS: Catalogue = Catalogue {
    noun: "Markdown plugin",
    entries: &[
        (
            Effect::Harmless,
            "rehype-slug *autolink-headings *math* *katex* *mermaid* *npm2yarn* *code* *highlight* *prism* \
            *shiki* *twoslash* *external-link* *emoji* *gfm *smartypants *breaks *reading-time *directive \
            *admonition* *alert* *callout* *figure* *zoom* *cjk* *kroki* *plantuml* rehype-raw",
        ),
        (
            Effect::Unknown(&[Reach::HeadingIds]),
            "*slug* *heading-id* *header-id* *headingid*",
        ),
        (
            Effect::Unknown(&[Reach::Anchors]),
            "*include* *partial* *anchor* *attr*",
        ),
    ],
    // One of the site's own often sends the links that leave its pages to the repository.
    otherwise: &[
        Reach::MovedRoutes,
        Reach::NewRoutes,
        Reach::NewSources,
        Reach::RespeltAnchors,
    ],
};

const LISTS: [&str; 4] = [
    "remarkPlugins",
    "rehypePlugins",
    "beforeDefaultRemarkPlugins",
    "beforeDefaultRehypePlugins",
];

/// The package of each plugin that these options list. One of the site's own has the name of its list.
fn names(options: &Node) -> Vec<&str> {
    let mut names = Vec::new();
    for list in LISTS {
        // Behind a spread there may be lists, but that is no evidence of any.
        let Some(entry) = options.entry(list) else {
            continue;
        };
        for item in javascript::possible_items(&entry.node) {
            let plugin = item.items().first().unwrap_or(item);
            names.push(plugin.text().or(javascript::origin(plugin)).unwrap_or(list));
        }
    }
    names
}

/// Doubts what the plugins in these options may affect.
pub fn review(setup: &mut Setup, options: &Node) {
    setup.review_names(&PLUGINS, names(options));
}

/// `rules`, widened by the syntax that the plugins in these options may add.
pub fn widen(mut rules: MdxRules, options: &Node) -> MdxRules {
    let is_known = |name: &&str| PLUGINS.effect(name) == Effect::Harmless;
    let names = names(options);
    if options.get(LISTS[0]).is_computed() || !names.iter().all(is_known) {
        return MdxRules::LENIENT;
    }
    rules.math |= names.iter().any(|name| name.contains("math"));
    rules
}
