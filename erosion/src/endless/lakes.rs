//! Lakes, where rivers end that are too far from the sea.
//!
//! A lake must not leak, and that must be known without a flood fill. So each has a bound: a
//! closed, lobed curve round its sink. The lake covers whatever lies below its level within the
//! bound. Towards the bound the ground is held above that level, and inside, streams erode towards
//! a lower one. So the water drowns valleys, and its shore follows those and never the bound.
//!
//! Places are given by their relative distance, which is 0 at the centre and 1 on the bound:
//!
//! ```text
//! distance / radius × (1 + Σ LOBES[i] (1 + cos(nᵢ θ - φᵢ)))
//! ```
//!
//! Here `θ` is the bearing, `nᵢ` is 2, 3, 5, 8 and so on, and the phases `φᵢ` are hashed.

use super::lanes::{Points, any, each};
use super::line::{dot, offset};
use super::reach::{Reach, Station};
use super::signed_fraction;
use cuesta_noise_core::Seed;
use cuesta_noise_core::math::{lerp, max, min, smoothstep, sqrt};

/// The greatest radius of the bound, in cells of the coarsest level. It is under 1, since the eight
/// nodes round a sink drain to it, and other basins' rivers must stay outside.
const RADIUS: f64 = 0.9;
/// The amplitude of each harmonic of the bound, from 2 lobes up. Tuned by eye.
const LOBES: [f32; 8] = [0.07, 0.08, 0.07, 0.055, 0.04, 0.028, 0.018, 0.011];
/// How far from the centre a trunk river meets the water, in cells of the coarsest level. Tuned by
/// eye.
const SHORE: f32 = 0.35;
/// The ground at the bound is held above the water, by this share of the rise to the lowest of the
/// nodes round the sink. Tuned by eye.
const FREEBOARD: f32 = 0.1;
/// How far under the water streams may cut, as a share of the radius. Tuned by eye.
const BASE_LEVEL_DEPTH: f32 = 0.002;
/// From this relative distance out, nothing is eroded below the water. Tuned by eye.
const SILL: f32 = 0.88;
/// The relative distance beyond which a lake shapes nothing. Tuned by eye.
const OUTER_LIMIT: f32 = 1.45;
/// Within this relative distance the ground is dug below the water, where the land is kept. Tuned by eye.
const DUG: f32 = 0.6;
/// The depth that it is dug to, over the root of the radius, in metres. Tuned by eye.
const BOWL_DEPTH: f32 = 0.4;
/// The level of the water where there is none.
pub(super) const NO_WATER: f32 = f32::NEG_INFINITY;

#[derive(Clone, Copy)]
pub(super) struct Lake {
    pub(super) centre: [f64; 2],
    radius: f32,
    pub(super) level: f32,
    /// The least height of the ground on the bound.
    brim: f32,
    /// The cosine and sine of each harmonic's phase.
    lobes: [[f32; 2]; LOBES.len()],
}

impl Lake {
    /// `rim` is the height of the lowest of the nodes round the sink. `size` is its radius, as a share of
    /// the greatest.
    pub(super) fn new(
        centre: [f64; 2],
        cell: f64,
        size: f32,
        level: f32,
        rim: f32,
        hash: Seed,
    ) -> Self {
        let lobes = core::array::from_fn(|set| {
            let angle = core::f32::consts::PI * signed_fraction(hash.indexed(set as u64), 0);
            [libm::cosf(angle), libm::sinf(angle)]
        });
        let (radius, brim) = ((RADIUS * cell) as f32 * size, lerp(level, rim, FREEBOARD));
        Self { centre, radius, level, brim, lobes }
    }

    /// The radius of a lake that evaporates all that reaches it, as a share of the greatest.
    /// `cells` is the square of the radius that it needs, in square cells of the coarsest level.
    pub(super) fn balanced_size(cells: f32) -> f32 {
        min(sqrt(cells) / RADIUS as f32, 1.0)
    }

    /// The metres from its centre within which it shapes the ground.
    pub(super) fn extent(&self) -> f32 {
        OUTER_LIMIT * self.radius
    }

