//! What the window asks of the runner.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::clock::Speed;
use super::placing::Placing;
use crate::analysis::{Census, FrameTime};
use crate::engine::EngineChoice;
use crate::export::Export;
use crate::life::{Point, Rect, Soup, Stroke};
use crate::view::{Camera, Scene};
use crate::world::{Change, Command, DEFAULT_KEYFRAME_BUDGET};

/// Work that is done in turn. `Inbox` has the rule for those that wait.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    /// A change leaves the world running; any other command pauses it.
    Apply(Command),
    StepBack,
    Draw(Line),
    Copy(Rect),
    Cut(Rect),
    /// Reads the text of a pattern, to be placed by hand.
    Float(String),
    OpenFile(PathBuf),
    OpenText(String),
    OpenLibraryPattern(usize),
    /// A notation, or the name of a rule file.
    UseRule(String),
    /// The file of the table that is in use has been saved.
    ReloadRule(PathBuf),
    /// Reads a cell's state, to draw with.
    Pick(Point),
    /// Reads the cells of a rectangle, to be moved by hand.
    Lift(Rect),
    Place(Placing),
    /// Takes the cells of a rectangle one generation on, by themselves.
    AdvanceSelection(Rect),
    ShrinkSelection(Rect),
    /// Starts a new run from the present cells, at generation 0.
    Restart,
    Resume(PathBuf),
    Save(PathBuf, Option<Rect>),
    SavePopulations(PathBuf),
    SaveFrameTimes(PathBuf, Vec<FrameTime>),
    Export(Box<Export>, Scene),
    /// The next active spot that is not near this cell.
    NextHotSpot(Point),
    Identify(Target),
    /// Of a rectangle, or of the whole world.
    Census(Option<Rect>),
    SaveCensus(PathBuf, Arc<Census>),
    /// To shape a soup with.
    ReadPicture(PathBuf),
    /// Tracks whatever is in a rectangle now.
    Follow(Option<Rect>),
    Verify,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Near { cell: Point, reach: u32 },
    Within(Rect),
}

/// Some strokes of one drag. Each part says all about its ink, so none depends on another being drawn.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    /// Differs between drags.
    pub drag: u64,
    pub ink: Ink,
    /// What it draws.
    pub state: u8,
    pub strokes: Vec<Stroke>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ink {
    Draw,
    Erase,
    /// Erases if this cell, where the drag began, had the state that is drawn, and draws if not.
    Toggle(Point),
}

/// What a request means to the user, which decides what happens while it waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    /// Goes to another generation, and so pauses the world.
    MovesTime,
    /// Changes or saves the cells that were seen. Losing it would lose the user's work.
    KeepsWork,
    /// Reads the cells that were seen.
    Looks,
    /// Keeps something that does not depend on the generation.
    KeepsFigures,
    /// Depends on no cells, and can be asked for again.
    Other,
}

impl Effect {
    /// Whether dropping it would lose something that the user made or asked to keep.
    pub fn keeps(self) -> bool {
        matches!(self, Self::KeepsWork | Self::KeepsFigures)
    }
}

impl Request {
    pub(super) fn effect(&self) -> Effect {
        match self {
            Self::Apply(Command::Change(change)) if change.starts_at().is_some() => Effect::Other,
            Self::Place(_)
            | Self::AdvanceSelection(_)
            | Self::Restart
            | Self::Apply(Command::Change(_))
            | Self::Draw(_)
            | Self::Cut(_)
            | Self::Save(..)
            | Self::Export(..) => Effect::KeepsWork,
            Self::Apply(_) | Self::StepBack | Self::Resume(_) => Effect::MovesTime,
            Self::Pick(_)
            | Self::Lift(_)
            | Self::ShrinkSelection(_)
            | Self::Copy(_)
            | Self::Follow(Some(_))
            | Self::Identify(_)
            | Self::Census(_) => Effect::Looks,
            Self::SavePopulations(_) | Self::SaveFrameTimes(..) | Self::SaveCensus(..) => Effect::KeepsFigures,
            Self::Float(_) | Self::OpenFile(_) | Self::OpenText(_) | Self::OpenLibraryPattern(_) => Effect::Other,
            Self::UseRule(_)
            | Self::ReloadRule(_)
            | Self::NextHotSpot(_)
            | Self::Follow(None)
            | Self::Verify
            | Self::ReadPicture(_) => Effect::Other,
        }
    }

    pub(super) fn is_seek(&self) -> bool {
        matches!(self, Self::Apply(Command::Seek(_)))
    }

