//! Meander scars: the marks that abandoned loops leave on a floodplain.
//!
//! A river lays a terrace of silt on its valley's floor. Each scar cuts a lopsided disc out of
//! that. From its edge inwards come a scarp, the swale where the old channel ran, and scroll bars:
//! the ridges that the loop left as it grew. A scar removes only silt, so no ground is ever lower
//! than erosion left it, and no stream is left on a causeway.
//!
//! Sizes are in widths of the river that left the scar.

use super::lanes::{Points, any, each};
use super::line::{Line, cross, dot, offset, unit};
use super::reach::{Origin, Reach};
use super::{Model, signed_fraction};
use cuesta_noise_core::math::{lerp, max, smoothstep, sqrt};

/// A river leaves scars on the one level whose cell is between this many of its widths and twice
/// that. Tuned by eye.
const SCAR_CELL_WIDTHS: f32 = 1.8;
/// No level comes after the finest, so there narrower rivers leave scars too: down to this many
/// widths in a cell. Tuned by eye.
const NARROWEST: f32 = 8.0;
/// The share of reaches that leave one, on level ground. Tuned by eye.
const CHANCE: f32 = 0.7;
/// The least and greatest radius of a loop. Tuned by eye.
const RADII: [f32; 2] = [1.8, 3.8];
/// The least and greatest distance from the river to a loop's centre. Tuned by eye.
const OFFSETS: [f32; 2] = [0.2, 2.8];
/// How far a loop is from round, as a share of its radius. Tuned by eye.
const LOPSIDED: f32 = 0.17;
/// The breadth of the scarp. Tuned by eye.
const SCARP: f32 = 0.22;
/// The breadth of the swale. Tuned by eye.
const SWALE: f32 = 0.85;
/// The distance between scroll bars. Tuned by eye.
const SCROLL: f32 = 0.42;
/// The shares of the terrace that are left in the youngest loop and the oldest. Tuned by eye.
const SILT_LEFT: [f32; 2] = [0.25, 0.65];
/// The height of a scroll, as a share of the terrace. Tuned by eye.
const SCROLL_HEIGHT: f32 = 0.17;

#[derive(Clone, Copy)]
pub(super) struct Scar {
    pub(super) centre: [f64; 2],
    /// From the centre to the apex, as a unit vector.
    outward: [f32; 2],
    radius: f32,
    /// The width in metres of the river that left it.
    pub(super) width: f32,
    /// From 0, for a fresh and deep scar, to 1, for one that has mostly silted up.
    age: f32,
    /// The amplitudes of the second and third harmonics of its outline.
    lobes: [f32; 2],
}

impl Scar {
    /// The scar that a reach leaves on `level`, if any.
    pub(super) fn beside(model: &Model, level: i32, reach: &Reach) -> Option<Self> {
        let (at, width) = (&reach.upper, model.width(reach.upper.area));
        let band = SCAR_CELL_WIDTHS..if level == 0 { NARROWEST } else { 2.0 * SCAR_CELL_WIDTHS };
        let is_river = model.has_channel(at) && reach.origin == Origin::Generated;
        if !is_river || !band.contains(&(model.cell(level) as f32 / width)) {
            return None;
        }
        let hash = at.hash(model.seed.named("scars"));
        let [chance, side, size, turn] = [0, 1, 2, 3].map(|which| signed_fraction(hash, which));
        let [age, lobes @ ..] = [0, 1, 2].map(|which| signed_fraction(hash.indexed(0), which));
        if chance.abs() >= CHANCE * model.params.meanders * at.floodplain_share() {
            return None;
        }
        let ([x, z], side_sign) = (at.heading, if side < 0.0 { -1.0 } else { 1.0 });
        let outward = [x * turn * 0.7 - z * side_sign, z * turn * 0.7 + x * side_sign];
        let outward = unit([0.0; 2], outward.map(f64::from));
        let away = width * lerp(OFFSETS[0], OFFSETS[1], side.abs());
        Some(Self {
            centre: [0, 1].map(|a| at.position[a] + f64::from(outward[a] * away)),
            outward,
            radius: width * lerp(RADII[0], RADII[1], size.abs()),
            width,
            age: age.abs(),
            lobes: lobes.map(|lobe| lobe * LOPSIDED),
        })
    }

