//! Edits.

use super::library::cuesta_status;
use super::places::{cuesta_node, cuesta_region, read_node, read_region};
use super::worlds::cuesta_world;
use crate::boundary::{ArrayOut, Failure, Handle, In, Out, call, choice, lock};
use cuesta::earthworks::{Stroke, Tool};
use cuesta::{Change, Edits, Error, World};
use std::sync::Mutex;

/// All that players have done to a world: heights, painted biomes and felled plants.
pub struct cuesta_edits(Mutex<Edits>);

/// Where two edited worlds differ. It never changes.
pub struct cuesta_changes {
    after: World,
    changes: Vec<Change>,
}

/// What a stroke does.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum cuesta_tool {
    /// Lifts the ground by up to `amount` metres.
    CUESTA_RAISE = 0,
    /// Digs by up to `amount` metres.
    CUESTA_LOWER = 1,
    /// Moves the ground towards the height `amount`.
    CUESTA_FLATTEN = 2,
    CUESTA_SMOOTH = 3,
    /// Paints the biome whose index is `target`.
    CUESTA_PAINT = 4,
    /// Fells the plant whose id is `target`, and whose position is `centre`.
    CUESTA_FELL = 5,
}

/// One touch of a round brush, or the felling of one plant.
#[repr(C)]
pub struct cuesta_stroke {
    /// A `cuesta_tool`.
    pub tool: u32,
    pub amount: f32,
    /// Any point above or below the ground, such as where a ray met it.
    pub centre: [f64; 3],
    pub radius: f64,
    pub target: u64,
    /// The brush's weight in the middle: from 0 to 1, and 1 by default.
    pub strength: f32,
    /// The share of the radius that has the whole strength: from 0 to 1, and 0.5 by default.
    pub hardness: f32,
}

impl Default for cuesta_stroke {
    fn default() -> Self {
        Self {
            tool: 0,
            amount: 0.0,
            centre: [0.0; 3],
            radius: 0.0,
            target: 0,
            strength: 1.0,
            hardness: 0.5,
        }
    }
}

impl cuesta_stroke {
    fn of(stroke: &Stroke<3>) -> Result<Self, Error> {
        use cuesta_tool::*;
        let (tool, amount, target) = match stroke.tool() {
            Tool::Raise(metres) if metres.is_sign_negative() => (CUESTA_LOWER, -metres, 0),
            Tool::Raise(metres) => (CUESTA_RAISE, metres, 0),
            Tool::Flatten(height) => (CUESTA_FLATTEN, height, 0),
            Tool::Smooth => (CUESTA_SMOOTH, 0.0, 0),
            Tool::Paint(biome) => (CUESTA_PAINT, 0.0, biome.into()),
            Tool::Fell(id) => (CUESTA_FELL, 0.0, id),
            other => {
                return Err(Error::invalid("tool", format_args!("{other:?}"), "a `cuesta_tool`"));
            }
        };
        let (centre, radius) = (stroke.centre(), stroke.radius());
        let [strength, hardness] = stroke.strength_and_hardness();
        Ok(Self { tool: tool as u32, amount, centre, radius, target, strength, hardness })
    }

    fn checked(&self) -> Result<Stroke<3>, Failure> {
        use cuesta_tool::*;
        let Self { amount, centre, radius, target, .. } = *self;
        let tools =
            [CUESTA_RAISE, CUESTA_LOWER, CUESTA_FLATTEN, CUESTA_SMOOTH, CUESTA_PAINT, CUESTA_FELL];
        let brush = match choice("tool", self.tool, &tools)? {
            CUESTA_RAISE => Stroke::raise(centre, radius, amount),
            CUESTA_LOWER => Stroke::lower(centre, radius, amount),
            CUESTA_FLATTEN => Stroke::flatten(centre, radius, amount),
            CUESTA_SMOOTH => Stroke::smooth(centre, radius),
            CUESTA_PAINT => {
                Stroke::paint(centre, radius, Error::check("target", target, 0..=255)? as u8)
            }
            CUESTA_FELL => return Ok(Stroke::fell(centre, target)),
        };
        Ok(brush.strength(self.strength).hardness(self.hardness))
    }
}

impl cuesta_edits {
    fn new(edits: Edits) -> Handle<Self> {
        Handle::new(Self(Mutex::new(edits)))
    }
}

/// The edits as they are now. A clone costs nothing.
pub(super) fn read_edits(edits: Handle<cuesta_edits>) -> Result<Edits, Failure> {
    Ok(lock(&edits.get("edits")?.0)?.clone())
}

/// Gives a copy of the edits that a world shows. A new world has none.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_edits(
    world: Handle<cuesta_world>,
    edits: Out<Handle<cuesta_edits>>,
) -> cuesta_status {
    call(|| edits.slot("edits")?.set(cuesta_edits::new(world.get("world")?.0.edits().clone())))
}

/// Gives a copy that later strokes leave alone. It costs nothing, so keep a list of them for undo.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_edits_clone(
    edits: Handle<cuesta_edits>,
    clone: Out<Handle<cuesta_edits>>,
) -> cuesta_status {
    call(|| clone.slot("clone")?.set(cuesta_edits::new(read_edits(edits)?)))
}

