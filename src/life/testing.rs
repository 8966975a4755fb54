//! Generators and comparisons that tests share.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::cells::Cells;
use super::grid::Point;
use super::reference::Board;
use super::{Pattern, Rule, Span, Transitions};

/// The same few cases on every run.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        max_shrink_iters: 16,
        ..ProptestConfig::default()
    }
}

/// Rows of `.` and `o`, with spaces between them.
pub(crate) fn picture(rows: &str) -> Pattern {
    let cells = rows.split(' ').zip(0..).flat_map(|(row, y)| row.bytes().zip(0..).map(move |(cell, x)| (cell, x, y)));
    cells.filter(|cell| cell.0 == b'o').map(|(_, x, y)| Span { x, y, length: 1, state: 1 }).collect()
}

/// A board on which about a third of the cells live, and some of the rest are dying.
pub(crate) fn random_board(width: u32, height: u32, states: u16, seed: u64) -> Board {
    let mut random = fastrand::Rng::with_seed(seed);
    let cell = |_| match random.u8(..6) {
        0 | 1 => 1,
        2 => random.u16(..states) as u8,
        _ => 0,
    };
    Board { width, height, cells: (0..width * height).map(cell).collect() }
}

impl Cells {
    #[track_caller]
    pub(crate) fn as_spans(&self) -> &Pattern {
        if let Self::Spans(pattern) = self { pattern } else { panic!("it is a tree") }
    }

    /// With the corner of their bounds at the origin.
    pub(crate) fn trimmed_spans(&self) -> Pattern {
        self.spans_at(Point::default()).unwrap().0.trimmed()
    }
}

impl Board {
    pub(crate) fn pattern(&self) -> Pattern {
        let cells = self.cells.iter().zip(0..).filter(|(state, _)| **state != 0);
        cells.map(|(&state, i)| Span { x: i % self.width, y: i / self.width, length: 1, state }).collect()
    }

    /// Names the first cell that differs.
    #[track_caller]
    pub(crate) fn assert_same(&self, expected: &Self, context: &str) {
        assert_eq!((self.width, self.height), (expected.width, expected.height), "{context}");
        if let Some(index) = self.cells.iter().zip(&expected.cells).position(|(a, b)| a != b) {
            let (x, y) = (index as u32 % self.width, index as u32 / self.width);
            let (found, wanted) = (self.get(x, y), expected.get(x, y));
            panic!("{context}: column {x}, row {y} of {}x{} is {found}, not {wanted}", self.width, self.height);
        }
    }
}

/// The families that [`random_rule`] knows.
pub(crate) const FAMILIES: [&str; 9] = [
    "totalistic",
    "strobing",
    "inverted",
    "hexagonal",
    "von Neumann",
    "Hensel",
    "MAP",
    "Generations",
    "Hensel Generations",
];

pub(crate) fn random_rule(family: &str, seed: u64) -> Rule {
    let mut random = fastrand::Rng::with_seed(seed);
    let states = [3, 4, 5, 17, 256][random.usize(..5)];
    let mut some = |choices: &str| choices.split(' ').filter(|_| random.u8(..5) < 2).collect::<String>();
    let (births, survivals) = ("1 2 3 4 5 6 7 8", "0 1 2 3 4 5 6 7 8");
    let shapes = "1c 2a 2-ak 3-jqr 3ny 4twz 4-ci 5ek 6n 7e 8";
    let text = match family {
        "totalistic" => format!("B{}/S{}", some(births), some(survivals)),
        "strobing" => format!("B0{}/S{}", some(births), some("0 1 2 3 4 5 6 7")),
        "inverted" => format!("B0{}/S{}8", some(births), some("0 1 2 3 4 5 6 7")),
        "hexagonal" => format!("B2{}/S{}H", some("0 1 3 4 5 6"), some("0 1 2 3 4 5 6")),
        "von Neumann" => format!("B2{}/S{}V", some("0 1 3 4"), some("0 1 2 3 4")),
        "Hensel" => format!("B2e{}/S{}", some(shapes), some(shapes)),
        "Generations" => format!("{}/2{}/{states}", some(survivals), some("3 4 5 6 7 8")),
        "Hensel Generations" => format!("{}/2e{}/{states}", some(shapes), some(shapes)),
        _ => {
            let bits: Vec<bool> = (0..512).map(|_| random.bool()).collect();
            return Rule::new(Transitions::from_fn(|square| bits[square]), 2).unwrap();
        }
    };
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}
