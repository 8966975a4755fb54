//! What a key or a control can do. Each group is carried out by one part of the window.

use std::path::PathBuf;

use super::purpose::Purpose;
use crate::engine::EngineChoice;
use crate::formats::Document;
use crate::life::{Cells, Density, Grid, Phase, Point, Transform};
use crate::runner::{Beginning, Request};
use crate::search::Appearance;
use crate::view::Theme;
use crate::world::Speed;

/// No two tabs of a window ever have the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TabId(pub u64);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    // These are for the world in the active tab.
    Play(Playing),
    Steer(Steering),
    Edit(Editing),
    Explore(Exploring),
    Ask(Request),
    Float(Stencil),
    RandomRule,
    Restart,
    UseEngine(EngineChoice),

    Seed(Seeding),
    Tabs(Tabbing),
    View(Viewing),
    File(Filing),
    Script(Scripting),
    /// Opens the side panel at a section, and gives that the keyboard.
    Show(Section),
    ToggleSide(SideTab),
    Focus(Control),
    OpenDialog(DialogKind),
    ToggleRecording,
    ToggleFullScreen,
    Paste,
    CopyText(String),
    Escape,
    /// Goes on with quitting or closing, whatever that loses.
    LeaveAnyway,
    Quit,
    ShowNote(String),
    ShowError(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Playing {
    PlayOrPause,
    StepForward,
    StepBack,
    Faster,
    Slower,
    ToggleHyperspeed,
    SetSpeed(Speed),
    BackToStart,
    Undo,
    Redo,
    StopWork,
    TogglePausingWhenSettled,
}

/// The actions that move the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Steering {
    ZoomIn,
    ZoomOut,
    ActualSize,
    Fit,
    FitGrid,
    GoToOrigin,
    /// Takes a paste or the cursor there too.
    GoToCell(Point),
    NextHotSpot,
    FollowShip,
    ToggleKeepFitted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Exploring {
    /// The selection, or else what is under the pointer.
    Identify,
    IdentifyAt(Point),
    /// Of the selection, or else of the whole world.
    TakeCensus,
    /// The first of the kind that has this place in the census.
    Visit(usize),
    Next,
    Previous,
    ToggleTour,
    ToggleLabels,
    /// The object that was identified.
    SelectSighting,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Editing {
    UseTool(Tool),
    SelectAll,
    Copy,
    Cut,
    ClearSelection,
    FillSelection,
    ClearOutside,
    Shrink,
    /// Lets the selection float, as a paste does.
    Lift,
    Advance,
    Rewind,
    Transform(Transform),
    NextMode,
    ToggleGhost,
    /// The state to draw with, so many further on.
    NextState(i16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Pan,
    Draw,
    Pick,
    Select,
}

/// Cells to be placed by hand.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stencil {
    pub cells: Cells,
    /// Of a part, the same cells with the glider or the Herschel that it takes. That is shown, and not placed.
    pub with_input: Option<Cells>,
    /// Of the cells' origin, as their file means it.
    pub corner: Phase,
}

impl Stencil {
    /// It is empty if the cells lie too far out to be moved.
    pub fn of(document: &Document) -> Self {
        let (cells, corner) = document.trimmed(document.rule).unwrap_or_default();
        Self { cells, with_input: None, corner }
    }
}

/// The actions that start a soup. It takes the place of a world that is only a soup, and otherwise gets a tab.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Seeding {
    NewSoup,
    Blank,
    OnGrid(Grid),
    /// With the present seed. `drag` differs between two drags of the slider.
    WithDensity {
        density: Density,
        drag: u64,
    },
    /// By its place among the presets. It only changes the rule of a world that is more than a soup.
    Preset(usize),
    /// As its form now has it, seed and all.
    AsSet,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Tabbing {
    New,
    Open(Box<Beginning>),
    /// Opens a soup, and goes to where something appears in it, if that is known.
    OpenAt(Box<Beginning>, Option<Appearance>),
    NewSearch,
    /// The active tab, if none is named.
    Close(Option<TabId>),
    /// Closes it with no question.
    PutAway(TabId),
    Show(TabId),
    /// The tab so many places to the right.
    Step(isize),
    /// Puts the first tab where the second is.
    Move(TabId, TabId),
    /// The tab that was closed last, or else all those of last time.
    Reopen,
    /// All those of last time.
    Restore,
    ToggleSideBySide,
    ShowBeside(TabId),
    ToggleLinkedCameras,
    ToggleLinkedTime,
    ShowBenchmark,
    RunBenchmark,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Viewing {
    NextTheme,
    UseTheme(Theme),
    ToggleActivity,
    ToggleGridLines,
    ToggleShapes,
    ToggleMinimap,
    ToggleSoftening,
    ToggleVsync,
    ToggleControls,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Filing {
    /// In the world's own file, if it has one.
    Save,
    Choose(Purpose),
    Use(Purpose, PathBuf),
    OpenClipboard,
    /// Opens the pattern so many places further on in the folder.
    Browse(isize),
    /// Opens a file in the place of a tab that has only been looked at.
    TurnTo(PathBuf),
    KeepStamp(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scripting {
    Run(PathBuf),
    /// Shows a script that was not chosen as one, and asks whether to run it.
    Offer(PathBuf),
    RunAgain,
    Stop,
    /// To its prompt. `None` cancels that.
    Answer(Option<String>),
    ReadClipboard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SideTab {
    Patterns,
    World,
    Analyse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Section {
    Library,
    Folder,
    Recent,
    Scripts,
    About,
    Soup,
    Grid,
    Rule,
    Advanced,
    Population,
    Object,
    Census,
    Frames,
}

impl Section {
    pub fn side_tab(self) -> SideTab {
        match self {
            Self::Library | Self::Folder | Self::Recent | Self::Scripts => SideTab::Patterns,
            Self::About | Self::Soup | Self::Grid | Self::Rule | Self::Advanced => SideTab::World,
            Self::Population | Self::Object | Self::Census | Self::Frames => SideTab::Analyse,
        }
    }
}

/// A field or a menu of the bars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    ViewMenu,
    Speed,
    Step,
    Generation,
    Sizes,
    Density,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DialogKind {
    Search,
    GoToCell,
    Keys,
    Export,
    Stamp,
}

impl Action {
    pub fn open(beginning: impl Into<Beginning>) -> Self {
        Self::Tabs(Tabbing::Open(Box::new(beginning.into())))
    }

    /// Whether the keys that follow go somewhere else.
    pub fn moves_focus(&self) -> bool {
        matches!(self, Self::Show(_) | Self::Focus(_) | Self::OpenDialog(_))
    }

    /// Whether its key works while a control has the keyboard.
    pub fn is_global(&self) -> bool {
        matches!(
            self,
            Self::OpenDialog(DialogKind::Search)
                | Self::File(_)
                | Self::Tabs(Tabbing::New | Tabbing::Close(_) | Tabbing::Step(_) | Tabbing::Reopen)
                | Self::Quit
                | Self::ToggleFullScreen
        )
    }

    /// Whether it can be done while a script has the world.
    pub fn needs_no_cells(&self) -> bool {
        match self {
            Self::Steer(steering) => !matches!(steering, Steering::NextHotSpot | Steering::FollowShip),
            Self::View(_)
            | Self::Edit(Editing::UseTool(_) | Editing::SelectAll)
            | Self::ToggleFullScreen
            | Self::Quit => true,
            _ => false,
        }
    }

    /// Whether holding its key down does it again.
    pub fn repeats(&self) -> bool {
        use Playing::{Faster, Redo, Slower, StepBack, StepForward, Undo};
        matches!(
            self,
            Self::Play(StepForward | StepBack | Undo | Redo | Faster | Slower)
                | Self::Edit(Editing::Advance | Editing::Rewind | Editing::NextState(_))
                | Self::File(Filing::Browse(_))
                | Self::Steer(Steering::ZoomIn | Steering::ZoomOut)
        )
    }
}
