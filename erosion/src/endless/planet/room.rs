//! Moves the borders between charts away from drawn water, which must lie on one chart.
//!
//! Moving a border is the last resort. It changes what the coarse levels erode, and so gives other
//! valleys to land that is tens of the lattice's cells away. So the planet is first shared out as if
//! nothing were drawn, and water that is clear of those borders leaves them as they are. Any other
//! claims the nodes under it for one chart, and then a ring more at a time until it is clear.

use super::Setting;
use super::borders::{Borders, Ownership};
use super::chart::{CHARTS, east_and_south, unit};
use super::cube_lattice::CubeLattice;
use super::drawn::directions;
use super::partition::best;
use super::reader::direction_of;
use crate::drawn::{Basin, DrawnLake};
use crate::endless::drawn::LEVEL;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_heightfield::Context;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::min;
use glam::DVec3;

/// How far drawn water keeps from a border, in cells of the level that it is placed on. Chosen to
/// hold `territory::MARGIN`, the widest river with its bends, and the sides of most valleys.
const CLEARANCE: f64 = 12.0;
/// The most rings of nodes that a water claims, counting those under it as the first. Only a small
/// planet needs them all, where the lattice's cells are hardly larger than those of drawn water.
/// Chosen to leave `territory::MARGIN` there, after a border's noise and a river's bends.
const MOST_RINGS: u8 = 6;
/// A river's mouth counts as this many points of a lake in choosing a chart, since its water has to
/// run on from there. Chosen to outweigh any lake.
const MOUTH_VOTES: u64 = 1 << 32;

/// A planet's borders, with room for its drawn waters.
pub(super) struct Room {
    /// The chart of each node.
    pub(super) owners: Vec<u8>,
    pub(super) borders: Borders,
    /// As [`Borders::new`] gives them.
    pub(super) border_steps: Vec<u8>,
    /// One for each water that has moved a border.
    pub(super) warnings: Vec<String>,
}

struct Water<'a> {
    name: &'a str,
    shape: Shape<'a>,
    /// The nodes that it lies on.
    nodes: Vec<usize>,
    /// How much of it is on each chart, before any border has moved.
    votes: [u64; CHARTS],
    /// How many it claims.
    rings: u8,
}

enum Shape<'a> {
    /// The unit directions of its line.
    River(Vec<DVec3>),
    Lake(&'a DrawnLake<3>),
}

impl Room {
    /// `natural` is the chart of each node when nothing is drawn.
    pub(super) fn make(
        setting: &Setting,
        lattice: &CubeLattice,
        natural: &[u8],
        cx: &Context<'_>,
    ) -> Result<Self, Error> {
        let mut owners = natural.to_vec();
        let (mut borders, mut border_steps) = Borders::new(setting, lattice, &owners)?;
        let mut waters = Water::all(setting, lattice, &borders);
        loop {
            cx.report(0.0)?;
            let mut has_grown = false;
            for water in &mut waters {
                if water.rings < MOST_RINGS && !water.is_clear(setting, lattice, &borders) {
                    (water.rings, has_grown) = (water.rings + 1, true);
                }
            }
            if !has_grown {
                break;
            }
            owners = with_claims(lattice, natural, &waters);
            (borders, border_steps) = Borders::new(setting, lattice, &owners)?;
        }
        waters.retain(|water| water.claim(lattice).iter().any(|&n| owners[n] != natural[n]));
        let warnings = waters.iter().map(|Water { name, .. }| {
            format!("`{name}` is on a border between two of the planet's charts, and moves it, so the valleys change far round it")
        });
        Ok(Self { owners, borders, border_steps, warnings: warnings.collect() })
    }
}

/// The chart of each node, once each set of claims that touch has gone to the chart that it votes for.
fn with_claims(lattice: &CubeLattice, natural: &[u8], waters: &[Water<'_>]) -> Vec<u8> {
    let (mut owners, mut is_claimed) = (natural.to_vec(), vec![false; lattice.len()]);
    waters.iter().flat_map(|water| water.claim(lattice)).for_each(|node| is_claimed[node] = true);
    for mut nodes in lattice.neighbours.components(is_claimed) {
        nodes.sort_unstable();
        let is_here = |water: &&Water<'_>| {
            water.rings > 0 && nodes.binary_search(&(water.nodes[0] as u32)).is_ok()
        };
        let here: Vec<_> = waters.iter().filter(is_here).collect();
        let chart = best(|chart| here.iter().map(|water| water.votes[chart]).sum::<u64>());
        nodes.iter().for_each(|&node| owners[node as usize] = chart as u8);
    }
    owners
}

