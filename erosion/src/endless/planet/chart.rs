//! The flat charts that a planet's rivers are made on.
//!
//! Each is a stereographic projection, which keeps shapes and needs no trigonometry. At an angle `θ` from
//! its centre, it stretches distances by `SCALE / cos²(θ/2)`. There are 26 to choose from, centred on the faces,
//! edges and corners of a cube, so that most continents fit on one.

use super::borders::{Borders, Ownership};
use crate::endless::maps::Map;
use crate::endless::territory::Outline;
use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{Batch, CubeFace, Interval, NoiseFn};
use glam::DVec3;

pub(super) const CHARTS: usize = 26;
/// A chart's scale at its centre. Chosen to spread the error: the scale is then true at 31°, and
/// 1.18 at 55°, where its land mostly ends.
const SCALE: f64 = 0.93;
/// The points that are converted at a time, on the stack.
pub(super) const RUN: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Chart {
    pub(super) centre: DVec3,
    /// The directions of its x and z at the centre.
    axes: [DVec3; 2],
    radius: f64,
}

impl Chart {
    /// The first six are on the faces, in the order of [`CubeFace::ALL`].
    pub(super) fn all(radius: f64) -> [Self; CHARTS] {
        let faces = CubeFace::ALL.map(|face| DVec3::from(face.basis()[2]));
        let lattice = (0..27).map(|n| DVec3::from([n % 3, n / 3 % 3, n / 9].map(f64::from)) - 1.0);
        let mut centres = faces.into_iter().chain(lattice.filter(|at| at.length_squared() > 1.0));
        core::array::from_fn(|_| {
            let centre = unit(centres.next().expect("a cube has 26 faces, edges and corners"));
            Self { centre, axes: east_and_south(centre), radius }
        })
    }

    /// Where a unit direction lies on the chart.
    #[inline]
    pub(super) fn project(&self, direction: DVec3) -> [f64; 2] {
        let scale = self.radius * self.scale(direction);
        self.axes.map(|axis| direction.dot(axis) * scale)
    }

    /// The unit direction of a position.
    #[inline]
    pub(super) fn unproject(&self, position: [f64; 2]) -> DVec3 {
        let per_metre = 1.0 / (2.0 * SCALE * self.radius);
        let [u, v] = position.map(|metres| metres * per_metre);
        let square = u * u + v * v;
        ((self.axes[0] * u + self.axes[1] * v) * 2.0 + self.centre * (1.0 - square))
            * (1.0 / (1.0 + square))
    }

    /// The chart's metres in a true one, at a unit direction.
    #[inline]
    pub(super) fn scale(&self, direction: DVec3) -> f64 {
        2.0 * SCALE / max(1.0 + direction.dot(self.centre), 1e-9)
    }

    /// The parts towards true east and south of a vector that lies on the chart, at a unit direction.
    pub(super) fn compass_parts(&self, direction: DVec3, vector: [f32; 2]) -> [f32; 2] {
        // The projection carries vectors as the rotation from the centre to the direction does.
        let flat = self.axes[0] * f64::from(vector[0]) + self.axes[1] * f64::from(vector[1]);
        let tilt = flat.dot(direction) / (1.0 + direction.dot(self.centre));
        let along_ground = flat - (self.centre + direction) * tilt;
        east_and_south(direction).map(|axis| along_ground.dot(axis) as f32)
    }

    /// A field of the sphere, as a map of the chart.
    pub(super) fn map(self, field: &Arc<dyn NoiseFn<3>>) -> Map {
        Arc::new(Charted { chart: self, field: field.clone(), is_density: false })
    }

    /// The same for an amount on each square metre, which is spread thinner where the chart stretches.
    pub(super) fn density(self, field: &Arc<dyn NoiseFn<3>>) -> Map {
        Arc::new(Charted { chart: self, field: field.clone(), is_density: true })
    }

    /// The outline of its territory, if it is chart number `index`.
    pub(super) fn outline(self, index: usize, borders: &Arc<Borders>) -> Box<dyn Outline> {
        Box::new(ChartOutline { chart: self, index, borders: borders.clone() })
    }
}

#[inline]
pub(super) fn unit(vector: DVec3) -> DVec3 {
    vector * (1.0 / vector.length())
}

