//! Writes the JSON Schema for recipes, and fails if the published one differs.
//!
//! The reader is the only list of keys. Its errors name the key at fault, and carry the keys, words or
//! range that it would have accepted, so the schema is found by giving it wrong recipes. A new key
//! needs no code here, and the library has none for the schema.
//!
//! | Module | Finds |
//! |---|---|
//! | [`trial`] | What the reader says to one recipe |
//! | [`form`] | A table's keys, and how they depend on its `kind` or its shape |
//! | [`value`] | The types that a key takes |
//! | [`numbers`] | Ranges and defaults |
//! | [`manual`] | Descriptions, in the manual's tables |
//! | [`table`] | All of that for a table, in the keywords that editors follow |
//!
//! `.ci/checks/schema` tests the result with a real validator.

mod form;
mod manual;
mod numbers;
mod table;
mod trial;
mod value;

use serde_json::Value;

const PUBLISHED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../cli/recipe.schema.json");
/// Wide enough for most keys to take one line, which keeps a diff short.
const LINE_WIDTH: usize = 400;

fn print(value: &Value, indent: &str) -> String {
    let (line, inner) = (value.to_string(), format!("{indent}  "));
    let (open, parts, close): (_, Vec<_>, _) = match value {
        Value::Object(entries) if line.len() > LINE_WIDTH => {
            let entry = |(key, value)| format!("\"{key}\": {}", print(value, &inner));
            ('{', entries.iter().map(entry).collect(), '}')
        }
        Value::Array(items) if line.len() > LINE_WIDTH => {
            ('[', items.iter().map(|item| print(item, &inner)).collect(), ']')
        }
        _ => return line,
    };
    format!("{open}\n{inner}{}\n{indent}{close}", parts.join(&format!(",\n{inner}")))
}

#[test]
fn the_published_schema_is_what_the_reader_and_the_manual_say() {
    let mut schema = table::Schema::of_recipes();
    // Another crate of the build may have made `serde_json` keep the order of insertion.
    schema.sort_all_objects();
    let text = print(&schema, "") + "\n";
    if std::env::var_os("CUESTA_WRITE_SCHEMA").is_some() {
        std::fs::write(PUBLISHED, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(PUBLISHED).unwrap() == text,
        "cli/recipe.schema.json is stale. Run `CUESTA_WRITE_SCHEMA=1 cargo test --test schema`."
    );
}
