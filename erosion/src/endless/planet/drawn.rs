//! Carries drawn rivers and lakes from the sphere to its charts.
//!
//! No water may cross a border, so `room` first makes sure that each lies on one chart.

use super::Setting;
use super::chart::Chart;
use super::reader::direction_of;
use crate::DrawnWaters;
use crate::drawn::{DrawnLake, DrawnRiver};
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::min;
use glam::DVec3;

/// The most that a chart may stretch drawn water. It is that of 95° from its centre.
const MOST_STRETCH: f64 = 2.0;

/// The unit directions of a line's points, with more on the great circles between them, so that none are more
/// than a quarter of a cell apart. A chart bends such circles.
pub(super) fn directions(setting: &Setting, line: &[[f64; 3]]) -> Vec<DVec3> {
    let mut all = vec![direction_of(line[0])];
    for ends in line.windows(2) {
        let (from, to) = (direction_of(ends[0]), direction_of(ends[1]));
        let steps = (4.0 * from.distance(to) * setting.radius / setting.cell()) as usize + 1;
        let along = |step: usize| from + (to - from) * (step as f64 / steps as f64);
        all.extend((1..=steps).map(|step| direction_of(along(step).into())));
    }
    all
}

/// The waters that lie on a chart, which `owns` some unit directions.
pub(super) fn on_chart(
    setting: &Setting,
    chart: Chart,
    owns: impl Fn(DVec3) -> bool,
) -> Result<DrawnWaters, Error> {
    let project = |name: &str, directions: &[DVec3]| {
        if directions.iter().any(|&at| chart.scale(at) > MOST_STRETCH) {
            let allowed =
                "drawn waters that, with those near them, span under a quarter of the planet";
            return Err(Error::invalid(name, "too far round the planet", allowed));
        }
        Ok(directions.iter().map(|&at| chart.project(at)).collect())
    };
    let (DrawnWaters { rivers, lakes }, mut flat) = (&setting.maps.drawn, DrawnWaters::default());
    let widest = setting.params.widest();
    for DrawnRiver { name, line, widths } in
        rivers.iter().filter(|it| owns(direction_of(it.line[0])))
    {
        let (directions, width) = (directions(setting, line), widths[0]);
        // One that is too wide is left as it is, for the error to quote.
        let stretched = |&at: &DVec3| {
            if width > widest { width } else { min(width * chart.scale(at) as f32, widest) }
        };
        let (line, widths) =
            (project(name, &directions)?, directions.iter().map(stretched).collect());
        flat.rivers.push(DrawnRiver { name: name.clone(), line, widths });
    }
    for lake in lakes.iter().filter(|lake| owns(direction_of(lake.points[0]))) {
        let directions: Vec<DVec3> = lake.points.iter().copied().map(direction_of).collect();
        flat.lakes.push(DrawnLake {
            name: lake.name.clone(),
            points: project(&lake.name, &directions)?,
            distance: chart.map(&lake.distance),
            level: lake.level,
            depth: lake.depth,
        });
    }
    Ok(flat)
}
