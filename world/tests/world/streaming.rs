//! The streamer, in an engine that knows only what the events tell it and finishes its jobs in a random order.

use crate::{apart, node, planet, world};
use cuesta::earthworks::Stroke;
use cuesta::heightfield::Context;
use cuesta::lod::{NodeId, SelectionParams, Viewer};
use cuesta::mesh::PatchParams;
use cuesta::noise::{CubeTile, Seams, Stream};
use cuesta::{ChunkParams, Job, PatchBuffers, SharedIndices, StreamEvent, Streamer, World};
use std::collections::{BTreeMap, BTreeSet};

const HILLS: &str = "layers.a = { kind = 'perlin', wavelength = 90, amplitude = 6 }
    lod = { cells = 8, spacing = 1, range = 128 }";
const RADIUS: f64 = 300.0;

fn worlds() -> [World; 2] {
    [world(HILLS), World::new(&planet(RADIUS, HILLS).unwrap()).unwrap()]
}

/// On a planet, `[0, 0]` is on an edge of the cube.
fn place(world: &World, [x, z]: [f64; 2], height: f64) -> [f64; 3] {
    let way = [x + 212.0, 212.0, z];
    match world.radius() {
        Some(radius) => way.map(|part| part / apart(way, [0.0; 3]) * (radius + height)),
        None => [x, height, z],
    }
}

fn build(world: &World, node: NodeId) -> PatchBuffers {
    let mut patch = PatchBuffers::new();
    patch.build(world, node, ChunkParams::default(), &mut Context::new()).unwrap();
    patch
}

struct Payload {
    job: Job,
    patch: PatchBuffers,
}

struct Engine {
    streamer: Streamer<Payload>,
    rng: Stream,
    /// Cancelled jobs stay here, and finish all the same.
    jobs: Vec<Job>,
    cancelled: BTreeSet<u64>,
    /// The jobs whose payloads the streamer has not given back.
    lent: BTreeSet<u64>,
    drawn: BTreeMap<NodeId, (u64, Seams)>,
}

impl Engine {
    fn new(world: &World, seed: u64) -> Self {
        let params = SelectionParams::default().distance(1.0);
        let (streamer, rng) =
            (Streamer::new(world.clone(), params).unwrap(), cuesta::Seed::new(seed).stream());
        let (jobs, cancelled, lent, drawn) = Default::default();
        Self { streamer, rng, jobs, cancelled, lent, drawn }
    }

    /// Finishes each job with this chance, updates, and then tops the jobs up to `workers`.
    fn frame(&mut self, camera: [f64; 3], chance: f64, workers: usize) {
        let Self { streamer, rng, jobs, cancelled, lent, drawn } = self;
        for job in jobs.extract_if(.., |_| rng.fraction() < chance) {
            let (id, patch) = (job.id(), build(job.world(), job.node()));
            let is_wanted = streamer.finish(id, patch.height_range(), Payload { job, patch });
            assert!(lent.insert(id) && is_wanted != cancelled.remove(&id));
        }
        let handle = |event: StreamEvent<'_, Payload>| match event {
            StreamEvent::Show(leaf, Payload { job, .. }) => {
                assert_eq!(leaf.id(), job.node());
                assert_eq!(drawn.insert(leaf.id(), (job.id(), leaf.seams())), None);
            }
            StreamEvent::Restitch(leaf, Payload { job, .. }) => {
                let (id, seams) = drawn.insert(leaf.id(), (job.id(), leaf.seams())).unwrap();
                assert!(id == job.id() && seams != leaf.seams());
            }
            StreamEvent::Hide(node, Payload { job, .. }) => {
                assert_eq!(drawn.remove(&node).unwrap().0, job.id());
            }
            StreamEvent::Free(Payload { job, .. }) => {
                assert!(lent.remove(&job.id()));
                assert!(drawn.get(&job.node()).is_none_or(|&(id, _)| id != job.id()));
            }
            StreamEvent::Cancel(id) => assert!(cancelled.insert(id)),
        };
        streamer.update(&[Viewer::new(camera).unwrap()], handle).unwrap();
        let shown = streamer.shown().map(|(leaf, held)| (leaf.id(), (held.job.id(), leaf.seams())));
        assert_eq!(shown.collect::<BTreeMap<_, _>>(), *drawn);
        assert_eq!(drawn.len(), streamer.selection().shown().count());
        assert_eq!(streamer.running() + cancelled.len(), jobs.len());
        let room = workers.saturating_sub(jobs.len());
        jobs.extend(streamer.start_jobs().take(room));
    }

    fn settle(&mut self, camera: [f64; 3]) {
        for _ in 0..100 {
            self.frame(camera, 1.0, usize::MAX);
            if self.streamer.is_settled() {
                return;
            }
        }
        panic!("it does not settle");
    }

    /// The job with the newest edits of any that is held.
    fn newest(&self) -> &Job {
        self.streamer.held().map(|(_, held)| &held.job).max_by_key(|job| job.revision()).unwrap()
    }

    /// Patches of one world fit each other, so this rules out cracks too.
    #[track_caller]
    fn assert_holds(&self, world: &World) {
        for (node, held) in self.streamer.held() {
            assert!(held.patch.positions() == build(world, node).positions(), "{node:?}");
        }
    }
}

