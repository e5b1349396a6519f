//! What players do to the ground while a game runs.
//!
//! Strokes are not kept. Their effect is, as two numbers at each node of a lattice:
//!
//! ```text
//! height = (1 − cover) · ground + offset
//! ```
//!
//! Raising, flattening and smoothing all turn one such pair into another. An offset alone would not do, since ground
//! that was flattened would keep every bump that is finer than the lattice, and would differ at each level of detail.
//! The formula is linear in both, so they can be interpolated and filtered.

mod brush;
mod bytes;
mod change;
mod lattice;
mod names;
mod reading;
mod saved;
mod stroke;
mod tiles;
mod trie;

pub use change::Change;
pub use stroke::{Stroke, Tool};

use crate::Datum;
use crate::runs::{assert_fits, bounds_around};
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use brush::Brush;
use core::fmt;
use cuesta_noise_core::math::{max, min};
use cuesta_noise_core::{Batch, Error, NoiseFn};
use lattice::{FURTHEST_NODE, Lattice, Node};
use tiles::{Channel, Tiles};
use trie::{Shared, Trie};

/// The largest brush's radius, in spacings. Chosen so that one stroke takes tens of milliseconds at most.
const LARGEST_BRUSH: f64 = 256.0;

/// All that [`Stroke`]s have done to some ground: heights, paint and felled plants.
///
/// ```
/// use cuesta_earthworks::noise::{NoiseFn, Perlin, Seed};
/// use cuesta_earthworks::{Datum, Edits, Stroke};
///
/// let hills = Perlin::new(Seed::new(7), 800.0)?.fbm(8)?.scale(120.0);
/// let mut edits = Edits::new(Datum::PLANE, 0.5)?;
/// edits.apply(&Stroke::flatten([300.0, 80.0], 20.0, 15.0), &hills)?;
/// let change = edits.apply(&Stroke::lower([300.0, 80.0], 4.0, 2.0), &hills)?;
/// assert_eq!(change.radius(0.0), 4.75);
///
/// let loaded = Edits::from_bytes(Datum::PLANE, &edits.to_bytes())?;
/// assert_eq!(loaded.over(&hills).sample([300.3, 80.7]), 13.0);
/// # Ok::<(), cuesta_earthworks::Error>(())
/// ```
///
/// Memory and time follow the area that has been edited, and not the number of strokes. A clone costs nothing, and
/// later strokes do not change it, so hand one to each job that builds a chunk. A batch that no edit touches costs one
/// search of an index. At a footprint wider than the spacing, edits are read blurred to suit it.
#[derive(Clone)]
pub struct Edits<const D: usize> {
    lattice: Lattice<D>,
    tiles: Tiles,
    /// By id: a chart, and the node there that is nearest to the plant.
    felled: Trie<(u8, Node)>,
    /// No stored offset is greater.
    highest_offset: i32,
    /// Of the first materials, each once.
    names: Shared<Vec<String>>,
}

impl<const D: usize> Edits<D> {
    /// No edits yet, on a lattice whose nodes are `spacing` metres apart. That is the finest detail that a brush can
    /// make, and usually the spacing of the finest mesh.
    ///
    /// # Errors
    ///
    /// Unless `spacing` is from 0.01 to 1e4, and on a sphere from 2e-10 to 1/32 of the radius.
    pub fn new(datum: Datum<D>, spacing: f64) -> Result<Self, Error> {
        Ok(Self::empty(Lattice::new(datum, spacing)?))
    }

    fn empty(lattice: Lattice<D>) -> Self {
        let (tiles, names) = (Tiles { trie: Trie::EMPTY }, Shared::default());
        Self { lattice, tiles, felled: Trie::EMPTY, highest_offset: 0, names }
    }

    fn cleared(&self) -> Self {
        Self::empty(self.lattice)
    }

    /// What the edits lie on.
    pub fn datum(&self) -> Datum<D> {
        self.lattice.datum
    }

    /// The metres between the lattice's nodes.
    pub fn spacing(&self) -> f64 {
        self.lattice.spacing
    }

    /// The greatest radius of a stroke, in metres: 256 spacings, and at most a quarter of a sphere's radius.
    pub fn largest_radius(&self) -> f64 {
        min(
            LARGEST_BRUSH * self.spacing(),
            self.datum().radius().map_or(f64::MAX, |radius| radius / 4.0),
        )
    }

    /// Whether nothing is edited.
    pub fn is_empty(&self) -> bool {
        self.tiles.trie.is_empty() && self.felled.is_empty()
    }

    /// Makes a stroke, and returns what has to be rebuilt. `ground` is the unedited one, and only smoothing reads it.
    ///
    /// # Errors
    ///
    /// If a number of the stroke is NaN or out of range, its radius is over the [largest](Self::largest_radius), it is
    /// over 1e10 spacings from the origin, it would move ground by over 262 km in all, or the ground that it smooths is
    /// not within ±1e6. Nothing is then changed.
    pub fn apply(
        &mut self,
        stroke: &Stroke<D>,
        ground: &impl NoiseFn<D>,
    ) -> Result<Change<D>, Error> {
        self.draw(stroke, ground)
    }

