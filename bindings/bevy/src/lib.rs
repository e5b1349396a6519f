//! Streams a [cuesta] world into Bevy: endless land, a bounded map or a planet.
//!
//! ```no_run
#![doc = include_str!("../examples/minimal.rs")]
//! ```
//!
//! | Put this | On | For |
//! |---|---|---|
//! | [`Terrain`] | An entity of its own | The world of a [`RecipeAsset`], and its edits |
//! | [`Appearance`], [`Detail`] | The same entity | Your own materials and models, and how much is built |
//! | [`TerrainViewer`] | A camera | [`Patch`]es of ground round it, with their [`Water`] and [`Plant`]s |
//! | [`NeedsColliders`] | A body | [`GroundCollider`]s and [`TrunkCollider`]s round it |
//! | [`GroundProbe`] | Anything | The ground, biome and water under it |
//! | [`WorldPosition`] | Anything | A place in `f64`, which stays exact as the [`FloatingOrigin`] moves |
//!
//! Worlds and patches are built on the `AsyncComputeTaskPool`, and no frame waits for one.
//!
//! The default feature `pbr` gives the default materials. A game server can leave it out, and then needs no renderer.

mod appearance;
mod colliders;
mod detail;
mod meshes;
#[cfg(feature = "pbr")]
mod morph;
mod origin;
mod patches;
mod plants;
mod probe;
mod recipe;
mod stream;
mod terrain;
mod work;

pub use appearance::Appearance;
pub use colliders::{GroundCollider, NeedsColliders, TrunkCollider};
pub use cuesta;
pub use detail::Detail;
pub use meshes::{
    ATTRIBUTE_CURRENT, ATTRIBUTE_DEPTH, ATTRIBUTE_PARENT_COLOUR, ATTRIBUTE_PARENT_NORMAL,
    ATTRIBUTE_PARENT_POSITION,
};
#[cfg(feature = "pbr")]
pub use morph::{Morph, TerrainMaterial};
pub use origin::{FloatingOrigin, IgnoresOrigin, OriginMoved, WorldPosition};
pub use patches::{Patch, TerrainViewer, Water};
pub use plants::Plant;
pub use probe::GroundProbe;
pub use recipe::RecipeAsset;
pub use terrain::{Terrain, WorldBuilt};

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;

/// Builds and streams each [`Terrain`]. Add it after `DefaultPlugins`, or on a server after `MinimalPlugins`,
/// `AssetPlugin` and `TransformPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct CuestaPlugin;

/// All of the plugin's systems. They run in `PostUpdate`, before transforms are propagated, so move cameras before them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TerrainSystems;

impl Plugin for CuestaPlugin {
    fn build(&self, app: &mut App) {
        let systems = (
            origin::reconcile,
            origin::follow,
            terrain::build,
            // Before the patches, so that their jobs are ahead in the pool's queue.
            colliders::stream,
            patches::stream,
            probe::update,
        );
        app.init_asset::<RecipeAsset>()
            .init_asset_loader::<recipe::RecipeLoader>()
            .init_resource::<FloatingOrigin>()
            .add_message::<OriginMoved>()
            .add_message::<WorldBuilt>()
            .add_observer(colliders::clear)
            .add_observer(patches::clear)
            .add_systems(PostUpdate, systems.chain().in_set(TerrainSystems))
            // A mesh that is restitched must reach the renderer in the frame in which its neighbour appears.
            .configure_sets(
                PostUpdate,
                TerrainSystems.before(TransformSystems::Propagate).before(AssetEventSystems),
            );
        #[cfg(feature = "pbr")]
        morph::register(app);
    }
}
