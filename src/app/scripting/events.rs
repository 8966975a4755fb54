//! Keys and clicks, in the words that Golly's `getevent` and `doevent` have for them.

use egui::{Event, Key, Modifiers, PointerButton, Pos2};

use crate::life::Point;

const NAMED_KEYS: [(Key, &str); 14] = [
    (Key::Space, "space"),
    (Key::Enter, "return"),
    (Key::Tab, "tab"),
    (Key::Backspace, "delete"),
    (Key::Delete, "delete"),
    (Key::Insert, "insert"),
    (Key::Home, "home"),
    (Key::End, "end"),
    (Key::PageUp, "pageup"),
    (Key::PageDown, "pagedown"),
    (Key::ArrowLeft, "left"),
    (Key::ArrowRight, "right"),
    (Key::ArrowUp, "up"),
    (Key::ArrowDown, "down"),
];
/// The middle button is left to the window, so that the view can always be moved.
const BUTTONS: [(PointerButton, &str); 2] = [(PointerButton::Primary, "left"), (PointerButton::Secondary, "right")];

/// An event in Golly's words, or `None` if scripts do not get it. `cell_at` gives the cell at a place, unless a control
/// is there.
pub(super) fn describe(event: &Event, cell_at: impl Fn(Pos2) -> Option<Point>) -> Option<String> {
    let command = modifier_words(Modifiers::COMMAND);
    match *event {
        Event::Key { key: Key::Escape, .. } => None,
        Event::Key { key, pressed: false, .. } => Some(format!("kup {}", key_name(key))),
        Event::Key { key, modifiers, .. } if is_named_by_its_key(key) || modifiers.command || modifiers.ctrl => {
            Some(format!("key {} {}", key_name(key), modifier_words(modifiers)))
        }
        // Digits and punctuation are taken as they are typed, which suits any keyboard.
        Event::Text(ref text) if text.chars().all(|sign| sign.is_ascii_graphic() && !sign.is_ascii_alphabetic()) => {
            Some(format!("key {text} none"))
        }
        Event::Copy => Some(format!("key c {command}")),
        Event::Cut => Some(format!("key x {command}")),
        Event::Paste(_) => Some(format!("key v {command}")),
        Event::PointerButton { pos, button, pressed, modifiers } => {
            let (_, name) = BUTTONS.iter().find(|(known, _)| *known == button)?;
            let click = |cell: Point| format!("click {} {} {name} {}", cell.x, cell.y, modifier_words(modifiers));
            if pressed { cell_at(pos).map(click) } else { Some(format!("mup {name}")) }
        }
        _ => None,
    }
}

/// The reverse of [`describe`], for a press of a key or a button.
pub(super) fn parse(event: &str, position_of: impl Fn(Point) -> Pos2) -> Option<Event> {
    match event.split(' ').collect::<Vec<_>>()[..] {
        ["key", sign, "none"] if sign.len() == 1 && sign.starts_with(|sign: char| sign.is_ascii_punctuation()) => {
            Some(Event::Text(sign.to_owned()))
        }
        ["key", name, words] => {
            let key = Key::ALL.iter().copied().find(|&key| key_name(key) == name)?;
            Some(Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: modifiers_of(words) })
        }
        ["click", x, y, name, words] => Some(Event::PointerButton {
            pos: position_of(Point::new(x.parse().ok()?, y.parse().ok()?)),
            button: BUTTONS.iter().find(|(_, known)| *known == name)?.0,
            pressed: true,
            modifiers: modifiers_of(words),
        }),
        _ => None,
    }
}

fn key_name(key: Key) -> String {
    let named = NAMED_KEYS.iter().find(|(known, _)| *known == key);
    named.map_or_else(|| key.symbol_or_name().to_lowercase().replace('−', "-"), |(_, name)| (*name).to_owned())
}

/// Letters, function keys and those that type nothing.
fn is_named_by_its_key(key: Key) -> bool {
    let is_a_letter = key.name().len() == 1 && key.name().starts_with(char::is_alphabetic);
    let is_a_function = key.name().strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok());
    is_a_letter || is_a_function || NAMED_KEYS.iter().any(|(known, _)| *known == key)
}

fn modifier_words(Modifiers { alt, ctrl, shift, mac_cmd, command }: Modifiers) -> String {
    let is_mac = cfg!(target_os = "macos");
    let held = [
        (alt, "alt"),
        (mac_cmd || (command && is_mac), "cmd"),
        (ctrl || (command && !is_mac), "ctrl"),
        (shift, "shift"),
    ];
    let words = String::from_iter(held.into_iter().filter_map(|(is_held, word)| is_held.then_some(word)));
    if words.is_empty() { "none".to_owned() } else { words }
}

fn modifiers_of(words: &str) -> Modifiers {
    let [alt, ctrl, shift, mac_cmd] = ["alt", "ctrl", "shift", "cmd"].map(|word| words.contains(word));
    Modifiers { alt, ctrl, shift, mac_cmd, command: if cfg!(target_os = "macos") { mac_cmd } else { ctrl } }
}
