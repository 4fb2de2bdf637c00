//! What a site's `package.json` says about the releases that build it.

use super::files::Files;
use super::served::read_data;
use crate::text::path;

/// The first number of the version that the nearest manifest asks for. `None` for `latest` and the like.
pub fn major_version(folder: &str, package: &str, files: &dyn Files) -> Option<u32> {
    let folders = std::iter::once(folder).chain(path::ancestors(folder));
    let range = folders.into_iter().find_map(|folder| {
        let manifest = read_data(files, &path::child(folder, "package.json"));
        let mut lists = ["dependencies", "devDependencies"].into_iter();
        lists.find_map(|list| Some(manifest.at(&[list, package]).text()?.to_owned()))
    })?;
    let version = range.trim_start_matches(['^', '~', '=', 'v']);
    version.split('.').next()?.parse().ok()
}
