//! The timeline and the status line.

use egui::{Align2, Context, RichText, Stroke, Ui};

use super::editing_bar::state_label;
use super::style::accent;
use super::widgets::{BAR_MARGINS, GenerationField, bar, was_entered};
use super::wiring::Actions;
use crate::life::{Generation, Point, Rule};
use crate::runner::{Request, Status};
use crate::support::{grouped, readable, short};
use crate::world::Command;

/// The figures of the status line that are not the world's.
pub(super) struct ViewFigures {
    pub zoom: f64,
    pub fps: f64,
    pub hovered: Option<Point>,
}

pub(super) struct BottomBar {
    step_by: GenerationField,
    go_to: GenerationField,
    /// Where the scrubber is being held, which the world may not have reached.
    scrubbed: Option<Generation>,
    /// The world's rule with its name, which is slow to find.
    named_rule: Option<(Rule, String)>,
}

impl Default for BottomBar {
    fn default() -> Self {
        Self {
            step_by: GenerationField::new("100"),
            go_to: GenerationField::new("0"),
            scrubbed: None,
            named_rule: None,
        }
    }
}

impl BottomBar {
    /// Returns the top of the bar.
    pub fn show(
        &mut self,
        context: &Context,
        view: &ViewFigures,
        status: &Status,
        room: egui::Rect,
        actions: &mut Actions,
    ) -> f32 {
        let bar = bar(context, "bottom", Align2::LEFT_BOTTOM, room.left_bottom(), |ui| {
            ui.set_width(room.width() - BAR_MARGINS.x);
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.horizontal(|ui| {
                self.jump_controls(ui, actions);
                self.scrubber(ui, status, actions);
            });
            ui.spacing_mut().interact_size.y = 18.0;
            ui.horizontal_wrapped(|ui| self.status_line(ui, view, status));
        });
        bar.top()
    }

    fn jump_controls(&mut self, ui: &mut Ui, actions: &mut Actions) {
        let mut control = |text: &str, name: &str, field: &mut GenerationField, command: fn(u64) -> Command| {
            let is_clicked = ui.button(text).clicked();
            if was_entered(&field.ui(ui, "").accessible_name(name).on_hover_text(name)) || is_clicked {
                match field.value() {
                    Ok(number) => actions.ask(Request::from(command(number))),
                    Err(error) => actions.show_error(&error),
                }
            }
        };
        control("Step by", "Generations to step", &mut self.step_by, Command::Advance);
        control("Go to", "Generation to go to", &mut self.go_to, Command::Seek);
    }

    fn scrubber(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        let (start, end) = (status.time.start, status.time.timeline.end);
        // Counted from the start, so that a late start loses no precision.
        let mut position = self.scrubbed.unwrap_or(status.generation().min(end)).saturating_sub(start);
        ui.add_space(4.0);
        ui.spacing_mut().slider_width = ui.available_width().max(20.0);
        let slider = egui::Slider::new(&mut position, 0..=(end - start).max(1)).show_value(false).smart_aim(false);
        let slider = ui.add_enabled(end > start, slider).accessible_name("Timeline");
        let slider =
            slider.on_hover_text(format!("Generations {} to {}; the marks are edits", grouped(start), grouped(end)));
        // The slider works in f64, which may round its far end upward.
        let generation = (start + position).min(end);
        self.scrubbed = slider.dragged().then_some(generation);
        if slider.changed() {
            actions.ask(Request::from(Command::Seek(generation)));
        }

        let rail = slider.rect.x_range().shrink(slider.rect.height() / 2.5);
        let mut places: Vec<f32> = status
            .time
            .edits
            .iter()
            .map(|mark| egui::lerp(rail, (mark - start) as f32 / (end - start).max(1) as f32).round())
            .collect();
        places.dedup();
        for x in places {
            ui.painter().vline(x, slider.rect.y_range().shrink(5.0), Stroke::new(2.0, accent(ui)));
        }
    }

