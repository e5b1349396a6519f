//! A file's numbers as it stores them, and the steps from those to metres.

use crate::channels::{Selection, ignored_alpha};
use crate::error::{ambiguous, invalid, quoted};
use crate::location::Footprint;
use crate::no_data::{Extremes, Markers};
use crate::placement::{Placement, key};
use crate::units::{self, Unit};
use crate::{ByteOrder, CellUnit, Doubt, Elevation, Format, ReadOptions, Sample, Setting, spikes};
use cuesta_heightfield::Grid;
use std::io;
use std::ops::{Range, RangeInclusive};

const MAX_SIDE: u64 = 32_769;
/// Floats from 0 to 1 overshoot a little when they are filtered. Metres overshoot by far more.
const ROUGHLY_NORMALISED: RangeInclusive<f64> = -1.0..=2.0;

/// What every decoder gives.
pub(crate) struct Raster {
    pub(crate) size: [usize; 2],
    pub(crate) sample: Sample,
    pub(crate) order: ByteOrder,
    /// Pixel by pixel, a sample for each channel.
    pub(crate) bytes: Vec<u8>,
    /// Their names. `A` is alpha.
    pub(crate) channels: Vec<String>,
    pub(crate) no_data: Option<f64>,
    /// For each pixel, whether a mask hides it. Empty if there is no mask.
    pub(crate) masked: Vec<bool>,
    /// Why the file's mask or no-data value cannot be used.
    pub(crate) unread_marks: Option<String>,
    pub(crate) scale: Option<f64>,
    pub(crate) offset: Option<f64>,
    pub(crate) unit_name: Option<String>,
    pub(crate) placement: Placement,
    /// Only a sidecar gives its place, which is no sign that its numbers are metres.
    pub(crate) is_placed_from_beside: bool,
    pub(crate) omissions: Vec<String>,
    pub(crate) warnings: Vec<Doubt>,
}

/// Refuses a size that no file may have, before anything is allocated for it.
pub(crate) fn checked_size([width, height]: [u64; 2]) -> io::Result<[usize; 2]> {
    if (1..=MAX_SIDE * MAX_SIDE).contains(&width.saturating_mul(height)) {
        return Ok([width as usize, height as usize]);
    }
    Err(invalid(format!(
        "it claims {width} x {height} samples; expected at least one, and at most {MAX_SIDE} x {MAX_SIDE} in all"
    )))
}

/// The error for a header that promises more than its file could hold.
pub(crate) fn overstated([width, height]: [usize; 2], length: u64) -> io::Error {
    invalid(format!(
        "it claims {width} x {height} samples, too many for its {length} bytes; it is damaged or ends early"
    ))
}

