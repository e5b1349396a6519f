//! Finds a line's bridges, and the heights of its stations.

use super::Country;
use super::corridor::Corridor;
use crate::profile::Profile;
use alloc::vec::Vec;
use cuesta_noise_core::math::max;
use cuesta_noise_core::{Error, ErrorKind};
use glam::DVec3;

/// Metres between a river's surface and a deck. Tuned by eye.
const FREEBOARD: f64 = 1.5;
/// The share of the greatest grade that is used where there is a choice. Chosen to leave some for a later road, which
/// may join this one on the inside of a bend.
const EASED: f64 = 0.95;

/// The metres from a road's middle within which a line must have its height. Tuned on networks of routes: further out,
/// a difference does not show in either's grade.
const JUNCTION: f64 = 1.5;

pub(super) struct Levels {
    pub(super) heights: Vec<f64>,
    /// The deepest cut or fill.
    pub(super) deepest: f64,
    /// The most by which the grade keeps the line from the height of a road that it meets, and at which station.
    pub(super) missed: (f64, usize),
}

/// The last station before each stretch that is over a river, and the first after it. Both ends of the line are dry.
pub(super) fn bridges<const D: usize>(
    corridor: &Corridor<D>,
    stations: &[DVec3],
) -> Vec<[usize; 2]> {
    let all: Vec<usize> = (1..stations.len() - 1).collect();
    let over = |stretch: &[usize]| {
        // One that only grazes a river's setback needs no bridge.
        let wet = |&at: &usize| {
            corridor.rivers.nearest(stations[at], corridor.params.width / 2.0 + 2.0).is_some()
        };
        stretch.iter().any(wet).then(|| [stretch[0] - 1, stretch[stretch.len() - 1] + 1])
    };
    all.split(|&at| corridor.river_at(stations[at]).0 >= 0.0).filter_map(over).collect()
}

/// The limits come in order of importance: the two ends, the roads that it meets, and room under its bridges.
pub(super) fn heights<const D: usize>(
    corridor: &Corridor<D>,
    country: &Country<'_, D>,
    stations: &[DVec3],
    bridges: &[[usize; 2]],
) -> Result<Levels, Error> {
    let [mut wanted, depths] = country.sound(stations, 0.0)?;
    let mut profile = Profile::new(corridor.datum, stations, corridor.params.max_grade);
    let road_at = |at: usize| corridor.roads.nearest(stations[at], 0.0);
    for end in [0, stations.len() - 1] {
        let miss = profile.pin(end, road_at(end).map_or(wanted[end], |road| road.height));
        if miss > 0.0 {
            let value = format_args!("{miss:.1} m too high or low to reach");
            return Err(Error::new(
                ErrorKind::Limit,
                "to",
                value,
                "a wider `corridor`, or a steeper `max_grade`",
            ));
        }
    }
    // Should they conflict, those nearest to a road's middle come first.
    let mut on_roads: Vec<_> =
        (0..stations.len()).filter_map(|at| Some((at, road_at(at)?))).collect();
    on_roads.sort_by(|a, b| a.1.to_edge.total_cmp(&b.1.to_edge));
    let mut missed = (0.0, 0);
    for (at, road) in on_roads {
        let metres = profile.pin(at, road.height);
        if metres > missed.0 && road.to_middle.length() < JUNCTION {
            missed = (metres, at);
        }
    }
    for &[first, last] in bridges {
        let in_river =
            (first..=last).filter(|&at| corridor.rivers.nearest(stations[at], 2.0).is_some());
        let surface =
            in_river.fold(f64::MIN, |highest, at| max(wanted[at] + max(depths[at], 0.0), highest));
        let banks = [first, last].map(|end| max(wanted[end], surface + FREEBOARD));
        for (at, wanted) in (first..).zip(&mut wanted[first..=last]) {
            *wanted =
                banks[0] + (banks[1] - banks[0]) * (at - first) as f64 / (last - first) as f64;
            profile.keep_above(at, surface + FREEBOARD);
        }
    }
    let eased =
        Profile::new(corridor.datum, stations, EASED * corridor.params.max_grade).limit(&wanted);
    let heights = profile.fit(&eased);
    let departures = heights.iter().zip(wanted).map(|(height, ground)| (height - ground).abs());
    let deepest = departures.fold(0.0, max);
    Ok(Levels { heights, deepest, missed })
}
