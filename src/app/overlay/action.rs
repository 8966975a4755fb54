//! What a key or a button can do.

use std::path::PathBuf;

use super::purpose::Purpose;
use crate::life::{Cells, Density, Point, Transform};
use crate::runner::Request;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    PlayOrPause,
    StepForward,
    StepBack,
    Faster,
    Slower,
    ToggleHyperspeed,
    BackToStart,
    NewSoup,
    ClearGrid,
    Restart,
    RandomRule,
    ToggleActivity,
    NextTheme,
    ToggleGridLines,
    ToggleOverlay,
    ToggleFullScreen,
    Undo,
    Redo,
    Paste,
    Escape,
    Open,
    OpenClipboard,
    Resume,
    Save,
    /// By its key, which gives the panel the keyboard too.
    TogglePanel(PanelKind),
    OpenPalette,
    AskForCell,
    ToggleComments,
    /// The pattern so many places further on in the folder.
    Browse(isize),
    Quit,
    Steer(Steering),
    Edit(Editing),
    Explore(Exploring),

    // Only widgets do these.
    StopWork,
    ToggleFlight,
    ClickPanel(PanelKind),
    GoToCell(Point),
    /// The density for the next soup.
    SuggestDensity(Density),
    Ask(Request),
    ChooseFile(Purpose),
    UseFile(Purpose, PathBuf),
    Float(Cells),
    ShowNote(String),
    ShowError(String),
}

/// The actions that move the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Steering {
    ZoomIn,
    ZoomOut,
    ActualSize,
    Fit,
    FitGrid,
    GoToOrigin,
    NextHotSpot,
    FollowShip,
    ToggleKeepFitted,
}

/// The actions that the explorer takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Exploring {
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

/// The actions that the editor takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Editing {
    UseTool(Tool),
    SelectAll,
    Copy,
    Cut,
    ClearSelection,
    FillSelection,
    ClearOutside,
    Shrink,
    Advance,
    Transform(Transform),
    NextMode,
    /// The state to draw with, so many further on.
    NextState(i16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Pan,
    Draw,
    Pick,
    Select,
}

impl Action {
    /// Whether the keys that follow go somewhere else.
    pub fn moves_focus(&self) -> bool {
        matches!(self, Self::TogglePanel(_) | Self::OpenPalette | Self::AskForCell)
    }

    /// Whether its key works while a control has the keyboard.
    pub fn is_global(&self) -> bool {
        matches!(
            self,
            Self::OpenPalette | Self::Open | Self::Save | Self::Quit | Self::ToggleFullScreen | Self::Browse(_)
        )
    }

    /// Whether holding its key down does it again.
    pub fn repeats(&self) -> bool {
        matches!(
            self,
            Self::StepForward
                | Self::StepBack
                | Self::Undo
                | Self::Redo
                | Self::Faster
                | Self::Slower
                | Self::Edit(Editing::Advance | Editing::NextState(_))
                | Self::Browse(_)
                | Self::Steer(Steering::ZoomIn | Steering::ZoomOut)
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PanelKind {
    World,
    Rule,
    Library,
    Browse,
    File,
    View,
    Census,
    Measure,
    Frames,
    Keys,
}

impl PanelKind {
    pub const ALL: [Self; 10] = [
        Self::World,
        Self::Rule,
        Self::Library,
        Self::Browse,
        Self::File,
        Self::View,
        Self::Census,
        Self::Measure,
        Self::Frames,
        Self::Keys,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::World => "World",
            Self::Rule => "Rule",
            Self::Library => "Library",
            Self::Browse => "Browse",
            Self::File => "File",
            Self::View => "View",
            Self::Census => "Census",
            Self::Measure => "Measure",
            Self::Frames => "FPS",
            Self::Keys => "Keys",
        }
    }
}
