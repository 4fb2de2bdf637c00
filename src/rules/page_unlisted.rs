use super::{KbFaults, KbInput};
use crate::finding::{Fault, Rule, Severity};
use crate::index::ReferenceId;
use crate::text::{path, quoted};

pub const RULE: Rule = Rule {
    name: "page-unlisted",
    severity: Severity::High,
    summary: "A page is missing from the index that its collection requires",
    explanation: "Set `listed-in` on a collection to turn it on. A link, a wikilink or a declared reference from one of those pages counts. \
        In a `verbatim` collection it applies to every file, so it can ask that each source has a page.",
    example: &[
        (
            "kbcheck.toml",
            "[[collection]]\npages = \"**\"\nlisted-in = \"index.md\"\n",
        ),
        ("index.md", "# Index\n"),
        ("a.md", "# A\n"),
    ],
    repaired: &[("index.md", "# Index\n\n- [A](a.md)\n")],
};

pub fn check<'a>(kb: &KbInput<'a>) -> KbFaults<'a> {
    let mut faults = Vec::new();
    if kb
        .config
        .collections
        .iter()
        .all(|collection| collection.listed_in.is_none())
    {
        return faults;
    }
    for file in kb.resolver.files.under(kb.root) {
        let is_page = kb.index.page_at(file).is_some() && kb.config.is_page(&kb.local(file));
        for collection in kb.collections_of(file) {
            let Some(listed_in) = &collection.listed_in else {
                continue;
            };
            let local = kb.local(file);
            let is_source = collection.verbatim && !path::file_name(file).starts_with('.');
            // A glob that takes in the page itself asks for a link from any other.
            let is_the_index = listed_in.is_index_of(&local, &local)
                && listed_in.written.iter().all(|it| !it.contains('*'));
            let lists_it = |reference: &ReferenceId| match *reference {
                ReferenceId::Link { page, .. } => {
                    kb.index[page].path != *file
                        && listed_in.is_index_of(&kb.local(&kb.index[page].path), &local)
                }
                ReferenceId::Include { .. } | ReferenceId::Navigation { .. } => false,
            };
            if (is_page || is_source)
                && !is_the_index
                && !kb.graph.references_to(kb.index, file).iter().any(lists_it)
            {
                let place = listed_in
                    .written
                    .join("` or `")
                    .replace("{folder}", path::parent(&local));
                let fault = Fault::in_file(
                    &listed_in.written[0],
                    format!("no link in {} leads to this file", quoted(&place)),
                    "add one there",
                );
                faults.push((file.as_str(), fault));
            }
        }
    }
    faults
}
