//! A planet's rivers as lines on its map. Each is found on its chart, and then carried over.

use super::PlanetRivers;
use super::area::{PlanetArea, angle_between, direction_of};
use crate::endless::loader::TileLoader;
use crate::endless::{Cache, nearest, polylines};
use crate::river_point::check_search;
use crate::{Mouth, River, RiverPoint};
use alloc::vec::Vec;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::min;

impl PlanetRivers {
    /// The rivers that cross an area, as [`EndlessRivers::rivers_in`](crate::EndlessRivers::rivers_in) gives them.
    /// However coarse the footprint, it lists the rivers that are a quarter as wide as the widest can be.
    ///
    /// Their `x` and `z` lie on the map. A river is not cut at the date line, so its `x` may jump by the
    /// planet's circumference there.
    ///
    /// # Errors
    ///
    /// If the area is too large for the footprint: over about 1,000 km square at full detail.
    pub fn rivers_in(
        &self,
        area: impl Into<PlanetArea>,
        footprint: f64,
        cache: &Cache,
    ) -> Result<Vec<River>, Error> {
        let (planet, area) = (&*self.0, super::check_area(area.into())?);
        let (radius, level) =
            (planet.setting.radius, planet.level(footprint).unwrap_or(planet.setting.coarsest));
        polylines::check_count(planet.count_view_tiles(area, level), footprint)?;
        let view_tiles: Vec<_> = planet.view_tiles(area, level).into_iter().collect();
        let mut all = Vec::new();
        for of_chart in view_tiles.chunk_by(|a, b| a.0 == b.0) {
            let (index, first) = (of_chart[0].0, all.len());
            let chart = &planet.charts[index];
            let mut rivers = polylines::collect(
                &mut TileLoader::new(&planet.landscapes[index].0, cache),
                level,
                of_chart.iter().map(|&(_, index)| index),
                |position| area.contains(radius, chart.unproject(position)),
            );
            let on_map = |position: [f64; 2]| area.position_of(radius, chart.unproject(position));
            let carry = |[x, y, z]: [f64; 3]| {
                let [x, z] = on_map([x, z]);
                [x, y, z]
            };
            for River { points, widths, mouth, outlet, .. } in &mut rivers {
                for (point, width) in points.iter_mut().zip(widths) {
                    *width /= chart.scale(chart.unproject([point[0], point[2]])) as f32;
                    *point = carry(*point);
                }
                *outlet = outlet.map(on_map);
                *mouth = match *mouth {
                    Mouth::River(number) => Mouth::River(first + number),
                    Mouth::Lake(surface) => Mouth::Lake(carry(surface)),
                    other => other,
                };
            }
            all.append(&mut rivers);
        }
        Ok(all)
    }

    /// The nearest point to a position of the map on the lines that [`PlanetRivers::rivers_in`] gives at
    /// `footprint`, if there is one within `radius` true metres. Its direction is towards the east and the south.
    ///
    /// # Errors
    ///
    /// As for [`EndlessRivers::nearest_river`](crate::EndlessRivers::nearest_river).
    pub fn nearest_river(
        &self,
        position: impl Into<[f64; 2]>,
        radius: f64,
        footprint: f64,
        cache: &Cache,
    ) -> Result<Option<RiverPoint>, Error> {
        let (planet, position) = (&*self.0, position.into());
        let (size, level) =
            (planet.setting.radius, planet.level(footprint).unwrap_or(planet.setting.coarsest));
        check_search(position, radius, nearest::MAX_RADIUS * planet.cell(level))?;
        let (area, here) = (PlanetArea::around(position, radius), direction_of(size, position));
        let mut charts: Vec<usize> = planet.view_tiles(area, level).iter().map(|it| it.0).collect();
        charts.dedup();

        let mut best: Option<RiverPoint> = None;
        for index in charts {
            let (chart, within) = (&planet.charts[index], best.map_or(radius, |it| it.distance));
            // A chart's scale changes along the way, and its land lies within a few radii of its centre.
            let reach = min(within * chart.scale(here) * (1.0 + within / size), 4.0 * size);
            let model = &planet.landscapes[index].0;
            let Some(found) = nearest::search(model, level, chart.project(here), reach, cache)
            else {
                continue;
            };
            let there = chart.unproject([found.position[0], found.position[2]]);
            let ([x, z], distance) =
                (area.position_of(size, there), angle_between(here, there) * size);
            if distance <= within {
                best = Some(RiverPoint {
                    position: [x, found.position[1], z],
                    distance,
                    width: found.width / chart.scale(there) as f32,
                    direction: chart.compass_parts(there, found.direction),
                    ..found
                });
            }
        }
        Ok(best)
    }
}
