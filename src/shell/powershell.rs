//! Reads PowerShell by putting it in the words of a POSIX shell, as far as files are concerned.

use super::command::Command;

/// What a cmdlet does, with its names in lower case.
struct Cmdlet {
    names: &'static [&'static str],
    posix: &'static str,
    /// Whether a second path, or `-Destination`, says where the first goes.
    has_destination: bool,
}

const fn on_paths(posix: &'static str, names: &'static [&'static str]) -> Cmdlet {
    Cmdlet {
        names,
        posix,
        has_destination: false,
    }
}

const CMDLETS: [Cmdlet; 7] = [
    on_paths(
        "rm",
        &["remove-item", "ri", "rm", "rmdir", "rd", "del", "erase"],
    ),
    on_paths(
        "touch",
        &[
            "set-content",
            "add-content",
            "ac",
            "clear-content",
            "out-file",
            "tee-object",
            "new-item",
            "ni",
        ],
    ),
    on_paths("cd", &["set-location", "sl", "chdir", "push-location"]),
    on_paths("popd", &["pop-location"]),
    on_paths("unlink", &["rename-item", "ren", "rni"]),
    Cmdlet {
        names: &["copy-item", "copy", "cpi", "cp"],
        posix: "cp",
        has_destination: true,
    },
    Cmdlet {
        names: &["move-item", "move", "mi", "mv"],
        posix: "mv",
        has_destination: true,
    },
];
const PATH_PARAMETERS: [&str; 4] = ["path", "literalpath", "filepath", "name"];
const OTHER_VALUED_PARAMETERS: [&str; 9] = [
    "value",
    "encoding",
    "itemtype",
    "newname",
    "filter",
    "include",
    "exclude",
    "erroraction",
    "inputobject",
];

/// The same script with a POSIX shell's escapes, and `/` in its paths.
pub fn respelled(script: &str) -> String {
    let script = without_blocks(script, "<#", "#>");
    let script = without_blocks(&script, "@'\n", "\n'@");
    let script = without_blocks(&script, "@\"\n", "\n\"@");
    script
        .replace('\\', "/")
        .replace('`', "\\")
        .replace("$env:", "$")
        // A block starts a command.
        .replace("{ ", "{; ")
        .replace(" }", "; }")
}

/// Comments and here-strings hold no commands.
fn without_blocks(script: &str, opener: &str, closer: &str) -> String {
    let mut result = String::new();
    let mut rest = script;
    while let Some((before, inside)) = rest.split_once(opener)
        && let Some((_, after)) = inside.split_once(closer)
    {
        result.push_str(before);
        result.push_str(if opener == "<#" { " " } else { "''" });
        rest = after;
    }
    result + rest
}

/// Rewrites a cmdlet that changes files or the folder as the command that does the same.
pub fn translate(command: &mut Command) {
    let name = command.program().to_lowercase();
    let Some(cmdlet) = CMDLETS
        .iter()
        .find(|cmdlet| cmdlet.names.contains(&name.as_str()))
    else {
        return;
    };
    let arguments = Arguments::of(command.arguments());
    if arguments.has_switch("whatif") {
        command.words = vec!["true".to_owned()];
        return;
    }
    let mut words = vec![cmdlet.posix.to_owned()];
    if arguments.has_switch("recurse") && arguments.has_switch("force") {
        words.push("-rf".to_owned());
    }
    let mut unnamed = arguments.unnamed.into_iter();
    if let Some(paths) = arguments.path.or_else(|| unnamed.next()) {
        words.extend(paths.split(',').map(str::to_owned));
    }
    if cmdlet.has_destination {
        words.push(
            arguments
                .destination
                .or_else(|| unnamed.next())
                .unwrap_or_else(|| ".".to_owned()),
        );
    }
    command.words = words;
}

#[derive(Default)]
struct Arguments {
    path: Option<String>,
    destination: Option<String>,
    unnamed: Vec<String>,
    /// In lower case, and perhaps cut short.
    switches: Vec<String>,
}

impl Arguments {
    fn of(words: &[String]) -> Self {
        let mut arguments = Self::default();
        let mut words = with_lists_joined(words).into_iter();
        while let Some(word) = words.next() {
            let Some(name) = word.strip_prefix('-').map(str::to_lowercase) else {
                arguments.unnamed.push(word);
                continue;
            };
            // One letter is read as a switch, as in `-r -f`.
            let abbreviates = |parameter: &str| name.len() > 1 && parameter.starts_with(&name);
            if PATH_PARAMETERS.into_iter().any(abbreviates) {
                arguments.path = words.next();
            } else if abbreviates("destination") {
                arguments.destination = words.next();
            } else if OTHER_VALUED_PARAMETERS.into_iter().any(abbreviates) {
                words.next();
            } else {
                arguments.switches.push(name);
            }
        }
        arguments
    }

    fn has_switch(&self, switch: &str) -> bool {
        self.switches
            .iter()
            .any(|given| !given.is_empty() && switch.starts_with(given))
    }
}

/// `a, b` is one argument.
fn with_lists_joined(words: &[String]) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    for word in words {
        match joined.last_mut() {
            Some(last) if last.ends_with(',') || word.starts_with(',') => last.push_str(word),
            _ => joined.push(word.clone()),
        }
    }
    joined
}
