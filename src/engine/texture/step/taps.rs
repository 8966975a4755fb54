//! Counts a wide neighbourhood with a few look-ups. If the cells are summed along some directions, then a count is
//! the sums weighted by the neighbourhood's differences along the same directions. Those are 0 but at the corners
//! of a square or a diamond, however large it is.

use crate::life::Larger;

/// As steps in x and y.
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
    /// They count the cell itself with the weight that the neighbourhood has there.
    pub taps: Vec<Tap>,
}

impl Taps {
    /// The cheapest way.
    pub fn of(rule: &Larger) -> Self {
        let reach = i32::from(rule.range) + DIRECTIONS.len() as i32;
        let side = 2 * reach + 1;
        let offset = |at: usize| [at as i32 % side - reach, at as i32 / side - reach];
        let weight = |at: usize| rule.neighbourhood.weight(rule.range, offset(at)[0], offset(at)[1]) as i32;
        let weights: Vec<i32> = (0..(side * side) as usize).map(weight).collect();
        let differences = |directions: &[Direction]| {
            let mut weights = weights.clone();
            for [x, y] in directions {
                // The rim is empty, so a step may run from the end of a row into the next.
                let (step, before) = ((y * side + x) as isize, weights.clone());
                let start = step.min(0).unsigned_abs();
                weights[start..]
                    .iter_mut()
                    .zip(&before[start.wrapping_add_signed(step)..])
                    .for_each(|(weight, next)| *weight -= next);
            }
            weights
        };
        let subsets = (0..1 << DIRECTIONS.len()).map(|chosen: usize| {
            (0..DIRECTIONS.len()).filter(|at| (chosen >> at) & 1 == 1).map(|at| DIRECTIONS[at]).collect()
        });
        let cost = |directions: &Vec<Direction>| {
            differences(directions).iter().filter(|&&weight| weight != 0).count() + SUM_COST * directions.len()
        };
        let directions = subsets.chain([TWICE_EACH_AXIS.to_vec()]).min_by_key(cost).expect("there are subsets");
        let taps = differences(&directions).into_iter().enumerate().filter(|&(_, weight)| weight != 0);
        Self { taps: taps.map(|(at, weight)| Tap { offset: offset(at), weight }).collect(), directions }
    }

    /// For one number, in loads and stores.
    pub fn cost(&self) -> usize {
        self.taps.len() + SUM_COST * self.directions.len() + 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::life::Neighbourhood;
    use crate::life::testing::random_larger;

    #[test]
    fn a_square_or_a_diamond_costs_the_same_at_any_range() {
        for neighbourhood in
            [Neighbourhood::Square, Neighbourhood::Diamond, Neighbourhood::Hexagon, Neighbourhood::Gaussian]
        {
            let [near, far] =
                [20, 200].map(|range| Taps::of(random_larger(range, neighbourhood, 1).larger().unwrap()).cost());
            assert!(near == far && far < 30, "{neighbourhood:?}: {near}, {far}");
        }
    }
}
