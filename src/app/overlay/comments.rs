//! A pattern's comments, in a card beside it.

use egui::{Align2, Context, RichText, Ui};

use super::action::Action;
use super::icons::Icon;
use super::widgets::{BAR_MARGINS, aside, bar};
use super::wiring::Actions;
use crate::runner::Status;
use crate::support::counted;

/// Laying text out takes about a hundred times its size in memory.
const MOST_SHOWN_COMMENT_BYTES: usize = 50_000;
const SHORTEST_FULL_LINE: usize = 52;
const WIDTH: f32 = 400.0;
/// What the minimap takes below it.
const SPARE_HEIGHT: f32 = 160.0;

/// Returns where it is, if there are any.
pub(super) fn comments_card(
    context: &Context,
    status: &Status,
    room: egui::Rect,
    actions: &mut Actions,
) -> Option<egui::Rect> {
    if status.origin.about.comments.is_empty() {
        return None;
    }
    let card = bar(context, "comments", Align2::LEFT_TOP, room.left_top(), |ui| {
        ui.set_width(WIDTH.min(room.width() * 0.36).max(150.0));
        ui.set_max_height((room.height() - SPARE_HEIGHT).max(90.0) - BAR_MARGINS.y);
        ui.allocate_ui_with_layout(
            egui::vec2(ui.available_width(), 24.0),
            egui::Layout::right_to_left(egui::Align::Center),
            |ui| {
                actions.wire(Icon::Close.button(ui, "Close the comments", false), Action::ToggleComments);
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    ui.add(egui::Label::new(RichText::new(status.name()).strong()).truncate())
                });
            },
        );
        comments(ui, &status.origin.about.comments);
    });
    Some(card)
}

fn comments(ui: &mut Ui, lines: &[String]) {
    let (mut text, mut is_cut) = (String::new(), false);
    for (index, line) in lines.iter().enumerate() {
        let room = MOST_SHOWN_COMMENT_BYTES.saturating_sub(text.len());
        // Prose that was broken to fit another width is joined up again.
        let goes_on = line.len() >= SHORTEST_FULL_LINE
            && lines
                .get(index + 1)
                .is_some_and(|next| next.starts_with(char::is_alphabetic) && !next.starts_with("http"));
        text.extend([&line[..line.floor_char_boundary(room)], if goes_on { " " } else { "\n" }]);
        is_cut = line.len() >= room;
        if is_cut {
            break;
        }
    }
    let label = egui::Label::new(RichText::new(text.trim_end()).small()).selectable(true);
    egui::ScrollArea::vertical()
        .max_height(ui.available_height() - 20.0)
        .auto_shrink([false, true])
        .show(ui, |ui| ui.add(label));
    if is_cut {
        aside(
            ui,
            format!(
                "Only the start of its {} is shown. Saving keeps them all.",
                counted(lines.len() as u64, "comment line")
            ),
        );
    }
}
