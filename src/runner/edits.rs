//! The requests that change cells, or carry them to and from the clipboard.

use anyhow::{Context, Result, ensure};

use super::event::Event;
use super::request::{Ink, Line};
use crate::formats::{Document, Overrides, clipboard_text};
use crate::life::{Rect, Rule};
use crate::support::{UNWATCHED, Watch, counted, interruptibly};
use crate::world::{Change, World, selection};

/// Remembers the drag that it drew last, so that the rest of it gets the same ink and is undone with it.
#[derive(Default)]
pub(super) struct Brush {
    drag: Option<u64>,
    erases: bool,
}

impl Brush {
    pub fn draw(&mut self, world: &mut World, line: &Line) -> Result<()> {
        let continues = self.drag == Some(line.drag);
        let erases = match line.ink {
            Ink::Toggle(_) if continues => self.erases,
            Ink::Toggle(cell) => world.cells().pattern(Rect::new(cell, 1, 1), UNWATCHED)?.highest_state() == 1,
            ink => ink == Ink::Erase,
        };
        world.paint(&line.strokes, erases, continues)?;
        *self = Self { drag: Some(line.drag), erases };
        Ok(())
    }
}

/// Applies a change, and says if a smaller grid has dropped cells.
pub(super) fn apply_change(world: &mut World, change: Change, events: &mut Vec<Event>, watch: Watch) -> Result<()> {
    let mut dropped = 0;
    if let Change::SetGrid(grid) = change
        && !grid.rect().contains(world.details().area)
    {
        let kept = grid.rect().intersection(world.details().area);
        dropped = world.cells().count(None, watch)?.population - world.cells().count(kept, watch)?.population;
    }
    world.apply(change.into(), watch)?;
    if dropped > 0 {
        events.push(Event::Note(format!(
            "{} lay outside the new grid. Undo brings them back.",
            counted(dropped, "cell")
        )));
    }
    Ok(())
}

pub(super) fn copy_cells(world: &mut World, rect: Rect, watch: Watch) -> Result<Event> {
    let pattern = selection(world.cells(), rect, watch)?;
    Ok(Event::Copied(clipboard_text(&pattern, rect, world.position().rule)?))
}

pub(super) fn read_clipboard(text: String, watch: Watch) -> Result<Document> {
    interruptibly(watch, move || crate::formats::read(text.as_bytes()))?
        .context("cannot read the clipboard as a pattern")
}

/// Hands a pattern to the user, to be placed in a world that runs `rule`.
pub(super) fn float(document: Document, rule: Rule, events: &mut Vec<Event>) -> Result<()> {
    ensure!(document.pattern.population() > 0, "the pattern on the clipboard has no cells");
    rule.check_state(document.pattern.highest_state())?;
    if document.rule != rule {
        events.push(Event::Note(format!(
            "That pattern is meant for the rule {}, and this world runs {rule}.",
            document.rule
        )));
    }
    events.extend(document.remarks.notes.into_iter().map(Event::Note));
    events.push(Event::Floating(document.pattern.trimmed()?));
    Ok(())
}

pub(super) fn load_document(
    world: &mut World,
    document: Document,
    events: &mut Vec<Event>,
    watch: Watch,
) -> Result<()> {
    let (start, notes) = document.place(Overrides::AS_IN_GOLLY)?;
    let bounds = start.bounds();
    world.apply(Change::Load(start).into(), watch)?;
    events.extend(notes.into_iter().map(Event::Note));
    events.push(Event::Loaded(bounds));
    Ok(())
}
