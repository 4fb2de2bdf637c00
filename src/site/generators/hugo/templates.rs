//! Reads a site's own templates, to see whether they rewrite links or make ids.

use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::site::files::Files;
use crate::site::url;

/// Shortcodes of Hugo and of common themes that make no anchor. A site's own file of that name comes first.
const PLAIN_SHORTCODES: &str = "ref relref figure highlight param youtube vimeo qr x gist instagram \
    comment details alert pageinfo card cards cardpane imgproc note notice hint callout caution warning \
    tip info admonition columns button badge icon katex mermaid steps";

/// Whether a render hook may give a link or an image another destination than the one written.
pub fn hook_rewrites(name: &str, projects: &[String], files: &dyn Files) -> bool {
    const FOLDERS: [&str; 2] = ["layouts/_markup", "layouts/_default/_markup"];
    let Some(file) = first_file(projects, &FOLDERS, name, files) else {
        return false;
    };
    let source: String = files
        .read(&file)
        .unwrap_or_default()
        .split_whitespace()
        .collect();
    let mut values = source
        .split("href=")
        .skip(1)
        .chain(source.split("src=").skip(1))
        .peekable();
    let is_as_written = |value: &str| {
        let mut forms = ["\"{{.Destination|safeURL}}\"", "\"{{.Destination}}\""].iter();
        forms.any(|form| value.starts_with(form))
    };
    values.peek().is_none() || !values.all(is_as_written)
}

fn first_file(
    projects: &[String],
    folders: &[&str],
    name: &str,
    files: &dyn Files,
) -> Option<String> {
    projects
        .iter()
        .flat_map(|project| {
            folders
                .iter()
                .map(move |folder| url::of(&[project, folder, name]))
        })
        .find(|file| files.is_file(file))
}

/// The ids that a template may write.
#[derive(Default)]
struct Ids {
    whole: Vec<String>,
    /// An empty one stands for any id.
    starts: Vec<String>,
}

impl Ids {
    fn allow_any(&mut self) {
        self.starts.push(String::new());
    }

    fn has(&self, fragment: &str) -> bool {
        self.whole.iter().any(|id| id == fragment)
            || self.starts.iter().any(|start| fragment.starts_with(start))
    }

    fn add_attributes(&mut self, source: &str) {
        for (at, _) in source
            .match_indices("id=")
            .chain(source.match_indices("name="))
        {
            if source[..at].ends_with(|c: char| c.is_alphanumeric() || c == '-') {
                continue;
            }
            let Some((_, value)) = source[at..].split_once('=') else {
                continue;
            };
            let value = value.trim_start_matches(['"', '\'', '\\']);
            let end = value.find(['"', '\'', '\\', '{', '%', '>', ' ', '\n']);
            let (literal, rest) = value.split_at(end.unwrap_or(value.len()));
            if literal.is_empty() || rest.starts_with(['{', '%']) {
                self.starts.push(literal.to_owned());
            } else {
                self.whole.push(literal.to_owned());
            }
        }
    }
}

/// Whether a template shows text that is neither its own nor its page's, where there may be headings.
fn shows_other_text(source: &str, is_shortcode: bool) -> bool {
    const SIGNS: [&str; 8] = [
        "RenderShortcodes",
        "RawContent",
        ".Render ",
        "readFile",
        "ReadFile",
        "GetRemote",
        "# ",
        "\"id\"",
    ];
    let has_inner = source.contains(".Inner");
    let renders_data =
        !has_inner && (source.contains("markdownify") || source.contains("RenderString"));
    let after_own = match source.split_once("range") {
        _ if is_shortcode => source,
        Some((_, in_loop)) => in_loop,
        None => "",
    };
    renders_data || after_own.contains(".Content") || SIGNS.iter().any(|sign| source.contains(sign))
}

/// The name in each call of `partial`, or `None` for one that is computed.
fn partials(source: &str) -> impl Iterator<Item = Option<&str>> {
    source.split("partial").skip(1).map(|call| {
        let arguments = call.trim_start_matches("Cached").trim_start();
        arguments.strip_prefix('"')?.split('"').next()
    })
}

pub struct Templates {
    /// The folders of the site and of its themes.
    projects: Vec<String>,
    /// Some theme or module is not in the repository.
    is_incomplete: bool,
    read: Mutex<FxHashMap<String, Ids>>,
}

impl Templates {
    /// What the name of a shortcode starts with. Any other name lists layouts, separated by `|`.
    pub const SHORTCODE: &str = "shortcodes/";

    pub fn new(projects: Vec<String>, is_incomplete: bool) -> Self {
        Self {
            projects,
            is_incomplete,
            read: Mutex::default(),
        }
    }

    pub fn may_make(&self, name: &str, fragment: &str, files: &dyn Files) -> bool {
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let ids = read.entry(name.to_owned()).or_insert_with(|| {
            match name.strip_prefix(Self::SHORTCODE) {
                Some(shortcode) => self.of_shortcode(shortcode, files),
                None => self.of_layouts(name, files),
            }
        });
        ids.has(fragment)
    }

    fn of_shortcode(&self, name: &str, files: &dyn Files) -> Ids {
        const FOLDERS: [&str; 2] = ["layouts/_shortcodes", "layouts/shortcodes"];
        let find = |extension| {
            first_file(
                &self.projects,
                &FOLDERS,
                &format!("{name}.{extension}"),
                files,
            )
        };
        let mut ids = Ids::default();
        match find("html").or_else(|| find("md")) {
            Some(file) => self.add(file, true, files, &mut ids),
            None if PLAIN_SHORTCODES.split(' ').any(|plain| plain == name) => {}
            None => ids.allow_any(),
        }
        ids
    }

    fn of_layouts(&self, names: &str, files: &dyn Files) -> Ids {
        const FOLDERS: [&str; 2] = ["layouts", "layouts/_default"];
        let mut ids = Ids::default();
        let mut is_found = false;
        for name in names.split('|') {
            if let Some(file) = first_file(&self.projects, &FOLDERS, &format!("{name}.html"), files)
            {
                is_found = true;
                self.add(file, false, files, &mut ids);
            }
        }
        if !is_found || self.is_incomplete {
            ids.allow_any();
        }
        ids
    }

    /// Adds the ids of a template and of the partials that it calls.
    fn add(&self, first: String, is_shortcode: bool, files: &dyn Files, ids: &mut Ids) {
        const FOLDERS: [&str; 2] = ["layouts/_partials", "layouts/partials"];
        let mut seen = FxHashSet::default();
        let mut waiting = vec![first];
        while let Some(file) = waiting.pop() {
            let source = files.read(&file).unwrap_or_default();
            // An empty template is a placeholder for one that we do not see.
            if source.trim().is_empty() || shows_other_text(&source, is_shortcode) {
                return ids.allow_any();
            }
            ids.add_attributes(&source);
            for name in partials(&source) {
                let name = name.map(|name| format!("{}.html", name.trim_end_matches(".html")));
                match name.and_then(|name| first_file(&self.projects, &FOLDERS, &name, files)) {
                    Some(partial) if seen.insert(partial.clone()) => waiting.push(partial),
                    Some(_) => {}
                    None => return ids.allow_any(),
                }
            }
        }
    }
}
