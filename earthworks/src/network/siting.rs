//! Chooses a territory's site.
//!
//! Hashed candidates are spread over the territory, away from its borders. For each kind in turn, those that meet its
//! conditions are ranked by flatness, and the first whose whole pad proves to be dry is taken.

use super::site::{LOBES, Site, SiteParams};
use super::territories::Seat;
use super::{Network, WIDEST_SITE_BANK};
use crate::route::{Country, Lines};
use alloc::vec;
use alloc::vec::Vec;
use core::f64::consts::TAU;
use cuesta_noise_core::math::{clamp, max};
use cuesta_noise_core::{Error, Seed};
use glam::DVec3;

/// Candidates along each side of a square that is a spacing wide. About a third are far enough from the borders.
const CANDIDATES: i32 = 18;
/// The share of the spacing that a site keeps from its territory's borders. Tuned by eye.
const INSET: f64 = 0.2;
/// The most that a hash adds to a candidate's slope when they are ranked. Tuned by eye: without it, every site would
/// lie on a flood plain.
const WHIM: f64 = 0.03;
/// Places on a candidate's rim at which its slope is measured, and on each ring at which water is looked for.
const RIM: usize = 6;
const WATER_RING: usize = 12;
/// The most candidates of each kind whose whole pad is sounded. Chosen to bound the work.
const TRIES: usize = 8;
/// Soundings from a pad's centre to the foot of its widest bank. Chosen to be about 6 m apart on a village.
const SOUNDINGS: i32 = 16;
/// A bank's width on level ground, and what each metre of cut or fill adds. Tuned by eye.
const BANK: [f64; 2] = [8.0, 4.0];
/// The metres that a site stands above the sea at least. Tuned by eye.
const ABOVE_SEA: f64 = 1.0;

struct Search<'a, const D: usize> {
    country: &'a Country<'a, D>,
    rivers: Lines,
    seed: Seed,
    id: u64,
}

pub(super) fn choose<const D: usize>(
    network: &Network<D>,
    country: &Country<'_, D>,
    seat: Seat,
) -> Result<Option<Site<D>>, Error> {
    let (seed, spacing) =
        (network.seed.named("sites").indexed(seat.id), network.territories.spacing);
    let roll = |kind: usize| seed.named("kind").indexed(kind as u64).stream().fraction();
    let mut kinds: Vec<_> = network.kinds.iter().enumerate().collect();
    kinds.retain(|(kind, params)| roll(*kind) < params.chance);
    kinds.sort_by(|a, b| a.1.chance.total_cmp(&b.1.chance).then(roll(a.0).total_cmp(&roll(b.0))));

    let mut candidates = candidates(network, seat, seed);
    candidates.retain(|&(place, _)| country.allows(place, 0.0));
    let sight =
        |params: &SiteParams| max(reach(params), params.radius + params.near_water.unwrap_or(0.0));
    let Some(sight) = kinds.iter().map(|(_, params)| sight(params)).reduce(max) else {
        return Ok(None);
    };
    if candidates.is_empty() {
        return Ok(None);
    }
    let rivers = country.river_lines(seat.place, 0.71 * spacing + sight)?;
    let search = Search { country, rivers, seed, id: seat.id };
    for (kind, params) in kinds {
        let fits = |&&(place, to_border): &&(DVec3, f64)| {
            // Its weight is blurred by up to a bank's width more, and that must not pass the border either.
            to_border > reach(params) + WIDEST_SITE_BANK
                && country.allows(place, reach(params))
                && country.is_clear(place, reach(params))
                && search.rivers.nearest(place, params.radius * (1.0 + LOBES) + BANK[0]).is_none()
        };
        let places: Vec<DVec3> = candidates.iter().filter(fits).map(|&(place, _)| place).collect();
        let mut places = search.flattest(params, &places)?;
        search.keep_suitable(kind, &mut places)?;
        search.keep_near_water(params, &mut places)?;
        for &place in places.iter().take(TRIES) {
            if let Some(site) = search.level(kind, params, place)? {
                return Ok(Some(site));
            }
        }
    }
    Ok(None)
}

/// The metres from a site's centre to the foot of its banks, at most.
fn reach(params: &SiteParams) -> f64 {
    params.radius * (1.0 + LOBES) + WIDEST_SITE_BANK
}

/// Places in a territory, each with its metres to the border.
fn candidates<const D: usize>(network: &Network<D>, seat: Seat, seed: Seed) -> Vec<(DVec3, f64)> {
    let (territories, mut stream) = (&network.territories, seed.stream());
    let (others, [east, south]) =
        (territories.near(seat.place), territories.datum.tangents(seat.place));
    let candidate = |index: i32| {
        let [x, z] = [index % CANDIDATES, index / CANDIDATES]
            .map(|cell| (f64::from(cell) + stream.fraction()) / f64::from(CANDIDATES) - 0.5);
        let place =
            territories.datum.project(seat.place + (east * x + south * z) * territories.spacing);
        let borders = others.iter().filter(|other| other.id != seat.id);
        let to_border = borders.map(|other| seat.clearance(other, place)).min_by(f64::total_cmp)?;
        (to_border > INSET * territories.spacing).then_some((place, to_border))
    };
    (0..CANDIDATES * CANDIDATES).filter_map(candidate).collect()
}

