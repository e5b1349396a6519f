//! Rays and probes.

use super::context::{cuesta_context, within};
use super::library::cuesta_status;
use super::worlds::cuesta_world;
use crate::boundary::{ArrayOut, Failure, Handle, In, Out, call};
use cuesta::heightfield::Context;
use cuesta::{Error, Ground, Probe, Probes, World};

/// A point of the true ground, which a coarse mesh only comes near.
#[repr(C)]
#[derive(Default)]
pub struct cuesta_ground {
    /// If this is 0, so is all else.
    pub is_found: u32,
    /// Whether it lies in a feature of kind `hole`, where there is nothing to stand on.
    pub is_hole: u32,
    pub position: [f64; 3],
    pub normal: [f32; 3],
    /// Metres above height zero.
    pub height: f32,
}

/// The ground, the biomes and the water above or below one point. It starts as a `cuesta_ground` does.
#[repr(C)]
#[derive(Default)]
pub struct cuesta_probe {
    pub is_found: u32,
    pub is_hole: u32,
    pub position: [f64; 3],
    pub normal: [f32; 3],
    pub height: f32,
    /// How coarse the answer is. It is the world's own footprint, unless the cache had only coarser ground.
    pub footprint: f64,
    /// Whether a river, a lake or the sea covers the ground.
    pub is_wet: u32,
    /// The height of that water's surface.
    pub water_surface: f32,
    /// The unit vector along which a river runs. It is zero elsewhere.
    pub current: [f32; 3],
    /// The current's metres a second.
    pub speed: f32,
    /// The biome that weighs most.
    pub biome: u32,
    pub biome_count: u32,
    /// A weight for each biome. They sum to 1.
    pub weights: *const f32,
}

impl From<Ground> for cuesta_ground {
    fn from(Ground { position, normal, height, is_hole, .. }: Ground) -> Self {
        Self { is_found: 1, is_hole: is_hole.into(), position, normal, height }
    }
}

impl From<Probe<'_>> for cuesta_probe {
    fn from(probe: Probe<'_>) -> Self {
        let cuesta_ground { is_found, is_hole, position, normal, height } = probe.ground.into();
        Self {
            is_found,
            is_hole,
            position,
            normal,
            height,
            footprint: probe.footprint,
            is_wet: probe.water_surface.is_some().into(),
            water_surface: probe.water_surface.unwrap_or(0.0),
            current: probe.current,
            speed: probe.speed,
            biome: probe.biome() as u32,
            biome_count: probe.weights.len() as u32,
            weights: probe.weights.as_ptr(),
        }
    }
}

/// Gives the ground straight below or above the `[x, y, z]` of `point`. On a planet, that is towards or away from its centre.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_ground(
    world: Handle<cuesta_world>,
    point: In<f64>,
    ground: Out<cuesta_ground>,
    ground_size: usize,
) -> cuesta_status {
    call(|| {
        let (out, world) = (ground.sized("ground", ground_size)?, &world.get("world")?.0);
        out.set(world.ground(point.points::<3>("point", 1)?[0])?.into())
    })
}

/// Gives the ground that a ray first meets within `range` metres. A miss is not an error. `origin` and `direction` are
/// `[x, y, z]`, and the direction may have any length. Rays pass through water and holes.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_cast(
    world: Handle<cuesta_world>,
    origin: In<f64>,
    direction: In<f64>,
    range: f64,
    ground: Out<cuesta_ground>,
    ground_size: usize,
) -> cuesta_status {
    call(|| {
        let (out, world) = (ground.sized("ground", ground_size)?, &world.get("world")?.0);
        let (origin, direction) =
            (origin.points::<3>("origin", 1)?[0], direction.points::<3>("direction", 1)?[0]);
        out.set(world.cast(origin, direction, range)?.map(Into::into).unwrap_or_default())
    })
}

/// Gives a probe for each of `count` points, which are triples of `[x, y, z]`. Where the cache lacks a tile, this makes it,
/// which can take a large part of a second.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_probe(
    world: Handle<cuesta_world>,
    points: In<f64>,
    count: usize,
    context: Handle<cuesta_context>,
    probes: Out<*mut cuesta_probe>,
    probe_size: usize,
) -> cuesta_status {
    call(|| {
        let out = ArrayOut::uncounted("probes", probes, probe_size)?;
        answer(World::probe, world, points.points("points", count)?, context, out)
    })
}

/// The same, but it never makes a tile or waits for one. Each point is answered from the finest ground that the cache has,
/// and is not found if that has none.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_try_probe(
    world: Handle<cuesta_world>,
    points: In<f64>,
    count: usize,
    context: Handle<cuesta_context>,
    probes: Out<*mut cuesta_probe>,
    probe_size: usize,
) -> cuesta_status {
    call(|| {
        let out = ArrayOut::uncounted("probes", probes, probe_size)?;
        answer(World::try_probe, world, points.points("points", count)?, context, out)
    })
}

/// Fills the cache for the square that reaches `radius` metres each way from `[x, z]`, so that queries there do not wait.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_prefetch(
    world: Handle<cuesta_world>,
    x: f64,
    z: f64,
    radius: f64,
    context: Handle<cuesta_context>,
) -> cuesta_status {
    call(|| {
        let world = &world.get("world")?.0;
        within(context, |cx| world.prefetch([x, z], radius, cx))
    })
}

fn answer(
    method: impl FnOnce(&World, &[[f64; 3]], &mut Probes, &mut Context<'_>) -> Result<(), Error>,
    world: Handle<cuesta_world>,
    points: &[[f64; 3]],
    context: Handle<cuesta_context>,
    out: ArrayOut<cuesta_probe>,
) -> Result<(), Failure> {
    let (world, mut probes) = (&world.get("world")?.0, Probes::new());
    within(context, |cx| method(world, points, &mut probes, cx))?;
    let items: Vec<_> =
        probes.iter().map(|probe| probe.map(Into::into).unwrap_or_default()).collect();
    out.give(&items, probes)
}
