//! Each landform as one call on a slice of heights.

use crate::{GulliesParams, Hillside, OutcropsParams};
use cuesta_heightfield::{Grid, GridMut, GridRef, Heightmap, Region};
use cuesta_noise_core::{Error, Seed};

/// Cuts branching gullies into the slopes of a map.
///
/// `heights` holds `size[1]` rows of `size[0]` samples, in metres, `spacing` metres apart from the world's
/// origin. Gullies that are too fine for the spacing are left out. For a mask, water or the map of the gullies,
/// build [`Gullies`](crate::Gullies) over a [`Heightmap`], which gives the same bits at a footprint of `spacing`.
///
/// ```
/// use cuesta_landform::{GulliesParams, add_gullies, noise::Seed};
///
/// let ramp: Vec<f32> = (0..64 * 64).map(|index| (index / 64) as f32 * 2.0).collect();
/// let mut heights = ramp.clone();
/// add_gullies(&mut heights, [64, 64], 4.0, &GulliesParams::default(), Seed::new(7))?;
/// assert_ne!(heights, ramp);
/// # Ok::<(), cuesta_landform::Error>(())
/// ```
///
/// # Errors
///
/// If the slice does not fit the size, the spacing or a setting is out of range, a height is not finite, or there
/// is not the memory for a copy. The heights are then left as they were.
pub fn add_gullies(
    heights: &mut [f32],
    size: [usize; 2],
    spacing: f64,
    params: &GulliesParams,
    seed: Seed,
) -> Result<(), Error> {
    let (region, hillside) = hillside(heights, size, spacing)?;
    region.fill(&params.build(seed, hillside)?, spacing, GridMut::new(heights, size)?);
    Ok(())
}

/// Gives the steep ground of a map its cliffs, ribs and ledges, with scree below them. The [crate's page](crate)
/// has an example.
///
/// The arguments are as for [`add_gullies`]. For the maps of rock and scree, build
/// [`Outcrops`](crate::Outcrops).
///
/// # Errors
///
/// As for [`add_gullies`].
pub fn add_outcrops(
    heights: &mut [f32],
    size: [usize; 2],
    spacing: f64,
    params: &OutcropsParams,
    seed: Seed,
) -> Result<(), Error> {
    let (region, hillside) = hillside(heights, size, spacing)?;
    region.fill(&params.build(seed, hillside)?, spacing, GridMut::new(heights, size)?);
    Ok(())
}

/// A copy of the map, since its samples are read again after they have been replaced.
fn hillside(
    heights: &[f32],
    size: [usize; 2],
    spacing: f64,
) -> Result<(Region, Hillside<'static, 2>), Error> {
    let (region, rows) = (Region::new([0, 0], size, spacing)?, GridRef::new(heights, size)?);
    let mut copy = Grid::filled(size, 0.0)?;
    copy.rows_mut().zip(rows.rows()).for_each(|(copy, row)| copy.copy_from_slice(row));
    Ok((region, Hillside::new(Heightmap::new(region, copy)?)))
}
