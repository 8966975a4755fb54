//! What becomes of some cells that are alone on an endless plane.

use crate::engine::SmallWorld;
use crate::life::{CellList, Generation, Rule};

/// The cells at each generation after `generation`, without end. Under History and Super it keeps only what decides
/// which cells live, so that a trail hides no period.
pub(super) fn future(cells: &CellList, rule: Rule, generation: Generation) -> impl Iterator<Item = CellList> + use<> {
    let mut world = SmallWorld::alone(cells, rule, generation);
    std::iter::repeat_with(move || {
        let next = world.advance(1).cells();
        if !rule.has_marks() {
            return next;
        }
        let next = next.without_marks(rule);
        world = SmallWorld::alone(&next, rule, world.generation());
        next
    })
}
