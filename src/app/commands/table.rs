//! The one table of commands, which feeds the keys, the menus, the tooltips and the search.

use egui::{Context, Event, Key};

use super::action::{
    Action, CameraAction, Control, DialogKind, EditAction, ExploreAction, FileAction, ScriptAction, Section,
    SoupAction, TabAction, TimeAction, Tool, ViewAction,
};
use super::keys::Trigger;
use super::keys::Trigger::{Command, CommandShift, ControlCommand, Ctrl, CtrlShift, Plain, Shift, Typed};
use super::purpose::FilePurpose;
use crate::life::Transform;
use crate::view::Theme;

pub(crate) struct Binding {
    pub action: Action,
    pub label: &'static str,
    /// Other words that people look for it by.
    pub synonyms: &'static str,
    triggers: &'static [Trigger],
}

const fn bind(action: Action, label: &'static str, synonyms: &'static str, triggers: &'static [Trigger]) -> Binding {
    Binding { action, label, synonyms, triggers }
}

type A = Action;
type E = EditAction;
type F = FileAction;
type P = TimeAction;
type T = TabAction;
type V = ViewAction;

#[rustfmt::skip]
pub(crate) const GROUPS: [(&str, &[Binding]); 11] = [
    ("Time", &[
        bind(A::Time(P::PlayOrPause), "Play or pause", "start stop run go", &[Plain(Key::Space), Plain(Key::Enter)]),
        bind(A::Time(P::StepForward), "One step forward", "next generation", &[Plain(Key::N), Typed(".")]),
        bind(A::Time(P::StepBack), "One step back", "previous generation rewind", &[Plain(Key::B), Typed(",")]),
        bind(A::Time(P::Faster), "Faster", "speed", &[Typed("+"), Typed("=")]),
        bind(A::Time(P::Slower), "Slower", "speed", &[Typed("-")]),
        bind(A::Focus(Control::Speed), "Choose the speed", "rate max delay", &[]),
        bind(A::Focus(Control::Step), "Set the step", "size generations base exponent", &[]),
        bind(A::Time(P::ToggleHyperspeed), "Hyperspeed", "warp", &[Typed("*")]),
        bind(A::Focus(Control::Generation), "Go to a generation", "jump seek time", &[]),
        bind(A::Time(P::BackToStart), "Back to the start", "reset restart rewind", &[Command(Key::R)]),
        bind(A::Restart, "Make this generation 0", "reset counter", &[]),
        bind(A::Time(P::TogglePausingWhenSettled), "Pause where it settles", "stop stable period", &[]),
        bind(A::Time(P::Undo), "Undo", "", &[Command(Key::Z)]),
        bind(A::Time(P::Redo), "Redo", "", &[Command(Key::Y), CommandShift(Key::Z)]),
    ]),
    ("World", &[
        bind(A::Soup(SoupAction::NewSoup), "New soup", "random seed reseed randomise randomize", &[Plain(Key::R)]),
        bind(A::Focus(Control::Density), "Set the density", "soup percent fill probability", &[]),
        bind(A::Show(Section::Soup), "Soup's shape, symmetry and seed", "world panel islands random", &[Shift(Key::W)]),
        bind(A::Focus(Control::Sizes), "Choose the grid's size", "huge large biggest resize torus memory", &[]),
        bind(A::Show(Section::Grid), "Grid's edges and exact size", "resize width height torus plane bounded klein sphere wrap topology", &[]),
        bind(A::Soup(SoupAction::Blank), "Clear the grid", "new blank empty", &[Command(Key::N)]),
        bind(A::Show(Section::Rule), "Change the rule", "birth survival neighbourhood neighborhood states", &[Shift(Key::R)]),
        bind(A::RandomRule, "Random rule", "", &[]),
        bind(A::Show(Section::About), "Name and comments", "rename title description info author", &[Plain(Key::O)]),
        bind(A::Show(Section::Advanced), "Engine and memory", "algorithm hashlife gpu keyframes budget advanced", &[]),
    ]),
    ("Camera", &[
        bind(A::Camera(CameraAction::ZoomIn), "Zoom in", "magnify scale closer", &[Typed("]")]),
        bind(A::Camera(CameraAction::ZoomOut), "Zoom out", "scale", &[Typed("[")]),
        bind(A::Camera(CameraAction::ActualSize), "One pixel a cell", "zoom 1:1 actual", &[Plain(Key::Num1)]),
        bind(A::Camera(CameraAction::Fit), "Fit the pattern", "zoom", &[Plain(Key::F)]),
        bind(A::Camera(CameraAction::FitGrid), "Fit the whole grid", "zoom", &[Plain(Key::W)]),
        bind(A::Camera(CameraAction::ToggleKeepFitted), "Keep the pattern fitted", "auto autofit zoom", &[]),
        bind(A::Camera(CameraAction::GoToOrigin), "Go to the origin", "middle centre center home", &[Plain(Key::M)]),
        bind(A::OpenDialog(DialogKind::GoToCell), "Go to a cell", "position coordinates", &[Plain(Key::G)]),
        bind(A::Camera(CameraAction::NextHotSpot), "Next active spot", "find activity", &[Plain(Key::J)]),
        bind(A::Camera(CameraAction::FollowShip), "Follow a ship", "track", &[Plain(Key::K)]),
    ]),
    ("View", &[
        bind(A::Focus(Control::ViewMenu), "View settings", "preferences options appearance", &[Shift(Key::V)]),
        bind(A::View(V::NextTheme), "Next theme", "colours colors", &[Plain(Key::T)]),
        bind(A::View(V::UseTheme(Theme::Aurora)), "Aurora theme", "colours colors ages trails", &[]),
        bind(A::View(V::UseTheme(Theme::Dark)), "Dark theme", "colours colors mode black night", &[]),
        bind(A::View(V::UseTheme(Theme::Light)), "Light theme", "colours colors mode white day", &[]),
        bind(A::View(V::ToggleActivity), "Light up activity", "heat dim ash", &[Plain(Key::A)]),
        bind(A::View(V::ToggleGridLines), "Grid lines", "gridlines", &[Plain(Key::L)]),
        bind(A::View(V::ToggleShapes), "Hexagons and triangles, where the rule has them", "squares", &[]),
        bind(A::View(V::ToggleMinimap), "Minimap", "overview", &[]),
        bind(A::View(V::ToggleSoftening), "Soften flashing", "flicker strobe blur", &[]),
        bind(A::View(V::ToggleControls), "Hide the controls", "overlay interface show", &[Plain(Key::H)]),
        bind(A::ToggleFullScreen, "Full screen", "fullscreen", &[Plain(Key::F11), ControlCommand(Key::F)]),
    ]),
    ("Analysis", &[
        bind(A::Explore(ExploreAction::Identify), "Identify", "what object period apgcode", &[Plain(Key::I)]),
        bind(A::Explore(ExploreAction::SelectSighting), "Select what was identified", "", &[Shift(Key::I)]),
        bind(A::Explore(ExploreAction::TakeCensus), "Take a census", "count objects ash", &[Plain(Key::C)]),
        bind(A::Show(Section::Census), "Show the census", "panel", &[Shift(Key::C)]),
        bind(A::Explore(ExploreAction::Next), "Next of this kind", "", &[Plain(Key::PageDown)]),
        bind(A::Explore(ExploreAction::Previous), "Previous of this kind", "", &[Plain(Key::PageUp)]),
        bind(A::Explore(ExploreAction::ToggleTour), "Tour the rarest", "", &[Plain(Key::U)]),
        bind(A::Explore(ExploreAction::ToggleLabels), "Label the rarest", "", &[]),
        bind(A::Tabs(T::NewSearch), "Search soups for rare objects", "apgsearch catagolue hunt haul", &[]),
        bind(A::Show(Section::Population), "Population plot", "measure graph chart statistics settled period", &[Shift(Key::M)]),
        bind(A::Tabs(T::RunBenchmark), "Run the benchmark", "fps performance speed test", &[]),
        bind(A::Tabs(T::ShowBenchmark), "Earlier benchmarks", "results flights", &[]),
        bind(A::ToggleRecording, "Record the frame rate", "fps times benchmark", &[]),
        bind(A::Show(Section::Frames), "Frame times", "fps panel", &[Shift(Key::P)]),
        bind(A::View(V::ToggleVsync), "Vsync", "vertical sync fps limit", &[]),
    ]),
    ("Editing", &[
        bind(A::Edit(E::UseTool(Tool::Draw)), "Draw", "pencil paint brush tool", &[Plain(Key::F2)]),
        bind(A::Edit(E::UseTool(Tool::Pick)), "Pick a state", "dropper tool", &[Plain(Key::F3)]),
        bind(A::Edit(E::UseTool(Tool::Select)), "Select", "tool", &[Plain(Key::F4)]),
        bind(A::Edit(E::UseTool(Tool::Pan)), "Pan", "move hand drag tool", &[Plain(Key::F5)]),
        bind(A::Edit(E::NextState(1)), "Draw with the next state", "", &[Typed("}")]),
        bind(A::Edit(E::NextState(-1)), "Draw with the previous state", "", &[Typed("{")]),
        bind(A::Escape, "Cancel, deselect or close", "", &[Plain(Key::Escape)]),
    ]),
    ("Selection and paste", &[
        bind(A::Edit(E::SelectAll), "Select all", "", &[Command(Key::A)]),
        bind(A::Edit(E::Copy), "Copy", "rle clipboard", &[Command(Key::C)]),
        bind(A::Edit(E::Cut), "Cut", "", &[Command(Key::X)]),
        bind(A::Paste, "Paste", "clipboard", &[Command(Key::V)]),
        bind(A::Edit(E::ClearSelection), "Clear the selection", "delete erase", &[Plain(Key::Delete), Plain(Key::Backspace)]),
        bind(A::Edit(E::ClearOutside), "Clear outside it", "crop delete selection", &[Shift(Key::Backspace)]),
        bind(A::Edit(E::Shrink), "Shrink the selection", "trim", &[Plain(Key::S)]),
        bind(A::Edit(E::FillSelection), "Fill the selection", "random", &[Command(Key::Num5)]),
        bind(A::Edit(E::Lift), "Pick the selection up", "move float", &[]),
        bind(A::Edit(E::Transform(Transform::FlipLeftRight)), "Flip left to right", "mirror horizontal", &[Plain(Key::X)]),
        bind(A::Edit(E::Transform(Transform::FlipTopBottom)), "Flip top to bottom", "mirror vertical", &[Plain(Key::Y)]),
        bind(A::Edit(E::Transform(Transform::Clockwise)), "Rotate clockwise", "turn", &[Typed(">")]),
        bind(A::Edit(E::Transform(Transform::Anticlockwise)), "Rotate anticlockwise", "turn counterclockwise", &[Typed("<")]),
        bind(A::Edit(E::Advance), "Next phase", "advance evolve", &[Plain(Key::E)]),
        bind(A::Edit(E::Rewind), "Previous phase", "rewind back", &[Shift(Key::E)]),
        bind(A::Edit(E::NextMode), "Next paste mode", "or xor and copy", &[Plain(Key::P)]),
        bind(A::Edit(E::ToggleGhost), "Ghost of a paste", "preview future lanes look ahead", &[]),
        bind(A::OpenDialog(DialogKind::Stamp), "Keep as a stamp…", "library save selection", &[]),
    ]),
    ("Files", &[
        bind(A::File(F::Choose(FilePurpose::Open)), "Open…", "load import pattern", &[Command(Key::O)]),
        bind(A::File(F::OpenClipboard), "Open the clipboard", "", &[CommandShift(Key::O)]),
        bind(A::Show(Section::Library), "Library", "patterns stamps parts examples", &[Shift(Key::L)]),
        bind(A::Show(Section::Folder), "Browse a folder", "golly collection patterns", &[Shift(Key::B)]),
        bind(A::Show(Section::Recent), "Recent files and earlier worlds", "history closed journal", &[Shift(Key::F)]),
        bind(A::File(F::Browse(1)), "Next pattern in the folder", "", &[Command(Key::PageDown)]),
        bind(A::File(F::Browse(-1)), "Previous pattern in the folder", "", &[Command(Key::PageUp)]),
        bind(A::File(F::Save), "Save", "", &[Command(Key::S)]),
        bind(A::File(F::Choose(FilePurpose::SaveWorld)), "Save as…", "rle macrocell", &[CommandShift(Key::S)]),
        bind(A::File(F::Choose(FilePurpose::SaveSelection)), "Save the selection…", "", &[]),
        bind(A::OpenDialog(DialogKind::Export), "Export a picture or a video…", "screenshot image png gif animation movie mp4 record share", &[Command(Key::E)]),
    ]),
    ("Scripts", &[
        bind(A::Show(Section::Scripts), "Scripts", "lua python golly output console", &[Shift(Key::S)]),
        bind(A::File(F::Choose(FilePurpose::Script)), "Run a script…", "lua python golly", &[]),
        bind(A::Script(ScriptAction::RunAgain), "Run the last script again", "repeat", &[CommandShift(Key::R)]),
    ]),
    ("Tabs", &[
        bind(A::Tabs(T::New), "New tab", "blank empty plane layer", &[Command(Key::T)]),
        bind(A::Tabs(T::Close(None)), "Close the tab", "layer", &[Command(Key::W)]),
        bind(A::Tabs(T::Step(1)), "Next tab", "switch layer", &[Ctrl(Key::Tab)]),
        bind(A::Tabs(T::Step(-1)), "Previous tab", "switch layer", &[CtrlShift(Key::Tab)]),
        bind(A::Tabs(T::Reopen), "Bring back closed tabs", "resume restore reopen last session recover", &[CommandShift(Key::T)]),
        bind(A::Tabs(T::ToggleSideBySide), "Side by side", "split compare tile two", &[]),
        bind(A::Tabs(T::ToggleLinkedCameras), "Link the cameras", "sync view", &[]),
        bind(A::Tabs(T::ToggleLinkedTime), "Link the time", "sync generations", &[]),
    ]),
    ("Window", &[
        bind(A::OpenDialog(DialogKind::Search), "Search", "", &[Command(Key::K), CommandShift(Key::P)]),
        bind(A::OpenDialog(DialogKind::Keys), "Keys", "help shortcuts keyboard", &[Plain(Key::F1), Typed("?")]),
        bind(A::Quit, "Quit", "exit", &[Command(Key::Q)]),
    ]),
];

