//! Two-dimensional views of slices.

use alloc::format;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut, Index, IndexMut};
use cuesta_noise_core::{Error, ErrorKind};

/// A row-major grid whose rows start `stride` items apart in the storage `S`. It is never empty.
///
/// Use it as [`GridRef`], [`GridMut`] or [`Grid`]. Sizes and indices are `[x, z]`: the column first.
///
/// ```
/// use cuesta_heightfield::GridMut;
///
/// let mut heights = [0.0; 12];
/// let mut grid = GridMut::new(&mut heights, [4, 3])?;
/// grid.view_mut().window([1, 1], [2, 2])?.fill(5.0);
/// assert_eq!(grid.row(1), [0.0, 5.0, 5.0, 0.0]);
/// assert_eq!(grid[[2, 2]], 5.0);
/// # Ok::<(), cuesta_noise_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Strided<S> {
    storage: S,
    size: [usize; 2],
    stride: usize,
}

/// A borrowed grid, passed by value.
pub type GridRef<'a, T = f32> = Strided<&'a [T]>;
/// A mutably borrowed grid, passed by value. [`Strided::view_mut`] lends it again.
pub type GridMut<'a, T = f32> = Strided<&'a mut [T]>;
/// A grid that owns its items.
pub type Grid<T = f32> = Strided<Vec<T>>;

impl<T, S: Deref<Target = [T]>> Strided<S> {
    /// A grid of rows with no gaps between them.
    ///
    /// # Errors
    ///
    /// If a side is zero, or `storage` does not have exactly width times height items.
    pub fn new(storage: S, size: [usize; 2]) -> Result<Self, Error> {
        if size[0].checked_mul(size[1]) != Some(storage.len()) {
            let allowed = format!("sides that multiply to the buffer's length, {}", storage.len());
            return Err(Error::invalid("size", format_args!("{size:?}"), allowed));
        }
        Self::with_stride(storage, size, size[0])
    }

    /// A grid of rows that start `stride` items apart. What lies between them is never touched.
    ///
    /// # Errors
    ///
    /// If a side is zero, the rows overlap, or the last row ends past `storage`.
    pub fn with_stride(storage: S, size: [usize; 2], stride: usize) -> Result<Self, Error> {
        let [width, height] = size;
        if width == 0 || height == 0 {
            return Err(Error::invalid("size", format_args!("{size:?}"), "sides of 1 or more"));
        }
        let end = (height - 1).checked_mul(stride).and_then(|start| start.checked_add(width));
        if stride < width || end.is_none_or(|end| end > storage.len()) {
            let len = storage.len();
            let allowed = format!("at least {width}, and room for {height} rows in {len} items");
            return Err(Error::invalid("stride", stride, allowed));
        }
        Ok(Self { storage, size, stride })
    }

    /// The width and height.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// The storage, with whatever lies between and after the rows.
    pub fn into_inner(self) -> S {
        self.storage
    }

    /// Borrows the grid.
    pub fn view(&self) -> GridRef<'_, T> {
        Strided { storage: &self.storage, size: self.size, stride: self.stride }
    }

    /// One row.
    ///
    /// # Panics
    ///
    /// If there is no row `z`.
    pub fn row(&self, z: usize) -> &[T] {
        &self.storage[self.offset([0, z])..][..self.size[0]]
    }

    /// The rows, from north to south.
    pub fn rows<'a>(&'a self) -> impl ExactSizeIterator<Item = &'a [T]> + DoubleEndedIterator
    where
        T: 'a,
    {
        let width = self.size[0];
        self.storage[..self.span()].chunks(self.stride).map(move |row| &row[..width])
    }

    #[track_caller]
    fn offset(&self, [x, z]: [usize; 2]) -> usize {
        assert!(
            x < self.size[0] && z < self.size[1],
            "[{x}, {z}] is outside a grid of {:?}",
            self.size
        );
        z * self.stride + x
    }

    /// The items from the start of the first row to the end of the last.
    fn span(&self) -> usize {
        (self.size[1] - 1) * self.stride + self.size[0]
    }

    fn window_start(&self, corner: [usize; 2], size: [usize; 2]) -> Result<usize, Error> {
        if (0..2)
            .all(|a| size[a] > 0 && corner[a] < self.size[a] && size[a] <= self.size[a] - corner[a])
        {
            return Ok(self.offset(corner));
        }
        let allowed = format!("at least one item, all within {:?}", self.size);
        Err(Error::invalid("window", format_args!("{size:?} at {corner:?}"), allowed))
    }
}

