//! What `.vitepress/config` says about where pages are, and what each other setting does to links.

use globset::{Glob, GlobSet};

use super::rewrites::Rewrites;
use crate::data::Node;
use crate::data::javascript::{self, Script};
use crate::site::catalogue::{Catalogue, Effect};
use crate::site::components::{Aliases, Framework, Library};
use crate::site::reach::Reach;
use crate::site::setup::Setup;
use crate::site::{packages, url};
use crate::text::path;

const SETTINGS: Catalogue = Catalogue {
    noun: "setting",
    entries: &[
        (
            Effect::Modelled,
            "base extends locales markdown rewrites srcDir srcExclude themeConfig vite",
        ),
        (
            Effect::Harmless,
            "additionalConfig* appearance assetsDir buildConcurrency cacheDir cleanUrls contentProps \
            description dir head ignoreDeadLinks lang lastUpdated mermaid* metaChunk mpa outDir pwa router \
            scrollOffset shouldPreload sitemap title titleTemplate transformHead transformPageData \
            useWebFonts vue",
        ),
        (Effect::Unknown(&[Reach::Downloads]), "buildEnd"),
    ],
    otherwise: Reach::UNHEARD_OF,
};

const MARKDOWN: Catalogue = Catalogue {
    noun: "Markdown setting",
    entries: &[
        (Effect::Modelled, "anchor"),
        (
            Effect::Harmless,
            "attrs breaks cache cjkFriendly* code* colorReplacements component container defaultHighlightLang \
            emoji externalLinks frontmatter gfmAlerts headers highlight html image language* lineNumbers \
            linkify math sfc shikiSetup theme toc typographer",
        ),
    ],
    // A markdown-it plugin adds no page.
    otherwise: &[Reach::MovedRoutes, Reach::RespeltAnchors],
};

const FRAMEWORK: Framework = Framework {
    components: "Badge ClientOnly KeepAlive Suspense Teleport Transition TransitionGroup VPBadge VPButton \
        VPFeatures VPHomeHero VPHomeSponsors VPImage VPLink VPSocialLink VPSocialLinks VPSponsors \
        VPTeamMembers VPTeamPage VPTeamPageTitle",
    modules: &["vitepress", "vue"],
};

pub struct Settings {
    pub script: Script,
    pub root: String,
    pub public: String,
    pub base: String,
    pub excluded: GlobSet,
    pub rewrites: Rewrites,
    /// Since 2.0 a Markdown link's fragment is slugged as headings are.
    pub may_slug_fragments: bool,
    pub components: Library,
}

/// Takes in the config that this one `extends`.
fn with_base(config: Node) -> Node {
    let Some(base) = config.entry("extends").filter(|it| it.node.is_map()) else {
        return config;
    };
    let mut merged = with_base(base.node.clone());
    merged.overlay(config);
    merged
}

/// Vite's settings: those of its own file, and over them those under `vite`.
fn vite_settings(setup: &Setup, root: &str, config: &Node) -> Node {
    let names =
        javascript::EXTENSIONS.map(|ending| path::child(root, &format!("vite.config.{ending}")));
    let file = names.iter().find(|file| setup.files.is_file(file));
    let own = file.map(|file| javascript::default_export(file, &|name| setup.files.read(name)));
    let inline = config.get("vite").clone();
    match own {
        Some(mut own) if inline.is_map() => {
            own.overlay(inline);
            own
        }
        Some(own) => own,
        None => inline,
    }
}

fn public_folder(setup: &mut Setup, root: &str, vite: &Node) -> String {
    let usual = path::child(root, "public");
    let Some(entry) = vite.entry("publicDir") else {
        return usual;
    };
    javascript::file_path(&entry.node, root).unwrap_or_else(|| {
        let reason = "the site's configuration computes `publicDir`";
        setup.doubt(&[Reach::StaticFiles], reason);
        usual
    })
}

impl Settings {
    pub fn read(setup: &mut Setup) -> Self {
        let mut script = setup.script(&[".vitepress/config", ".vitepress/config/index"]);
        script.value = with_base(script.value);
        let config = &script.value;
        setup.review(&SETTINGS, config);
        setup.review(&MARKDOWN, config.get("markdown"));
        if config
            .at(&["markdown", "anchor"])
            .entry("slugify")
            .is_some()
        {
            let reason = "the site's configuration has its own slug function";
            setup.doubt(&[Reach::HeadingIds], reason);
        }
        let moves = &[Reach::MovedRoutes, Reach::NewRoutes, Reach::StaticFiles];
        let root = setup.folder_setting(moves, config, "srcDir", ".");
        let rewrites = Rewrites::of(config.get("rewrites"));
        let vite = vite_settings(setup, &root, config);
        let mut aliases = Aliases::default();
        aliases.add_vite(&vite, &root);
        let theme = setup.path(".vitepress/theme");
        let folders = vec![setup.path(".vitepress"), setup.path("components")];
        let excluded = config.get("srcExclude").texts();
        let excluded = excluded.filter_map(|glob| Glob::new(glob).ok());
        let version = packages::major_version(setup.folder, "vitepress", setup.files);
        Self {
            public: public_folder(setup, &root, &vite),
            base: url::of(&[config.get("base").text().unwrap_or_default()]),
            excluded: GlobSet::new(excluded).unwrap_or_default(),
            may_slug_fragments: version != Some(1),
            components: Library::new(&FRAMEWORK, aliases, folders).with_registry(theme),
            rewrites,
            root,
            script,
        }
    }
}
