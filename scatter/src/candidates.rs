//! The contest that picks Poisson-disk sites from a lattice of hashed candidates.
//!
//! Each cell has eight candidates with a position and a priority. In each round, the undecided
//! candidates that outrank all their undecided rivals are accepted, and those rivals are rejected
//! (Luby 1986). What is undecided after the last round is dropped. Nothing depends on the order of
//! the work, and a verdict depends only on candidates within `2 * ROUNDS - 1` reaches.

use alloc::vec::Vec;
use core::array;
use core::ops::Range;
use cuesta_noise_core::{Seed, vectorised};

const PER_CELL: usize = 8;
/// A fifth round would add under a hundredth to the packing, and two reaches to the halo.
const ROUNDS: i64 = 4;
/// Coordinates within a cell have this many bits, so that their differences are exact in `f32`.
const FRACTION_BITS: u32 = 18;

/// A cell's candidates, a field at a time so that all eight are tested at once. Lengths are in cells.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cell {
    x: [f32; PER_CELL],
    z: [f32; PER_CELL],
    priority: [i32; PER_CELL],
    /// The square of each candidate's least distance.
    pub(crate) clear_squared: [f32; PER_CELL],
}

/// A bit for each candidate of a cell.
#[derive(Clone, Copy, Default)]
pub(crate) struct Verdicts {
    pub(crate) undecided: u8,
    pub(crate) accepted: u8,
    /// Accepted, but too near a site of another kind.
    pub(crate) blocked: u8,
}

/// The candidates of one tile and its halo, row by row.
#[derive(Default)]
pub(crate) struct Contest {
    pub(crate) cells: Vec<Cell>,
    pub(crate) verdicts: Vec<Verdicts>,
    corner: [i64; 2],
    size: [usize; 2],
    /// The cells that may hold a rival, as an offset in cells and in the list, nearest first.
    around: Vec<([f32; 2], isize)>,
    reach: usize,
    winners: Vec<(usize, usize)>,
}

