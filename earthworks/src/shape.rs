//! Circles, smooth paths and polygons, and the signed distance to each.
//!
//! All three are a chain of arcs with a radius round it: a circle's has no length, and a polygon's is closed and
//! filled. A place is inside a polygon if a ray from it crosses an odd number of sides. On a sphere that is judged in
//! the gnomonic projection, where great circles are straight.

use crate::box_tree::{Bounds, BoxTree};
use crate::datum::unit;
use crate::{Datum, arc, spline};
use alloc::vec::Vec;
use cuesta_noise_core::math::max;
use cuesta_noise_core::{Error, ErrorKind, Interval, NoiseFn};
use glam::DVec3;

/// The most points that a shape is given. Chosen to bound its memory.
const MOST_POINTS: usize = 1 << 16;
/// Neighbours that are closer, in metres, are one point. Chosen so that every arc has a direction.
const COINCIDENT: f64 = 1e-3;
/// The cosine of 80°, which is how far a corner may lie from a polygon's middle. The projection ends at 90°.
const WIDEST_POLYGON: f64 = 0.173_648;

/// A circle, a smooth path with a width, or a polygon.
///
/// As a [`NoiseFn`] it gives the signed distance to its edge, in metres, which is negative inside. So a line can
/// place a mountain range:
///
/// ```
/// use cuesta_earthworks::{Datum, Shape, noise::NoiseFn};
///
/// let crest = Shape::path(Datum::PLANE, &[[0.0, 0.0], [4000.0, 500.0], [9000.0, 0.0]], 0.0)?;
/// let range = crest.scale(-0.5).offset(1500.0).clamp(0.0, 1500.0)?;
/// assert_eq!((range.sample([4000.0, 500.0]), range.sample([0.0, 8000.0])), (1500.0, 0.0));
/// # Ok::<(), cuesta_earthworks::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shape<const D: usize> {
    pub(crate) datum: Datum<D>,
    /// The ends of the arcs: at least two.
    pub(crate) chain: Vec<DVec3>,
    pub(crate) radius: f64,
    arcs: BoxTree,
    interior: Option<Interior>,
}

impl<const D: usize> Shape<D> {
    /// All within `radius` metres of `centre`.
    ///
    /// # Errors
    ///
    /// If `radius` is not from 0 to 1e9, or `centre` is not within ±1e12 or is a sphere's centre.
    pub fn circle(
        datum: Datum<D>,
        centre: impl Into<[f64; D]>,
        radius: f64,
    ) -> Result<Self, Error> {
        let centre = datum.checked_place("centre", centre.into())?;
        Ok(Self::along(datum, Vec::from([centre]), Error::check("radius", radius, 0.0..=1e9)?))
    }

    /// A strip `width` metres wide, with round ends, along a smooth curve through `points`.
    ///
    /// # Errors
    ///
    /// If `width` is not from 0 to 1e9, there are not from 1 to 65,536 points, or one is not within ±1e12. On a
    /// sphere, also if one is its centre, or two neighbours are over a quarter of a turn apart.
    pub fn path(datum: Datum<D>, points: &[[f64; D]], width: f64) -> Result<Self, Error> {
        let radius = Error::check("width", width, 0.0..=1e9)? / 2.0;
        Ok(Self::along(datum, spline::through(datum, &places(datum, "path", points)?), radius))
    }

    /// As [`path`](Self::path), but straight from each point to the next: for a line that is already smooth.
    ///
    /// # Errors
    ///
    /// As for [`path`](Self::path).
    pub fn polyline(datum: Datum<D>, points: &[[f64; D]], width: f64) -> Result<Self, Error> {
        let radius = Error::check("width", width, 0.0..=1e9)? / 2.0;
        Ok(Self::along(datum, places(datum, "path", points)?, radius))
    }

