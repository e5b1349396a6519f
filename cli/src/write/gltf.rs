//! `terrain.glb`: the coloured ground, its water, and a stand-in for each plant.

use super::piece_files::PieceFiles;
use super::plain_nodes;
use crate::compute::mesh;
use crate::compute::planet::PlanetMesh;
use crate::compute::terrain::Terrain;
use crate::min_max::min;
use crate::plan::bake_plan::BakePlan;
use crate::plan::file_names::MESH_FILE;
use cuesta::Maps;
use cuesta::heightfield::{Context, Region};
use cuesta::mesh::Mesh;
use cuesta::scatter::Instance;
use cuesta_formats::{Model, Scene};
use miette::{IntoDiagnostic, Result};
use rayon::prelude::*;
use std::io::{self, Write};

/// In linear light, and its opacity.
const WATER: ([f32; 3], f32) = ([0.03, 0.13, 0.22], 0.85);

/// If the ground is simplified, `instances` move onto its triangles.
pub(crate) fn write(
    plan: &BakePlan<'_>,
    ground: &Terrain<'_>,
    instances: &mut [Instance],
    output: &mut PieceFiles<'_>,
    cx: &mut Context<'_>,
) -> Result<()> {
    let (mesh, maps) = mesh::build(ground, plan.flags.simplify, cx).into_diagnostic()?;
    if plan.flags.simplify.is_some() {
        instances.par_iter_mut().for_each(|Instance { position: [x, y, z], .. }| {
            *y = mesh.ground_at([*x, *z]).map_or(*y, |(height, _)| height.into());
        });
    }
    output.write(MESH_FILE, |writer| {
        finish(scene(ground, &mesh, &maps)?, mesh.origin(), plan, instances, writer)
    })
}

fn scene(ground: &Terrain<'_>, mesh: &Mesh, maps: &Maps) -> io::Result<Scene> {
    let mut scene = Scene::new(mesh.origin());
    let terrain = Model::new("terrain", mesh.positions()).indices(mesh.indices());
    scene.add(terrain.normals(mesh.normals()).colours(mesh.colours()).uvs(mesh.uvs()))?;

    let flooded = |&level: &f32| mesh.positions().iter().any(|position| position[1] < level);
    if let (Some(level), Some(&[east, _, south])) =
        (ground.world.sea_level().filter(flooded), mesh.positions().last())
    {
        let (corners, colours) = (
            [[0.0, 0.0], [0.0, south], [east, south], [east, 0.0]].map(|[x, z]| [x, level, z]),
            [WATER.0; 4],
        );
        let water = Model::new("water", &corners).indices(&[0, 1, 2, 0, 2, 3]);
        scene.add(water.normals(&[[0.0, 1.0, 0.0]; 4]).colours(&colours).opacity(WATER.1))?;
    }

    add_fresh_water(&mut scene, ground.region, maps).map(|()| scene)
}

/// The triangles of the samples, wherever one has a wet corner, raised to the water's surface. A dry
/// corner takes the level of a wet one, so the water runs level into the bank. They are never
/// simplified, since a stream may be only one sample wide.
fn add_fresh_water(scene: &mut Scene, region: Region, maps: &Maps) -> io::Result<()> {
    let ([width, height], [east, south]) = (region.size(), region.spacing());
    let (heights, depths) = (maps.heights(), maps.water());
    let level = |sample: usize| (depths[sample] > 0.0).then(|| heights[sample] + depths[sample]);
    let cells = (0..height - 1).flat_map(|z| z * width..(z + 1) * width - 1);
    let triangles =
        cells.flat_map(|at| [[at, at + width, at + width + 1], [at, at + width + 1, at + 1]]);
    let mut positions = Vec::new();
    for corners in triangles {
        if let Some(lowest) = corners.into_iter().filter_map(level).min_by(f32::total_cmp) {
            positions.extend(corners.map(|sample| {
                let [x, z] = [(sample % width) as f64 * east, (sample / width) as f64 * south];
                [x as f32, level(sample).unwrap_or(min(heights[sample], lowest)), z as f32]
            }));
        }
    }
    add_rivers(scene, &positions, &vec![[0.0, 1.0, 0.0]; positions.len()])
}

