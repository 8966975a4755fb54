//! What the window asks of the runner, and what it hears back.

use std::path::PathBuf;
use std::sync::Arc;

use super::Speed;
use crate::export::Export;
use crate::life::{Pattern, Point, Rect, Stroke};
use crate::view::{Camera, Scene};
use crate::world::{Change, Command, DEFAULT_KEYFRAME_BUDGET};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    PlayOrPause,
    Configure(Options),
    /// Where the view is, for the journal's bookmark.
    LookingAt(Camera),
    /// A change leaves the world running; any other command pauses it.
    Apply(Command),
    StepBack,
    /// Starts a line with this ink, or continues the last one.
    Paint(Stroke, Option<Ink>),
    Copy(Rect),
    Cut(Rect),
    /// Reads the text of a pattern, to be placed by hand.
    Float(String),
    OpenFile(PathBuf),
    OpenText(String),
    OpenLibraryPattern(usize),
    Resume(PathBuf),
    Save(PathBuf, Option<Rect>),
    SavePopulations(PathBuf),
    Export(Box<Export>, Scene),
    /// The next active spot that is not near this cell.
    NextHotSpot(Point),
    /// Tracks whatever is in a rectangle now.
    Follow(Option<Rect>),
    Verify,
}

impl Request {
    /// Whether it is worth abandoning a pass for.
    pub(super) fn is_urgent(&self) -> bool {
        !matches!(self, Self::Configure(_) | Self::LookingAt(_))
    }

    pub(super) fn is_seek(&self) -> bool {
        matches!(self, Self::Apply(Command::Seek(_)))
    }

    /// Whether quitting waits for it, because it is the user's work.
    pub(super) fn outlives_quit(&self) -> bool {
        match self {
            Self::Apply(command) => matches!(command, Command::Change(_)),
            Self::Paint(..) | Self::Cut(_) | Self::Save(..) | Self::SavePopulations(_) => true,
            Self::OpenFile(_) | Self::OpenText(_) | Self::OpenLibraryPattern(_) | Self::Resume(_) => false,
            Self::PlayOrPause | Self::Configure(_) | Self::LookingAt(_) | Self::StepBack | Self::Verify => false,
            Self::Copy(_) | Self::Float(_) | Self::Export(..) | Self::NextHotSpot(_) | Self::Follow(_) => false,
        }
    }

    /// What the progress bar says.
    pub(super) fn label(&self) -> &'static str {
        match self {
            Self::Apply(Command::Advance(_)) => "Stepping",
            Self::Apply(Command::Change(Change::Soup { .. })) => "Seeding",
            Self::Apply(Command::Seek(_) | Command::Undo | Command::Redo) | Self::StepBack | Self::Resume(_) => {
                "Replaying"
            }
            Self::OpenFile(_) | Self::OpenText(_) => "Loading",
            Self::Save(..) | Self::Export(..) => "Saving",
            Self::Verify => "Checking the cells",
            _ => "Working",
        }
    }
}

impl From<Change> for Request {
    fn from(change: Change) -> Self {
        Self::Apply(change.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ink {
    Draw,
    Erase,
    /// Erases if the first cell is alive, and draws if not.
    Toggle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Options {
    pub speed: Speed,
    pub shows_activity: bool,
    pub pauses_when_settled: bool,
    pub keyframe_budget: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            speed: Speed::default(),
            shows_activity: false,
            pauses_when_settled: false,
            keyframe_budget: DEFAULT_KEYFRAME_BUDGET,
        }
    }
}

#[derive(Debug)]
pub(crate) enum Event {
    Note(String),
    Error(String),
    Copied(String),
    Floating(Arc<Pattern>),
    /// A file was opened or saved.
    UsedFile(PathBuf),
    Loaded(Option<Rect>),
    Resumed(Option<Camera>),
    HotSpot(Point),
    /// How many cells agreed with the reference stepper.
    Verified(u64),
}
