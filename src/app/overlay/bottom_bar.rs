//! The timeline and the status line.

use egui::{Align2, Context, RichText, Stroke, Ui};

use super::{Overlay, style};
use crate::life::LAST_GENERATION;
use crate::runner::{Request, Status};
use crate::support::grouped;
use crate::world::Command;

impl Overlay {
    /// Returns the top of the bar.
    pub(super) fn bottom_bar(&mut self, context: &Context, status: &Status, room: egui::Rect) -> f32 {
        let bar = style::bar(context, "bottom", Align2::LEFT_BOTTOM, room.left_bottom(), |ui| {
            ui.set_width(room.width() - style::BAR_MARGINS.x);
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.horizontal(|ui| {
                self.jump_controls(ui);
                self.scrubber(ui, status);
            });
            ui.spacing_mut().interact_size.y = 18.0;
            ui.horizontal_wrapped(|ui| self.status_line(ui, status));
        });
        bar.top()
    }

    fn jump_controls(&mut self, ui: &mut Ui) {
        let mut control = |text: &str, name: &str, number: &mut u64| {
            let is_clicked = ui.button(text).clicked();
            let field = egui::DragValue::new(number)
                .range(0..=LAST_GENERATION)
                .custom_parser(|text| text.replace([',', ' '], "").parse().ok());
            is_clicked | style::was_entered(&ui.add(field).accessible_name(name).on_hover_text(name))
        };
        let step = control("Step by", "Generations to step", &mut self.forms.step_by)
            .then_some(Command::Advance(self.forms.step_by));
        let seek =
            control("Go to", "Generation to go to", &mut self.forms.go_to).then_some(Command::Seek(self.forms.go_to));
        step.into_iter().chain(seek).for_each(|command| self.ask(Request::Apply(command)));
    }

    fn scrubber(&mut self, ui: &mut Ui, status: &Status) {
        let (start, end) = (status.start, status.timeline.end);
        // Counted from the start, so that a late start loses no precision.
        let mut position = self.forms.scrubbed.unwrap_or(status.timeline.now).saturating_sub(start);
        ui.add_space(4.0);
        ui.spacing_mut().slider_width = ui.available_width().max(20.0);
        let slider = egui::Slider::new(&mut position, 0..=(end - start).max(1)).show_value(false).smart_aim(false);
        let slider = ui.add_enabled(end > start, slider).accessible_name("Timeline");
        let slider =
            slider.on_hover_text(format!("Generations {} to {}; the marks are edits", grouped(start), grouped(end)));
        self.forms.scrubbed = slider.dragged().then_some(start + position);
        if slider.changed() {
            self.ask(Request::Apply(Command::Seek(start + position)));
        }

        let rail = slider.rect.x_range().shrink(slider.rect.height() / 2.5);
        let mut places: Vec<f32> = status
            .marks
            .iter()
            .map(|mark| egui::lerp(rail, (mark - start) as f32 / (end - start).max(1) as f32).round())
            .collect();
        places.dedup();
        for x in places {
            ui.painter().vline(x, slider.rect.y_range().shrink(5.0), Stroke::new(2.0, style::accent(ui)));
        }
    }

    fn status_line(&self, ui: &mut Ui, status: &Status) {
        let zoom = match self.navigator.camera.zoom {
            zoom if zoom >= 1.0 => format!("{}:1", style::short((zoom * 10.0).round() / 10.0)),
            zoom => format!("1:{}", style::short((10.0 / zoom).round() / 10.0)),
        };
        let is_wide = ui.available_width() > 900.0;
        let rate = |rate: f64| if status.is_running { grouped(rate.round() as u64) } else { "–".to_owned() };
        let cell = self.hovered_cell(ui.ctx()).map(|cell| status.grid.locate(cell).unwrap_or(cell));
        let figures = [
            (["Gen", "Generation"], grouped(status.timeline.now), 7),
            (["Pop", "Population"], status.count.map_or("…".to_owned(), |count| grouped(count.population)), 9),
            (["Gen/s"; 2], rate(status.generations_per_second), 5),
            (["FPS"; 2], rate(self.frames.fps()), 3),
            (["Zoom"; 2], zoom, 5),
            (["Cell"; 2], cell.map_or("–".to_owned(), |cell| format!("{},{}", cell.x, cell.y)), 11),
        ];
        ui.spacing_mut().item_spacing.x = if is_wide { 14.0 } else { 6.0 };
        for (names, value, width) in figures {
            let (mut text, style) = (egui::text::LayoutJob::default(), ui.style());
            let name = RichText::new(format!("{} ", names[usize::from(is_wide)])).small().weak();
            // Padding keeps the line still while the figures change.
            for part in [name, RichText::new(format!("{value:width$}")).monospace()] {
                part.append_to(&mut text, style, egui::FontSelection::Default, egui::Align::Center);
            }
            ui.add(egui::Label::new(text).extend());
        }
        if let Some(fate) = status.fate {
            ui.add(
                egui::Label::new(RichText::new(format!("Settled: {fate}")).small().color(style::accent(ui))).extend(),
            );
        }
        if is_wide {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let world = format!("{}  ·  {}  ·  {}", status.name(), self.forms.rule.current_name, status.grid);
                ui.add(egui::Label::new(RichText::new(world).small().weak()).truncate());
            });
        }
    }
}
