//! Cuts the plane of two factors into biomes: bands along the first, and cells along the second.
//!
//! A biome's weight is the share of a small window round the sample that its cells cover. Painting
//! the rows over each other instead would let hidden rows show through along the borders.

use crate::Factor;
use crate::border::{Border, RUN, any};
use alloc::vec::Vec;
use alloc::{format, vec};
use cuesta_noise_core::math::min;
use cuesta_noise_core::{Error, ErrorKind};

const MAX_ROWS: usize = 256;
pub(crate) const MAX_VALUE: f32 = 1e15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Row {
    pub(crate) biome: usize,
    /// The height and moisture from which it applies.
    pub(crate) start: [f32; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    pub(crate) axes: [Factor; 2],
    pub(crate) bands: Vec<Band>,
}

/// The first band, and the first cell of each, also take all that is lower.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Band {
    pub(crate) start: f32,
    pub(crate) cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cell {
    pub(crate) biome: usize,
    /// It starts at this, plus `tilt` times the first factor.
    pub(crate) start: f32,
    pub(crate) tilt: f32,
}

impl Table {
    /// The table in which the last row reached wins, for heights in `range`.
    pub(crate) fn of_rows(rows: &[Row], range: [f32; 2]) -> Result<Self, Error> {
        check_order(rows)?;
        (0..rows.len()).try_for_each(|index| check_reached(rows, index, range))?;
        let lowest = |biome| Cell { biome, start: f32::MIN, tilt: 0.0 };
        let (mut bands, mut cells) = (Vec::new(), vec![lowest(rows[0].biome)]);
        for band in rows.chunk_by(|a, b| a.start[0] == b.start[0]) {
            for &Row { biome, start: [_, start] } in band {
                // Moisture is never below 0, so a row that starts there has no border to blend.
                cells.retain(|cell| start > 0.0 && cell.start < start);
                match cells.last() {
                    None => cells.push(lowest(biome)),
                    Some(last) if last.biome != biome => {
                        cells.push(Cell { biome, start, tilt: 0.0 })
                    }
                    Some(_) => {}
                }
            }
            bands.push(Band { start: band[0].start[0], cells: cells.clone() });
        }
        Ok(Self { axes: [Factor::Height, Factor::Moisture], bands })
    }

    pub(crate) fn biomes(&self) -> impl Iterator<Item = usize> {
        self.bands.iter().flat_map(|band| &band.cells).map(|cell| cell.biome)
    }

    /// Adds the weights of one run. That of biome `b` starts at `b * stride` in `weights`.
    ///
    /// A band's share is what has passed its own border less what has passed the next one's. Its
    /// cells divide that share in the same way, so the weights sum to 1.
    #[inline(always)]
    pub(crate) fn weigh(
        &self,
        [first, second]: [&[f32]; 2],
        borders: [Border; 2],
        weights: &mut [f32],
        stride: usize,
    ) {
        let len = first.len();
        let (mut reached, mut in_band, mut unassigned) = ([1.0; RUN], [0.0; RUN], [0.0; RUN]);
        let (reached, in_band, unassigned) =
            (&mut reached[..len], &mut in_band[..len], &mut unassigned[..len]);
        let second = &second[..len];
        for (index, band) in self.bands.iter().enumerate() {
            match self.bands.get(index + 1) {
                Some(next) => {
                    for i in 0..len {
                        let beyond = min(borders[0].far_share(first[i] - next.start), reached[i]);
                        (in_band[i], reached[i]) = (reached[i] - beyond, beyond);
                    }
                }
                None => in_band.copy_from_slice(reached),
            }
            if !any(in_band) {
                continue;
            }
            unassigned.copy_from_slice(in_band);
            for (index, cell) in band.cells.iter().enumerate() {
                let weights = &mut weights[cell.biome * stride..][..len];
                let Some(next) = band.cells.get(index + 1) else {
                    (0..len).for_each(|i| weights[i] += unassigned[i]);
                    break;
                };
                for i in 0..len {
                    let border = if next.tilt == 0.0 {
                        next.start
                    } else {
                        next.start + next.tilt * first[i]
                    };
                    let beyond =
                        min(borders[1].far_share(second[i] - border) * in_band[i], unassigned[i]);
                    weights[i] += unassigned[i] - beyond;
                    unassigned[i] = beyond;
                }
            }
        }
    }
}

fn check_order(rows: &[Row]) -> Result<(), Error> {
    if !(1..=MAX_ROWS).contains(&rows.len()) {
        let kind = if rows.is_empty() { ErrorKind::Missing } else { ErrorKind::Limit };
        let allowed = format_args!("1 to {MAX_ROWS} rows");
        return Err(Error::new(kind, "rows", format_args!("{} long", rows.len()), allowed));
    }
    for (index, row) in rows.iter().enumerate() {
        let name = format!("rows.{index}");
        Error::check(&format!("{name}.height"), row.start[0], -MAX_VALUE..=MAX_VALUE)?;
        Error::check(&format!("{name}.moisture"), row.start[1], 0.0..=MAX_VALUE)?;
        if let Some(before) = rows[..index].last().filter(|before| row.start < before.start) {
            let allowed = format_args!(
                "rows in order of height and then moisture, but it is out of order: it starts at {}, and rows.{} at {}",
                describe(row.start),
                index - 1,
                describe(before.start),
            );
            return Err(Error::invalid(&name, "too late in the table", allowed));
        }
    }
    Ok(())
}

/// Checks that a row wins somewhere. Later rows only cover higher or wetter ground, so it is enough
/// to test the row's lowest and driest corner.
fn check_reached(rows: &[Row], index: usize, [lowest, highest]: [f32; 2]) -> Result<(), Error> {
    let [height, moisture] = rows[index].start;
    let corner =
        [if height > lowest { height } else { lowest }, if index > 0 { moisture } else { 0.0 }];
    let reaches = |row: &Row| row.start[0] <= corner[0] && row.start[1] <= corner[1];
    let cause = if height > highest {
        format!("no height is above {highest}")
    } else if moisture > 1.0 {
        "no moisture is above 1".into()
    } else if let Some(later) = rows[index + 1..].iter().position(reaches) {
        format!("rows.{} takes all of its ground from {}", index + 1 + later, describe(corner))
    } else {
        return Ok(());
    };
    let allowed = format_args!("a row that wins somewhere, but it is never reached: {cause}");
    Err(Error::invalid(&format!("rows.{index}"), "of no effect", allowed))
}

fn describe([height, moisture]: [f32; 2]) -> impl core::fmt::Display {
    format!("height {height} and moisture {moisture}")
}
