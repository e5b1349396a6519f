//! The keys of a layer of kind `craters`.

use super::section::{Section, name};
use crate::Error;
use crate::landform::CratersParams;
use alloc::string::String;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct CratersLayer {
    pub(crate) output: CratersOutput,
    #[serde(flatten)]
    pub(crate) field: CraterField,
}

/// Which craters a layer shows.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum CraterField {
    Own {
        #[serde(flatten)]
        params: CratersParams,
        seed: u64,
    },
    /// Those of the layer with this name.
    Borrowed { of: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CratersOutput {
    Height,
    Ejecta,
    Rays,
}

impl CratersLayer {
    pub(super) fn read(keys: &mut Section<'_>) -> Result<Self, Error> {
        let output = keys.or("output", CratersOutput::Height)?;
        let field = match keys.optional("of", name)? {
            Some(of) => CraterField::Borrowed { of },
            None => CraterField::Own { params: keys.group()?, seed: keys.or("seed", 0)? },
        };
        Ok(Self { output, field })
    }
}
