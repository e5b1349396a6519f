//! The GeoTIFF tags that say how far apart samples are, and in what units (OGC GeoTIFF 1.1).

use crate::degrees;
use crate::elevation::invalid;
use cuesta_heightfield::Region;
use std::io::{self, Read, Seek, Write};
use std::ops::RangeInclusive;
use tiff::TiffResult;
use tiff::decoder::Decoder;
use tiff::encoder::{DirectoryEncoder, TiffKind};
use tiff::tags::Tag;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const PROJECTED_SYSTEM: u16 = 3072;
const LINEAR_UNITS: u16 = 3076;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNITS: u16 = 4099;

const GEOGRAPHIC: u16 = 2;
const PIXEL_IS_POINT: u16 = 2;
const WEB_MERCATOR: u16 = 3857;
const METRE: u16 = 9001;
const FOOT: u16 = 9002;
const US_SURVEY_FOOT: u16 = 9003;

/// GeoTIFF 1.1 gives only the code of a coordinate system, whose unit is then in the EPSG registry.
/// These projections are in metres: the UTM zones of several datums, and some national grids.
const METRIC_PROJECTIONS: [RangeInclusive<u16>; 11] = [
    32601..=32661,
    32701..=32761,
    26901..=26923,
    25828..=25838,
    6328..=6348,
    28348..=28358,
    7846..=7859,
    27700..=27700,
    2154..=2154,
    3035..=3035,
    5070..=5070,
];
/// The systems of height that are not in metres.
const HEIGHTS_IN_FEET: [u16; 6] = [5754, 6130, 6131, 6132, 8050, 8228];
const HEIGHTS_IN_US_SURVEY_FEET: [u16; 3] = [5702, 6360, 8052];
/// Cells this small in a file that names no unit are more likely degrees than metres.
const LEAST_UNLABELLED_STEP: f64 = 0.02;

/// A file's georeferencing, as far as a heightmap needs it.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    /// The step east for each column and north for each row, and the northing of row 0.
    steps: Option<([f64; 2], f64)>,
    keys: Vec<u16>,
    /// The other tags, as they were read.
    numbers: [(Tag, Vec<f64>); 4],
    text: Option<String>,
}