    /// The height at the centre of an even slope that starts `cells` away at `height`, and passes
    /// under the water at the shore.
    pub(super) fn bed_height(&self, height: f32, cells: f32) -> f32 {
        self.level - (height - self.level) * (SHORE / max(cells - SHORE, SHORE / 2.0))
    }

    /// 0 at the centre and 1 on the bound, by the formula at the top of this module.
    fn relative_distance(&self, position: [f64; 2]) -> f32 {
        self.relative_distances(&[[position[0]], [position[1]]])[0]
    }

    #[inline(always)]
    fn relative_distances<const N: usize>(&self, [x, z]: &Points<f64, N>) -> [f32; N] {
        let (mut from, mut distances) = ([[0.0; N]; 2], [0.0; N]);
        for i in 0..N {
            let offset = offset(self.centre, [x[i], z[i]]);
            [from[0][i], from[1][i], distances[i]] =
                [offset[0], offset[1], sqrt(dot(offset, offset)) + 1e-6];
        }
        let is_far = |i: usize| distances[i] >= self.extent();
        if !any::<N>(|i| !is_far(i)) {
            return [OUTER_LIMIT; N];
        }
        let lobed: [f32; N] = each(
            #[inline(always)]
            |i| {
                let direction = [from[0][i] / distances[i], from[1][i] / distances[i]];
                distances[i] / self.radius * self.lobe_scale(direction)
            },
        );
        each(|i| if is_far(i) { OUTER_LIMIT } else { lobed[i] })
    }

    /// The bracket of that formula, in a direction from the centre.
    #[inline(always)]
    fn lobe_scale(&self, direction: [f32; 2]) -> f32 {
        // Multiplying unit complex numbers adds their angles. So each harmonic is the product of
        // the two before it, which gives the Fibonacci numbers of lobes with no trigonometry.
        let complex_product = |[a, b]: [f32; 2], [c, d]: [f32; 2]| [a * c - b * d, a * d + b * c];
        let (mut harmonics, mut scale) = ([direction, complex_product(direction, direction)], 1.0);
        for (phase, share) in self.lobes.iter().zip(&LOBES) {
            scale += share * (1.0 + dot(harmonics[1], *phase));
            harmonics = [harmonics[1], complex_product(harmonics[0], harmonics[1])];
        }
        scale
    }

    /// `ground`, raised if it would let the lake out.
    #[inline(always)]
    fn contain(&self, relative_distance: f32, ground: f32) -> f32 {
        let weight = smoothstep((relative_distance - 0.62) / 0.36)
            * smoothstep((OUTER_LIMIT - relative_distance) / 0.4);
        ground + max(self.brim - ground, 0.0) * weight
    }
}

/// The lake whose bound holds `position`.
pub(super) fn at(lakes: &[Lake], position: [f64; 2]) -> Option<&Lake> {
    lakes.iter().find(|lake| lake.relative_distance(position) < 1.0)
}

/// The level of the sea or the lake that would cover low ground at `position`.
pub(super) fn still_water(lakes: &[Lake], position: [f64; 2], sea: f32) -> f32 {
    at(lakes, position).map_or(sea, |lake| max(lake.level, sea))
}

/// The level that streams cut towards in the lake whose bound holds `position`.
pub(super) fn base_level(lakes: &[Lake], position: [f64; 2]) -> Option<f32> {
    at(lakes, position).map(|lake| {
        lake.level
            - BASE_LEVEL_DEPTH
                * lake.radius
                * smoothstep((SILL - lake.relative_distance(position)) / 0.4)
    })
}

/// The lowest surface allowed for a new station of `reach` at `position`. A river that enters a
/// lake must stay above the lake's level until it is inside the bound.
pub(super) fn sill(lakes: &[Lake], reach: &Reach, position: [f64; 2]) -> f32 {
    let enters = |lake: &&Lake| {
        (reach.lower.surface..=reach.upper.surface).contains(&lake.level)
            && (SILL..OUTER_LIMIT).contains(&lake.relative_distance(position))
    };
    let above = |lake: &Lake| lerp(lake.level, reach.upper.surface, FREEBOARD);
    lakes.iter().find(enters).map_or(f32::NEG_INFINITY, above)
}

