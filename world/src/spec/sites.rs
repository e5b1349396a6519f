//! A recipe's `[sites]`.

use super::leaf::Leaf;
use super::section::{Section, list, name, named, plain, within};
use crate::Error;
use crate::earthworks::SiteParams;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use serde::Serialize;

const MAX_KINDS: usize = 16;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct SitesSpec {
    pub(crate) spacing: f64,
    pub(crate) coarsest: f64,
    /// Picks other sites on the same ground.
    pub(crate) seed: u64,
    pub(crate) kinds: BTreeMap<String, SiteKindSpec>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct SiteKindSpec {
    radius: f64,
    chance: f64,
    /// In degrees.
    max_slope: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    heights: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    near_water: Option<f64>,
    /// Those in which it may lie.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) biomes: Option<Vec<String>>,
    /// The one that it paints.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) biome: Option<String>,
}

impl SitesSpec {
    pub(super) fn read(table: Leaf<'_>) -> Result<Self, Error> {
        let kinds = |table: Leaf<'_>| named(table, MAX_KINDS, |leaf, _| SiteKindSpec::read(leaf));
        Section::read(table, |keys| {
            Ok(Self {
                spacing: keys.or("spacing", 2400.0)?,
                coarsest: keys.or("coarsest", 32.0)?,
                seed: keys.or("seed", 0)?,
                kinds: keys.required(
                    "kinds",
                    "a table for each kind, such as [sites.kinds.village]",
                    kinds,
                )?,
            })
        })
    }
}

impl SiteKindSpec {
    fn read(table: Leaf<'_>) -> Result<Self, Error> {
        let biomes = |leaf: Leaf<'_>| list(leaf, 1..=256, "a list of 1 to 256 biomes", name);
        Section::read(table, |keys| {
            Ok(Self {
                radius: keys.optional("radius", within(1.0..=12_500.0))?.unwrap_or(50.0),
                chance: keys.optional("chance", within(0.0..=1.0))?.unwrap_or(1.0),
                max_slope: keys.optional("max_slope", within(0.0..=90.0))?.unwrap_or(8.0),
                heights: keys.optional("heights", plain)?,
                near_water: keys.optional("near_water", within(1.0..=1e4))?,
                biomes: keys.optional("biomes", biomes)?,
                biome: keys.optional("biome", name)?,
            })
        })
    }

    pub(crate) fn params(&self) -> SiteParams {
        let params = SiteParams::default()
            .radius(self.radius)
            .chance(self.chance)
            .max_slope(self.max_slope.to_radians());
        let params =
            self.heights.map_or(params, |[lowest, highest]| params.heights(lowest, highest));
        self.near_water.map_or(params, |metres| params.near_water(metres))
    }
}
