//! Finds what covers the ground at some places. Chunks, patches and plants all come through here.

use super::classified::SEASONS;
use super::coats::Coats;
use super::kind::{Biome, CoverKind};
use super::maps::Maps;
use super::weather::{Detail, Weather};
use crate::biome::Factor;
use crate::domain::{Memo, Places, Samples, Wanted};
use crate::heightfield::{Context, GridMut, GridRef, Region};
use crate::layers::Paint;
use crate::scatter::Hit;
use crate::spec::Output;
use crate::stages::Pipeline;
use crate::{Error, memory};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem::swap;
use glam::DVec3;

/// A world's climate and biomes.
pub(crate) struct Cover {
    weather: Weather,
    kind: Box<dyn CoverKind>,
    coats: Coats,
    pub(crate) biomes: Vec<Biome>,
}

impl Cover {
    pub(super) fn new(
        weather: Weather,
        kind: Box<dyn CoverKind>,
        coats: &[Vec<Paint>],
    ) -> Result<Self, Error> {
        let biomes = kind.biomes();
        Ok(Self { weather, coats: Coats::new(coats, &biomes)?, biomes, kind })
    }

    /// Whether its colours change with time.
    pub(crate) fn moves(&self) -> bool {
        self.kind.moves()
    }
}

/// A world's ground and cover, as seen at one level of detail and one moment.
#[derive(Clone, Copy)]
pub(crate) struct Surveyor<'a> {
    pub(crate) pipeline: &'a Pipeline,
    pub(crate) cover: &'a Cover,
    pub(crate) footprint: f64,
    /// Seconds since the world's time.
    pub(crate) elapsed: f64,
}

/// The memory for the ground of a region.
#[derive(Default)]
pub(crate) struct GridSurvey {
    memo: Memo,
    heights: Vec<f32>,
}

/// A region whose heights are known, and which is ready to have its cover surveyed.
#[derive(Clone, Copy)]
pub(crate) struct Sheet<'a> {
    pub(crate) region: Region,
    /// They may have a margin.
    pub(crate) heights: GridRef<'a>,
    /// The region's samples, with all that has been computed there.
    pub(crate) samples: Samples<'a>,
}

/// The ground at a list of points, and the memory to find it in.
#[derive(Default)]
pub(crate) struct PointSurvey {
    memo: Memo,
    /// Each point's foot at height zero; then a step east of each; then a step south.
    feet: Vec<[f64; 3]>,
    heights: Vec<f32>,
    /// Each point's height and normal. The normal's axes are east, up and south.
    pub(crate) hits: Vec<Hit>,
}

impl PointSurvey {
    /// The places that were surveyed.
    pub(crate) fn samples(&self) -> Samples<'_> {
        self.memo.samples()
    }
}