impl<'a> Water<'a> {
    fn all(setting: &'a Setting, lattice: &CubeLattice, borders: &Borders) -> Vec<Self> {
        let new = |name, shape, nodes, voters: &[DVec3], weight: u64| {
            let mut votes = [0; CHARTS];
            borders.ownerships_of_all(voters).iter().for_each(|own| votes[own.chart] += weight);
            Self { name, shape, nodes, votes, rings: 0 }
        };
        let rivers = setting.maps.drawn.rivers.iter().map(|river| {
            let line = directions(setting, &river.line);
            let nodes: BTreeSet<usize> = line.iter().map(|&at| lattice.nearest(at)).collect();
            let mouth = line[line.len() - 1];
            new(&*river.name, Shape::River(line), Vec::from_iter(nodes), &[mouth], MOUTH_VOTES)
        });
        let lakes = setting.maps.drawn.lakes.iter().map(|lake| {
            let metres_to = |node: usize| metres_to_lake(setting, lake, lattice.direction(node));
            let mut waiting = vec![lattice.nearest(direction_of(lake.points[0]))];
            let mut nodes = BTreeSet::new();
            while let Some(node) = waiting.pop() {
                if nodes.insert(node) {
                    let others = lattice.neighbours.of(node);
                    waiting.extend(others.filter(|&other| metres_to(other) < setting.cell()));
                }
            }
            let wet = nodes.iter().filter(|&&node| metres_to(node) < 0.0);
            let points = lake.points.iter().copied().map(direction_of);
            let voters: Vec<_> = wet.map(|&node| lattice.direction(node)).chain(points).collect();
            new(&*lake.name, Shape::Lake(lake), Vec::from_iter(nodes), &voters, 1)
        });
        rivers.chain(lakes).collect()
    }

    /// The nodes of its rings.
    fn claim(&self, lattice: &CubeLattice) -> BTreeSet<usize> {
        let Some(steps) = usize::from(self.rings).checked_sub(1) else { return BTreeSet::new() };
        self.nodes.iter().flat_map(|&node| lattice.neighbours.within(node, steps)).collect()
    }

    /// Whether all of it is on one chart, and [`CLEARANCE`] from any border.
    fn is_clear(&self, setting: &Setting, lattice: &CubeLattice, borders: &Borders) -> bool {
        let on_chart_of = |at| Probe { setting, borders, chart: borders.ownership(at).chart };
        match &self.shape {
            Shape::River(line) => {
                let probe = on_chart_of(line[0]);
                line.windows(2).all(|ends| probe.line_is_clear(ends[0], ends[1]))
            }
            Shape::Lake(lake) => {
                let probe = on_chart_of(direction_of(lake.points[0]));
                let mut centres = self.nodes.iter().map(|&node| lattice.direction(node));
                centres.all(|at| probe.lake_is_clear(lake, at, east_and_south(at), setting.cell()))
            }
        }
    }
}

/// The metres from a unit direction to a lake's shape. They are negative inside.
fn metres_to_lake(setting: &Setting, lake: &DrawnLake<3>, at: DVec3) -> f64 {
    f64::from(lake.distance.sample((at * setting.radius).into()))
}

/// Tests shapes against the borders of one chart, by halving them wherever a border may be near.
struct Probe<'a> {
    setting: &'a Setting,
    borders: &'a Borders,
    chart: usize,
}

