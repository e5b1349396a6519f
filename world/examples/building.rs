//! A building game's loop: dig, build again only what changed, undo, save and load.
//!
//! `cargo run --release -p cuesta --example building`

use cuesta::earthworks::Stroke;
use cuesta::heightfield::{Context, Region};
use cuesta::{Change, Chunk, ChunkParams, Edits, Error, Recipe, World};

/// The player's surroundings: this many chunks along each side, each 64 m wide.
const VIEW: i64 = 6;

struct Game {
    world: World,
    /// The edits as they were before each of the player's actions.
    undo: Vec<Edits>,
    chunks: Vec<(Region, Chunk)>,
    cx: Context<'static>,
}

impl Game {
    fn new(world: World, [east, south]: [i64; 2]) -> Result<Self, Error> {
        let (mut chunks, mut cx) = (Vec::new(), Context::new());
        for index in 0..VIEW * VIEW {
            let region = Region::chunk([east + index % VIEW, south + index / VIEW], 32, 2.0)?;
            let mut chunk = Chunk::new();
            world.chunk(region, ChunkParams::default(), &mut chunk, &mut cx)?;
            chunks.push((region, chunk));
        }
        Ok(Self { world, undo: Vec::new(), chunks, cx })
    }

    /// One action of the player's. A stroke that is refused leaves the game as it was.
    fn act(&mut self, what: &str, strokes: &[Stroke<3>]) -> Result<(), Error> {
        let mut edits = self.world.edits().clone();
        let changes = strokes.iter().map(|stroke| self.world.apply(&mut edits, stroke));
        let changes: Vec<_> = changes.collect::<Result<_, _>>()?;
        self.undo.push(self.world.edits().clone());
        self.show(what, &edits, &changes)
    }

    /// Goes to any other edits, as an undo and a load both do.
    fn go_to(&mut self, what: &str, edits: &Edits) -> Result<(), Error> {
        self.show(what, edits, &edits.changes_since(self.world.edits()))
    }

    fn show(&mut self, what: &str, edits: &Edits, changes: &[Change]) -> Result<(), Error> {
        self.world = self.world.with_edits(edits)?;
        let mut rebuilt = 0;
        for (region, chunk) in &mut self.chunks {
            if changes.iter().any(|change| self.world.is_region_changed(*region, change)) {
                // A game would upload the new mesh, and replace the chunk's collider and plants.
                self.world.chunk(*region, ChunkParams::default(), chunk, &mut self.cx)?;
                rebuilt += 1;
            }
        }
        let trees: usize = self.chunks.iter().map(|(_, chunk)| chunk.instances().len()).sum();
        println!("{what}: built {rebuilt} of {} chunks again; {trees} trees", self.chunks.len());
        Ok(())
    }

    fn has_same_chunks_as(&self, other: &Self) -> bool {
        let mut pairs = self.chunks.iter().zip(&other.chunks);
        pairs.all(|((_, a), (_, b))| a.maps() == b.maps() && a.instances() == b.instances())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (recipe, corner) = (Recipe::preset("forest")?, [3, -9]);
    let mut game = Game::new(World::new(&recipe)?, corner)?;

    let tree =
        *game.chunks.iter().flat_map(|(_, chunk)| chunk.instances()).last().ok_or("no tree")?;
    game.act("Felled a tree", &[Stroke::fell(tree.position, tree.id)])?;

    let site =
        game.world.cast([380.0, 500.0, -390.0], [0.0, -1.0, 0.0], 1e3)?.ok_or("no ground")?;
    game.act(
        "Levelled a yard",
        &[Stroke::flatten(site.position, 24.0, site.height).hardness(0.7)],
    )?;

    let [x, y, z] = site.position;
    let ditch = (0..30)
        .map(|step| Stroke::lower([x - 30.0 + 2.0 * f64::from(step), y, z + 28.0], 3.0, 0.8));
    game.act("Dug a ditch", &ditch.collect::<Vec<_>>())?;

    game.act("Raised a mound by mistake", &[Stroke::raise(site.position, 10.0, 20.0)])?;
    let before = game.undo.pop().ok_or("nothing to undo")?;
    game.go_to("Undid it", &before)?;

    let save = game.world.edits().to_bytes();
    println!("Saved {} bytes", save.len());

    let mut next_day = Game::new(World::new(&recipe)?, corner)?;
    let loaded = next_day.world.read_edits(&save)?;
    next_day.go_to("Loaded them", &loaded)?;
    assert!(next_day.has_same_chunks_as(&game));
    Ok(())
}
