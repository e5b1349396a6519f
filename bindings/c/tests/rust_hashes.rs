//! Prints hashes of what the Rust API gives, for the calls that no golden hash covers. `same_bits.c` makes the same calls
//! through the header. Settings are each left to their defaults once, and each changed once.

use cuesta::earthworks::Stroke;
use cuesta::erosion::{EroderParams, Mouth, Outlets, River};
use cuesta::heightfield::{Context, Grid, Heightmap, Patch, Region, Side};
use cuesta::lod::{Leaf, NodeId, SelectionParams, Viewer};
use cuesta::mesh::{Mesh, MeshParams};
use cuesta::noise::{
    CubeTile, FractalKind, FractalParams, NoiseFn, Perlin, Seams, WorleyParams, constant,
};
use cuesta::scatter::{
    Aabb, Class, GridSurface, Instance, PlacementParams, PoissonParams, scatter,
};
use cuesta::{
    Chunk, ChunkParams, Error, Maps, PatchBuffers, Preset, Probes, Recipe, Seed, StreamEvent,
    Streamer, World,
};

/// The bytes of the case so far.
#[derive(Default)]
struct Case(Vec<u8>);

impl Case {
    fn floats(&mut self, values: &[f32]) -> &mut Self {
        self.0.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        self
    }

    fn doubles(&mut self, values: &[f64]) -> &mut Self {
        self.0.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        self
    }

    fn words(&mut self, values: &[u32]) -> &mut Self {
        self.0.extend(values.iter().flat_map(|value| value.to_le_bytes()));
        self
    }

    fn bytes(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.extend(bytes.as_ref());
        self
    }

    /// Ends the case. One that is all zeros would show nothing.
    fn print(&mut self, name: &str) {
        assert!(self.0.iter().any(|&byte| byte != 0), "{name} is empty");
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        println!("{:016x} {name}", self.0.drain(..).fold(0xCBF2_9CE4_8422_2325, step));
    }

    fn plants(&mut self, plants: &[Instance]) -> &mut Self {
        for plant in plants {
            self.bytes(plant.id.to_le_bytes()).doubles(&plant.position).floats(&plant.rotation);
            self.floats(&[plant.scale]).words(&[plant.kind as u32]);
        }
        self
    }

    fn rivers(&mut self, rivers: &[River]) -> &mut Self {
        for river in rivers {
            self.doubles(river.points().as_flattened())
                .floats(river.widths())
                .floats(river.discharges());
            self.words(&match river.mouth() {
                Mouth::River(index) => [1, index as u32],
                Mouth::Lake(_) => [2, 0],
                Mouth::Sea => [3, 0],
                _ => [0, 0],
            });
        }
        self
    }

    fn maps(&mut self, maps: &Maps) -> &mut Self {
        self.floats(maps.heights())
            .floats(maps.water())
            .floats(maps.currents().as_flattened())
            .floats(maps.hole_distances())
    }

    fn vertices(&mut self, mesh: &Mesh) -> &mut Self {
        self.doubles(&mesh.origin()).floats(mesh.positions().as_flattened());
        self.floats(mesh.normals().as_flattened()).floats(mesh.uvs().as_flattened())
    }

    fn leaf(&mut self, leaf: Leaf, viewer: &Viewer) -> &mut Self {
        self.bytes([leaf.seams().coarser(), leaf.seams().finer(), 0, 0]);
        self.doubles(&leaf.morph_range(viewer).unwrap_or_default())
    }
}

fn description(case: &mut Case, world: &World) {
    let (tree, range) = (world.tree(), world.height_range());
    case.doubles(&[tree.spacing(tree.depth()), world.edits().largest_radius()])
        .floats(&[range.min(), range.max()]);
    case.words(&[tree.cells(), tree.depth(), world.biomes().len() as u32]);
    for biome in world.biomes() {
        case.bytes(biome.name()).floats(&biome.colour());
    }
    for kind in world.kinds() {
        case.bytes(kind.name())
            .floats(&kind.colour())
            .floats(&[kind.height(), kind.trunk_radius()]);
    }
    for preset in Preset::all() {
        case.bytes(preset.name()).bytes(preset.summary()).bytes(preset.text());
    }
    case.print("description");
}

