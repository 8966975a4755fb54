//! Asks for a file, and turns one that was chosen into the request that reads or writes it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::window_request::WindowRequest;
use crate::app::commands::{Action, Actions, FileAction, FilePurpose, ScriptAction};
use crate::app::dialogs::{Dialogs, FileChooser};
use crate::app::panels::SidePanel;
use crate::app::settings::MAX_RECENT_FILES;
use crate::app::tab::{Resources, WorldTab};
use crate::life::Rect;
use crate::runner::{Beginning, FileRequest, Request};
use crate::script::Language;
use crate::support::FileFormat;

pub(super) struct FileHandler<'a> {
    /// The active tab's world.
    pub world: Option<&'a WorldTab>,
    pub resources: &'a Resources,
    pub chooser: &'a mut FileChooser,
    pub dialogs: &'a Dialogs,
    pub side: &'a mut SidePanel,
    pub window_requests: &'a mut Vec<WindowRequest>,
    pub actions: &'a mut Actions,
}

impl FileHandler<'_> {
    pub fn act(&mut self, file_action: FileAction) -> Result<()> {
        let own_file = self.world.and_then(|world| world.status.files.own.clone());
        match file_action {
            FileAction::Save if own_file.is_some() => self.actions.ask(Request::File(FileRequest::SaveInPlace)),
            FileAction::Save => self.act(FileAction::Choose(FilePurpose::SaveWorld))?,
            FileAction::Choose(purpose) => {
                if purpose == FilePurpose::SaveSelection {
                    self.selection()?;
                }
                ensure!(self.chooser.begin(purpose), "a file dialog is open already, perhaps behind this window");
                let start = own_file.filter(|_| matches!(purpose, FilePurpose::SaveWorld | FilePurpose::Open));
                self.window_requests.push(WindowRequest::Dialog(purpose, start));
            }
            FileAction::Use(purpose, chosen) => {
                self.chooser.close_prompt();
                self.actions.push(self.use_of(purpose, purpose.resolve(chosen)?)?);
            }
            FileAction::OpenClipboard => self.window_requests.push(WindowRequest::OpenClipboard),
            FileAction::Browse(places) => self.side.browse.step(places),
            FileAction::TurnTo(_) => unreachable!("that is done to the tabs"),
            FileAction::KeepStamp(name) => {
                let folder = self.resources.stamps.clone().context("there is no folder to keep stamps in")?;
                self.actions.ask(Request::File(FileRequest::KeepStamp { folder, name, rect: self.selection()? }));
            }
        }
        Ok(())
    }

    fn selection(&self) -> Result<Rect> {
        self.world.and_then(|world| world.editor.selection).context("nothing is selected")
    }

    fn use_of(&self, purpose: FilePurpose, path: PathBuf) -> Result<Action> {
        let explorer = || self.world.map(|world| &world.explorer).context("this tab has no world");
        let request = match purpose {
            FilePurpose::Open if Language::of(&path).is_ok() => return Ok(Action::Script(ScriptAction::Offer(path))),
            FilePurpose::Script => return Ok(Action::Script(ScriptAction::Run(path))),
            FilePurpose::ScriptInput | FilePurpose::ScriptOutput => {
                return Ok(Action::Script(ScriptAction::Answer(Some(path.to_string_lossy().into_owned()))));
            }
            FilePurpose::Open => match FileFormat::named_by(&path) {
                Some(FileFormat::Rule) => explorer().map(|_| FileRequest::UseRuleFile(path))?,
                Some(FileFormat::Journal) => return Ok(Action::open(Beginning::Journal(path))),
                _ => return Ok(Action::open(Beginning::File(path))),
            },
            FilePurpose::SaveWorld => FileRequest::SaveAs(path),
            FilePurpose::SaveSelection => FileRequest::SaveSelection(path, self.selection()?),
            FilePurpose::SaveObject => {
                FileRequest::SaveObject(path, explorer()?.sighting.clone().context("the object is gone")?)
            }
            FilePurpose::Populations => FileRequest::SavePopulations(path),
            FilePurpose::Census => {
                FileRequest::SaveCensus(path, explorer()?.census.clone().context("no census has been taken")?)
            }
            FilePurpose::SoupPicture => FileRequest::ReadPicture(path),
            FilePurpose::FrameTimes => {
                let recording = self.side.frames.recording.as_ref().context("nothing has been recorded")?;
                FileRequest::SaveFrameTimes(path, recording.frames().to_vec())
            }
            FilePurpose::Picture | FilePurpose::Animation | FilePurpose::Video => {
                return self.dialogs.export.request(&path).map(Action::Ask);
            }
            FilePurpose::BenchmarkCard | FilePurpose::SearchResult => unreachable!("that is no world's"),
        };
        explorer().map(|_| Action::Ask(Request::File(request)))
    }
}

/// A file manager copies a file as its path.
pub(super) fn copied_file(text: &str) -> Option<PathBuf> {
    let text = Some(text.trim()).filter(|text| text.len() < 4096)?;
    let path = match text.strip_prefix("file://") {
        Some(encoded) => PathBuf::from(&*percent_encoding::percent_decode_str(encoded).decode_utf8().ok()?),
        None => PathBuf::from(text),
    };
    (path.is_absolute() && path.is_file()).then_some(path)
}

pub(super) fn note_recent(recent_files: &mut Vec<String>, path: &Path) {
    if let Some(path) = path.canonicalize().ok().as_deref().and_then(Path::to_str) {
        recent_files.retain(|recent| recent != path);
        recent_files.insert(0, path.to_owned());
        recent_files.truncate(MAX_RECENT_FILES);
    }
}
