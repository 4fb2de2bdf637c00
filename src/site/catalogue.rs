//! What each setting or plugin of a generator does to links.

use super::reach::{Reach, SiteDoubt};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    /// The generator's own code reads it.
    Modelled,
    /// It changes no URL and no anchor.
    Harmless,
    Unknown(&'static [Reach]),
}

/// A generator's list of its settings, or of its common plugins.
pub struct Catalogue {
    /// What one entry is called in a message, such as "setting" or "plugin".
    pub noun: &'static str,
    /// Names are separated by spaces and match in any letter case. One may start or end with `*`.
    /// The first match counts.
    pub entries: &'static [(Effect, &'static str)],
    /// What any other name may affect: for settings, `Reach::UNHEARD_OF`.
    pub otherwise: &'static [Reach],
}

impl Catalogue {
    pub fn effect(&self, name: &str) -> Effect {
        let lists_it = |names: &str| names.split_ascii_whitespace().any(|own| matches(own, name));
        match self.entries.iter().find(|(_, names)| lists_it(names)) {
            Some((effect, _)) => *effect,
            None => Effect::Unknown(self.otherwise),
        }
    }

    pub fn doubt(&self, name: &str) -> Option<SiteDoubt> {
        let Effect::Unknown(reach) = self.effect(name) else {
            return None;
        };
        let reason = format!("kbcheck does not model the {} `{name}`", self.noun);
        Some(SiteDoubt::new(reach, reason))
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let part = pattern.trim_matches('*').as_bytes();
    let mut windows = name.as_bytes().windows(part.len().max(1));
    let is_part = |window: &[u8]| window.eq_ignore_ascii_case(part);
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (false, false) => is_part(name.as_bytes()),
        (false, true) => windows.next().is_some_and(is_part),
        (true, false) => windows.next_back().is_some_and(is_part),
        (true, true) => windows.any(is_part),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_match_counts_and_other_names_are_unknown() {
        let catalogue = Catalogue {
            noun: "plugin",
            entries: &[
                (Effect::Modelled, "git-pages baseURL"),
                (Effect::Harmless, "git-* *-theme *search*"),
            ],
            otherwise: &[Reach::NewRoutes],
        };
        for name in ["git-pages", "baseurl"] {
            assert_eq!(catalogue.effect(name), Effect::Modelled);
        }
        for name in ["git-dates", "dark-theme", "local-search-ui"] {
            assert_eq!(catalogue.effect(name), Effect::Harmless);
        }
        for name in ["legit-a", "a-theme-b", "base", ""] {
            assert_eq!(catalogue.effect(name), Effect::Unknown(&[Reach::NewRoutes]));
        }
    }
}
