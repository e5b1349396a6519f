//! Square grids on a sphere, through the six faces of a cube.
//!
//! A direction with the parts x along a face and z out of it lies at u = x √(1 + k) / √(z² + k x²), from -1 to 1.
//! That is within 1% of spacing a grid by equal angles, and both it and its inverse need only a square root.
//!
//! Face 2 a is on the positive side of axis a, and face 2 a + 1 on the negative. Its coordinates run along the next
//! two axes.

use glam::DVec3;

/// k above, derived: (4 / π)² − 1 gives the slope of equal angles at the middle of a face.
pub(crate) const BULGE: f64 = 0.621_139;

/// The parts of a vector out of a face, and along its two coordinates.
pub(crate) fn on_face(face: usize, [x, y, z]: [f64; 3]) -> [f64; 3] {
    let [out, along, down] = [[x, y, z], [y, z, x], [z, x, y]][face / 2];
    [if face.is_multiple_of(2) { out } else { -out }, along, down]
}

/// u above.
pub(crate) fn coordinate(along: f64, out: f64) -> f64 {
    along * libm::sqrt((1.0 + BULGE) / (out * out + BULGE * along * along))
}

/// The unit direction at a face's coordinates, and the area of a cell there over that of one in the middle.
pub(crate) fn direction_and_area(face: usize, at: [f64; 2]) -> (DVec3, f64) {
    let [a, b] = at.map(|u| 1.0 / libm::sqrt(1.0 + BULGE - BULGE * u * u));
    let (along, down) = (at[0] * a, at[1] * b);
    let shrink = 1.0 / libm::sqrt(1.0 + along * along + down * down);
    let out = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
    let point = [[out, along, down], [down, out, along], [along, down, out]][face / 2];
    // The tangent u a has the derivative (1 + k) a³, and the sphere has shrink³ of the cube's area.
    let root = (1.0 + BULGE) * a * b * shrink;
    (DVec3::from(point) * shrink, root * root * root)
}
