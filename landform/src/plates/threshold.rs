//! Finds the level that a given share of some values lie under.

use alloc::vec::Vec;

/// Where `is_low` turns from true to false within a range, to one part in 65,536 of that range.
pub(super) fn bisect([mut low, mut high]: [f32; 2], mut is_low: impl FnMut(f32) -> bool) -> f32 {
    for _ in 0..15 {
        let middle = 0.5 * (low + high);
        *if is_low(middle) { &mut low } else { &mut high } = middle;
    }
    0.5 * (low + high)
}

/// The value that `share` of the others are under, or zero if there are none.
pub(super) fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    // Values that tie in this order have the same bits.
    *values.select_nth_unstable_by((last as f32 * share + 0.5) as usize, f32::total_cmp).1
}
