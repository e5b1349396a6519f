//! Keeps a folder of tiles to one bake.

use super::record::{Record, read_through};
use crate::plan::file_names::MANIFEST_FILE;
use crate::plan::manifest::Manifest;
use crate::write::json::{read_json, write_json};
use crate::write::staging::Staging;
use cuesta::Recipe;
use miette::{Context, IntoDiagnostic, Result, bail};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::{fs, io};

const HELP: &str = "choose another --out, or empty this one";

/// Puts `manifest` in `out`, unless the same bake's is there, and gives the bake's fingerprint.
pub(super) fn claim(
    out: &Path,
    mut manifest: Manifest<&Recipe>,
    inputs: &[(String, PathBuf)],
    staging: Staging,
) -> Result<String> {
    let ours = deciding_fields(serde_json::to_value(&manifest).into_diagnostic()?);
    let fingerprint = fingerprint(&ours, inputs)?;
    if let Some(tiles) = &mut manifest.tiles {
        tiles.fingerprint = fingerprint.clone();
    }
    let path = out.join(MANIFEST_FILE);
    let is_free = path.symlink_metadata().is_err();
    if is_free {
        check_records(out, &fingerprint)?;
        // Of several processes that start together one wins, and the others read what it wrote.
        place(staging, &manifest)
            .or_else(|error| if path.exists() { Ok(()) } else { Err(error) })?;
    }
    let theirs: Value = read_json(&path)
        .into_diagnostic()
        .with_context(|| format!("cannot tell which bake wrote {}; {HELP}", path.display()))?;
    if theirs["tiles"]["fingerprint"] != *fingerprint {
        // Ours goes through text too, or an `f32` such as 0.1 would differ from itself.
        let text = serde_json::to_vec(&manifest).into_diagnostic()?;
        let ours = serde_json::from_slice(&text).into_diagnostic()?;
        let difference = difference(&deciding_fields(ours), &deciding_fields(theirs));
        bail!(help = HELP, "{} holds another bake, which differs in {difference}", out.display());
    }
    if !is_free {
        check_records(out, &fingerprint)?;
    }
    Ok(fingerprint)
}

/// A bake in one piece would replace the manifest of any tiles in `out`.
pub(crate) fn check_none_in(out: &Path) -> Result<()> {
    let found = read_json::<Value>(&out.join(MANIFEST_FILE));
    if found.is_ok_and(|manifest| manifest["tiles"].is_object()) {
        bail!(help = HELP, "{} holds a bake in tiles, and this one has no --tile", out.display());
    }
    Ok(())
}

/// The fields of a manifest that decide what the tiles hold. Where an input file or the edits lie does not.
fn deciding_fields(manifest: Value) -> Map<String, Value> {
    let Value::Object(mut fields) = manifest else { return Map::new() };
    fields.retain(|key, _| !["edits", "inputs", "tiles"].contains(&key.as_str()));
    fields
}

fn fingerprint(fields: &Map<String, Value>, inputs: &[(String, PathBuf)]) -> Result<String> {
    let mut digests = Map::new();
    for (name, path) in inputs {
        let digest = digest(path).into_diagnostic();
        digests.insert(
            name.clone(),
            digest.with_context(|| format!("cannot read {}", path.display()))?.into(),
        );
    }
    Ok(format!("{:x}", Sha256::digest(serde_json::to_vec(&(fields, digests)).into_diagnostic()?)))
}

/// Of an input, and of the files beside it that change how it is read.
fn digest(input: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    for path in cuesta_formats::sidecars(input).iter().map(PathBuf::as_path).chain([input]) {
        read_through(path, |run| hasher.update(run))?;
    }
    Ok(format!("{:x}", hasher.finalize()))
}

fn place(mut staging: Staging, manifest: &Manifest<&Recipe>) -> Result<()> {
    staging.write(MANIFEST_FILE, |writer| write_json(writer, manifest))?;
    staging.commit_new()
}

fn difference(ours: &Map<String, Value>, theirs: &Map<String, Value>) -> String {
    // The other fields follow from these, and would only be noise.
    let causes = [
        "generator",
        "recipe",
        "region",
        "for",
        "tile",
        "size",
        "simplify",
        "maps",
        "fade",
        "no_plants",
        "plain_nodes",
        "read",
    ];
    let differing = causes.into_iter().filter(|&key| ours.get(key) != theirs.get(key));
    match differing.map(|key| format!("`{key}`")).collect::<Vec<_>>() {
        keys if keys.is_empty() => "its input files".into(),
        keys => format!("its {}", keys.join(", ")),
    }
}

/// Tiles can come without their manifest, when folders are copied together.
fn check_records(out: &Path, fingerprint: &str) -> Result<()> {
    for entry in fs::read_dir(out).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(Record::could_be_called)
            && read_json(&entry.path())
                .is_ok_and(|record: Record| record.fingerprint != fingerprint)
        {
            bail!(
                help = "delete that tile's files, or choose another --out",
                "{} is a tile of another bake, with another recipe, flags or input files",
                entry.path().display()
            );
        }
    }
    Ok(())
}
