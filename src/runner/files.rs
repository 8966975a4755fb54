//! Reads and writes the window's files, and keeps the journal's bookmark.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::edits::apply_change;
use super::event::Event;
use super::status::Status;
use crate::export::{Export, pattern_output, save_pattern};
use crate::formats::{OpenOptions, OpenedWorld, ReadOptions, SeveralPatterns, Source, open_world};
use crate::gpu::Gpu;
use crate::journal::{Bookmark, Opened, Opening, PastJournal, Session, Store};
use crate::life::{Rect, Rule};
use crate::support::{FileFormat, Input, Output, Watch, check_apart, grouped, interruptibly};
use crate::view::{Camera, Scene};
use crate::world::{Change, World};

pub(super) struct Files {
    /// The pattern file that was opened last, which no other format may replace.
    input: Option<Input>,
    pub reading: ReadOptions,
    /// The world's table when it was last looked for, and the file that has its name.
    rule_file: Option<(Rule, Option<PathBuf>)>,
    /// How many journals have been left.
    pub journals_left: u64,
    /// The view that belongs to the open journal.
    pub camera: Option<Camera>,
    bookmark: Option<Bookmark>,
}

impl Files {
    pub fn new(input: Option<Input>, mut reading: ReadOptions) -> Self {
        reading.rules = input.iter().fold(reading.rules, |rules, input| rules.beside(&input.path));
        Self { input, reading, rule_file: None, journals_left: 0, camera: None, bookmark: None }
    }

    /// The clipboard may name the world's own table, which need have no file.
    pub fn reading_for(&self, world: &World) -> ReadOptions {
        ReadOptions { rules: self.reading.rules.clone().knowing(world.info().rule), ..self.reading }
    }

    /// A pattern, or a rule file.
    pub fn open(&mut self, world: &mut World, path: PathBuf, events: &mut Vec<Event>, watch: Watch) -> Result<()> {
        if FileFormat::named_by(&path) == Some(FileFormat::Rule) {
            let (theirs, rules) = (path.clone(), self.reading.rules.clone());
            let rule = interruptibly(watch, move || rules.open(&theirs))??;
            self.reading.rules = self.reading.rules.clone().beside(&path);
            events.push(Event::Note(format!("The world now runs the rule {rule}.")));
            return apply_change(world, Change::SetRule(rule), events, watch);
        }
        match self.load(world, Source::Path(path.clone()), events, watch) {
            Err(error) if error.is::<SeveralPatterns>() => events.push(Event::FoundArchive(path)),
            outcome => outcome?,
        }
        Ok(())
    }

    pub fn load(&mut self, world: &mut World, source: Source, events: &mut Vec<Event>, watch: Watch) -> Result<()> {
        let (path, reading) = match &source {
            Source::Path(path) => (Some(path.clone()), self.reading.clone()),
            _ => (None, self.reading_for(world)),
        };
        let options = OpenOptions { reading, ..OpenOptions::default() };
        let OpenedWorld { start, notes, input } = interruptibly(watch, move || open_world(source, &options))??;
        let bounds = start.bounds();
        world.apply(Change::Load(start).into(), watch)?;
        events.extend(notes.into_iter().map(Event::Note));
        events.push(Event::Loaded(bounds));
        if let Some((input, path)) = input.zip(path) {
            self.reading.rules = self.reading.rules.clone().beside(&input.path);
            self.input = Some(input);
            self.rule_file = None;
            events.push(Event::UsedFile(path));
        }
        Ok(())
    }

    /// Takes a table up again, unless the world has another rule by now or nothing in the file has changed.
    pub fn reload_rule(&self, world: &mut World, path: &Path, events: &mut Vec<Event>, watch: Watch) -> Result<()> {
        let old = world.info().rule;
        if self.rule_file != Some((old, Some(path.to_owned()))) || !path.exists() {
            return Ok(());
        }
        let rule = self.reading.rules.open(path).context("the world keeps its rule")?;
        if rule != old {
            apply_change(world, Change::SetRule(rule), events, watch)?;
            events.push(Event::Note(format!("Reloaded the rule {rule}. Undo takes that back.")));
        }
        Ok(())
    }

    /// The file that a rule is reloaded from when it is saved.
    pub fn file_of(&mut self, rule: Rule) -> Option<PathBuf> {
        self.rule_file.take_if(|(known, _)| *known != rule);
        self.rule_file
            .get_or_insert_with(|| (rule, rule.table().and_then(|table| self.reading.rules.file_of(table.name()))))
            .1
            .clone()
    }

    /// Leaves the world at the journal's latest snapshot, to be caught up.
    pub fn resume(&mut self, session: &mut Session, path: &Path, events: &mut Vec<Event>, watch: Watch) -> Result<()> {
        ensure!(path.exists(), "the journal {} is gone", path.display());
        let Opened::World(stored) = Store::open(path)? else { bail!("the journal {} holds no world", path.display()) };
        let camera =
            stored.bookmark.as_ref().map(|bookmark| Camera::near(bookmark.origin, bookmark.center, bookmark.zoom));
        let left = session.journal_path().map(Path::to_owned);
        let notes = session.open(Opening::Resume(stored), watch)?;
        *self = Self {
            journals_left: self.journals_left + 1,
            camera,
            ..Self::new(self.input.take(), self.reading.clone())
        };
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
        let output = pattern_output(&path)?;
        check_apart(&self.input, [&output])?;
        let loss = save_pattern(world, &output, selection, watch)?;
        let generation = grouped(world.generation());
        events.push(Event::Note(format!(
            "Saved generation {generation} as {}. {}",
            path.display(),
            loss.unwrap_or_default()
        )));
        events.push(Event::UsedFile(path));
        Ok(())
    }

    pub fn save_table(&self, path: &Path, save: impl FnOnce(&Output) -> Result<()>) -> Result<Event> {
        let output = Output::new(path, FileFormat::Csv)?;
        check_apart(&self.input, [&output])?;
        save(&output)?;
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
        let outputs = export.outputs(self.input.as_slice())?;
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
