//! Draws lines, applies changes, and carries cells to and from the clipboard.

use anyhow::{Result, ensure};

use super::event::Event;
use super::probe::state_at;
use crate::engine::WorldInfo;
use crate::formats::{Document, clipboard_text};
use crate::life::{Conversion, Grid, Point, Rect, Rule, Stroke};
use crate::support::{UNWATCHED, Watch, counted};
use crate::world::{Change, ChangeId, Command, World, selection};

/// Some strokes of one drag. Each part says all about its ink, so none depends on another being drawn.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    /// Tells one drag from the next.
    pub drag: u64,
    pub ink: Ink,
    /// The state that it draws.
    pub state: u8,
    pub strokes: Vec<Stroke>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ink {
    Draw,
    Erase,
    /// Erases if this cell, where the drag began, had the state that is drawn, and draws if not.
    Toggle(Point),
}

/// Draws lines. It remembers the last drag, so that the rest of that drag gets the same ink and is undone with it.
#[derive(Default)]
pub(super) struct LineDrawer {
    drag: Option<u64>,
    erases: bool,
}

impl LineDrawer {
    pub fn draw(&mut self, world: &mut World, line: &Line) -> Result<()> {
        let continues = self.drag == Some(line.drag);
        let erases = match line.ink {
            Ink::Toggle(_) if continues => self.erases,
            Ink::Toggle(cell) => state_at(world, cell)? == line.state,
            ink => ink == Ink::Erase,
        };
        world.paint(&line.strokes, if erases { 0 } else { line.state }, continues)?;
        *self = Self { drag: Some(line.drag), erases };
        Ok(())
    }
}

/// Seeds soups while a control is dragged. It remembers the last, so that all those of one drag are undone together.
#[derive(Default)]
pub(super) struct Seeder(Option<(u64, ChangeId)>);

impl Seeder {
    pub fn seed(&mut self, world: &mut World, soup: Change, drag: u64, watch: Watch) -> Result<()> {
        if self.0 == Some((drag, world.history().timeline().tip)) {
            world.replace_soup(soup, watch)?;
        } else {
            world.apply(soup.into(), watch)?;
        }
        self.0 = Some((drag, world.history().timeline().tip));
        Ok(())
    }
}

/// Applies a change, and says if a smaller grid has dropped cells.
pub(super) fn apply_change(world: &mut World, change: Change, events: &mut Vec<Event>, watch: Watch) -> Result<()> {
    let mut dropped = 0;
    if let Change::SetRule(rule) = change
        && let Conversion::Below(states) = Conversion::between(world.info().rule, rule)
        && states < world.info().rule.states()
    {
        events.push(Event::Note(format!(
            "The rule has only {states} states, so any cells in the others are gone. Undo brings them back."
        )));
    }
    if let Change::SetGrid(grid) = change
        && !grid.rect().contains(world.details().area)
    {
        let kept = grid.rect().intersection(world.details().area);
        dropped = world.cells().count(None, watch)?.population - world.cells().count(kept, watch)?.population;
    }
    match change {
        Change::SetGrid(grid) => set_grid(world, grid, watch)?,
        _ => world.apply(change.into(), watch)?,
    }
    if dropped > 0 {
        events.push(Event::Note(format!(
            "{} lay outside the new grid. Undo brings them back.",
            counted(dropped, "cell")
        )));
    }
    Ok(())
}

/// Changes the grid. Blocks and triangles are counted from a grid's corner, so if that moves by an odd number of cells,
/// the pattern moves by one too.
fn set_grid(world: &mut World, grid: Grid, watch: Watch) -> Result<()> {
    let WorldInfo { grid: old, rule, generation } = world.info();
    let origin = Point::default();
    grid.check_rule(rule)?;
    let [x, y] = rule.realignment(grid.phase_at(origin, generation), old.phase_at(origin, generation));
    let bounds = if [x, y] == [0; 2] { None } else { world.cells().count(None, watch)?.bounds };
    let Some(kept) = bounds.and_then(|bounds| bounds.intersection(grid.rect())) else {
        return world.apply(Change::SetGrid(grid).into(), watch);
    };
    // Either way will do, so they go the way that has room.
    let inward =
        |by: i64, axis: usize| if kept.along(axis)[0] > grid.room().along(axis)[0] { -by.abs() } else { by.abs() };
    let moved = kept.shifted(Point::new(inward(x, 0), inward(y, 1)));
    ensure!(
        grid.possible_part(moved) == Some(moved),
        "under the rule {rule} the cells must move by one on the {grid}, and it has no room for that"
    );
    let paste =
        Change::Paste { pattern: selection(world.cells(), kept, watch)?, at: moved.corner(), cleared: vec![kept] };
    world.apply(Command::BeginGroup, UNWATCHED)?;
    let changed =
        [Change::SetGrid(grid), paste].into_iter().try_for_each(|change| world.apply(change.into(), UNWATCHED));
    world.apply(Command::EndGroup, UNWATCHED).and(changed)
}

pub(super) fn copy_cells(world: &mut World, rect: Rect, watch: Watch) -> Result<Event> {
    let WorldInfo { grid, rule, generation } = world.info();
    let frame = grid.with_even_corner(rect, rule);
    let cells = selection(world.cells(), rect, watch)?.indented([rect.x - frame.x, rect.y - frame.y])?;
    Ok(Event::Copied(clipboard_text(&cells, frame, rule, generation)?))
}

/// Hands a pattern to the user, to be placed in a world that runs `rule`.
pub(super) fn float(mut document: Document, rule: Rule, events: &mut Vec<Event>) -> Result<()> {
    document.convert_for(rule)?;
    ensure!(document.pattern.population() > 0, "the pattern on the clipboard has no cells");
    rule.check_state(document.pattern.highest_state())?;
    if document.rule.unmarked() != rule.unmarked() {
        events.push(Event::Note(format!(
            "That pattern is meant for the rule {}, and this world runs {rule}.",
            document.rule
        )));
    }
    let (cells, corner) = document.trimmed(rule)?;
    events.extend(document.remarks.notes.into_iter().map(Event::Note));
    events.push(Event::Floating(cells, corner));
    Ok(())
}
