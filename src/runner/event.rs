//! What the runner tells the window. Each event is delivered once.

use std::path::PathBuf;
use std::sync::Arc;

use crate::analysis::{Census, Sighting};
use crate::life::{Cells, GreyPicture, Phase, Point, Rect};
use crate::view::{Camera, Image};
use crate::world::Speed;

#[derive(Debug)]
pub(crate) enum Event {
    Note(String),
    Error(String),
    /// An error that stays on show, because it goes on mattering.
    Warning(String),
    /// Some requests were not done.
    Dropped {
        message: String,
        loses_work: bool,
    },
    Copied(String),
    /// Cells to be placed by hand, with the phase of their origin.
    Floating(Cells, Phase),
    /// The cells of a rectangle, counted from its corner.
    Lifted(Rect, Cells),
    /// What should be selected now.
    Selected(Rect),
    Picked(u8),
    /// A zip archive holds several patterns, and none was opened.
    FoundArchive(PathBuf),
    /// A file was opened or saved.
    UsedFile(PathBuf),
    /// The world's own file was not saved, because something else has written to it.
    ChangedOnDisk(PathBuf),
    StampKept,
    /// A new world is there, with these bounds if it is a pattern.
    Loaded(Option<Rect>),
    /// A journal's world is there, and was left like this.
    Resumed(Option<Camera>, Speed),
    /// A move was not made, so the selected cells are still here.
    NotMoved(Rect),
    HotSpot(Point),
    /// The object that was asked about, or `None` if nothing was there.
    Identified(Option<Box<Sighting>>),
    Counted(Arc<Census>),
    Picture(Arc<GreyPicture>),
    /// The first frames of an export, small.
    Preview(Vec<Image>),
    /// The period of what is to be exported, if it has one.
    Measured(Option<Box<Sighting>>),
    /// How many cells agreed with the reference stepper.
    Verified(u64),
}
