//! TIFF and GeoTIFF heightmaps.

use crate::Elevation;
use crate::elevation::invalid;
use crate::geo_keys::{self, Placement};
use cuesta_heightfield::{Grid, GridRef, Region};
use std::io::{self, Read, Seek, SeekFrom, Write};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::encoder::colortype::Gray32Float;
use tiff::encoder::{TiffEncoder, TiffKind};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError, TiffResult};

const MAX_SAMPLES: u64 = 32_769 * 32_769;
/// More than LZW or deflate can shrink anything. A header that claims more than this many times
/// the file's length is damaged, and is refused before that much is allocated.
const MAX_COMPRESSION: u64 = 4096;
/// Plain TIFF has 32-bit offsets. This leaves room for its tags.
const MAX_PLAIN_SAMPLES: usize = 1_000_000_000;
const WHITE_IS_ZERO: u16 = 0;
/// GDAL's tag for band settings, as XML.
const GDAL_METADATA: u16 = 42_112;

/// Where a file said its heights lie, and their unit.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    placement: Placement,
    /// In metres.
    unit: f64,
    unit_name: Option<String>,
}

/// Reads the first image of a TIFF, which must have one band.
///
/// Strips and tiles, either byte order, and LZW and deflate are understood. So are GeoTIFF's
/// spacing in metres, feet or degrees, its no-data value, and GDAL's scale and offset.
///
/// # Errors
///
/// If reading fails, or the file is damaged, is in colour or has more than 32,769² samples.
pub fn read_tiff(mut reader: impl Read + Seek) -> io::Result<Elevation> {
    let length = reader.seek(SeekFrom::End(0))?;
    reader.rewind()?;
    let mut limits = Limits::default();
    limits.decoding_buffer_size =
        length.saturating_mul(MAX_COMPRESSION).try_into().unwrap_or(usize::MAX);
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    let mut decoder = Decoder::new(reader).map_err(unreadable)?.with_limits(limits);

    let (width, height) = decoder.dimensions().map_err(unreadable)?;
    let samples = u64::from(width) * u64::from(height);
    if samples > MAX_SAMPLES || samples / MAX_COMPRESSION > length {
        return Err(invalid(format!(
            "it claims {width} x {height} samples in {length} bytes; expected at most 32769 x 32769, and the data for them"
        )));
    }
    match decoder.colortype().map_err(unreadable)? {
        ColorType::Gray(8 | 16 | 32 | 64) => {}
        other => {
            return Err(invalid(format!("its pixels are {other:?}; expected one band of heights")));
        }
    }

    if decoder.find_tag_unsigned(Tag::PhotometricInterpretation).map_err(unreadable)?
        == Some(WHITE_IS_ZERO)
    {
        return Err(invalid(
            "it is marked white-is-zero, which programs read in opposite ways; \
             `gdal_translate -co PHOTOMETRIC=MINISBLACK` keeps its numbers as they are",
        ));
    }

    let (placement, no_data) = (Placement::read(&mut decoder)?, no_data(&mut decoder)?);
    let settings = text(&mut decoder, Tag::Unknown(GDAL_METADATA))?.unwrap_or_default();
    let setting = |role, default| {
        band_setting(&settings, role).map_or(Ok(default), |text| number(role, text))
    };
    let (scale, offset) = (setting("scale", 1.0)?, setting("offset", 0.0)?);
    let unit_name = band_setting(&settings, "unittype").map(String::from);
    let unit = placement.height_unit(unit_name.as_deref())?;
    let mut heights =
        to_floats(decoder.read_image().map_err(unreadable)?, no_data, scale * unit, offset * unit);
    let size = [width as usize, height as usize];
    let [westward, northward] = placement.reversed();
    if northward {
        heights.reverse();
    }
    let mut heights = Grid::new(heights, size).map_err(invalid)?;
    if westward != northward {
        heights.rows_mut().for_each(<[f32]>::reverse);
    }
    Ok(Elevation {
        heights,
        spacing: placement.spacing(size[1])?,
        terms: Some(Terms { placement, unit, unit_name }),
    })
}

fn unreadable(error: TiffError) -> io::Error {
    match error {
        TiffError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            invalid("it ends early or is sparse; expected a TIFF with all its data")
        }
        TiffError::IoError(error) => error,
        other => invalid(format!("it is not a TIFF that can be read: {other}")),
    }
}

fn text(decoder: &mut Decoder<impl Read + Seek>, tag: Tag) -> io::Result<Option<String>> {
    decoder
        .find_tag(tag)
        .and_then(|value| value.map(|value| value.into_string()).transpose())
        .map_err(unreadable)
}

