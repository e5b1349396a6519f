//! The stage of `climate.circulation` and `climate.wind`: the winds over the base, and the rain that they bring.
//!
//! It comes before the rivers, which drain its `runoff`. It moves no ground and has no tiles, so it is not a
//! [`Stage`](super::stage::Stage): it only leaves its outputs, and the [`Air`] for the cover to read.

use super::stage::{Assembly, Built};
use crate::Error;
use crate::biome::{CirculationParams, Climate, PlanetClimate, Seasons};
use crate::domain::{Domain, Field, Shared, share};
use crate::heightfield::Context;
use crate::layers::{Air, Layers};
use crate::noise::math::clamp;
use crate::noise::{Batch, Interval, NoiseFn, constant};
use crate::spec::{Output, Terrain};
use alloc::sync::Arc;

/// An output, and how the seasons give it.
type Quantity = (Output, fn(&Seasons) -> f32);

/// The outputs that do not depend on the height of the ground.
const RAINS: [Quantity; 3] = [
    (Output::Runoff, Seasons::runoff),
    (Output::Precipitation, Seasons::precipitation),
    (Output::SummerRain, Seasons::summer_rain),
];
/// Those that do.
const TEMPERATURES: [Quantity; 3] = [
    (Output::Temperature, Seasons::temperature),
    (Output::Summer, Seasons::summer),
    (Output::Winter, Seasons::winter),
];
/// No quantity at the sea's level is further from zero.
const MOST: f32 = 1e6;

pub(super) fn build(assembly: &mut Assembly<'_, '_>, cx: Option<&mut Context<'_>>) -> Built {
    let (ground, layers) = (assembly.ground().clone(), &mut *assembly.layers);
    let (spec, sea_level) = (&layers.spec.climate, layers.spec.terrain.sea_level);
    let params = CirculationParams::default().climate(spec.params).rows(spec.rows);
    let circulation = params.build().map_err(|error| error.within("climate"))?;
    layers.air = match (layers.domain.radius(), spec.wind) {
        (Some(radius), _) if spec.circulation => {
            // With no sea, the deepest basin is land too.
            let ground = match sea_level {
                Some(_) => ground.space,
                None => share(ground.space.clamp(f32::MIN_POSITIVE, f32::INFINITY)?),
            };
            // A planet's rivers take far longer, and report their own progress from zero.
            let part = if layers.spec.rivers.is_some() { 0.0..0.0 } else { 0.0..1.0 };
            let solve = |cx: &mut Context<'_>| {
                circulation.solve(&ground, radius, sea_level.unwrap_or(0.0), cx)
            };
            let solved = cx.map(|cx| cx.stage(part, solve));
            Air::Circulating(solved.transpose().map_err(blame_the_base)?.map(Arc::new))
        }
        (None, Some(wind)) => {
            let shadow = wind.build(ground.map, sea_level);
            Air::Blowing(Field::on_plane(share(shadow.map_err(|e| e.within("climate.wind"))?)))
        }
        _ => return Ok(None),
    };
    for quantity in RAINS {
        let field = at_sea_level(layers, quantity)?;
        layers.outputs.insert(quantity.0, field);
    }
    Ok(None)
}

fn blame_the_base(error: Error) -> Error {
    match error.name() {
        "heights" => Error::invalid(Terrain::HEIGHT, error.value(), error.allowed()),
        _ => error,
    }
}

