//! Takes a pattern back by a generation, which can be done where its parts repeat.

use crate::engine::SmallWorld;
use crate::life::{CellList, Rect, Rule};

/// The most cells that are stepped for each way of dividing a pattern. It takes a few hundredths of a second.
const MAX_WORK: usize = 400_000;
const LONGEST_PERIOD: usize = 4096;
/// Parts that do not repeat together are tried apart: first those that lie far from each other, and then nearer ones.
const GAPS: [i64; 3] = [12, 4, 1];

/// The phase before this one of still lifes, oscillators, ships and guns, or of several that do not touch.
/// A gun that cannot have come from a phase with fewer ships gains one.
pub(crate) fn previous_phase(cells: &CellList, rule: Rule) -> Option<CellList> {
    let apart = |gap: i64| {
        let parts = parts(cells, gap);
        let work = MAX_WORK / parts.len().max(1);
        let earlier: Vec<CellList> = parts.iter().map(|part| of_one(part, rule, work)).collect::<Option<_>>()?;
        let together = |parts: &[CellList]| CellList::from_iter(parts.iter().flat_map(|part| part.iter().copied()));
        let stepped_apart = Vec::from_iter(earlier.iter().map(|part| next(part, rule)));
        Some(together(&earlier)).filter(|whole| next(whole, rule) == together(&stepped_apart))
    };
    let is_small = cells.len() * SmallWorld::effort_of_a_cell(rule) <= MAX_WORK / 20;
    if !is_small {
        return None;
    }
    of_one(cells, rule, MAX_WORK).or_else(|| GAPS.into_iter().find_map(apart))
}

fn next(cells: &CellList, rule: Rule) -> CellList {
    SmallWorld::alone(cells, rule, 0).advance(1).cells()
}

/// Runs it until it is back, and takes the generation before.
fn of_one(cells: &CellList, rule: Rule, mut work: usize) -> Option<CellList> {
    let mut before = cells.clone();
    for _ in 0..LONGEST_PERIOD {
        work = work.checked_sub(before.len() * SmallWorld::effort_of_a_cell(rule))?;
        let after = next(&before, rule);
        if let Some([x, y]) = after.shift_since(cells) {
            return Some(before.shifted([-x, -y]));
        }
        let gained = after.filtered(|cell| !cells.holds(cell));
        let is_near = |list: &CellList, cell| list.iter().any(|other| other.distance(cell) <= 1);
        if after.holds_all(cells) && !gained.iter().any(|&cell| is_near(cells, cell)) {
            let without_its_ship = before.filtered(|cell| !is_near(&gained, cell));
            return Some(if next(&without_its_ship, rule) == *cells { without_its_ship } else { before });
        }
        before = Some(after).filter(|after| !after.is_empty())?;
    }
    None
}

/// Groups of cells whose bounds have more than `gap` empty cells between them.
fn parts(cells: &CellList, gap: i64) -> Vec<CellList> {
    let mut boxes: Vec<Rect> = Vec::new();
    for mut rect in cells.iter().map(|cell| Rect::new(cell.point(), 1, 1)) {
        while let Some(near) = boxes.iter().position(|other| other.padded(gap + 1).intersection(rect).is_some()) {
            rect = rect.union(boxes.swap_remove(near));
        }
        boxes.push(rect);
    }
    boxes.into_iter().map(|rect| cells.filtered(|cell| rect.holds(cell.point()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::library::pattern;
    use crate::life::Orientation;

    fn named(name: &str) -> CellList {
        CellList::of(pattern(name))
    }

    #[test]
    fn ships_and_oscillators_go_back_together_and_chaos_does_not() {
        let parts = [
            named("Glider"),
            named("Glider").oriented(Orientation::all().last().unwrap()).shifted([-9, 40]),
            named("Pulsar").shifted([60, 0]),
            named("Loafer").shifted([30, 90]),
        ];
        let fleet = CellList::from_iter(parts.iter().flat_map(|part| part.iter().copied()));
        let earlier = (0..9).fold(fleet.clone(), |cells, _| previous_phase(&cells, Rule::life()).unwrap());
        assert_eq!((0..9).fold(earlier, |cells, _| next(&cells, Rule::life())), fleet);
        assert_eq!(previous_phase(&named("R-pentomino"), Rule::life()), None);
    }

    #[test]
    fn a_gun_goes_back_through_its_whole_period_and_gathers_no_stream() {
        let gun = named("Gosper glider gun");
        let mut cells = gun.clone();
        for _ in 0..60 {
            let earlier = previous_phase(&cells, Rule::life()).unwrap();
            assert!(next(&earlier, Rule::life()).holds_all(&cells));
            cells = earlier;
        }
        assert_eq!(cells, gun);
    }
}
