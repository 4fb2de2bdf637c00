//! `page-unlisted`: a file that its collection's index does not link to. The fix adds a line to the index.

use super::{KbFaults, KbInput};
use crate::finding::{Advice, Fault, FileEdits, Finding, Fix, Rule, Safety, Severity};
use crate::index::{Reference, ReferenceKind};
use crate::text::{Edit, path, quoted};

pub const RULE: Rule = Rule {
    name: "page-unlisted",
    severity: Severity::High,
    summary: "A page is missing from the index that its collection requires",
    explanation: "Set `listed-in` on a collection to turn it on. A link, a wikilink or a declared reference from one of those pages counts. \
        In a `verbatim` collection it applies to every file, so it can ask that each source has a page. \
        Where the index lists a neighbour of the page, `--unsafe-fixes` adds a line like that one.",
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
    let unread = kb.members().filter(|page| !page.record.is_readable);
    let unread: Vec<_> = unread.map(|page| kb.local(page.path)).collect();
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
            if (is_page || is_source)
                && !is_the_index
                && kb.links_in_index(listed_in, file).is_empty()
            {
                let place = listed_in
                    .written
                    .join("` or `")
                    .replace("{folder}", path::parent(local.as_str()));
                let fault = Fault::in_file(
                    &listed_in.written[0],
                    format!("no link in {} leads to this file", quoted(&place)),
                    "add one there",
                );
                let may_be_listed = unread
                    .iter()
                    .any(|index| listed_in.is_index_of(index, &local));
                faults.push((file.as_str(), fault.certain_if(!may_be_listed)));
            }
        }
    }
    faults
}

/// Adds the page below the nearest one of its folder that the index lists.
pub fn advise(kb: &KbInput, finding: &Finding) -> Option<Advice> {
    const MOST_NEIGHBOURS: usize = 50;
    let page = &finding.file;
    let collections = kb.collections_of(page);
    let mut required = collections.iter().filter_map(|it| it.listed_in.as_ref());
    let listed_in = required.find(|it| it.written[0] == finding.fault.subject)?;
    let files = kb.resolver.files.under(path::parent(page));
    let (earlier, later) = files.split_at(files.partition_point(|file| file < page));
    let earlier = earlier.iter().rev().take(MOST_NEIGHBOURS);
    let model = earlier
        .chain(later.iter().take(MOST_NEIGHBOURS))
        .filter(|file| path::parent(file) == path::parent(page))
        .find_map(|file| kb.links_in_index(listed_in, file).into_iter().next())?;
    let edit = line_beside(kb, &model, page)?;
    let index = kb.local(&model.file);
    Some(Advice {
        help: format!("add {} to {index}", quoted(edit.text.trim())),
        fix: Some(Fix {
            other_files: vec![FileEdits {
                file: model.file,
                edits: vec![edit],
            }],
            ..Fix::new(
                Safety::Guess,
                format!("List this page in {index}"),
                Vec::new(),
            )
        }),
    })
}

fn line_beside(kb: &KbInput, model: &Reference, page: &str) -> Option<Edit> {
    let ReferenceKind::Link(kind) = model.kind else {
        return None;
    };
    let is_verbatim = kb.collections_of(&model.file).iter().any(|it| it.verbatim);
    if is_verbatim || model.fragment().is_some() {
        return None;
    }
    let outline = kb.index[kb.index.page_at(page)?].outline();
    let heading = outline.sections().next().filter(|first| first.level == 1);
    let title = heading.map_or(path::stem(page), |heading| heading.title);
    let index = kb.index.page_at(&model.file)?;
    let destination = kb.resolver.spell(index, kind, &model.path(), page)?;
    model.list_item_beside(&kb.resolver.files.read(&model.file)?, &destination, title)
}
