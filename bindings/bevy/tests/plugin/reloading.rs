use crate::editing::edited;
use crate::game::{GLOBE, Game, HILLS, world};
use bevy::prelude::*;
use cuesta::earthworks::Stroke;
use cuesta_bevy::*;
use tempfile::TempDir;

const EYE: [f64; 3] = [8.0, 20.0, 8.0];

/// Saves as many editors do, so that half a file is never read.
fn save(folder: &TempDir, text: &str) {
    let [draft, file] = ["draft", "world.toml"].map(|name| folder.path().join(name));
    std::fs::write(&draft, text).unwrap();
    std::fs::rename(draft, file).unwrap();
}

fn watching(text: &str) -> (Game, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    save(&folder, text);
    let assets = AssetPlugin { file_path: folder.path().display().to_string(), ..default() };
    let mut game =
        Game::server(assets, |assets| Terrain::new(assets.load("world.toml"))).with_meshes();
    game.spawn((TerrainViewer, NeedsColliders::default()), EYE);
    (game, folder)
}

fn is_built(game: &mut Game) -> bool {
    game.app.world_mut().resource_mut::<Messages<WorldBuilt>>().drain().count() > 0
}

fn fails_with(game: &mut Game, words: &str) {
    game.run_until(|game| game.terrain().error().is_some_and(|error| error.contains(words)));
}

#[test]
fn saving_the_file_swaps_the_world_and_keeps_the_edits() {
    let (mut game, folder) = watching(HILLS);
    game.run_until(is_built);
    let pit = Stroke::lower(EYE, 6.0, 0.5);
    game.terrain().apply(&pit).unwrap();
    game.settle();

    let (text, roots) = (HILLS.replace("offset = 8", "offset = 11"), game.all::<Patch>());
    let area = |game: &mut Game| -> f64 {
        game.shown().keys().map(|node| 0.25_f64.powi(node.level() as i32)).sum()
    };
    let (whole, mut is_new) = (area(&mut game), false);
    save(&folder, &text);
    game.run_until(|game| {
        assert_eq!(area(game), whole, "the picture has a gap or an overlap");
        assert!(!game.all::<GroundCollider>().is_empty());
        is_new |= is_built(game);
        is_new && game.terrain().is_settled()
    });
    game.assert_shows(&edited(&world(&text), &[pit]), EYE);
    assert!(roots.iter().all(|&(entity, _)| game.app.world().get_entity(entity).is_err()));
}

#[test]
fn a_faulty_recipe_keeps_the_old_world_until_it_is_mended() {
    let (mut game, folder) = watching(HILLS);
    game.run_until(is_built);
    game.settle();
    let before = game.shown();

    save(&folder, &HILLS.replace("octaves", "octavs"));
    fails_with(&mut game, "world.toml:5");
    // This one is a valid recipe, whose world cannot be built.
    save(
        &folder,
        &(HILLS.replace(r#"= "hills""#, r#"= "survey""#) + "layers.survey.kind = 'input'"),
    );
    fails_with(&mut game, "survey");
    save(&folder, &" ".repeat(2 << 20));
    fails_with(&mut game, "at most 1048576 bytes");
    assert_eq!(game.shown(), before);

    let text = HILLS.replace("version = 2", "version = 2\nseed = 5");
    save(&folder, &text);
    game.run_until(is_built);
    game.settle();
    game.assert_shows(&world(&text), EYE);
}

#[test]
fn a_recipe_that_starts_faulty_appears_once_it_is_mended() {
    let (mut game, folder) = watching("version = ");
    fails_with(&mut game, "world.toml:1");
    assert!(game.terrain().world().is_none());
    save(&folder, HILLS);
    game.run_until(is_built);
    game.settle();
    game.assert_shows(&world(HILLS), EYE);
}

#[test]
fn a_plane_becomes_a_planet_without_its_edits() {
    let (mut game, folder) = watching(HILLS);
    game.run_until(is_built);
    game.terrain().apply(&Stroke::lower(EYE, 6.0, 0.5)).unwrap();
    save(&folder, GLOBE);
    game.run_until(is_built);
    game.settle();
    assert!(game.terrain().world().unwrap().edits().is_empty());
    game.assert_shows(&world(GLOBE), EYE);
}
