//! What varies from place to place in an endless landscape: its rain, its rock, and what is kept.

use super::Model;
use super::window::Window;
use crate::DrawnWaters;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use cuesta_noise_core::math::{clamp, saturate, sqrt};
use cuesta_noise_core::{Batch, NoiseFn};

/// The least and the most rain, in metres a year. With none at all, a stream would have no width to
/// measure its bends by.
const RAINFALL: [f32; 2] = [1e-9, 1e6];
/// Where the beds are sampled for a node's mean, as shares of the rise across its cell.
const FILTER: [f32; 4] = [-0.57, -0.19, 0.19, 0.57];

/// Where this many metres a year run off, streams cut as they do under a metre of rain. Published: it is about the
/// mean over Earth's land.
const USUAL_RUNOFF: f32 = 0.3;
/// The square of a closed lake's radius, over the area that would feed it with a metre a year of rain, and of
/// runoff. Tuned by eye.
const LAKE_AREA_BY_INFLOW: [f32; 2] = [0.012, 0.25];

pub(super) type Map<const D: usize = 2> = Arc<dyn NoiseFn<D>>;

/// The rain and the rock of [`EndlessRivers`](super::EndlessRivers), for
/// [`EndlessRiversParams::build_with`](super::EndlessRiversParams::build_with). Those of a planet have three
/// dimensions, and all but `protect` are read only at every fourth cell. By default a metre of rain falls everywhere, on rock that is all soft.
///
/// Values outside a map's range count as its nearest end, and NaN as zero.
#[derive(Default)]
#[must_use]
pub struct RiverMaps<const D: usize = 2> {
    pub(super) rainfall: Option<Map<D>>,
    /// Whether `rainfall` is only the part that runs off.
    is_runoff: bool,
    hardness: Option<Map<D>>,
    beds: Option<Beds<D>>,
    pub(super) protect: Option<Map<D>>,
    pub(super) drawn: DrawnWaters<D>,
}

struct Beds<const D: usize> {
    hardness: Map<1>,
    base: Map<D>,
    strength: Map<D>,
}

impl<const D: usize> RiverMaps<D> {
    /// Metres of rain a year, from 0 to 1e6. Discharge follows it, so dry country has valleys but
    /// few rivers.
    pub fn rainfall(self, rainfall: impl NoiseFn<D> + 'static) -> Self {
        Self { rainfall: Some(Arc::new(rainfall)), is_runoff: false, ..self }
    }

    /// In place of [`rainfall`](Self::rainfall): the metres a year that are left after evaporation, as a climate
    /// gives them. Discharge follows it too. But a desert, where almost nothing is left, is still carved by its floods.
    pub fn runoff(self, runoff: impl NoiseFn<D> + 'static) -> Self {
        Self { is_runoff: true, ..self.rainfall(runoff) }
    }

    /// The rock's hardness, from 0 to 1. Hard rock has few gullies, and stands in cliffs. Rivers
    /// from further up still cross it, in gorges.
    pub fn hardness(self, hardness: impl NoiseFn<D> + 'static) -> Self {
        Self { hardness: Some(Arc::new(hardness)), ..self }
    }

    /// Beds of rock, whose `hardness` from 0 to 1 depends on the height above `base`. `strength`,
    /// from 0 to 1, is how far they count at each place.
    pub fn beds(
        self,
        hardness: impl NoiseFn<1> + 'static,
        base: impl NoiseFn<D> + 'static,
        strength: impl NoiseFn<D> + 'static,
    ) -> Self {
        let (hardness, base, strength) = (Arc::new(hardness), Arc::new(base), Arc::new(strength));
        Self { beds: Some(Beds { hardness, base, strength }), ..self }
    }

    /// How far the base is kept, from 0 to 1. At 1 the ground is exactly the base. Streams keep away
    /// from such ground, and a river that has to cross it passes underneath.
    pub fn protect(self, protect: impl NoiseFn<D> + 'static) -> Self {
        Self { protect: Some(Arc::new(protect)), ..self }
    }

    /// Rivers and lakes that are placed by hand. Streams drain to them, and a generated river that is in the way
    /// flows into them. They need [`keep_land`](super::EndlessRiversParams::keep_land).
    ///
    /// The land round them is eroded coarsely while the landscape is built, which is then no longer instant. That
    /// fails if a river is over ten cells wide, crosses itself or runs up from one lake to another, if two lakes touch,
    /// or if a lake is no higher than the sea.
    pub fn drawn(self, drawn: DrawnWaters<D>) -> Self {
        Self { drawn, ..self }
    }

    /// The same maps on a plane, with nothing drawn.
    pub(super) fn converted(&self, convert: impl Fn(&Map<D>) -> Map) -> RiverMaps {
        RiverMaps {
            rainfall: self.rainfall.as_ref().map(&convert),
            is_runoff: self.is_runoff,
            hardness: self.hardness.as_ref().map(&convert),
            beds: self.beds.as_ref().map(|Beds { hardness, base, strength }| Beds {
                hardness: hardness.clone(),
                base: convert(base),
                strength: convert(strength),
            }),
            protect: self.protect.as_ref().map(&convert),
            drawn: DrawnWaters::default(),
        }
    }

