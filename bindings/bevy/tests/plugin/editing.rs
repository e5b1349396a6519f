use crate::game::{GLOBE, Game, HILLS, world};
use bevy::prelude::*;
use cuesta::earthworks::Stroke;
use cuesta::heightfield::Context;
use cuesta::{Probes, World};
use cuesta_bevy::*;

const EYE: [f64; 3] = [8.0, 20.0, 8.0];

pub(crate) fn edited(world: &World, strokes: &[Stroke<3>]) -> World {
    let mut edits = world.edits().clone();
    strokes.iter().for_each(|stroke| _ = world.apply(&mut edits, stroke).unwrap());
    world.with_edits(&edits).unwrap()
}

#[test]
fn strokes_and_undoing_have_the_bits_of_the_library() {
    let mut game = Game::new(HILLS);
    game.spawn(TerrainViewer, EYE);
    game.settle();
    let (before, unedited) = (game.shown(), game.terrain().world().unwrap().edits().clone());
    let tree = game.all::<Plant>()[0].1;

    let strokes = [Stroke::lower(EYE, 6.0, 0.5), tree.fell(), Stroke::smooth(EYE, 9.0)];
    for stroke in &strokes {
        game.terrain().apply(stroke).unwrap();
        assert!(!game.terrain().is_settled());
        game.app.update();
    }
    game.settle();
    game.assert_shows(&edited(&world(HILLS), &strokes), EYE);
    assert!(game.all::<Plant>().iter().all(|(_, plant)| plant.id != tree.id));
    let kept =
        game.shown().iter().filter(|(node, entity)| before.get(node) == Some(entity)).count();
    assert!((before.len() / 2..before.len()).contains(&kept), "{kept} of {}", before.len());

    game.terrain().set_edits(&unedited).unwrap();
    game.settle();
    game.assert_shows(&world(HILLS), EYE);
}

#[test]
fn a_bad_edit_is_refused() {
    let mut game = Game::server_of(HILLS);
    let early = game.terrain().apply(&Stroke::lower(EYE, 6.0, 1.0)).unwrap_err();
    assert!(early.to_string().contains("not built yet"));
    game.settle();
    assert!(game.terrain().apply(&Stroke::lower(EYE, f64::NAN, 1.0)).is_err());
    assert!(game.terrain().set_edits(world(GLOBE).edits()).is_err());
    assert!(game.terrain().world().unwrap().edits().is_empty());
}

#[test]
fn a_probe_follows_its_entity_and_the_edits() {
    let mut game = Game::server_of(HILLS);
    let walker = game.spawn(GroundProbe::default(), EYE);
    let check = |game: &mut Game, world: &World, at: [f64; 3]| {
        game.settle();
        let mut probes = Probes::new();
        world.probe(&[at], &mut probes, &mut Context::new()).unwrap();
        assert_eq!(game.get::<GroundProbe>(walker).get(), Some(probes.get(0).unwrap()));
    };
    check(&mut game, &world(HILLS), EYE);

    game.app.world_mut().get_mut::<Transform>(walker).unwrap().translation.x += 100.0;
    let there = [108.0, 20.0, 8.0];
    check(&mut game, &world(HILLS), there);

    let pit = Stroke::lower(there, 6.0, 90.0);
    game.terrain().apply(&pit).unwrap();
    check(&mut game, &edited(&world(HILLS), &[pit]), there);
    assert_eq!(game.get::<GroundProbe>(walker).get().unwrap().water_surface, Some(0.0));

    game.insert(walker, WorldPosition(bevy::math::DVec3::NAN));
    game.app.update();
    assert_eq!(game.get::<GroundProbe>(walker).get(), None);
}
