//! Reads a batch of points from the charts that own them.
//!
//! Each point is read from one chart. Within [`FADE_CELLS`] of a border, its ground fades to the base, which is
//! the same on both sides.

use super::Planet;
use super::borders::Ownership;
use super::chart::{CHARTS, RUN, unit};
use crate::endless::loader::TileLoader;
use crate::endless::reader::{MissingTile, Outputs, read};
use crate::endless::view_tile::ViewTile;
use crate::endless::{Cache, Quantity, sanitise};
use cuesta_noise_core::Batch;
use cuesta_noise_core::math::{lerp, max, smoothstep};
use glam::DVec3;

/// Derived: no water comes nearer to a border.
const FADE_CELLS: f64 = 1.0;
/// Every quantity, each at the place of its own number.
const QUANTITIES: [Quantity; 6] = {
    use Quantity::{East, Flow, Height, South, Speed, Water};
    [Height, Flow, Water, East, South, Speed]
};

/// Each quantity at the points of a run.
type Values = [[f32; RUN]; QUANTITIES.len()];

/// What a call may do when the cache lacks a tile.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OnMiss {
    Make,
    Fail,
}

struct Reader<'a> {
    planet: &'a Planet,
    cache: &'a Cache,
    on_miss: OnMiss,
    footprint: f64,
    level: i32,
    is_wanted: [bool; QUANTITIES.len()],
    /// They last for the whole call, since each holds the tiles that it has met.
    loaders: [Option<TileLoader<'a>>; CHARTS],
}

#[track_caller]
pub(super) fn fill(
    planet: &Planet,
    batch: Batch<'_, 3>,
    (cache, on_miss): (&Cache, OnMiss),
    outputs: &mut Outputs<'_>,
) -> Result<(), MissingTile> {
    let (footprint, mut is_wanted) = (batch.footprint(), [false; QUANTITIES.len()]);
    for (quantity, out) in outputs.iter() {
        assert_eq!(out.len(), batch.len(), "the output needs one value for each position");
        is_wanted[*quantity as usize] = true;
    }
    // Turning a current from a chart's axes to the compass takes both its parts.
    let [east, south] = [Quantity::East, Quantity::South].map(|part| part as usize);
    [is_wanted[east], is_wanted[south]] = [is_wanted[east] | is_wanted[south]; 2];

    let (level, loaders) = (planet.level(footprint), [const { None }; CHARTS]);
    let mut reader =
        Reader { planet, cache, on_miss, footprint, level: level.unwrap_or(0), is_wanted, loaders };
    let (mut points, mut directions, mut values) =
        (batch.iter(), [DVec3::ZERO; RUN], [[0.0; RUN]; QUANTITIES.len()]);
    for start in (0..batch.len()).step_by(RUN) {
        let run = directions.iter_mut().zip(&mut points);
        let len = run.map(|(direction, point)| *direction = direction_of(point)).count();
        match level {
            Some(_) => reader.read_run(&directions[..len], &mut values)?,
            // Past the coarsest level there are no rivers.
            None if is_wanted[0] => reader.base(&directions[..len], &mut values[0]),
            None => {}
        }
        for (quantity, out) in outputs.iter_mut() {
            out[start..start + len].copy_from_slice(&values[*quantity as usize][..len]);
        }
    }
    Ok(())
}

/// A point that has none counts as the north pole.
pub(super) fn direction_of(point: [f64; 3]) -> DVec3 {
    Some(unit(point.into())).filter(|it| it.is_finite() && *it != DVec3::ZERO).unwrap_or(DVec3::Y)
}

impl Reader<'_> {
    fn read_run(&mut self, directions: &[DVec3], values: &mut Values) -> Result<(), MissingTile> {
        let (borders, fade) = (&self.planet.borders, FADE_CELLS * self.planet.cell(self.level));
        let spread = directions.iter().map(|at| at.distance_squared(directions[0])).fold(0.0, max);
        let sure = borders.sure_ownership(directions[0]);
        // An arc is up to π/2 times as long as its chord.
        if sure.clearance > 1.6 * libm::sqrt(spread) * self.planet.setting.radius + fade {
            return self.read_chart(sure.chart, directions, 0, values);
        }

        let owners = &borders.ownerships::<RUN>(directions)[..directions.len()];
        let mut first = 0;
        for alike in owners.chunk_by(|a, b| a.chart == b.chart) {
            self.read_chart(alike[0].chart, &directions[first..][..alike.len()], first, values)?;
            first += alike.len();
        }
        if owners.iter().any(|own| own.clearance < fade) {
            self.fade(directions, owners, fade, values);
        }
        Ok(())
    }

    /// Reads directions that one chart owns, into the values from `first` on.
    fn read_chart(
        &mut self,
        index: usize,
        directions: &[DVec3],
        first: usize,
        values: &mut Values,
    ) -> Result<(), MissingTile> {
        let Self { planet, cache, on_miss, is_wanted, .. } = *self;
        let (chart, model, len) =
            (&planet.charts[index], &*planet.landscapes[index].0, directions.len());
        let mut positions = [[0.0; 2]; RUN];
        positions.iter_mut().zip(directions).for_each(|(to, &at)| *to = chart.project(at));

        let (mut outputs, mut count) = (QUANTITIES.map(|quantity| (quantity, &mut [][..])), 0);
        for (quantity, values) in QUANTITIES.into_iter().zip(values.iter_mut()) {
            if is_wanted[quantity as usize] {
                outputs[count] = (quantity, &mut values[first..first + len]);
                count += 1;
            }
        }
        let loader = self.loaders[index].get_or_insert_with(|| TileLoader::new(model, cache));
        let mut source = |level, index| match on_miss {
            OnMiss::Make => Some(loader.view_tile(level, index)),
            OnMiss::Fail => ViewTile::cached(model, cache, level, index),
        };
        let batch = Batch::points(&positions[..len]).with_footprint(self.footprint);
        read(model, batch, &mut source, &mut outputs[..count])?;

        let [.., east, south, _] = values;
        for (at, &direction) in (first..).zip(directions) {
            if east[at] != 0.0 || south[at] != 0.0 {
                [east[at], south[at]] = chart.compass_parts(direction, [east[at], south[at]]);
            }
        }
        Ok(())
    }

    /// Brings the ground to the base, and all else to zero, within `width` metres of a border.
    fn fade(&self, directions: &[DVec3], owners: &[Ownership], width: f64, values: &mut Values) {
        let ([heights, flow, water @ ..], mut base) = (values, [0.0; RUN]);
        if self.is_wanted[Quantity::Height as usize] {
            self.base(directions, &mut base);
        }
        for (at, own) in owners.iter().enumerate().filter(|(_, own)| own.clearance < width) {
            let share = smoothstep((own.clearance / width) as f32);
            (heights[at], flow[at]) = (lerp(base[at], heights[at], share), flow[at] * share);
            water.iter_mut().for_each(|values| values[at] = 0.0);
        }
    }

    /// The base, in the detail that the charts show.
    fn base(&self, directions: &[DVec3], out: &mut [f32; RUN]) {
        let (setting, mut points) = (&self.planet.setting, [[0.0; 3]; RUN]);
        points.iter_mut().zip(directions).for_each(|(to, &at)| *to = (at * setting.radius).into());
        let footprint = if self.level < 0 { self.footprint } else { self.footprint / 2.0 };
        let batch = Batch::points(&points[..directions.len()]).with_footprint(footprint);
        setting.base.fill(batch, &mut out[..directions.len()]);
        out.iter_mut().for_each(|height| *height = sanitise(*height));
    }
}
