//! Hashes of every crate's output, which must be the same on every target and in every release.
//!
//! They guard against change. They do not show that a value is right: each crate's own tests do.
//! A new crate adds a module here, and its lines to `golden.txt`.

#![no_std]

extern crate alloc;

mod biome;
mod earthworks;
mod erosion;
mod heightfield;
mod landform;
mod lod;
mod mesa;
mod mesh;
mod noise;
mod rivers;
mod roads;
mod scatter;
mod world;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{Display, Write};
use cuesta::Error;

/// Compiles and runs the examples in the README and the manual.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/tutorial.md")]
#[doc = include_str!("../../docs/embedding.md")]
#[doc = include_str!("../../docs/coming-from.md")]
#[doc = include_str!("../../docs/plates-and-craters.md")]
#[doc = include_str!("../../docs/rock.md")]
#[doc = include_str!("../../docs/building.md")]
#[doc = include_str!("../../docs/villages-and-roads.md")]
#[doc = include_str!("../../world/README.md")]
struct Manual;

const GOLDEN: &str = include_str!("../golden.txt");

/// The results so far, as lines of `golden.txt`.
#[derive(Default)]
struct Hashes(Vec<String>);

impl Hashes {
    fn record(&mut self, name: impl Display, values: impl IntoIterator<Item = f32>) {
        let bytes = values.into_iter().flat_map(|value| {
            assert!(!value.is_nan(), "{name} has a NaN, whose bits are not promised");
            value.to_le_bytes()
        });
        self.record_bytes(&name, bytes);
    }

    /// Records the FNV-1a hash.
    fn record_bytes(&mut self, name: impl Display, bytes: impl Iterator<Item = u8>) {
        let hash = bytes.fold(0xCBF2_9CE4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
        });
        self.0.push(format!("{hash:016x} {name}"));
    }
}

/// Runs every case, and gives its line of `golden.txt`.
///
/// # Errors
///
/// If a case cannot be built.
pub fn hashes() -> Result<Vec<String>, Error> {
    let mut hashes = Hashes::default();
    noise::run(&mut hashes)?;
    heightfield::run(&mut hashes)?;
    world::run(&mut hashes)?;
    biome::run(&mut hashes)?;
    mesh::run(&mut hashes)?;
    scatter::run(&mut hashes)?;
    lod::run(&mut hashes)?;
    mesa::run(&mut hashes)?;
    erosion::run(&mut hashes)?;
    rivers::run(&mut hashes)?;
    landform::run(&mut hashes)?;
    earthworks::run(&mut hashes)?;
    roads::run(&mut hashes)?;
    Ok(hashes.0)
}

/// Whether every case matches `golden.txt`, and a report that names the vector instructions used.
pub fn check() -> (bool, String) {
    match hashes() {
        Ok(found) => compare(&found, GOLDEN),
        Err(error) => (false, format!("{error}\n")),
    }
}

fn compare(found: &[String], golden: &str) -> (bool, String) {
    let level = format!(
        "{:?}",
        fearless_simd::Level::try_detect().unwrap_or(fearless_simd::Level::baseline())
    );
    let mut report = format!("instructions: {}\n", level.split('(').next().unwrap_or_default());
    let passed = found.iter().filter(|line| golden.lines().any(|golden| golden == *line)).count();
    for line in golden.lines().filter(|golden| !found.iter().any(|line| line == golden)) {
        let _ = writeln!(report, "not reproduced: {line}");
    }
    let failed = found.len().max(golden.lines().count()) - passed;
    let _ = writeln!(report, "conformance: {passed} passed, {failed} failed");
    (failed == 0, report)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_hash_is_golden() {
        let (passed, report) = check();
        assert!(passed, "{report}");
    }

    #[test]
    fn a_changed_missing_or_unrecorded_hash_fails() {
        let found = ["1 a".into(), "2 b".into()];
        assert!(compare(&found, "1 a\n2 b\n").0);
        assert!(
            ["1 a\n3 b\n", "1 a\n", "1 a\n2 b\n3 c\n"]
                .iter()
                .all(|golden| !compare(&found, golden).0)
        );
    }
}
