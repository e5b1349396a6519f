//! Noise.

use super::library::cuesta_status;
use super::worlds::{check_footprint, cuesta_world};
use crate::boundary::{Failure, Handle, In, Out, call, choice};
use cuesta::noise::{
    Batch, Feature, FractalKind, FractalParams, Metric, NoiseFn, Perlin, Simplex, Value,
    WorleyParams,
};
use cuesta::{Error, ErrorKind, Seed, World};
use std::ffi::c_char;

/// A value at every point of 2, 3 or 4 dimensions. It never changes.
pub struct cuesta_noise(Source);

enum Source {
    Two(Box<dyn NoiseFn<2>>),
    Three(Box<dyn NoiseFn<3>>),
    Four(Box<dyn NoiseFn<4>>),
    /// A world only lends its layers, so each call finds the layer again.
    Layer {
        world: World,
        name: String,
        find: Find,
    },
}

type Find = for<'a> fn(&'a World, &str) -> Option<&'a dyn NoiseFn<2>>;

/// What one octave is made of. Worley's noises have 2 or 3 dimensions.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum cuesta_basis {
    CUESTA_PERLIN = 0,
    CUESTA_SIMPLEX = 1,
    CUESTA_VALUE = 2,
    /// The distance to the nearest site, in wavelengths: pits.
    CUESTA_WORLEY_F1 = 3,
    /// The distance to the second nearest.
    CUESTA_WORLEY_F2 = 4,
    /// Their difference: mounds.
    CUESTA_WORLEY_F2_MINUS_F1 = 5,
    /// A random number for each cell: plates.
    CUESTA_WORLEY_CELL_VALUE = 6,
    /// The distance to the nearest border: cracks. It is Euclidean only.
    CUESTA_WORLEY_EDGE_DISTANCE = 7,
}

/// How each octave is shaped.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum cuesta_fractal {
    /// The plain sum, from -1 to 1.
    CUESTA_FBM = 0,
    /// Rounded lumps, from 0 to 1.
    CUESTA_BILLOW = 1,
    /// Sharp ridges, from 0 to 1.
    CUESTA_RIDGED = 2,
}

/// How Worley's noises measure distance.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum cuesta_metric {
    CUESTA_EUCLIDEAN = 0,
    CUESTA_MANHATTAN = 1,
    CUESTA_CHEBYSHEV = 2,
}

/// A noise. For warps, curves, blends and tiling, write a recipe and ask its world for the layer.
#[repr(C)]
pub struct cuesta_noise_params {
    pub seed: u64,
    /// The size of the largest features: 1 by default.
    pub wavelength: f64,
    /// 2 by default.
    pub dimensions: u32,
    /// A `cuesta_basis`: Perlin's by default.
    pub basis: u32,
    /// A `cuesta_fractal`: fBm by default.
    pub fractal: u32,
    /// From 1, the default, to 32.
    pub octaves: u32,
    /// Each octave's frequency over that of the one before: 2 by default.
    pub lacunarity: f64,
    /// Each octave's amplitude over that of the one before: 0.5 by default.
    pub persistence: f32,
    /// How far detail spreads down from ridges: 2 by default.
    pub gain: f32,
    /// A `cuesta_metric`: Euclidean by default.
    pub metric: u32,
    /// How much of its cell a Worley site may roam: 1 by default.
    pub jitter: f32,
}

impl Default for cuesta_noise_params {
    fn default() -> Self {
        Self {
            seed: 0,
            wavelength: 1.0,
            dimensions: 2,
            basis: 0,
            fractal: 0,
            octaves: 1,
            lacunarity: 2.0,
            persistence: 0.5,
            gain: 2.0,
            metric: 0,
            jitter: 1.0,
        }
    }
}

