//! The rivers of a region, as lines.

use super::reach::{Reach, Station};
use super::sheet::Sheet;
use super::work::Work;
use super::{Model, lakes};
use crate::exact::{max, min};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use cuesta_heightfield::Region;
use cuesta_noise_core::Error;

const SECONDS_A_YEAR: f32 = 31_557_600.0;
/// The most sheets that one call reads.
const MOST_SHEETS: f64 = 1_048_576.0;

/// The part of a river that crosses a region, from [`courses`](super::EndlessRivers::courses).
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    points: Vec<[f64; 3]>,
    widths: Vec<f32>,
    discharges: Vec<f32>,
    ending: Ending,
}

/// Where a [`Course`] ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// In the sea.
    Sea,
    /// In a lake.
    Lake,
    /// On a point of another course of the region.
    River,
    /// Outside the region, on a point from which a course of its neighbour runs on.
    Border,
}

impl Course {
    /// Two or more of `[x, y, z]` in world metres, from upstream to downstream. `y` is the water's
    /// surface, and never rises.
    pub fn points(&self) -> &[[f64; 3]] {
        &self.points
    }

    /// The width in metres at each point.
    pub fn widths(&self) -> &[f32] {
        &self.widths
    }

    /// The cubic metres a second at each point, if a metre of rain runs off a year. It never falls.
    pub fn discharges(&self) -> &[f32] {
        &self.discharges
    }

    /// Where it ends.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    fn push(&mut self, model: &Model, station: &Station) {
        let [x, z] = station.position;
        self.points.push([x, station.level.into(), z]);
        self.widths.push(model.width(station.area));
        self.discharges.push(station.area / SECONDS_A_YEAR);
    }
}

/// A reach, and the still water that it ends in.
type Link = (Reach, Option<Ending>);

pub(super) fn collect(
    work: &mut Work<'_>,
    region: Region,
    footprint: f64,
) -> Result<Vec<Course>, Error> {
    let model = work.model;
    let links = links(work, region, footprint)?;
    // Where rivers meet, the largest runs on.
    let mut mains: BTreeMap<[u64; 2], &Reach> = BTreeMap::new();
    for (reach, _) in links.values() {
        let main = mains.entry(key(&reach.lower)).or_insert(reach);
        if reach.lower.area > main.lower.area {
            *main = reach;
        }
    }
    let mut courses = Vec::new();
    for (_, first) in links.iter().filter(|(start, _)| !mains.contains_key(*start)) {
        let (points, widths, discharges) = (Vec::new(), Vec::new(), Vec::new());
        let mut course = Course { points, widths, discharges, ending: Ending::Border };
        let mut link = first;
        course.ending = loop {
            let (reach, still) = link;
            course.push(model, &reach.upper);
            let end = key(&reach.lower);
            match (still, links.get(&end)) {
                (Some(ending), _) => break *ending,
                (None, None) => break Ending::Border,
                (None, Some(_)) if key(&mains[&end].upper) != key(&reach.upper) => {
                    break Ending::River;
                }
                (None, Some(next)) => link = next,
            }
        };
        course.push(model, &link.0.lower);
        courses.push(course);
    }
    Ok(courses)
}

/// The reaches above still water that start in the region, by where they start.
fn links(
    work: &mut Work<'_>,
    region: Region,
    footprint: f64,
) -> Result<BTreeMap<[u64; 2], Link>, Error> {
    let (model, mut links) = (work.model, BTreeMap::new());
    let Some(level) = Sheet::level(model, footprint) else { return Ok(links) };
    let cell = model.cell(max(level, 0));
    let [low, high] = [[0; 2], region.size().map(|size| size - 1)].map(|at| region.position(at));
    let [first, last] = [low, high].map(|corner| Sheet::index(cell, corner));
    if (last[0] - first[0] + 1) as f64 * (last[1] - first[1] + 1) as f64 > MOST_SHEETS {
        return Err(Error::invalid("footprint", footprint, "a coarser one, or a smaller region"));
    }
    for index in (first[1]..=last[1]).flat_map(|z| (first[0]..=last[0]).map(move |x| [x, z])) {
        let sheet = work.sheet(level, index);
        let still = |at: &Station| sheet.tile.still_water(model, at.position);
        for mut reach in sheet.tile.reaches.iter().copied() {
            let start = reach.upper.position;
            let inside = (0..2).all(|a| (low[a]..high[a]).contains(&start[a]));
            if !inside
                || Sheet::index(cell, start) != index
                || reach.upper.level <= still(&reach.upper)
            {
                continue;
            }
            let mut ending = None;
            if reach.lower.level <= still(&reach.lower) {
                let lake = lakes::level(&sheet.tile.lakes, reach.lower.position);
                ending = Some(if lake.is_some() { Ending::Lake } else { Ending::Sea });
                reach.lower.level = min(still(&reach.lower), reach.upper.level);
            }
            links.insert(key(&reach.upper), (reach, ending));
        }
    }
    Ok(links)
}

fn key(station: &Station) -> [u64; 2] {
    station.position.map(f64::to_bits)
}
