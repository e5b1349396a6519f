//! Asks a recipe's world for one of everything.

use crate::dice::Dice;
use crate::inspect;
use cuesta::earthworks::Stroke;
use cuesta::heightfield::{Agent, Context, Grid, Heightmap, Patch, Reach, Region};
use cuesta::lod::{Changes, LodTree, NodeId, SelectionParams, Viewer};
use cuesta::mesh::PatchParams;
use cuesta::noise::CubeTile;
use cuesta::scatter::PoissonParams;
use cuesta::{Chunk, ChunkParams, Error, ErrorKind, Recipe, Seed, World};

/// Metres from the origin, out to the furthest that a region may lie.
const PLACES: [f64; 8] = [0.0, 0.0, 0.0, -70.0, 900.0, 3e6, -1e10, 0.999_999e12];
/// Through the middle of a cube's face, by an edge, to a corner and to both poles.
const WAYS: [[f64; 3]; 5] =
    [[0.1, -0.2, 1.0], [1.0, -1.0, 0.0], [-1.0, 1.0, -1.0], [0.0, 1.0, 0.0], [0.0, -1.0, 0.0]];
const CELLS: u32 = 8;
/// What a caller asks for can be too large or too far out, and is then refused by these names.
const REQUESTS: [&str; 8] =
    ["area", "origin", "spacing", "size", "point", "position", "region", "index"];

/// Says whether it did everything, with no refusal and no cancelling.
pub(crate) fn bake(world: &World, dice: &mut Dice, cx: &mut Context<'_>) -> bool {
    inspect::waters(world);
    let (depth, mut bake) = (world.tree().depth(), Bake { world, dice, cx });
    let done = [
        excused("heights", bake.heights()),
        excused("a chunk", bake.chunk()),
        excused("the finest patch", bake.patch(depth)),
        excused("the coarsest patch", bake.patch(0)),
        excused("a selection", bake.select()),
        excused("the ground", bake.ground()),
        excused("a ray", bake.cast()),
        excused("an edit", bake.edit()),
    ];
    done.iter().all(Option::is_some)
}

/// A valid recipe may fail only by being cancelled, or at a limit on what was asked of it.
fn excused<T>(what: &str, result: Result<T, Error>) -> Option<T> {
    let is_fair = |error: &Error| {
        matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::Limit)
            || REQUESTS.contains(&error.name())
    };
    result.inspect_err(|error| assert!(is_fair(error), "{what} failed: {error}")).ok()
}

/// Validation must have found every fault that depends on no input and not on the memory at hand.
pub(crate) fn build(recipe: &Recipe, cx: &mut Context<'_>) -> Option<World> {
    let built = build_with_inputs(recipe, cx);
    if let Err(error) = &built {
        let is_unforeseeable = error.kind() == ErrorKind::Cancelled
            || error.allowed().contains("memory")
            // Only a worked map says how large its outputs are.
            || error.allowed().contains("for a ridged fractal")
            // Only the ground says whether a road can meet those that it crosses.
            || error.allowed().contains("each road that it crosses")
            // And only the ground says where a drawn river meets the sea, and so whether any of it is left.
            || error.allowed().contains("some dry land to cross")
            || !recipe.inputs().is_empty() && error.location().is_some();
        assert!(is_unforeseeable, "the world failed: {error}");
    }
    built.ok()
}

fn build_with_inputs(recipe: &Recipe, cx: &mut Context<'_>) -> Result<World, Error> {
    let mut heights = Grid::filled([5, 4], 20.0)?;
    heights[[2, 1]] = 900.0;
    let map = Heightmap::new(Region::new([0, 0], [5, 4], 30.0)?, heights)?;
    // The names of a program's own agents and samplers are learnt from the errors.
    let (mut agents, mut samplers) = (Vec::<String>::new(), Vec::<String>::new());
    loop {
        let mut world = World::builder(recipe);
        world = recipe.inputs().iter().fold(world, |world, name| world.heightmap(name, &map));
        world = agents.iter().fold(world, |world, name| world.agent(name, Raise));
        for name in &samplers {
            world = world.sampler(name, PoissonParams::default().build(Seed::new(1), 5.0)?);
        }
        let error = match world.build_with(cx) {
            Err(error) if error.kind() == ErrorKind::Missing => error,
            built => return built,
        };
        let names = if error.name().starts_with("agents.") { &mut agents } else { &mut samplers };
        match error.value().split('"').nth(1) {
            Some(name) if !names.iter().any(|known| known == name) => names.push(name.into()),
            _ => return Err(error),
        }
    }
}

struct Raise;

impl Agent for Raise {
    fn act(&self, patch: &mut Patch<'_>, _: &mut Context<'_>) -> Result<(), Error> {
        patch.heights().rows_mut().flatten().for_each(|height| *height += 1.0);
        Ok(())
    }

