//! A world's stages, joined end to end.

use super::heights::{SMALL, fill_heights};
use super::roads::Limits;
use super::stage::{Assembly, Build, Request, Stage, padded};
use super::water::keep_surface;
use crate::domain::{Domain, Field, Memo, Passes, Places, Samples, Wanted, share};
use crate::erosion::{Cache, River, RiverPoint, Waters};
use crate::heightfield::{Context, GridMut, Region};
use crate::layers::{Layers, Outputs};
use crate::noise::math::{max, min};
use crate::noise::{CubeTile, NoiseFn};
use crate::scatter::Aabb;
use crate::spec::{Output, Terrain};
use crate::{Error, ErrorKind};
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

#[derive(Clone)]
pub(crate) struct Pipeline {
    pub(crate) domain: Domain,
    /// The final height. It, the outputs and the passes are set by [`Pipeline::seal`].
    pub(crate) ground: Field,
    pub(crate) outputs: Outputs,
    passes: Passes,
    /// What the recipe shows by default.
    pub(crate) region: Region,
    /// The metres between the samples that agents work on.
    pub(crate) map_spacing: f64,
    /// A height that the ground never passes. It may be infinite.
    pub(crate) ceiling: f32,
    pub(super) stages: Vec<Arc<dyn Stage>>,
    pub(super) limits: Limits,
    /// The key that gives the final height, for errors to name.
    height_key: &'static str,
    cache: Cache,
    /// The layers of `[map]`, by their names on a patch.
    map_inputs: Vec<(&'static str, Field)>,
}

impl Pipeline {
    /// A pipeline of no stages, whose ground is `terrain.height`.
    pub(super) fn base(layers: &mut Layers<'_>, cache: &Cache) -> Result<Self, Error> {
        let (spec, domain) = (layers.spec, layers.domain);
        let base = layers.root(&spec.terrain.height, Terrain::HEIGHT)?;
        let map_inputs = spec.map.inputs().map(|(name, input, [least, most])| {
            let Field { map, space } = layers.root(input, &format!("map.{name}"))?;
            let field = domain.field(
                || Ok(share(map.clamp(least, most)?)),
                || Ok(share(space.clamp(least, most)?)),
            )?;
            Ok((name, field))
        });
        let map_inputs = map_inputs.collect::<Result<_, Error>>()?;
        let (region, map_spacing) =
            domain.region_and_map_spacing(spec, layers.heightmaps.first())?;
        layers.outputs.insert(Output::Ground, layers.passes.add_final(base.clone()));
        layers.outputs.extend(layers.landscapes.strata().map(|strata| (Output::Strata, strata)));
        Ok(Self {
            domain,
            ceiling: base.map.bounds().max(),
            ground: base,
            outputs: Outputs::new(),
            passes: Passes::default(),
            region,
            map_spacing,
            stages: Vec::new(),
            limits: Limits::of(spec, map_spacing, cache),
            height_key: spec.terrain.finish.as_ref().map_or(Terrain::HEIGHT, |_| Terrain::FINISH),
            cache: cache.clone(),
            map_inputs,
        })
    }

    /// Adds those of `builds` that the recipe has.
    pub(super) fn extend(
        &mut self,
        builds: &[Build],
        layers: &mut Layers<'_>,
        mut cx: Option<&mut Context<'_>>,
    ) -> Result<(), Error> {
        for build in builds {
            if let Some(stage) = build(&mut self.assembly(layers), cx.as_deref_mut())? {
                self.push(stage, layers)?;
            }
        }
        Ok(())
    }

    /// What the next stage is built from.
    pub(super) fn assembly<'r, 'a>(&'r self, layers: &'r mut Layers<'a>) -> Assembly<'r, 'a> {
        Assembly {
            layers,
            stages: self.stages.clone(),
            cache: &self.cache,
            map_spacing: self.map_spacing,
            map_inputs: self.map_inputs.clone(),
            ceiling: self.ceiling,
        }
    }

