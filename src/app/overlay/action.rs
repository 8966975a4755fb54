//! What a key or a button can do.

use std::path::PathBuf;

use super::purpose::Purpose;
use crate::life::{Cells, Point, Transform};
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
    TogglePanel(PanelKind),
    Quit,
    Steer(Steering),
    Edit(Editing),
    Explore(Exploring),

    // Only widgets do these.
    StopWork,
    ToggleFlight,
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
    Transform(Transform),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Pan,
    Draw,
    Select,
}

impl Action {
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
                | Self::Steer(Steering::ZoomIn | Steering::ZoomOut)
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PanelKind {
    World,
    Rule,
    Library,
    File,
    View,
    Census,
    Measure,
    Frames,
    Keys,
}

impl PanelKind {
    pub const ALL: [Self; 9] = [
        Self::World,
        Self::Rule,
        Self::Library,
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
            Self::File => "File",
            Self::View => "View",
            Self::Census => "Census",
            Self::Measure => "Measure",
            Self::Frames => "FPS",
            Self::Keys => "Keys",
        }
    }
}
