//! Evaluates any set of [`Quantity`]s at a group of points in one cell of a view tile.
//!
//! The height is built in this order: the interpolated nodes, the base's relief that is finer than
//! a cell, the rims that contain lakes, the terraces less their scars, and the river's
//! cross-section. The quantities share those steps, and each step runs at most once.

use super::channel::BLEND_DISTANCE;
use super::channel_blend::{CrossSections, MAX_FRAY};
use super::drawn::ShoreDistances;
use super::interpolation::{CellPositions, Layers};
use super::lakes::{NO_WATER, NearLakes};
use super::lanes::{Points, any, each};
use super::pools::NearPool;
use super::view_tile::{FINEST, ViewTile};
use super::{Model, Quantity, sanitise};
use cuesta_noise_core::math::{clamp, lerp, max, min, smoothstep, sqrt};
use cuesta_noise_core::vectorised;

/// A river within this many metres of the sea's level is the sea. Rounding would speckle its mouth.
const SEA_TOLERANCE: f32 = 0.002;
/// The wetness of the wettest ground that floods do not keep bare. Tuned by eye.
const MAX_VEGETATED_WETNESS: f32 = 0.9;
/// The share of the base's fine relief that silt hides on the floor of a valley. Tuned by eye.
const BURIED_DETAIL: f32 = 0.7;
/// The same where the land is kept, whose plains are flatter. Tuned by eye.
const KEPT_BURIED_DETAIL: f32 = 0.97;
/// The sides of a valley are this share as wet as its floor. Tuned by eye.
const VALLEY_SIDE_WETNESS: f32 = 0.7;

/// The number of [`Quantity`]s.
const QUANTITIES: usize = Quantity::Speed as usize + 1;

/// A set of quantities.
#[derive(Clone, Copy)]
pub(super) struct Wanted([bool; QUANTITIES]);

impl Wanted {
    pub(super) fn new(quantities: impl Iterator<Item = Quantity>) -> Self {
        let mut wanted = [false; QUANTITIES];
        quantities.for_each(|quantity| wanted[quantity as usize] = true);
        Self(wanted)
    }

    /// Whether it has any of `quantities`.
    #[inline(always)]
    pub(super) fn any_of(self, quantities: &[Quantity]) -> bool {
        quantities.iter().any(|&quantity| self.0[quantity as usize])
    }
}

/// Each quantity at `N` points.
pub(super) struct Values<const N: usize>([[f32; N]; QUANTITIES]);

impl<const N: usize> Values<N> {
    pub(super) const ZERO: Self = Self([[0.0; N]; QUANTITIES]);

    #[inline(always)]
    pub(super) fn of(&self, quantity: Quantity) -> &[f32; N] {
        &self.0[quantity as usize]
    }

    #[inline(always)]
    fn set(&mut self, quantity: Quantity, values: [f32; N]) {
        self.0[quantity as usize] = values;
    }
}

/// `N` points of one cell, which share its nodes and its channels.
pub(super) struct Group<const N: usize> {
    pub(super) cell: [i64; 2],
    /// Within [`ViewTile::bounded`].
    pub(super) positions: Points<f64, N>,
    /// The base's own heights, if they have been evaluated. Only levels below zero show them.
    pub(super) base: Option<[f32; N]>,
}

/// A group's values depend on the base's heights, and it has none.
pub(super) struct NeedsBase;

impl<const N: usize> Group<N> {
    /// Sets the `wanted` values. `view_tile` must hold the cell, and `detail_noise` gives the
    /// model's at each point.
    #[inline(never)]
    pub(super) fn evaluate(
        &self,
        model: &Model,
        view_tile: &ViewTile,
        wanted: Wanted,
        detail_noise: &mut dyn FnMut() -> [f32; N],
        values: &mut Values<N>,
    ) -> Result<(), NeedsBase> {
        vectorised(
            #[inline(always)]
            || Samples::new(model, view_tile, self).evaluate(wanted, detail_noise, values),
        )
    }
}

/// A group, placed in its view tile.
struct Samples<'a, const N: usize> {
    model: &'a Model,
    view_tile: &'a ViewTile,
    group: &'a Group<N>,
    places: CellPositions<N>,
    /// In metres from the origin of the view tile's window.
    offsets: Points<f32, N>,
    lakes: NearLakes<'a, N>,
    pool: Option<NearPool>,
}