fn number(what: &str, text: &str) -> io::Result<f64> {
    text.trim().parse().map_err(|_| invalid(format!("its {what} is {text:?}; expected a number")))
}

fn no_data(decoder: &mut Decoder<impl Read + Seek>) -> io::Result<Option<f64>> {
    text(decoder, Tag::GdalNodata)?.map(|text| number("no-data value", &text)).transpose()
}

/// GDAL writes each as `<Item name="SCALE" sample="0" role="scale">0.1</Item>`.
fn band_setting<'a>(xml: &'a str, role: &str) -> Option<&'a str> {
    xml.split_once(&format!("role=\"{role}\">"))?.1.split('<').next()
}

fn to_floats(image: DecodingResult, no_data: Option<f64>, scale: f64, offset: f64) -> Vec<f32> {
    let metres = |value: f64, hole: Option<f64>| match value {
        _ if Some(value) == hole => f32::NAN,
        _ if (scale, offset) == (1.0, 0.0) => value as f32,
        _ => (value * scale + offset) as f32,
    };
    macro_rules! convert {
        ($($variant:ident),*) => {
            match image {
                // The tag is text, often with too few digits, so it is compared in the samples' own type.
                DecodingResult::F32(values) => {
                    let hole = no_data.map(|hole| f64::from(hole as f32));
                    values.into_iter().map(|value| metres(value.into(), hole)).collect()
                }
                DecodingResult::F16(values) => values.into_iter().map(|value| metres(value.into(), no_data)).collect(),
                DecodingResult::F64(values) => values.into_iter().map(|value| metres(value, no_data)).collect(),
                $(DecodingResult::$variant(values) => {
                    values.into_iter().map(|value| metres(value as f64, no_data)).collect()
                })*
            }
        };
    }
    convert!(U8, U16, U32, U64, I8, I16, I32, I64)
}

/// Writes `heights` as an uncompressed float32 GeoTIFF that records where `region` lies: in metres,
/// with easting x and northing -z.
///
/// # Errors
///
/// If writing fails.
///
/// # Panics
///
/// If `heights` is not the region's size.
pub fn write_tiff(
    writer: impl Write + Seek,
    heights: GridRef<'_>,
    region: Region,
) -> io::Result<()> {
    assert_eq!(heights.size(), region.size(), "the grid must be the region's size");
    write_in(writer, heights, region, None)
}

impl Elevation {
    /// Writes the heights as float32, in the unit, the order and the place on Earth of the TIFF that
    /// they came from. If it had no place, or was no TIFF, they are put at `region`.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write_tiff(&self, writer: impl Write + Seek, region: Region) -> io::Result<()> {
        write_in(writer, self.heights(), region, self.terms.as_ref())
    }
}

fn write_in(
    writer: impl Write + Seek,
    heights: GridRef<'_>,
    region: Region,
    terms: Option<&Terms>,
) -> io::Result<()> {
    let written = if heights.size().iter().product::<usize>() <= MAX_PLAIN_SAMPLES {
        TiffEncoder::new(writer).and_then(|encoder| encode(encoder, heights, region, terms))
    } else {
        TiffEncoder::new_big(writer).and_then(|encoder| encode(encoder, heights, region, terms))
    };
    written.map_err(|error| match error {
        TiffError::IoError(error) => error,
        other => io::Error::other(other),
    })
}

fn encode<K: TiffKind>(
    mut encoder: TiffEncoder<impl Write + Seek, K>,
    heights: GridRef<'_>,
    region: Region,
    terms: Option<&Terms>,
) -> TiffResult<()> {
    let [width, height] = heights.size();
    let mut image = encoder.new_image::<Gray32Float>(width as u32, height as u32)?;
    let placement = terms.map(|terms| &terms.placement).filter(|placement| placement.is_given());
    match placement {
        Some(placement) => placement.write(image.encoder())?,
        None => geo_keys::write(image.encoder(), region)?,
    }
    if let Some(name) =
        terms.and_then(|terms| terms.unit_name.as_deref()).filter(|name| name.is_ascii())
    {
        let xml = format!(
            r#"<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">{name}</Item></GDALMetadata>"#
        );
        image.encoder().write_tag(Tag::Unknown(GDAL_METADATA), &*xml)?;
    }
    image.rows_per_strip(1)?;
    let ([westward, northward], unit) =
        (placement.map_or([false; 2], Placement::reversed), terms.map_or(1.0, |terms| terms.unit));
    for z in 0..height {
        let row = heights.row(if northward { height - 1 - z } else { z });
        let mut row: Vec<f32> =
            row.iter().map(|&metres| (f64::from(metres) / unit) as f32).collect();
        if westward {
            row.reverse();
        }
        image.write_strip(&row)?;
    }
    image.finish()
}
