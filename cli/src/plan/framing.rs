//! Chooses the samples to bake: the recipe's region, or what an engine can take of the same ground.

use super::engines::engine::Engine;
use super::engines::engine_for;
use super::flags::Flags;
use super::sample_grid::SampleGrid;
use super::sizes::{Sizes, format_size};
use crate::min_max::max;
use cuesta::Recipe;
use cuesta::heightfield::Region;
use miette::{IntoDiagnostic, Result, bail};
use serde::Deserialize;

/// How a bake's grid follows from its world's region.
pub(crate) struct Framing {
    engine: Option<(&'static dyn Engine, Sizes)>,
    is_tiled: bool,
    pub(crate) is_planet: bool,
    /// The metres that a bounded map covers.
    extent: Option<[f64; 2]>,
    /// The ground ends: it is a bounded map or a heightmap.
    is_finite: bool,
    /// The recipe was made for a heightmap, and lays it on a plane.
    is_heightmap: bool,
    /// Neither origin nor spacing is given, so the bake is of all the ground.
    is_whole: bool,
}

impl Framing {
    pub(crate) fn new(recipe: &Recipe, flags: &Flags) -> Result<Self> {
        let keys = serde_json::to_value(recipe).into_diagnostic()?;
        let is_planet = !keys["planet"].is_null();
        let engine = match flags.target.and_then(engine_for) {
            Some(engine) if is_planet => bail!(
                help = "--for gltf writes a planet",
                "{} takes flat terrain, and this recipe has a [planet]",
                engine.rules().name
            ),
            Some(engine) => Some((engine, Sizes::new(engine, flags.tile)?)),
            None => None,
        };
        let extent = Option::deserialize(&keys["map"]["extent"]).into_diagnostic()?;
        Ok(Self {
            engine,
            is_tiled: flags.tile.is_some(),
            is_planet,
            extent,
            is_finite: !is_planet && (extent.is_some() || !recipe.inputs().is_empty()),
            is_heightmap: !is_planet && flags.heightmap_range.is_some(),
            is_whole: keys["region"]["origin"].is_null() && keys["region"]["spacing"].is_null(),
        })
    }

    /// Whether `--size` can be the recipe's `region.size`. It cannot if it is more than a region
    /// holds, or if it would cut short a heightmap, or the ground that an engine's terrain is to span.
    pub(crate) fn suits_recipe(&self, size: [usize; 2]) -> Result<bool> {
        let is_too_large = !size.contains(&0) && Region::new([0, 0], size, 1.0).is_err();
        let mut would_crop = self.is_heightmap && self.is_whole && !size.contains(&0);
        if let Some((_, sizes)) = &self.engine {
            sizes.check(size)?;
            let is_divided = self.extent.is_some_and(|[x, z]| x == z && size[0] == size[1]);
            would_crop = self.is_finite && self.is_whole && !is_divided;
        }
        Ok(!(would_crop || is_too_large && self.is_tiled && !self.is_planet))
    }

    /// `size` is any that did not suit the recipe.
    pub(crate) fn grid(&self, region: Region, size: Option<[usize; 2]>) -> Result<SampleGrid> {
        let (own, square_cells) = (SampleGrid::from(region), self.needs_square_cells());
        let is_resampled = self.is_finite && self.is_whole && !own.size.contains(&1);
        let size = match (&self.engine, size) {
            (Some((_, sizes)), Some(size)) => sizes.check(size).map(|()| size)?,
            (Some((_, sizes)), None) => sizes.pick(if is_resampled && square_cells {
                own.size_in_squares()
            } else {
                own.size
            }),
            (None, size) => size.unwrap_or(own.size),
        };
        let mut grid = SampleGrid { size, ..own };
        if is_resampled {
            let spanning = [0, 1].map(|a| match size[a] == own.size[a] {
                true => own.spacing[a],
                false => own.extent()[a] / size[a].saturating_sub(1).max(1) as f64,
            });
            grid.spacing = if square_cells { [max(spanning[0], spanning[1]); 2] } else { spanning };
            self.check_spacing(own, grid)?;
        }
        Ok(grid)
    }

    /// Refuses a spanning `grid` whose spacing the engine cannot take, if another size would do.
    fn check_spacing(&self, ground: SampleGrid, grid: SampleGrid) -> Result<()> {
        let Some((engine, sizes)) = &self.engine else { return Ok(()) };
        let (allowed, spacing) = (engine.spacings(), max(grid.spacing[0], grid.spacing[1]));
        let [east, south] = ground.extent();
        let (which, size) = if spacing > *allowed.end() {
            ("smallest", sizes.at_least([east, south].map(|it| it / allowed.end() + 1.0)))
        } else if spacing < *allowed.start() {
            ("largest", sizes.at_most(max(east, south) / allowed.start() + 1.0))
        } else {
            return Ok(());
        };
        let Some(size) = size else { return Ok(()) };
        bail!(
            help = format!("the {which} that spans the map is --size {}", format_size(size)),
            "at this size the spacing is {} m; {} needs from {} to {} m",
            spacing as f32,
            engine.rules().name,
            allowed.start(),
            allowed.end()
        )
    }

    /// Whether an engine's sizes may have changed how much of a finite ground is covered.
    pub(crate) fn is_fitted_to_engine(&self) -> bool {
        self.is_finite && self.engine.is_some()
    }

    /// Whether the bake is likely meant to cover an input, and is not a window chosen on a world.
    pub(crate) fn should_cover_input(&self) -> bool {
        self.is_heightmap || self.is_whole && self.extent.is_none() && !self.is_planet
    }

    fn needs_square_cells(&self) -> bool {
        self.engine.as_ref().is_some_and(|(engine, _)| engine.rules().square_cells)
    }
}

/// The `--origin` that `--centre` stands for. Samples stay on the lattice, so it may be half of one out.
pub(crate) fn origin_for(
    recipe: &Recipe,
    centre: [f64; 2],
    size: [u64; 2],
    spacing: [f64; 2],
) -> Result<[i64; 2]> {
    let keys = serde_json::to_value(recipe).into_diagnostic()?;
    let metres = match (keys["planet"]["radius"].as_f64(), centre) {
        (None, _) => centre,
        (Some(radius), [latitude @ -90.0..=90.0, longitude @ -360.0..=360.0]) => {
            [longitude, -latitude].map(|degrees| radius * degrees.to_radians())
        }
        (Some(_), [first, second]) => bail!(
            "--centre is {first},{second}; on a planet, expected a latitude within ±90 and a longitude within ±360"
        ),
    };
    Ok([0, 1].map(|a| (metres[a] / spacing[a] - (size[a] as f64 - 1.0) / 2.0).round() as i64))
}
