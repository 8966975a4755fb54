//! Divides cells into clusters, which are too far apart to affect each other in the next generation.

use crate::life::{Cell, Rect};

/// Some cells, divided into clusters. It keeps its memory from one soup to the next.
#[derive(Default)]
pub(crate) struct Clusters {
    /// The cells, cluster by cluster. Each cluster is in reading order, and is placed from its first cell.
    cells: Vec<Cell>,
    /// Where each starts among those, and its first cell.
    starts: Vec<(usize, Cell)>,
    runs: Vec<Run>,
}

/// Cells of one row, each near the next.
#[derive(Clone, Copy)]
struct Run {
    /// The places of its first and last cells, as numbers that sort in reading order.
    first: i64,
    last: i64,
    /// The index of its first cell among all the cells.
    start: u32,
    length: u32,
    /// An earlier run of its cluster, or itself.
    link: u32,
    /// For the first run of a cluster: its cells, and later where the next of them goes.
    tally: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Cluster<'a> {
    pub shape: &'a [Cell],
    pub origin: Cell,
}

impl Cluster<'_> {
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        self.shape.iter().map(move |cell| cell.shifted([self.origin.x, self.origin.y]))
    }

    pub fn bounds(self) -> Rect {
        let (left, right) = self.shape.iter().fold((0, 0), |(left, right), cell| (cell.x.min(left), cell.x.max(right)));
        let bottom = self.shape.last().map_or(0, |last| last.y);
        Rect::spanning(Cell::live(left, 0).point(), Cell::live(right, bottom).point()).shifted(self.origin.point())
    }
}

/// Whether two cells have a neighbour in common that they can affect.
pub(crate) fn are_near(across: i32, down: i32, joins_corners: bool) -> bool {
    across.abs().max(down.abs()) <= 2 && (joins_corners || across.abs() + down.abs() < 4)
}

impl Clusters {
    /// Divides cells that are in reading order.
    pub fn divide(&mut self, cells: &[Cell], joins_corners: bool) {
        self.find_runs(cells);
        self.link_runs(joins_corners);
        let Self { cells: sorted, starts, runs } = self;
        for at in 0..runs.len() {
            let first = runs[runs[at].link as usize].link;
            runs[at].link = first;
            runs[first as usize].tally += runs[at].length;
        }
        let mut filled = 0;
        starts.clear();
        sorted.resize(cells.len(), Cell::live(0, 0));
        for at in 0..runs.len() {
            let Run { start, length, link, .. } = runs[at];
            let first = &mut runs[link as usize];
            let origin = cells[first.start as usize];
            if link as usize == at {
                starts.push((filled as usize, origin));
                filled += std::mem::replace(&mut first.tally, filled);
            }
            for (place, cell) in
                sorted[first.tally as usize..].iter_mut().zip(&cells[start as usize..][..length as usize])
            {
                *place = cell.shifted([-origin.x, -origin.y]);
            }
            first.tally += length;
        }
    }

    /// Finds the runs with no branch that depends on the cells, since those are too random to be predicted.
    fn find_runs(&mut self, cells: &[Cell]) {
        let runs = &mut self.runs;
        let mut count = 0;
        let mut last = i64::MIN / 2;
        runs.resize(cells.len(), Run { first: 0, last: 0, start: 0, length: 0, link: 0, tally: 0 });
        let mut start = 0;
        for (cell, at) in cells.iter().zip(0..) {
            let is_new = place_of(*cell) - std::mem::replace(&mut last, place_of(*cell)) > 2;
            count += u32::from(is_new);
            start = if is_new { at } else { start };
            let first = place_of(cells[start as usize]);
            runs[count as usize - 1] = Run { first, last, start, length: at + 1 - start, link: count - 1, tally: 0 };
        }
        runs.truncate(count as usize);
    }

    /// Joins each run to those near it in the two rows above.
    fn link_runs(&mut self, joins_corners: bool) {
        let runs = &mut self.runs[..];
        for (up, reach) in [(ROW, 2), (2 * ROW, if joins_corners { 2 } else { 1 })] {
            let mut passed = 0;
            for at in 0..runs.len() {
                let left = runs[at].first - up - reach;
                let right = runs[at].last - up + reach;
                while runs[passed].last < left {
                    passed += 1;
                }
                let mut other = passed;
                while runs[other].first <= right {
                    let ours = first_of(runs, at);
                    let theirs = first_of(runs, other);
                    runs[ours.max(theirs)].link = ours.min(theirs) as u32;
                    other += 1;
                }
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Cluster<'_>> {
        self.starts.iter().enumerate().map(|(index, &(start, origin))| {
            let end = self.starts.get(index + 1).map_or(self.cells.len(), |next| next.0);
            Cluster { shape: &self.cells[start..end], origin }
        })
    }
}

const ROW: i64 = 1 << 32;

fn place_of(cell: Cell) -> i64 {
    ROW * i64::from(cell.y) + i64::from(cell.x)
}

fn first_of(runs: &mut [Run], mut run: usize) -> usize {
    while runs[run].link as usize != run {
        runs[run].link = runs[runs[run].link as usize].link;
        run = runs[run].link as usize;
    }
    run
}
