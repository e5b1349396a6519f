//! What players have done to a world, on a plane or a planet alike.

use crate::Error;
use crate::domain::{Coordinates, Disc, Domain, Field};
use crate::earthworks::{self, Stroke};
use crate::noise::math::{clamp, max};
use crate::scatter::Instance;
use alloc::vec::Vec;

/// All that players have done to a world: heights, painted biomes and felled plants.
///
/// [`World::apply`](crate::World::apply) adds a stroke, and [`World::with_edits`](crate::World::with_edits) gives the world
/// that shows them. Memory and time follow the area that is edited, and not the number of strokes. A clone costs nothing
/// and later strokes do not change it, so to undo, go back to an earlier clone.
///
/// ```
/// use cuesta::earthworks::Stroke;
/// use cuesta::{Recipe, World};
///
/// let world = World::new(&Recipe::preset("forest")?)?;
/// let mut edits = world.edits().clone();
/// world.apply(&mut edits, &Stroke::flatten([300.0, 0.0, 80.0], 20.0, 15.0))?;
/// assert_eq!(world.with_edits(&edits)?.height_at([304.0, 79.0]), 15.0);
///
/// let save = edits.to_bytes();
/// let loaded = world.with_edits(&world.read_edits(&save)?)?;
/// assert_eq!(loaded.height_at([304.0, 79.0]), 15.0);
/// # Ok::<(), cuesta::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Edits(pub(crate) Store);

#[derive(Clone, Debug)]
pub(crate) enum Store {
    Flat(earthworks::Edits<2>),
    Round(earthworks::Edits<3>),
}

/// Where edits have changed a world. [`World::is_node_changed`](crate::World::is_node_changed) and
/// [`World::is_region_changed`](crate::World::is_region_changed) say which pieces then have to be built again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change(Changed);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Changed {
    Flat(earthworks::Change<2>),
    Round(earthworks::Change<3>),
}

impl Edits {
    /// None yet, with a lattice that is as near to `spacing` metres as the domain allows.
    pub(crate) fn new(domain: Domain, spacing: f64) -> Result<Self, Error> {
        let spacing = clamp(spacing, 0.01, 1e4);
        Ok(Self(match domain {
            Domain::Plane(plane) => Store::Flat(earthworks::Edits::new(plane.datum()?, spacing)?),
            Domain::Sphere(sphere) => {
                let spacing = clamp(spacing, sphere.radius * 2.5e-10, sphere.radius / 32.0);
                Store::Round(earthworks::Edits::new(sphere.datum()?, max(spacing, 0.01))?)
            }
        }))
    }

