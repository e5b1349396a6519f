//! Sizes a road's banks: wide enough for their cut or fill to stand, and short of any water.

use super::{Route, Setting, Sounding};
use crate::datum::unit;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::{clamp, max, min};
use glam::DVec3;

/// A bank's width where the road lies on the ground, and what each metre of cut or fill adds. Tuned by eye: on level
/// ground it is then about 30° at its steepest.
const WIDTH: [f64; 2] = [3.0, 2.5];
/// The narrowest bank, in metres, which is a retaining wall. Tuned by eye.
const WALL: f64 = 0.5;
/// Metres between a bank's foot and a river. Chosen to allow for a listed river that is a little off its water.
const RIVER_MARGIN: f64 = 1.5;
/// The most that a bank widens for each metre of road. Tuned by eye.
const TAPER: f64 = 0.35;
/// Stations from one cross-section to the next. Chosen to bound the work.
const SECTION_EVERY: usize = 3;
/// The shares of the widest bank at which a cross-section is sounded, on each side.
const OFFSETS: [f64; 5] = [0.03, 0.17, 0.36, 0.62, 1.0];

/// Sets the banks of `route`. `ground` is at its stations. It gives a station at which the road itself is in water.
pub(super) fn size<const D: usize>(
    setting: &Setting<'_, D>,
    route: &mut Route<D>,
    ground: &[Sounding],
) -> Result<Option<usize>, Error> {
    let (half_width, widest) = (route.width / 2.0, setting.params.falloff);
    let (stations, last): (Vec<DVec3>, _) = (route.stations().collect(), route.last());
    let on_deck = |at: usize| route.bridges.iter().any(|&[first, last]| first < at && at < last);
    let sections: Vec<usize> =
        (0..=last).filter(|&at| (at % SECTION_EVERY == 0 || at == last) && !on_deck(at)).collect();
    let across = sections.iter().flat_map(|&at| {
        let (datum, place) = (setting.datum, stations[at]);
        let heading = stations[(at + 1).min(last)] - stations[at.saturating_sub(1)];
        let right = unit(heading.cross(datum.up(place)));
        OFFSETS.into_iter().flat_map(move |share| {
            [right, -right].map(|side| datum.project(place + side * (half_width + share * widest)))
        })
    });
    let soundings = setting.country.sound(across, 0.0)?;

    let needed = |at: usize, ground: f64| {
        WIDTH[0] + WIDTH[1] * (ground - f64::from(route.heights[at])).abs()
    };
    let (mut wanted, mut room) = (vec![0.0; last + 1], vec![widest; last + 1]);
    let mut flooded = None;
    for at in (0..=last).filter(|&at| !on_deck(at)) {
        wanted[at] = needed(at, ground[at].ground);
        flooded = flooded.or((ground[at].depth > 0.0).then_some(at));
    }
    for (&at, section) in sections.iter().zip(soundings.chunks(2 * OFFSETS.len())) {
        wanted[at] = section[..2].iter().map(|edge| needed(at, edge.ground)).fold(wanted[at], max);
        match section.iter().position(|sounding| sounding.depth > 0.0).map(|wet| wet / 2) {
            Some(0) => flooded = flooded.or(Some(at)),
            Some(wet) => room[at] = OFFSETS[wet - 1] * widest,
            None => {}
        }
    }
    for (room, &place) in room.iter_mut().zip(&stations) {
        if let Some(river) = setting.rivers.nearest(place, half_width + widest + RIVER_MARGIN) {
            *room = min(*room, max(0.0, river.to_edge - half_width - RIVER_MARGIN));
        }
    }

    let gaps = (0..last).map(|at| (at, at + 1));
    for (from, to) in gaps.clone().chain(gaps.rev().map(|(to, from)| (from, to))) {
        let change = TAPER * (stations[to] - stations[from]).length();
        wanted[to] = max(wanted[to], wanted[from] - change);
        room[to] = min(room[to], room[from] + change);
    }
    let bank = |(wanted, room): (f64, f64)| clamp(min(wanted, room), WALL, widest) as f32;
    route.banks = wanted.into_iter().zip(room).map(bank).collect();
    Ok(flooded)
}
