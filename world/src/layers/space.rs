//! The layers that differ between a plane, where noises have two dimensions, and a planet, where they have three.

use super::heightmaps::UsedMaps;
use super::inputs::Supplied;
use super::landforms::{Landform, Overlay};
use super::noises;
use crate::domain::{
    Coordinates, Domain, Field, Passes, Plane, Remapped, Shared, Sphere, Wanted, share,
};
use crate::landform::{Craters, CratersParams, Hillside};
use crate::noise::{Batch, NoiseFn, from_fn, latitude_longitude};
use crate::spec::{InputSpec, Noise};
use crate::{Error, Seed};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::f64::consts::PI;
use glam::{DVec2, DVec3};

/// No place is further than this from another.
pub(super) const FURTHEST: f32 = 1e16;
/// Beyond any region, and small enough that a recipe may square it.
const MAX_COORDINATE: f32 = 1e13;

/// A domain, as the space of `D` dimensions in which its layers are evaluated.
pub(super) trait Space<const D: usize>: Coordinates<D> {
    fn noise(self, noise: &Noise, seed: Seed, time: f64) -> Result<Shared<D>, Error>;
    fn craters(self, params: &CratersParams, seed: Seed) -> Result<Craters<D>, Error>;
    /// What the program has given for a layer of kind `input`.
    fn input<'a>(
        self,
        supplied: &'a Supplied,
        spec: &'a InputSpec,
        used: &mut UsedMaps<'a>,
    ) -> Result<Shared<D>, Error>;
    /// Degrees north.
    fn latitude(self) -> Shared<D>;
    /// The x (axis 0) or the z (axis 1) of the position on the map.
    fn coordinate(self, axis: usize) -> Shared<D>;
    /// Metres from `centre`, in a straight line.
    fn distance(self, centre: [f64; 2]) -> Shared<D>;
    /// A stretch and a move along every axis, from those along x and z.
    fn transform(self, stretch: [f64; 2], translate: [f64; 2]) -> ([f64; D], [f64; D]);
    /// `ground`, ready for a landform.
    fn hillside(self, ground: Shared<D>) -> Hillside<'static, D>;
    fn overlay(self, landform: Landform<D>) -> Arc<dyn Overlay<D>>;
    /// Adds a pass that gives several fields at once.
    fn add_together(
        self,
        passes: &mut Passes,
        fields: Vec<(Shared<D>, Wanted)>,
        fill: impl Fn(Batch<'_, D>, &mut [Vec<f32>]) + Send + Sync + 'static,
    ) -> Vec<Field>;
    /// What `noise` is on the ground `metres` further along `axis`.
    fn shifted(self, noise: Shared<D>, axis: usize, metres: f64) -> Result<Shared<D>, Error>;
}

impl Space<2> for Plane {
    fn noise(self, noise: &Noise, seed: Seed, time: f64) -> Result<Shared<2>, Error> {
        noises::flat(noise, seed, time)
    }

    fn craters(self, params: &CratersParams, seed: Seed) -> Result<Craters<2>, Error> {
        params.build(seed)
    }

    fn input<'a>(
        self,
        supplied: &'a Supplied,
        spec: &'a InputSpec,
        used: &mut UsedMaps<'a>,
    ) -> Result<Shared<2>, Error> {
        match supplied {
            Supplied::Noise(noise) => Ok(noise.clone()),
            Supplied::Solid(_) => {
                let allowed = "a 2D noise or a heightmap, since this is no planet";
                Err(Error::invalid("name", "a 3D noise", allowed))
            }
            Supplied::Heightmap(map) => map.on_plane(spec, used),
        }
    }

    fn latitude(self) -> Shared<2> {
        let domain = Domain::Plane(self);
        bounded(move |[_, z]| domain.latitude_of_row(z).to_degrees() as f32, -90.0, 90.0)
    }

    fn coordinate(self, axis: usize) -> Shared<2> {
        bounded(move |position: [f64; 2]| position[axis] as f32, -MAX_COORDINATE, MAX_COORDINATE)
    }

    fn distance(self, centre: [f64; 2]) -> Shared<2> {
        bounded(move |position| DVec2::from(position).distance(centre.into()) as f32, 0.0, FURTHEST)
    }

    fn transform(self, stretch: [f64; 2], translate: [f64; 2]) -> ([f64; 2], [f64; 2]) {
        (stretch, translate)
    }

    fn hillside(self, ground: Shared<2>) -> Hillside<'static, 2> {
        Hillside::new(ground)
    }

    fn overlay(self, landform: Landform<2>) -> Arc<dyn Overlay<2>> {
        Arc::new(landform)
    }

    fn add_together(
        self,
        passes: &mut Passes,
        fields: Vec<(Shared<2>, Wanted)>,
        fill: impl Fn(Batch<'_, 2>, &mut [Vec<f32>]) + Send + Sync + 'static,
    ) -> Vec<Field> {
        passes.add_on_plane(fields, fill)
    }

    fn shifted(self, noise: Shared<2>, axis: usize, metres: f64) -> Result<Shared<2>, Error> {
        Ok(share(noise.translate(DVec2::AXES[axis] * -metres)?))
    }
}

