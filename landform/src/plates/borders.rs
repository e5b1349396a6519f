//! Divides the sphere into plates, sets them moving, and traces their borders.
//!
//! The plates are a weighted Voronoi diagram of a warped sphere, so their borders are winding arcs. Each turns
//! rigidly about an axis of its own, with the velocity ω × p. A border is convergent or divergent by the part of the
//! two plates' relative velocity that crosses it.

use super::EARTH_RADIUS;
use super::random::{Pattern, between, direction};
use super::sites::Nodes;
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min, sqrt};
use cuesta_noise_core::{Error, Seed};
use glam::Vec3;

/// The noise that bends the borders, and how far, in kilometres. Tuned by eye.
const BENDS: (Pattern, f32) = (Pattern(7000.0, 4, 0.42), 1700.0);
/// How much further the largest plate reaches than the smallest, as a share of the mean distance between plates.
/// Earth has a few large plates and many small ones. Tuned by eye.
const HEAD_START: f32 = 0.75;
/// Each plate's centre is the roomiest of this many draws, so that no plate swallows another. Tuned by eye.
const DRAWS: usize = 6;
/// The range of the plates' greatest speeds, in kilometres for each million years. Like Earth's.
const SPEEDS: [f32; 2] = [25.0, 70.0];

struct Plate {
    centre: Vec3,
    /// Kilometres that are taken off every distance from the centre.
    head_start: f32,
    /// ω, in radians for each million years.
    spin: Vec3,
}

impl Plate {
    /// The plate with the greatest claim to a point of the warped sphere owns it.
    fn claim(&self, warped: Vec3) -> f32 {
        self.head_start - sqrt(self.centre.distance_squared(warped))
    }
}

/// A point where two plates meet.
#[derive(Clone, Copy)]
pub(super) struct Border {
    pub(super) at: Vec3,
    /// The plates' indices, the lower first.
    pub(super) plates: [u8; 2],
    /// The unit vector across the border, towards the second plate.
    pub(super) normal: Vec3,
    /// How fast they close, in kilometres for each million years. It is negative where they part.
    pub(super) closing: f32,
}

/// The plates of one age.
pub(super) struct Mosaic {
    plates: Vec<Plate>,
    /// The plate of each node.
    owners: Vec<u8>,
    /// About one for each cell that a border crosses.
    pub(super) borders: Vec<Border>,
}

impl Mosaic {
    pub(super) fn new(nodes: &Nodes, count: u8, seed: Seed) -> Result<Self, Error> {
        let plates = scatter_plates(count, seed);
        let mut warped = BENDS.0.warp(seed.named("bends"), &nodes.positions, BENDS.1)?;
        warped.iter_mut().for_each(|point| *point *= EARTH_RADIUS / point.length());
        let owner = |&point: &Vec3| {
            let claims = (0..count).zip(&plates).map(|(index, plate)| (index, plate.claim(point)));
            claims.fold((0, f32::MIN), |best, own| if own.1 > best.1 { own } else { best }).0
        };
        let owners = warped.iter().map(owner).collect();
        let mut mosaic = Self { plates, owners, borders: Vec::new() };
        for node in nodes.lattice.inner_nodes() {
            for next in [node + 1, node + nodes.lattice.side()] {
                if mosaic.owners[node] != mosaic.owners[next] {
                    mosaic.borders.push(mosaic.border(nodes, &warped, [node, next]));
                }
            }
        }
        Ok(mosaic)
    }

    /// The velocity of the plate at a point, in kilometres for each million years.
    pub(super) fn velocity(&self, nodes: &Nodes, at: Vec3) -> Vec3 {
        self.plates[usize::from(self.owners[nodes.lattice.node_at(at)])].spin.cross(at)
    }

    /// The border between two neighbouring nodes of different plates.
    fn border(&self, nodes: &Nodes, warped: &[Vec3], [node, next]: [usize; 2]) -> Border {
        let (own, other) = (self.owners[node], self.owners[next]);
        let plates = [min(own, other), max(own, other)];
        let [first, second] = plates.map(|index| &self.plates[usize::from(index)]);
        // The border is where this is zero, and its gradient is the normal.
        let lead = |node: usize| second.claim(warped[node]) - first.claim(warped[node]);
        let share = lead(node).abs() / (lead(node).abs() + lead(next).abs() + f32::MIN_POSITIVE);
        let at = nodes.positions[node] * (1.0 - share) + nodes.positions[next] * share;
        let up = unit(at);
        let [(east, rise_east), (south, rise_south)] = [1, nodes.lattice.side()].map(|step| {
            let (before, after) = (node - step, node + step);
            (nodes.positions[after] - nodes.positions[before], lead(after) - lead(before))
        });
        let gradient = south.cross(up) * rise_east + up.cross(east) * rise_south;
        let normal = unit(gradient * east.cross(south).dot(up).signum());
        // Judged by its own normal alone, a border would turn from trench to ridge and back at every bend.
        let between_centres = second.centre - first.centre;
        let broad = unit(unit(between_centres - up * between_centres.dot(up)) * 1.5 + normal);
        Border { at, plates, normal, closing: (first.spin - second.spin).cross(at).dot(broad) }
    }
}

/// From the largest plate to the smallest.
fn scatter_plates(count: u8, seed: Seed) -> Vec<Plate> {
    let apart = EARTH_RADIUS * min(sqrt(4.0 * core::f32::consts::PI / f32::from(count)), 1.2);
    let (mut stream, mut plates) = (seed.named("centres").stream(), Vec::<Plate>::new());
    for index in 0..count {
        let mut best = (Vec3::ZERO, f32::MAX);
        for _ in 0..DRAWS {
            let centre = direction(&mut stream) * EARTH_RADIUS;
            let claim = plates.iter().map(|plate| plate.claim(centre)).fold(f32::MIN, max);
            best = if claim < best.1 { (centre, claim) } else { best };
        }
        let rank = 1.0 - f32::from(index) / f32::from(count);
        let spin = direction(&mut stream) * (between(&mut stream, SPEEDS) / EARTH_RADIUS);
        plates.push(Plate { centre: best.0, head_start: HEAD_START * apart * rank * rank, spin });
    }
    plates
}

/// A vector scaled to a length of 1, unless it is zero.
pub(super) fn unit(vector: Vec3) -> Vec3 {
    vector / max(vector.length(), 1e-20)
}
