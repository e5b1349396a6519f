//! Regions, nodes and seams, to and from JavaScript.

use crate::argument::{Argument, check_size};
use crate::fault::Result;
use crate::record::{list, record};
use cuesta::heightfield::Region;
use cuesta::lod::NodeId;
use cuesta::noise::Seams;
use wasm_bindgen::prelude::*;

/// Chosen: the heights of such a map take 256 MiB.
pub(crate) const MAX_SAMPLES: usize = 8193 * 8193;

#[wasm_bindgen(js_name = chunkRegion)]
pub fn chunk_region(index: JsValue, cells: JsValue, spacing: JsValue) -> Result<JsValue> {
    let index = Argument::new("index", index).array(Argument::whole)?;
    let cells = Argument::new("cells", cells).whole()?;
    Ok(write_region(Region::chunk(index, cells, Argument::new("spacing", spacing).number()?)?))
}

/// A region of at most `most` samples.
pub(crate) fn read_region(region: JsValue, most: usize) -> Result<Region> {
    let [origin, size, spacing] =
        Argument::new("region", region).fields(["origin", "size", "spacing"])?;
    let region = region_of(&origin, &size, &spacing)?;
    check_size("region", region.size().iter().product(), most)?;
    Ok(region)
}

pub(crate) fn region_of(origin: &Argument, size: &Argument, spacing: &Argument) -> Result<Region> {
    let origin = origin.optional(|origin| origin.array(Argument::whole))?.unwrap_or_default();
    Ok(Region::oblong(origin, size.array(Argument::whole)?, spacing.pair()?)?)
}

pub(crate) fn write_region(region: Region) -> JsValue {
    record! {
        origin: list(region.origin().map(|index| index as f64)),
        size: list(region.size()),
        spacing: list(region.spacing()),
    }
}

pub(crate) fn read_node(node: JsValue) -> Result<NodeId> {
    let [face, level, index] = Argument::new("node", node).fields(["face", "level", "index"])?;
    let [x, z] = index.array(Argument::whole)?;
    let face = face.optional(Argument::whole::<u8>)?.map_or(-1, i64::from);
    Ok(NodeId::from_numbers([face, level.whole()?, x, z])?)
}

/// Where sites and roads are asked for.
pub(crate) enum Area {
    Region(Region),
    Node(NodeId),
}

pub(crate) fn read_area(area: JsValue) -> Result<Area> {
    match Argument::new("area", area.clone()).get("level")?.is_absent() {
        true => read_region(area, usize::MAX).map(Area::Region),
        false => read_node(area).map(Area::Node),
    }
}

pub(crate) fn write_node(node: NodeId) -> JsValue {
    let [face, level, x, z] = node.to_numbers().map(|number| number as f64);
    record! { face: (face >= 0.0).then_some(face), level: level, index: list([x, z]) }
}

/// The mask of coarser neighbours is the low byte, and that of finer ones the high byte.
pub(crate) fn read_seams(seams: &Argument) -> Result<Seams> {
    let [coarser, finer] = seams.whole::<u16>()?.to_le_bytes();
    Ok(Seams::new(coarser, finer))
}

pub(crate) fn write_seams(seams: Seams) -> u16 {
    u16::from_le_bytes([seams.coarser(), seams.finer()])
}