impl cuesta_noise_params {
    fn build(&self) -> Result<Source, Failure> {
        use cuesta_basis::*;
        let bases = [
            CUESTA_PERLIN,
            CUESTA_SIMPLEX,
            CUESTA_VALUE,
            CUESTA_WORLEY_F1,
            CUESTA_WORLEY_F2,
            CUESTA_WORLEY_F2_MINUS_F1,
            CUESTA_WORLEY_CELL_VALUE,
            CUESTA_WORLEY_EDGE_DISTANCE,
        ];
        let basis = choice("basis", self.basis, &bases)?;
        let (seed, wavelength, fractal, worley) =
            (Seed::new(self.seed), self.wavelength, self.fractal()?, self.worley(basis)?);
        Ok(match (Error::check("dimensions", self.dimensions, 2..=4)?, basis) {
            (2, CUESTA_PERLIN) => Source::Two(sum(fractal, Perlin::new(seed, wavelength)?)?),
            (2, CUESTA_SIMPLEX) => Source::Two(sum(fractal, Simplex::new(seed, wavelength)?)?),
            (2, CUESTA_VALUE) => Source::Two(sum(fractal, Value::new(seed, wavelength)?)?),
            (2, _) => Source::Two(sum(fractal, worley.build(seed, wavelength)?)?),
            (3, CUESTA_PERLIN) => Source::Three(sum(fractal, Perlin::new(seed, wavelength)?)?),
            (3, CUESTA_SIMPLEX) => Source::Three(sum(fractal, Simplex::new(seed, wavelength)?)?),
            (3, CUESTA_VALUE) => Source::Three(sum(fractal, Value::new(seed, wavelength)?)?),
            (3, _) => Source::Three(sum(fractal, worley.build(seed, wavelength)?)?),
            (_, CUESTA_PERLIN) => Source::Four(sum(fractal, Perlin::new(seed, wavelength)?)?),
            (_, CUESTA_SIMPLEX) => Source::Four(sum(fractal, Simplex::new(seed, wavelength)?)?),
            (_, CUESTA_VALUE) => Source::Four(sum(fractal, Value::new(seed, wavelength)?)?),
            _ => Err(Error::invalid("dimensions", 4, "2 or 3 for Worley's noises"))?,
        })
    }

    fn fractal(&self) -> Result<FractalParams, Failure> {
        use cuesta_fractal::*;
        let kind =
            match choice("fractal", self.fractal, &[CUESTA_FBM, CUESTA_BILLOW, CUESTA_RIDGED])? {
                CUESTA_FBM => FractalKind::Fbm,
                CUESTA_BILLOW => FractalKind::Billow,
                CUESTA_RIDGED => FractalKind::Ridged,
            };
        let params = FractalParams::default().fractal(kind).octaves(self.octaves);
        Ok(params.lacunarity(self.lacunarity).persistence(self.persistence).gain(self.gain))
    }

    fn worley(&self, basis: cuesta_basis) -> Result<WorleyParams, Failure> {
        use {cuesta_basis::*, cuesta_metric::*};
        let feature = match basis {
            CUESTA_WORLEY_F2 => Feature::F2,
            CUESTA_WORLEY_F2_MINUS_F1 => Feature::F2MinusF1,
            CUESTA_WORLEY_CELL_VALUE => Feature::CellValue,
            CUESTA_WORLEY_EDGE_DISTANCE => Feature::EdgeDistance,
            _ => Feature::F1,
        };
        let metric = match choice(
            "metric",
            self.metric,
            &[CUESTA_EUCLIDEAN, CUESTA_MANHATTAN, CUESTA_CHEBYSHEV],
        )? {
            CUESTA_EUCLIDEAN => Metric::Euclidean,
            CUESTA_MANHATTAN => Metric::Manhattan,
            CUESTA_CHEBYSHEV => Metric::Chebyshev,
        };
        Ok(WorleyParams::default().feature(feature).metric(metric).jitter(self.jitter))
    }
}

fn sum<const D: usize>(
    fractal: FractalParams,
    octave: impl NoiseFn<D> + 'static,
) -> Result<Box<dyn NoiseFn<D>>, Error> {
    Ok(Box::new(fractal.build(octave)?))
}

/// Where a noise is asked for.
enum Places {
    Points { points: In<f64>, count: usize },
    Grid { origin: In<i64>, size: In<u32>, spacing: In<f64> },
}

struct Request {
    places: Places,
    footprint: f64,
    values: Out<f32>,
    capacity: usize,
}

impl Request {
    fn answer(self, noise: Handle<cuesta_noise>) -> Result<(), Failure> {
        match &noise.get("noise")?.0 {
            Source::Two(noise) => self.fill(&**noise),
            Source::Three(noise) => self.fill(&**noise),
            Source::Four(noise) => self.fill(&**noise),
            Source::Layer { world, name, find } => {
                self.fill(find(world, name).expect("it was found before"))
            }
        }
    }

