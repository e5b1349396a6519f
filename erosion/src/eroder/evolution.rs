//! The time steps of one level.
//!
//! Each step routes the water, cuts and deposits by the stream power law, lets slopes slide, and
//! applies uplift. The last two fifths of the steps also lay alluvium in the valleys.

use super::blur::blur;
use super::drawn::Floor;
use super::level::{Level, falls};
use super::rock::Rock;
use super::schedule::LevelRates;
use super::{alluvium, cliffs, pyramid, restraint, uplift};
use crate::incision::{Incision, Rates, implicit_share};
use crate::network::Network;
use crate::slump::Slump;
use crate::threads;
use alloc::vec::Vec;
use cuesta_heightfield::Context;
use cuesta_noise_core::math::{clamp, lerp, max, min, sqrt};
use cuesta_noise_core::{Error, Seed};

/// The share of a depression's depth that silts up in a step, while its rim is being cut. Tuned by
/// eye.
const SILTING: f32 = 0.06;
/// The cells between the random bumps that make streams wander and join. Tuned by eye.
const BUMP_SPACING: f64 = 2.8;
/// The cells between the low swells that are added to valley floors. Tuned by eye.
const SWELL_SPACING: f64 = 6.0;
/// The height of those swells, as a multiple of the floor's fall across one cell. Tuned by eye.
const SWELL: f32 = 3.0;
/// When swells are sized, a floor counts as no steeper than this share of the mean slope. Tuned by
/// eye.
const FLOOR_SLOPE: f32 = 0.15;
/// How far an outlet on the border may be lowered on one level, as a share of the mean fall across
/// a cell. Tuned by eye.
const BORDER_FALL: f32 = 0.7;
/// Where shapes are kept, one step's uplift is at most this share of a node's leeway, times the rate of uplift.
/// More would heal a side canyon as fast as it is cut. Tuned by eye.
const UPLIFT_PACE: f32 = 0.5;
/// The hardest bed still slumps at this share of the rate of loose ground, which softens the steps that the
/// lattice leaves along its cliffs. Tuned by eye.
const LEAST_SLUMP: f32 = 0.15;

/// A node of the border and the one inside it, and their heights when the level began.
pub(super) struct BorderOutlet {
    pub(super) nodes: [usize; 2],
    pub(super) start: [f32; 2],
}

