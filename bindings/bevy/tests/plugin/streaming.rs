use crate::game::{DETAIL, GLOBE, Game, HILLS, indices, positions, recipe, world};
use bevy::math::DVec3;
use bevy::mesh::{MeshTag, VertexAttributeValues};
use bevy::prelude::*;
use cuesta::noise::from_fn;
use cuesta_bevy::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

const EYE: [f64; 3] = [21.0, 20.0, 9.0];

fn settled(text: &str, at: [f64; 3]) -> (Game, Entity) {
    let mut game = Game::new(text);
    let camera = game.spawn(TerrainViewer, at);
    game.settle();
    (game, camera)
}

#[test]
fn a_plane_has_the_bits_of_the_library() {
    let (mut game, _) = settled(HILLS, EYE);
    game.assert_shows(&world(HILLS), EYE);
    assert!(game.all::<Water>().len() > 10 && game.all::<Plant>().len() > 100);
}

#[test]
fn a_planet_has_the_bits_of_the_library() {
    let at = (DVec3::new(3.0, 4.0, -5.0).normalize() * 6_380_000.0).into();
    settled(GLOBE, at).0.assert_shows(&world(GLOBE), at);
}

/// The edges that only one triangle has: the outside of all that is drawn, and any crack or hole.
fn open_edges(game: &mut Game) -> Vec<[DVec3; 2]> {
    let mut open = BTreeSet::new();
    for entity in game.shown().into_values() {
        let (mesh, origin) = (game.mesh(entity), game.get::<WorldPosition>(entity).0);
        let corner = |index: u32| {
            let position = origin + Vec3::from(positions(mesh)[index as usize]).as_dvec3();
            (position * 64.0).round().as_i64vec3().to_array()
        };
        for triangle in indices(mesh).chunks(3) {
            for side in 0..3 {
                let [from, to] = [side, (side + 1) % 3].map(|at| corner(triangle[at]));
                if !open.remove(&[to, from]) {
                    open.insert([from, to]);
                }
            }
        }
    }
    let place = |corner: [i64; 3]| DVec3::from(corner.map(|part| part as f64 / 64.0));
    open.into_iter().map(|edge| edge.map(place)).collect()
}

#[test]
fn no_frame_of_a_flight_has_a_crack() {
    let text = HILLS.replace("features", "# features");
    let (mut game, camera) = settled(&text, EYE);
    let before = game.shown();
    for frame in 0..25 {
        game.insert(camera, WorldPosition(DVec3::from(EYE) + DVec3::X * f64::from(frame) * 5.0));
        game.app.update();
        // The world's own edge is 400 m off, less the length of the flight.
        let open = open_edges(&mut game);
        assert!(open.iter().flatten().all(|end| end.distance(EYE.into()) > 270.0));
    }
    game.settle();
    assert_ne!(game.shown(), before);
}

#[test]
fn what_is_left_behind_is_freed() {
    let (mut game, camera) = settled(HILLS, EYE);
    let meshes = |game: &mut Game| {
        (0..3).for_each(|_| game.app.update());
        game.app.world().resource::<Assets<Mesh>>().len()
    };
    let before = game.all::<Patch>();
    game.insert(camera, WorldPosition(DVec3::new(9000.0, 20.0, 0.0)));
    game.settle();
    assert!(before.iter().all(|&(entity, _)| game.app.world().get_entity(entity).is_err()));
    // Each of the two kinds has two stand-ins.
    assert_eq!(meshes(&mut game), game.all::<Patch>().len() + game.all::<Water>().len() + 4);

    game.app.world_mut().despawn(game.terrain);
    assert_eq!((meshes(&mut game), game.all::<Mesh3d>().len()), (0, 0));
}

#[test]
fn removing_the_terrain_ends_its_streams() {
    let mut game = Game::new(HILLS);
    let player = game.spawn((TerrainViewer, NeedsColliders::default()), EYE);
    game.settle();
    game.app.world_mut().entity_mut(game.terrain).remove::<Terrain>();
    game.app.update();
    assert!(game.all::<Mesh3d>().is_empty() && game.all::<GroundCollider>().is_empty());
    assert!(!game.get::<NeedsColliders>(player).is_ready());
}

#[test]
fn each_camera_gets_the_finest_ground() {
    let (mut game, _) = settled(HILLS, EYE);
    let world = world(HILLS);
    let other = [-5003.0, f64::from(world.height_at([-5003.0, 70.0])), 70.0];
    let parent = game.spawn((), other);
    game.app.world_mut().spawn((TerrainViewer, ChildOf(parent)));
    game.settle();
    let shown = game.shown();
    for index in [[1, 0], [-313, 4]] {
        assert!(
            shown.contains_key(&cuesta::lod::NodeId::flat(world.tree().depth(), index).unwrap())
        );
    }
}

