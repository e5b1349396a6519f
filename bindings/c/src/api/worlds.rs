//! Worlds and their heights.

use super::context::{cuesta_context, within};
use super::library::cuesta_status;
use super::places::{cuesta_region, read_region, sample_count};
use super::recipes::cuesta_recipe;
use crate::boundary::{ArrayOut, Failure, Handle, In, Out, Strings, call, give_text, lock};
use cuesta::heightfield::{Context, GridMut, Region};
use cuesta::{Biome, Error, Kind, World};
use std::ffi::c_char;

/// An endless terrain, a bounded map or a planet. It never changes.
pub struct cuesta_world(pub(super) World);

/// A world's sizes.
#[repr(C)]
pub struct cuesta_world_info {
    /// The part that the recipe shows by default.
    pub region: cuesta_region,
    /// A planet's radius at height zero, or 0 for a plane.
    pub radius: f64,
    /// The metres between the vertices of the quadtree's deepest level. Each level above doubles it.
    pub spacing: f64,
    /// The greatest radius of a stroke.
    pub largest_stroke: f64,
    /// The lowest and highest heights that the recipe declares. Heights are not clipped to them.
    pub height_range: [f32; 2],
    /// Minus infinity if there is no sea.
    pub sea_level: f32,
    /// The cells along the side of a patch.
    pub cells: u32,
    /// The quadtree's deepest level.
    pub depth: u32,
    pub biome_count: u32,
}

/// One of a world's biomes.
#[repr(C)]
pub struct cuesta_biome {
    pub name: *const c_char,
    /// A typical colour, for a map or its legend.
    pub colour: [f32; 3],
    /// Its place in the list.
    pub index: u32,
}

/// A kind of plant or rock. Map its name to your own model.
#[repr(C)]
pub struct cuesta_kind {
    pub name: *const c_char,
    pub colour: [f32; 3],
    /// Its place in the list.
    pub index: u32,
    /// At a scale of 1.
    pub height: f32,
    /// The radius of an upright cylinder to collide with, at a scale of 1. It is 0 for what can be walked through.
    pub trunk_radius: f32,
}

pub(super) fn check_footprint(footprint: f64) -> Result<f64, Error> {
    Error::check("footprint", footprint, 0.0..=1e12)
}

/// Checks a recipe and builds its world. A bounded map is eroded now, which may take seconds.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_new(
    recipe: Handle<cuesta_recipe>,
    context: Handle<cuesta_context>,
    world: Out<Handle<cuesta_world>>,
) -> cuesta_status {
    call(|| {
        let out = world.slot("world")?;
        let ingredients = lock(&recipe.get("recipe")?.0)?.clone();
        out.set(Handle::new(cuesta_world(within(context, |cx| ingredients.build(cx))?)))
    })
}

/// The same world as seen with samples `footprint` metres apart: detail too fine to show is faded out, and costs nothing.
/// Pieces fit together only if they have the same footprint. A new world's is 0, which is full detail.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_with_footprint(
    world: Handle<cuesta_world>,
    footprint: f64,
    faded: Out<Handle<cuesta_world>>,
) -> cuesta_status {
    call(|| {
        let (out, world) = (faded.slot("faded")?, &world.get("world")?.0);
        out.set(Handle::new(cuesta_world(world.with_footprint(check_footprint(footprint)?))))
    })
}

/// Gives a world's sizes.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_describe(
    world: Handle<cuesta_world>,
    info: Out<cuesta_world_info>,
    info_size: usize,
) -> cuesta_status {
    call(|| {
        let (out, world) = (info.sized("info", info_size)?, &world.get("world")?.0);
        let tree = world.tree();
        out.set(cuesta_world_info {
            region: world.region().into(),
            radius: world.radius().unwrap_or(0.0),
            spacing: tree.spacing(tree.depth()),
            largest_stroke: world.edits().largest_radius(),
            height_range: [world.height_range().min(), world.height_range().max()],
            sea_level: world.sea_level().unwrap_or(f32::NEG_INFINITY),
            cells: tree.cells(),
            depth: tree.depth(),
            biome_count: world.biomes().len() as u32,
        })
    })
}

