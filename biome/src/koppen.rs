//! Köppen's classes of climate, with the criteria of Peel, Finlayson and McMahon (2007).
//!
//! Those are written for twelve months, and here there are two seasons. So the mean temperature is that of the
//! warmest and coldest months, a month's temperature lies on a sine wave between them, and the driest and wettest
//! months have `(P / 12) × (1 ∓ 1.9 |2 s - 1|)`, where `s` is the summer's share of the year's precipitation `P`.
//! In the tropics that 1.9 is π/2, as for a sine wave.
//!
//! | Class | Where |
//! |---|---|
//! | E | The warmest month is under 10 °C: `ET`, or `EF` if it is under 0 °C |
//! | B | `P` is under `20 T + 140` mm: 140 more if 70% falls in summer, and 140 less if in winter. `BW` under half of that, or else `BS`; `h` if the mean `T` is 18 °C or more, or else `k`. |
//! | A | The coldest month is 18 °C or more: `Af` if the driest has 60 mm, `Am` if it has `100 - P / 25`, or else `Aw` |
//! | C, D | The coldest month is above 0 °C, or is not |
//! | `s`, `w`, `f` | A summer month has under 40 mm and under a third of the wettest; a winter month has under a tenth of it; neither |
//! | `a`, `b`, `c`, `d` | The warmest month is 22 °C or more; four months are above 10 °C; neither; and the coldest is under -38 °C |
//!
//! The first of E, B and A that holds wins. Peel tests B first, which would call the middle of an ice sheet a
//! desert if it were dry enough; at such temperatures the threshold is nearly always negative, so little differs.
//!
//! Each test gives a share from 0 to 1, which is soft if its factor has a blend. A class's weight is the product of
//! the shares on the way to it, so the weights sum to 1.

use crate::Factor;
use crate::Seasons;
use crate::border::{Border, RUN, any};
use crate::colour::from_code;
use core::f32::consts::{FRAC_PI_2, PI};
use cuesta_noise_core::math::{max, min};

/// How far the driest and wettest months are from the mean, for their half-years. A sine wave would give π/2, but
/// outside the tropics the wet seasons are more peaked. Tuned by eye, against the normals of some towns.
const PEAKEDNESS: f32 = 1.9;
/// The summer's share under which its driest month has a third of the wettest. Derived from [`PEAKEDNESS`].
const DRY_SUMMER: f32 = 0.5 - 0.25 / PEAKEDNESS;
/// The share over which the winter's driest month has a tenth of the wettest. Derived likewise.
const DRY_WINTER: f32 = 0.5 + 4.5 / 11.0 / PEAKEDNESS;

macro_rules! classes {
    ($($class:ident $about:literal $damp:literal $dry:literal,)*) => {
        /// The biomes of [`ClassifierParams::koppen`](crate::ClassifierParams::koppen). Cast one to `usize` for its
        /// place among the weights. [`Seasons::koppen`] gives that of one place.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Koppen {
            $(#[doc = $about] $class,)*
        }

        impl Koppen {
            /// All thirty, in order.
            pub const ALL: &'static [Self] = &[$(Self::$class),*];

            /// Its symbol, such as `Cfb`.
            pub fn name(self) -> &'static str {
                [$(stringify!($class)),*][self as usize]
            }

            /// A lush and a bare colour of such land as seen from space, for a [`Palette`](crate::Palette). They are
            /// tuned by eye.
            pub fn colours(self) -> [[f32; 3]; 2] {
                [$([$damp, $dry]),*][self as usize].map(from_code)
            }
        }
    };
}

