//! `docs.json` and the files that it pulls in with `$ref`. They can be large, so they are read on first use.

use std::sync::OnceLock;

use crate::data::{self, Node};
use crate::site::files::Files;
use crate::site::served::Served;
use crate::site::setup::read_settings;
use crate::site::url;
use crate::text::path;

pub struct Settings {
    pub file: Option<String>,
    parts: OnceLock<Vec<Part>>,
}

struct Part {
    file: String,
    /// The key that the file is the value of.
    key: String,
    /// Or why it cannot be read.
    root: Result<Node, String>,
}

/// A page that the navigation names.
pub struct Listed<'a> {
    pub file: &'a str,
    pub node: &'a Node,
}

/// Keys that make pages from an API description.
const API_KEYS: [&str; 4] = ["openapi", "asyncapi", "graphql", "sdk"];

const GENERATED_ROUTES: [&str; 7] = [
    "skill.md",
    "mcp",
    ".well-known/*",
    ":page/rss.xml",
    ":folder/:page/rss.xml",
    "login",
    "logout",
];

/// Calls `visit` with each value below `node`, and the key that it or its list stands under.
fn walk<'a>(key: &'a str, node: &'a Node, visit: &mut impl FnMut(&'a str, &'a Node)) {
    visit(key, node);
    for item in node.items() {
        walk(key, item, visit);
    }
    for entry in node.entries() {
        walk(&entry.key, &entry.node, visit);
    }
}

impl Part {
    fn unread(file: String, key: &str) -> Self {
        Self {
            file,
            key: key.to_owned(),
            root: Ok(data::NULL.clone()),
        }
    }

    fn walk<'a>(&'a self, mut visit: impl FnMut(&'a str, &'a Node)) {
        walk(
            &self.key,
            self.root.as_ref().unwrap_or(&data::NULL),
            &mut visit,
        );
    }
}

fn read_parts(main: &str, files: &dyn Files) -> Vec<Part> {
    let mut pending = vec![Part::unread(main.to_owned(), "")];
    let mut parts: Vec<Part> = Vec::new();
    while let Some(mut part) = pending.pop() {
        if parts.iter().any(|earlier| earlier.file == part.file) {
            continue;
        }
        part.root = read_settings(files, &part.file);
        part.walk(|key, node| {
            let name = node.get("$ref").text();
            if let Some(file) = name.and_then(|name| path::join(path::parent(&part.file), name)) {
                pending.push(Part::unread(file, key));
            }
        });
        parts.push(part);
    }
    parts
}

impl Settings {
    pub fn new(file: Option<String>) -> Self {
        Self {
            file,
            parts: OnceLock::new(),
        }
    }

    fn parts(&self, files: &dyn Files) -> &[Part] {
        match &self.file {
            Some(file) => self.parts.get_or_init(|| read_parts(file, files)),
            None => &[],
        }
    }

    pub fn unreadable_files(&self, files: &dyn Files) -> impl Iterator<Item = &str> {
        let unreadable = self.parts(files).iter().filter(|part| part.root.is_err());
        unreadable.map(|part| part.file.as_str())
    }

    pub fn pages(&self, files: &dyn Files) -> Vec<Listed<'_>> {
        let mut pages = Vec::new();
        for part in self.parts(files) {
            part.walk(|key, node| {
                if matches!(key, "pages" | "root") && node.text().is_some() {
                    pages.push(Listed {
                        file: &part.file,
                        node,
                    });
                }
            });
        }
        pages
    }

    pub fn served(&self, root: &str, files: &dyn Files) -> Served {
        let mut served = Served::default();
        served.build_products("");
        for route in GENERATED_ROUTES {
            served.unknown(route, "Mintlify generates it");
        }
        let mut api_files = Vec::new();
        for part in self.parts(files) {
            if let Err(cause) = &part.root {
                served.unreadable(&part.file, cause);
            }
            part.walk(|key, node| match key {
                "redirects" => served.redirects([node], "source"),
                "sourceRef" => served.plugin("another repository"),
                _ if API_KEYS.contains(&key) && node.items().is_empty() => {
                    let directory = node.get("directory").text().unwrap_or("api-reference");
                    served.unknown(
                        &url::of(&[directory, "*"]),
                        format!("pages there are generated from `{key}`"),
                    );
                    let sources = node.texts().chain(node.get("source").texts());
                    api_files.extend(sources.filter_map(|source| path::join(root, source)));
                }
                _ => {}
            });
        }
        let by_name = files.under(root).iter().filter(|file| looks_like_api(file));
        api_files.extend(by_name.cloned());
        api_files.sort_unstable();
        api_files.dedup();
        for source in api_files.iter().filter_map(|file| files.read(file)) {
            if source.contains("x-mint") {
                explicit_hrefs(&source).for_each(|href| served.redirect(href));
            }
        }
        served
    }
}

fn looks_like_api(file: &str) -> bool {
    path::file_name(file).contains("api") && path::has_extension(file, &["json", "yaml", "yml"])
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
