//! The fields that the stages of a world leave behind, for later stages and for its cover to read.

use crate::{Error, ErrorKind};
use serde::de::value::{self, StrDeserializer};
use serde::{Deserialize, Serialize};

/// One of those fields. The ground comes first in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Output {
    #[default]
    Ground,
    Flow,
    Wear,
    Deposit,
    Water,
    Strata,
    Rock,
    Scree,
    Gully,
    Slope,
    Curvature,
    Runoff,
    Precipitation,
    SummerRain,
    Temperature,
    Summer,
    Winter,
    Hole,
    Site,
    Road,
    /// The eastward part of the unit vector along which a river runs. A recipe cannot name it.
    #[serde(skip)]
    CurrentEast,
    /// Its southward part.
    #[serde(skip)]
    CurrentSouth,
    /// Metres a second.
    #[serde(skip)]
    CurrentSpeed,
}

impl Output {
    /// The metres over which slope and curvature are measured, unless their layer has a `distance`.
    pub(crate) const DISTANCE: f64 = 4.0;

    /// The one that a recipe calls `name`.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<value::Error>::new(name)).ok()
    }

    /// Its name in a recipe and on a patch, and what a recipe needs to have it.
    fn description(self) -> (&'static str, &'static str) {
        const EROSION: &str = "[rivers], or an agent such as `erode`";
        const AGENTS: &str = "an agent such as `erode`, `talus` or `droplets`";
        const OUTCROPS: &str =
            "a layer of kind `outcrops` in `terrain.finish`, and a reader after that";
        const WINDS: &str = "`climate.circulation` on a planet, or else `climate.wind`";
        const GROUND: &str = "`terrain.height`";
        match self {
            Self::Ground => ("ground", GROUND),
            Self::Flow => ("flow", EROSION),
            Self::Wear => ("wear", AGENTS),
            Self::Deposit => ("deposit", AGENTS),
            Self::Water => ("water", EROSION),
            Self::Strata => ("strata", "[mesas] or a `landscape` agent"),
            Self::Rock => ("rock", OUTCROPS),
            Self::Scree => ("scree", OUTCROPS),
            Self::Gully => {
                ("gully", "a layer of kind `gullies` in `terrain.finish`, and a reader after that")
            }
            Self::Slope => ("slope", GROUND),
            Self::Curvature => ("curvature", GROUND),
            Self::Runoff => ("runoff", WINDS),
            Self::Precipitation => ("precipitation", WINDS),
            Self::SummerRain => ("summer_rain", WINDS),
            Self::Temperature => ("temperature", WINDS),
            Self::Summer => ("summer", WINDS),
            Self::Winter => ("winter", WINDS),
            Self::Hole => ("hole", "a feature of kind `hole`"),
            Self::Site => ("site", "[sites], and a reader after them, such as `biomes.height`"),
            Self::Road => (
                "road",
                "[roads] or a feature of kind `road`, and a reader after them, such as `biomes.height`",
            ),
            Self::CurrentEast | Self::CurrentSouth | Self::CurrentSpeed => ("current", "[rivers]"),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.description().0
    }

    /// Whether it is measured from the ground around each point, and not made by a stage.
    pub(crate) fn is_derivative(self) -> bool {
        matches!(self, Self::Slope | Self::Curvature)
    }

    /// The error for a `key` that asks for this output in a recipe that does not make it.
    pub(crate) fn missing(self, key: &str) -> Error {
        let (name, makers) = self.description();
        let value = format_args!("`{name}`, which nothing here makes");
        Error::new(ErrorKind::Missing, key, value, makers)
    }
}