impl Raster {
    /// One channel, with nothing else known.
    pub(crate) fn new(size: [usize; 2], sample: Sample, order: ByteOrder, bytes: Vec<u8>) -> Self {
        Self {
            size,
            sample,
            order,
            bytes,
            channels: vec!["Y".into()],
            no_data: None,
            masked: Vec::new(),
            unread_marks: None,
            scale: None,
            offset: None,
            unit_name: None,
            placement: Placement::default(),
            is_placed_from_beside: false,
            omissions: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub(crate) fn pixels(&self) -> Range<usize> {
        0..self.size[0] * self.size[1]
    }

    #[inline]
    pub(crate) fn get(&self, pixel: usize, channel: usize) -> f64 {
        self.sample.get(&self.bytes, pixel * self.channels.len() + channel, self.order)
    }

    /// Takes the no-data value that the file states, or notes that it is no number.
    pub(crate) fn mark_no_data(&mut self, stated: Option<io::Result<f64>>) {
        match stated {
            Some(Ok(value)) => self.no_data = Some(value),
            Some(Err(cause)) => self.unread_marks = Some(cause.to_string()),
            None => {}
        }
    }

    pub(crate) fn into_elevation(
        mut self,
        format: Format,
        options: &ReadOptions,
    ) -> io::Result<Elevation> {
        self.placement.check_upright()?;
        let crs_unit = self.placement.crs().height_unit;
        self.settle_cell_unit(format, options)?;
        let stated_unit = self.height_unit(crs_unit, options);
        let has_scale = stated_unit.is_some() || self.scale.or(self.offset).is_some();
        let unit = stated_unit.unwrap_or(1.0);
        let [scale, offset] = self.to_metres(unit, options)?;
        let (mut heights, extremes) = self.heights([scale, offset], options)?;
        self.warnings.extend(ignored_alpha(&self, options));

        let is_picture = self.placement.is_empty() || self.is_placed_from_beside;
        let is_bare = !has_scale && is_picture && options.encoding.is_none();
        let white = self.sample.white().filter(|_| is_bare || options.range.is_some());
        let suspect = extremes.undeclared_marker(white.is_some());
        let suspect = suspect.filter(|_| !options.ignores_marks());
        if options.range.is_some() {
            self.check_normalised(extremes.range(), suspect)?;
        } else if is_bare && options.scale.is_none() {
            self.warnings.extend(self.lack_of_scale(extremes.range()));
        }
        let in_metres = |stored: f64| (stored * scale + offset) as f32;
        let [low, high] = extremes.range().map(in_metres);
        let bounds = if scale < 0.0 { [high, low] } else { [low, high] };
        let ground = self.despike(&mut heights, bounds, suspect.is_some(), options)?;
        let suspect = suspect.filter(|&it| (ground[0]..=ground[1]).contains(&in_metres(it)));
        if let Some(metres) = options.fill_height {
            heights
                .rows_mut()
                .flatten()
                .filter(|it| it.is_nan())
                .for_each(|it| *it = metres as f32);
        }
        let is_scaled = options.scale.is_some() || options.range.is_some();
        // Depths are written as depths only under tags that say so.
        let is_kept = !self.placement.is_empty() && self.placement.crs().height_unit == stated_unit;
        let written_unit = if is_kept { unit } else { unit.abs() };
        Ok(Elevation {
            heights: self.north_up(heights, options)?,
            spacing: self.spacing(options)?,
            level_range: white.map(|white| [offset, white * scale + offset]),
            suspected_no_data: suspect,
            format,
            unit: (stated_unit.is_some() || is_scaled).then_some(written_unit),
            placement: Some(self.placement).filter(|placement| !placement.is_empty()),
            omissions: self.omissions,
            warnings: self.warnings,
        })
    }

    /// Puts the unit that was given, or else one that can be guessed, into the placement.
    fn settle_cell_unit(&mut self, format: Format, options: &ReadOptions) -> io::Result<()> {
        let has_cells = self.is_placed_from_beside
            || matches!(format, Format::Ascii | Format::Bil | Format::Tiff | Format::Xyz);
        if options.cell_unit.is_some() && !has_cells {
            return Err(invalid(
                "a cell unit is only for TIFFs, ASCII grids, BIL, XYZ and files that a sidecar places",
            ));
        }
        let Some(unit) = options.cell_unit.or_else(|| self.guess_cell_unit()).map(CellUnit::unit)
        else {
            return Ok(());
        };
        self.placement = match std::mem::take(&mut self.placement) {
            placement if placement.crs().unit == Some(unit) => placement,
            placement if placement.allows(unit) => placement.with_unit(unit),
            placement => {
                self.omissions.push("its coordinate system, which is in another unit".into());
                placement.without_crs().with_unit(unit)
            }
        };
        Ok(())
    }

    fn guess_cell_unit(&mut self) -> Option<CellUnit> {
        let transform = self.placement.transform().filter(|_| !self.placement.has_crs())?;
        let unit = transform.guess_unit(self.size)?;
        if unit == CellUnit::Degrees {
            let cause = format!(
                "it has no .prj or other coordinate system, so its cells of {} are taken as degrees of WGS 84",
                transform.step[0].abs()
            );
            self.warnings.push(Doubt::new(Setting::CellUnit, cause));
        }
        Some(unit)
    }

    /// The metres up in the unit that the file states, by its coordinate system or by name.
    fn height_unit(&mut self, by_crs: Option<f64>, options: &ReadOptions) -> Option<f64> {
        let name = self.unit_name.as_deref().filter(|name| !name.trim().is_empty());
        let unit = by_crs.or(name.and_then(units::length_by_name));
        let code =
            [key::VERTICAL_UNITS, key::VERTICAL_CRS].iter().find_map(|&it| self.placement.code(it));
        let cause = match (name, code, self.placement.crs().unit) {
            _ if unit.or(options.scale).is_some() || options.range.is_some() => return unit,
            (Some(name), ..) => format!("its unit of height, {}, is not known", quoted(name)),
            (_, Some(code), _) => format!("its heights are in EPSG {code}, which is not known"),
            (.., Some(Unit::Length(0.3..0.31))) => {
                "its map is in feet, but its heights have no unit".into()
            }
            _ => return None,
        };
        self.warnings.push(Doubt::new(Setting::Scale, cause + ", so they are taken as metres"));
        None
    }

    /// Removes spikes or warns of them, and gives the range of the heights that stay within `bounds`.
    /// A suspected no-data value has a warning of its own, and the answer to it holds here too.
    fn despike(
        &mut self,
        heights: &mut Grid,
        bounds: [f32; 2],
        has_suspect: bool,
        options: &ReadOptions,
    ) -> io::Result<[f32; 2]> {
        if !options.despike.unwrap_or(!has_suspect && !options.ignores_marks()) {
            return Ok(bounds);
        }
        let ground @ [low, high] = spikes::ground_range(heights.view(), bounds);
        if ground == bounds {
            return Ok(bounds);
        } else if options.despike.is_some() {
            return spikes::remove(heights, ground).map(|()| ground);
        }
        let count = heights.rows().flatten().filter(|&&it| it < low || it > high).count();
        let farthest = if bounds[1] - high > low - bounds[0] { bounds[1] } else { bounds[0] };
        let cause = format!(
            "it has spikes: {count} of its samples reach as far as {farthest} m, and the rest lie from {low} to {high} m"
        );
        self.warnings.push(Doubt::new(Setting::Despike, cause));
        Ok(bounds)
    }

    /// The factor and the term that turn a stored number into metres.
    fn to_metres(&self, unit: f64, options: &ReadOptions) -> io::Result<[f64; 2]> {
        let own = [self.scale.unwrap_or(1.0), self.offset.unwrap_or(0.0)];
        let line = match (options.range, self.sample.white()) {
            (Some([low, high]), Some(white)) => [(high - low) / white, low],
            (Some([low, high]), None) if self.sample.is_float() => [high - low, low],
            (Some(_), None) => {
                let sample = self.sample;
                return Err(invalid(format!("a range is for u8, u16 or floats, not {sample}")));
            }
            (None, _) if own[0].is_normal() && own[1].is_finite() => own.map(|it| it * unit),
            (None, _) => {
                return Err(invalid(format!("its scale and offset are {own:?}; expected numbers")));
            }
        };
        Ok(line.map(|number| number * options.scale.unwrap_or(1.0)))
    }

    /// The heights in the file's order, and the extremes of the numbers that they came from.
    fn heights(&self, line: [f64; 2], options: &ReadOptions) -> io::Result<(Grid, Extremes)> {
        let selection = Selection::new(self, options)?;
        let (markers, mut extremes) = (Markers::new(self, &selection, options)?, Extremes::new());
        let masked = if options.ignores_marks() { &[] } else { &self.masked[..] };
        let mut heights = Grid::filled(self.size, f32::NAN).map_err(io::Error::other)?;
        for (pixel, height) in heights.rows_mut().flatten().enumerate() {
            let value = selection.value(pixel);
            if markers.includes(value) || masked.get(pixel) == Some(&true) {
                continue;
            }
            extremes.include(value);
            // Adding zero would lose the sign of -0.
            *height = if line == [1.0, 0.0] { value } else { value * line[0] + line[1] } as f32;
            if !height.is_finite() {
                let (column, row) = (pixel % self.size[0], pixel / self.size[0]);
                let cause = format!("{value} at column {column}, row {row} gives no finite height");
                return Err(ambiguous(Setting::NoData, cause));
            }
        }
        Ok((heights, extremes))
    }

    fn check_normalised(&self, [low, high]: [f64; 2], suspect: Option<f64>) -> io::Result<()> {
        let is_beyond = low < *ROUGHLY_NORMALISED.start() || high > *ROUGHLY_NORMALISED.end();
        if self.sample.is_float() && is_beyond {
            if let Some(value) = suspect {
                let cause = format!(
                    "a range is for numbers from 0 to 1, and its {value} looks like no-data"
                );
                return Err(ambiguous(Setting::NoData, cause));
            }
            let [low, high] = [low as f32, high as f32];
            return Err(invalid(format!(
                "a range gives the metres at 0 and 1, but its numbers run from {low} to {high}, so they are heights already"
            )));
        }
        Ok(())
    }

    fn lack_of_scale(&self, [low, high]: [f64; 2]) -> Option<Doubt> {
        let numbers = match self.sample.white() {
            Some(white) => format!("it holds levels from 0 to {white} with no scale"),
            None if self.sample.is_float() && 0.0 <= low && low < high && high <= 1.0 => {
                "its numbers all lie from 0 to 1, as if normalised".into()
            }
            None => return None,
        };
        Some(Doubt::new(Setting::Range, format!("{numbers}; they are taken as metres")))
    }

    fn north_up(&mut self, mut heights: Grid, options: &ReadOptions) -> io::Result<Grid> {
        let is_disputed = self.placement.scale.get(1).is_some_and(|&south| south < 0.0);
        if is_disputed && !options.south_first {
            let cause = "its pixel scale is negative, so its first row is taken as south, as GeoTIFF \
                         specifies; GDAL takes it as north, and `gdal_translate` writes it so";
            self.warnings.push(Doubt::new(Setting::SouthFirst, cause));
        } else if options.south_first && !is_disputed && !self.placement.is_empty() {
            return Err(invalid("its georeferencing already says which row is south"));
        }
        let [westward, northward] = self.placement.reversed();
        if westward {
            heights.rows_mut().for_each(<[f32]>::reverse);
        }
        if northward || options.south_first {
            let mut rows = heights.rows_mut();
            while let (Some(first), Some(last)) = (rows.next(), rows.next_back()) {
                first.swap_with_slice(last);
            }
        }
        Ok(heights)
    }

    fn spacing(&mut self, options: &ReadOptions) -> io::Result<Option<[f64; 2]>> {
        if options.spacing.is_some() {
            return Ok(options.spacing);
        }
        match Footprint::new(&self.placement, self.size) {
            Ok(footprint) => footprint.map(|it| it.spacing(&mut self.warnings)).transpose(),
            Err(error) => {
                self.warnings.push(Doubt::behind(&error).cloned().ok_or(error)?);
                Ok(None)
            }
        }
    }
}
