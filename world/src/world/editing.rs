//! A game's edits of a world, and which pieces each of them changes.

use super::World;
use crate::Error;
use crate::compile::Compiled;
use crate::cover::Biome;
use crate::domain::{Area, Disc};
use crate::earthworks::{Stroke, Tool};
use crate::edits::{Change, Edits};
use crate::heightfield::Region;
use crate::layers::Effect;
use crate::lod::NodeId;
use crate::noise::CubeTile;
use crate::noise::math::{clamp, max};
use crate::scatter::Aabb;
use alloc::sync::Arc;
use glam::{DVec2, DVec3};

/// The ground that a chunk or a patch reads.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    area: Area,
    /// The widest at which it is sampled, which for a patch is its parent's.
    spacing: f64,
    footprint: f64,
    is_planted: bool,
}

impl World {
    /// The edits that this world shows. A new world has none.
    pub fn edits(&self) -> &Edits {
        &self.edits
    }

    /// Adds a stroke to `edits`, and says what it changed. No world shows it until [`World::with_edits`].
    ///
    /// The stroke's centre is any point above or below the ground, such as where a [ray](World::cast) met it. Its material
    /// is a place among the [biomes](World::biomes), and a felled plant's id is its [instance](crate::scatter::Instance)'s.
    /// Players who apply the same strokes in the same order get the same bits.
    ///
    /// # Errors
    ///
    /// If a number is NaN or out of range, the radius is over the [largest](Edits::largest_radius), there is no such biome,
    /// or the edits are for a world of another shape. They are then as they were.
    pub fn apply(&self, edits: &mut Edits, stroke: &Stroke<3>) -> Result<Change, Error> {
        let unedited = &self.foundation.unedited.pipeline;
        edits.check(unedited.domain)?;
        let Tool::Paint(place) = stroke.tool() else {
            return edits.apply(stroke, &unedited.ground);
        };
        let place = Error::check("material", usize::from(place), 0..=self.biomes().len() - 1)?;
        let biome = self.biomes()[place].name();
        // Edits that were saved with other biomes number them in their own way, and may have to learn this one.
        let untaught = (!edits.knows(biome)).then(|| edits.clone());
        let [strength, hardness] = stroke.strength_and_hardness();
        let stroke = Stroke::paint(stroke.centre(), stroke.radius(), edits.material_named(biome)?);
        let result = edits.apply(&stroke.strength(strength).hardness(hardness), &unedited.ground);
        if let (Err(_), Some(untaught)) = (&result, untaught) {
            *edits = untaught;
        }
        result
    }

    /// This world with `edits` in place of its own. It shares every cached tile, and builds only the layers of the cover again.
    ///
    /// Meshes at every level, maps, biomes, plants, probes and rays all see the edits. Water keeps its surface: ground that
    /// is raised out of a river stands dry, and a pit within 32 m of one fills to its level. Rivers are not rerouted, so
    /// a dam makes no lake. Paint of a biome that this world lacks is kept but not shown, with a [warning](World::warnings).
    ///
    /// # Errors
    ///
    /// If the edits are for a world of another shape.
    pub fn with_edits(&self, edits: &Edits) -> Result<Self, Error> {
        edits.check(self.parts.pipeline.domain)?;
        let parts = match edits.is_empty() {
            true => self.foundation.unedited.clone(),
            false => Arc::new(self.foundation.altered(Some(edits), None)?),
        };
        Ok(Self { parts, edits: edits.clone(), ..self.clone() })
    }

    /// Opens what [`Edits::to_bytes`] wrote, in this release or an earlier one.
    ///
    /// Edits usually take ten to twenty times the memory of their bytes. A file that was made to be wasteful can take two
    /// thousand times, so limit the length of one from a stranger.
    ///
    /// # Errors
    ///
    /// If the bytes are cut short, corrupt, from a later version, or for a world of another shape.
    pub fn read_edits(&self, bytes: &[u8]) -> Result<Edits, Error> {
        Edits::from_bytes(self.parts.pipeline.domain, bytes)?
            .naming(self.biomes().iter().map(Biome::name))
    }

    /// Whether `change` may alter the [patch](World::patch) of a node. Ask the world that shows the change.
    pub fn is_node_changed(&self, id: NodeId, change: &Change) -> bool {
        self.extent_of_node(id).is_some_and(|extent| self.is_changed(extent, change))
    }

