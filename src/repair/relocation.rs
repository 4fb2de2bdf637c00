//! Two versions of a KB between which files have moved, and what a reference must become in the later.

use rustc_hash::FxHashMap;

use crate::index::spelling::forms::{self, Situation, Start};
use crate::index::spelling::{habits, place, showing_pages, situation, starts};
use crate::index::{Reference, ReferenceKind, Verdict};
use crate::page::LinkKind;
use crate::rules::KbInput;
use crate::site::decoded;
use crate::text::path;

/// The new names of files and folders.
#[derive(Default)]
pub struct Renames(FxHashMap<String, String>);

impl FromIterator<(String, String)> for Renames {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl Renames {
    fn find(&self, name: &str) -> Option<String> {
        std::iter::once(name)
            .chain(path::ancestors(name))
            .find_map(|above| Some(path::child(self.0.get(above)?, path::within(above, name)?)))
    }

    pub fn moves(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn after(&self, name: &str) -> String {
        self.find(name).unwrap_or_else(|| name.to_owned())
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

/// A KB before and after some renames, from which each reference's new path is worked out.
pub struct Relocation<'a> {
    pub before: KbInput<'a>,
    pub after: KbInput<'a>,
    pub renames: &'a Renames,
}

/// What a reference needs.
pub enum Need {
    Nothing,
    Path(String),
    /// It needs another path, and none is known to work.
    Unknown,
}

impl Relocation<'_> {
    /// The reference as it stands in the later version, with its text unchanged.
    pub fn carried(&self, reference: &Reference) -> Reference {
        let kind = match &reference.kind {
            ReferenceKind::From(folder) => ReferenceKind::From(self.renames.after(folder)),
            ReferenceKind::Url { page, folder } => ReferenceKind::Url {
                page: self.renames.after(page),
                folder: folder.clone(),
            },
            kind => kind.clone(),
        };
        Reference {
            file: self.renames.after(&reference.file),
            kind,
            ..reference.clone()
        }
    }

    fn starts_after(&self, reference: &Reference) -> Vec<Start> {
        let pages = showing_pages(&self.before.resolver, reference);
        let pages: Vec<String> = pages.iter().map(|page| self.renames.after(page)).collect();
        starts(&self.after.resolver, &self.carried(reference).kind, &pages)
    }

    fn situation_after(&self, reference: &Reference, target: &str) -> Situation {
        Situation {
            starts: self.starts_after(reference),
            target: place(&self.after.resolver, &self.renames.after(target)),
        }
    }

    /// Whether a link that spelt the way to its target no longer does. The resolver may still accept
    /// it, since a check gives a link the benefit of the doubt.
    fn loses_its_form(&self, reference: &Reference, target: &str) -> bool {
        let is_moved = self.renames.moves(&reference.file) || self.renames.moves(target);
        let is_url = matches!(
            reference.kind,
            ReferenceKind::Link(
                LinkKind::Markdown
                    | LinkKind::Image
                    | LinkKind::Href
                    | LinkKind::Source
                    | LinkKind::Field
            )
        );
        if !is_moved || !is_url {
            return false;
        }
        let habits = habits(&self.before.resolver, reference);
        let shows_form = |situation| forms::shows_its_form(&reference.path(), &situation, habits);
        shows_form(situation(&self.before.resolver, reference, target))
            && !shows_form(self.situation_after(reference, target))
    }

    /// The paths to try for a reference that led to `target`, the likeliest first.
    pub fn spellings(&self, reference: &Reference, target: &str) -> Vec<String> {
        let after = self.situation_after(reference, target);
        let before = situation(&self.before.resolver, reference, target);
        let habits = habits(&self.before.resolver, reference);
        let mut spellings = forms::spellings(&reference.path(), &before, &after, habits);
        // The target may be served at a URL that its path does not show.
        let rebasings = self.rebasings(reference);
        if forms::shows_its_form(&reference.path(), &before, habits) {
            spellings.extend(rebasings);
        } else {
            spellings.splice(0..0, rebasings);
        }
        spellings
    }

    fn keeps_form(&self, reference: &Reference, target: &str, spelling: &str) -> bool {
        let before = situation(&self.before.resolver, reference, target);
        let after = self.situation_after(reference, target);
        let habits = habits(&self.before.resolver, reference);
        forms::keeps_form(&reference.path(), spelling, [&before, &after], habits)
            || self.rebasings(reference).iter().any(|it| it == spelling)
    }

    /// For any reference but a navigation entry.
    pub fn need(&self, reference: &Reference) -> Need {
        if reference.written_path().is_empty() {
            return Need::Nothing;
        }
        let files = reference.files(&self.before.resolver);
        let Some(target) = reference.meant(&files) else {
            return self.need_without_file(reference);
        };
        let wanted = self.renames.after(target);
        let mut carried = self.carried(reference);
        let works = |carried: &Reference| {
            let now = carried.files(&self.after.resolver);
            // A name that more notes now share no longer says which is meant.
            let is_vaguer = reference.is_wikilink() && now.len() > files.len();
            now.contains(&wanted)
                && !is_vaguer
                && (carried.is_exact(&self.after.resolver)
                    || !reference.is_exact(&self.before.resolver))
        };
        let is_accepted = works(&carried);
        // The name keeps its letters and is composed anew, which a host that compares bytes sees.
        if wanted == *target
            && self.renames.moves(target)
            && reference.path() != decoded(reference.written_path())
        {
            return Need::Path(reference.path());
        }
        // A lenient reading may still find the target from the old path, which the site will not.
        let is_only_likely =
            self.renames.moves(target) && !reference.is_exact(&self.before.resolver);
        if is_accepted && !is_only_likely && !self.loses_its_form(reference, target) {
            return Need::Nothing;
        }
        let mut spellings = self.spellings(reference, target);
        // A route that we could only guess at is some unknown site's, which may not serve a source's path.
        let is_guessed_route =
            !path::is_page(&reference.path()) && !reference.is_exact(&self.before.resolver);
        if is_guessed_route {
            spellings.retain(|spelling| !path::is_page(spelling));
        }
        let mut working = Vec::new();
        for spelling in spellings {
            carried.text = reference.text_with_path(&spelling);
            if !works(&carried) {
                continue;
            }
            // One that may also lead elsewhere, or in a new form only most likely works, is the last resort.
            if carried.files(&self.after.resolver).len() <= files.len()
                && (carried.is_exact(&self.after.resolver)
                    || self.keeps_form(reference, target, &spelling))
            {
                working.insert(0, spelling);
                break;
            }
            working.push(spelling);
        }
        match working.into_iter().next() {
            Some(spelling) if spelling == "./" && reference.path() == "." => Need::Nothing,
            Some(spelling) if spelling != reference.path() => Need::Path(spelling),
            None if !is_accepted || is_guessed_route && is_only_likely => Need::Unknown,
            _ => Need::Nothing,
        }
    }

    /// A link to a folder, a redirect, or something that only the build knows.
    fn need_without_file(&self, reference: &Reference) -> Need {
        let ReferenceKind::Link(kind) = reference.kind else {
            return Need::Nothing;
        };
        let verdict = |kb: &KbInput, file: &str, text: &str| {
            Some(
                kb.resolver
                    .trace(kb.index.page_at(file)?, kind, text)
                    .verdict,
            )
        };
        let old = verdict(&self.before, &reference.file, &reference.text);
        if reference.is_wikilink() || !matches!(old, Some(Verdict::Found | Verdict::Unknown(_))) {
            return Need::Nothing;
        }
        let file = self.renames.after(&reference.file);
        let may_work = |spelling: &String| {
            let now = verdict(&self.after, &file, &reference.text_with_path(spelling));
            matches!(now, Some(Verdict::Found | Verdict::Unknown(_)))
        };
        let written = reference.path();
        // A template's tag finds something else from another folder, and we cannot tell what it found.
        if kind == LinkKind::Reference
            && !written.starts_with('/')
            && path::parent(&file) != path::parent(&reference.file)
        {
            return Need::Unknown;
        }
        let is_intact = may_work(&written);
        let mut spellings = Vec::new();
        if let Some(new) = self.path_without_ending(reference) {
            spellings.push(new);
        } else if let Some(folder) = self.moved_folder(reference) {
            spellings.extend(self.spellings(reference, &folder).into_iter().take(1));
        } else if written.starts_with('.') || !is_intact {
            spellings = self.rebasings(reference);
        } else {
            return Need::Nothing;
        }
        spellings.retain(may_work);
        match spellings.as_slice() {
            [only] if *only == written => Need::Nothing,
            [only] => Need::Path(only.clone()),
            _ => Need::Unknown,
        }
    }

    /// The new path of a link that names a page without the ending, which only some hosts supply.
    fn path_without_ending(&self, reference: &Reference) -> Option<String> {
        let written = reference.path();
        let bare = written.trim_end_matches('/');
        let whole = Reference {
            text: reference.text_with_path(&format!("{bare}.md")),
            ..reference.clone()
        };
        if whole.files(&self.before.resolver).is_empty() {
            return None;
        }
        let Need::Path(new) = self.need(&whole) else {
            return None;
        };
        Some(format!(
            "{}{}",
            new.strip_suffix(".md")?,
            &written[bare.len()..]
        ))
    }

    fn moved_folder(&self, reference: &Reference) -> Option<String> {
        let written = reference.path();
        let own = path::parent(&reference.file);
        let starts: Vec<&str> = if written.starts_with('/') {
            // No site's root is inside what moves.
            path::ancestors(&reference.file)
                .filter(|start| !self.renames.moves(start))
                .collect()
        } else {
            vec![own]
        };
        let mut places = starts
            .into_iter()
            .filter_map(|start| path::join(start, &written));
        places
            .find(|place| self.renames.moves(place) && self.before.resolver.files.is_folder(place))
    }

    /// The relative paths that lead where this one did, as a path and as a URL.
    fn rebasings(&self, reference: &Reference) -> Vec<String> {
        let written = reference.path();
        let has_url = !place(&self.before.resolver, &reference.file)
            .urls
            .is_empty();
        let names_file = path::extension(&written).is_some_and(|extension| extension != "html");
        let is_path = reference.kind != ReferenceKind::Link(LinkKind::Href)
            && reference.kind != ReferenceKind::Link(LinkKind::Source)
            && names_file;
        if written.starts_with(['/', '@', '~']) {
            return Vec::new();
        }
        let old = starts(
            &self.before.resolver,
            &reference.kind,
            std::slice::from_ref(&reference.file),
        );
        let habits = habits(&self.before.resolver, reference);
        let mut rebasings = Vec::new();
        for pair in old.iter().zip(&self.starts_after(reference)) {
            let (old, new) = match pair {
                (Start::Folder(old), Start::Folder(new)) => (old, new),
                (Start::Url(old), Start::Url(new)) if has_url && !is_path => (old, new),
                _ => continue,
            };
            rebasings.extend(forms::rebased(&written, old, new, habits));
        }
        rebasings.dedup();
        rebasings
    }
}
