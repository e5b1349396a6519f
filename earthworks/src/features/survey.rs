//! Gives pads and roads their heights, from the ground that the features before them leave.

use super::Features;
use super::feature::Kind;
use super::roadbed::Roadbed;
use crate::box_tree::Bounds;
use crate::height::bounded;
use crate::profile::{JUNCTION_TOLERANCE, Profile};
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::{Batch, Error, NoiseFn};
use glam::DVec3;

/// Surfaces that differ by less than this many metres are one. Tuned by eye.
const FLUSH: f64 = 0.1;
/// The metres from the water up to a bridge's deck, where the grade allows. Tuned by eye.
const FREEBOARD: f64 = 1.5;
/// A pad whose samples are more metres apart than this is surveyed at that footprint. Chosen so that a vast one does not
/// need the finest ground everywhere.
const FINE_STEP: f64 = 32.0;

impl<const D: usize> Features<'_, D> {
    /// Completes the feature at `index`. All those before it must be complete.
    pub(super) fn survey(
        &mut self,
        index: usize,
        [ground, surface]: [&dyn NoiseFn<D>; 2],
    ) -> Result<(), Error> {
        match &self.list[index].kind {
            Kind::Pad(None) => {
                let (places, step) = self.list[index].shape.spread();
                let footprint = if step > FINE_STEP { step } else { 0.0 };
                let heights = self.ground_before(index, &places, footprint, ground)?;
                let mean = heights.iter().sum::<f64>() / heights.len() as f64;
                self.list[index].kind = Kind::Pad(Some(mean as f32));
            }
            Kind::Road(roadbed) => {
                let mut under = self.ground_before(index, &roadbed.stations, 0.0, ground)?;
                // A route has its own bridges.
                let is_drawn = roadbed.heights.is_empty();
                let water =
                    if is_drawn { water_over(roadbed, &under, surface) } else { Vec::new() };
                let bridges = roadbed.spans_over(&water);
                for &[first, last] in &bridges {
                    let (from, rise) =
                        (under[first], (under[last] - under[first]) / (last - first) as f64);
                    (first..last).for_each(|at| under[at] = from + rise * (at - first) as f64);
                }
                let heights = self.grade(index, roadbed, under, &water)?;
                if let Kind::Road(roadbed) = &mut self.list[index].kind {
                    roadbed.heights = heights;
                    roadbed.add_bridges(bridges);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn ground_before(
        &self,
        index: usize,
        places: &[DVec3],
        footprint: f64,
        ground: &dyn NoiseFn<D>,
    ) -> Result<Vec<f64>, Error> {
        let points: Vec<_> =
            places.iter().map(|&place| self.list[index].shape.datum.point(place)).collect();
        let mut heights = vec![0.0; points.len()];
        let batch = Batch::points(&points).with_footprint(footprint);
        ground.fill(batch, &mut heights);
        self.apply_first(index, batch, &mut heights);
        heights.into_iter().map(|height| bounded("ground", height).map(f64::from)).collect()
    }

    /// The heights of a road's stations, which would like to be `heights`, and clear the `water`. Where it meets earlier work they are fixed, the most important first: the
    /// middle of each junction, then the rest of them from the middle outwards, and then pads.
    fn grade(
        &self,
        index: usize,
        roadbed: &Roadbed<D>,
        heights: Vec<f64>,
        water: &[(usize, f64)],
    ) -> Result<Vec<f64>, Error> {
        let stations = &roadbed.stations;
        let mut profile = Profile::new(self.list[index].shape.datum, stations, roadbed.max_grade);
        let under: Vec<Under> = stations.iter().map(|&place| self.under(index, place)).collect();
        let all: Vec<usize> = (0..stations.len()).collect();
        let depth = |at: usize| under[at].road.unwrap_or(0.0);
        let middles = all.split(|&at| under[at].road.is_none()).filter_map(|junction| {
            junction.iter().copied().min_by(|&a, &b| depth(a).total_cmp(&depth(b)))
        });
        // A route that knew of what it meets has been checked as it stands, and fitting it again could only spoil it.
        let mut fixed = middles.clone().chain((0..stations.len()).filter(|&at| under[at].pad));
        if !roadbed.heights.is_empty()
            && fixed.all(|at| (roadbed.heights[at] - heights[at]).abs() < FLUSH)
        {
            return Ok(roadbed.heights.clone());
        }
        for at in middles {
            if profile.pin(at, heights[at]) > JUNCTION_TOLERANCE {
                let allowed =
                    "a grade at which it can meet each road that it crosses, or a longer path";
                return Err(Error::invalid("max_grade", roadbed.max_grade, allowed));
            }
        }
        let mut on_roads: Vec<&usize> =
            all.iter().filter(|&&at| under[at].road.is_some()).collect();
        on_roads.sort_by(|&&a, &&b| depth(a).total_cmp(&depth(b)));
        for &at in on_roads.into_iter().chain(all.iter().filter(|&&at| under[at].pad)) {
            profile.pin(at, heights[at]);
        }
        water.iter().for_each(|&(at, surface)| profile.keep_above(at, surface + FREEBOARD));
        Ok(if roadbed.heights.is_empty() {
            profile.fit(&heights)
        } else {
            profile.limit(&roadbed.heights)
        })
    }

    /// Which of the features before `index` cover `place`.
    fn under(&self, index: usize, place: DVec3) -> Under {
        let mut under = Under { road: None, pad: false };
        self.tree.for_each(Bounds::at(place), |other| {
            let feature = &self.list[other];
            if other < index && feature.weight(place) == 1.0 {
                match feature.kind {
                    Kind::Road(_) => {
                        let to_edge = feature.shape.distance_within(place, feature.falloff);
                        under.road = under.road.into_iter().chain(to_edge).min_by(f64::total_cmp);
                    }
                    Kind::Pad(_) => under.pad = true,
                    _ => {}
                }
            }
        });
        under
    }
}

/// The stations of a road whose ground, at `heights`, is under the water's `surface`, each with the height of that.
fn water_over<const D: usize>(
    roadbed: &Roadbed<D>,
    heights: &[f64],
    surface: &dyn NoiseFn<D>,
) -> Vec<(usize, f64)> {
    let points: Vec<_> = roadbed.stations.iter().map(|&place| roadbed.datum.point(place)).collect();
    let mut levels = vec![0.0; points.len()];
    surface.fill(Batch::points(&points), &mut levels);
    levels
        .into_iter()
        .map(f64::from)
        .enumerate()
        .filter(|&(at, level)| level > heights[at])
        .collect()
}

/// What a station stands on.
struct Under {
    /// The signed distance to the edge of the earlier road that it is furthest inside.
    road: Option<f64>,
    pad: bool,
}
