use crate::game::{GLOBE, Game, HILLS, positions, world};
use bevy::math::DVec3;
use bevy::prelude::*;
use cuesta_bevy::*;

/// Walks at a planet's radius in steps of a millimetre, with a long one now and then. Returns the worst error, in metres,
/// of the nearest ground as the camera sees it in `f32`.
fn worst_jitter(reach: f64) -> f64 {
    let up = DVec3::new(3.0, 4.0, -5.0).normalize();
    let (mut game, way) = (Game::new(GLOBE), up.any_orthonormal_vector());
    game.app.world_mut().resource_mut::<FloatingOrigin>().reach = reach;
    let mut eye = DVec3::from(world(GLOBE).ground(up).unwrap().position) + 2.0 * up;
    let camera = game.spawn(TerrainViewer, eye);
    game.settle();

    let mut worst = 0.0_f64;
    for step in 0..30 {
        eye += way * if step % 10 == 9 { 600.0 } else { 0.001 };
        game.insert(camera, WorldPosition(eye));
        game.settle();
        let distance = |entity: &Entity| game.get::<WorldPosition>(*entity).distance(eye);
        let patches = game
            .app
            .world()
            .try_query_filtered::<Entity, With<Patch>>()
            .unwrap()
            .iter(game.app.world())
            .collect::<Vec<_>>();
        let nearest =
            patches.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
        assert!(distance(&nearest) < 100.0);
        for &vertex in positions(game.mesh(nearest)) {
            let truth = game.get::<WorldPosition>(nearest).0 + Vec3::from(vertex).as_dvec3() - eye;
            let seen = game.get::<GlobalTransform>(nearest).transform_point(vertex.into())
                - game.get::<GlobalTransform>(camera).translation();
            worst = worst.max(seen.as_dvec3().distance(truth));
        }
    }
    worst
}

#[test]
fn nothing_jitters_at_the_radius_of_the_earth() {
    let [floating, fixed] = [FloatingOrigin::default().reach, f64::INFINITY].map(worst_jitter);
    assert!(floating < 2e-4 && fixed > 0.1, "{floating} m, and {fixed} m with a fixed origin");
}

#[test]
fn a_game_that_knows_only_transforms_keeps_its_places() {
    let mut game = Game::server_of(HILLS);
    let world = game.app.world_mut();
    let player = world.spawn(Transform::from_xyz(1000.0, 0.0, 0.0)).id();
    let camera =
        world.spawn((TerrainViewer, Transform::from_xyz(0.0, 2.0, 0.0), ChildOf(player))).id();
    let crate_ = world.spawn(Transform::from_xyz(1030.25, 5.5, -3.125)).id();
    let overlay = world.spawn((IgnoresOrigin, Transform::from_xyz(1.0, 2.0, 3.0))).id();
    game.app.update();
    assert_eq!(game.origin().to_world(Vec3::ZERO), DVec3::ZERO);

    game.app.world_mut().get_mut::<Transform>(player).unwrap().translation.x += 50.25;
    game.app.update();
    assert_eq!(game.get::<GlobalTransform>(camera).translation(), Vec3::X * 0.25);
    assert_eq!(game.drawn_at(crate_, Vec3::ZERO), DVec3::new(1030.25, 5.5, -3.125));
    assert_eq!(game.get::<Transform>(overlay).translation, Vec3::new(1.0, 2.0, 3.0));
    let moves: Vec<_> =
        game.app.world_mut().resource_mut::<Messages<OriginMoved>>().drain().collect();
    assert_eq!(moves, [OriginMoved { by: DVec3::new(1050.0, 2.0, 0.0) }]);
}

#[test]
fn a_world_position_is_exact_after_a_long_journey_and_follows_its_transform() {
    let (mut game, home) = (Game::server_of(HILLS), DVec3::new(0.123_456_789, 1.0, -2.0));
    let (house, camera) = (game.spawn((), home), game.spawn(TerrainViewer, DVec3::ZERO));
    for place in [DVec3::splat(6e6), DVec3::X * -3e9, DVec3::ZERO] {
        game.insert(camera, WorldPosition(place));
        (0..2).for_each(|_| game.app.update());
        assert_eq!(game.get::<GlobalTransform>(camera).translation(), Vec3::ZERO);
    }
    assert_eq!(game.get::<WorldPosition>(house).0, home);
    assert_eq!(game.get::<Transform>(house).translation, home.as_vec3());

    game.app.world_mut().get_mut::<Transform>(house).unwrap().translation.z += 0.5;
    game.app.update();
    assert_eq!(game.get::<WorldPosition>(house).0, home + DVec3::Z * 0.5);
}
