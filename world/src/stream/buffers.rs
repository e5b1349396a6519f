//! A patch as arrays for a graphics card, with a morph target for each.

use crate::Error;
use crate::chunk::{Chunk, ChunkParams};
use crate::cover::Maps;
use crate::heightfield::{Context, Region};
use crate::lod::NodeId;
use crate::mesh::PatchParams;
use crate::noise::math::{max, min};
use crate::noise::{Interval, Seams};
use crate::world::World;
use alloc::vec::Vec;
use glam::{DVec3, Vec3};

/// Metres. Plants cost by the area, so a patch with wider cells has none, however tall. Chosen.
const WIDEST_PLANTED_CELL: f64 = 32.0;

/// How every streamed patch is meshed.
pub(super) fn patch_params() -> PatchParams {
    PatchParams::default().morph(true)
}

/// A patch, with each attribute of its vertices as a plain array. See the [`Streamer`](crate::Streamer)'s example.
///
/// Most come as a pair: the vertices' own values, and their morph targets, which are the parent's. Blend the two over
/// the leaf's [range](crate::lod::Leaf::morph_range), and levels change without a pop. The first alone has no crack
/// either. The first vertices are the samples of the chunk's maps, in order.
///
/// Building into the same one again reuses its memory.
#[derive(Clone, Debug, Default)]
pub struct PatchBuffers {
    chunk: Chunk,
    colours: [Vec<[f32; 3]>; 2],
    depths: [Vec<f32>; 2],
    currents: Vec<[f32; 2]>,
    /// The signed depth at each sample of its own maps, and of its parent's.
    sample_depths: [Vec<[f32; 1]>; 2],
    heights: Option<Interval>,
    is_on_planet: bool,
}

impl PatchBuffers {
    /// An empty patch.
    pub fn new() -> Self {
        Self::default()
    }

    /// A rule for [`ChunkParams::shortest_plant`]: a kind grows on the levels whose cells are no wider than it is tall,
    /// so grass ends near the camera and trees far off. The deepest level has every kind.
    pub fn shortest_plant(world: &World, level: u32) -> f32 {
        match world.tree().spacing(level) {
            spacing if spacing > WIDEST_PLANTED_CELL || !world.is_planted_at(spacing) => {
                f32::INFINITY
            }
            _ if level == world.tree().depth() => 0.0,
            spacing => spacing as f32,
        }
    }

    /// Replaces this with the patch of `node`. `params` chooses its plants. Its mesh always morphs, and has no skirt.
    ///
    /// # Errors
    ///
    /// As for [`World::patch`].
    pub fn build(
        &mut self,
        world: &World,
        node: NodeId,
        params: ChunkParams,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        world.patch(node, params.patch(patch_params()), &mut self.chunk, cx)?;
        let (mesh, own) = (self.chunk.mesh(), self.chunk.maps());
        let parent = self.chunk.parent_maps().unwrap_or(own);
        let (cells, spacing) = (world.tree().cells(), world.tree().spacing(node.level()));
        for ((step, maps), depths) in
            [(1, own), (2, parent)].into_iter().zip(&mut self.sample_depths)
        {
            let region = Region::chunk([0, 0], cells / step, spacing * f64::from(step))?;
            depths.clear();
            depths.extend(world.signed_depths(region, maps)?.map(|depth| [depth]));
        }

        let [own_depths, parent_depths] = &self.sample_depths;
        let depths = mesh.morph_values(own_depths, parent_depths)?;
        unzip(depths.map(|pair| pair.map(|[depth]| depth)), &mut self.depths);
        unzip(mesh.morph_values(own.colours(), parent.colours())?, &mut self.colours);
        self.currents.clear();
        self.currents
            .extend(mesh.morph_values(own.currents(), parent.currents())?.map(|[own, _]| own));

        let [(low, high), (parent_low, parent_high)] =
            [extent(own, own_depths), extent(parent, parent_depths)];
        self.heights = Some(Interval::new(min(low, parent_low), max(high, parent_high)));
        self.is_on_planet = world.radius().is_some();
        Ok(())
    }

    /// Its maps, mesh, plants and rivers.
    pub fn chunk(&self) -> &Chunk {
        &self.chunk
    }

    /// Where the positions are measured from. Subtract the camera from it in `f64`.
    pub fn origin(&self) -> [f64; 3] {
        self.chunk.mesh().origin()
    }

    /// From its lowest ground to its highest ground or water, since either may be in the picture.
    pub fn height_range(&self) -> Interval {
        self.heights.unwrap_or(Interval::UNBOUNDED)
    }

    /// The ground's positions, from the origin.
    pub fn positions(&self) -> [&[[f32; 3]]; 2] {
        [self.chunk.mesh().positions(), self.chunk.mesh().morph_positions()]
    }

    /// The ground's unit normals.
    pub fn normals(&self) -> [&[[f32; 3]]; 2] {
        [self.chunk.mesh().normals(), self.chunk.mesh().morph_normals()]
    }

    /// The ground's colours, in linear light.
    pub fn colours(&self) -> [&[[f32; 3]]; 2] {
        self.colours.each_ref().map(Vec::as_slice)
    }

    /// The metres from the ground up to the water, which are negative on dry land: see [`World::signed_depths`].
    pub fn depths(&self) -> [&[f32]; 2] {
        self.depths.each_ref().map(Vec::as_slice)
    }

    /// The water's [currents](Maps::currents). They do not morph.
    pub fn currents(&self) -> &[[f32; 2]] {
        &self.currents
    }

    /// Whether there is any water to draw.
    pub fn has_water(&self) -> bool {
        self.depths.iter().flatten().any(|&depth| depth >= 0.0)
    }

    /// The water's positions, which are the ground's lifted by the depths. Draw them with the ground's indices.
    pub fn water_positions(&self) -> [impl Iterator<Item = [f32; 3]>; 2] {
        [0, 1].map(|which| {
            self.positions()[which].iter().zip(self.depths()[which]).map(|(&position, &depth)| {
                let position = Vec3::from(position).as_dvec3();
                let up = if self.is_on_planet {
                    position + DVec3::from(self.origin())
                } else {
                    DVec3::Y
                };
                (position + up / up.length() * f64::from(depth)).as_vec3().into()
            })
        })
    }

    /// Its indices for `seams`, if it [has holes](Chunk::has_holes), and so cannot use the
    /// [shared](crate::SharedIndices) ones. Keep such a patch, and ask again whenever its seams change.
    pub fn own_indices(&mut self, seams: Seams) -> Option<&[u32]> {
        (self.chunk.has_holes() && self.chunk.restitch(seams).is_ok())
            .then(|| self.chunk.mesh().indices())
    }
}

fn unzip<T>(pairs: impl Iterator<Item = [T; 2]>, [own, targets]: &mut [Vec<T>; 2]) {
    own.clear();
    targets.clear();
    for [value, target] in pairs {
        own.push(value);
        targets.push(target);
    }
}

/// The lowest ground, and the highest ground or water.
fn extent(maps: &Maps, depths: &[[f32; 1]]) -> (f32, f32) {
    let samples = maps.heights().iter().zip(depths);
    samples.fold((f32::MAX, f32::MIN), |(low, high), (&ground, &[depth])| {
        (min(ground, low), max(ground + max(depth, 0.0), high))
    })
}
