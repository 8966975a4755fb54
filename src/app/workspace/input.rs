//! Gives each event of the keyboard and the pointer to the part that it is for.

use egui::{Context, Event};

use crate::app::commands::{Action, Actions, action_of, as_punctuation};
use crate::app::tab::{Tabs, WorldTab, arrow_of};

/// Who has the keyboard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keyboard {
    Cells,
    /// A field or a menu, which leaves only the global keys, and takes Escape itself.
    Control,
    Dialog,
}

/// Routes one event, given with the one before it. Returns whether it was used on the cells.
pub(super) fn route(
    [before, event]: [&Event; 2],
    keyboard: Keyboard,
    context: &Context,
    tabs: &mut Tabs,
    actions: &mut Actions,
) -> bool {
    if keyboard != Keyboard::Dialog {
        activate_pane(event, context, tabs);
    }
    let mut world = tabs.world_mut().filter(|world| world.is_open());
    if let Some(world) = &mut world {
        if is_deliberate(event) {
            world.navigator.end_glide();
        }
        if keyboard == Keyboard::Cells && edit_by_key(event, context, world, actions) {
            return true;
        }
    }
    match (action_of(as_punctuation(before, event).as_ref().unwrap_or(event)), keyboard) {
        (Some(action), Keyboard::Cells) | (Some(action @ (Action::Escape | Action::Quit)), Keyboard::Dialog) => {
            actions.push(action)
        }
        (Some(action), Keyboard::Control) if action.is_global() => actions.push(action),
        _ => return world.is_some_and(|world| world.take_pointer(event, context, actions)),
    }
    false
}

/// A press or a scroll in the pane beside the active one makes that the active one.
fn activate_pane(event: &Event, context: &Context, tabs: &mut Tabs) {
    let position = match *event {
        Event::PointerButton { pos, pressed: true, .. } => Some(pos),
        Event::MouseWheel { .. } | Event::Zoom(_) => context.pointer_hover_pos(),
        _ => None,
    };
    let is_free = |at: &egui::Pos2| context.layer_id_at(*at).is_none_or(|layer| layer.order == egui::Order::Background);
    let Some(position) =
        position.filter(|at| is_free(at) && tabs.world().is_none_or(|world| world.pointer.drag.is_none()))
    else {
        return;
    };
    let holds = |id: &_| {
        tabs.get(*id).and_then(|tab| tab.world()).is_some_and(|world| world.navigator.pane(context).contains(position))
    };
    if let Some(id) = tabs.in_view().into_iter().find(holds) {
        tabs.show(id);
    }
}

/// Returns whether the event was an arrow or an Enter that the editor has taken.
fn edit_by_key(event: &Event, context: &Context, world: &mut WorldTab, actions: &mut Actions) -> bool {
    let WorldTab { editor, navigator, status, .. } = world;
    match (event, arrow_of(event)) {
        (_, Some((by, modifiers))) if editor.takes_arrows() => {
            let moved = editor.nudge(by, modifiers, navigator.middle(), status.grid, actions);
            navigator.keep_in_view(moved, context);
        }
        (Event::Key { key: egui::Key::Enter, pressed: true, modifiers, repeat: false, .. }, _)
            if editor.awaits_confirming() =>
        {
            editor.confirm(modifiers.shift, status.grid, actions)
        }
        _ => return false,
    }
    true
}

/// Whether an event is the user's doing. Merely moving the pointer is not.
fn is_deliberate(event: &Event) -> bool {
    use Event::{Key, MouseWheel, PointerButton, Touch, Zoom};
    matches!(
        event,
        Key { pressed: true, .. } | PointerButton { pressed: true, .. } | MouseWheel { .. } | Zoom(_) | Touch { .. }
    )
}
