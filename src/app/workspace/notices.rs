//! The one box of messages, at the bottom of the cells: long work, and under it the message that matters most.

use std::collections::VecDeque;

use egui::{Align2, Context, Ui};

use crate::app::commands::{Action, Actions, ScriptAction, TabAction, TimeAction};
use crate::app::scripting::ScriptRun;
use crate::app::widgets::{GAP, Icon, TIGHT, colours, floating, icon_button, icon_text, primary_button};
use crate::runner::{Busy, Status};
use crate::support::{grouped, printable, sentence};

const WIDEST: f32 = 600.0;
const MAX_WAITING_ERRORS: usize = 5;
const LONGEST_SCRIPT_MESSAGE: usize = 400;
/// The seconds for which a note and an error stay.
const NOTE_STAYS: f64 = 5.0;
const ERROR_STAYS: f64 = 15.0;
const HINT: &str = "Drag to pan  ·  Scroll to zoom  ·  Click an object to name it";

struct Notice {
    text: String,
    stays: f64,
    /// In egui's time, from when it is first shown.
    expires: Option<f64>,
}

#[derive(Default)]
pub(super) struct Notices {
    /// Errors are shown one at a time, and before any note.
    errors: VecDeque<Notice>,
    note: Option<Notice>,
    pub shader_error: Option<String>,
    /// A description of the last window's tabs, which can be brought back.
    pub offer: Option<String>,
    pub shows_hint: bool,
}

impl Notices {
    /// Shows a note in place of the last, or after it if that has not been seen yet.
    pub fn note(&mut self, text: &str) {
        let text = sentence(&printable(text));
        let unseen = self.note.take().filter(|note| note.expires.is_none());
        let text = unseen
            .filter(|note| !note.text.contains(&text) && note.text.len() < 400)
            .map_or(text.clone(), |note| format!("{} {text}", note.text));
        self.note = Some(Notice { stays: NOTE_STAYS + text.len() as f64 / 40.0, text, expires: None });
    }

    pub fn error(&mut self, text: &str) {
        self.add_error(text, ERROR_STAYS);
    }

    /// An error that stays until it is dismissed.
    pub fn warning(&mut self, text: &str) {
        self.add_error(text, f64::INFINITY);
    }

    /// Puts an error first, since the latest answers what was done last.
    fn add_error(&mut self, text: &str, stays: f64) {
        let text = sentence(&printable(text));
        self.errors.retain(|error| error.text != text);
        self.errors.push_front(Notice { text, stays, expires: None });
        self.errors.truncate(MAX_WAITING_ERRORS);
    }

    pub fn latest_error(&self) -> Option<&str> {
        self.errors.front().map(|error| error.text.as_str())
    }

    /// Dismisses the message on show. Returns whether there was one.
    pub fn dismiss(&mut self) -> bool {
        self.errors.pop_front().is_some() || self.note.take().is_some() || self.offer.take().is_some()
    }

