//! One implicit step of linear diffusion, an axis at a time.
//!
//! Each line is a tridiagonal system, solved by Thomas's algorithm. A result is a weighted mean of
//! the inputs, so no step is too long, and the cost does not grow with its length.

use crate::lattice::Lattice;
use crate::threads;
use alloc::vec;

/// Diffuses `values` by `amount`, which is `D dt` in square metres. Nodes marked in `fixed` keep
/// their values, and nothing crosses the border.
pub(crate) fn spread(lattice: &Lattice, amount: f64, fixed: &[bool], values: &mut [f32]) {
    let [width, height] = lattice.size;
    let [across, down] = lattice.spacing.map(|metres| amount / (metres * metres));
    threads::each_row(values, width, |z, row| {
        solve::<1>(across, [1, width], 1, row, |x| fixed[z * width + x]);
    });
    for left in (0..width).step_by(STRIP) {
        let (size, fixed) = ([STRIP.min(width - left), height], |node| fixed[left + node]);
        solve::<STRIP>(down, size, width, &mut values[left..], fixed);
    }
}

/// Columns solved together, which fill a cache line.
const STRIP: usize = 16;

/// Solves `lines` neighbouring lines of `len` values, each `stride` from the last.
fn solve<const N: usize>(
    coupling: f64,
    [lines, len]: [usize; 2],
    stride: usize,
    values: &mut [f32],
    fixed: impl Fn(usize) -> bool,
) {
    // A value is `own + (1 - held) * next`. Carrying `held` avoids cancelling when coupling is huge.
    let mut terms = vec![[(0.0, 0.0); N]; len];
    let mut last = [(0.0, 0.0); N];
    for (index, terms) in terms.iter_mut().enumerate() {
        let onward = if index + 1 < len { coupling } else { 0.0 };
        for (line, (own, held)) in last[..lines].iter_mut().enumerate() {
            let (node, anchor) = (index * stride + line, 1.0 + coupling * *held);
            let (value, scale) = (f64::from(values[node]), 1.0 / (anchor + onward));
            (*own, *held) = match fixed(node) {
                true => (value, 1.0),
                false => ((value + coupling * *own) * scale, anchor * scale),
            };
        }
        *terms = last;
    }
    let mut next = [0.0; N];
    for (index, terms) in terms.iter().enumerate().rev() {
        for (line, (next, (own, held))) in next[..lines].iter_mut().zip(terms).enumerate() {
            *next = own + (1.0 - held) * *next;
            values[index * stride + line] = *next as f32;
        }
    }
}