#[test]
fn frames_go_on_while_the_world_and_its_patches_are_held_up() {
    let text =
        HILLS.replace(r#"height = "hills""#, r#"height = "mine""#) + "layers.mine.kind = 'input'";
    let (frame_thread, gates) =
        (thread::current().id(), [(); 2].map(|()| Arc::new(AtomicBool::new(false))));
    let pass = move |gate: &AtomicBool| {
        assert_ne!(thread::current().id(), frame_thread);
        while !gate.load(Ordering::Relaxed) {
            thread::sleep(std::time::Duration::from_millis(1));
        }
    };
    let [world_gate, patch_gate] = gates.clone();
    let mut game = Game::server(AssetPlugin::default(), |assets| {
        Terrain::new(assets.add(recipe(&text).into())).with_inputs(move |builder| {
            pass(&world_gate);
            builder.noise("mine", from_fn(|_| 7.0))
        })
    })
    .with_meshes();
    game.insert(game.terrain, Appearance::default().amend_ground(move |_, _| pass(&patch_gate)));
    game.spawn(TerrainViewer, EYE);

    (0..20).for_each(|_| game.app.update());
    let had_world = game.terrain().world().is_some();
    gates[0].store(true, Ordering::Relaxed);
    game.run_until(|game| game.terrain().world().is_some() || game.terrain().error().is_some());
    (0..20).for_each(|_| game.app.update());
    let had_patches = !game.all::<Patch>().is_empty();
    gates[1].store(true, Ordering::Relaxed);
    game.settle();
    assert!(!had_world && !had_patches);
    for entity in game.shown().into_values() {
        assert!(positions(game.mesh(entity)).iter().all(|&[_, y, _]| y == 7.0));
    }
}

#[derive(Component, Clone, Debug, PartialEq)]
struct Mine(&'static str);

#[test]
fn a_game_chooses_materials_and_models() {
    let (mut game, _) = settled(HILLS, EYE);
    let appearance = Appearance::default()
        .ground(Mine("ground"))
        .water(Mine("water"))
        .model("oak", Mine("oak"))
        .distant_model("oak", Mine("card"))
        .amend_water(|_, mesh| _ = mesh.remove_attribute(Mesh::ATTRIBUTE_COLOR));
    game.insert(game.terrain, appearance);
    game.settle();

    let world = world(HILLS);
    for (entity, _) in game.all::<Patch>() {
        assert_eq!(game.get::<Mine>(entity).0, "ground");
    }
    for (entity, _) in game.all::<Water>() {
        assert_eq!(game.get::<Mine>(entity).0, "water");
        assert!(!game.mesh(entity).contains_attribute(Mesh::ATTRIBUTE_COLOR));
    }
    let mut seen = BTreeSet::new();
    for (entity, plant) in game.all::<Plant>() {
        let kind = &world.kinds()[plant.kind];
        let level = game.get::<Patch>(game.get::<ChildOf>(entity).parent()).node.level();
        let model = game.app.world().get::<Mine>(entity).map(|mine| mine.0);
        seen.insert(model);
        if kind.name() == "oak" {
            assert_eq!(model, Some(if level == world.tree().depth() { "oak" } else { "card" }));
            assert!(game.app.world().get::<Mesh3d>(entity).is_none());
        } else {
            assert_eq!(positions(game.mesh(entity)), kind.stand_in().positions());
        }
    }
    assert_eq!(seen.len(), 3);
}

#[test]
fn a_texture_keeps_its_size_and_has_no_seam_far_out() {
    let mut game = Game::new(HILLS);
    game.insert(game.terrain, Appearance::default().texture_size(7.0));
    game.spawn(TerrainViewer, [6e6, 20.0, -4e6]);
    game.settle();
    for entity in game.shown().into_values() {
        let (mesh, origin) = (game.mesh(entity), game.get::<WorldPosition>(entity).0);
        let Some(VertexAttributeValues::Float32x2(uvs)) = mesh.attribute(Mesh::ATTRIBUTE_UV_0)
        else {
            panic!("it has no UVs");
        };
        for (&position, &uv) in positions(mesh).iter().zip(uvs) {
            let repeats = (origin + Vec3::from(position).as_dvec3()).xz() / 7.0;
            let left_out = repeats - Vec2::from(uv).as_dvec2();
            assert!(left_out.distance(left_out.round()) < 1e-4);
        }
    }
}

#[test]
fn a_level_has_morphed_by_the_distance_at_which_its_parent_splits() {
    let ((mut game, _), world) = (settled(HILLS, EYE), world(HILLS));
    let mut tags = BTreeMap::new();
    for (node, entity) in game.shown() {
        let tag = game.get::<MeshTag>(entity).0;
        assert_eq!(*tags.entry(node.level()).or_insert(tag), tag);
    }
    assert_eq!(tags.remove(&0), Some(0));
    assert!(tags.len() > 1);
    for (level, tag) in tags {
        let [start, end] =
            [tag & 0xffff_0000, tag << 16].map(|bits| f64::from(f32::from_bits(bits)));
        let splits = DETAIL.distance * world.tree().spacing(level - 1) * 8.0;
        assert!(0.0 < start && start < end && (0.9 * splits..=splits).contains(&end));
    }
}

#[test]
fn bad_settings_are_named_and_leave_the_picture() {
    let (mut game, camera) = settled(HILLS, EYE);
    let before = game.shown();
    let check = |game: &mut Game, name: &str| {
        game.app.update();
        assert!(game.terrain().error().unwrap().contains(name), "{:?}", game.terrain().error());
        assert_eq!(game.shown(), before);
    };
    game.insert(game.terrain, Detail { distance: f64::NAN, ..DETAIL });
    check(&mut game, "distance");
    game.insert(game.terrain, (DETAIL, Appearance::default().texture_size(0.0)));
    check(&mut game, "texture_size");
    game.insert(camera, WorldPosition(DVec3::NAN));
    check(&mut game, "position");
    game.insert(camera, WorldPosition(EYE.into()));
    game.run_until(|game| game.terrain().is_settled());
    assert_eq!(game.shown(), before);
}
