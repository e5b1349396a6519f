//! What the caller gave the eroder, and what was found from that before any erosion.

use super::drawn::Valley;
use super::overflow::Overflow;
use super::pyramid;
use super::rock::BedTable;
use crate::flow_lattice::FlowLattice;
use crate::{grids, threads};
use alloc::borrow::Cow;
use alloc::vec::Vec;
use cuesta_heightfield::{GridRef, layer};
use cuesta_noise_core::Error;

/// A value for each node, if it was given or is needed.
type Layer<'a> = Option<Cow<'a, [f32]>>;

/// The input, on the map's lattice or a coarser one.
pub(super) struct Input<'a> {
    pub(super) lattice: FlowLattice,
    pub(super) heights: Cow<'a, [f32]>,
    pub(super) rainfall: Layer<'a>,
    pub(super) hardness: Layer<'a>,
    pub(super) protect: Layer<'a>,
    pub(super) bed_base: Layer<'a>,
    pub(super) bed_strength: Layer<'a>,
    pub(super) beds: Option<&'a BedTable>,
    /// Whether a hardness of 1 fixes a node as protection does. It does where shapes are kept.
    pub(super) is_hard_rock_fixed: bool,
    /// The share of every change that a node takes: see `restraint`.
    pub(super) mobility: Layer<'a>,
    /// Where shapes are kept, the gradient that sets how far a node may be cut or raised.
    pub(super) leeway: Layer<'a>,
    /// Where basins are kept, `HELD` or `DRAINING` under each lake and 0 elsewhere: see `overflow`.
    pub(super) flooded: Layer<'a>,
    /// The lakes that are draining.
    pub(super) overflows: Cow<'a, [Overflow]>,
    /// Those of the drawn rivers.
    pub(super) valleys: &'a [Valley],
}

impl Input<'_> {
    /// Checks and copies a patch's grids.
    pub(super) fn read(
        lattice: FlowLattice,
        heights: GridRef<'_>,
        [rainfall, hardness, protect, bed_base, bed_strength]: [Option<GridRef<'_>>; 5],
    ) -> Result<Self, Error> {
        let read = |name, grid, range| {
            grids::optional_layer(&lattice, name, grid, range).map(|values| values.map(Cow::Owned))
        };
        Ok(Self {
            lattice,
            heights: grids::heights(&lattice, heights)?.into(),
            rainfall: grids::rainfall(&lattice, rainfall)?.map(Cow::Owned),
            hardness: grids::hardness(&lattice, hardness)?.map(Cow::Owned),
            protect: read(layer::PROTECT, protect, 0.0..=1.0)?,
            bed_base: read(layer::BED_BASE, bed_base, grids::HEIGHTS)?,
            bed_strength: read(layer::BED_STRENGTH, bed_strength, 0.0..=1.0)?,
            beds: None,
            is_hard_rock_fixed: false,
            mobility: None,
            leeway: None,
            flooded: None,
            overflows: Vec::new().into(),
            valleys: &[],
        })
    }

    /// The same on a lattice that is no finer.
    pub(super) fn on(&self, lattice: FlowLattice) -> Result<Input<'_>, Error> {
        let downsample = |values| match lattice.size == self.lattice.size {
            true => Ok(Cow::Borrowed(values)),
            false => pyramid::downsample(&self.lattice, values, &lattice).map(Cow::Owned),
        };
        Ok(Input {
            lattice,
            heights: downsample(&*self.heights)?,
            rainfall: self.rainfall.as_deref().map(downsample).transpose()?,
            hardness: self.hardness.as_deref().map(downsample).transpose()?,
            protect: self.protect.as_deref().map(downsample).transpose()?,
            bed_base: self.bed_base.as_deref().map(downsample).transpose()?,
            bed_strength: self.bed_strength.as_deref().map(downsample).transpose()?,
            beds: self.beds,
            is_hard_rock_fixed: self.is_hard_rock_fixed,
            mobility: self.mobility.as_deref().map(downsample).transpose()?,
            leeway: self.leeway.as_deref().map(downsample).transpose()?,
            flooded: self.flooded.as_deref().map(downsample).transpose()?,
            overflows: Cow::Borrowed(&self.overflows),
            valleys: self.valleys,
        })
    }

    /// Whether nothing may move a node.
    pub(super) fn is_fixed(&self, node: usize) -> bool {
        let is_full = |layer: &Layer<'_>| layer.as_ref().is_some_and(|shares| shares[node] >= 1.0);
        is_full(&self.protect) || (self.is_hard_rock_fixed && is_full(&self.hardness))
    }

    /// Gives each fixed node the very bits that the caller `gave` it.
    pub(super) fn restore_fixed(&self, gave: GridRef<'_>, heights: &mut [f32]) {
        if self.protect.is_none() && self.hardness.is_none() {
            return;
        }
        let width = self.lattice.size[0];
        threads::each_row(heights, width, |z, row| {
            for ((node, height), &given) in (z * width..).zip(row).zip(gave.row(z)) {
                *height = if self.is_fixed(node) { given } else { *height };
            }
        });
    }
}