#[test]
fn a_brush_that_never_stops_is_seen_to_act_in_order_and_with_no_crack() {
    for (seed, world) in (0..4).zip(worlds().iter().cycle()) {
        let (mut engine, mut edits) = (Engine::new(world, seed), world.edits().clone());
        let (mut history, mut revision, mut rounds) = (Vec::new(), 0, 0);
        engine.settle(place(world, [-40.0, 0.0], 8.0));
        for frame in 0..320 {
            let along = f64::from(frame) * 0.25 - 40.0;
            let at = place(world, [along, 12.0 * engine.rng.fraction() - 6.0], 0.0);
            history.push(edits.clone());
            match engine.rng.fraction() {
                ..0.1 => edits = history[history.len().saturating_sub(5)].clone(),
                ..0.3 => drop(world.apply(&mut edits, &Stroke::flatten(at, 5.0, 1.0)).unwrap()),
                _ => drop(world.apply(&mut edits, &Stroke::lower(at, 3.0, 0.4)).unwrap()),
            }
            engine.streamer.set_edits(&edits).unwrap();
            engine.frame(place(world, [along, 0.0], 8.0), 0.5, 24);

            let newest = engine.newest();
            assert!(newest.revision() >= revision);
            if std::mem::replace(&mut revision, newest.revision()) != revision {
                engine.assert_holds(newest.world());
                rounds += 1;
            }
        }
        assert!(rounds >= 8, "{rounds} rounds");
        engine.settle(place(world, [40.0, 0.0], 8.0));
        engine.assert_holds(&world.with_edits(&edits).unwrap());
        let kept: BTreeSet<_> = engine.streamer.into_payloads().map(|held| held.job.id()).collect();
        assert_eq!(kept, engine.lent);
    }
}

#[test]
fn detail_follows_a_player_who_keeps_the_only_worker_busy_with_edits() {
    let world = world(HILLS);
    let (mut engine, mut edits) = (Engine::new(&world, 1), world.edits().clone());
    engine.settle([4.0, 8.0, 4.0]);
    let under = NodeId::flat(world.tree().depth(), [5, 0]).unwrap();
    assert!(!engine.drawn.contains_key(&under));
    for _ in 0..200 {
        world.apply(&mut edits, &Stroke::lower([20.0, 0.0, 20.0], 2.0, 0.01)).unwrap();
        engine.streamer.set_edits(&edits).unwrap();
        engine.frame([44.0, 8.0, 4.0], 1.0, 1);
    }
    assert!(engine.drawn.contains_key(&under));
}

#[test]
fn only_patches_near_an_edit_are_built_again() {
    for world in worlds() {
        let (mut engine, mut edits) = (Engine::new(&world, 1), world.edits().clone());
        let (camera, at) = (place(&world, [0.0; 2], 8.0), place(&world, [3.0; 2], 0.0));
        engine.settle(camera);
        engine.streamer.set_edits(&edits).unwrap();
        engine.frame(camera, 1.0, usize::MAX);
        assert!(engine.streamer.is_settled());

        world.apply(&mut edits, &Stroke::raise(at, 2.0, 1.0)).unwrap();
        engine.streamer.set_edits(&edits).unwrap();
        engine.frame(camera, 1.0, usize::MAX);
        assert!((1..engine.streamer.held().len()).contains(&engine.jobs.len()));
        for job in &engine.jobs {
            let bounds = cuesta::lod::LodTree::node(&world, job.node()).unwrap();
            assert!(bounds.distance(at) < 24.0 + 2.0 * bounds.size(), "{:?}", job.node());
        }
    }
}