    /// A sort key that puts the oldest first, so that younger scars cut across it. Two keys are
    /// equal only for copies of one scar, from neighbouring tiles.
    pub(super) fn order(&self) -> impl Ord + use<> {
        (!self.age.to_bits(), self.centre.map(f64::to_bits))
    }

    /// The metres from its centre that it reaches.
    pub(super) fn extent(&self) -> f32 {
        self.radius / (1.0 - 2.0 * LOPSIDED)
    }

    pub(super) fn line(&self) -> Line {
        Line([self.centre; 2])
    }

    /// Cuts `silt`, the share of the terrace that earlier scars left at each position. No slope is
    /// made narrower than `least` metres, which would alias.
    #[inline(always)]
    pub(super) fn cut_terrace<const N: usize>(
        &self,
        [x, z]: &Points<f64, N>,
        silt: &mut [f32; N],
        least: f32,
    ) {
        let (mut shown, mut within, mut sines) = ([0.0; N], [0.0; N], [0.0; N]);
        for i in 0..N {
            let from = offset(self.centre, [x[i], z[i]]);
            let (ahead, aside) = (dot(from, self.outward), cross(self.outward, from));
            // The loop is open towards the river.
            shown[i] = smoothstep(0.75 + 1.3 * ahead / self.radius);
            let distance = sqrt(dot(from, from)) + 1e-6;
            let [cos, sin] = [ahead / distance, aside / distance];
            let lobes =
                self.lobes[0] * 2.0 * sin * cos + self.lobes[1] * cos * (4.0 * cos * cos - 3.0);
            (within[i], sines[i]) = (self.radius - distance * (1.0 + lobes), sin);
        }
        let is_cut = |i: usize| (within[i] > 0.0) & (shown[i] > 0.0);
        if !any::<N>(is_cut) {
            return;
        }
        let cut: [f32; N] = each(
            #[inline(always)]
            |i| {
                let widths = within[i] / self.width;
                let floor = lerp(SILT_LEFT[0], SILT_LEFT[1], self.age)
                    + self.scrolls(widths, sines[i], least);
                let swale = smoothstep(2.2 * (1.0 - widths / SWALE)) * lerp(1.0, 0.6, self.age);
                let scarp =
                    smoothstep(within[i] / max(SCARP * self.width * (1.0 + self.age), least));
                lerp(silt[i], floor * (1.0 - swale), shown[i] * scarp)
            },
        );
        *silt = each(|i| if is_cut(i) { cut[i] } else { silt[i] });
    }

    /// Ridges that crowd together to one side, come and go, and fade towards the centre.
    #[inline(always)]
    fn scrolls(&self, widths: f32, sin: f32, least: f32) -> f32 {
        let phase = widths / SCROLL * (1.0 + 2.5 * sin * self.lobes[0]);
        let ridges = (wave(phase) - 0.5) * wave(0.29 * phase + 0.8 * sin + 7.0 * self.age);
        let resolved = smoothstep(SCROLL * self.width / least / 2.0 - 1.0);
        SCROLL_HEIGHT
            * ridges
            * resolved
            * smoothstep(2.0 - 2.6 * widths * self.width / self.radius)
    }
}

/// A smooth wave from 0 to 1, with a crest at each whole `phase`. That must be within 2²² of zero.
#[inline(always)]
fn wave(phase: f32) -> f32 {
    /// An `f32` of this size has no fraction. So adding it rounds, and unlike `floor`, on any vector.
    const ROUNDER: f32 = (3 << 22) as f32;
    let nearest = (phase + ROUNDER) - ROUNDER;
    let floor = nearest - if nearest > phase { 1.0 } else { 0.0 };
    smoothstep((2.0 * (phase - floor) - 1.0).abs())
}
