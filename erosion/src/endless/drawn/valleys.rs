//! Gives a drawn river a valley where it cuts through the land, and a fill where it runs above it.
//!
//! Finer levels shape only a few cells beside a river, so a deep cut would be a slot. The edited level is therefore
//! shaped by a [`Cone`] on each station. The streams on a valley's sides are lowered with it, or they would stand on
//! ridges.

use super::network::Network;
use crate::drawn::{Cone, SIDES, STEEPEST_STREAM};
use crate::endless::Model;
use crate::endless::line::distance;
use crate::endless::reach::{Origin, Station};
use crate::endless::tile::Tile;
use crate::endless::window::{TILE, Window};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use cuesta_noise_core::math::max;

/// The most cells from a station at which it changes the land. Chosen to bound the work.
const WIDEST: f32 = 32.0;

/// The cones whose tips lie in each tile.
#[derive(Default)]
pub(super) struct Valleys(BTreeMap<[i64; 2], Vec<Cone>>);

impl Valleys {
    pub(super) fn shape(&self, model: &Model, level: i32, [x, z]: [i64; 2], tile: &mut Tile) {
        let around = (z - 1..=z + 1).flat_map(|z| (x - 1..=x + 1).map(move |x| [x, z]));
        let cones: Vec<&Cone> = around.filter_map(|index| self.0.get(&index)).flatten().collect();
        if cones.is_empty() {
            return;
        }
        let (core, cell, slope) = (Window::tile([x, z]), model.cell(level), SIDES * model.repose());
        for (node, height) in tile.heights.iter_mut().enumerate() {
            let (position, mut changes) = (core.position(node, cell), [0.0; 2]);
            for cone in &cones {
                let known = &mut changes[usize::from(cone.cut > 0.0)];
                *known = max(*known, cone.change(position, *height, slope, WIDEST * cell as f32));
            }
            *height += changes[0] - changes[1];
        }
    }
}

impl Network<'_> {
    /// Shapes the land round some stations.
    pub(super) fn shape_valley(&mut self, stations: &[Station]) {
        let (cell, slope) = (self.cell as f32, STEEPEST_STREAM * self.model.repose());
        let mut last = None;
        for &Station { position: tip, surface, .. } in stations {
            // Cones that are closer than half a cell would add nothing.
            if last.is_some_and(|last| distance(last, tip) < cell / 2.0) {
                continue;
            }
            last = Some(tip);
            let cone = Cone { tip, surface, cut: self.land(tip).height - surface };
            let index = self.square(tip, TILE);
            self.valleys.0.entry(index).or_default().push(cone);
            if cone.cut <= 0.0 {
                continue;
            }
            for index in self.starting_near(tip, cone.radius(slope, WIDEST * cell).into()) {
                let (upper, origin) = (self.reach(index).upper, self.reach(index).origin);
                let change = cone.change(upper.position, upper.surface, slope, WIDEST * cell);
                if change > 0.0 && origin == Origin::Generated {
                    let surface = self.lowest(upper, upper.surface - change);
                    self.lower(upper.position, surface);
                }
            }
        }
    }

    /// Lowers a river at a station so that another can join it, to a `surface` that [`Network::lowest`] allows. It
    /// gets a deeper valley, and if it is drawn, rapids in place of a fall.
    pub(super) fn deepen(&mut self, station: Station, surface: f32) {
        let mut lowered = self.lower(station.position, surface);
        let (mut below, slope) =
            (Station { surface, ..station }, STEEPEST_STREAM * self.model.repose());
        loop {
            let above = self.above(below.position).into_iter().map(|index| *self.reach(index));
            let Some(reach) = { above }.find(|it| it.origin == Origin::Drawn) else { break };
            let surface = below.surface + slope * reach.length();
            if reach.upper.surface <= surface || reach.in_pool[0] {
                break;
            }
            below = Station { surface, ..reach.upper };
            lowered.extend(self.lower(below.position, surface));
        }
        self.shape_valley(&lowered);
    }
}
