//! A recipe's `[roads]`.

use super::leaf::Leaf;
use super::section::{Section, name};
use crate::Error;
use crate::earthworks::RouteParams;
use alloc::string::String;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct RoadsSpec {
    #[serde(flatten)]
    pub(crate) params: RouteParams,
    pub(crate) wander: f32,
    /// The one that they paint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) biome: Option<String>,
}

impl RoadsSpec {
    pub(super) fn read(table: Leaf<'_>) -> Result<Self, Error> {
        Section::read(table, |keys| {
            Ok(Self {
                params: keys.group()?,
                wander: keys.or("wander", 1.0)?,
                biome: keys.optional("biome", name)?,
            })
        })
    }
}
