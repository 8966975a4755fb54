//! The rows of a square in vectors, and what rules need of them.

use super::life::lives;
use super::word::{Vectors, Word, add};

/// Lane l of word n is row `N * l + n`, so most rows have their neighbours in the same lane of other words.
/// All beyond the square is taken to be dead. `N` is even.
pub(crate) type Rows<W, const N: usize> = Vectors<W, N>;

impl<W: Word, const N: usize> Rows<W, N> {
    /// Loads the words, which lie one after the other.
    #[inline(always)]
    pub fn from_numbers(simd: W::Simd, numbers: &[u64]) -> Self {
        let numbers = &numbers[..N * W::NUMBERS];
        let mut words = [W::load(simd, numbers); N];
        for (n, word) in words.iter_mut().enumerate() {
            *word = W::load(simd, &numbers[n * W::NUMBERS..]);
        }
        Self(words)
    }

    #[inline(always)]
    pub fn write_to(&self, numbers: &mut [u64]) {
        let numbers = &mut numbers[..N * W::NUMBERS];
        for (n, word) in self.0.iter().enumerate() {
            word.store(&mut numbers[n * W::NUMBERS..]);
        }
    }

    /// The rows that lie so far below those of word n. That is at most `N` rows away.
    #[inline(always)]
    pub fn below(&self, n: usize, down: isize) -> W {
        match n as isize + down {
            at @ ..0 => self.0[(at + N as isize) as usize].earlier_lanes(),
            at if at as usize >= N => self.0[at as usize - N].later_lanes(),
            at => self.0[at as usize],
        }
    }

    /// For each cell, the one that lies so far across and down.
    #[inline(always)]
    pub(super) fn neighbours(&self, place: [i32; 2]) -> Self {
        match place {
            [-1, -1] => self.moved(-1, -1),
            [0, -1] => self.moved(0, -1),
            [1, -1] => self.moved(1, -1),
            [-1, 0] => self.moved(-1, 0),
            [0, 0] => *self,
            [1, 0] => self.moved(1, 0),
            [-1, 1] => self.moved(-1, 1),
            [0, 1] => self.moved(0, 1),
            [1, 1] => self.moved(1, 1),
            // It does what the others do, but they are compiled for their constants.
            [across, down] => self.moved(across, down),
        }
    }

    #[inline(always)]
    fn moved(&self, across: i32, down: i32) -> Self {
        let mut moved = *self;
        for n in 0..N {
            moved.0[n] = self.below(n, down as isize);
        }
        for _ in 0..across.abs() {
            for word in &mut moved.0 {
                *word = if across < 0 { word.west() } else { word.east() };
            }
        }
        moved
    }

    /// The four bits of the count of each cell's 3x3 square, lowest first.
    #[inline(always)]
    pub(super) fn counts(&self) -> [Self; 4] {
        let mut bits = [*self; 4];
        let mut above = row_sum(self.below(0, -1));
        let mut own = row_sum(self.0[0]);
        for n in 0..N {
            let below = row_sum(self.below(n, 1));
            let [one, carry] = add(above[0], own[0], below[0]);
            let [two, four] = add(above[1], own[1], below[1]);
            [bits[0].0[n], bits[1].0[n]] = [one, two ^ carry];
            [bits[2].0[n], bits[3].0[n]] = [four ^ (two & carry), four & two & carry];
            above = own;
            own = below;
        }
        bits
    }

    /// A generation of B3/S23.
    #[inline(always)]
    pub(super) fn step_life(&mut self) {
        let rows = &mut self.0;
        let lives = lives::<W::Simd, W>;
        let (first, last) = (row_sum(rows[0]), row_sum(rows[N - 1]));
        let mut above = [last[0].earlier_lanes(), last[1].earlier_lanes()];
        let mut upper = first;
        for pair in 0..N / 2 - 1 {
            let lower = row_sum(rows[2 * pair + 1]);
            let below = row_sum(rows[2 * pair + 2]);
            rows[2 * pair] = lives(upper, lower, above, rows[2 * pair]);
            rows[2 * pair + 1] = lives(upper, lower, below, rows[2 * pair + 1]);
            above = lower;
            upper = below;
        }
        rows[N - 2] = lives(upper, last, above, rows[N - 2]);
        rows[N - 1] = lives(upper, last, [first[0].later_lanes(), first[1].later_lanes()], rows[N - 1]);
    }
}

/// The ones and the twos of the sum of each cell and the two beside it.
#[inline(always)]
fn row_sum<W: Word>(cells: W) -> [W; 2] {
    add(cells.west(), cells.east(), cells)
}
