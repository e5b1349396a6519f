//! A mesh of flat faces, for what is built: bridges and houses.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3};

/// `building.wgsl` draws each, by its number.
#[derive(Clone, Copy)]
pub(super) enum Material {
    Masonry,
    Coping,
    Roadway,
    Plaster,
    Roof,
    Timber,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct BuildingVertex {
    position: [f32; 3],
    normal: [f32; 3],
    /// Metres along the face and up it, the material, and a number from 0 to 1 that tints it.
    texture: [f32; 4],
}

impl BuildingVertex {
    pub(crate) const ATTRIBUTES: &[wgpu::VertexAttribute] =
        &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4];
}

pub(super) struct Solids {
    /// What the vertices are measured from.
    origin: DVec3,
    /// A point of the present building, so that its texture is the same in a tile of any level.
    anchor: DVec3,
    up: DVec3,
    tint: f32,
    pub(super) vertices: Vec<BuildingVertex>,
}

impl Solids {
    pub(super) fn new(origin: DVec3) -> Self {
        Self { origin, anchor: origin, up: DVec3::Y, tint: 0.0, vertices: Vec::new() }
    }

    pub(super) fn begin_building(&mut self, anchor: DVec3, up: DVec3, tint: f64) {
        (self.anchor, self.up, self.tint) = (anchor, up, tint as f32);
    }

    /// The convex solid between two polygons, whose corners are joined in order.
    pub(super) fn add<const N: usize>(&mut self, [near, far]: [[DVec3; N]; 2], material: Material) {
        let middle = near.iter().chain(&far).sum::<DVec3>() / (2 * N) as f64;
        let sides = (0..N).map(|at| vec![near[at], near[(at + 1) % N], far[(at + 1) % N], far[at]]);
        for face in sides.chain([near.into(), far.into()]) {
            let Some(normal) = normal_of(&face, face[0] - middle) else { continue };
            let along = self.up.cross(normal).normalize_or(self.up.any_orthonormal_vector());
            let texture = |at: DVec3| DVec2::new(at.dot(along), at.dot(normal.cross(along)));
            let corners: Vec<_> = face.iter().map(|&at| (at, texture(at - self.anchor))).collect();
            self.add_face(&corners, normal, material);
        }
    }

    /// A convex polygon, from each corner's position and texture.
    pub(super) fn add_face(
        &mut self,
        corners: &[(DVec3, DVec2)],
        normal: DVec3,
        material: Material,
    ) {
        for pair in corners[1..].windows(2) {
            let mut triangle = [corners[0], pair[0], pair[1]];
            if (pair[0].0 - corners[0].0).cross(pair[1].0 - corners[0].0).dot(normal) < 0.0 {
                triangle.reverse();
            }
            self.vertices.extend(triangle.map(|(position, at)| BuildingVertex {
                position: (position - self.origin).as_vec3().into(),
                normal: normal.as_vec3().into(),
                texture: [at.x as f32, at.y as f32, f32::from(material as u8), self.tint],
            }));
        }
    }
}

/// The unit normal that is on the side of `outward`, if the polygon has any area.
fn normal_of(corners: &[DVec3], outward: DVec3) -> Option<DVec3> {
    let areas =
        corners[1..].windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0]));
    let normal = areas.sum::<DVec3>().try_normalize()?;
    Some(normal * normal.dot(outward).signum())
}
