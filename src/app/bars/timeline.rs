//! The run from its start to the furthest that it has been, with its population, its edits and the present.

use egui::{Align2, Key, Sense, Stroke, TextStyle, Ui, pos2, vec2};

use crate::app::commands::Actions;
use crate::app::widgets::{CONTROL, GAP, RADIUS, colours};
use crate::life::Generation;
use crate::runner::Status;
use crate::support::{grouped, short};
use crate::world::Command;

/// The least room between two numbered ticks, in points.
const TICK_SPACING: f32 = 90.0;

#[derive(Default)]
pub(super) struct Timeline {
    /// The generation that the handle is being held at, which the world may not have reached yet.
    held: Option<Generation>,
}

/// Places generations along the rail.
#[derive(Clone, Copy)]
struct Scale {
    rail: egui::Rect,
    start: Generation,
    length: u64,
}

impl Scale {
    fn x_of(self, generation: Generation) -> f32 {
        let share = generation.saturating_sub(self.start) as f64 / self.length.max(1) as f64;
        egui::lerp(self.rail.x_range(), share.min(1.0) as f32)
    }

    fn generation_at(self, x: f32) -> Generation {
        let share = f64::from(egui::remap_clamp(x, self.rail.x_range(), 0.0..=1.0));
        self.start + ((share * self.length as f64).round() as u64).min(self.length)
    }
}

impl Timeline {
    /// Shows the timeline, in all the width that `ui` has left.
    pub fn ui(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        let colours = colours(ui.ctx());
        let start = status.time.start;
        let end = status.time.timeline.end;
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width().max(GAP), CONTROL), Sense::click_and_drag());
        let now = status.generation().min(end);
        response.widget_info(|| egui::WidgetInfo::slider(true, now as f64, "Timeline"));
        let scale = Scale { rail: rect.shrink2(vec2(GAP, 0.0)), start, length: end - start };

        let pointed = response.interact_pointer_pos().map(|pointer| scale.generation_at(pointer.x));
        let presses = |key| if response.has_focus() { ui.input(|input| input.num_presses(key)) as u64 } else { 0 };
        let [back, on] = [Key::Home, Key::End].map(|key| presses(key) > 0);
        let wanted = pointed.or(back.then_some(start)).or(on.then_some(end));
        if let Some(generation) = wanted.filter(|_| wanted != self.held && end > start) {
            actions.ask(Command::Seek(generation));
        }
        self.held = pointed;

        let outline = if response.has_focus() { colours.accent } else { colours.border };
        ui.painter().rect(rect, RADIUS, colours.sunken, (1.0, outline), egui::StrokeKind::Inside);
        population(ui, scale, status);
        ticks(ui, scale);
        let mut places = Vec::from_iter(status.time.edits.iter().map(|&edit| scale.x_of(edit).round()));
        places.dedup();
        for x in places {
            let corners =
                [(-3.5, 0.0), (0.0, -6.0), (3.5, 0.0)].map(|(across, up)| pos2(x + across, rect.bottom() - 1.0 + up));
            ui.painter().add(egui::Shape::convex_polygon(corners.to_vec(), colours.paste, Stroke::NONE));
        }
        let handle = egui::Rect::from_center_size(
            pos2(scale.x_of(self.held.unwrap_or(now)), rect.center().y),
            vec2(4.0, CONTROL - 6.0),
        );
        ui.painter().rect_filled(handle, 2.0, colours.accent);
        if let Some(pointer) = response.hover_pos() {
            response.on_hover_text_at_pointer(format!("Generation {}", grouped(scale.generation_at(pointer.x))));
        }
    }
}

fn population(ui: &Ui, scale: Scale, status: &Status) {
    let columns = status.measured.populations.summarised((scale.rail.width() / 3.0) as u64, false);
    let most = columns.iter().map(|column| column.most).max().unwrap_or(0).max(1) as f64;
    let colour = colours(ui.ctx()).accent.gamma_multiply(0.22);
    let floor = scale.rail.bottom() - 1.0;
    let mut mesh = egui::Mesh::default();
    for (index, column) in (0..).zip(&columns) {
        let height = (column.least.midpoint(column.most) as f64 / most) as f32 * (CONTROL - 6.0);
        let x = scale.x_of(column.first);
        for corner in [pos2(x, floor), pos2(x, floor - height)] {
            mesh.colored_vertex(corner, colour);
        }
        if index > 0 {
            mesh.indices.extend([0, 1, 2, 1, 2, 3].map(|corner| 2 * index - 2 + corner));
        }
    }
    ui.painter().add(mesh);
}

/// Draws numbered ticks at round generations.
fn ticks(ui: &Ui, scale: Scale) {
    let colours = colours(ui.ctx());
    let most = (scale.rail.width() / TICK_SPACING).max(1.0) as u64;
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|factor| factor * 10u64.pow(power)));
    let Some(step) = steps.into_iter().find(|step| scale.length / step <= most) else { return };
    let generations = (scale.start.div_ceil(step)..=(scale.start + scale.length) / step).map(|number| number * step);
    for generation in generations.filter(|&generation| scale.x_of(generation) < scale.rail.right() - 36.0) {
        let top = pos2(scale.x_of(generation).round(), scale.rail.top() + 1.0);
        ui.painter().vline(top.x, top.y..=top.y + 5.0, (1.0, colours.weak));
        let font = TextStyle::Small.resolve(ui.style());
        ui.painter().text(top + vec2(5.0, 1.0), Align2::LEFT_TOP, short(generation as f64), font, colours.weak);
    }
}
