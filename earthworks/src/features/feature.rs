//! Each kind of feature, and its settings.

use super::roadbed::Roadbed;
use crate::{Datum, Route, Shape};
use alloc::boxed::Box;
use cuesta_noise_core::math::{max, min, smoothstep};
use cuesta_noise_core::{Error, NoiseFn};
use glam::DVec3;

/// One pad, road, stamp or hole, ready to join [`Features`](crate::Features).
///
/// Its weight is 1 inside its shape, and falls smoothly to 0 over its falloff. Beyond that it changes no bit.
#[derive(Debug)]
#[must_use]
pub struct Feature<'a, const D: usize> {
    pub(super) shape: Shape<D>,
    pub(super) falloff: f64,
    pub(super) kind: Kind<'a, D>,
    pub(super) material: Option<u8>,
    pub(super) clears: bool,
}

#[derive(Debug)]
pub(super) enum Kind<'a, const D: usize> {
    /// With no height until the ground has been surveyed.
    Pad(Option<f32>),
    Road(Roadbed<D>),
    Stamp(Box<dyn NoiseFn<D> + 'a>, StampMode),
    Hole,
}

impl<const D: usize> Feature<'_, D> {
    /// A place with no ground, such as a cave's mouth. It changes no height: see
    /// [`Features::fill_hole_distances`](crate::Features::fill_hole_distances). Its `falloff` is for its paint and its
    /// clearing.
    ///
    /// # Errors
    ///
    /// Unless `falloff` is from 0 to 1e6 metres.
    pub fn hole(shape: Shape<D>, falloff: f64) -> Result<Self, Error> {
        Self::new(shape, falloff, Kind::Hole)
    }

    /// Has it [paint](crate::Features::fill_paint) a material, which in a world is a biome's place in the list. A pad or a
    /// road paints its shape and leaves its banks. A stamp's or a hole's paint fades over its falloff.
    pub fn paint(self, material: u8) -> Self {
        Self { material: Some(material), ..self }
    }

    /// Whether it is [cleared](crate::Features::fill_clearing) of plants. By default all are but a stamp. A hole's own
    /// shape always is.
    pub fn clear(self, clears: bool) -> Self {
        Self { clears, ..self }
    }

    /// What it lies on.
    pub fn datum(&self) -> Datum<D> {
        self.shape.datum
    }

    pub(super) fn weight(&self, place: DVec3) -> f32 {
        match &self.kind {
            Kind::Road(roadbed) => roadbed.weight(place),
            _ => self.shape_weight(place, self.falloff),
        }
    }
}

impl<'a, const D: usize> Feature<'a, D> {
    /// The road that a route has planned.
    pub(crate) fn planned_road(route: &Route<D>) -> Self {
        let (roadbed, stations) = (Roadbed::of(route), route.stations().collect());
        let shape = Shape::along(route.datum, stations, route.width() / 2.0);
        let falloff = roadbed.falloff();
        Self { shape, falloff, kind: Kind::Road(roadbed), material: None, clears: true }
    }

    fn new(shape: Shape<D>, falloff: f64, kind: Kind<'a, D>) -> Result<Self, Error> {
        let clears = !matches!(kind, Kind::Stamp(..));
        Ok(Self { shape, falloff: check_falloff(falloff)?, kind, material: None, clears })
    }
}

fn check_falloff(metres: f64) -> Result<f64, Error> {
    Error::check("falloff", metres, 0.0..=1e6)
}

/// 1 up to a `distance` of 0, and 0 from `falloff` on.
pub(crate) fn fade(distance: f64, falloff: f64) -> f32 {
    if distance <= 0.0 { 1.0 } else { smoothstep((1.0 - distance / falloff) as f32) }
}

/// The settings of a pad: level ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct PadParams {
    height: Option<f32>,
    falloff: f64,
}

impl Default for PadParams {
    fn default() -> Self {
        Self { height: None, falloff: 20.0 }
    }
}

