//! Eroding your own heights.

use super::context::{cuesta_context, within};
use super::library::cuesta_status;
use super::places::{cuesta_region, read_region, sample_count};
use super::rivers::{cuesta_river, give_rivers};
use crate::boundary::{ArrayOut, Failure, Handle, In, Out, call};
use cuesta::erosion::{Eroder, EroderParams, Outlets};
use cuesta::heightfield::{Grid, GridMut, Patch, Side, layer};
use cuesta::{Error, Seed};

/// How to erode. The defaults need no tuning, and are those of a recipe of version 2.
#[repr(C)]
pub struct cuesta_erode_params {
    pub seed: u64,
    /// Ground at or below it is sea. The default is minus infinity, which is no sea.
    pub sea_level: f32,
    /// A bit for each border that water cannot leave by: 1 for north, 2 for east, 4 for south and 8 for west.
    pub walls: u32,
    /// About how many metres lie between the main valleys, or 0 for a tenth of the map's side.
    pub valley_spacing: f64,
    /// About how many metres lie between the finest gullies, or 0 for as few as the samples can show.
    pub gully_spacing: f64,
    /// How deeply streams cut: from 0 to 4, and 1 by default.
    pub strength: f32,
    /// The slope above which ground slides: 40 degrees, in radians, by default.
    pub talus_angle: f32,
    /// How much crests are rounded: from 0 to 1, and 0.3 by default.
    pub rounding: f32,
    /// How much sediment fills valleys: from 0 to 4, and 1 by default.
    pub deposition: f32,
    /// The most of the land that stays as lakes: from 0 to 1, and 0.02 by default.
    pub lakes: f32,
    /// Leave it zero.
    pub reserved: u32,
    /// The length of each of the maps below that is not null. Each needs a value for every sample.
    pub map_count: usize,
    /// Read: metres a year.
    pub rainfall: In<f32>,
    /// Read: from 0 to 1, which streams do not cut.
    pub hardness: In<f32>,
    /// Read: from 0 to 1, where the ground keeps its bits.
    pub protect: In<f32>,
    /// Written: wetness, from 0 on crests to 1 by rivers and lakes.
    pub flow: Out<f32>,
    /// Written: the metres of rock that were taken away.
    pub wear: Out<f32>,
    /// Written: the metres of sediment that were laid down.
    pub deposit: Out<f32>,
    /// Written: the depth of lakes and rivers.
    pub water: Out<f32>,
}

impl Default for cuesta_erode_params {
    fn default() -> Self {
        Self {
            seed: 0,
            sea_level: f32::NEG_INFINITY,
            walls: 0,
            valley_spacing: 0.0,
            gully_spacing: 0.0,
            strength: 1.0,
            talus_angle: 40_f32.to_radians(),
            rounding: 0.3,
            deposition: 1.0,
            lakes: 0.02,
            reserved: 0,
            map_count: 0,
            rainfall: Default::default(),
            hardness: Default::default(),
            protect: Default::default(),
            flow: Default::default(),
            wear: Default::default(),
            deposit: Default::default(),
            water: Default::default(),
        }
    }
}

impl cuesta_erode_params {
    fn build(&self) -> Result<Eroder, Error> {
        Error::check("reserved", self.reserved, 0..=0)?;
        let walls = Error::check("walls", self.walls, 0..=15)?;
        let open: Vec<_> =
            (0..4).filter(|side| walls >> side & 1 == 0).map(|side| Side::ALL[side]).collect();
        let sea = Some(self.sea_level).filter(|&level| level != f32::NEG_INFINITY);
        EroderParams::v2()
            .valley_spacing(self.valley_spacing)
            .gully_spacing(self.gully_spacing)
            .strength(self.strength)
            .talus_angle(self.talus_angle)
            .rounding(self.rounding)
            .deposition(self.deposition)
            .lakes(self.lakes)
            .build(Seed::new(self.seed), Outlets::default().borders(&open).sea_level(sea))
    }
}

/// A copy of a map of the caller's.
struct Layer {
    name: &'static str,
    values: Vec<f32>,
    /// Where it goes afterwards, if the eroder writes it.
    destination: Option<Out<f32>>,
}

/// The eroder works on copies, so that it does not matter if the caller's maps overlap.
fn copy_layers(params: cuesta_erode_params, size: [usize; 2]) -> Result<Vec<Layer>, Failure> {
    let (needed, mut layers) = (size[0] * size[1], Vec::new());
    let read = [
        (layer::RAINFALL, params.rainfall),
        (layer::HARDNESS, params.hardness),
        (layer::PROTECT, params.protect),
    ];
    for (name, map) in read.into_iter().filter(|(_, map)| !map.is_null()) {
        let values = map.first(name, params.map_count, needed)?.to_vec();
        layers.push(Layer { name, values, destination: None });
    }
    let written = [
        (layer::FLOW, params.flow),
        (layer::WEAR, params.wear),
        (layer::DEPOSIT, params.deposit),
        (layer::WATER, params.water),
    ];
    for (name, map) in written.into_iter().filter(|(_, map)| !map.is_null()) {
        map.check(name, params.map_count, needed)?;
        layers.push(Layer {
            name,
            values: Grid::filled(size, 0.0)?.into_inner(),
            destination: Some(map),
        });
    }
    Ok(layers)
}

/// Gives the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_erode_defaults(
    params: Out<cuesta_erode_params>,
    params_size: usize,
) -> cuesta_status {
    call(|| params.sized("params", params_size)?.set(Default::default()))
}

/// Erodes the heights of `region` in place, and lists their rivers. If it fails, the heights and the maps are as they were.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_erode(
    region: In<cuesta_region>,
    mut heights: Out<f32>,
    height_count: usize,
    params: In<cuesta_erode_params>,
    params_size: usize,
    context: Handle<cuesta_context>,
    rivers: Out<*mut cuesta_river>,
    river_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let (out, region) =
            (ArrayOut::new("rivers", rivers, river_size, count)?, read_region(region)?);
        let (size, needed) = (region.size(), sample_count(region));
        let params = params.sized_or_default("params", params_size)?;
        let mut ground = heights.as_input().first("heights", height_count, needed)?.to_vec();
        let (eroder, mut layers) = (params.build()?, copy_layers(params, size)?);

        let mut patch = Patch::new(region, GridMut::new(&mut ground, size)?)?;
        for Layer { name, values, .. } in &mut layers {
            patch = patch.with_layer(name, GridMut::new(values, size)?)?;
        }
        let waters = within(context, |cx| eroder.erode(&mut patch, cx))?;

        heights.buffer("heights", height_count, needed)?.copy_from_slice(&ground);
        for Layer { name, values, destination } in layers {
            if let Some(mut map) = destination {
                map.buffer(name, needed, needed)?.copy_from_slice(&values);
            }
        }
        give_rivers(out, waters.rivers().to_vec())
    })
}