    pub(crate) fn from_bytes(domain: Domain, bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self(match domain {
            Domain::Plane(on) => Store::Flat(earthworks::Edits::from_bytes(on.datum()?, bytes)?),
            Domain::Sphere(on) => Store::Round(earthworks::Edits::from_bytes(on.datum()?, bytes)?),
        }))
    }

    /// The edits as bytes, to save or to send, for [`World::read_edits`](crate::World::read_edits). Every later release
    /// opens them, and equal edits give equal bytes. Paint is saved by its biome's name, so a recipe may gain biomes or
    /// reorder them. Nothing else of the recipe is saved, nor its seed: store those beside the edits.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.0 {
            Store::Flat(edits) => edits.to_bytes(),
            Store::Round(edits) => edits.to_bytes(),
        }
    }

    /// Whether nothing is edited.
    pub fn is_empty(&self) -> bool {
        match &self.0 {
            Store::Flat(edits) => edits.is_empty(),
            Store::Round(edits) => edits.is_empty(),
        }
    }

    /// The greatest radius of a stroke, in metres: 256 times the recipe's `lod.spacing`, and at most a quarter of a
    /// planet's radius.
    pub fn largest_radius(&self) -> f64 {
        match &self.0 {
            Store::Flat(edits) => edits.largest_radius(),
            Store::Round(edits) => edits.largest_radius(),
        }
    }

    /// What differs from `earlier` edits, as after an undo or a load. Between clones, it takes time only for what has
    /// changed since. Edits of a plane and of a planet cannot be compared, and give none.
    pub fn changes_since(&self, earlier: &Self) -> Vec<Change> {
        match (&self.0, &earlier.0) {
            (Store::Flat(now), Store::Flat(then)) => {
                now.changes_since(then).into_iter().map(Changed::Flat).map(Change).collect()
            }
            (Store::Round(now), Store::Round(then)) => {
                now.changes_since(then).into_iter().map(Changed::Round).map(Change).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Checks that they were made for `domain`.
    pub(crate) fn check(&self, domain: Domain) -> Result<(), Error> {
        let own = if let Store::Round(edits) = &self.0 { edits.datum().radius() } else { None };
        let allowed = "those of this world, or of one with the same shape";
        match own {
            _ if own == domain.radius() => Ok(()),
            None => Err(Error::invalid("edits", "for a flat world", allowed)),
            Some(radius) => Err(Error::invalid(
                "edits",
                format_args!("for a planet of radius {radius}"),
                allowed,
            )),
        }
    }

    /// Whether they have a number for the biome called `name`.
    pub(crate) fn knows(&self, name: &str) -> bool {
        let names = match &self.0 {
            Store::Flat(edits) => edits.material_names(),
            Store::Round(edits) => edits.material_names(),
        };
        names.iter().any(|known| known == name)
    }

    /// The number by which they know the biome called `name`, which they learn if it is new to them.
    pub(crate) fn material_named(&mut self, name: &str) -> Result<u8, Error> {
        match &mut self.0 {
            Store::Flat(edits) => edits.material_named(name),
            Store::Round(edits) => edits.material_named(name),
        }
    }

    /// Gives a number to each of `biomes` that has none, in order. In new edits that is its place among them.
    pub(crate) fn naming<'a>(
        mut self,
        mut biomes: impl Iterator<Item = &'a str>,
    ) -> Result<Self, Error> {
        biomes.try_for_each(|name| self.material_named(name).map(drop))?;
        Ok(self)
    }

    /// Makes a stroke over the unedited `ground`.
    pub(crate) fn apply(&mut self, stroke: &Stroke<3>, ground: &Field) -> Result<Change, Error> {
        Ok(Change(match &mut self.0 {
            Store::Flat(edits) => {
                let [x, y, z] = stroke.centre();
                Error::check("centre", y, -1e12..=1e12)?;
                Changed::Flat(edits.apply(&stroke.moved_to([x, z]), &ground.map)?)
            }
            Store::Round(edits) => Changed::Round(edits.apply(stroke, &ground.space)?),
        }))
    }

    /// Takes the felled plants out of those from `first` on.
    pub(crate) fn fell(&self, plants: &mut Vec<Instance>, first: usize) {
        let is_felled = |plant: &mut Instance| match &self.0 {
            Store::Flat(edits) => edits.is_felled(plant.id),
            Store::Round(edits) => edits.is_felled(plant.id),
        };
        plants.extract_if(first.., is_felled).for_each(drop);
    }

    /// Whether heights or paint may be edited in `disc`, as they are seen at `footprint`.
    pub(crate) fn reach(&self, disc: Disc, footprint: f64) -> bool {
        let Disc { centre: centre @ [x, _, z], radius } = disc;
        match &self.0 {
            Store::Flat(edits) => edits.reaches([x, z], radius, footprint),
            Store::Round(edits) => edits.reaches(centre, radius, footprint),
        }
    }
}

impl Change {
    /// The centre of a disc that holds the change, as a point of height zero.
    pub fn centre(&self) -> [f64; 3] {
        match self.0 {
            Changed::Flat(change) => [change.centre()[0], 0.0, change.centre()[1]],
            Changed::Round(change) => change.centre(),
        }
    }

    /// That disc's radius, in metres, for heights that are read at `footprint`. Outside it no height has changed.
    pub fn radius(&self, footprint: f64) -> f64 {
        match self.0 {
            Changed::Flat(change) => change.radius(footprint),
            Changed::Round(change) => change.radius(footprint),
        }
    }
}
