//! Asks for a file, and turns one that was chosen into the request that reads or writes it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::order::Order;
use crate::app::commands::{Action, Actions, Filing, Purpose, Scripting};
use crate::app::dialogs::{Dialogs, FileChooser};
use crate::app::panels::SidePanel;
use crate::app::settings::MOST_RECENT_FILES;
use crate::app::tab::{Resources, WorldTab};
use crate::life::Rect;
use crate::runner::{Beginning, FileRequest, Request};
use crate::script::Language;
use crate::support::FileFormat;

pub(super) struct Filer<'a> {
    /// Of the active tab.
    pub world: Option<&'a WorldTab>,
    pub resources: &'a Resources,
    pub chooser: &'a mut FileChooser,
    pub dialogs: &'a Dialogs,
    pub side: &'a mut SidePanel,
    pub orders: &'a mut Vec<Order>,
    pub actions: &'a mut Actions,
}

impl Filer<'_> {
    pub fn act(&mut self, filing: Filing) -> Result<()> {
        let own_file = self.world.and_then(|world| world.status.files.own.clone());
        match filing {
            Filing::Save if own_file.is_some() => self.actions.ask(Request::File(FileRequest::SaveInPlace)),
            Filing::Save => self.act(Filing::Choose(Purpose::SaveWorld))?,
            Filing::Choose(purpose) => {
                if purpose == Purpose::SaveSelection {
                    self.selection()?;
                }
                ensure!(self.chooser.begin(purpose), "a file dialog is open already, perhaps behind this window");
                let start = own_file.filter(|_| matches!(purpose, Purpose::SaveWorld | Purpose::Open));
                self.orders.push(Order::Dialog(purpose, start));
            }
            Filing::Use(purpose, chosen) => {
                self.chooser.close_prompt();
                self.actions.push(self.use_of(purpose, purpose.resolve(chosen)?)?);
            }
            Filing::OpenClipboard => self.orders.push(Order::OpenClipboard),
            Filing::Browse(places) => self.side.browse.step(places),
            Filing::TurnTo(_) => unreachable!("that is done to the tabs"),
            Filing::KeepStamp(name) => {
                let folder = self.resources.stamps.clone().context("there is no folder to keep stamps in")?;
                self.actions.ask(Request::File(FileRequest::KeepStamp { folder, name, rect: self.selection()? }));
            }
        }
        Ok(())
    }

    fn selection(&self) -> Result<Rect> {
        self.world.and_then(|world| world.editor.selection).context("nothing is selected")
    }

    fn use_of(&self, purpose: Purpose, path: PathBuf) -> Result<Action> {
        let explorer = || self.world.map(|world| &world.explorer).context("this tab has no world");
        let request = match purpose {
            Purpose::Open if Language::of(&path).is_ok() => return Ok(Action::Script(Scripting::Offer(path))),
            Purpose::Script => return Ok(Action::Script(Scripting::Run(path))),
            Purpose::ScriptInput | Purpose::ScriptOutput => {
                return Ok(Action::Script(Scripting::Answer(Some(path.to_string_lossy().into_owned()))));
            }
            Purpose::Open => match FileFormat::named_by(&path) {
                Some(FileFormat::Rule) => explorer().map(|_| FileRequest::UseRuleFile(path))?,
                Some(FileFormat::Journal) => return Ok(Action::open(Beginning::Journal(path))),
                _ => return Ok(Action::open(Beginning::File(path))),
            },
            Purpose::SaveWorld => FileRequest::SaveAs(path),
            Purpose::SaveSelection => FileRequest::SaveSelection(path, self.selection()?),
            Purpose::SaveObject => {
                FileRequest::SaveObject(path, explorer()?.sighting.clone().context("the object is gone")?)
            }
            Purpose::Populations => FileRequest::SavePopulations(path),
            Purpose::Census => {
                FileRequest::SaveCensus(path, explorer()?.census.clone().context("no census has been taken")?)
            }
            Purpose::SoupPicture => FileRequest::ReadPicture(path),
            Purpose::FrameTimes => {
                let recording = self.side.frames.recording.as_ref().context("nothing has been recorded")?;
                FileRequest::SaveFrameTimes(path, recording.frames().to_vec())
            }
            Purpose::Picture | Purpose::Animation | Purpose::Video => {
                return self.dialogs.export.request(&path).map(Action::Ask);
            }
            Purpose::BenchmarkCard | Purpose::SearchResult => unreachable!("that is no world's"),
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
        recent_files.truncate(MOST_RECENT_FILES);
    }
}