/// What is not one key for one action, for the help.
pub(crate) const GESTURES: [(&str, &str); 13] = [
    ("Identify an object", "Click it"),
    ("Zoom about the pointer", "Wheel, pinch"),
    ("Pan with any tool", "Right drag, arrows"),
    ("Menu for what is there", "Right click"),
    ("Erase while drawing", "Shift+drag"),
    ("Move the selection", "Drag inside it"),
    ("Pick a state while drawing", "Alt+click"),
    ("Nudge the paste, selection or cursor", "Arrows"),
    ("Place it; draw or select at the cursor", "Enter"),
    ("Place a paste and keep it", "Shift+click or Enter"),
    ("Resize the selection", "Shift+arrows"),
    ("Move only its frame", "Alt+arrows"),
    ("Ten cells at a time", if cfg!(target_os = "macos") { "Cmd+arrows" } else { "Ctrl+arrows" }),
];

impl Binding {
    pub fn of(action: &Action) -> Option<&'static Self> {
        bindings().find(|binding| binding.action == *action)
    }

    /// Whether it has a key. A command without one is found by the search.
    pub fn has_keys(&self) -> bool {
        !self.triggers.is_empty()
    }

    /// The names of its keys, as this system writes them.
    pub fn keys(&self, context: &Context) -> Vec<String> {
        let name = |trigger: &Trigger| match trigger {
            Typed(text) => (*text).to_owned(),
            _ => trigger.shortcut().map(|shortcut| context.format_shortcut(&shortcut)).unwrap_or_default(),
        };
        self.triggers
            .iter()
            .filter(|trigger| context.os().is_mac() || !matches!(trigger, ControlCommand(_)))
            .map(name)
            .collect()
    }
}

pub(crate) fn bindings() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| *bindings)
}

pub(crate) fn action_of(event: &Event) -> Option<Action> {
    let action =
        bindings().find(|binding| binding.triggers.iter().any(|trigger| trigger.matches(event)))?.action.clone();
    (action.repeats() || !matches!(event, Event::Key { repeat: true, .. })).then_some(action)
}
