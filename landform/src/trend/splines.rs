//! The uniform B-splines that turn the nodes round some points into their trend.
//!
//! Each takes the nodes, how far each point is through its cell along each axis, and 1 over the metres in a cell.

use super::{MAX_TAPS, Taps, Trend};
use crate::lanes::{LANES, Lanes};
use cuesta_noise_core::math::{clamp, lerp, max, smoothstep};

/// Slopes are held within this, so that their squares stay finite.
const MAX_SLOPE: f32 = 100.0;

#[inline(always)]
fn bounded(slope: f32) -> f32 {
    clamp(slope, -MAX_SLOPE, MAX_SLOPE)
}

/// Its gradient is a weighted mean of the differences between neighbouring nodes, and `bend` is their variance.
#[inline(always)]
pub(super) fn quadratic(taps: &Taps, [across, down]: &[Lanes; 2], per_cell: f32) -> Trend {
    #[inline(always)]
    fn weights(t: f32) -> [f32; 3] {
        [0.5 * (1.0 - t) * (1.0 - t), 0.5 + t * (1.0 - t), 0.5 * t * t]
    }

    let mut trend = Trend::default();
    for i in 0..LANES {
        let (columns, rows) = (weights(across[i]), weights(down[i]));
        // The true gradient is linear across a cell. Its creases would show in whatever it steers, so it is eased.
        let (u, v) = (smoothstep(across[i]), smoothstep(down[i]));
        let (mut height, mut east, mut south, mut square) = (0.0, 0.0, 0.0, 0.0);
        for n in 0..3 {
            let row = [taps[n][0][i], taps[n][1][i], taps[n][2][i]];
            height += rows[n] * (row[0] * columns[0] + row[1] * columns[1] + row[2] * columns[2]);
            let (before, after) = (row[1] - row[0], row[2] - row[1]);
            east += rows[n] * lerp(before, after, u);
            square += rows[n] * lerp(before * before, after * after, u);
            let (before, after) = (taps[1][n][i] - taps[0][n][i], taps[2][n][i] - taps[1][n][i]);
            south += columns[n] * lerp(before, after, v);
            square += columns[n] * lerp(before * before, after * after, v);
        }
        trend.height[i] = height;
        trend.gradient[0][i] = bounded(east * per_cell);
        trend.gradient[1][i] = bounded(south * per_cell);
        trend.bend[i] =
            bounded(max(square - east * east - south * south, 0.0) * per_cell * per_cell);
    }
    trend
}

/// A cubic B-spline along one axis: the weights that give its value, its slope and its curvature.
#[inline(always)]
fn cubic_weights(t: f32) -> [[f32; 4]; 3] {
    let (s, tt) = (1.0 - t, t * t);
    let (ss, sixth, two_thirds) = (s * s, 1.0 / 6.0, 2.0 / 3.0);
    // The true curvature is linear in `t`. Its creases would show the lattice, so it is eased.
    let eased = smoothstep(t);
    [
        [
            ss * s * sixth,
            two_thirds + tt * (0.5 * t - 1.0),
            two_thirds + ss * (0.5 * s - 1.0),
            tt * t * sixth,
        ],
        [-0.5 * ss, t * (1.5 * t - 2.0), s * (2.0 - 1.5 * s), 0.5 * tt],
        [1.0 - eased, 3.0 * eased - 2.0, 1.0 - 3.0 * eased, eased],
    ]
}

#[inline(always)]
fn dot(a: [f32; 4], b: [f32; 4]) -> f32 {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

#[inline(always)]
pub(super) fn cubic(taps: &Taps, [across, down]: &[Lanes; 2], per_cell: f32) -> Trend {
    // Heights are taken from a middle node's, so that high ground loses no precision.
    let datum = &taps[1][1];
    let (mut weights, mut rows) = ([[[0.0; LANES]; MAX_TAPS]; 3], [[[0.0; LANES]; MAX_TAPS]; 3]);
    for i in 0..LANES {
        for (order, own) in cubic_weights(across[i]).into_iter().enumerate() {
            for n in 0..MAX_TAPS {
                weights[order][n][i] = own[n];
            }
        }
    }
    for (n, row) in taps.iter().enumerate() {
        for i in 0..LANES {
            let at = datum[i];
            let heights = [row[0][i] - at, row[1][i] - at, row[2][i] - at, row[3][i] - at];
            for order in 0..3 {
                rows[order][n][i] = dot(heights, column(&weights[order], i));
            }
        }
    }
    #[inline(always)]
    fn column(rows: &[Lanes; 4], i: usize) -> [f32; 4] {
        [rows[0][i], rows[1][i], rows[2][i], rows[3][i]]
    }

    let mut trend = Trend::default();
    for i in 0..LANES {
        let [value, slope, curvature] = cubic_weights(down[i]);
        let heights = column(&rows[0], i);
        let laplacian = dot(column(&rows[2], i), value) + dot(heights, curvature);
        trend.height[i] = datum[i] + dot(heights, value);
        trend.gradient[0][i] = bounded(dot(column(&rows[1], i), value) * per_cell);
        trend.gradient[1][i] = bounded(dot(heights, slope) * per_cell);
        trend.bend[i] = bounded(-laplacian * per_cell);
    }
    trend
}
