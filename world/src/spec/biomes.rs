//! A recipe's `[biomes]`, and `[lakes]`, which takes its place.

use super::colour::Srgb;
use super::layer::Input;
use super::leaf::Leaf;
use super::section::{Section, list, name, named, plain, within};
use super::value::Value;
use crate::Error;
use crate::biome::{Factor, LakesParams};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use serde::Serialize;

const MAX_BIOMES: usize = 64;
const ROWS: &str = r#"a list of 1 to 256 rows such as { biome = "grass", height = 0.2, moisture = 0.3 }, or "whittaker" or "koppen""#;
const BIOME: &str = "a biome's name, in quotes";

/// A number for some of the factors. Slopes are in degrees.
pub(crate) type Factors = BTreeMap<Factor, f32>;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct BiomeSpec {
    pub(crate) rows: Rows,
    pub(crate) rules: Vec<RuleSpec>,
    pub(crate) colours: BTreeMap<String, Vec<Srgb>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) height: Option<Input>,
    pub(crate) noise: Input,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mottle: Option<Input>,
    pub(crate) blend: Factors,
    pub(crate) roughness: Factors,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Rows {
    #[default]
    Whittaker,
    Koppen,
    #[serde(untagged)]
    Listed(Vec<Row>),
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Row {
    pub(crate) biome: String,
    pub(crate) height: f32,
    pub(crate) moisture: f32,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct RuleSpec {
    pub(crate) biome: String,
    pub(crate) above: Factors,
    pub(crate) below: Factors,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct LakeSpec {
    #[serde(flatten)]
    pub(crate) params: LakesParams,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) colour: Option<Srgb>,
}

impl BiomeSpec {
    pub(super) fn read(table: Leaf<'_>) -> Result<Self, Error> {
        let rules = |leaf: Leaf<'_>| list(leaf, 0..=64, "a list of up to 64 rules", RuleSpec::read);
        let colours = |leaf: Leaf<'_>| named(leaf, MAX_BIOMES, |leaf, _| read_gradient(leaf));
        Section::read(table, |keys| {
            let rows = keys.required("rows", ROWS, Rows::read)?;
            Ok(Self {
                rules: keys.optional("rules", rules)?.unwrap_or_default(),
                colours: match rows {
                    Rows::Koppen => keys.optional("colours", colours)?.unwrap_or_default(),
                    _ => keys.required("colours", "a table of each biome's colours", colours)?,
                },
                rows,
                height: keys.optional("height", Input::read)?,
                noise: keys.optional("noise", Input::read)?.unwrap_or_default(),
                mottle: keys.optional("mottle", Input::read)?,
                blend: keys.optional("blend", read_factors)?.unwrap_or_default(),
                roughness: keys.optional("roughness", read_factors)?.unwrap_or_default(),
            })
        })
    }
}

impl Rows {
    fn read(leaf: Leaf<'_>) -> Result<Self, Error> {
        if let Value::Text(_) = leaf.node.value {
            let name = leaf.choice(&["whittaker", "koppen"])?;
            return Ok(if name == "koppen" { Self::Koppen } else { Self::Whittaker });
        }
        let row = |table: Leaf<'_>| {
            Section::read(table, |keys| {
                Ok(Row {
                    biome: keys.required("biome", BIOME, name)?,
                    height: keys.required(
                        "height",
                        "the height from which the row applies",
                        plain,
                    )?,
                    moisture: keys.or("moisture", 0.0)?,
                })
            })
        };
        list(leaf, 1..=256, ROWS, row).map(Self::Listed)
    }
}

impl RuleSpec {
    fn read(table: Leaf<'_>) -> Result<Self, Error> {
        Section::read(table, |keys| {
            Ok(Self {
                biome: keys.required("biome", BIOME, name)?,
                above: keys.optional("above", read_factors)?.unwrap_or_default(),
                below: keys.optional("below", read_factors)?.unwrap_or_default(),
            })
        })
    }
}

impl LakeSpec {
    pub(super) fn read(table: Leaf<'_>) -> Result<Self, Error> {
        Section::read(table, |keys| {
            Ok(Self { params: keys.group()?, colour: keys.optional("colour", Srgb::read)? })
        })
    }
}

fn read_gradient(leaf: Leaf<'_>) -> Result<Vec<Srgb>, Error> {
    match leaf.node.value {
        Value::List(_) => list(leaf, 1..=16, "a list of 1 to 16 colours", Srgb::read),
        _ => Ok(vec![Srgb::read(leaf)?]),
    }
}

fn read_factors(table: Leaf<'_>) -> Result<Factors, Error> {
    Section::read(table, |keys| {
        let mut factors = Factors::new();
        for &factor in Factor::ALL {
            let range = if factor == Factor::Slope { 0.0..=90.0 } else { -1e15..=1e15 };
            factors
                .extend(keys.optional(factor.name(), within(range))?.map(|value| (factor, value)));
        }
        Ok(factors)
    })
}
