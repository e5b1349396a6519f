//! River beds, and the depth of water in them.
//!
//! A bed or a V-shaped floor that is one sample wide cannot run diagonally: between two of its samples,
//! any interpolation passes over a saddle. Cubic interpolation does follow a parabola exactly. So smooth
//! channels give every stream's floor, and every river's bed, a rounded section a few samples wide.

use super::bicubic::Taps;
use super::input::Input;
use super::rock::Rock;
use crate::flow_lattice::FlowLattice;
use crate::lake::LakeIndex;
use crate::river::Placement;
use crate::slump::Slump;
use crate::{Drainage, River, Waters, WatersParams, river, threads};
use alloc::vec::Vec;
use core::array;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::{clamp, lerp, max, min, saturate, sqrt};
use glam::DVec2;

/// A river covers the samples within this many cells of its line, however narrow it is. Derived: it
/// is just over half a cell's diagonal, so the sample nearest to any point of the line is wet.
const LEAST_RADIUS: f64 = 0.72;
/// The same for the water of a smooth channel, so that all four corners of a cell that it crosses through the
/// middle are well inside it. Tuned by eye.
const LEAST_WET_RADIUS: f64 = 0.85;
/// The same for its bed. Derived: along a diagonal, a bed this wide varies by under a twentieth of its depth
/// when it is enlarged.
const LEAST_SMOOTH_RADIUS: f64 = 1.7;
/// A river covers no sample further than this many cells from its line, which bounds the work.
const MOST_RADIUS: f64 = 64.0;
/// A stream's floor is rounded this many cells either side of its line. Derived: cubic interpolation on a
/// diagonal reads 2.1 cells to each side.
const FLOOR_RADIUS: f64 = 2.5;
/// A floor is rounded if this many cells drain through it. Smaller gullies are too steep to hold a pit.
/// Tuned by eye.
const LEAST_STREAM: f32 = 25.0;
/// The passes that even out a smooth channel's bed. Each about halves what is left of its ripples.
const GRADING_PASSES: usize = 6;
/// The conductance of the one step of creep that softens rills. Tuned by eye.
const RILL_CREEP: f32 = 0.8;

/// A node near a stretch of river.
#[derive(Clone, Copy)]
struct Near {
    node: usize,
    /// The square of its distance from the line, in radii.
    distance_squared: f32,
    /// The height of the water at the nearest point of the line.
    surface: f32,
    width: f32,
}

/// Partly fills the rills that are one sample wide. Crests stay sharp.
pub(super) fn soften_rills(input: &Input<'_>, heights: &mut [f32]) -> Result<(), Error> {
    let mut crept = input.lattice.filled(0.0)?;
    Slump { repose: f32::INFINITY, creep: RILL_CREEP }.step(&input.lattice, heights, &mut crept);
    let (rock, mobility) = (Rock::under(input), input.mobility.as_deref());
    threads::each_item(heights, |node, height| {
        let share =
            rock.erodibility(node, [*height; 2]) * mobility.map_or(1.0, |shares| shares[node]);
        *height += max(crept[node] - *height, 0.0) * share;
    });
    Ok(())
}

/// The lines of the rivers, and of the smaller streams whose floors are rounded too. In place of its width,
/// each point has the root of its catchment over that of a stream's source.
pub(super) fn streams(
    drainage: &Drainage,
    waters: &Waters,
    lake_index: &LakeIndex,
    params: WatersParams,
    placement: Placement<'_>,
) -> Vec<River> {
    let lattice = &drainage.network.lattice;
    let source = clamp(params.source_cells(lattice) / 4.0, 1.0, LEAST_STREAM);
    let width = libm::sqrt(1e6 / (f64::from(source) * lattice.cell_area()));
    // These lines only shape the ground, so it does no harm if two touch.
    let placement = Placement { keep_apart: false, ..placement };
    river::trace(drainage, waters.lakes(), lake_index, source, width, placement)
}

