//! A square of 128 by 128 cells of two states, which the census steps and searches as a whole.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

use super::life::{Strip, step_strip};
use super::logic::KernelLogic;
use super::program::Scratch;
use super::rows::Rows;
use super::square::CpuKernel;
use super::word::{Vectors, WideWord, Word, add};
use crate::life::{Cell, CellList, set_bits};

pub(crate) const BITMAP_SIDE: usize = 128;
const WORDS: usize = 16;

type WideRows<S> = Rows<WideWord<S>, WORDS>;

/// The cells, in the order of the kernel's [`Rows`], so that they are stepped with no copying.
#[derive(Clone, PartialEq)]
#[repr(align(64))]
pub(crate) struct Bitmap([u64; 2 * BITMAP_SIDE]);

/// What is found out about a bitmap while it is stepped.
pub(crate) struct StepReport {
    /// A bit for each column that has a cell.
    pub columns: u128,
    /// Whether any cell lies in the `danger` that [`Bitmap::step_near`] was given.
    pub is_in_danger: bool,
}

impl Bitmap {
    pub const EMPTY: Self = Self([0; 2 * BITMAP_SIDE]);

    pub fn from_rows(mut row: impl FnMut(usize) -> u128) -> Self {
        let mut bitmap = Self::EMPTY;
        for y in 0..BITMAP_SIDE {
            bitmap.add_to_row(y, row(y));
        }
        bitmap
    }

    /// A bitmap of the cells that lie within the square.
    pub fn of(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut bitmap = Self::EMPTY;
        let side = 0..BITMAP_SIDE as i32;
        for cell in cells.into_iter().filter(|cell| side.contains(&cell.x) && side.contains(&cell.y)) {
            bitmap.add_to_row(cell.y as usize, 1 << cell.x);
        }
        bitmap
    }

    /// Bit x is the cell in column x.
    #[inline]
    pub fn row(&self, y: usize) -> u128 {
        u128::from(self.0[start_of(y)]) | u128::from(self.0[start_of(y) + 8]) << 64
    }

    #[inline]
    pub fn add_to_row(&mut self, y: usize, cells: u128) {
        self.0[start_of(y)] |= cells as u64;
        self.0[start_of(y) + 8] |= (cells >> 64) as u64;
    }

    /// A bit for each row that has a cell.
    pub fn used_rows(&self) -> u128 {
        dispatch!(Level::new(), simd => {
            // Each lane is for sixteen rows.
            let mut used = u64x8::splat(simd, 0);
            for n in 0..WORDS {
                let [west, east] = WideWord::load(simd, &self.0[16 * n..]).0;
                used |= (west | east).simd_eq(0).select(u64x8::splat(simd, 0), u64x8::splat(simd, 1 << n));
            }
            used.to_array().into_iter().rfold(0, |rows, sixteen| rows << WORDS | u128::from(sixteen))
        })
    }

    pub fn columns(&self) -> u128 {
        dispatch!(Level::new(), simd => {
            let mut columns = WideWord::load(simd, &self.0);
            for n in 1..WORDS {
                columns = columns | WideWord::load(simd, &self.0[16 * n..]);
            }
            any_lane(columns)
        })
    }

    pub fn cells(&self) -> CellList {
        let row = |y: u32| set_bits(self.row(y as usize)).map(move |x| Cell::live(x as i32, y as i32));
        set_bits(self.used_rows()).flat_map(row).collect()
    }

    pub fn first(&self) -> Option<Cell> {
        set_bits(self.used_rows()).next().map(|y| Cell::live(self.row(y as usize).trailing_zeros() as i32, y as i32))
    }

    pub fn is_empty(&self) -> bool {
        !self.meets(self)
    }

    pub fn meets(&self, other: &Self) -> bool {
        dispatch!(Level::new(), _ => self.0.iter().zip(&other.0).fold(0, |shared, (own, theirs)| shared | own & theirs) != 0)
    }

