//! A recipe, built and ready to be asked about any place.

mod editing;
mod queries;
mod roads;

use crate::chunk::{self, Chunk, ChunkParams};
use crate::compile::{Compiled, Foundation};
use crate::cover::{self, Biome, Maps, Surveyor};
use crate::domain::Area;
use crate::edits::Edits;
use crate::erosion::{River, Waters};
use crate::heightfield::{Context, GridMut, GridRef, Region};
use crate::lod::{LodTree, Node, NodeId, RegularTree, Topology};
use crate::mesh::{Mesh, PatchParams};
use crate::noise::math::max;
use crate::noise::{Batch, CubeTile, Interval, NoiseFn};
use crate::plants::Kind;
use crate::scatter::{Aabb, Instance, Surface};
use crate::spec::Output;
use crate::{Error, physics};
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

/// An endless terrain, a bounded map or a planet. It never changes, is cheap to clone, and can be shared between threads.
///
/// See the [crate's example](crate), and [`WorldBuilder`](crate::WorldBuilder) for a recipe that takes inputs.
#[derive(Clone)]
pub struct World {
    /// With the edits.
    parts: Arc<Compiled>,
    foundation: Arc<Foundation>,
    edits: Edits,
    footprint: f64,
    /// Seconds that the lakes have moved for since the world's time.
    elapsed: f64,
}

impl World {
    pub(crate) fn founded_on(foundation: Foundation) -> Result<Self, Error> {
        let parts = foundation.unedited.clone();
        let edits = Edits::new(parts.pipeline.domain, foundation.edit_spacing())?
            .naming(parts.cover.biomes.iter().map(Biome::name))?;
        Ok(Self { parts, foundation: Arc::new(foundation), edits, footprint: 0.0, elapsed: 0.0 })
    }

