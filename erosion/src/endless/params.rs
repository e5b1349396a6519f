//! The controls of [`EndlessRivers`].

use super::drawn::{Drawn, lay_out};
use super::maps::Map;
use super::{EndlessRivers, MAX_BASE_HEIGHT, Model, RiverMaps, cache};
use crate::DrawnWaters;
use alloc::boxed::Box;
use alloc::sync::Arc;
use cuesta_heightfield::Context;
use cuesta_noise_core::{Error, NoiseFn, Perlin, Seed};

/// Levels are added until `basin_size` is at most this many cells of the coarsest. A tile's halo
/// there is twice that many nodes, so this bounds the work for it.
const MAX_PATH_STEPS: f64 = 50.0;
/// No river is wider than this many of the finest cells, which bounds how far it shapes the ground.
const MAX_RIVER_WIDTH: f64 = 10.0;
/// The wavelength of the detail noise, in cells, which is that of the longest notches in a bank.
/// Tuned by eye.
const DETAIL_WAVELENGTH: f64 = 0.8;

/// The settings of [`EndlessRivers`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct EndlessRiversParams {
    pub(super) strength: f32,
    pub(super) cell_size: f64,
    pub(super) basin_size: f64,
    /// In degrees, as it is serialised, so that it survives the trip exactly.
    pub(super) talus_angle: f32,
    pub(super) river_catchment: f64,
    pub(super) river_width: f64,
    pub(super) meanders: f32,
    pub(super) floodplains: f32,
    pub(super) detail: f32,
    pub(super) keep_land: bool,
    pub(super) lakes: f32,
    pub(super) deltas: bool,
    pub(super) surf: f64,
}

impl Default for EndlessRiversParams {
    fn default() -> Self {
        Self {
            strength: 1.0,
            cell_size: 32.0,
            basin_size: 400_000.0,
            talus_angle: 38.0,
            river_catchment: 2e6,
            river_width: 2.5,
            meanders: 1.0,
            floodplains: 1.0,
            detail: 1.0,
            keep_land: false,
            lakes: 0.0,
            deltas: false,
            surf: 0.0,
        }
    }
}

impl EndlessRiversParams {
    /// The newer defaults, which are those of a version-2 recipe. They keep the land that they are
    /// given, and have lakes that overflow, deltas, coasts, and basins of 3,200 km.
    pub fn v2() -> Self {
        let (basin_size, talus_angle) = (3.2e6, 35.0);
        let (keep_land, lakes, deltas, surf) = (true, 1.0, true, 300.0);
        Self { basin_size, talus_angle, keep_land, lakes, deltas, surf, ..Self::default() }
    }

    /// The metres across the widest river.
    pub(super) fn widest(&self) -> f32 {
        (MAX_RIVER_WIDTH * self.cell_size) as f32
    }

    /// How deeply streams cut, from 0 to 4: 1 by default. At 0 the ground is only made to drain.
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// The metres between the finest eroded nodes, from 1 to 10,000: 32 by default. Gullies lie
    /// about six cells apart, and no river is wider than ten. Halving it costs four times the work.
    pub fn cell_size(self, cell_size: f64) -> Self {
        Self { cell_size, ..self }
    }

    /// About the farthest that a river can run, in metres: 400,000 by default, and from 32 to
    /// 4,000,000 cells. Land far from the sea drains to closed lakes: from about two thirds of this
    /// on a smooth slope, and from a third or less in mountains.
    pub fn basin_size(self, basin_size: f64) -> Self {
        Self { basin_size, ..self }
    }

    /// The slope above which ground slides, in radians from 5° to 85°: 38° by default. It is
    /// serialised in degrees.
    pub fn talus_angle(self, radians: f32) -> Self {
        Self { talus_angle: radians.to_degrees(), ..self }
    }

    /// The square metres that drain to a river's source, from 1 to 1e18: 2e6 by default. Smaller
    /// streams have valleys, but no channel or water.
    pub fn river_catchment(self, river_catchment: f64) -> Self {
        Self { river_catchment, ..self }
    }

    /// How wide a river is that drains a square kilometre, from 0.01 to 1,000 m: 2.5 by default.
    /// The width grows with the root of the discharge.
    pub fn river_width(self, river_width: f64) -> Self {
        Self { river_width, ..self }
    }

    /// How much rivers wind on gentle ground, from 0 to 1.5: 1 by default.
    pub fn meanders(self, meanders: f32) -> Self {
        Self { meanders, ..self }
    }

    /// How wide the level floors of valleys are, from 0 to 4: 1 by default.
    pub fn floodplains(self, floodplains: f32) -> Self {
        Self { floodplains, ..self }
    }

    /// How much of the base's relief that is finer than a cell shows, from 0 to 4: 1 by default.
    /// It fades on level ground and near water.
    pub fn detail(self, detail: f32) -> Self {
        Self { detail, ..self }
    }

