//! Messages under the toolbar: progress, errors, notes, the offer to resume and the first hint.

use egui::{Align2, Context, RichText, Ui, pos2};

use super::action::Action;
use super::icons::Icon;
use super::{Overlay, style};
use crate::journal::PastJournal;
use crate::runner::Status;

const MOST_SHOWN: usize = 4;
const WIDEST: f32 = 620.0;
const HINT: &str = "Drag to pan  ·  Scroll to zoom  ·  Space pauses  ·  F1 lists the keys";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NoticeKind {
    Note,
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
}

impl Default for Notices {
    fn default() -> Self {
        Self { list: Vec::new(), shows_hint: true, offer: None }
    }
}

impl Notices {
    pub fn add(&mut self, text: String, kind: NoticeKind) {
        let text = style::sentence(&text);
        self.list.retain(|notice| notice.text != text);
        self.list.push(Notice { text, kind, expires: None });
        self.list.drain(..self.list.len().saturating_sub(MOST_SHOWN));
    }

    pub fn dismiss(&mut self) {
        self.list.clear();
        self.offer = None;
    }
}

impl Overlay {
    pub(super) fn show_notices(&mut self, context: &Context, status: &Status, room: egui::Rect) {
        let (mut top, mut count) = (self.editing_bar(context, status, room), 0);
        let mut line = |contents: &mut dyn FnMut(&mut Ui)| {
            count += 1;
            let bar =
                style::bar(context, &format!("notice {count}"), Align2::CENTER_TOP, pos2(room.center().x, top), |ui| {
                    ui.set_max_width(WIDEST.min(room.width()) - style::BAR_MARGINS.x);
                    ui.horizontal(contents);
                });
            top = bar.bottom() + style::GAP / 2.0;
        };

        if let Some((label, fraction)) = status.busy {
            line(&mut |ui| {
                ui.label(label);
                ui.add(egui::ProgressBar::new(fraction as f32).desired_width(150.0).desired_height(8.0));
                self.button(ui, "Stop", Action::Escape, status);
            });
        }
        for trouble in status.journal_trouble.as_deref().map(style::sentence).iter().chain(&self.shader_error) {
            line(&mut |ui| message(ui, trouble, true, 0.0));
        }
        if let Some(earlier) = self.notices.offer.clone() {
            line(&mut |ui| {
                message(ui, &format!("Last time: {}", earlier.summary), false, 110.0);
                self.wire(ui.button(RichText::new("Resume").color(style::accent(ui))), Action::Resume, status);
                self.notices.offer.take_if(|_| Icon::Close.button(ui, "Dismiss the offer", false).clicked());
            });
        }

        let now = context.input(|input| input.time);
        self.notices.list.retain_mut(|notice| {
            let is_error = notice.kind != NoticeKind::Note;
            let left = *notice.expires.get_or_insert(now + if is_error { 15.0 } else { 6.0 }) - now;
            if notice.kind != NoticeKind::Lasting {
                if left <= 0.0 {
                    return false;
                }
                context.request_repaint_after_secs(left as f32);
            }
            let mut is_kept = true;
            line(&mut |ui| {
                message(ui, &notice.text, is_error, 34.0);
                is_kept = !Icon::Close.button(ui, "Dismiss", false).clicked();
            });
            is_kept
        });
        if self.notices.shows_hint && !self.is_hidden {
            line(&mut |ui| message(ui, HINT, false, 0.0));
        }
    }
}

/// Wrapped text that leaves `reserved` points for the controls after it.
fn message(ui: &mut Ui, text: &str, is_error: bool, reserved: f32) {
    let colour = if is_error { ui.visuals().warn_fg_color } else { ui.visuals().text_color() };
    let font = egui::TextStyle::Body.resolve(ui.style());
    ui.label(ui.painter().layout(text.to_owned(), font, colour, ui.available_width() - reserved));
}
