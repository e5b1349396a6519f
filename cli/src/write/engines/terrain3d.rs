//! Terrain3D's heights, control map and transforms.

use super::plant_list;
use crate::compute::terrain::Terrain;
use crate::plan::bake_plan::BakePlan;
use crate::plan::engines::engine::Files;
use crate::plan::engines::terrain3d::{CONTROL_MAP, Placement};
use crate::write::piece_files::PieceFiles;
use cuesta::heightfield::Context;
use cuesta::scatter::Instance;
use cuesta_formats::write_exr;
use miette::{IntoDiagnostic, Result};

/// The bit of a control word that leaves out a vertex.
const HOLE: u32 = 1 << 2;

pub(super) fn write(
    plan: &BakePlan<'_>,
    files: &Files,
    ground: &Terrain<'_>,
    output: &mut PieceFiles<'_>,
    cx: &Context<'_>,
) -> Result<()> {
    let heights = ground.heights().into_diagnostic()?;
    output.write(files.heights, |writer| write_exr(writer, heights))?;

    let control = ground.draw(cx, |band| {
        let maps = band.maps()?;
        let word = |sample: usize| {
            let is_hole = maps.hole_distances().get(sample).is_some_and(|&metres| metres < 0.0);
            control_word(maps.weights().map(|map| map[sample])) | if is_hole { HOLE } else { 0 }
        };
        Ok((0..maps.heights().len()).map(word).map(f32::from_bits).collect())
    });
    let control = control.into_diagnostic()?;
    output.write(CONTROL_MAP, |writer| write_exr(writer, control.view()))?;

    let ([east, south], columns) =
        (Placement::new(&plan.tiling).shift, ["x", "y", "z", "qx", "qy", "qz", "qw"]);
    plant_list::write(plan, ground, (files.plants, &columns), output, |plant| {
        let &Instance { position: [x, _, z], rotation, .. } = plant;
        Some((x + east, height_at(ground, [x, z])?, z + south, rotation))
    })
}

/// The heaviest texture as the base, the next as the overlay, and the overlay's share of the two.
fn control_word(weights: impl Iterator<Item = f32>) -> u32 {
    let (mut base, mut overlay) = ((0, 0.0), (0, 0.0));
    for texture @ (_, weight) in (0..).zip(weights) {
        if weight > base.1 {
            (base, overlay) = (texture, base);
        } else if weight > overlay.1 {
            overlay = texture;
        }
    }
    let blend = (overlay.1 / (base.1 + overlay.1) * 255.0 + 0.5) as u32;
    let word = |base: u32, overlay: u32, blend: u32| base << 27 | overlay << 22 | blend << 14;
    // A few pairs spell a NaN, whose bits a float may not keep. The other way round, none does.
    match word(base.0, overlay.0, blend) {
        word if f32::from_bits(word).is_finite() => word,
        _ => word(overlay.0, base.0, 255 - blend),
    }
}

/// Bilinear, as `Terrain3DData.get_height` is.
fn height_at(ground: &Terrain<'_>, position: [f64; 2]) -> Option<f32> {
    let ([x, z], [u, v]) = ground.region.padded(1).ok()?.cell_at(position)?;
    let along = |z: usize| {
        f64::from(ground.padded[[x, z]]) * (1.0 - u) + f64::from(ground.padded[[x + 1, z]]) * u
    };
    Some((along(z) * (1.0 - v) + along(z + 1) * v) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::engines::terrain3d::MAX_TEXTURES;

    #[test]
    fn every_pair_of_textures_is_a_finite_float_with_the_right_shares() {
        let textures = 0..MAX_TEXTURES as u32;
        for (heavy, light) in textures.clone().flat_map(|a| textures.clone().map(move |b| (a, b))) {
            let weight = |id| 0.8 * f32::from(id == heavy) + 0.2 * f32::from(id == light);
            let word = control_word(textures.clone().map(weight));
            let (base, overlay, blend) = (word >> 27, word >> 22 & 31, word >> 14 & 255);
            let share =
                |id| u32::from(id == base) * (255 - blend) + u32::from(id == overlay) * blend;
            assert!(f32::from_bits(word).is_finite());
            assert_eq!(share(heavy), if heavy == light { 255 } else { 204 });
            assert_eq!(share(light), if heavy == light { 255 } else { 51 });
        }
    }
}