/// Gives the defaults. The tool, the centre and the radius are yours to set.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_stroke_defaults(
    stroke: Out<cuesta_stroke>,
    stroke_size: usize,
) -> cuesta_status {
    call(|| stroke.sized("stroke", stroke_size)?.set(Default::default()))
}

/// Adds a stroke to `edits`. No world shows it until `cuesta_world_with_edits` or `cuesta_streamer_set_edits`.
/// Players who apply the same strokes in the same order get the same bits.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_apply(
    world: Handle<cuesta_world>,
    edits: Handle<cuesta_edits>,
    stroke: In<cuesta_stroke>,
    stroke_size: usize,
) -> cuesta_status {
    call(|| {
        let stroke = stroke.sized("stroke", stroke_size)?.checked()?;
        world.get("world")?.0.apply(&mut *lock(&edits.get("edits")?.0)?, &stroke)?;
        Ok(())
    })
}

/// Gives a stroke as about 50 bytes, to send to other players. Its numbers are checked when it is applied.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_stroke_to_bytes(
    stroke: In<cuesta_stroke>,
    stroke_size: usize,
    bytes: Out<*mut u8>,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let out = ArrayOut::of_numbers("bytes", bytes, count)?;
        out.give(&stroke.sized("stroke", stroke_size)?.checked()?.to_bytes(), ())
    })
}

/// Reads such bytes. A server can then hold the stroke to its own rules, before it applies it. A dig comes back as
/// `CUESTA_LOWER`, and `amount` is never negative for that or `CUESTA_RAISE`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_stroke_from_bytes(
    bytes: In<u8>,
    count: usize,
    stroke: Out<cuesta_stroke>,
    stroke_size: usize,
) -> cuesta_status {
    call(|| {
        let out = stroke.sized("stroke", stroke_size)?;
        out.set(cuesta_stroke::of(&Stroke::from_bytes(bytes.slice("bytes", count)?)?)?)
    })
}

/// The same world with `edits`, as they are now, in place of its own. The two share their cache, so it costs little.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_with_edits(
    world: Handle<cuesta_world>,
    edits: Handle<cuesta_edits>,
    edited: Out<Handle<cuesta_world>>,
) -> cuesta_status {
    call(|| {
        let (out, world) = (edited.slot("edited")?, &world.get("world")?.0);
        out.set(Handle::new(cuesta_world(world.with_edits(&read_edits(edits)?)?)))
    })
}

/// Gives the edits as bytes, to save or to send. Every later release reads them.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_edits_to_bytes(
    edits: Handle<cuesta_edits>,
    bytes: Out<*mut u8>,
    count: Out<usize>,
) -> cuesta_status {
    call(|| ArrayOut::of_numbers("bytes", bytes, count)?.give(&read_edits(edits)?.to_bytes(), ()))
}

/// Reads such bytes. Bytes that were made to be wasteful can take 2,000 times their length in memory, so limit a stranger's.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_read_edits(
    world: Handle<cuesta_world>,
    bytes: In<u8>,
    count: usize,
    edits: Out<Handle<cuesta_edits>>,
) -> cuesta_status {
    call(|| {
        let (out, world) = (edits.slot("edits")?, &world.get("world")?.0);
        out.set(cuesta_edits::new(world.read_edits(bytes.slice("bytes", count)?)?))
    })
}

/// Finds where the edits of two worlds of one recipe differ: after strokes, an undo or a load. A streamer does this itself.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_changes_between(
    before: Handle<cuesta_world>,
    after: Handle<cuesta_world>,
    changes: Out<Handle<cuesta_changes>>,
) -> cuesta_status {
    call(|| {
        let out = changes.slot("changes")?;
        let (before, after) = (&before.get("before")?.0, after.get("after")?.0.clone());
        if before.radius() != after.radius() {
            Err(Error::invalid(
                "after",
                "a world of another shape",
                "one of the same recipe as `before`",
            ))?;
        }
        out.set(Handle::new(cuesta_changes {
            changes: after.edits().changes_since(before.edits()),
            after,
        }))
    })
}

/// Whether the chunk of `region` has to be built again.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_changes_in(
    changes: Handle<cuesta_changes>,
    region: In<cuesta_region>,
    is_changed: Out<u32>,
) -> cuesta_status {
    call(|| {
        let (out, region) = (is_changed.slot("is_changed")?, read_region(region)?);
        let cuesta_changes { after, changes } = &*changes.get("changes")?;
        out.set(changes.iter().any(|change| after.is_region_changed(region, change)).into())
    })
}

/// Whether the patch of `node` has to be built again.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_changes_on(
    changes: Handle<cuesta_changes>,
    node: In<cuesta_node>,
    is_changed: Out<u32>,
) -> cuesta_status {
    call(|| {
        let (out, node) = (is_changed.slot("is_changed")?, read_node(node)?);
        let cuesta_changes { after, changes } = &*changes.get("changes")?;
        out.set(changes.iter().any(|change| after.is_node_changed(node, change)).into())
    })
}
