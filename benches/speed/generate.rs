//! A seeded knowledge base: 5 kB pages in English and Chinese, 100 to a folder, each with 12 links.

use std::fmt::Write;
use std::path::Path;
use std::{fs, io};

const ENGLISH: &str = "the server keeps each backup for a week and then moves it to cold storage where restoring takes longer";
const CHINESE: [&str; 6] = [
    "伺服器會保留備份",
    "一週後移到冷儲存",
    "還原需要較長時間",
    "請先確認權限",
    "再執行升級",
    "完成後重新啟動",
];
const SECTIONS: usize = 6;

pub struct Random(pub u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn sentence(&mut self, is_chinese: bool) -> String {
        if is_chinese {
            return [(); 3]
                .map(|()| CHINESE[self.below(CHINESE.len())])
                .join("，")
                + "。";
        }
        let words: Vec<&str> = ENGLISH.split(' ').collect();
        format!(
            "Then {}. ",
            [(); 12].map(|()| words[self.below(words.len())]).join(" ")
        )
    }

    /// `destination` is asked for each link.
    pub fn section(
        &mut self,
        number: usize,
        is_chinese: bool,
        destination: &mut dyn FnMut(&mut Self) -> String,
    ) -> String {
        let mut text = format!("## Part {number}\n\n");
        for _ in 0..2 {
            let (one, two, three) = (
                self.sentence(is_chinese),
                self.sentence(is_chinese),
                self.sentence(is_chinese),
            );
            let _ = write!(
                text,
                "{one}{two}[link]({}) `option_{number}` **note** {three}\n\n",
                destination(self)
            );
        }
        let (one, two) = (self.sentence(is_chinese), self.sentence(is_chinese));
        text + &format!(
            "- {}\n- {}\n\n```sh\nbackup --keep {number} --target /srv/data\n```\n\n",
            one.trim_end(),
            two.trim_end()
        )
    }
}

fn page_path(number: usize) -> String {
    format!("topic-{}/page-{number}.md", number / 100)
}

/// The first link of the first `broken` pages names a page by a misspelled name.
pub fn knowledge_base(folder: &Path, pages: usize, broken: usize) -> io::Result<()> {
    let mut random = Random(1);
    fs::create_dir_all(folder)?;
    fs::write(folder.join("kbcheck.toml"), "")?;
    for number in 0..pages {
        let mut is_broken = number < broken;
        let mut destination = |random: &mut Random| {
            let path = page_path(random.below(pages));
            if std::mem::take(&mut is_broken) {
                format!("../{}", path.replace("page", "pgae"))
            } else {
                format!("../{path}#part-{}", random.below(SECTIONS))
            }
        };
        let body: String = (0..SECTIONS)
            .map(|section| random.section(section, number % 4 == 0, &mut destination))
            .collect();
        let file = folder.join(page_path(number));
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        fs::write(
            file,
            format!("---\ntitle: Page {number}\nupdated: 2026-03-01\n---\n\n{body}"),
        )?;
    }
    Ok(())
}

/// A Chinese page of at least this many bytes.
pub fn page(bytes: usize) -> String {
    let (mut random, mut text) = (Random(2), String::new());
    for number in 0.. {
        if text.len() >= bytes {
            break;
        }
        text += &random.section(number, true, &mut |_| "#part-0".to_owned());
    }
    text
}

/// The same as one paragraph on one line.
pub fn line(bytes: usize) -> String {
    let page = page(bytes * 2);
    let line: String = page
        .lines()
        .filter(|line| line.contains("[link]"))
        .collect();
    format!(
        "## Part 0\n\n{}\n",
        &line[..line.floor_char_boundary(bytes)]
    )
}
