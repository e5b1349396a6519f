//! Scattering on your own heights.

use super::chunks::cuesta_plant;
use super::context::{cuesta_context, within};
use super::library::cuesta_status;
use super::places::{cuesta_region, read_region, sample_count};
use crate::boundary::{ArrayOut, Failure, Handle, In, Out, call};
use cuesta::heightfield::{GridRef, Heightmap, Region};
use cuesta::noise::constant;
use cuesta::scatter::{Aabb, Class, GridSurface, Instance, PlacementParams, PoissonParams};
use cuesta::{Error, Seed};

/// The most classes in one call. Chosen: far more than a game has kinds.
const MOST_CLASSES: usize = 65_536;

/// The rules for one kind of thing. By default it stands upright on any dry ground, at a random yaw.
#[repr(C)]
#[derive(Debug)]
pub struct cuesta_class {
    /// The least value of the chooser at which it stands, from 0 to 1. Heavier classes get the first try at a site.
    pub weight: f32,
    /// The steepest ground, in radians from level.
    pub max_slope: f32,
    /// The lowest and highest ground. Either may be infinite.
    pub heights: [f32; 2],
    /// The same, measured from the water's surface.
    pub above_water: [f32; 2],
    /// The least and the greatest scale.
    pub scale: [f32; 2],
    /// The most of the way that it leans from upright to the ground's normal, from 0 to 1.
    pub lean: f32,
    pub has_random_yaw: u32,
}

/// How to scatter.
#[repr(C)]
pub struct cuesta_scatter_params {
    pub seed: u64,
    /// The least metres between two things: 10 by default.
    pub distance: f64,
    /// The default is minus infinity, which is no sea.
    pub sea_level: f32,
    /// Leave it zero.
    pub reserved: u32,
    /// With none, there is one class that has the defaults.
    pub classes: In<cuesta_class>,
    pub class_size: usize,
    pub class_count: usize,
    /// The length of each of the maps below that is not null. Each needs a value for every sample.
    pub map_count: usize,
    /// The share of the sites that is kept, from 0 to 1.
    pub density: In<f32>,
    /// What classes' weights are held against, from 0 to 1. By default each site has a random value.
    pub chooser: In<f32>,
    /// The depth of rivers and lakes, as erosion writes it.
    pub water: In<f32>,
}

impl Default for cuesta_class {
    fn default() -> Self {
        Self {
            weight: 0.0,
            max_slope: std::f32::consts::FRAC_PI_2,
            heights: [f32::NEG_INFINITY, f32::INFINITY],
            above_water: [f32::MIN_POSITIVE, f32::INFINITY],
            scale: [1.0; 2],
            lean: 0.0,
            has_random_yaw: 1,
        }
    }
}

impl From<cuesta_class> for Class {
    fn from(given: cuesta_class) -> Self {
        Self::default()
            .weight(given.weight)
            .max_slope(given.max_slope)
            .heights(given.heights[0], given.heights[1])
            .above_water(given.above_water[0], given.above_water[1])
            .scale(given.scale[0], given.scale[1])
            .lean(given.lean)
            .random_yaw(given.has_random_yaw != 0)
    }
}

impl Default for cuesta_scatter_params {
    fn default() -> Self {
        Self {
            seed: 0,
            distance: 10.0,
            sea_level: f32::NEG_INFINITY,
            reserved: 0,
            classes: Default::default(),
            class_size: 0,
            class_count: 0,
            map_count: 0,
            density: Default::default(),
            chooser: Default::default(),
            water: Default::default(),
        }
    }
}

impl cuesta_scatter_params {
    fn scatter(
        &self,
        region: Region,
        heights: &[f32],
        context: Handle<cuesta_context>,
    ) -> Result<Vec<Instance>, Failure> {
        Error::check("reserved", self.reserved, 0..=0)?;
        let (mut sites, mut rules) = (PoissonParams::default(), PlacementParams::default());
        let class_count = Error::check("class_count", self.class_count, 0..=MOST_CLASSES)?;
        let mut classes = self.classes.sized_list("classes", self.class_size, class_count)?;
        classes.resize_with(class_count.max(1), Default::default);
        for class in classes {
            rules = rules.class(class.into());
        }
        if self.sea_level != f32::NEG_INFINITY {
            rules = rules.water_level(constant(Error::check(
                "sea_level",
                self.sea_level,
                -1e12..=1e12,
            )?));
        }
        if let Some(density) = self.map("density", &self.density, region)? {
            sites = sites.density(density);
        }
        if let Some(chooser) = self.map("chooser", &self.chooser, region)? {
            rules = rules.chooser(chooser);
        }
        if let Some(water) = self.map("water", &self.water, region)? {
            rules = rules.water_depth(water);
        }
        let (seed, mut placed) = (Seed::new(self.seed), Vec::new());
        let (sites, rules) = (sites.build(seed, self.distance)?, rules.build(seed)?);
        let ground = GridSurface::new(region, GridRef::new(heights, region.size())?)?;
        within(context, |cx| {
            rules.place(&sites, &ground, Aabb::spanned_by(region), &mut placed, cx)
        })?;
        Ok(placed)
    }

    fn map<'a>(
        &self,
        name: &str,
        map: &'a In<f32>,
        region: Region,
    ) -> Result<Option<Heightmap<&'a [f32]>>, Failure> {
        if map.is_null() {
            return Ok(None);
        }
        let values =
            GridRef::new(map.first(name, self.map_count, sample_count(region))?, region.size())?;
        Ok(Some(Heightmap::new(region, values).map_err(|error| error.within(name))?))
    }
}

/// Gives the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_scatter_defaults(
    params: Out<cuesta_scatter_params>,
    params_size: usize,
) -> cuesta_status {
    call(|| params.sized("params", params_size)?.set(Default::default()))
}

/// Gives the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_class_defaults(
    rules: Out<cuesta_class>,
    rules_size: usize,
) -> cuesta_status {
    call(|| rules.sized("rules", rules_size)?.set(Default::default()))
}

/// Stands things on the heights of `region`, at Poisson-disk sites. The sites are endless, so neighbouring regions have no seam.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_scatter(
    region: In<cuesta_region>,
    heights: In<f32>,
    height_count: usize,
    params: In<cuesta_scatter_params>,
    params_size: usize,
    context: Handle<cuesta_context>,
    plants: Out<*mut cuesta_plant>,
    plant_size: usize,
    count: Out<usize>,
) -> cuesta_status {
    call(|| {
        let (out, region) =
            (ArrayOut::new("plants", plants, plant_size, count)?, read_region(region)?);
        let heights = heights.first("heights", height_count, sample_count(region))?;
        let placed =
            params.sized_or_default("params", params_size)?.scatter(region, heights, context)?;
        out.give(&placed.iter().map(Into::into).collect::<Vec<_>>(), ())
    })
}
