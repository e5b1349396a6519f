//! Erodes a square by a few implicit steps of `dh/dt = U - K √A S`, with slope transport. `U` gives each
//! neighbourhood back some of what it has lost.

use super::ErodingWindow;
use crate::endless::filters::blur_in_place;
use crate::endless::routing::Routing;
use crate::endless::{Model, maps};
use crate::slump::Slump;
use alloc::vec;
use core::hint::select_unpredictable;
use cuesta_noise_core::math::{max, min, sqrt};
use cuesta_noise_core::vectorised;

/// The time steps on each level. Tuned by eye.
const STEPS: u64 = 6;
/// This many are routed with the `tilt`. The rest let the water settle into the valleys that they have cut.
const TILTED_STEPS: u64 = 4;
/// Where the land is kept, a stream cuts through the rim of a hollow rather than fill it. Each step leaves
/// this share of the rim. Tuned by eye.
const BARRIER_LEFT: f32 = 0.3;
/// From this level up, streams are large enough to quarry hard rock, and feel only the root of its
/// softness. Otherwise no valley would notch an escarpment. Tuned by eye.
const LEAST_QUARRYING_LEVEL: i32 = 2;

/// The rates of one step.
struct StepRates {
    /// `K dt` of the stream power law.
    erodibility_dt: f32,
    creep: f32,
    /// The share of the height lost around a node that is given back.
    uplift: f32,
}

/// From the finest level on; the last serves all coarser ones. No later level hides the finest
/// one's lattice, so it is eroded most gently. All are tuned by eye.
const STEP_RATES: [StepRates; 4] = [
    StepRates { erodibility_dt: 0.08, creep: 0.16, uplift: 0.3 },
    StepRates { erodibility_dt: 0.085, creep: 0.06, uplift: 0.7 },
    StepRates { erodibility_dt: 0.19, creep: 0.03, uplift: 0.9 },
    StepRates { erodibility_dt: 0.38, creep: 0.01, uplift: 0.85 },
];

/// The same, where the land is kept.
const KEPT_STEP_RATES: [StepRates; 5] = [
    StepRates { erodibility_dt: 0.07, creep: 0.16, uplift: 0.3 },
    StepRates { erodibility_dt: 0.08, creep: 0.06, uplift: 0.7 },
    StepRates { erodibility_dt: 0.17, creep: 0.03, uplift: 0.8 },
    StepRates { erodibility_dt: 0.32, creep: 0.01, uplift: 0.8 },
    StepRates { erodibility_dt: 0.38, creep: 0.01, uplift: 0.8 },
];

impl StepRates {
    fn of(model: &Model, level: i32) -> &'static Self {
        let rates: &[Self] = if model.params.keep_land { &KEPT_STEP_RATES } else { &STEP_RATES };
        &rates[min(level as usize, rates.len() - 1)]
    }
}

impl ErodingWindow<'_> {
    pub(super) fn evolve(&mut self) {
        // The open sea has nothing to erode.
        if !self.outlets.contains(&false) {
            return;
        }
        let (params, cell) = (self.model.params, self.model.cell(self.level));
        let lattice = self.window.lattice(cell);
        let (mut routing, rates) = (Routing::new(lattice), StepRates::of(self.model, self.level));
        let (erodibility_dt, silt) =
            (rates.erodibility_dt * params.strength, self.silt_grade() * cell as f32);
        let slump = Slump { repose: self.model.repose(), creep: rates.creep };
        let seed = self.model.seed.named("routes").indexed(self.level as u64);
        let (mut lost, mut scratch) = (self.heights.clone(), self.heights.clone());
        let mut levels = vec![[0.0; 2]; lost.len()];
        let mut rain = maps::rainfall(self.model, self.level, self.window);
        rain.iter_mut().flatten().for_each(|rain| *rain = self.model.maps.erosivity(*rain));
        let has_rock = self.rock.is_anywhere_hard();
        // What `erodibility_dt` is multiplied by at each node.
        let mut erodibility = vec![1.0; if has_rock || rain.is_some() { lost.len() } else { 0 }];
        let (tilt, wall) = (self.tilt(), self.border_wall());
        for step in 0..STEPS {
            // The last step is left to drain whatever etching dams.
            if step == STEPS - 1 {
                self.etch_beds();
            }
            vectorised(
                #[inline(always)]
                || self.uplift(rates.uplift, &mut lost, &mut scratch),
            );
            slump.step(&lattice, &self.heights, &mut scratch);
            if has_rock {
                self.hold_up_cliffs(&mut erodibility, &mut scratch);
            }
            if params.keep_land {
                self.collapse(if has_rock { &erodibility } else { &[] }, &mut scratch);
            }
            if has_rock && self.level >= LEAST_QUARRYING_LEVEL {
                erodibility.iter_mut().for_each(|softness| *softness = sqrt(*softness));
            }
            for (erodibility, &erosivity) in erodibility.iter_mut().zip(rain.iter().flatten()) {
                *erodibility = erosivity * if has_rock { *erodibility } else { 1.0 };
            }
            vectorised(
                #[inline(always)]
                || self.settle(&mut scratch, &mut levels),
            );
            if step < TILTED_STEPS {
                scratch.iter_mut().zip(&tilt).for_each(|(height, tilt)| *height += tilt);
            }
            scratch.iter_mut().zip(&wall).for_each(|(height, wall)| *height += wall);
            routing.route(&scratch, &self.outlets, seed.indexed(step));
            if params.keep_land {
                routing.breach(BARRIER_LEFT, &self.outlets, &mut levels);
            }
            routing.cut(erodibility_dt, &erodibility, silt, &self.least, &mut levels);
            for ((height, level), &outlet) in
                self.heights.iter_mut().zip(&levels).zip(&self.outlets)
            {
                *height = select_unpredictable(outlet, *height, level[1]);
            }
        }
    }

    /// Gives each neighbourhood back some of what it has lost. Streams cut through that at once, so
    /// the ridges between them rise, and the land keeps its height.
    #[inline(always)]
    fn uplift(&mut self, share: f32, lost: &mut [f32], scratch: &mut [f32]) {
        for (lost, (start, height)) in lost.iter_mut().zip(self.start.iter().zip(&self.heights)) {
            *lost = start - height;
        }
        blur_in_place(self.window, lost, scratch, &[1, 2]);
        let nodes = self.heights.iter_mut().zip(&self.outlets);
        for ((height, &outlet), (&lost, &floor)) in nodes.zip(lost.iter().zip(&self.floors)) {
            let raised = *height + max(lost, 0.0) * share * (1.0 - floor);
            *height = select_unpredictable(outlet, *height, raised);
        }
    }

    /// Turns the `slumped` heights into those that water runs over, and copies them to `levels`.
    /// Outlets do not slump, and nothing slumps under water.
    #[inline(always)]
    fn settle(&self, slumped: &mut [f32], levels: &mut [[f32; 2]]) {
        let nodes = self.heights.iter().zip(&self.outlets).zip(&self.base_level);
        for (((&height, &outlet), &base_level), (top, level)) in
            nodes.zip(slumped.iter_mut().zip(levels))
        {
            let ground = select_unpredictable(!outlet & (*top > base_level), *top, height);
            // Streams cut towards the water's surface, not its bed.
            *top = max(ground, base_level);
            *level = [*top; 2];
        }
    }
}