classes! {
    Af "Tropical rainforest." 0x1C4220 0x2E5826,
    Am "Tropical monsoon forest." 0x264E22 0x42642C,
    Aw "Tropical savanna." 0x4C662E 0x8A8646,
    BWh "Hot desert." 0xA87C4E 0xD0B484,
    BWk "Cold desert." 0x8A785A 0xB8A47E,
    BSh "Hot steppe." 0x84804A 0xB49462,
    BSk "Cold steppe." 0x7E8050 0xAA9C6C,
    Csa "Mediterranean, with hot summers." 0x566A38 0x948C54,
    Csb "Mediterranean, with warm summers." 0x405E32 0x78804A,
    Csc "Mediterranean, with cool summers." 0x425838 0x70744E,
    Cwa "Subtropical monsoon." 0x3C5E2C 0x707C40,
    Cwb "Subtropical highland." 0x446032 0x7A7E48,
    Cwc "Cool subtropical highland." 0x56643E 0x868054,
    Cfa "Humid subtropical." 0x2E5628 0x567436,
    Cfb "Oceanic." 0x32582C 0x5C7C3C,
    Cfc "Subpolar oceanic." 0x38523A 0x60704A,
    Dsa "Continental, with hot, dry summers." 0x626E40 0x9A905E,
    Dsb "Continental, with warm, dry summers." 0x485E38 0x828052,
    Dsc "Subarctic, with dry summers." 0x3E5238 0x6E7050,
    Dsd "Subarctic, with dry summers and bitter winters." 0x48563C 0x747054,
    Dwa "Continental, with hot summers and dry winters." 0x466432 0x7A8248,
    Dwb "Continental, with warm summers and dry winters." 0x3A5A30 0x687642,
    Dwc "Subarctic, with dry winters." 0x344E30 0x606A44,
    Dwd "Subarctic, with dry and bitter winters." 0x405236 0x6A6C4A,
    Dfa "Humid continental, with hot summers." 0x3C602E 0x6C8040,
    Dfb "Humid continental, with warm summers." 0x30542C 0x587238,
    Dfc "Subarctic: boreal forest." 0x28442C 0x485C38,
    Dfd "Subarctic, with bitter winters." 0x384E34 0x606646,
    ET "Tundra." 0x62684C 0x908670,
    EF "Ice cap." 0xE0E8F0 0xF6F7F8,
}

const CLASSES: usize = Koppen::ALL.len();
/// What decides a class, in the order that the functions here take them.
pub(crate) const FACTORS: [Factor; 4] =
    [Factor::Summer, Factor::Winter, Factor::Precipitation, Factor::SummerRain];

impl Koppen {
    /// The letter of its group: `A` tropical, `B` dry, `C` temperate, `D` continental or `E` polar.
    pub fn group(self) -> char {
        char::from(self.name().as_bytes()[0])
    }

    pub(crate) fn of(seasons: &Seasons) -> Self {
        let values =
            [seasons.summer(), seasons.winter(), seasons.precipitation(), seasons.summer_rain()];
        let mut weights = [0.0; CLASSES];
        let runs = values.each_ref().map(core::slice::from_ref);
        weigh_up_to::<1>(runs, [Border::default(); 4], &mut weights, 1);
        Self::ALL[weights.iter().position(|&weight| weight > 0.5).unwrap_or(0)]
    }
}

/// Sets the weights of one run, which start as zeros. That of class `c` starts at `c * stride` in `weights`.
#[inline(always)]
pub(crate) fn weigh(values: [&[f32]; 4], borders: [Border; 4], weights: &mut [f32], stride: usize) {
    weigh_up_to::<RUN>(values, borders, weights, stride);
}

#[inline(always)]
fn weigh_up_to<const N: usize>(
    values: [&[f32]; 4],
    borders: [Border; 4],
    weights: &mut [f32],
    stride: usize,
) {
    let len = values[0].len().min(N);
    let [summers, winters, rains, shares] = values.map(|run| &run[..len]);
    let mut tests = [[0.0; N]; TESTS];
    for i in 0..len {
        let passed = test([summers[i], winters[i], rains[i], shares[i]], borders);
        for n in 0..TESTS {
            tests[n][i] = passed[n];
        }
    }
    // Most runs lie in a few classes, so each class is dropped at the first test that none of the run passes.
    let mut weight = [0.0; N];
    let weight = &mut weight[..len];
    'classes: for (&class, map) in Koppen::ALL.iter().zip(weights.chunks_mut(stride)) {
        weight.fill(1.0);
        for &(test, wanted) in path(class).iter().copied().flatten() {
            for (weight, &share) in weight.iter_mut().zip(&tests[test as usize]) {
                *weight *= if wanted { share } else { 1.0 - share };
            }
            if !any(weight) {
                continue 'classes;
            }
        }
        map[..len].copy_from_slice(weight);
    }
}