impl PadParams {
    /// The pad's height, within ±1e6 metres. By default it is the mean of the ground in its shape, as the features
    /// before it left that, so cut and fill balance.
    pub fn height(self, metres: f32) -> Self {
        Self { height: Some(metres), ..self }
    }

    /// The width of the banks round it: from 0 to 1e6 metres, and 20 by default.
    pub fn falloff(self, metres: f64) -> Self {
        Self { falloff: metres, ..self }
    }

    /// A pad that covers `shape`.
    ///
    /// # Errors
    ///
    /// If a setting is out of range.
    pub fn build<'a, const D: usize>(&self, shape: Shape<D>) -> Result<Feature<'a, D>, Error> {
        let height = self.height.map(|metres| Error::check("height", metres, -1e6..=1e6));
        Feature::new(shape, self.falloff, Kind::Pad(height.transpose()?))
    }
}

/// The settings of a road: a strip that is level from side to side, and is cut and filled to a grade.
///
/// Where it meets an earlier road or pad, it takes that one's height as far as its grade allows. The earlier road keeps
/// its own grade, and this one may be left with a step of about 25 cm at most.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct RoadParams {
    max_grade: f64,
    falloff: f64,
}

impl Default for RoadParams {
    fn default() -> Self {
        Self { max_grade: 0.15, falloff: 10.0 }
    }
}

impl RoadParams {
    /// The greatest rise for each metre along the road's middle: from 0.001 to 1, and 0.15 by default. As on a real
    /// road, the inside of a bend is steeper.
    pub fn max_grade(self, grade: f64) -> Self {
        Self { max_grade: grade, ..self }
    }

    /// The width of its cuttings and embankments: from 0 to 1e6 metres, and 10 by default.
    pub fn falloff(self, metres: f64) -> Self {
        Self { falloff: metres, ..self }
    }

    /// A road along `path`, which gives it its width.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the shape is not a path that is from 0.1 to 1,000 m wide and at most 1,000 km
    /// long.
    pub fn build<'a, const D: usize>(&self, path: Shape<D>) -> Result<Feature<'a, D>, Error> {
        let max_grade = Error::check("max_grade", self.max_grade, 0.001..=1.0)?;
        let roadbed = Roadbed::along(&path, max_grade, check_falloff(self.falloff)?)?;
        Feature::new(path, self.falloff, Kind::Road(roadbed))
    }
}

/// How a stamp's layer meets the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum StampMode {
    /// The layer is added to the ground.
    #[default]
    Add,
    /// The layer is the new ground.
    Replace,
    /// The higher of the two is kept.
    Max,
    /// The lower of the two is kept.
    Min,
}

impl StampMode {
    pub(super) fn combine(self, ground: f32, layer: f32) -> f32 {
        match self {
            Self::Add => ground + layer,
            Self::Replace => layer,
            Self::Max => max(ground, layer),
            Self::Min => min(ground, layer),
        }
    }
}

/// The settings of a stamp: any noise, blended into the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct StampParams {
    mode: StampMode,
    falloff: f64,
}

impl Default for StampParams {
    fn default() -> Self {
        Self { mode: StampMode::Add, falloff: 20.0 }
    }
}

impl StampParams {
    /// How the layer meets the ground. By default it is added.
    pub fn mode(self, mode: StampMode) -> Self {
        Self { mode, ..self }
    }

    /// How far beyond its shape the stamp fades: from 0 to 1e6 metres, and 20 by default.
    pub fn falloff(self, metres: f64) -> Self {
        Self { falloff: metres, ..self }
    }

    /// A stamp of `layer` over `shape`. The layer is read at the ground's own points and footprint.
    ///
    /// # Errors
    ///
    /// If a setting is out of range.
    pub fn build<'a, const D: usize>(
        &self,
        shape: Shape<D>,
        layer: impl NoiseFn<D> + 'a,
    ) -> Result<Feature<'a, D>, Error> {
        Feature::new(shape, self.falloff, Kind::Stamp(Box::new(layer), self.mode))
    }
}
