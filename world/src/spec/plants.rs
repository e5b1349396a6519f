//! A recipe's `[plants]`, and the `[scatter]` and `[kinds]` that they share.

use super::colour::Srgb;
use super::layer::Input;
use super::leaf::Leaf;
use super::outline::Outline;
use super::section::{Section, list, name, pair, plain, within};
use crate::Error;
use alloc::string::String;
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct ScatterSpec {
    pub(crate) spacing: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) coarsest: Option<f64>,
    pub(crate) seed: u64,
    pub(crate) exclude: Vec<ExclusionSpec>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct ExclusionSpec {
    #[serde(flatten)]
    pub(crate) outline: Outline,
    /// Only a polygon has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) margin: Option<f64>,
}

/// Sites at one distance, and the classes that may stand on them.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct GroupSpec {
    pub(crate) distance: f64,
    #[serde(flatten)]
    pub(crate) pattern: Pattern,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) biomes: Option<Vec<String>>,
    pub(crate) density: Input,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) chooser: Option<Input>,
    /// The only class, or else the defaults of `classes`.
    #[serde(flatten)]
    pub(crate) class: ClassSpec,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) classes: Option<Vec<ClassSpec>>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "pattern", rename_all = "snake_case")]
pub(crate) enum Pattern {
    Poisson {
        #[serde(skip_serializing_if = "Option::is_none")]
        clearance: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        distances: Option<Input>,
        #[serde(skip_serializing_if = "Option::is_none")]
        widest: Option<f64>,
    },
    Grid {
        jitter: f64,
        wander: f64,
        wavelength: f64,
    },
    /// The program's own sampler.
    Input,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct ClassSpec {
    pub(crate) kind: String,
    pub(crate) weight: f32,
    /// In degrees.
    pub(crate) max_slope: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) heights: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) above_water: Option<[f32; 2]>,
    pub(crate) lean: f32,
    pub(crate) scale: [f32; 2],
    pub(crate) random_yaw: bool,
}

/// How a kind's stand-in looks. What is left out depends on its name.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct KindSpec {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) shape: Option<Shape>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) height: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) colour: Option<Srgb>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) trunk_radius: Option<f32>,
}

/// The shape of a stand-in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shape {
    Oak,
    Palm,
    Poplar,
    Fir,
    Bush,
    Grass,
    Flower,
    Rock,
}

impl Default for ScatterSpec {
    fn default() -> Self {
        Self { spacing: 4.0, coarsest: None, seed: 0, exclude: Vec::new() }
    }
}

impl ScatterSpec {
    pub(super) fn read(table: Leaf<'_>) -> Result<Self, Error> {
        let areas = |leaf: Leaf<'_>| {
            list(leaf, 0..=1024, "a list of up to 1024 areas", ExclusionSpec::read)
        };
        Section::read(table, |keys| {
            Ok(Self {
                spacing: keys
                    .optional("spacing", within(1e-3..=1e6))?
                    .unwrap_or(Self::default().spacing),
                coarsest: keys.optional("coarsest", within(1e-6..=1e9))?,
                seed: keys.or("seed", 0)?,
                exclude: keys.optional("exclude", areas)?.unwrap_or_default(),
            })
        })
    }
}

impl ExclusionSpec {
    fn read(table: Leaf<'_>) -> Result<Self, Error> {
        Section::read(table, |keys| {
            let outline = Outline::read(keys)?;
            let margin = matches!(outline, Outline::Polygon { .. }).then(|| keys.or("margin", 0.0));
            Ok(Self { outline, margin: margin.transpose()? })
        })
    }
}

