//! The floor of the ocean, and the chains of volcanoes that hotspots leave on it.
//!
//! Crust forms at a ridge, and sinks as it cools: at an age of t million years it lies 2,500 + 350 √t metres deep
//! (Parsons and Sclater 1977). The law holds for about 70 million years, and older crust levels off. The age is the
//! distance from the ridge over the speed of spreading.

use super::EARTH_RADIUS;
use super::borders::{Mosaic, unit};
use super::continents::activity;
use super::random::{between, direction};
use super::sites::{Nearest, Nodes, Site};
use crate::lanes::soft_max;
use alloc::vec::Vec;
use cuesta_noise_core::Seed;
use cuesta_noise_core::math::{clamp, sqrt};
use glam::Vec3;

/// The metres of water over a ridge, and those added for each root of a million years. Published.
const RIDGE_DEPTH: f32 = 2500.0;
const SINKING: f32 = 350.0;
/// The age at which the floor has levelled off, in millions of years. It then lies 5,600 m deep, as Earth's
/// abyssal plains do.
const OLDEST: f32 = 78.0;
/// The range of the speed at which crust leaves a ridge, in kilometres for each million years. Like Earth's.
const SPREADING: [f32; 2] = [22.0, 50.0];
/// A ridge that hardly spreads counts as this many kilometres away, so that it dies out gently. Tuned by eye.
const DYING: f32 = 700.0;
/// The number of hotspots, and the range of the kilometres that their chains run. Tuned by eye.
const HOTSPOTS: u64 = 22;
const CHAINS: [f32; 2] = [700.0, 3800.0];
/// The kilometres in each step along a chain, and the share of the steps that have a volcano. Tuned by eye.
const STEP: f32 = 70.0;
const ERUPTING: f64 = 0.42;
/// How far a hotspot's swell reaches, in kilometres. Tuned by eye.
pub(super) const SWELL_REACH: f32 = 650.0;

/// For each node, its distance from the divergent borders, and the values: their speed of spreading, and how active
/// they are.
pub(super) fn ridges(nodes: &Nodes, mosaic: &Mosaic) -> Vec<Nearest<2>> {
    let parting = mosaic.borders.iter().filter(|border| border.closing < 0.0);
    let sites = parting.map(|border| {
        let active = activity(-border.closing);
        let values = [clamp(-0.5 * border.closing, SPREADING[0], SPREADING[1]), active];
        Site { at: border.at, normal: border.normal, radius: (active - 1.0) * DYING, values }
    });
    nodes.nearest(&sites.collect::<Vec<_>>(), 1.5 * OLDEST * SPREADING[1], 250.0)
}

/// The height of the floor at a node, in metres.
pub(super) fn floor(Nearest { depth, values: [spreading, _], .. }: Nearest<2>) -> f32 {
    let age = if spreading > 0.0 { -depth / spreading } else { 2.0 * OLDEST };
    -RIDGE_DEPTH - SINKING * sqrt(-soft_max(-age, -OLDEST, 0.5 * OLDEST))
}

/// For each node, its distance from the chains, and how tall their volcanoes still stand, from 0 to 1.
pub(super) fn hotspots(nodes: &Nodes, mosaic: &Mosaic, seed: Seed) -> Vec<Nearest<1>> {
    let mut sites = Vec::new();
    for hotspot in 0..HOTSPOTS {
        let mut stream = seed.named("hotspots").indexed(hotspot).stream();
        let mut at = direction(&mut stream) * EARTH_RADIUS;
        let steps = (between(&mut stream, CHAINS) / STEP) as u32;
        let mut heading = unit(mosaic.velocity(nodes, at));
        // The plate carries each volcano away from the hotspot, and it sinks as it goes.
        for step in 0..steps {
            let age = step as f32 / steps as f32;
            // A hotspot's output comes and goes, which leaves gaps in its chain.
            if step == 0 || stream.fraction() < ERUPTING {
                let values = [(1.0 - 0.5 * age) * between(&mut stream, [0.85, 1.15])];
                sites.push(Site { at, normal: Vec3::ZERO, radius: 0.0, values });
            }
            let next = unit(mosaic.velocity(nodes, at));
            if next.dot(heading) < 0.5 {
                // It has met another plate, which goes another way.
                break;
            }
            (at, heading) = (unit(at + next * STEP) * EARTH_RADIUS, next);
        }
    }
    nodes.nearest(&sites, SWELL_REACH, 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_floor_sinks_with_the_root_of_its_age_and_then_levels_off() {
        let at = |age: f32| floor(Nearest { depth: -20.0 * age, across: 0.0, values: [20.0, 1.0] });
        assert_eq!([0.0, 4.0, 25.0, 36.0].map(at), [-2500.0, -3200.0, -4250.0, -4600.0]);
        assert!(at(64.0) < -5200.0 && at(200.0) > -5700.0);
    }
}
