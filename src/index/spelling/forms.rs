//! The ways in which a reference can name a file.
//!
//! A form is a name (the file's path, or one of its URLs), an ending and a starting point. The forms
//! that give a reference's present text from its target's old place are its own. Applied to the new
//! place, they give the spellings that its author would have typed.

use crate::text::path;

/// A file with all its names.
#[derive(Clone, Default, PartialEq)]
pub struct Place {
    pub file: String,
    /// One ends in `/` if relative links start below it.
    pub urls: Vec<String>,
    /// What authors put before those URLs, with a slash at each end.
    pub site_root: String,
}

/// A reference's situation in one version of the files.
#[derive(Clone)]
pub struct Situation {
    /// The folders and URL folders at which a relative path may start.
    pub starts: Vec<Start>,
    pub target: Place,
}

#[derive(Clone, PartialEq)]
pub enum Start {
    Folder(String),
    Url(String),
}

#[derive(Clone, Copy)]
enum Name {
    File(Ending),
    Url(usize, Ending),
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Whole,
    /// Without the extension.
    Bare,
    Html,
    /// A front page is named by its folder.
    Folder,
    /// A README is called `index`, and a URL ends in `/index.html`.
    Index,
}

enum Route {
    /// From one of the situation's starts.
    Relative(usize),
    /// The name has `cut` where the reference has `put`.
    Replacing { cut: String, put: String },
    /// The last step alone.
    ByName,
}

struct Form {
    name: Name,
    route: Route,
}

/// The habits of a reference that no form shows.
#[derive(Clone, Copy, Default)]
pub struct Habits {
    /// A path into the same folder starts with `./`.
    pub uses_dot: bool,
    /// A note is found by its name, wherever it is.
    pub finds_by_name: bool,
}

impl Place {
    fn names(&self) -> Vec<Name> {
        let mut names = vec![Name::File(Ending::Whole)];
        for url in 0..self.urls.len() {
            let endings = [Ending::Whole, Ending::Html, Ending::Index];
            names.extend(endings.map(|ending| Name::Url(url, ending)));
        }
        let endings = [Ending::Folder, Ending::Bare, Ending::Index, Ending::Html];
        names.extend(endings.map(Name::File));
        names
    }

    /// With no slash at either end.
    fn spelled(&self, name: Name) -> Option<String> {
        let ending = match name {
            Name::File(ending) => ending,
            Name::Url(number, ending) => {
                let url = self.urls.get(number)?;
                let url = match ending {
                    _ if url.ends_with(".html") => url.clone(),
                    Ending::Html if url.ends_with('/') => format!("{url}index.html"),
                    Ending::Html => format!("{url}.html"),
                    Ending::Index => path::child(url.trim_end_matches('/'), "index.html"),
                    _ => url.clone(),
                };
                return Some(url.trim_matches('/').to_owned());
            }
        };
        let (folder, stem) = (path::parent(&self.file), path::stem(&self.file));
        let is_front_page = path::names_front_page(stem);
        let served_stem = if is_front_page { "index" } else { stem };
        let last = match ending {
            Ending::Whole => path::file_name(&self.file).to_owned(),
            Ending::Folder if is_front_page => String::new(),
            Ending::Bare | Ending::Folder => stem.to_owned(),
            Ending::Html => format!("{served_stem}.html"),
            Ending::Index => format!("{served_stem}.{}", path::extension(&self.file)?),
        };
        Some(path::child(folder, &last))
    }

    fn url_ends_in_slash(&self) -> Option<bool> {
        Some(self.urls.first()?.ends_with('/'))
    }
}

impl Form {
    /// With no `./` at its start and no slash at its end.
    fn spelled(&self, situation: &Situation) -> Option<String> {
        let name = situation.target.spelled(self.name)?;
        let text = match &self.route {
            Route::Relative(start) => {
                let (Start::Folder(folder) | Start::Url(folder)) = situation.starts.get(*start)?;
                path::relative(folder, &name)
            }
            Route::Replacing { cut, put } => format!("{put}{}", path::within(cut, &name)?),
            Route::ByName => path::file_name(&name).to_owned(),
        };
        Some(trimmed(&text).to_owned())
    }

