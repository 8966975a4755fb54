//! The requests that open and save.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::asked::{Asked, Effect};
use super::desk::Desk;
use crate::analysis::{Census, FrameTime};
use crate::export::{Export, save_census, save_csv};
use crate::formats::{Source, library, open_picture};
use crate::life::Rect;
use crate::runner::edits::copied_file;
use crate::runner::event::Event;
use crate::support::{Watch, interruptibly};
use crate::view::Scene;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileRequest {
    OpenFile(PathBuf),
    OpenText(String),
    OpenLibraryPattern(usize),
    /// The file of the table that is in use has been saved.
    ReloadRule(PathBuf),
    /// To shape a soup with.
    ReadPicture(PathBuf),
    Save(PathBuf, Option<Rect>),
    SavePopulations(PathBuf),
    SaveFrameTimes(PathBuf, Vec<FrameTime>),
    SaveCensus(PathBuf, Arc<Census>),
    Export(Box<Export>, Scene),
}

impl FileRequest {
    pub(super) fn asked(&self) -> Asked {
        let named = |verb: &str, path: &Path| format!("{verb} {}", path.file_name().unwrap_or_default().display());
        match self {
            Self::OpenFile(path) | Self::ReadPicture(path) => Asked::new(named("opening", path), Effect::Other),
            Self::OpenText(_) | Self::OpenLibraryPattern(_) => Asked::new("opening a pattern", Effect::Other),
            Self::ReloadRule(_) => Asked::new("changing the rule", Effect::Other),
            Self::Save(path, _) => Asked::new(named("saving", path), Effect::KeepsWork),
            Self::Export(export, _) => Asked::new(named("saving", export.path()), Effect::KeepsWork),
            Self::SavePopulations(path) | Self::SaveFrameTimes(path, _) | Self::SaveCensus(path, _) => {
                Asked::new(named("saving", path), Effect::KeepsFigures)
            }
        }
    }

    pub(super) fn carry_out(self, desk: &mut Desk, watch: Watch) -> Result<()> {
        let Desk { session, events, files, monitor, gpu, .. } = desk;
        let world = &mut session.world;
        match self {
            Self::OpenFile(path) => files.open(world, path, events, watch)?,
            // A file manager copies a file as its path.
            Self::OpenText(text) if let Some(path) = copied_file(&text) => files.open(world, path, events, watch)?,
            Self::OpenText(text) => {
                files.load(world, Source::Clipboard(text), events, watch)?;
                events.push(Event::Replaced);
            }
            Self::OpenLibraryPattern(index) => files.load(
                world,
                Source::Document(Box::new(library::ENTRIES[index].document.clone())),
                events,
                watch,
            )?,
            Self::ReloadRule(path) => files.reload_rule(world, &path, events, watch)?,
            Self::ReadPicture(path) => {
                events.push(Event::Picture(Arc::new(interruptibly(watch, move || open_picture(&path))??)))
            }
            Self::Save(path, selection) => files.save(world, path, selection, events, watch)?,
            Self::SavePopulations(path) => {
                events.push(files.save_table(&path, |output| save_csv(output, monitor.populations.rows(), watch))?)
            }
            Self::SaveFrameTimes(path, frames) => {
                events.push(files.save_table(&path, |output| save_csv(output, frames, watch))?)
            }
            Self::SaveCensus(path, census) => {
                events.push(files.save_table(&path, |output| save_census(output, &census, watch))?)
            }
            Self::Export(export, scene) => events.push(files.export(gpu, world, &export, scene, watch)?),
        }
        Ok(())
    }
}