impl Placement {
    pub(crate) fn read(decoder: &mut Decoder<impl Read + Seek>) -> io::Result<Self> {
        let mut numbers = |tag| match decoder.find_tag(tag).map_err(invalid)? {
            Some(value) => value.into_f64_vec().map_err(invalid),
            None => Ok(Vec::new()),
        };
        let scale = numbers(Tag::ModelPixelScaleTag)?;
        let (tie, matrix) =
            (numbers(Tag::ModelTiepointTag)?, numbers(Tag::ModelTransformationTag)?);
        let steps = match (&scale[..], &tie[..], &matrix[..]) {
            (&[east, south, ..], &[_, row, _, _, north, ..], _) => {
                Some(([east, -south], north + row * south))
            }
            (&[east, south, ..], _, _) => Some(([east, -south], 0.0)),
            (_, _, &[east, 0.0, _, _, 0.0, north, _, top, ..]) => Some(([east, north], top)),
            (_, _, []) => None,
            _ => {
                return Err(invalid(
                    "its grid is rotated; expected north up, which `gdalwarp` can make it",
                ));
            }
        };
        let numbers = [
            (Tag::ModelPixelScaleTag, scale),
            (Tag::ModelTiepointTag, tie),
            (Tag::ModelTransformationTag, matrix),
            (Tag::GeoDoubleParamsTag, numbers(Tag::GeoDoubleParamsTag)?),
        ];
        let text = decoder.get_tag_ascii_string(Tag::GeoAsciiParamsTag).ok();
        let keys = decoder.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag).map_err(invalid)?;
        Ok(Self { steps, keys: keys.unwrap_or_default(), numbers, text })
    }

    pub(crate) fn is_given(&self) -> bool {
        self.steps.is_some()
    }

    /// Writes the tags that were read.
    pub(crate) fn write<K: TiffKind>(
        &self,
        directory: &mut DirectoryEncoder<'_, impl Write + Seek, K>,
    ) -> TiffResult<()> {
        for (tag, numbers) in self.numbers.iter().filter(|(_, numbers)| !numbers.is_empty()) {
            directory.write_tag(*tag, &numbers[..])?;
        }
        if !self.keys.is_empty() {
            directory.write_tag(Tag::GeoKeyDirectoryTag, &self.keys[..])?;
        }
        self.text
            .as_deref()
            .map_or(Ok(()), |text| directory.write_tag(Tag::GeoAsciiParamsTag, text))
    }

    /// Whether the columns run west, and whether the rows run north.
    pub(crate) fn reversed(&self) -> [bool; 2] {
        self.steps.map_or([false; 2], |([east, north], _)| [east < 0.0, north > 0.0])
    }

    /// Metres on the ground, for an image of `rows` rows, unless the unit is in doubt.
    pub(crate) fn spacing(&self, rows: usize) -> io::Result<Option<[f64; 2]>> {
        let Some((step, top)) = self.steps else { return Ok(None) };
        let to_middle =
            (rows - usize::from(self.key(RASTER_TYPE) == Some(PIXEL_IS_POINT))) as f64 / 2.0;
        let (middle, step) = (top + step[1] * to_middle, step.map(f64::abs));
        let metres = if self.key(MODEL_TYPE) == Some(GEOGRAPHIC) {
            degrees::to_metres(step, middle)
        } else if self.key(PROJECTED_SYSTEM) == Some(WEB_MERCATOR) {
            // Its metres are true only at the equator.
            step.map(|metres| metres / libm::cosh(middle / degrees::EQUATORIAL_RADIUS))
        } else {
            let metric = match self.key(PROJECTED_SYSTEM) {
                Some(code) => METRIC_PROJECTIONS.iter().any(|codes| codes.contains(&code)),
                None => !(f64::MIN_POSITIVE..LEAST_UNLABELLED_STEP).contains(&step[0]),
            };
            let Some(unit) = self.key(LINEAR_UNITS).or(metric.then_some(METRE)) else {
                return Ok(None);
            };
            let unit = metres_in(unit)?;
            step.map(|length| length * unit)
        };
        if metres.iter().all(|metres| metres.is_normal() && *metres > 0.0) {
            return Ok(Some(metres));
        }
        Err(invalid(format!("its cells measure {metres:?} m; expected sizes above zero")))
    }

    /// The metres in one unit of height. `named` is the unit that GDAL recorded for the band.
    pub(crate) fn height_unit(&self, named: Option<&str>) -> io::Result<f64> {
        let by_system = self.key(VERTICAL_SYSTEM).and_then(|code| {
            let foot = HEIGHTS_IN_FEET.contains(&code).then_some(FOOT);
            foot.or(HEIGHTS_IN_US_SURVEY_FEET.contains(&code).then_some(US_SURVEY_FOOT))
        });
        let by_name = match named.map(str::to_lowercase).as_deref() {
            Some("ft" | "foot" | "feet") => FOOT,
            Some("us survey foot" | "us-ft" | "ftus") => US_SURVEY_FOOT,
            _ => METRE,
        };
        metres_in(self.key(VERTICAL_UNITS).or(by_system).unwrap_or(by_name))
    }

    /// After a header, each key is four numbers. A zero in the second means the last is its value.
    fn key(&self, key: u16) -> Option<u16> {
        let (entries, _) = self.keys.as_chunks::<4>();
        entries.iter().skip(1).find(|entry| entry[..2] == [key, 0]).map(|entry| entry[3])
    }
}

fn metres_in(unit: u16) -> io::Result<f64> {
    match unit {
        METRE => Ok(1.0),
        FOOT => Ok(0.3048),
        US_SURVEY_FOOT => Ok(1200.0 / 3937.0),
        code => Err(invalid(format!("its unit is EPSG {code}; expected metres or feet"))),
    }
}

/// Places the samples on a plane in metres, with easting x and northing -z.
pub(crate) fn write<K: TiffKind>(
    directory: &mut DirectoryEncoder<'_, impl Write + Seek, K>,
    region: Region,
) -> TiffResult<()> {
    let ([east, south], [x, z]) = (region.spacing(), region.position([0, 0]));
    directory.write_tag(Tag::ModelPixelScaleTag, &[east, south, 0.0][..])?;
    directory.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, 0.0 - z, 0.0][..])?;
    let keys = [[1, 1, 0, 2], [RASTER_TYPE, 0, 1, PIXEL_IS_POINT], [LINEAR_UNITS, 0, 1, METRE]];
    directory.write_tag(Tag::GeoKeyDirectoryTag, keys.as_flattened())
}