pub(crate) fn write_planet(
    plan: &BakePlan<'_>,
    radius: f64,
    planet: &PlanetMesh,
    output: &mut PieceFiles<'_>,
) -> Result<()> {
    output.write(MESH_FILE, |writer| {
        let mut scene = Scene::new(planet.origin);
        let terrain = Model::new("terrain", &planet.positions).indices(&planet.indices);
        scene.add(terrain.normals(&planet.normals).colours(&planet.colours))?;
        if let Some(level) = plan.world.sea_level() {
            add_ocean(&mut scene, planet, radius + f64::from(level))?;
        }
        add_planets_fresh_water(&mut scene, planet)?;
        finish(scene, planet.origin, plan, &planet.instances, writer)
    })
}

/// As [`add_fresh_water`], on a planet's triangles.
fn add_planets_fresh_water(scene: &mut Scene, planet: &PlanetMesh) -> io::Result<()> {
    let level = |index: u32| {
        let depth = f64::from(planet.depths[index as usize]);
        (depth > 0.0).then(|| planet.vertical(index).1 + depth)
    };
    let (mut positions, mut normals) = (Vec::new(), Vec::new());
    for corners in planet.indices.chunks(3) {
        let Some(lowest) = corners.iter().copied().filter_map(level).reduce(min) else { continue };
        for &index in corners {
            let (up, ground) = planet.vertical(index);
            let surface = level(index).unwrap_or(min(ground, lowest));
            positions.push([0, 1, 2].map(|a| (up[a] * surface - planet.origin[a]) as f32));
            normals.push(up.map(|part| part as f32));
        }
    }
    add_rivers(scene, &positions, &normals)
}

/// Adds loose triangles of fresh water, if there are any.
fn add_rivers(scene: &mut Scene, positions: &[[f32; 3]], normals: &[[f32; 3]]) -> io::Result<()> {
    if positions.is_empty() {
        return Ok(());
    }
    let colours = vec![WATER.0; positions.len()];
    scene.add(Model::new("rivers", positions).normals(normals).colours(&colours).opacity(WATER.1))
}

/// The ground's own triangles, wherever one dips under the sea, moved to its surface.
fn add_ocean(scene: &mut Scene, planet: &PlanetMesh, surface: f64) -> io::Result<()> {
    let flooded = planet
        .indices
        .chunks(3)
        .filter(|corners| corners.iter().any(|&index| planet.vertical(index).1 < surface));
    let (mut numbers, mut positions, mut normals) =
        (vec![None; planet.positions.len()], Vec::new(), Vec::new());
    let number = |&index: &u32| {
        *numbers[index as usize].get_or_insert_with(|| {
            let (up, _) = planet.vertical(index);
            positions.push([0, 1, 2].map(|a| (up[a] * surface - planet.origin[a]) as f32));
            normals.push(up.map(|part| part as f32));
            positions.len() as u32 - 1
        })
    };
    let indices: Vec<u32> = flooded.flatten().map(number).collect();
    if indices.is_empty() {
        return Ok(());
    }
    let colours = vec![WATER.0; positions.len()];
    scene.add(
        Model::new("water", &positions)
            .indices(&indices)
            .normals(&normals)
            .colours(&colours)
            .opacity(WATER.1),
    )
}

/// Adds the plants to `scene`, whose `origin` is given, and writes it.
fn finish(
    mut scene: Scene,
    origin: [f64; 3],
    plan: &BakePlan<'_>,
    instances: &[Instance],
    writer: impl Write,
) -> io::Result<()> {
    if plan.flags.plain_nodes && instances.len() > plain_nodes::MAX_NODES {
        return Err(io::Error::other(format!(
            "it has {} plants, and --plain-nodes takes at most {}; bake less ground, or use --tile",
            instances.len(),
            plain_nodes::MAX_NODES
        )));
    }
    let mut node_lists = Vec::new();
    for (index, kind) in plan.world.kinds().iter().enumerate() {
        let stand_in = kind.stand_in();
        let model = Model::new(kind.name(), stand_in.positions())
            .normals(stand_in.normals())
            .colours(stand_in.colours());
        let mut copies = instances.iter().filter(|instance| instance.kind == index).peekable();
        if !plan.flags.plain_nodes {
            scene.add_instances(model, copies.map(|it| (it.position, it.rotation, it.scale)))?;
        } else if copies.peek().is_some() {
            scene.add(model)?;
            node_lists.push(copies.collect());
        }
    }
    match node_lists.is_empty() {
        true => scene.write(writer),
        false => plain_nodes::write(scene, origin, &node_lists, writer),
    }
}
