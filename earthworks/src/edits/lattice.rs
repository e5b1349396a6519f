//! Where the nodes that hold edits lie.
//!
//! The plane has one square lattice. A sphere has six, one for each face of a cube, in the stereographic projection
//!
//! ```text
//! (u, v) = 2R (y, z) / (R + x)        where x is along the face's axis
//! ```
//!
//! It keeps angles, so a brush and a blur stay round, and its cells are from 1 to 0.79 spacings wide. These charts
//! overlap. A stroke is drawn on each that it reaches, and reading blends them in a narrow band along the cube's
//! edges, so there is no step there whatever the nodes hold.

use crate::Datum;
use crate::box_tree::Bounds;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::{gap, max, min};
use glam::{DVec2, DVec3};

/// The coarsest level, whose cells are 2¹⁵ spacings wide. Chosen to be far wider than any brush.
const TOP_LEVEL: u8 = 15;
/// A sphere's radius in its widest cells. Chosen to keep `MARGIN` small.
const CELLS_IN_RADIUS: f64 = 32.0;
/// How far past its face a chart is read, as a share of the radius. Chosen: any narrow band would do.
const BAND: f64 = 1.0 / 32.0;
/// How much further it is drawn on. Derived: a coarse level reads two of its cells away along both axes, which
/// lowers a place's [`Lattice::lead`] by four cells at most.
const MARGIN: f64 = 4.0 / CELLS_IN_RADIUS;
/// The furthest that a stroke may lie from the origin, in spacings. Derived: a tile's coordinates then fit 32 bits.
pub(super) const FURTHEST_NODE: f64 = 1e10;

