//! Finds the one number for each pixel of a picture that has several.

use crate::error::{ambiguous, invalid, quoted};
use crate::raster::Raster;
use crate::{Doubt, ReadOptions, Sample, Setting};
use std::{fmt, io};

/// A way to pack a height into 8-bit red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Mapbox's: `(R * 65536 + G * 256 + B) / 10 - 10000`.
    TerrainRgb,
    /// Mapzen's: `R * 256 + G + B / 256 - 32768`.
    Terrarium,
}

/// An EXR may have hundreds, which would swamp a message.
const MOST_LISTED: usize = 12;
/// A mask of missing data has two levels of alpha. A soft brush or an antialiased edge has more than this (tuned).
const MOST_HARD_ALPHAS: usize = 4;

/// Where a pixel's number and its transparency are.
pub(crate) struct Selection<'a> {
    raster: &'a Raster,
    source: Source,
    alpha: Option<usize>,
}

#[derive(Clone, Copy)]
enum Source {
    Channel(usize),
    Packed(Encoding),
}

impl<'a> Selection<'a> {
    pub(crate) fn new(raster: &'a Raster, options: &ReadOptions) -> io::Result<Self> {
        let names = &raster.channels;
        let source = match (options.encoding, &options.channel) {
            (Some(encoding), _) if is_true_colour(raster) => Source::Packed(encoding),
            (Some(encoding), _) => {
                return Err(invalid(format!("{encoding} needs 8-bit red, green and blue")));
            }
            (None, Some(name)) => Source::Channel(position(raster, name)?),
            (None, None) => Source::Channel(grey(raster)?),
        };
        let alpha = names.iter().position(|name| name == "A").filter(|&alpha| {
            !options.ignores_marks()
                && !matches!(source, Source::Channel(channel) if channel == alpha)
        });
        Ok(Self { raster, source, alpha })
    }

    /// The pixel's number, or NaN if it is wholly transparent.
    #[inline]
    pub(crate) fn value(&self, pixel: usize) -> f64 {
        if self.alpha.is_some_and(|alpha| self.raster.get(pixel, alpha) == 0.0) {
            return f64::NAN;
        }
        match self.source {
            Source::Channel(channel) => self.raster.get(pixel, channel),
            Source::Packed(encoding) => {
                encoding.metres([0, 1, 2].map(|channel| self.raster.get(pixel, channel)))
            }
        }
    }

    /// The number of a pixel that has `stored` in every channel.
    pub(crate) fn uniform(&self, stored: f64) -> f64 {
        match self.source {
            Source::Channel(_) => stored,
            Source::Packed(encoding) => encoding.metres([stored; 3]),
        }
    }
}

/// The warning for a painted layer that is read by its grey, which drops the brush's soft edge.
pub(crate) fn ignored_alpha(raster: &Raster, options: &ReadOptions) -> Option<Doubt> {
    let is_chosen = options.channel.is_some() || options.encoding.is_some();
    let cause = "it is partly transparent, and only its grey is read; a painted layer's shape is in channel A";
    (!is_chosen && is_painted(raster)).then(|| Doubt::new(Setting::Channel, cause))
}

/// Whether it looks like a layer from a paint program: it has no place, and its alpha has soft edges.
fn is_painted(raster: &Raster) -> bool {
    let alpha = raster.channels.iter().position(|name| name == "A");
    let Some(alpha) = alpha.filter(|_| raster.placement.is_empty()) else { return false };
    let mut levels = Vec::new();
    raster.channels.len() > 1
        && raster.pixels().any(|pixel| {
            let level = raster.get(pixel, alpha).to_bits();
            if !levels.contains(&level) {
                levels.push(level);
            }
            levels.len() > MOST_HARD_ALPHAS
        })
}

fn is_true_colour(raster: &Raster) -> bool {
    raster.sample == Sample::U8 && raster.channels.iter().take(3).eq(["R", "G", "B"])
}

fn position(raster: &Raster, wanted: &str) -> io::Result<usize> {
    let names = &raster.channels;
    let exact = names.iter().position(|name| name == wanted);
    exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted))).ok_or_else(
        || invalid(format!("it has no channel {}; it has {}", quoted(wanted), listed(names))),
    )
}

fn listed(names: &[String]) -> String {
    let shown: Vec<String> = names.iter().take(MOST_LISTED).map(|name| quoted(name)).collect();
    shown.join(", ") + if names.len() > MOST_LISTED { " and more" } else { "" }
}

/// The first channel but alpha, if the others agree with it wherever they can be seen.
fn grey(raster: &Raster) -> io::Result<usize> {
    let names = &raster.channels;
    let alpha = names.iter().position(|name| name == "A");
    let colours: Vec<usize> = (0..names.len()).filter(|&index| Some(index) != alpha).collect();
    let Some((&first, others)) = colours.split_first() else { return Ok(0) };
    let is_grey = |pixel| {
        let level = raster.get(pixel, first).to_bits();
        others.iter().all(|&other| raster.get(pixel, other).to_bits() == level)
            || alpha.is_some_and(|alpha| raster.get(pixel, alpha) == 0.0)
    };
    if others.is_empty() || raster.pixels().all(is_grey) {
        return Ok(first);
    }
    if is_painted(raster) {
        let cause = "it is in colour, and partly transparent; expected one band of heights. A painted layer's shape is in channel A";
        return Err(ambiguous(Setting::Channel, cause));
    }
    if !is_true_colour(raster) {
        let cause = format!("its channels {} differ; expected one band of heights", listed(names));
        return Err(ambiguous(Setting::Channel, cause));
    }
    let [terrain_rgb, terrarium] = [Encoding::TerrainRgb, Encoding::Terrarium].map(|encoding| {
        let reading = Selection { raster, source: Source::Packed(encoding), alpha };
        let metres = || raster.pixels().map(|at| reading.value(at)).filter(|it| !it.is_nan());
        let (low, high) = (metres().min_by(f64::total_cmp), metres().max_by(f64::total_cmp));
        format!("as {encoding} it spans {:.0} to {:.0} m", low.unwrap_or(0.0), high.unwrap_or(0.0))
    });
    let cause = format!(
        "it is in colour; expected one band of heights, or a named encoding: {terrain_rgb}, and {terrarium}"
    );
    Err(ambiguous(Setting::Encoding, cause))
}

impl Encoding {
    fn metres(self, [red, green, blue]: [f64; 3]) -> f64 {
        let packed = red * 65_536.0 + green * 256.0 + blue;
        match self {
            Self::TerrainRgb => (packed - 100_000.0) / 10.0,
            Self::Terrarium => packed / 256.0 - 32_768.0,
        }
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::TerrainRgb => "Terrain-RGB",
            Self::Terrarium => "Terrarium",
        })
    }
}
