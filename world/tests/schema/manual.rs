//! Descriptions of keys and kinds, from the tables of the manual's reference pages.
//!
//! Nothing says which of those tables is about which table of a recipe, and `spacing` is in ten of them.
//! So they are matched by their keys, and a page can be reordered or reworded freely.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

/// The pages that the crate's rustdoc has too.
const PAGES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/reference");
/// One key in common with a table is chance.
const LEAST_SHARED: usize = 2;

pub(crate) struct Manual {
    of_keys: Vec<Rows>,
    of_kinds: Vec<Rows>,
}

/// The text for each name in a table's first column.
type Rows = BTreeMap<String, String>;

impl Manual {
    pub(crate) fn read() -> Self {
        let pages = fs::read_dir(PAGES).unwrap().map(|page| page.unwrap().file_name());
        let mut manual = Self { of_keys: Vec::new(), of_kinds: Vec::new() };
        for page in BTreeSet::from_iter(pages) {
            // Those are links, which a checkout on Windows may not follow.
            let text =
                fs::read_to_string(format!("{PAGES}/../../docs/{}", page.display())).unwrap();
            for table in text.split("\n\n").filter(|paragraph| paragraph.starts_with('|')) {
                let lines = Vec::from_iter(table.lines().map(cells));
                let heading = lines[0][0].to_lowercase();
                if heading.contains("key") {
                    manual.of_keys.push(rows(&lines, true));
                } else if heading.contains("kind") {
                    manual.of_kinds.push(rows(&lines, false));
                }
            }
        }
        manual
    }

    /// The text for `key`, in a form of a table that has the keys `own`, and `all` in all its forms.
    pub(crate) fn key(&self, key: &str, own: &[String], all: &BTreeSet<&str>) -> Option<&str> {
        let shared = |rows: &Rows| own.iter().filter(|key| rows.contains_key(*key)).count();
        let tables = self.of_keys.iter().filter(|rows| {
            rows.contains_key(key)
                && rows.keys().all(|key| all.contains(key.as_str()))
                && shared(rows) >= LEAST_SHARED
        });
        tables.max_by_key(|rows| shared(rows)).map(|rows| rows[key].as_str())
    }

    /// The text for `kind`, which is one of `all`.
    pub(crate) fn kind(&self, kind: &str, all: &[String]) -> Option<String> {
        let tables = self.of_kinds.iter().filter(|rows| rows.keys().all(|kind| all.contains(kind)));
        let texts = Vec::from_iter(tables.filter_map(|rows| rows.get(kind)).cloned());
        (!texts.is_empty()).then(|| format!("`{kind}`\n\n{}", texts.join("\n\n")))
    }
}

fn cells(line: &str) -> Vec<String> {
    line.trim_matches('|').split('|').map(|cell| without_links(cell.trim())).collect()
}

/// Each cell but the first is a paragraph, after its heading. In a table `of_keys`, the last is the
/// meaning, which comes first and needs none.
fn rows(lines: &[Vec<String>], of_keys: bool) -> Rows {
    let mut rows = Rows::new();
    for line in &lines[2..] {
        let (mut paragraphs, mut rest) = (Vec::new(), &line[1..]);
        if of_keys && let Some((meaning, others)) = rest.split_last() {
            (paragraphs, rest) = (vec![meaning.clone()], others);
        }
        let headed = lines[0][1..].iter().zip(rest).filter(|(_, cell)| !cell.is_empty());
        paragraphs.extend(headed.map(|(heading, cell)| format!("{heading}: {cell}")));
        let names = line[0].split('`').skip(1).step_by(2);
        rows.extend(names.map(|name| (name.into(), paragraphs.join("\n\n"))));
    }
    rows
}

/// Keeps the words of `[words](target)` and `[words][label]`, which lead nowhere in an editor.
fn without_links(cell: &str) -> String {
    let Some(end) = ["](", "]["].iter().filter_map(|joint| cell.find(joint)).min() else {
        return cell.into();
    };
    // The words may have brackets of their own, as `[rivers]` does.
    let mut depth = 0;
    let opens = |letter| {
        depth += i32::from(letter == ']') - i32::from(letter == '[');
        depth < 0
    };
    let start = cell[..end].rfind(opens).expect("a link's opening bracket");
    let (_, after) = cell[end + 1..].split_once([')', ']']).expect("a link's end");
    format!("{}{}{}", &cell[..start], &cell[start + 1..end], without_links(after))
}
