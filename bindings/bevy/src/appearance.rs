//! What a game puts on the ground, the water and the plants.

use bevy::prelude::*;
use cuesta::PatchBuffers;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// Inserts a clone of some bundle.
pub(crate) type Insert = Arc<dyn Fn(&mut EntityCommands<'_>) + Send + Sync>;
pub(crate) type Amend = Arc<dyn Fn(&PatchBuffers, &mut Mesh) + Send + Sync>;

pub(crate) fn insert(bundle: impl Bundle + Clone) -> Insert {
    Arc::new(move |entity| _ = entity.insert(bundle.clone()))
}

/// The materials and models of a [`Terrain`](crate::Terrain). Each is a bundle, which is cloned onto every entity of its
/// sort, so any material, scene or marker serves. Changing it streams the world again, behind the old picture.
///
/// ```
/// # use bevy::prelude::*;
/// # use cuesta_bevy::Appearance;
/// fn appearance(grass: Handle<StandardMaterial>, oak: Handle<Mesh>, bark: Handle<StandardMaterial>) -> Appearance {
///     Appearance::default()
///         .ground(MeshMaterial3d(grass))
///         .model("oak", (Mesh3d(oak), MeshMaterial3d(bark)))
/// }
/// ```
#[derive(Component, Clone)]
#[must_use]
pub struct Appearance {
    pub(crate) ground: Option<Insert>,
    pub(crate) water: Option<Insert>,
    pub(crate) models: BTreeMap<String, Insert>,
    pub(crate) distant_models: BTreeMap<String, Insert>,
    pub(crate) texture_size: f64,
    pub(crate) amend_ground: Option<Amend>,
    pub(crate) amend_water: Option<Amend>,
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            ground: None,
            water: None,
            models: BTreeMap::new(),
            distant_models: BTreeMap::new(),
            texture_size: 4.0,
            amend_ground: None,
            amend_water: None,
        }
    }
}

impl Appearance {
    /// Goes on each [`Patch`](crate::Patch), in place of the default material.
    pub fn ground(self, bundle: impl Bundle + Clone) -> Self {
        Self { ground: Some(insert(bundle)), ..self }
    }

    /// Goes on each [`Water`](crate::Water), in place of the default material.
    pub fn water(self, bundle: impl Bundle + Clone) -> Self {
        Self { water: Some(insert(bundle)), ..self }
    }

    /// Goes on each [`Plant`](crate::Plant) of the recipe's `kind`, in place of its stand-in. The model's foot must be at
    /// its origin, with Y up. An empty bundle leaves the kind undrawn.
    pub fn model(mut self, kind: &str, bundle: impl Bundle + Clone) -> Self {
        self.models.insert(kind.into(), insert(bundle));
        self
    }

    /// Takes the place of the kind's [model](Self::model) where the ground's cells are wider than a quarter of its height.
    pub fn distant_model(mut self, kind: &str, bundle: impl Bundle + Clone) -> Self {
        self.distant_models.insert(kind.into(), insert(bundle));
        self
    }

    /// The metres over which the UVs grow by 1, at every level: 4 by default. A texture that repeats has no seam, except
    /// along the edges of a planet's cube. It must be from 0.001 to 1e9.
    pub fn texture_size(self, metres: f64) -> Self {
        Self { texture_size: metres, ..self }
    }

    /// Changes each mesh of the ground, on the worker that built it: to add biome weights or tangents, say, or to remove
    /// the colours. Keep the number and the order of its vertices.
    pub fn amend_ground(
        self,
        amend: impl Fn(&PatchBuffers, &mut Mesh) + Send + Sync + 'static,
    ) -> Self {
        Self { amend_ground: Some(Arc::new(amend)), ..self }
    }

    /// The same, for each mesh of the water.
    pub fn amend_water(
        self,
        amend: impl Fn(&PatchBuffers, &mut Mesh) + Send + Sync + 'static,
    ) -> Self {
        Self { amend_water: Some(Arc::new(amend)), ..self }
    }
}

impl fmt::Debug for Appearance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Appearance").field("models", &self.models.keys()).finish_non_exhaustive()
    }
}
