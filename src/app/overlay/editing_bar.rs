//! The bar under the toolbar, with the controls of whatever is being edited.

use egui::{Align2, Context, Ui, pos2, vec2};

use super::action::{Action, Editing, Exploring, Tool};
use super::editor::Editor;
use super::purpose::Purpose;
use super::style::{accent, state_colour};
use super::widgets::{BAR_MARGINS, GAP, bar};
use super::wiring::Actions;
use crate::life::{Rect, Rule, Transform};
use crate::runner::{PasteMode, Status};
use crate::support::{counted, grouped};

/// Returns its bottom.
pub(super) fn editing_bar(
    context: &Context,
    editor: &mut Editor,
    is_dragging: bool,
    status: &Status,
    room: egui::Rect,
    actions: &mut Actions,
) -> f32 {
    let is_drawing = matches!(editor.tool, Tool::Draw | Tool::Pick);
    if editor.floating.is_none() && !is_drawing && (editor.selection.is_none() || is_dragging) {
        return room.top();
    }
    let name = if editor.floating.is_some() {
        "placing"
    } else if is_drawing {
        "drawing"
    } else {
        "selecting"
    };
    let bar = bar(context, name, Align2::CENTER_TOP, pos2(room.center().x, room.top()), |ui| {
        ui.set_max_width(room.width() - BAR_MARGINS.x);
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.horizontal_wrapped(|ui| match (editor.floating.as_ref().map(|floating| floating.frame), editor.selection) {
            (Some(frame), _) => placing_controls(ui, frame, &mut editor.mode, actions),
            (None, Some(rect)) if !is_drawing => selection_controls(ui, rect, status, actions),
            _ => {
                let label = ui.label("Brush");
                ui.add(egui::Slider::new(&mut editor.brush, 1..=1024).logarithmic(true)).labelled_by(label.id);
                ui.weak("Shift erases");
            }
        });
        if name == "drawing" && status.rule.states() > 2 {
            state_palette(ui, &mut editor.state, status.rule);
        }
    });
    bar.bottom() + GAP
}

fn place_of(rect: Rect) -> String {
    format!("{} × {} at {},{}", grouped(rect.width.unsigned_abs()), grouped(rect.height.unsigned_abs()), rect.x, rect.y)
}

fn placing_controls(ui: &mut Ui, frame: Rect, mode: &mut PasteMode, actions: &mut Actions) {
    ui.label("Click or Enter places it");
    ui.weak(place_of(frame));
    for (choice, name) in PasteMode::ALL {
        ui.selectable_value(mode, choice, name).on_hover_text("What it does with the cells under it (P)");
    }
    ui.separator();
    transform_buttons(ui, actions);
    actions.button(ui, "Cancel", Action::Escape);
}

fn selection_controls(ui: &mut Ui, rect: Rect, status: &Status, actions: &mut Actions) {
    let population = status
        .measured
        .selected
        .filter(|(counted, _)| *counted == rect)
        .map(|(_, cells)| format!(", {}", counted(cells, "cell")));
    ui.weak(place_of(rect) + &population.unwrap_or_default());
    let edits = [
        ("Copy", Editing::Copy),
        ("Cut", Editing::Cut),
        ("Clear", Editing::ClearSelection),
        ("Clear outside", Editing::ClearOutside),
        ("Fill", Editing::FillSelection),
        ("Shrink", Editing::Shrink),
    ];
    edits.into_iter().for_each(|(text, editing)| actions.button(ui, text, Action::Edit(editing)));
    transform_buttons(ui, actions);
    actions.button(ui, "Identify", Action::Explore(Exploring::Identify));
    actions.wire(
        ui.button("Save…").on_hover_text("Save the selection as a pattern"),
        Action::ChooseFile(Purpose::SaveSelection),
    );
}

fn transform_buttons(ui: &mut Ui, actions: &mut Actions) {
    for (text, transform) in
        [("Flip X", Transform::FlipLeftRight), ("Flip Y", Transform::FlipTopBottom), ("Rotate", Transform::Clockwise)]
    {
        actions.button(ui, text, Action::Edit(Editing::Transform(transform)));
    }
    actions.button(ui, "Advance", Action::Edit(Editing::Advance));
}

/// A state's number, and its name if it has one.
pub(super) fn state_label(rule: Rule, state: u8) -> String {
    rule.state_name(state).map_or_else(|| format!("state {state}"), |name| format!("{state}: {name}"))
}

fn state_palette(ui: &mut Ui, chosen: &mut u8, rule: Rule) {
    let side = if rule.states() > 64 { 12.0 } else { 20.0 };
    ui.spacing_mut().interact_size.y = side;
    ui.horizontal_wrapped(|ui| {
        for state in (1..rule.states()).map(|state| state as u8) {
            let (rect, response) = ui.allocate_exact_size(vec2(side, side), egui::Sense::click());
            response.widget_info(|| {
                egui::WidgetInfo::selected(egui::Role::Button, true, *chosen == state, state_label(rule, state))
            });
            let outline = if *chosen == state || response.has_focus() {
                (2.0, accent(ui))
            } else {
                (1.0, ui.visuals().weak_text_color())
            };
            ui.painter().rect(rect.shrink(1.0), 3.0, state_colour(rule, state), outline, egui::StrokeKind::Outside);
            if response.on_hover_text(state_label(rule, state)).clicked() {
                *chosen = state;
            }
        }
        ui.label(state_label(rule, *chosen));
    });
}