    /// The inside of a polygon, in either winding. Where it overlaps itself an even number of times is outside.
    ///
    /// # Errors
    ///
    /// As for [`path`](Self::path), if there are under three corners, or on a sphere if one is over 80° from their
    /// mean.
    pub fn polygon(datum: Datum<D>, corners: &[[f64; D]]) -> Result<Self, Error> {
        let mut chain = places(datum, "polygon", corners)?;
        if chain.len() < 3 {
            return Err(Error::invalid("polygon", "a line or a point", "three corners or more"));
        }
        let middle = datum.project(mean(&chain));
        if D == 3 && !chain.iter().all(|&corner| unit(corner).dot(unit(middle)) >= WIDEST_POLYGON) {
            return Err(Error::invalid("polygon", "too wide", "corners within 80° of their mean"));
        }
        chain.push(chain[0]);
        let interior = Some(Interior::new(datum, middle, &chain));
        Ok(Self { interior, ..Self::along(datum, chain, 0.0) })
    }

    /// The metres from `point` to the edge, which are negative inside.
    pub fn distance(&self, point: impl Into<[f64; D]>) -> f64 {
        self.distance_within(self.datum.place(point.into()), f64::INFINITY).unwrap_or(f64::MAX)
    }

    /// A circle's centre, a path's smooth centre line or a polygon's corners, as the ends of straight pieces. There are
    /// at least two, which may be the same.
    pub fn points(&self) -> Vec<[f64; D]> {
        self.chain.iter().map(|&place| self.datum.point(place)).collect()
    }

    pub(crate) fn along(datum: Datum<D>, mut chain: Vec<DVec3>, radius: f64) -> Self {
        if let [only] = chain[..] {
            chain.push(only);
        }
        let arcs =
            BoxTree::new(chain.windows(2).map(|ends| arc::bounds(datum, [ends[0], ends[1]])));
        Self { datum, chain, radius, arcs, interior: None }
    }

    pub(crate) fn is_polygon(&self) -> bool {
        self.interior.is_some()
    }

    /// The signed distance, unless it is clearly over `reach`. The search is the quicker for a short reach.
    pub(crate) fn distance_within(&self, place: DVec3, reach: f64) -> Option<f64> {
        let inside = self.interior.as_ref().is_some_and(|interior| interior.contains(place));
        let limit = if inside { f64::INFINITY } else { self.radius + reach + COINCIDENT };
        let chord_squared = self.arcs.least(place, limit * limit, |index| {
            arc::foot(self.datum, [self.chain[index], self.chain[index + 1]], place).chord_squared
        })?;
        let distance = self.datum.arc_length(libm::sqrt(chord_squared));
        Some(if inside { -distance } else { distance - self.radius })
    }

    /// A box round the whole shape.
    pub(crate) fn extent(&self) -> Bounds {
        let outline = self.arcs.bounds();
        // On a sphere, a polygon's inside bulges beyond its outline: by less than its span² / 2R.
        let bulge = match (&self.interior, self.datum.radius()) {
            (Some(_), Some(radius)) => {
                (outline.high - outline.low).length_squared() / (2.0 * radius)
            }
            _ => 0.0,
        };
        outline.padded(self.radius + bulge)
    }

    /// Whether any of `area` may lie within `reach` of the shape.
    pub(crate) fn may_reach(&self, area: Bounds, reach: f64) -> bool {
        self.is_polygon() || self.arcs.any(area.padded(self.radius + reach), |_| true)
    }

    /// Places that are spread evenly over the shape, for its mean height, and the metres between them. One too thin for
    /// that gives its outline.
    pub(crate) fn spread(&self) -> (Vec<DVec3>, f64) {
        /// Steps from the middle to the rim. Chosen so that a circle gets about 1,800 places.
        const STEPS: i32 = 24;
        let middle = self.datum.project(mean(&self.chain));
        let furthest = self.chain.iter().fold(0.0, |most, &end| max((end - middle).length(), most));
        let step = (furthest + self.radius) / f64::from(STEPS);
        let [across, down] = self.datum.tangents(middle).map(|tangent| tangent * step);
        let inside: Vec<DVec3> = (-STEPS..=STEPS)
            .flat_map(|z| {
                (-STEPS..=STEPS).map(move |x| across * f64::from(x) + down * f64::from(z))
            })
            .map(|offset| self.datum.project(middle + offset))
            .filter(|&place| self.distance_within(place, 0.0).is_some_and(|metres| metres < 0.0))
            .collect();
        (if inside.len() < STEPS as usize { self.chain.clone() } else { inside }, step)
    }
}

