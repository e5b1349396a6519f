//! Stand-ins for the village that a game would put on a site: cottages that face the roads. Every size is in
//! metres, and tuned by eye.

use super::solids::{Material, Solids};
use super::surface::Segment;
use cuesta::Seed;
use cuesta::noise::Stream;
use glam::{DVec2, DVec3};

/// Round a house's middle. No road or other house comes within it.
const PLOT: f64 = 6.2;
/// One place is tried for each so many square metres of a site, up to a limit.
const AREA_FOR_A_TRY: f64 = 8.0;
const MAX_TRIES: f64 = 4000.0;
/// A house stands this near to a road's edge at most, if the site has any.
const SETBACK: f64 = 11.0;

/// `centre` is on the site's level ground.
pub(super) fn build(
    id: u64,
    (centre, radius): (DVec3, f64),
    up: DVec3,
    roads: &[Segment],
    solids: &mut Solids,
) {
    let (mut dice, (east, south)) = (Seed::new(id).stream(), up.any_orthonormal_pair());
    let near: Vec<_> =
        roads.iter().filter(|road| road.nearest(centre).distance(centre) < 2.0 * radius).collect();
    let mut plots: Vec<DVec3> = Vec::new();
    for _ in 0..(4.0 * radius * radius / AREA_FOR_A_TRY).min(MAX_TRIES) as u32 {
        let offset = (DVec2::new(dice.fraction(), dice.fraction()) * 2.0 - 1.0) * radius;
        let at = centre + east * offset.x + south * offset.y;
        let towards = near.iter().map(|road| (road.nearest(at) - at, road.width / 2.0));
        let street = towards.min_by(|a, b| a.0.length().total_cmp(&b.0.length()));
        let fits =
            street.is_none_or(|(way, half)| (PLOT..SETBACK).contains(&(way.length() - half)));
        if fits
            && offset.length() < radius - PLOT / 2.0
            && plots.iter().all(|other| other.distance(at) > 2.0 * PLOT)
        {
            let front = street.map_or(centre - at, |(way, _)| way).reject_from_normalized(up);
            plots.push(at);
            add_house(at, front.normalize_or(east), up, &mut dice, solids);
        }
    }
}

fn add_house(at: DVec3, front: DVec3, up: DVec3, dice: &mut Stream, solids: &mut Solids) {
    solids.begin_building(at, up, dice.fraction());
    let (long, deep) = (3.6 + 1.6 * dice.fraction(), 2.5 + 0.6 * dice.fraction());
    let storeys = if dice.fraction() < 0.35 { 2_u8 } else { 1 };
    let (eaves, pitch) = (0.5 + 2.3 * f64::from(storeys), 0.75 + 0.3 * dice.fraction());
    let ridge = eaves + pitch * deep;
    // A cross-section, in metres to the front and up, drawn out between two places along the ridge.
    let point = |along: f64, [out, height]: [f64; 2]| {
        at + front.cross(up) * along + front * out + up * height
    };
    let block = |solids: &mut Solids,
                 along: [f64; 2],
                 [back, out]: [f64; 2],
                 [low, high]: [f64; 2],
                 material| {
        let outline = [[back, low], [out, low], [out, high], [back, high]];
        solids.add(along.map(|along| outline.map(|corner| point(along, corner))), material);
    };

    let gable = [[-deep, 0.0], [deep, 0.0], [deep, eaves], [0.0, ridge], [-deep, eaves]];
    solids.add(
        [-long, long].map(|along| gable.map(|corner| point(along, corner))),
        Material::Plaster,
    );
    block(
        solids,
        [-long - 0.06, long + 0.06],
        [-deep - 0.06, deep + 0.06],
        [-3.0, 0.55],
        Material::Masonry,
    );
    block(solids, [long - 1.3, long - 0.5], [-0.4, 0.4], [eaves, ridge + 0.9], Material::Masonry);
    for side in [-1.0, 1.0] {
        let (out, low) = (side * (deep + 0.5), eaves - 0.5 * pitch);
        let slope = [[0.0, ridge], [out, low], [out, low + 0.2], [0.0, ridge + 0.2]];
        let ends = [-long - 0.35, long + 0.35];
        solids.add(ends.map(|along| slope.map(|corner| point(along, corner))), Material::Roof);
    }

    block(solids, [-0.5, 0.5], [0.0, deep + 0.09], [0.0, 2.05], Material::Timber);
    for sill in (0..storeys).map(|storey| 1.15 + 2.3 * f64::from(storey)) {
        // Each goes right through the house, and so shows on both sides.
        let (through, heights) = ([-deep - 0.04, deep + 0.04], [sill, sill + 0.9]);
        for middle in [-0.58 * long, 0.58 * long] {
            block(solids, [middle - 0.42, middle + 0.42], through, heights, Material::Timber);
        }
        block(solids, [-long - 0.04, long + 0.04], [-0.4, 0.4], heights, Material::Timber);
    }
}
