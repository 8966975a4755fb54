//! Soups keep their cells for ever, and have the shapes that they claim.

use std::sync::Arc;

use super::*;
use crate::life::{Edges, Grid, Point, Rect};

const SOUP: Soup = Soup { seed: 7, density: Density::DEFAULT };

fn shape(terrain: Terrain, symmetry: &str) -> SoupShape {
    SoupShape { terrain, symmetry: symmetry.parse().unwrap() }
}

fn torus(size: &str) -> Grid {
    Grid::torus(size.parse().unwrap())
}

fn live_cells(shaped: &ShapedSoup) -> Vec<Point> {
    let rect = shaped.grid;
    let cells = (0..rect.height).flat_map(|y| (0..rect.width).map(move |x| rect.corner().offset(x, y)));
    cells.filter(|&cell| shaped.is_live(cell)).collect()
}

/// Journals hold only the seed, so none of these may ever change.
#[test]
fn each_soup_is_pinned() {
    let picture = GreyPicture::new([3, 2], vec![0, 255, 128, 40, 200, 90]).unwrap();
    let terrains =
        [Terrain::Islands, Terrain::Ramp, Terrain::Patch("16x9".parse().unwrap()), Terrain::Picture(Arc::new(picture))];
    let checksum = |shape: SoupShape, size: &str| {
        let cells = live_cells(&shape.on(torus(size), SOUP).unwrap());
        cells.iter().fold(0u32, |sum, cell| sum.wrapping_mul(31).wrapping_add((cell.x * 1000 + cell.y) as u32))
    };
    assert_eq!(
        terrains.map(|terrain| checksum(shape(terrain, "C1"), "401x250")),
        [3216613008, 3384403284, 1562060398, 3726514300]
    );
    let symmetric = Symmetry::ALL.map(|symmetry| checksum(SoupShape { terrain: Terrain::Uniform, symmetry }, "30"));
    assert_eq!(symmetric.into_iter().fold(0, u32::wrapping_add), 4150699054);
    let vast = shape(Terrain::Islands, "C1").on(torus("524288x400001"), SOUP).unwrap();
    assert_eq!((0..1000).map(|at| vast.level(Point::new(at * 250, at * -199))).sum::<u32>(), 44335);
}

#[test]
fn a_patch_has_catagolues_symmetries_and_sizes() {
    type Map = fn(i64, i64) -> (i64, i64);
    let cases: [(&str, [u32; 2], &[Map]); 16] = [
        ("C1", [16, 16], &[]),
        ("C2_1", [31, 31], &[|x, y| (-x, -y)]),
        ("C2_2", [31, 32], &[|x, y| (-x, -1 - y)]),
        ("C2_4", [32, 32], &[|x, y| (-1 - x, -1 - y)]),
        ("C4_1", [31, 31], &[|x, y| (y, -x)]),
        ("C4_4", [32, 32], &[|x, y| (y, -1 - x)]),
        ("D2_+1", [16, 31], &[|x, y| (x, -y)]),
        ("D2_+2", [16, 32], &[|x, y| (x, -1 - y)]),
        ("D2_x", [16, 16], &[|x, y| (y, x)]),
        ("D4_+1", [31, 31], &[|x, y| (x, -y), |x, y| (-x, y)]),
        ("D4_+2", [32, 31], &[|x, y| (x, -y), |x, y| (-1 - x, y)]),
        ("D4_+4", [32, 32], &[|x, y| (x, -1 - y), |x, y| (-1 - x, y)]),
        ("D4_x1", [31, 31], &[|x, y| (y, x), |x, y| (-y, -x)]),
        ("D4_x4", [32, 32], &[|x, y| (y, x), |x, y| (-1 - y, -1 - x)]),
        ("D8_1", [31, 31], &[|x, y| (y, x), |x, y| (y, -x)]),
        ("D8_4", [32, 32], &[|x, y| (y, x), |x, y| (y, -1 - x)]),
    ];
    let soup = Soup { density: Density::nearest(0.5), ..SOUP };
    for (name, size, maps) in cases {
        let patch = shape(Terrain::Patch("16".parse().unwrap()), name).on(torus("50x41"), soup).unwrap();
        let bounds = live_cells(&patch).into_iter().map(|cell| Rect::new(cell, 1, 1)).reduce(Rect::union).unwrap();
        assert_eq!(bounds.small_sides(), size, "{name}");
        let whole = ["20", "21"].map(|size| shape(Terrain::Uniform, name).on(torus(size), soup).unwrap());
        for (shaped, grid) in [(&patch, "50x41"), (&whole[0], "20"), (&whole[1], "21")] {
            for (map, cell) in maps.iter().flat_map(|map| live_cells(shaped).into_iter().map(move |cell| (map, cell))) {
                let (x, y) = map(cell.x, cell.y);
                assert!(shaped.is_live(torus(grid).locate(Point::new(x, y)).unwrap()), "{name} on {grid}");
            }
        }
    }
}

#[test]
fn islands_go_on_across_the_seam() {
    let shaped = shape(Terrain::Islands, "C1").on(torus("3001x2000"), SOUP).unwrap();
    let step = |from: i64, to: i64| {
        (-1000..1000)
            .map(|y| shaped.level(Point::new(from, y)).abs_diff(shaped.level(Point::new(to, y))))
            .max()
            .unwrap()
    };
    assert!(step(-1500, 1500) < 20 && step(-1500, 0) > 100);
}

#[test]
fn a_shape_that_the_grid_cannot_have_is_refused() {
    let patch = |size: &str| Terrain::Patch(size.parse().unwrap());
    for (shape, grid, cause) in [
        (shape(Terrain::Islands, "C4_1"), torus("20x30"), "needs a square grid"),
        (shape(Terrain::Uniform, "D2_+1"), Grid { edges: Edges::Dead, ..torus("20") }, "an odd height"),
        (shape(patch("4x5"), "D2_x"), torus("20"), "needs a square patch"),
        (shape(patch("16"), "C2_4"), torus("31"), "is 32x32, too large"),
    ] {
        assert!(shape.on(grid, SOUP).unwrap_err().to_string().contains(cause), "{cause}");
    }
}
