//! All that has to do with time: playing, the speed, the step, the timeline and the generation.

use anyhow::ensure;
use egui::{Align, Layout, Ui};

use super::timeline::Timeline;
use crate::app::commands::{Action, Actions, Control, TimeAction};
use crate::app::widgets::{
    Icon, ValueField, count_text, dropdown, menu, menu_item, parse_count, parse_generation, readout,
};
use crate::runner::Status;
use crate::support::{grouped, readable, short};
use crate::world::{Command, Rate, Speed};

#[derive(Default)]
pub(crate) struct TimeBar {
    step: ValueField,
    generation: ValueField,
    opens_speed_menu: bool,
    timeline: Timeline,
}

impl TimeBar {
    pub fn focus(&mut self, control: Control) {
        self.step.wants_focus |= control == Control::Step;
        self.generation.wants_focus |= control == Control::Generation;
        self.opens_speed_menu |= control == Control::Speed;
    }

    pub fn ui(&mut self, ui: &mut Ui, status: &Status, speed: Speed, actions: &mut Actions) {
        let is_wide = ui.available_width() > 1000.0;
        let is_narrow = ui.available_width() < 700.0;
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            actions.icon_button(ui, Icon::SkipBack, false, Action::Time(TimeAction::BackToStart));
            actions.icon_button(ui, Icon::StepBack, false, Action::Time(TimeAction::StepBack));
            let icon = if status.pace.is_running { Icon::Pause } else { Icon::Play };
            actions.icon_button(ui, icon, true, Action::Time(TimeAction::PlayOrPause));
            actions.icon_button(ui, Icon::StepForward, false, Action::Time(TimeAction::StepForward));
        });
        self.speed_menu(ui, status, speed, actions);
        if !is_narrow {
            ui.weak("Step");
        }
        self.step_field(ui, status, speed, actions);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if !is_narrow {
                population(ui, status, is_wide);
            }
            self.generation_field(ui, status, if is_wide { 140.0 } else { 100.0 }, actions);
            ui.weak(if is_wide { "Generation" } else { "Gen" });
            self.timeline.ui(ui, status, actions);
        });
    }

    fn speed_menu(&mut self, ui: &mut Ui, status: &Status, speed: Speed, actions: &mut Actions) {
        let button = dropdown(ui, "Speed", &speed.rate.to_string(), 90.0).on_hover_text("Steps a second (+ or -)");
        if std::mem::take(&mut self.opens_speed_menu) {
            egui::Popup::open_id(ui.ctx(), egui::Popup::default_response_id(&button));
        }
        menu(egui::Popup::menu(&button).align(egui::RectAlign::TOP_START), 200.0, |ui| {
            for rate in Rate::all_on(status.grid).rev() {
                let note = match rate {
                    Rate::Hyper => "Ever longer steps",
                    Rate::Max => "As fast as it goes",
                    Rate::PerSecond(_) => "",
                };
                if menu_item(ui, &rate.to_string(), note, rate == speed.rate).clicked() {
                    actions.push(Action::Time(TimeAction::SetSpeed(Speed { rate, ..speed })));
                }
            }
        });
    }

    fn step_field(&mut self, ui: &mut Ui, status: &Status, speed: Speed, actions: &mut Actions) {
        let shown = count_text(status.pace.hyper_stride.unwrap_or(speed.step));
        let (field, step) = self.step.ui(ui, "Step", (&shown, 58.0), |text| {
            let step = parse_count(text)?;
            ensure!(step > 0, "a step is at least one generation");
            Ok(step)
        });
        field.on_hover_text("The generations in one step, as in 30 or 8^3");
        if let Some(step) = step {
            actions.push(Action::Time(TimeAction::SetSpeed(Speed { rate: speed.rate.min(Rate::Max), step })));
        }
    }

    fn generation_field(&mut self, ui: &mut Ui, status: &Status, width: f32, actions: &mut Actions) {
        let now = status.generation();
        let shown = if width > 120.0 || now < 10_000_000_000 { readable(now) } else { format!("{now:.3e}") };
        let read = |text: &str| parse_generation(text, status.time.start, now);
        let (field, generation) = self.generation.ui(ui, "Generation", (&shown, width), read);
        field.on_hover_text(format!("Generation {}. Type another to go there, as in 1,000, 2^40 or +30", grouped(now)));
        if let Some(generation) = generation {
            actions.ask(Command::Seek(generation));
        }
    }
}

fn population(ui: &mut Ui, status: &Status, is_wide: bool) {
    // A count from before a long move in time says nothing of where that is going.
    let count = status.measured.count.filter(|_| status.destination().is_none());
    let (name, width, longest) = if is_wide { ("Population", 190.0, 1e12) } else { ("Pop", 108.0, 1e8) };
    let text = |cells: u128| if (cells as f64) < longest { grouped(cells) } else { short(cells as f64) };
    let figure = readout(ui, name, &count.map_or("…".to_owned(), |count| text(count.population)), width);
    if let Some(count) = count {
        figure.on_hover_text(format!("{} at generation {}", grouped(count.population), grouped(count.generation)));
    }
}