    /// What erodibility is multiplied by under some `rain`. Stream power goes with the root of the discharge. But the
    /// drier the land, the more of its runoff comes in floods, so that counts for far less.
    #[inline(always)]
    pub(super) fn erosivity(&self, rain: f32) -> f32 {
        if self.is_runoff { sqrt(sqrt(sqrt(rain / USUAL_RUNOFF + 0.02))) } else { sqrt(rain) }
    }

    /// The metres a year that run off under some `rain`. Of a little, nearly all evaporates.
    pub(super) fn runoff_of(&self, rain: f32) -> f32 {
        if self.is_runoff { rain } else { USUAL_RUNOFF * rain * rain }
    }

    pub(super) fn lake_area_by_inflow(&self) -> f32 {
        LAKE_AREA_BY_INFLOW[usize::from(self.is_runoff)]
    }
}

impl<const D: usize> fmt::Debug for RiverMaps<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RiverMaps").finish_non_exhaustive()
    }
}

/// A value of a map whose range is 0 to 1.
#[inline(always)]
pub(super) fn share(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { saturate(value) }
}

/// The metres of rain a year at each node of a window, unless it is one everywhere.
pub(super) fn rainfall(model: &Model, level: i32, window: Window) -> Option<Vec<f32>> {
    let (map, is_smooth) = (model.maps.rainfall.as_ref()?, model.maps.is_runoff);
    let values = if is_smooth {
        model.sparse_map_on(map, level, window)
    } else {
        read(model, map, level, window)
    };
    Some(values.into_iter().map(rain).collect())
}

/// A map of rain or rock at each node of a window. A planet's cost several times as much as a plane's, since they
/// cannot be filled as grids, and so are read sparsely.
fn read(model: &Model, map: &Map, level: i32, window: Window) -> Vec<f32> {
    match model.territory {
        Some(_) => model.sparse_map_on(map, level, window),
        None => model.map_on(map, level, window),
    }
}

/// A value of the map of rain, within its range.
pub(super) fn rain(value: f32) -> f32 {
    clamp(value, RAINFALL[0], RAINFALL[1])
}

/// The rock under a window.
pub(super) struct Rock<'a> {
    /// One less the hardness that depends on the place alone.
    pub(super) by_place: Vec<f32>,
    /// How far each node is protected, if any may be.
    pub(super) protected: Option<Vec<f32>>,
    /// The beds' hardness, and their base and strength at each node.
    beds: Option<(&'a dyn NoiseFn<1>, [Vec<f32>; 2])>,
    above_base: Vec<f32>,
}

impl<'a> Rock<'a> {
    pub(super) fn under(model: &'a Model, level: i32, window: Window) -> Self {
        let RiverMaps { hardness, beds, protect, .. } = &model.maps;
        let as_shares = |values: Vec<f32>| -> Vec<f32> { values.into_iter().map(share).collect() };
        let shares = |map: &Map| as_shares(read(model, map, level, window));
        let protected = protect.as_ref().map(|map| as_shares(model.map_on(map, level, window)));
        let mut by_place = vec![1.0; window.len()];
        for hardness in hardness.as_ref().map(shares).iter().chain(&protected) {
            by_place.iter_mut().zip(hardness).for_each(|(soft, hard)| *soft *= 1.0 - hard);
        }
        let beds = beds.as_ref().map(|beds| (beds, shares(&beds.strength)));
        let beds = beds.filter(|(_, strength)| strength.iter().any(|&strength| strength > 0.0));
        let beds = beds.map(|(Beds { hardness, base, .. }, strength)| {
            (&**hardness, [read(model, base, level, window), strength])
        });
        Self { by_place, protected, beds, above_base: Vec::new() }
    }

    pub(super) fn is_anywhere_hard(&self) -> bool {
        self.beds.is_some() || self.by_place.iter().any(|&softness| softness < 1.0)
    }

    pub(super) fn has_beds(&self) -> bool {
        self.beds.is_some()
    }

    /// One less the hardness of the rock at `heights`: what erodibility is multiplied by. It is the mean
    /// over each node's `rises`, since a steep cell cuts through many beds.
    pub(super) fn softness(&mut self, heights: &[f32], rises: &[f32], out: &mut [f32]) {
        out.copy_from_slice(&self.by_place);
        if self.has_beds() {
            let (mut sums, mut hardness) = (vec![0.0; out.len()], vec![0.0; out.len()]);
            for offset in FILTER {
                self.bed_hardness(heights, rises, offset, &mut hardness);
                sums.iter_mut().zip(&hardness).for_each(|(sum, hardness)| *sum += hardness);
            }
            out.iter_mut().zip(sums).for_each(|(out, sum)| *out *= 1.0 - sum / FILTER.len() as f32);
        }
    }

    /// The hardness of the beds alone, `offset` times each node's rise above its height.
    pub(super) fn bed_hardness(
        &mut self,
        heights: &[f32],
        rises: &[f32],
        offset: f32,
        out: &mut [f32],
    ) {
        let Some((hardness, [base, strength])) = &self.beds else { return out.fill(0.0) };
        let nodes = heights.iter().zip(rises).zip(base);
        self.above_base.clear();
        self.above_base.extend(nodes.map(|((height, rise), base)| height - base + offset * rise));
        hardness.fill(Batch::lists_f32([&self.above_base]), out);
        out.iter_mut().zip(strength).for_each(|(out, strength)| *out = strength * share(*out));
    }
}