    fn rule_name(&mut self, rule: Rule) -> &str {
        self.named_rule.take_if(|(named, _)| *named != rule);
        &self.named_rule.get_or_insert_with(|| (rule, rule.name().map_or_else(|| rule.to_string(), str::to_owned))).1
    }

    fn status_line(&mut self, ui: &mut Ui, view: &ViewFigures, status: &Status) {
        let zoom = match view.zoom {
            zoom if zoom >= 1.0 => format!("{}:1", short((zoom * 10.0).round() / 10.0)),
            zoom => format!("1:{}", short((10.0 / zoom).round() / 10.0)),
        };
        let is_wide = ui.available_width() > 900.0;
        let rate = |rate: f64| {
            if status.pace.is_running {
                if rate < 1e7 { grouped(rate.round() as u64) } else { short(rate) }
            } else {
                "–".to_owned()
            }
        };
        let cell = view.hovered.map(|cell| status.storage.extent.locate(cell).unwrap_or(cell));
        let state = status
            .measured
            .pointed_at
            .filter(|_| cell.is_some())
            .map(|(_, state)| format!(" ({})", state_label(status.rule, state)))
            .unwrap_or_default();
        // A count from before a long move in time says nothing of where that is going.
        let count = if status.destination().is_some() { None } else { status.measured.count };
        // Counts lag behind a running world, so they then say which generation they are of.
        let counted_at =
            count.map(|count| count.generation).filter(|&at| status.pace.is_running || at != status.generation());
        let figures = [
            (["Gen", "Generation"], readable(status.generation()), 7),
            (["Pop", "Population"], count.map_or("…".to_owned(), |count| readable(count.population)), 9),
            (["at", "at generation"], counted_at.map(readable).unwrap_or_default(), 7),
            (["Gen/s"; 2], rate(status.pace.generations_per_second), 5),
            (["Step"; 2], status.pace.step.map(|exponent| format!("2^{exponent}")).unwrap_or_default(), 4),
            (["FPS"; 2], rate(view.fps), 3),
            (["Zoom"; 2], zoom, 5),
            (["Cell"; 2], cell.map_or("–".to_owned(), |cell| format!("{},{}{state}", cell.x, cell.y)), 11),
        ];
        ui.spacing_mut().item_spacing.x = if is_wide { 14.0 } else { 10.0 };
        for (names, value, width) in figures.into_iter().filter(|(_, value, _)| !value.is_empty()) {
            let (mut text, style) = (egui::text::LayoutJob::default(), ui.style());
            let name = RichText::new(format!("{} ", names[usize::from(is_wide)])).small().weak();
            // Padding keeps the line still while the figures change.
            for part in [name, RichText::new(format!("{value:width$}")).monospace()] {
                part.append_to(&mut text, style, egui::FontSelection::Default, egui::Align::Center);
            }
            let label = ui.add(egui::Label::new(text).extend());
            match (names[0], count) {
                ("Gen", _) => drop(label.on_hover_text(grouped(status.generation()))),
                ("Pop", Some(count)) => drop(label.on_hover_text(grouped(count.population))),
                _ => {}
            }
        }
        if status.grid.is_open() {
            ui.add(egui::Label::new(RichText::new(status.storage.engine.to_string()).small()).extend())
                .on_hover_text("The engine; the World panel can fix it");
        }
        if let Some(fate) = status.measured.fate {
            ui.add(egui::Label::new(RichText::new(format!("Settled: {fate}")).small().color(accent(ui))).extend());
        }
        if is_wide && ui.available_size_before_wrap().x > 60.0 {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let grid = if status.grid.is_open() { "open plane".to_owned() } else { status.grid.to_string() };
                let world = format!("{}  ·  {}  ·  {grid}", status.name(), self.rule_name(status.rule));
                ui.add(egui::Label::new(RichText::new(world).small().weak()).truncate());
            });
        }
    }
}
