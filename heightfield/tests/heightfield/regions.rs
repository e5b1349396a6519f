use crate::{filled, hills, indices, seeded};
use cuesta_heightfield::*;
use cuesta_noise_core::{Error, NoiseFn, from_fn};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn whole_equals_tiled_equals_single_samples(
        origin in prop::array::uniform2(prop_oneof![-200..200_i64, -1_000_000_000..1_000_000_000_i64]),
        size in prop::array::uniform2(1..230_usize),
        spacing in prop::array::uniform2(0.01..30.0),
        side in 1..100_usize,
    ) {
        let (noise, region) = (hills(), Region::oblong(origin, size, spacing)?);
        let whole = filled(&noise, region);
        for at in indices(size) {
            let position = [0, 1].map(|a| (origin[a] + at[a] as i64) as f64 * spacing[a]);
            prop_assert_eq!(whole[at].to_bits(), noise.sample(position).to_bits());
        }
        let mut tiled = Grid::filled(size, f32::NAN)?;
        for tile in indices(size.map(|len| len.div_ceil(side))).collect::<Vec<_>>().into_iter().rev() {
            let corner = tile.map(|index| index * side);
            let size = [0, 1].map(|a| side.min(size[a] - corner[a]));
            region.window(corner, size)?.fill(&noise, 0.0, tiled.view_mut().window(corner, size)?);
        }
        prop_assert!(tiled == whole);
    }

    #[test]
    fn a_chunk_holds_its_first_sample_and_not_what_lies_just_before(
        index in prop::array::uniform2(-100_000..100_000_i64),
        cells in 1..300_u32,
        spacing in 0.01..30.0,
    ) {
        let first = Region::chunk(index, cells, spacing)?.position([0, 0]);
        prop_assert_eq!(Region::chunk_at(first, cells, spacing), index);
        prop_assert_eq!(Region::chunk_at(first.map(f64::next_down), cells, spacing), index.map(|i| i - 1));
    }
}

#[test]
fn just_west_of_zero_is_chunk_minus_one() {
    assert_eq!(Region::chunk_at([-0.5, 0.5], 16, 1.0), [-1, 0]);
}

#[test]
fn oblong_maps_keep_north_in_row_zero_and_west_in_column_zero() -> Result<(), Error> {
    for size in [[257, 65], [65, 257]] {
        let grid =
            filled(from_fn(|[x, z]| (x + 1000.0 * z) as f32), Region::new([-3, 2], size, 1.0)?);
        for [x, z] in indices(size) {
            assert_eq!(grid.row(z)[x], x as f32 - 3.0 + 1000.0 * (z as f32 + 2.0));
        }
    }
    Ok(())
}

#[test]
fn regions_past_the_limits_are_refused() {
    for (result, name) in [
        (Region::new([0, 0], [0, 5], 1.0), "size"),
        (Region::new([0, 0], [usize::MAX, usize::MAX], 1.0), "size"),
        (Region::new([0, 0], [32_770, 32_769], 1.0), "size"),
        (Region::new([0, 0], [5, 5], 0.0), "spacing"),
        (Region::oblong([0, 0], [5, 5], [1.0, f64::NAN]), "spacing"),
        (Region::new([i64::MIN, 0], [5, 5], 1e-6), "origin"),
        (Region::new([0, 1_000_000_000_000], [1, 2], 1.0), "origin"),
        (Region::chunk([i64::MAX, 0], 16, 1.0), "origin"),
        (Region::chunk([0, 0], 0, 1.0), "cells"),
        (Region::new([0, 0], [5, 5], 1.0).and_then(|region| region.padded(usize::MAX)), "size"),
    ] {
        assert_eq!(result.unwrap_err().name(), name);
    }
    assert!(Region::new([1_000_000_000_000, 0], [1, 32_769 * 32_769], 1.0).is_ok());
}

#[test]
fn overlapping_regions_agree_on_the_cell_of_a_position() -> Result<(), Error> {
    let (west, east) =
        (Region::new([-4000, -3], [4010, 6], 0.3)?, Region::new([-1, -1], [5, 3], 0.3)?);
    let ((far, share), (near, same)) =
        (west.cell_at([1e-3, -0.15]).unwrap(), east.cell_at([1e-3, -0.15]).unwrap());
    assert_eq!((far, near, share, same), ([4000, 2], [1, 0], [1e-3 / 0.3, 0.5], [1e-3 / 0.3, 0.5]));
    assert_eq!(east.cell_at(east.position([4, 2])).map(|(cell, _)| cell), Some([3, 1]));
    assert!(
        [[1.0, 0.0], [f64::NAN, 0.0], [0.0, -1e300]]
            .iter()
            .all(|&outside| east.cell_at(outside).is_none())
    );
    assert_eq!(Region::new([0, 0], [1, 5], 1.0)?.cell_at([0.0, 0.0]), None);
    Ok(())
}