fn chunks(case: &mut Case, world: &World) -> Result<(), Error> {
    let (region, mut chunk) = (Region::chunk([0, 0], 64, 12.0)?, Chunk::new());
    world.chunk(region, ChunkParams::default(), &mut chunk, &mut Context::new())?;
    let depths: Vec<_> = world.signed_depths(region, chunk.maps())?.collect();
    assert!(chunk.has_holes() && depths.iter().any(|&depth| depth > 0.0));
    case.vertices(chunk.mesh())
        .floats(chunk.mesh().colours().as_flattened())
        .floats(&depths)
        .maps(chunk.maps());
    case.words(chunk.mesh().indices()).print("chunk");
    case.plants(chunk.instances()).print("chunk/plants");

    let mesh = MeshParams::default().step(2).neighbour(Side::East, 8).morph_to(4).skirt(3.0);
    let all = chunk.instances().len();
    world.chunk(
        region,
        ChunkParams::default().mesh(mesh).shortest_plant(2.0),
        &mut chunk,
        &mut Context::new(),
    )?;
    assert!((1..all).contains(&chunk.instances().len()));
    case.vertices(chunk.mesh()).floats(chunk.mesh().morph_heights()).words(chunk.mesh().indices());
    case.plants(chunk.instances()).print("chunk/stepped");
    Ok(())
}

fn patch(case: &mut Case, name: &str, world: &World, [x, _, z]: [f64; 3]) -> Result<(), Error> {
    let (tree, mut patch) = (world.tree(), PatchBuffers::new());
    let level = tree.depth() - 1;
    let node = NodeId::flat(level, Region::chunk_at([x, z], tree.cells(), tree.spacing(level)))?;
    patch.build(world, node, ChunkParams::default(), &mut Context::new())?;
    case.vertices(patch.chunk().mesh()).maps(patch.chunk().maps());
    case.floats(patch.positions()[1].as_flattened()).floats(patch.normals()[1].as_flattened());
    for (which, water) in patch.water_positions().into_iter().enumerate() {
        case.floats(patch.colours()[which].as_flattened()).floats(patch.depths()[which]);
        case.floats(water.collect::<Vec<_>>().as_flattened());
    }
    case.floats(patch.currents().as_flattened())
        .floats(&[patch.height_range().min(), patch.height_range().max()]);
    case.words(&[patch.has_water().into(), patch.chunk().has_holes().into()]);
    let mut chunk = patch.chunk().clone();
    chunk.restitch(Seams::new(0x83, 0x38))?;
    case.words(chunk.mesh().indices()).rivers(chunk.rivers()).print(name);
    assert!(chunk.has_holes() || patch.currents().iter().any(|&current| current != [0.0; 2]));
    Ok(())
}

fn rivers(case: &mut Case) -> Result<(), Error> {
    let world = World::new(&Recipe::preset("rivers")?)?;
    let rivers = world.rivers_in(Region::new([-100, 12200], [400, 400], 2.5)?)?;
    case.rivers(&rivers).print("rivers");
    let wet = rivers[0].points()[rivers[0].points().len() / 2];
    patch(case, "patch/river", &world, wet)?;

    let mut probes = Probes::new();
    world.probe(&[wet, [wet[0] + 90.0, 0.0, wet[2] + 70.0]], &mut probes, &mut Context::new())?;
    assert!(probes.iter().flatten().any(|probe| probe.speed > 0.0));
    for probe in probes.iter().flatten() {
        case.doubles(&probe.ground.position)
            .floats(&probe.ground.normal)
            .floats(&[probe.ground.height]);
        case.floats(probe.water_surface.as_slice()).floats(&probe.current).floats(&[probe.speed]);
        case.words(&[probe.biome() as u32]).floats(probe.weights);
    }
    case.print("probes");

    let region = Region::new([0, 3100], [5, 4], 10.0)?;
    let mut heights = Grid::filled(region.size(), 0.0)?;
    world.true_heights(region, heights.view_mut(), &mut Context::new())?;
    let at = [wet[0], wet[2]];
    let (layer, output) =
        (world.layer("land").expect("it has one"), world.output("water").expect("it has one"));
    case.floats(&heights.into_inner())
        .floats(&[world.height_at(at), layer.sample(at), output.sample(at)])
        .print("heights");
    Ok(())
}

