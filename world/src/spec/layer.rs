//! The layers of a recipe: their kinds and keys.

use super::craters::CratersLayer;
use super::input::InputSpec;
use super::landform::LandformSpec;
use super::leaf::Leaf;
use super::outline::Outline;
use super::output::Output;
use super::plates::PlatesLayer;
use super::section::{Section, list, pair, plain, within};
use super::value::Value;
use crate::Error;
use crate::noise::{FractalParams, Interpolation, SmoothVoronoiParams, WorleyParams};
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use serde::Serialize;

#[rustfmt::skip]
const KINDS: &[&str] = &[
    "perlin", "simplex", "value", "worley", "smooth_voronoi", "sine", "constant", "input", "output", "lakes", "mesas", "plates", "craters", "latitude", "distance", "x", "z",
    "add", "multiply", "min", "max", "mix", "select",
    "abs", "clamp", "power", "terrace", "curve", "response", "gullies", "outcrops", "fractal", "warp", "transform",
];
pub(super) const INPUT: &str = "a layer's name in quotes, a number, or a layer in braces";
const INPUTS: &str = "a list of 1 to 32 layers or numbers";
const KEYS: &str = "a list of [input, output] pairs";
const CURVES: &str = "a list of 1 to 32 curves, each with `at` and `keys`";
const FIELDS: &str = "a layer of distances in metres, or one for each axis, as [east, south]";

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Layer {
    #[serde(flatten)]
    pub(crate) kind: Kind,
    pub(crate) amplitude: f32,
    pub(crate) offset: f32,
}

/// What a layer takes its values from.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Input {
    Constant(f32),
    Named(String),
    Inline(Box<Layer>),
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Kind {
    Constant {
        value: f32,
    },
    Input(InputSpec),
    Add {
        inputs: Vec<Input>,
    },
    Multiply {
        inputs: Vec<Input>,
    },
    Min {
        inputs: Vec<Input>,
    },
    Max {
        inputs: Vec<Input>,
    },
    Mix {
        low: Input,
        high: Input,
        weight: Input,
    },
    Select {
        low: Input,
        high: Input,
        control: Input,
        threshold: f32,
        falloff: f32,
    },
    Abs {
        source: Input,
    },
    Clamp {
        source: Input,
        #[serde(skip_serializing_if = "Option::is_none")]
        min: Option<f32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        max: Option<f32>,
    },
    Power {
        source: Input,
        exponent: f32,
    },
    Terrace {
        source: Input,
        step: f32,
        riser: f32,
    },
    Curve {
        source: Input,
        keys: Vec<[f32; 2]>,
        interpolation: Interpolation,
    },
    Response {
        source: Input,
        control: Input,
        curves: Vec<CurveAt>,
        interpolation: Interpolation,
    },
    Lakes,
    Mesas,
    Plates(PlatesLayer),
    Craters(CratersLayer),
    Output {
        name: Output,
        /// For a slope or a curvature, in metres.
        #[serde(skip_serializing_if = "Option::is_none")]
        distance: Option<f64>,
    },
    Latitude,
    X,
    Z,
    Distance {
        centre: [f64; 2],
    },
    /// From the edge of a shape, and negative inside it.
    #[serde(rename = "distance")]
    DistanceTo(Outline),
    Fractal {
        source: Input,
        #[serde(flatten)]
        params: FractalParams,
    },
    Warp {
        source: Input,
        by: Fields,
    },
    Transform {
        source: Input,
        stretch: [f64; 2],
        translate: [f64; 2],
    },
    #[serde(untagged)]
    Landform(LandformSpec),
    #[serde(untagged)]
    Noise(Noise),
}

/// The curve of a response at one value of its control.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct CurveAt {
    pub(crate) at: f32,
    pub(crate) keys: Vec<[f32; 2]>,
}

/// A layer that makes values from positions.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Noise {
    #[serde(flatten)]
    pub(crate) basis: Basis,
    pub(crate) wavelength: f64,
    #[serde(flatten)]
    pub(crate) fractal: FractalParams,
    pub(crate) seed: u64,
    pub(crate) speed: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) period: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Basis {
    Perlin,
    Simplex,
    Value,
    Worley(WorleyParams),
    SmoothVoronoi(SmoothVoronoiParams),
    /// Both in degrees.
    Sine {
        direction: f64,
        phase: f64,
    },
}

/// The displacements of a warp.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(crate) enum Fields {
    /// One layer, built with a new seed for each axis.
    Reseeded(Input),
    PerAxis(Vec<Input>),
}

impl Default for Input {
    fn default() -> Self {
        Self::Constant(0.0)
    }
}

impl Default for Fields {
    fn default() -> Self {
        Self::Reseeded(Input::default())
    }
}

