//! A baked region's heights, and how to draw a picture of them on all threads.

use cuesta::heightfield::{Context, Grid, GridMut, GridRef};
use cuesta::{Error, World};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Rows that a thread draws at a time.
const BAND: usize = 32;

/// The heights of a world's region, with a margin of one sample.
pub(crate) struct Ground<'a> {
    pub(crate) world: &'a World,
    pub(crate) padded: GridRef<'a>,
}

/// A run of whole rows of the region.
pub(crate) struct Band<'a> {
    pub(crate) first_row: usize,
    pub(crate) size: [usize; 2],
    padded: GridRef<'a>,
    spacing: [f64; 2],
}

pub(crate) type Derive<T> = fn(GridRef<'_>, [f64; 2], GridMut<'_, T>) -> Result<(), Error>;

impl Band<'_> {
    /// One of `heightfield`'s derived maps, for these rows.
    pub(crate) fn derive<T: Clone + Default>(&self, derive: Derive<T>) -> Result<Vec<T>, Error> {
        let mut out = Grid::filled(self.size, T::default())?;
        derive(self.padded, self.spacing, out.view_mut())?;
        Ok(out.into_inner())
    }
}

impl Ground<'_> {
    pub(crate) fn heights(&self) -> Result<GridRef<'_>, Error> {
        self.padded.window([1, 1], self.world.region().size())
    }

    /// A picture with a pixel for each sample, drawn a band at a time on all threads.
    pub(crate) fn draw(
        &self,
        cx: &Context<'_>,
        paint: impl Fn(&Band<'_>) -> Result<Vec<[f32; 3]>, Error> + Sync,
    ) -> Result<Grid<[u8; 3]>, Error> {
        let ([width, height], spacing) =
            (self.world.region().size(), self.world.region().spacing());
        let (mut picture, done) = (Grid::filled([width, height], [0; 3])?, AtomicUsize::new(0));
        let bands: Vec<_> = picture.view_mut().bands(BAND).collect();
        bands.into_par_iter().enumerate().try_for_each(|(index, mut pixels)| {
            let (first_row, size) = (index * BAND, pixels.size());
            let padded = self.padded.window([0, first_row], size.map(|side| side + 2))?;
            let colours = paint(&Band { first_row, size, padded, spacing })?;
            for (pixel, colour) in pixels.rows_mut().flatten().zip(colours) {
                *pixel = colour.map(|share| (share * 255.0 + 0.5) as u8);
            }
            cx.report((done.fetch_add(size[1], Ordering::Relaxed) + size[1]) as f32 / height as f32)
        })?;
        Ok(picture)
    }
}