/// The questions that decide a class.
#[derive(Clone, Copy)]
enum Test {
    Thaws,
    HasTrees,
    PastDesert,
    Humid,
    HotYear,
    Tropical,
    AlwaysWet,
    Monsoonal,
    MildWinter,
    DrySummer,
    DryWinter,
    HotSummer,
    LongSummer,
    BitterWinter,
}

const TESTS: usize = Test::BitterWinter as usize + 1;

/// How far one sample passes each [`Test`], in their order.
#[inline(always)]
fn test([summer, winter, rain, share]: [f32; 4], borders: [Border; 4]) -> [f32; TESTS] {
    let [by_summer, by_winter, by_rain, by_share] = borders;
    let mean = 0.5 * (summer + winter);
    let wet_season = by_share.far_share(share - 0.7) + by_share.far_share(share - 0.3);
    let arid = 20.0 * mean + 140.0 * wet_season;
    // The millimetres that a year of driest months would have.
    let driest = |peakedness: f32| rain * max(1.0 - peakedness * (2.0 * share - 1.0).abs(), 0.0);
    let (tropical, temperate) = (driest(FRAC_PI_2), driest(PEAKEDNESS));
    // That depends on both the rain and its share, so its borders are softened by both their blends.
    let by_month =
        Border { blend: by_rain.blend + by_share.blend * PI * max(rain, 0.0), ..by_rain };
    [
        by_summer.far_share(summer),
        by_summer.far_share(summer - 10.0),
        by_rain.far_share(rain - 0.5 * arid),
        by_rain.far_share(rain - arid),
        by_summer.far_share(mean - 18.0),
        by_winter.far_share(winter - 18.0),
        by_month.far_share(tropical - 12.0 * 60.0),
        by_month.far_share(tropical - 12.0 * (100.0 - rain / 25.0)),
        by_winter.far_share(winter),
        min(by_share.far_share(DRY_SUMMER - share), by_month.far_share(12.0 * 40.0 - temperate)),
        by_share.far_share(share - DRY_WINTER),
        by_summer.far_share(summer - 22.0),
        // The warmest third of a sine wave lies above half of its amplitude.
        by_summer.far_share(0.5 * (mean + summer) - 10.0),
        1.0 - by_winter.far_share(winter + 38.0),
    ]
}

/// The answers that lead to a class: those for each letter of its symbol in turn.
#[inline(always)]
fn path(class: Koppen) -> [&'static [(Test, bool)]; 3] {
    use Test::*;
    let name = class.name().as_bytes();
    let first: &[_] = match name[0] {
        b'A' => &[(Tropical, true), (Humid, true), (HasTrees, true)],
        b'B' => &[(Humid, false), (HasTrees, true)],
        b'C' => &[(Tropical, false), (MildWinter, true), (Humid, true), (HasTrees, true)],
        b'D' => &[(MildWinter, false), (Tropical, false), (Humid, true), (HasTrees, true)],
        _ => &[(HasTrees, false)],
    };
    let second: &[_] = match (name[0], name[1]) {
        (b'A', b'f') => &[(AlwaysWet, true)],
        (b'A', b'm') => &[(AlwaysWet, false), (Monsoonal, true)],
        (b'A', _) => &[(AlwaysWet, false), (Monsoonal, false)],
        (b'B', b'W') => &[(PastDesert, false)],
        (b'B', _) => &[(PastDesert, true)],
        (_, b'T') => &[(Thaws, true)],
        (_, b'F') => &[(Thaws, false)],
        (_, b's') => &[(DrySummer, true)],
        (_, b'w') => &[(DrySummer, false), (DryWinter, true)],
        _ => &[(DrySummer, false), (DryWinter, false)],
    };
    let third: &[_] = match (name[0], name.get(2)) {
        (_, None) => &[],
        (_, Some(b'h')) => &[(HotYear, true)],
        (_, Some(b'k')) => &[(HotYear, false)],
        (_, Some(b'a')) => &[(HotSummer, true)],
        (_, Some(b'b')) => &[(HotSummer, false), (LongSummer, true)],
        (b'C', _) => &[(HotSummer, false), (LongSummer, false)],
        (_, Some(b'c')) => &[(HotSummer, false), (LongSummer, false), (BitterWinter, false)],
        _ => &[(HotSummer, false), (LongSummer, false), (BitterWinter, true)],
    };
    [first, second, third]
}