impl<const D: usize> NoiseFn<D> for Shape<D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        cuesta_noise_core::math::min(self.distance(point), f32::MAX.into()) as f32
    }

    fn bounds(&self) -> Interval {
        let deepest = if self.is_polygon() { f32::MAX } else { self.radius as f32 };
        Interval::new(-deepest, f32::MAX)
    }
}

/// A caller's points, checked, and with no two neighbours the same.
fn places<const D: usize>(
    datum: Datum<D>,
    name: &str,
    points: &[[f64; D]],
) -> Result<Vec<DVec3>, Error> {
    if !(1..=MOST_POINTS).contains(&points.len()) {
        let kind = if points.is_empty() { ErrorKind::Invalid } else { ErrorKind::Limit };
        let (count, allowed) = (points.len(), format_args!("from 1 to {MOST_POINTS}"));
        return Err(Error::new(kind, name, format_args!("{count} points"), allowed));
    }
    let mut places: Vec<DVec3> =
        points.iter().map(|&point| datum.checked_place(name, point)).collect::<Result<_, _>>()?;
    places.dedup_by(|a, b| (*a - *b).length() < COINCIDENT);
    // The small allowance lets a quarter turn through, whichever way it was rounded.
    if D == 3 && places.windows(2).any(|ends| unit(ends[0]).dot(unit(ends[1])) < -1e-9) {
        return Err(Error::invalid(name, "too sparse", "neighbours within a quarter of a turn"));
    }
    Ok(places)
}

fn mean(places: &[DVec3]) -> DVec3 {
    places.iter().fold(DVec3::ZERO, |sum, &place| sum + place) / places.len() as f64
}

/// A polygon laid flat.
#[derive(Clone, Debug)]
struct Interior {
    /// On a sphere, two tangents at the polygon's middle, and up.
    frame: Option<[DVec3; 3]>,
    corners: Vec<DVec3>,
    sides: BoxTree,
}

impl Interior {
    fn new<const D: usize>(datum: Datum<D>, middle: DVec3, chain: &[DVec3]) -> Self {
        let frame = datum.radius().map(|radius| {
            let [across, down] = datum.tangents(middle);
            [across * radius, down * radius, datum.up(middle)]
        });
        let corners: Vec<DVec3> =
            chain.iter().filter_map(|&corner| flatten(frame, corner)).collect();
        let sides = BoxTree::new(corners.windows(2).map(|ends| Bounds::around([ends[0], ends[1]])));
        Self { frame, corners, sides }
    }

    fn contains(&self, place: DVec3) -> bool {
        let Some(at) = flatten(self.frame, place) else { return false };
        let mut inside = false;
        self.sides.for_each(Bounds { low: at, high: at.with_x(f64::INFINITY) }, |side| {
            let (from, to) = (self.corners[side] - at, self.corners[side + 1] - at);
            inside ^= (from.y > 0.0) != (to.y > 0.0)
                && from.x - (to.x - from.x) * from.y / (to.y - from.y) > 0.0;
        });
        inside
    }
}

/// The gnomonic projection, which has no image of the far hemisphere.
fn flatten(frame: Option<[DVec3; 3]>, place: DVec3) -> Option<DVec3> {
    let Some([across, down, up]) = frame else { return Some(place) };
    let height = place.dot(up);
    (height > 0.0).then(|| DVec3::new(place.dot(across), place.dot(down), 0.0) / height)
}
