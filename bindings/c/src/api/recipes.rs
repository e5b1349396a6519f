//! Recipes and their inputs.

use super::library::cuesta_status;
use super::places::{cuesta_region, sample_count};
use crate::boundary::{ArrayOut, Failure, Handle, In, Out, Strings, call, choice, give_text, lock};
use cuesta::erosion::Cache;
use cuesta::heightfield::{Context, Grid, Heightmap};
use cuesta::{Draft, Error, Preset, World};
use std::collections::BTreeMap;
use std::ffi::c_char;
use std::sync::{Arc, Mutex};

/// The description of a world, with its inputs. Its values are not checked until they are used, so changes that only make
/// sense together can be made one by one.
pub struct cuesta_recipe(pub(super) Mutex<Ingredients>);

/// A built-in recipe.
#[repr(C)]
pub struct cuesta_preset {
    pub name: *const c_char,
    /// One line on what it shows.
    pub summary: *const c_char,
    /// Its TOML, with comments.
    pub text: *const c_char,
}

/// Where a heightmap lies.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum cuesta_placement {
    /// On its region.
    CUESTA_ON_REGION = 0,
    /// With its first sample at the `[x, z]` of `north_west`, in metres.
    CUESTA_AT_METRES = 1,
    /// On a planet, with its first sample at the `[longitude, latitude]` of `north_west`. The region's spacing is in degrees.
    CUESTA_AT_DEGREES = 2,
}

/// Your own heights, for a layer of kind `input`. Start from zeros.
#[repr(C)]
#[derive(Default)]
pub struct cuesta_heightmap {
    pub region: cuesta_region,
    /// A value for each sample of the region.
    pub heights: In<f32>,
    /// The length of `heights`.
    pub count: usize,
    /// It counts if the layer is `georeferenced`, which is the default from version 2 of recipes on.
    pub north_west: [f64; 2],
    /// A `cuesta_placement`.
    pub placement: u32,
    /// Leave it zero.
    pub reserved: u32,
}

/// All that a world is built from.
#[derive(Clone)]
pub(super) struct Ingredients {
    draft: Draft,
    inputs: BTreeMap<String, Arc<Input>>,
    cache_bytes: Option<usize>,
}

struct Input {
    map: Heightmap,
    placement: cuesta_placement,
    north_west: [f64; 2],
}

impl Ingredients {
    pub(super) fn build(self, cx: &mut Context<'_>) -> Result<World, Error> {
        let recipe = self.draft.build()?;
        let mut builder = World::builder(&recipe);
        if let Some(bytes) = self.cache_bytes {
            builder = builder.cache(&Cache::new(bytes));
        }
        for (name, input) in &self.inputs {
            let Input { map, placement, north_west } = &**input;
            builder = match placement {
                cuesta_placement::CUESTA_ON_REGION => builder.heightmap(name, map),
                cuesta_placement::CUESTA_AT_METRES => builder.heightmap_at(name, map, *north_west),
                cuesta_placement::CUESTA_AT_DEGREES => builder.geographic_heightmap(
                    name,
                    map.heights(),
                    *north_west,
                    map.region().spacing(),
                ),
            };
        }
        builder.build_with(cx)
    }
}

fn new_recipe(draft: Draft) -> Handle<cuesta_recipe> {
    Handle::new(cuesta_recipe(Mutex::new(Ingredients {
        draft,
        inputs: BTreeMap::new(),
        cache_bytes: None,
    })))
}

fn checked(recipe: Handle<cuesta_recipe>) -> Result<cuesta::Recipe, Failure> {
    let draft = lock(&recipe.get("recipe")?.0)?.draft.clone();
    Ok(draft.build()?)
}

/// Lists the built-in recipes.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_presets(
    presets: Out<*mut cuesta_preset>,
    preset_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let (out, mut strings) =
            (ArrayOut::new("presets", presets, preset_size, count)?, Strings::default());
        let describe = |preset: &Preset| cuesta_preset {
            name: strings.add(preset.name()),
            summary: strings.add(preset.summary()),
            text: strings.add(preset.text()),
        };
        out.give(&Preset::all().iter().map(describe).collect::<Vec<_>>(), strings)
    })
}

/// Starts from the built-in recipe called `name`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_recipe_from_preset(
    name: In<c_char>,
    recipe: Out<Handle<cuesta_recipe>>,
) -> cuesta_status {
    call(|| recipe.slot("recipe")?.set(new_recipe(Preset::named(name.text("name")?)?.draft())))
}

/// Starts from TOML `text`. No file is opened: `file` is only what errors call the text.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_recipe_from_text(
    file: In<c_char>,
    text: In<c_char>,
    recipe: Out<Handle<cuesta_recipe>>,
) -> cuesta_status {
    call(|| {
        let out = recipe.slot("recipe")?;
        out.set(new_recipe(Draft::from_toml(file.text("file")?, text.text("text")?)?))
    })
}

/// Sets the key at a dotted `path`, such as "seed" or "layers.hills.octaves". `value` is TOML, and a bare word is text.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_recipe_set(
    recipe: Handle<cuesta_recipe>,
    path: In<c_char>,
    value: In<c_char>,
) -> cuesta_status {
    call(|| {
        let recipe = recipe.get("recipe")?;
        let draft = &mut lock(&recipe.0)?.draft;
        *draft = draft.clone().set(path.text("path")?, value.text("value")?)?;
        Ok(())
    })
}

/// Checks every value, as building a world does, but needs no input and erodes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_recipe_check(recipe: Handle<cuesta_recipe>) -> cuesta_status {
    call(|| checked(recipe).map(drop))
}

/// Checks the recipe, and gives the names of the inputs that it needs, each followed by a newline.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_recipe_inputs(
    recipe: Handle<cuesta_recipe>,
    names: Out<*mut c_char>,
) -> cuesta_status {
    call(|| {
        give_text("names", names, || {
            Ok(checked(recipe)?.inputs().iter().flat_map(|name| [name, "\n"]).collect())
        })
    })
}

/// Gives the input `name` a copy of a heightmap, in place of any earlier one.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_recipe_set_input(
    recipe: Handle<cuesta_recipe>,
    name: In<c_char>,
    heightmap: In<cuesta_heightmap>,
    heightmap_size: usize,
) -> cuesta_status {
    use cuesta_placement::*;
    call(|| {
        let (recipe, name) = (recipe.get("recipe")?, name.text("name")?);
        let given = heightmap.sized("heightmap", heightmap_size)?;
        Error::check("reserved", given.reserved, 0..=0)?;
        let placement = choice(
            "placement",
            given.placement,
            &[CUESTA_ON_REGION, CUESTA_AT_METRES, CUESTA_AT_DEGREES],
        )?;
        let region = given.region.checked()?;
        let heights = given.heights.first("heights", given.count, sample_count(region))?;
        let map = Heightmap::new(region, Grid::new(heights.to_vec(), region.size())?)?;
        let input = Input { map, placement, north_west: given.north_west };
        lock(&recipe.0)?.inputs.insert(name.into(), Arc::new(input));
        Ok(())
    })
}

/// Sets the most memory that each of its worlds keeps for tiles of rivers and erosion: 256 MiB by default. It changes nothing
/// but speed.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_recipe_set_cache(
    recipe: Handle<cuesta_recipe>,
    bytes: usize,
) -> cuesta_status {
    call(|| {
        lock(&recipe.get("recipe")?.0)?.cache_bytes = Some(bytes);
        Ok(())
    })
}