/// For a planet, where positions on the map and in space differ, or a map that has bridges.
fn roads(case: &mut Case, name: &str, world: &World, region: Region) -> Result<(), Error> {
    let (sites, roads) = (world.sites_in(region)?, world.roads_in(region)?);
    assert!(world.radius().is_some() || roads.iter().any(|road| !road.bridges().is_empty()));
    let (tree, [x, y, z]) = (world.tree(), sites[0].position_in_space());
    let node = match world.radius() {
        Some(_) => CubeTile::containing([x, y, z], tree.depth())?.into(),
        None => NodeId::flat(
            tree.depth(),
            Region::chunk_at([x, z], tree.cells(), tree.spacing(tree.depth())),
        )?,
    };
    assert!(!roads.is_empty() && !world.sites_on(node)?.is_empty());
    for (sites, roads) in [(sites, roads), (world.sites_on(node)?, world.roads_on(node)?)] {
        for site in sites {
            case.bytes(site.id().to_le_bytes())
                .doubles(&site.position())
                .doubles(&site.position_in_space());
            case.doubles(&[site.radius()]).bytes(site.kind());
        }
        for road in roads {
            case.bytes(road.id().to_le_bytes())
                .bytes(road.sites().unwrap_or_default().map(u64::to_le_bytes).as_flattened());
            case.doubles(&[road.width()])
                .doubles(road.points().as_flattened())
                .doubles(road.points_in_space().as_flattened());
            road.bridges().as_flattened().iter().for_each(|end| _ = case.bytes(end.to_le_bytes()));
        }
    }
    case.print(name);
    Ok(())
}

fn edits(case: &mut Case, world: &World) -> Result<(), Error> {
    let mut edits = world.edits().clone();
    for stroke in [
        Stroke::raise([105.0, 0.0, 107.0], 29.0, 2.5),
        Stroke::lower([90.0, 0.0, 100.0], 15.0, 4.0).hardness(0.0),
        Stroke::flatten([120.0, 0.0, 109.0], 17.0, 3.0).strength(0.6),
        Stroke::smooth([114.0, 0.0, 120.0], 20.0),
        Stroke::paint([109.0, 0.0, 125.0], 22.0, 1),
        Stroke::fell([50.0, 0.0, 60.0], 0xFEDC_BA98_7654_3210),
    ] {
        world.apply(&mut edits, &stroke)?;
        case.bytes(stroke.to_bytes());
    }
    case.print("edits/strokes");
    case.bytes(edits.to_bytes())
        .floats(&[world.with_edits(&edits)?.height_at([100.0, 104.0])])
        .print("edits/saved");
    Ok(())
}

/// Every job and event, while a camera crosses the valley. A payload is its job's id.
fn stream(
    case: &mut Case,
    name: &str,
    world: &World,
    params: SelectionParams,
    aim: fn(Viewer) -> Result<Viewer, Error>,
) -> Result<(), Error> {
    let (mut streamer, mut patch) = (Streamer::new(world.clone(), params)?, PatchBuffers::new());
    for frame in 0..24 {
        let viewer = aim(Viewer::new([f64::from(frame) * 40.0, 90.0, 200.0])?)?;
        streamer.update(&[viewer], |event| {
            let (action, number, leaf) = match event {
                StreamEvent::Show(leaf, payload) => (0, *payload, Some(leaf)),
                StreamEvent::Restitch(leaf, payload) => (1, *payload, Some(leaf)),
                StreamEvent::Hide(_, payload) => (2, *payload, None),
                StreamEvent::Free(payload) => (3, payload, None),
                StreamEvent::Cancel(job) => (4, job, None),
            };
            case.words(&[action]).bytes(u64::to_le_bytes(number));
            leaf.map(|leaf| case.leaf(leaf, &viewer));
        })?;
        for leaf in streamer.selection().visible(&viewer) {
            case.leaf(leaf, &viewer);
        }
        for job in streamer.start_jobs().take(8).collect::<Vec<_>>() {
            patch.build(
                job.world(),
                job.node(),
                ChunkParams::default().plants(false),
                &mut Context::new(),
            )?;
            case.bytes(job.node().index().map(i64::to_le_bytes).as_flattened());
            case.floats(&[PatchBuffers::shortest_plant(world, job.node().level())]);
            streamer.finish(job.id(), patch.height_range(), job.id());
        }
    }
    case.print(name);
    Ok(())
}

