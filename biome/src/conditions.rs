//! What is known about each sample.

use cuesta_noise_core::{Error, ErrorKind};

pub(crate) const FACTORS: usize = 14;

/// Something that decides where a biome lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Factor {
    /// In any unit: metres, or from 0 to 1.
    Height,
    /// From 0 to 1.
    Moisture,
    /// Radians from level.
    Slope,
    /// The yearly mean, in degrees Celsius.
    Temperature,
    /// Millimetres a year.
    Precipitation,
    /// How wet the flow of water makes the ground, from 0 to 1.
    Flow,
    /// Metres of rock that have been worn away.
    Wear,
    /// Metres of sediment.
    Deposit,
    /// The depth of a river or lake, in metres.
    Water,
    /// How much of the ground is bare rock, from 0 to 1.
    Rock,
    /// How much of it is loose stone, from 0 to 1.
    Scree,
    /// The warmest month's mean, in degrees Celsius.
    Summer,
    /// The coldest month's mean, in degrees Celsius.
    Winter,
    /// The share of the precipitation that falls in the warmer half of the year, from 0 to 1.
    SummerRain,
}

impl Factor {
    /// Every factor.
    pub const ALL: &'static [Self] = &[
        Self::Height,
        Self::Moisture,
        Self::Slope,
        Self::Temperature,
        Self::Precipitation,
        Self::Flow,
        Self::Wear,
        Self::Deposit,
        Self::Water,
        Self::Rock,
        Self::Scree,
        Self::Summer,
        Self::Winter,
        Self::SummerRain,
    ];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        [
            "height",
            "moisture",
            "slope",
            "temperature",
            "precipitation",
            "flow",
            "wear",
            "deposit",
            "water",
            "rock",
            "scree",
            "summer",
            "winter",
            "summer_rain",
        ][self as usize]
    }
}

/// A slice of values for each [`Factor`] that a [`Classifier`](crate::Classifier) uses, all of one
/// length. See the [crate's example](crate).
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Conditions<'a> {
    values: [Option<&'a [f32]>; FACTORS],
    pub(crate) noise: Option<&'a [f32]>,
}

impl<'a> Conditions<'a> {
    /// Nothing known yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the values of `factor`. NaN counts as lower than any border.
    pub fn with(mut self, factor: Factor, values: &'a [f32]) -> Self {
        self.values[factor as usize] = Some(values);
        self
    }

    /// Gives the noise, from about -1 to 1, that [roughens](crate::ClassifierParams::roughness) borders.
    pub fn with_noise(self, noise: &'a [f32]) -> Self {
        Self { noise: Some(noise), ..self }
    }

    /// The values of `factor`, or none if they were not given.
    pub(crate) fn of(&self, factor: Factor) -> &'a [f32] {
        self.values[factor as usize].unwrap_or_default()
    }

    /// Checks that `factor` was given.
    pub(crate) fn require(&self, factor: Factor) -> Result<&'a [f32], Error> {
        self.values[factor as usize].ok_or_else(|| {
            Error::new(
                ErrorKind::Missing,
                factor.name(),
                "not given",
                "values, since a border uses them",
            )
        })
    }

    /// Checks that every slice has `len` values.
    pub(crate) fn check_len(&self, len: usize) -> Result<(), Error> {
        let named = Factor::ALL.iter().map(|factor| factor.name()).zip(self.values);
        for (name, values) in named.chain([("noise", self.noise)]) {
            if let Some(other) = values.map(<[f32]>::len).filter(|&other| other != len) {
                let allowed = format_args!("{len} values, like the other factors");
                return Err(Error::invalid(name, format_args!("{other} long"), allowed));
            }
        }
        Ok(())
    }
}