    pub(super) fn push(
        &mut self,
        stage: Arc<dyn Stage>,
        layers: &mut Layers<'_>,
    ) -> Result<(), Error> {
        let mut outputs = stage.clone().outputs();
        if let Some(ground) = outputs.get_mut(&Output::Ground) {
            self.ceiling = min(stage.ceiling(), ground.map.bounds().max());
            *ground = layers.passes.add_final(ground.clone());
        }
        keep_surface(layers, stage.pits_fill(), &mut outputs)?;
        layers.outputs.extend(outputs);
        let furthest_warp = stage.tiling().and_then(|tiling| tiling.furthest_warp);
        layers.furthest_warp = furthest_warp.into_iter().chain(layers.furthest_warp).reduce(min);
        self.stages.push(stage);
        Ok(())
    }

    /// The ground so far, in a pass of its own: the next stage reads it, and then so do the water and the biomes.
    pub(super) fn keep_ground(&self, layers: &mut Layers<'_>) -> Field {
        let ground = layers.passes.add(layers.outputs[&Output::Ground].clone(), Wanted::Heights);
        layers.outputs.insert(Output::Ground, ground.clone());
        ground
    }

    /// Takes the outputs and the passes. The layers of the cover add to the passes, so this comes after those are built.
    pub(crate) fn seal(&mut self, layers: &Layers<'_>) {
        (self.outputs, self.passes) = (layers.outputs.clone(), layers.passes.clone());
        self.ground = self.outputs[&Output::Ground].clone();
        for output in [Output::Slope, Output::Curvature] {
            // A planet of a few metres is too small for the default distance, and has neither.
            self.outputs.extend(layers.derivative(output, &self.ground).map(|it| (output, it)));
        }
    }

    /// The footprint that `region` is computed with, in a world that is seen at `footprint`.
    pub(crate) fn footprint_in(&self, region: Region, footprint: f64) -> f64 {
        let spacing = min(region.spacing()[1], region.spacing()[0]);
        let least = self.stages.iter().map(|stage| stage.least_footprint(spacing));
        least.filter(|&least| least > 0.0).fold(footprint, max)
    }

    /// The spacing of the finest stage that is computed in tiles, if any is.
    pub(crate) fn tile_spacing(&self) -> Option<f64> {
        self.stages.iter().filter_map(|stage| Some(stage.tiling()?.spacing)).reduce(min)
    }

    /// The final height at each sample of `region`, at exactly `footprint`.
    pub(crate) fn heights(
        &self,
        region: Region,
        footprint: f64,
        out: GridMut<'_>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        if self.stages.is_empty() {
            // Heights that are all noise allocate nothing, so they do without a memo.
            let samples = Samples::new(Places::Region(region), footprint);
            return self.fill_heights(samples, region, out, cx);
        }
        cx.with_scratch(|memo: &mut Memo, cx| {
            let samples = self.begin_grid(region, footprint, Wanted::Heights, memo, cx)?;
            self.fill_heights(samples, region, out, cx)
        })
    }

