//! A planet as one closed mesh, finest under a camera, and the plants near that.

use crate::args::bake::Camera;
use cuesta::heightfield::Context;
use cuesta::lod::{Changes, Leaf, NodeId, Selection, SelectionParams, Viewer};
use cuesta::mesh::PatchParams;
use cuesta::noise::direction_at;
use cuesta::scatter::Instance;
use cuesta::{Chunk, ChunkParams, Error, ErrorKind, World};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Patches up to this many metres wide have plants, which then reach about five times as far.
const PLANTED_SIDE: f64 = 160.0;
/// About 2 GB of files.
const MAX_PLANTS: usize = 10_000_000;
/// The selection keeps to about this many vertices, with the hidden parents'.
const MAX_VERTICES: usize = 9_000_000;
/// Patches that are built together, and then welded.
const BATCH: usize = 64;

/// Positions are measured from the ground under the camera, so they are finest where the mesh is.
#[derive(Default)]
pub(crate) struct PlanetMesh {
    pub(crate) origin: [f64; 3],
    pub(crate) positions: Vec<[f32; 3]>,
    pub(crate) normals: Vec<[f32; 3]>,
    pub(crate) colours: Vec<[f32; 3]>,
    /// Of rivers and lakes, in metres.
    pub(crate) depths: Vec<f32>,
    pub(crate) indices: Vec<u32>,
    pub(crate) instances: Vec<Instance>,
    /// Each vertex, by the bits of its direction. Every patch that has it gives the same.
    welded: BTreeMap<[u64; 3], u32>,
}

impl PlanetMesh {
    pub(crate) fn new(
        world: &World,
        radius: f64,
        camera: Camera,
        plants: bool,
        cx: &Context<'_>,
    ) -> Result<Self, Error> {
        let up = direction_at(camera.latitude.to_radians(), camera.longitude.to_radians());
        let ground = world.ground(up)?;
        let surface =
            world.sea_level().filter(|&level| level > ground.height).unwrap_or(ground.height);
        let viewer =
            Viewer::new(up.map(|part| part * (radius + f64::from(surface) + camera.altitude)))?;
        let shown: Vec<Leaf> = refine_fully(world, viewer, cx)?.shown().collect();

        let mut planet = Self { origin: ground.position, ..Self::default() };
        let planted = AtomicUsize::new(0);
        for (done, batch) in shown.chunks(BATCH).enumerate() {
            let built = batch.par_iter().map_init(
                || cx.fork(),
                |scratch, shown| {
                    let params =
                        ChunkParams::default().patch(PatchParams::default().seams(shown.seams()));
                    let near = world.tree().spacing(shown.id().level())
                        * f64::from(world.tree().cells())
                        <= PLANTED_SIDE;
                    let chunk = build(world, shown.id(), params.plants(plants && near), scratch)?;
                    if planted.fetch_add(chunk.instances().len(), Ordering::Relaxed) > MAX_PLANTS {
                        let allowed = format_args!(
                            "at most {MAX_PLANTS} near the camera; --no-plants leaves them out"
                        );
                        return Err(Error::new(ErrorKind::Limit, "plants", "too many", allowed));
                    }
                    Ok(chunk)
                },
            );
            for (shown, chunk) in batch.iter().zip(built.collect::<Result<Vec<_>, _>>()?) {
                planet.weld(shown.id(), &chunk, world.tree().cells())?;
                planet.instances.extend_from_slice(chunk.instances());
            }
            cx.report(0.5 + 0.5 * (done * BATCH) as f32 / shown.len() as f32)?;
        }
        planet.instances.par_sort_unstable_by_key(|instance| instance.id);
        Ok(planet)
    }

    /// The unit vector from the planet's centre to a vertex, and the metres to it.
    pub(crate) fn vertical(&self, index: u32) -> ([f64; 3], f64) {
        let point =
            [0, 1, 2].map(|a| self.origin[a] + f64::from(self.positions[index as usize][a]));
        let distance = point.iter().map(|part| part * part).sum::<f64>().sqrt();
        (point.map(|part| part / distance), distance)
    }

    fn weld(&mut self, id: NodeId, chunk: &Chunk, cells: u32) -> Result<(), Error> {
        let (mesh, side) = (chunk.mesh(), cells as usize + 1);
        let mut directions = vec![[0.0; 3]; side * side];
        id.tile().map_or(Ok(()), |tile| tile.lattice(cells, 0, &mut directions))?;
        let mut numbers = vec![None; mesh.positions().len()];
        for &index in mesh.indices() {
            let index = index as usize;
            let [x, z] = mesh.uvs()[index].map(|share| (share * cells as f32).round() as usize);
            let number = *numbers[index].get_or_insert_with(|| {
                let next = self.positions.len() as u32;
                match [x, z].iter().any(|&along| along == 0 || along == side - 1) {
                    true => *self
                        .welded
                        .entry(directions[z * side + x].map(f64::to_bits))
                        .or_insert(next),
                    false => next,
                }
            });
            if number as usize == self.positions.len() {
                let position = mesh.positions()[index];
                self.positions.push(
                    [0, 1, 2].map(|a| {
                        (mesh.origin()[a] - self.origin[a] + f64::from(position[a])) as f32
                    }),
                );
                self.normals.push(mesh.normals()[index]);
                self.colours.push(mesh.colours()[index]);
                self.depths.push(chunk.maps().water()[z * side + x]);
            }
            self.indices.push(number);
        }
        Ok(())
    }
}

fn build(
    world: &World,
    id: NodeId,
    params: ChunkParams,
    cx: &mut Context<'_>,
) -> Result<Chunk, Error> {
    let mut chunk = Chunk::new();
    world.patch(id, params, &mut chunk, cx).map(|()| chunk)
}

/// The selection once every patch that it wants has been built.
fn refine_fully(world: &World, viewer: Viewer, cx: &Context<'_>) -> Result<Selection, Error> {
    let side = world.tree().cells() as usize + 1;
    let mut selection =
        SelectionParams::default().budget((MAX_VERTICES / (side * side)).min(8192) as _).build()?;
    let (mut changes, mut round) = (Changes::new(), 0_u16);
    loop {
        selection.update(world, &[viewer], &mut changes)?;
        if selection.is_settled() {
            return Ok(selection);
        }
        let ranges = changes.build().par_iter().map_init(
            || cx.fork(),
            |scratch, &id| {
                Ok((
                    id,
                    build(world, id, ChunkParams::default().plants(false), scratch)?
                        .mesh()
                        .height_range(),
                ))
            },
        );
        for (id, range) in ranges.collect::<Result<Vec<_>, Error>>()? {
            selection.ready(id, range);
        }
        round = round.saturating_add(1);
        cx.report(0.5 * f32::from(round) / (f32::from(round) + 8.0))?;
    }
}