    fn reach(&self, _: f64) -> Reach {
        Reach::Local(0)
    }
}

struct Bake<'a, 'b> {
    world: &'a World,
    dice: &'a mut Dice,
    cx: &'a mut Context<'b>,
}

impl Bake<'_, '_> {
    /// The last corner of the recipe's own region.
    fn heights(&mut self) -> Result<(), Error> {
        let whole = self.world.region();
        let size = whole.size().map(|side| side.min(CELLS as usize));
        let corner = whole.window([0, 1].map(|a| whole.size()[a] - size[a]), size)?;
        let mut heights = Grid::filled(size, f32::NAN)?;
        self.world.heights(corner, heights.view_mut(), self.cx)?;
        inspect::finite("heights", heights.rows().flatten());
        Ok(())
    }

    fn chunk(&mut self) -> Result<(), Error> {
        let spacing = self.dice.among(&[1e-6, 0.01, 1.0, 2.0, 2.0, 8.0, 1e6, 1e9]);
        let index = Region::chunk_at(self.place(), CELLS, spacing);
        let world = self.world.with_footprint(self.dice.among(&[0.0, spacing]));
        let (params, mut chunk) =
            (ChunkParams::default().plants(world.radius().is_none()), Chunk::new());
        world.chunk(Region::chunk(index, CELLS, spacing)?, params, &mut chunk, self.cx)?;
        inspect::chunk(&world, &chunk);
        Ok(())
    }

    fn patch(&mut self, level: u32) -> Result<(), Error> {
        let (id, tree) = (self.node(level)?, self.world.tree());
        let params = ChunkParams::default().patch(PatchParams::default().morph(true).skirt(1.0));
        // Planting a coarse patch takes all of a case's time.
        let is_planted = level == tree.depth() || self.dice.one_in(30);
        let (params, mut chunk) = (params.plants(is_planted), Chunk::new());
        self.world.patch(id, params, &mut chunk, self.cx)?;
        inspect::chunk(self.world, &chunk);
        Ok(())
    }

    fn node(&mut self, level: u32) -> Result<NodeId, Error> {
        if self.world.radius().is_some() {
            return Ok(CubeTile::containing(self.dice.among(&WAYS), level)?.into());
        }
        let tree = self.world.tree();
        let id =
            NodeId::flat(level, Region::chunk_at(self.place(), tree.cells(), tree.spacing(level)))?;
        if tree.node(id).is_some() { Ok(id) } else { NodeId::flat(level, [(1 << level) / 2; 2]) }
    }

    fn select(&mut self) -> Result<(), Error> {
        let ([x, z], above) = (self.place(), self.world.radius().unwrap_or(0.0) + 50.0);
        let (mut selection, mut changes) = (SelectionParams::default().build()?, Changes::new());
        selection.update(self.world, &[Viewer::new([x, above, z])?], &mut changes)
    }

    fn ground(&mut self) -> Result<(), Error> {
        self.cx.report(0.0)?;
        let [x, z] = self.place();
        self.world.ground([x, 1.0, z]).map(inspect::ground)
    }

    fn cast(&mut self) -> Result<(), Error> {
        self.cx.report(0.0)?;
        let above = self.world.radius().unwrap_or(0.0) + self.dice.among(&[0.0, 50.0, 1e4]);
        let (way, range) = (self.dice.among(&WAYS), self.dice.among(&[0.0, 30.0, 2e3, 1e12]));
        self.world.cast([0.0, above, 0.0], way, range)?.into_iter().for_each(inspect::ground);
        Ok(())
    }

    /// Digs and paints, and builds the finest patch there.
    fn edit(&mut self) -> Result<(), Error> {
        let (depth, mut edits) = (self.world.tree().depth(), self.world.edits().clone());
        let (id, centre) = match self.world.radius() {
            Some(_) => (CubeTile::containing(WAYS[2], depth)?.into(), WAYS[2]),
            None => (NodeId::flat(depth, [0, 0])?, [1.0; 3]),
        };
        let radius = edits.largest_radius() / 64.0;
        for stroke in [Stroke::lower(centre, radius, 0.4), Stroke::paint(centre, radius, 0)] {
            self.world.apply(&mut edits, &stroke)?;
        }
        let (world, mut chunk) = (self.world.with_edits(&edits)?, Chunk::new());
        world.patch(id, ChunkParams::default(), &mut chunk, self.cx)?;
        inspect::chunk(&world, &chunk);
        Ok(())
    }

    fn place(&mut self) -> [f64; 2] {
        [(); 2].map(|()| self.dice.among(&PLACES))
    }
}
