//! A building game's server: it checks the players' strokes, puts them in order, and undoes one player's among others'.
//!
//! `cargo run --release -p cuesta --example server`

use cuesta::earthworks::{Stroke, Tool};
use cuesta::heightfield::{Context, Region};
use cuesta::scatter::{Aabb, Instance};
use cuesta::{Chunk, ChunkParams, Edits, Preset, Probes, World};

type Point = [f64; 3];
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

// The game's own rules, in metres.
const REACH: f64 = 20.0;
const WIDEST_BRUSH: f64 = 10.0;
const MOST_MOVED: f32 = 2.0;

struct Server {
    world: World,
    /// Each stroke that was accepted, with its player and the edits from before it.
    log: Vec<(&'static str, Stroke<3>, Edits)>,
}

impl Server {
    /// Takes the bytes of a stroke from a `player` who stands `at` a point. If it is accepted, relay them to everyone.
    fn receive(&mut self, player: &'static str, at: Point, bytes: &[u8]) -> Result<()> {
        let stroke = Stroke::from_bytes(bytes)?;
        check(&self.world, at, &stroke)?;
        self.accept(player, stroke)
    }

    fn accept(&mut self, player: &'static str, stroke: Stroke<3>) -> Result<()> {
        let before = self.world.edits().clone();
        self.world = after(&self.world, &stroke)?;
        self.log.push((player, stroke, before));
        Ok(())
    }

