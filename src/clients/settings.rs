//! What a client accepts in its settings, as data for the audit, whose checks name no client.

/// Lists of names are written as one string, with spaces between them.
#[derive(Clone, Copy, PartialEq)]
pub struct Names(pub &'static str);

impl Names {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split_whitespace()
    }

    pub fn contains(self, name: &str) -> bool {
        self.iter().any(|known| known == name)
    }

    pub fn listed(self) -> String {
        self.iter().collect::<Vec<_>>().join(", ")
    }
}

/// The files from which one client loads hooks, and their form.
pub struct Settings {
    pub name: &'static str,
    /// Its folders in a project or a home.
    pub folders: Names,
    /// The files in those folders that hold hooks. `*` stands for any name.
    pub settings: Names,
    /// The file that marks a folder as a plugin of this client.
    pub manifest: &'static str,
    pub file: FileRules,
    pub events: &'static [(Matches, Names)],
    pub matchers: MatcherSyntax,
    /// Built-in tools, for telling a misspelled name from one that we do not know.
    pub tools: Names,
    pub handlers: HandlerRules,
    /// The variables of its own that it sets for hooks.
    pub variables: Names,
    /// It writes them into the command itself, with quotes.
    pub quotes_variables: bool,
}

impl Settings {
    /// `None` for an event that we do not know.
    pub fn matches(&self, event: &str) -> Option<Matches> {
        let (matches, _) = self
            .events
            .iter()
            .find(|(_, names)| names.contains(event))?;
        Some(*matches)
    }

    pub fn events(&self) -> impl Iterator<Item = &'static str> {
        self.events.iter().flat_map(|(_, names)| names.iter())
    }
}

pub struct FileRules {
    pub allows_comments: bool,
    pub version: Version,
    /// If set, any other key at the top of a JSON file voids it.
    pub only_keys: Option<Names>,
    /// The keys of the `hooks` table that are no events.
    pub other_keys: Names,
    pub layout: Layout,
    pub off_switch: Option<Switch>,
    /// What an event that the client does not have leads to.
    pub on_unknown_event: Loss,
}

/// Whether a file says `"version": 1`.
#[derive(PartialEq)]
pub enum Version {
    Unread,
    Optional,
    Required,
}

/// What an event's list holds.
#[derive(PartialEq)]
pub enum Layout {
    /// Matchers, each with a `hooks` list of handlers.
    Groups,
    /// Handlers, each with its own matcher.
    Handlers,
    Either,
}

/// A setting that switches every hook off.
pub struct Switch {
    pub keys: &'static [&'static str],
    pub value: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    Entry,
    WholeFile,
}

/// What an event's `matcher` is compared with.
#[derive(Clone, Copy, PartialEq)]
pub enum Matches {
    /// Tool names. Only these events read `if`.
    Tools,
    /// One of these words.
    OneOf(Names),
    /// One of these words, and the matcher is plain text.
    Exactly(Names),
    Other,
    /// The matcher is ignored.
    Nothing,
}

pub struct MatcherSyntax {
    /// What divides a list of exact names. With none, every matcher is a regular expression.
    pub separators: &'static [char],
    /// What such a list may hold besides separators, letters, digits and `_`.
    pub also_in_lists: &'static [char],
    pub engine: Engine,
    pub allows_null: bool,
}

#[derive(PartialEq)]
pub enum Engine {
    JavaScript,
    Rust,
}

pub struct HandlerRules {
    pub types: &'static [HandlerType],
    /// What a handler without `type` is.
    pub default_type: Option<&'static str>,
    /// The fields of every type.
    pub fields: &'static [(Names, Field)],
    pub default_timeout_seconds: u32,
    /// What a handler of the wrong shape leads to.
    pub on_malformed: Loss,
}

pub struct HandlerType {
    pub name: &'static str,
    /// One field of each list must be there.
    pub required: &'static [Names],
    pub fields: &'static [(Names, Field)],
    pub runs: Runs,
}

/// The events on which a type of handler runs.
pub enum Runs {
    Always,
    Only(Names),
    Except(Names),
    Never,
}

/// What a handler's field holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Text,
    Texts,
    Flag,
    Table,
    Count,
    OneOf(Names),
    Url,
    Seconds,
    WholeSeconds,
    Milliseconds,
    /// A line for a POSIX shell.
    Command,
    /// A line for a shell of Windows.
    WindowsCommand,
    /// A program that is started without a shell.
    Program,
    /// The arguments that make a command such a program.
    Arguments,
    Condition,
    /// The client takes any value, or another check reads it.
    Any,
    /// Another client's `args`.
    DroppedArguments,
    /// Another client's `if`.
    IgnoredCondition,
}

impl HandlerRules {
    pub fn fields_of(
        &self,
        kind: &HandlerType,
    ) -> impl Iterator<Item = (&'static str, Field)> + use<> {
        let lists = self.fields.iter().chain(kind.fields);
        lists.flat_map(|(names, field)| names.iter().map(|name| (name, *field)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clients::audited;

    #[test]
    fn the_tables_hold_every_event_of_those_versions() {
        assert_eq!(
            Vec::from_iter(audited().map(|client| client.events().count())),
            [35, 21, 14, 11, 28]
        );
    }

    #[test]
    fn handler_types_name_only_known_events_and_fields() {
        for client in audited() {
            for kind in client.handlers.types {
                if let Runs::Only(events) | Runs::Except(events) = kind.runs {
                    assert!(events.iter().all(|event| client.matches(event).is_some()));
                }
                for required in kind.required.iter().flat_map(|names| names.iter()) {
                    assert!(
                        client
                            .handlers
                            .fields_of(kind)
                            .any(|(name, _)| name == required)
                    );
                }
            }
        }
    }
}
