//! Checks the kernel's output against the reference stepper, on a grid of any size.

use anyhow::{Result, ensure};

use crate::life::reference::Board;
use crate::life::{Edges, Grid, Point, Rect, Rule};
use crate::support::Watch;
use crate::world::{Command, World};

const PATCH: u32 = 128;
const RANDOM_PATCHES: usize = 24;

/// Advances by two full passes, and compares patches with what the reference makes of their
/// light cones. Returns the number of cells compared.
pub(crate) fn verify(world: &mut World, watch: Watch) -> Result<u64> {
    let steps = 2 * world.details().shape.map_or(8, |shape| shape.depth);
    let (grid, rule, change) = (world.details().extent, world.position().rule, world.history().moment().change);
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
    let bounds = if grid.is_open() { world.cells().count(None, watch)?.bounds } else { None };
    let rect = bounds.unwrap_or(grid.rect());
    let anywhere = || rect.corner().offset(fastrand::i64(0..rect.width), fastrand::i64(0..rect.height));
    let on_seams = [rect.corner(), Point::new(rect.x, anywhere().y), Point::new(anywhere().x, rect.y)];
    let middles = on_seams.into_iter().chain(std::iter::repeat_with(anywhere).take(RANDOM_PATCHES));
    let cones = middles.filter_map(|middle| grid.possible_part(Rect::around(middle, PATCH, PATCH).padded(steps)));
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
    let (rect, now) = (grid.rect(), world.generation());
    // Where a cone is cut out of the grid, the reference is wrong for as many cells as it took steps.
    let sound = |start: i64, length: i64, grid_start: i64, side: i64| {
        let is_true_edge = |at: i64, edge: i64| match grid.edges {
            Edges::Wrap => length == side,
            Edges::Dead => at == edge,
            Edges::Open => false,
        };
        let margin = |offset: i64, edge: i64| {
            if is_true_edge(start + offset, grid_start + edge) { 0 } else { steps }
        };
        margin(0, 0)..(length as u32).saturating_sub(margin(length, side))
    };
    let mut compared = 0;
    for (cone, before) in cones {
        let after = board(world, cone, watch)?;
        let expected = before.advance(rule, grid.wraps(), now - u64::from(steps), steps.into());
        for y in sound(cone.y, cone.height, rect.y, rect.height) {
            for x in sound(cone.x, cone.width, rect.x, rect.width) {
                let cell = cone.corner().offset(x, y);
                let is_right = after.get(x, y) == expected.get(x, y);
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
