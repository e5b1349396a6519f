//! The size and the profile of one crater.
//!
//! With its diameter D in kilometres, a fresh crater on the Moon has these heights in kilometres (after Pike 1977).
//! The depth is from the crest of the rim, and the rim's height from the ground around.
//!
//! | | Depth | Rim | Central peak | Diameter of the floor |
//! |---|---|---|---|---|
//! | Simple, to about 17 km | 0.2 D | 0.04 D | | |
//! | Complex | 1.04 D^0.3 | 0.24 D^0.4 | 0.03 D^0.9 | 0.19 D^1.25 |
//!
//! A simple crater is a parabolic bowl. Outside the rim of either kind, ejecta thin with the cube of the distance.
//! Where the change to complex craters is at another diameter, as under other gravity, the whole table scales.

use crate::lanes::{ROUNDER_F32, soft_max};
use cuesta_noise_core::math::{lerp, max, min, ramp, saturate, smoothstep, sqrt};
use glam::DVec3;

/// The diameter at which the Moon's craters turn complex, in kilometres. Published.
const LUNAR_TRANSITION: f32 = 17.0;
/// The two kinds are blended between these multiples of the transition. Tuned by eye.
const BLEND: [f32; 2] = [0.8, 1.25];
/// A peak opens into a ring between these multiples of the transition, as the Moon's do from about 140 km.
const RING: [f32; 2] = [8.0, 16.0];
/// The most of the radius that the floor takes, and of the depth that the peak rises. Tuned by eye.
const MAX_FLOOR: f32 = 0.7;
const MAX_PEAK: f32 = 0.55;
/// The radius of a peak's foot, and that of a ring's crest, in radii. Tuned by eye.
const PEAK_RADIUS: f32 = 0.25;
const RING_RADIUS: f32 = 0.42;
/// The terraces in a complex crater's wall. Tuned by eye.
const TERRACES: f32 = 3.0;
/// The width over which the rim is rounded, as a share of the depth: when fresh, and when worn flat. Tuned by eye.
const ROUNDING: [f32; 2] = [0.02, 1.1];
/// A complex crater loses this much as much of its relief as a simple one of its age. Tuned by eye.
const ENDURING: f32 = 0.65;
/// Ejecta follow their law to this many radii, and then taper to nothing.
const TAPER: f32 = 2.0;

/// One impact.
#[derive(Clone, Copy, Default)]
pub(super) struct Crater {
    pub(super) centre: DVec3,
    pub(super) radius: f32,
    /// From 0 for the youngest to 1 for the oldest.
    pub(super) age: f32,
    /// How far its rays reach, in radii, or 0.
    pub(super) rays: f32,
    pub(super) hash: u32,
}

impl Crater {
    /// It moves no ground further than this many radii from its centre.
    pub(super) const REACH: f32 = 3.0;
}

/// A crater's profile. Heights are in metres, and distances in its radii.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) depth: f32,
    pub(super) rim: f32,
    peak: f32,
    floor: f32,
    ring: f32,
    /// From 0 for a simple crater to 1 for a complex one.
    pub(super) complexity: f32,
    /// How distinct its terraces are, from 0 to 1.
    terraces: f32,
    rounding: f32,
}

impl Shape {
    /// `worn` is the share of its relief that it has lost, and `blur` is the footprint in radii.
    pub(super) fn new(diameter: f32, transition: f32, worn: f32, blur: f32) -> Self {
        let complexity = ramp(diameter / transition, BLEND[0], BLEND[1]);
        let (mut depth, mut rim, mut peak, mut floor) = (0.2 * diameter, 0.04 * diameter, 0.0, 0.0);
        if complexity > 0.0 {
            let metres = transition / LUNAR_TRANSITION;
            let tenth = libm::powf(diameter / metres, 0.1);
            let cube = tenth * tenth * tenth;
            depth = lerp(depth, 1.04 * cube * metres, complexity);
            rim = lerp(rim, 0.24 * cube * tenth * metres, complexity);
            peak = complexity * min(0.03 * cube * cube * cube * metres, MAX_PEAK * depth);
            floor = complexity * min(0.19 * tenth * tenth * sqrt(tenth), MAX_FLOOR);
        }
        let worn = worn * lerp(1.0, ENDURING, complexity);
        let left = 1.0 - worn;
        Self {
            depth: depth * left,
            // Craters fill faster than their rims wear down.
            rim: rim * lerp(left, 1.0, 0.25 * left * worn),
            peak: peak * left * left,
            floor,
            ring: RING_RADIUS * ramp(diameter / transition, RING[0], RING[1]),
            complexity,
            terraces: complexity * left * ramp(blur, 0.09, 0.03),
            rounding: depth
                * left
                * (lerp(ROUNDING[0], ROUNDING[1], worn * (1.0 - 0.6 * complexity)) + 0.7 * blur),
        }
    }

    /// The height at `distance` from the centre. `lumps` are two noises from about -1 to 1, which break up the
    /// terraces, the peak and the ejecta of a complex crater.
    #[inline(always)]
    pub(super) fn height(&self, distance: f32, [broad, fine]: [f32; 2]) -> f32 {
        let up_wall = max(distance - self.floor, 0.0) / (1.0 - self.floor);
        // Taking a wave from a slope leaves steps in it.
        let turns = up_wall * TERRACES + 0.4 * broad + 0.08 * fine;
        let phase = turns - ((turns + ROUNDER_F32) - ROUNDER_F32);
        let wave = phase * (1.0 - 4.0 * phase * phase) * (1.0 - 4.0 * phase * phase);
        let within = 4.0 * max(up_wall * (1.0 - up_wall), 0.0);
        let stepped = up_wall - self.terraces * min(1.6 * within, 1.0) * wave * (1.25 / TERRACES);
        let wall = stepped * lerp(stepped, 1.0, 0.45 * self.complexity * smoothstep(4.0 * up_wall));

        let from_peak = (distance - self.ring).abs() / (PEAK_RADIUS - 0.3 * self.ring);
        let cone = saturate(1.0 - from_peak + 0.3 * broad + 0.12 * fine);
        let peak = self.peak
            * cone
            * lerp(smoothstep(cone), 1.0, 0.3)
            * (1.0 + 0.35 * fine - 1.1 * self.ring);
        let inside = self.rim + self.depth * (wall - 1.0) + peak;

        let near = 1.0 / max(distance, 0.6);
        let hummocks = 1.0 + self.complexity * (0.25 * broad + 0.15 * fine) * min(distance, 2.0);
        let outside = self.rim * near * near * near * hummocks;
        -soft_max(-inside, -outside, self.rounding + f32::MIN_POSITIVE) * extent(distance)
    }
}

/// 1 over a crater and its nearer ejecta, and 0 from a little short of its reach.
#[inline(always)]
pub(super) fn extent(distance: f32) -> f32 {
    ramp(distance, Crater::REACH - 0.05, TAPER)
}