/// Lowers the ground beside each of the [`streams`], so that a V becomes a parabola. That fades in until the
/// catchment is four times a source's, or each stream would start in a notch.
pub(super) fn round_floors(
    lattice: &FlowLattice,
    streams: &[River],
    heights: &mut [f32],
) -> Result<(), Error> {
    let (mut shares, mut floors) = (lattice.filled(0.0)?, lattice.filled(0.0)?);
    cover(
        lattice,
        streams,
        [FLOOR_RADIUS; 2],
        |Near { node, distance_squared, surface, width }| {
            let share = (1.0 - distance_squared) * (1.0 - distance_squared) * saturate(width - 1.0);
            if share > shares[node] {
                (shares[node], floors[node]) = (share, surface);
            }
        },
    );
    threads::update(heights, [&shares, &floors], |height, [share, floor]| {
        min(lerp(height, floor, share), height)
    });
    Ok(())
}

/// Cuts the bed of each river below its surface, and adds its water to `depths`, which holds that
/// of the lakes. No bed is cut into a lake, or below the sea.
pub(super) fn cut(
    lattice: &FlowLattice,
    rivers: &[River],
    [sea, deepest]: [f32; 2],
    heights: &mut [f32],
    depths: &mut [f32],
) {
    let depth = |near: Near| bed_depth(near.width, deepest) * (1.0 - 0.92 * near.distance_squared);
    cover(lattice, rivers, [LEAST_RADIUS, MOST_RADIUS], |near @ Near { node, surface, .. }| {
        if depths[node] == 0.0 && heights[node] > sea {
            let bed = min(surface - min(depth(near), (surface - sea) / 2.0), surface.next_down());
            heights[node] = min(heights[node], max(bed, sea.next_up()));
        }
    });
    cover(lattice, rivers, [LEAST_RADIUS, MOST_RADIUS], |near @ Near { node, surface, .. }| {
        if heights[node] > sea {
            depths[node] = max(depths[node], min(surface - heights[node], depth(near)));
        }
    });
}

/// As [`cut`], for smooth channels. Each bed is a dish that is sunk into the rounded floor.
pub(super) fn cut_smoothly(
    lattice: &FlowLattice,
    rivers: &[River],
    [sea, deepest]: [f32; 2],
    heights: &mut [f32],
    depths: &mut [f32],
) -> Result<(), Error> {
    let mut dishes = lattice.filled(0.0)?;
    cover(lattice, rivers, [LEAST_SMOOTH_RADIUS, MOST_RADIUS], |near| {
        let section = (1.0 - near.distance_squared) * (1.0 - near.distance_squared);
        dishes[near.node] = max(dishes[near.node], bed_depth(near.width, deepest) * section);
    });
    threads::update(heights, [&dishes, depths], |height, [dish, lake]| {
        if lake > 0.0 || height <= sea {
            return height;
        }
        max(height - min(dish, (height - sea) / 2.0), sea.next_up())
    });
    for _ in 0..GRADING_PASSES {
        // Trunks come last, and so have their way where a tributary joins.
        for river in rivers.iter().rev() {
            grade_bed(lattice, river, [sea, deepest], depths, heights);
        }
        // The samples nearest to the line are wet even where the floor falls steeply or is narrow.
        cover(lattice, rivers, [LEAST_RADIUS, MOST_RADIUS], |Near { node, surface, .. }| {
            if depths[node] == 0.0 && heights[node] > sea {
                heights[node] = min(heights[node], max(surface.next_down(), sea.next_up()));
            }
        });
    }
    cover(
        lattice,
        rivers,
        [LEAST_WET_RADIUS, MOST_RADIUS],
        |Near { node, surface, width, .. }| {
            if heights[node] > sea {
                depths[node] =
                    max(depths[node], min(surface - heights[node], bed_depth(width, deepest)));
            }
        },
    );
    Ok(())
}

