//! Where water goes on the coarsest level: along the cheapest path to an outlet.
//!
//! The paths form a forest, whose roots are of two kinds. A node in the sea starts at a cost of
//! zero. The lowest node of each block of land is a sink, which starts at 0.61 to 0.75 of the cost
//! limit, so it collects water, and becomes a lake, only far from the sea. A step costs
//!
//! ```text
//! LEAST_STEP_COST × length × (1 + RANDOM_COST r + RIDGE_COST s(ridge) + UPHILL_COST s(climb))
//! ```
//!
//! where `r` is hashed from 0 to 1, `ridge` is the node's height above its neighbours' mean,
//! `climb` is the step's rise, and `s` saturates from 0 to 1.
//!
//! The cost limit is `max_path_steps × LEAST_STEP_COST`. So no path has more than `max_path_steps`
//! steps, and a halo of that width gives the same answer as the whole plane would. Most of the
//! halo need not be searched: a path that is `n` steps outside the tile can only enter it if it has
//! `n × LEAST_STEP_COST` of the limit left.

use super::loader::{HeapSize, TileLoader};
use super::valley_floors::{self, CellSurvey};
use super::window::Window;
use super::{Model, signed_fraction};
use crate::flow_lattice::{MOVES, STAY};
use alloc::vec;
use alloc::vec::Vec;
use core::hint::select_unpredictable;
use cuesta_noise_core::math::{clamp, max, min};

/// The cost of the cheapest step. Costs are integers, so this sets how finely they are told apart.
const LEAST_STEP_COST: u32 = 16;
/// The weight of the hashed term, which keeps rivers on level ground from running straight. Tuned
/// by eye.
const RANDOM_COST: f32 = 0.7;
/// The weight of standing above the neighbours, which draws rivers into valleys. Tuned by eye.
const RIDGE_COST: f32 = 1.5;
/// The weight of running uphill, which makes rivers go round ranges. Tuned by eye.
const UPHILL_COST: f32 = 4.0;
/// The gradient at which the ridge and uphill terms have half their weight. Tuned by eye.
const HALF_COST_GRADIENT: f32 = 0.006;
/// This many samples under water make a sea. Each cell has nine. Tuned by eye.
const LEAST_WET_SAMPLES: u32 = 5;
/// No trunk has its source within this many cells of [`LEAST_WET_SAMPLES`] samples of sea. Tuned by
/// eye.
const SEA_REACH: usize = 5;

/// One tile of the base's heights.
pub(super) struct Base {
    heights: Vec<f32>,
    /// In place of the heights, where the land is kept.
    surveys: Vec<CellSurvey>,
}

impl HeapSize for Base {
    fn bytes(&self) -> usize {
        size_of_val(&*self.heights) + size_of_val(&*self.surveys)
    }
}

impl Base {
    pub(super) fn sample(model: &Model, index: [i64; 2]) -> Self {
        let window = Window::tile(index);
        match model.params.keep_land {
            true => Self { heights: Vec::new(), surveys: CellSurvey::of(model, window) },
            false => Self { heights: model.base_on(model.coarsest, window), surveys: Vec::new() },
        }
    }
}

/// The nodes of the base that a tile of the forest reads on each side.
pub(super) fn halo(model: &Model) -> i64 {
    model.max_path_steps + 4
}

/// One tile of the forest: the base's heights, and the way that each node drains.
pub(super) struct DrainageForest {
    pub(super) base: Vec<f32>,
    /// It is empty unless the land is kept, and then `base` holds the heights of these places.
    pub(super) sites: Vec<Site>,
    /// Each node's step to its receiver. No two steps cross.
    pub(super) steps: Vec<u8>,
}

/// Where a trunk river would cross a cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Site {
    /// From the node to the cell's lowest ground, in cells.
    pub(super) offset: [f32; 2],
    /// Whether this node counts towards the source of a trunk. None does near any sea, even one too
    /// small for this level to show. That land is left to finer levels, which see where its water
    /// should go.
    pub(super) is_source: bool,
}

impl HeapSize for DrainageForest {
    fn bytes(&self) -> usize {
        self.base.len() * 5 + size_of_val(&*self.sites)
    }
}