impl<'a, const N: usize> Samples<'a, N> {
    #[inline(always)]
    fn new(model: &'a Model, view_tile: &'a ViewTile, group: &'a Group<N>) -> Self {
        let ViewTile { window, cell, lakes, .. } = view_tile;
        let (mut fractions, mut offsets) = ([[0.0; N]; 2], [[0.0; N]; 2]);
        for a in 0..2 {
            for i in 0..N {
                let cells = group.positions[a][i] / cell;
                fractions[a][i] = (cells - group.cell[a] as f64) as f32;
                offsets[a][i] = ((cells - window.origin[a] as f64) * cell) as f32;
            }
        }
        let [x, z] = [group.cell[0] - window.origin[0], group.cell[1] - window.origin[1]];
        let places = CellPositions { corner: z as usize * window.side + x as usize, fractions };
        Self {
            model,
            view_tile,
            group,
            pool: view_tile.shores.near(places.corner),
            places,
            offsets,
            lakes: NearLakes::new(lakes, &group.positions),
        }
    }

    #[inline(always)]
    fn evaluate(
        &self,
        wanted: Wanted,
        detail_noise: &mut dyn FnMut() -> [f32; N],
        values: &mut Values<N>,
    ) -> Result<(), NeedsBase> {
        use Quantity::{East, Flow, Height, South, Speed, Water};
        let mut lake = self.lakes.levels();
        if let Some(pool) = &self.pool {
            lake = each(|i| max(lake[i], pool.water()));
        }
        let drawn = self.view_tile.basins.at(self.model, &self.group.positions);
        if let Some(drawn) = &drawn {
            drawn.flood(&mut lake);
        }
        // In a lake, the depth and the wetness depend on the bed.
        let needs_bed = wanted.any_of(&[Flow, Water]) && any::<N>(|i| lake[i] > NO_WATER);
        let needs_dry_ground = needs_bed || wanted.any_of(&[Height, Flow]);
        let sections =
            self.sections(if needs_dry_ground { BLEND_DISTANCE } else { MAX_FRAY }, detail_noise);
        let sections = sections.as_ref();
        let mut river = self.river_levels(sections);
        if let Some(drawn) = &drawn {
            drawn.level_rivers(&mut river);
        }
        let in_river = any::<N>(|i| river[i] > NO_WATER);

        let needs_ground =
            needs_bed || wanted.any_of(&[Height]) || (in_river && wanted.any_of(&[Water]));
        if needs_ground && self.view_tile.level < 0 && self.group.base.is_none() {
            return Err(NeedsBase);
        }
        // Where it is not needed there is no water, and any finite height will do.
        let mut ground = [0.0; N];
        if needs_ground || wanted.any_of(&[Flow]) {
            let layers = self.view_tile.nodes.layers(&self.places);
            if needs_ground {
                ground = self.ground(&layers, sections, drawn.as_ref());
            }
            if wanted.any_of(&[Flow]) {
                let flow = wetness(&layers, sections);
                values.set(Flow, each(|i| if lake[i] > ground[i] { 1.0 } else { flow[i] }));
            }
        }
        values.set(Height, ground);
        values.set(Water, each(|i| max(max(river[i], lake[i]) - ground[i], 0.0)));

        let [east, south, speed] = match sections {
            Some(sections) if in_river && wanted.any_of(&[East, South, Speed]) => {
                current(sections, &river)
            }
            _ => [[0.0; N]; 3],
        };
        values.set(East, east);
        values.set(South, south);
        values.set(Speed, speed);
        Ok(())
    }

    /// The sections of the channels that are `within` some cells of the points.
    #[inline(always)]
    fn sections(
        &self,
        within: f32,
        detail_noise: &mut dyn FnMut() -> [f32; N],
    ) -> Option<CrossSections<N>> {
        let ViewTile { channels, cell, level, .. } = self.view_tile;
        let channels = channels.near(self.places.corner, &self.offsets, within)?;
        CrossSections::find(
            channels,
            &self.offsets,
            *cell as f32,
            within,
            #[inline(always)]
            || {
                let noise = if *level == FINEST { detail_noise() } else { [0.0; N] };
                each(|i| clamp(noise[i], -1.0, 1.0))
            },
        )
    }

    /// The surface of the river that each point lies in, or [`NO_WATER`].
    #[inline(always)]
    fn river_levels(&self, sections: Option<&CrossSections<N>>) -> [f32; N] {
        let Some(sections) = sections else { return [NO_WATER; N] };
        each(
            #[inline(always)]
            |i| {
                let section = sections.get(i);
                let is_river =
                    section.is_wet() & (section.level() > self.model.sea + SEA_TOLERANCE);
                if is_river { section.level() } else { NO_WATER }
            },
        )
    }

