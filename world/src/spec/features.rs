//! A recipe's `[[features]]`: what a designer draws on the world.

use super::layer::{INPUT, Input};
use super::leaf::Leaf;
use super::outline::Outline;
use super::section::{Section, list, name, plain, within};
use crate::Error;
use crate::earthworks::StampMode;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use serde::Serialize;

const KINDS: &[&str] = &["pad", "road", "stamp", "hole", "river", "lake"];
const MAX_FEATURES: usize = 4096;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct FeatureSpec {
    #[serde(flatten)]
    pub(crate) kind: FeatureKind,
    #[serde(flatten)]
    pub(crate) outline: Outline,
    /// None for a river or a lake.
    #[serde(flatten)]
    pub(crate) dressing: Option<Dressing>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum FeatureKind {
    Pad {
        #[serde(skip_serializing_if = "Option::is_none")]
        height: Option<f32>,
    },
    Road {
        max_grade: f64,
    },
    Stamp {
        layer: Input,
        mode: StampMode,
    },
    Hole,
    River,
    Lake {
        level: f32,
        depth: f32,
    },
}

/// How a feature meets the ground round it, and what covers it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Dressing {
    pub(crate) falloff: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) biome: Option<String>,
    /// Whether plants are taken away.
    pub(crate) clear: bool,
}

impl FeatureSpec {
    pub(super) fn read_all(leaf: Leaf<'_>) -> Result<Vec<Self>, Error> {
        let what = format!("a list of up to {MAX_FEATURES} features, each under [[features]]");
        list(leaf, 0..=MAX_FEATURES, &what, Self::read)
    }

    fn read(table: Leaf<'_>) -> Result<Self, Error> {
        Section::read(table, |keys| {
            let what = format!("one of {}", KINDS.join(", "));
            let kind = match keys.required("kind", &what, |leaf| leaf.choice(KINDS))? {
                "pad" => FeatureKind::Pad { height: keys.optional("height", plain)? },
                "road" => FeatureKind::Road { max_grade: keys.or("max_grade", 0.15)? },
                "stamp" => FeatureKind::Stamp {
                    layer: keys.required("layer", INPUT, Input::read)?,
                    mode: keys.or("mode", StampMode::default())?,
                },
                "hole" => FeatureKind::Hole,
                "river" => FeatureKind::River,
                "lake" => FeatureKind::Lake {
                    level: keys.required("level", "its surface's height", within(-1e6..=1e6))?,
                    depth: keys.optional("depth", within(0.1..=1e4))?.unwrap_or(8.0),
                },
                _ => return Err(keys.abandon("kind")),
            };
            let outline = Outline::read(keys)?;
            let is_line = matches!(kind, FeatureKind::Road { .. } | FeatureKind::River);
            if is_line && !keys.lacks_a_key() && !matches!(outline, Outline::Path { .. }) {
                return Err(table.expected("a `path` and a `width`, for a road or a river"));
            }
            Ok(Self { dressing: Dressing::read(keys, &kind)?, kind, outline })
        })
    }
}

impl Dressing {
    fn read(keys: &mut Section<'_>, kind: &FeatureKind) -> Result<Option<Self>, Error> {
        let (falloff, clear) = match kind {
            FeatureKind::Pad { .. } => (20.0, true),
            FeatureKind::Road { .. } => (10.0, true),
            FeatureKind::Stamp { .. } => (20.0, false),
            FeatureKind::Hole => (4.0, true),
            FeatureKind::River | FeatureKind::Lake { .. } => return Ok(None),
        };
        Ok(Some(Self {
            falloff: keys.optional("falloff", within(0.0..=1e6))?.unwrap_or(falloff),
            biome: keys.optional("biome", name)?,
            clear: keys.or("clear", clear)?,
        }))
    }
}
