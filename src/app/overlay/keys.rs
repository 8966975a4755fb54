//! The one table that binds the keys, and from which their help and tooltips are made.

use Trigger::{Command, CommandShift, ControlCommand, Plain, Shift, Typed};
use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use super::action::{Action, Editing, Exploring, PanelKind, Steering, Tool};
use super::purpose::Purpose;
use crate::life::Transform;

#[derive(Clone, Copy, PartialEq)]
enum Trigger {
    Plain(Key),
    Shift(Key),
    Command(Key),
    /// Only on macOS.
    ControlCommand(Key),
    CommandShift(Key),
    /// Punctuation is matched as typed, so that it works on any keyboard layout.
    Typed(&'static str),
}

pub(super) struct Binding {
    pub action: Action,
    pub label: &'static str,
    triggers: &'static [Trigger],
}

const fn bind(action: Action, label: &'static str, triggers: &'static [Trigger]) -> Binding {
    Binding { action, label, triggers }
}

type A = Action;
type E = Editing;

pub(super) const GROUPS: [(&str, &[Binding]); 7] = [
    (
        "Time",
        &[
            bind(A::PlayOrPause, "Play or pause", &[Plain(Key::Space), Plain(Key::Enter)]),
            bind(A::StepForward, "One step forward", &[Plain(Key::N), Typed(".")]),
            bind(A::StepBack, "One step back", &[Plain(Key::B), Typed(",")]),
            bind(A::Faster, "Faster", &[Typed("+"), Typed("=")]),
            bind(A::Slower, "Slower", &[Typed("-")]),
            bind(A::ToggleHyperspeed, "Hyperspeed", &[Typed("*")]),
            bind(A::BackToStart, "Back to the start", &[Command(Key::R)]),
            bind(A::NewSoup, "New soup", &[Plain(Key::R)]),
            bind(A::Restart, "Make this generation 0", &[]),
            bind(A::RandomRule, "Random rule", &[]),
            bind(A::ClearGrid, "Clear the grid", &[Command(Key::N)]),
        ],
    ),
    (
        "View",
        &[
            bind(A::Steer(Steering::ZoomIn), "Zoom in", &[Typed("]")]),
            bind(A::Steer(Steering::ZoomOut), "Zoom out", &[Typed("[")]),
            bind(A::Steer(Steering::ActualSize), "One pixel a cell", &[Plain(Key::Num1)]),
            bind(A::Steer(Steering::Fit), "Fit the pattern", &[Plain(Key::F)]),
            bind(A::Steer(Steering::FitGrid), "Fit the whole grid", &[Plain(Key::W)]),
            bind(A::Steer(Steering::GoToOrigin), "Go to the origin", &[Plain(Key::M)]),
            bind(A::AskForCell, "Go to a cell", &[Plain(Key::G)]),
            bind(A::ToggleActivity, "Light up activity", &[Plain(Key::A)]),
            bind(A::Steer(Steering::NextHotSpot), "Next active spot", &[Plain(Key::J)]),
            bind(A::Steer(Steering::FollowShip), "Follow a ship", &[Plain(Key::K)]),
            bind(A::NextTheme, "Next theme", &[Plain(Key::T)]),
            bind(A::ToggleGridLines, "Grid lines", &[Plain(Key::L)]),
            bind(A::ToggleOverlay, "Hide the overlay", &[Plain(Key::H)]),
            bind(A::ToggleFullScreen, "Full screen", &[Plain(Key::F11), ControlCommand(Key::F)]),
        ],
    ),
    (
        "Objects",
        &[
            bind(A::Explore(Exploring::Identify), "Identify", &[Plain(Key::I)]),
            bind(A::Explore(Exploring::SelectSighting), "Select what was identified", &[Shift(Key::I)]),
            bind(A::Explore(Exploring::TakeCensus), "Take a census", &[Plain(Key::C)]),
            bind(A::Explore(Exploring::Next), "Next of this kind", &[Plain(Key::PageDown)]),
            bind(A::Explore(Exploring::Previous), "Previous of this kind", &[Plain(Key::PageUp)]),
            bind(A::Explore(Exploring::ToggleTour), "Tour the rarest", &[Plain(Key::U)]),
        ],
    ),
    (
        "Editing",
        &[
            bind(A::Edit(E::UseTool(Tool::Draw)), "Draw", &[Plain(Key::F2)]),
            bind(A::Edit(E::UseTool(Tool::Pick)), "Pick a state", &[Plain(Key::F3)]),
            bind(A::Edit(E::UseTool(Tool::Select)), "Select", &[Plain(Key::F4)]),
            bind(A::Edit(E::UseTool(Tool::Pan)), "Pan", &[Plain(Key::F5)]),
            bind(A::Edit(E::NextState(1)), "Draw with the next state", &[Typed("}")]),
            bind(A::Edit(E::NextState(-1)), "Draw with the previous state", &[Typed("{")]),
            bind(A::Undo, "Undo", &[Command(Key::Z)]),
            bind(A::Redo, "Redo", &[Command(Key::Y), CommandShift(Key::Z)]),
            bind(A::Escape, "Cancel, deselect or close", &[Plain(Key::Escape)]),
        ],
    ),
    (
        "Selection and paste",
        &[
            bind(A::Edit(E::SelectAll), "Select all", &[Command(Key::A)]),
            bind(A::Edit(E::Copy), "Copy", &[Command(Key::C)]),
            bind(A::Edit(E::Cut), "Cut", &[Command(Key::X)]),
            bind(A::Paste, "Paste", &[Command(Key::V)]),
            bind(A::Edit(E::ClearSelection), "Clear the selection", &[Plain(Key::Delete), Plain(Key::Backspace)]),
            bind(A::Edit(E::ClearOutside), "Clear outside the selection", &[Shift(Key::Backspace)]),
            bind(A::Edit(E::Shrink), "Shrink the selection", &[Plain(Key::S)]),
            bind(A::Edit(E::FillSelection), "Fill the selection", &[Command(Key::Num5)]),
            bind(A::Edit(E::Transform(Transform::FlipLeftRight)), "Flip left to right", &[Plain(Key::X)]),
            bind(A::Edit(E::Transform(Transform::FlipTopBottom)), "Flip top to bottom", &[Plain(Key::Y)]),
            bind(A::Edit(E::Transform(Transform::Clockwise)), "Rotate clockwise", &[Typed(">")]),
            bind(A::Edit(E::Transform(Transform::Anticlockwise)), "Rotate anticlockwise", &[Typed("<")]),
            bind(A::Edit(E::Advance), "Advance it by itself", &[Plain(Key::E)]),
            bind(A::Edit(E::NextMode), "Next paste mode", &[Plain(Key::P)]),
        ],
    ),
    (
        "Files",
        &[
            bind(A::Open, "Open a pattern", &[Command(Key::O)]),
            bind(A::OpenClipboard, "Open the clipboard", &[CommandShift(Key::O)]),
            bind(A::Browse(1), "Next pattern in the folder", &[Command(Key::PageDown)]),
            bind(A::Browse(-1), "Previous pattern in the folder", &[Command(Key::PageUp)]),
            bind(A::ToggleComments, "The pattern's comments", &[Plain(Key::O)]),
            bind(A::Resume, "Resume the last world", &[CommandShift(Key::T)]),
            bind(A::Save, "Save the world", &[Command(Key::S)]),
            bind(A::ChooseFile(Purpose::SaveSelection), "Save the selection", &[]),
            bind(A::ChooseFile(Purpose::Picture), "Save the view as a picture", &[]),
            bind(A::ChooseFile(Purpose::Animation), "Save a GIF, or numbered PNGs", &[]),
            bind(A::ChooseFile(Purpose::Video), "Save a video", &[]),
            bind(A::Quit, "Quit", &[Command(Key::Q)]),
        ],
    ),
    (
        "Panels",
        &[
            bind(A::OpenPalette, "Search the commands", &[Command(Key::K), CommandShift(Key::P)]),
            bind(A::TogglePanel(PanelKind::World), "World panel", &[Shift(Key::W)]),
            bind(A::TogglePanel(PanelKind::Rule), "Rule panel", &[Shift(Key::R)]),
            bind(A::TogglePanel(PanelKind::Library), "Library panel", &[Shift(Key::L)]),
            bind(A::TogglePanel(PanelKind::Browse), "Browse panel", &[Shift(Key::B)]),
            bind(A::TogglePanel(PanelKind::File), "File panel", &[Shift(Key::F)]),
            bind(A::TogglePanel(PanelKind::View), "View panel", &[Shift(Key::V)]),
            bind(A::TogglePanel(PanelKind::Census), "Census panel", &[Shift(Key::C)]),
            bind(A::TogglePanel(PanelKind::Measure), "Measure panel", &[Shift(Key::M)]),
            bind(A::TogglePanel(PanelKind::Frames), "FPS panel", &[Shift(Key::P)]),
            bind(A::TogglePanel(PanelKind::Keys), "List of keys", &[Plain(Key::F1), Typed("?")]),
        ],
    ),
];

/// What is not one key for one action, for the help.
pub(super) const GESTURES: [(&str, &str); 12] = [
    ("Identify an object", "Click it"),
    ("Zoom about the pointer", "Wheel, pinch"),
    ("Pan with any tool", "Right drag, arrows"),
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

impl Trigger {
    /// `None` for what is matched as typed.
    fn shortcut(self) -> Option<KeyboardShortcut> {
        match self {
            Plain(key) => Some(KeyboardShortcut::new(Modifiers::NONE, key)),
            Command(key) => Some(KeyboardShortcut::new(Modifiers::COMMAND, key)),
            CommandShift(key) => Some(KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key)),
            Shift(key) => Some(KeyboardShortcut::new(Modifiers::SHIFT, key)),
            ControlCommand(key) => Some(KeyboardShortcut::new(Modifiers::CTRL | Modifiers::MAC_CMD, key)),
            Typed(_) => None,
        }
    }

    fn matches(self, event: &Event) -> bool {
        match (event, self.shortcut()) {
            (Event::Key { key, pressed: true, modifiers, .. }, Some(wanted)) => {
                *key == wanted.logical_key && modifiers.matches_exact(wanted.modifiers)
            }
            (Event::Text(text), _) => matches!(self, Typed(wanted) if wanted == text),
            // The clipboard's keys arrive as these, and not as key presses.
            (Event::Copy, _) => self == Command(Key::C),
            (Event::Cut, _) => self == Command(Key::X),
            (Event::Paste(_), _) => self == Command(Key::V),
            _ => false,
        }
    }
}

impl Binding {
    pub fn of(action: &Action) -> Option<&'static Self> {
        bindings().find(|binding| binding.action == *action)
    }

