//! A visit to `earth` on one thread: the first view from orbit, and then all the way down to a river bank.

use crate::{Job, Outcome, now, timed};
use ours::heightfield::Context;
use ours::lod::{Changes, Selection, SelectionParams, Viewer};
use ours::noise::direction_at;
use ours::{Chunk, ChunkParams, World};

/// In metres. The whole planet is in view from here.
const ORBIT: f64 = 1e7;
/// The deepest levels, which have plants.
const PLANTED_LEVELS: u32 = 2;

/// Times the building of the world and of every patch that is seen from orbit. With `is_descent`, it times instead
/// all the patches that a camera needs on its way down from there.
pub(crate) fn earth(is_descent: bool) -> Job {
    let bank = river_bank(&now::world("earth", &[]));
    Box::new(move |_| {
        let (mut world, mut selection) = (None, SelectionParams::default().build().unwrap());
        let above = |metres: f64| {
            let length = bank.iter().map(|part| part * part).sum::<f64>().sqrt();
            bank.map(|part| part * (1.0 + metres / length))
        };
        let mut time =
            timed(|| settle(world.insert(now::world("earth", &[])), &mut selection, above(ORBIT)));
        if let (true, Some(world)) = (is_descent, &world) {
            let altitudes = std::iter::successors(Some(ORBIT), |&metres| {
                (metres > 2.0).then_some(metres / 2.0)
            });
            time =
                timed(|| altitudes.for_each(|metres| settle(world, &mut selection, above(metres))));
        }
        Outcome { time, hash: 0 }
    })
}

/// The ground at the edge of the longest river, half way along it.
fn river_bank(world: &World) -> [f64; 3] {
    let (radius, rivers) = (world.radius().unwrap(), world.rivers_in(world.region()).unwrap());
    let longest = rivers.iter().max_by_key(|river| river.points().len()).unwrap();
    let [x, _, z] = longest.points()[longest.points().len() / 2];
    let river = world.nearest_river([x, z], 16_000.0).unwrap().unwrap();
    let ([x, _, z], [east, south]) = (river.position, river.direction.map(f64::from));
    let aside = 0.6 * f64::from(river.width) / radius;
    let latitude = -z / radius - east * aside;
    world
        .ground(direction_at(latitude, x / radius - south * aside / libm::cos(latitude)))
        .unwrap()
        .position
}

/// Builds patches until the selection wants no more.
fn settle(world: &World, selection: &mut Selection, camera: [f64; 3]) {
    let (mut changes, mut chunk, mut cx) = (Changes::new(), Chunk::new(), Context::new());
    loop {
        selection.update(world, &[Viewer::new(camera).unwrap()], &mut changes).unwrap();
        if selection.is_settled() {
            return;
        }
        for &id in changes.build() {
            let params =
                ChunkParams::default().plants(id.level() + PLANTED_LEVELS > world.tree().depth());
            world.patch(id, params, &mut chunk, &mut cx).unwrap();
            selection.ready(id, chunk.mesh().height_range());
        }
    }
}
