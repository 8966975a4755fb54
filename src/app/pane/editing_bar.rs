//! The controls of whatever is being edited: a paste, a selection or the brush.

use egui::{Align2, Context, Ui, pos2, vec2};

use crate::app::commands::{
    Action, Actions, CameraAction, DialogKind, EditAction, ExploreAction, FileAction, FilePurpose, Tool,
};
use crate::app::tab::{Editor, WorldTab};
use crate::app::widgets::{
    CONTROL, GAP, Icon, TIGHT, colours, dropdown, floating, icon_button, menu, menu_item, readout, slider, state_colour,
};
use crate::life::{Point, Rect, Rule, Transform};
use crate::runner::{PasteMode, Status};
use crate::support::{counted, grouped, printable, sentence};

const FURTHEST_FORESIGHT: u64 = 10_000;
const TURNS: [(Icon, Transform); 3] = [
    // The icon set names these for the line of the mirror.
    (Icon::FlipVertical2, Transform::FlipLeftRight),
    (Icon::FlipHorizontal2, Transform::FlipTopBottom),
    (Icon::RotateCw, Transform::Clockwise),
];

pub(super) fn editing_bar(context: &Context, tab: &mut WorldTab, room: egui::Rect, actions: &mut Actions) {
    let WorldTab { editor, status, navigator, pointer, .. } = tab;
    let top = (Align2::CENTER_TOP, room.center_top());
    if editor.floating.is_some() {
        floating(context, "placing", top, room, |ui| placing_controls(ui, editor, status, room.width(), actions));
    } else if matches!(editor.tool, Tool::Draw | Tool::Pick) {
        floating(context, "drawing", top, room, |ui| brush_controls(ui, editor, status.rule, room.width()));
    } else if let Some(rect) = editor.selection.filter(|_| pointer.drag.is_none()) {
        let x = rect.middle().x;
        let [above, below] = [rect.y, rect.end().y].map(|y| navigator.corner_of(Point::new(x, y), context));
        let x = above.x.clamp(room.left(), room.right());
        let place = if above.y - room.top() > CONTROL + 2.0 * GAP || below.y > room.bottom() - CONTROL {
            (Align2::CENTER_BOTTOM, pos2(x, above.y.clamp(room.top(), room.bottom()) - GAP))
        } else {
            (Align2::CENTER_TOP, pos2(x, below.y.max(room.top()) + GAP))
        };
        floating(context, "selecting", place, room, |ui| {
            ui.horizontal(|ui| selection_controls(ui, rect, status, room.width(), actions));
        });
    }
}

/// A rectangle's size and its top-left corner, in words.
fn place_of(rect: Rect) -> String {
    format!("{} × {} at {},{}", grouped(rect.width.unsigned_abs()), grouped(rect.height.unsigned_abs()), rect.x, rect.y)
}

fn placing_controls(ui: &mut Ui, editor: &mut Editor, status: &Status, width: f32, actions: &mut Actions) {
    let Some((frame, phase)) = editor.floating.as_ref().map(|floating| (floating.frame, floating.phase)) else {
        return;
    };
    ui.set_width(width.min(420.0) - GAP);
    ui.horizontal_wrapped(|ui| {
        for (icon, turn) in TURNS {
            actions.icon_button(ui, icon, false, Action::Edit(EditAction::Transform(turn)));
        }
        ui.separator();
        actions.icon_button(ui, Icon::ChevronLeft, false, Action::Edit(EditAction::Rewind));
        readout(ui, "Phase", &phase.to_string(), 72.0);
        actions.icon_button(ui, Icon::ChevronRight, false, Action::Edit(EditAction::Advance));
        ui.separator();
        let mode = dropdown(ui, "Paste mode", PasteMode::ALL[editor.mode as usize].1, 68.0);
        menu(egui::Popup::menu(&mode), 250.0, |ui| {
            let meanings = ["Adds to the cells", "Toggles them", "Replaces them", "Keeps what both have"];
            for ((choice, name), meaning) in PasteMode::ALL.into_iter().zip(meanings) {
                if menu_item(ui, name, meaning, editor.mode == choice).clicked() {
                    editor.mode = choice;
                }
            }
        });
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            actions.wire(ui.add(egui::Button::new("Cancel").frame_when_inactive(false)), Action::Escape);
        });
    });
    ui.horizontal(|ui| {
        actions.icon_button(ui, Icon::Ghost, editor.shows_ghost, Action::Edit(EditAction::ToggleGhost));
        ui.add_enabled_ui(editor.shows_ghost, |ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.spacing_mut().slider_width = (ui.available_width() - 175.0).max(30.0);
            let rail =
                egui::Slider::new(&mut editor.foresight, 1..=FURTHEST_FORESIGHT).logarithmic(true).show_value(false);
            slider(ui, rail).accessible_name("Generations ahead");
            let number = egui::DragValue::new(&mut editor.foresight).range(1..=FURTHEST_FORESIGHT);
            ui.add_sized([56.0, CONTROL], number).accessible_name("Number of generations ahead");
            ui.label(egui::RichText::new("generations on").color(colours(ui.ctx()).ghost));
        });
    });
    let trouble = status.measured.forecast.as_ref().and_then(|forecast| forecast.ghost.as_ref().err());
    let hint =
        trouble.map_or("Click to place it, or nudge it with the arrows.".to_owned(), |why| sentence(&printable(why)));
    ui.spacing_mut().interact_size.y = 16.0;
    ui.horizontal(|ui| {
        ui.add_space(TIGHT);
        ui.small(place_of(frame));
        ui.add_space(TIGHT);
        ui.add(egui::Label::new(egui::RichText::new(hint).small().weak()).truncate());
    });
}

