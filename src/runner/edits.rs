//! The requests that change cells, or carry them to and from the clipboard.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::event::Event;
use super::probe::state_at;
use super::request::{Ink, Line};
use crate::formats::RuleFinder;
use crate::formats::read_with;
use crate::formats::{Document, Overrides, clipboard_text};
use crate::life::Conversion;
use crate::life::{Rect, Rule};
use crate::support::{Watch, counted, interruptibly};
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
            Ink::Toggle(cell) => state_at(world, cell)? == line.state,
            ink => ink == Ink::Erase,
        };
        world.paint(&line.strokes, if erases { 0 } else { line.state }, continues)?;
        *self = Self { drag: Some(line.drag), erases };
        Ok(())
    }
}

/// Applies a change, and says if a smaller grid has dropped cells.
pub(super) fn apply_change(world: &mut World, change: Change, events: &mut Vec<Event>, watch: Watch) -> Result<()> {
    let mut dropped = 0;
    if let Change::SetRule(rule) = change
        && let Conversion::Below(states) = Conversion::between(world.position().rule, rule)
        && states < world.position().rule.states()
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

pub(super) fn read_clipboard(text: String, rules: RuleFinder, watch: Watch) -> Result<Document> {
    interruptibly(watch, move || read_with(text.as_bytes(), &rules))?.context("cannot read the clipboard as a pattern")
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

pub(super) fn copied_file(text: &str) -> Option<PathBuf> {
    let text = Some(text.trim()).filter(|text| text.len() < 4096)?;
    let path = match text.strip_prefix("file://") {
        Some(encoded) => PathBuf::from(&*percent_encoding::percent_decode_str(encoded).decode_utf8().ok()?),
        None => PathBuf::from(text),
    };
    (path.is_absolute() && path.is_file()).then_some(path)
}
