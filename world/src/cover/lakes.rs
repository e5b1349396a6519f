//! The cover of `[lakes]`: zones of water, algae and shore that drift with time.

use super::coats::Coats;
use super::kind::{Biome, CoverKind, biomes};
use super::maps::Maps;
use crate::Error;
use crate::biome::{LakeZone, Lakes};
use crate::domain::{Places, Samples};
use crate::heightfield::Context;
use crate::noise::Batch;
use alloc::sync::Arc;
use alloc::vec::Vec;
use glam::Vec3;

pub(super) struct LakeCover {
    pub(super) lakes: Arc<Lakes>,
    /// The world's, in seconds.
    pub(super) time: f64,
}

impl CoverKind for LakeCover {
    fn biomes(&self) -> Vec<Biome> {
        biomes(LakeZone::ALL.iter().map(|zone| zone.name()), self.lakes.typical_colours())
    }

    fn moves(&self) -> bool {
        true
    }

    fn paint(
        &self,
        samples @ Samples { places, footprint, .. }: Samples<'_>,
        elapsed: f64,
        coats: &Coats,
        Maps { weights, colours, .. }: &mut Maps,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let time = self.time + elapsed;
        let wanted = Some(&mut colours[..]).filter(|colours| !colours.is_empty());
        match places {
            Places::Region(region) => {
                self.lakes.paint(region, footprint, time, weights, wanted, cx)
            }
            Places::Positions(list) => {
                let batch = Batch::points(list).with_footprint(footprint);
                self.lakes.paint_batch(batch, time, weights, wanted, cx)
            }
            Places::Points(_) => Err(Error::invalid("lakes", "given", "none on a planet")),
        }?;
        // The zones' colours do not come from their weights, so paint has its zone's typical one.
        cx.with_scratch(|scratch, _| {
            coats.apply(samples, weights, scratch, |at, through, paints| {
                let Some(colour) = colours.get_mut(at) else { return };
                let typical = |zone| self.lakes.typical_colours().nth(zone).unwrap_or_default();
                let paints = paints.map(|(zone, share)| Vec3::from(typical(zone)) * share);
                *colour = (Vec3::from(*colour) * through + paints.sum::<Vec3>()).into();
            })
        })
    }
}
