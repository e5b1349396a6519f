//! The cases for features and edits, on a plane and on a planet.

use crate::Hashes;
use alloc::format;
use cuesta::earthworks::Stroke;
use cuesta::heightfield::{Context, Region};
use cuesta::noise::CubeTile;
use cuesta::{Chunk, ChunkParams, Error, Recipe, World};

const BUILT: &str = "
    version = 2
    seed = 5
    terrain = { height = 'hills', range = [-40, 40] }
    lod = { spacing = 2, cells = 16 }
    plants.fir = { distance = 7, max_slope = 35 }
    layers.ridge = { kind = 'distance', path = [[-90, 0], [0, 30], [90, 10]], amplitude = -0.1 }
    layers.hills = { kind = 'add', inputs = ['ridge', { kind = 'perlin', wavelength = 90, octaves = 3, amplitude = 14 }] }
    features = [
        { kind = 'pad', centre = [12, 12], radius = 6, falloff = 8, biome = 'rock' },
        { kind = 'road', path = [[12, 12], [30, 4], [60, 40]], width = 4, max_grade = 0.08 },
        { kind = 'stamp', polygon = [[0, 24], [20, 26], [8, 40]], layer = 2.5, falloff = 5 },
        { kind = 'hole', centre = [24, 22], radius = 4 },
    ]
";
/// A bowl, which the eroder keeps as a lake.
const LAKE: &str = "
    version = 2
    terrain = { height = 'bowl', range = [0, 40] }
    map = { extent = 256, spacing = 8 }
    agents = [{ kind = 'erode' }]
    layers.bowl = { kind = 'curve', source = { kind = 'distance', centre = [128, 128] }, keys = [[0, 0], [80, 30], [180, 20]] }
";

pub(crate) fn run(hashes: &mut Hashes) -> Result<(), Error> {
    let (mut chunk, mut cx, params) = (Chunk::new(), Context::new(), ChunkParams::default());
    for (name, planet) in [("plane", ""), ("planet", "planet.radius = 600")] {
        let world = World::new(&Recipe::from_toml(name, &format!("{BUILT}{planet}"))?)?;
        let point = |x: f64, z: f64| world.radius().map_or([x, 0.0, z], |radius| [x, -z, radius]);
        let mut edits = world.edits().clone();
        for stroke in [
            Stroke::raise(point(5.0, 7.0), 9.0, 2.5),
            Stroke::flatten(point(20.0, 9.0), 7.0, 3.0).strength(0.6),
            Stroke::smooth(point(14.0, 20.0), 10.0).hardness(0.2),
            Stroke::paint(point(9.0, 25.0), 12.0, 1),
        ] {
            world.apply(&mut edits, &stroke)?;
        }
        hashes.record_bytes(format_args!("earthworks/{name}/saved"), edits.to_bytes().into_iter());
        for (state, world) in [("built", world.clone()), ("edited", world.with_edits(&edits)?)] {
            match world.radius() {
                None => {
                    world.chunk(Region::chunk([0, 0], 20, 2.0)?, params, &mut chunk, &mut cx)?
                }
                Some(_) => {
                    let tile = CubeTile::containing(point(9.0, 9.0), world.tree().depth() - 1)?;
                    world.patch(tile.into(), params, &mut chunk, &mut cx)?;
                }
            }
            let (maps, plants) = (chunk.maps(), chunk.instances().iter());
            let values = (maps.heights().iter().chain(maps.colours().as_flattened()).copied())
                .chain(plants.flat_map(|plant| plant.position.map(|part| part as f32)))
                .chain(chunk.mesh().indices().iter().map(|&index| index as f32));
            hashes.record(format_args!("earthworks/{name}/{state}"), values);
        }
    }

    let world = World::new(&Recipe::from_toml("lake", LAKE)?)?;
    let mut edits = world.edits().clone();
    world.apply(&mut edits, &Stroke::lower([195.0, 0.0, 128.0], 40.0, 25.0))?;
    let region = Region::new([40, 26], [20, 12], 4.0)?;
    let wet = |chunk: &Chunk| chunk.maps().water().iter().filter(|&&depth| depth > 0.0).count();
    world.chunk(region, params, &mut chunk, &mut cx)?;
    let naturally_wet = wet(&chunk);
    world.with_edits(&edits)?.chunk(region, params, &mut chunk, &mut cx)?;
    assert!(wet(&chunk) > naturally_wet, "the pit has no water here to hash");
    hashes.record("earthworks/flooded-pit", chunk.maps().water().iter().copied());
    Ok(())
}
