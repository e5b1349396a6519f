//! Gives large rivers a delta or an estuary where they meet the sea.
//!
//! Both are made of reaches at the sea's level, whose stations have a [`Station::spread`]. A delta
//! is a fan of distributaries, which build land beside them. It needs open, shallow water. Any other
//! mouth is drowned, in a funnel that widens towards the sea.

use super::line::unit;
use super::reach::{Origin, Reach, Station};
use super::rough::Rough;
use super::window::Window;
use super::{Model, signed_fraction};
use alloc::vec::Vec;
use core::ops::Range;
use cuesta_noise_core::math::{lerp, max, smoothstep, sqrt};

/// A mouth is shaped on the first level whose cell is between these many of its river's widths. Tuned by
/// eye.
const MOUTH_CELL_WIDTHS: Range<f32> = 6.0..24.0;
/// The narrowest rivers that have an estuary and a delta, in metres. Tuned by eye.
const LEAST_WIDTHS: [f32; 2] = [8.0, 24.0];
/// The share of the mouths with room for a delta that get one. Tuned by eye.
const DELTA_CHANCE: f32 = 0.7;
/// A river can fill water as deep as this many times the root of its width, in metres. Tuned by eye.
const DEEPEST_FILL: f32 = 9.0;
/// The lengths of a delta's first and second branches, in cells. Tuned by eye.
const BRANCHES: [f32; 2] = [0.6, 0.5];
/// The angles between them, in radians. Tuned by eye.
const FORKS: [f32; 2] = [0.85, 0.7];
/// How far land is built to each side of a delta's first branches and of their tips, in cells. Tuned
/// by eye.
const LOBES: [f32; 2] = [0.42, 0.1];
/// Shoals and marshes run out to this many half widths of a delta or an estuary. Tuned by eye.
const FRINGE: f32 = 1.6;
/// No reach of a mouth starts more than this many cells from that of its river. Derived: a reach is up to
/// 1.6 cells long, and a first branch up to 0.8.
pub(super) const REACH: f32 = 2.5;
/// A river that falls more steeply than this into the sea has neither. Tuned by eye.
const STEEPEST: f32 = 0.01;
/// The share of the last reach that an estuary drowns. Tuned by eye.
const DROWNED: f32 = 0.8;
/// The half width of an estuary at its head and at the sea, in widths of its river. Tuned by eye.
const FUNNEL: [f32; 2] = [0.7, 4.5];

/// Visits the nodes that a delta or an estuary shapes, or none unless [`Reach::spread_cells`] picks
/// this level. Each comes with its distance from `reach` in half widths, and that half width.
pub(super) fn for_each_node_in_spread(
    reach: &Reach,
    window: Window,
    cell: f64,
    mut visit: impl FnMut(usize, f32, f32),
) {
    let Some(widest) = reach.spread_cells(cell) else { return };
    reach.line().for_each_node_near(window, cell, FRINGE * widest, |node, cells, along| {
        let half_width = reach.spread_at(along);
        visit(node, cells * cell as f32 / half_width, half_width);
    });
}

/// How much a node that is `across` half widths from a delta or an estuary is level silt, from 0 to
/// 1.
pub(super) fn floor_share(across: f32) -> f32 {
    smoothstep(2.0 * (FRINGE - across))
}

/// Shapes the mouths that are due on `level`. `heights` are those of `window`.
pub(super) fn shape(
    model: &Model,
    level: i32,
    window: Window,
    heights: &[f32],
    reaches: &mut Vec<Reach>,
) {
    let (cell, sea) = (model.cell(level), model.sea);
    for index in 0..reaches.len() {
        let mouth @ Reach { upper, lower, .. } = reaches[index];
        let width = model.width(upper.area);
        let is_due = MOUTH_CELL_WIDTHS.contains(&(cell as f32 / width))
            && upper.surface - sea < STEEPEST * mouth.length();
        let is_mouth = upper.surface > sea && lower.surface <= sea && lower.spread.get() == 0.0;
        let is_river = model.has_channel(&upper) && mouth.origin == Origin::Generated;
        if !(is_due && is_mouth && is_river && width >= LEAST_WIDTHS[0]) {
            continue;
        }
        let is_shallow = |position: [f64; 2]| {
            let node = window.nearest(position, cell);
            let deepest = sea - DEEPEST_FILL * sqrt(width);
            node.is_some_and(|node| (deepest..=sea).contains(&heights[node]))
        };
        let chance = signed_fraction(upper.hash(model.seed.named("mouths")), 0).abs();
        let branches = distributaries(model, &mouth, cell as f32, is_shallow);
        if width >= LEAST_WIDTHS[1] && chance < DELTA_CHANCE && branches.len() > 3 {
            let Reach { upper, lower, .. } = &mut reaches[index];
            [upper.spread, lower.spread] = [Rough::new(LOBES[0] * cell as f32); 2];
            reaches.extend(branches);
        } else {
            let [river, estuary] = drown(&mouth, sea, width);
            reaches[index] = river;
            reaches.push(estuary);
        }
    }
}

/// Up to three branches from the end of `mouth`, each of which forks in two.
fn distributaries(
    model: &Model,
    mouth: &Reach,
    cell: f32,
    is_shallow: impl Fn([f64; 2]) -> bool,
) -> Vec<Reach> {
    let heading = unit(mouth.upper.position, mouth.lower.position);
    let apex =
        Station { heading, surface: model.sea, spread: Rough::new(LOBES[0] * cell), ..mouth.lower };
    let branch = |from: &Station, generation: usize, turn: f32, share: f32| {
        let hash = from.hash(model.seed.named("branches")).indexed(turn.to_bits().into());
        let angle = FORKS[generation] * (turn + 0.25 * signed_fraction(hash, 0));
        let length = BRANCHES[generation] * cell * (1.0 + 0.35 * signed_fraction(hash, 1));
        let ([x, z], sin, cos) = (from.heading, libm::sinf(angle), libm::cosf(angle));
        let heading = [x * cos - z * sin, x * sin + z * cos];
        let area = max(from.area * share, model.params.river_catchment as f32 * 1.01);
        let upper = Station { heading, area, width: from.width * sqrt(share), ..*from };
        let position = [0, 1].map(|a| from.position[a] + f64::from(heading[a] * length));
        let spread = Rough::new(cell * lerp(LOBES[0], LOBES[1], (generation + 1) as f32 / 2.0));
        let lower = Station { position, spread, ..upper };
        is_shallow(position).then(|| Reach::between(upper, lower, false))
    };
    let mut branches = Vec::new();
    for stem in [-1.0, 0.0, 1.0].into_iter().filter_map(|turn| branch(&apex, 0, turn, 1.0 / 3.0)) {
        let tips = [-0.5, 0.5].map(|turn| branch(&stem.lower, 1, turn, 0.5));
        if tips.iter().any(Option::is_some) {
            branches.extend([Some(stem)].into_iter().chain(tips).flatten());
        }
    }
    branches
}

/// `mouth`, as a river and the estuary below it.
fn drown(mouth: &Reach, sea: f32, width: f32) -> [Reach; 2] {
    let Reach { upper, lower, .. } = *mouth;
    let along = f64::from(1.0 - DROWNED);
    let head = Station {
        position: [0, 1]
            .map(|a| upper.position[a] + (lower.position[a] - upper.position[a]) * along),
        heading: unit(upper.position, lower.position),
        surface: sea,
        spread: Rough::new(-FUNNEL[0] * width),
        ..upper
    };
    let end = Station { spread: Rough::new(-FUNNEL[1] * width), ..lower };
    [Reach::between(upper, head, false), Reach::between(head, end, false)]
}