/// A node of the finest level, or of the level in question.
pub(super) type Node = [i64; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lattice<const D: usize> {
    pub(super) datum: Datum<D>,
    pub(super) spacing: f64,
    pub(super) top_level: u8,
}

impl<const D: usize> Lattice<D> {
    pub(super) const CHARTS: u8 = if D == 3 { 6 } else { 1 };

    pub(super) fn new(datum: Datum<D>, spacing: f64) -> Result<Self, Error> {
        let (finest, widest) = match datum.radius() {
            Some(radius) => (max(0.01, 2.0 * radius / FURTHEST_NODE), radius / CELLS_IN_RADIUS),
            None => (0.01, f64::INFINITY),
        };
        Error::check("spacing", spacing, finest..=min(1e4, widest))?;
        let fits = |level: &u8| spacing * f64::from(1_u32 << level) <= widest;
        Ok(Self { datum, spacing, top_level: (1..=TOP_LEVEL).take_while(fits).last().unwrap_or(0) })
    }

    /// A place's coordinates on a chart, in spacings.
    #[inline]
    pub(super) fn locate(&self, chart: u8, place: DVec3) -> DVec2 {
        match self.datum.radius() {
            None => place.truncate() / self.spacing,
            Some(radius) => self.stereographic(radius, turned(chart, place)),
        }
    }

    fn stereographic(&self, radius: f64, turned: DVec3) -> DVec2 {
        DVec2::new(turned.y, turned.z) * (2.0 * radius / self.spacing) / (radius + turned.x)
    }

    /// The inverse of [`Self::locate`].
    pub(super) fn place(&self, chart: u8, node: Node) -> DVec3 {
        let flat = DVec2::new(node[0] as f64, node[1] as f64) * self.spacing;
        let Some(radius) = self.datum.radius() else { return flat.extend(0.0) };
        let stretch = 1.0 + flat.length_squared() / (4.0 * radius * radius);
        let (axis, mut place) = (usize::from(chart / 2), DVec3::ZERO);
        place[axis] = sign(chart) * radius * (2.0 - stretch);
        place[(axis + 1) % 3] = flat.x;
        place[(axis + 2) % 3] = flat.y;
        place / stretch
    }

    /// How far inside a chart's face a place is, as a share of the radius. It is negative outside.
    #[inline]
    fn lead(&self, chart: u8, place: DVec3) -> f64 {
        let Some(radius) = self.datum.radius() else { return 1.0 };
        let turned = turned(chart, place);
        (turned.x - max(turned.y.abs(), turned.z.abs())) / radius
    }

    /// A chart's say at a place: 1 on its face, and 0 beyond the band.
    #[inline]
    pub(super) fn weight(&self, chart: u8, place: DVec3) -> f64 {
        smoothstep(1.0 + self.lead(chart, place) / BAND)
    }

    /// Whether a chart may keep edits within `metres` of a place.
    pub(super) fn keeps(&self, chart: u8, place: DVec3, metres: f64) -> bool {
        // The lead is a difference of two coordinates, so it changes by up to √2 for each metre.
        let allowance = self.datum.radius().map_or(0.0, |radius| 1.5 * metres / radius);
        self.lead(chart, place) + allowance > -(BAND + MARGIN)
    }

    /// The chart whose face a place is on, and the nearest node there.
    pub(super) fn nearest(&self, place: DVec3) -> (u8, Node) {
        let chart = (0..Self::CHARTS).find(|&chart| self.lead(chart, place) >= 0.0).unwrap_or(0);
        (chart, floor(self.locate(chart, place) + 0.5))
    }

    /// The first and last nodes of a rectangle that holds all within `metres` of `centre`.
    pub(super) fn around(&self, chart: u8, centre: DVec3, metres: f64) -> [Node; 2] {
        // The projection's scale at the far side of the disc, and 1% for the arc being longer than its chord.
        let scale = |radius: f64| 2.02 * radius / (radius + turned(chart, centre).x - metres);
        let reach = metres / self.spacing * self.datum.radius().map_or(1.0, scale);
        let middle = self.locate(chart, centre);
        [floor(middle - reach), floor(middle + reach + 1.0)]
    }

    /// The corners of a rectangle that holds each place of `area` at which the chart has a say, if there are any.
    pub(super) fn image(&self, chart: u8, area: Bounds) -> Option<[DVec2; 2]> {
        if !area.meets(&area) {
            return None;
        }
        let Some(radius) = self.datum.radius() else {
            return Some([area.low, area.high].map(|corner| self.locate(chart, corner)));
        };
        let (low, high) = (turned(chart, area.low), turned(chart, area.high));
        // No face comes within half a radius of the centre along its own axis.
        let (least_x, most_x) = (max(min(low.x, high.x), radius / 2.0), max(low.x, high.x));
        let aside = max(gap(0.0, low.y, high.y), gap(0.0, low.z, high.z));
        (most_x >= least_x && most_x >= aside - BAND * radius).then(|| {
            let at = |corner: DVec3| {
                [least_x, most_x].map(|x| self.stereographic(radius, corner.with_x(x)))
            };
            let ([a, b], [c, d]) = (at(low), at(high));
            [DVec2::new(min(a.x, b.x), min(a.y, b.y)), DVec2::new(max(c.x, d.x), max(c.y, d.y))]
        })
    }
}

fn sign(chart: u8) -> f64 {
    if chart.is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// A place with x along a chart's axis.
#[inline]
fn turned(chart: u8, place: DVec3) -> DVec3 {
    let axis = usize::from(chart / 2);
    DVec3::new(sign(chart) * place[axis], place[(axis + 1) % 3], place[(axis + 2) % 3])
}

/// The node at or before a position. Beyond twice the furthest node, where there is nothing, it goes no further.
#[inline]
pub(super) fn floor(position: DVec2) -> Node {
    position.to_array().map(|part| {
        let part = cuesta_noise_core::math::clamp(part, -2.0 * FURTHEST_NODE, 2.0 * FURTHEST_NODE);
        part as i64 - i64::from(part < (part as i64) as f64)
    })
}

#[inline]
pub(super) fn smoothstep(t: f64) -> f64 {
    let t = cuesta_noise_core::math::clamp(t, 0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
