//! A recipe as an asset.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AsyncReadExt, LoadContext};
use bevy::prelude::*;
use cuesta::{Error, Recipe};
use std::sync::Arc;

/// A checked recipe. `AssetServer::load` reads one from a TOML file, and `AssetServer::add` takes one made in code.
///
/// With Bevy's feature `file_watcher`, saving the file builds its [`Terrain`](crate::Terrain) again. A file with a fault
/// is logged with its line, and the old world stays.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct RecipeAsset(pub(crate) Arc<Recipe>);

impl RecipeAsset {
    /// A built-in recipe.
    ///
    /// # Errors
    ///
    /// If no preset has that name.
    pub fn preset(name: &str) -> Result<Self, Error> {
        Recipe::preset(name).map(Self::from)
    }

    /// The recipe.
    pub fn recipe(&self) -> &Recipe {
        &self.0
    }
}

impl From<Recipe> for RecipeAsset {
    fn from(recipe: Recipe) -> Self {
        Self(Arc::new(recipe))
    }
}

#[derive(Default, TypePath)]
pub(crate) struct RecipeLoader;

impl AssetLoader for RecipeLoader {
    type Asset = RecipeAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _settings: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<RecipeAsset> {
        // One byte past the limit is enough for the library to refuse it.
        let mut bytes = Vec::new();
        reader.take(Recipe::MAX_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        let file = context.path().to_string();
        Ok(Recipe::from_toml(&file, &String::from_utf8_lossy(&bytes))?.into())
    }

    /// A load that names the type takes any extension, so a game's other TOML files are left to their own loaders.
    fn extensions(&self) -> &[&str] {
        &["cuesta.toml"]
    }
}
