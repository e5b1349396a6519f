//! The names of a bake's files, other than its maps and an engine's own.

pub(crate) const MANIFEST_FILE: &str = "manifest.json";
pub(crate) const INSTANCES_FILE: &str = "instances.csv";
pub(crate) const RIVERS_FILE: &str = "rivers.json";
pub(crate) const ROADS_FILE: &str = "roads.json";
pub(crate) const MESH_FILE: &str = "terrain.glb";

/// `name` with `suffix` before its extension.
pub(crate) fn suffixed(name: &str, suffix: &str) -> String {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    format!("{stem}{suffix}{extension}")
}
