//! Makes a road of a line: finds its bridges and the heights of its stations, and then looks for faults.

use super::{Lines, Route, Setting, Sounding, banks};
use crate::features::Roadbed;
use crate::profile::Profile;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{Error, ErrorKind};
use glam::DVec3;

/// Metres between a river's surface and a deck: what is wanted, and the least. Tuned by eye.
const FREEBOARD: [f64; 2] = [1.5, 0.3];
/// Metres between the sea and the floor of a cutting. Tuned by eye.
const ABOVE_SEA: f64 = 0.5;
/// The share of the greatest grade that is used where there is a choice. Chosen to leave some for a later road, which
/// may join this one on the inside of a bend.
const EASED: f64 = 0.95;
/// The most by which a road may miss the height of its end, or of a site, in metres. Derived: over the rounding to
/// `f32` of any height on Earth.
const LEVEL: f64 = 0.001;

pub(crate) struct Layout<const D: usize> {
    /// Its banks are not sized if it has a fault, or passes `max_cut`.
    pub(crate) route: Route<D>,
    /// The deepest cut or fill.
    pub(crate) deepest: f64,
    /// What is wrong, and at which station.
    pub(crate) fault: Option<(Fault, usize)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    /// The line is too short to climb from one end to the other.
    Short,
    /// It runs through water that the lattice missed, or its deck is awash.
    Wet,
    /// The finished ground passes the grade, where the road meets another or itself.
    Steep,
}

impl Fault {
    /// The cells round it that the next search should avoid, if that could help. Tuned by eye.
    pub(super) fn reach(self) -> Option<f64> {
        match self {
            Self::Short => None,
            Self::Wet => Some(1.5),
            Self::Steep => Some(5.0),
        }
    }

    pub(super) fn error(self) -> Error {
        let (value, allowed) = match self {
            Self::Short => ("too high or low to reach", "a greater `corridor` or `max_grade`"),
            Self::Wet => ("cut off by water", "a wider `corridor`, or a shorter `step`"),
            Self::Steep => (
                "beyond roads whose heights it cannot meet",
                "a steeper `max_grade`, or fewer roads in its way",
            ),
        };
        Error::new(ErrorKind::Limit, "to", value, allowed)
    }
}

/// The road along `stations`. Each of its `ends` has the given height, or else that of the road or the ground there.
pub(crate) fn lay_out<const D: usize>(
    setting: &Setting<'_, D>,
    stations: &[DVec3],
    ends: [Option<f32>; 2],
) -> Result<Layout<D>, Error> {
    let (datum, params) = (setting.datum, setting.params);
    let ground = setting.country.sound(stations.iter().copied(), 0.0)?;
    let bridges = bridges(setting, stations);
    let (heights, deepest, mut fault) = heights(setting, stations, &ground, &bridges, ends);
    let mut route = Route {
        datum,
        points: stations.iter().map(|&place| datum.point(place)).collect(),
        heights: heights.into_iter().map(|height| height as f32).collect(),
        banks: vec![0.0; stations.len()],
        bridges,
        width: params.width,
        max_grade: params.max_grade,
    };
    if fault.is_none() && deepest <= params.max_cut {
        fault = banks::size(setting, &mut route, &ground)?.map(|at| (Fault::Wet, at));
        fault = fault.or_else(|| Some((Fault::Steep, too_steep(&route, setting.country.roads)?)));
    }
    Ok(Layout { route, deepest, fault })
}

/// The last station before each stretch that is over a river, and the first after it. Both ends of the line are dry.
fn bridges<const D: usize>(setting: &Setting<'_, D>, stations: &[DVec3]) -> Vec<[usize; 2]> {
    let all: Vec<usize> = (1..stations.len() - 1).collect();
    let over = |stretch: &[usize]| {
        // One that only grazes a river's setback needs no bridge.
        let wet = |&at: &usize| {
            setting.rivers.nearest(stations[at], setting.params.width / 2.0 + 2.0).is_some()
        };
        stretch.iter().any(wet).then(|| [stretch[0] - 1, stretch[stretch.len() - 1] + 1])
    };
    all.split(|&at| setting.rivers.nearest(stations[at], setting.params.clearance()).is_none())
        .filter_map(over)
        .collect()
}

