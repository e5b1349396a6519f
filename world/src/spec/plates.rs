//! The keys of a layer of kind `plates`. The plates' own settings are in the recipe's `[plates]` table.

use super::layer::Input;
use super::section::Section;
use crate::Error;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct PlatesLayer {
    pub(crate) output: PlatesOutput,
    /// What is added to the height, times the relief.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) detail: Option<Input>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PlatesOutput {
    Height,
    Relief,
    Uplift,
    Hardness,
    Beds,
}

impl PlatesLayer {
    pub(super) fn read(keys: &mut Section<'_>) -> Result<Self, Error> {
        let output = keys.or("output", PlatesOutput::Height)?;
        let detail = keys.optional("detail", |leaf| match output {
            PlatesOutput::Height => Input::read(leaf),
            _ => Err(leaf.expected("none, since only the plates' `height` takes detail")),
        })?;
        Ok(Self { output, detail })
    }
}
