//! Values between a grid's samples.
//!
//! The bicubic filter is Catmull-Rom (Keys 1981, with a = -1/2).

use crate::GridRef;

/// How to find a value between samples. Each filter passes through the samples themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Filter {
    /// From four samples. It never overshoots, but shows creases along the grid when enlarged.
    Bilinear,
    /// From sixteen samples. The slope is continuous, and it may overshoot beside a cliff.
    #[default]
    Bicubic,
}

/// What lies beyond a grid's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Edge {
    /// The value at the nearest point of the edge.
    #[default]
    Clamp,
    /// The grid again: the first sample follows the last.
    Repeat,
    /// The grid's mirror image, which has no step whatever the grid holds.
    Mirror,
}

/// The four samples around a coordinate along one axis, and the weight of each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Taps {
    indices: [usize; 4],
    weights: [f32; 4],
}

impl Taps {
    /// `at` is in samples, along an axis that has `len`.
    pub(crate) fn new(at: f64, len: usize, filter: Filter, edge: Edge) -> Self {
        let last = len as i64 - 1;
        let period = if edge == Edge::Repeat { last + 1 } else { (2 * last).max(1) };
        let at = match edge {
            Edge::Clamp if at > last as f64 => last as f64,
            Edge::Clamp if at > 0.0 => at,
            Edge::Repeat | Edge::Mirror if at.is_finite() => libm::fmod(at, period as f64),
            _ => 0.0,
        };
        let cell = libm::floor(at);
        let (cell, mut weights) = (cell as i64, filter.weights((at - cell) as f32));
        if edge == Edge::Clamp {
            // Continue the ground in a straight line for a missing tap, so a slope stays a slope.
            for (missing, [outer, rim, inner]) in
                [(cell == 0, [0, 1, 2]), (cell + 1 == last, [3, 2, 1])]
            {
                if missing {
                    weights[rim] += 2.0 * weights[outer];
                    weights[inner] -= weights[outer];
                    weights[outer] = 0.0;
                }
            }
        }
        let index = |step: i64| match edge {
            Edge::Clamp => (cell + step).clamp(0, last),
            Edge::Repeat => (cell + step).rem_euclid(period),
            Edge::Mirror => last - ((cell + step).rem_euclid(period) - last).abs(),
        };
        Self { indices: [-1, 0, 1, 2].map(|step| index(step) as usize), weights }
    }

    pub(crate) fn indices(&self) -> [usize; 4] {
        self.indices
    }

    pub(crate) fn along(&self, row: &[f32]) -> f32 {
        self.weigh(self.indices.map(|index| row[index]))
    }

    /// Taken as differences from one sample, so that level ground stays exactly level.
    pub(crate) fn weigh(&self, [a, b, c, d]: [f32; 4]) -> f32 {
        let [wa, _, wc, wd] = self.weights;
        b + ((a - b) * wa + (c - b) * wc + (d - b) * wd)
    }
}

impl Filter {
    fn weights(self, t: f32) -> [f32; 4] {
        let s = 1.0 - t;
        match self {
            Self::Bilinear => [0.0, s, t, 0.0],
            Self::Bicubic => {
                let (before, after) = (-0.5 * t * s * s, -0.5 * t * t * s);
                [before, s - 2.0 * before + after, t - 2.0 * after + before, after]
            }
        }
    }

    /// How far a value may lie outside the samples' range, as a share of that range.
    pub(crate) fn overshoot(self) -> f32 {
        match self {
            Self::Bilinear => 0.0,
            // The negative weights of the sixteen sum to 9/32 at worst.
            Self::Bicubic => 9.0 / 32.0,
        }
    }
}

impl GridRef<'_> {
    /// The value at `[x, z]`, counted in samples. Beyond the edge it is the edge's value.
    ///
    /// ```
    /// use cuesta_heightfield::{Filter, GridRef};
    ///
    /// let grid = GridRef::new(&[0.0, 10.0, 20.0, 30.0], [2, 2])?;
    /// assert_eq!(grid.sample([0.5, 0.25], Filter::Bilinear), 10.0);
    /// # Ok::<(), cuesta_noise_core::Error>(())
    /// ```
    pub fn sample(self, at: impl Into<[f64; 2]>, filter: Filter) -> f32 {
        let (at, size) = (at.into(), self.size());
        self.blend([0, 1].map(|a| Taps::new(at[a], size[a], filter, Edge::Clamp)))
    }

    pub(crate) fn blend(self, [x, z]: [Taps; 2]) -> f32 {
        z.weigh(z.indices.map(|row| x.along(self.row(row))))
    }
}