impl Level<'_> {
    /// Runs this level's steps. The seed `rock` places the patches of hard rock, and is the same on
    /// every level. `seed` is this level's own.
    pub(super) fn evolve(
        &mut self,
        level_rates: LevelRates,
        [rock, seed]: [Seed; 2],
        cx: &Context<'_>,
    ) -> Result<(), Error> {
        let lattice = self.input.lattice;
        if self.input.beds.is_some() {
            cliffs::weather(&self.input, level_rates, rock.named("alcoves"), &mut self.heights)?;
            self.restore_sea();
            self.bound_slopes(level_rates);
        }
        self.buttress_lakes(level_rates.slope)?;
        let (valleys, flooded) = (self.input.valleys, self.input.flooded.as_deref());
        let floors: Vec<_> = valleys.iter().map(|valley| valley.on(&lattice, flooded)).collect();
        let mut outlets = self.outlets.mark(&lattice, &self.input.heights)?;
        let needs_start = level_rates.uplift > 0.0 || self.input.leeway.is_some();
        let start = if needs_start { self.heights.clone() } else { Vec::new() };
        let ceiling = self.ceiling(level_rates)?;
        let (mut border_outlets, resistance) =
            (self.border_outlets(&outlets), self.resistance(level_rates, rock)?);
        // Levels without uplift only add gullies, so no lake overflows on them.
        let overflow_outlets = self.mark_lakes(&mut outlets).filter(|_| level_rates.uplift > 0.0);
        self.roughen(level_rates.roughness, &resistance, seed.named("bumps"))?;
        let (mut network, mut incision) = (Network::new(lattice)?, Incision::new(&lattice)?);
        let LevelRates { steps, erodibility_dt, deposition_rate, leeway_run, .. } = level_rates;
        let rates = Rates { erodibility_dt, deposition_rate, hardness: Some(&resistance) };
        // Floors are laid last, in the valleys that the earlier steps cut.
        let alluvium_steps = if level_rates.alluvium > 0.0 { steps * 2 / 5 } else { 0 };
        // Lakes overflow in every other step. Nothing is buried then, or their basins would be.
        let burial_steps =
            alluvium_steps as f32 / if overflow_outlets.is_some() { 2.0 } else { 1.0 };
        for step in 0..steps {
            cx.report(step as f32 / steps as f32)?;
            self.keep_open(&floors);
            let overflowing = overflow_outlets.as_ref().filter(|_| step % 2 == 1);
            let (outlets, rainfall) =
                (overflowing.unwrap_or(&outlets), self.input.rainfall.as_deref());
            // Fresh hashes each step spread a stream over its neighbours, and off the grid.
            network.route(&self.heights, outlets, rainfall, seed.indexed(step as u64));

            self.sediment_to_bedrock();
            self.begin_change();
            if overflowing.is_some() {
                self.notch_rims(&network, &mut border_outlets);
            }
            self.cut(&mut incision, &network, rates, &start, leeway_run);
            if overflowing.is_none() {
                threads::update(&mut self.heights, [&incision.surface], |height, [surface]| {
                    height + (surface - height) * SILTING
                });
            }
            incision.deposit(&network, rates, &mut self.heights);
            let scratch = &mut incision.surface;
            if step + alluvium_steps >= steps && overflowing.is_none() {
                self.aggrade(
                    &network,
                    level_rates.alluvium / burial_steps,
                    level_rates.slope,
                    scratch,
                )?;
            }
            self.slump(level_rates.slump, scratch);
            self.restrain();
            self.restore_sea();
            self.bedrock_to_sediment();

            if level_rates.uplift > 0.0 {
                self.begin_change();
                uplift::restore(&lattice, level_rates, &start, &mut self.heights, scratch);
                self.restrain_uplift(
                    ceiling.as_deref(),
                    leeway_run * level_rates.uplift * UPLIFT_PACE,
                );
            }
            self.lower_border(
                &border_outlets,
                BORDER_FALL * level_rates.slope * lattice.cell_side() as f32,
            );
            self.restore_sea();
        }
        // Levels without uplift only add gullies, and leave the floors smooth.
        if alluvium_steps > 0 && level_rates.uplift > 0.0 {
            self.swell_floors(level_rates.slope, seed.named("swells"))?;
        }
        if level_rates.crest_restoration > 0.0 {
            self.begin_change();
            uplift::restore_crests(
                &self.input,
                self.outlets.sea(),
                level_rates,
                &mut self.heights,
            )?;
            self.restrain_uplift(ceiling.as_deref(), leeway_run);
        }
        // A level with uplift has an even number of steps, so the last was routed through the lakes.
        if overflow_outlets.is_some() {
            self.widen_notches(&network, level_rates.slope)?;
        }
        self.keep_open(&floors);
        self.bound_slopes(level_rates);
        Ok(())
    }

    /// Clears the floors of the drawn rivers' valleys.
    fn keep_open(&mut self, floors: &[Floor<'_>]) {
        if !floors.is_empty() {
            floors.iter().for_each(|floor| floor.keep_open(self.outlets.sea(), &mut self.heights));
            self.restore_sea();
        }
    }

    /// Lets the streams cut for a step. The level began with the heights `start`.
    fn cut(
        &mut self,
        incision: &mut Incision,
        network: &Network,
        rates: Rates<'_>,
        start: &[f32],
        leeway_run: f32,
    ) {
        let (rock, leeway) = (Rock::under(&self.input), self.input.leeway.as_deref());
        if !rock.has_beds() && leeway.is_none() {
            return incision.cut(network, rates, &mut self.heights);
        }
        incision.cut_by(network, rates, &mut self.heights, |node, [base, height], factor| {
            let (fall, factor) =
                (max(height - base, 0.0), factor * rock.bed_erodibility(node, [base, height]));
            let Some(leeway) = leeway else { return fall * implicit_share(factor) };
            let depths = [start[node] - height, leeway_run * leeway[node]];
            restraint::loss(fall, factor, network.areas[node], depths)
        });
    }

    /// Lays alluvium for a step. `slope` is the map's mean gradient.
    fn aggrade(
        &mut self,
        network: &Network,
        depth: f32,
        slope: f32,
        scratch: &mut [f32],
    ) -> Result<(), Error> {
        let supply = self.input.leeway.as_deref().map(|it| alluvium::supply(network, it, slope));
        let supply = supply.transpose()?;
        alluvium::aggrade(
            network,
            depth,
            supply.as_deref(),
            &self.sediment,
            &mut self.heights,
            scratch,
        );
        Ok(())
    }

    fn bound_slopes(&mut self, level_rates: LevelRates) {
        if let Some(steepest) = level_rates.steepest {
            self.begin_change();
            cliffs::bound_slopes(&self.input, steepest, &mut self.heights);
            self.restrain();
        }
    }

    /// Stores the height of the bedrock in `sediment`, where it stays valid while the surface
    /// changes.
    pub(super) fn sediment_to_bedrock(&mut self) {
        threads::update(&mut self.sediment, [&self.heights], |depth, [top]| top - depth);
    }

    /// Turns `sediment` back into the depth of loose ground, under the new surface.
    pub(super) fn bedrock_to_sediment(&mut self) {
        threads::update(&mut self.sediment, [&self.heights], |rock, [top]| max(top - rock, 0.0));
    }

    /// The hardness that streams meet. Were it even, every slope would be gullied alike.
    fn resistance(&self, level_rates: LevelRates, seed: Seed) -> Result<Vec<f32>, Error> {
        let (lattice, side) = (&self.input.lattice, self.input.lattice.cell_side());
        let mut falls = falls(lattice, &self.heights)?;
        blur(lattice, 3.0 * side, &mut falls);
        let usual = max(level_rates.slope * side as f32, f32::MIN_POSITIVE);
        let mut rock = pyramid::value_noise(lattice, seed, level_rates.valley_spacing / side)?;
        let resistance = |rock: f32, fall: f32, given: f32| {
            let bare = clamp(fall / usual, 0.0, 1.0) * clamp(0.75 + rock, 0.0, 1.0);
            let softness = (1.0 - given) * (1.0 - level_rates.hardness_contrast * (1.0 - bare));
            clamp(1.0 - softness, 0.0, 1.0)
        };
        match self.input.hardness.as_deref() {
            Some(hardness) => {
                threads::update(&mut rock, [&falls, hardness], |rock, [fall, given]| {
                    resistance(rock, fall, given)
                })
            }
            None => {
                threads::update(&mut rock, [&falls], |rock, [fall]| resistance(rock, fall, 0.0))
            }
        }
        Ok(rock)
    }

    /// Smooth slopes would grow straight, parallel gullies. Bumps make them wander and join.
    fn roughen(&mut self, roughness: f32, resistance: &[f32], seed: Seed) -> Result<(), Error> {
        self.begin_change();
        let lattice = &self.input.lattice;
        let falls = falls(lattice, &self.heights)?;
        let bumps = pyramid::value_noise(lattice, seed, BUMP_SPACING)?;
        let fields = [&falls[..], &bumps, &self.sediment, resistance];
        threads::update(&mut self.heights, fields, |height, [fall, bump, sediment, resistance]| {
            let bare = if sediment > 0.0 { fall / (fall + sediment) } else { 1.0 };
            height + bump * roughness * fall * bare * sqrt(1.0 - resistance)
        });
        self.restrain();
        self.restore_sea();
        Ok(())
    }

    /// Rivers would cross an even apron side by side. Low swells in it turn them into each other.
    fn swell_floors(&mut self, slope: f32, seed: Seed) -> Result<(), Error> {
        let lattice = &self.input.lattice;
        let steepest = FLOOR_SLOPE * slope * lattice.cell_side() as f32;
        let mut falls = falls(lattice, &self.heights)?;
        threads::update(&mut falls, [], |fall, []| min(fall, steepest));
        blur(lattice, 2.0 * lattice.cell_side(), &mut falls);
        let mut rises = pyramid::value_noise(lattice, seed, SWELL_SPACING)?;
        threads::update(&mut rises, [&falls, &self.sediment], |swell, [fall, sediment]| {
            swell * min(SWELL * fall, sediment / 2.0)
        });
        threads::update(&mut self.heights, [&rises], |height, [rise]| height + rise);
        threads::update(&mut self.sediment, [&rises], |depth, [rise]| max(depth + rise, 0.0));
        self.restore_sea();
        Ok(())
    }

    fn slump(&mut self, slump: Slump, scratch: &mut Vec<f32>) {
        slump.step(&self.input.lattice, &self.heights, scratch);
        let (rock, heights) = (Rock::under(&self.input), &self.heights);
        if rock.has_beds() {
            threads::each_item(scratch, |node, after| {
                let share = max(rock.erodibility(node, [heights[node]; 2]), LEAST_SLUMP);
                *after = lerp(heights[node], *after, share);
            });
        } else if let Some(hardness) = self.input.hardness.as_deref() {
            threads::update(scratch, [&self.heights, hardness], |after, [before, hardness]| {
                before + (after - before) * (1.0 - hardness)
            });
        }
        core::mem::swap(&mut self.heights, scratch);
    }

    /// The outlets on the border.
    fn border_outlets(&self, outlets: &[bool]) -> Vec<BorderOutlet> {
        let [width, height] = self.input.lattice.size;
        let rows = (0..width).flat_map(|x| [[x, 0], [x, height - 1]]);
        let columns = (1..height - 1).flat_map(|z| [[0, z], [width - 1, z]]);
        let edge = |[x, z]: [usize; 2]| {
            let nodes = [z * width + x, z.clamp(1, height - 2) * width + x.clamp(1, width - 2)];
            outlets[nodes[0]]
                .then(|| BorderOutlet { nodes, start: nodes.map(|node| self.heights[node]) })
        };
        rows.chain(columns).filter_map(edge).collect()
    }

    /// Moves the border with the ground inside it, so that no wall is left. It sinks below that
    /// ground by at most `most` metres, or the two would chase each other down for ever.
    fn lower_border(&mut self, border_outlets: &[BorderOutlet], most: f32) {
        for &BorderOutlet { nodes: [node, inner], start } in border_outlets {
            let change = self.heights[inner] - start[1];
            let change = if start[0] > start[1] { change } else { min(change, 0.0) };
            self.heights[node] = max(start[0] + change, min(start[0] - most, self.heights[inner]));
            self.sediment[node] = self.sediment[inner];
        }
    }
}
