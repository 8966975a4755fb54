//! What the window hears from the runner, once each.

use std::path::PathBuf;
use std::sync::Arc;

use crate::analysis::{Census, Sighting};
use crate::journal::PastJournal;
use crate::life::{Cells, GreyPicture, Point, Rect};
use crate::view::Camera;

#[derive(Debug)]
pub(crate) enum Event {
    Note(String),
    Error(String),
    /// Some requests were not done.
    Dropped {
        message: String,
        loses_work: bool,
    },
    Copied(String),
    Floating(Cells),
    /// The cells of a rectangle, counted from its corner.
    Lifted(Rect, Cells),
    /// What should be selected now.
    Selected(Rect),
    Picked(u8),
    /// A zip archive holds several patterns, and none was opened.
    FoundArchive(PathBuf),
    /// A file was opened or saved.
    UsedFile(PathBuf),
    Loaded(Option<Rect>),
    /// The clipboard's pattern has taken the world's place.
    Replaced,
    /// Another journal took over, with the view that it kept and the journal that was left.
    Resumed(Option<Camera>, Option<PastJournal>),
    /// A move was not made, so the selected cells are still here.
    NotMoved(Rect),
    HotSpot(Point),
    /// `None` if nothing was there.
    Identified(Option<Box<Sighting>>),
    Counted(Arc<Census>),
    Picture(Arc<GreyPicture>),
    /// How many cells agreed with the reference stepper.
    Verified(u64),
}