    /// Prepares the stages for `region`, and runs the passes there.
    pub(crate) fn begin_grid<'m>(
        &self,
        region: Region,
        footprint: f64,
        wanted: Wanted,
        memo: &'m mut Memo,
        cx: &mut Context<'_>,
    ) -> Result<Samples<'m>, Error> {
        let mut request = Request { region, footprint, reach: 0.0 };
        for stage in self.stages.iter().rev() {
            cx.stage(0.0..0.0, |cx| stage.prepare(request, cx))?;
            request.reach += stage.reach();
        }
        self.run_passes(region, footprint, wanted, memo)
    }

    /// Prepares the stages for a patch of a planet.
    pub(crate) fn prepare_tile(
        &self,
        tile: CubeTile,
        footprint: f64,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let prepare = |stage: &Arc<dyn Stage>| {
            cx.stage(0.0..0.0, |cx| stage.prepare_tile(tile, footprint, cx))
        };
        self.stages.iter().try_for_each(prepare)
    }

    /// Runs the passes on `region`. A large one is left to be filled in bands, which take little memory and
    /// can go to other threads.
    pub(crate) fn run_passes<'m>(
        &self,
        region: Region,
        footprint: f64,
        wanted: Wanted,
        memo: &'m mut Memo,
    ) -> Result<Samples<'m>, Error> {
        if region.size()[0] * region.size()[1] > SMALL {
            return Ok(Samples::new(Places::Region(region), footprint));
        }
        memo.start_grid(region, footprint);
        self.passes.run(wanted, memo)?;
        Ok(memo.samples())
    }

    /// The final height at each of `samples`, which are those of `region`.
    pub(crate) fn fill_heights(
        &self,
        samples: Samples<'_>,
        region: Region,
        out: GridMut<'_>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let ground = samples.noted(&self.ground.map);
        fill_heights(&ground, self.height_key, samples.footprint, region, out, cx)
    }

    /// Runs the passes at `feet`, which are points of height zero, and replaces `heights` by the ground's there.
    pub(crate) fn begin_list(
        &self,
        feet: &[[f64; 3]],
        (footprint, wanted): (f64, Wanted),
        memo: &mut Memo,
        heights: &mut Vec<f32>,
    ) -> Result<(), Error> {
        self.domain.start_list(memo, feet.iter().copied(), footprint);
        self.passes.run(wanted, memo)?;
        memo.samples().fill(&self.ground, heights)?;
        if memo.has_missed() {
            return Ok(());
        }
        heights.iter().zip(feet).try_for_each(|(&height, &at)| self.check_height(height, at))
    }

    /// Fills the cache for `area`, and for what the stages read around it.
    pub(crate) fn prefetch(
        &self,
        area: Aabb<2>,
        footprint: f64,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let share = |done: usize| done as f32 / self.stages.len() as f32;
        for (index, stage) in self.stages.iter().enumerate() {
            let reach = self.stages[index + 1..].iter().map(|later| later.reach()).sum();
            let area = padded(area, reach)?;
            cx.stage(share(index)..share(index + 1), |cx| stage.prefetch(area, footprint, cx))?;
        }
        cx.report(1.0)
    }

    /// The finest footprint, from `least` on, at which the cache has every stage's tile for `position`.
    pub(crate) fn cached_footprint(&self, position: [f64; 2], mut least: f64) -> Option<f64> {
        loop {
            let mut stages = self.stages.iter();
            let found =
                stages.try_fold(least, |least, stage| stage.cached_footprint(position, least))?;
            // A later stage may have moved on to a footprint that an earlier one lacks.
            if found <= least {
                return Some(least);
            }
            least = found;
        }
    }

    /// Checks that the ground at `point` has a place in space.
    pub(crate) fn check_height(&self, height: f32, point: [f64; 3]) -> Result<(), Error> {
        let centre = self.domain.lowest_altitude();
        if height.is_finite() && f64::from(height) > centre {
            return Ok(());
        }
        let value = format_args!("{height} at {point:?}");
        if !height.is_finite() {
            return Err(Error::invalid(self.height_key, value, "a finite number"));
        }
        let allowed = format_args!("more than {centre}, which is the planet's centre");
        Err(Error::new(ErrorKind::Limit, self.height_key, value, allowed))
    }

    /// The parts of every stage's rivers that cross `region`.
    pub(crate) fn rivers_in(&self, region: Region, footprint: f64) -> Result<Vec<River>, Error> {
        let (footprint, mut rivers) = (self.footprint_in(region, footprint), Vec::new());
        for stage in &self.stages {
            rivers.extend(stage.rivers_in(region, footprint)?);
        }
        Ok(rivers)
    }

    /// The same for a patch of a planet.
    pub(crate) fn rivers_on(&self, tile: CubeTile, footprint: f64) -> Result<Vec<River>, Error> {
        let mut rivers = Vec::new();
        for stage in &self.stages {
            rivers.extend(stage.rivers_on(tile, footprint)?);
        }
        Ok(rivers)
    }

    /// The nearest point of any stage's rivers.
    pub(crate) fn nearest_river(
        &self,
        position: [f64; 2],
        radius: f64,
        footprint: f64,
    ) -> Result<Option<RiverPoint>, Error> {
        let mut nearest: Option<RiverPoint> = None;
        for stage in &self.stages {
            let radius = nearest.as_ref().map_or(radius, |nearest| nearest.distance);
            nearest = stage.nearest_river(position, radius, footprint)?.or(nearest);
        }
        Ok(nearest)
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.stages.iter().flat_map(|stage| stage.warnings())
    }

    /// The rivers and lakes of the last stage that can list them.
    pub(crate) fn waters(&self) -> Option<&Waters> {
        self.stages.iter().rev().find_map(|stage| stage.waters())
    }
}