    /// The form that keeps as much of the name's end as `written` has.
    fn replacing(name: Name, place: &Place, written: &str) -> Option<Self> {
        let spelled = place.spelled(name)?;
        let steps: Vec<&str> = path::segments(&spelled).collect();
        let written_steps: Vec<&str> = written.split('/').collect();
        let pairs = steps.iter().rev().zip(written_steps.iter().rev());
        let shared = pairs.take_while(|(one, other)| is_same(one, other)).count();
        let is_site_root = steps.is_empty() && written.starts_with('/');
        if shared == 0 && !is_site_root {
            return None;
        }
        let kept = &written_steps[..written_steps.len() - shared];
        let mut put: String = kept.iter().flat_map(|step| [step, "/"]).collect();
        if written == "/" {
            put = written.to_owned();
        }
        let cut = steps[..steps.len() - shared].join("/");
        let route = Route::Replacing { cut, put };
        Some(Self { name, route })
    }
}

fn is_same(one: &str, other: &str) -> bool {
    one == other || one.to_lowercase() == other.to_lowercase()
}

fn trimmed(written: &str) -> &str {
    match written.strip_prefix("./").unwrap_or(written) {
        "." => "",
        "/" => "/",
        rest => rest.trim_end_matches('/'),
    }
}

fn relative_forms(situation: &Situation) -> Vec<Form> {
    let mut forms = Vec::new();
    for name in situation.target.names() {
        for (number, start) in situation.starts.iter().enumerate() {
            if matches!(name, Name::Url(..)) == matches!(start, Start::Url(_)) {
                let route = Route::Relative(number);
                forms.push(Form { name, route });
            }
        }
    }
    forms
}

/// The forms in which `written` names its target, the likeliest first.
fn own_forms(written: &str, before: &Situation, habits: Habits) -> Vec<Form> {
    let is_dotted = written.starts_with('.');
    let written = trimmed(written);
    let mut names = before.target.names();
    if written.starts_with('/') && !path::is_page(&before.target.file) {
        // It is a URL, though the file's path ends alike.
        names.sort_by_key(|name| matches!(name, Name::File(_)));
    }
    let names = names.into_iter();
    let by_name = names.clone().map(|name| Form {
        name,
        route: Route::ByName,
    });
    let replacing = names.filter_map(|name| Form::replacing(name, &before.target, written));
    let mut forms = Vec::new();
    if habits.finds_by_name && !is_dotted {
        forms.extend(by_name);
    }
    forms.extend(relative_forms(before));
    forms.extend(replacing);
    forms.retain(|form| {
        form.spelled(before)
            .is_some_and(|text| is_same(&text, written))
    });
    forms
}

/// Whether `written` names its target by any of the target's known names.
pub fn shows_its_form(written: &str, before: &Situation, habits: Habits) -> bool {
    let is_whole = |form: &Form| !matches!(form.route, Route::Replacing { .. });
    own_forms(written, before, habits).iter().any(is_whole)
}

/// Whether `spelling` names the target afterwards in a form in which `written` did before.
pub fn keeps_form(
    written: &str,
    spelling: &str,
    [before, after]: [&Situation; 2],
    habits: Habits,
) -> bool {
    let forms = own_forms(written, before, habits);
    let mut texts = forms.iter().filter_map(|form| form.spelled(after));
    texts.any(|text| is_same(&text, trimmed(spelling)))
}