    fn draw(&mut self, stroke: &Stroke<D>, ground: &dyn NoiseFn<D>) -> Result<Change<D>, Error> {
        stroke.check(FURTHEST_NODE * self.spacing(), self.largest_radius())?;
        let centre = self.datum().checked_place("centre", stroke.centre)?;
        if let Tool::Fell(id) = stroke.tool {
            self.felled.insert(id.into(), self.lattice.nearest(centre));
            return Ok(self.change(centre, 0.0));
        }
        // Nothing is written until nothing can fail.
        let mut windows = Vec::new();
        for chart in 0..Lattice::<D>::CHARTS {
            if self.lattice.keeps(chart, centre, stroke.radius) {
                windows.extend(Brush::new(self, stroke, chart, centre).draw(ground)?);
            }
        }
        for window in windows {
            self.note_highest(window.sheet.channel, &window.values);
            self.tiles.write(window, self.lattice.top_level);
        }
        Ok(self.change(centre, stroke.radius))
    }

    fn note_highest(&mut self, channel: Channel, values: &[i32]) {
        if channel == Channel::OFFSET {
            self.highest_offset = values.iter().copied().fold(self.highest_offset, i32::max);
        }
    }

    /// Changes `heights`, which are the unedited ground's at the points of `batch`. Where there is no edit, no bit
    /// changes.
    ///
    /// # Panics
    ///
    /// If `heights` is not as long as `batch`.
    pub fn apply_to(&self, batch: Batch<'_, D>, heights: &mut [f32]) {
        assert_fits(batch, heights);
        self.read([Channel::OFFSET, Channel::COVER], batch, |index, [offset, cover]| {
            heights[index] = ((1.0 - cover) * f64::from(heights[index]) + offset) as f32;
        });
    }

    /// `ground` with the edits as they are now, as a noise.
    #[cfg(target_has_atomic = "ptr")]
    pub fn over<G: NoiseFn<D>>(&self, ground: G) -> impl NoiseFn<D> + use<G, D> {
        Over { edits: self.clone(), ground }
    }

    /// Whether heights or paint may be edited within `radius` metres of `centre`, as they are seen at `footprint`.
    pub fn reaches(&self, centre: impl Into<[f64; D]>, radius: f64, footprint: f64) -> bool {
        self.any_near(bounds_around(self.datum(), centre.into(), radius), footprint, |_| true)
    }

    /// The materials that may be painted within `radius` metres of `centre`, in order, as they are seen at `footprint`.
    /// No other has a share there.
    pub fn materials(&self, centre: impl Into<[f64; D]>, radius: f64, footprint: f64) -> Vec<u8> {
        let mut materials = BTreeSet::new();
        self.any_near(bounds_around(self.datum(), centre.into(), radius), footprint, |channel| {
            materials.extend(channel.material());
            false
        });
        materials.into_iter().collect()
    }

    /// A height that the edits never lift ground above, if that was no higher than `ground`. A ray need not look for the
    /// ground above it.
    pub fn ceiling(&self, ground: f32) -> f32 {
        max(ground, 0.0) + (f64::from(self.highest_offset) / Channel::OFFSET.unit()) as f32
    }

    /// The share of the ground that is painted with `material`, at each point of `batch`. The shares of all materials
    /// add up to 1 at most, and the rest is unpainted.
    ///
    /// # Panics
    ///
    /// If `shares` is not as long as `batch`.
    pub fn fill_paint(&self, material: u8, batch: Batch<'_, D>, shares: &mut [f32]) {
        assert_fits(batch, shares);
        shares.fill(0.0);
        self.read([Channel::paint(material)], batch, |index, [share]| shares[index] = share as f32);
    }

    /// Whether the plant with this `id` has been [felled](Stroke::fell).
    pub fn is_felled(&self, id: u64) -> bool {
        self.felled.get(id.into()).is_some()
    }
}

impl<const D: usize> fmt::Debug for Edits<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Edits")
            .field("datum", &self.datum())
            .field("spacing", &self.spacing())
            .finish_non_exhaustive()
    }
}

#[cfg(target_has_atomic = "ptr")]
struct Over<G, const D: usize> {
    edits: Edits<D>,
    ground: G,
}

#[cfg(target_has_atomic = "ptr")]
impl<G: NoiseFn<D>, const D: usize> NoiseFn<D> for Over<G, D> {
    fn sample(&self, point: [f64; D]) -> f32 {
        let mut height = [self.ground.sample(point)];
        self.edits.apply_to(Batch::points(&[point]), &mut height);
        height[0]
    }

    fn fill(&self, batch: Batch<'_, D>, out: &mut [f32]) {
        self.ground.fill(batch, out);
        self.edits.apply_to(batch, out);
    }
}
