//! The lines of a tile's roads, for `road.wgsl`. Each pixel of the ground measures its own distance from them, so
//! a road's edge is sharp however coarse the mesh is, and cannot sink into it or float over it.
//!
//! They are laid flat on the tile's plane, and sorted into a grid of bins so that a pixel tries only a few.

use super::{roads_shown, up_at};
use crate::gpu::upload;
use anyhow::Result;
use cuesta::lod::NodeId;
use cuesta::{PatchBuffers, World};
use glam::{DVec2, DVec3};

/// Along a side of the grid. `road.wgsl` has the same number.
const BINS: usize = 16;
/// Metres beyond a road's edge that its verge may reach. A bin looks a cell further, for the blur of a pixel.
const VERGE: f64 = 2.0;

/// A straight piece of a road.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) ends: [DVec3; 2],
    pub(super) width: f64,
}

impl Segment {
    pub(super) fn nearest(&self, to: DVec3) -> DVec3 {
        let [from, step] = [self.ends[0], self.ends[1] - self.ends[0]];
        from + step * ((to - from).dot(step) / step.length_squared().max(1e-12)).clamp(0.0, 1.0)
    }
}

pub(crate) fn road_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let entry = wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty: wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: true },
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        count: None,
    };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[entry],
    })
}

/// Those of `segments` that are on a node's patch, if any are.
pub(super) fn upload_roads(
    device: &wgpu::Device,
    world: &World,
    id: NodeId,
    patch: &PatchBuffers,
    segments: &[Segment],
) -> Result<Option<wgpu::BindGroup>> {
    let (origin, [positions, _]) = (DVec3::from(patch.origin()), patch.positions());
    let (spacing, (across, down)) =
        (world.tree().spacing(id.level()), up_at(world, origin).any_orthonormal_pair());
    let flat = |at: DVec3| DVec3::new(at.dot(across), at.dot(down), 0.0);
    let corners = positions.iter().map(|&at| flat(glam::Vec3::from(at).into()).truncate());
    let low = corners.clone().fold(DVec2::MAX, DVec2::min);
    let bin = (corners.fold(DVec2::MIN, DVec2::max) - low) / BINS as f64;
    let reaches = |segment: &Segment, middle: DVec2, radius: f64| {
        let middle = middle.extend(0.0);
        segment.nearest(middle).distance(middle) <= radius + segment.width / 2.0 + VERGE + spacing
    };
    let half = bin * BINS as f64 / 2.0;
    let on_tile: Vec<_> = (segments.iter())
        .map(|&Segment { ends, width }| Segment { ends: ends.map(|end| flat(end - origin)), width })
        .filter(|segment| reaches(segment, low + half, half.length()))
        .collect();
    if on_tile.is_empty() {
        return Ok(None);
    }

    let is_coarsest = match id.parent() {
        Some(parent) => roads_shown(world, parent)?.is_empty(),
        None => false,
    };
    let mut rows = vec![
        across.extend(u8::from(is_coarsest).into()),
        down.extend(0.0),
        [low.x, low.y, bin.x, bin.y].into(),
    ];
    let first_bin = rows.len();
    rows.resize(first_bin + BINS * BINS, Default::default());
    for number in 0..BINS * BINS {
        let middle = low + bin * (DVec2::new((number % BINS) as f64, (number / BINS) as f64) + 0.5);
        rows[first_bin + number].x = rows.len() as f64;
        for segment in on_tile.iter().filter(|segment| reaches(segment, middle, bin.length() / 2.0))
        {
            let [from, to] = segment.ends;
            rows.push([from.x, from.y, to.x - from.x, to.y - from.y].into());
            rows.push([segment.width / 2.0, 0.0, 0.0, 0.0].into());
        }
        rows[first_bin + number].y = rows.len() as f64;
    }
    let rows: Vec<_> = rows.iter().map(|row| row.as_vec4().to_array()).collect();
    let buffer = upload(device, wgpu::BufferUsages::STORAGE, &rows)?;
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
    Ok(Some(device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &road_layout(device),
        entries,
    })))
}
