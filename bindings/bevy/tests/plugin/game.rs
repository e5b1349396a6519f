//! An app with a terrain, and ways to see what it has spawned.

use bevy::math::DVec3;
use bevy::mesh::{MeshPlugin, MeshVertexAttribute};
use bevy::prelude::*;
use cuesta::heightfield::Context;
use cuesta::lod::{NodeId, SelectionParams, Viewer};
use cuesta::noise::Seams;
use cuesta::{ChunkParams, PatchBuffers, Recipe, World};
use cuesta_bevy::*;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// Hills with a sea, trees, and a hole near the origin.
pub(crate) const HILLS: &str = r#"
version = 2
terrain = { height = "hills", range = [-40, 60], sea_level = 0 }
lod = { cells = 8, spacing = 2, range = 400 }
layers.hills = { kind = "perlin", wavelength = 200, octaves = 4, amplitude = 40, offset = 8 }
plants.oak = { distance = 14, above_water = [1, 100] }
plants.bush = { distance = 9, above_water = [1, 100] }
features = [{ kind = "hole", centre = [32, 14], radius = 5 }]
"#;

/// A planet of the Earth's size.
pub(crate) const GLOBE: &str = r#"
version = 2
planet = { radius = 6371000 }
terrain = { height = "hills", range = [-40, 60] }
lod = { cells = 4, spacing = 4 }
layers.hills = { kind = "perlin", wavelength = 200, octaves = 3, amplitude = 40, offset = 8 }
"#;

pub(crate) const DETAIL: Detail =
    Detail { distance: 1.5, budget: 8192, plants: true, collider_range: 20.0 };

pub(crate) fn recipe(text: &str) -> Recipe {
    Recipe::from_toml("test.toml", text).unwrap()
}

pub(crate) fn world(text: &str) -> World {
    World::new(&recipe(text)).unwrap()
}

pub(crate) struct Game {
    pub(crate) app: App,
    pub(crate) terrain: Entity,
}

