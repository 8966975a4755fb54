//! Turns a file that was chosen into the request that reads or writes it.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::explorer::Explorer;
use super::panels::Panels;
use super::purpose::Purpose;
use crate::life::Rect;
use crate::runner::{FileRequest, Request, Status, TimeRequest};
use crate::support::FileFormat;
use crate::view::Scene;

/// What may be saved.
pub(super) struct Subjects<'a> {
    pub selection: Option<Rect>,
    pub scene: Scene,
    pub panels: &'a Panels,
    pub explorer: &'a Explorer,
    pub status: &'a Status,
}

pub(super) fn file_request(purpose: Purpose, chosen: PathBuf, subjects: &Subjects) -> Result<Request> {
    let (path, &Subjects { selection, scene, panels, explorer, status }) = (purpose.resolve(chosen)?, subjects);
    Ok(match purpose {
        Purpose::Open if FileFormat::named_by(&path) == Some(FileFormat::Journal) => {
            Request::Time(TimeRequest::Resume(path))
        }
        Purpose::Open => Request::File(FileRequest::OpenFile(path)),
        Purpose::SaveWorld => Request::File(FileRequest::Save(path, None)),
        Purpose::SaveSelection => {
            Request::File(FileRequest::Save(path, Some(selection.context("nothing is selected")?)))
        }
        Purpose::Populations => Request::File(FileRequest::SavePopulations(path)),
        Purpose::Census => {
            Request::File(FileRequest::SaveCensus(path, explorer.census.clone().context("no census has been taken")?))
        }
        Purpose::SoupPicture => Request::File(FileRequest::ReadPicture(path)),
        Purpose::Picture | Purpose::Animation | Purpose::Video => {
            panels.file.export.request(&path, purpose, scene, selection, status)?
        }
        Purpose::FrameTimes => {
            let recording = panels.frames.recording.as_ref().context("nothing has been recorded")?;
            Request::File(FileRequest::SaveFrameTimes(path, recording.frames().to_vec()))
        }
    })
}
