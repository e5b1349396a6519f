//! What `--maps` can name.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Map {
    /// height.tif: float32 metres
    Height,
    /// preview.png: shaded relief in colour
    Preview,
    /// normal.png: red east, green north, blue up
    Normal,
    /// slope.png: black is level, white is vertical
    Slope,
    /// curvature.png: ridges light, hollows dark
    Curvature,
    /// moisture.png: black is 0, white is 1
    Moisture,
    /// temperature.png: blue at -35 °C, white at 0, red at 35
    Temperature,
    /// precipitation.png: black is none, white is 5,000 mm a year
    Precipitation,
    /// biome.png: the heaviest biome, in the colours that the manifest lists
    #[value(alias = "biomes")]
    Biome,
    /// colour.png: the ground's colours, unlit
    #[value(alias = "color")]
    Colour,
    /// vegetation.png: a pixel for each plant, on black
    Vegetation,
    /// flow.png: black on crests, white beside rivers and lakes
    Flow,
    /// wear.tif: float32 metres of rock worn away
    Wear,
    /// deposit.tif: float32 metres of sediment
    Deposit,
    /// water.tif: float32 metres of river or lake
    Water,
    /// road.png: white on roads, but for their bridges
    #[value(alias = "roads")]
    Road,
    /// hole.png: white where a feature leaves out the ground
    #[value(alias = "holes")]
    Hole,
}

impl Map {
    pub(crate) fn file_name(self) -> &'static str {
        match self {
            Self::Height => "height.tif",
            Self::Preview => "preview.png",
            Self::Normal => "normal.png",
            Self::Slope => "slope.png",
            Self::Curvature => "curvature.png",
            Self::Moisture => "moisture.png",
            Self::Temperature => "temperature.png",
            Self::Precipitation => "precipitation.png",
            Self::Biome => "biome.png",
            Self::Colour => "colour.png",
            Self::Vegetation => "vegetation.png",
            Self::Flow => "flow.png",
            Self::Wear => "wear.tif",
            Self::Deposit => "deposit.tif",
            Self::Water => "water.tif",
            Self::Road => "road.png",
            Self::Hole => "hole.png",
        }
    }

    /// The name of the world's output that it shows, if it shows one, and what in a recipe makes that.
    pub(crate) fn output(self) -> Option<(&'static str, &'static str)> {
        let maker = match self {
            Self::Flow | Self::Water => "an `erode` agent or [rivers]",
            Self::Wear | Self::Deposit => "an `erode`, `talus` or `droplets` agent",
            Self::Road => "[roads], or a feature of kind `road`,",
            Self::Hole => "a feature of kind `hole`",
            _ => return None,
        };
        Some((self.file_name().split('.').next()?, maker))
    }
}
