//! The command palette: a search over the table that binds the keys. It also goes to a cell whose place is typed.

use egui::Context;

use super::action::Action;
use super::keys::GROUPS;
use super::widgets::{Search, aside, list_row, long_list, modal, was_entered};
use super::wiring::Actions;
use crate::life::{Point, Rect};

const ROW_HEIGHT: f32 = 24.0;
const LIST_HEIGHT: f32 = 270.0;

pub(super) struct Palette {
    search: Search,
    asks_for_a_cell: bool,
}

struct Command {
    label: String,
    keys: String,
    action: Action,
}

impl Palette {
    pub fn new(asks_for_a_cell: bool) -> Self {
        Self { search: Search::default(), asks_for_a_cell }
    }

    /// Returns whether it is to stay open.
    pub fn show(&mut self, context: &Context, actions: &mut Actions) -> bool {
        let mut chosen = None;
        let (title, label) = if self.asks_for_a_cell { ("Go to a cell", "x, y") } else { ("Commands", "Command") };
        modal(context, title, |ui| {
            let field = self.search.ui(ui, label, false);
            let commands = self.commands(context);
            chosen =
                self.search.choice(&commands).filter(|_| was_entered(&field)).map(|command| command.action.clone());
            if chosen.is_none() && !field.has_focus() {
                field.request_focus();
            }
            // A box that changed its height would move as it is typed in.
            let height = if self.asks_for_a_cell {
                ROW_HEIGHT + 4.0
            } else {
                LIST_HEIGHT.min(context.content_rect().height() - 120.0)
            };
            ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
                ui.set_min_height(height);
                if commands.is_empty() {
                    aside(
                        ui,
                        if self.asks_for_a_cell {
                            "Two whole numbers, as in 100, -20. y grows downward."
                        } else {
                            "No command matches."
                        },
                    );
                }
                long_list(
                    ui,
                    ROW_HEIGHT,
                    commands.len(),
                    self.search.has_moved.then_some(self.search.chosen),
                    |ui, index| {
                        let Command { label, keys, action } = &commands[index];
                        let (row, mut inside) =
                            list_row(ui, ROW_HEIGHT, &format!("Run {label}"), index == self.search.chosen);
                        inside.add_space(4.0);
                        inside.label(label);
                        inside.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                            ui.add_space(10.0);
                            ui.weak(keys);
                        });
                        if row.clicked() {
                            chosen = Some(action.clone());
                        }
                    },
                );
            });
        });
        chosen.map(|action| actions.push(action)).is_none()
    }

    fn commands(&self, context: &Context) -> Vec<Command> {
        let going = cell_named(&self.search.text).map(|cell| Command {
            label: format!("Go to {},{}", cell.x, cell.y),
            keys: String::new(),
            action: Action::GoToCell(cell),
        });
        let bindings = GROUPS
            .iter()
            .filter(|_| !self.asks_for_a_cell)
            .flat_map(|(group, bindings)| bindings.iter().map(move |binding| (group, binding)));
        let mut matching: Vec<_> = bindings
            .filter(|(group, binding)| {
                binding.action != Action::OpenPalette && self.search.matches(&format!("{} {group}", binding.label))
            })
            .collect();
        // Those that match by their own words come before those that match by their group's.
        matching.sort_by_key(|(_, binding)| !self.search.matches(binding.label));
        let bound = matching.into_iter().map(|(_, binding)| Command {
            label: binding.label.to_owned(),
            keys: binding.keys(context),
            action: binding.action.clone(),
        });
        going.into_iter().chain(bound).collect()
    }
}

fn cell_named(text: &str) -> Option<Point> {
    let numbers: Vec<i64> =
        text.split([',', ' ']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let [x, y] = numbers[..] else { return None };
    Some(Point::new(x, y)).filter(|&cell| Rect::PLANE.holds(cell))
}