impl Game {
    /// One that cannot hold a mesh. `terrain` makes its terrain.
    pub(crate) fn server(
        assets: AssetPlugin,
        terrain: impl FnOnce(&AssetServer) -> Terrain,
    ) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, assets, TransformPlugin, CuestaPlugin));
        let terrain = terrain(app.world().resource());
        let terrain = app.world_mut().spawn((terrain, DETAIL)).id();
        Self { app, terrain }
    }

    pub(crate) fn server_of(text: &str) -> Self {
        let assets = AssetPlugin { watch_for_changes_override: Some(false), ..default() };
        Self::server(assets, |assets| Terrain::new(assets.add(recipe(text).into())))
    }

    pub(crate) fn with_meshes(mut self) -> Self {
        self.app.add_plugins(MeshPlugin);
        self
    }

    pub(crate) fn new(text: &str) -> Self {
        Self::server_of(text).with_meshes()
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle, at: impl Into<DVec3>) -> Entity {
        self.app.world_mut().spawn((bundle, WorldPosition(at.into()))).id()
    }

    pub(crate) fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.app.world_mut().entity_mut(entity).insert(bundle);
    }

    pub(crate) fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    pub(crate) fn terrain(&mut self) -> Mut<'_, Terrain> {
        self.app.world_mut().get_mut(self.terrain).unwrap()
    }

    pub(crate) fn origin(&self) -> FloatingOrigin {
        *self.app.world().resource()
    }

    /// Runs at least one frame. The limit is only there to end a test that would hang.
    pub(crate) fn run_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let started = Instant::now();
        loop {
            self.app.update();
            if is_done(self) {
                return;
            }
            assert!(started.elapsed().as_secs() < 300, "it hangs: {:?}", self.terrain().error());
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub(crate) fn settle(&mut self) {
        self.run_until(|game| game.terrain().is_settled() || game.terrain().error().is_some());
        assert_eq!(self.terrain().error(), None);
    }

    pub(crate) fn all<C: Component + Clone>(&mut self) -> Vec<(Entity, C)> {
        let world = self.app.world_mut();
        let mut query = world.query::<(Entity, &C)>();
        query.iter(world).map(|(entity, it)| (entity, it.clone())).collect()
    }

    pub(crate) fn children<C: Component>(&self, parent: Entity) -> Vec<Entity> {
        let world = self.app.world();
        let children = world.get::<Children>(parent).into_iter().flatten().copied();
        children.filter(|&child| world.get::<C>(child).is_some()).collect()
    }

    /// The patches that a renderer would draw.
    pub(crate) fn shown(&mut self) -> BTreeMap<NodeId, Entity> {
        let mut shown = BTreeMap::new();
        for (entity, patch) in self.all::<Patch>() {
            let root = self.get::<ChildOf>(entity).parent();
            if [entity, root].iter().all(|&it| self.get::<Visibility>(it) != Visibility::Hidden) {
                assert_eq!(shown.insert(patch.node, entity), None, "it is drawn twice");
            }
        }
        shown
    }

    pub(crate) fn mesh(&self, entity: Entity) -> &Mesh {
        self.app.world().resource::<Assets<Mesh>>().get(self.get::<Mesh3d>(entity)).unwrap()
    }

    /// Where Bevy would draw a point of an entity's mesh, as a place in the world.
    pub(crate) fn drawn_at(&self, entity: Entity, point: impl Into<Vec3>) -> DVec3 {
        self.origin().to_world(self.get::<GlobalTransform>(entity).transform_point(point.into()))
    }

    /// Checks that what is drawn is, bit for bit, what the library makes of `world` for a viewer that has always been
    /// `at` one place.
    pub(crate) fn assert_shows(&mut self, world: &World, at: [f64; 3]) {
        let (expected, shown) = (selection(world, at), self.shown());
        assert!(expected.keys().eq(shown.keys()), "{} of {}", shown.len(), expected.len());
        for (node, seams) in expected {
            self.assert_patch(shown[&node], &patch(world, node), seams);
        }
    }

    fn assert_patch(&self, entity: Entity, patch: &PatchBuffers, seams: Seams) {
        let mut stitched = patch.chunk().mesh().clone();
        stitched.restitch(seams).unwrap();
        let ground = self.mesh(entity);
        assert_eq!(self.get::<WorldPosition>(entity).to_array(), patch.origin());
        assert_eq!(indices(ground), stitched.indices());
        assert_bits(ground, Mesh::ATTRIBUTE_POSITION, stitched.positions());
        assert_bits(ground, Mesh::ATTRIBUTE_NORMAL, stitched.normals());
        assert_bits(ground, ATTRIBUTE_PARENT_POSITION, stitched.morph_positions());
        assert_bits(ground, ATTRIBUTE_PARENT_NORMAL, stitched.morph_normals());
        assert_bits(ground, ATTRIBUTE_PARENT_COLOUR, patch.colours()[1]);
        let colours: Vec<_> = patch.colours()[0].iter().map(|&[r, g, b]| [r, g, b, 1.0]).collect();
        assert_bits(ground, Mesh::ATTRIBUTE_COLOR, &colours);

        let waters = self.children::<Water>(entity);
        assert_eq!(waters.len(), usize::from(patch.has_water()));
        for water in waters.into_iter().map(|water| self.mesh(water)) {
            let [positions, _] = patch.water_positions();
            assert_bits(water, Mesh::ATTRIBUTE_POSITION, &positions.collect::<Vec<_>>());
            assert_bits(water, ATTRIBUTE_DEPTH, patch.depths()[0].as_chunks::<1>().0);
            let drawn = indices(water);
            for triangle in stitched.indices().chunks(3) {
                let is_wet = triangle.iter().any(|&at| patch.depths()[0][at as usize] >= 0.0);
                assert!(!is_wet || drawn.chunks(3).any(|other| other == triangle));
            }
        }

        let (plants, instances) = (self.children::<Plant>(entity), patch.chunk().instances());
        assert_eq!(plants.len(), instances.len());
        for (entity, instance) in plants.into_iter().zip(instances) {
            let (plant, transform) = (self.get::<Plant>(entity), self.get::<Transform>(entity));
            assert_eq!((plant.id, plant.kind), (instance.id, instance.kind));
            assert_eq!(plant.position.to_array(), instance.position);
            assert_eq!(transform.rotation.to_array(), instance.rotation);
            assert_eq!(transform.scale, Vec3::splat(instance.scale));
            assert!(self.drawn_at(entity, Vec3::ZERO).distance(plant.position) < 1e-3);
        }
    }
}

pub(crate) fn positions(mesh: &Mesh) -> &[[f32; 3]] {
    mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap()
}

pub(crate) fn indices(mesh: &Mesh) -> Vec<u32> {
    mesh.indices().unwrap().iter().map(|index| index as u32).collect()
}

fn assert_bits<const N: usize>(mesh: &Mesh, attribute: MeshVertexAttribute, values: &[[f32; N]]) {
    let bytes: Vec<_> = values.iter().flatten().flat_map(|value| value.to_ne_bytes()).collect();
    assert!(mesh.attribute(attribute).unwrap().get_bytes() == bytes, "{} differs", attribute.name);
}

pub(crate) fn patch(world: &World, node: NodeId) -> PatchBuffers {
    let mut patch = PatchBuffers::new();
    let shortest = PatchBuffers::shortest_plant(world, node.level());
    let params = ChunkParams::default().shortest_plant(shortest);
    patch.build(world, node, params, &mut Context::new()).unwrap();
    patch
}

/// The nodes to show, from a bare `Selection` that is built in order on this thread.
fn selection(world: &World, at: [f64; 3]) -> BTreeMap<NodeId, Seams> {
    let mut selection = SelectionParams::default().distance(DETAIL.distance).build().unwrap();
    let mut changes = cuesta::lod::Changes::new();
    while !selection.is_settled() || !changes.is_empty() {
        selection.update(world, &[Viewer::new(at).unwrap()], &mut changes).unwrap();
        for &node in changes.build() {
            selection.ready(node, patch(world, node).height_range());
        }
    }
    selection.shown().map(|leaf| (leaf.id(), leaf.seams())).collect()
}
