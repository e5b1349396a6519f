//! The entity that holds a world: it builds that from its recipe, and keeps its edits.

use crate::colliders::Colliders;
use crate::patches::Patches;
use crate::work::Work;
use crate::{Appearance, Detail, IgnoresOrigin, RecipeAsset};
use bevy::asset::AssetLoadFailedEvent;
use bevy::prelude::*;
use cuesta::earthworks::Stroke;
use cuesta::{Change, Edits, Error, Recipe, World, WorldBuilder};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

type Inputs = Arc<dyn Fn(WorldBuilder<'_>) -> WorldBuilder<'_> + Send + Sync>;

/// A world to stream. Spawn one, and leave its `Transform` alone. All that is streamed descends from it, so its
/// `Visibility` hides the world, and despawning it frees everything.
#[derive(Component)]
#[require(Transform, Visibility, IgnoresOrigin, Appearance, Detail, Patches, Colliders)]
pub struct Terrain {
    recipe: Handle<RecipeAsset>,
    inputs: Option<Inputs>,
    /// The recipe that was last given to a worker, whatever came of it.
    attempted: Option<Arc<Recipe>>,
    building: Option<Work<World>>,
    world: Option<World>,
    error: Option<String>,
    pub(crate) version: Version,
    pub(crate) are_patches_pending: bool,
    pub(crate) are_colliders_pending: bool,
}

/// Says whether something that was made from a terrain is out of date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Version {
    /// No two worlds have the same, even if one `Terrain` replaces another. It is 0 before the first.
    pub(crate) world: u64,
    pub(crate) edits: u64,
}

/// Sent when a [`Terrain`] gets its world, and again after each reload. It is the time to load saved edits and to
/// place the player.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorldBuilt {
    /// The terrain's entity.
    pub terrain: Entity,
}

impl Terrain {
    /// The world of `recipe`, once that has loaded and a worker has built it.
    pub fn new(recipe: Handle<RecipeAsset>) -> Self {
        Self {
            recipe,
            inputs: None,
            attempted: None,
            building: None,
            world: None,
            error: None,
            version: Version::default(),
            are_patches_pending: false,
            are_colliders_pending: false,
        }
    }

    /// Gives the recipe another seed, or its heightmaps, noises and agents. `inputs` runs on a worker, at each build.
    #[must_use]
    pub fn with_inputs(
        self,
        inputs: impl Fn(WorldBuilder<'_>) -> WorldBuilder<'_> + Send + Sync + 'static,
    ) -> Self {
        Self { inputs: Some(Arc::new(inputs)), ..self }
    }

    /// The world with the newest edits, once it is built. Ask it for rays, rivers, villages and the rest, in
    /// [world positions](crate::FloatingOrigin::to_world).
    ///
    /// Near a viewer or a collider its tiles are cached, and it answers at once. Elsewhere a query may have to make one,
    /// so clone the world into a task.
    pub fn world(&self) -> Option<&World> {
        self.world.as_ref()
    }

    /// Digs, raises, paints or fells. Probes and rays see it at once, and meshes and colliders once the few that it
    /// changes are built again.
    ///
    /// # Errors
    ///
    /// If there is no world yet, and as for [`World::apply`].
    pub fn apply(&mut self, stroke: &Stroke<3>) -> Result<Change, Error> {
        let world = self.built()?;
        let mut edits = world.edits().clone();
        let change = world.apply(&mut edits, stroke)?;
        self.set_edits(&edits)?;
        Ok(change)
    }

    /// Replaces the edits: with an earlier clone of [`World::edits`] to undo, or with [a save](World::read_edits).
    ///
    /// # Errors
    ///
    /// If there is no world yet, or they are for a world of another shape.
    pub fn set_edits(&mut self, edits: &Edits) -> Result<(), Error> {
        self.world = Some(self.built()?.with_edits(edits)?);
        self.version.edits += 1;
        // The colliders' system runs in every app, and clears this.
        self.are_colliders_pending = true;
        Ok(())
    }

    /// Whether there is a world, and every mesh and collider that was wanted in the last frame is there, with the newest
    /// edits. A loading screen can wait for this.
    pub fn is_settled(&self) -> bool {
        self.world.is_some()
            && self.building.is_none()
            && !self.are_patches_pending
            && !self.are_colliders_pending
    }

    /// The last fault since the world was built, such as a recipe's that kept a new one from being. It is logged too.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// Logs a fault, unless it is the last one again.
    pub(crate) fn report(&mut self, error: &Error) {
        let error = error.to_string();
        if self.error.as_ref() != Some(&error) {
            error!("{error}");
            self.error = Some(error);
        }
    }

    fn built(&self) -> Result<&World, Error> {
        self.world().ok_or_else(|| Error::invalid("terrain", "not built yet", "one with a world"))
    }

    /// Cancels any build that is under way.
    fn start_building(&mut self, recipe: Arc<Recipe>) {
        self.attempted = Some(recipe.clone());
        let inputs = self.inputs.clone();
        self.building = Some(Work::start(move |cx| match inputs {
            Some(inputs) => inputs(World::builder(&recipe)).build_with(cx),
            None => World::builder(&recipe).build_with(cx),
        }));
    }

    /// Takes up a new world, with the old one's edits if they fit it.
    fn accept(&mut self, mut world: World) {
        static LAST_WORLD: AtomicU64 = AtomicU64::new(0);
        world.warnings().iter().for_each(|warning| warn!("{warning}"));
        if let Some(edits) = self.world().map(World::edits).filter(|edits| !edits.is_empty()) {
            match world.with_edits(edits) {
                Ok(edited) => world = edited,
                Err(error) => {
                    warn!("the edits do not fit the new recipe, and are dropped: {error}")
                }
            }
        }
        (self.world, self.error) = (Some(world), None);
        self.version = Version { world: LAST_WORLD.fetch_add(1, Ordering::Relaxed) + 1, edits: 0 };
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { recipe, world, error, .. } = self;
        let mut fields = f.debug_struct("Terrain");
        fields.field("recipe", recipe).field("world", world).field("error", error);
        fields.finish_non_exhaustive()
    }
}

/// Starts a build for each recipe that is new, and takes in those that are done.
pub(crate) fn build(
    mut terrains: Query<(Entity, &mut Terrain)>,
    recipes: Res<Assets<RecipeAsset>>,
    mut failures: MessageReader<AssetLoadFailedEvent<RecipeAsset>>,
    mut built: MessageWriter<WorldBuilt>,
) {
    // The asset server has logged these.
    for failure in failures.read() {
        for (_, mut terrain) in &mut terrains {
            if terrain.recipe.id() == failure.id {
                terrain.error = Some(failure.error.to_string());
            }
        }
    }
    for (entity, mut terrain) in &mut terrains {
        if let Some(RecipeAsset(recipe)) = recipes.get(&terrain.recipe)
            && !terrain.attempted.as_ref().is_some_and(|last| Arc::ptr_eq(last, recipe))
        {
            terrain.start_building(recipe.clone());
        }
        let building = terrain.bypass_change_detection().building.as_mut();
        let Some(result) = building.and_then(Work::result) else { continue };
        terrain.building = None;
        match result {
            Ok(world) => {
                terrain.accept(world);
                built.write(WorldBuilt { terrain: entity });
            }
            Err(error) => terrain.report(&error),
        }
    }
}
