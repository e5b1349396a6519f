//! Lays out the mountain belts, each as a chain of discs.
//!
//! A continent that overrides an ocean gets a cordillera along its coast. One that meets another continent gets a
//! higher and wider belt, which is a plateau where it is wide enough. The convergent borders of an earlier mosaic of
//! plates leave low, worn ranges in what are now interiors.

use super::borders::Mosaic;
use super::continents::{Continents, Subduction, activity};
use super::random::Pattern;
use super::sites::{Nearest, Nodes, Site};
use super::{EARTH_RADIUS, threshold::bisect};
use alloc::vec::Vec;
use cuesta_noise_core::math::{lerp, max, min, ramp};
use cuesta_noise_core::{Error, Seed};
use glam::Vec3;

// Lengths are in kilometres, and heights in metres. All are tuned by eye, after the ranges named.

/// The noise along a belt that pinches and swells it.
const SWELLS: Pattern = Pattern(4500.0, 2, 0.45);
/// The range of half the width of a cordillera (the Andes), of a collision (the Alps, Iran) and of a worn
/// range (the Urals).
const CORDILLERA: [f32; 2] = [120.0, 300.0];
const COLLISION: [f32; 2] = [150.0, 420.0];
const WORN: [f32; 2] = [-120.0, 230.0];
/// Half the width of the plateau behind the greatest collision (Tibet), and how far along the border it tapers.
const PLATEAU: (f32, f32) = (520.0, 2300.0);
/// The mean height of the crests of the narrowest and the widest young belts, and of worn ones.
const CRESTS: [f32; 2] = [2300.0, 5000.0];
const WORN_CRESTS: f32 = 1050.0;
/// From a trench to the foot of its cordillera.
const SETBACK: f32 = 150.0;
/// The rock in young belts, as the metres of their crests that it would make if it were spread over all the land.
const THICKENING: f32 = 335.0;
/// The most that belts are narrowed or widened to hold that.
const STRETCH: [f32; 2] = [0.35, 2.2];
/// No belt is wider than twice this.
const WIDEST: f32 = 700.0;
/// The plates of the earlier mosaic.
const EARLIER_PLATES: u8 = 22;
/// How far from a belt its foreland reaches, with room for noise.
const REACH: f32 = 1000.0;

/// For each node, its depth in the belts, and the values: the height of the crests, and 1 if they are young or 0 if
/// worn.
pub(super) fn belts(
    nodes: &Nodes,
    continents: &Continents,
    land: f32,
    seed: Seed,
) -> Result<Vec<Nearest<2>>, Error> {
    let mut sites = young(nodes, continents, land, seed)?;
    sites.extend(worn(nodes, seed.named("earlier"))?);
    Ok(nodes.nearest(&sites, REACH, 160.0))
}

fn young(
    nodes: &Nodes,
    continents: &Continents,
    land: f32,
    seed: Seed,
) -> Result<Vec<Site<2>>, Error> {
    let places: Vec<_> = continents.subductions.iter().map(|site| site.at).collect();
    let swells = SWELLS.at(seed.named("swells"), &places)?;
    let great = greatest_collision(nodes, continents);
    let belt = |index: usize, stretch: f32| {
        let Site { at, normal, values: [active, over, under], .. } = continents.subductions[index];
        let swell = ramp(swells[index], -0.35, 0.6);
        let [least, most] = [0, 1].map(|end| lerp(CORDILLERA[end], COLLISION[end], under));
        let half_width = min(lerp(least, most, swell * swell) * stretch, WIDEST);
        let half_width =
            lerp(half_width, PLATEAU.0, under * ramp(at.distance(great), PLATEAU.1, 0.0));
        let radius = lerp(-150.0, half_width, ramp(active * over, 0.0, 0.8));
        let at = at + normal * (SETBACK * (1.0 - under) + max(radius, 0.0));
        let crests = lerp(CRESTS[0], CRESTS[1], ramp(radius, 20.0, 480.0));
        Site { at: at * (EARTH_RADIUS / at.length()), normal, radius, values: [crests, 1.0] }
    };
    // Plates shorten the continents at about the same rate however they are laid out. So where few borders cross
    // land, their belts are wider.
    let volume = |stretch: f32| {
        let on_land = |site: &Site<2>| continents.inland[nodes.lattice.node_at(site.at)] > 0.0;
        let sites = (0..places.len()).map(|index| belt(index, stretch)).filter(on_land);
        // A line at a random angle crosses 4 / π edges of the lattice for each cell of its length.
        let length = nodes.lattice.spacing() * core::f32::consts::FRAC_PI_4;
        sites.map(|site| 2.0 * max(site.radius, 0.0) * length * site.values[0]).sum::<f32>()
    };
    let wanted = THICKENING * land * 4.0 * core::f32::consts::PI * EARTH_RADIUS * EARTH_RADIUS;
    let stretch = bisect(STRETCH, |stretch| volume(stretch) < wanted);
    Ok((0..places.len()).map(|index| belt(index, stretch)).collect())
}

/// The point of a convergent border that has the most land around it. With no such border, the planet's centre.
fn greatest_collision(nodes: &Nodes, continents: &Continents) -> Vec3 {
    let merit = |&Site { at, normal, values: [active, _, under], .. }: &Subduction| {
        let along = normal.cross(at / EARTH_RADIUS);
        let around = [normal, along, -along].map(|way| nodes.lattice.node_at(at + way * 800.0));
        let land: f32 =
            around.iter().map(|&node| ramp(continents.inland[node], -300.0, 600.0)).sum();
        active * under * land
    };
    let sites = continents.subductions.iter().map(|site| (merit(site), site.at));
    sites.fold((0.0, Vec3::ZERO), |best, own| if own.0 > best.0 { own } else { best }).1
}

fn worn(nodes: &Nodes, seed: Seed) -> Result<Vec<Site<2>>, Error> {
    let mut sutures = Mosaic::new(nodes, EARLIER_PLATES, seed)?.borders;
    sutures.retain(|border| border.closing > 0.0);
    let places: Vec<_> = sutures.iter().map(|border| border.at).collect();
    let swells = SWELLS.at(seed.named("swells"), &places)?;
    let sites = sutures.iter().zip(swells).map(|(border, swell)| {
        let radius = lerp(WORN[0], WORN[1], activity(border.closing) * ramp(swell, -0.6, 0.45));
        Site { at: border.at, normal: border.normal, radius, values: [WORN_CRESTS, 0.0] }
    });
    Ok(sites.collect())
}