impl Input {
    pub(super) fn read(leaf: Leaf<'_>) -> Result<Self, Error> {
        match &leaf.node.value {
            Value::Whole(_) | Value::Number(_) => finite(leaf).map(Self::Constant),
            Value::Text(name) => Ok(Self::Named(name.clone())),
            Value::Table(_) => Ok(Self::Inline(Box::new(Layer::read(leaf, None)?))),
            _ => Err(leaf.expected(INPUT)),
        }
    }

    pub(crate) fn inline(&self) -> Option<&Layer> {
        if let Self::Inline(layer) = self { Some(layer) } else { None }
    }
}

impl Fields {
    fn read(leaf: Leaf<'_>) -> Result<Self, Error> {
        match leaf.node.value {
            Value::List(_) => list(leaf, 2..=3, FIELDS, Input::read).map(Self::PerAxis),
            _ => Input::read(leaf).map(Self::Reseeded),
        }
    }
}

impl Layer {
    /// `name` is the layer's own, unless it is written inline.
    pub(super) fn read(table: Leaf<'_>, name: Option<&str>) -> Result<Self, Error> {
        Section::read(table, |keys| {
            let what = format!("one of {}", KINDS.join(", "));
            let kind = keys.required("kind", &what, read_kind)?;
            if kind.is_empty() {
                return Err(keys.abandon("kind"));
            }
            keys.use_defaults_of(&format!("layer.{kind}"));
            let kind = Kind::read(kind, keys, name)?;
            let amplitude = keys.optional("amplitude", finite)?.unwrap_or(1.0);
            Ok(Self { kind, amplitude, offset: keys.optional("offset", finite)?.unwrap_or(0.0) })
        })
    }
}

impl Kind {
    fn read(kind: &str, keys: &mut Section<'_>, name: Option<&str>) -> Result<Self, Error> {
        let input = |keys: &mut Section<'_>, key| keys.required(key, INPUT, Input::read);
        let inputs = |keys: &mut Section<'_>| {
            keys.required("inputs", INPUTS, |leaf| list(leaf, 1..=32, INPUTS, Input::read))
        };
        Ok(match kind {
            "constant" => Self::Constant { value: keys.required("value", "a number", finite)? },
            "input" => Self::Input(InputSpec::read(keys, name)?),
            "add" => Self::Add { inputs: inputs(keys)? },
            "multiply" => Self::Multiply { inputs: inputs(keys)? },
            "min" => Self::Min { inputs: inputs(keys)? },
            "max" => Self::Max { inputs: inputs(keys)? },
            "mix" => Self::Mix {
                low: input(keys, "low")?,
                high: input(keys, "high")?,
                weight: input(keys, "weight")?,
            },
            "select" => Self::Select {
                low: input(keys, "low")?,
                high: input(keys, "high")?,
                control: input(keys, "control")?,
                threshold: keys.or("threshold", 0.0)?,
                falloff: keys.or("falloff", 0.0)?,
            },
            "abs" => Self::Abs { source: input(keys, "source")? },
            "clamp" => Self::Clamp {
                source: input(keys, "source")?,
                min: keys.optional("min", finite)?,
                max: keys.optional("max", finite)?,
            },
            "power" => Self::Power {
                source: input(keys, "source")?,
                exponent: keys.required("exponent", "a number, such as 2", plain)?,
            },
            "terrace" => Self::Terrace {
                source: input(keys, "source")?,
                step: keys.required("step", "the height of each step", plain)?,
                riser: keys.or("riser", 0.5)?,
            },
            "curve" => Self::Curve {
                source: input(keys, "source")?,
                keys: keys.required("keys", KEYS, plain)?,
                interpolation: keys.or("interpolation", Interpolation::default())?,
            },
            "response" => Self::Response {
                source: input(keys, "source")?,
                control: input(keys, "control")?,
                curves: keys
                    .required("curves", CURVES, |leaf| list(leaf, 1..=32, CURVES, CurveAt::read))?,
                interpolation: keys.or("interpolation", Interpolation::default())?,
            },
            "lakes" => Self::Lakes,
            "mesas" => Self::Mesas,
            "plates" => Self::Plates(PlatesLayer::read(keys)?),
            "craters" => Self::Craters(CratersLayer::read(keys)?),
            "output" => Self::read_output(keys, name)?,
            "latitude" => Self::Latitude,
            "x" => Self::X,
            "z" => Self::Z,
            "distance" => match Outline::read_thin(keys)? {
                Outline::Circle { centre, radius: 0.0 } => Self::Distance { centre },
                outline => Self::DistanceTo(outline),
            },
            "fractal" => Self::Fractal { source: input(keys, "source")?, params: keys.group()? },
            "warp" => Self::Warp {
                source: input(keys, "source")?,
                by: keys.required("by", FIELDS, Fields::read)?,
            },
            "transform" => Self::Transform {
                source: input(keys, "source")?,
                stretch: keys.optional("stretch", pair)?.unwrap_or([1.0; 2]),
                translate: keys.or("translate", [0.0; 2])?,
            },
            "gullies" | "outcrops" => Self::Landform(LandformSpec::read(kind, keys)?),
            basis => Self::Noise(Noise::read(basis, keys)?),
        })
    }

    /// The output is the one that the layer is called after, unless its `name` key says otherwise.
    fn read_output(keys: &mut Section<'_>, layer_name: Option<&str>) -> Result<Self, Error> {
        let name = match layer_name.and_then(Output::named) {
            Some(own) => keys.or("name", own)?,
            None => keys.required("name", "the output's name, such as \"flow\"", plain)?,
        };
        // Until the name is known to be right, a `distance` is no fault of its own.
        let takes_distance = name.is_derivative() || keys.lacks_a_key();
        let distance = keys.optional("distance", |leaf| match takes_distance {
            true => within(1e-3..=1e6)(leaf),
            false => Err(leaf.expected("none, since only `slope` and `curvature` take a distance")),
        })?;
        let usual = name.is_derivative().then_some(Output::DISTANCE);
        Ok(Self::Output { name, distance: distance.or(usual) })
    }

    /// What the layer takes its values from, each with its key. One that is evaluated twice is
    /// listed twice.
    pub(crate) fn inputs(&self, dimensions: usize) -> Vec<(String, &Input)> {
        fn numbered<'a>(key: &str, inputs: &'a [Input]) -> Vec<(String, &'a Input)> {
            inputs
                .iter()
                .enumerate()
                .map(|(index, input)| (format!("{key}.{index}"), input))
                .collect()
        }
        match self {
            Self::Constant { .. }
            | Self::Input(_)
            | Self::Lakes
            | Self::Mesas
            | Self::Craters(_)
            | Self::Output { .. }
            | Self::Latitude
            | Self::X
            | Self::Z
            | Self::Distance { .. }
            | Self::DistanceTo(_)
            | Self::Noise(_) => Vec::new(),
            Self::Response { source, control, .. } => {
                vec![("source".into(), source), ("control".into(), control)]
            }
            Self::Add { inputs }
            | Self::Multiply { inputs }
            | Self::Min { inputs }
            | Self::Max { inputs } => numbered("inputs", inputs),
            Self::Mix { low, high, weight } => {
                vec![("low".into(), low), ("high".into(), high), ("weight".into(), weight)]
            }
            Self::Select { low, high, control, .. } => {
                vec![("low".into(), low), ("high".into(), high), ("control".into(), control)]
            }
            Self::Abs { source }
            | Self::Clamp { source, .. }
            | Self::Power { source, .. }
            | Self::Terrace { source, .. }
            | Self::Curve { source, .. }
            | Self::Fractal { source, .. }
            | Self::Transform { source, .. } => vec![("source".into(), source)],
            Self::Plates(plates) => {
                plates.detail.iter().map(|own| ("detail".into(), own)).collect()
            }
            Self::Landform(landform) => landform.inputs(),
            Self::Warp { source, by } => {
                let fields = match by {
                    Fields::Reseeded(field) => vec![("by".into(), field); dimensions],
                    Fields::PerAxis(fields) => numbered("by", fields),
                };
                [vec![("source".into(), source)], fields].concat()
            }
        }
    }
}

