//! A smooth curve through given places, as short straight pieces.
//!
//! Each span is a cubic Hermite curve. Its direction at a place bisects the two chords that meet there, and its
//! tangents are as long as its own chord. So a short span beside a long one makes no loop, as it can with uniform
//! Catmull-Rom tangents.

use crate::Datum;
use crate::datum::unit;
use alloc::vec::Vec;
use cuesta_noise_core::math::{clamp, max};
use glam::DVec3;

/// How far a piece may stray from the curve, in metres. Tuned by eye: corners do not show on a road.
const TOLERANCE: f64 = 0.02;
/// The most pieces in a span. Derived: a span then strays by under 1/20,000 of its length, however long it is.
const MOST_PIECES: f64 = 128.0;

/// `places` has at least one, and no two neighbours coincide. If the ends do, the loop is smooth there too.
pub(crate) fn through<const D: usize>(datum: Datum<D>, places: &[DVec3]) -> Vec<DVec3> {
    let last = places.len() - 1;
    let closed = last > 2 && places[0] == places[last];
    let chord = |span: usize| unit(places[span + 1] - places[span]);
    let direction = |index: usize| match index {
        _ if closed && index.is_multiple_of(last) => unit(chord(last - 1) + chord(0)),
        0 => chord(0),
        _ if index == last => chord(last - 1),
        _ => unit(chord(index - 1) + chord(index)),
    };
    let mut curve = Vec::from([places[0]]);
    for span in 0..last {
        let along = places[span + 1] - places[span];
        // How each end's tangent differs from the chord.
        let [start, end] = [span, span + 1].map(|index| direction(index) * along.length() - along);
        // A piece that covers 1/n of the span strays by at most |second derivative| / 8n².
        let bend = max((start * 4.0 + end * 2.0).length(), (start * 2.0 + end * 4.0).length());
        let pieces = clamp(libm::ceil(libm::sqrt(bend / (8.0 * TOLERANCE))), 1.0, MOST_PIECES);
        for piece in 1..pieces as usize {
            let t = piece as f64 / pieces;
            let swerve = (start * (1.0 - t) - end * t) * (t * (1.0 - t));
            curve.push(datum.project(places[span] + along * t + swerve));
        }
        curve.push(places[span + 1]);
    }
    curve
}
