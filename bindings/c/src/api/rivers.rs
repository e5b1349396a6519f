//! Rivers.

use super::chunks::cuesta_chunk;
use super::library::cuesta_status;
use super::places::{cuesta_region, read_region};
use super::worlds::cuesta_world;
use crate::boundary::{ArrayOut, Failure, Handle, In, Out, call};
use cuesta::erosion::{Mouth, River};

/// Where a river ends.
#[repr(C)]
pub enum cuesta_mouth {
    /// It leaves the region or the map.
    CUESTA_MOUTH_BORDER = 0,
    CUESTA_MOUTH_RIVER = 1,
    CUESTA_MOUTH_LAKE = 2,
    CUESTA_MOUTH_SEA = 3,
}

/// A river, or the part of one that crosses a region, from upstream to downstream. A planet's lie on its map.
#[repr(C)]
pub struct cuesta_river {
    /// For each point: `[x, y, z]`, where `y` is the water's surface.
    pub points: *const f64,
    /// For each point: metres.
    pub widths: *const f32,
    /// For each point: cubic metres a second.
    pub discharges: *const f32,
    pub point_count: usize,
    /// A `cuesta_mouth`.
    pub mouth: u32,
    /// If that is a river, its place in the same list.
    pub joins: u32,
}

pub(super) fn give_rivers(out: ArrayOut<cuesta_river>, rivers: Vec<River>) -> Result<(), Failure> {
    use cuesta_mouth::*;
    let describe = |river: &River| {
        let (mouth, joins) = match river.mouth() {
            Mouth::River(index) => (CUESTA_MOUTH_RIVER, index as u32),
            Mouth::Lake(_) => (CUESTA_MOUTH_LAKE, 0),
            Mouth::Sea => (CUESTA_MOUTH_SEA, 0),
            _ => (CUESTA_MOUTH_BORDER, 0),
        };
        cuesta_river {
            points: river.points().as_ptr().cast(),
            widths: river.widths().as_ptr(),
            discharges: river.discharges().as_ptr(),
            point_count: river.points().len(),
            mouth: mouth as u32,
            joins,
        }
    };
    out.give(&rivers.iter().map(describe).collect::<Vec<_>>(), rivers)
}

/// Lists the parts of rivers that cross `region`. They join those of neighbours of the same spacing exactly. A coarse region
/// leaves out small rivers.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_rivers_in(
    world: Handle<cuesta_world>,
    region: In<cuesta_region>,
    rivers: Out<*mut cuesta_river>,
    river_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let out = ArrayOut::new("rivers", rivers, river_size, count)?;
        give_rivers(out, world.get("world")?.0.rivers_in(read_region(region)?)?)
    })
}

/// Lists those that cross a chunk.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_chunk_rivers(
    chunk: Handle<cuesta_chunk>,
    rivers: Out<*mut cuesta_river>,
    river_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let out = ArrayOut::new("rivers", rivers, river_size, count)?;
        give_rivers(out, chunk.get("chunk")?.chunk().rivers().to_vec())
    })
}
