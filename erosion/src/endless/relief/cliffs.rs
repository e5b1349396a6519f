//! What hard rock does to a slope: it does not slide, and it stands out from the soft beds round it.

use super::ErodingWindow;
use super::walls::{STEP, gradient_in_rock, upwind_rises};
use crate::endless::filters::blurred;
use crate::slump::Slump;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::{lerp, max, min};

/// Hard rock still creeps this much. With none, a cliff breaks up into single cells. Tuned by eye.
const CLIFF_CREEP: f32 = 0.1;
/// Beds are etched on the levels up to this one. On coarser ones, a cell spans many beds. Tuned by eye.
const COARSEST_ETCHED: i32 = 2;
/// The beds are sampled this many times above a node, and as many below.
const SAMPLES: i32 = 6;
/// The height between those samples, as a share of the rise across a cell. Tuned by eye.
const SAMPLE_STEP: f32 = 0.5;
/// How much more a soft bed weighs just above a hard one, where the widest bench lies. Just below one,
/// rubble makes a slope. Tuned by eye.
const BENCH_WEIGHT: f32 = 2.0;

impl ErodingWindow<'_> {
    /// Takes back from the `slumped` heights what hard rock does not let slide, up to a cliff's gradient.
    /// It leaves each node's `softness` too.
    pub(super) fn hold_up_cliffs(&mut self, softness: &mut [f32], slumped: &mut [f32]) {
        let (cell, repose) = (self.model.cell(self.level), self.model.repose());
        let (mut crept, mut rises) = (vec![0.0; slumped.len()], Vec::new());
        Slump { repose: 1e9, creep: CLIFF_CREEP }.step(
            &self.window.lattice(cell),
            &self.heights,
            &mut crept,
        );
        upwind_rises(self.window, &self.heights, &mut rises);
        self.rock.softness(&self.heights, &rises, softness);
        for (node, (slumped, &soft)) in slumped.iter_mut().zip(&*softness).enumerate() {
            let fall = max(rises[node] - gradient_in_rock(repose, soft) * cell as f32, 0.0) * STEP;
            *slumped = lerp(*slumped, crept[node] - fall, 1.0 - soft * soft);
        }
    }

    /// Lowers the `slumped` heights where they are steeper than their rock can stand. Slumping alone is too
    /// slow for the walls of a valley that is being cut. `softness` is empty if all the rock is soft.
    pub(super) fn collapse(&self, softness: &[f32], slumped: &mut [f32]) {
        let (cell, repose, mut rises) =
            (self.model.cell(self.level) as f32, self.model.repose(), Vec::new());
        upwind_rises(self.window, slumped, &mut rises);
        for (node, (slumped, rise)) in slumped.iter_mut().zip(rises).enumerate() {
            let gradient =
                softness.get(node).map_or(repose, |&soft| gradient_in_rock(repose, soft));
            *slumped -= max(rise - gradient * cell, 0.0) * STEP;
        }
    }

    /// Wears soft beds back to benches, which leaves the hard ones standing as cliffs.
    ///
    /// Each node moves to the mean of the heights near its own, weighed by how soft they are. That is a
    /// step of mean shift (Cheng 1995). It treats a whole contour alike, so a cliff runs on round every
    /// spur, and it does nothing to level ground.
    pub(super) fn etch_beds(&mut self) {
        if !self.rock.has_beds() || self.level > COARSEST_ETCHED {
            return;
        }
        let (len, mut rises) = (self.window.len(), Vec::new());
        upwind_rises(self.window, &self.heights, &mut rises);
        let rises = blurred(self.window, &rises, &[1, 2]);
        let [mut below, mut hardness, mut weights, mut shifts] = [(); 4].map(|()| vec![0.0; len]);
        let span = (SAMPLES + 1) as f32 * SAMPLE_STEP;
        self.rock.bed_hardness(&self.heights, &rises, -span, &mut below);
        for offset in (-SAMPLES..=SAMPLES).map(|sample| sample as f32 * SAMPLE_STEP) {
            let kernel = 1.0 - (offset * offset) / (span * span);
            self.rock.bed_hardness(&self.heights, &rises, offset, &mut hardness);
            for node in 0..len {
                let soft = 1.0 - hardness[node];
                let weight = kernel * (soft * soft + 0.01) * (1.0 + BENCH_WEIGHT * below[node]);
                (weights[node], shifts[node]) =
                    (weights[node] + weight, shifts[node] + weight * offset);
            }
            core::mem::swap(&mut below, &mut hardness);
        }
        for (node, height) in
            self.heights.iter_mut().enumerate().filter(|(node, _)| !self.outlets[*node])
        {
            // Nothing grows above the base, or sinks into water.
            let lowest = max(self.least[node], (*height + self.base_level[node]) / 2.0);
            let moved = *height + rises[node] * shifts[node] / weights[node];
            *height = max(min(moved, max(*height, self.base[node])), min(lowest, *height));
        }
    }
}
