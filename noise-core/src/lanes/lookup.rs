//! Looks up a [`Table`] held in registers, with each instruction set's own permute.

use super::Table;
use fearless_simd::prelude::*;

/// The entry of `table` that the top four bits of each lane of `hash` name.
#[inline(always)]
pub(super) fn lookup<S: Simd>(simd: S, table: &Table, hash: S::u32s) -> S::f32s {
    let index = hash >> 28;
    // Each test of the level is decided when this is compiled for `S`.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        use fearless_simd::{f32x8, f32x16, u32x8, u32x16};

        if let Some(avx512) = simd.level().as_avx512() {
            let index = u32x16::from_slice(avx512, index.as_slice());
            let table = f32x16::from_slice(avx512, &table.0);
            let found = x86::permute16(avx512, index.into(), table.into());
            return S::f32s::from_slice(simd, f32x16::simd_from(avx512, found).as_slice());
        }
        if let Some(avx2) = simd.level().as_avx2() {
            let index = u32x8::from_slice(avx2, index.as_slice());
            let half = f32x8::from_slice(avx2, &table.0[..8]);
            let found = f32x8::simd_from(avx2, x86::permute8(avx2, index.into(), half.into()));
            return mirror::<S>(S::f32s::from_slice(simd, found.as_slice()), hash);
        }
        if simd.level().as_sse4_2().is_none() {
            return lane_by_lane(simd, table, index);
        }
    }
    if simd.level().is_fallback() {
        return lane_by_lane(simd, table, index);
    }
    // Four lanes, which can shuffle bytes: name the four bytes of each entry.
    let bytes = (index & 7) * 0x0404_0404 + u32::from_ne_bytes([0, 1, 2, 3]);
    let low = S::f32s::from_slice(simd, &table.0[..4]);
    let high = S::f32s::from_slice(simd, &table.0[4..8]);
    mirror::<S>(low.concat_swizzle_dyn(high, bytes.to_bytes()), hash)
}

/// Turns an entry of the first half into that of the second, where the top bit of `hash` is set.
#[inline(always)]
fn mirror<S: Simd>(entry: S::f32s, hash: S::u32s) -> S::f32s {
    (entry.bitcast::<S::u32s>() ^ (hash & 0x8000_0000)).bitcast()
}

#[inline(always)]
fn lane_by_lane<S: Simd>(simd: S, table: &Table, index: S::u32s) -> S::f32s {
    S::f32s::from_fn(
        simd,
        #[inline(always)]
        |lane| table.0[index[lane] as usize & 15],
    )
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    #[cfg(target_arch = "x86")]
    use core::arch::x86 as arch;
    #[cfg(target_arch = "x86_64")]
    use core::arch::x86_64 as arch;

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn permute16(
            avx512: Avx512,
            index: arch::__m512i,
            table: arch::__m512,
        ) -> arch::__m512 {
            arch::_mm512_permutexvar_ps(index, table)
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn permute8(
            avx2: Avx2,
            index: arch::__m256i,
            table: arch::__m256,
        ) -> arch::__m256 {
            arch::_mm256_permutevar8x32_ps(table, index)
        }
    );
}
