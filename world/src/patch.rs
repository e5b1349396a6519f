//! The world as a quadtree, and the chunk of each node.

use crate::cover::Wanted;
use crate::globe::Globe;
use crate::heightfield::{Context, GridRef, Region};
use crate::lod::{LodTree, Node, NodeId, RegularTree, Topology};
use crate::mesh::SpherePatch;
use crate::noise::CubeTile;
use crate::noise::vector::{Vector, cross, dot, length};
use crate::plants::Sites;
use crate::samples::Samples;
use crate::{Chunk, ChunkParams, Error, World};
use alloc::vec::Vec;

#[derive(Default)]
struct Scratch {
    /// A node's own, and its parent's over the same ground.
    heights: [Vec<f32>; 2],
    /// And the radius and cells that it was made for.
    sphere: Option<(SpherePatch, f64, u32)>,
    points: Vec<Vector>,
}

impl LodTree for World {
    fn node(&self, id: NodeId) -> Option<Node> {
        self.parts.tree.node(id)
    }

    fn topology(&self) -> Topology {
        self.parts.tree.topology()
    }
}

impl World {
    /// The depth, cells and spacings of the quadtree that the world is, as a [`LodTree`].
    pub fn tree(&self) -> &RegularTree {
        &self.parts.tree
    }

    /// Replaces `chunk` with that of a node of the world's quadtree.
    ///
    /// Each level fades out the detail that it is too coarse to show, whatever the world's footprint,
    /// and the deepest has it all. The mesh can be [restitched](Chunk::restitch) to any neighbours. On a
    /// planet, positions are measured from its centre. `examples/streaming.rs` is an engine's loop.
    ///
    /// ```
    /// use cuesta::heightfield::Context;
    /// use cuesta::noise::{CubeTile, direction_at};
    /// use cuesta::{Chunk, ChunkParams, Recipe, World};
    ///
    /// let world = World::new(&Recipe::preset("planet")?)?;
    /// let tile = CubeTile::containing(direction_at(0.8, 0.1), world.tree().depth())?;
    /// let mut chunk = Chunk::new();
    /// world.patch(tile.into(), ChunkParams::default(), &mut chunk, &mut Context::new())?;
    /// assert_eq!(chunk.maps().heights().len(), 33 * 33);
    /// # Ok::<(), cuesta::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the tree has no such node, and as for [`World::chunk`].
    pub fn patch(
        &self,
        id: NodeId,
        params: ChunkParams,
        chunk: &mut Chunk,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let tree = self.tree();
        let footprint = |level: u32| if level == tree.depth() { 0.0 } else { tree.spacing(level) };
        let footprints = [footprint(id.level()), 2.0 * tree.spacing(id.level())];
        cx.with_scratch(|scratch, cx| match (self.parts.globe, id.tile()) {
            (None, None) if id.level() <= tree.depth() => {
                self.flat_patch(id, footprints, params, chunk, scratch, cx)
            }
            (Some(globe), Some(tile)) if id.level() <= tree.depth() => {
                self.round_patch(globe, tile, footprints, params, chunk, scratch)?;
                let samples = Samples::points(&scratch.points, footprints[0]);
                self.parts.cover.survey(samples, Wanted::Everything, &mut chunk.maps, cx)?;
                chunk
                    .mesh
                    .paint(GridRef::new(chunk.maps.colours(), [tree.cells() as usize + 1; 2])?)?;
                chunk.instances.clear();
                chunk.courses.clear();
                if let (true, Sites::Round(sites)) = (
                    params.plants && self.is_planted_at(tree.spacing(id.level())),
                    &self.parts.plants.sites,
                ) {
                    sites.place(self, tile, cx, &mut chunk.instances)?;
                    chunk.stand_plants();
                }
                cx.report(1.0)
            }
            _ => Err(Error::invalid("id", format_args!("{id:?}"), "a node of the world's tree")),
        })
    }

    fn flat_patch(
        &self,
        id: NodeId,
        footprints: [f64; 2],
        params: ChunkParams,
        chunk: &mut Chunk,
        scratch: &mut Scratch,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let (cells, spacing) = (self.tree().cells(), self.tree().spacing(id.level()));
        let (region, coarse) = (
            Region::chunk(id.index(), cells, spacing)?,
            Region::chunk(id.index(), cells / 2, 2.0 * spacing)?,
        );
        let ([level, parent], [own, parents]) =
            (footprints.map(|footprint| self.with_footprint(footprint)), &mut scratch.heights);
        let heights = cx.stage(0.0..0.3, |cx| level.padded_heights(region, own, cx))?;
        let coarse = cx.stage(0.3..0.4, |cx| parent.padded_heights(coarse, parents, cx))?;
        params.patch.build_flat(region, heights, Some(coarse), &mut chunk.mesh)?;
        level.cover_chunk(region, heights, params, chunk, cx)
    }

    /// Builds the mesh, and leaves the points, heights and slopes of its grid ready to be surveyed.
    fn round_patch(
        &self,
        globe: Globe,
        tile: CubeTile,
        footprints: [f64; 2],
        params: ChunkParams,
        chunk: &mut Chunk,
        scratch: &mut Scratch,
    ) -> Result<(), Error> {
        let (Scratch { heights: [own, parents], sphere, points }, cells) =
            (scratch, self.tree().cells());
        let (patch, ..) = match sphere
            .take()
            .filter(|&(_, radius, made)| (radius, made) == (globe.radius, cells))
        {
            Some(kept) => sphere.insert(kept),
            None => sphere.insert((SpherePatch::new(globe.radius, cells)?, globe.radius, cells)),
        };
        patch.move_to(tile);
        self.heights_on_sphere(patch.points(), footprints[0], own)?;
        self.heights_on_sphere(patch.coarse_points(), footprints[1], parents)?;
        let (heights, coarse) =
            (GridRef::new(own, patch.size())?, GridRef::new(parents, patch.coarse_size())?);
        params.patch.build_curved(patch, heights, Some(coarse), &mut chunk.mesh)?;

        let (grid, maps) = ([cells as usize + 1; 2], &mut chunk.maps);
        points.clear();
        GridRef::new(patch.points(), patch.size())?
            .window([1, 1], grid)?
            .rows()
            .for_each(|row| points.extend_from_slice(row));
        maps.heights.clear();
        heights.window([1, 1], grid)?.rows().for_each(|row| maps.heights.extend_from_slice(row));
        maps.slopes.clear();
        maps.slopes.extend(points.iter().zip(chunk.mesh.normals()).map(|(&up, normal)| {
            let normal = normal.map(f64::from);
            libm::atan2f(length(cross(normal, up)) as f32, dot(normal, up) as f32)
        }));
        Ok(())
    }
}
