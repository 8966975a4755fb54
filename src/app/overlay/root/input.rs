//! Gives each event of the keyboard and the pointer to the part that it is for.

use super::Overlay;
use crate::app::overlay::action::Action;
use crate::app::overlay::editor::arrow_of;
use crate::app::overlay::keys::{action_of, as_punctuation};
use crate::app::overlay::pointer::Reach;
use crate::app::overlay::purpose::Purpose;
use crate::app::overlay::wiring::Actions;
use crate::runner::Status;
use egui::Context;

impl Overlay {
    /// Takes keys and pointer in the order that they came, however slow the frame was.
    pub(super) fn take_input(&mut self, context: &Context, status: &Status) {
        // While a control has the keyboard, the keys are its own.
        let (has_keyboard, actions) =
            (!context.egui_wants_keyboard_input() && self.palette.is_none(), &mut Actions::default());
        let events = context.input(|input| input.events.clone());
        for (index, event) in events.iter().enumerate() {
            if is_deliberate(event) {
                self.navigator.end_glide();
            }
            let punctuation = index.checked_sub(1).and_then(|before| as_punctuation(&events[before], event));
            let was_an_edit = has_keyboard && self.edit_by_key(event, context, status, actions);
            let reach =
                &mut Reach { navigator: &mut self.navigator, editor: &mut self.editor, grid: status.grid, actions };
            match action_of(punctuation.as_ref().unwrap_or(event)) {
                _ if was_an_edit => self.notices.shows_hint = false,
                Some(action)
                    if has_keyboard || action.is_global() || (action == Action::Escape && self.palette.is_some()) =>
                {
                    actions.push(action)
                }
                _ if self.pointer.take(event, context, reach) => {
                    self.notices.shows_hint = false;
                    self.explorer.interrupt();
                }
                _ => {}
            }
            self.act_on(actions, status);
        }
        if let Some(file) = context.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned())) {
            self.use_file(Purpose::Open, file, status);
        }
    }

    /// Returns whether the event was an arrow or an Enter that the editor has taken.
    fn edit_by_key(&mut self, event: &egui::Event, context: &Context, status: &Status, actions: &mut Actions) -> bool {
        match (event, arrow_of(event)) {
            (_, Some((by, modifiers))) if self.editor.takes_arrows() => {
                let moved = self.editor.nudge(by, modifiers, self.navigator.middle(), status.grid, actions);
                self.navigator.keep_in_view(moved, context);
            }
            (egui::Event::Key { key: egui::Key::Enter, pressed: true, modifiers, repeat, .. }, _)
                if self.editor.awaits_confirming() && !repeat =>
            {
                self.editor.confirm(modifiers.shift, status.grid, actions)
            }
            _ => return false,
        }
        true
    }
}

/// Whether an event is the user's doing. Merely moving the pointer is not.
fn is_deliberate(event: &egui::Event) -> bool {
    use egui::Event::{Key, MouseWheel, PointerButton, Touch, Zoom};
    matches!(
        event,
        Key { pressed: true, .. } | PointerButton { pressed: true, .. } | MouseWheel { .. } | Zoom(_) | Touch { .. }
    )
}
