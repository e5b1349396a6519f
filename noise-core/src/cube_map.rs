//! The tangent map between a cube's six faces and the sphere.
//!
//! A point `[u, v]` of a face lies towards `normal + tan(u π/4) U + tan(v π/4) V`. The largest cell
//! of a lattice is then 1.41 times the smallest, where plain normalising gives 5.2. Lines of the
//! lattice are great circles.

use core::f64::consts::FRAC_PI_4;

/// A face of the cube, named after its outward normal. Y is up, so the poles are in the middle of
/// [`PosY`](Self::PosY) and [`NegY`](Self::NegY).
///
/// Seen from outside, a face's `u` runs to the right and its `v` downward, as the plane's `x` and
/// `z` do from above. The layout is that of a graphics card's cube map.
///
/// ```
/// use cuesta_noise_core::CubeFace;
///
/// assert_eq!(CubeFace::PosY.direction([0.0, 0.0]), [0.0, 1.0, 0.0]);
/// assert_eq!(CubeFace::locate([0.0, 0.0, -5.0]), Some((CubeFace::NegZ, [0.0, 0.0])));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CubeFace {
    /// Around longitude 90° east.
    PosX,
    /// Around longitude 90° west.
    NegX,
    /// Around the north pole.
    PosY,
    /// Around the south pole.
    NegY,
    /// Around longitude 0.
    PosZ,
    /// Around longitude 180°.
    NegZ,
}

impl CubeFace {
    /// Every face, in the order of their values.
    pub const ALL: [Self; 6] =
        [Self::PosX, Self::NegX, Self::PosY, Self::NegY, Self::PosZ, Self::NegZ];

    /// The unit direction of the point `[u, v]`, each from -1 to 1.
    pub fn direction(self, at: [f64; 2]) -> [f64; 3] {
        self.unit([tangent(at[0]), tangent(at[1]), 1.0])
    }

    /// The face that a direction of any length passes through, and its `[u, v]` there. A direction
    /// that is zero or not finite has none.
    pub fn locate(direction: impl Into<[f64; 3]>) -> Option<(Self, [f64; 2])> {
        let direction = direction.into();
        let size = direction.map(f64::abs);
        let axis = (1..3).fold(0, |best, axis| if size[axis] > size[best] { axis } else { best });
        let face = Self::along(axis, direction[axis] < 0.0);
        Some((face, face.project(direction)?))
    }

    /// The unit vectors along `u`, along `v` and outward, at the face's middle.
    pub fn basis(self) -> [[f64; 3]; 3] {
        self.axes().map(|(axis, sign)| [0, 1, 2].map(|a| if a == axis { sign.into() } else { 0.0 }))
    }

    /// The `[u, v]` of a direction, which is outside -1 to 1 if it passes beside this face.
    pub(crate) fn project(self, direction: [f64; 3]) -> Option<[f64; 2]> {
        let [u, v, out] = self.axes().map(|(axis, sign)| direction[axis] * f64::from(sign));
        let usable = out > 0.0 && direction.iter().all(|part| part.is_finite());
        usable.then(|| [u, v].map(|part| libm::atan(part / out) / FRAC_PI_4))
    }

    pub(crate) fn along(axis: usize, negative: bool) -> Self {
        Self::ALL[2 * axis + usize::from(negative)]
    }

    /// The world axis and the sign of `u`, of `v` and of the normal.
    #[inline]
    pub(crate) fn axes(self) -> [(usize, i8); 3] {
        match self {
            Self::PosX => [(2, -1), (1, -1), (0, 1)],
            Self::NegX => [(2, 1), (1, -1), (0, -1)],
            Self::PosY => [(0, 1), (2, 1), (1, 1)],
            Self::NegY => [(0, 1), (2, -1), (1, -1)],
            Self::PosZ => [(0, 1), (1, -1), (2, 1)],
            Self::NegZ => [(0, -1), (1, -1), (2, -1)],
        }
    }

    /// The direction of a point of the cube, given along `u`, `v` and the normal.
    ///
    /// The length is summed in the world's order of axes, so every face gives the same bits.
    #[inline]
    pub(crate) fn unit(self, [u, v, out]: [f64; 3]) -> [f64; 3] {
        let [x, y, z] = match self {
            Self::PosX => [out, -v, -u],
            Self::NegX => [-out, -v, u],
            Self::PosY => [u, out, v],
            Self::NegY => [u, -out, -v],
            Self::PosZ => [u, -v, out],
            Self::NegZ => [-u, -v, -out],
        };
        let scale = 1.0 / libm::sqrt(x * x + y * y + z * z);
        // Adding zero turns a negative zero into a positive one.
        [x * scale + 0.0, y * scale + 0.0, z * scale + 0.0]
    }
}

/// Exactly odd, and exactly 1 at a face's edge, where it meets the next face's normal.
pub(crate) fn tangent(at: f64) -> f64 {
    let size = if at.abs() == 1.0 { 1.0 } else { libm::tan(at.abs() * FRAC_PI_4) };
    if at < 0.0 { -size } else { size }
}

/// The unit direction at a latitude and longitude, in radians. North is +Y, longitude 0 is +Z, and
/// a quarter turn east is +X.
pub fn direction_at(latitude: f64, longitude: f64) -> [f64; 3] {
    let ((up, out), (east, front)) = (libm::sincos(latitude), libm::sincos(longitude));
    [out * east, up, out * front]
}

/// The latitude, from -π/2 to π/2, and the longitude, from -π to π, of a direction of any length.
/// It is the inverse of [`direction_at`].
pub fn latitude_longitude(direction: impl Into<[f64; 3]>) -> [f64; 2] {
    let [x, y, z] = direction.into();
    [libm::atan2(y, libm::hypot(x, z)), libm::atan2(x, z)]
}