impl DrainageForest {
    pub(super) fn grow(loader: &mut TileLoader<'_>, index: [i64; 2]) -> Self {
        let (model, core) = (loader.model, Window::tile(index));
        let window = core.padded(halo(model));
        let (lattice, mut base) = (window.lattice(1.0), vec![0.0; window.len()]);
        let mut surveys = Vec::new();
        for index in window.tiles() {
            let (source, tile) = (Window::tile(index), loader.base(index));
            if model.params.keep_land {
                surveys.resize(window.len(), CellSurvey::default());
                window.copy(&mut surveys, source, &tile.surveys);
            } else {
                window.copy(&mut base, source, &tile.heights);
            }
        }
        if model.params.keep_land {
            find_sea(model, window, &surveys, &mut base);
        }
        // A sink starts at over three fifths of the cost limit, so no path to it has more than two
        // fifths of the most steps. Sinks that are further than that from the tile cannot matter.
        let sinks = sinks(model, window, &base, core.padded(model.max_path_steps * 2 / 5 + 2));
        let mut search = Search::new(model, window, &base);
        let seed = model.seed.named("price");
        for &sink in &sinks {
            let hash = signed_fraction(seed.at_cell(window.place(sink)), 0);
            search.offer(sink, (search.limit as f32 * (0.68 + 0.07 * hash)) as u32, STAY);
        }
        let (costs, mut steps) = search.run();
        remove_crossings(window, halo(model) as usize, &costs, &mut steps);
        for sink in sinks {
            // A lake takes all the water around it, so that no other river passes through it.
            if steps[sink] == STAY {
                (0..8).for_each(|step| steps[lattice.follow(sink, step)] = 7 - step);
            }
        }
        let (mut base, mut sites) = (window.crop(&base, core), Vec::new());
        if model.params.keep_land {
            for (height, node) in base.iter_mut().zip(window.inner(halo(model) as usize)) {
                let survey = surveys[node];
                if *height > model.sea {
                    *height =
                        max(valley_floors::floor(survey.lowest, survey.mean), model.sea.next_up());
                }
                let is_source = wet_samples(window, &surveys, node, SEA_REACH) < LEAST_WET_SAMPLES;
                sites.push(Site { offset: survey.offset(), is_source });
            }
        }
        Self { base, sites, steps: window.crop(&steps, core) }
    }
}

/// Sets the heights that paths are costed on. A node counts as sea if some of its cell is, and enough of
/// those round it are. So a great river passes a pond that happens to reach the sea's level.
fn find_sea(model: &Model, window: Window, surveys: &[CellSurvey], heights: &mut [f32]) {
    for node in window.inner(1) {
        let survey = surveys[node];
        heights[node] =
            match survey.wet > 0 && wet_samples(window, surveys, node, 1) >= LEAST_WET_SAMPLES {
                true => survey.lowest,
                false => max(survey.mean, model.sea.next_up()),
            };
    }
}

/// The samples under water in the cells that are up to `radius` from a node.
fn wet_samples(window: Window, surveys: &[CellSurvey], node: usize, radius: usize) -> u32 {
    let rows =
        surveys[node - radius * (window.side + 1)..].chunks(window.side).take(2 * radius + 1);
    rows.flat_map(|row| &row[..=2 * radius]).map(|survey| u32::from(survey.wet)).sum()
}

/// The lowest node of each block that overlaps `near`, unless the sea is beside it. They are never
/// adjacent. Those blocks must lie within `window`.
fn sinks(model: &Model, window: Window, base: &[f32], near: Window) -> Vec<usize> {
    let block = model.max_path_steps / 6 + 2;
    let blocks = |o: i64| o.div_euclid(block)..=(o + near.side as i64 - 1).div_euclid(block);
    let ([xs, zs], seed) = (near.origin.map(blocks), model.seed.named("sinks"));
    let (lattice, inner) = (window.lattice(1.0), block as usize - 2);
    let hash = |node: usize| seed.at_cell(window.place(node));
    let is_lower =
        |a: usize, b: usize| base[a] < base[b] || (base[a] == base[b] && hash(a) < hash(b));
    let lowest = |[x, z]: [i64; 2]| {
        let rows =
            (window.node([x * block + 1, z * block + 1])?..).step_by(window.side).take(inner);
        rows.flat_map(|first| first..first + inner)
            .reduce(|a, b| if is_lower(b, a) { b } else { a })
    };
    let dry = |&node: &usize| (0..=STAY).all(|step| base[lattice.follow(node, step)] > model.sea);
    zs.flat_map(|z| xs.clone().map(move |x| [x, z])).filter_map(lowest).filter(dry).collect()
}

/// Dijkstra's algorithm from all outlets at once, with a bucket for each cost in place of a heap. Of
/// equal paths the lower step number wins, so the order of visits does not matter.
///
/// Its answers hold for the tile and one node around it.
struct Search<'a> {
    model: &'a Model,
    window: Window,
    base: &'a [f32],
    limit: u32,
    /// The cost of each node's best path. Until it has one, this is the least cost that is too high
    /// to matter to the tile. That is zero on the window's border, which is thus never entered.
    costs: Vec<u32>,
    /// The first step of that path, or [`UNREACHED`].
    steps: Vec<i8>,
    /// For each cost, the last entry of `queued` that has it, or zero.
    buckets: Vec<u32>,
    /// A node, and the entry before it in its bucket. Entry zero is unused.
    queued: Vec<[u32; 2]>,
}

/// In place of a step. It is lower than any, so no path can win a tie with it.
const UNREACHED: i8 = -1;

