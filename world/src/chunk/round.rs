//! Patches that are tiles of a planet's cube.

use super::contents::{Chunk, ChunkParams};
use super::cover::{Extent, paint_and_plant};
use crate::Error;
use crate::compile::Compiled;
use crate::cover::{Maps, Surveyor};
use crate::domain::{Area, Memo, Sphere, Wanted};
use crate::heightfield::{Context, GridRef};
use crate::mesh::SpherePatch;
use crate::noise::CubeTile;
use alloc::vec::Vec;
use glam::{DVec3, Vec3};

#[derive(Default)]
struct Scratch {
    /// The tile's own, and its parent's over the same ground.
    levels: [Level; 2],
    /// The last patch's points, with the radius and the cells that they were laid out for.
    patch: Option<(SpherePatch, f64, u32)>,
}

/// One level's vertices, with a margin of one sample.
#[derive(Default)]
struct Level {
    memo: Memo,
    heights: Vec<f32>,
}

/// The two surveyors see the tile's own level, and its parent's.
pub(super) fn build_patch(
    Compiled { tree, plants, .. }: &Compiled,
    [own, parent]: [Surveyor<'_>; 2],
    (Sphere { radius }, tile): (Sphere, CubeTile),
    params: ChunkParams,
    chunk: &mut Chunk,
    cx: &mut Context<'_>,
) -> Result<(), Error> {
    let (cells, side) = (tree.cells(), tree.cells() as usize + 1);
    own.pipeline.prepare_tile(tile, own.footprint, cx)?;
    cx.with_scratch(|Scratch { levels: [fine, coarse], patch }, cx| {
        let (patch, ..) = match patch.take().filter(|kept| (kept.1, kept.2) == (radius, cells)) {
            Some(kept) => patch.insert(kept),
            None => patch.insert((SpherePatch::new(radius, cells)?, radius, cells)),
        };
        patch.move_to(tile);
        fine.begin(own, patch.points(), Wanted::Maps)?;
        coarse.begin(parent, patch.coarse_points(), params.wanted_of_parent())?;
        let Chunk { maps, parent_maps, mesh, .. } = chunk;
        let heights = GridRef::new(&fine.heights, patch.size())?;
        let parents_heights = GridRef::new(&coarse.heights, patch.coarse_size())?;
        params.patch.build_curved(patch, heights, Some(parents_heights), mesh)?;

        fine.survey(own, patch.points(), (mesh.normals(), side, 1), maps, cx)?;
        match mesh.morph_normals() {
            [] => Ok(()),
            normals => {
                coarse.survey(parent, patch.coarse_points(), (normals, side, 2), parent_maps, cx)
            }
        }
    })?;
    chunk.rivers = own.pipeline.rivers_on(tile, own.footprint)?;
    let extent =
        Extent { area: Area::Tile(tile), size: [side; 2], spacing: tree.spacing(tile.level()) };
    paint_and_plant(own, plants, extent, params, chunk, cx)
}

impl Level {
    fn begin(
        &mut self,
        surveyor: Surveyor<'_>,
        points: &[[f64; 3]],
        wanted: Wanted,
    ) -> Result<(), Error> {
        surveyor.pipeline.begin_list(
            points,
            (surveyor.footprint, wanted),
            &mut self.memo,
            &mut self.heights,
        )
    }

    /// Fills in `maps`, without the margin. `normals` are those of a mesh with `mesh_side` vertices along a
    /// side, of which this level has every `step`th.
    fn survey(
        &mut self,
        surveyor: Surveyor<'_>,
        points: &[[f64; 3]],
        (normals, mesh_side, step): (&[[f32; 3]], usize, usize),
        maps: &mut Maps,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let side = (mesh_side - 1) / step + 1;
        self.memo.keep((1..=side).map(|row| row * (side + 2) + 1).map(|first| first..first + side));
        maps.heights.clear();
        maps.heights.extend(inside(&self.heights, side));
        let rows = normals.chunks(mesh_side).step_by(step);
        let normals = rows.flat_map(|row| row.iter().step_by(step));
        maps.slopes.clear();
        maps.slopes.extend(inside(points, side).zip(normals).map(|(&up, &normal)| {
            let (up, normal) = (DVec3::from(up), Vec3::from(normal).as_dvec3());
            libm::atan2f(normal.cross(up).length() as f32, normal.dot(up) as f32)
        }));
        surveyor.samples(self.memo.samples(), Wanted::Maps, maps, cx)
    }
}

/// A square of `side` samples, without its margin of one.
fn inside<T>(padded: &[T], side: usize) -> impl Iterator<Item = &T> {
    padded.chunks(side + 2).skip(1).take(side).flat_map(move |row| &row[1..=side])
}
