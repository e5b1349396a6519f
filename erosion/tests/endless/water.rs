//! Rivers are followed from chunk to chunk, and compared with the ground.

use crate::*;
use cuesta_erosion::{Course, Ending};
use cuesta_noise_core::{constant, from_fn};
use std::collections::BTreeMap;

fn key([x, _, z]: [f64; 3]) -> [u64; 2] {
    [x, z].map(f64::to_bits)
}

fn length(a: [f64; 3], b: [f64; 3]) -> f64 {
    libm::hypot(a[0] - b[0], a[2] - b[2])
}

/// Follows rivers as a traveller would, asking for each chunk alone.
struct Traveller<'a> {
    rivers: &'a EndlessRivers,
    cache: Cache,
    spacing: f64,
    chunks: BTreeMap<[i64; 2], Vec<Course>>,
}

impl<'a> Traveller<'a> {
    fn new(rivers: &'a EndlessRivers, spacing: f64) -> Self {
        Self { rivers, cache: roomy(), spacing, chunks: BTreeMap::new() }
    }

    fn chunk(&mut self, index: [i64; 2]) -> &[Course] {
        let region = Region::chunk(index, 128, self.spacing).unwrap();
        let courses = || self.rivers.courses(region, self.spacing, &self.cache).unwrap();
        self.chunks.entry(index).or_insert_with(courses)
    }

    /// The metres from `point` to the river's end, and what that is.
    fn follow(&mut self, mut point: [f64; 3]) -> (f64, Ending) {
        let (mut metres, mut discharge) = (0.0, 0.0);
        for _ in 0..10_000 {
            let index = Region::chunk_at([point[0], point[2]], 128, self.spacing);
            let onward = self.chunk(index).iter().find_map(|course| {
                let points = course.points();
                Some((course, points[..points.len() - 1].iter().position(|&p| p == point)?))
            });
            let (course, from) = onward.unwrap_or_else(|| panic!("a river stops at {point:?}"));
            for (&next, &more) in course.points().iter().zip(course.discharges()).skip(from) {
                assert!(next[1] <= point[1], "water rises at {next:?}");
                assert!(more >= discharge, "discharge falls at {next:?}");
                (metres, point, discharge) = (metres + length(point, next), next, more);
            }
            if let ending @ (Ending::Sea | Ending::Lake) = course.ending() {
                let [height, water] = [Quantity::Height, Quantity::Water].map(|q| {
                    at(&self.rivers.view(q, &self.cache), [point[0], point[2]], self.spacing)
                });
                assert!(water > 0.0 || (ending == Ending::Sea && height <= 0.0), "{point:?}");
                return (metres, ending);
            }
        }
        panic!("a river runs in a circle at {point:?}");
    }

    /// Follows every river of the chunks within `radius` of `centre`.
    fn explore(&mut self, centre: i64, radius: i64) -> Vec<(f64, Ending)> {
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
    assert!(ends.iter().any(|&(metres, ending)| metres > 100e3 && ending == Ending::Sea));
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
fn without_a_sea_rivers_end_in_lakes() {
    let ramp = from_fn(|[x, z]: [f64; 2]| (x * 0.02 + z * 0.005) as f32);
    let bases: [Box<dyn NoiseFn<2>>; 3] =
        [Box::new(constant(10.0)), Box::new(ramp), Box::new(land(9000.0))];
    for base in bases {
        let rivers = small().basin_size(6600.0).build(Seed::new(5), base, None).unwrap();
        let ends = Traveller::new(&rivers, 16.0).explore(0, 1);
        assert!(ends.len() > 10 && ends.iter().all(|&(_, ending)| ending == Ending::Lake));
    }
}

#[test]
fn an_ocean_has_no_rivers() {
    let rivers = small().build(Seed::new(5), constant(-30.0), Some(0.0)).unwrap();
    let (region, cache) = (Region::new([-9, -9], [50; 2], 40.0).unwrap(), roomy());
    assert!(rivers.courses(region, 0.0, &cache).unwrap().is_empty());
    assert!(
        filled(&rivers.view(Quantity::Height, &cache), region, 0.0).iter().all(|&h| h == -30.0)
    );
}

#[test]
fn the_courses_of_parts_are_those_of_the_whole() {
    let (rivers, whole) = (small_world(), Region::new([-300, -200], [601; 2], 7.0).unwrap());
    let links = |regions: &[Region]| {
        let cache = roomy();
        let courses = regions.iter().flat_map(|&r| rivers.courses(r, 0.0, &cache).unwrap());
        let pairs = |c: Course| c.points().windows(2).map(|p| [key(p[0]), key(p[1])]).collect();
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
fn a_river_is_level_between_banks_that_hold_it() {
    let rivers = EndlessRiversParams::default().build(Seed::new(1), land(1e5), Some(0.0)).unwrap();
    let cache = roomy();
    let [height, _, water, east, south] = QUANTITIES.map(|q| rivers.view(q, &cache));
    let region = Region::new([0, 0], [2; 2], 12_000.0).unwrap();
    let (mut sections, mut tilted, mut astray, mut perched) = (0, 0, 0, 0);
    for course in rivers.courses(region, 0.0, &cache).unwrap() {
        for (pair, &width) in course.points().windows(2).zip(course.widths()).step_by(5) {
            let [x, y, z] = [0, 1, 2].map(|a| (pair[0][a] + pair[1][a]) / 2.0);
            let [dx, dz] = [0, 2].map(|a| (pair[1][a] - pair[0][a]) / length(pair[0], pair[1]));
            let beside = |widths: f64| {
                [x - dz * widths * f64::from(width), z + dx * widths * f64::from(width)]
            };
            let top = |point| f64::from(height.sample(point)) + f64::from(water.sample(point));
            if y < 0.5 {
                continue;
            }
            assert!(water.sample([x, z]) > 0.0, "no water at {x}, {z}");
            for side in [-0.01, 0.01] {
                let out = |step: i32| beside(side * f64::from(step));
                let Some(dry) = (35..70).find(|&step| water.sample(out(step)) == 0.0) else {
                    continue;
                };
                assert!(
                    top(out(dry)) > top(out(dry - 1)) - 0.03,
                    "water spills at {:?}, from {} to {}",
                    out(dry),
                    top(out(dry - 1)),
                    top(out(dry))
                );
                perched +=
                    usize::from([100, 200, 400].iter().any(|&step| top(out(step)) < y - 0.5));
            }
            sections += 1;
            tilted +=
                usize::from([-0.4, 0.0, 0.4].iter().any(|&w| (top(beside(w)) - y).abs() > 0.03));
            let along = f64::from(east.sample([x, z])) * dx + f64::from(south.sample([x, z])) * dz;
            astray += usize::from(along < 0.9);
        }
    }
    // Where two rivers merge, the water is a mean of both.
    let rare = [tilted, astray, perched];
    assert!(
        sections > 1000 && rare.iter().all(|count| count * 50 < sections),
        "{rare:?} of {sections}"
    );
}

#[test]
fn large_rivers_and_the_land_stay_in_place_as_detail_rises() {
    let rivers = EndlessRiversParams::default().build(Seed::new(1), land(1e5), Some(0.0)).unwrap();
    let (cache, region) = (roomy(), Region::new([0, 0], [41; 2], 250.0).unwrap());
    let points = |footprint: f64| -> BTreeMap<[u64; 2], f64> {
        let courses = rivers.courses(region, footprint, &cache).unwrap();
        let upper = |c: &Course| c.points().split_last().unwrap().1.to_vec();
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
    let rivers = small().basin_size(6600.0).build(Seed::new(6), land(9000.0), None).unwrap();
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