    /// Whether the base keeps its hills and seas, whatever their size: false by default. Rivers then
    /// follow its own valleys, and cut gorges where they must. Otherwise hills that are smaller than
    /// about a tenth of the basin size are worn away.
    pub fn keep_land(self, keep_land: bool) -> Self {
        Self { keep_land, ..self }
    }

    /// How common the lakes are that lie on rivers and overflow, from 0 to 4: 0 by default.
    pub fn lakes(self, lakes: f32) -> Self {
        Self { lakes, ..self }
    }

    /// Whether large rivers end in deltas and estuaries: false by default.
    pub fn deltas(self, deltas: bool) -> Self {
        Self { deltas, ..self }
    }

    /// About how many metres waves have cut back a high coast, leaving cliffs, up to 100,000: 0 by
    /// default. They smooth a low coast into beaches. It does nothing if it is under two cells.
    pub fn surf(self, surf: f64) -> Self {
        Self { surf, ..self }
    }

    /// The landscape that rivers make of `base`, a height in metres. Nothing is computed yet.
    ///
    /// Heights of the base beyond ±1e7 count as that, and NaN as zero.
    ///
    /// # Errors
    ///
    /// If a setting is outside its range, or the sea level is NaN or beyond ±1e7.
    pub fn build(
        self,
        seed: Seed,
        base: impl NoiseFn<2> + 'static,
        sea_level: Option<f32>,
    ) -> Result<EndlessRivers, Error> {
        self.build_with(seed, base, sea_level, RiverMaps::default(), &mut Context::new())
    }

    /// As [`EndlessRiversParams::build`], with rain and rock that vary. Any drawn waters are placed now, which erodes
    /// the land round them.
    ///
    /// # Errors
    ///
    /// As for that, if the [drawn waters](RiverMaps::drawn) cannot be placed, or if `cx` is cancelled.
    pub fn build_with(
        self,
        seed: Seed,
        base: impl NoiseFn<2> + 'static,
        sea_level: Option<f32>,
        maps: RiverMaps,
        cx: &mut Context<'_>,
    ) -> Result<EndlessRivers, Error> {
        let sea = self.check(sea_level)?;
        Error::check("basin_size", self.basin_size, 32.0 * self.cell_size..=4e6 * self.cell_size)?;
        let mut model = Model::new(self, seed, Arc::new(base), sea, maps)?;
        model.drawn = Drawn::new(&model, &model.maps.drawn, cx)?;
        Ok(EndlessRivers(Arc::new(model)))
    }

    /// Finds the faults of `waters` that do not depend on the land, with none of the work of placing them.
    #[doc(hidden)]
    pub fn check_drawn(
        self,
        seed: Seed,
        sea_level: Option<f32>,
        waters: &DrawnWaters,
    ) -> Result<(), Error> {
        lay_out(waters, self, self.check(sea_level)?, seed).map(drop)
    }

    /// Checks all that a plane and a planet share. It gives the sea's level, or minus infinity if there is none.
    pub(super) fn check(&self, sea_level: Option<f32>) -> Result<f32, Error> {
        Error::check("strength", self.strength, 0.0..=4.0)?;
        Error::check("cell_size", self.cell_size, 1.0..=1e4)?;
        Error::check_degrees("talus_angle", self.talus_angle, 5.0..=85.0)?;
        Error::check("river_catchment", self.river_catchment, 1.0..=1e18)?;
        Error::check("river_width", self.river_width, 0.01..=1e3)?;
        Error::check("meanders", self.meanders, 0.0..=1.5)?;
        Error::check("floodplains", self.floodplains, 0.0..=4.0)?;
        Error::check("detail", self.detail, 0.0..=4.0)?;
        Error::check("lakes", self.lakes, 0.0..=4.0)?;
        Error::check("surf", self.surf, 0.0..=1e5)?;
        match sea_level {
            Some(level) => Error::check("sea_level", level, -MAX_BASE_HEIGHT..=MAX_BASE_HEIGHT),
            None => Ok(f32::NEG_INFINITY),
        }
    }
}

impl Model {
    /// A landscape of the plane.
    pub(super) fn new(
        params: EndlessRiversParams,
        seed: Seed,
        base: Map,
        sea: f32,
        maps: RiverMaps,
    ) -> Result<Self, Error> {
        let (mut coarsest, mut steps) = (1, params.basin_size / params.cell_size / 2.0);
        while steps > MAX_PATH_STEPS {
            (coarsest, steps) = (coarsest + 1, steps / 2.0);
        }
        let grain = Perlin::new(seed.named("grain"), DETAIL_WAVELENGTH * params.cell_size)?;
        Ok(Self {
            params,
            seed,
            base,
            maps,
            territory: None,
            drawn: Drawn::default(),
            detail_noise: Box::new(grain.fbm(3)?.scale(2.0)),
            sea,
            coarsest,
            max_path_steps: steps as i64,
            owner: cache::new_owner(),
        })
    }
}
