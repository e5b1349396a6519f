//! Bicubic interpolation of a view tile's nodes.
//!
//! On the finest level, heights are read through a domain warp: each point takes the height of a
//! place that noise has moved. Crests would otherwise follow the lattice.

use super::Model;
use super::lanes::{Points, each};
use super::tile::Tile;
use super::window::Window;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::Batch;
use cuesta_noise_core::math::{clamp, max, smoothstep, sqrt};

/// The nodes that are needed on each side of a cell: two for the warp, and two for the cubic.
pub(super) const PADDING: i64 = 4;
/// The amplitude of the warp, in cells. Tuned by eye.
const WARP: f32 = 0.95;
/// The most cells that a point is moved. Derived: what the padding leaves after the cubic's two.
const MAX_WARP: usize = PADDING as usize - 2;
/// The warp is the detail noise, enlarged this many times. Tuned by eye.
const WARP_SCALE: f64 = 11.0;
/// The warp's two axes read the same noise, this many cells apart, where its values are unrelated.
const NOISE_OFFSET: f64 = 1e4;
/// Ground that is this steep shows all of the base's fine relief, where the land is kept. Tuned by eye.
const PLAIN_GRADIENT: f32 = 0.06;
/// The nodes that a cubic reads round a cell: four rows of four.
const STENCIL: usize = 16;
/// The numbers in a point's [`Layers`].
const LAYERS: usize = 6;

pub(super) struct Interpolator {
    side: usize,
    heights: Vec<[f32; 1]>,
    /// The fields of [`Layers`], side by side so that one pass on vectors reads them all.
    layers: Vec<[f32; 8]>,
}

/// `N` points of one cell, among the nodes.
pub(super) struct CellPositions<const N: usize> {
    /// The node to their north-west.
    pub(super) corner: usize,
    /// How far across that node's cell they lie, from 0 to 1.
    pub(super) fractions: Points<f32, N>,
}

/// What a tile holds besides its heights, at `N` places.
pub(super) struct Layers<const N: usize> {
    pub(super) base: [f32; N],
    pub(super) floor: [f32; N],
    pub(super) wetness: [f32; N],
    pub(super) terrace: [f32; N],
    /// The warp: how many cells east and south of each place its height is read.
    pub(super) warp: Points<f32, N>,
}

/// A `for` loop that is written out. Given a real one and AVX-512, the compiler puts a node or a layer in each lane, in
/// place of a point, and the gathers that this needs take several times as long.
macro_rules! unrolled {
    ($index:ident in nodes => $body:expr) => {
        const { assert!(STENCIL == 16) };
        unrolled!($index in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] => $body)
    };
    ($index:ident in layers => $body:expr) => {
        const { assert!(LAYERS == 6) };
        unrolled!($index in [0 1 2 3 4 5] => $body)
    };
    ($index:ident in [$($value:literal)*] => $body:expr) => {
        $({
            let $index: usize = $value;
            $body;
        })*
    };
}

