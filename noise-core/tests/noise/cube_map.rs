use crate::scattered;
use approx::assert_abs_diff_eq;
use cuesta_noise_core::{CubeFace, CubeTile, Seams, direction_at, latitude_longitude};
use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

type Vector = [f64; 3];

fn cross(a: Vector, b: Vector) -> Vector {
    [0, 1, 2].map(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

fn dot(a: Vector, b: Vector) -> f64 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

fn minus(a: Vector, b: Vector) -> Vector {
    [0, 1, 2].map(|i| a[i] - b[i])
}

fn tiles(level: u32) -> impl Iterator<Item = CubeTile> {
    let indices =
        move |face| (0..1 << (2 * level)).map(move |i| (face, [i >> level, i % (1 << level)]));
    CubeFace::ALL
        .into_iter()
        .flat_map(indices)
        .map(move |(face, index)| CubeTile::new(face, level, index).unwrap())
}

fn lattice(tile: CubeTile, cells: u32, margin: u32) -> Vec<Vector> {
    let mut out = vec![[0.0; 3]; ((cells + 1 + 2 * margin) as usize).pow(2)];
    tile.lattice(cells, margin, &mut out).unwrap();
    out
}

fn bits(directions: impl IntoIterator<Item = Vector>) -> BTreeSet<[u64; 3]> {
    directions.into_iter().map(|direction| direction.map(f64::to_bits)).collect()
}

#[test]
fn the_map_and_its_inverse_agree() {
    for point in scattered::<3>(2000, 9.0) {
        let unit = point.map(|part| part / dot(point, point).sqrt());
        let (face, at) = CubeFace::locate(point).unwrap();
        assert_abs_diff_eq!(face.direction(at)[..], unit[..], epsilon = 1e-15);
        for level in [0, 7, CubeTile::MAX_LEVEL] {
            let tile = CubeTile::containing(point, level).unwrap();
            assert_abs_diff_eq!(
                tile.direction(tile.locate(point).unwrap())[..],
                unit[..],
                epsilon = 1e-15
            );
            assert_eq!(tile.neighbour([1, 0]).unwrap().locate(point), None);
            assert!(tile.locate(tile.direction([1.0, 0.0])).is_some());
        }
        let [latitude, longitude] = latitude_longitude(point);
        assert_abs_diff_eq!(direction_at(latitude, longitude)[..], unit[..], epsilon = 1e-15);
    }
}

#[test]
fn east_is_to_the_right_with_north_up() {
    assert_abs_diff_eq!(direction_at(FRAC_PI_2, 1.0)[1], 1.0);
    // From +Z, with +Y up, +X is to the right.
    assert_eq!(direction_at(0.0, 0.0), [0.0, 0.0, 1.0]);
    assert_abs_diff_eq!(direction_at(0.0, FRAC_PI_2)[0], 1.0);
    // Along the equator, equal steps of a face are equal angles.
    let [latitude, longitude] = latitude_longitude(CubeFace::PosZ.direction([0.3, 0.0]));
    assert_abs_diff_eq!([latitude, longitude][..], [0.0, 0.3 * FRAC_PI_4][..]);
}

#[test]
fn faces_wind_as_the_plane_does_and_cells_are_nearly_equal() {
    assert_eq!(cross([0.0, 0.0, 1.0], [1.0, 0.0, 0.0]), [0.0, 1.0, 0.0]);
    for tile in tiles(0) {
        let at = lattice(tile, 128, 0);
        let mut areas: Vec<f64> = (0..128 * 128)
            .map(|cell| cell / 128 * 129 + cell % 128)
            .map(|i| dot(cross(minus(at[i + 129], at[i]), minus(at[i + 1], at[i])), at[i]))
            .collect();
        areas.sort_by(f64::total_cmp);
        assert!(areas[0] > 0.0);
        assert_abs_diff_eq!(areas[areas.len() - 1] / areas[0], 1.41, epsilon = 0.02);
    }
}

#[test]
fn faces_levels_and_margins_share_their_vertices_to_the_bit() {
    let all =
        |level, cells, margin| bits(tiles(level).flat_map(|tile| lattice(tile, cells, margin)));
    assert_eq!(all(0, 12, 0).len(), 6 * 12 * 12 + 2);
    for (level, cells, margin) in [(1, 6, 0), (2, 3, 1), (0, 12, 12)] {
        assert_eq!(all(level, cells, margin), all(0, 12, 0));
    }
}

#[test]
fn the_margin_is_the_neighbours_first_row_inside() {
    let deep = CubeTile::new(CubeFace::NegY, 30, [0, (1 << 30) - 1]).unwrap();
    for tile in tiles(1).chain([deep]) {
        let (padded, own) = (lattice(tile, 6, 1), bits(lattice(tile, 6, 0)));
        for (step, first, stride) in
            [([0, -1], 1, 1), ([0, 1], 73, 1), ([-1, 0], 9, 9), ([1, 0], 17, 9)]
        {
            let beyond = lattice(tile.neighbour(step).unwrap(), 6, 0);
            let is_shared =
                |i: usize| beyond.get(i).is_some_and(|at| own.contains(&at.map(f64::to_bits)));
            let inside = (0..49_usize).filter(|&i| {
                let beside = [
                    (i % 7 > 0).then(|| i - 1),
                    (i % 7 < 6).then_some(i + 1),
                    i.checked_sub(7),
                    Some(i + 7),
                ];
                !is_shared(i) && beside.into_iter().flatten().any(is_shared)
            });
            assert_eq!(
                bits((0..7).map(|i| padded[first + i * stride])),
                bits(inside.map(|i| beyond[i]))
            );
        }
    }
}

#[test]
fn neighbours_are_the_tiles_that_share_a_corner() {
    let corners = |tile| bits(lattice(tile, 1, 0));
    for level in 0..3 {
        for tile in tiles(level) {
            for step in Seams::STEPS {
                let on = |a: usize, share: f64| step[a] == 0 || share == f64::from(step[a].max(0));
                let shares = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].into_iter();
                let shared = bits(
                    shares.filter(|at| on(0, at[0]) && on(1, at[1])).map(|at| tile.direction(at)),
                );
                let expected =
                    tiles(level).find(|&other| &corners(other) & &corners(tile) == shared);
                assert_eq!(tile.neighbour(step), expected);
            }
        }
    }
}

#[test]
fn bad_addresses_are_named() {
    let tile = CubeTile::new(CubeFace::PosX, 0, [0, 0]).unwrap();
    for (error, name) in [
        (CubeTile::new(CubeFace::PosX, 31, [0, 0]).err(), "level"),
        (CubeTile::new(CubeFace::PosX, 2, [0, 4]).err(), "index"),
        (CubeTile::containing([0.0; 3], 2).err(), "direction"),
        (CubeTile::containing([1.0, f64::NAN, 0.0], 2).err(), "direction"),
        (tile.lattice(0, 0, &mut []).err(), "cells"),
        (tile.lattice(2, 3, &mut []).err(), "margin"),
        (tile.lattice(2, 1, &mut []).err(), "out"),
    ] {
        assert_eq!(error.unwrap().name(), name);
    }
}