    pub fn and(&self, other: &Self) -> Self {
        self.combined(other, |own, theirs| own & theirs)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combined(other, |own, theirs| own & !theirs)
    }

    /// The cells that just one of the two has.
    pub fn difference(&self, other: &Self) -> Self {
        self.combined(other, |own, theirs| own ^ theirs)
    }

    #[inline(always)]
    fn combined(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        dispatch!(Level::new(), _ => {
            let mut result = Self::EMPTY;
            for ((result, &own), &theirs) in result.0.iter_mut().zip(&self.0).zip(&other.0) {
                *result = combine(own, theirs);
            }
            result
        })
    }

    pub fn add(&mut self, other: &Self) {
        dispatch!(Level::new(), _ => {
            for (own, theirs) in self.0.iter_mut().zip(&other.0) {
                *own |= theirs;
            }
        });
    }

    /// Whether the two have the same shape, wherever they are.
    pub fn is_shaped_like(&self, other: &Self) -> bool {
        let own = self.used_rows();
        let theirs = other.used_rows();
        if own == 0 || theirs == 0 || own >> own.trailing_zeros() != theirs >> theirs.trailing_zeros() {
            return false;
        }
        let own_left = self.columns().trailing_zeros();
        let their_left = other.columns().trailing_zeros();
        let mut pairs = set_bits(own).zip(set_bits(theirs));
        pairs.all(|(a, b)| self.row(a as usize) >> own_left == other.row(b as usize) >> their_left)
    }

    /// These cells and all that they could affect: those within two cells, with the far corners only if asked.
    pub fn grown(&self, with_corners: bool) -> Self {
        dispatch!(Level::new(), simd => {
            let (mut grown, mut five) = (Self::EMPTY, [WideWord::load(simd, &self.0); 5]);
            five[1] = WideWord::load(simd, &self.0[16 * (WORDS - 2)..]).earlier_lanes();
            five[2] = WideWord::load(simd, &self.0[16 * (WORDS - 1)..]).earlier_lanes();
            five[4] = WideWord::load(simd, &self.0[16..]);
            for n in 0..WORDS {
                let next = WideWord::load(simd, &self.0[16 * ((n + 2) % WORDS)..]);
                five = [five[1], five[2], five[3], five[4], if n + 2 < WORDS { next } else { next.later_lanes() }];
                let (near, far) = (five[1] | five[2] | five[3], five[0] | five[4]);
                spread(spread(if with_corners { near | far } else { near }) | far).store(&mut grown.0[16 * n..]);
            }
            grown
        })
    }

    /// Takes it a generation on, under a rule of two states that is the same in every generation.
    pub fn step(&mut self, kernel: &CpuKernel, scratch: &mut Scratch) {
        self.step_near(kernel, scratch, &Self::EMPTY);
    }

    /// Like [`Self::step`], and says whether the result has any cell of `danger`.
    pub fn step_near(&mut self, kernel: &CpuKernel, scratch: &mut Scratch, danger: &Self) -> StepReport {
        dispatch!(kernel.instructions, simd => match kernel.logic() {
            KernelLogic::Life => self.step_life(simd, danger),
            logic => {
                let mut rows = [WideRows::from_numbers(simd, &self.0)];
                logic.advance(simd, &mut rows, 0..1, scratch);
                rows[0].write_to(&mut self.0);
                StepReport { columns: self.columns(), is_in_danger: self.meets(danger) }
            }
        })
    }

