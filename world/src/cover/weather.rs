//! Temperature, precipitation and the seasons at each sample.

use super::maps::Maps;
use crate::biome::{Belt, Climate, PlanetClimate, Seasons};
use crate::domain::{Domain, Field, Places, Samples, Sphere};
use crate::layers::{Air, Layers};
use crate::noise::{Batch, vectorised};
use crate::{Error, memory};
use core::ops::Range;

/// How much of the weather a survey needs. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Detail {
    Moisture,
    /// The year's temperature and precipitation.
    Year,
    Seasons,
}

pub(super) struct Weather {
    moisture: Field,
    warmth: Field,
    domain: Domain,
    sea_level: f32,
    climate: Climate,
    air: Air,
}

impl Weather {
    pub(super) fn new(layers: &mut Layers<'_>) -> Result<Self, Error> {
        let spec = layers.spec;
        Ok(Self {
            moisture: layers.root(&spec.climate.moisture, "climate.moisture")?,
            warmth: layers.root(&spec.climate.warmth, "climate.warmth")?,
            domain: layers.domain,
            sea_level: spec.terrain.sea_level.unwrap_or(0.0),
            climate: spec.climate.build()?,
            air: layers.air.clone(),
        })
    }

    /// Fills in the weather of `maps`, which has its heights. Temperatures and precipitation that are not wanted
    /// only get their length, and seasons that are not wanted are left empty.
    pub(super) fn fill(
        &self,
        samples: Samples<'_>,
        detail: Detail,
        maps: &mut Maps,
    ) -> Result<(), Error> {
        samples.fill(&self.moisture, &mut maps.moisture)?;
        memory::resize(&mut maps.precipitation, samples.len())?;
        for map in &mut maps.seasons {
            memory::resize(map, if detail == Detail::Seasons { samples.len() } else { 0 })?;
        }
        if detail == Detail::Moisture {
            return memory::resize(&mut maps.temperatures, samples.len());
        }
        samples.fill(&self.warmth, &mut maps.temperatures)?;
        match (&self.air, self.domain) {
            (Air::Circulating(Some(solved)), Domain::Sphere(sphere)) => {
                self.apply_solved(solved, sphere, samples.places, maps);
            }
            (Air::Blowing(shadow), _) => {
                samples.fill(shadow, &mut maps.precipitation)?;
                self.for_each_latitude(samples.places, |latitude, run| {
                    let seasons = self.climate.seasons(latitude);
                    for at in run {
                        let shadowed = seasons.with_rain_times(maps.precipitation[at]);
                        self.apply_seasons(shadowed, at, maps);
                    }
                });
            }
            _ => self.for_each_latitude(samples.places, |latitude, run| {
                self.apply_belt(self.climate.at(latitude), run.clone(), maps);
                if detail == Detail::Seasons {
                    let seasons = self.climate.seasons(latitude);
                    run.for_each(|at| set_seasons(seasons, at, maps));
                }
            }),
        }
        Ok(())
    }

    /// Calls `apply` with each latitude, in radians, and the run of `places` that lie on it.
    fn for_each_latitude(&self, places: Places<'_>, mut apply: impl FnMut(f32, Range<usize>)) {
        let mut apply = |latitude: f64, at: usize, len: usize| apply(latitude as f32, at..at + len);
        match places {
            Places::Region(region) => {
                let [width, rows] = region.size();
                for z in 0..rows {
                    apply(
                        self.domain.latitude_of_row(region.position([0, z])[1]),
                        z * width,
                        width,
                    );
                }
            }
            Places::Positions(list) => (list.iter().enumerate())
                .for_each(|(at, &[_, z])| apply(self.domain.latitude_of_row(z), at, 1)),
            Places::Points(list) => (list.iter().enumerate())
                .for_each(|(at, &point)| apply(self.domain.latitude_of_point(point), at, 1)),
        }
    }

    /// Turns the warmth in `maps.temperatures` into temperatures, and fills in the precipitation.
    fn apply_belt(&self, belt: Belt, samples: Range<usize>, maps: &mut Maps) {
        let inputs = maps.heights[samples.clone()].iter().zip(&maps.moisture[samples.clone()]);
        let outputs =
            maps.temperatures[samples.clone()].iter_mut().zip(&mut maps.precipitation[samples]);
        let pairs = inputs.zip(outputs);
        let apply =
            |((height, &moisture), (warmth, rain)): ((&f32, &f32), (&mut f32, &mut f32))| {
                *warmth += belt.temperature(height - self.sea_level);
                *rain = belt.precipitation(*warmth, moisture);
            };
        match pairs.len() {
            1 => pairs.for_each(apply),
            _ => vectorised(
                #[inline(always)]
                || pairs.for_each(apply),
            ),
        }
    }

    fn apply_solved(
        &self,
        solved: &PlanetClimate,
        sphere: Sphere,
        places: Places<'_>,
        maps: &mut Maps,
    ) {
        /// Positions that are turned into points at a time, on the stack.
        const RUN: usize = 256;
        let len = maps.temperatures.len();
        let mut points = [[0.0; 3]; RUN];
        for start in (0..len).step_by(RUN) {
            let points = &mut points[..RUN.min(len - start)];
            for (at, point) in (start..).zip(points.iter_mut()) {
                *point = match places {
                    Places::Region(region) => {
                        let width = region.size()[0];
                        sphere.point_at(region.position([at % width, at / width]))
                    }
                    Places::Positions(list) => sphere.point_at(list[at]),
                    Places::Points(list) => list[at],
                };
            }
            solved.for_each_at_sea_level(Batch::points(points), |index, seasons| {
                self.apply_seasons(seasons, start + index, maps);
            });
        }
    }

    /// The same as [`Weather::apply_belt`] for one sample, from its seasons at the sea's level.
    #[inline(always)]
    fn apply_seasons(&self, seasons: Seasons, at: usize, maps: &mut Maps) {
        let cooling = self.climate.cooling(maps.heights[at] - self.sea_level);
        maps.temperatures[at] += seasons.temperature() - cooling;
        maps.precipitation[at] = seasons.with_moisture(maps.moisture[at]).precipitation();
        if !maps.seasons[0].is_empty() {
            set_seasons(seasons, at, maps);
        }
    }
}

/// Spreads the seasons round the temperature that a sample already has.
#[inline(always)]
fn set_seasons(seasons: Seasons, at: usize, maps: &mut Maps) {
    let (mean, swing) = (maps.temperatures[at], 0.5 * (seasons.summer() - seasons.winter()));
    let [summers, winters, summer_rains] = &mut maps.seasons;
    (summers[at], winters[at], summer_rains[at]) =
        (mean + swing, mean - swing, seasons.summer_rain());
}
