//! Times a game's work against the last release, and checks that both give the same bits.

#[path = "../src/table.rs"]
mod table;

mod descent;

mod now {
    use ours as cuesta;
    include!("work.rs");
}

mod then {
    use released as cuesta;
    include!("work.rs");
}

use ours::earthworks::Stroke;
use ours::heightfield::{Context, Region};
use ours::noise::math::max;
use ours::{Chunk, ChunkParams, Probes, World};
use std::time::Instant;
use table::Table;

/// How many times each side does each place, after once to warm its cache.
const ROUNDS: usize = 5;
/// A wooded valley of the `rivers` preset, where players would live.
const LOWLAND: [f64; 2] = [13_700.0, 28_700.0];
/// The same in `continent`, and a steep mountainside there.
const CONTINENT_LOWLAND: [f64; 2] = [25_500.0, 38_000.0];
const CONTINENT_MOUNTAIN: [f64; 2] = [22_000.0, 19_000.0];

/// One side's work for a place.
type Job = Box<dyn FnMut([f64; 2]) -> Outcome>;

pub(crate) struct Outcome {
    /// In nanoseconds.
    time: f64,
    hash: u64,
}

fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_nanos() as f64
}

/// `side`² places, `apart` metres apart, from `corner`.
fn lattice(corner: [f64; 2], side: u32, apart: [f64; 2]) -> Vec<[f64; 2]> {
    let place = |n: u32| [0, 1].map(|a| corner[a] + f64::from([n % side, n / side][a]) * apart[a]);
    (0..side * side).map(place).collect()
}

/// 64 places that are spread over all that a preset shows, and over 8 km at least.
fn tour(world: &World) -> Vec<[f64; 2]> {
    let (region, least) = (world.region(), if world.waters().is_some() { 0.0 } else { 1000.0 });
    let apart = [0, 1].map(|a| max(region.size()[a] as f64 * region.spacing()[a] / 8.0, least));
    lattice([0, 1].map(|a| region.position([0, 0])[a] + apart[a] / 2.0), 8, apart)
}

/// 500 characters, spread evenly and in no order over a square kilometre.
fn crowd([x, z]: [f64; 2]) -> impl Iterator<Item = [f64; 2]> {
    // The R2 sequence of Roberts (2018).
    let offset = |n: u32, step: f64| ((f64::from(n) * step).fract() - 0.5) * 1000.0;
    (0..500)
        .map(move |n| [x + offset(n, 0.754_877_666_246_693), z + offset(n, 0.569_840_290_998_053)])
}

/// Each side's median time at each place. They take turns, so that both meet the same noise from the machine.
fn race(places: &[[f64; 2]], mut sides: [Job; 2]) -> Vec<[f64; 2]> {
    let at = |&place: &[f64; 2]| {
        let rounds = [(); ROUNDS + 1].map(|()| {
            let [ours, theirs] = sides.each_mut().map(|side| side(place));
            assert_eq!(ours.hash, theirs.hash, "the two sides differ at {place:?}");
            [ours.time, theirs.time]
        });
        [0, 1].map(|side| {
            let mut times: Vec<f64> = rounds[1..].iter().map(|round| round[side]).collect();
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        })
    };
    places.iter().map(at).collect()
}

/// The same expression on both sides.
macro_rules! both {
    ($job:expr) => {
        [
            {
                use now::*;
                $job
            },
            {
                use then::*;
                $job
            },
        ]
    };
}

