//! The quadratic B-spline, which joins the cells of a coarse grid with a continuous slope and never overshoots.

/// The weights of the cell before, the cell itself and the one after, at the share `past` of the way across a cell.
#[inline(always)]
pub(crate) fn quadratic_weights(past: f32) -> [f32; 3] {
    let short = 1.0 - past;
    [0.5 * short * short, 0.5 + past * short, 0.5 * past * past]
}
