//! The `kbcheck.toml` that `init` writes: short, and commented for its reader.

use super::habits::{Collection, Learned};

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

fn value(texts: &[String]) -> String {
    match texts {
        [one] => toml::Value::from(one.as_str()).to_string(),
        many => toml::Value::from(many.to_vec()).to_string(),
    }
}

fn collection(collection: &Collection) -> String {
    let mut text = format!("\n[[collection]]\npages = {}\n", value(&collection.pages));
    if !collection.except.is_empty() {
        text += &format!("except = {}\n", value(&collection.except));
    }
    text += "except-repository-pages = true   # README, CLAUDE.md, AGENTS.md and their like\n";
    text += &format!(
        "schema = {}\n",
        value(std::slice::from_ref(&collection.schema_file))
    );
    text + if collection.is_units {
        UNIT_SETTINGS
    } else {
        ""
    }
}

pub fn write(learned: &Learned) -> String {
    let mut text = "# Settings for kbcheck. `kbcheck rules` lists the rules.\n\n# Pages that are neither checked nor formatted, such as \"drafts/**\".\nexclude = []\n".to_owned();
    text += "\n[rules]   # NAME = \"critical\", \"high\", \"medium\", \"low\" or \"off\"; the first two block\n";
    if learned.uses_wikilinks {
        text += "note-missing = \"high\"   # notes here link to each other; \"medium\" allows links to notes not yet written\n";
    }
    if learned
        .languages
        .as_ref()
        .is_some_and(|languages| !languages.is_complete)
    {
        text += "translation-missing = \"off\"   # many pages are not translated yet\n";
    }
    if learned.has_render_hook {
        text += "\n[links]\ntrust-render-hook = true   # false if the site's render hook sends paths elsewhere than to their pages\n";
    }
    text.extend(learned.collections.iter().map(collection));
    if let Some(languages) = &learned.languages {
        text += &format!(
            "\n[translations]\nsource = \"{}\"\nlocales = {}\n",
            languages.source,
            toml::Value::from(languages.locales.clone())
        );
    }
    for (table, keys) in &learned.kept_marks {
        text += &format!(
            "\n[{table}]   # marks that the pages mostly write another way are left alone\n"
        );
        text.extend(keys.iter().map(|key| format!("{key} = false\n")));
    }
    text
}
