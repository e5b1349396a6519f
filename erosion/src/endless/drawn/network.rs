//! The rivers of one level, as a graph that can be edited. Its tiles are made as they are needed.
//!
//! Reaches meet where their ends have the same position. Every edit leaves water running downhill, and discharge
//! growing downstream.

use super::valleys::Valleys;
use super::{Drawn, PlacedLake};
use crate::endless::lakes::{self, Lake, NO_WATER};
use crate::endless::line::{Line, distance};
use crate::endless::loader::TileLoader;
use crate::endless::reach::{Origin, Reach, Station};
use crate::endless::rough::Rough;
use crate::endless::tile::Tile;
use crate::endless::window::{TILE, Window};
use crate::endless::{Cache, Model, valley_floors};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use cuesta_noise_core::math::{lerp, max, min};

/// Reaches are filed in squares of this many cells. It affects only speed.
const BIN: i64 = 2;
/// No reach is longer than this many cells. Derived: a stream's last has a diagonal step, a shifted station, and
/// half a reach of the river that it joins.
const LONGEST: f64 = 3.5;
/// A river that has lost its headwaters starts again by draining this many square cells, and as many more join it
/// in each reach. Tuned by eye.
const BROOK_CELLS: f32 = 4.0;
/// The area of such a river is also multiplied by this in each reach, so that even a great one is
/// back to its old size within about 50. Chosen to keep the change local.
const RECOVERY: f32 = 1.3;
/// A closed lake that is in the way is removed if it shapes the ground within fewer cells than this. A larger one is
/// an inland sea, and drowns what is drawn in it. Tuned by eye.
const LARGEST_DRIED: f32 = 16.0;

pub(super) struct Network<'a> {
    pub(super) model: &'a Model,
    pub(super) level: i32,
    pub(super) cell: f64,
    loader: TileLoader<'a>,
    tiles: BTreeMap<[i64; 2], Arc<Tile>>,
    /// Each tile's are in their first order. Those that have been removed stay here, but are in no bin.
    reaches: Vec<Reach>,
    /// The reaches that start in each square.
    bins: BTreeMap<[i64; 2], Vec<usize>>,
    edited: BTreeSet<[i64; 2]>,
    /// The centres of the closed lakes that have been removed.
    dried: Vec<[f64; 2]>,
    pub(super) valleys: Valleys,
    pub(super) lakes: Vec<PlacedLake>,
    pub(super) warnings: Vec<String>,
}

/// The generated land at one place.
pub(super) struct Land {
    pub(super) height: f32,
    /// The base, as smooth as this level shows it.
    pub(super) base: f32,
    /// As [`Tile::floors`].
    pub(super) floor: f32,
    /// The level of the sea, closed lake or pool that covers it, and whether that is a pool.
    pub(super) water: Option<(f32, bool)>,
}

impl<'a> Network<'a> {
    pub(super) fn new(model: &'a Model, level: i32, cache: &'a Cache) -> Self {
        let (tiles, reaches, bins, edited, dried, valleys, lakes, warnings) = Default::default();
        let (cell, loader) = (model.cell(level), TileLoader::new(model, cache));
        Self {
            model,
            level,
            cell,
            loader,
            tiles,
            reaches,
            bins,
            edited,
            dried,
            valleys,
            lakes,
            warnings,
        }
    }

    pub(super) fn finish(self) -> Drawn {
        let mut kept: Vec<usize> = self.bins.values().flatten().copied().collect();
        kept.sort_unstable();
        let mut tiles: BTreeMap<_, _> = self.edited.iter().map(|&it| (it, Vec::new())).collect();
        for reach in kept.into_iter().map(|index| self.reaches[index]) {
            tiles.entry(self.square(reach.upper.position, TILE)).and_modify(|all| all.push(reach));
        }
        for reaches in tiles.values_mut() {
            valley_floors::find_crossings(self.model, self.level, reaches);
        }
        let Self { level, dried, valleys, lakes, warnings, .. } = self;
        Drawn { level, tiles, dried, valleys, lakes, warnings }
    }

    /// The index of the square of some `cells` that holds a position.
    pub(super) fn square(&self, position: [f64; 2], cells: i64) -> [i64; 2] {
        position.map(|metres| (libm::floor(metres / self.cell) as i64).div_euclid(cells))
    }

    fn tile(&mut self, index: [i64; 2]) -> &Tile {
        if !self.tiles.contains_key(&index) {
            let tile = self.loader.tile(self.level, index);
            tile.reaches.iter().for_each(|&reach| self.file(reach));
            self.tiles.insert(index, tile);
        }
        &self.tiles[&index]
    }

