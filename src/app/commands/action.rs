//! What a key or a control can do. Each group is carried out by one part of the window.

use std::path::PathBuf;

use super::purpose::FilePurpose;
use crate::engine::EngineChoice;
use crate::formats::Document;
use crate::life::{Cells, Density, Grid, Phase, Point, Transform};
use crate::runner::{Beginning, Request};
use crate::search::Appearance;
use crate::view::Theme;
use crate::world::Speed;

/// Names a tab. An id is never used again within a window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TabId(pub u64);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    // These are for the world in the active tab.
    Time(TimeAction),
    Camera(CameraAction),
    Edit(EditAction),
    Explore(ExploreAction),
    Ask(Request),
    Float(Stencil),
    RandomRule,
    Restart,
    UseEngine(EngineChoice),

    Soup(SoupAction),
    Tabs(TabAction),
    View(ViewAction),
    File(FileAction),
    Script(ScriptAction),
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
pub(crate) enum TimeAction {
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
pub(crate) enum CameraAction {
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
pub(crate) enum ExploreAction {
    /// Identifies the selection, or else what is under the pointer.
    Identify,
    IdentifyAt(Point),
    /// Counts the objects of the selection, or else of the whole world.
    TakeCensus,
    /// Flies to the first object of the kind that has this index in the census.
    Visit(usize),
    Next,
    Previous,
    ToggleTour,
    ToggleLabels,
    /// Selects the object that was identified.
    SelectSighting,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EditAction {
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
    /// Changes the state to draw with, by this many places.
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
    /// For a part of a circuit, the same cells with the glider or the Herschel that it takes. The input is shown, but
    /// not placed.
    pub with_input: Option<Cells>,
    /// The phase of the cells' origin, as their file means it.
    pub corner: Phase,
}

impl Stencil {
    /// The cells of a file. The stencil is empty if they lie too far out to be moved.
    pub fn of(document: &Document) -> Self {
        let (cells, corner) = document.trimmed(document.rule).unwrap_or_default();
        Self { cells, with_input: None, corner }
    }
}

/// The actions that start a soup. It takes the place of a world that is only a soup, and otherwise gets a tab.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SoupAction {
    NewSoup,
    Blank,
    OnGrid(Grid),
    /// Changes the density and keeps the seed. `drag` tells one drag of the slider from the next.
    WithDensity {
        density: Density,
        drag: u64,
    },
    /// Uses the preset rule with this index. A world that is more than a soup only changes its rule.
    Preset(usize),
    /// Seeds exactly what the soup form says, with its seed.
    AsSet,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TabAction {
    New,
    Open(Box<Beginning>),
    /// Opens a soup, and goes to where something appears in it, if that is known.
    OpenAt(Box<Beginning>, Option<Appearance>),
    NewSearch,
    /// Closes a tab, or with `None` the active one.
    Close(Option<TabId>),
    /// Closes a tab without asking about unfinished work.
    PutAway(TabId),
    Show(TabId),
    /// Shows the tab that is this many places to the right.
    Step(isize),
    /// Puts the first tab where the second is.
    Move(TabId, TabId),
    /// Brings back the tab that was closed last, or else all those of the last window.
    Reopen,
    /// Brings back all the tabs of the last window.
    Restore,
    ToggleSideBySide,
    ShowBeside(TabId),
    ToggleLinkedCameras,
    ToggleLinkedTime,
    ShowBenchmark,
    RunBenchmark,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ViewAction {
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
pub(crate) enum FileAction {
    /// Saves in the world's own file, or asks for one.
    Save,
    Choose(FilePurpose),
    Use(FilePurpose, PathBuf),
    OpenClipboard,
    /// Opens the pattern so many places further on in the folder.
    Browse(isize),
    /// Opens a file in the place of a tab that has only been looked at.
    TurnTo(PathBuf),
    KeepStamp(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ScriptAction {
    Run(PathBuf),
    /// Shows a script that was not chosen as one, and asks whether to run it.
    Offer(PathBuf),
    RunAgain,
    Stop,
    /// Answers the script's prompt. `None` cancels it.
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
        Self::Tabs(TabAction::Open(Box::new(beginning.into())))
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
                | Self::Tabs(TabAction::New | TabAction::Close(_) | TabAction::Step(_) | TabAction::Reopen)
                | Self::Quit
                | Self::ToggleFullScreen
        )
    }

    /// Whether it can be done while a script has the world.
    pub fn needs_no_cells(&self) -> bool {
        match self {
            Self::Camera(camera_action) => {
                !matches!(camera_action, CameraAction::NextHotSpot | CameraAction::FollowShip)
            }
            Self::View(_)
            | Self::Edit(EditAction::UseTool(_) | EditAction::SelectAll)
            | Self::ToggleFullScreen
            | Self::Quit => true,
            _ => false,
        }
    }

    /// Whether holding its key down does it again.
    pub fn repeats(&self) -> bool {
        use TimeAction::{Faster, Redo, Slower, StepBack, StepForward, Undo};
        matches!(
            self,
            Self::Time(StepForward | StepBack | Undo | Redo | Faster | Slower)
                | Self::Edit(EditAction::Advance | EditAction::Rewind | EditAction::NextState(_))
                | Self::File(FileAction::Browse(_))
                | Self::Camera(CameraAction::ZoomIn | CameraAction::ZoomOut)
        )
    }
}
