//! Drawn waters, checked and cut into pieces that suit one size of cell. None of it depends on the land.

use super::{Basin, Course, DrawnWaters};
use alloc::vec::Vec;
use alloc::{format, vec};
use cuesta_noise_core::math::max;
use cuesta_noise_core::{Error, ErrorKind, Seed};
use glam::DVec2;

/// A river whose end is within this many cells of other drawn water is meant to meet it. Tuned by eye.
pub(crate) const SNAP_CELLS: f32 = 2.0;
/// The most pieces of all rivers and shores together. Chosen to bound the memory and the time that they take.
const MOST_PIECES: usize = 1 << 18;

pub(crate) struct Layout<'a> {
    /// In the order given, but each after any that it ends on.
    pub(crate) rivers: Vec<(&'a str, Course)>,
    pub(crate) lakes: Vec<Shoreline<'a>>,
    /// One for each of `lakes`.
    pub(crate) basins: Vec<Basin>,
}

pub(crate) struct Shoreline<'a> {
    pub(crate) name: &'a str,
    /// As [`Basin::waterline`].
    pub(crate) pieces: Vec<[[f64; 2]; 2]>,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(
        waters: &'a DrawnWaters,
        cell: f64,
        sea: f32,
        meanders: f32,
        seed: Seed,
    ) -> Result<Self, Error> {
        let (mut rivers, mut lakes, mut basins, mut count) = (vec![], vec![], vec![], 0);
        let mut count_pieces = |name: &str, more: usize| {
            count += more;
            if count <= MOST_PIECES {
                return Ok(());
            }
            let allowed =
                format_args!("{MOST_PIECES} steps of up to {cell} m, in all rivers and shores");
            Err(Error::new(ErrorKind::Limit, name, "too much drawn water", allowed))
        };
        for river in &waters.rivers {
            let course = Course::new(river, cell, meanders, seed)?;
            count_pieces(&river.name, course.positions.len())?;
            rivers.push((&*river.name, course));
        }
        for lake in &waters.lakes {
            if lake.level <= sea {
                let allowed = format_args!("more than the sea's level, which is {sea}");
                return Err(Error::invalid(&format!("{}.level", lake.name), lake.level, allowed));
            }
            let basin = Basin::new(lake, seed)?;
            let pieces = basin.waterline(&lake.name, cell)?;
            count_pieces(&lake.name, pieces.len())?;
            lakes.push(Shoreline { name: &lake.name, pieces });
            basins.push(basin);
        }
        check_apart(&lakes, &basins, Basin::reach(cell as f32))?;
        let ranks = joining_ranks(&rivers, SNAP_CELLS * cell as f32);
        let mut rivers: Vec<_> = ranks.into_iter().zip(rivers).collect();
        rivers.sort_by_key(|river| river.0);
        Ok(Self { rivers: rivers.into_iter().map(|river| river.1).collect(), lakes, basins })
    }
}

/// Refuses lakes that leave no `room` for a rim between them.
fn check_apart(lakes: &[Shoreline<'_>], basins: &[Basin], room: f32) -> Result<(), Error> {
    for (index, lake) in lakes.iter().enumerate() {
        for (other, basin) in basins.iter().enumerate().filter(|it| it.0 != index) {
            let is_near = |at: [f64; 2]| basin.distance(at, room).is_some_and(|it| it < room);
            if lake.pieces.iter().any(|piece| is_near(piece[0])) {
                let [earlier, later] =
                    [index.min(other), max(index, other)].map(|it| lakes[it].name);
                let allowed = format_args!("{room} m between its shore and that of `{earlier}`");
                return Err(Error::invalid(later, "a lake that touches another", allowed));
            }
        }
    }
    Ok(())
}

/// For each river, the number of others that its water passes through. It ends on one that is within `snap` metres.
fn joining_ranks(rivers: &[(&str, Course)], snap: f32) -> Vec<usize> {
    let ends_on = |ours: usize, theirs: usize| {
        let (ours, theirs) = (&rivers[ours].1, &rivers[theirs].1);
        let mouth = DVec2::from(ours.positions[ours.positions.len() - 1]);
        let within = f64::from(snap + ours.widths[0] + theirs.widths[0]);
        theirs.positions.iter().any(|&at| mouth.distance_squared(at.into()) < within * within)
    };
    let all = 0..rivers.len();
    // Of two that share a mouth, the first is the main stem.
    let receiver = |ours: usize| {
        all.clone().find(|&it| it != ours && ends_on(ours, it) && (it < ours || !ends_on(it, ours)))
    };
    let receivers: Vec<Option<usize>> = all.clone().map(receiver).collect();
    let below = |first| core::iter::successors(receivers[first], |&it| receivers[it]);
    all.map(|river| below(river).take(rivers.len()).count()).collect()
}
