//! Rivers are followed from chunk to chunk, to where they end.

use super::*;
use approx::abs_diff_eq;
use cuesta_erosion::heightfield::Context;
use cuesta_erosion::{Mouth, River};
use cuesta_noise_core::{constant, from_fn};
use std::collections::BTreeMap;

/// Follows rivers as a traveller would, asking for each chunk alone.
struct Traveller<'a> {
    rivers: &'a EndlessRivers,
    cache: Cache,
    spacing: f64,
    chunks: BTreeMap<[i64; 2], Vec<River>>,
}

impl<'a> Traveller<'a> {
    fn new(rivers: &'a EndlessRivers, spacing: f64) -> Self {
        Self { rivers, cache: roomy(), spacing, chunks: BTreeMap::new() }
    }

    fn chunk(&mut self, index: [i64; 2]) -> &[River] {
        let region = Region::chunk(index, 128, self.spacing).unwrap();
        let courses = || self.rivers.rivers_in(region, self.spacing, &self.cache).unwrap();
        self.chunks.entry(index).or_insert_with(courses)
    }

    /// The metres from `point` to the river's end, and what that is.
    fn follow(&mut self, mut point: [f64; 3]) -> (f64, Mouth) {
        let (mut metres, mut discharge) = (0.0, 0.0);
        for _ in 0..10_000 {
            let index = Region::chunk_at([point[0], point[2]], 128, self.spacing);
            let onward = self.chunk(index).iter().find_map(|course| {
                let points = course.points();
                Some((course, points[..points.len() - 1].iter().position(|&p| p == point)?))
            });
            let (course, from) = onward.unwrap_or_else(|| panic!("a river stops at {point:?}"));
            let course = course.clone();
            for (&next, &more) in course.points().iter().zip(course.discharges()).skip(from) {
                assert!(next[1] <= point[1], "water rises at {next:?}");
                assert!(more >= discharge, "discharge falls at {next:?}");
                (metres, point, discharge) = (metres + length(point, next), next, more);
            }
            if let Mouth::River(main) = course.mouth() {
                let main = self.chunk(index)[main].points();
                assert!(main[..main.len() - 1].contains(&point), "a junction misses at {point:?}");
            }
            if let ending @ (Mouth::Sea | Mouth::Lake(_)) = course.mouth() {
                let [height, water] = [Quantity::Height, Quantity::Water].map(|q| {
                    at(&self.rivers.view(q, &self.cache), [point[0], point[2]], self.spacing)
                });
                assert!(water > 0.0 || (point[1] == 0.0 && height <= 0.0), "{point:?}");
                assert_eq!(
                    lake(&course).map(|lake| lake[1]),
                    (ending != Mouth::Sea).then_some(point[1])
                );
                // Water runs on from a lake that overflows.
                let Some([x, z]) = course.outlet() else { return (metres, ending) };
                (point, discharge) = ([x, point[1], z], 0.0);
            }
        }
        panic!("a river runs in a circle at {point:?}");
    }

    /// Follows every river of the chunks within `radius` of `centre`.
    fn explore(&mut self, centre: i64, radius: i64) -> Vec<(f64, Mouth)> {
        let mut ends = Vec::new();
        for z in centre - radius..centre + radius {
            for x in centre - radius..centre + radius {
                let sources: Vec<_> = self.chunk([x, z]).iter().map(|c| c.points()[0]).collect();
                ends.extend(sources.into_iter().map(|source| self.follow(source)));
            }
        }
        ends
    }
}

#[test]
fn long_rivers_fall_and_grow_all_the_way_to_the_sea_or_a_lake() {
    let rivers = EndlessRiversParams::default().build(Seed::new(1), land(3e5), Some(0.0)).unwrap();
    let ends = Traveller::new(&rivers, 500.0).explore(0, 2);
    assert!(ends.len() > 300);
    assert!(ends.iter().any(|&(metres, ending)| metres > 100e3 && ending == Mouth::Sea));
}

#[test]
fn so_do_rivers_at_full_detail_near_and_far() {
    let params = small().basin_size(6600.0);
    let rivers = params.build(Seed::new(1), land(9000.0), Some(0.0)).unwrap();
    for centre in [0, 195_312] {
        assert!(Traveller::new(&rivers, 4.0).explore(centre, 6).len() > 50);
    }
}

