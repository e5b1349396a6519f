//! Divides the plane or the sphere into territories, each of which has one site at most.
//!
//! A territory is the Voronoi cell of a seat: a hashed point near the middle of a cell of a staggered lattice. On a sphere
//! the lattice lies on the faces of a cube. Seats do not depend on the ground, so finding a place's territory reads
//! nothing. Borders are planes, on a sphere too, so a clearance from one is a dot product.

use crate::Datum;
use crate::box_tree::Bounds;
use crate::datum::unit;
use alloc::vec::Vec;
use core::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{CubeFace, Seed};
use glam::DVec3;

/// The shares of its cell's sides over which a seat ranges, along the row and across it. Chosen so that a territory's
/// neighbours are among the 24 cells round it.
const JITTER: [f64; 2] = [0.5, 0.6];
/// The share of a cell by which rows are moved to the left and right in turn. Derived: it makes the lattice about
/// hexagonal. On a square one, roads run in a grid.
const STAGGER: f64 = 0.25;
/// The cells each way that hold every seat that matters to a place.
const NEARBY: f64 = 2.0;
/// The plane has no seats beyond this many cells, so that each id is its own.
const LAST_CELL: f64 = i32::MAX as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Seat {
    pub(super) id: u64,
    pub(super) place: DVec3,
}

