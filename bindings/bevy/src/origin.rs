//! A floating origin. A `Transform` is `f32`, whose steps are half a metre at the Earth's radius. So the scene's origin
//! follows the viewer through the world, and everything near it has small numbers.

use crate::TerrainViewer;
use bevy::ecs::system::SystemParam;
use bevy::math::DVec3;
use bevy::prelude::*;

/// Where the scene's origin is in the world. A `Transform` is measured from it, and cuesta's positions are not.
///
/// When the [`TerrainViewer`] strays beyond the `reach`, the origin moves to it. The `Transform` of every entity with no
/// parent is then moved back by as much, unless it [ignores](IgnoresOrigin) that, and [`OriginMoved`] is sent.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct FloatingOrigin {
    /// In metres: 1,024 by default, within which an `f32` is good to a tenth of a millimetre. With infinity the origin
    /// never moves, and a `Transform` is a place in the world.
    pub reach: f64,
    /// The entity to follow. When it is unset or gone, a viewer is picked. A server may name any entity with a `Transform`.
    pub follows: Option<Entity>,
    position: DVec3,
}

/// An entity's place in the world, in `f64`. Its parent, if it has one, must stay at the scene's origin.
///
/// Setting it moves the `Transform`, and moving the `Transform` changes it. Use it to put things far away, and for
/// those that must be exactly where they were when the viewer comes back.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[require(Transform)]
pub struct WorldPosition(pub DVec3);

/// Keeps an entity's `Transform` as it is when the origin moves: for a 2D overlay and its camera, say.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct IgnoresOrigin;

/// Sent when the [`FloatingOrigin`] has moved. Subtract `by` from any place in the scene that is kept outside a
/// `Transform`.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct OriginMoved {
    /// Whole metres.
    pub by: DVec3,
}

impl Default for FloatingOrigin {
    fn default() -> Self {
        Self { reach: 1024.0, follows: None, position: DVec3::ZERO }
    }
}

impl FloatingOrigin {
    /// The place in the world of a translation in the scene.
    pub fn to_world(&self, translation: Vec3) -> DVec3 {
        self.position + translation.as_dvec3()
    }

    /// The translation in the scene of a place in the world.
    pub fn to_scene(&self, position: impl Into<DVec3>) -> Vec3 {
        (position.into() - self.position).as_vec3()
    }

    /// The components of an entity that stands at `position` from its first frame.
    pub(crate) fn place(&self, position: [f64; 3]) -> (WorldPosition, Transform) {
        (WorldPosition(position.into()), Transform::from_translation(self.to_scene(position)))
    }
}

/// Finds where entities are in this frame, although their `GlobalTransform`s are still the last one's.
#[derive(SystemParam)]
pub(crate) struct Locator<'w, 's> {
    transforms: TransformHelper<'w, 's>,
    positions: Query<'w, 's, &'static WorldPosition>,
}

impl Locator<'_, '_> {
    /// Its place in the world.
    pub(crate) fn locate(&self, entity: Entity, origin: &FloatingOrigin) -> Option<DVec3> {
        self.positions.get(entity).map(|position| position.0).ok().or_else(|| {
            let transform = self.transforms.compute_global_transform(entity).ok()?;
            Some(origin.to_world(transform.translation()))
        })
    }
}

type Moved = Or<(Changed<WorldPosition>, Changed<Transform>)>;

/// Brings each `WorldPosition` and its `Transform` back into step. If both have changed, the position wins.
pub(crate) fn reconcile(
    origin: Res<FloatingOrigin>,
    mut placed: Query<(&mut WorldPosition, &mut Transform), Moved>,
) {
    for (mut position, mut transform) in &mut placed {
        let expected = origin.to_scene(position.0);
        if transform.translation == expected {
            continue;
        }
        if !position.is_changed() {
            position.0 += transform.translation.as_dvec3() - expected.as_dvec3();
        }
        transform.translation = origin.to_scene(position.0);
    }
}

type Shifted = Or<(With<WorldPosition>, (Without<ChildOf>, Without<IgnoresOrigin>))>;
type Shiftable = (&'static mut Transform, Option<&'static WorldPosition>);

/// Moves the origin to the entity that it follows, if that is beyond its reach.
pub(crate) fn follow(
    mut origin: ResMut<FloatingOrigin>,
    viewers: Query<Entity, With<TerrainViewer>>,
    mut scene: ParamSet<(Locator, Query<Shiftable, Shifted>)>,
    mut moved: MessageWriter<OriginMoved>,
) {
    let locator = scene.p0();
    let mut candidates = origin.follows.into_iter().chain(&viewers);
    let found = candidates.find_map(|entity| Some((entity, locator.locate(entity, &origin)?)));
    let Some((entity, position)) = found else { return };
    if origin.follows != Some(entity) {
        origin.follows = Some(entity);
    }
    // Whole metres are subtracted from a nearby `f32` with no rounding.
    let by = (position - origin.position).round();
    if !by.is_finite() || by.length() <= origin.reach {
        return;
    }
    origin.position += by;
    for (mut transform, position) in &mut scene.p1() {
        transform.translation = match position {
            Some(position) => origin.to_scene(position.0),
            None => (transform.translation.as_dvec3() - by).as_vec3(),
        };
    }
    moved.write(OriginMoved { by });
}
