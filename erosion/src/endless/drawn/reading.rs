//! Drawn lakes, as a view tile shows them.
//!
//! The levels know only a lake's shore, and erode the ground inside it like any other. So a view tile drops the
//! rivers in there, and each point takes its bed, its rim and its water from the [`Basin`] itself. That is the same on
//! every level.

use crate::drawn::Basin;
use crate::endless::Model;
use crate::endless::lanes::Points;
use crate::endless::reach::{Origin, Reach};
use crate::endless::window::Window;
use alloc::vec::Vec;
use cuesta_noise_core::math::{max, min};

/// The drawn lakes that may shape a view tile, by their index, each with the breadth of its rim.
pub(in crate::endless) struct NearBasins(Vec<(usize, f32)>);

/// Where each of `N` points lies beside a drawn lake: the lake, the metres from its shore, and its rim's breadth.
pub(in crate::endless) struct ShoreDistances<'a, const N: usize>(
    [Option<(&'a Basin, f32, f32)>; N],
);

impl NearBasins {
    pub(in crate::endless) fn new(model: &Model, window: Window, cell: f64) -> Self {
        let half = window.side as f64 / 2.0;
        let centre = window.origin.map(|first| (first as f64 + half) * cell);
        let near = model.drawn.lakes.iter().enumerate().filter_map(|(index, lake)| {
            let breadth = lake.basin.rim_breadth(model.params.cell_size as f32, cell as f32);
            // Twice the half side covers the corners, and the stretch of a planet's chart.
            let within = (2.0 * half * cell) as f32 + Basin::reach(breadth);
            lake.basin.distance(centre, within).map(|_| (index, breadth))
        });
        Self(near.collect())
    }

    pub(in crate::endless) fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    /// Drops the shores and what lies in the lakes, and ends the rivers that enter them.
    pub(in crate::endless) fn end_rivers(&self, model: &Model, reaches: &mut Vec<Reach>) {
        if model.drawn.lakes.is_empty() {
            return;
        }
        let level_at = |position: [f64; 2]| {
            let mut basins = self.0.iter().map(|&(index, _)| &model.drawn.lakes[index].basin);
            basins.find(|basin| basin.covers(position)).map(|basin| basin.level)
        };
        reaches.retain_mut(|reach| {
            if reach.origin == Origin::Shore {
                return false;
            }
            let [above, below] = reach.line().0.map(level_at);
            if let Some(level) = below.filter(|&level| level <= reach.upper.surface) {
                (reach.lower.surface, reach.enters_pool, reach.in_pool[1]) = (level, true, true);
            }
            reach.in_pool[0] |= above.is_some();
            above.is_none() || (below.is_none() && reach.origin == Origin::Drawn)
        });
    }

    #[inline(always)]
    pub(in crate::endless) fn at<'a, const N: usize>(
        &self,
        model: &'a Model,
        points: &Points<f64, N>,
    ) -> Option<ShoreDistances<'a, N>> {
        if self.0.is_empty() { None } else { Some(self.measure(model, points)) }
    }

    #[inline(never)]
    fn measure<'a, const N: usize>(
        &self,
        model: &'a Model,
        [x, z]: &Points<f64, N>,
    ) -> ShoreDistances<'a, N> {
        ShoreDistances(core::array::from_fn(|i| {
            let near = self.0.iter().filter_map(|&(index, breadth)| {
                let (basin, reach) = (&model.drawn.lakes[index].basin, Basin::reach(breadth));
                let metres = basin.distance([x[i], z[i]], reach).filter(|&it| it < reach)?;
                Some((basin, metres, breadth))
            });
            near.reduce(|a, b| if b.1 < a.1 { b } else { a })
        }))
    }
}

impl<const N: usize> ShoreDistances<'_, N> {
    /// The index of each point that is in a lake, with that lake's level.
    fn wet(&self) -> impl Iterator<Item = (usize, f32)> {
        (0..N).filter_map(|i| self.0[i].filter(|near| near.1 < 0.0).map(|near| (i, near.0.level)))
    }

    /// Puts each drawn lake's level in place of that of any generated one.
    #[inline(never)]
    pub(in crate::endless) fn flood(&self, lakes: &mut [f32; N]) {
        self.wet().for_each(|(i, level)| lakes[i] = level);
    }

    /// Keeps the surfaces of the rivers in a lake no higher than its own.
    #[inline(never)]
    pub(in crate::endless) fn level_rivers(&self, rivers: &mut [f32; N]) {
        self.wet().for_each(|(i, level)| rivers[i] = min(rivers[i], level));
    }

    /// Gives the ground its beds and rims.
    #[inline(never)]
    pub(in crate::endless) fn shape(&self, ground: &mut [f32; N]) {
        for (ground, near) in ground.iter_mut().zip(&self.0) {
            if let Some((basin, metres, breadth)) = *near {
                *ground = basin.shape_ground(*ground, metres, breadth);
            }
        }
    }

    /// Takes away the banks that rivers have built out into a lake, on the `uncut` ground that [`Self::shape`] gave.
    /// They may rise from its shore at 45°.
    #[inline(never)]
    pub(in crate::endless) fn trim_banks(&self, uncut: &[f32; N], cut: &mut [f32; N]) {
        for (i, near) in self.0.iter().enumerate() {
            if let Some((_, metres, _)) = *near {
                cut[i] = min(cut[i], uncut[i] + max(metres, 0.0));
            }
        }
    }
}