impl Seat {
    /// The metres by which `place` is on this seat's side of its border with `other`.
    pub(super) fn clearance(&self, other: &Self, place: DVec3) -> f64 {
        let inwards = self.place - other.place;
        (place - other.place - inwards * 0.5).dot(unit(inwards))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Territories<const D: usize> {
    pub(super) datum: Datum<D>,
    pub(super) spacing: f64,
    seed: Seed,
    /// The cells along each side of a cube's face.
    cells: f64,
}

impl<const D: usize> Territories<D> {
    pub(super) fn new(datum: Datum<D>, spacing: f64, seed: Seed) -> Self {
        /// The side of a square with the area of a face, over the face's own side. Derived: √(4π / 6) / (π / 2).
        const NARROWING: f64 = 0.921;
        let cells = datum.radius().map_or(0.0, |radius| NARROWING * FRAC_PI_2 * radius / spacing);
        Self { datum, spacing, seed, cells: libm::round(cells) }
    }

    /// The seats round `place`, in the order of their ids. They include its own, and that one's neighbours.
    pub(super) fn near(&self, place: DVec3) -> Vec<Seat> {
        let mut seats = Vec::with_capacity(25);
        let mut add = |face: usize, at: [f64; 2], [first, last]: [f64; 2]| {
            let [xs, zs] = at.map(|at| {
                let cell = libm::floor(at);
                max(cell - NEARBY, first) as i64..=min(cell + NEARBY, last) as i64
            });
            seats.extend(zs.flat_map(|z| xs.clone().map(move |x| self.seat(face, [x, z]))));
        };
        if !place.is_finite() {
            return Vec::new();
        } else if D == 2 {
            add(0, [place.x, place.y].map(|metres| metres / self.spacing), [-LAST_CELL, LAST_CELL]);
        } else {
            for (index, face) in CubeFace::ALL.into_iter().enumerate() {
                let [u, v, out] = face.basis().map(|axis| DVec3::from(axis).dot(place));
                if out > 0.0 {
                    let cell = |part: f64| (libm::atan(part / out) / FRAC_PI_4 + 1.0) / 2.0;
                    add(index, [u, v].map(|part| cell(part) * self.cells), [0.0, self.cells - 1.0]);
                }
            }
        }
        seats.sort_unstable_by_key(|seat| seat.id);
        seats
    }

    fn seat(&self, face: usize, [x, z]: [i64; 2]) -> Seat {
        let id = interleave([x + face as i64 * self.cells as i64, z]);
        let mut stream = self.seed.indexed(id).stream();
        let middle = [x as f64 + if z & 1 == 0 { -STAGGER } else { STAGGER }, z as f64];
        let at = [0, 1].map(|a| middle[a] + 0.5 + JITTER[a] * (stream.fraction() - 0.5));
        let place = match self.datum.radius() {
            None => DVec3::new(at[0], at[1], 0.0) * self.spacing,
            Some(radius) => {
                let at = at.map(|cell| 2.0 * cell / self.cells - 1.0);
                DVec3::from(CubeFace::ALL[face].direction(at)) * radius
            }
        };
        Seat { id, place }
    }

    /// The seats whose territories may come within `radius` metres of `centre`, in the order of their ids.
    pub(super) fn reaching(&self, centre: DVec3, radius: f64) -> Vec<Seat> {
        let mut seats = Vec::new();
        let mut add = |place: DVec3, reach: f64| {
            let near = self.near(place);
            let Some(own) = nearest(&near, place) else { return };
            let reaches = |seat: &&Seat| near.iter().all(|to| seat.clearance(to, place) >= -reach);
            seats.extend(near.iter().filter(reaches).chain([own]));
        };
        // Squares that are half a spacing wide cover the disc. A wide one on a sphere is bent round it.
        let steps = libm::ceil(2.0 * radius / self.spacing - 0.5) as i64;
        let (side, [east, south]) =
            (2.0 * radius / (2 * steps + 1) as f64, self.datum.tangents(centre));
        for (x, z) in (-steps..=steps).flat_map(|z| (-steps..=steps).map(move |x| (x, z))) {
            let offset = (east * x as f64 + south * z as f64) * side;
            let place = match self.datum.radius() {
                Some(sphere) => {
                    let (sin, cos) = libm::sincos(offset.length() / sphere);
                    centre * cos + unit(offset) * (sphere * sin)
                }
                None => centre + offset,
            };
            if offset.length() <= radius + side {
                add(place, if steps == 0 { radius } else { 0.71 * side });
            }
        }
        seats.sort_unstable_by_key(|seat: &Seat| seat.id);
        seats.dedup_by_key(|seat| seat.id);
        seats
    }

    /// The seats with which `seat` has a border, some of which is `margin` metres from every other territory.
    pub(super) fn neighbours(&self, seat: Seat, margin: f64) -> Vec<Seat> {
        let near = self.near(seat.place);
        let has_gap = |other: &Seat| {
            // Both seats must get the same answer, so the one with the lower id comes first.
            let [a, b] = if seat.id < other.id { [&seat, other] } else { [other, &seat] };
            let middle = a.place + (b.place - a.place) * 0.5;
            let along = unit(self.datum.up(middle).cross(b.place - a.place));
            let mut open = [-self.spacing, self.spacing];
            for third in near.iter().filter(|third| third.id != a.id && third.id != b.id) {
                // Each clearance changes at a steady rate along the border.
                for end in [a, b] {
                    let rate = along.dot(unit(end.place - third.place));
                    let limit = (margin - end.clearance(third, middle)) / rate;
                    if rate >= 0.0 {
                        open[0] = max(limit, open[0]);
                    } else {
                        open[1] = min(limit, open[1]);
                    }
                }
            }
            open[0] < open[1]
        };
        near.iter().copied().filter(|other| other.id != seat.id && has_gap(other)).collect()
    }
}

/// Finds the seats of a series of places, quickly if each is near the last.
pub(super) struct Finder {
    /// A place, the square of the metres round it that have the same seat, and that seat.
    last: Option<(DVec3, f64, Seat)>,
    /// A place, and the seats round it.
    near: (DVec3, Vec<Seat>),
}

impl Finder {
    pub(super) fn new() -> Self {
        Self { last: None, near: (DVec3::NAN, Vec::new()) }
    }

    #[inline]
    pub(super) fn seat<const D: usize>(
        &mut self,
        territories: &Territories<D>,
        place: DVec3,
    ) -> Option<Seat> {
        match self.last {
            Some((known, safe, seat)) if (place - known).length_squared() < safe => Some(seat),
            _ => self.search(territories, place),
        }
    }

    /// The seat of every place in `area`, if they clearly have the same.
    pub(super) fn only_seat<const D: usize>(
        &mut self,
        territories: &Territories<D>,
        area: Bounds,
    ) -> Option<Seat> {
        let (half, middle) = ((area.high - area.low) * 0.5, (area.high + area.low) * 0.5);
        let place = territories.datum.project(middle);
        let (seat, reach) =
            (self.search(territories, place)?, half.length() + (place - middle).length());
        self.last.is_some_and(|(_, safe, _)| reach * reach < safe).then_some(seat)
    }

    fn search<const D: usize>(
        &mut self,
        territories: &Territories<D>,
        place: DVec3,
    ) -> Option<Seat> {
        /// Metres that allow for rounding, so that a shortcut never changes an answer.
        const SLACK: f64 = 0.01;
        let reach = territories.spacing / 4.0;
        let is_near = (place - self.near.0).length() < reach;
        if !is_near {
            self.near = (place, territories.near(place));
        }
        let seat = *nearest(&self.near.1, place)?;
        let others = self.near.1.iter().filter(|other| other.id != seat.id);
        let second = others.map(|other| (other.place - place).length_squared()).fold(f64::MAX, min);
        let gap = (libm::sqrt(second) - (seat.place - place).length()) / 2.0;
        let safe = max(min(gap, reach) - SLACK, 0.0);
        self.last = Some((place, safe * safe, seat));
        Some(seat)
    }
}

/// The first of those that are nearest.
fn nearest(seats: &[Seat], place: DVec3) -> Option<&Seat> {
    let distance = |seat: &Seat| (seat.place - place).length_squared();
    seats.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// A number for each cell, which is small near the origin: the bits of its two indices in turn, with their signs lowest.
fn interleave(cell: [i64; 2]) -> u64 {
    let [x, z] = cell.map(|index| {
        let folded = ((index << 1) ^ (index >> 63)) as u64;
        [(16, 0x0000_ffff_0000_ffff), (8, 0x00ff_00ff_00ff_00ff), (4, 0x0f0f_0f0f_0f0f_0f0f)]
            .into_iter()
            .chain([(2, 0x3333_3333_3333_3333), (1, 0x5555_5555_5555_5555)])
            .fold(folded, |bits, (shift, mask)| (bits | bits << shift) & mask)
    });
    x | z << 1
}