/// At a unit direction. A pole has those of longitude zero.
pub(super) fn east_and_south(up: DVec3) -> [DVec3; 2] {
    let east = if up.x == 0.0 && up.z == 0.0 { DVec3::X } else { unit(DVec3::Y.cross(up)) };
    [east, east.cross(up)]
}

struct Charted {
    chart: Chart,
    field: Arc<dyn NoiseFn<3>>,
    is_density: bool,
}

impl NoiseFn<2> for Charted {
    fn sample(&self, position: [f64; 2]) -> f32 {
        let direction = self.chart.unproject(position);
        self.field.sample((direction * self.chart.radius).into()) * self.factor(direction)
    }

    fn fill(&self, batch: Batch<'_, 2>, out: &mut [f32]) {
        // Long runs are quicker, and only the making of a tile has them. Reading must not allocate.
        match batch.len() {
            ..=RUN => self.fill_in_runs(batch, &mut [[0.0; 3]; RUN], out),
            len => self.fill_in_runs(
                batch,
                &mut alloc::vec![[0.0; 3]; min(len, Batch::<3>::BLOCK)],
                out,
            ),
        }
    }

    fn bounds(&self) -> Interval {
        if self.is_density { Interval::UNBOUNDED } else { self.field.bounds() }
    }
}

impl Charted {
    /// Fills as many at a time as `points` has room for.
    fn fill_in_runs(&self, batch: Batch<'_, 2>, points: &mut [[f64; 3]], out: &mut [f32]) {
        let mut positions = batch.iter();
        for out in out.chunks_mut(points.len()) {
            let points = &mut points[..out.len()];
            for (point, position) in points.iter_mut().zip(&mut positions) {
                *point = (self.chart.unproject(position) * self.chart.radius).into();
            }
            self.field.fill(Batch::points(points).with_footprint(batch.footprint()), out);
        }
        if self.is_density {
            let factors = batch.iter().map(|position| self.factor(self.chart.unproject(position)));
            out.iter_mut().zip(factors).for_each(|(out, factor)| *out *= factor);
        }
    }

    #[inline]
    fn factor(&self, direction: DVec3) -> f32 {
        let scale = if self.is_density { self.chart.scale(direction) } else { 1.0 };
        (1.0 / (scale * scale)) as f32
    }
}

struct ChartOutline {
    chart: Chart,
    index: usize,
    borders: Arc<Borders>,
}

impl Outline for ChartOutline {
    fn surrounds(&self, position: [f64; 2], radius: f64) -> bool {
        let sure = self.borders.sure_ownership(self.chart.unproject(position));
        // A metre on the chart covers most ground at the centre, where it is `1 / SCALE` true ones.
        sure.chart == self.index && sure.clearance > radius / SCALE
    }

    fn clearances(&self, positions: &[[f64; 2]]) -> Vec<f32> {
        let directions: Vec<DVec3> = positions.iter().map(|&at| self.chart.unproject(at)).collect();
        let signed =
            |own: Ownership| if own.chart == self.index { own.clearance } else { -own.clearance };
        self.borders
            .ownerships_of_all(&directions)
            .into_iter()
            .map(|own| signed(own) as f32)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cuesta_noise_core::direction_at;

    #[test]
    fn a_step_on_a_chart_has_the_length_and_bearing_that_it_says() {
        for (number, chart) in Chart::all(6e6).iter().enumerate() {
            let position = [3e5 * number as f64 - 4e6, 2.5e6];
            let here = chart.unproject(position);
            let back = chart.project(here);
            assert!((back[0] - position[0]).abs() + (back[1] - position[1]).abs() < 1e-6);

            let step = (chart.unproject([position[0] + 0.6, position[1] + 0.8]) - here) * 6e6;
            assert!((step.length() * chart.scale(here) - 1.0).abs() < 1e-5);
            let [latitude, longitude] = cuesta_noise_core::latitude_longitude(here);
            let towards = |north: f64, east: f64| {
                let there = DVec3::from(direction_at(latitude + north, longitude + east));
                unit(there - here).dot(unit(step)) as f32
            };
            let [east, south] = chart.compass_parts(here, [0.6, 0.8]);
            assert!((east - towards(0.0, 1e-7)).abs() + (south - towards(-1e-7, 0.0)).abs() < 1e-4);
        }
    }
}
