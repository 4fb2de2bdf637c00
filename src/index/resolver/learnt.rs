//! Follows the links that a generator's model does not, by what the config declares or the KB shows.

use super::{Finder, Followed, Resolver, Verdict};
use crate::index::conventions::{Form, Reading, Standing, Start};
use crate::index::declared::FILE_NAME;
use crate::index::{PageId, StoredLink};
use crate::page::LinkKind;
use crate::site::{Cause, CauseKind, Missing, Target, decoded, other_readers};
use crate::text::locale::Localized;
use crate::text::{locale, path};

fn target_of(mut files: Vec<String>) -> Option<Target> {
    files.dedup();
    match files.len() {
        0 => None,
        1 => files.pop().map(Target::File),
        _ => Some(Target::OneOf(files)),
    }
}

impl Resolver<'_> {
    /// `None` unless the config says how this link is read.
    pub(super) fn declared_target(
        &self,
        from: PageId,
        kind: LinkKind,
        written: &str,
    ) -> Option<Target> {
        let (index, page) = (self.index, &self.index[from].path);
        let named =
            |field: &str, name: &str| target_of(index.catalogue().named(index, field, name));
        let as_path = |ending: &str| {
            let starts = [self.root, path::parent(page), ""].into_iter();
            let tried: Vec<String> = starts
                .filter_map(|start| {
                    path::join(
                        start,
                        &format!("{}{ending}", written.trim_start_matches('/')),
                    )
                })
                .collect();
            if let Some(file) = tried.iter().find(|file| self.files.is_file(file)) {
                return Target::File(file.clone());
            } else if tried.iter().any(|folder| self.files.is_folder(folder)) {
                return Target::Exists;
            }
            match tried.iter().find_map(|file| self.files.why_absent(file)) {
                Some(reason) => Target::Unknown(Cause::supplied(reason)),
                None => Target::Missing(Missing {
                    tried,
                    ..Missing::default()
                }),
            }
        };
        let by_any_name = || {
            self.links
                .names
                .iter()
                .find_map(|field| named(field, written))
        };
        match kind {
            LinkKind::FileField => Some(as_path("")),
            LinkKind::PageField => {
                let by_file = || {
                    self.links
                        .names
                        .is_empty()
                        .then(|| named(FILE_NAME, written).or_else(|| named("id", written)))
                        .flatten()
                };
                Some(
                    by_any_name()
                        .or_else(by_file)
                        .unwrap_or_else(|| as_path("").or(|| as_path(".md"))),
                )
            }
            // A note's own file comes first, as in any vault.
            LinkKind::Wiki => by_any_name().filter(|_| named(FILE_NAME, written).is_none()),
            _ => {
                let mut matching = self
                    .links
                    .routes
                    .iter()
                    .filter_map(|route| Some((&route.field, route.name_in(written)?)))
                    .peekable();
                matching.peek()?;
                matching.find_map(|(field, name)| named(field, name))
            }
        }
    }

    /// Improves on what the generator made of a link whose path it did not find.
    pub(super) fn follow_by_convention(
        &self,
        from: PageId,
        link: &StoredLink,
        mut followed: Followed,
    ) -> Followed {
        let page = &self.index[from].path;
        let written = decoded(link.destination().path);
        if self
            .links
            .routes
            .iter()
            .any(|route| route.name_in(&written).is_some())
            && link.kind != LinkKind::Wiki
        {
            return Followed::to_no_file(Verdict::Missing(Missing::default()));
        }
        let Some(form) = Form::of(self, from, link) else {
            return followed;
        };
        let by = |readings: &[Reading]| {
            readings
                .iter()
                .find_map(|reading| target_of(reading.files(self.index, page, &written)))
        };
        if let Some(below) = form.below(&written)
            && self.index.conventions.of(&below).is_some()
            && matches!(followed.verdict, Verdict::Missing(_))
            && by(&[Reading::Above {
                skips_first_step: false,
            }])
            .is_none()
        {
            let reason = format!("the site may serve a list of its {below}");
            return Followed::to_no_file(Verdict::Unknown(Cause::new(CauseKind::Supplied, reason)));
        }
        let Some(convention) = self.index.conventions.of(&form) else {
            if matches!(followed.verdict, Verdict::Missing(_))
                && self.is_route_inside_a_site(from, link)
                && let Some(reached) = by(&[Reading::Beside])
            {
                let reason = "a site around this page may take it in, and serve that route";
                return Followed {
                    verdict: Verdict::Unknown(Cause::supplied(reason)),
                    reached,
                    finder: Finder::Guess,
                };
            }
            // With too few links to go by, a likely target is still worth knowing if it is moved or removed.
            if matches!(followed.verdict, Verdict::Unknown(_)) && form.start != Start::Name {
                let likely =
                    match form.start {
                        Start::Relative => by(&[Reading::Beside]),
                        _ => by(&[false, true]
                            .map(|skips_first_step| Reading::Above { skips_first_step })),
                    };
                followed.reached = likely.unwrap_or(followed.reached);
            }
            return followed;
        };
        let unknown = |kind, reason: String| Verdict::Unknown(Cause::new(kind, reason));
        match (by(&convention.readings), convention.standing) {
            (Some(reached), Standing::Settled) => Followed {
                finder: Finder::Convention,
                ..self.follow_into(from, link, reached)
            },

            (None, Standing::Settled) => {
                // What git ignores on the way that GitHub would take is beside the point.
                if let Verdict::Unknown(cause) = &mut followed.verdict {
                    cause.kind = CauseKind::Model;
                }
                followed
            }
            (Some(reached), _) => {
                let verdict = unknown(
                    CauseKind::Supplied,
                    format!(
                        "the {form} here seem written for a site or a vault that was not detected"
                    ),
                );
                Followed {
                    verdict,
                    reached,
                    finder: Finder::Guess,
                }
            }
            (None, _) if matches!(followed.verdict, Verdict::Unknown(_)) => followed,
            (None, _) => {
                let key = form
                    .glob()
                    .map_or("`site` or `[links] ignore`".to_owned(), |glob| {
                        format!("`[links] routes`, or `ignore = [\"{glob}\"]`")
                    });
                let reason = format!(
                    "many {form} here are read by something that kbcheck does not know; {key} would settle it"
                );
                Followed::to_no_file(unknown(CauseKind::Convention, reason))
            }
        }
    }

    /// Whether it is a relative route, on a page that no site claims and that lies in an unmodelled one's folder.
    fn is_route_inside_a_site(&self, from: PageId, link: &StoredLink) -> bool {
        let (page, written) = (&self.index[from], link.destination().path);
        let mut sites = self.sites.iter().map(|(_, site)| site);
        page.site == self.sites.fallback()
            && !written.starts_with('/')
            && other_readers::is_route_shaped(written)
            && !path::is_repository_page(&page.path)
            && sites.any(|site| {
                site.name == "other" && path::within(&site.folder, &page.path).is_some()
            })
    }

    /// Why an anchor that GitHub lacks may work for the reader that its page was written for.
    pub(super) fn doubt_of_other_reader(
        &self,
        from: PageId,
        link: &StoredLink,
        verdict: &Verdict,
    ) -> Option<&'static str> {
        let page = &self.index[from];
        let Verdict::NoAnchor {
            page: target,
            fragment,
        } = verdict
        else {
            return None;
        };
        if page.site != self.sites.fallback() || fragment.len() > super::LONGEST_PATH {
            return None;
        } else if link.destination().path.is_empty()
            && other_readers::is_hash_route(&page.path, fragment, &self.lookup(page.site))
        {
            return Some("a script may show the page of that name");
        }
        let in_own_language = || {
            let own = Localized::of(&page.path, locale::is_tag)?;
            let translation = self
                .index
                .page_at(&own.sibling(&self.index[*target].path, own.locale)?)?;
            self.index[translation]
                .outline()
                .find(fragment, self.site_of(translation))
        };
        if in_own_language().is_some() {
            return Some("the page's version in this language has it, and a site may link there");
        }
        let has_routes = || {
            self.index
                .conventions
                .iter()
                .any(|(form, _)| form.site == page.site && matches!(form.start, Start::Rooted(_)))
        };
        if link.destination().path == "/" && page.path.contains('/') && has_routes() {
            return Some("`/` may be the home page of a site that was not detected");
        }
        let is_for_another_reader = self.index.conventions.iter().any(|(form, it)| {
            form.site == page.site && it.standing != Standing::Foreign && form.start != Start::Name
        });
        let is_front_door = !page.path.contains('/') && path::is_repository_page(&page.path);
        (is_for_another_reader
            && !is_front_door
            && self.index[*target].outline().has_id_like(fragment))
        .then_some("the links there are written for a site or a vault that was not detected")
    }
}