    fn fill<const D: usize>(mut self, noise: &dyn NoiseFn<D>) -> Result<(), Failure> {
        let footprint = check_footprint(self.footprint)?;
        match self.places {
            Places::Points { points, count } => {
                let batch =
                    Batch::points(points.points("points", count)?).with_footprint(footprint);
                noise.fill(batch, self.values.buffer("values", self.capacity, count)?);
            }
            Places::Grid { origin, size, spacing } => {
                let (origin, size, spacing) = (
                    origin.slice("origin", D)?,
                    size.slice("size", D)?,
                    spacing.slice("spacing", D)?,
                );
                let mut count = 1_usize;
                // These are a region's limits.
                for axis in 0..D {
                    Error::check("origin", origin[axis], -(10_i64.pow(15))..=10_i64.pow(15))?;
                    Error::check("spacing", spacing[axis], 1e-6..=1e9)?;
                    count = count
                        .saturating_mul(Error::check("size", size[axis], 1..=u32::MAX)? as usize);
                }
                let values = self.values.buffer("values", self.capacity, count)?;
                let axes: [Vec<f64>; D] = std::array::from_fn(|axis| {
                    (0..size[axis])
                        .map(|at| (origin[axis] + i64::from(at)) as f64 * spacing[axis])
                        .collect()
                });
                noise.fill(
                    Batch::grid(axes.each_ref().map(Vec::as_slice)).with_footprint(footprint),
                    values,
                );
            }
        }
        Ok(())
    }
}

fn lend(
    world: Handle<cuesta_world>,
    name: &str,
    find: Find,
    allowed: &str,
) -> Result<Handle<cuesta_noise>, Failure> {
    let world = world.get("world")?.0.clone();
    find(&world, name).ok_or_else(|| Error::new(ErrorKind::Unknown, "name", name, allowed))?;
    Ok(Handle::new(cuesta_noise(Source::Layer { world, name: name.into(), find })))
}

/// Gives the defaults: one octave of Perlin noise in 2 dimensions.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_noise_defaults(
    params: Out<cuesta_noise_params>,
    params_size: usize,
) -> cuesta_status {
    call(|| params.sized("params", params_size)?.set(Default::default()))
}

/// Makes a noise, with no need of a recipe.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_noise_new(
    params: In<cuesta_noise_params>,
    params_size: usize,
    noise: Out<Handle<cuesta_noise>>,
) -> cuesta_status {
    call(|| {
        let out = noise.slot("noise")?;
        out.set(Handle::new(cuesta_noise(params.sized_or_default("params", params_size)?.build()?)))
    })
}

/// Gives one of a recipe's named layers, as a noise over `[x, z]`.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_layer(
    world: Handle<cuesta_world>,
    name: In<c_char>,
    noise: Out<Handle<cuesta_noise>>,
) -> cuesta_status {
    call(|| {
        noise.slot("noise")?.set(lend(
            world,
            name.text("name")?,
            World::layer,
            "one of the recipe's layers",
        )?)
    })
}

/// The same for what the shaping of the ground has left: "ground", "slope", "flow", "water" and the recipe's other outputs.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_world_output(
    world: Handle<cuesta_world>,
    name: In<c_char>,
    noise: Out<Handle<cuesta_noise>>,
) -> cuesta_status {
    call(|| {
        noise.slot("noise")?.set(lend(
            world,
            name.text("name")?,
            World::output,
            "an output that the recipe makes",
        )?)
    })
}

/// Writes the value at each of `count` points, which have a coordinate for each dimension. Octaves too fine for samples
/// `footprint` apart are faded out, and 0 fades none.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_noise_at(
    noise: Handle<cuesta_noise>,
    points: In<f64>,
    count: usize,
    footprint: f64,
    values: Out<f32>,
    capacity: usize,
) -> cuesta_status {
    call(|| {
        Request { places: Places::Points { points, count }, footprint, values, capacity }
            .answer(noise)
    })
}

/// The same for a grid, several times faster. `origin`, `size` and `spacing` are as in a region, with an item for each
/// dimension. The first axis varies fastest.
#[unsafe(no_mangle)]
pub extern "C" fn cuesta_noise_grid(
    noise: Handle<cuesta_noise>,
    origin: In<i64>,
    size: In<u32>,
    spacing: In<f64>,
    footprint: f64,
    values: Out<f32>,
    capacity: usize,
) -> cuesta_status {
    call(|| {
        Request { places: Places::Grid { origin, size, spacing }, footprint, values, capacity }
            .answer(noise)
    })
}
