//! The rivers of a region, as polylines.
//!
//! The reaches that start in the region are collected from its view tiles, and chained from each
//! source. At a junction the largest branch runs on, and the others end there.

use super::lakes::{self, Lake};
use super::loader::TileLoader;
use super::reach::{Reach, Station};
use super::view_tile::ViewTile;
use super::{overflow, ponds, upstream};
use crate::clip::{corners, owns};
use crate::river::SECONDS_A_YEAR;
use crate::{Mouth, River};
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_heightfield::Region;
use cuesta_noise_core::Error;
use cuesta_noise_core::math::{max, min};

/// The most view tiles that one call reads.
const MAX_VIEW_TILES: f64 = 1_048_576.0;

impl Station {
    /// `[x, y, z]`, on the water's surface.
    pub(super) fn point(&self) -> [f64; 3] {
        [self.position[0], self.surface.into(), self.position[1]]
    }

    /// In cubic metres a second, from a metre of rain a year.
    pub(super) fn discharge(&self) -> f32 {
        self.area / SECONDS_A_YEAR as f32
    }
}

fn push(river: &mut River, station: &Station) {
    river.points.push(station.point());
    river.widths.push(station.width);
    river.discharges.push(station.discharge());
}

/// A reach above still water.
pub(super) struct Link {
    pub(super) reach: Reach,
    /// Whether it ends in that water.
    ends_in_still_water: bool,
    /// A point on the surface of the lake that it ends in, unless that is at the sea's level.
    lake: Option<[f64; 3]>,
}

impl Link {
    /// None if the reach starts in still water. One that ends there ends at its level.
    pub(super) fn new(mut reach: Reach, lakes: &[Lake], sea: f32) -> Option<Self> {
        if reach.upper.surface <= lakes::still_water(lakes, reach.upper.position, sea) {
            return None;
        }
        if reach.enters_pool {
            return Some(Self {
                reach,
                ends_in_still_water: true,
                lake: Some(reach.lower.point()),
            });
        }
        let still = lakes::still_water(lakes, reach.lower.position, sea);
        let (ends_in_still_water, mut lake) = (reach.lower.surface <= still, None);
        if ends_in_still_water {
            reach.lower.surface = min(still, reach.upper.surface);
            lake = lakes::at(lakes, reach.lower.position);
        }
        let lake = lake.map(|lake| [lake.centre[0], lake.level.into(), lake.centre[1]]);
        Some(Self { reach, ends_in_still_water, lake })
    }
}

pub(super) fn in_region(
    loader: &mut TileLoader<'_>,
    region: Region,
    footprint: f64,
) -> Result<Vec<River>, Error> {
    let Some(level) = ViewTile::level(loader.model, footprint) else { return Ok(Vec::new()) };
    let (area, cell) = (corners(region), loader.model.cell(max(level, 0)));
    let [first, last] = area.map(|corner| ViewTile::index(cell, ViewTile::bounded(corner)));
    check_count((last[0] - first[0] + 1) as f64 * (last[1] - first[1] + 1) as f64, footprint)?;
    let view_tiles = (first[1]..=last[1]).flat_map(|z| (first[0]..=last[0]).map(move |x| [x, z]));
    Ok(collect(loader, level, view_tiles, |position| owns(area, position)))
}

/// Refuses to read too many view tiles.
pub(super) fn check_count(view_tiles: f64, footprint: f64) -> Result<(), Error> {
    if view_tiles > MAX_VIEW_TILES {
        return Err(Error::invalid("footprint", footprint, "a coarser one, or a smaller region"));
    }
    Ok(())
}

/// The rivers of some view tiles, where they start at a position that `is_owned`.
pub(super) fn collect(
    loader: &mut TileLoader<'_>,
    level: i32,
    view_tiles: impl Iterator<Item = [i64; 2]>,
    is_owned: impl Fn([f64; 2]) -> bool,
) -> Vec<River> {
    let (mut links, sea) = (Vec::new(), loader.model.sea);
    for index in view_tiles {
        let ViewTile { reaches, lakes, .. } = &*loader.view_tile(level, index);
        let owned = reaches.iter().filter(|reach| is_owned(reach.upper.position));
        links.extend(owned.filter_map(|&reach| Link::new(reach, lakes, sea)));
    }
    links.sort_unstable_by_key(|link| link.reach.upper.key());
    let main_stems = upstream::main_stems(links.iter().map(|link| &link.reach));
    let sources =
        (0..links.len()).filter(|&i| !main_stems.contains_key(&links[i].reach.upper.key()));
    let mut owners = vec![0; links.len()];
    let mut rivers: Vec<River> = sources
        .enumerate()
        .map(|(river, first)| follow(&links, &main_stems, first, |link| owners[link] = river))
        .collect();
    let mut outlets = BTreeMap::new();
    for River { points, mouth, outlet, .. } in &mut rivers {
        let [x, y, z] = points[points.len() - 1];
        if let (Mouth::Lake(_), Some(lake)) = (*mouth, loader.model.drawn.lake_at([x, y, z])) {
            let [x, z] = lake.basin.middle;
            (*mouth, *outlet) = (Mouth::Lake([x, y, z]), lake.outlet);
            continue;
        }
        *mouth = match *mouth {
            Mouth::Lake(_) if outlet.is_some() => {
                let find = || overflow::outlet(loader, max(level, 0), [x, z], y as f32);
                *outlet = *outlets.entry(y.to_bits()).or_insert_with(find);
                Mouth::Lake(outlet.map_or([x, y, z], |[x, z]| [x, y, z]))
            }
            Mouth::River(link) => Mouth::River(owners[link]),
            Mouth::Sea => ponds::pond(loader, max(level, 0), [x, z])
                .map_or(Mouth::Sea, |[x, z]| Mouth::Lake([x, sea.into(), z])),
            other => other,
        };
    }
    rivers
}

/// Chains the links from `index` down to a mouth, and calls `claim` with each. `links` are sorted
/// by their upper ends. A [`Mouth::River`] in the result holds the index of the link below the
/// junction, which the caller turns into that of a river. A river that ends in a pool has its own end for
/// an outlet, until the caller finds the true one.
fn follow(
    links: &[Link],
    main_stems: &BTreeMap<[u64; 2], usize>,
    mut index: usize,
    mut claim: impl FnMut(usize),
) -> River {
    let (points, widths, discharges) = (Vec::new(), Vec::new(), Vec::new());
    let mut river = River { points, widths, discharges, mouth: Mouth::Border, outlet: None };
    river.mouth = loop {
        let Link { reach, ends_in_still_water, lake } = &links[index];
        push(&mut river, &reach.upper);
        claim(index);
        if *ends_in_still_water {
            river.outlet = reach.enters_pool.then_some(reach.lower.position);
            break lake.map_or(Mouth::Sea, Mouth::Lake);
        }
        let end = reach.lower.key();
        match links.binary_search_by_key(&end, |link| link.reach.upper.key()) {
            Err(_) => break Mouth::Border,
            Ok(next) if main_stems[&end] != index => break Mouth::River(next),
            Ok(next) => index = next,
        }
    };
    push(&mut river, &links[index].reach.lower);
    river
}