fn selection_controls(ui: &mut Ui, rect: Rect, status: &Status, width: f32, actions: &mut Actions) {
    if width > 470.0 {
        let population = status.measured.selected.filter(|(counted, _)| *counted == rect);
        let cells = population.map(|(_, cells)| format!(", {}", counted(cells, "cell"))).unwrap_or_default();
        ui.add_space(TIGHT);
        ui.add(egui::Label::new(egui::RichText::new(place_of(rect) + &cells).small().weak()).extend());
        ui.separator();
    }
    for (icon, edit_action) in
        [(Icon::Copy, EditAction::Copy), (Icon::Scissors, EditAction::Cut), (Icon::Eraser, EditAction::ClearSelection)]
    {
        actions.icon_button(ui, icon, false, Action::Edit(edit_action));
    }
    for (icon, turn) in TURNS {
        actions.icon_button(ui, icon, false, Action::Edit(EditAction::Transform(turn)));
    }
    actions.icon_button(ui, Icon::Stamp, false, Action::OpenDialog(DialogKind::Stamp));
    actions.icon_button(ui, Icon::ScanSearch, false, Action::Explore(ExploreAction::Identify));
    let more = icon_button(ui, Icon::Ellipsis, "More for the selection", false).on_hover_text("More");
    menu(egui::Popup::menu(&more), 290.0, |ui| selection_items(ui, actions));
}

pub(super) fn selection_items(ui: &mut Ui, actions: &mut Actions) {
    use EditAction::{Advance, ClearOutside, ClearSelection, Copy, Cut, FillSelection, Lift, Shrink};
    actions.menu_items(ui, [Copy, Cut, Lift, ClearSelection, ClearOutside, FillSelection, Shrink].map(Action::Edit));
    ui.separator();
    actions.menu_items(
        ui,
        TURNS.map(|(_, turn)| EditAction::Transform(turn)).into_iter().chain([Advance]).map(Action::Edit),
    );
    ui.separator();
    actions.menu_items(ui, [ExploreAction::Identify, ExploreAction::TakeCensus].map(Action::Explore));
    actions.menu_items(ui, [Action::Camera(CameraAction::FollowShip), Action::OpenDialog(DialogKind::Stamp)]);
    actions.menu_items(
        ui,
        [Action::File(FileAction::Choose(FilePurpose::SaveSelection)), Action::OpenDialog(DialogKind::Export)],
    );
}

pub(super) fn paste_items(ui: &mut Ui, actions: &mut Actions) {
    let turns = TURNS.map(|(_, turn)| turn).into_iter().chain([Transform::Anticlockwise]).map(EditAction::Transform);
    actions.menu_items(
        ui,
        turns.chain([EditAction::Advance, EditAction::Rewind]).map(Action::Edit).chain([Action::Escape]),
    );
}

fn brush_controls(ui: &mut Ui, editor: &mut Editor, rule: Rule, width: f32) {
    ui.set_max_width(width - GAP);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.add_space(TIGHT);
        let label = ui.label("Brush");
        slider(ui, egui::Slider::new(&mut editor.brush, 1..=1024).logarithmic(true).show_value(false))
            .labelled_by(label.id);
        ui.add(egui::DragValue::new(&mut editor.brush).range(1..=1024)).accessible_name("Side of the brush");
        ui.weak("Shift erases ");
    });
    if rule.states() > 2 {
        state_palette(ui, &mut editor.state, rule);
    }
}

/// A state's number, and its name if it has one.
pub(crate) fn state_label(rule: Rule, state: u8) -> String {
    rule.state_name(state).map_or_else(|| format!("state {state}"), |name| format!("{state}: {name}"))
}

fn state_palette(ui: &mut Ui, chosen: &mut u8, rule: Rule) {
    let side = if rule.states() > 64 { 14.0 } else { 22.0 };
    let colours = colours(ui.ctx());
    ui.spacing_mut().interact_size.y = side;
    ui.horizontal_wrapped(|ui| {
        for state in (1..rule.states()).map(|state| state as u8) {
            let (rect, response) = ui.allocate_exact_size(vec2(side, side), egui::Sense::click());
            response.widget_info(|| {
                egui::WidgetInfo::selected(egui::Role::Button, true, *chosen == state, state_label(rule, state))
            });
            let outline =
                if *chosen == state || response.has_focus() { (2.0, colours.accent) } else { (1.0, colours.border) };
            ui.painter().rect(rect.shrink(2.0), 3.0, state_colour(rule, state), outline, egui::StrokeKind::Outside);
            if response.on_hover_text(state_label(rule, state)).clicked() {
                *chosen = state;
            }
        }
        ui.add_space(TIGHT);
        ui.label(state_label(rule, *chosen));
    });
}
