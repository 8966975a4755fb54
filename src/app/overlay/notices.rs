//! Messages under the toolbar: progress, errors, notes, the offer to resume and the first hint.

use egui::{Align2, Context, RichText, Ui, pos2};

use super::action::Action;
use super::icons::Icon;
use super::style::accent;
use super::widgets::{BAR_MARGINS, GAP, bar};
use super::wiring::Actions;
use crate::journal::PastJournal;
use crate::runner::{Busy, Status};
use crate::support::{grouped, printable, sentence};

const MOST_SHOWN: usize = 4;
const WIDEST: f32 = 620.0;
const HINT: &str = "Drag to pan  ·  Scroll to zoom  ·  Click to identify  ·  Space pauses";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NoticeKind {
    Note,
    /// A note with a button that undoes what it tells of.
    Undoable,
    Error,
    /// An error that stays until it is dismissed.
    Lasting,
}

struct Notice {
    text: String,
    kind: NoticeKind,
    /// In egui's time, from when it is first shown.
    expires: Option<f64>,
}

pub(super) struct Notices {
    list: Vec<Notice>,
    pub shows_hint: bool,
    pub offer: Option<PastJournal>,
    pub shader_error: Option<String>,
}

impl Default for Notices {
    fn default() -> Self {
        Self { list: Vec::new(), shows_hint: true, offer: None, shader_error: None }
    }
}

impl Notices {
    pub fn add(&mut self, text: String, kind: NoticeKind) {
        let text = sentence(&printable(&text));
        self.list.retain(|notice| notice.text != text);
        self.list.push(Notice { text, kind, expires: None });
        self.list.drain(..self.list.len().saturating_sub(MOST_SHOWN));
    }

    /// Undo would now take back something else.
    pub fn withdraw_undo(&mut self) {
        self.list.retain(|notice| notice.kind != NoticeKind::Undoable);
    }

    pub fn dismiss(&mut self) {
        self.list.clear();
        self.offer = None;
    }

    /// From the top of `room` downward.
    pub fn show(
        &mut self,
        context: &Context,
        status: &Status,
        shows_progress: bool,
        room: egui::Rect,
        actions: &mut Actions,
    ) {
        let (mut top, mut count) = (room.top(), 0);
        let mut line = |contents: &mut dyn FnMut(&mut Ui)| {
            count += 1;
            let bar = bar(context, &format!("notice {count}"), Align2::CENTER_TOP, pos2(room.center().x, top), |ui| {
                ui.set_max_width(WIDEST.min(room.width()) - BAR_MARGINS.x);
                ui.horizontal(contents);
            });
            top = bar.bottom() + GAP / 2.0;
        };

        if shows_progress && let Some(busy) = &status.backlog.busy {
            line(&mut |ui| {
                progress(ui, busy);
                actions.wire(ui.button("Stop").on_hover_text("Stop, and drop what waits (Esc)"), Action::StopWork);
            });
            if !busy.waiting.is_empty() {
                line(&mut |ui| waiting_list(ui, busy));
            }
        }
        for trouble in status
            .files
            .journal_trouble
            .as_deref()
            .map(|trouble| sentence(&printable(trouble)))
            .iter()
            .chain(&self.shader_error)
        {
            line(&mut |ui| message(ui, trouble, true, 0.0));
        }
        if let Some(earlier) = self.offer.clone() {
            line(&mut |ui| {
                message(ui, &format!("Last time: {}", earlier.summary), false, 110.0);
                actions.wire(ui.button(RichText::new("Resume").color(accent(ui))), Action::Resume);
                if Icon::Close.button(ui, "Dismiss the offer", false).clicked() {
                    self.offer = None;
                }
            });
        }

        let now = context.input(|input| input.time);
        self.list.retain_mut(|notice| {
            let is_error = matches!(notice.kind, NoticeKind::Error | NoticeKind::Lasting);
            let left = *notice.expires.get_or_insert(now + if is_error { 15.0 } else { 6.0 }) - now;
            if notice.kind != NoticeKind::Lasting {
                if left <= 0.0 {
                    return false;
                }
                context.request_repaint_after_secs(left as f32);
            }
            let mut is_kept = true;
            line(&mut |ui| {
                let is_undoable = notice.kind == NoticeKind::Undoable;
                message(ui, &notice.text, is_error, if is_undoable { 110.0 } else { 34.0 });
                if is_undoable {
                    actions.button(ui, "Undo that", Action::Undo);
                }
                is_kept = !Icon::Close.button(ui, "Dismiss", false).clicked();
            });
            is_kept
        });
        if self.shows_hint {
            line(&mut |ui| {
                let keys =
                    ui.ctx().format_shortcut(&egui::KeyboardShortcut::new(egui::Modifiers::COMMAND, egui::Key::K));
                message(ui, &format!("{HINT}  ·  {keys} finds any command"), false, 0.0)
            });
        }
    }
}

/// Wrapped text that leaves `reserved` points for the controls after it.
fn message(ui: &mut Ui, text: &str, is_error: bool, reserved: f32) {
    let colour = if is_error { ui.visuals().warn_fg_color } else { ui.visuals().text_color() };
    let font = egui::TextStyle::Body.resolve(ui.style());
    ui.label(ui.painter().layout(text.to_owned(), font, colour, ui.available_width() - reserved));
}

/// What is taking long, and how far it has got.
pub(super) fn progress(ui: &mut Ui, busy: &Busy) {
    let label = sentence(&printable(&busy.label.chars().take(40).collect::<String>()));
    let destination = busy.destination.map(|generation| format!(" to generation {}", grouped(generation)));
    ui.label(format!("{}{}", label.trim_end_matches('.'), destination.unwrap_or_default()));
    ui.add(egui::ProgressBar::new(busy.fraction as f32).desired_width(120.0).desired_height(8.0));
}

pub(super) fn waiting_list(ui: &mut Ui, busy: &Busy) {
    if !busy.waiting.is_empty() {
        message(ui, &format!("Waiting: {}", printable(&busy.waiting)), false, 0.0);
    }
}