/// Moves the samples round a river's line so that its bed, as cubic interpolation has it, lies evenly under
/// the water. Each point's error is shared among the corners of its cell (Kaczmarz's method).
fn grade_bed(
    lattice: &FlowLattice,
    river: &River,
    [sea, deepest]: [f32; 2],
    lake_depths: &[f32],
    heights: &mut [f32],
) {
    let (corner, row) = (lattice.position(0), lattice.size[0]);
    // The last link lies in the water that the river joins.
    let links = river.points().windows(2).zip(river.widths()).take(river.points().len() - 2);
    for ((ends, &width), share) in
        links.flat_map(|link| [0.0, 1.0 / 3.0, 2.0 / 3.0].map(|share| (link, share)))
    {
        let [x, surface, z]: [f64; 3] =
            array::from_fn(|a| ends[0][a] + (ends[1][a] - ends[0][a]) * share);
        let cells: [f32; 2] =
            array::from_fn(|a| (([x, z][a] - corner[a]) / lattice.spacing[a]) as f32);
        let [across, down] = [0, 1].map(|a| Taps::new(cells[a], lattice.size[a]));
        let corners = [[1, 1], [2, 1], [1, 2], [2, 2]].map(|[a, b]| {
            let [x, z] = [across.nodes[a], down.nodes[b]];
            (z * row + x, (1.0 - (cells[0] - x as f32).abs()) * (1.0 - (cells[1] - z as f32).abs()))
        });
        if corners.iter().any(|&(node, _)| lake_depths[node] > 0.0 || heights[node] <= sea) {
            continue;
        }
        let along = |z: usize| across.weights().weigh(across.fetch(&heights[z * row..]));
        let surface = surface as f32;
        let bed = surface - min(bed_depth(width, deepest), (surface - sea) / 2.0);
        let error = bed - down.weights().weigh(down.nodes.map(along));
        for (node, weight) in corners {
            heights[node] = max(heights[node] + error * weight, sea.next_up());
        }
    }
}

/// Depth grows more slowly than width (Leopold and Maddock 1953). The factor is tuned by eye.
fn bed_depth(width: f32, deepest: f32) -> f32 {
    min(0.35 * sqrt(width), deepest)
}

/// Visits the nodes under each stretch of river. Its radius is half its width, but from `least` to `most`
/// cells.
fn cover(
    lattice: &FlowLattice,
    rivers: &[River],
    [least, most]: [f64; 2],
    mut visit: impl FnMut(Near),
) {
    let (corner, spacing) = (DVec2::from(lattice.position(0)), DVec2::from(lattice.spacing));
    for (ends, &width) in
        rivers.iter().flat_map(|river| river.points().windows(2).zip(river.widths()))
    {
        let radii = spacing.map(|cell| clamp(f64::from(width) / 2.0 / cell, least, most));
        // The line's ends, in cells from the first node.
        let [from, to] = [ends[0], ends[1]].map(|[x, _, z]| (DVec2::new(x, z) - corner) / spacing);
        let [columns, rows] = array::from_fn(|a| {
            let first = libm::ceil(max(min(from[a], to[a]) - radii[a], 0.0)) as usize;
            first..=((max(from[a], to[a]) + radii[a]) as usize).min(lattice.size[a] - 1)
        });
        // Offsets are divided by the radii, so that the river's edge is 1 from its line.
        let along = (to - from) / radii;
        let length_squared = max(along.length_squared(), 1e-12);
        for (x, z) in rows.flat_map(|z| columns.clone().map(move |x| (x, z))) {
            let offset = (DVec2::new(x as f64, z as f64) - from) / radii;
            let share = clamp(offset.dot(along) / length_squared, 0.0, 1.0);
            let distance_squared = offset.distance_squared(along * share);
            if distance_squared < 1.0 {
                visit(Near {
                    node: z * lattice.size[0] + x,
                    distance_squared: distance_squared as f32,
                    surface: (ends[0][1] + (ends[1][1] - ends[0][1]) * share) as f32,
                    width,
                });
            }
        }
    }
}
