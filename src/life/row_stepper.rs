//! Steps 128 cells of a row at once on the host. Bit x is the cell in column x.

use super::rule::{Counts, Transitions};

#[derive(Clone)]
pub(crate) enum RowStepper {
    Life,
    /// For a rule that only counts: each sum of a 3x3 square at which a cell can live, and whether a dead
    /// one does and a live one.
    Sums(Vec<(u32, bool, bool)>),
    Table(Transitions),
}

impl RowStepper {
    /// The transitions have no B0.
    pub fn new(transitions: Transitions) -> Self {
        match transitions.counts() {
            Some(Counts::LIFE) => Self::Life,
            Some(counts) => {
                let sums = (1..=9).map(|sum| (sum, counts.lives(false, sum), counts.lives(true, sum - 1)));
                Self::Sums(sums.filter(|&(_, dead, live)| dead || live).collect())
            }
            None => Self::Table(transitions),
        }
    }

    /// What lives next in the middle one of three rows.
    #[inline]
    pub fn step(&self, rows: [u128; 3]) -> u128 {
        match self {
            Self::Life => {
                let [ones, twos, fours, _] = sums(rows);
                ones & twos & !fours | rows[1] & !ones & !twos & fours
            }
            Self::Sums(living) => {
                let (bits, mask) = (sums(rows), |is_set: bool| u128::from(is_set).wrapping_neg());
                living.iter().fold(0, |lives, &(sum, dead, live)| {
                    let has_sum = (0..4).fold(u128::MAX, |all, bit| all & (bits[bit] ^ mask((sum >> bit) & 1 == 0)));
                    lives | has_sum & (rows[1] & mask(live) | !rows[1] & mask(dead))
                })
            }
            Self::Table(transitions) => {
                let any = rows[0] | rows[1] | rows[2];
                // A square has its western cell highest, and a row has it lowest.
                let three = |row: u128, x: u32| {
                    usize::from(((if x == 0 { row << 1 } else { row >> (x - 1) }) as u8).reverse_bits() >> 5)
                };
                let lives = |x: &u32| transitions.get(rows.iter().fold(0, |square, &row| square << 3 | three(row, *x)));
                columns_of(any | any << 1 | any >> 1).filter(lives).map(|x| 1 << x).sum()
            }
        }
    }
}

/// The four bits of the sum of each cell's 3x3 square.
#[inline]
fn sums(rows: [u128; 3]) -> [u128; 4] {
    let add = |[a, b, c]: [u128; 3]| (a ^ b ^ c, a & b | c & (a ^ b));
    let (column_ones, column_twos) = add(rows);
    let (ones, carry) = add([column_ones << 1, column_ones, column_ones >> 1]);
    let (twos, fours) = add([column_twos << 1, column_twos, column_twos >> 1]);
    [ones, twos ^ carry, fours ^ (twos & carry), fours & twos & carry]
}

/// The columns that have a cell.
pub(crate) fn columns_of(row: u128) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(row), |row| Some(row & row.wrapping_sub(1)))
        .take_while(|&row| row != 0)
        .map(u128::trailing_zeros)
}
