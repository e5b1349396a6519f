//! Carries drawn rivers and lakes from the sphere to its charts.
//!
//! No water may cross a border, so the `partition` gives all the nodes round each to one chart. Borders lie on divides
//! and at sea, so that seldom moves one.

use super::Setting;
use super::chart::Chart;
use super::cube_lattice::CubeLattice;
use super::reader::direction_of;
use crate::DrawnWaters;
use crate::drawn::{DrawnLake, DrawnRiver};
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::min;
use glam::DVec3;

/// The steps of the lattice round drawn water that its chart must own, on a large planet and on a
/// small one. On a large one, a border's noise can take about one step, which leaves another. On a
/// small one, drawn water is placed on cells nearly as large as the lattice's, and must also keep
/// `territory::MARGIN` of those from the border.
const ROOM: [usize; 2] = [2, 5];
/// A planet counts as large if its coarsest level is at least this.
const LARGE: i32 = 6;
/// The most that a chart may stretch drawn water. It is that of 95° from its centre.
const MOST_STRETCH: f64 = 2.0;

/// How much say each node has in which chart gets the drawn water. It is zero away from that water.
/// Each joined set of nodes that have votes goes whole to the chart that owns most of those votes.
/// A mouth has most, since its water has to run on from there.
pub(super) fn votes(setting: &Setting, lattice: &CubeLattice) -> Vec<u16> {
    let (drawn, mut is_under) = (&setting.maps.drawn, vec![false; lattice.len()]);
    if drawn.first_name().is_none() {
        return vec![0; lattice.len()];
    }
    for river in &drawn.rivers {
        for direction in directions(setting, &river.line) {
            is_under[lattice.nearest(direction)] = true;
        }
    }
    for lake in &drawn.lakes {
        let is_near = |&node: &usize| {
            let point = lattice.direction(node) * setting.radius;
            f64::from(lake.distance.sample(point.into())) < setting.cell()
        };
        let mut waiting = vec![lattice.nearest(direction_of(lake.points[0]))];
        let mut is_seen = vec![false; lattice.len()];
        while let Some(node) = waiting.pop() {
            if !core::mem::replace(&mut is_seen[node], true) {
                is_under[node] = true;
                waiting.extend(lattice.neighbours.of(node).filter(is_near));
            }
        }
    }
    let room = ROOM[usize::from(setting.coarsest < LARGE)] as u8;
    let under = (0..lattice.len()).filter(|&node| is_under[node]);
    let steps = lattice.neighbours.steps_from(under, room + 1, |_, _| {});
    let mut votes: Vec<u16> = steps.into_iter().map(|steps| (steps <= room).into()).collect();
    for river in &drawn.rivers {
        votes[lattice.nearest(direction_of(river.line[river.line.len() - 1]))] = u16::MAX;
    }
    votes
}

/// The unit directions of a line's points, with more on the great circles between them, so that none are more
/// than a quarter of a cell apart. A chart bends such circles.
fn directions(setting: &Setting, line: &[[f64; 3]]) -> Vec<DVec3> {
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
    let widest = (crate::endless::MAX_RIVER_WIDTH * setting.params.cell_size) as f32;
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
