//! Redirects that a site may keep in a form that no generator's model reads, such as a script.

use rustc_hash::FxHashSet;

use super::{Files, is_marker_name};
use crate::data::javascript;
use crate::text::path;

/// The last step of each URL in the files that speak of redirects, in lower case and with no ending.
/// Those are the site's own settings and scripts, and files that are named for the job.
pub fn last_steps(folder: &str, files: &dyn Files) -> FxHashSet<String> {
    let mut steps = FxHashSet::default();
    let beside = files
        .under("")
        .iter()
        .filter(|file| path::within(folder, file).is_some() || !file.contains('/'));
    for file in beside.filter(|file| !path::is_page(file)) {
        let is_named_for_it = file.to_lowercase().contains("redirect");
        let is_script =
            path::parent(file) == folder && path::has_extension(file, &javascript::EXTENSIONS);
        if !is_named_for_it && !is_script && !is_marker_name(path::file_name(file)) {
            continue;
        }
        let text = files.read(file).unwrap_or_default().to_lowercase();
        if is_named_for_it || text.contains("redirect") {
            let words = text.split(|c: char| c.is_whitespace() || "\"'`,#?".contains(c));
            let urls = words.filter(|word| word.contains('/'));
            steps.extend(urls.map(|url| path::stem(url.trim_end_matches(['/', ':'])).to_owned()));
        }
    }
    steps
}
