//! The address of a node.

use cuesta_noise_core::{CubeFace, CubeTile, Error};

/// A node of a quadtree: a level, and a column and row at that level. On a planet it has a face too.
///
/// Level 0 is the coarsest. The children of `[x, z]` run from `[2x, 2z]` to `[2x + 1, 2z + 1]`. Ids
/// sort by level first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    level: u8,
    face: Option<CubeFace>,
    index: [i64; 2],
}

impl NodeId {
    /// The deepest level.
    pub const MAX_LEVEL: u32 = CubeTile::MAX_LEVEL;

    /// The node of a plane that is `index` along `[x, z]`. For a planet's, convert a [`CubeTile`].
    ///
    /// # Errors
    ///
    /// If the level is past [`MAX_LEVEL`](Self::MAX_LEVEL).
    pub fn flat(level: u32, index: [i64; 2]) -> Result<Self, Error> {
        let level = Error::check("level", level, 0..=Self::MAX_LEVEL)? as u8;
        Ok(Self { level, face: None, index })
    }

    /// The node whose [`to_numbers`](Self::to_numbers) are these.
    ///
    /// # Errors
    ///
    /// If the face is not from -1 to 5, the level is too deep, or the index is off the face.
    pub fn from_numbers([face, level, x, z]: [i64; 4]) -> Result<Self, Error> {
        let level = Error::check("level", level, 0..=Self::MAX_LEVEL.into())? as u32;
        let Ok(face) = usize::try_from(Error::check("face", face, -1..=5)?) else {
            return Self::flat(level, [x, z]);
        };
        let index = |index| Error::check("index", index, 0..=(1 << level) - 1).map(|at| at as u32);
        CubeTile::new(CubeFace::ALL[face], level, [index(x)?, index(z)?]).map(Self::from)
    }

    /// Its face, level, column and row, to send to a worker or to another language. The face is its
    /// place in [`CubeFace::ALL`], or -1 on a plane.
    pub fn to_numbers(self) -> [i64; 4] {
        [self.face.map_or(-1, |face| face as i64), self.level.into(), self.index[0], self.index[1]]
    }

    /// How many times its root is halved.
    pub fn level(self) -> u32 {
        self.level.into()
    }

    /// Its column and row.
    pub fn index(self) -> [i64; 2] {
        self.index
    }

    /// The same node as a part of the cube, if it is a planet's.
    pub fn tile(self) -> Option<CubeTile> {
        CubeTile::new(self.face?, self.level(), self.index.map(|index| index as u32)).ok()
    }

    /// The node that it is a quarter of. A root has none.
    pub fn parent(self) -> Option<Self> {
        Some(self.ancestor(self.level().checked_sub(1)?))
    }

    pub(crate) fn root(index: [i64; 2]) -> Self {
        Self { level: 0, face: None, index }
    }

    /// The node that holds it at a level no deeper than its own.
    pub(crate) fn ancestor(self, level: u32) -> Self {
        let index = self.index.map(|index| index >> (self.level() - level));
        Self { level: level as u8, index, ..self }
    }

    /// Whether it is `other`, or one of its ancestors.
    pub(crate) fn holds(self, other: Self) -> bool {
        self.level <= other.level && other.ancestor(self.level()) == self
    }

    /// Its four children, row by row.
    pub(crate) fn children(self) -> [Self; 4] {
        let [x, z] = self.index.map(|index| 2 * index);
        let child = |index| Self { level: self.level + 1, index, ..self };
        [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(child)
    }

    /// Its place among its parent's [`children`](Self::children).
    pub(crate) fn quadrant(self) -> usize {
        ((self.index[0] & 1) + 2 * (self.index[1] & 1)) as usize
    }

    /// The node a step away at the same level. There is none diagonally past a cube's corner.
    pub(crate) fn neighbour(self, step: [i32; 2]) -> Option<Self> {
        let index = [0, 1].map(|a| self.index[a] + i64::from(step[a]));
        if self.face.is_none() || index.iter().all(|index| index >> self.level == 0) {
            return Some(Self { index, ..self });
        }
        self.tile()?.neighbour(step).map(Self::from)
    }
}

impl From<CubeTile> for NodeId {
    fn from(tile: CubeTile) -> Self {
        let index = tile.index().map(i64::from);
        Self { level: tile.level() as u8, face: Some(tile.face()), index }
    }
}
