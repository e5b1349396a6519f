//! The point of a mesh's triangles that lies under a position, or a direction.

use crate::Mesh;
use cuesta_noise_core::math::min;
use glam::{DVec2, DVec3, Vec3};

type Triangle = [u32; 3];
/// A point of the mesh: a triangle, and the barycentric weight of each corner.
type Barycentric = (Triangle, [f64; 3]);

impl Mesh {
    /// The height of the triangle at the world's `[x, z]`, and its unit normal. Outside the chunk
    /// there is none, nor in a hole, nor on a sphere. What stands on this neither floats nor sinks, at any level of
    /// detail.
    #[inline]
    pub fn ground_at(&self, position: impl Into<[f64; 2]>) -> Option<(f32, [f32; 3])> {
        let found = self.locate_on_plane(position.into())?;
        let (point, normal) = self.point_and_normal(self.outside_holes(found)?);
        Some((point.y as f32, normal))
    }

    /// Where a ray from a planet's centre passes through the triangles, from that centre, and the unit
    /// normal there. The direction may have any length. Outside the patch there is none, nor in a hole, nor on a plane.
    pub fn ground_under(&self, direction: impl Into<[f64; 3]>) -> Option<([f64; 3], [f32; 3])> {
        let found = self.locate_on_sphere(direction.into())?;
        let (point, normal) = self.point_and_normal(self.outside_holes(found)?);
        Some(((DVec3::from(self.origin) + point).into(), normal))
    }

    /// How far the ground under a point of the world moves when a patch is fully morphed. Move a plant
    /// by this times the morph, and it stays on the ground. There is none outside the patch, or if it has
    /// no [`morph_positions`](Mesh::morph_positions).
    pub fn morph_shift(&self, point: impl Into<[f64; 3]>) -> Option<[f32; 3]> {
        let point @ [x, _, z] = point.into();
        let (triangle, weights) =
            self.locate_on_plane([x, z]).or_else(|| self.locate_on_sphere(point))?;
        let mut shift = Vec3::ZERO;
        for (index, weight) in triangle.into_iter().zip(weights) {
            let from = Vec3::from(self.positions[index as usize]);
            let to = Vec3::from(*self.morph_positions.get(index as usize)?);
            shift += (to - from) * weight as f32;
        }
        Some(shift.into())
    }

    #[inline]
    fn outside_holes(&self, found: Barycentric) -> Option<Barycentric> {
        (!self.holes.has(found.0)).then_some(found)
    }

    #[inline]
    fn locate_on_plane(&self, position: [f64; 2]) -> Option<Barycentric> {
        let at = self.chunk.filter(|_| self.tile.is_none())?.locate(position)?;
        let corner = |index: u32| {
            let [x, z] = self.samples[index as usize];
            DVec2::new(x.into(), z.into()) - DVec2::from(at)
        };

        let areas = |[a, b, c]: Triangle| {
            let (a, b, c) = (corner(a), corner(b), corner(c));
            [c.perp_dot(b), a.perp_dot(c), b.perp_dot(a)]
        };
        match self.topology {
            Some(topology) => containing_triangle(topology.triangles_near(at), areas),
            None => {
                let near = self.triangles_near(at);
                strictly_inside_one(near, areas)
                    .or_else(|| containing_triangle(near.iter().copied(), areas))
            }
        }
    }

    fn locate_on_sphere(&self, direction: [f64; 3]) -> Option<Barycentric> {
        let topology = self.topology?;
        let at = self.tile?.locate(direction)?.map(|share| share * topology.cells as f64);
        let (direction, origin) = (DVec3::from(direction), DVec3::from(self.origin));
        // Scaled first, so that no length overflows when it is squared.
        let up = direction / direction.abs().max_element();
        // Measuring from a point of the ray that is near the mesh's origin keeps the numbers small.
        let eye = up * (origin.dot(up) / up.length_squared()) - origin;
        let areas = |triangle: Triangle| {
            let [a, b, c] = self.corners(triangle).map(|corner| corner - eye);
            [(b, c), (c, a), (a, b)].map(|(p, q)| p.cross(q).dot(up))
        };
        containing_triangle(topology.triangles_near(at), areas)
    }

    /// The triangles of a chunk that may hold `at`, which is in samples.
    fn triangles_near(&self, at: [f64; 2]) -> &[Triangle] {
        let corners = |index: usize| self.triangles[index].map(|at| self.samples[at as usize]);
        if let Some(index) = self.locator.find(at, corners) {
            return &self.triangles[index..=index];
        }
        let layout = &self.layout;
        let quad = [0, 1].map(|a| (at[a] as usize).min(layout.cells[a] - 1) / layout.step);
        let [columns, rows] = layout.regular_quads();
        if columns.contains(&quad[0]) && rows.contains(&quad[1]) {
            &self.triangles
                [2 * ((quad[1] - rows.start) * columns.len() + quad[0] - columns.start)..][..2]
        } else {
            &self.triangles[2 * columns.len() * rows.len()..self.ground_triangles]
        }
    }

    /// The point, relative to the mesh's origin, and its triangle's unit normal. It is inlined so
    /// that a caller who ignores the normal does not pay for it.
    #[inline(always)]
    fn point_and_normal(&self, (triangle, weights): Barycentric) -> (DVec3, [f32; 3]) {
        let [a, b, c] = self.corners(triangle);
        let (u, v) = (b - a, c - a);
        let normal = u.cross(v);
        (a + u * weights[1] + v * weights[2], (normal / normal.length()).as_vec3().into())
    }

    #[inline]
    fn corners(&self, [a, b, c]: Triangle) -> [DVec3; 3] {
        let corner = |index: u32| Vec3::from(self.positions[index as usize]).as_dvec3();
        [corner(a), corner(b), corner(c)]
    }
}

/// As [`containing_triangle`], for the usual case of a point that is on no edge of a quad's two triangles.
#[inline(always)]
fn strictly_inside_one(
    triangles: &[Triangle],
    areas: impl Fn(Triangle) -> [f64; 3],
) -> Option<Barycentric> {
    let quad = <&[Triangle; 2]>::try_from(triangles).ok()?;
    let is_inside = |[a, b, c]: [f64; 3]| (a > 0.0) & (b > 0.0) & (c > 0.0);
    // Indexing spares a branch that would be mispredicted for half of all points.
    let triangle = quad[usize::from(!is_inside(areas(quad[0])))];
    let all @ [a, b, c] = areas(triangle);
    let sum = a + b + c;
    is_inside(all).then_some((triangle, [a / sum, b / sum, c / sum]))
}

/// The one of `triangles` that contains a point. `areas` gives the point's unscaled barycentric
/// weights in a triangle.
fn containing_triangle(
    triangles: impl Iterator<Item = Triangle>,
    areas: impl Fn(Triangle) -> [f64; 3],
) -> Option<Barycentric> {
    // Rounding can put a point on an edge just outside both of its triangles. So take the triangle
    // whose least weight is greatest, and do not ask for weights of zero or more.
    let (mut best, mut deepest) = (None, f64::NEG_INFINITY);
    for triangle in triangles {
        let [a, b, c] = areas(triangle);
        let sum = a + b + c;
        let weights = [a / sum, b / sum, c / sum];
        let depth = min(min(weights[0], weights[1]), weights[2]);
        if depth >= deepest && weights.iter().all(|weight| weight.is_finite()) {
            (best, deepest) = (Some((triangle, weights)), depth);
        }
    }
    best
}
