//! Presets, toggles and a text field, each of which changes the rule of the running world.

use egui::Ui;

use crate::app::overlay::widgets::{aside, caption, field, problem, section, was_entered};
use crate::app::overlay::wiring::Actions;
use crate::life::{Counts, NAMED_RULES, Rule};
use crate::runner::Status;
use crate::world::Change;

#[derive(Default)]
pub(crate) struct RulePanel {
    /// The name of the world's rule, if it has one.
    current_name: Option<&'static str>,
    current: Option<Rule>,
    text: String,
}

impl RulePanel {
    /// Shows a rule that the world has changed to.
    fn follow(&mut self, status: &Status) {
        if self.current.replace(status.rule) != Some(status.rule) {
            self.text = status.rule.to_string();
            self.current_name = status.rule.name();
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, status: &Status, actions: &mut Actions) {
        self.follow(status);
        let field = field(ui, "Notation", &mut self.text).on_hover_text("Enter applies it");
        let typed = self.text.parse::<Rule>().inspect_err(|error| problem(ui, error));
        let mut chosen = typed
            .ok()
            .filter(|&rule| was_entered(&field) | (rule != status.rule && ui.button("Apply").clicked()))
            .map(Ok);
        aside(ui, "As in B36/S23, B2-a/S12, B2/S34H or 345/2/4");

        match status.rule.transitions().counts() {
            Some(before) => {
                let counts = Counts {
                    birth: toggles(ui, "Birth", before.birth),
                    survival: toggles(ui, "Survival", before.survival),
                };
                chosen = chosen.or((counts != before).then(|| Rule::new(counts.transitions(), status.rule.states())));
            }
            None => aside(ui, "This rule depends on where the neighbours are, so it has no toggles."),
        }

        section(ui, "Presets");
        ui.horizontal_wrapped(|ui| {
            for (name, notation) in NAMED_RULES {
                if ui
                    .add(egui::Button::new(name).selected(Some(name) == self.current_name))
                    .on_hover_text(notation)
                    .clicked()
                {
                    chosen = Some(notation.parse());
                }
            }
        });
        match chosen {
            Some(Ok(rule)) if rule != status.rule => actions.ask(Change::SetRule(rule)),
            Some(Err(error)) => actions.show_error(&error),
            _ => {}
        }
    }
}

/// A button for each count of neighbours. Returns the counts as they are after any click.
fn toggles(ui: &mut Ui, label: &str, mut counts: u16) -> u16 {
    ui.horizontal(|ui| {
        caption(ui, label);
        ui.spacing_mut().item_spacing.x = 2.0;
        for count in 0..=8 {
            let button = ui.add(egui::Button::new(count.to_string()).selected((counts >> count) & 1 == 1));
            counts ^= u16::from(button.accessible_name(format!("{label} with {count}")).clicked()) << count;
        }
    });
    counts
}
