use crate::{assert_refused, assumed, load, options, samples};
use cuesta_formats::*;
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage, f16};
use png::{BitDepth, ColorType};
use std::io::{self, Cursor};

/// A PNG of two pixels side by side.
fn picture(colour: ColorType, depth: BitDepth, bytes: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_source_gamma(png::ScaledFloat::new(0.45));
    if colour == ColorType::Indexed {
        encoder.set_palette(&[200, 200, 200, 7, 7, 7][..]);
    }
    encoder.write_header().unwrap().write_image_data(bytes).unwrap();
    file
}

/// An EXR of two pixels side by side.
fn layers(channels: Vec<(&str, FlatSamples)>) -> Vec<u8> {
    let list = channels.into_iter().map(|(name, samples)| AnyChannel::new(name, samples));
    let mut file = Cursor::new(Vec::new());
    let image = Image::from_channels((2, 1), AnyChannels::sort(list.collect()));
    image.write().to_buffered(&mut file).unwrap();
    file.into_inner()
}

#[test]
fn grey_is_grey_however_it_is_saved() -> io::Result<()> {
    use {BitDepth::*, ColorType::*};
    for (file, expected) in [
        (picture(Grayscale, Eight, &[7, 200]), [Some(7.0), Some(200.0)]),
        (picture(Indexed, Eight, &[1, 0]), [Some(7.0), Some(200.0)]),
        (picture(Rgb, Eight, &[7, 7, 7, 200, 200, 200]), [Some(7.0), Some(200.0)]),
        (picture(Grayscale, Sixteen, &[0x12, 0x34, 0xFF, 0xFF]), [Some(4660.0), Some(65_535.0)]),
        (picture(GrayscaleAlpha, Sixteen, &[1, 0, 0, 0, 1, 2, 0, 9]), [None, Some(258.0)]),
        (picture(Rgba, Eight, &[7, 7, 7, 255, 1, 2, 3, 0]), [Some(7.0), None]),
    ] {
        // The signature comes before the extension.
        let elevation = load(&options(), "a.tif", file)?;
        assert_eq!(
            (samples(&elevation), assumed(&elevation)),
            (expected.into(), vec![Setting::Range])
        );
    }
    let file = picture(Grayscale, Eight, &[0, 51]);
    let scaled = load(&options().range([-100.0, 900.0]), "a.png", file)?;
    assert_eq!((scaled.heights().row(0), assumed(&scaled)), (&[-100.0, 100.0][..], vec![]));
    Ok(())
}

#[test]
fn colour_is_read_only_in_a_named_way() -> io::Result<()> {
    let file = picture(ColorType::Rgb, BitDepth::Eight, &[1, 134, 160, 137, 219, 68]);
    assert_refused(load(&options(), "a.png", &file), Some(Setting::Encoding), "Terrarium");
    // Mapbox's sea level, and the example in Mapzen's description.
    for (options, column, metres) in [
        (options().encoding(Encoding::TerrainRgb), 0, 0.0),
        (options().encoding(Encoding::Terrarium), 1, 2_523.265_6),
        (options().channel("g"), 1, 219.0),
    ] {
        assert_eq!(load(&options, "a.png", &file)?.heights()[[column, 0]], metres);
    }
    let grey = picture(ColorType::Grayscale, BitDepth::Eight, &[1, 2]);
    assert_refused(
        load(&options().encoding(Encoding::Terrarium), "a.png", grey),
        None,
        "8-bit red",
    );
    Ok(())
}

#[test]
fn a_painted_layer_is_told_to_be_read_by_its_alpha() -> io::Result<()> {
    let stroke = |[red, green, blue]: [u8; 3]| {
        let pixels = [0, 51, 102, 153, 204, 255].map(|alpha| [red, green, blue, alpha]);
        let mut file = Vec::new();
        let pixels = cuesta_heightfield::GridRef::new(&pixels, [6, 1]).unwrap();
        write_png_rgba(&mut file, pixels).map(|()| file)
    };
    let (white, brown, scaled) =
        (stroke([255; 3])?, stroke([130, 90, 50])?, options().range([0.0, 5.0]));
    assert_eq!(assumed(&load(&scaled, "a.png", &white)?), [Setting::Channel]);
    assert_eq!(assumed(&load(&scaled.clone().channel("R"), "a.png", &white)?), []);
    assert_refused(load(&scaled, "a.png", &brown), Some(Setting::Channel), "channel A");
    let shape = load(&scaled.channel("A"), "a.png", &brown)?;
    assert_eq!(
        (shape.heights().row(0), assumed(&shape)),
        (&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0][..], vec![])
    );
    Ok(())
}

#[test]
fn an_exr_gives_its_one_channel_or_the_one_named() -> io::Result<()> {
    let floats = |values: [f32; 2]| FlatSamples::F32(values.into());
    let halves = FlatSamples::F16([0.25, 1.0].map(f16::from_f32).into());
    let normalised = layers(vec![("Y", halves)]);
    assert_eq!(assumed(&load(&options(), "a.exr", &normalised)?), [Setting::Range]);
    let ranged = options().range([100.0, 500.0]);
    assert_eq!(load(&ranged, "a.exr", normalised)?.heights().row(0), [200.0, 500.0]);

    let file =
        layers(vec![("height", floats([-50.0, f32::NAN])), ("id", FlatSamples::U32(vec![3, 4]))]);
    assert_refused(load(&options(), "a.exr", &file), Some(Setting::Channel), "\"height\", \"id\"");
    assert_eq!(samples(&load(&options().channel("height"), "a.exr", &file)?), [Some(-50.0), None]);
    assert_eq!(load(&options().channel("id"), "a.exr", &file)?.heights().row(0), [3.0, 4.0]);
    assert_refused(load(&options().channel("Z"), "a.exr", &file), None, "no channel \"Z\"");
    assert_refused(load(&ranged.channel("height"), "a.exr", &file), None, "heights already");
    Ok(())
}
