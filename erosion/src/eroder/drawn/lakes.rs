//! The beds, rims and outlets of drawn lakes on a bounded map.

use super::{BANK_CELLS, Carved, Carver, Stretch};
use crate::Drainage;
use crate::drawn::{Basin, Cone};
use alloc::vec::Vec;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::max;

impl Carver<'_> {
    pub(super) fn dig_lakes(&self, heights: &mut [f32]) -> Result<(), Error> {
        for (lake, basin) in self.layout.lakes.iter().zip(&self.layout.basins) {
            let cones = lake.pieces.iter().filter_map(|&[tip, _]| {
                let cut = heights[self.nearest(tip)?] - basin.level;
                Some(Cone { tip, surface: basin.level, cut })
            });
            self.apply(&cones.collect::<Vec<_>>(), heights)?;
            self.for_each_node_by(basin, |node, metres| {
                let ground = basin.shape_ground(heights[node], metres, BANK_CELLS * self.cell());
                heights[node] = if metres < 0.0 { self.above_sea(ground) } else { ground };
            });
        }
        Ok(())
    }

    /// A bed that is under the sea's level would be taken for the sea, so it gets its full depth only at the end.
    pub(super) fn above_sea(&self, bed: f32) -> f32 {
        max(bed, self.outlets.sea().next_up())
    }

    /// Gives each lake that no drawn river leaves an outlet, or else a sink.
    pub(super) fn overflow_lakes(
        &self,
        drainage: &Drainage,
        heights: &mut [f32],
        carved: &mut Carved,
    ) -> Result<(), Error> {
        for (index, basin) in self.layout.basins.iter().enumerate() {
            let mut shore = Vec::new();
            self.for_each_node_by(basin, |node, metres| {
                if metres >= 0.0 && self.lake_beside(node) == Some(index) {
                    shore.push(node);
                }
            });
            if carved.overflows[index] || shore.is_empty() {
                continue;
            }
            let nodes = self.way_on(&shore, basin.level, None, drainage, carved);
            if nodes.is_empty() {
                heights[shore[0]] = basin.level;
                carved.rivers.insert(shore[0], (basin.level, 0.0));
                carved.sinks.push(shore[0]);
                continue;
            }
            let nodes = nodes.into_iter().map(|node| (node, 0.0)).collect();
            let mut stretch = Stretch { nodes, source: Some(index), ..Stretch::default() };
            self.run_off(&mut stretch, basin.level, drainage, carved);
            let (grounds, surfaces) = self.fit(&stretch, heights);
            self.cut(&stretch, [&grounds, &surfaces], drainage, heights, carved)?;
        }
        Ok(())
    }

    /// Gives each lake back its bed and its rim, but for where a river passes through that.
    pub(super) fn hold_lakes(&self, carved: &Carved, heights: &mut [f32]) {
        let breadth = BANK_CELLS * self.cell();
        for basin in &self.layout.basins {
            self.for_each_node_by(basin, |node, metres| {
                let least = basin.shape_ground(basin.level, metres, breadth);
                if metres < 0.0 {
                    heights[node] = self.above_sea(least);
                } else if (metres < breadth || self.lake_beside(node).is_some())
                    && !carved.rivers.contains_key(&node)
                {
                    heights[node] = max(heights[node], max(least, basin.level.next_up()));
                }
            });
        }
    }

    /// Gives each lake its exact depths, even one that is too small to be listed.
    pub(super) fn flood_lakes(&self, heights: &mut [f32], depths: &mut [f32]) {
        let breadth = BANK_CELLS * self.cell();
        for basin in &self.layout.basins {
            self.for_each_node_by(basin, |node, metres| {
                if metres < 0.0 {
                    heights[node] = basin.shape_ground(basin.level, metres, breadth);
                    depths[node] = basin.level - heights[node];
                } else if (metres < breadth || self.lake_beside(node).is_some())
                    && depths[node] == 0.0
                {
                    heights[node] = max(heights[node], basin.level);
                }
            });
        }
    }

    /// Visits the nodes that a lake shapes, with their metres from its shore.
    pub(super) fn for_each_node_by(&self, basin: &Basin, mut visit: impl FnMut(usize, f32)) {
        let reach = Basin::reach(BANK_CELLS * self.cell());
        for node in self.nodes_in(basin.bounds, reach) {
            if let Some(metres) = basin.distance(self.lattice.position(node), reach) {
                visit(node, metres);
            }
        }
    }

    pub(super) fn lake_at(&self, node: usize) -> Option<usize> {
        self.layout.basins.iter().position(|basin| basin.covers(self.lattice.position(node)))
    }

    pub(super) fn lake_beside(&self, node: usize) -> Option<usize> {
        self.neighbours(node).find_map(|other| self.lake_at(other))
    }
}