impl<'a> Search<'a> {
    /// Starts with the coast as its outlets.
    fn new(model: &'a Model, window: Window, base: &'a [f32]) -> Self {
        let limit = model.max_path_steps as u32 * LEAST_STEP_COST;
        let along = |i: usize| {
            let outside = halo(model) - 1 - min(i, window.side - 1 - i) as i64;
            limit.saturating_sub(max(outside, 0) as u32 * LEAST_STEP_COST)
        };
        let (limits, mut costs): (Vec<u32>, _) =
            ((0..window.side).map(along).collect(), Vec::with_capacity(window.len()));
        limits.iter().for_each(|&row| costs.extend(limits.iter().map(|&column| min(row, column))));
        let (steps, buckets) = (vec![UNREACHED; window.len()], vec![0; limit as usize + 1]);
        let mut search =
            Self { model, window, base, limit, costs, steps, buckets, queued: vec![[0; 2]] };
        let lattice = window.lattice(1.0);
        for node in window.inner(1).filter(|&node| base[node] <= model.sea) {
            if (0..8).any(|step| base[lattice.follow(node, step)] > model.sea) {
                search.offer(node, 0, STAY);
            } else {
                search.costs[node] = 0;
            }
        }
        search
    }

    /// Gives a node a path, if it has no better one. That cannot be predicted, so it takes no branch.
    #[inline(always)]
    fn offer(&mut self, node: usize, cost: u32, step: u8) {
        let (new, old) = ((cost, step.cast_signed()), (self.costs[node], self.steps[node]));
        let (is_cheaper, entry) = (cost < old.0, self.queued.len());
        let is_better = is_cheaper | ((cost == old.0) & (new.1 < old.1));
        (self.costs[node], self.steps[node]) = select_unpredictable(is_better, new, old);
        let bucket = &mut self.buckets[min(cost, self.limit) as usize];
        self.queued.push([node as u32, *bucket]);
        self.queued.truncate(entry + usize::from(is_cheaper));
        *bucket = select_unpredictable(is_cheaper, entry as u32, *bucket);
    }

    /// Each node's cost and step.
    fn run(mut self) -> (Vec<u32>, Vec<u8>) {
        let Self { model, window, base, .. } = self;
        let (lattice, seed) = (window.lattice(1.0), model.seed.named("tolls"));
        let (lengths, steep) =
            (lattice.lengths(), HALF_COST_GRADIENT * model.cell(model.coarsest) as f32);
        let steepness = |rise: f32| max(rise, 0.0) / (max(rise, 0.0) + steep);
        let node_cost = |node: usize| {
            let around: f32 =
                (0..8).map(|step| base[lattice.follow(node, step)] - base[node]).sum();
            let hash = clamp(signed_fraction(seed.at_cell(window.place(node)), 0), 0.0, 1.0);
            1.0 + RANDOM_COST * hash + RIDGE_COST * steepness(-around / 8.0)
        };
        // The land on the tile and near it is nearly always reached. Other nodes are zero until they are.
        let mut node_costs = vec![0.0; window.len()];
        let near =
            window.inner(max(halo(model) - 8, 1) as usize).filter(|&node| self.costs[node] > 0);
        near.for_each(|node| node_costs[node] = node_cost(node));
        for cost in 0..self.limit {
            let mut entry = self.buckets[cost as usize];
            while entry != 0 {
                let [node, before] = self.queued[entry as usize];
                let node = node as usize;
                entry = before;
                // One bit for each neighbour that even the cheapest step could improve.
                let is_open =
                    |step: u8| self.costs[lattice.follow(node, 7 - step)] >= cost + LEAST_STEP_COST;
                let open = (0..8).fold(0_u8, |bits, step| bits | u8::from(is_open(step)) << step);
                let mut open = if self.costs[node] == cost { open } else { 0 };
                while open != 0 {
                    let step = open.trailing_zeros() as u8;
                    open &= open - 1;
                    let donor = lattice.follow(node, 7 - step);
                    if node_costs[donor] == 0.0 {
                        node_costs[donor] = node_cost(donor);
                    }
                    let per_cell =
                        node_costs[donor] + UPHILL_COST * steepness(base[node] - base[donor]);
                    let added = per_cell * lengths[usize::from(step)] * LEAST_STEP_COST as f32;
                    self.offer(donor, cost + added as u32, step);
                }
            }
        }
        // As an unsigned number, `UNREACHED` is above `STAY`.
        (self.costs, self.steps.into_iter().map(|step| min(step.cast_unsigned(), STAY)).collect())
    }
}

/// Two diagonal steps can cross in the middle of a cell. So a diagonal step that passes a node
/// cheaper than its own receiver is turned to that node. Of two that cross, at least one is turned.
fn remove_crossings(window: Window, halo: usize, costs: &[u32], steps: &mut [u8]) {
    let lattice = window.lattice(1.0);
    for node in window.inner(halo) {
        let step = steps[node];
        let Some(flanks) = (step != STAY).then(|| window.flanks(node, step)).flatten() else {
            continue;
        };
        let rank = |node: usize| (costs[node], node);
        let flank = if rank(flanks[0]) < rank(flanks[1]) { flanks[0] } else { flanks[1] };
        if rank(flank) < rank(lattice.follow(node, step)) {
            let leads = |&step: &u8| lattice.follow(node, step) == flank;
            steps[node] = (0..MOVES.len() as u8).find(leads).unwrap_or(step);
        }
    }
}
