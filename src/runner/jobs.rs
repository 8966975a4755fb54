//! What each request does to the world.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::worker::Worker;
use super::{Event, Ink, Request};
use crate::analysis::verify;
use crate::export::{pattern_output, save_csv, save_pattern};
use crate::formats::{self, Document, Overrides, library};
use crate::journal::{Opened, Opening, Store};
use crate::life::{Point, Rect, Stroke};
use crate::support::{FileFormat, Output, Watch, grouped};
use crate::view::Camera;
use crate::world::{Change, Command, selection};

/// An active spot this near the middle of the view is the one that is being looked at.
const NEARBY: u64 = 150;

impl Worker {
    pub(super) fn handle(&mut self, request: Request, watch: Watch) -> Result<()> {
        let world = &mut self.session.world;
        match request {
            Request::PlayOrPause => self.set_running(!self.is_running()),
            Request::Configure(options) => self.configure(options)?,
            Request::LookingAt(camera) => self.camera = Some(camera),
            Request::Apply(Command::Change(change)) => self.change(change, watch)?,
            Request::Apply(command) => {
                self.set_running(false);
                self.session.world.apply(command, watch)?;
            }
            Request::StepBack => {
                let previous = world.generation().saturating_sub(1).max(world.history().start());
                self.handle(Request::Apply(Command::Seek(previous)), watch)?;
            }
            Request::Paint(stroke, ink) => self.paint(stroke, ink, watch)?,
            Request::Copy(rect) => self.copy(rect, watch)?,
            Request::Cut(rect) => {
                self.copy(rect, watch)?;
                self.change(Change::clear(rect), watch)?;
            }
            Request::Float(text) => self.float(from_clipboard(&text)?)?,
            Request::OpenFile(path) => {
                self.load(formats::open(&path)?, watch)?;
                self.tell(Event::UsedFile(path));
            }
            Request::OpenText(text) => self.load(from_clipboard(&text)?, watch)?,
            Request::OpenLibraryPattern(index) => self.load(library::ENTRIES[index].document.clone(), watch)?,
            Request::Resume(path) => self.resume(&path, watch)?,
            Request::Save(path, within) => {
                let loss = save_pattern(&mut self.session.world, &pattern_output(&path)?, within, watch)?;
                self.tell(Event::Note(format!("Saved {}. {}", path.display(), loss.unwrap_or_default())));
                self.tell(Event::UsedFile(path));
            }
            Request::SavePopulations(path) => {
                save_csv(&Output::new(&path, FileFormat::Csv)?, self.populations.rows(), watch)?;
                self.tell(Event::Note(format!("Saved {}.", path.display())));
            }
            Request::Export(export, scene) => {
                world.excursion(watch, |excursion| {
                    export.run(&export.outputs(None)?, &self.gpu, excursion, scene, watch)
                })?;
                self.tell(Event::Note(format!("Saved {}.", export.description())));
            }
            Request::NextHotSpot(here) => self.next_hot_spot(here, watch)?,
            Request::Follow(None) => self.followed = None,
            Request::Follow(Some(rect)) => {
                let bounds = world.cells().count(Some(rect), watch)?.bounds;
                self.followed = Some(
                    bounds
                        .context("there is nothing to follow; select a ship, or bring it to the middle of the view")?,
                );
            }
            Request::Verify => {
                let cells = verify(world, watch)?;
                self.tell(Event::Verified(cells));
            }
        }
        Ok(())
    }

    fn change(&mut self, change: Change, watch: Watch) -> Result<()> {
        let world = &mut self.session.world;
        let may_drop_cells =
            matches!(change, Change::SetGrid(grid) if !grid.rect().contains(world.details().extent.rect()));
        let before = may_drop_cells.then(|| world.cells().count(None, watch)).transpose()?;
        world.apply(change.into(), watch)?;
        if let Some(before) = before {
            let dropped = before.population - world.cells().count(None, watch)?.population;
            if dropped > 0 {
                self.tell(Event::Note(format!(
                    "{} cells lay outside the new grid. Undo brings them back.",
                    grouped(dropped)
                )));
            }
        }
        Ok(())
    }

    fn paint(&mut self, stroke: Stroke, ink: Option<Ink>, watch: Watch) -> Result<()> {
        self.erases = match ink {
            None => self.erases,
            Some(Ink::Toggle) => {
                self.session.world.cells().pattern(Rect::new(stroke.from, 1, 1), watch)?.highest_state() == 1
            }
            Some(ink) => ink == Ink::Erase,
        };
        self.session.world.paint(&[stroke], self.erases, ink.is_none())
    }

    fn copy(&mut self, rect: Rect, watch: Watch) -> Result<()> {
        let pattern = selection(self.session.world.cells(), rect, watch)?;
        self.tell(Event::Copied(formats::rle_text(&pattern, rect, self.session.world.position().rule)?));
        Ok(())
    }

    fn float(&self, document: Document) -> Result<()> {
        let rule = self.session.world.position().rule;
        ensure!(document.pattern.population() > 0, "the pattern on the clipboard has no cells");
        rule.check_states(&document.pattern)?;
        if document.rule != rule {
            self.tell(Event::Note(format!(
                "That pattern is meant for the rule {}, and this world runs {rule}.",
                document.rule
            )));
        }
        document.remarks.notes.into_iter().for_each(|note| self.tell(Event::Note(note)));
        self.tell(Event::Floating(Arc::new(document.pattern.trimmed())));
        Ok(())
    }

    fn load(&mut self, document: Document, watch: Watch) -> Result<()> {
        let (start, notes) = document.place(Overrides::default())?;
        let bounds = start.bounds();
        self.change(Change::Load(start), watch)?;
        notes.into_iter().for_each(|note| self.tell(Event::Note(note)));
        self.tell(Event::Loaded(bounds));
        Ok(())
    }

    fn resume(&mut self, path: &Path, watch: Watch) -> Result<()> {
        ensure!(path.exists(), "the journal {} is gone", path.display());
        let Opened::World(stored) = Store::open(path)? else { bail!("the journal {} holds no world", path.display()) };
        self.camera = stored.bookmark.as_ref().map(|bookmark| Camera::new(bookmark.center, bookmark.zoom));
        self.session.open(Opening::Resume(stored), watch)?;
        self.set_running(false);
        self.forget_run();
        self.tell(Event::Resumed(self.camera));
        self.catch_up(watch)
    }

    fn next_hot_spot(&mut self, here: Point, watch: Watch) -> Result<()> {
        let spots = self.session.world.cells().hot_spots(watch)?;
        let (passed, ahead) = spots.split_at(spots.partition_point(|spot| spot.region < self.next_region));
        let mut in_turn = ahead.iter().chain(passed);
        let elsewhere = in_turn.find(|spot| spot.cell.x.abs_diff(here.x).max(spot.cell.y.abs_diff(here.y)) > NEARBY);
        match elsewhere.or(spots.first()) {
            Some(spot) => {
                self.next_region = spot.region + 1;
                self.tell(Event::HotSpot(spot.cell));
            }
            None => self.tell(Event::Note("Nothing is active: all is still, or has a short period.".to_owned())),
        }
        Ok(())
    }
}

fn from_clipboard(text: &str) -> Result<Document> {
    formats::read(text.as_bytes()).context("cannot read the clipboard as a pattern")
}