impl GroupSpec {
    pub(super) fn read(table: Leaf<'_>, own: &str) -> Result<Self, Error> {
        let biomes = |leaf: Leaf<'_>| list(leaf, 0..=64, "a list of biomes' names", name);
        Section::read(table, |keys| {
            let distance = keys.required(
                "distance",
                "the least distance between two, in metres",
                within(1e-3..=1e6),
            )?;
            let class = ClassSpec::named(own).overridden(keys)?;
            let one = |table: Leaf<'_>| Section::read(table, |keys| class.overridden(keys));
            Ok(Self {
                distance,
                pattern: Pattern::read(keys, distance)?,
                biomes: keys.optional("biomes", biomes)?,
                density: keys.optional("density", Input::read)?.unwrap_or(Input::Constant(1.0)),
                chooser: keys.optional("chooser", Input::read)?,
                classes: keys.optional("classes", |leaf| {
                    list(leaf, 1..=64, "a list of 1 to 64 classes", one)
                })?,
                class,
            })
        })
    }

    pub(crate) fn classes(&self) -> &[ClassSpec] {
        self.classes.as_deref().unwrap_or(core::slice::from_ref(&self.class))
    }

    /// The layers that it uses, each with its key.
    pub(super) fn inputs(&self) -> impl Iterator<Item = (&'static str, &Input)> {
        let distances = match &self.pattern {
            Pattern::Poisson { distances, .. } => distances.as_ref(),
            Pattern::Grid { .. } | Pattern::Input => None,
        };
        let inputs = [
            ("density", Some(&self.density)),
            ("chooser", self.chooser.as_ref()),
            ("distances", distances),
        ];
        inputs.into_iter().filter_map(|(key, input)| Some((key, input?)))
    }
}

impl Pattern {
    fn read(keys: &mut Section<'_>, distance: f64) -> Result<Self, Error> {
        #[derive(Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum Name {
            Poisson,
            Grid,
            Input,
        }

        Ok(match keys.or("pattern", Name::Poisson)? {
            Name::Poisson => {
                let distances = keys.optional("distances", Input::read)?;
                let widest = distances
                    .as_ref()
                    .map(|_| keys.required("widest", "the most that `distances` may give", plain));
                Self::Poisson {
                    distances,
                    widest: widest.transpose()?,
                    clearance: keys.optional("clearance", plain)?,
                }
            }
            Name::Input => Self::Input,
            Name::Grid => Self::Grid {
                jitter: keys.or("jitter", 1.0)?,
                wander: keys.optional("wander", within(0.0..=16.0 * distance))?.unwrap_or(0.0),
                wavelength: keys
                    .optional("wavelength", within(1e-6..=1e15))?
                    .unwrap_or(4.0 * distance),
            },
        })
    }
}

impl ClassSpec {
    fn named(kind: &str) -> Self {
        Self {
            kind: kind.into(),
            weight: 0.0,
            max_slope: 90.0,
            heights: None,
            above_water: None,
            lean: 0.0,
            scale: [1.0; 2],
            random_yaw: true,
        }
    }

    /// This class, with whatever `keys` says instead.
    fn overridden(&self, keys: &mut Section<'_>) -> Result<Self, Error> {
        let range = |leaf: Leaf<'_>| match plain::<[f32; 2]>(leaf)? {
            [low, high] if -1e9 <= low && low <= high && high <= 1e9 => Ok([low, high]),
            _ => Err(leaf.expected("[lowest, highest], in that order, each within 1e9 m of zero")),
        };
        Ok(Self {
            kind: keys.optional("kind", name)?.unwrap_or_else(|| self.kind.clone()),
            weight: keys.or("weight", self.weight)?,
            max_slope: keys.optional("max_slope", within(0.0..=90.0))?.unwrap_or(self.max_slope),
            heights: keys.optional("heights", range)?.or(self.heights),
            above_water: keys.optional("above_water", range)?.or(self.above_water),
            lean: keys.or("lean", self.lean)?,
            scale: keys.optional("scale", pair)?.unwrap_or(self.scale),
            random_yaw: keys.or("random_yaw", self.random_yaw)?,
        })
    }
}

impl KindSpec {
    pub(super) fn read(table: Leaf<'_>) -> Result<Self, Error> {
        Section::read(table, |keys| {
            Ok(Self {
                shape: keys.optional("shape", plain)?,
                height: keys.optional("height", within(1e-3..=1e3))?,
                colour: keys.optional("colour", Srgb::read)?,
                trunk_radius: keys.optional("trunk_radius", within(0.0..=1e3))?,
            })
        })
    }
}
