//! The ways in which a command can be typed.

use Trigger::{Command, CommandShift, ControlCommand, Ctrl, CtrlShift, Plain, Shift, Typed};
use egui::{Event, Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trigger {
    Plain(Key),
    Shift(Key),
    Command(Key),
    /// Only on macOS.
    ControlCommand(Key),
    CommandShift(Key),
    /// With Ctrl on macOS too, where Cmd and this key belong to the system.
    Ctrl(Key),
    CtrlShift(Key),
    /// Punctuation is matched as typed, so that it works on any keyboard layout.
    Typed(&'static str),
}

impl Trigger {
    /// The key and its modifiers, or `None` for a trigger that is matched as typed.
    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        match self {
            Plain(key) => Some(KeyboardShortcut::new(Modifiers::NONE, key)),
            Command(key) => Some(KeyboardShortcut::new(Modifiers::COMMAND, key)),
            CommandShift(key) => Some(KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key)),
            Shift(key) => Some(KeyboardShortcut::new(Modifiers::SHIFT, key)),
            ControlCommand(key) => Some(KeyboardShortcut::new(Modifiers::CTRL | Modifiers::MAC_CMD, key)),
            Ctrl(key) => Some(KeyboardShortcut::new(Modifiers::CTRL, key)),
            CtrlShift(key) => Some(KeyboardShortcut::new(Modifiers::CTRL | Modifiers::SHIFT, key)),
            Typed(_) => None,
        }
    }

    pub fn matches(self, event: &Event) -> bool {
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

/// What a key would have typed on an English keyboard, if it typed a letter of another alphabet. Such layouts have no
/// brackets of their own.
pub(crate) fn as_punctuation(key: &Event, text: &Event) -> Option<Event> {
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
