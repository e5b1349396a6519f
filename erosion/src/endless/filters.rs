//! Filters over the nodes of a window: the extremes of each neighbourhood, and its mean.

use super::window::Window;
use alloc::vec;
use alloc::vec::Vec;

/// The greatest or least of the values within `steps` nodes along both axes. Rows wrap, which spoils
/// only that many nodes at the window's sides.
pub(super) fn spread(
    window: Window,
    mut values: Vec<f32>,
    steps: usize,
    pick: impl Fn(f32, f32) -> f32,
) -> Vec<f32> {
    if values.is_empty() {
        return values;
    }
    let mut before = vec![0.0; values.len()];
    for stride in [1, window.side].into_iter().cycle().take(2 * steps) {
        before.copy_from_slice(&values);
        let neighbours = before.iter().zip(&before[2 * stride..]);
        for (value, (&a, &b)) in values[stride..].iter_mut().zip(neighbours) {
            *value = pick(*value, pick(a, b));
        }
    }
    values
}

/// `values`, blurred as by [`blur_in_place`].
pub(super) fn blurred(window: Window, values: &[f32], strides: &[usize]) -> Vec<f32> {
    let (mut values, mut scratch) = (values.to_vec(), vec![0.0; values.len()]);
    blur_in_place(window, &mut values, &mut scratch, strides);
    values
}

/// For each stride in turn, averages each node with those that far from it along both axes.
#[inline(always)]
pub(super) fn blur_in_place(
    window: Window,
    values: &mut [f32],
    scratch: &mut [f32],
    strides: &[usize],
) {
    for &stride in strides {
        blur(values, scratch, stride);
        blur(scratch, values, stride * window.side);
    }
}

/// Averages values that are `stride` apart. Rows wrap, which spoils only the halo.
#[inline(always)]
fn blur(values: &[f32], out: &mut [f32], stride: usize) {
    for end in [0..stride, values.len() - stride..values.len()] {
        out[end.clone()].copy_from_slice(&values[end]);
    }
    let triples = values.iter().zip(&values[stride..]).zip(&values[2 * stride..]);
    for (out, ((before, here), after)) in out[stride..].iter_mut().zip(triples) {
        *out = (before + here + after) * (1.0 / 3.0);
    }
}
