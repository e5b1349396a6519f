//! A game's own material for the ground: a fine grain over the biomes' colours, which gives the eye something to hold
//! between vertices.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use cuesta_bevy::{Appearance, Morph, TerrainMaterial};

/// The texture is two to this power pixels wide.
const OCTAVES: u32 = 8;
/// The octaves that have grain, from the finest.
const GRAINY: u32 = 4;

pub(crate) fn grainy_ground(assets: &AssetServer) -> Appearance {
    let base = StandardMaterial {
        base_color_texture: Some(assets.add(texture())),
        perceptual_roughness: 1.0,
        reflectance: 0.1,
        ..default()
    };
    let material = assets.add(TerrainMaterial { base, extension: Morph {} });
    Appearance::default().ground(MeshMaterial3d(material)).texture_size(5.0)
}

/// Random squares of several sizes. Each mipmap leaves out those that are smaller than its pixels.
fn texture() -> Image {
    let size = Extent3d { width: 1 << OCTAVES, height: 1 << OCTAVES, depth_or_array_layers: 1 };
    let (format, usage) = (TextureFormat::Rgba8Unorm, RenderAssetUsages::RENDER_WORLD);
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, usage);
    let pixels = (0..=OCTAVES).flat_map(|level| {
        let side = 1 << (OCTAVES - level);
        (0..side * side).flat_map(move |pixel| {
            let [x, y] = [pixel % side, pixel / side].map(|at| at << level);
            let grain: f32 =
                (level..GRAINY).map(|octave| random([x >> octave, y >> octave, octave])).sum();
            let grey = (190.0 + 22.0 * grain) as u8;
            [grey, grey, grey, u8::MAX]
        })
    });
    image.data = Some(pixels.collect());
    image.texture_descriptor.mip_level_count = OCTAVES + 1;
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat).set_anisotropic_filter(8);
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}

/// From -1 to 1.
fn random(key: [u32; 3]) -> f32 {
    let mix = |hash: u32, part: u32| ((hash ^ hash >> 15) ^ part).wrapping_mul(0x9E37_79B1);
    mix(key.into_iter().fold(1, mix), 0) as i32 as f32 / i32::MAX as f32
}
