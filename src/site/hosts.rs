//! The redirects that hosting services read from a repository.

use super::files::Files;
use super::served::Served;
use super::setup::read_text;
use crate::text::{BOM, path};

impl Served {
    /// Starts with the redirects that a host would read from these folders.
    pub fn by_host(files: &dyn Files, folders: &[impl AsRef<str>]) -> Self {
        let mut folders: Vec<&str> = folders
            .iter()
            .map(AsRef::as_ref)
            .flat_map(|folder| path::ancestors(folder).chain([folder]))
            .collect();
        folders.sort_unstable();
        folders.dedup();
        let mut served = Self::default();
        for folder in folders {
            served.host_folders.push(folder.to_owned());
            served.redirect_list(files, &path::child(folder, "_redirects"));
            let netlify = served.read(files, &path::child(folder, "netlify.toml"));
            for rule in netlify.get("redirects").items() {
                if !rule.get("status").text().is_some_and(is_gone) {
                    served.redirects([rule], "from");
                }
            }
            let vercel = served.read(files, &path::child(folder, "vercel.json"));
            served.redirects(vercel.get("redirects").items(), "source");
            for source in vercel
                .get("rewrites")
                .items()
                .iter()
                .filter_map(|rule| rule.get("source").text())
            {
                served.redirect(source);
            }
        }
        served
    }

    /// Each line holds a source, a destination and perhaps a status.
    fn redirect_list(&mut self, files: &dyn Files, file: &str) {
        if !files.is_file(file) {
            return;
        }
        let list = match read_text(files, file) {
            Ok(list) => list,
            Err(cause) => return self.unreadable(file, &cause),
        };
        for line in list.lines() {
            let words: Vec<&str> = line.trim_start_matches(BOM).split_whitespace().collect();
            let [source, rest @ ..] = words.as_slice() else {
                continue;
            };
            if source.starts_with('/') && !rest.is_empty() && !rest.iter().copied().any(is_gone) {
                let is_plain = rest.len() == 1 || rest.len() == 2 && rest[1].starts_with('3');
                self.redirect_to(source, if is_plain { rest[0] } else { "" });
            }
        }
    }
}

fn is_gone(status: &str) -> bool {
    matches!(status.trim_end_matches('!'), "404" | "410")
}