fn main() {
    let table = Table::new(&std::env::args().skip(1).collect::<Vec<_>>());
    // It prints the mean over the places, and for a tour each side's worst too.
    let case = |name: &str,
                peer,
                places: &dyn Fn() -> Vec<[f64; 2]>,
                sides: &dyn Fn() -> [Job; 2]| {
        let name = format!("game/{name}");
        if table.wants(&name) {
            let times = race(&places(), sides());
            let of = |side: usize| times.iter().map(move |both| both[side]);
            table.print(&name, peer, [0, 1].map(|side| of(side).sum::<f64>() / times.len() as f64));
            if name.ends_with("-chunk") {
                table.print(
                    &format!("{name}-worst"),
                    peer,
                    [0, 1].map(|side| of(side).fold(0.0, max)),
                );
            }
        }
    };
    let (peer, around) = ("the release", |place| lattice(place, 3, [256.0; 2]));

    let summit = || {
        let world = now::world("rivers", &[]).with_footprint(500.0);
        let highest =
            |a: &[f64; 2], b: &[f64; 2]| world.height_at(*a).total_cmp(&world.height_at(*b));
        tour(&world).into_iter().max_by(highest).expect("a tour has places")
    };
    case("rivers-lowland", peer, &|| around(LOWLAND), &|| both!(chunks(world("rivers", &[]), 128)));
    case("rivers-mountain", peer, &|| around(summit()), &|| {
        both!(chunks(world("rivers", &[]), 128))
    });
    for preset in ["rivers", "mesas", "meadow", "forest", "highlands", "lakes", "island"] {
        let places = || tour(&now::world(preset, &[]));
        case(&format!("{preset}-chunk"), peer, &places, &|| both!(chunks(world(preset, &[]), 128)));
        case(&format!("{preset}-heights"), peer, &places, &|| both!(heights(world(preset, &[]))));
    }
    // The release has no `continent`, so it is timed against `rivers` on like ground. Their bits differ.
    for (name, ours, theirs) in
        [("lowland", CONTINENT_LOWLAND, LOWLAND), ("mountain", CONTINENT_MOUNTAIN, summit())]
    {
        let shifted = |mut job: Job, [x, z]: [f64; 2]| -> Job {
            Box::new(move |place| Outcome { hash: 0, ..job([x + place[0], z + place[1]]) })
        };
        case(&format!("continent-{name}"), peer, &|| around([0.0; 2]), &|| {
            [
                shifted(now::chunks(now::world("continent", &[]), 128), ours),
                shifted(then::chunks(then::world("rivers", &[]), 128), theirs),
            ]
        });
    }
    let frontier = || around([27_700.0, 27_600.0]);
    case("frontier-lowland", "our continent", &frontier, &|| {
        ["frontier", "continent"].map(|preset| -> Job {
            let mut job = now::chunks(now::world(preset, &[]), 128);
            Box::new(move |place| Outcome { hash: 0, ..job(place) })
        })
    });
    case("edits-dig", "our unedited chunk", &frontier, &|| digs(now::world("continent", &[])));
    let planet = || tour(&now::world("planet", &[]));
    case("planet-patch", peer, &planet, &|| both!(patches(world("planet", &[]))));
    let sparse = [("plants.landmark", "{ distance = 180 }")];
    let some = || lattice([100.0; 2], 4, [500.0; 2]);
    case("sparse-group", peer, &some, &|| both!(chunks(world("forest", &sparse), 32)));

    let lowland = || vec![LOWLAND];
    case("rivers-cold", peer, &lowland, &|| both!(cold_chunks(1)));
    case("rivers-cold-four", peer, &lowland, &|| both!(cold_chunks(4)));
    for (name, is_descent) in [("orbit", false), ("descent", true)] {
        case(&format!("earth-{name}"), "the release's cold chunk", &lowland, &|| {
            let mut theirs = then::cold_chunks(1);
            [
                descent::earth(is_descent),
                Box::new(move |place| Outcome { hash: 0, ..theirs(place) }),
            ]
        });
    }
    case("rays-down", peer, &lowland, &|| both!(rays(world("rivers", &[]), [0.0, -1.0, 0.0], 2.0)));
    case("rays-ahead", peer, &lowland, &|| {
        both!(rays(world("rivers", &[]), [1.0, -0.05, 0.3], 100.0))
    });
    for preset in ["rivers", "forest"] {
        case(
            &format!("{preset}-edits-elsewhere"),
            "our unedited chunk",
            &|| around(LOWLAND),
            &|| {
                let world = now::world(preset, &[]);
                [now::chunks(edited_around(&world, LOWLAND), 128), now::chunks(world, 128)]
            },
        );
        case(&format!("{preset}-probes"), "our heights_at", &lowland, &|| {
            probes(now::world(preset, &[]))
        });
    }
}

/// One stroke of 4 m, the world that shows it, and a 33² chunk there; and that chunk with no edit.
fn digs(world: World) -> [Job; 2] {
    let mut unedited = now::chunks(world.clone(), 32);
    let (mut chunk, mut cx) = (Chunk::new(), Context::new());
    let dig = move |place| {
        let region = Region::chunk(Region::chunk_at(place, 32, 2.0), 32, 2.0).unwrap();
        let ([x, z], mut edits) = (region.position([16, 16]), world.edits().clone());
        let time = timed(|| {
            world.apply(&mut edits, &Stroke::lower([x, 0.0, z], 4.0, 1.0)).unwrap();
            let edited = world.with_edits(&edits).unwrap();
            edited.chunk(region, ChunkParams::default(), &mut chunk, &mut cx).unwrap();
        });
        Outcome { time, hash: 0 }
    };
    [Box::new(dig), Box::new(move |place| Outcome { hash: 0, ..unedited(place) })]
}

/// `world` with 100,000 strokes of every kind, which lie from 1.2 to 5 km from `place` on every side.
fn edited_around(world: &World, [x, z]: [f64; 2]) -> World {
    let (mut edits, mut dice) = (world.edits().clone(), ours::Seed::new(1).stream());
    for n in 0..100_000 {
        let (south, east) = libm::sincos(dice.fraction() * std::f64::consts::TAU);
        let metres = 1200.0 + 3800.0 * dice.fraction();
        let centre = [x + east * metres, 0.0, z + south * metres];
        let stroke = match n % 4 {
            0 => Stroke::lower(centre, 3.0, 1.0),
            1 => Stroke::flatten(centre, 3.0, 20.0),
            2 => Stroke::paint(centre, 3.0, 1),
            _ => Stroke::fell(centre, n),
        };
        world.apply(&mut edits, &stroke).unwrap();
    }
    world.with_edits(&edits).unwrap()
}

/// Probes for a crowd, and its heights alone. Both hash the heights.
fn probes(world: World) -> [Job; 2] {
    let sum = |all: u64, height: f32| all.rotate_left(1) ^ u64::from(height.to_bits());
    let (probed, mut probes, mut cx) = (world.clone(), Probes::new(), Context::new());
    let probe = move |place| {
        let points: Vec<_> = crowd(place).map(|[x, z]| [x, 0.0, z]).collect();
        let time = timed(|| probed.probe(&points, &mut probes, &mut cx).unwrap());
        Outcome {
            time,
            hash: probes.iter().flatten().map(|probe| probe.ground.height).fold(0, sum),
        }
    };
    let heights = move |place| {
        let (positions, mut heights): (Vec<_>, _) = (crowd(place).collect(), [0.0; 500]);
        let time = timed(|| world.heights_at(&positions, &mut heights));
        Outcome { time, hash: heights.into_iter().fold(0, sum) }
    };
    [Box::new(probe), Box::new(heights)]
}
