//! Writes the files of one piece, which is a tile or a whole bake. Each is computed just before it is
//! written, so that only one is in memory at a time.

use super::piece_files::PieceFiles;
use super::staging::Staging;
use super::{engines, gltf, instances, rivers, roads};
use crate::compute::height_stats::HeightStats;
use crate::compute::maps::{self, Raster};
use crate::compute::planet::PlanetMesh;
use crate::compute::plants;
use crate::compute::terrain::Terrain;
use crate::plan::bake_plan::{BakePlan, Plants, Rivers, Roads};
use crate::plan::file_names::{INSTANCES_FILE, MESH_FILE, RIVERS_FILE, ROADS_FILE};
use crate::plan::tiling::Piece;
use crate::progress::Progress;
use cuesta::heightfield::{Context, Grid};
use cuesta::scatter::{GridSurface, Instance};
use cuesta_formats::{write_png, write_tiff};
use miette::{IntoDiagnostic, Result};

pub(crate) fn write(
    plan: &BakePlan<'_>,
    piece: Piece,
    progress: &Progress,
    staging: &mut Staging,
) -> Result<HeightStats> {
    let (world, output) = (plan.world, &mut PieceFiles { staging, suffix: plan.suffix(piece) });
    // The margin gives the edges true slopes, so that maps baked apart agree there.
    let padded = piece.region.padded(1).into_diagnostic()?;
    let mut heights = Grid::filled(padded.size(), 0.0).into_diagnostic()?;
    progress
        .step("heights", |cx| world.heights(padded, heights.view_mut(), cx).into_diagnostic())?;
    let bare = Terrain {
        world,
        region: piece.region,
        padded: heights.view(),
        instances: &[],
        camera: plan.camera,
        is_tile: plan.tiling.tile.is_some(),
    };
    let instances = match plan.camera {
        Some(_) => write_planet(plan, progress, output).map(|()| Vec::new())?,
        None => write_models(plan, piece, &bare, progress, output)?,
    };
    write_rivers(plan, piece, output)?;
    write_roads(plan, piece, output)?;

    let ground = Terrain { instances: &instances, ..bare };
    let green = plan.engine.map(|engine| engine.rules().green).unwrap_or_default();
    for &map in &plan.maps {
        progress.step(map.file_name(), |cx| {
            let raster = maps::draw(map, &ground, green, cx).into_diagnostic()?;
            output.write(map.file_name(), |file| match raster {
                Raster::Heights(heights) => write_tiff(file, heights, piece.region),
                Raster::Metres(values) => write_tiff(file, values.view(), piece.region),
                Raster::Picture(pixels) => write_png(file, pixels.view()),
            })
        })?;
    }
    if let Some(engine) = plan.engine {
        progress.step(engine.rules().name, |cx| engines::write(plan, &ground, output, cx))?;
    }
    ground.heights().and_then(|heights| HeightStats::new(world, piece, heights)).into_diagnostic()
}

/// Writes a flat world's plants and mesh, and gives the plants.
fn write_models(
    plan: &BakePlan<'_>,
    piece: Piece,
    bare: &Terrain<'_>,
    progress: &Progress,
    output: &mut PieceFiles<'_>,
) -> Result<Vec<Instance>> {
    let mut instances = Vec::new();
    if plan.plants == Plants::Placed {
        let place = |cx: &Context<'_>| {
            let ground = GridSurface::new(piece.region.padded(1)?, bare.padded)?;
            plants::place(plan.world, piece.area, &ground, cx)
        };
        instances = progress.step(INSTANCES_FILE, |cx| place(cx).into_diagnostic())?;
    }
    if plan.has_mesh() {
        progress.step(MESH_FILE, |cx| gltf::write(plan, bare, &mut instances, output, cx))?;
    }
    write_instances(plan, &instances, output).map(|()| instances)
}

/// The files that come from a planet's patches, and not from its map.
fn write_planet(
    plan: &BakePlan<'_>,
    progress: &Progress,
    output: &mut PieceFiles<'_>,
) -> Result<()> {
    let (world, plants) = (plan.world, plan.plants == Plants::Placed);
    let Some((radius, camera)) =
        world.radius().zip(plan.camera).filter(|_| plants || plan.has_mesh())
    else {
        return Ok(());
    };
    progress.step("patches", |cx| {
        let planet = PlanetMesh::new(world, radius, camera, plants, cx).into_diagnostic()?;
        if plan.has_mesh() {
            gltf::write_planet(plan, radius, &planet, output)?;
        }
        write_instances(plan, &planet.instances, output)
    })
}

fn write_instances(
    plan: &BakePlan<'_>,
    instances: &[Instance],
    output: &mut PieceFiles<'_>,
) -> Result<()> {
    if plan.plants == Plants::None {
        return Ok(());
    }
    output.write(INSTANCES_FILE, |writer| instances::write(plan.world, instances, writer))
}

fn write_rivers(plan: &BakePlan<'_>, piece: Piece, output: &mut PieceFiles<'_>) -> Result<()> {
    let world = plan.world;
    match (&plan.rivers, world.waters()) {
        (Rivers::Whole, Some(waters)) if piece.number == 0 => output
            .staging
            .write(RIVERS_FILE, |writer| rivers::write(waters.rivers(), waters.lakes(), writer)),
        (Rivers::Cut, _) => {
            let parts = world.rivers_in(piece.area).into_diagnostic()?;
            output.write(RIVERS_FILE, |writer| rivers::write(&parts, &[], writer))
        }
        (Rivers::Whole | Rivers::None, _) => Ok(()),
    }
}

fn write_roads(plan: &BakePlan<'_>, piece: Piece, output: &mut PieceFiles<'_>) -> Result<()> {
    let (sites, roads) = match plan.roads {
        Roads::None => return Ok(()),
        Roads::TooCoarse => Default::default(),
        Roads::Listed => (
            plan.world.sites_in(piece.area).into_diagnostic()?,
            plan.world.roads_in(piece.area).into_diagnostic()?,
        ),
    };
    output.write(ROADS_FILE, |writer| roads::write(&sites, &roads, writer))
}