impl<T, S: DerefMut<Target = [T]>> Strided<S> {
    /// Borrows the grid mutably.
    pub fn view_mut(&mut self) -> GridMut<'_, T> {
        Strided { storage: &mut self.storage, size: self.size, stride: self.stride }
    }

    /// One row, to change.
    ///
    /// # Panics
    ///
    /// If there is no row `z`.
    pub fn row_mut(&mut self, z: usize) -> &mut [T] {
        let start = self.offset([0, z]);
        &mut self.storage[start..][..self.size[0]]
    }

    /// The rows, from north to south, to change.
    pub fn rows_mut<'a>(
        &'a mut self,
    ) -> impl ExactSizeIterator<Item = &'a mut [T]> + DoubleEndedIterator
    where
        T: 'a,
    {
        let (width, span) = (self.size[0], self.span());
        self.storage[..span].chunks_mut(self.stride).map(move |row| &mut row[..width])
    }

    /// Sets every item.
    pub fn fill(&mut self, value: T)
    where
        T: Clone,
    {
        self.rows_mut().for_each(|row| row.fill(value.clone()));
    }

    /// Copies every item of `source`.
    ///
    /// # Panics
    ///
    /// If the sizes differ.
    pub fn copy_from(&mut self, source: GridRef<'_, T>)
    where
        T: Copy,
    {
        assert_eq!(self.size, source.size, "the grids must be the same size");
        self.rows_mut().zip(source.rows()).for_each(|(row, source)| row.copy_from_slice(source));
    }

    /// All the items as one slice, if there are no gaps between the rows.
    pub(crate) fn contiguous_mut(&mut self) -> Option<&mut [T]> {
        let span = self.span();
        (span == self.size[0] * self.size[1]).then(|| &mut self.storage[..span])
    }
}

impl<T> GridRef<'_, T> {
    /// The part of `size` whose first item is at `corner`.
    ///
    /// # Errors
    ///
    /// If the part is empty or reaches outside.
    pub fn window(self, corner: [usize; 2], size: [usize; 2]) -> Result<Self, Error> {
        Ok(Self { storage: &self.storage[self.window_start(corner, size)?..], size, ..self })
    }
}

impl<'a, T> GridMut<'a, T> {
    /// The part of `size` whose first item is at `corner`.
    ///
    /// # Errors
    ///
    /// If the part is empty or reaches outside.
    pub fn window(self, corner: [usize; 2], size: [usize; 2]) -> Result<Self, Error> {
        let start = self.window_start(corner, size)?;
        Ok(Self { storage: &mut self.storage[start..], size, stride: self.stride })
    }

    /// Cuts the grid into bands of `rows` rows, to hand to threads. The last may have fewer.
    ///
    /// # Panics
    ///
    /// If `rows` is zero.
    pub fn bands(self, rows: usize) -> impl ExactSizeIterator<Item = GridMut<'a, T>> {
        let (span, Self { storage, size: [width, height], stride }) = (self.span(), self);
        storage[..span].chunks_mut(rows.min(height).saturating_mul(stride)).map(move |storage| {
            Strided { size: [width, storage.len().div_ceil(stride)], storage, stride }
        })
    }
}

impl<T: Clone> Grid<T> {
    /// A new grid with `value` everywhere.
    ///
    /// # Errors
    ///
    /// If a side is zero, or there is not the memory.
    pub fn filled(size: [usize; 2], value: T) -> Result<Self, Error> {
        Self::refilled(Vec::new(), size, value)
    }

    /// [`Grid::filled`], in the memory of `items`.
    pub(crate) fn refilled(mut items: Vec<T>, size: [usize; 2], value: T) -> Result<Self, Error> {
        let len = size[0].saturating_mul(size[1]);
        items.clear();
        items.try_reserve_exact(len).map_err(|_| {
            Error::new(
                ErrorKind::Limit,
                "size",
                format_args!("{size:?}"),
                "one that fits in memory",
            )
        })?;
        items.resize(len, value);
        Self::new(items, size)
    }
}

impl<T, S: Deref<Target = [T]>> Index<[usize; 2]> for Strided<S> {
    type Output = T;

    #[track_caller]
    fn index(&self, at: [usize; 2]) -> &T {
        &self.storage[self.offset(at)]
    }
}

impl<T, S: DerefMut<Target = [T]>> IndexMut<[usize; 2]> for Strided<S> {
    #[track_caller]
    fn index_mut(&mut self, at: [usize; 2]) -> &mut T {
        let offset = self.offset(at);
        &mut self.storage[offset]
    }
}

/// Grids are equal if their rows are, however they are stored.
impl<T: PartialEq, S: Deref<Target = [T]>, R: Deref<Target = [T]>> PartialEq<Strided<R>>
    for Strided<S>
{
    fn eq(&self, other: &Strided<R>) -> bool {
        self.rows().eq(other.rows())
    }
}
