//! A recipe as JavaScript gives it: a preset or a text, with overrides, a seed and heightmaps.

use crate::argument::{Argument, check_size};
use crate::fault::{Fault, Result};
use crate::places::{MAX_SAMPLES, region_of};
use crate::record::{list, record};
use cuesta::erosion::Cache;
use cuesta::heightfield::{Context, GridRef, Heightmap};
use cuesta::{Draft, Error, Preset, Recipe, Seed, World, WorldBuilder};
use js_sys::Float32Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn presets() -> JsValue {
    list(Preset::all().iter().map(|preset| {
        record! { name: preset.name(), summary: preset.summary(), text: preset.text() }
    }))
}

#[wasm_bindgen(js_name = checkRecipe)]
pub fn check_recipe(recipe: JsValue) -> Result<JsValue> {
    let Checked { recipe, seed, .. } = Checked::read(recipe)?;
    Ok(record! { seed: seed.value(), inputs: list(recipe.inputs()) })
}

/// A recipe that has passed the library's checks. Its heightmaps are read only when its world is built.
pub(crate) struct Checked {
    recipe: Recipe,
    text: String,
    pub(crate) seed: Seed,
    inputs: Argument,
}

impl Checked {
    pub(crate) fn read(recipe: JsValue) -> Result<Self> {
        let recipe = Argument::new("recipe", recipe);
        let [preset, text, name, set, seed, inputs] =
            recipe.fields(["preset", "text", "name", "set", "seed", "inputs"])?;
        let (usual_name, text) =
            match (preset.optional(Argument::text)?, text.optional(Argument::text)?) {
                (Some(preset), None) => {
                    Preset::named(&preset).map(|preset| (preset.name(), preset.text().into()))?
                }
                (None, Some(text)) => ("recipe", text),
                _ => return Err(recipe.expected("either a `preset` or a `text`")),
            };
        let name = name.optional(Argument::text)?.unwrap_or(usual_name.into());
        let located = |error: Error| Fault::in_text(&error, &text);
        let mut draft = Draft::from_toml(&name, &text).map_err(located)?;
        for path in set.keys()? {
            draft = draft.set(&path, &set.get(&path)?.toml()?).map_err(located)?;
        }
        let recipe = draft.build().map_err(located)?;
        let seed = seed.optional(Argument::word)?.map_or(recipe.seed(), Seed::new);
        Ok(Self { recipe, text, seed, inputs })
    }

    pub(crate) fn build(&self, cache_bytes: Option<usize>, cx: &mut Context<'_>) -> Result<World> {
        let mut builder = World::builder(&self.recipe).seed(self.seed);
        if let Some(bytes) = cache_bytes {
            builder = builder.cache(&Cache::new(bytes));
        }
        for name in self.inputs.keys()? {
            builder = with_heightmap(builder, &name, &self.inputs.get(&name)?)?;
        }
        builder.build_with(cx).map_err(|error| Fault::in_text(&error, &self.text))
    }
}

fn with_heightmap<'a>(
    builder: WorldBuilder<'a>,
    name: &str,
    input: &Argument,
) -> Result<WorldBuilder<'a>> {
    let [heights, origin, size, spacing, north_west, degrees] =
        input.fields(["heights", "origin", "size", "spacing", "northWest", "degrees"])?;
    let heights: &Float32Array = heights.instance("a Float32Array")?;
    check_size(name, heights.length() as usize, MAX_SAMPLES)?;
    let heights = heights.to_vec();
    let grid = GridRef::new(&heights, size.array(Argument::whole)?)?;
    if !degrees.is_absent() {
        if !(spacing.is_absent() && origin.is_absent()) {
            return Err(input.expected("`degrees`, or `spacing` and `origin`, but not both"));
        }
        return Ok(builder.geographic_heightmap(name, grid, north_west.point()?, degrees.pair()?));
    }
    let map = Heightmap::new(region_of(&origin, &size, &spacing)?, grid)?;
    Ok(match north_west.optional(Argument::point::<2>)? {
        Some(corner) => builder.heightmap_at(name, &map, corner),
        None => builder.heightmap(name, &map),
    })
}
