//! A recipe's `[climate]`.

use super::layer::Input;
use super::leaf::Leaf;
use super::section::{Section, within};
use super::value::{Node, Value};
use crate::Error;
use crate::biome::{Climate, ClimateParams, RainShadowParams};
use alloc::vec::Vec;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct ClimateSpec {
    pub(crate) moisture: Input,
    pub(crate) warmth: Input,
    /// Degrees north, where z is zero.
    pub(crate) latitude: f64,
    pub(crate) metres_per_degree: f64,
    #[serde(flatten)]
    pub(crate) params: ClimateParams,
    /// Whether a planet's winds are solved, and the rows of the grid that they are solved on.
    pub(crate) circulation: bool,
    pub(crate) rows: usize,
    /// A plane's steady wind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) wind: Option<RainShadowParams>,
}

/// What the rest of a recipe says that its climate's keys depend on.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub(super) is_planet: bool,
    pub(super) has_sea: bool,
}

impl ClimateSpec {
    /// That of a recipe of some `version` that leaves the table out.
    pub(super) fn usual(version: u32, setting: Setting) -> Result<Self, Error> {
        let node = Node::from(Value::Table(Vec::new()));
        Self::read(Leaf { node: &node, path: "climate", version }, setting)
    }

    pub(super) fn read(table: Leaf<'_>, setting: Setting) -> Result<Self, Error> {
        let wind = |table: Leaf<'_>| match setting.is_planet {
            true => Err(table.expected("none on a planet, whose winds come from `circulation`")),
            false => Section::read(table, Section::group),
        };
        let spec = Section::read(table, |keys| {
            if setting.is_planet && setting.has_sea {
                keys.use_defaults_of("climate.with_ocean");
            }
            Ok(Self {
                moisture: keys.optional("moisture", Input::read)?.unwrap_or(Input::Constant(0.5)),
                warmth: keys.optional("warmth", Input::read)?.unwrap_or(Input::Constant(0.0)),
                latitude: keys.optional("latitude", within(-90.0..=90.0))?.unwrap_or(45.0),
                metres_per_degree: keys
                    .optional("metres_per_degree", within(1e-3..=1e15))?
                    .unwrap_or(111_000.0),
                params: keys.group()?,
                circulation: keys.or("circulation", false)?,
                rows: keys.or("rows", 180)?,
                wind: keys.optional("wind", wind)?,
            })
        })?;
        if spec.circulation && !setting.is_planet {
            let allowed = "false without [planet]; `wind` casts a flat world's rain shadows";
            return Err(Error::invalid("climate.circulation", true, allowed));
        }
        Ok(spec)
    }

    /// The climate of the belts of latitude.
    pub(crate) fn build(&self) -> Result<Climate, Error> {
        self.params.build().map_err(|error| error.within("climate"))
    }
}
