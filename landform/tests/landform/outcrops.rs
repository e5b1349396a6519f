use crate::{SEED, axis, fill, map, mean, minus, outcrops, quantile, ramp, rms};
use cuesta_landform::noise::{Batch, NoiseFn, Perlin, from_fn};
use cuesta_landform::{Hillside, OutcropsParams};

const SIDE: usize = 600;
const SPACING: f64 = 5.0;

/// Maps of 3 km of a hillside.
struct Survey {
    heights: Vec<f32>,
    rock: Vec<f32>,
    scree: Vec<f32>,
}

impl Survey {
    fn of(ground: impl NoiseFn<2>, params: OutcropsParams) -> Self {
        let (outcrops, axis) =
            (params.build(SEED, Hillside::new(ground)).unwrap(), axis(SIDE, SPACING));
        let [mut heights, mut rock, mut scree] = [(); 3].map(|()| vec![0.0; SIDE * SIDE]);
        outcrops.fill_with_cover(Batch::grid([&axis, &axis]), &mut heights, &mut rock, &mut scree);
        Self { heights, rock, scree }
    }

    /// The samples at which `cover` is nearly whole, and so are their neighbours'.
    fn within(cover: &[f32]) -> impl Iterator<Item = usize> {
        let inner = (SIDE..SIDE * (SIDE - 1)).filter(|n| (1..SIDE - 1).contains(&(n % SIDE)));
        inner.filter(|&n| [n - SIDE, n - 1, n, n + 1, n + SIDE].iter().all(|&n| cover[n] > 0.8))
    }

    fn degrees(&self, n: usize) -> f32 {
        let [east, south] = [1, SIDE].map(|step| self.heights[n + step] - self.heights[n - step]);
        libm::atanf(libm::hypotf(east, south) / (2.0 * SPACING as f32)).to_degrees()
    }

    /// How far a sample is from the mean of its neighbours.
    fn bump(&self, n: usize) -> f32 {
        self.heights[n]
            - [n - SIDE, n - 1, n + 1, n + SIDE].map(|n| self.heights[n]).iter().sum::<f32>() / 4.0
    }
}

impl Survey {
    /// The lowest of a sample's eight neighbours, if that is lower than it.
    fn downhill(&self, n: usize) -> Option<usize> {
        let around = [n - SIDE, n, n + SIDE].into_iter().flat_map(|row| [row - 1, row, row + 1]);
        let lowest = around.min_by(|&a, &b| self.heights[a].total_cmp(&self.heights[b]))?;
        (self.heights[lowest] < self.heights[n]).then_some(lowest)
    }
}

/// Whether a sample is 10 or more from every edge.
fn is_inside(n: usize) -> bool {
    [n % SIDE, n / SIDE].iter().all(|at| (10..SIDE - 10).contains(at))
}

/// Laser surveys of the Tyrol have under 1 a km², and ravines of 1 km and more.
#[test]
fn water_meets_few_pits_and_runs_far_in_ravines() {
    let survey = Survey::of(ramp(35.0), OutcropsParams::default());
    let inside = || (0..SIDE * SIDE).filter(|&n| is_inside(n));
    let pits = inside().filter(|&n| survey.downhill(n).is_none()).count();
    assert!(pits < 25, "{pits} in 8.4 km²");

    // The ramp falls to the west, so a ravine's banks are 25 m to the north and the south.
    let is_in_ravine = |n: usize| {
        let banks = survey.heights[n - 5 * SIDE] + survey.heights[n + 5 * SIDE];
        banks / 2.0 - survey.heights[n] > 4.0
    };
    let run = |start: usize| {
        let path =
            std::iter::successors(Some(start), |&n| survey.downhill(n).filter(|&n| is_inside(n)));
        path.take_while(|&n| is_in_ravine(n)).count()
    };
    let metres = inside().step_by(7).map(run).max().unwrap() as f64 * SPACING;
    assert!(metres > 1000.0, "{metres} m");
}

#[test]
fn scree_rests_near_its_angle_even_on_steeper_ground() {
    for (ground, talus) in [(34.0, 34.0_f32), (42.0, 34.0), (31.0, 25.0)] {
        let survey =
            Survey::of(ramp(ground), OutcropsParams::default().talus_angle(talus.to_radians()));
        let [scree, rock] = [&survey.scree, &survey.rock]
            .map(|cover| quantile(Survey::within(cover).map(|n| survey.degrees(n)), 0.5));
        assert!(
            (scree - talus).abs() < 3.0 && rock > scree + 8.0,
            "{scree} and {rock} on {ground}"
        );
    }
}

#[test]
fn rock_is_rough_and_scree_buries_the_bumps_of_the_ground() {
    let bumps = Perlin::new(SEED, 14.0).unwrap().scale(5.0);
    let bumpy = Survey { heights: map(&bumps, SIDE, SPACING), rock: Vec::new(), scree: Vec::new() };
    let survey = Survey::of(ramp(36.0).add(bumps), OutcropsParams::default());
    let roughness = |of: &Survey, cover: &[f32]| rms(Survey::within(cover).map(|n| of.bump(n)));
    let (rock, scree) = (roughness(&survey, &survey.rock), roughness(&survey, &survey.scree));
    assert!(rock > 5.0 * scree, "{rock} and {scree}");
    let on_even_ground =
        roughness(&Survey::of(ramp(36.0), OutcropsParams::default()), &survey.scree);
    assert!(
        scree < 1.25 * on_even_ground && roughness(&bumpy, &survey.scree) > 2.0 * scree,
        "{scree} {on_even_ground}"
    );
}

