//! `docs.json` and the files that it pulls in with `$ref`. They can be large, so they are read on first use.

use std::sync::OnceLock;

use crate::data::{self, Node};
use crate::site::files::Files;
use crate::site::served::Served;
use crate::site::url;
use crate::text::path;

pub struct Settings {
    file: Option<String>,
    parts: OnceLock<Vec<Part>>,
}

struct Part {
    file: String,
    /// The key that the file is the value of.
    key: String,
    /// `None` if it cannot be read.
    root: Option<Node>,
}

const GENERATORS: [&str; 4] = ["openapi", "asyncapi", "graphql", "sdk"];

/// Calls `visit` with each value below `node`, and the key that it or its list stands under.
fn walk<'a>(key: &'a str, node: &'a Node, visit: &mut impl FnMut(&'a str, &'a Node)) {
    visit(key, node);
    node.items().iter().for_each(|item| walk(key, item, visit));
    node.entries()
        .iter()
        .for_each(|entry| walk(&entry.key, &entry.node, visit));
}

impl Settings {
    pub fn new(file: Option<String>) -> Self {
        Self {
            file,
            parts: OnceLock::new(),
        }
    }

    fn parts(&self, files: &dyn Files) -> &[Part] {
        self.parts.get_or_init(|| {
            let mut pending: Vec<(String, String)> = self
                .file
                .iter()
                .map(|file| (file.clone(), String::new()))
                .collect();
            let mut parts: Vec<Part> = Vec::new();
            while let Some((file, key)) = pending.pop() {
                if parts.iter().any(|part| part.file == file) {
                    continue;
                }
                let root = files
                    .read(&file)
                    .and_then(|source| data::parse_file(&file, &source).ok());
                walk(
                    &key,
                    root.as_ref().unwrap_or(&data::NULL),
                    &mut |key, node| {
                        let referred = node
                            .get("$ref")
                            .text()
                            .and_then(|name| path::join(path::parent(&file), name));
                        pending.extend(referred.map(|file| (file, key.to_owned())));
                    },
                );
                parts.push(Part { file, key, root });
            }
            parts
        })
    }

    fn each<'a>(&'a self, files: &dyn Files, mut visit: impl FnMut(&'a str, &'a str, &'a Node)) {
        for part in self.parts(files) {
            walk(
                &part.key,
                part.root.as_ref().unwrap_or(&data::NULL),
                &mut |key, node| visit(&part.file, key, node),
            );
        }
    }

    /// The pages that the navigation names, each with its file, and whether those are all.
    pub fn pages(&self, files: &dyn Files) -> Option<(Vec<(&str, &Node)>, bool)> {
        let mut pages = Vec::new();
        self.each(files, |file, key, node| {
            if matches!(key, "pages" | "root") && node.text().is_some() {
                pages.push((file, node));
            }
        });
        (!pages.is_empty()).then(|| {
            (
                pages,
                self.parts(files).iter().all(|part| part.root.is_some()),
            )
        })
    }

    pub fn served(&self, root: &str, files: &dyn Files) -> Served {
        let mut served = Served::default();
        served.build_products("");
        for name in [
            "skill.md",
            "mcp",
            ".well-known/*",
            ":page/rss.xml",
            ":folder/:page/rss.xml",
            "login",
            "logout",
        ] {
            served.unknown(name, "Mintlify generates it");
        }
        for part in self.parts(files).iter().filter(|part| part.root.is_none()) {
            served.unknown("*", format!("{} could not be read", part.file));
        }
        let is_description = |file: &&String| {
            path::file_name(file).contains("api")
                && path::has_extension(file, &["json", "yaml", "yml"])
        };
        let mut descriptions: Vec<String> = files
            .under(root)
            .iter()
            .filter(is_description)
            .cloned()
            .collect();
        self.each(files, |_, key, node| match key {
            "redirects" => served.redirects([node], "source"),
            "sourceRef" => served.plugin("another repository"),
            _ if GENERATORS.contains(&key) && node.items().is_empty() => {
                let directory = node.get("directory").text().unwrap_or("api-reference");
                served.unknown(
                    &url::of(&[directory, "*"]),
                    format!("pages there are generated from `{key}`"),
                );
                let sources = node.texts().chain(node.get("source").texts());
                descriptions.extend(sources.filter_map(|source| path::join(root, source)));
            }
            _ => {}
        });
        descriptions.sort_unstable();
        descriptions.dedup();
        for source in descriptions
            .iter()
            .filter_map(|file| files.read(file))
            .filter(|source| source.contains("x-mint"))
        {
            explicit_hrefs(&source).for_each(|href| served.redirect(href));
        }
        served
    }
}

/// The `href` values of an API description. Such files run to megabytes, so they are scanned and not parsed.
fn explicit_hrefs(source: &str) -> impl Iterator<Item = &str> {
    source.split("href").skip(1).filter_map(|rest| {
        let value = rest
            .trim_start_matches(['"', '\''])
            .strip_prefix(':')?
            .trim_start()
            .trim_start_matches(['"', '\'']);
        value.split(['"', '\'', '\r', '\n', ',', '}', ' ']).next()
    })
}
