//! Pictures.

use cuesta_heightfield::GridRef;
use std::io::{self, Write};

/// Writes 8-bit red, green and blue as a PNG.
///
/// # Errors
///
/// If writing fails, or a side is too long for the format.
pub fn write_png(writer: impl Write, pixels: GridRef<'_, [u8; 3]>) -> io::Result<()> {
    let [width, height] = pixels.size().map(|side| u32::try_from(side).map_err(io::Error::other));
    let mut encoder = png::Encoder::new(writer, width?, height?);
    encoder.set_color(png::ColorType::Rgb);
    // Terrain is noisy, so slower settings gain little.
    encoder.set_compression(png::Compression::Fast);
    let mut picture = encoder.write_header()?;
    let mut rows = picture.stream_writer_with_size(1 << 16)?;
    pixels.rows().try_for_each(|row| rows.write_all(row.as_flattened()))?;
    rows.finish()?;
    Ok(picture.finish()?)
}
