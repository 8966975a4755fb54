//! The requests that read and write files, and the journal's bookmark.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use super::edits::load_document;
use super::event::Event;
use super::status::Status;
use crate::analysis::Census;
use crate::export::{Export, pattern_output, save_census, save_csv, save_pattern};
use crate::formats::apgcode_named_by;
use crate::gpu::Gpu;
use crate::journal::{Bookmark, Opened, Opening, PastJournal, Session, Store};
use crate::life::Rect;
use crate::support::{FileFormat, Input, Output, Watch, grouped, interruptibly};
use crate::view::{Camera, Scene};
use crate::world::World;

pub(super) struct Files {
    /// The pattern file that was opened last, which no other format may replace.
    input: Option<Input>,
    /// How many journals have been left.
    pub journals_left: u64,
    /// The view that belongs to the open journal.
    pub camera: Option<Camera>,
    bookmark: Option<Bookmark>,
}

impl Files {
    pub fn new(input: Option<Input>) -> Self {
        Self { input, journals_left: 0, camera: None, bookmark: None }
    }

    pub fn open(&mut self, world: &mut World, path: PathBuf, events: &mut Vec<Event>, watch: Watch) -> Result<()> {
        let theirs = path.clone();
        let document = interruptibly(watch, move || crate::formats::open(&theirs))??;
        let input = Input { path: path.clone(), format: document.format };
        load_document(world, document, events, watch)?;
        if apgcode_named_by(&path).is_none() {
            self.input = Some(input);
            events.push(Event::UsedFile(path));
        }
        Ok(())
    }

    /// Leaves the world at the journal's latest snapshot, to be caught up.
    pub fn resume(&mut self, session: &mut Session, path: &Path, events: &mut Vec<Event>, watch: Watch) -> Result<()> {
        ensure!(path.exists(), "the journal {} is gone", path.display());
        let Opened::World(stored) = Store::open(path)? else { bail!("the journal {} holds no world", path.display()) };
        let camera =
            stored.bookmark.as_ref().map(|bookmark| Camera::near(bookmark.origin, bookmark.center, bookmark.zoom));
        let left = session.journal_path().map(Path::to_owned);
        let notes = session.open(Opening::Resume(stored), watch)?;
        *self = Self { journals_left: self.journals_left + 1, camera, ..Self::new(self.input.take()) };
        events.push(Event::Resumed(camera, left.as_deref().and_then(PastJournal::at)));
        events.extend(notes.into_iter().map(Event::Note));
        Ok(())
    }

    pub fn save(
        &self,
        world: &mut World,
        path: PathBuf,
        selection: Option<Rect>,
        events: &mut Vec<Event>,
        watch: Watch,
    ) -> Result<()> {
        let loss = save_pattern(world, &pattern_output(&path)?.sparing(self.input.as_ref())?, selection, watch)?;
        let generation = grouped(world.generation());
        events.push(Event::Note(format!(
            "Saved generation {generation} as {}. {}",
            path.display(),
            loss.unwrap_or_default()
        )));
        events.push(Event::UsedFile(path));
        Ok(())
    }

    pub fn save_table(
        &self,
        path: &Path,
        rows: impl IntoIterator<Item = impl Serialize>,
        watch: Watch,
    ) -> Result<Event> {
        save_csv(&Output::new(path, FileFormat::Csv)?.sparing(self.input.as_ref())?, rows, watch)?;
        Ok(Event::Note(format!("Saved {}.", path.display())))
    }

    pub fn save_census(&self, path: &Path, census: &Census, watch: Watch) -> Result<Event> {
        save_census(&Output::new(path, FileFormat::Csv)?.sparing(self.input.as_ref())?, census, watch)?;
        Ok(Event::Note(format!("Saved {}.", path.display())))
    }

    pub fn export(
        &self,
        gpu: &Arc<Gpu>,
        world: &mut World,
        export: &Export,
        scene: Scene,
        watch: Watch,
    ) -> Result<Event> {
        let outputs = export.outputs(self.input.as_ref())?;
        world.excursion(watch, |excursion| export.run(&outputs, gpu, excursion, scene, watch))?;
        Ok(Event::Note(format!("Saved {}.", export.description())))
    }

    pub fn keep_bookmark(&mut self, session: &Session, status: &Status) {
        let Some(camera) = self.camera else { return };
        let (origin, center) = camera.split_center();
        let bookmark = Bookmark { origin, center, zoom: camera.zoom, summary: status.summary() };
        if self.bookmark.as_ref() != Some(&bookmark) {
            session.bookmark(self.bookmark.insert(bookmark).clone());
        }
    }
}