    fn surveyor(&self) -> Surveyor<'_> {
        self.parts.surveyor(self.footprint, self.elapsed)
    }

    /// This world as seen with samples `footprint` metres apart: octaves too fine to show are faded
    /// out and cost nothing. Pieces fit together only if they have the same footprint. The default
    /// is zero, which is full detail.
    #[must_use]
    pub fn with_footprint(&self, footprint: f64) -> Self {
        Self { footprint, ..self.clone() }
    }

    /// This world with the water and algae of its `[lakes]` moved on by `seconds`, if it has those. It costs
    /// nothing, and only colours and biomes change. For layers that have a `speed`, build another world with
    /// [`WorldBuilder::time`](crate::WorldBuilder::time).
    pub fn with_lakes_after(&self, seconds: f64) -> Option<Self> {
        self.parts.cover.moves().then(|| Self { elapsed: self.elapsed + seconds, ..self.clone() })
    }

    /// The height at `[x, z]`, in metres.
    pub fn height_at(&self, position: impl Into<[f64; 2]>) -> f32 {
        if self.footprint > 0.0 {
            let mut height = [0.0];
            self.heights_at(&[position.into()], &mut height);
            return height[0];
        }
        self.parts.pipeline.ground.map.sample(position.into())
    }

    /// The height at each of many positions, several times faster than one by one.
    ///
    /// # Panics
    ///
    /// If the two slices differ in length.
    pub fn heights_at(&self, positions: &[[f64; 2]], out: &mut [f32]) {
        self.parts
            .pipeline
            .ground
            .map
            .fill(Batch::points(positions).with_footprint(self.footprint), out);
    }

    /// The height at each sample of `region`. With the `rayon` feature, a large region is spread
    /// over the current thread pool.
    ///
    /// With endless rivers, a spacing of 4 m or more is [a footprint too](World::footprint_in). The heights then
    /// come from a coarser level, and may lie metres from the true ground. [`World::true_heights`] never do.
    ///
    /// # Errors
    ///
    /// If the work is cancelled, or a noise that the program supplied gives a height that is not
    /// finite. `out` may then be part done. An endless world with agents refuses a region that has
    /// under 256 samples in each of over 256 of their tiles: give the world a footprint for that.
    ///
    /// # Panics
    ///
    /// If `out` is not the region's size.
    pub fn heights(
        &self,
        region: Region,
        out: GridMut<'_>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        self.parts.pipeline.heights(region, self.footprint_in(region), out, cx)
    }

    /// The footprint that `region` is computed with. That is the world's own, except that with endless
    /// rivers a spacing of 4 m or more is a footprint too, so a coarse region never pays for fine ones.
    pub fn footprint_in(&self, region: Region) -> f64 {
        self.parts.pipeline.footprint_in(region, self.footprint)
    }

    /// Replaces `maps` with those of `region`, given its `heights`: the world's own, or ones that a
    /// game has changed. With a margin of one sample, pieces made apart agree on their edges.
    ///
    /// Water, climate and biomes follow changed heights as they follow [`Edits`]. Only layers that read the ground away
    /// from their own sample, as those of `slope` and `curvature` do, still see the world's own.
    ///
    /// # Errors
    ///
    /// If `heights` is not the region's size, with or without a margin. A planet needs the margin.
    pub fn maps(
        &self,
        region: Region,
        heights: GridRef<'_>,
        maps: &mut Maps,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        if !self.parts.follows_ground {
            return self.surveyor().region(region, heights, maps, cx);
        }
        if self.surveyor().region_if_own(region, heights, maps, cx)? {
            return Ok(());
        }
        let inside = heights.window([region.margin_in(heights.size())?; 2], region.size())?;
        let edits = Some(&self.edits).filter(|edits| !edits.is_empty());
        let given = self.foundation.altered(edits, Some((region, inside)))?;
        given.surveyor(self.footprint, self.elapsed).region(region, heights, maps, cx)
    }

    /// The metres from the ground up to the water at each sample of `maps`, which cover `region`. They are
    /// negative on dry land.
    ///
    /// Draw water with the ground's own triangles, lifted by these. Its surface goes on, level, under the
    /// first dry samples, so the shore is where the two cross and does not follow the grid. Neighbours agree
    /// on their edge. Only the region's size and spacing matter, so on a planet give a chunk like the patch.
    ///
    /// # Errors
    ///
    /// If the maps are not the region's size.
    pub fn signed_depths<'a>(
        &self,
        region: Region,
        maps: &'a Maps,
    ) -> Result<impl Iterator<Item = f32> + use<'a>, Error> {
        cover::signed_depths(region, maps, self.sea_level())
    }

    /// Replaces `colours` with those that [`World::maps`] would give `region`, with no need of its heights.
    /// After [`World::with_lakes_after`], it paints again a mesh that is already built.
    ///
    /// # Errors
    ///
    /// If the world has no `[lakes]`, or the work is cancelled.
    pub fn lake_colours(
        &self,
        region: Region,
        colours: &mut Vec<[f32; 3]>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        if !self.parts.cover.moves() {
            return Err(Error::invalid("lakes", "missing", "a world that has them"));
        }
        self.surveyor().repaint(region, colours, cx)
    }

    /// The rivers and lakes that the recipe's last `erode` agent found, if it has one.
    pub fn waters(&self) -> Option<&Waters> {
        self.parts.pipeline.waters()
    }

    /// The parts of the world's rivers that cross `region`, whether endless, a planet's or an eroded map's. They join
    /// those of neighbouring regions of the same spacing exactly. A coarse region leaves out the small rivers of `[rivers]`.
    ///
    /// A planet's rivers lie on its [map](World::radius). None is cut at the date line, where its `x` jumps.
    ///
    /// # Errors
    ///
    /// If they come from `[rivers]`, and the region is over about 1,000 km square at full detail.
    pub fn rivers_in(&self, region: Region) -> Result<Vec<River>, Error> {
        self.parts.pipeline.rivers_in(region, self.footprint)
    }

    /// Appends the plants whose feet are in the half-open `area`. An instance's `kind` is its place
    /// among the [kinds](World::kinds).
    ///
    /// `ground` is a mesh to stand them on, or the world itself. Only `y` depends on it, and where that misses, `y` is on the scatter's own lattice. All
    /// else is the same however the world is cut up, at any spacing and footprint.
    ///
    /// # Errors
    ///
    /// As for [`World::check_area`] and [`World::heights`]. `out` is then as it was.
    pub fn instances(
        &self,
        area: Aabb<2>,
        ground: &dyn Surface,
        out: &mut Vec<Instance>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let first = out.len();
        self.parts
            .plants
            .place(self.surveyor(), Area::Rectangle(area), 0.0, out, cx)
            .inspect_err(|_| out.truncate(first))?;
        self.edits.fell(out, first);
        for Instance { position: [x, y, z], .. } in &mut out[first..] {
            *y = ground.project([*x, *z]).map_or(*y, |hit| hit.height.into());
        }
        Ok(())
    }

    /// Whether a chunk whose samples are `spacing` apart has plants: the recipe has some, and its
    /// `scatter.coarsest` allows them.
    pub fn is_planted_at(&self, spacing: f64) -> bool {
        self.parts.plants.show_at(spacing)
    }

    /// Checks that `area` is small enough to be planted at once.
    ///
    /// # Errors
    ///
    /// If it has room for over 1e8 plants, or holds over 1e9 samples of the scatter's lattice, or
    /// the world is a planet.
    pub fn check_area(&self, area: Aabb<2>) -> Result<(), Error> {
        self.parts.plants.check_area(area)
    }

    /// Replaces `chunk` with that of `region`.
    ///
    /// # Errors
    ///
    /// As for [`World::heights`], [`MeshParams::build`](crate::mesh::MeshParams::build) and [`World::instances`]. `chunk` may then be
    /// part done.
    pub fn chunk(
        &self,
        region: Region,
        params: ChunkParams,
        chunk: &mut Chunk,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let parts = self.parts_for(self.extent_of_region(region));
        let surveyor = parts.surveyor(self.footprint, self.elapsed);
        chunk::build_chunk(surveyor, &parts.plants, region, params, chunk, cx)?;
        self.edits.fell(&mut chunk.instances, 0);
        Ok(())
    }

    /// The depth, cells and spacings of the quadtree that the world is, as a [`LodTree`].
    pub fn tree(&self) -> &RegularTree {
        &self.parts.tree
    }

    /// The node of a `level` of its quadtree that lies under or over `[x, y, z]`.
    ///
    /// # Errors
    ///
    /// If the tree is not that deep, a coordinate is not within ±1e12, or the point is a planet's very centre.
    pub fn node_at(&self, point: impl Into<[f64; 3]>, level: u32) -> Result<NodeId, Error> {
        let (point, tree) = (physics::check("point", point.into())?, self.tree());
        let spacing = tree.spacing(Error::check("level", level, 0..=tree.depth())?);
        match self.radius() {
            Some(_) => CubeTile::containing(point, level).map(NodeId::from),
            None => {
                NodeId::flat(level, Region::chunk_at([point.x, point.z], tree.cells(), spacing))
            }
        }
    }

    /// This world as the patches of a level of its quadtree show it. Ask it for the [ground](World::ground)
    /// under a camera, and the answer fits what is drawn and needs no finer rivers than those have.
    #[must_use]
    pub fn at_level(&self, level: u32) -> Self {
        self.with_footprint(chunk::footprint_of_level(self.tree(), level))
    }

    /// Replaces `chunk` with that of a node of the world's quadtree.
    ///
    /// Each level fades out the detail that it is too coarse to show, whatever the world's footprint,
    /// and the deepest has it all. The mesh can be [restitched](Chunk::restitch) to any neighbours. On a
    /// planet, positions are measured from its centre. The crate's `streaming` example is an engine's loop.
    ///
    /// `id` is read in the world's own layout. So a [`LodTree`] of your own should wrap the world, and pass
    /// on its `topology` and those of its nodes that it wants.
    ///
    /// ```
    /// use cuesta::heightfield::Context;
    /// use cuesta::noise::direction_at;
    /// use cuesta::{Chunk, ChunkParams, Recipe, World};
    ///
    /// let world = World::new(&Recipe::preset("planet")?)?;
    /// let node = world.node_at(direction_at(0.8, 0.1), world.tree().depth())?;
    /// let mut chunk = Chunk::new();
    /// world.patch(node, ChunkParams::default(), &mut chunk, &mut Context::new())?;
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
        let parts = self.extent_of_node(id).map_or(&*self.parts, |extent| self.parts_for(extent));
        chunk::build_patch(parts, self.elapsed, id, params, chunk, cx)?;
        self.edits.fell(&mut chunk.instances, 0);
        Ok(())
    }

    /// A level mesh whose vertices are in the order of every [patch](World::patch) that is built with `params`.
    ///
    /// [Restitch](Mesh::restitch) it for index buffers that all of them can share. Its
    /// [`morph_values`](Mesh::morph_values) serve any of them too, so their meshes need not be kept.
    ///
    /// # Errors
    ///
    /// As for [`PatchParams::build_flat`].
    pub fn patch_pattern(&self, params: PatchParams) -> Result<Mesh, Error> {
        chunk::patch_pattern(self.tree(), params)
    }

    /// The radius at height zero, if the world is a planet.
    ///
    /// On a planet, `[x, z]` and regions lie on an equirectangular map: x is the radius times the
    /// longitude, and z is the radius times minus the latitude.
    pub fn radius(&self) -> Option<f64> {
        self.parts.pipeline.domain.radius()
    }

    /// The true metres between the samples of a row of `region`. Only on a planet's map does that
    /// differ from the region's spacing.
    pub fn spacing_in(&self, region: Region, row: usize) -> [f64; 2] {
        self.parts.pipeline.domain.spacing_in(region, row)
    }

    /// The biomes, in the order that the recipe's rows and rules first name them.
    pub fn biomes(&self) -> &[Biome] {
        &self.parts.cover.biomes
    }

    /// The kinds of plant, in the order of their names. It is empty if the recipe scatters nothing.
    pub fn kinds(&self) -> &[Kind] {
        &self.parts.plants.kinds
    }

    /// One of the recipe's named layers, to use as any other noise. It is as the recipe writes it, before
    /// any agent and without the world's footprint: for the ground itself, use the world as a noise.
    pub fn layer(&self, name: &str) -> Option<&dyn NoiseFn<2>> {
        self.parts.layers.get(name).map(|field| &*field.map)
    }

    /// A layer that the shaping of the ground has left: `ground`, `slope`, `curvature`, and any of `flow`, `wear`,
    /// `deposit`, `water`, `strata`, `runoff` and the others that the recipe makes.
    pub fn output(&self, name: &str) -> Option<&dyn NoiseFn<2>> {
        self.parts.pipeline.outputs.get(&Output::named(name)?).map(|field| &*field.map)
    }

    /// The range that the recipe declares. Normalise by it, and pieces made apart agree. Heights are
    /// not clipped to it.
    pub fn height_range(&self) -> Interval {
        self.parts.range
    }

    /// The height of the water, if the world has any.
    pub fn sea_level(&self) -> Option<f32> {
        self.parts.sea_level
    }

    /// The part of the world that the recipe shows by default. Where it leaves that open, the region
    /// covers the first heightmap that it uses.
    pub fn region(&self) -> Region {
        self.parts.pipeline.region
    }

    /// Sentences about what this world does that its recipe's author may not expect, each with the way to
    /// change it. Show them to that author.
    pub fn warnings(&self) -> &[String] {
        &self.parts.warnings
    }
}

impl LodTree for World {
    fn node(&self, id: NodeId) -> Option<Node> {
        self.parts.tree.node(id)
    }

    fn topology(&self) -> Topology {
        self.parts.tree.topology()
    }
}

/// Its heights, at the wider of its own footprint and the batch's.
impl NoiseFn<2> for World {
    fn sample(&self, point: [f64; 2]) -> f32 {
        self.height_at(point)
    }

    fn fill(&self, batch: Batch<'_, 2>, out: &mut [f32]) {
        let footprint = max(self.footprint, batch.footprint());
        self.parts.pipeline.ground.map.fill(batch.with_footprint(footprint), out);
    }

    fn bounds(&self) -> Interval {
        self.parts.pipeline.ground.map.bounds()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("layers", &self.parts.layers.keys()).finish_non_exhaustive()
    }
}
