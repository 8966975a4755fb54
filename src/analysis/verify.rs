//! Checks the kernel's output against the reference stepper, on a grid of any size.

use anyhow::{Result, ensure};

use crate::life::reference::Board;
use crate::life::{Ending, Grid, Point, Rect, Rule};
use crate::support::Watch;
use crate::world::{Command, World};

const PATCH: u32 = 128;
const RANDOM_PATCHES: usize = 24;

/// Advances by two full passes, and compares patches with what the reference makes of their
/// light cones. Returns the number of cells compared.
pub(crate) fn verify(world: &mut World, watch: Watch) -> Result<u64> {
    let is_wide = world.info().rule.reach()[1] > 1 || !world.details().extent.keeps_period_of(world.info().rule);
    let steps = if is_wide { 1 } else { 2 * world.details().shape.map_or(8, |shape| shape.depth) };
    let grid = world.details().extent;
    let rule = world.info().rule;
    let change = world.history().moment().change;
    let cones = cones(world, grid, steps, watch)?;
    world.apply(Command::Advance(steps.into()), watch)?;
    ensure!(
        world.history().moment().change == change,
        "the cells could not be checked, because the timeline has an edit here"
    );
    compare(world, cones, grid, rule, steps, watch)
}

/// Patches on the seams and at random, each with the margin that can affect it in so many steps.
pub(super) fn cones(world: &mut World, grid: Grid, steps: u32, watch: Watch) -> Result<Vec<(Rect, Board)>> {
    // The reference looks at every neighbour, so a wide neighbourhood gets smaller patches.
    let range = world.info().rule.range();
    let side = (5 * PATCH / range).clamp(1, PATCH);
    let bounds = if grid.can_grow() { world.cells().count(None, watch)?.bounds } else { None };
    let rect = bounds.unwrap_or(grid.rect());
    let anywhere = || rect.corner().offset(fastrand::i64(0..rect.width), fastrand::i64(0..rect.height));
    let on_seams = [rect.corner(), Point::new(rect.x, anywhere().y), Point::new(anywhere().x, rect.y)];
    let middles = on_seams.into_iter().chain(std::iter::repeat_with(anywhere).take(RANDOM_PATCHES));
    let cones = middles.filter_map(|middle| grid.possible_part(Rect::around(middle, side, side).padded(steps * range)));
    cones.map(|cone| Ok((cone, board(world, cone, watch)?))).collect()
}

fn board(world: &mut World, rect: Rect, watch: Watch) -> Result<Board> {
    Ok(Board::filling(rect, &world.cells().pattern(rect, watch)?))
}

pub(super) fn compare(
    world: &mut World,
    cones: Vec<(Rect, Board)>,
    grid: Grid,
    rule: Rule,
    steps: u32,
    watch: Watch,
) -> Result<u64> {
    let rect = grid.rect();
    let now = world.generation();
    // Where a cone is cut out of the grid, the reference is wrong for as many cells as it took steps.
    let sound = |cone: Rect, axis: usize| {
        let ends = cone.along(axis);
        let edges = rect.along(axis);
        let length = ends[1] - ends[0];
        let is_true_edge = |end: usize| match grid.edges.endings()[axis] {
            _ if grid.edges.is_twisted() => cone == rect,
            Ending::Wraps => length == edges[1] - edges[0],
            Ending::Stops => ends[end] == edges[end],
            Ending::Endless => false,
        };
        let margin = |end: usize| if is_true_edge(end) { 0 } else { steps * rule.range() };
        margin(0)..(length as u32).saturating_sub(margin(1))
    };
    let mut compared = 0;
    for (cone, before) in cones {
        let after = board(world, cone, watch)?;
        let edges = if cone == rect { grid.edges } else { grid.edges.plain() };
        let first = now - u64::from(steps);
        let corner = grid.phase_at(cone.corner(), first);
        let expected: Box<dyn Fn(u32, u32) -> u8> = match rule.stepping_from(first).larger().filter(|_| steps == 1) {
            Some(larger) => {
                let phases =
                    [corner, corner.moved(1, 0)].map(|corner| before.stepped_cell_by_cell(larger, edges, corner));
                // Across the seam of an odd side, a triangle has the other phase than its place in the cone suggests.
                Box::new(move |x, y| {
                    let own = grid
                        .phase_at(grid.locate(cone.corner().offset(x, y)).unwrap_or(cone.corner().offset(x, y)), first);
                    phases[usize::from(own.points_up() != corner.moved(x, y).points_up())](x, y)
                })
            }
            None => {
                let stepped = before.advance(rule, edges, corner, steps.into());
                Box::new(move |x, y| stepped.get(x, y))
            }
        };
        for y in sound(cone, 1) {
            for x in sound(cone, 0) {
                let cell = cone.corner().offset(x, y);
                let is_right = after.get(x, y) == expected(x, y);
                ensure!(
                    is_right,
                    "the kernel is wrong: cell {},{} differs from the reference at generation {now}",
                    cell.x,
                    cell.y
                );
                compared += 1;
            }
        }
    }
    Ok(compared)
}
