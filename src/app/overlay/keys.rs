//! The one table that binds the keys, and from which their help and tooltips are made.

use Trigger::{Command, CommandShift, Plain, Typed};
use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use super::action::{Action, Editing, Exploring, PanelKind, Steering, Tool};
use crate::life::Transform;

#[derive(Clone, Copy, PartialEq)]
enum Trigger {
    Plain(Key),
    Command(Key),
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

pub(super) const GROUPS: [(&str, &[Binding]); 5] = [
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
            bind(A::ClearGrid, "Clear the grid", &[Command(Key::N)]),
        ],
    ),
    (
        "View",
        &[
            bind(A::Steer(Steering::ZoomIn), "Zoom in", &[Typed("]")]),
            bind(A::Steer(Steering::ZoomOut), "Zoom out", &[Typed("[")]),
            bind(A::Steer(Steering::Fit), "Fit the pattern", &[Plain(Key::F)]),
            bind(A::Steer(Steering::FitGrid), "Fit the whole grid", &[Plain(Key::W)]),
            bind(A::Steer(Steering::GoToOrigin), "Go to the origin", &[Plain(Key::M)]),
            bind(A::ToggleActivity, "Light up activity", &[Plain(Key::A)]),
            bind(A::Steer(Steering::NextHotSpot), "Next active spot", &[Plain(Key::J)]),
            bind(A::Steer(Steering::FollowShip), "Follow a ship", &[Plain(Key::K)]),
            bind(A::NextTheme, "Next theme", &[Plain(Key::T)]),
            bind(A::ToggleGridLines, "Grid lines", &[Plain(Key::L)]),
            bind(A::ToggleOverlay, "Hide the overlay", &[Plain(Key::H)]),
            bind(A::ToggleFullScreen, "Full screen", &[Plain(Key::F11)]),
        ],
    ),
    (
        "Objects",
        &[
            bind(A::Explore(Exploring::Identify), "Identify", &[Plain(Key::I)]),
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
            bind(A::Edit(E::UseTool(Tool::Select)), "Select", &[Plain(Key::F4)]),
            bind(A::Edit(E::UseTool(Tool::Pan)), "Pan", &[Plain(Key::F5)]),
            bind(A::Undo, "Undo", &[Command(Key::Z)]),
            bind(A::Redo, "Redo", &[Command(Key::Y), CommandShift(Key::Z)]),
            bind(A::Edit(E::SelectAll), "Select all", &[Command(Key::A)]),
            bind(A::Edit(E::Copy), "Copy", &[Command(Key::C)]),
            bind(A::Edit(E::Cut), "Cut", &[Command(Key::X)]),
            bind(A::Paste, "Paste", &[Command(Key::V)]),
            bind(A::Edit(E::ClearSelection), "Clear the selection", &[Plain(Key::Delete), Plain(Key::Backspace)]),
            bind(A::Edit(E::FillSelection), "Fill the selection", &[Command(Key::Num5)]),
            bind(A::Edit(E::Transform(Transform::FlipLeftRight)), "Flip left to right", &[Plain(Key::X)]),
            bind(A::Edit(E::Transform(Transform::FlipTopBottom)), "Flip top to bottom", &[Plain(Key::Y)]),
            bind(A::Edit(E::Transform(Transform::Clockwise)), "Rotate clockwise", &[Typed(">")]),
            bind(A::Edit(E::Transform(Transform::Anticlockwise)), "Rotate anticlockwise", &[Typed("<")]),
            bind(A::Escape, "Cancel, deselect or close", &[Plain(Key::Escape)]),
        ],
    ),
    (
        "Files",
        &[
            bind(A::Open, "Open a pattern", &[Command(Key::O)]),
            bind(A::OpenClipboard, "Open the clipboard", &[CommandShift(Key::O)]),
            bind(A::Resume, "Resume the last world", &[CommandShift(Key::T)]),
            bind(A::Save, "Save the world", &[Command(Key::S)]),
            bind(A::TogglePanel(PanelKind::Keys), "List of keys", &[Plain(Key::F1), Typed("?")]),
            bind(A::Quit, "Quit", &[Command(Key::Q)]),
        ],
    ),
];

/// What is not a key press, for the help.
pub(super) const GESTURES: [(&str, &str); 6] = [
    ("Identify an object", "Click it"),
    ("Zoom about the pointer", "Wheel, pinch"),
    ("Pan with any tool", "Right drag, arrows"),
    ("Erase while drawing", "Shift+drag"),
    ("Move the selection", "Drag inside it"),
    ("Place a paste and keep it", "Shift+click"),
];

impl Trigger {
    /// `None` for what is matched as typed.
    fn shortcut(self) -> Option<KeyboardShortcut> {
        match self {
            Plain(key) => Some(KeyboardShortcut::new(Modifiers::NONE, key)),
            Command(key) => Some(KeyboardShortcut::new(Modifiers::COMMAND, key)),
            CommandShift(key) => Some(KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key)),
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

    pub fn keys(&self, context: &Context) -> String {
        let name = |trigger: &Trigger| match trigger {
            Typed(text) => (*text).to_owned(),
            _ => trigger.shortcut().map(|shortcut| context.format_shortcut(&shortcut)).unwrap_or_default(),
        };
        self.triggers.iter().map(name).collect::<Vec<_>>().join(" or ")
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
