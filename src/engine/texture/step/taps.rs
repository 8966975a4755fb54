//! Counts a wide neighbourhood with a few look-ups. If the cells are summed along some directions, then a count is
//! the sums weighted by the neighbourhood's differences along the same directions. Those are 0 but at the corners
//! of a square or a diamond, however large it is.

use crate::life::{Tiling, Weights};

/// A direction, as steps in x and y.
type Direction = [i32; 2];

const DIRECTIONS: [Direction; 4] = [[1, 0], [0, 1], [1, 1], [1, -1]];
/// A Gaussian neighbourhood is a triangle along each axis, which takes two differences.
const TWICE_EACH_AXIS: [Direction; 4] = [[1, 0], [1, 0], [0, 1], [0, 1]];
/// A sum along one direction takes about as long as so many taps.
const SUM_COST: usize = 3;

/// How far from a cell a sum is read, and what it is multiplied by.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tap {
    pub offset: [i32; 2],
    pub weight: i32,
}

pub(crate) struct Taps {
    pub directions: Vec<Direction>,
    /// The taps, which count the cell itself with the weight that the matrix has there. On triangles there is a second
    /// list, of the same length, for those that point up.
    pub lists: Vec<Vec<Tap>>,
}

impl Taps {
    /// The taps for the cheapest set of directions.
    pub fn of(weights: Weights) -> Self {
        let reach = weights.reach()[0] as i32 + DIRECTIONS.len() as i32;
        let side = 2 * reach + 1;
        let offset = |at: usize| [at as i32 % side - reach, at as i32 / side - reach];
        let matrix = |sign: &i32| -> Vec<i32> {
            (0..(side * side) as usize).map(offset).map(|[x, y]| weights.at(x, sign * y)).collect()
        };
        let signs: &[i32] = if weights.neighbourhood().tiling() == Tiling::Triangles { &[1, -1] } else { &[1] };
        let matrices = Vec::from_iter(signs.iter().map(matrix));
        let differences = |matrix: &Vec<i32>, directions: &[Direction]| {
            let mut weights = matrix.clone();
            for [x, y] in directions {
                // The rim is empty, so a step may run from the end of a row into the next.
                let step = (y * side + x) as isize;
                let before = weights.clone();
                let start = step.min(0).unsigned_abs();
                for (weight, next) in weights[start..].iter_mut().zip(&before[start.wrapping_add_signed(step)..]) {
                    *weight -= next;
                }
            }
            weights
        };
        let subsets = (0..1 << DIRECTIONS.len()).map(|chosen: usize| {
            (0..DIRECTIONS.len()).filter(|at| (chosen >> at) & 1 == 1).map(|at| DIRECTIONS[at]).collect()
        });
        let along = |directions: Vec<Direction>| {
            let taps = |matrix: &Vec<i32>| {
                let taps = differences(matrix, &directions).into_iter().enumerate().filter(|&(_, weight)| weight != 0);
                Vec::from_iter(taps.map(|(at, weight)| Tap { offset: offset(at), weight }))
            };
            let mut lists = Vec::from_iter(matrices.iter().map(taps));
            let longest = lists.iter().map(Vec::len).fold(1, usize::max);
            for list in &mut lists {
                list.resize(longest, Tap::default());
            }
            Self { directions, lists }
        };
        subsets.chain([TWICE_EACH_AXIS.to_vec()]).map(along).min_by_key(Self::cost).expect("there are subsets")
    }

    /// The number of taps in each list.
    pub fn len(&self) -> usize {
        self.lists[0].len()
    }

    /// The loads and stores that one count takes.
    pub fn cost(&self) -> usize {
        self.len() + SUM_COST * self.directions.len() + 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::life::Neighbourhood;

    #[test]
    fn a_square_or_a_diamond_costs_the_same_at_any_range() {
        for neighbourhood in [
            Neighbourhood::Square,
            Neighbourhood::Diamond,
            Neighbourhood::Hexagon,
            Neighbourhood::Gaussian,
            Neighbourhood::Triangular,
        ] {
            let [near, far] = [20, 200].map(|range| Taps::of(Weights::new(neighbourhood, range).unwrap()).cost());
            assert!(near == far && far < 30, "{neighbourhood:?}: {near}, {far}");
        }
    }
}