    fn file(&mut self, reach: Reach) {
        let bin = self.square(reach.upper.position, BIN);
        self.bins.entry(bin).or_default().push(self.reaches.len());
        self.reaches.push(reach);
    }

    pub(super) fn land(&mut self, position: [f64; 2]) -> Land {
        let (corner, sea) = (self.square(position, 1), self.model.sea);
        let [east, south] = [0, 1].map(|a| (position[a] / self.cell - corner[a] as f64) as f32);
        let [a, b, c, d] = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, z]| {
            let place = [corner[0] + x, corner[1] + z];
            let index = place.map(|it| it.div_euclid(TILE));
            let (node, tile) = (Window::tile(index).node(place).unwrap_or(0), self.tile(index));
            let pool = tile.pools.get(node).copied().unwrap_or(NO_WATER);
            [tile.heights[node], tile.base[node], tile.floors[node], pool]
        });
        let [height, base, floor] =
            [0, 1, 2].map(|i| lerp(lerp(a[i], b[i], east), lerp(c[i], d[i], east), south));
        let pool = [a, b, c, d][usize::from(east > 0.5) + 2 * usize::from(south > 0.5)][3];
        let still = self.closed_lake(position).map_or(sea, |lake| max(lake.level, sea));
        let water = [(pool, true), (still, false)].into_iter().find(|water| height <= water.0);
        Land { height, base, floor, water }
    }

    /// The generated closed lake whose bound holds a position.
    fn closed_lake(&mut self, position: [f64; 2]) -> Option<Lake> {
        let lake = *lakes::at(&self.tile(self.square(position, TILE)).lakes, position)?;
        (!self.dried.contains(&lake.centre)).then_some(lake)
    }

    /// Removes any small closed lake at a position, unless it is at the level that is `spared`. It gives the ends of
    /// the rivers that fed it.
    pub(super) fn dry_lake(&mut self, position: [f64; 2], spared: Option<f32>) -> Vec<[f64; 2]> {
        let largest = LARGEST_DRIED * self.cell as f32;
        let lake = self.closed_lake(position);
        let Some(lake) = lake.filter(|it| it.extent() < largest && Some(it.level) != spared) else {
            return Vec::new();
        };
        self.dried.push(lake.centre);
        let near = self.near(lake.centre, lake.extent()).into_iter();
        let mut ends: Vec<_> = near.map(|index| self.reaches[index]).collect();
        ends.retain(|reach| {
            let is_drowned = reach.lower.surface <= lake.level && reach.origin == Origin::Generated;
            is_drowned
                && reach.lower.surface > self.model.sea
                && self.below(reach.lower.position).is_none()
        });
        ends.into_iter().map(|reach| reach.lower.position).collect()
    }

    /// Makes the rivers that end at a position end in a pool. Finer levels flood one there.
    pub(super) fn end_in_pool(&mut self, position: [f64; 2]) {
        for index in self.above(position) {
            let reach = self.edit(index);
            (reach.enters_pool, reach.in_pool[1]) = (true, true);
        }
    }

    pub(super) fn reach(&self, index: usize) -> &Reach {
        &self.reaches[index]
    }

    /// The reaches that start within some `metres` of a position along both axes, and perhaps a few more.
    pub(super) fn starting_near(&mut self, position: [f64; 2], metres: f64) -> Vec<usize> {
        let [low, high] = [-metres, metres].map(|by| self.square(position.map(|it| it + by), BIN));
        let mut found = Vec::new();
        for bin in (low[1]..=high[1]).flat_map(|z| (low[0]..=high[0]).map(move |x| [x, z])) {
            self.tile(bin.map(|it| it.div_euclid(TILE / BIN)));
            found.extend(self.bins.get(&bin).into_iter().flatten());
        }
        found
    }

    /// The reaches that pass within some `metres` of a position.
    pub(super) fn near(&mut self, position: [f64; 2], metres: f32) -> Vec<usize> {
        let mut found = self.starting_near(position, f64::from(metres) + LONGEST * self.cell);
        found.retain(|&index| self.reaches[index].line().distance_to(position) <= metres);
        found
    }

    pub(super) fn crosses_any(&mut self, line: Line) -> bool {
        let length = distance(line.0[0], line.0[1]);
        self.near(line.0[0], length).iter().any(|&index| self.reaches[index].line().crosses(line))
    }

    /// The reach that carries water on from a position.
    pub(super) fn below(&mut self, position: [f64; 2]) -> Option<usize> {
        self.starting_near(position, 0.0).into_iter().find(|&index| {
            let Reach { upper, origin, .. } = self.reaches[index];
            upper.position == position && origin != Origin::Shore
        })
    }

    /// The reaches that bring water to a position.
    pub(super) fn above(&mut self, position: [f64; 2]) -> Vec<usize> {
        let mut found = self.starting_near(position, LONGEST * self.cell);
        found.retain(|&index| {
            let Reach { lower, origin, .. } = self.reaches[index];
            lower.position == position && origin != Origin::Shore
        });
        found
    }

    /// The station at a position, as the largest river that ends there has it.
    pub(super) fn arriving(&mut self, position: [f64; 2]) -> Option<Station> {
        let reaches = self.above(position).into_iter().map(|index| &self.reaches[index]);
        reaches.reduce(|a, b| if b.rank() > a.rank() { b } else { a }).map(|reach| reach.lower)
    }

    pub(super) fn add(&mut self, reach: Reach) {
        let index = self.square(reach.upper.position, TILE);
        self.tile(index);
        self.edited.insert(index);
        self.file(reach);
    }

    fn edit(&mut self, index: usize) -> &mut Reach {
        self.edited.insert(self.square(self.reaches[index].upper.position, TILE));
        &mut self.reaches[index]
    }

    /// Removes some reaches, and gives the positions at which that leaves water with no way on.
    pub(super) fn remove(&mut self, indices: &BTreeSet<usize>) -> Vec<[f64; 2]> {
        for &index in indices {
            let position = self.edit(index).upper.position;
            let bin = self.square(position, BIN);
            self.bins.entry(bin).and_modify(|bin| bin.retain(|&other| other != index));
        }
        let lines: Vec<Line> = indices.iter().map(|&index| self.reaches[index].line()).collect();
        lines.iter().for_each(|line| self.behead(line.0[1]));
        lines.iter().map(|line| line.0[0]).filter(|&end| !self.above(end).is_empty()).collect()
    }

    /// Shrinks the river below a position to what still flows into it.
    fn behead(&mut self, mut position: [f64; 2]) {
        let (model, brook) = (self.model, BROOK_CELLS * (self.cell * self.cell) as f32);
        while let Some(index) = self.below(position) {
            let area = self.arriving(position).map_or(brook, |station| station.area);
            let Reach { upper, origin, .. } = self.reaches[index];
            if upper.area <= area * RECOVERY || origin != Origin::Generated {
                break;
            }
            let Reach { upper, lower, .. } = self.edit(index);
            (upper.area, lower.area) = (area, min(lower.area, RECOVERY * area + brook));
            (upper.width, lower.width) = (model.width(upper.area), model.width(lower.area));
            position = lower.position;
        }
    }

    /// Makes the river below a position drain at least this `area`.
    pub(super) fn widen(&mut self, mut position: [f64; 2], area: f32) {
        let width = self.model.width(area);
        while let Some(index) =
            self.below(position).filter(|&it| self.reaches[it].upper.area < area)
        {
            let Reach { upper, lower, .. } = self.edit(index);
            position = lower.position;
            for end in [upper, lower].into_iter().filter(|end| end.area < area) {
                (end.area, end.width) = (area, max(end.width, width));
            }
        }
    }

    /// The nearest to `wanted` that the river at a station could be lowered to, and still reach its mouth. No lake
    /// can be lowered.
    pub(super) fn lowest(&mut self, mut station: Station, wanted: f32) -> f32 {
        while station.surface > wanted {
            let next = self.below(station.position).map(|index| self.reaches[index]);
            match next.filter(|reach| !reach.in_pool[0]) {
                Some(reach) if !reach.in_pool[1] || reach.lower.surface <= wanted => {
                    station = reach.lower;
                }
                Some(reach) => return reach.lower.surface,
                None => return station.surface,
            }
        }
        wanted
    }

    /// Lowers the river at a position and below it to a `surface` that [`Network::lowest`] allows, and gives the
    /// stations that it has changed.
    pub(super) fn lower(&mut self, mut position: [f64; 2], surface: f32) -> Vec<Station> {
        let mut lowered = Vec::new();
        let lower = |end: &mut Station| {
            end.incision = Rough::new(end.incision.get() + max(end.surface - surface, 0.0));
            end.surface = min(end.surface, surface);
        };
        while let Some(index) = self.below(position) {
            if self.reaches[index].upper.surface <= surface {
                break;
            }
            self.above(position).into_iter().for_each(|index| lower(&mut self.edit(index).lower));
            let reach = self.edit(index);
            lower(&mut reach.upper);
            lowered.push(reach.upper);
            position = reach.lower.position;
        }
        lowered
    }
}
