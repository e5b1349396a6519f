//! How a height or a depth is taken from a caller's field.

use cuesta_noise_core::Error;
use cuesta_noise_core::math::clamp;

/// What is further from zero counts as this many metres. Chosen to keep sums of heights exact enough.
const FURTHEST: f32 = 1e9;

/// `metres`, brought within [`FURTHEST`]. It is an error, called `name`, if they are not finite.
pub(crate) fn bounded(name: &str, metres: f32) -> Result<f32, Error> {
    match metres.is_finite() {
        true => Ok(clamp(metres, -FURTHEST, FURTHEST)),
        false => Err(Error::invalid(name, metres, "a finite number of metres")),
    }
}
