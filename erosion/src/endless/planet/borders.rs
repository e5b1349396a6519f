//! Which chart owns each point of a planet, and how far the point is from a border.
//!
//! Each node of the lattice has an owner, and a distance to the nearest border. A chart counts that distance as
//! positive on its own nodes and negative on the others', and interpolates it. So at most one chart is above zero
//! at any point. Near a border the point is first moved by noise, which makes the border as ragged as a divide.

use super::Setting;
use super::chart::{RUN, unit};
use super::cube_lattice::CubeLattice;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::f64::consts::FRAC_PI_2;
use cuesta_noise_core::math::{max, min, smoothstep};
use cuesta_noise_core::{Batch, CubeFace, Error, NoiseFn, Perlin};
use glam::DVec3;

/// The longest wavelength of the noise, and its amplitude, in cells. Tuned by eye.
const WARP: [f64; 2] = [1.0, 0.6];
/// The noise has full strength within the first of these distances from a border, in cells, and
/// none beyond the second. Chosen because it seldom moves a point by as much as the first.
const WARPED: [f64; 2] = [0.5, 1.0];
/// Without the noise, the interpolated distance to a border changes by at most this many metres for
/// each metre that a point moves. Derived: it changes by up to √2 cells in a cell, along a
/// diagonal, and the lattice's cells are down to 0.6 of their nominal size across.
const STEEPEST: f64 = 2.5;
/// The same with the noise. It is an estimate, and not a bound: it supposes that each of about ten
/// octaves adds a slope of a third, and that they seldom line up. No height depends on it. Were it
/// exceeded, a list or a prefetch of an area could miss another chart's view tile beside a border.
const STEEPEST_WARPED: f64 = 6.0;

pub(super) struct Borders {
    /// The cells along the side of a face.
    cells: usize,
    /// The metres in a cell, in the middle of a face.
    spacing: f64,
    radius: f64,
    /// For each vertex of each face: its chart, and the steps to a node that is beside another's.
    vertices: Vec<[u8; 2]>,
    warp: [Box<dyn NoiseFn<3>>; 3],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Ownership {
    pub(super) chart: usize,
    /// About the metres to the nearest border.
    pub(super) clearance: f64,
}

impl Borders {
    /// It also returns, for each node, the steps to the nearest one that has another chart's node
    /// beside it.
    pub(super) fn new(
        setting: &Setting,
        lattice: &CubeLattice,
        owners: &[u8],
    ) -> Result<(Self, Vec<u8>), Error> {
        let is_last =
            |&node: &usize| lattice.neighbours.of(node).any(|n| owners[n] != owners[node]);
        let last = (0..lattice.len()).filter(is_last);
        let steps = lattice.neighbours.steps_from(last, u8::MAX, |_, _| {});
        let vertices = lattice.vertices.iter().map(|&n| [owners[n as usize], steps[n as usize]]);

        let (cells, radius) = (lattice.cells, setting.radius);
        let spacing = FRAC_PI_2 * radius / cells as f64;
        let noise = |axis: u64| -> Result<Box<dyn NoiseFn<3>>, Error> {
            let first =
                Perlin::new(setting.seed.named("borders").indexed(axis), WARP[0] * spacing)?;
            Ok(Box::new(first.fbm(setting.coarsest as u32)?))
        };
        let warp = [noise(0)?, noise(1)?, noise(2)?];
        Ok((Self { cells, spacing, radius, vertices: vertices.collect(), warp }, steps))
    }

    /// The owner of a unit direction, with the metres within which no noise can put a border. Where those are
    /// not above zero, the owner may be wrong.
    pub(super) fn sure_ownership(&self, direction: DVec3) -> Ownership {
        let Ownership { chart, clearance } = self.unwarped(direction);
        Ownership { chart, clearance: (clearance - WARPED[1] * self.spacing) / STEEPEST }
    }

    /// Whether no border is likely within `metres` of the point that `own` was found for.
    pub(super) fn is_clear(&self, own: Ownership, metres: f64) -> bool {
        own.clearance > min(STEEPEST_WARPED * metres, STEEPEST * metres + WARPED[1] * self.spacing)
    }

    /// The owners of any number of unit directions.
    pub(super) fn ownerships_of_all(&self, directions: &[DVec3]) -> Vec<Ownership> {
        let mut found = Vec::with_capacity(directions.len());
        for run in directions.chunks(RUN) {
            match run {
                [one] => found.push(self.ownership(*one)),
                _ => found.extend_from_slice(&self.ownerships::<RUN>(run)[..run.len()]),
            }
        }
        found
    }

    pub(super) fn ownership(&self, direction: DVec3) -> Ownership {
        self.ownerships::<1>(&[direction])[0]
    }

    /// The owners of up to `N` unit directions. The rest of the list means nothing.
    pub(super) fn ownerships<const N: usize>(&self, directions: &[DVec3]) -> [Ownership; N] {
        let mut found = [Ownership::default(); N];
        let (mut near, mut points, mut len) = ([0; N], [[0.0; 3]; N], 0);
        for (index, &direction) in directions.iter().enumerate() {
            found[index] = self.unwarped(direction);
            if found[index].clearance < WARPED[1] * self.spacing {
                (near[len], points[len]) = (index, (direction * self.radius).into());
                len += 1;
            }
        }
        if len == 0 {
            return found;
        }
        let mut shifts = [[0.0; N]; 3];
        for (noise, shifts) in self.warp.iter().zip(&mut shifts) {
            noise.fill(Batch::points(&points[..len]), &mut shifts[..len]);
        }
        for (number, &index) in near[..len].iter().enumerate() {
            let cells = found[index].clearance / self.spacing;
            let share = smoothstep(((WARPED[1] - cells) / (WARPED[1] - WARPED[0])) as f32);
            let shift = DVec3::from([0, 1, 2].map(|a| f64::from(shifts[a][number] * share)));
            let moved = DVec3::from(points[number]) + shift * (WARP[1] * self.spacing);
            found[index] = self.unwarped(unit(moved));
        }
        found
    }

    fn unwarped(&self, direction: DVec3) -> Ownership {
        let Some((face, at)) = CubeFace::locate(direction) else { return Ownership::default() };
        let [x, z] = at.map(|at| (at + 1.0) / 2.0 * self.cells as f64);
        let [column, row] = [x, z].map(|cells| min(cells as usize, self.cells - 1));
        let (x, z, side) = (x - column as f64, z - row as f64, self.cells + 1);
        let first = (face as usize * side + row) * side + column;
        let corners = [0, 1, side, side + 1].map(|offset| self.vertices[first + offset]);
        let weights = [(1.0 - x) * (1.0 - z), x * (1.0 - z), (1.0 - x) * z, x * z];
        let of = |chart: u8| {
            let signed = |(&[owner, steps], weight): (&[u8; 2], f64)| {
                (f64::from(steps) + 0.5) * if owner == chart { weight } else { -weight }
            };
            let cells: f64 = corners.iter().zip(weights).map(signed).sum();
            Ownership { chart: chart.into(), clearance: max(cells, 0.0) * self.spacing }
        };
        let mut owners = corners.iter().map(|corner| of(corner[0]));
        owners.find(|own| own.clearance > 0.0).unwrap_or_else(|| of(corners[0][0]))
    }
}