/// Every form that can be told from the target alone.
fn all_forms(situation: &Situation, written: &str, habits: Habits) -> Vec<Form> {
    let target = &situation.target;
    let starting_with = |put: &str| {
        let mut forms = Vec::new();
        for name in target.names() {
            let spelled = target.spelled(name).unwrap_or_default();
            let replacing = |cut: &str, put: &str| Form {
                name,
                route: Route::Replacing {
                    cut: cut.to_owned(),
                    put: put.to_owned(),
                },
            };
            match name {
                Name::File(_) => {
                    forms.extend(path::ancestors(&spelled).map(|cut| replacing(cut, put)))
                }
                Name::Url(..) if put == "/" => {
                    forms.extend([&target.site_root, put].map(|put| replacing("", put)));
                }
                Name::Url(..) => forms.push(replacing("", put)),
            }
        }
        forms
    };
    let mut forms = Vec::new();
    if habits.finds_by_name {
        let endings = [Ending::Bare, Ending::Whole].into_iter();
        let is_wanted = |ending: &Ending| *ending == Ending::Whole || path::is_page(&target.file);
        forms.extend(endings.filter(is_wanted).map(|ending| Form {
            name: Name::File(ending),
            route: Route::ByName,
        }));
        forms.extend(starting_with(""));
    }
    forms.extend(starting_with("/"));
    if let Some(slash) = written.find('/')
        && written.starts_with(['@', '~'])
    {
        forms.extend(starting_with(&written[..=slash]));
    }
    forms.extend(relative_forms(situation));
    // A template's tag may name a file from the site's folder. The longest path has the fewest namesakes.
    forms.extend(starting_with("").into_iter().rev());
    forms
}

/// The paths that may name a target, those most like `model` first.
pub fn spellings_like(model: &str, situation: &Situation, habits: Habits) -> Vec<String> {
    let spell = |form: Form| {
        let ends_in_slash = match form.name {
            Name::Url(number, _) => situation.target.urls[number].ends_with('/'),
            Name::File(_) => model.ends_with('/'),
        };
        let text = form.spelled(situation)?;
        Some((
            unlikeness(&text, model),
            with_dot_and_slash(text, model, ends_in_slash, habits),
        ))
    };
    let forms = all_forms(situation, model, habits).into_iter();
    let mut spellings: Vec<_> = forms.filter_map(spell).collect();
    spellings.sort_by_key(|(unlikeness, _)| *unlikeness);
    spellings.into_iter().map(|(_, text)| text).collect()
}

/// How a spelling differs in kind from `written`. Less is more alike.
fn unlikeness(text: &str, written: &str) -> [bool; 5] {
    let differs = |has: &dyn Fn(&str) -> bool| has(text) != has(written);
    [
        differs(&|text| text.starts_with(['/', '@', '~'])),
        differs(&path::is_page),
        differs(&|text| path::file_name(text) == "index.html"),
        differs(&|text| path::has_extension(text, &["html"])),
        text.starts_with('.') && !written.starts_with('.'),
    ]
}

/// Gives a form's text the `./` and the closing slash that `written` would have.
fn with_dot_and_slash(
    mut text: String,
    written: &str,
    ends_in_slash: bool,
    habits: Habits,
) -> String {
    let is_relative = !text.starts_with(['/', '@', '~']);
    let needs_dot = if text == ".." || text.starts_with("../") {
        written.starts_with("./..")
    } else {
        let looks_like_scheme = path::first_segment(&text).contains(':');
        written.starts_with("./")
            || written.starts_with('.') && habits.uses_dot
            || looks_like_scheme && !habits.finds_by_name
    };
    if text.is_empty() || is_relative && needs_dot {
        text.insert_str(0, "./");
    }
    let names_file = path::is_page(&text) || path::has_extension(&text, &["html"]);
    if ends_in_slash && !names_file && !text.ends_with('/') {
        text.push('/');
    }
    text
}

/// A step that the file's path keeps stays in the letter case of `written`, which may be the site's.
fn in_written_case(text: &str, written: &str, old_file: &str) -> String {
    let recased = text.split('/').map(|step| {
        let has_step = |path: &str| path.split('/').any(|other| other == step);
        if !has_step(old_file) || has_step(written) {
            return step;
        }
        let variant = written.split('/').find(|other| is_same(other, step));
        variant.unwrap_or(step)
    });
    recased.collect::<Vec<_>>().join("/")
}

