//! The built-in recipes.

use super::draft::Draft;
use crate::Error;
use crate::spec::unknown;

/// A built-in recipe, as commented TOML.
///
/// ```
/// let highlands = cuesta::Preset::named("highlands")?;
/// let recipe = highlands.draft().set("seed", "42")?.build()?;
/// # Ok::<(), cuesta::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    name: &'static str,
    summary: &'static str,
    text: &'static str,
}

macro_rules! presets {
    ($($name:literal: $summary:literal,)*) => {
        &[$(Preset { name: $name, summary: $summary, text: include_str!(concat!("../../presets/", $name, ".toml")) }),*]
    };
}

const PRESETS: &[Preset] = presets! {
    "island": "An eroded island, with rivers that reach the sea, lakes and forests",
    "continent": "Endless land with plateaus, ranges, lakes that overflow, deltas, cliffs and rock",
    "frontier": "The continent, with villages joined by roads that wind, fork and bridge its rivers",
    "canyon": "A river cut down through the level beds of a desert plateau",
    "alps": "A range of crags and scree, over wooded valleys and a lake that drains",
    "rivers": "An endless eroded world, whose rivers join and run to the sea",
    "highlands": "Endless mountain ranges, moors and lochs, from noise alone",
    "forest": "Endless biomes, from desert to snow, with oaks, palms, poplars and firs",
    "meadow": "Rolling pasture with grass, flowers, bushes and trees, chosen by weight",
    "lakes": "Blue-green mountains, stony lowlands, algae and moving water",
    "mesas": "Endless desert with mesas, buttes and spires in banded rock",
    "mesagen": "Three mesas on a bounded map, heaped up and weathered by agents",
    "earth": "A planet with plates: continents, ranges, plateaus, rifts, trenches and island arcs",
    "moon": "Cratered highlands and dark plains of lava, with rays, terraces and central peaks",
    "asteroid": "A small, lumpy body with craters and boulders",
    "planet": "A world the size of Earth, with continents, ranges, climates and ice",
};

impl Preset {
    /// Every preset.
    pub fn all() -> &'static [Self] {
        PRESETS
    }

    /// The preset called `name`, in any letter case.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn named(name: &str) -> Result<Self, Error> {
        let found = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| unknown("preset", name, PRESETS.iter().map(Self::name)))
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One line on what it shows.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// Its TOML.
    pub fn text(&self) -> &'static str {
        self.text
    }

    /// Its TOML, parsed and ready to change or build.
    pub fn draft(&self) -> Draft {
        Draft::from_toml(self.name, self.text).expect("the tests parse every preset")
    }
}
