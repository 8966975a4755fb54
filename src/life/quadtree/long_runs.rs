//! Makes a tree from long runs of cells, in a time that follows how many they are and not how long.

use std::collections::BTreeMap;
use std::ops::Range;

use super::node::{LeafRows, Node, Square};

/// Cells of one row and one state, which fill the width of some leaves.
pub(super) struct LongRun {
    /// The columns of leaves that it fills, counted from the tree's centre.
    pub columns: Range<i64>,
    /// Its row of cells, counted from the tree's centre.
    pub y: i64,
    pub state: u8,
}

/// A row of squares of one level. Each entry is a column, and the square that repeats from there to the next entry.
type Strip = Vec<(i64, Square)>;

/// The centred root of a tree that holds the runs.
pub(super) fn root_of(mut runs: Vec<LongRun>) -> Square {
    runs.sort_unstable_by_key(|run| run.y);
    let together = runs.chunk_by(|a, b| a.y >> 4 == b.y >> 4);
    let mut strips: BTreeMap<i64, Strip> = together.map(|runs| (runs[0].y >> 4, leaves_of(runs))).collect();
    let is_in_the_root =
        |(row, strip): (&i64, &Strip)| (-1..=0).contains(row) && strip.iter().all(|(column, _)| column.abs() <= 1);
    while !strips.iter().all(is_in_the_root) {
        let mut larger = BTreeMap::new();
        for row in strips.keys().map(|row| row >> 1) {
            larger.entry(row).or_insert_with(|| joined([0, 1].map(|half| strips.get(&(2 * row + half)))));
        }
        strips = larger;
    }
    Node::join([[-1, -1], [0, -1], [-1, 0], [0, 0]].map(|[column, row]| square_at(strips.get(&row), column)))
}

/// The strip of leaves for runs that all lie in one row of leaves.
fn leaves_of(runs: &[LongRun]) -> Strip {
    let ends = runs.iter().flat_map(|run| [(run.columns.start, 1, run), (run.columns.end, -1, run)]);
    let mut ends: Vec<_> = ends.collect();
    ends.sort_unstable_by_key(|&(column, ..)| column);
    // For each bit of the states and each row, how many runs set it at the present column.
    let mut setting = [[0; 16]; 8];
    let leaf_after = |ends: &[(i64, i32, &LongRun)]| {
        for &(_, change, run) in ends {
            for bit in (0..8).filter(|bit| (run.state >> bit) & 1 == 1) {
                setting[bit][(run.y & 15) as usize] += change;
            }
        }
        let planes: [LeafRows; 8] = setting.map(|rows| rows.map(|runs| if runs > 0 { u16::MAX } else { 0 }));
        (ends[0].0, Node::leaf(&planes))
    };
    ends.chunk_by(|a, b| a.0 == b.0).map(leaf_after).collect()
}

/// The strip of the next level that two make.
fn joined(halves: [Option<&Strip>; 2]) -> Strip {
    let changes = halves.into_iter().flatten().flatten().flat_map(|(column, _)| [column >> 1, (column + 1) >> 1]);
    let mut columns: Vec<i64> = changes.collect();
    columns.sort_unstable();
    columns.dedup();
    let square = |column: i64| Node::join([0, 1, 2, 3].map(|at| square_at(halves[at / 2], 2 * column + at as i64 % 2)));
    columns.into_iter().map(|column| (column, square(column))).collect()
}

fn square_at(strip: Option<&Strip>, column: i64) -> Square {
    let strip = strip?;
    strip[strip.partition_point(|(start, _)| *start <= column).checked_sub(1)?].1.clone()
}
