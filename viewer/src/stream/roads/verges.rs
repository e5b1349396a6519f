//! Takes a road's biome back out of the ground's colours. It is as blurred as the mesh is coarse, and would show as
//! a smear round the sharp road that the shader draws.

use crate::mode::Colour;
use cuesta::noise::{Batch, latitude_longitude};
use cuesta::{PatchBuffers, World};
use glam::{DVec3, Vec3};

/// Samples that the verge's colour is carried inwards. The road itself hides any that are further in.
const REACH: usize = 4;

/// `colours` has one for every `step`th sample of the patch, which is of a `level`.
pub(crate) fn unpaint_roads(
    world: &World,
    level: u32,
    patch: &PatchBuffers,
    step: usize,
    colours: &mut [Colour],
) {
    let Some(road) = world.output("road") else { return };
    let full_side = world.tree().cells() as usize + 1;
    let rows = patch.positions()[0].chunks(full_side).take(full_side).step_by(step);
    let on_map = |&at: &[f32; 3]| {
        let at = DVec3::from(patch.origin()) + Vec3::from(at).as_dvec3();
        world.radius().map_or([at.x, at.z], |radius| {
            let [latitude, longitude] = latitude_longitude(at);
            [radius * longitude, -radius * latitude]
        })
    };
    let places: Vec<_> = rows.flat_map(|row| row.iter().step_by(step)).map(on_map).collect();
    let footprint = if level < world.tree().depth() || step > 1 {
        world.tree().spacing(level) * step as f64
    } else {
        0.0
    };
    let mut weights = vec![0.0; places.len()];
    road.fill(Batch::points(&places).with_footprint(footprint), &mut weights);
    fill_in(
        weights.iter().map(|&weight| weight < 0.01).collect(),
        full_side.div_ceil(step),
        colours,
    );
}

/// Gives each sample of a square that is not known the mean of its known neighbours, ring by ring. One on a border
/// first looks only along that, so the next tile gives it the same. A corner then takes what it can.
fn fill_in(mut is_known: Vec<bool>, side: usize, colours: &mut [Colour]) {
    for ring in 0..=REACH {
        let near = |at: usize| match at == 0 || at == side - 1 {
            true if ring < REACH => at..=at,
            _ => at.saturating_sub(1)..=(at + 1).min(side - 1),
        };
        let before = is_known.clone();
        for sample in (0..colours.len()).filter(|&sample| !before[sample]) {
            let around =
                near(sample / side).flat_map(|z| near(sample % side).map(move |x| z * side + x));
            let known = around
                .filter(|&other| before[other])
                .map(|other| Vec3::from(colours[other]).extend(1.0));
            let sum: glam::Vec4 = known.sum();
            if sum.w > 0.0 {
                (colours[sample], is_known[sample]) = ((sum.truncate() / sum.w).into(), true);
            }
        }
    }
}