impl Interpolator {
    /// Only the finest ground is warped here. A coarser level is warped when the next inherits it.
    pub(super) fn new(model: &Model, level: i32, window: Window, tile: &Tile) -> Self {
        let [east, south] = [0.0, NOISE_OFFSET].map(|start| match level {
            ..=0 => warp_offsets(model, window, start),
            _ => vec![0.0; window.len()],
        });
        let Tile { base, floors, wetness, terraces, .. } = tile;
        let cell = model.cell(max(level, 0)) as f32;
        let floors = if model.params.keep_land { &with_plains(window, cell, tile) } else { floors };
        let layers =
            |n: usize| [base[n], floors[n], wetness[n], terraces[n], east[n], south[n], 0.0, 0.0];
        Self {
            side: window.side,
            heights: tile.heights.iter().map(|&height| [height]).collect(),
            layers: (0..window.len()).map(layers).collect(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.heights) + size_of_val(&*self.layers)
    }

    #[inline(always)]
    pub(super) fn layers<const N: usize>(&self, places: &CellPositions<N>) -> Layers<N> {
        let weights = node_weights(&places.fractions);
        let (middle, rises) = self.stencil(&self.layers, places.corner);
        // A lone point fills a vector with its layers, and a group fills one with its points.
        let mut values = [[0.0; N]; LAYERS];
        if N == 1 {
            let sums = weighted_sum(&rises, |node| weights[node][0]);
            for layer in 0..LAYERS {
                values[layer][0] = middle[layer] + sums[layer];
            }
        } else {
            unrolled!(layer in layers => {
                let sums = weighted_sum(&weights, |node| rises[node][layer]);
                values[layer] = each(|i| middle[layer] + sums[i]);
            });
        }
        let [base, floor, wetness, terrace, east, south] = values;
        Layers {
            base,
            floor: each(|i| clamp(floor[i], 0.0, 1.0)),
            wetness,
            terrace,
            warp: [east, south],
        }
    }

    /// The height at `warp` cells from each place.
    #[inline(always)]
    pub(super) fn heights<const N: usize>(
        &self,
        places: &CellPositions<N>,
        warp: &Points<f32, N>,
    ) -> [f32; N] {
        // Each point's new cell, in nodes from the furthest to the north-west that it could be.
        let (mut shifts, mut fractions) = ([0; N], [[0.0; N]; 2]);
        for (a, stride) in [1, self.side as i32].into_iter().enumerate() {
            for i in 0..N {
                let most = MAX_WARP as f32;
                let cells = places.fractions[a][i] + most + clamp(warp[a][i], -most, most - 0.01);
                // Counting runs on vectors, and a cast to an integer does not.
                let mut whole = 0;
                for border in 1..2 * MAX_WARP + 1 {
                    whole += i32::from(cells >= border as f32);
                }
                shifts[i] += whole * stride;
                fractions[a][i] = cells - whole as f32;
            }
        }
        // Neighbours mostly land in one cell. So rather than gather each point's own nodes, each
        // cell that some point is in is interpolated at all of them.
        const DONE: i32 = i32::MAX;
        let (weights, mut heights) = (node_weights(&fractions), [0.0; N]);
        loop {
            let shift = shifts.iter().fold(DONE, |least, &shift| least.min(shift));
            if shift == DONE {
                return heights;
            }
            let corner = places.corner + shift as usize - MAX_WARP * (self.side + 1);
            let ([middle], rises) = self.stencil(&self.heights, corner);
            let sums = weighted_sum(&weights, |node| rises[node][0]);
            let here: [f32; N] = each(|i| middle + sums[i]);
            heights = each(|i| if shifts[i] == shift { here[i] } else { heights[i] });
            for other in &mut shifts {
                *other = if *other == shift { DONE } else { *other };
            }
        }
    }

    /// The values at a cell's corner, and how far those of the nodes round the cell are above them.
    /// Summing such differences keeps level ground exactly level.
    #[inline(always)]
    fn stencil<const L: usize>(
        &self,
        values: &[[f32; L]],
        corner: usize,
    ) -> ([f32; L], [[f32; L]; STENCIL]) {
        let (middle, mut rises) = (values[corner], [[0.0; L]; STENCIL]);
        for row in 0..4 {
            let nodes = &values[corner + row * self.side - self.side - 1..][..4];
            for column in 0..4 {
                rises[4 * row + column] = each(|layer| nodes[column][layer] - middle[layer]);
            }
        }
        (middle, rises)
    }
}

/// The weight at each point of each node round its cell.
#[inline(always)]
fn node_weights<const N: usize>([x, z]: &Points<f32, N>) -> [[f32; N]; STENCIL] {
    let (across, down, mut weights) = (cubic(x), cubic(z), [[0.0; N]; STENCIL]);
    unrolled!(node in nodes => weights[node] = each(|i| down[node / 4][i] * across[node % 4][i]));
    weights
}

/// The sum of each node's vector times its factor, in the nodes' order.
#[inline(always)]
fn weighted_sum<const L: usize>(
    vectors: &[[f32; L]; STENCIL],
    factor: impl Fn(usize) -> f32,
) -> [f32; L] {
    let mut sums = [0.0; L];
    unrolled!(node in nodes => {
        let factor = factor(node);
        sums = each(|i| sums[i] + vectors[node][i] * factor);
    });
    sums
}

/// A tile's floors, with all its level ground counted among them. The base's fine relief would fill such
/// ground with puddles.
fn with_plains(window: Window, cell: f32, Tile { heights, floors, .. }: &Tile) -> Vec<f32> {
    let mut floors = floors.clone();
    for node in window.inner(1) {
        let [across, down] =
            [1, window.side].map(|step| heights[node + step] - heights[node - step]);
        let gradient = sqrt(across * across + down * down) / (2.0 * cell);
        floors[node] = max(floors[node], 1.0 - smoothstep(gradient / PLAIN_GRADIENT));
    }
    floors
}

fn warp_offsets(model: &Model, window: Window, start: f64) -> Vec<f32> {
    let step = model.cell(0) / WARP_SCALE;
    let axis =
        |first: i64| (0..window.side as i64).map(move |i| ((first + i) as f64 + start) * step);
    let [xs, zs]: [Vec<f64>; 2] = window.origin.map(|first| axis(first).collect());
    let mut warp_offsets = vec![0.0; window.len()];
    model.detail_noise.fill(Batch::grid([&xs, &zs]), &mut warp_offsets);
    warp_offsets.iter_mut().for_each(|warp| *warp *= WARP);
    warp_offsets
}

/// The weights of four nodes in a cubic of Mitchell and Netravali (1988), with B = C = 1/3.
#[inline(always)]
fn cubic<const N: usize>(t: &[f32; N]) -> [[f32; N]; 4] {
    let inner = |t: f32| (t * t * (21.0 * t - 36.0) + 16.0) * (1.0 / 18.0);
    let outer = |t: f32| t * t * (7.0 * t - 6.0) * (1.0 / 18.0);
    [
        each(|i| outer(1.0 - t[i])),
        each(|i| inner(t[i])),
        each(|i| inner(1.0 - t[i])),
        each(|i| outer(t[i])),
    ]
}
