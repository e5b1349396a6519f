//! How much of a world is built.

use bevy::prelude::*;

/// How much of a [`Terrain`](crate::Terrain) is built. Changing it streams the world again, behind the old picture.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// A patch splits when a viewer is nearer than this many times its side: 3 by default. The cost goes by its square.
    /// Under 2, levels are too narrow to morph in.
    pub distance: f64,
    /// The most patches that are held at once: 8,192 by default. When they run short, the least needed detail goes.
    pub budget: usize,
    /// Whether there are plants, and colliders for their trunks. There are by default.
    pub plants: bool,
    /// The metres round each [`NeedsColliders`](crate::NeedsColliders) that have colliders at least: 48 by default.
    pub collider_range: f64,
}

impl Default for Detail {
    fn default() -> Self {
        Self { distance: 3.0, budget: 8192, plants: true, collider_range: 48.0 }
    }
}
