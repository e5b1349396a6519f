//! Local agents over an endless world. Each tile is padded by their reach, worked and cropped.

use super::{Chain, placed};
use crate::Error;
use crate::compile::Shared;
use crate::heightfield::{Context, Grid, Heightmap, Region};
use crate::noise::{Batch, NoiseFn};
use alloc::sync::Arc;
use alloc::vec::Vec;

const CELLS: u32 = 256;
/// What a bicubic filter reads beyond a tile.
const FILTER_MARGIN: usize = 2;
/// At about 270 kB for each output of each.
const KEPT_TILES: usize = 256;

/// How many times the spacing is doubled, and the tile's index.
type Address = (i32, [i64; 2]);
/// A map for each output.
type Tile = Arc<[Heightmap]>;

pub(crate) struct Tiles {
    chain: Chain,
    spacing: f64,
    /// Without `std` there are no locks, so a tile is kept only for the length of a call.
    #[cfg(feature = "std")]
    kept: std::sync::Mutex<Recent>,
}

/// Tiles, with the most recently used last.
#[derive(Default)]
struct Recent(Vec<(Address, Tile)>);

impl Recent {
    fn find(&mut self, address: Address) -> Option<Tile> {
        let index = self.0.iter().rposition(|(kept, _)| *kept == address)?;
        self.0[index..].rotate_left(1);
        self.0.last().map(|(_, tile)| tile.clone())
    }

    fn keep(&mut self, address: Address, tile: Tile) {
        if self.0.len() == KEPT_TILES {
            self.0.remove(0);
        }
        self.0.push((address, tile));
    }
}

impl Tiles {
    /// A noise for each of the chain's outputs. All its agents must be local.
    pub(crate) fn outputs(chain: Chain, spacing: f64) -> impl Iterator<Item = Shared<2>> {
        let count = chain.outputs.len();
        let tiles = Arc::new(Self {
            chain,
            spacing,
            #[cfg(feature = "std")]
            kept: Default::default(),
        });
        (0..count).map(move |index| Arc::new(View(tiles.clone(), index)) as Shared<2>)
    }

    fn tile(&self, address: Address, own: &mut Recent) -> Option<Tile> {
        #[cfg(feature = "std")]
        if let Some(tile) = self.kept.lock().ok().and_then(|mut kept| kept.find(address)) {
            return Some(tile);
        }
        own.find(address).or_else(|| {
            let tile = self.work(address).ok()?;
            #[cfg(feature = "std")]
            let own = &mut *self.kept.lock().ok()?;
            own.keep(address, tile.clone());
            Some(tile)
        })
    }

    fn work(&self, (level, index): Address) -> Result<Tile, Error> {
        let spacing = libm::scalbn(self.spacing, level);
        let (kept, margin) = (
            Region::chunk(index, CELLS, spacing)?.padded(FILTER_MARGIN)?,
            self.chain.margin(spacing).unwrap_or(0),
        );
        let worked = self.chain.run(
            kept.padded(margin)?,
            if level == 0 { 0.0 } else { spacing },
            &mut Context::new(),
        )?;
        let crop = |(&output, grid): (_, &Grid)| {
            let mut cropped = Grid::filled(kept.size(), 0.0)?;
            cropped.copy_from(grid.view().window([margin; 2], kept.size())?);
            placed(output, cropped, kept)
        };
        self.chain.outputs.iter().zip(&worked.grids).map(crop).collect()
    }
}

/// One output. A footprint of twice the spacing or more has the agents work on a coarser lattice.
/// Where they fail, it is NaN.
struct View(Arc<Tiles>, usize);

impl NoiseFn<2> for View {
    fn sample(&self, point: [f64; 2]) -> f32 {
        let mut value = [0.0];
        self.fill(Batch::points(&[point]), &mut value);
        value[0]
    }

    fn fill(&self, batch: Batch<'_, 2>, out: &mut [f32]) {
        assert_eq!(out.len(), batch.len(), "the output needs one value for each position");
        let level = libm::ilogb(batch.footprint() / self.0.spacing).clamp(0, 60);
        let (spacing, mut own, mut last) =
            (libm::scalbn(self.0.spacing, level), Recent::default(), None);
        for (point, value) in batch.iter().zip(out) {
            let address = (level, Region::chunk_at(point, CELLS, spacing));
            let (_, tile) = match last.take().filter(|(same, _)| *same == address) {
                Some(same) => last.insert(same),
                None => last.insert((address, self.0.tile(address, &mut own))),
            };
            *value = tile.as_ref().map_or(f32::NAN, |maps| maps[self.1].sample(point));
        }
    }
}