impl Probe<'_> {
    /// Whether the ground within some `metres` of a unit direction is clear. There is no answer if it
    /// has to be looked at in smaller parts.
    fn disc_is_clear(&self, at: DVec3, metres: f64) -> Option<bool> {
        let cell = libm::scalbn(self.setting.params.cell_size, min(LEVEL, self.setting.coarsest));
        let Ownership { chart, clearance } = self.borders.ownership(at);
        let spare = Ownership { chart, clearance: clearance - CLEARANCE * cell };
        let is_clear = chart == self.chart && spare.clearance > 0.0;
        (metres < cell || (is_clear && self.borders.is_clear(spare, metres))).then_some(is_clear)
    }

    fn line_is_clear(&self, from: DVec3, to: DVec3) -> bool {
        let middle = direction_of((from + to).into());
        self.disc_is_clear(middle, from.distance(to) / 2.0 * self.setting.radius)
            .unwrap_or_else(|| self.line_is_clear(from, middle) && self.line_is_clear(middle, to))
    }

    /// The same for the part of a lake in a square, which runs `half` metres each way along `axes`.
    fn lake_is_clear(&self, lake: &DrawnLake<3>, at: DVec3, axes: [DVec3; 2], half: f64) -> bool {
        let (middle, to_corner) = (unit(at), core::f64::consts::SQRT_2 * half);
        if metres_to_lake(self.setting, lake, middle) > to_corner + f64::from(Basin::DEEPEST_BAY) {
            return true;
        }
        self.disc_is_clear(middle, to_corner).unwrap_or_else(|| {
            let [east, south] = axes.map(|axis| axis * (half / 2.0 / self.setting.radius));
            let quarters = [east + south, east - south, south - east, -east - south];
            quarters.iter().all(|&shift| self.lake_is_clear(lake, at + shift, axes, half / 2.0))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cache, DrawnWaters, EndlessRiversParams, PlanetRivers, Quantity, RiverMaps};
    use cuesta_noise_core::{Batch, NoiseFn, Perlin, Seed, from_fn};

    /// The lattice's cells are 64 km, and those of drawn water are 1 km.
    const RADIUS: f64 = 4.1e6;

    /// It is all land.
    fn planet(waters: DrawnWaters<3>) -> PlanetRivers {
        let base = Perlin::new(Seed::new(4), RADIUS).unwrap().fbm(4).unwrap().scale(2000.0);
        let (params, maps) =
            (EndlessRiversParams::v2().cell_size(125.0), RiverMaps::default().drawn(waters));
        params.build_on_sphere(Seed::new(1), RADIUS, base, None, maps, &mut Context::new()).unwrap()
    }

    /// The point that is some kilometres along the equator.
    fn at(kilometres: f64) -> [f64; 3] {
        cuesta_noise_core::direction_at(0.0, kilometres * 1e3 / RADIUS).map(|part| part * RADIUS)
    }

    #[test]
    fn drawn_water_moves_a_border_only_if_it_is_on_it() {
        let owner =
            |planet: &PlanetRivers, km: f64| planet.0.borders.ownership(direction_of(at(km)));
        let plain = planet(DrawnWaters::default());
        let kilometres = || (0..25_000).map(f64::from);
        let border = kilometres().find(|&km| owner(&plain, km).chart != owner(&plain, 0.0).chart);
        let border = border.unwrap();
        let lake = |waters: DrawnWaters<3>, km: f64, radius: f64| {
            let centre = DVec3::from(at(km));
            let metres = from_fn(move |p: [f64; 3]| (centre.distance(p.into()) - radius) as f32);
            waters.lake("lake", &[at(km)], metres, 100.0, 10.0).unwrap()
        };
        let moves = |planet: &PlanetRivers| planet.warnings().any(|it| it.contains("border"));

        // Both are within a cell of the lattice of the border. The coarse levels keep every bit.
        let beside = [at(border - 50.0), at(border - 60.0)];
        let waters = DrawnWaters::default().river("river", &beside, 30.0).unwrap();
        let drawn = planet(lake(waters, border + 50.0, 2000.0));
        let points: Vec<_> = (-60..60).map(|n| at(border + 20.0 * f64::from(n) + 0.5)).collect();
        let [before, after] = [&plain, &drawn].map(|planet| {
            let (view, mut heights) =
                (planet.view(Quantity::Height, &Cache::new(64 << 20)), vec![0.0; points.len()]);
            view.fill(Batch::points(&points).with_footprint(32_000.0), &mut heights);
            // A distant view shows a drawn lake, too.
            heights.drain(56..64);
            heights
        });
        assert!(before == after && !moves(&drawn));

        // The lake's centre is as clear of the border as before, but its shore is across it.
        let across = [at(border - 8.0), at(border + 8.0)];
        let river = DrawnWaters::default().river("river", &across, 30.0).unwrap();
        for (waters, last) in [(river, 8), (lake(DrawnWaters::default(), border + 50.0, 58e3), 108)]
        {
            let (drawn, chart) = (planet(waters), owner(&plain, border + f64::from(last)).chart);
            let owners = (-8..=last).map(|km| owner(&drawn, border + f64::from(km)));
            assert!(owners.into_iter().all(|own| own.chart == chart && own.clearance > 1e4));
            let is_kept = |km: f64| owner(&drawn, km).chart == owner(&plain, km).chart;
            assert!(
                moves(&drawn) && kilometres().all(|km| is_kept(km) || (km - border).abs() < 250.0)
            );
        }
    }
}