fn own_heights(case: &mut Case) -> Result<(), Error> {
    let (region, seed) = (Region::new([0, 0], [49, 41], 20.0)?, Seed::new(9));
    let fill = |noise: &dyn NoiseFn<2>| {
        let mut values = Grid::filled(region.size(), 0.0)?;
        region.fill(noise, 0.0, values.view_mut());
        Ok::<_, Error>(values)
    };
    let fractal = FractalParams::default()
        .fractal(FractalKind::Ridged)
        .octaves(3)
        .lacunarity(2.3)
        .persistence(0.4)
        .gain(1.5);
    let mut shares =
        fill(&fractal.build(WorleyParams::default().jitter(0.8).build(seed, 300.0)?)?)?;
    case.floats(shares.view().into_inner()).print("noise");
    let hills = fill(&Perlin::new(seed, 400.0)?.fbm(3)?.scale(300.0))?;

    let tuned =
        EroderParams::v2().valley_spacing(200.0).gully_spacing(70.0).strength(1.5).talus_angle(0.5);
    let walled = Outlets::default().borders(&[Side::East, Side::West]);
    for (name, eroder) in [
        ("erode/default", EroderParams::v2().build(Seed::new(0), Outlets::default())?),
        ("erode/tuned", tuned.rounding(0.6).deposition(2.0).lakes(0.0).build(seed, walled)?),
    ] {
        let mut heights = hills.clone();
        let mut patch = Patch::new(region, heights.view_mut())?;
        if name == "erode/tuned" {
            patch = patch.with_layer("protect", shares.view_mut())?;
        }
        let waters = eroder.erode(&mut patch, &mut Context::new())?;
        case.floats(&heights.into_inner()).rivers(waters.rivers()).print(name);
    }

    let plain = scatter(
        hills.view().into_inner(),
        region.size(),
        20.0,
        Seed::new(0),
        10.0,
        Class::default(),
    )?;
    case.plants(&plain).print("scatter/default");
    let (shares, mut placed) = (Heightmap::new(region, shares)?, Vec::new());
    let water = Heightmap::new(
        region,
        fill(&Perlin::new(seed, 400.0)?.fbm(3)?.scale(300.0).offset(-60.0))?,
    )?;
    let picky =
        Class::default().weight(0.3).max_slope(0.6).heights(-50.0, 90.0).above_water(-5.0, 70.0);
    let rules = PlacementParams::default()
        .class(picky.scale(0.5, 2.0).lean(0.7).random_yaw(false))
        .class(Class::default());
    let rules =
        rules.chooser(&shares).water_level(constant(-20.0)).water_depth(water).build(seed)?;
    let (sites, ground) = (
        PoissonParams::default().density(&shares).build(seed, 14.0)?,
        GridSurface::new(region, hills.view())?,
    );
    rules.place(&sites, &ground, Aabb::spanned_by(region), &mut placed, &mut Context::new())?;
    assert!((0..2).all(|kind| placed.iter().any(|plant| plant.kind == kind)));
    case.plants(&placed).print("scatter/tuned");
    Ok(())
}

fn main() -> Result<(), Error> {
    let (case, world) = (
        &mut Case::default(),
        &World::new(&Recipe::from_toml("valley.toml", include_str!("valley.toml"))?)?,
    );
    description(case, world);
    chunks(case, world)?;
    patch(case, "patch/holed", world, [300.0, 0.0, 300.0])?;
    rivers(case)?;
    let hamlets = World::new(&Recipe::from_toml("hamlets.toml", include_str!("hamlets.toml"))?)?;
    roads(case, "roads/planet", &hamlets, Region::new([0, 0], [3, 3], 1000.0)?)?;
    let fords = World::new(&Recipe::from_toml("fords.toml", include_str!("fords.toml"))?)?;
    roads(case, "roads/map", &fords, Region::new([0, 0], [4, 4], 1000.0)?)?;
    edits(case, world)?;
    let params = SelectionParams::default();
    stream(case, "stream/default", world, params, Ok)?;
    stream(
        case,
        "stream/near",
        world,
        params.distance(1.2).hysteresis(0.4).morph(0.5).budget(40),
        Ok,
    )?;
    stream(case, "stream/screen", world, params.screen_error(9.0).out_of_view(0.3), |viewer| {
        viewer.lens(0.8, [640, 480])?.facing([1.0, -0.2, 0.1], [0.0, 1.0, 0.0])
    })?;
    own_heights(case)?;

    // The points of conformance's noise cases, for `golden.c`.
    let coordinate = |index| {
        Seed::new(0xC0FF_EE00_DEAD_BEEF).indexed(index).value().cast_signed() as f64 * 1e-10
    };
    println!(
        "distant:{}",
        (0..77 * 4).map(|index| format!(" {:e}", coordinate(index))).collect::<String>()
    );
    Ok(())
}
