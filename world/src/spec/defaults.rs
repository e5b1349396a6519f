//! The defaults that differ between versions of the recipe format.
//!
//! A seed keeps its world, so a better algorithm arrives as a new key or value, which version 1 leaves
//! off. A later version is nothing but other defaults, in which those are turned on. Any version may
//! write any key.

use super::value::{Entry, Node, Value};

pub(super) const NEWEST_VERSION: u32 = 2;

/// A default that differs from version 1's.
struct Changed {
    /// The first version that has it.
    since: u32,
    /// The table that has the key: its path, such as `rivers`, or for a layer or an agent its kind, as
    /// in `layer.input` and `agent.erode`. `climate.with_ocean` is the climate of a planet that has a sea.
    table: &'static str,
    key: &'static str,
    value: fn() -> Value,
}

/// Later versions come first, since the first that applies is taken.
const CHANGED: &[Changed] = &[
    Changed {
        since: 2,
        table: "layer.input",
        key: "filter",
        value: || Value::Text("monotone".into()),
    },
    Changed { since: 2, table: "layer.input", key: "antialias", value: || Value::Bool(true) },
    Changed { since: 2, table: "layer.input", key: "georeferenced", value: || Value::Bool(true) },
    Changed {
        since: 2,
        table: "climate.with_ocean",
        key: "circulation",
        value: || Value::Bool(true),
    },
    Changed { since: 2, table: "rivers", key: "keep_land", value: || Value::Bool(true) },
    Changed { since: 2, table: "rivers", key: "basin_size", value: || Value::Number(3.2e6) },
    Changed { since: 2, table: "rivers", key: "talus_angle", value: || Value::Number(35.0) },
    Changed { since: 2, table: "rivers", key: "lakes", value: || Value::Number(1.0) },
    Changed { since: 2, table: "rivers", key: "deltas", value: || Value::Bool(true) },
    Changed { since: 2, table: "rivers", key: "surf", value: || Value::Number(300.0) },
    Changed { since: 2, table: "agent.erode", key: "keep_shapes", value: || Value::Bool(true) },
    Changed { since: 2, table: "agent.erode", key: "keep_basins", value: || Value::Bool(true) },
    Changed { since: 2, table: "agent.erode", key: "bound_slopes", value: || Value::Bool(true) },
    Changed { since: 2, table: "agent.erode", key: "smooth_channels", value: || Value::Bool(true) },
    Changed { since: 2, table: "agent.erode", key: "infer_sea", value: || Value::Bool(false) },
];

/// The values that `version` gives to keys that `table` leaves out, as a table.
pub(super) fn of(version: u32, table: &str) -> Node {
    let changed = CHANGED.iter().filter(|row| row.since <= version && row.table == table);
    let entry =
        |row: &Changed| Entry { key: row.key.into(), key_span: None, node: (row.value)().into() };
    Value::Table(changed.map(entry).collect()).into()
}
