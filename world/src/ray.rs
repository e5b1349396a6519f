//! Where a ray meets the ground, on a plane or a planet.
//!
//! The ground may have any slope, so its height at one point says nothing of the next. A ray therefore marches
//! in steps that depend on its distance alone, and a run of steps can be evaluated together. Only steps under
//! the world's ceiling are evaluated at all. The first that is underground is then narrowed down by searches.

use crate::Error;
use crate::noise::math::{max, min};
use crate::physics::{Collider, FURTHEST, Ground, check};
use core::array;
use glam::DVec3;

/// Points of a ray whose heights are found together.
const RUN: usize = 64;
/// A ray's step is at least this share of the distance that it has gone, which bounds the work.
const GROWTH: f64 = 1e-3;
/// Each search between two steps narrows the gap `RUN` times.
const SEARCHES: usize = 4;
/// Ground that is computed in tiles is seen more coarsely once a step spans this many of its samples.
/// Otherwise each step of a long ray would cost a tile.
const LONGEST_STRIDE: f64 = 16.0;
/// A ray that would arrive at a planet with steps longer than this share of the radius starts small steps
/// again there. A chord that is shorter goes under two millionths of the radius into the sphere.
const LONGEST_ARRIVAL: f64 = 1.0 / 256.0;

/// As [`World::cast`](crate::World::cast). `highest` is the top of the recipe's range.
pub(crate) fn cast(
    collider: Collider<'_>,
    highest: f32,
    [origin, direction]: [[f64; 3]; 2],
    range: f64,
) -> Result<Option<Ground>, Error> {
    let (origin, direction) = (check("origin", origin)?, check("direction", direction)?);
    let direction = direction / direction.length();
    if !direction.is_finite() {
        return Err(Error::invalid("direction", "zero", "one with a length"));
    }
    let range = Error::check("range", range, 0.0..=FURTHEST)?;
    let mut ray = Ray { collider, origin, direction, restart: 0.0, last: None };
    ray.restart = ray.arrival(highest);

    let mut start = 0.0;
    loop {
        let Some(mut stretch) = ray.march(start, range, Side::Under) else { return Ok(None) };
        for _ in 0..SEARCHES {
            let [near, far] = stretch;
            let distances: [f64; RUN] =
                array::from_fn(|index| near + (far - near) * (index + 1) as f64 / RUN as f64);
            stretch = ray.entry(near, &distances, Side::Under).unwrap_or(stretch);
        }
        let ground = collider.ground(ray.at(stretch[1]).into())?;
        if !ground.is_hole {
            return Ok(Some(ground));
        }
        // The ground has no underside, so the ray meets nothing until it has come out again.
        let beyond = min(stretch[1] + ray.step(stretch[1]), range);
        match ray.march(beyond, range, Side::Over) {
            Some([_, emerges]) if emerges < range => start = emerges,
            _ => return Ok(None),
        }
    }
}

/// Of the ground.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Over,
    Under,
}

struct Ray<'a> {
    collider: Collider<'a>,
    origin: DVec3,
    /// A unit vector.
    direction: DVec3,
    /// The distance from which steps grow again, or zero.
    restart: f64,
    /// The last foot that was evaluated, with its footprint and its height. A vertical ray has only one.
    last: Option<([f64; 3], f64, f32)>,
}

impl Ray<'_> {
    fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The distance at which it comes near to a planet, if its steps would by then be long enough to pass through.
    fn arrival(&self, highest: f32) -> f64 {
        let pipeline = self.collider.pipeline;
        let Some(radius) = pipeline.domain.radius() else { return 0.0 };
        // A program's own noise may state no bounds, or very loose ones.
        let near = min(f64::from(pipeline.ceiling), radius + 2.0 * f64::from(highest.abs()));
        match pipeline.domain.span_below(self.origin, self.direction, near) {
            Some([arrives, _])
                if arrives * GROWTH > max(radius * LONGEST_ARRIVAL, self.collider.step) =>
            {
                arrives
            }
            _ => 0.0,
        }
    }

    /// The step that is taken from `distance`.
    fn step(&self, distance: f64) -> f64 {
        let gone = if distance >= self.restart { distance - self.restart } else { distance };
        max(gone * GROWTH, self.collider.step)
    }

    /// The first step from `start` on that ends on `side`.
    fn march(&mut self, start: f64, range: f64, side: Side) -> Option<[f64; 2]> {
        let pipeline = self.collider.pipeline;
        // With a metre to spare for rounding.
        let ceiling = f64::from(pipeline.ceiling) + 1.0;
        let [_, leaves] = pipeline.domain.span_below(self.origin, self.direction, ceiling)?;
        let (mut before, mut next, mut distances) = (start, start, [0.0; RUN]);
        while before < range && before <= leaves || next == start {
            let mut len = 0;
            while len < RUN && (len == 0 || distances[len - 1] < range) {
                let here = min(range, next);
                next = here + self.step(here);
                if here < self.restart {
                    next = min(next, self.restart);
                }
                (distances[len], len) = (here, len + 1);
            }
            if let Some(stretch) = self.entry(before, &distances[..len], side) {
                return Some(stretch);
            }
            before = distances[len - 1];
        }
        None
    }

    /// The stretch from the last of `distances` that is not on `side`, or else `before`, to the first that is.
    fn entry(&mut self, before: f64, distances: &[f64], side: Side) -> Option<[f64; 2]> {
        let index = self.first_on(side, self.seen_in_steps(self.step(before)), distances)?;
        Some([if index == 0 { before } else { distances[index - 1] }, distances[index]])
    }

    /// The ground, with a footprint that lets steps of this length share its tiles.
    fn seen_in_steps(&self, step: f64) -> f64 {
        match self.collider.pipeline.tile_spacing() {
            Some(spacing) if step > LONGEST_STRIDE * spacing => max(self.collider.footprint, step),
            _ => self.collider.footprint,
        }
    }

    fn first_on(&mut self, side: Side, footprint: f64, distances: &[f64]) -> Option<usize> {
        let (domain, ceiling) =
            (self.collider.pipeline.domain, f64::from(self.collider.pipeline.ceiling));
        // Each different foot under the ceiling is listed once, after the last one of the run before.
        let (mut feet, mut heights) = ([[f64::NAN; 3]; RUN + 1], [0.0; RUN + 1]);
        if let Some((foot, _, height)) = self.last.filter(|last| last.1 == footprint) {
            (feet[0], heights[0]) = (foot, height);
        }
        let (mut steps, mut last) = ([None; RUN], 0);
        for (step, &distance) in steps.iter_mut().zip(distances) {
            let point = self.at(distance);
            let altitude = domain.altitude(point);
            if altitude <= ceiling {
                let foot = domain.lift(point, 0.0).to_array();
                last += usize::from(foot != feet[last]);
                (feet[last], *step) = (foot, Some((altitude, last)));
            }
        }
        if last > 0 {
            Collider { footprint, ..self.collider }
                .fill_heights(&feet[1..=last], &mut heights[1..=last]);
            self.last = Some((feet[last], footprint, heights[last]));
        }
        // At a planet's very centre there is no height, and that is underground too.
        steps[..distances.len()].iter().position(|step| {
            let is_under = step.is_some_and(|(altitude, foot)| {
                heights[foot].is_nan() || altitude <= f64::from(heights[foot])
            });
            is_under == (side == Side::Under)
        })
    }
}