/// Gives the temperatures at the height of the ground so far. It runs before the finish and again after it, so each
/// reader has those of its own ground.
pub(super) fn follow_ground(assembly: &mut Assembly<'_, '_>, _: Option<&mut Context<'_>>) -> Built {
    fn lapsed<const D: usize>(
        [temperature, ground]: [&Shared<D>; 2],
        sea_level: f32,
        per_metre: f32,
    ) -> Result<Shared<D>, Error> {
        let altitude = ground.clone().offset(-sea_level).clamp(0.0, f32::INFINITY)?;
        Ok(share(temperature.clone().add(altitude.scale(-per_metre))))
    }

    let (ground, layers) = (assembly.ground().clone(), &mut *assembly.layers);
    if matches!(layers.air, Air::Still) {
        return Ok(None);
    }
    let sea_level = layers.spec.terrain.sea_level.unwrap_or(0.0);
    let per_metre = layers.spec.climate.build()?.cooling(1.0);
    for quantity in TEMPERATURES {
        let field = at_sea_level(layers, quantity)?;
        let field = layers.domain.field(
            || lapsed([&field.map, &ground.map], sea_level, per_metre),
            || lapsed([&field.space, &ground.space], sea_level, per_metre),
        )?;
        layers.outputs.insert(quantity.0, field);
    }
    Ok(None)
}

fn at_sea_level(layers: &Layers<'_>, quantity: Quantity) -> Result<Field, Error> {
    let (domain, air) = (layers.domain, &layers.air);
    let flat = || {
        let shadow = match (air, quantity.0) {
            (Air::Blowing(shadow), Output::Runoff | Output::Precipitation) => shadow.map.clone(),
            _ => share(constant(1.0)),
        };
        Ok(share(OnPlane { climate: layers.spec.climate.build()?, domain, shadow, quantity }))
    };
    domain.field(flat, || {
        let climate = if let Air::Circulating(solved) = air { solved.clone() } else { None };
        Ok(share(OnPlanet { climate, quantity }))
    })
}

/// The same in a dry run as in a real one, so that both accept the same layers.
fn bounds_of(output: Output) -> Interval {
    match output {
        Output::Runoff => Interval::new(0.0, MOST / 1000.0),
        Output::Precipitation => Interval::new(0.0, MOST),
        Output::SummerRain => Interval::new(0.0, 1.0),
        _ => Interval::new(-MOST, MOST),
    }
}

fn value_of((output, of): Quantity, seasons: &Seasons) -> f32 {
    let bounds = bounds_of(output);
    clamp(of(seasons), bounds.min(), bounds.max())
}

/// A quantity of the belts of latitude, with their rain multiplied by a shadow's.
struct OnPlane {
    climate: Climate,
    domain: Domain,
    shadow: Shared<2>,
    quantity: Quantity,
}

impl NoiseFn<2> for OnPlane {
    fn sample(&self, point: [f64; 2]) -> f32 {
        let mut value = [0.0];
        self.fill(Batch::points(&[point]), &mut value);
        value[0]
    }

    fn fill(&self, batch: Batch<'_, 2>, out: &mut [f32]) {
        self.shadow.fill(batch, out);
        let of_row = |z: f64| (z, self.climate.seasons(self.domain.latitude_of_row(z) as f32));
        let mut row = of_row(0.0);
        for (value, [_, z]) in out.iter_mut().zip(batch.iter()) {
            if z != row.0 {
                row = of_row(z);
            }
            *value = value_of(self.quantity, &row.1.with_rain_times(*value));
        }
    }

    fn bounds(&self) -> Interval {
        bounds_of(self.quantity.0)
    }
}

/// A quantity of a planet's climate. In a dry run there is none, and the quantity is zero.
struct OnPlanet {
    climate: Option<Arc<PlanetClimate>>,
    quantity: Quantity,
}

impl NoiseFn<3> for OnPlanet {
    fn sample(&self, point: [f64; 3]) -> f32 {
        let mut value = [0.0];
        self.fill(Batch::points(&[point]), &mut value);
        value[0]
    }

    fn fill(&self, batch: Batch<'_, 3>, out: &mut [f32]) {
        assert_eq!(out.len(), batch.len(), "the output needs one value for each position");
        match (&self.climate, self.quantity.0) {
            (None, _) => out.fill(0.0),
            // This one allows for the height of the country around.
            (Some(climate), Output::Runoff) => climate.runoff().fill(batch, out),
            (Some(climate), _) => climate.for_each_at_sea_level(batch, |index, seasons| {
                out[index] = value_of(self.quantity, &seasons);
            }),
        }
    }

    fn bounds(&self) -> Interval {
        bounds_of(self.quantity.0)
    }
}
