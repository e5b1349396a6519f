//! The shortest line between two places: straight on the plane, and part of a great circle on a sphere.
//!
//! The nearest point of a great circle is found in the gnomonic projection about the arc's middle. There the arc
//! is its own chord, and the great circles that cross it squarely are straight lines that do the same.

use crate::Datum;
use crate::box_tree::Bounds;
use alloc::vec::Vec;
use cuesta_noise_core::math::clamp;
use cuesta_noise_core::{Error, ErrorKind};
use glam::DVec3;

/// Where a place lies beside an arc.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Foot {
    /// 0 abreast of the arc's start and 1 abreast of its end. It goes on beyond both.
    pub(crate) share: f64,
    /// The nearest place on the arc.
    pub(crate) place: DVec3,
    /// The square of the straight distance to that.
    pub(crate) chord_squared: f64,
}

/// The foot of `place` on the arc from `a` to `b`, which may coincide.
#[inline]
pub(crate) fn foot<const D: usize>(datum: Datum<D>, [a, b]: [DVec3; 2], place: DVec3) -> Foot {
    let along = b - a;
    let middle = a + along * 0.5;
    let share = if along.length_squared() == 0.0 {
        0.0
    } else if D == 2 {
        (place - a).dot(along) / along.length_squared()
    } else if place.dot(middle) > 0.0 {
        let flat = place * (middle.length_squared() / place.dot(middle));
        (flat - a).dot(along) / along.length_squared()
    } else {
        // The far hemisphere has no image, and an end is nearest to all of it.
        f64::from(place.dot(along) > 0.0)
    };
    let nearest = datum.project(a + along * clamp(share, 0.0, 1.0));
    Foot { share, place: nearest, chord_squared: (place - nearest).length_squared() }
}

/// A box that holds the arc.
pub(crate) fn bounds<const D: usize>(datum: Datum<D>, [a, b]: [DVec3; 2]) -> Bounds {
    // Derived: an arc under half a turn bulges from its chord c by less than c² / 4R.
    let bulge = datum.radius().map_or(0.0, |radius| (b - a).length_squared() / (4.0 * radius));
    Bounds::around([a, b]).padded(bulge)
}

/// Even steps of at most `spacing` along the arc, without its start.
pub(crate) fn steps<const D: usize>(
    datum: Datum<D>,
    [a, b]: [DVec3; 2],
    spacing: f64,
) -> impl Iterator<Item = DVec3> {
    let count = libm::ceil(datum.distance(a, b) / spacing);
    (1..=count as usize).map(move |step| datum.project(a + (b - a) * (step as f64 / count)))
}

/// The places along a chain of arcs at which a road of this `width` is given heights.
pub(crate) fn stations<const D: usize>(
    datum: Datum<D>,
    chain: &[DVec3],
    width: f64,
) -> Result<Vec<DVec3>, Error> {
    /// In metres. Chosen to bound a road's memory.
    const LONGEST: f64 = 1e6;
    let length: f64 = chain.windows(2).map(|ends| datum.distance(ends[0], ends[1])).sum();
    if length > LONGEST {
        return Err(Error::new(
            ErrorKind::Limit,
            "path",
            format_args!("{length:.0} m long"),
            "1,000 km at most",
        ));
    }
    // Tuned by eye: close enough that it has a station on any road like itself that it crosses.
    let spacing = clamp(width / 2.0, 1.0, 4.0);
    let rest = chain.windows(2).flat_map(|ends| steps(datum, [ends[0], ends[1]], spacing));
    Ok(core::iter::once(chain[0]).chain(rest).collect())
}
