//! Splits something periodic into the objects that it is made of, as apgsearch does.

use super::cycle::Cycle;
use super::future::future;
use crate::life::{Cell, CellList, Rule};

/// With more islands than this that all affect each other, no division of them is tried.
const MAX_ISLANDS: usize = 10;

/// The cells of each object, in the first phase.
pub(super) fn split(rule: Rule, cycle: &Cycle) -> Vec<CellList> {
    let cells = &cycle.phases[0];
    let islands = if cycle.moves() { cells.islands() } else { cycle.envelope().islands() };
    let islands: Vec<_> = islands
        .iter()
        .map(|island| cells.filtered(|cell| island.holds(cell)))
        .filter(|island| !island.is_empty())
        .collect();
    if islands.len() < 2 {
        return islands;
    }

    let mut parts = islands.clone();
    while let Some(entangled) = entangled(rule, cycle, &parts) {
        let joined = union(entangled.iter().map(|&index| &parts[index]));
        parts = parts.into_iter().filter(|part| !joined.holds(part[0])).chain([joined.clone()]).collect();
    }
    if parts.len() == 1 {
        parts = division(rule, cycle, &islands).unwrap_or(parts);
    }
    if parts.len() == 1 {
        return parts;
    }
    let split_further =
        |part: CellList| Cycle::of(rule, &part, 0, cycle.period()).map_or(vec![part], |cycle| split(rule, &cycle));
    parts.into_iter().flat_map(split_further).collect()
}

fn union<'a>(parts: impl IntoIterator<Item = &'a CellList>) -> CellList {
    parts.into_iter().flat_map(|part| part.iter().copied()).collect()
}

/// Runs the parts apart. If they do not add up to the whole in every generation, it names two or more that
/// affect each other.
fn entangled(rule: Rule, cycle: &Cycle, parts: &[CellList]) -> Option<Vec<usize>> {
    let near = |parts: &[CellList], cell: Cell, reach: u32| -> Vec<usize> {
        (0..parts.len()).filter(|&index| parts[index].iter().any(|other| other.distance(cell) <= reach)).collect()
    };
    let mut apart = parts.to_vec();
    let mut futures = Vec::from_iter(parts.iter().map(|part| future(part, rule, 0)));
    for steps in 1..=cycle.period() {
        let next: Vec<_> = futures.iter_mut().filter_map(Iterator::next).collect();
        let mut all = next.iter().flat_map(|part| part.iter().copied()).collect::<Vec<_>>();
        let whole = cycle.after(steps);
        all.sort_unstable();
        if all[..] != whole[..] {
            let same = all.iter().zip(whole.iter()).take_while(|(a, b)| a == b).count();
            let wrong = *all.get(same).into_iter().chain(whole.get(same)).min()?;
            return Some(near(&apart, wrong, 1));
        }
        apart = next;
    }
    // A ship's spark dies by itself, and the ship makes a new one.
    parts.iter().zip(&apart).enumerate().find_map(|(index, (part, after))| {
        let stray =
            after.iter().map(|cell| cell.shifted(cycle.shift.map(|along| -along))).find(|&cell| !part.holds(cell))?;
        Some([near(parts, stray, 0), vec![index]].concat())
    })
}

/// Some way to share the islands out among groups that run apart.
fn division(rule: Rule, cycle: &Cycle, islands: &[CellList]) -> Option<Vec<CellList>> {
    let all = (islands.len() <= MAX_ISLANDS).then(|| (1u32 << islands.len()) - 1)?;
    let cells_of = |group: u32| {
        union(islands.iter().enumerate().filter(|(index, _)| (group >> index) & 1 == 1).map(|(_, island)| island))
    };
    let runs_alone = |group: &u32| {
        let start = cells_of(*group);
        let mut phases = (1..=cycle.period()).zip(future(&start, rule, 0));
        let end = phases
            .try_fold(CellList::default(), |_, (steps, next)| cycle.after(steps).holds_all(&next).then_some(next));
        end == Some(start.shifted(cycle.shift))
    };
    let mut groups: Vec<u32> = (1..all).filter(runs_alone).collect();
    groups.sort_by_key(|group| group.count_ones());

    // Depth first, always adding a group that has the first island left.
    let mut unfinished = vec![Vec::new()];
    while let Some(chosen) = unfinished.pop() {
        let left = all - chosen.iter().sum::<u32>();
        if left == 0 {
            let parts: Vec<_> = chosen.into_iter().map(cells_of).collect();
            if entangled(rule, cycle, &parts).is_none() {
                return Some(parts);
            }
            continue;
        }
        let fitting =
            groups.iter().rev().filter(|&group| group & !left == 0 && group.trailing_zeros() == left.trailing_zeros());
        unfinished.extend(fitting.map(|&group| [&chosen[..], &[group]].concat()));
    }
    None
}
