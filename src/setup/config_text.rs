//! The `kbcheck.toml` that `init` writes: short, and commented for its reader.

use super::habits::{Collection, HouseStyle, Languages, Learned};
use crate::setup::habits::Wiki;

const OPENING: &str = r#"# Settings for kbcheck. `kbcheck rules` lists the rules.

# Pages that are neither checked nor formatted, such as "drafts/**".
exclude = []
"#;

const UNIT_SETTINGS: &str = r#"id-from = "title"      # "04-6 Hooks" is unit 04-6
numbered-headings = true
max-age-days = 180     # for `updated` and "as of" dates; only warns
sections = [           # each line: any one of these names
  ["Learning objectives", "學習目標", "学习目标", "学習目標"],
  ["Common pitfalls", "Common mistakes", "常見誤區", "常見陷阱", "常見錯誤", "常见误区", "よくある落とし穴"],
  ["Self-check", "自我檢核", "自我檢查", "自我檢測", "自我检查", "セルフチェック"],
  ["Sources", "References", "參考資料", "參考文獻", "來源", "参考资料", "参考文献", "出典"],
]
"#;

pub fn write(learned: &Learned) -> String {
    let mut text = OPENING.to_owned();
    text += &rules(learned);
    text += &links(&learned.wiki);
    text.extend(learned.collections.iter().map(collection));
    text += &house_rules(&learned.wiki);
    text.extend(learned.languages.iter().map(translations));
    text + &punctuation(&learned.house_style)
}

fn rules(learned: &Learned) -> String {
    let mut text = "\n[rules]   # NAME = \"critical\", \"high\", \"medium\", \"low\" or \"off\"; the first two block\n".to_owned();

    if let Some(languages) = &learned.languages
        && !languages.is_complete
    {
        text += "translation-missing = \"off\"   # many pages are not translated yet\n";
    }
    text
}

fn links(wiki: &Wiki) -> String {
    let mut text = String::new();
    if !wiki.names.is_empty() {
        text += &setting("names", wiki.names.clone());
    }
    if !wiki.routes.is_empty() {
        text += &setting("routes", wiki.routes.clone());
    }
    if text.is_empty() {
        text
    } else {
        format!("\n[links]   # how a link names a page\n{text}")
    }
}

fn house_rules(wiki: &Wiki) -> String {
    let opening =
        |pages: &[String]| format!("\n[[collection]]\n{}", setting("pages", one_or_many(pages)));
    let mut text = String::new();
    for group in &wiki.groups {
        text += &opening(&group.pages);
        text += &setting("except", vec!["**/{index,_index,log}.md"]);
        text += "except-repository-pages = true\n";
        text.extend(
            group
                .index
                .iter()
                .map(|index| setting("listed-in", index.as_str())),
        );
        if !group.unique.is_empty() {
            text += &setting("unique", group.unique.clone());
        }
        if !group.references.is_empty() {
            text += &setting("references", group.references.clone());
        }
    }
    if !wiki.sources.is_empty() {
        text += &opening(&wiki.sources);
        text += "changes = \"add-only\"   # a source is never edited or removed\nverbatim = true        # nor formatted, and is checked only for secrets\n";
    }
    if !wiki.logs.is_empty() {
        text += &opening(&wiki.logs);
        text += "changes = \"append-only\"\n";
    }
    text
}

fn collection(collection: &Collection) -> String {
    let mut text = "\n[[collection]]\n".to_owned();
    text += &setting("pages", one_or_many(&collection.pages));
    if !collection.except.is_empty() {
        text += &setting("except", one_or_many(&collection.except));
    }
    text += "except-repository-pages = true   # README, CLAUDE.md, AGENTS.md and their like\n";
    text += &setting("schema", collection.schema_file.as_str());
    if collection.is_units {
        text += UNIT_SETTINGS;
    }
    text
}

fn translations(languages: &Languages) -> String {
    let source = toml::Value::from(languages.source.as_str());
    let source = format!("source = {source}   # the language that pages are written in first\n");
    let locales = setting("locales", languages.locales.clone());
    format!("\n[translations]\n{source}{locales}")
}

fn punctuation(style: &HouseStyle) -> String {
    let mut text = String::new();
    for (table, settings) in style {
        text += &format!(
            "\n[{table}]   # as the pages mostly write these; false leaves a mark alone\n"
        );
        text.extend(
            settings
                .iter()
                .map(|own| setting(own.key, own.value.clone())),
        );
    }
    text
}

fn setting(key: &str, value: impl Into<toml::Value>) -> String {
    format!("{key} = {}\n", value.into())
}

fn one_or_many(texts: &[String]) -> toml::Value {
    match texts {
        [one] => one.as_str().into(),
        many => many.to_vec().into(),
    }
}
