//! What a tile shows of a world's roads and sites. The world shapes the ground for them and lists them, and
//! leaves their surfaces, bridges and houses to a game.

mod bridges;
mod houses;
mod solids;
mod surface;
mod verges;

pub(crate) use solids::BuildingVertex;
pub(crate) use surface::road_layout;
pub(super) use verges::unpaint_roads;

use super::floor::locate;
use crate::gpu::upload;
use anyhow::Result;
use bridges::Deck;
use cuesta::lod::NodeId;
use cuesta::{PatchBuffers, Road, World};
use glam::DVec3;
use solids::Solids;
use std::collections::BTreeSet;
use surface::{Segment, upload_roads};

/// Metres. A tile with wider cells is too far away to show a road, and each of its pixels would try much of one.
const WIDEST_CELL: f64 = 32.0;
/// The pieces at each end of a bridge that are drawn on the ground too, since a bank may rise through the deck.
const APPROACH: usize = 4;

#[derive(Default)]
pub(crate) struct Roadworks {
    /// The roads that cross the tile, if any do.
    pub(crate) surface: Option<wgpu::BindGroup>,
    /// The vertices of the bridges and villages whose middles it holds, and their number. Each is whole, so it
    /// may reach far beyond the tile.
    pub(crate) buildings: Option<(wgpu::Buffer, u32)>,
    pub(super) decks: Vec<Deck>,
}

impl Roadworks {
    /// With no `device` it is not to be drawn, and has only its decks to walk on.
    pub(super) fn new(
        device: Option<&wgpu::Device>,
        world: &World,
        id: NodeId,
        patch: &PatchBuffers,
    ) -> Result<Self> {
        let holds =
            |at: DVec3| locate(world.tree(), at, id.level()).is_some_and(|(node, _)| node == id);
        let (segments, mut decks) = take_apart(&roads_shown(world, id)?);
        decks.retain(|deck| holds(deck.middle()));
        let Some(device) = device else { return Ok(Self { decks, ..Self::default() }) };

        let origin = DVec3::from(patch.origin());
        let (mut solids, level) = (Solids::new(origin), world.at_level(id.level()));
        decks.iter().for_each(|deck| deck.build(&level, &mut solids));
        for site in world.sites_on(id)? {
            let centre = DVec3::from(site.position_in_space());
            if holds(centre) {
                houses::build(
                    site.id(),
                    (centre, site.radius()),
                    up_at(world, centre),
                    &segments,
                    &mut solids,
                );
            }
        }
        let buildings = match solids.vertices.len() as u32 {
            0 => None,
            count => Some((upload(device, wgpu::BufferUsages::VERTEX, &solids.vertices)?, count)),
        };
        let surface = if segments.is_empty() {
            None
        } else {
            upload_roads(device, world, id, patch, &segments)?
        };
        Ok(Self { surface, buildings, decks })
    }
}

fn roads_shown(world: &World, id: NodeId) -> Result<Vec<Road>> {
    let is_near = world.tree().spacing(id.level()) <= WIDEST_CELL;
    Ok(if is_near { world.roads_on(id)? } else { Vec::new() })
}

/// The pieces that lie on the ground, and the bridges. Roads that have merged give each only once.
fn take_apart(roads: &[Road]) -> (Vec<Segment>, Vec<Deck>) {
    let (mut segments, mut decks, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut is_new = |ends: [[f64; 3]; 2]| {
        let [a, b] = ends.map(|end| end.map(f64::to_bits));
        seen.insert([a.min(b), a.max(b)])
    };
    for road in roads {
        let (points, width) = (road.points_in_space(), road.width());
        for &[first, last] in road.bridges() {
            if is_new([points[first], points[last]]) {
                decks.push(Deck {
                    points: points[first..=last].iter().map(|&at| at.into()).collect(),
                    width,
                });
            }
        }
        for (at, ends) in points.windows(2).enumerate() {
            let is_bridged = road.bridges().iter().any(|&[first, last]| {
                (first + APPROACH..last.saturating_sub(APPROACH)).contains(&at)
            });
            if !is_bridged && is_new([ends[0], ends[1]]) {
                segments.push(Segment { ends: [ends[0].into(), ends[1].into()], width });
            }
        }
    }
    (segments, decks)
}

pub(super) fn up_at(world: &World, at: DVec3) -> DVec3 {
    world.radius().map_or(DVec3::Y, |_| at.normalize())
}