#[test]
fn so_do_rivers_that_keep_the_land_through_every_lake() {
    for seed in 1..4 {
        let rain = Perlin::new(Seed::new(seed), 2e4).unwrap().scale(1.5).offset(1.0);
        let (params, maps) = (
            EndlessRiversParams::v2().lakes(3.0),
            cuesta_erosion::RiverMaps::default().rainfall(rain),
        );
        let rivers = params
            .build_with(Seed::new(seed), land(1e5), Some(0.0), maps, &mut Context::new())
            .unwrap();
        let ends = Traveller::new(&rivers, 250.0).explore(0, 2);
        let to_sea = ends.iter().filter(|&&(_, ending)| ending == Mouth::Sea).count();
        assert!(ends.len() > 300 && to_sea * 10 > ends.len() * 9, "{to_sea} of {}", ends.len());
    }
    let rivers = small_v2()
        .basin_size(6600.0)
        .lakes(4.0)
        .build(Seed::new(1), land(9000.0), Some(0.0))
        .unwrap();
    for centre in [0, 195_312] {
        assert!(Traveller::new(&rivers, 4.0).explore(centre, 6).len() > 50);
    }
}

#[test]
fn without_a_sea_rivers_end_in_lakes() {
    let ramp = from_fn(|[x, z]: [f64; 2]| (x * 0.02 + z * 0.005) as f32);
    let bases: [Box<dyn NoiseFn<2>>; 3] =
        [Box::new(constant(10.0)), Box::new(ramp), Box::new(land(9000.0))];
    for base in bases {
        let rivers = small().basin_size(6600.0).build(Seed::new(5), base, None).unwrap();
        let ends = Traveller::new(&rivers, 16.0).explore(0, 1);
        assert!(
            ends.len() > 10 && ends.iter().all(|&(_, ending)| matches!(ending, Mouth::Lake(_)))
        );
    }
}

#[test]
fn a_lake_holds_its_water_and_has_a_ragged_shore() {
    let rivers = small().basin_size(25_000.0).build(Seed::new(5), land(9000.0), None).unwrap();
    let (cache, region) = (roomy(), Region::new([0, 0], [2; 2], 9000.0).unwrap());
    let courses = rivers.rivers_in(region, 250.0, &cache).unwrap();
    let lakes: BTreeMap<_, _> =
        courses.iter().filter_map(lake).map(|lake| (key(lake), lake)).collect();
    assert!(lakes.len() >= 3, "{lakes:?}");
    for &[x, level, z] in lakes.values().take(3) {
        let region =
            Region::new([x, z].map(|metres| (metres / 8.0) as i64 - 80), [161; 2], 8.0).unwrap();
        let [heights, depths] = [Quantity::Height, Quantity::Water]
            .map(|q| filled(&rivers.view(q, &cache), region, 0.0));
        let top = |node: usize| f64::from(heights[node] + depths[node]);
        let in_lake =
            |node: usize| depths[node] > 0.0 && abs_diff_eq!(top(node), level, epsilon = 1e-3);
        assert!(in_lake(80 * 161 + 80), "{x}, {z} is dry");
        let (mut area, mut shore) = (0.0, 0.0);
        for node in (161..160 * 161).filter(|&node| in_lake(node)) {
            let around = [node - 1, node + 1, node - 161, node + 161];
            assert!(around.iter().all(|&next| top(next) > level - 1e-3), "it spills by {x}, {z}");
            area += 1.0;
            shore += around.iter().filter(|&&next| !in_lake(next)).count() as f64;
        }
        // Counted along the grid, a circle's shore is 4.5 times the root of its area.
        assert!(shore > 6.0 * libm::sqrt(area), "{shore} round {area}");
    }
}

#[test]
fn a_pond_at_the_level_of_the_sea_is_a_lake() {
    // The sea lies west of zero, and a round hollow 3 km inland dips below its level.
    let base = from_fn(|[x, z]: [f64; 2]| {
        let (coast, hollow) = (x * 0.03, (libm::hypot(x - 3072.0, z) - 80.0) * 0.06);
        (if coast < hollow { coast } else { hollow }) as f32
    });
    let rivers = small().basin_size(25_000.0).build(Seed::new(2), base, Some(0.0)).unwrap();
    let (cache, region) = (roomy(), Region::new([-1, -2], [6, 5], 1000.0).unwrap());
    for footprint in [0.0, 64.0] {
        let courses = rivers.rivers_in(region, footprint, &cache).unwrap();
        let ends = |inland: bool| {
            let there = |end: &[f64; 3]| end[1] == 0.0 && (end[0] > 1500.0) == inland;
            let still = courses.iter().filter(|c| matches!(c.mouth(), Mouth::Sea | Mouth::Lake(_)));
            still.filter(|c| c.points().last().is_some_and(there)).map(lake).collect::<Vec<_>>()
        };
        let (pond, sea) = (ends(true), ends(false));
        assert!(
            pond.len() > 1 && pond.iter().all(|lake| lake.is_some() && *lake == pond[0]),
            "{pond:?}"
        );
        assert!(sea.len() > 1 && sea.iter().all(Option::is_none), "{sea:?}");
    }
}