impl Space<3> for Sphere {
    fn noise(self, noise: &Noise, seed: Seed, _time: f64) -> Result<Shared<3>, Error> {
        noises::solid(noise, seed)
    }

    fn craters(self, params: &CratersParams, seed: Seed) -> Result<Craters<3>, Error> {
        params.build_on_sphere(seed, self.radius)
    }

    fn input<'a>(
        self,
        supplied: &'a Supplied,
        spec: &'a InputSpec,
        used: &mut UsedMaps<'a>,
    ) -> Result<Shared<3>, Error> {
        if spec.spacing.is_some() {
            let allowed = "none on a planet, where a heightmap covers the globe";
            return Err(Error::invalid("spacing", "given", allowed));
        }
        match supplied {
            Supplied::Noise(noise) => {
                let noise = noise.clone();
                Ok(share(from_fn(move |point| noise.sample(self.position_of(point)))))
            }
            Supplied::Solid(noise) => Ok(noise.clone()),
            Supplied::Heightmap(map) => map.on_sphere(self, spec, used),
        }
    }

    fn latitude(self) -> Shared<3> {
        bounded(|point| latitude_longitude(point)[0].to_degrees() as f32, -90.0, 90.0)
    }

    fn coordinate(self, axis: usize) -> Shared<3> {
        let most = (self.radius * [PI, PI / 2.0][axis]) as f32;
        bounded(move |point| self.position_of(point)[axis] as f32, -most, most)
    }

    fn distance(self, centre: [f64; 2]) -> Shared<3> {
        let centre = self.point_at(centre).into();
        bounded(move |point| DVec3::from(point).distance(centre) as f32, 0.0, FURTHEST)
    }

    fn transform(self, [x, z]: [f64; 2], translate: [f64; 2]) -> ([f64; 3], [f64; 3]) {
        ([x, if x == z { x } else { 1.0 }, z], [translate[0], 0.0, translate[1]])
    }

    fn hillside(self, ground: Shared<3>) -> Hillside<'static, 3> {
        Hillside::on_sphere(ground, self.radius)
    }

    fn overlay(self, landform: Landform<3>) -> Arc<dyn Overlay<3>> {
        Arc::new(landform)
    }

    fn add_together(
        self,
        passes: &mut Passes,
        fields: Vec<(Shared<3>, Wanted)>,
        fill: impl Fn(Batch<'_, 3>, &mut [Vec<f32>]) + Send + Sync + 'static,
    ) -> Vec<Field> {
        passes.add_on_sphere(self, fields, fill)
    }

    fn shifted(self, noise: Shared<3>, axis: usize, metres: f64) -> Result<Shared<3>, Error> {
        // A longer step could land on the centre, which has no ground above it.
        Error::check("distance", metres.abs(), 1e-3..=self.radius / 2.0)?;
        let step = DVec3::AXES[axis] * metres;
        let on_ground =
            move |point: [f64; 3]| -> [f64; 3] { self.lift(DVec3::from(point) + step, 0.0).into() };
        Ok(share(Remapped::new(noise, on_ground)))
    }
}

/// A formula that is known to lie from `low` to `high`.
fn bounded<const D: usize>(
    formula: impl Fn([f64; D]) -> f32 + Send + Sync + 'static,
    low: f32,
    high: f32,
) -> Shared<D> {
    share(from_fn(formula).clamp(low, high).expect("the limits are in order"))
}