    /// Steps as many lanes at a time as a vector has. If one vector covers all the rows that may have cells next, that
    /// is one round.
    #[inline(always)]
    fn step_life<S: Simd>(&mut self, simd: S, danger: &Self) -> StepReport {
        let first = WideWord::load(simd, &self.0);
        let last = WideWord::load(simd, &self.0[16 * (WORDS - 1)..]);
        let mut above = [0; 16];
        let mut below = [0; 16];
        let mut near = last.earlier_lanes() | first.later_lanes();
        last.earlier_lanes().store(&mut above);
        first.later_lanes().store(&mut below);
        for n in 0..WORDS {
            near = near | WideWord::load(simd, &self.0[16 * n..]);
        }
        let used = (near.0[0] | near.0[1]).simd_ne(0).to_bitmask();
        let lanes = S::u64s::LEN;
        let start = (used.trailing_zeros() as usize).min(8 - lanes);
        let (lane, end) = if used >> (start + lanes) == 0 { (start, start + lanes) } else { (0, 8) };

        let nothing = S::u64s::splat(simd, 0);
        let columns = Vectors([nothing; 2]);
        let endangered = nothing;
        let mut part =
            BitmapLanes { simd, cells: self, above: &above, below: &below, danger, lane, columns, endangered };
        while part.lane < end {
            step_strip::<S, _>(&mut part, 1..WORDS + 1);
            part.lane += lanes;
        }
        let [west, east] = part.columns.0.map(|half| half.as_slice().iter().fold(0, |columns, row| columns | row));
        StepReport {
            columns: u128::from(west) | u128::from(east) << 64,
            is_in_danger: part.endangered.simd_ne(0).any_true(),
        }
    }
}

/// Some lanes of each word of a bitmap. It takes note of what is written to it.
struct BitmapLanes<'a, S: Simd> {
    simd: S,
    cells: &'a mut Bitmap,
    /// The rows above those of the first word, and below those of the last.
    above: &'a [u64; 16],
    below: &'a [u64; 16],
    danger: &'a Bitmap,
    /// The first of the lanes.
    lane: usize,
    columns: Halves<S>,
    endangered: S::u64s,
}

type Halves<S> = Vectors<<S as Simd>::u64s, 2>;

impl<S: Simd> BitmapLanes<'_, S> {
    #[inline(always)]
    fn load(&self, word: &[u64; 16]) -> Halves<S> {
        let lane = self.lane.min(8 - S::u64s::LEN);
        let lanes = S::u64s::LEN;
        Vectors([
            S::u64s::from_slice(self.simd, &word[lane..][..lanes]),
            S::u64s::from_slice(self.simd, &word[8 + lane..][..lanes]),
        ])
    }
}

impl<S: Simd> Strip<Halves<S>> for BitmapLanes<'_, S> {
    #[inline(always)]
    fn get(&self, n: usize) -> Halves<S> {
        self.load(match n {
            0 => self.above,
            1..=WORDS => &self.cells.0.as_chunks().0[n - 1],
            _ => self.below,
        })
    }

    #[inline(always)]
    fn sum(&self, n: usize) -> [Halves<S>; 2] {
        let cells @ Vectors([west, east]) = self.get(n);
        add(Vectors([west + west, east << 1 | west >> 63]), Vectors([west >> 1 | east << 63, east >> 1]), cells)
    }

    #[inline(always)]
    fn set(&mut self, n: usize, word: Halves<S>) {
        let Vectors([west, east]) = word & self.load(&self.danger.0.as_chunks().0[n - 1]);
        self.columns = self.columns | word;
        self.endangered = self.endangered | west | east;
        for half in 0..2 {
            let start = 16 * (n - 1) + 8 * half + self.lane.min(8 - S::u64s::LEN);
            word.0[half].store_slice(&mut self.cells.0[start..][..S::u64s::LEN]);
        }
    }
}

/// Where the western half of a row is. The eastern one is eight numbers on.
#[inline]
fn start_of(y: usize) -> usize {
    y % WORDS * 16 + y / WORDS % 8
}

#[inline(always)]
fn spread<W: Word>(cells: W) -> W {
    cells.west() | cells | cells.east()
}

#[inline(always)]
fn any_lane<S: Simd>(word: WideWord<S>) -> u128 {
    u128::from(super::word::any_lane(word.0[0])) | u128::from(super::word::any_lane(word.0[1])) << 64
}
