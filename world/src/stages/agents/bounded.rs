//! The stage of agents on a bounded map. They run once, over all of it, when the world is built.

use super::chain::{Chain, placed};
use super::limits::{MAX_MAP_WORK, check_work};
use super::pools::Pools;
use crate::domain::{Field, share};
use crate::erosion::Waters;
use crate::heightfield::{Context, Region};
use crate::layers::Outputs;
use crate::noise::constant;
use crate::spec::Output;
use crate::stages::stage::{Assembly, Built, Stage};
use crate::{Error, ErrorKind, memory};
use alloc::sync::Arc;

/// Eroding a map of this side takes 5 to 8 GB.
const MAX_SIDE: f64 = 8193.0;

struct BoundedMap {
    outputs: Outputs,
    waters: Option<Waters>,
}

pub(crate) fn build(assembly: &mut Assembly<'_, '_>, cx: Option<&mut Context<'_>>) -> Built {
    let (spec, spacing) = (assembly.layers.spec, assembly.map_spacing);
    let Some(extent) = spec.map.extent.filter(|_| !spec.agents.is_empty()) else { return Ok(None) };
    let (chain, checked) = Chain::new(assembly, cx.is_none())?;
    let map = lattice(extent, spacing)?;
    let samples = (map.size()[0] * map.size()[1]) as f64;
    check_work(checked, &chain.steps, [samples, spacing], MAX_MAP_WORK)?;

    let Some(cx) = cx else {
        if !checked.is_empty() {
            chain.check_drawn(map)?;
        }
        let level = Field::on_plane(share(constant(0.0)));
        let outputs = chain.outputs.iter().map(|&output| (output, level.clone())).collect();
        return Ok(Some(Arc::new(BoundedMap { outputs, waters: None })));
    };
    memory::check(chain.bytes(map), "map.spacing")?;
    let worked = chain.run(chain.starting_heights(map, 0.0, cx)?, map, 0.0, cx)?;
    let mut outputs = Outputs::new();
    for (&output, grid) in chain.outputs.iter().zip(worked.grids) {
        let noise = match output {
            Output::Water => {
                let ground = outputs[&Output::Ground].map.clone();
                share(Pools { region: map, depths: grid, ground })
            }
            Output::Ground => chain.with_protected(share(placed(output, grid, map)?)),
            _ => share(placed(output, grid, map)?),
        };
        outputs.insert(output, Field::on_plane(noise));
    }
    Ok(Some(Arc::new(BoundedMap { outputs, waters: worked.waters })))
}

/// The samples that cover a bounded map.
fn lattice(extent: [f64; 2], spacing: f64) -> Result<Region, Error> {
    let [width, height] = extent.map(|metres| libm::ceil(metres / spacing - 1e-6) + 1.0);
    if width * height > MAX_SIDE * MAX_SIDE {
        let value = format_args!("{spacing}, which gives the agents {width} x {height} samples");
        let allowed = format_args!(
            "at most {MAX_SIDE} x {MAX_SIDE} in all; a bake can be finer than the map"
        );
        return Err(Error::new(ErrorKind::Limit, "map.spacing", value, allowed));
    }
    Region::new([0, 0], [width as usize, height as usize], spacing)
}

impl Stage for BoundedMap {
    fn outputs(self: Arc<Self>) -> Outputs {
        self.outputs.clone()
    }

    fn waters(&self) -> Option<&Waters> {
        self.waters.as_ref()
    }
}
