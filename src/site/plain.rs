//! How a page is read when nothing builds it. Generators start from this, and fall back on it.

use super::Cause;
use super::lookup::Lookup;
use super::target::{Request, Target};
use crate::page::{Dialect, LinkKind, MdxRules, Syntax};
use crate::text::path;

/// What to do about a link to a draft.
pub const DRAFT: &str = "that page is a draft, so publish it or remove the link";

pub fn is_mdx(page: &str) -> bool {
    path::has_extension(page, &["mdx"])
}

pub fn dialect(page: &str) -> Dialect {
    let syntax = if is_mdx(page) {
        Syntax::Mdx
    } else {
        Syntax::CommonMark
    };
    Dialect {
        syntax,
        mdx: is_mdx(page).then_some(MdxRules::LENIENT),
        ..Dialect::default()
    }
}

/// Resolves a link as a path in the repository.
pub fn resolve(request: Request, lookup: &Lookup) -> Target {
    if request.kind == LinkKind::Import {
        return lookup.module(request, |_| None);
    }
    let start = if request.is_rooted() {
        ""
    } else {
        path::parent(request.from)
    };
    let Some(file) = path::join(start, request.path) else {
        return Target::Unknown(Cause::supplied("it leaves the repository"));
    };
    let target = lookup.file([file.clone()]);
    if !target.is_missing() || !lookup.files.is_folder(&file) {
        return target;
    }
    let readmes = ["README.md", "readme.md", "Readme.md"].map(|name| path::child(&file, name));
    lookup.file(readmes).or(|| Target::Exists)
}