/// The candidates whose bits are set.
pub(crate) fn each_bit(mut bits: u8) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl Contest {
    /// How many cells beyond a tile decide its verdicts, if no rival is more than `reach` cells away.
    pub(crate) fn halo(reach: i64) -> i64 {
        (2 * ROUNDS - 1) * reach
    }

    /// Starts a contest for `tile`, with no candidates yet. Gives the cells of the tile and its halo.
    pub(crate) fn reset(&mut self, tile: &[Range<i64>; 2], reach: i64) -> [Range<i64>; 2] {
        self.corner = [0, 1].map(|a| tile[a].start - Self::halo(reach));
        self.size = [0, 1].map(|a| (tile[a].end - tile[a].start + 2 * Self::halo(reach)) as usize);
        self.reach = reach as usize;
        self.verdicts.clear();
        self.verdicts.resize(self.size[0] * self.size[1], Verdicts::default());
        // What an earlier contest left in a cell counts for nothing while none of it is undecided.
        self.cells.resize(self.cells.len().max(self.verdicts.len()), Cell::default());

        self.around.clear();
        for (z, x) in (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| (z, x))) {
            self.around.push(([x as f32, z as f32], (z * self.size[0] as i64 + x) as isize));
        }
        self.around.sort_unstable_by_key(|&([x, z], offset)| ((x * x + z * z) as u32, offset));
        [0, 1].map(|a| self.corner[a]..self.corner[a] + self.size[a] as i64)
    }

    /// Enters a cell's candidates, each with the least distance `clear`.
    #[inline]
    pub(crate) fn draw(&mut self, index: usize, seed: Seed, clear: f32) {
        self.cells[index] = Cell::draw(seed, clear);
        self.verdicts[index].undecided = u8::MAX;
    }

    /// The lattice index of a cell.
    pub(crate) fn cell(&self, index: usize) -> [i64; 2] {
        [
            self.corner[0] + (index % self.size[0]) as i64,
            self.corner[1] + (index / self.size[0]) as i64,
        ]
    }

    /// Where a candidate lies, in metres, if cells have side `size`.
    pub(crate) fn position(
        &self,
        cell: [i64; 2],
        index: usize,
        candidate: usize,
        size: f64,
    ) -> [f64; 2] {
        let Cell { x, z, .. } = &self.cells[index];
        [
            (cell[0] as f64 + f64::from(x[candidate])) * size,
            (cell[1] as f64 + f64::from(z[candidate])) * size,
        ]
    }

    /// The lattice indices and places in the list of those of `cells` that are here.
    pub(crate) fn within(
        &self,
        cells: &[Range<i64>; 2],
    ) -> impl Iterator<Item = ([i64; 2], usize)> + use<> {
        let (corner, size) = (self.corner, self.size);
        let [xs, zs] = [0, 1]
            .map(|a| cells[a].start.max(corner[a])..cells[a].end.min(corner[a] + size[a] as i64));
        zs.flat_map(move |z| {
            xs.clone()
                .map(move |x| ([x, z], ((z - corner[1]) * size[0] as i64 + x - corner[0]) as usize))
        })
    }

    /// Runs the rounds. Each needs the last only two reaches further out, so the work closes in.
    pub(crate) fn decide(&mut self) {
        vectorised(
            #[inline(always)]
            || self.run_rounds(),
        );
    }

    #[inline(always)]
    fn run_rounds(&mut self) {
        for round in 0..ROUNDS as usize {
            let inset = (2 * round + 1) * self.reach;
            self.winners.clear();
            for z in inset..self.size[1] - inset {
                for index in z * self.size[0] + inset..(z + 1) * self.size[0] - inset {
                    for candidate in each_bit(self.contenders(index)) {
                        if !self.is_outranked(index, candidate) {
                            self.winners.push((index, candidate));
                        }
                    }
                }
            }
            for &(index, candidate) in &self.winners {
                self.verdicts[index].accepted |= 1 << candidate;
                for &(shift, offset) in &self.around {
                    let other = index.wrapping_add_signed(offset);
                    self.verdicts[other].undecided &=
                        !self.cells[index].rivals(candidate, &self.cells[other], shift, i32::MIN);
                }
            }
        }
    }

    /// The undecided candidates, less those that the best of their own cell already beats.
    #[inline(always)]
    fn contenders(&self, index: usize) -> u8 {
        let (undecided, cell) = (self.verdicts[index].undecided, &self.cells[index]);
        match each_bit(undecided).next() {
            Some(best) => undecided & !cell.rivals(best, cell, [0.0; 2], i32::MIN) | 1 << best,
            None => 0,
        }
    }

    /// Equal priorities outrank each other, so a tie can never accept both.
    #[inline(always)]
    fn is_outranked(&self, index: usize, candidate: usize) -> bool {
        let cell = &self.cells[index];
        for &(shift, offset) in &self.around {
            let other = index.wrapping_add_signed(offset);
            let undecided = self.verdicts[other].undecided & !(u8::from(offset == 0) << candidate);
            // Later candidates of a cell rank below this one.
            let able = undecided & (u8::MAX >> (PER_CELL - 1 - candidate));
            if able != 0
                && able
                    & cell.rivals(candidate, &self.cells[other], shift, cell.priority[candidate])
                    != 0
            {
                return true;
            }
        }
        false
    }
}

impl Cell {
    /// The first candidate of every cell outranks the second of every cell, and so on.
    fn draw(seed: Seed, clear: f32) -> Self {
        let mut stream = seed.stream();
        let words: [u64; PER_CELL] = array::from_fn(|_| stream.next_u64());
        let fraction = |word: u64| {
            (word as i32 & ((1 << FRACTION_BITS) - 1)) as f32 / (1 << FRACTION_BITS) as f32
        };
        Self {
            x: words.map(fraction),
            z: words.map(|word| fraction(word >> FRACTION_BITS)),
            priority: array::from_fn(|i| {
                ((PER_CELL - 1 - i) as i32) << 28 | (words[i] >> 36) as i32
            }),
            clear_squared: [clear * clear; PER_CELL],
        }
    }

    /// Those of `other`, a cell `shift` away, that are too near one of ours and have at least
    /// `priority`. Two candidates are too near within the larger of their least distances.
    #[inline(always)]
    fn rivals(&self, candidate: usize, other: &Self, shift: [f32; 2], priority: i32) -> u8 {
        let (x, z, clear) = (
            self.x[candidate] - shift[0],
            self.z[candidate] - shift[1],
            self.clear_squared[candidate],
        );
        let mut bits = 0;
        for i in 0..PER_CELL {
            let (dx, dz) = (other.x[i] - x, other.z[i] - z);
            let squared = dx * dx + dz * dz;
            let near = (squared < clear) | (squared < other.clear_squared[i]);
            bits |= u32::from(near & (other.priority[i] >= priority)).wrapping_neg() & 1 << i;
        }
        bits as u8
    }
}
