//! The controls of the [`Eroder`].

use super::Eroder;
use crate::{Outlets, WatersParams};
use cuesta_noise_core::{Error, Seed};

/// The settings of an [`Eroder`]. The defaults suit a map of any size, spacing and relief.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct EroderParams {
    pub(super) strength: f32,
    pub(super) valley_spacing: f64,
    pub(super) gully_spacing: f64,
    /// In degrees, as it is serialised, so that it survives the trip exactly.
    pub(super) talus_angle: f32,
    pub(super) rounding: f32,
    pub(super) deposition: f32,
    pub(super) lakes: f32,
    river_catchment: f64,
    river_width: f64,
    pub(super) keep_shapes: bool,
    pub(super) keep_basins: bool,
    pub(super) bound_slopes: bool,
    pub(super) smooth_channels: bool,
    pub(super) infer_sea: bool,
}

impl Default for EroderParams {
    fn default() -> Self {
        let WatersParams { river_catchment, river_width, .. } = WatersParams::default();
        Self {
            strength: 1.0,
            valley_spacing: 0.0,
            gully_spacing: 0.0,
            talus_angle: 40.0,
            rounding: 0.3,
            deposition: 1.0,
            lakes: 0.02,
            river_catchment,
            river_width,
            keep_shapes: false,
            keep_basins: false,
            bound_slopes: false,
            smooth_channels: false,
            infer_sea: true,
        }
    }
}

impl EroderParams {
    /// The defaults of a version-2 recipe, which are the ones to start from. They turn on
    /// [`keep_shapes`](Self::keep_shapes), [`keep_basins`](Self::keep_basins),
    /// [`bound_slopes`](Self::bound_slopes) and [`smooth_channels`](Self::smooth_channels), and turn off
    /// [`infer_sea`](Self::infer_sea). [`Default`] keeps the first release's worlds.
    pub fn v2() -> Self {
        Self {
            keep_shapes: true,
            keep_basins: true,
            bound_slopes: true,
            smooth_channels: true,
            infer_sea: false,
            ..Self::default()
        }
    }

    /// How deeply streams cut, from 0 to 4: 1 by default. At 0 the ground is only made to drain,
    /// and its slopes [bounded](Self::bound_slopes).
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// About how many metres lie between the main valleys that are cut, up to 1e9. Larger shapes
    /// are kept. The default, 0, takes a tenth of the map's side.
    pub fn valley_spacing(self, valley_spacing: f64) -> Self {
        Self { valley_spacing, ..self }
    }

    /// About how many metres lie between the finest gullies, up to 1e9. Slopes between them are
    /// smooth. The default, 0, cuts them as finely as the samples can show.
    pub fn gully_spacing(self, gully_spacing: f64) -> Self {
        Self { gully_spacing, ..self }
    }

    /// The slope above which ground slides, in radians from 5° to 85°: 40° by default. It is
    /// serialised in degrees. Unless [`bound_slopes`](Self::bound_slopes) is on, a map whose large
    /// shapes are steeper keeps their slope.
    pub fn talus_angle(self, radians: f32) -> Self {
        Self { talus_angle: radians.to_degrees(), ..self }
    }

    /// How much soil creep rounds the crests, from 0 (knife edges) to 1 (downs): 0.3 by default.
    pub fn rounding(self, rounding: f32) -> Self {
        Self { rounding, ..self }
    }

    /// How much sediment fills valley floors and builds fans, from 0 to 4: 1 by default.
    pub fn deposition(self, deposition: f32) -> Self {
        Self { deposition, ..self }
    }

    /// The most of the land that stays as lakes, in its largest hollows, from 0 to 1: 0.02 by
    /// default. The other hollows are drained or silted up.
    pub fn lakes(self, lakes: f32) -> Self {
        Self { lakes, ..self }
    }

    /// As [`WatersParams::river_catchment`].
    pub fn river_catchment(self, river_catchment: f64) -> Self {
        Self { river_catchment, ..self }
    }

    /// As [`WatersParams::river_width`].
    pub fn river_width(self, river_width: f64) -> Self {
        Self { river_width, ..self }
    }

    /// Whether each place is cut only as deeply as its own slopes warrant, and hardly at all if it
    /// already has a river's valleys. Level uplands, rock of hardness 1 and surveys of real ground then
    /// stay themselves, though a [`strength`](Self::strength) over 1 cuts a survey again. It is off by default.
    pub fn keep_shapes(self, keep_shapes: bool) -> Self {
        Self { keep_shapes, ..self }
    }

    /// Whether the largest hollows keep their own beds, under [lakes](Self::lakes) that overflow into
    /// rivers. A lake is [closed](crate::Lake::is_closed) if its rim is over two fifths of the map's relief
    /// above it, or if too little rain falls to fill it. It is off by default: hollows are then eroded
    /// away, and shallow lakes are sunk where they were.
    pub fn keep_basins(self, keep_basins: bool) -> Self {
        Self { keep_basins, ..self }
    }

    /// Whether no loose ground is left steeper than the [`talus_angle`](Self::talus_angle). Hard rock
    /// stands steeper: at 40°, a hardness of 0.5 stands at 47° and one of 0.9 at 77°. It is off by
    /// default, but always on with [beds](Eroder::with_beds).
    pub fn bound_slopes(self, bound_slopes: bool) -> Self {
        Self { bound_slopes, ..self }
    }

    /// Whether the beds of streams are made wide enough for the samples to hold. Otherwise one that
    /// runs diagonally becomes a chain of pits when the map is enlarged. It also keeps the lines of
    /// rivers from crossing. It is off by default.
    pub fn smooth_channels(self, smooth_channels: bool) -> Self {
        Self { smooth_channels, ..self }
    }

    /// Whether a map with no sea level has a sea at its lowest height, if a tenth of its border lies
    /// there. That suits an island's elevation file, but drowns a level plain. It is on by default.
    pub fn infer_sea(self, infer_sea: bool) -> Self {
        Self { infer_sea, ..self }
    }

    /// The eroder, for maps that drain to `outlets`.
    ///
    /// # Errors
    ///
    /// If a setting is outside its range, or the sea level is NaN or beyond ±1e12.
    pub fn build(self, seed: Seed, outlets: Outlets) -> Result<Eroder, Error> {
        Error::check("strength", self.strength, 0.0..=4.0)?;
        Error::check("valley_spacing", self.valley_spacing, 0.0..=1e9)?;
        Error::check("gully_spacing", self.gully_spacing, 0.0..=1e9)?;
        Error::check_degrees("talus_angle", self.talus_angle, 5.0..=85.0)?;
        Error::check("rounding", self.rounding, 0.0..=1.0)?;
        Error::check("deposition", self.deposition, 0.0..=4.0)?;
        Error::check("lakes", self.lakes, 0.0..=1.0)?;
        let waters = WatersParams::default()
            .river_catchment(self.river_catchment)
            .river_width(self.river_width)
            .check()?;
        Ok(Eroder {
            params: self,
            waters,
            seed,
            outlets: outlets.check()?,
            beds: None,
            drawn: None,
        })
    }
}