impl CurveAt {
    fn read(table: Leaf<'_>) -> Result<Self, Error> {
        Section::read(table, |curve| {
            Ok(Self {
                at: curve.required("at", "the control's value at which the curve holds", plain)?,
                keys: curve.required("keys", KEYS, plain)?,
            })
        })
    }
}

impl Noise {
    fn read(kind: &str, keys: &mut Section<'_>) -> Result<Self, Error> {
        let wavelength =
            keys.required("wavelength", "the size of the features, in metres", plain)?;
        let basis = match kind {
            "perlin" => Basis::Perlin,
            "simplex" => Basis::Simplex,
            "value" => Basis::Value,
            "worley" => Basis::Worley(keys.group()?),
            "smooth_voronoi" => Basis::SmoothVoronoi(keys.group()?),
            _ => {
                Basis::Sine { direction: keys.or("direction", 0.0)?, phase: keys.or("phase", 0.0)? }
            }
        };
        Ok(Self {
            basis,
            wavelength,
            fractal: keys.group()?,
            seed: keys.or("seed", 0)?,
            speed: keys.or("speed", 0.0)?,
            period: keys.optional("period", pair)?,
        })
    }
}

fn read_kind(leaf: Leaf<'_>) -> Result<&'static str, Error> {
    leaf.choice(KINDS).map_err(|error| match leaf.choice(&["fbm", "billow", "ridged"]) {
        Ok(fractal) => {
            error.suggest(&format!("kind = \"perlin\", fractal = \"{fractal}\", octaves = 6"))
        }
        Err(_) => error,
    })
}

/// A number that no library constructor will check.
fn finite(leaf: Leaf<'_>) -> Result<f32, Error> {
    Error::check(leaf.path, plain(leaf)?, -1e15..=1e15)
}
