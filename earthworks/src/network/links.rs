//! Decides which neighbouring sites are joined, and drafts the road between two of them as if there were no other.

use super::territories::Seat;
use super::{Network, Site};
use crate::route::{Country, Route, RouteParams};
use alloc::vec::Vec;
use cuesta_noise_core::math::min;
use cuesta_noise_core::{Error, ErrorKind, NoiseFn, Simplex};
use glam::DVec3;

/// A link is left out if the way through a third site is less than this many times as long. Tuned by eye: at √2 the
/// network is about a Gabriel graph, and at 2 about a relative neighbourhood graph.
const DETOUR: f64 = 1.8;
/// The noise that stands for bogs, thickets and fields, which bend a road on level ground. Its wavelength is in metres.
/// Tuned by eye.
const SOIL_WAVELENGTH: f64 = 1100.0;
const SOIL_OCTAVES: u32 = 3;
const SOIL_CONTRAST: f32 = 1.2;

/// A link's road, before it has met any other.
#[derive(Debug)]
pub(super) struct Draft<const D: usize> {
    /// From the site that has the lower id.
    pub(super) route: Route<D>,
    /// For each of its sites, the points from there up to which the road is well inside that site's territory. The
    /// site's junctions may change those.
    pub(super) gates: [usize; 2],
}

/// The metres that a road's edge keeps from any territory but its own two, so that its banks never reach one.
pub(super) fn margin(params: &RouteParams) -> f64 {
    params.falloff + 4.0
}

/// Whether the way from `a` to `b` through `third` makes their own link needless.
pub(super) fn is_bypassed<const D: usize>([a, b]: [&Site<D>; 2], third: &Site<D>) -> bool {
    let [direct, first, second] =
        [(a, b), (a, third), (b, third)].map(|(from, to)| (to.place - from.place).length());
    // Only a triangle's longest side can go, so its three sites stay joined.
    first < direct && second < direct && first + second < DETOUR * direct
}

/// The metres by which a place is inside the land that the road between two `seats` may use.
pub(super) fn fence<const D: usize>(
    network: &Network<D>,
    params: &RouteParams,
    seats: &[Seat],
) -> impl Fn(DVec3) -> f64 + use<D> {
    // For each seat: its place, and a point and the normal of each of its other borders.
    let borders = |seat: &Seat| {
        let mut others = network.territories.neighbours(*seat, 0.0);
        others.retain(|other| seats.iter().all(|own| own.id != other.id));
        // A road in one territory must also keep clear of the other's neighbours.
        for own in seats.iter().filter(|own| own.id != seat.id) {
            let theirs = network.territories.neighbours(*own, 0.0).into_iter();
            let is_new = |other: &Seat| other.id != seat.id && !others.contains(other);
            others.extend(theirs.filter(is_new).collect::<Vec<_>>());
        }
        let border = |other: &Seat| {
            let inwards = seat.place - other.place;
            (other.place + inwards * 0.5, inwards / inwards.length())
        };
        (seat.place, others.iter().map(border).collect::<Vec<_>>())
    };
    let (all, margin): (Vec<_>, _) = (seats.iter().map(borders).collect(), margin(params));
    move |place| {
        let distance = |seat: DVec3| (seat - place).length_squared();
        let own = all.iter().min_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
        let clearances = own.into_iter().flat_map(|(_, borders)| borders);
        clearances.map(|&(on, inwards)| (place - on).dot(inwards)).fold(f64::MAX, min) - margin
    }
}

/// The road between two sites, within their territories, unless none can be built. The first has the lower id.
pub(super) fn draft<const D: usize>(
    network: &Network<D>,
    params: &RouteParams,
    country: &Country<'_, D>,
    seats: [Seat; 2],
    sites: [&Site<D>; 2],
) -> Result<Option<Draft<D>>, Error> {
    let (fence, mut country) = (fence(network, params, &seats), *country);
    let soil = Simplex::<3>::new(network.seed.named("soil"), SOIL_WAVELENGTH)?.fbm(SOIL_OCTAVES)?;
    let soil = soil.scale(SOIL_CONTRAST).offset(0.5).clamp(0.0, 1.0)?.scale(network.wander);
    country.soil = Some(&soil);
    country.fence = Some(&fence);
    country.sites = &sites;
    country.roads = &[];
    let route = match params.find(&country, sites.map(|site| site.place)) {
        Ok(route) => route,
        Err(error) if is_refusal(&error) => return Ok(None),
        Err(error) => return Err(error),
    };
    let (last, inset) = (route.last(), margin(params) + params.width);
    let gates = [0, 1].map(|end| {
        let index = |count: usize| if end == 0 { count } else { last - count };
        let is_inside = |&count: &usize| {
            seats[end].clearance(&seats[1 - end], route.station(index(count))) > inset
        };
        let inside = (0..=last).take_while(is_inside);
        inside.filter(|&count| !route.is_near_bridge(index(count), 0)).last().unwrap_or(0)
    });
    Ok(Some(Draft { route, gates }))
}

/// Whether an error only says that there is no way.
fn is_refusal(error: &Error) -> bool {
    error.kind() != ErrorKind::Cancelled && ["from", "to", "corridor"].contains(&error.name())
}
