use crate::editing::edited;
use crate::game::{DETAIL, GLOBE, Game, HILLS, patch, world};
use bevy::math::DVec3;
use bevy::prelude::*;
use cuesta::World;
use cuesta::earthworks::Stroke;
use cuesta_bevy::*;
use std::collections::BTreeSet;

const BODY: [f64; 3] = [21.0, 20.0, 9.0];

/// Each triangle, where a physics engine would have it.
fn triangles(game: &mut Game) -> Vec<[DVec3; 3]> {
    let mut all = Vec::new();
    for (entity, collider) in game.all::<GroundCollider>() {
        let corner = |index: u32| game.drawn_at(entity, collider.vertices[index as usize]);
        all.extend(collider.triangles.iter().map(|triangle| triangle.map(corner)));
    }
    all
}

/// Where a line down through `[x, z]` meets the upper sides of triangles.
fn hits(triangles: &[[DVec3; 3]], [x, z]: [f64; 2]) -> Vec<f64> {
    let hit = |&[a, b, c]: &[DVec3; 3]| {
        let at = DVec3::new(x, 0.0, z);
        let weights = [[b, c], [c, a], [a, b]].map(|[from, to]| (from - at).cross(to - at).y);
        let height =
            DVec3::from(weights).dot(DVec3::new(a.y, b.y, c.y)) / weights.iter().sum::<f64>();
        weights.iter().all(|&weight| weight > 0.0).then_some(height)
    };
    triangles.iter().filter_map(hit).collect()
}

/// Checks that there is one layer of true ground within range of the body, but for the hole.
fn assert_ground(game: &mut Game, world: &World) {
    let (triangles, mut in_hole) = (triangles(game), 0);
    for cell in 0..21 * 21 {
        // Just beside a vertex, where a triangle is the true ground.
        let [x, z] = [2.0001 + f64::from(cell % 21) * 2.0, -9.9997 + f64::from(cell / 21) * 2.0];
        let from = |centre: [f64; 2]| (x - centre[0]).hypot(z - centre[1]);
        if from([32.0, 14.0]) < 3.0 {
            in_hole += 1;
            assert_eq!(hits(&triangles, [x, z]), []);
        } else if from([32.0, 14.0]) > 8.0 && from([BODY[0], BODY[2]]) < DETAIL.collider_range {
            let [height] = hits(&triangles, [x, z])[..] else {
                panic!("not one layer at {x}, {z}")
            };
            assert!((height - f64::from(world.height_at([x, z]))).abs() < 2e-3);
        }
    }
    assert!(in_hole > 4);
}

#[test]
fn a_server_has_true_ground_with_its_holes_and_edits() {
    let mut game = Game::server_of(HILLS);
    let body = game.spawn(NeedsColliders::default(), BODY);
    game.run_until(|game| {
        let is_ready = game.get::<NeedsColliders>(body).is_ready();
        assert_eq!(is_ready, !hits(&triangles(game), [21.1, 9.0]).is_empty());
        game.terrain().is_settled()
    });
    assert_ground(&mut game, &world(HILLS));

    let (pit, before) = (Stroke::lower([10.0, 0.0, 8.0], 5.0, 3.0), game.all::<GroundCollider>());
    game.terrain().apply(&pit).unwrap();
    game.run_until(|game| {
        assert_eq!(game.all::<GroundCollider>().len(), before.len(), "one is missing, or doubled");
        game.terrain().is_settled()
    });
    assert_ground(&mut game, &edited(&world(HILLS), &[pit]));
    assert!(before.len() <= 36 && before.iter().any(|old| game.all().contains(old)));

    game.app.world_mut().despawn(body);
    game.settle();
    assert!(game.all::<GroundCollider>().is_empty() && game.all::<TrunkCollider>().is_empty());
}

#[test]
fn colliders_are_the_finest_meshes_and_their_trees() {
    let (mut game, world) = (Game::server_of(HILLS), world(HILLS));
    game.spawn(NeedsColliders::default(), BODY);
    game.settle();
    let mut oaks = BTreeSet::new();
    for (_, collider) in game.all::<GroundCollider>() {
        let patch = patch(&world, collider.node);
        // A mesh that morphs has spare vertices for its seams, so compare the triangles' corners.
        let solid = collider
            .triangles
            .iter()
            .flatten()
            .map(|&at| collider.vertices[at as usize].to_array());
        let drawn =
            patch.chunk().mesh().indices().iter().map(|&at| patch.positions()[0][at as usize]);
        assert!(solid.eq(drawn));
        let plants = patch.chunk().instances().iter();
        oaks.extend(plants.filter(|it| world.kinds()[it.kind].name() == "oak").map(|it| it.id));
    }
    let trunks = game.all::<TrunkCollider>();
    assert_eq!(trunks.iter().map(|(_, trunk)| trunk.plant.id).collect::<BTreeSet<_>>(), oaks);
    for (entity, trunk) in &trunks {
        let foot = game.drawn_at(*entity, Vec3::NEG_Y * trunk.height / 2.0);
        assert!(foot.distance(trunk.plant.position) < 1e-3 && trunk.radius < trunk.height / 10.0);
    }

    game.terrain().apply(&trunks[0].1.plant.fell()).unwrap();
    game.settle();
    assert_eq!(game.all::<TrunkCollider>().len(), trunks.len() - 1);
}

#[test]
fn a_patch_that_is_all_hole_has_no_collider() {
    let mut game = Game::new(&HILLS.replace("radius = 5", "radius = 30"));
    let body = game.spawn((NeedsColliders::default(), TerrainViewer), [33.0, 20.0, 14.0]);
    game.settle();
    let colliders = game.all::<GroundCollider>();
    assert!(game.get::<NeedsColliders>(body).is_ready() && !colliders.is_empty());
    assert!(colliders.iter().all(|(_, it)| it.node.index() != [2, 0] && !it.triangles.is_empty()));
}

#[test]
fn a_planet_has_colliders_under_a_lander_and_none_under_an_orbit() {
    let (mut game, world) = (Game::server_of(GLOBE), world(GLOBE));
    let up = DVec3::new(-2.0, 1.0, 7.0).normalize();
    let lander = game.spawn(NeedsColliders::default(), up * 6_500_000.0);
    game.app.world_mut().resource_mut::<FloatingOrigin>().follows = Some(lander);
    game.settle();
    assert!(!game.get::<NeedsColliders>(lander).is_ready() && triangles(&mut game).is_empty());

    game.insert(lander, WorldPosition(up * 6_371_030.0));
    game.settle();
    assert!(game.get::<NeedsColliders>(lander).is_ready());
    let triangles = triangles(&mut game);
    assert!(triangles.len() > 100);
    for [a, b, c] in triangles {
        assert!(a.distance(world.ground(a).unwrap().position.into()) < 1e-3);
        assert!((b - a).cross(c - a).dot(up) > 0.0);
    }
}
