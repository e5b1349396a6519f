//! Degrees to metres, on the WGS 84 ellipsoid.

pub(crate) const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

/// The metres in a step of `[longitude, latitude]` degrees, taken at `latitude`.
pub(crate) fn to_metres(step: [f64; 2], latitude: f64) -> [f64; 2] {
    let (sin, cos) = libm::sincos(latitude.to_radians());
    let squash = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    // The radii of curvature across the meridian, and along it.
    let across = EQUATORIAL_RADIUS / squash.sqrt();
    let along = across * (1.0 - ECCENTRICITY_SQUARED) / squash;
    [step[0].to_radians() * across * cos, step[1].to_radians() * along]
}
