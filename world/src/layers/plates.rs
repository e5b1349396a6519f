//! Solves a recipe's `[plates]` once, and gives each layer of kind `plates` its output of them.

use crate::Error;
use crate::domain::{Domain, Field, Shared, Sphere, share};
use crate::landform::Plates;
use crate::noise::{NoiseFn, constant, from_fn};
use crate::spec::{PlatesOutput, Spec};

/// Wider than the bounds of any of the plates' outputs.
const PLACEHOLDER_BOUND: f32 = 12_000.0;

/// A recipe's plates.
#[derive(Clone)]
pub(super) enum Tectonics {
    Absent,
    /// A dry run checks their settings, and does not solve them.
    Checked(Sphere),
    Solved(Sphere, Plates),
}

impl Tectonics {
    pub(super) fn new(spec: &Spec, domain: Domain, is_dry_run: bool) -> Result<Self, Error> {
        let Some(params) = spec.plates else { return Ok(Self::Absent) };
        let Domain::Sphere(sphere) = domain else {
            let allowed = "a [planet] table too, since plates cover a sphere";
            return Err(Error::invalid("plates", "given", allowed));
        };
        let built = match is_dry_run {
            true => params.check(sphere.radius).map(|()| Self::Checked(sphere)),
            false => {
                params.build(spec.seed, sphere.radius).map(|plates| Self::Solved(sphere, plates))
            }
        };
        built.map_err(|error| error.within("plates"))
    }

    pub(super) fn field(
        &self,
        output: PlatesOutput,
        detail: Option<Field>,
    ) -> Result<Field, Error> {
        let detail = detail.map(|field| field.space);
        match self {
            Self::Absent => {
                let allowed = "a [plates] table in the recipe too, even an empty one, on a planet";
                Err(Error::invalid("kind", "plates", allowed))
            }
            Self::Checked(sphere) => Ok(Field::on_sphere(*sphere, placeholder(output, detail)?)),
            Self::Solved(sphere, plates) => {
                let noise = match (output, detail) {
                    (PlatesOutput::Height, Some(detail)) => share(plates.with_detail(detail)),
                    (PlatesOutput::Height, None) => share(plates.clone()),
                    (PlatesOutput::Relief, _) => share(plates.relief()),
                    (PlatesOutput::Uplift, _) => share(plates.uplift()),
                    (PlatesOutput::Hardness, _) => share(plates.hardness()),
                    (PlatesOutput::Beds, _) => share(plates.beds()),
                };
                Ok(Field::on_sphere(*sphere, noise))
            }
        }
    }
}

/// Stands for an output in a dry run. Its bounds hold the real ones, so that what would overflow is still refused.
fn placeholder(output: PlatesOutput, detail: Option<Shared<3>>) -> Result<Shared<3>, Error> {
    let within = |low, high| from_fn(|_: [f64; 3]| 0.0).clamp(low, high);
    Ok(match output {
        PlatesOutput::Height => {
            let detail = detail.unwrap_or_else(|| share(constant(0.0)));
            let rough = detail.multiply(within(0.0, PLACEHOLDER_BOUND)?);
            share(within(-PLACEHOLDER_BOUND, PLACEHOLDER_BOUND)?.add(rough))
        }
        PlatesOutput::Relief => share(within(0.0, PLACEHOLDER_BOUND)?),
        _ => share(within(0.0, 1.0)?),
    })
}