    /// Goes back to before the player's last stroke, and makes the later ones again. Then send everyone the save.
    fn undo(&mut self, player: &str) -> Result<()> {
        let last =
            self.log.iter().rposition(|(who, ..)| *who == player).ok_or("nothing to undo")?;
        let undone = self.log.split_off(last);
        self.world = self.world.with_edits(&undone[0].2)?;
        undone.into_iter().skip(1).try_for_each(|(who, stroke, _)| self.accept(who, stroke))
    }
}

/// The rules. cuesta itself refuses only numbers that make no sense.
fn check(world: &World, player: Point, stroke: &Stroke<3>) -> Result<()> {
    let (centre, radius) = (stroke.centre(), stroke.radius());
    let require =
        |is_met: bool, refusal: &str| if is_met { Ok(()) } else { Err(refusal.to_owned()) };
    require(distance(player, centre) <= REACH, "out of reach")?;
    require(radius <= WIDEST_BRUSH, "too wide")?;

    let mut probes = Probes::new();
    world.probe(&[centre], &mut probes, &mut Context::new())?;
    let probe = probes.get(0).ok_or("no ground")?;
    require(probe.water_surface.is_none(), "in water")?;
    match stroke.tool() {
        Tool::Raise(metres) => require(metres.abs() <= MOST_MOVED, "too much")?,
        Tool::Flatten(height) => {
            require((height - probe.ground.height).abs() <= MOST_MOVED, "too much")?
        }
        Tool::Fell(id) => {
            require(trees(world, centre, 0.5)?.iter().any(|tree| tree.id == id), "no such tree")?
        }
        _ => require(false, "not a tool of this game")?,
    }

    let area = square(centre, radius + 1.0)?;
    for site in world.sites_in(area)? {
        require(distance(site.position(), centre) > site.radius() + radius, "in a village")?;
    }
    for road in world.roads_in(area)? {
        // A road's points are at most 4 m apart.
        let clearance = road.width() / 2.0 + radius + 2.0;
        require(
            road.points().iter().all(|&point| distance(point, centre) > clearance),
            "on a road",
        )?;
    }
    Ok(())
}

/// The world with one more stroke. The server and every client do just this.
fn after(world: &World, stroke: &Stroke<3>) -> Result<World> {
    let mut edits = world.edits().clone();
    world.apply(&mut edits, stroke)?;
    Ok(world.with_edits(&edits)?)
}

fn trees(world: &World, centre: Point, reach: f64) -> Result<Vec<Instance>> {
    let mut trees = Vec::new();
    world.instances(square(centre, reach)?, world, &mut trees, &mut Context::new())?;
    Ok(trees)
}

fn square([x, _, z]: Point, reach: f64) -> Result<Aabb<2>> {
    Ok(Aabb::new([x - reach, z - reach], [x + reach, z + reach])?)
}

/// Metres on the map.
fn distance(a: Point, b: Point) -> f64 {
    let (east, south) = (a[0] - b[0], a[2] - b[2]);
    (east * east + south * south).sqrt()
}

/// Whether two worlds have the same ground and plants in the chunk that holds a point.
fn look_alike(worlds: [&World; 2], [x, _, z]: Point) -> Result<bool> {
    let region = Region::chunk(Region::chunk_at([x, z], 64, 1.0), 64, 1.0)?;
    let mut chunks = [Chunk::new(), Chunk::new()];
    for (world, chunk) in worlds.into_iter().zip(&mut chunks) {
        world.chunk(region, ChunkParams::default(), chunk, &mut Context::new())?;
    }
    Ok(chunks[0].maps() == chunks[1].maps() && chunks[0].instances() == chunks[1].instances())
}

fn main() -> Result<()> {
    // The preset `frontier` has rivers and bridges too, but takes seconds to plan.
    let draft = Preset::named("forest")?.draft();
    let draft = draft.set("sites", "{ spacing = 700, kinds.village.radius = 25 }")?;
    let recipe = draft.set("roads.corridor", "150")?.build()?;
    let mut server = Server { world: World::new(&recipe)?, log: Vec::new() };
    let mut client = World::new(&recipe)?;

    // A site is level and dry, so players can start on one. These walk out along its road, and then to a tree.
    let roads = server.world.roads_in(square([0.0; 3], 1000.0)?)?;
    let road = roads.first().ok_or("no road")?.points();
    let (village, wayside) = (road[0], road[road.len() / 2]);
    let is_free = |tree: &Instance| {
        check(&server.world, tree.position, &Stroke::lower(tree.position, WIDEST_BRUSH, 1.0))
            .is_ok()
    };
    let tree = trees(&server.world, wayside, 200.0)?.into_iter().find(is_free).ok_or("no tree")?;
    let plot = tree.position;

    let (fell, level) = (Stroke::fell(plot, tree.id), Stroke::flatten(plot, 10.0, plot[1] as f32));
    let pit = Stroke::lower(plot, 3.0, 1.5);
    for (player, at, action, stroke) in [
        ("Ada", village, "digs in the square", Stroke::lower(village, 3.0, 1.0)),
        ("Ada", wayside, "digs up the road", Stroke::lower(wayside, 3.0, 1.0)),
        ("Ada", village, "fells a distant tree", fell),
        ("Ada", plot, "fells a tree", fell),
        ("Ben", plot, "fells it too", fell),
        ("Ben", plot, "sinks a shaft", Stroke::lower(plot, 3.0, 80.0)),
        ("Ben", plot, "levels a plot", level),
        ("Ada", plot, "digs a pit", pit),
    ] {
        let bytes = stroke.to_bytes();
        match server.receive(player, at, &bytes) {
            Ok(()) => {
                println!("{player} {action}");
                client = after(&client, &Stroke::from_bytes(&bytes)?)?;
            }
            Err(refusal) => println!("{player} {action}: refused, {refusal}"),
        }
    }
    assert_eq!(server.log.len(), 3);
    assert!(look_alike([&server.world, &client], plot)?);

    server.undo("Ben")?;
    let save = server.world.edits().to_bytes();
    println!("Ben undoes his plot, and Ada's pit stays; the save has {} bytes", save.len());
    assert!(!look_alike([&server.world, &client], plot)?);

    // A player who joins late and a server that restarts both do this.
    let fresh = World::new(&recipe)?;
    let loaded = fresh.with_edits(&fresh.read_edits(&save)?)?;
    let without_ben = after(&after(&fresh, &fell)?, &pit)?;
    assert!(
        look_alike([&loaded, &server.world], plot)? && look_alike([&loaded, &without_ben], plot)?
    );
    Ok(())
}