    /// Where the cells are that it would move.
    pub(super) fn moved_from(&self) -> Option<Rect> {
        match self {
            Self::Apply(Command::Change(Change::Move { rect, .. })) => Some(*rect),
            Self::Place(placing) => placing.lifted_from,
            _ => None,
        }
    }

    /// Takes in the request that follows it, if the two are as good as one, and otherwise gives that back.
    pub fn absorb(&mut self, next: Self) -> Option<Self> {
        match (self, next) {
            (Self::Draw(line), Self::Draw(more)) if line.drag == more.drag => line.strokes.extend(more.strokes),
            // While the scrubber is dragged, only the latest seek matters.
            (earlier, next) if earlier.is_seek() && next.is_seek() => *earlier = next,
            (_, next) => return Some(next),
        }
        None
    }

    /// What it is doing, for the progress bar and for the list of what waits.
    pub(super) fn label(&self) -> String {
        let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let label = match self {
            Self::OpenFile(path) | Self::ReadPicture(path) => return format!("opening {}", name(path)),
            Self::Save(path, _)
            | Self::SavePopulations(path)
            | Self::SaveFrameTimes(path, _)
            | Self::SaveCensus(path, _) => {
                return format!("saving {}", name(path));
            }
            Self::Export(export, _) => return format!("saving {}", name(export.path())),
            Self::Apply(Command::Advance(_)) => "stepping",
            Self::Apply(Command::Seek(_)) | Self::StepBack => "replaying",
            Self::Apply(Command::Undo) => "undoing",
            Self::Apply(Command::Redo) => "redoing",
            Self::Apply(Command::Change(Change::Soup { .. })) => "seeding",
            Self::Apply(Command::Change(Change::Load(_))) | Self::OpenText(_) | Self::OpenLibraryPattern(_) => {
                "opening a pattern"
            }
            Self::Apply(Command::Change(Change::SetRule(_))) | Self::UseRule(_) | Self::ReloadRule(_) => {
                "changing the rule"
            }
            Self::Apply(Command::Change(Change::SetGrid(_))) => "changing the grid",
            Self::Apply(Command::Change(Change::Fill { soup, .. })) if *soup == Soup::EMPTY => "clearing",
            Self::Apply(Command::Change(Change::Fill { .. })) => "filling",
            Self::Apply(Command::Change(Change::ClearOutside(_))) => "clearing",
            Self::Pick(_) | Self::Lift(_) | Self::ShrinkSelection(_) => "reading the cells",
            Self::AdvanceSelection(_) => "advancing the selection",
            Self::Restart => "making this generation 0",
            Self::Apply(Command::Change(Change::Move { .. })) => "moving the selection",
            Self::Apply(Command::Change(Change::Paste { .. })) | Self::Float(_) | Self::Place(_) => "pasting",
            Self::Apply(Command::Change(Change::Paint { .. })) | Self::Draw(_) => "drawing",
            Self::Copy(_) => "copying",
            Self::Cut(_) => "cutting",
            Self::Resume(_) => "resuming a world",
            Self::NextHotSpot(_) => "looking for activity",
            Self::Follow(_) => "following",
            Self::Identify(_) => "identifying",
            Self::Census(_) => "counting the objects",
            Self::Verify => "checking the cells",
        };
        label.to_owned()
    }
}

impl From<Change> for Request {
    fn from(change: Change) -> Self {
        Self::Apply(change.into())
    }
}

/// How the world is run and looked at. It takes effect without waiting in turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Options {
    pub speed: Speed,
    /// Holds a running world at its generation, while the user chooses a name to save that under.
    pub is_suspended: bool,
    pub shows_activity: bool,
    pub pauses_when_settled: bool,
    pub keyframe_budget: u64,
    pub engine: EngineChoice,
    /// The cell whose state, and the rectangle whose population, are wanted in the status.
    pub pointed_at: Option<Point>,
    pub selection: Option<Rect>,
    /// For the journal's bookmark.
    pub camera: Option<Camera>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            speed: Speed::default(),
            is_suspended: false,
            shows_activity: false,
            pauses_when_settled: false,
            keyframe_budget: DEFAULT_KEYFRAME_BUDGET,
            engine: EngineChoice::Auto,
            pointed_at: None,
            selection: None,
            camera: None,
        }
    }
}

/// What must be remembered of a request in order to say that it was not done.
pub(super) struct Asked {
    pub label: String,
    pub effect: Effect,
    pub moved_from: Option<Rect>,
}

impl Asked {
    pub fn of(request: &Request) -> Self {
        Self { label: request.label(), effect: request.effect(), moved_from: request.moved_from() }
    }
}