impl<const D: usize> Search<'_, D> {
    /// `count` places round `centre`.
    fn ring(
        &self,
        centre: DVec3,
        radius: f64,
        count: usize,
    ) -> impl Iterator<Item = DVec3> + use<D> {
        let (datum, [east, south]) = (self.country.datum, self.country.datum.tangents(centre));
        (0..count).map(move |index| {
            let (sin, cos) = libm::sincos(TAU * index as f64 / count as f64);
            datum.project(centre + (east * cos + south * sin) * radius)
        })
    }

    /// Those of `places` that are dry, at a fitting height and flat enough, with the best first.
    fn flattest(&self, params: &SiteParams, places: &[DVec3]) -> Result<Vec<DVec3>, Error> {
        let stencil =
            |&place: &DVec3| [place].into_iter().chain(self.ring(place, params.radius, RIM));
        let soundings = self.country.sound(places.iter().flat_map(stencil), 0.0)?;
        let ([lowest, highest], steepest) =
            (params.heights, libm::tan(params.max_slope.into()).abs());
        let (mut ranked, mut whims) = (Vec::new(), self.seed.named("whim").stream());
        for (&place, soundings) in places.iter().zip(soundings.chunks(1 + RIM)) {
            let (centre, whim) = (soundings[0].ground, WHIM * whims.fraction());
            let rise = soundings.iter().map(|rim| (rim.ground - centre).abs()).fold(0.0, max);
            if soundings.iter().all(|sounding| sounding.depth <= 0.0)
                && (lowest..=highest).contains(&(centre as f32))
                && rise <= steepest * params.radius
            {
                ranked.push((rise / params.radius + whim, place));
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(ranked.into_iter().map(|(_, place)| place).collect())
    }

    fn keep_suitable(&self, kind: usize, places: &mut Vec<DVec3>) -> Result<(), Error> {
        let Some(judge) = self.country.suitability.filter(|_| !places.is_empty()) else {
            return Ok(());
        };
        let points: Vec<_> = places.iter().map(|&place| self.country.datum.point(place)).collect();
        let mut weights = vec![1.0; points.len()];
        judge(kind, &points, &mut weights)?;
        let mut weights = weights.into_iter();
        places.retain(|_| weights.next().is_some_and(|weight| weight > 0.5));
        Ok(())
    }

    /// Rivers are measured. Lakes and the sea are looked for on two rings, which can miss a pond.
    fn keep_near_water(&self, params: &SiteParams, places: &mut Vec<DVec3>) -> Result<(), Error> {
        let Some(metres) = params.near_water else { return Ok(()) };
        let rings = |&place: &DVec3| {
            [0.5, 1.0].map(|share| self.ring(place, params.radius + share * metres, WATER_RING))
        };
        let soundings = self.country.sound(places.iter().flat_map(rings).flatten(), 0.0)?;
        let mut soundings = soundings.chunks(2 * WATER_RING);
        places.retain(|&place| {
            soundings.next().is_some_and(|rings| rings.iter().any(|sounding| sounding.depth > 0.0))
                || self.rivers.nearest(place, params.radius + metres).is_some()
        });
        Ok(())
    }

    /// The site at `place`, at the mean height of its ground, unless its pad or banks would touch water.
    fn level(
        &self,
        kind: usize,
        params: &SiteParams,
        place: DVec3,
    ) -> Result<Option<Site<D>>, Error> {
        let (datum, [east, south]) = (self.country.datum, self.country.datum.tangents(place));
        let mut stream = self.seed.named("outline").stream();
        let axes = [(); 3].map(|()| {
            let (sin, cos) = libm::sincos(TAU * stream.fraction());
            east * cos + south * sin
        });
        let mut site =
            Site { id: self.id, kind, place, height: 0.0, radius: params.radius, bank: 0.0, axes };

        let step = reach(params) / f64::from(SOUNDINGS);
        let span = -SOUNDINGS - 1..=SOUNDINGS + 1;
        let grid = span.clone().flat_map(|z| span.clone().map(move |x| [x, z].map(f64::from)));
        let sight = WIDEST_SITE_BANK + step;
        let places: Vec<(DVec3, f64)> = grid
            .map(|[x, z]| datum.project(place + (east * x + south * z) * step))
            .map(|place| (place, site.distance(place, sight)))
            .filter(|&(_, distance)| distance < sight)
            .collect();
        let soundings = self.country.sound(places.iter().map(|&(place, _)| place), 0.0)?;
        let found = || places.iter().map(|&(_, distance)| distance).zip(&soundings);
        let inside = found().filter(|&(distance, _)| distance <= 0.0).map(|(_, at)| at.ground);
        let mean = inside.clone().sum::<f64>() / inside.clone().count() as f64;
        let deepest = inside.map(|ground| (ground - mean).abs()).fold(0.0, max);
        site.height = mean as f32;
        site.bank = clamp(BANK[0] + BANK[1] * deepest, 0.0, WIDEST_SITE_BANK);

        let is_sound = found().all(|(distance, at)| at.depth <= 0.0 || distance > site.bank + step)
            && self
                .rivers
                .nearest(place, params.radius * (1.0 + LOBES) + site.bank + 2.0)
                .is_none()
            && mean >= self.country.sea_level + ABOVE_SEA
            && (params.heights[0]..=params.heights[1]).contains(&site.height);
        Ok(is_sound.then_some(site))
    }
}
