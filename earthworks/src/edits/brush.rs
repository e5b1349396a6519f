//! What a stroke does to the nodes of one chart.
//!
//! With the brush's weight w at a node, and a target t:
//!
//! ```text
//! raise      offset += w · metres
//! flatten    offset += w · (t − offset)     cover += w · (1 − cover)     t is the given height
//! smooth     the same, where t is the mean of the edited heights round the node
//! paint      share += w · (t − share)       t is 1 for the material, and 0 for every other
//! ```

use super::Edits;
use super::lattice::{Node, smoothstep};
use super::stroke::{Stroke, Tool};
use super::tiles::{Channel, Sheet, Window, nodes};
use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::max;
use cuesta_noise_core::{Batch, Error, ErrorKind, NoiseFn};
use glam::DVec3;

/// A stroke on one chart.
pub(super) struct Brush<'a, const D: usize> {
    edits: &'a Edits<D>,
    stroke: &'a Stroke<D>,
    chart: u8,
    corners: [Node; 2],
    weights: Vec<f64>,
}

impl<'a, const D: usize> Brush<'a, D> {
    pub(super) fn new(
        edits: &'a Edits<D>,
        stroke: &'a Stroke<D>,
        chart: u8,
        centre: DVec3,
    ) -> Self {
        let lattice = &edits.lattice;
        let corners = lattice.around(chart, centre, stroke.radius);
        let rim = stroke.radius * (1.0 - f64::from(stroke.hardness));
        let weight = |node: Node| {
            let place = lattice.place(chart, node);
            let inside = stroke.radius - (place - centre).length();
            let reached = inside > 0.0 && lattice.keeps(chart, place, 0.0);
            if reached { f64::from(stroke.strength) * smoothstep(inside / rim) } else { 0.0 }
        };
        Self { edits, stroke, chart, corners, weights: nodes(corners).map(weight).collect() }
    }

    /// The windows that the stroke changes, with their new values.
    pub(super) fn draw(&self, ground: &dyn NoiseFn<D>) -> Result<Vec<Window>, Error> {
        match self.stroke.tool {
            Tool::Raise(metres) => self.raise(metres.into()),
            Tool::Flatten(height) => self.approach(&vec![height.into(); self.weights.len()]),
            Tool::Smooth => self.approach(&self.means(ground)?),
            Tool::Paint(material) => Ok(self.paint(Channel::paint(material))),
            Tool::Fell(_) => Ok(Vec::new()),
        }
    }

    fn window(&self, channel: Channel, corners: [Node; 2]) -> Window {
        self.edits.tiles.read(Sheet::finest(self.chart, channel), corners)
    }

    fn raise(&self, metres: f64) -> Result<Vec<Window>, Error> {
        let mut offsets = self.window(Channel::OFFSET, self.corners);
        for (offset, weight) in offsets.values.iter_mut().zip(&self.weights) {
            *offset = moved(*offset, weight * metres * Channel::OFFSET.unit())?;
        }
        Ok(vec![offsets])
    }

    fn approach(&self, targets: &[f64]) -> Result<Vec<Window>, Error> {
        let [mut offsets, mut covers] =
            [Channel::OFFSET, Channel::COVER].map(|channel| self.window(channel, self.corners));
        let whole = Channel::COVER.unit();
        for (index, (&weight, target)) in self.weights.iter().zip(targets).enumerate() {
            let (offset, cover) = (&mut offsets.values[index], &mut covers.values[index]);
            let gain = weight * (whole - f64::from(*cover));
            let rounded = libm::round(gain);
            *cover += rounded as i32;
            // Rounding the cover takes away a little too much or too little of the ground, which is near the target.
            let target = target * Channel::OFFSET.unit();
            *offset = moved(
                *offset,
                weight * (target - f64::from(*offset)) + target * (rounded - gain) / whole,
            )?;
        }
        Ok(vec![offsets, covers])
    }

    /// The mean of the edited ground round each node, from a summed-area table (Crow 1984). Its sums are of whole
    /// numbers, so they are exact.
    fn means(&self, ground: &dyn NoiseFn<D>) -> Result<Vec<f64>, Error> {
        let lattice = &self.edits.lattice;
        let reach = max(1.0, self.stroke.radius / lattice.spacing / 4.0) as i64;
        let [first, last] = self.corners;
        let wider = [first.map(|part| part - reach), last.map(|part| part + reach)];
        let points: Vec<_> =
            nodes(wider).map(|node| lattice.datum.point(lattice.place(self.chart, node))).collect();
        let mut heights = vec![0.0; points.len()];
        ground.fill(Batch::points(&points), &mut heights);

        let [offsets, covers] =
            [Channel::OFFSET, Channel::COVER].map(|channel| self.window(channel, wider).values);
        let (width, unit) = ((wider[1][0] - wider[0][0] + 1) as usize, Channel::OFFSET.unit());
        // With a row and a column of zeros before it.
        let (stride, side) = (width + 1, 2 * reach as usize + 1);
        let mut table = vec![0_i64; stride * (heights.len() / width + 1)];
        for (index, &height) in heights.iter().enumerate() {
            let kept = 1.0 - f64::from(covers[index]) / Channel::COVER.unit();
            let own =
                libm::round(f64::from(Error::check("ground", height, -1e6..=1e6)?) * kept * unit);
            let at = (index / width + 1) * stride + index % width + 1;
            table[at] = own as i64 + i64::from(offsets[index]) + table[at - 1] + table[at - stride]
                - table[at - stride - 1];
        }
        let mean = |[x, z]: Node| {
            let top = (z - first[1]) as usize * stride + (x - first[0]) as usize;
            let bottom = top + side * stride;
            let sum = table[bottom + side] - table[bottom] - table[top + side] + table[top];
            sum as f64 / ((side * side) as f64 * unit)
        };
        Ok(nodes(self.corners).map(mean).collect())
    }

    fn paint(&self, painted: Channel) -> Vec<Window> {
        let mut channels = BTreeSet::from([painted]);
        self.edits.tiles.any(0, self.chart, self.corners, |channel| {
            channels.extend(channel.material().map(Channel::paint));
            false
        });
        let repaint = |channel: Channel| {
            let mut shares = self.window(channel, self.corners);
            for (share, weight) in shares.values.iter_mut().zip(&self.weights) {
                // Gains are rounded down and losses up, so the shares never add up to over 1.
                let target = if channel == painted { channel.unit() } else { 0.0 };
                *share += libm::floor(weight * (target - f64::from(*share))) as i32;
            }
            shares
        };
        channels.into_iter().map(repaint).collect()
    }
}

/// An offset after a step, if the store can hold it.
fn moved(offset: i32, step: f64) -> Result<i32, Error> {
    let sum = i64::from(offset) + libm::round(step) as i64;
    if !Channel::OFFSET.range().contains(&sum) {
        let metres = format_args!("{:.0} m", sum as f64 / Channel::OFFSET.unit());
        return Err(Error::new(ErrorKind::Limit, "height", metres, "edits within 262,144 m"));
    }
    Ok(sum as i32)
}
