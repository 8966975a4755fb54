//! Controls for the parts of a rule.

use std::ops::RangeInclusive;

use anyhow::Result;
use egui::Ui;

use crate::app::widgets::{caption, choices, dropdown, menu, menu_item, small_note};
use crate::life::{Counts, Larger, Marks, Neighbourhood, Rule, SmallNeighbourhood};

/// Shows the controls that suit a rule. Returns the new rule, if one of them was changed.
pub(super) fn rule_controls(ui: &mut Ui, rule: Rule) -> Option<Result<Rule>> {
    if let Some(larger) = rule.larger() {
        return larger_controls(ui, larger);
    } else if rule.table().is_some() {
        small_note(
            ui,
            format!("A table of {} states. If it came from a rule file, saving that file reloads it.", rule.states()),
        );
        return None;
    }
    let Some(before) = Form::of(rule) else {
        let what = match rule {
            Rule::Alternating(_) => "Two rules take turns: the first steps the even generations.",
            Rule::Margolus(_) => {
                "Each block of 2x2 cells is replaced by another, and the blocks move diagonally in every generation."
            }
            _ => "Beside dead and alive, it has fixed states that kill, give birth or count as alive.",
        };
        small_note(ui, what);
        return None;
    };
    let mut form = before;
    form.ui(ui);
    (form != before).then(|| form.rule(rule))
}

/// The parts of a rule of range 1.
#[derive(Clone, Copy, PartialEq)]
struct Form {
    /// The neighbourhood and the counts, or `None` if it matters where the neighbours are.
    counted: Option<(SmallNeighbourhood, Counts)>,
    states: u16,
    marks: Option<Marks>,
    range: u16,
}

impl Form {
    fn of(rule: Rule) -> Option<Self> {
        let transitions = rule.transitions()?;
        let counted = SmallNeighbourhood::ALL
            .into_iter()
            .find_map(|neighbourhood| Some((neighbourhood, neighbourhood.counts(transitions)?)));
        let marks = rule.marks();
        Some(Self { counted, states: rule.unmarked().states(), marks, range: 1 })
    }

    fn ui(&mut self, ui: &mut Ui) {
        use SmallNeighbourhood::{Hexagonal, Moore, VonNeumann};
        match &mut self.counted {
            Some((neighbourhood, counts)) => {
                toggles(ui, "Birth", &mut counts.birth, neighbourhood.size());
                toggles(ui, "Survival", &mut counts.survival, neighbourhood.size());
                choices(
                    ui,
                    "Shape",
                    neighbourhood,
                    &[(Moore, "Square"), (VonNeumann, "Cross"), (Hexagonal, "Hexagon")],
                );
            }
            None => small_note(ui, "This rule depends on where the neighbours are, so it has no toggles."),
        }
        states_and_range(ui, &mut self.states, &mut self.range, 500);
        if self.states == 2 {
            choices(
                ui,
                "Marks",
                &mut self.marks,
                &[(None, "None"), (Some(Marks::History), "History"), (Some(Marks::Super), "Super")],
            );
        }
    }

    fn rule(self, before: Rule) -> Result<Rule> {
        if self.range > 1 {
            // Life's own counts, scaled up, would die at once.
            let bosco = Rule::built_in("Bosco").and_then(Rule::larger).expect("it is built in");
            return Larger { states: self.states, ..bosco.rescaled(self.range, Neighbourhood::Square)? }
                .checked()
                .map(Rule::Larger);
        }
        let counted = self.counted.map(|(neighbourhood, counts)| neighbourhood.transitions(counts));
        let rule = Rule::new(counted.or(before.transitions()).expect("it has a form"), self.states)?;
        self.marks.filter(|_| self.states == 2).map_or(Ok(rule), |marks| rule.marked(marks))
    }
}

fn larger_controls(ui: &mut Ui, before: &Larger) -> Option<Result<Rule>> {
    let mut rule = before.clone();
    let mut range = before.weights.range();
    let mut neighbourhood = before.weights.neighbourhood();
    limits(ui, "Birth", &mut rule.birth);
    limits(ui, "Survival", &mut rule.survival);
    let Some((_, shape)) = neighbourhood.plain().filter(|_| rule.state_weights.is_empty()) else {
        small_note(ui, "Its neighbourhood is set in the notation above.");
        return (rule != *before).then(|| rule.checked().map(Rule::Larger));
    };
    ui.horizontal(|ui| {
        caption(ui, "Shape");
        let button = dropdown(ui, "Shape", shape, ui.available_width());
        menu(egui::Popup::menu(&button), 180.0, |ui| {
            for (choice, _, name) in Neighbourhood::PLAIN {
                if menu_item(ui, name, "", choice == neighbourhood).clicked() {
                    neighbourhood = choice;
                }
            }
        });
    });
    states_and_range(ui, &mut rule.states, &mut range, neighbourhood.longest_range());
    if range == 1 && before.weights.range() > 1 {
        return Some(Rule::new(Counts::LIFE.transitions(), rule.states));
    } else if (range, neighbourhood) != (before.weights.range(), before.weights.neighbourhood()) {
        return Some(rule.rescaled(range, neighbourhood).and_then(Larger::checked).map(Rule::Larger));
    }
    (rule != *before).then(|| rule.checked().map(Rule::Larger))
}

/// A number that changes the rule only when it has been typed or let go of, since each rule must be compiled.
fn number<T: egui::emath::Numeric + Send + Sync>(ui: &mut Ui, name: &str, value: &mut T, range: RangeInclusive<T>) {
    let id = ui.scope_id().with(name);
    let mut shown = ui.data(|data| data.get_temp(id)).unwrap_or(*value);
    let response = ui
        .add(egui::DragValue::new(&mut shown).range(range).speed(0.15).update_while_editing(false))
        .accessible_name(name);
    ui.data_mut(|data| if response.dragged() { _ = data.insert_temp(id, shown) } else { data.remove::<T>(id) });
    if !response.dragged() {
        *value = shown;
    }
}

fn states_and_range(ui: &mut Ui, states: &mut u16, range: &mut u16, longest: u16) {
    ui.horizontal(|ui| {
        caption(ui, "States").on_hover_text("With more than two, a cell takes a while to die");
        number(ui, "Number of states", states, 2..=256);
        ui.add_space(12.0);
        ui.label("Range").on_hover_text("Beyond 1 it is a Larger than Life rule");
        number(ui, "Range of the neighbourhood", range, 1..=longest);
    });
}

fn limits(ui: &mut Ui, label: &str, list: &mut [RangeInclusive<u32>]) {
    ui.horizontal(|ui| {
        caption(ui, label);
        let [only] = list else { return small_note(ui, "A list, in the notation above") };
        let (mut least, mut most) = only.clone().into_inner();
        number(ui, &format!("{label} from"), &mut least, 0..=most);
        ui.label("to");
        number(ui, &format!("{label} to"), &mut most, least..=u32::MAX);
        *only = least..=most;
    });
}

/// A button for each count of neighbours.
fn toggles(ui: &mut Ui, label: &str, counts: &mut u16, most: u32) {
    ui.horizontal(|ui| {
        caption(ui, label);
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 0.0;
        let size = [((ui.available_width() - 16.0) / 9.0).floor().min(26.0), ui.spacing().interact_size.y];
        for count in 0..=most {
            let button = ui.add_sized(size, egui::Button::new(count.to_string()).selected((*counts >> count) & 1 == 1));
            *counts ^= u16::from(button.accessible_name(format!("{label} with {count}")).clicked()) << count;
        }
    });
}
