//! A drawn lake's shore, bed and rim, at any point.
//!
//! Noise pushes the edge of its shape outwards into bays. With `d` the metres from that shore,
//!
//! ```text
//! inside:    ground = level - depth × ease(-d / shelf)
//! outside:   ground = level + (the land, raised to a rim - level) × ease(d / beach)
//! ```
//!
//! where `ease(t) = t (2 - t)`, up to 1. So the ground is under the water exactly where `d` is negative, whatever
//! the land was, and the lake cannot leak.

use super::DrawnLake;
use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, max, min, saturate, smoothstep};
use cuesta_noise_core::{Error, ErrorKind, NoiseFn, Perlin, Seed};

/// How far bays reach beyond the shape: as a share of its inradius, and at most in metres. Tuned by eye.
const BAYS: [f32; 2] = [0.4, 400.0];
/// The longest wavelength of the shore, over the depth of a bay. Tuned by eye.
const BAY_WAVELENGTH: f32 = 2.0;
/// The bed reaches its full depth at this share of the inradius from the shore. Tuned by eye.
const SHELF: f32 = 0.9;
/// The metres by which the rim stands above the water. Tuned by eye.
const FREEBOARD: f32 = 0.6;
/// The rim has its full height out to one breadth from the shore, and is gone at this many. Tuned by eye.
const RIM_FOOT: f32 = 2.5;
/// The least inradius, in metres. Chosen so that there is room for water inside the shore.
const LEAST_INRADIUS: f32 = 1.0;
/// The samples along each side of the box in which the middle of a shape is looked for.
const SEARCH: usize = 48;
/// The most pieces of a shore. Chosen to bound the memory and the time that it takes.
const MOST_PIECES: usize = 131_072;
/// A shape's distance changes by at most this much in a metre. Derived: by 1, over a chart's least scale.
const STEEPEST: f64 = 1.1;

pub(crate) struct Basin {
    pub(crate) level: f32,
    depth: f32,
    /// The place that is furthest inside its shape.
    pub(crate) middle: [f64; 2],
    /// The metres from there to the shape's edge.
    inradius: f32,
    /// The corners of a box round its water.
    pub(crate) bounds: [[f64; 2]; 2],
    shape: Arc<dyn NoiseFn<2>>,
    bays: Box<dyn NoiseFn<2>>,
    /// The most metres from the shape to the shore.
    deepest_bay: f32,
}

impl Basin {
    /// The most metres by which any lake reaches beyond its shape.
    pub(crate) const DEEPEST_BAY: f32 = BAYS[1];

    pub(crate) fn new(lake: &DrawnLake, seed: Seed) -> Result<Self, Error> {
        let inside = |at: [f64; 2]| max(-lake.distance.sample(at), 0.0);
        let along = |a: usize| lake.points.iter().map(move |point| point[a]);
        let (low, high) = (
            [0, 1].map(|a| along(a).fold(f64::MAX, min)),
            [0, 1].map(|a| along(a).fold(f64::MIN, max)),
        );
        let grid = (0..SEARCH * SEARCH).map(|index| {
            let shares = [index % SEARCH, index / SEARCH].map(|i| (i as f64 + 0.5) / SEARCH as f64);
            [0, 1].map(|a| low[a] + (high[a] - low[a]) * shares[a])
        });
        let places = lake.points.iter().copied().chain(grid).map(|at| (at, inside(at)));
        let (middle, inradius) = places.fold((low, 0.0), |a, b| if b.1 > a.1 { b } else { a });
        if !(LEAST_INRADIUS..=1e9).contains(&inradius) {
            let value = format_args!("a lake that is {} m across", 2.0 * inradius);
            return Err(Error::invalid(&lake.name, value, "one from 2 m to 2e9 m across"));
        }
        let deepest_bay = min(BAYS[0] * inradius, BAYS[1]);
        // Seeded by its place, so that adding another lake leaves it as it was.
        let seed = seed.at_cell(lake.points[0].map(|metres| metres as i64));
        let bays = Perlin::new(seed, f64::from(BAY_WAVELENGTH * deepest_bay))?.fbm(5)?;
        // A planet's chart stretches a shape, and bows its sides.
        let span = max(high[0] - low[0], high[1] - low[1]);
        let margin = 2.0 * f64::from(inradius + deepest_bay) + span / 4.0;
        Ok(Self {
            level: lake.level,
            depth: lake.depth,
            middle,
            inradius,
            bounds: [low.map(|it| it - margin), high.map(|it| it + margin)],
            shape: lake.distance.clone(),
            bays: Box::new(bays),
            deepest_bay,
        })
    }