    /// Whether `change` may alter the [chunk](World::chunk) of `region`. Ask the world that shows the change.
    pub fn is_region_changed(&self, region: Region, change: &Change) -> bool {
        self.is_changed(self.extent_of_region(region), change)
    }

    fn is_changed(&self, extent: Extent, change: &Change) -> bool {
        let (domain, centre) = (self.parts.pipeline.domain, change.centre());
        let disc = extent.area.disc(domain);
        let beyond_disc = DVec3::from(centre).distance(disc.centre.into()) - disc.radius;
        let apart = match extent.area {
            Area::Rectangle(area) if domain.radius().is_none() => {
                let centre = [centre[0], centre[2]];
                let nearest = [0, 1].map(|a| clamp(centre[a], area.min()[a], area.max()[a]));
                DVec2::from(centre).distance(nearest.into())
            }
            Area::Rectangle(_) => beyond_disc,
            Area::Tile(tile) => max(beyond_disc, beyond_sides(tile, centre.into())),
        };
        apart <= change.radius(extent.footprint) + self.reach_beyond(extent, disc)
    }

    /// How far beyond its own area a piece reads the edited ground, in metres. `disc` holds that area.
    fn reach_beyond(&self, extent: Extent, disc: Disc) -> f64 {
        // A margin of one sample, which on a planet's cube is wider in some places than others.
        let margin = 2.0 * extent.spacing;
        let is_painted = || self.parts.works.effect_in(disc) == Effect::Paint;
        let plants = if extent.is_planted { self.parts.plants.reach(is_painted()) } else { 0.0 };
        max(margin, plants) + self.parts.cover_reach
    }

    /// The parts that a piece is built from, but for its felled plants. Where no edit comes near, the unedited ones give the same
    /// bits sooner.
    pub(super) fn parts_for(&self, extent: Extent) -> &Compiled {
        if self.edits.is_empty() {
            return &self.parts;
        }
        let disc = extent.area.disc(self.parts.pipeline.domain);
        let reach = self.reach_beyond(extent, disc);
        let is_near = reach.is_infinite()
            || [0.0, extent.footprint / 2.0, extent.footprint]
                .into_iter()
                .any(|footprint| self.edits.reach(disc.widened(reach), footprint));
        if is_near { &self.parts } else { &self.foundation.unedited }
    }

    pub(super) fn extent_of_region(&self, region: Region) -> Extent {
        Extent {
            area: Area::Rectangle(Aabb::spanned_by(region)),
            spacing: max(region.spacing()[0], region.spacing()[1]),
            footprint: self.footprint_in(region),
            is_planted: self.is_planted_at(region.spacing()[0]),
        }
    }

    pub(super) fn extent_of_node(&self, id: NodeId) -> Option<Extent> {
        let tree = self.tree();
        let spacing = (id.level() <= tree.depth()).then(|| tree.spacing(id.level()))?;
        let area = match id.tile() {
            Some(tile) => self.radius().map(|_| Area::Tile(tile))?,
            None => {
                let region = Region::chunk(id.index(), tree.cells(), spacing).ok()?;
                Area::Rectangle(Aabb::spanned_by(region))
            }
        };
        let is_planted = self.is_planted_at(spacing);
        Some(Extent { area, spacing: 2.0 * spacing, footprint: 2.0 * spacing, is_planted })
    }
}

/// How far `point` is outside the planes through a planet's centre and the sides of `tile`. No point of the tile is nearer.
fn beyond_sides(tile: CubeTile, point: DVec3) -> f64 {
    let mut corners = [[0.0; 3]; 4];
    let Ok(()) = tile.lattice(1, 0, &mut corners) else { return 0.0 };
    let corners = corners.map(DVec3::from);
    let beyond = |[from, to, opposite]: [usize; 3]| {
        let normal = corners[from].cross(corners[to] - corners[from]);
        let normal = normal / normal.length();
        -normal.dot(point) * normal.dot(corners[opposite] - corners[from]).signum()
    };
    [[0, 1, 2], [1, 3, 0], [3, 2, 1], [2, 0, 3]].map(beyond).into_iter().fold(0.0, max)
}