    /// One that has none is found in the command palette.
    pub fn has_keys(&self) -> bool {
        !self.triggers.is_empty()
    }

    pub fn keys(&self, context: &Context) -> String {
        let name = |trigger: &Trigger| match trigger {
            Typed(text) => (*text).to_owned(),
            _ => trigger.shortcut().map(|shortcut| context.format_shortcut(&shortcut)).unwrap_or_default(),
        };
        self.triggers
            .iter()
            .filter(|trigger| context.os().is_mac() || !matches!(trigger, ControlCommand(_)))
            .map(name)
            .collect::<Vec<_>>()
            .join(" or ")
    }
}

pub(super) fn bindings() -> impl Iterator<Item = &'static Binding> {
    GROUPS.iter().flat_map(|(_, bindings)| *bindings)
}

pub(super) fn action_of(event: &Event) -> Option<Action> {
    let action =
        bindings().find(|binding| binding.triggers.iter().any(|trigger| trigger.matches(event)))?.action.clone();
    (action.repeats() || !matches!(event, Event::Key { repeat: true, .. })).then_some(action)
}

/// What a key would have typed on an English keyboard, if it typed a letter of another alphabet. Such layouts have no
/// brackets of their own.
pub(super) fn as_punctuation(key: &Event, text: &Event) -> Option<Event> {
    const LAST_LATIN: char = '\u{24f}';
    let (Event::Key { physical_key: Some(key), modifiers, pressed: true, .. }, Event::Text(text)) = (key, text) else {
        return None;
    };
    let keys = [
        (Key::OpenBracket, ["[", "{"]),
        (Key::CloseBracket, ["]", "}"]),
        (Key::Comma, [",", "<"]),
        (Key::Period, [".", ">"]),
    ];
    let (_, typed) = keys
        .iter()
        .find(|(known, _)| known == key && text.chars().all(|letter| letter.is_alphabetic() && letter > LAST_LATIN))?;
    Some(Event::Text(typed[usize::from(modifiers.shift)].to_owned()))
}
