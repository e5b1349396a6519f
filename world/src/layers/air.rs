//! What the climate's stage leaves for the cover.

use crate::biome::PlanetClimate;
use crate::domain::Field;
use alloc::sync::Arc;

/// How a world's winds change the climate of its belts of latitude.
#[derive(Clone)]
pub(crate) enum Air {
    /// Not at all.
    Still,
    /// On a plane, a steady wind multiplies their rain by this.
    Blowing(Field),
    /// On a planet, a solved climate takes their place. A dry run solves none.
    Circulating(Option<Arc<PlanetClimate>>),
}
