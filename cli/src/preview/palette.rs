//! The colours of the ground and the water, before they are lit. All are in linear light.

pub(super) type Colour = [f32; 3];

/// From an sRGB code such as `0x6B8E4E`. A square is close enough to sRGB's curve for a preview.
const fn colour(code: u32) -> Colour {
    let [_, r, g, b] = code.to_be_bytes();
    let [r, g, b] = [r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0];
    [r * r, g * g, b * b]
}

/// Damp and dry cover, by the share of the way from the shore to the top of the range.
const COVER: [(f32, Colour, Colour); 5] = [
    (0.00, colour(0x55743F), colour(0x869655)),
    (0.12, colour(0x48663C), colour(0x8A9256)),
    (0.26, colour(0x666E45), colour(0x9E9260)),
    (0.40, colour(0x7C6E52), colour(0x9E8866)),
    (0.55, colour(0x837A6E), colour(0x9A9084)),
];
const ROCK: [Colour; 2] = [colour(0x6C6963), colour(0x958E82)];
const SNOW: Colour = colour(0xF2F4F7);
const SHORE: Colour = colour(0xC2B78F);
const WATER: [Colour; 3] = [colour(0x6C9E9A), colour(0x37698A), colour(0x1C3B5C)];

/// What decides the colour of a sample of land.
pub(super) struct Spot {
    /// From 0 at the shore, or the bottom of the range, to 1 at its top.
    pub(super) altitude: f32,
    /// The rise for each metre.
    pub(super) steepness: f32,
    /// From about -1 in a hollow to 1 on a crest.
    pub(super) crest: f32,
    /// Noise from about -1 to 1, to break up the bands.
    pub(super) mottle: f32,
}

pub(super) fn land(spot: &Spot, by_water: bool) -> Colour {
    let altitude = spot.altitude * (1.0 + 0.18 * spot.mottle);
    let dryness = ramp(0.7 * spot.mottle + 0.4 * spot.crest + 0.4 * spot.steepness, -0.7, 0.9);
    let mut cover = mix(COVER[0].1, COVER[0].2, dryness);
    for pair in COVER.windows(2) {
        let [(from, ..), (to, damp, dry)] = [pair[0], pair[1]];
        cover = mix(cover, mix(damp, dry, dryness), ramp(altitude, from, to));
    }
    // Soil clings less high up and on crests. Snow lies longer in hollows, and slides off cliffs.
    let bare = ramp(spot.steepness + 0.45 * altitude + 0.15 * spot.crest, 0.72, 1.1);
    let ground = mix(cover, mix(ROCK[0], ROCK[1], dryness), bare);
    let snow = ramp(altitude - 0.04 * spot.crest - 0.1 * spot.steepness, 0.42, 0.5);
    let ground = mix(ground, SNOW, snow * ramp(spot.steepness, 2.0, 1.0));
    let beach = ramp(spot.altitude, 0.003, 0.0) * ramp(spot.steepness, 0.4, 0.1);
    if by_water { mix(ground, SHORE, 0.8 * beach) } else { ground }
}

/// `depth` is a share of the height range.
pub(super) fn water(depth: f32) -> Colour {
    let fading = |scale: f32| depth / (depth + scale);
    mix(mix(WATER[0], WATER[1], fading(0.003)), WATER[2], fading(0.05))
}

pub(super) fn mix(a: Colour, b: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|channel| a[channel] + (b[channel] - a[channel]) * share)
}

/// Rises smoothly from 0 where `value` is `from`, to 1 where it is `to`.
pub(super) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    match (value - from) / (to - from) {
        1.0.. => 1.0,
        t @ 0.0.. => t * t * (3.0 - 2.0 * t),
        _ => 0.0,
    }
}