/// Gives sentences for the recipe's author, on what this world does that they may not expect. Each is followed by a newline.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_warnings(
    world: Handle<cuesta_world>,
    warnings: Out<*mut c_char>,
) -> cuesta_status {
    call(|| {
        give_text("warnings", warnings, || {
            Ok(world.get("world")?.0.warnings().iter().flat_map(|line| [line, "\n"]).collect())
        })
    })
}

/// Lists the biomes, in the order that weights and paint use.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_biomes(
    world: Handle<cuesta_world>,
    biomes: Out<*mut cuesta_biome>,
    biome_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let (out, mut strings) =
            (ArrayOut::new("biomes", biomes, biome_size, count)?, Strings::default());
        let world = &world.get("world")?.0;
        let describe = |(biome, index): (&Biome, u32)| cuesta_biome {
            name: strings.add(biome.name()),
            colour: biome.colour(),
            index,
        };
        out.give(&world.biomes().iter().zip(0..).map(describe).collect::<Vec<_>>(), strings)
    })
}

/// Lists the kinds of plant, in the order that a plant's `kind` uses.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_kinds(
    world: Handle<cuesta_world>,
    kinds: Out<*mut cuesta_kind>,
    kind_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let (out, mut strings) =
            (ArrayOut::new("kinds", kinds, kind_size, count)?, Strings::default());
        let world = &world.get("world")?.0;
        let describe = |(kind, index): (&Kind, u32)| cuesta_kind {
            name: strings.add(kind.name()),
            colour: kind.colour(),
            index,
            height: kind.height(),
            trunk_radius: kind.trunk_radius(),
        };
        out.give(&world.kinds().iter().zip(0..).map(describe).collect::<Vec<_>>(), strings)
    })
}

/// Writes the height at each sample of `region`. With endless rivers, a spacing of 4 m or more is a footprint too, and the
/// heights may lie metres from the true ground.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_heights(
    world: Handle<cuesta_world>,
    region: In<cuesta_region>,
    context: Handle<cuesta_context>,
    heights: Out<f32>,
    capacity: usize,
) -> cuesta_status {
    call(|| fill(World::heights, world, region, context, heights, capacity))
}

/// The same at full detail, whatever the spacing and the footprint, for a physics engine. It may cost by the area.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_true_heights(
    world: Handle<cuesta_world>,
    region: In<cuesta_region>,
    context: Handle<cuesta_context>,
    heights: Out<f32>,
    capacity: usize,
) -> cuesta_status {
    call(|| fill(World::true_heights, world, region, context, heights, capacity))
}

/// Writes the height at each of `count` positions, which are pairs of `[x, z]`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_heights_at(
    world: Handle<cuesta_world>,
    positions: In<f64>,
    count: usize,
    mut heights: Out<f32>,
    capacity: usize,
) -> cuesta_status {
    call(|| {
        let (world, positions) = (&world.get("world")?.0, positions.points("positions", count)?);
        world.heights_at(positions, heights.buffer("heights", capacity, count)?);
        Ok(())
    })
}

fn fill(
    method: fn(&World, Region, GridMut<'_>, &mut Context<'_>) -> Result<(), Error>,
    world: Handle<cuesta_world>,
    region: In<cuesta_region>,
    context: Handle<cuesta_context>,
    mut heights: Out<f32>,
    capacity: usize,
) -> Result<(), Failure> {
    let (world, region) = (&world.get("world")?.0, read_region(region)?);
    let heights =
        GridMut::new(heights.buffer("heights", capacity, sample_count(region))?, region.size())?;
    within(context, |cx| method(world, region, heights, cx))
}