/// The paths that may name the target in its new situation, the likeliest first. Only the resolver
/// can tell which of them work.
pub fn spellings(
    written: &str,
    before: &Situation,
    after: &Situation,
    habits: Habits,
) -> Vec<String> {
    let spell = |forms: Vec<Form>| -> Vec<String> {
        forms
            .iter()
            .filter_map(|form| form.spelled(after))
            .collect()
    };
    let mut own = spell(own_forms(written, before, habits));
    for text in &mut own {
        *text = in_written_case(text, written, &before.target.file);
    }
    let mut others = spell(all_forms(after, written, habits));
    others.sort_by_cached_key(|text| unlikeness(text, written));

    let mut ends_in_slash = written.ends_with('/');
    if let (Some(old), Some(new)) = (
        before.target.url_ends_in_slash(),
        after.target.url_ends_in_slash(),
    ) && old != new
        && !habits.finds_by_name
    {
        ends_in_slash = new;
    }
    let mut spellings = Vec::new();
    for text in own.into_iter().chain(others) {
        let text = with_dot_and_slash(text, written, ends_in_slash, habits);
        if !spellings.contains(&text) {
            spellings.push(text);
        }
    }
    spellings
}

/// A relative path that leads from `new_start` where `written` led from `old_start`.
pub fn rebased(written: &str, old_start: &str, new_start: &str, habits: Habits) -> Option<String> {
    // The path may climb above the repository.
    let above = "\0/".repeat(written.matches("..").count());
    let deep = |folder: &str| path::child(above.trim_end_matches('/'), folder);
    let place = path::join(&deep(old_start), written)?;
    if path::join(&deep(new_start), written).as_ref() == Some(&place) {
        return Some(written.to_owned());
    }
    let text = trimmed(&path::relative(&deep(new_start), &place)).to_owned();
    Some(with_dot_and_slash(
        text,
        written,
        written.ends_with('/'),
        habits,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From the page `docs/guide/a.md`, which is served at `guide/a/`.
    fn first(written: &str, old: [&str; 2], new: [&str; 2]) -> String {
        let situation = |[file, url]: [&str; 2]| Situation {
            starts: vec![
                Start::Folder("docs/guide".into()),
                Start::Url("guide/a".into()),
            ],
            target: Place {
                file: file.into(),
                urls: vec![url.into()],
                site_root: "/".into(),
            },
        };
        spellings(written, &situation(old), &situation(new), Habits::default()).remove(0)
    }

    #[test]
    fn a_reference_keeps_its_form() {
        let (old, new) = (["docs/guide/b.md", "guide/b/"], ["docs/api/c.md", "api/c/"]);
        for (written, expected) in [
            ("./b.md", "../api/c.md"),
            ("../b/", "../../api/c/"),
            ("../b/index.html", "../../api/c/index.html"),
            ("../guide/b.md", "../api/c.md"),
            ("/base/guide/b", "/base/api/c"),
            ("@site/docs/guide/b.md", "@site/docs/api/c.md"),
        ] {
            assert_eq!(first(written, old, new), expected);
        }
    }

    #[test]
    fn a_page_that_becomes_a_front_page_gains_a_slash() {
        let (old, new) = (["docs/b.md", "b"], ["docs/b/index.md", "b/"]);
        assert_eq!(first("/b", old, new), "/b/");
        assert_eq!(first("/b/", new, old), "/b");
    }

    #[test]
    fn a_link_keeps_its_index_file_where_urls_have_no_slash() {
        let (old, new) = (["docs/b.md", "b"], ["docs/c.md", "c"]);
        assert_eq!(first("/b/index.html", old, new), "/c/index.html");
    }

    #[test]
    fn a_path_that_leaves_the_repository_is_rebased() {
        let rebased = rebased("../../issues/", "", "a/b", Habits::default());
        assert_eq!(rebased.as_deref(), Some("../../../../issues/"));
    }
}
