//! Turns the editor's URIs into paths, and paths back into URIs as that editor spells them.
//!
//! An analysis knows a file by its real path. The editor may reach it through a symlink, and takes
//! another spelling for another file.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::workspace;

/// The folders that the editor reaches by another path than their own.
#[derive(Default)]
pub struct Aliases(Vec<Alias>);

#[derive(PartialEq)]
struct Alias {
    real: PathBuf,
    written: PathBuf,
}

impl Aliases {
    /// Takes note of how the editor names a file or a folder.
    pub fn learn(&mut self, uri: &Uri) {
        let Some(mut written) = written_path(uri.as_ref(), cfg!(windows)) else {
            return;
        };
        let mut real = if written.is_dir() {
            workspace::absolute(&written)
        } else {
            path_of(uri).unwrap_or_default()
        };
        while real.file_name().is_some() && real.file_name() == written.file_name() {
            real.pop();
            written.pop();
        }
        let alias = Alias { real, written };
        if alias.real != alias.written && !self.0.contains(&alias) {
            self.0.push(alias);
        }
    }

    pub fn uri_of(&self, file: &Path) -> Uri {
        let through =
            |alias: &Alias| Some(alias.written.join(file.strip_prefix(&alias.real).ok()?));
        let written = self
            .0
            .iter()
            .find_map(through)
            .unwrap_or_else(|| file.to_owned());
        spelt(
            &written
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/"),
        )
        .into()
    }
}

/// With the folders above it canonical. `None` unless it is a file.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = written_path(uri.as_ref(), cfg!(windows))?;
    Some(workspace::absolute(path.parent()?).join(path.file_name()?))
}

fn written_path(uri: &str, is_windows: bool) -> Option<PathBuf> {
    let decoded = percent_decode_str(uri.strip_prefix("file://")?)
        .decode_utf8()
        .ok()?;
    let (host, path) = decoded.split_once('/')?;
    match host {
        "" | "localhost" if is_windows => Some(path.into()),
        "" | "localhost" => Some(format!("/{path}").into()),
        _ => is_windows.then(|| format!("//{host}/{path}").into()),
    }
}

/// `path` has forward slashes.
fn spelt(path: &str) -> String {
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b':')
        .remove(b'-')
        .remove(b'.')
        .remove(b'_')
        .remove(b'~');
    let share = path.strip_prefix("//?/UNC/").or_else(|| {
        path.strip_prefix("//")
            .filter(|rest| !rest.starts_with("?/"))
    });
    match share {
        Some(share) => format!("file://{}", utf8_percent_encode(share, ENCODED)),
        None => format!(
            "file:///{}",
            utf8_percent_encode(
                path.trim_start_matches("//?").trim_start_matches('/'),
                ENCODED
            )
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_and_shares_go_there_and_back() {
        for (uri, path) in [
            ("file://server/share/a%20b.md", "//server/share/a b.md"),
            ("file:///C:/kb/a.md", "C:/kb/a.md"),
        ] {
            assert_eq!(written_path(uri, true), Some(path.into()));
            assert_eq!(spelt(path), uri);
        }
        assert_eq!(
            spelt("//?/UNC/server/share/a.md"),
            "file://server/share/a.md"
        );
        assert_eq!(written_path("file://server/share/a.md", false), None);
    }
}