/// `ground`, lowered to a bowl in each lake.
pub(super) fn dug(lakes: &[Lake], position: [f64; 2], ground: f32) -> f32 {
    lakes.iter().fold(ground, |ground, lake| {
        let distance = lake.relative_distance(position) / DUG;
        let bowl = lake.level + BOWL_DEPTH * sqrt(lake.radius) * (distance * distance - 1.0);
        lerp(min(ground, bowl), ground, smoothstep((distance - 0.7) / 0.9))
    })
}

/// The level of the lake that `reach` runs into, and whether `position` is well inside it.
pub(super) fn entered(lakes: &[Lake], reach: &Reach, position: [f64; 2]) -> Option<(f32, bool)> {
    let lake = drowning(lakes, &reach.lower)?;
    Some((lake.level, lake.relative_distance(position) < 0.9 * DUG))
}

/// The lake that a station lies in or beside, and no higher than.
pub(super) fn drowning<'a>(lakes: &'a [Lake], station: &Station) -> Option<&'a Lake> {
    lakes.iter().find(|lake| {
        station.surface <= lake.level && lake.relative_distance(station.position) < OUTER_LIMIT
    })
}

/// `ground`, raised where it would let a lake out.
pub(super) fn contain(lakes: &[Lake], position: [f64; 2], ground: f32) -> f32 {
    lakes.iter().fold(ground, |ground, lake| lake.contain(lake.relative_distance(position), ground))
}

/// The lakes of a view tile, as `N` points see them.
pub(super) struct NearLakes<'a, const N: usize> {
    lakes: &'a [Lake],
    positions: &'a Points<f64, N>,
    /// The relative distances from the first lake. They are asked for up to three times, and few view
    /// tiles have a second.
    from_first: [f32; N],
}

impl<'a, const N: usize> NearLakes<'a, N> {
    #[inline(always)]
    pub(super) fn new(lakes: &'a [Lake], positions: &'a Points<f64, N>) -> Self {
        let from_first = match lakes.first() {
            Some(lake) => lake.relative_distances(positions),
            None => [OUTER_LIMIT; N],
        };
        Self { lakes, positions, from_first }
    }

    /// The level of the lake that [`at`] gives for each point, or [`NO_WATER`].
    #[inline(always)]
    pub(super) fn levels(&self) -> [f32; N] {
        let mut levels = [NO_WATER; N];
        for (index, &Lake { level, .. }) in self.lakes.iter().enumerate().rev() {
            let distances = self.relative_distances(index);
            levels = each(|i| if distances[i] < 1.0 { level } else { levels[i] });
        }
        levels
    }

    /// As [`contain`], at each point.
    #[inline(always)]
    pub(super) fn contain(&self, ground: &mut [f32; N]) {
        for (index, lake) in self.lakes.iter().enumerate() {
            let distances = self.relative_distances(index);
            *ground = each(
                #[inline(always)]
                |i| lake.contain(distances[i], ground[i]),
            );
        }
    }

    /// The level of the sea, or of a lake that is near. Outside a lake's bound it sinks smoothly from
    /// the lake's level, so that nothing which depends on it has a step there.
    #[inline(always)]
    pub(super) fn nearby_levels(&self, sea: f32) -> [f32; N] {
        let mut levels = [sea; N];
        for (index, &Lake { level, radius, .. }) in self.lakes.iter().enumerate() {
            let distances = self.relative_distances(index);
            let beyond: [f32; N] = each(|i| max(distances[i] - 1.0, 0.0) / (OUTER_LIMIT - 1.0));
            let sunk: [f32; N] = each(|i| {
                max(levels[i], level - BASE_LEVEL_DEPTH * radius * beyond[i] / (1.0 - beyond[i]))
            });
            levels = each(|i| if beyond[i] < 1.0 { sunk[i] } else { levels[i] });
        }
        levels
    }

    #[inline(always)]
    fn relative_distances(&self, index: usize) -> [f32; N] {
        if index == 0 {
            self.from_first
        } else {
            self.lakes[index].relative_distances(self.positions)
        }
    }
}