/// The stations' heights, the deepest cut or fill, and any fault. The limits come in order of importance: the two
/// ends, the sites and roads that it meets, and room over water.
fn heights<const D: usize>(
    setting: &Setting<'_, D>,
    stations: &[DVec3],
    ground: &[Sounding],
    bridges: &[[usize; 2]],
    ends: [Option<f32>; 2],
) -> (Vec<f64>, f64, Option<(Fault, usize)>) {
    let Setting { datum, params, country, rivers, roads } = setting;
    let mut wanted: Vec<f64> = ground.iter().map(|sounding| sounding.ground).collect();
    let (mut profile, mut fault) = (Profile::new(*datum, stations, params.max_grade), None);
    let road_at = |at: usize| roads.nearest(stations[at], params.width / 2.0);
    let end = |(at, given): (usize, Option<f32>)| {
        let on_road = roads.nearest(stations[at], 0.0).map(|road| road.height);
        (at, given.map(f64::from).or(on_road).unwrap_or(wanted[at]))
    };
    let on_sites = (0..stations.len()).filter_map(|at| {
        let site = country.sites.iter().find(|site| site.is_level_at(stations[at]))?;
        Some((at, site.height().into()))
    });
    for (at, height) in [0, stations.len() - 1].into_iter().zip(ends).map(end).chain(on_sites) {
        if profile.pin(at, height) > LEVEL {
            fault = Some((Fault::Short, at));
        }
    }
    // Should they conflict, those nearest to a road's middle come first.
    let mut on_roads: Vec<_> =
        (0..stations.len()).filter_map(|at| Some((at, road_at(at)?))).collect();
    on_roads.sort_by(|a, b| a.1.to_edge.total_cmp(&b.1.to_edge));
    for (at, road) in on_roads {
        profile.pin(at, road.height);
    }

    let mut floors = Vec::new();
    for &[first, last] in bridges {
        let in_river = (first..=last).filter(|&at| rivers.nearest(stations[at], 2.0).is_some());
        let level = |at: usize| ground[at].ground + max(ground[at].depth, 0.0);
        // A bank can stand far above its river, so it counts only if no station is over the water.
        let wet = in_river.clone().filter(|&at| ground[at].depth > 0.0).map(level).reduce(max);
        let surface = wet.or(in_river.map(level).reduce(min)).unwrap_or(f64::MIN);
        let banks = [first, last].map(|end| max(wanted[end], surface + FREEBOARD[0]));
        for (at, wanted) in (first..).zip(&mut wanted[first..=last]) {
            *wanted =
                banks[0] + (banks[1] - banks[0]) * (at - first) as f64 / (last - first) as f64;
            profile.keep_above(at, surface + FREEBOARD[0]);
            floors.push((at, surface + FREEBOARD[1]));
        }
    }
    (0..stations.len()).for_each(|at| profile.keep_above(at, country.sea_level + ABOVE_SEA));

    let eased = Profile::new(*datum, stations, EASED * params.max_grade).limit(&wanted);
    let heights = profile.fit(&eased);
    let awash = floors.into_iter().find(|&(at, floor)| heights[at] < floor);
    let on_ground = |&at: &usize| !bridges.iter().any(|&[first, last]| first < at && at < last);
    let cuts = (0..stations.len()).filter(on_ground).map(|at| heights[at] - ground[at].ground);
    let deepest = cuts.map(f64::abs).fold(0.0, max);
    (heights, deepest, fault.or(awash.map(|(at, _)| (Fault::Wet, at))))
}

/// A station of `route` near which the finished ground passes the grade: along it, or along an `earlier` road.
pub(crate) fn too_steep<const D: usize>(route: &Route<D>, earlier: &[Route<D>]) -> Option<usize> {
    let own = Roadbed::of(route);
    let is_on = |road: &Route<D>, at: usize| {
        own.distance(road.station(at), route.width, false) < route.width
    };
    let met = earlier.iter().filter(|road| (0..=road.last()).any(|at| is_on(road, at)));
    let earlier: Vec<_> = met.map(|road| (road, Roadbed::of(road))).collect();
    let all: Vec<_> = earlier.iter().map(|(_, bed)| bed).chain([&own]).collect();
    let on_earlier = || {
        let place = earlier.iter().find_map(|(road, bed)| {
            let mut shared = (0..road.last()).filter(|&at| is_on(road, at));
            shared.find_map(|at| Some(road.station(bed.too_steep(at..at + 1, &all)?)))
        })?;
        Some(Lines::of_roads(route.datum, [route].into_iter()).nearest(place, f64::MAX)?.index)
    };
    own.too_steep(0..route.last(), &all).or_else(on_earlier)
}
