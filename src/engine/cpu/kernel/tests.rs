//! The kernel against the reference stepper, with every set of instructions that this processor has.

use fearless_simd::{Level, Simd, dispatch};

use super::*;
use crate::life::Rule;
use crate::life::reference::Board;
use crate::life::testing::{LIFE_LIKE_FAMILIES, random_board, random_rule};
use crate::life::{CellList, Edges};

/// Every set of instructions that this processor has, each of which gets its own machine code.
fn levels() -> Vec<Level> {
    #[cfg(target_arch = "x86_64")]
    let older = [Level::new().as_avx2().map(Level::Avx2), Level::new().as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(target_arch = "x86_64"))]
    let older = [None];
    [Level::new(), Level::baseline()].into_iter().chain(older.into_iter().flatten()).collect()
}

fn squares_of(board: &Board, bits: u32) -> Vec<Square> {
    let row = |y: usize, bit: u32| (0..64).map(|x| u64::from((board.get(x, y as u32) >> bit) & 1) << x).sum();
    (0..bits).map(|bit| Square(std::array::from_fn(|y| row(y, bit)))).collect()
}

fn middle(squares: &[Square]) -> Vec<u64> {
    squares.iter().flat_map(|square| &square.0[8..56]).map(|row| row << 8 >> 16).collect()
}

#[test]
fn bitmaps_step_as_the_reference_does() {
    for (family, seed) in ["totalistic", "Hensel", "MAP", "hexagonal"].into_iter().cycle().zip(0..24) {
        let rule = if seed == 0 { Rule::life() } else { random_rule(family, seed) };
        let board = random_board(128, 128, 2, seed);
        for level in levels().into_iter().filter(|_| !rule.has_b0()) {
            let mut kernel = CpuKernel::of(rule).unwrap();
            let mut bitmap = Bitmap::of(CellList::of(&board.pattern()).iter().copied());
            kernel.instructions = level;
            let corner = Bitmap::from_rows(|y| if y > 125 { 3 << 126 } else { 0 });
            let outline = bitmap.step_near(&kernel, &mut Scratch::default(), &corner);
            assert_eq!((outline.columns, outline.is_in_danger), (bitmap.columns(), bitmap.meets(&corner)));
            assert_eq!(
                bitmap.cells(),
                CellList::of(&board.step(rule, Edges::Dead, 0).pattern()),
                "{rule} with {level:?}"
            );
        }
    }
}

#[test]
fn a_bitmap_under_life_steps_cells_in_any_rows() {
    let mut random = fastrand::Rng::with_seed(1);
    for (level, seed) in levels().into_iter().cycle().zip(0..200) {
        let top = random.i32(0..128);
        let height = random.u32(1..70);
        let cells = CellList::of(&random_board(128, height, 2, seed).pattern()).shifted([0, top]);
        let mut kernel = CpuKernel::of(Rule::life()).unwrap();
        let mut bitmap = Bitmap::of(cells.iter().copied());
        let mut board = random_board(128, 128, 2, 0);
        board.cells = Vec::from_iter((0..128 * 128).map(|at| (bitmap.row(at / 128) >> (at % 128)) as u8 & 1));
        kernel.instructions = level;
        bitmap.step(&kernel, &mut Scratch::default());
        assert_eq!(bitmap.cells(), CellList::of(&board.step(Rule::life(), Edges::Dead, 0).pattern()), "{level:?}");
    }
}

#[test]
fn squares_abreast_agree_with_the_reference_within_their_margins() {
    let kernel = CpuKernel::of(Rule::life()).unwrap();
    let boards = Vec::from_iter((0..8).map(|seed| random_board(64, 64, 2, seed)));
    fn advance<S: Simd>(simd: S, kernel: &CpuKernel, squares: &mut [Square], generations: u64) {
        for some in squares.chunks_mut(SquareBatch::<S>::SQUARES) {
            kernel.batched(simd).unwrap().advance(simd, bytemuck::cast_slice_mut(some), generations);
        }
    }
    for (level, generations) in levels().into_iter().flat_map(|level| [1, 5, 8].map(|generations| (level, generations)))
    {
        let mut squares = Vec::from_iter(boards.iter().flat_map(|board| squares_of(board, 1)));
        dispatch!(level, simd => advance(simd, &kernel, &mut squares, generations));
        let expected =
            boards.iter().flat_map(|board| squares_of(&board.advance(Rule::life(), Edges::Wrap, 0, generations), 1));
        assert_eq!(middle(&squares), middle(&Vec::from_iter(expected)), "{generations} with {level:?}");
    }
}

#[test]
fn every_set_of_instructions_agrees_with_the_reference() {
    let named = ["Life", "HighLife", "tlife", "Star Wars", "LifeHistory", "LifeSuper", "WireWorld", "B3/S23/256"];
    // Under these no neighbour matters to life, but those of the neighbourhood do to the marks.
    let frozen = ["B/S0123456HHistory", "B/S01234VSuper", "B/S012345678History"];
    let families = LIFE_LIKE_FAMILIES.into_iter().chain(["History", "Super"].into_iter().cycle().take(6));
    let random = families.zip(0..).map(|(family, seed)| random_rule(family, seed));
    for (rule, seed) in named.iter().chain(&frozen).map(|name| name.parse::<Rule>().unwrap()).chain(random).zip(0..) {
        let board = random_board(64, 64, rule.states(), seed);
        let generations = seed..seed + 1 + seed % 8;
        let expected = board.advance(rule, Edges::Wrap, generations.start, generations.end - generations.start);
        for level in levels() {
            let mut kernel = CpuKernel::of(rule).unwrap();
            let mut squares = squares_of(&board, rule.bit_planes());
            kernel.instructions = level;
            kernel.advance(&mut squares, generations.clone(), &mut Scratch::default());
            assert_eq!(middle(&squares), middle(&squares_of(&expected, rule.bit_planes())), "{rule} with {level:?}");
        }
    }
}