#[test]
fn an_ocean_has_no_rivers() {
    let rivers = small().build(Seed::new(5), constant(-30.0), Some(0.0)).unwrap();
    let (region, cache) = (Region::new([-9, -9], [50; 2], 40.0).unwrap(), roomy());
    assert!(rivers.rivers_in(region, 0.0, &cache).unwrap().is_empty());
    assert!(
        filled(&rivers.view(Quantity::Height, &cache), region, 0.0).iter().all(|&h| h == -30.0)
    );
}

#[test]
fn the_courses_of_parts_are_those_of_the_whole() {
    let (rivers, whole) = (small_world(), Region::new([-300, -200], [601; 2], 7.0).unwrap());
    let links = |regions: &[Region]| {
        let cache = roomy();
        let courses = regions.iter().flat_map(|&r| rivers.rivers_in(r, 0.0, &cache).unwrap());
        let pairs = |c: River| c.points().windows(2).map(|p| [key(p[0]), key(p[1])]).collect();
        let mut links = courses.map(pairs).collect::<Vec<Vec<_>>>().concat();
        links.sort_unstable();
        links
    };
    let parts =
        [[300, 0], [0, 300], [300, 300], [0, 0]].map(|at| whole.window(at, [301; 2]).unwrap());
    let expected = links(&[whole]);
    assert!(expected.len() > 500);
    assert_eq!(links(&parts), expected);
}

#[test]
fn large_rivers_and_the_land_stay_in_place_as_detail_rises() {
    [EndlessRiversParams::default(), EndlessRiversParams::v2()]
        .into_iter()
        .for_each(assert_they_stay_in_place);
}

fn assert_they_stay_in_place(params: EndlessRiversParams) {
    let rivers = params.build(Seed::new(1), land(1e5), Some(0.0)).unwrap();
    let (cache, region) = (roomy(), Region::new([0, 0], [41; 2], 250.0).unwrap());
    let points = |footprint: f64| -> BTreeMap<[u64; 2], f64> {
        let courses = rivers.rivers_in(region, footprint, &cache).unwrap();
        let upper = |c: &River| c.points().split_last().unwrap().1.to_vec();
        courses.iter().flat_map(upper).map(|point| (key(point), point[1])).collect()
    };
    let (coarse, fine) = (points(250.0), points(0.0));
    assert!(coarse.len() > 30 && coarse.iter().all(|(at, level)| fine.get(at) == Some(level)));

    let [coarse, fine] =
        [250.0, 0.0].map(|f| filled(&rivers.view(Quantity::Height, &cache), region, f));
    let change =
        coarse.iter().zip(&fine).map(|(a, b)| (a - b).abs()).sum::<f32>() / fine.len() as f32;
    assert!(change < 5.0, "{change} m");
}

/// A seam would be a line of sharper bends than the rest.
#[test]
fn the_borders_of_tiles_are_no_rougher_than_their_middles() {
    [small(), small_v2()].into_iter().for_each(assert_no_seam);
}

fn assert_no_seam(params: EndlessRiversParams) {
    let rivers = params.basin_size(6600.0).build(Seed::new(6), land(9000.0), None).unwrap();
    let region = Region::new([0, 0], [386; 2], 32.0).unwrap();
    let heights = filled(&rivers.view(Quantity::Height, &roomy()), region, 32.0);
    let mut bends = [0.0; 64];
    for row in heights.chunks(386) {
        for (x, three) in row.windows(3).enumerate() {
            bends[x % 64] += (three[0] - 2.0 * three[1] + three[2]).abs();
        }
    }
    let mean = bends.iter().sum::<f32>() / 64.0;
    assert!(bends.iter().all(|bend| (0.75..1.25).contains(&(bend / mean))), "{bends:?}");
}

fn lake(river: &River) -> Option<[f64; 3]> {
    if let Mouth::Lake(surface) = river.mouth() { Some(surface) } else { None }
}
