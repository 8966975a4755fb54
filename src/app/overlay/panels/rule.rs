//! Presets, toggles and a text field, each of which changes the rule of the running world.

use egui::Ui;

use crate::app::overlay::{Overlay, style};
use crate::life::{Counts, NAMED_RULES, Rule};
use crate::runner::{Event, Status};
use crate::world::Change;

#[derive(Default)]
pub(in crate::app::overlay) struct Form {
    /// The world's rule by its name, if it has one.
    pub current_name: String,
    current: Option<Rule>,
    text: String,
}

impl Form {
    pub fn follow(&mut self, status: &Status) {
        if self.current.replace(status.rule) != Some(status.rule) {
            self.text = status.rule.to_string();
            self.current_name = status.rule.name().map_or_else(|| self.text.clone(), str::to_owned);
        }
    }
}

impl Overlay {
    pub(super) fn rule_panel(&mut self, ui: &mut Ui, status: &Status) {
        let form = &mut self.forms.rule;
        let field = style::field(ui, "Notation", &mut form.text).on_hover_text("Enter applies it");
        let typed = form.text.parse::<Rule>().inspect_err(|error| style::problem(ui, error));
        let mut chosen = typed
            .ok()
            .filter(|&rule| style::was_entered(&field) | (rule != status.rule && ui.button("Apply").clicked()))
            .map(Ok);
        style::aside(ui, "As in B36/S23, B2-a/S12, B2/S34H or 345/2/4");

        match status.rule.transitions().counts() {
            Some(before) => {
                let counts = Counts {
                    birth: toggles(ui, "Birth", before.birth),
                    survival: toggles(ui, "Survival", before.survival),
                };
                chosen = chosen.or((counts != before).then(|| Rule::new(counts.transitions(), status.rule.states())));
            }
            None => style::aside(ui, "This rule depends on where the neighbours are, so it has no toggles."),
        }

        style::section(ui, "Presets");
        ui.horizontal_wrapped(|ui| {
            for (name, notation) in NAMED_RULES {
                if ui.add(egui::Button::new(name).selected(name == form.current_name)).on_hover_text(notation).clicked()
                {
                    chosen = Some(notation.parse());
                }
            }
        });
        match chosen {
            Some(Ok(rule)) if rule != status.rule => self.ask(Change::SetRule(rule)),
            Some(Err(error)) => self.hear(Event::Error(error.to_string())),
            _ => {}
        }
    }
}

/// A button for each count of neighbours. Returns the counts as they are after any click.
fn toggles(ui: &mut Ui, label: &str, mut counts: u16) -> u16 {
    ui.horizontal(|ui| {
        style::caption(ui, label);
        ui.spacing_mut().item_spacing.x = 2.0;
        for count in 0..=8 {
            let button = ui.add(egui::Button::new(count.to_string()).selected((counts >> count) & 1 == 1));
            counts ^= u16::from(button.accessible_name(format!("{label} with {count}")).clicked()) << count;
        }
    });
    counts
}