    #[inline(always)]
    fn ground(
        &self,
        layers: &Layers<N>,
        sections: Option<&CrossSections<N>>,
        drawn: Option<&ShoreDistances<'_, N>>,
    ) -> [f32; N] {
        let ViewTile { nodes, spacing, .. } = self.view_tile;
        let mut warp = layers.warp;
        if let Some(sections) = sections {
            // The warp fades out towards a river, so that the valley stays under its line.
            let shares: [f32; N] = each(
                #[inline(always)]
                |i| sections.get(i).ground_weight(),
            );
            let shares: [f32; N] = each(|i| if sections.has(i) { shares[i] } else { 1.0 });
            warp = [each(|i| warp[0][i] * shares[i]), each(|i| warp[1][i] * shares[i])];
        }
        let mut ground = nodes.heights(&self.places, &warp);
        if let Some(base) = &self.group.base {
            let buried =
                if self.model.params.keep_land { KEPT_BURIED_DETAIL } else { BURIED_DETAIL };
            for i in 0..N {
                ground[i] += (sanitise(base[i]) - layers.base[i])
                    * (1.0 - buried * layers.floor[i])
                    * self.model.params.detail;
            }
        }
        self.lakes.contain(&mut ground);
        if any::<N>(|i| layers.terrace[i] > 0.0) {
            let silt = self.silt(&layers.terrace, &ground);
            let raised: [f32; N] = each(|i| ground[i] + silt[i]);
            ground = each(|i| if layers.terrace[i] > 0.0 { raised[i] } else { ground[i] });
        }
        if let Some(pool) = &self.pool {
            pool.contain(&self.places, &mut ground);
        }
        if let Some(drawn) = drawn {
            drawn.shape(&mut ground);
        }
        let Some(sections) = sections else { return ground };
        let cut: [f32; N] = each(
            #[inline(always)]
            |i| sections.get(i).cut(ground[i], *spacing),
        );
        let mut cut = each(|i| if sections.has(i) { cut[i] } else { ground[i] });
        if let Some(drawn) = drawn {
            drawn.trim_banks(&ground, &mut cut);
        }
        cut
    }

    /// The metres of a terrace that scars have left. It thins towards a shore, so as not to move it.
    #[inline(always)]
    fn silt(&self, terrace: &[f32; N], ground: &[f32; N]) -> [f32; N] {
        let ViewTile { scars, spacing, .. } = self.view_tile;
        let mut left = [1.0; N];
        for &[first, end] in scars.runs(self.places.corner) {
            for scar in &scars.items()[first as usize..end as usize] {
                scar.cut_terrace(&self.group.positions, &mut left, *spacing);
            }
        }
        let water = self.lakes.nearby_levels(self.model.sea);
        each(|i| terrace[i] * left[i] * smoothstep((ground[i] - water[i]) / (2.0 * terrace[i])))
    }
}

/// [`Quantity::Flow`], outside lakes.
#[inline(always)]
fn wetness<const N: usize>(layers: &Layers<N>, sections: Option<&CrossSections<N>>) -> [f32; N] {
    let (mut bank, mut bare) = ([0.0; N], [0.0; N]);
    if let Some(sections) = sections {
        bank = each(
            #[inline(always)]
            |i| sections.get(i).bank_wetness(),
        );
        bare = each(
            #[inline(always)]
            |i| sections.get(i).bareness(),
        );
        bank = each(|i| if sections.has(i) { bank[i] } else { 0.0 });
        bare = each(|i| if sections.has(i) { bare[i] } else { 0.0 });
    }
    each(
        #[inline(always)]
        |i| {
            let valley =
                max(layers.wetness[i], 0.0) * lerp(VALLEY_SIDE_WETNESS, 1.0, sqrt(layers.floor[i]));
            lerp(min(max(valley, bank[i]), MAX_VEGETATED_WETNESS), 1.0, bare[i])
        },
    )
}

/// The two parts of the water's direction, and its speed.
#[inline(always)]
fn current<const N: usize>(sections: &CrossSections<N>, river_levels: &[f32; N]) -> [[f32; N]; 3] {
    let (mut east, mut south, mut speed) = ([0.0; N], [0.0; N], [0.0; N]);
    for i in 0..N {
        let section = sections.get(i);
        [east[i], south[i]] = section.direction();
        speed[i] = section.speed();
    }
    let mut current = [east, south, speed];
    for part in &mut current {
        *part = each(|i| if river_levels[i] > NO_WATER { part[i] } else { 0.0 });
    }
    current
}