impl Surveyor<'_> {
    pub(crate) fn with_footprint(self, footprint: f64) -> Self {
        Self { footprint, ..self }
    }

    /// Finds the heights of `region` and of a margin of one sample, and with them what else a survey for
    /// `wanted` will need of the stages.
    pub(crate) fn ground<'s>(
        self,
        region: Region,
        wanted: Wanted,
        GridSurvey { memo, heights }: &'s mut GridSurvey,
        cx: &mut Context<'_>,
    ) -> Result<Sheet<'s>, Error> {
        let (pipeline, padded) = (self.pipeline, region.padded(1)?);
        memory::resize(heights, padded.size()[0] * padded.size()[1])?;
        let footprint = pipeline.footprint_in(region, self.footprint);
        let samples = pipeline.begin_grid(padded, footprint, wanted, memo, cx)?;
        pipeline.fill_heights(samples, padded, GridMut::new(heights, padded.size())?, cx)?;
        let heights = GridRef::new(heights, padded.size())?;
        Ok(Sheet { region, heights, samples: samples.at(Places::Region(region)) })
    }

    /// Surveys a region whose `heights` the caller has.
    pub(crate) fn region(
        self,
        region: Region,
        heights: GridRef<'_>,
        maps: &mut Maps,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let footprint = self.pipeline.footprint_in(region, self.footprint);
        let samples = Samples::new(Places::Region(region), footprint);
        self.sheet(Sheet { region, heights, samples }, Wanted::Maps, maps, cx)
    }

    /// The same if `heights` are the ground's own, and says whether they are. The comparison and the survey share one
    /// pass of the stages.
    pub(crate) fn region_if_own(
        self,
        region: Region,
        heights: GridRef<'_>,
        maps: &mut Maps,
        cx: &mut Context<'_>,
    ) -> Result<bool, Error> {
        let inside = heights.window([region.margin_in(heights.size())?; 2], region.size())?;
        let footprint = self.pipeline.footprint_in(region, self.footprint);
        cx.with_scratch(|GridSurvey { memo, heights: own }, cx| {
            let samples = self.pipeline.run_passes(region, footprint, Wanted::Maps, memo)?;
            samples.fill(&self.pipeline.ground, own)?;
            if !inside.rows().eq(own.chunks(region.size()[0])) {
                return Ok(false);
            }
            self.sheet(Sheet { region, heights, samples }, Wanted::Maps, maps, cx).map(|()| true)
        })
    }

    /// Replaces `maps` with those of a sheet.
    pub(crate) fn sheet(
        self,
        Sheet { region, heights, samples }: Sheet<'_>,
        wanted: Wanted,
        maps: &mut Maps,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let (margin, size) = (region.margin_in(heights.size())?, region.size());
        maps.heights.clear();
        memory::reserve(&mut maps.heights, size[0] * size[1], "size")?;
        let inside = heights.window([margin; 2], size)?;
        inside.rows().for_each(|row| maps.heights.extend_from_slice(row));
        memory::resize(&mut maps.slopes, maps.heights.len())?;
        self.pipeline.domain.slopes(region, heights, &mut maps.slopes)?;
        self.samples(samples, wanted, maps, cx)
    }

    /// Surveys the ground under any `points` for plants, and measures its slopes over `step` metres.
    pub(crate) fn points(
        self,
        points: impl ExactSizeIterator<Item = [f64; 3]>,
        step: f64,
        PointSurvey { memo, feet, heights, hits }: &mut PointSurvey,
        maps: &mut Maps,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let (domain, len) = (self.pipeline.domain, points.len());
        memory::resize(feet, 3 * len)?;
        for (index, point) in points.map(DVec3::from).enumerate() {
            let frame = domain.frame(point);
            let foot = domain.foot(point, frame);
            feet[index] = foot.into();
            for (slot, way) in [(len + index, frame.east), (2 * len + index, frame.south)] {
                feet[slot] = domain.lift(foot + way * step, 0.0).into();
            }
        }
        self.pipeline.begin_list(feet, (self.footprint, Wanted::Weights), memo, heights)?;
        hits.clear();
        hits.extend((0..len).map(|index| {
            let run = domain.distance_at(step, heights[index]);
            let [east, south] =
                [len, 2 * len].map(|first| f64::from(heights[first + index] - heights[index]));
            let normal = DVec3::new(0.0, south, run).cross(DVec3::new(run, east, 0.0));
            Hit::new(heights[index], (normal / normal.length()).as_vec3().to_array())
        }));
        maps.heights.clear();
        maps.heights.extend_from_slice(&heights[..len]);
        maps.slopes.clear();
        maps.slopes.extend(hits.iter().map(|hit| libm::acosf(hit.normal[1])));
        memo.keep(core::iter::once(0..len));
        self.samples(memo.samples(), Wanted::Weights, maps, cx)
    }

    /// Fills in the rest of `maps`, which has the heights and slopes of `samples`.
    pub(crate) fn samples(
        self,
        samples: Samples<'_>,
        wanted: Wanted,
        maps: &mut Maps,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let (Cover { weather, kind, coats, biomes }, len) = (self.cover, samples.len());
        let wants_all = wanted >= Wanted::Maps;
        let wants_climate = wanted == Wanted::Maps
            || kind.uses(Factor::Temperature)
            || kind.uses(Factor::Precipitation);
        let detail = match SEASONS.into_iter().any(|factor| kind.uses(factor)) {
            true => Detail::Seasons,
            false if wants_climate => Detail::Year,
            false => Detail::Moisture,
        };
        weather.fill(samples, detail, maps)?;

        maps.water.clear();
        match self.pipeline.outputs.get(&Output::Water).filter(|_| wants_all) {
            Some(depth) => samples.fill(depth, &mut maps.water)?,
            None => memory::resize(&mut maps.water, len)?,
        }
        maps.hole_distances.clear();
        if let Some(hole) =
            self.pipeline.outputs.get(&Output::Hole).filter(|_| wanted == Wanted::Maps)
        {
            samples.fill(hole, &mut maps.hole_distances)?;
        }
        maps.currents.clear();
        if wants_all {
            cx.with_scratch(|parts, _| self.fill_currents(samples, maps, parts))?;
        }

        memory::resize(&mut maps.weights, len.saturating_mul(biomes.len()))?;
        memory::resize(&mut maps.colours, if wanted == Wanted::Maps { len } else { 0 })?;
        kind.paint(samples, self.elapsed, coats, maps, cx)
    }

    /// Fills in the currents of `maps`, which has its depths.
    fn fill_currents(
        self,
        samples: Samples<'_>,
        maps: &mut Maps,
        parts: &mut Vec<f32>,
    ) -> Result<(), Error> {
        memory::resize(&mut maps.currents, samples.len())?;
        for (axis, output) in [Output::CurrentEast, Output::CurrentSouth].iter().enumerate() {
            if let Some(field) = self.pipeline.outputs.get(output)
                && maps.water.iter().any(|&depth| depth > 0.0)
            {
                samples.fill(field, parts)?;
                maps.currents.iter_mut().zip(&*parts).for_each(|(both, &part)| both[axis] = part);
            }
        }
        Ok(())
    }

    /// Replaces `colours` with those of `region`, in a world whose cover [moves](Cover::moves).
    pub(crate) fn repaint(
        self,
        region: Region,
        colours: &mut Vec<[f32; 3]>,
        cx: &mut Context<'_>,
    ) -> Result<(), Error> {
        let footprint = self.pipeline.footprint_in(region, self.footprint);
        let samples = Samples::new(Places::Region(region), footprint);
        memory::resize(colours, samples.len())?;
        cx.with_scratch(|maps: &mut Maps, cx| {
            memory::resize(
                &mut maps.weights,
                samples.len().saturating_mul(self.cover.biomes.len()),
            )?;
            swap(colours, &mut maps.colours);
            let painted = self.cover.kind.paint(samples, self.elapsed, &self.cover.coats, maps, cx);
            swap(colours, &mut maps.colours);
            painted
        })
    }
}
