//! The ready-made landscapes, which have a table of their own in a recipe and a layer for their height.

use crate::Error;
use crate::biome::Lakes;
use crate::domain::{Field, Passes, Shared, Wanted, share};
use crate::mesa::Country;
use crate::spec::Spec;
use alloc::sync::Arc;

#[derive(Clone)]
pub(crate) struct Landscapes {
    pub(crate) lakes: Option<Arc<Lakes>>,
    /// Their height, and the bed at their surface.
    mesas: Option<[Field; 2]>,
}

impl Landscapes {
    pub(super) fn new(spec: &Spec, has_strata: bool, passes: &mut Passes) -> Result<Self, Error> {
        if spec.lakes.is_some() && spec.biomes.is_some() {
            let allowed = "either [lakes] or [biomes], since the lakes have zones of their own";
            return Err(Error::invalid("lakes", "given", allowed));
        }
        let lakes = spec.lakes.as_ref().map(|lakes| {
            let params =
                lakes.colour.map_or(lakes.params, |colour| lakes.params.colour(colour.linear()));
            params.build(spec.seed.named("lakes")).map_err(|error| error.within("lakes"))
        });
        let mesas = spec.mesas.as_ref().map(|params| {
            params.build(spec.seed.named("mesas")).map_err(|error| error.within("mesas"))
        });
        Ok(Self {
            lakes: lakes.transpose()?.map(Arc::new),
            mesas: mesas.transpose()?.map(|country| mesa_fields(country, has_strata, passes)),
        })
    }

    pub(super) fn height_of_lakes(&self) -> Result<Field, Error> {
        Ok(Field::on_plane(self.lakes.clone().ok_or_else(|| lacking("lakes"))?))
    }

    pub(super) fn height_of_mesas(&self) -> Result<Field, Error> {
        self.mesas.as_ref().map(|[height, _]| height.clone()).ok_or_else(|| lacking("mesas"))
    }

    /// The bed at the surface of the mesas, if there are any.
    pub(crate) fn strata(&self) -> Option<Field> {
        self.mesas.as_ref().map(|[_, strata]| strata.clone())
    }
}

/// The strata cost nearly as much as the height, and nothing when they come with it.
fn mesa_fields(country: Country, has_strata: bool, passes: &mut Passes) -> [Field; 2] {
    let (strata, country) = (share(country.strata()), Arc::new(country));
    let fields: [Shared<2>; 2] = [country.clone(), strata];
    if !has_strata {
        return fields.map(Field::on_plane);
    }
    passes.add_together(fields.map(|field| (field, Wanted::Weights)), move |batch, values| {
        if let [heights, strata, ..] = values {
            country.fill_with_strata(batch, heights, strata);
        }
    })
}

fn lacking(table: &str) -> Error {
    let allowed =
        format_args!("a [{table}] table in the recipe too, even an empty one, on a plane");
    Error::invalid("kind", table, allowed)
}
