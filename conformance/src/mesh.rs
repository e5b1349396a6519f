//! The cases for `mesh`.

use crate::Hashes;
use cuesta::Error;
use cuesta::mesh::{Mesh, MeshParams, Side};

pub(crate) fn run(hashes: &mut Hashes) -> Result<(), Error> {
    let (map, mut mesh) = (crate::heightfield::hills()?, Mesh::new());
    let (chunk, heights) =
        (map.region().window([1, 1], [13, 13])?, map.heights().window([0, 0], [15, 15])?);
    let params = MeshParams::default().step(2).neighbour(Side::North, 3).neighbour(Side::East, 4);
    params.morph_to(6).skirt(1.5).build(chunk, heights, &mut mesh)?;

    let attributes = [
        mesh.positions().as_flattened(),
        mesh.normals().as_flattened(),
        mesh.uvs().as_flattened(),
        mesh.morph_heights(),
    ];
    hashes.record("mesh/vertices", attributes.concat());
    hashes
        .record_bytes("mesh/indices", mesh.indices().iter().flat_map(|index| index.to_le_bytes()));
    let hits = (0..60)
        .map(f64::from)
        .filter_map(|step| mesh.ground_at([step * 0.6 - 30.9, step * 0.2 + 23.6]));
    hashes.record("mesh/ground", hits.flat_map(|(height, [x, y, z])| [height, x, y, z]));
    Ok(())
}