#[test]
fn a_pit_or_a_mound_beyond_the_recipes_range_is_refined_and_seen() {
    for (world, metres) in worlds().iter().flat_map(|world| [(world, -200.0), (world, 900.0)]) {
        let (mut engine, mut edits) = (Engine::new(world, 1), world.edits().clone());
        let camera = place(world, [4.0; 2], metres + 8.0);
        engine.settle(camera);
        let stroke = Stroke::flatten(place(world, [4.0; 2], 0.0), 70.0, metres as f32);
        world.apply(&mut edits, &stroke).unwrap();
        engine.streamer.set_edits(&edits).unwrap();
        engine.settle(camera);

        let depth = world.tree().depth();
        let under = match world.radius() {
            Some(_) => CubeTile::containing(camera, depth).unwrap().into(),
            None => NodeId::flat(depth, [0, 0]).unwrap(),
        };
        let viewer = Viewer::new(camera).unwrap();
        assert!(engine.streamer.selection().visible(&viewer).any(|leaf| leaf.id() == under));
    }
}

#[test]
fn a_failed_rebuild_shows_no_part_of_its_edit_and_blocks_no_later_one() {
    let (world, camera) = (world(HILLS), [0.0, 8.0, 0.0]);
    let (mut engine, mut edits) = (Engine::new(&world, 1), world.edits().clone());
    engine.settle(camera);
    for is_retried in [true, false] {
        let before = engine.streamer.world().clone();
        world.apply(&mut edits, &Stroke::raise([0.0; 3], 4.0, 1.0)).unwrap();
        engine.streamer.set_edits(&edits).unwrap();
        engine.frame(camera, 1.0, usize::MAX);
        let [lost, broken] = [(); 2].map(|()| engine.jobs.pop().unwrap().id());
        engine.streamer.postpone(lost);
        assert!(engine.streamer.fail(broken) && !engine.streamer.fail(lost));
        engine.settle(camera);
        engine.assert_holds(&before);

        if is_retried {
            engine.streamer.retry();
        } else {
            world.apply(&mut edits, &Stroke::raise([900.0; 3], 4.0, 1.0)).unwrap();
            engine.streamer.set_edits(&edits).unwrap();
        }
        engine.settle(camera);
        engine.assert_holds(&world.with_edits(&edits).unwrap());
    }
}

#[test]
fn packed_water_is_level_and_shared_indices_are_each_patchs_own() {
    let text = crate::text(HILLS).replace("100] }", "100], sea_level = 0.5 }");
    for text in [text.clone(), format!("{text}\nplanet.radius = {RADIUS}")] {
        let world = World::new(&cuesta::Recipe::from_toml("sea", &text).unwrap()).unwrap();
        let (mut engine, mut indices) =
            (Engine::new(&world, 1), SharedIndices::new(&world).unwrap());
        engine.settle(place(&world, [0.0; 2], 8.0));
        let mut wet = 0;
        for (leaf, Payload { patch, .. }) in engine.streamer.shown() {
            let params = PatchParams::default().morph(true).seams(leaf.seams());
            let chunk = node(&world, leaf.id(), ChunkParams::default().patch(params));
            assert_eq!(
                indices.get_or_upload(leaf.seams(), <[u32]>::to_vec),
                chunk.mesh().indices()
            );
            assert_eq!(patch.colours()[0][..81], *chunk.maps().colours());
            assert_eq!(patch.colours()[1][2], chunk.parent_maps().unwrap().colours()[1]);

            let [water, _] = patch.water_positions();
            for (at, _) in water.zip(&patch.depths()[0][..81]).filter(|&(_, &depth)| depth > 0.0) {
                let at = [0, 1, 2].map(|a| patch.origin()[a] + f64::from(at[a]));
                let height = world.radius().map_or(at[1], |radius| apart(at, [0.0; 3]) - radius);
                assert!((height - 0.5).abs() < 1e-3 && patch.has_water());
                assert!(patch.height_range().max() > 0.499);
                wet += 1;
            }
        }
        assert!(wet > 1000);
    }
}

#[test]
fn only_a_patch_with_a_hole_has_indices_of_its_own() {
    let world =
        world(&format!("{HILLS}\nfeatures = [{{ kind = 'hole', centre = [4, 4], radius = 2 }}]"));
    let [mut holed, mut whole] =
        [0, 3].map(|x| build(&world, NodeId::flat(world.tree().depth(), [x, 0]).unwrap()));
    let mut shared = SharedIndices::new(&world).unwrap();
    for seams in [Seams::new(0b100, 0b1), Seams::default()] {
        let triangles =
            |indices: &[u32]| BTreeSet::from_iter(indices.as_chunks::<3>().0.iter().copied());
        let (own, all) =
            (triangles(holed.own_indices(seams).unwrap()), shared.get_or_upload(seams, triangles));
        // The sample at the hole's centre.
        assert!(
            own.is_subset(all)
                && own.len() > 64
                && own.iter().all(|corners| !corners.contains(&40))
        );
        assert_eq!(whole.own_indices(seams), None);
    }
}
