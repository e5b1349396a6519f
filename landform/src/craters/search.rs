//! Finds the craters that reach a run of points.
//!
//! Points in a run are usually close together, so they share their craters. Each octave's cells are searched once for
//! the whole run, from the largest craters down. Where an octave would need many more cells than there are points,
//! the run is halved, and each half goes on from that octave with the craters found so far.

use super::Output;
use super::bounds::{Bounds, Projected};
use super::outline::Points;
use super::overlap::Geology;
use super::population::Population;
use super::shape::Crater;
use crate::lanes::{LANES, visibility};
use core::cmp::Ordering;
use cuesta_noise_core::math::min;
use glam::DVec3;

/// The most craters that reach one point. At the highest density and with the most rays, the mean is under 90, so
/// this is never reached.
pub(super) const MAX_OVERLAP: usize = 256;
/// The most that are listed for several points together.
const MAX_SHARED: usize = 192;
/// Reaches are widened by this factor, to allow for rounding.
const SLACK: f64 = 1.01;

pub(super) struct Search<'a> {
    geology: &'a Geology,
    output: Output,
    footprint: f64,
    /// The craters of the run being worked on, and of the longer runs that it is a part of.
    found: [Crater; MAX_SHARED + MAX_OVERLAP],
    len: usize,
}

impl<'a> Search<'a> {
    pub(super) fn new(geology: &'a Geology, output: Output, footprint: f64) -> Self {
        Self { geology, output, footprint, found: [Crater::default(); _], len: 0 }
    }

    /// `populations` are those that have not been searched yet.
    pub(super) fn fill(
        &mut self,
        mut populations: &[Population],
        points: &[DVec3],
        out: &mut [f32],
    ) {
        let (bounds, inherited) = (Bounds::around(points), self.len);
        let projected = Projected::new(bounds, self.geology.radius);
        while let [population, finer @ ..] = populations {
            if visibility(population.largest(), self.footprint) == 0.0 {
                populations = &[];
            } else if self.add(population, (&bounds, &projected), points.len()) {
                populations = finer;
            } else {
                break;
            }
        }
        if populations.is_empty() {
            for (points, out) in points.chunks(LANES).zip(out.chunks_mut(LANES)) {
                self.shade(points, out);
            }
        } else {
            let half = points.len() / 2;
            let (first, second) = out.split_at_mut(half);
            self.fill(populations, &points[..half], first);
            self.fill(populations, &points[half..], second);
        }
        self.len = inherited;
    }

    /// Lists those of a population's craters that reach the bounds. It refuses if that is too much for several points
    /// to do together, and never for one.
    fn add(
        &mut self,
        population: &Population,
        (bounds, projected): (&Bounds, &Projected),
        points: usize,
    ) -> bool {
        let reach = self.reach(0.5 * population.largest(), population.rays.unwrap_or(0.0));
        if points > 1 {
            let mut cells = 0.0;
            projected.for_each_window(reach, |window| cells += population.cells_in(window));
            if cells > (points + 16) as f64 {
                return false;
            }
        }
        let before = self.len;
        projected.for_each_window(reach, |window| {
            population.for_each(window, |crater| {
                if self.reaches(&crater, bounds) && self.len < self.found.len() {
                    self.found[self.len] = crater;
                    self.len += 1;
                }
            });
        });
        let fits = points == 1 || self.len <= MAX_SHARED;
        self.len = if fits { self.len } else { before };
        fits
    }

    /// The metres within which a crater changes the output.
    fn reach(&self, radius: f64, rays: f32) -> f64 {
        let radii = if self.output == Output::Rays && rays > 0.0 { rays } else { Crater::REACH };
        SLACK * radius * f64::from(radii)
    }

    fn reaches(&self, crater: &Crater, bounds: &Bounds) -> bool {
        bounds.is_within(self.reach(crater.radius.into(), crater.rays), crater.centre)
    }

    /// Evaluates up to [`LANES`] points, all of whose craters have been found.
    fn shade(&self, points: &[DVec3], out: &mut [f32]) {
        let bounds = Bounds::around(points);
        let (mut order, mut count) = ([0_u16; MAX_SHARED + MAX_OVERLAP], 0);
        for (index, crater) in (0..).zip(&self.found[..self.len]) {
            if self.reaches(crater, &bounds) && crater.presence(self.footprint) > 0.0 {
                (order[count], count) = (index, count + 1);
            }
        }
        let crater = |&index: &u16| &self.found[usize::from(index)];
        order[..count].sort_unstable_by(|a, b| older_first(crater(a), crater(b)));
        let craters = order[..count].iter().map(crater);

        let mut lanes: Points = [[0.0; LANES]; 3];
        for i in 0..LANES {
            let point = points[min(i, points.len() - 1)];
            (lanes[0][i], lanes[1][i], lanes[2][i]) = (point.x, point.y, point.z);
        }
        let values = match self.output {
            Output::Height => self.geology.heights(craters, &lanes, self.footprint),
            Output::Ejecta => self.geology.ejecta(craters, &lanes, self.footprint, false),
            Output::Rays => self.geology.ejecta(craters, &lanes, self.footprint, true),
        };
        out.copy_from_slice(&values[..out.len()]);
    }
}

/// Craters that tie in this order have the same size and place.
fn older_first(a: &Crater, b: &Crater) -> Ordering {
    let rest =
        |crater: &Crater| (crater.radius.to_bits(), crater.centre.to_array().map(f64::to_bits));
    b.age.total_cmp(&a.age).then_with(|| rest(a).cmp(&rest(b)))
}