    pub fn show(
        &mut self,
        context: &Context,
        status: Option<&Status>,
        script: Option<&ScriptRun>,
        shows_progress: bool,
        room: egui::Rect,
        actions: &mut Actions,
    ) {
        let now = context.input(|input| input.time);
        let is_over = |notice: &mut Notice| notice.expires.is_some_and(|time| time <= now);
        self.errors.retain_mut(|error| !is_over(error));
        self.note.take_if(is_over);
        // An error that has been seen gives way to a note on what was done since.
        if self.note.as_ref().is_some_and(|note| note.expires.is_none()) {
            self.errors.retain(|error| error.expires.is_none_or(f64::is_infinite));
        }
        let busy = status.and_then(|status| status.backlog.busy.as_ref()).filter(|_| shows_progress);
        let trouble = status
            .and_then(|status| status.files.journal_trouble.as_deref())
            .map(|trouble| sentence(&printable(trouble)));
        let lasting = trouble.or(self.shader_error.clone());
        if busy.is_none()
            && script.is_none()
            && lasting.is_none()
            && self.errors.is_empty()
            && self.note.is_none()
            && self.offer.is_none()
            && !self.shows_hint
        {
            return;
        }
        floating(context, "notices", (Align2::CENTER_BOTTOM, room.center_bottom()), room, |ui| {
            ui.set_max_width(WIDEST.min(room.width() - GAP));
            ui.spacing_mut().item_spacing.x = GAP;
            if let Some(script) = script {
                line(ui, |ui| {
                    let message = String::from_iter(script.message.trim().chars().take(LONGEST_SCRIPT_MESSAGE));
                    text(
                        ui,
                        &if message.is_empty() { format!("Running {}", script.name) } else { printable(&message) },
                        false,
                        60.0,
                    );
                    actions.wire(
                        ui.button("Stop").on_hover_text("Stop the script (Esc)"),
                        Action::Script(ScriptAction::Stop),
                    );
                });
            } else if let Some(busy) = busy {
                line(ui, |ui| {
                    progress(ui, busy);
                    actions.wire(
                        ui.button("Stop").on_hover_text("Stop, and drop what waits (Esc)"),
                        Action::Time(TimeAction::StopWork),
                    );
                });
            }
            if let Some(busy) = busy.filter(|busy| !busy.waiting.is_empty()) {
                line(ui, |ui| waiting_list(ui, busy));
            }
            self.message(ui, now, lasting, busy.is_some() || script.is_some(), actions);
        });
    }

    fn message(&mut self, ui: &mut Ui, now: f64, lasting: Option<String>, is_busy: bool, actions: &mut Actions) {
        let is_error = !self.errors.is_empty();
        let mut is_dismissed = false;
        if let Some(notice) = self.errors.front_mut().or(self.note.as_mut()) {
            let left = *notice.expires.get_or_insert(now + notice.stays) - now;
            if left.is_finite() {
                ui.ctx().request_repaint_after_secs(left as f32);
            }
            line(ui, |ui| {
                text(ui, &notice.text, is_error, 36.0);
                is_dismissed = icon_button(ui, Icon::X, "Dismiss", false).clicked();
            });
        } else if let Some(lasting) = lasting {
            line(ui, |ui| text(ui, &lasting, true, 0.0));
        } else if let Some(offer) = &self.offer {
            line(ui, |ui| {
                text(ui, &format!("Last time: {offer}"), false, 140.0);
                actions.wire(primary_button(ui, "Bring back"), Action::Tabs(TabAction::Restore));
                is_dismissed = icon_button(ui, Icon::X, "Dismiss the offer", false).clicked();
            });
        } else if self.shows_hint && !is_busy {
            line(ui, |ui| text(ui, HINT, false, 0.0));
        }
        if is_dismissed {
            self.dismiss();
        }
    }
}

fn line(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.add_space(GAP);
        contents(ui);
    });
}

/// Text that wraps, and leaves `reserved` points for the controls after it.
fn text(ui: &mut Ui, text: &str, is_error: bool, reserved: f32) {
    let colours = colours(ui.ctx());
    if is_error {
        ui.label(icon_text(Icon::TriangleAlert).color(colours.warning));
    }
    let font = egui::TextStyle::Body.resolve(ui.style());
    ui.label(ui.painter().layout(text.to_owned(), font, colours.text, ui.available_width() - reserved - GAP));
    if reserved == 0.0 {
        ui.add_space(TIGHT);
    }
}

/// What is taking long, and how far it has got.
pub(super) fn progress(ui: &mut Ui, busy: &Busy) {
    let label = sentence(&printable(&busy.label.chars().take(40).collect::<String>()));
    let destination = busy.destination.map(|generation| format!(" to generation {}", grouped(generation)));
    text(ui, &format!("{}{}", label.trim_end_matches('.'), destination.unwrap_or_default()), false, 170.0);
    ui.add(
        egui::ProgressBar::new(busy.fraction as f32)
            .desired_width(100.0)
            .desired_height(6.0)
            .fill(colours(ui.ctx()).accent),
    );
}

pub(super) fn waiting_list(ui: &mut Ui, busy: &Busy) {
    if !busy.waiting.is_empty() {
        text(ui, &format!("Waiting: {}", printable(&busy.waiting)), false, 0.0);
    }
}
