//! Turns a chain of moves into a line to drive along.
//!
//! The line relaxes like a springy rod, by Nesterov's accelerated descent on the sum of its squared second differences.
//! That rounds its corners, and unlike a blur it hardly shrinks a hairpin. Then it is drawn on to any road that it runs
//! beside.

use super::corridor::Corridor;
use crate::datum::unit;
use alloc::vec;
use alloc::vec::Vec;
use cuesta_noise_core::math::{min, smoothstep};
use glam::DVec3;

/// Stations in a cell. Tuned by eye: a hairpin looks round.
const STATIONS_IN_CELL: f64 = 4.0;
/// The size of each step of descent. Derived: with momentum, it is stable up to 1/16.
const RATE: f64 = 0.06;
/// Derived: a corner is spread over (passes² · rate / 8)^¼ stations each way, which is a little over one cell.
const PASSES: usize = 260;
/// A road is followed where its middle is within so many cells, and the cosine of the angle to it is above
/// `ALONGSIDE`. Tuned by eye.
const FOLLOWED: f64 = 1.25;
const ALONGSIDE: f64 = 0.85;
/// The stations each way over which a line eases on to a road. Tuned by eye.
const EASING: usize = 6;

/// The stations of the smooth line through `nodes`.
pub(super) fn align(corridor: &Corridor<'_>, nodes: &[usize]) -> Vec<DVec3> {
    let (mut anchors, mut room) = (vec![corridor.nodes[nodes[0]].place], vec![0.0]);
    for ends in nodes.windows(2).map(|ends| [ends[0], ends[1]]) {
        let [from, to] = ends.map(|end| corridor.nodes[end].place);
        let count = libm::ceil((to - from).length() / corridor.cell * STATIONS_IN_CELL);
        for step in 1..=count as usize {
            let place = corridor.rivers.project(from + (to - from) * (step as f64 / count));
            anchors.push(place);
            room.push(corridor.room(place, ends));
        }
    }
    let mut line = relax(&anchors, &room);
    line.iter_mut().for_each(|place| *place = corridor.rivers.project(*place));
    follow_roads(corridor, &mut line);
    line
}

/// Each station stays within its `room` of its anchor, and the two ends stay where they are.
fn relax(anchors: &[DVec3], room: &[f64]) -> Vec<DVec3> {
    let (mut line, mut bends) = (anchors.to_vec(), vec![DVec3::ZERO; anchors.len()]);
    let second_difference =
        |values: &[DVec3], at: usize| (values[at - 1] - values[at]) + (values[at + 1] - values[at]);
    let mut last = anchors.to_vec();
    for pass in 0..PASSES {
        let momentum = pass as f64 / (pass + 3) as f64;
        for (at, bend) in bends.iter_mut().enumerate().take(anchors.len() - 1).skip(1) {
            *bend = second_difference(&line, at);
        }
        for at in 1..anchors.len() - 1 {
            let mut shift = line[at] - anchors[at] - second_difference(&bends, at) * RATE;
            if shift.length_squared() > room[at] * room[at] {
                shift *= room[at] / shift.length();
            }
            let next = anchors[at] + shift;
            (line[at], last[at]) = (next + (next - last[at]) * momentum, next);
        }
    }
    last
}

fn follow_roads(corridor: &Corridor<'_>, line: &mut [DVec3]) {
    let last = line.len() - 1;
    let (mut shifts, mut following) = (vec![DVec3::ZERO; line.len()], vec![false; line.len()]);
    for at in 0..=last {
        if let Some(road) = corridor.roads.nearest(line[at], 3.0 * corridor.cell) {
            let heading = unit(line[(at + 1).min(last)] - line[at.saturating_sub(1)]);
            // Only sideways, so that stations beyond a road's end do not pile up on it.
            shifts[at] = road.to_middle - road.direction * road.to_middle.dot(road.direction);
            following[at] = road.to_middle.length() < FOLLOWED * corridor.cell
                && heading.dot(road.direction).abs() > ALONGSIDE;
        }
    }
    for at in 1..last {
        let around = &following[at.saturating_sub(EASING)..=(at + EASING).min(last)];
        let share = around.iter().filter(|&&follows| follows).count() as f32 / around.len() as f32;
        let from_end = at.min(last - at) as f32 / (2 * EASING) as f32;
        line[at] = corridor
            .rivers
            .project(line[at] + shifts[at] * f64::from(smoothstep(min(share, from_end))));
    }
}