#[test]
fn scree_lies_below_rock_rather_than_above_it() {
    let Survey { rock, scree, .. } = Survey::of(ramp(33.0), OutcropsParams::default());
    // The ramp rises to the east, and 20 samples are 100 m.
    let pairs = || (0..SIDE * SIDE).filter(|n| n % SIDE < SIDE - 20);
    let below = mean(pairs().map(|n| scree[n] * rock[n + 20]));
    let above = mean(pairs().map(|n| rock[n] * scree[n + 20]));
    assert!(below > 1.3 * above, "{below} and {above}");
}

#[test]
fn more_rock_shows_on_steeper_ground_on_crests_and_with_more_exposure() {
    let share = |degrees, exposure| {
        let params = OutcropsParams::default().exposure(exposure);
        mean(map(&params.build(SEED, Hillside::new(ramp(degrees))).unwrap().rock(), 120, 71.0))
    };
    let by_slope = [20.0, 27.0, 34.0, 50.0].map(|degrees| share(degrees, 0.5));
    assert!(
        by_slope.is_sorted() && by_slope[0] < 0.1 && (0.2..0.4).contains(&by_slope[2]),
        "{by_slope:?}"
    );
    assert!(
        share(34.0, 0.0) < 0.06 && share(34.0, 1.0) > 0.7,
        "{} {}",
        share(34.0, 0.0),
        share(34.0, 1.0)
    );

    assert!(share(65.0, 0.5) > 0.7, "a wall has {}", share(65.0, 0.5));

    let ridge =
        outcrops(Hillside::new(from_fn(|[x, z]: [f64; 2]| (0.2 * z - 0.7 * x.abs()) as f32)));
    let along = |noise: &dyn NoiseFn<2>| mean(fill(noise, Batch::grid([&[0.0], &axis(900, 11.0)])));
    assert!(along(&ridge.rock()) > 0.7 && along(&ridge.scree()) < 0.1);
}

#[test]
fn level_ground_and_the_floors_of_valleys_are_left_alone() {
    let plain = outcrops(Hillside::new(ramp(12.0)));
    assert_eq!(map(&plain, 60, 19.0), map(&ramp(12.0), 60, 19.0));
    assert_eq!(map(&plain.rock().add(plain.scree()), 60, 19.0), [0.0; 3600]);

    let valley = from_fn(|[x, z]: [f64; 2]| {
        (0.7 * (0.8 * x - 0.6 * z).abs() + 0.1 * (0.6 * x + 0.8 * z)) as f32
    });
    let floor = Vec::from_iter(axis(2000, 3.0).iter().map(|t| [0.6 * t, 0.8 * t]));
    let heights = fill(&outcrops(Hillside::new(valley)), Batch::points(&floor));
    assert!(heights.is_sorted());
}

#[test]
fn level_beds_put_ledges_at_the_same_heights_along_a_slope() {
    // How much the steepness at a height along one line down the slope foretells that along another.
    let agreement = |ledges| {
        let params = OutcropsParams::default().dip(0.0).exposure(1.0).roughness(0.0).ledges(ledges);
        let rock = params.build(SEED, Hillside::new(ramp(40.0))).unwrap();
        let heights = fill(&rock, Batch::grid([&axis(2000, 0.25), &axis(60, 170.0)]));
        let mut counts = [0.0; 300];
        for height in heights.into_iter().filter(|height| height.abs() < 150.0) {
            counts[(height + 150.0) as usize] += 1.0;
        }
        rms(counts.windows(2).map(|pair| pair[1] - pair[0])) / mean(counts)
    };
    assert!(agreement(2.0) > 3.0 * agreement(0.0), "{} {}", agreement(2.0), agreement(0.0));
}

#[test]
fn size_scales_everything() {
    let small =
        OutcropsParams::default().size(0.25).build(SEED, Hillside::new(ramp(38.0))).unwrap();
    let scaled = map(&small.scale(4.0), 80, 3.0);
    assert!(rms(minus(&scaled, &map(&outcrops(Hillside::new(ramp(38.0))), 80, 12.0))) < 0.01);
}

#[test]
fn detail_fades_with_the_footprint_and_the_cover_keeps_its_shares() {
    let axis = axis(130, 83.0);
    for degrees in [25.0, 34.0, 45.0] {
        let outcrops = outcrops(Hillside::new(ramp(degrees)));
        let at = |noise: &dyn NoiseFn<2>, footprint| {
            fill(noise, Batch::grid([&axis, &axis]).with_footprint(footprint))
        };
        let full = at(&outcrops, 0.0);
        for footprint in [1.0, 4.0, 16.0, 32.0] {
            let lost = rms(minus(&at(&outcrops, footprint), &full));
            assert!(0.0 < lost && lost < 0.25 * footprint as f32, "{lost} m at {footprint} m");
        }
        assert!(at(&outcrops, 90.0) == at(&ramp(degrees), 0.0));
        for cover in [&outcrops.rock() as &dyn NoiseFn<2>, &outcrops.scree()] {
            let shares = [0.0, 8.0, 32.0, 64.0, 500.0].map(|footprint| mean(at(cover, footprint)));
            assert!(
                shares.iter().all(|share| (share - shares[0]).abs() < 0.07),
                "{shares:?} on {degrees}"
            );
        }
    }
}
