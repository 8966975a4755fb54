//! What a runner's world is made from.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::event::Event;
use super::files::Files;
use crate::formats::{OpenOptions, OpenedWorld, Source, open_world};
use crate::journal::{FileStamp, Opened, Opening, Session, Store};
use crate::support::{Input, Watch, interruptibly};
use crate::view::Camera;
use crate::world::Change;

/// What a world is opened from. It is kept until the world is open, so that the opening can be repeated if the device
/// is lost.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Beginning {
    /// A soup, or a pattern that has been read.
    Change {
        first: Change,
        /// The file that it was read from.
        input: Option<Input>,
        /// Where to keep its journal, if the user has named a file.
        journal: Option<PathBuf>,
    },
    File(PathBuf),
    Clipboard(String),
    Journal(PathBuf),
}

impl From<Change> for Beginning {
    fn from(first: Change) -> Self {
        Self::Change { first, input: None, journal: None }
    }
}

impl Beginning {
    /// The words on the progress bar while it is opened.
    pub(super) fn label(&self) -> String {
        match self {
            Self::Change { first: Change::Soup { grid, .. }, .. } => format!("seeding the {grid}"),
            Self::Change { .. } | Self::Clipboard(_) => "opening a pattern".to_owned(),
            Self::File(path) => format!("opening {}", path.file_name().unwrap_or_default().display()),
            Self::Journal(_) => "resuming a world".to_owned(),
        }
    }

    /// Opens the world. One from a journal is left at its latest snapshot, and the caller brings it up to date.
    pub(super) fn open(
        self,
        session: &mut Session,
        files: &mut Files,
        events: &mut Vec<Event>,
        watch: Watch,
    ) -> Result<()> {
        let stamp = self.path().and_then(|path| FileStamp::of(&path));
        let mut read = |source: Source| -> Result<_> {
            let options = OpenOptions { reading: files.reading.clone(), ..OpenOptions::default() };
            let OpenedWorld { start, notes, input } = interruptibly(watch, move || open_world(source, &options))??;
            events.extend(notes.into_iter().map(Event::Note));
            Ok((Change::Load(start), input, None))
        };
        let path = self.path();
        let (first, input, journal) = match self {
            Self::Journal(path) => return resume(path, session, files, events, watch),
            Self::Change { first, input, journal } => (first, input, journal),
            Self::File(path) => read(Source::Path(path))?,
            Self::Clipboard(text) => read(Source::Clipboard(text))?,
        };
        let bounds = if let Change::Load(start) = &first { start.bounds() } else { None };
        session.open(Opening::New(first, new_journal(journal, files, events)?), watch)?;
        if let Some((input, path)) = input.zip(path) {
            files.note_opened(input, &path, stamp);
            events.push(Event::UsedFile(path));
        }
        events.push(Event::Loaded(bounds));
        Ok(())
    }

    /// The path of the pattern file, if there is one.
    fn path(&self) -> Option<PathBuf> {
        match self {
            Self::Change { input, .. } => input.as_ref().map(|input| input.path.clone()),
            Self::File(path) => Some(path.clone()),
            Self::Clipboard(_) | Self::Journal(_) => None,
        }
    }
}

/// Creates the journal of a new world. If one that the user has not named cannot be made, that is only a warning.
fn new_journal(name: Option<PathBuf>, files: &Files, events: &mut Vec<Event>) -> Result<Option<Store>> {
    let Some(path) = name else {
        let created = files.journals.as_ref().map(|folder| folder.create()).transpose();
        let report = |error| events.push(Event::Warning(format!("{error:#}. This world is not being kept.")));
        return Ok(created.map_err(report).ok().flatten());
    };
    let Opened::Empty(store) = Store::open(&path)? else {
        bail!("the journal {} holds a world already", path.display())
    };
    Ok(Some(store))
}

fn resume(
    path: PathBuf,
    session: &mut Session,
    files: &mut Files,
    events: &mut Vec<Event>,
    watch: Watch,
) -> Result<()> {
    ensure!(path.exists(), "the journal {} is gone", path.display());
    let Opened::World(stored) = Store::open(&path)? else { bail!("the journal {} holds no world", path.display()) };
    let bookmark = stored.bookmark.clone().unwrap_or_default();
    events.extend(session.open(Opening::Resume(stored), watch)?.into_iter().map(Event::Note));
    files.note_resumed(bookmark.file, bookmark.rule_file.as_deref());
    let camera = (bookmark.zoom > 0.0).then(|| Camera::near(bookmark.origin, bookmark.center, bookmark.zoom));
    events.push(Event::Resumed(camera, bookmark.speed));
    Ok(())
}