    /// The metres from its shore, which are negative in the water. There are none if they are surely over `within`.
    pub(crate) fn distance(&self, position: [f64; 2], within: f32) -> Option<f32> {
        let ([low, high], margin) = (self.bounds, f64::from(within));
        let is_near = |a: usize| (low[a] - margin..=high[a] + margin).contains(&position[a]);
        let metres = (is_near(0) && is_near(1)).then(|| self.shape.sample(position))?;
        (metres - self.deepest_bay <= within).then(|| {
            let noise = 2.6 * self.bays.sample(position);
            metres - self.deepest_bay * (0.5 + 0.5 * noise / libm::sqrtf(1.0 + noise * noise))
        })
    }

    pub(crate) fn covers(&self, position: [f64; 2]) -> bool {
        self.distance(position, 0.0).is_some_and(|metres| metres < 0.0)
    }

    /// The metres from the shore to the rim, on ground whose nodes are `finest` apart, and are seen `cell` apart.
    pub(crate) fn rim_breadth(&self, finest: f32, cell: f32) -> f32 {
        clamp(self.inradius, finest, cell)
    }

    /// The metres from the shore within which a rim of some breadth changes the ground.
    pub(crate) fn reach(breadth: f32) -> f32 {
        RIM_FOOT * breadth
    }

    /// What becomes of the `ground` at some `metres` from the shore, if the rim has this `breadth`.
    pub(crate) fn shape_ground(&self, ground: f32, metres: f32, breadth: f32) -> f32 {
        let ease = |share: f32| saturate(share) * (2.0 - saturate(share));
        if metres < 0.0 {
            let bed = self.level - self.depth * ease(-metres / (SHELF * self.inradius));
            return min(bed, self.level.next_down());
        }
        let share = smoothstep((RIM_FOOT - metres / breadth) / (RIM_FOOT - 1.0));
        let land = ground + max(self.level + FREEBOARD - ground, 0.0) * share;
        match metres < breadth {
            true => self.level + (land - self.level) * ease(metres / breadth),
            false => land,
        }
    }

    /// A line just inside the shore, in pieces of up to about `longest` metres, in no order. It is
    /// traced by marching squares, the flat form of the marching cubes of Lorensen and Cline
    /// (1987), in those squares of a quadtree that the shore may cross.
    pub(crate) fn waterline(&self, name: &str, longest: f64) -> Result<Vec<[[f64; 2]; 2]>, Error> {
        let step = min(longest, f64::from(self.inradius) / 3.0);
        let inset = min(step as f32 / 4.0, self.inradius / 4.0);
        let [low, high] = self.bounds;
        let position = |place: [u64; 2]| [0, 1].map(|a| low[a] + place[a] as f64 * step);
        let side = (max(high[0] - low[0], high[1] - low[1]) / step) as u64 + 1;
        let (mut squares, mut pieces, mut visited) =
            (Vec::from([([0, 0], side.next_power_of_two())]), Vec::new(), 0);
        while let Some(([x, z], side)) = squares.pop() {
            visited += 1;
            // The squares that may hold the shore lie in a band that is as wide as the bays.
            if pieces.len() > MOST_PIECES || visited > 64 * MOST_PIECES {
                let allowed =
                    format_args!("a shore of up to {:.0} m", MOST_PIECES as f64 * step / 2.0);
                return Err(Error::new(ErrorKind::Limit, name, "too large a lake", allowed));
            }
            if side == 1 {
                let corners = [[x, z], [x + 1, z], [x + 1, z + 1], [x, z + 1]].map(position);
                let metres = corners.map(|at| self.distance(at, f32::MAX).unwrap_or(0.0) + inset);
                // Two squares that share a side must round its crossing alike, so both go east or south.
                let sides = [[0, 1], [1, 2], [3, 2], [0, 3]].into_iter();
                let crossed = sides.filter(|&[a, b]| (metres[a] < 0.0) != (metres[b] < 0.0));
                let mut crossings = crossed.map(|[a, b]| {
                    let share = f64::from(clamp(metres[a] / (metres[a] - metres[b]), 0.02, 0.98));
                    [0, 1].map(|i| corners[a][i] + (corners[b][i] - corners[a][i]) * share)
                });
                while let (Some(from), Some(to)) = (crossings.next(), crossings.next()) {
                    pieces.push([from, to]);
                }
                continue;
            }
            let half = side / 2;
            let metres = f64::from(self.shape.sample(position([x + half, z + half])));
            let slack = STEEPEST * 0.71 * side as f64 * step + f64::from(inset);
            if (-slack..=slack + f64::from(self.deepest_bay)).contains(&metres) {
                let quarters = [[x, z], [x + half, z], [x, z + half], [x + half, z + half]];
                squares.extend(quarters.map(|corner| (corner, half)));
            }
        }
        Ok(pieces)
    }
}
