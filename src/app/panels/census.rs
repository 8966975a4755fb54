//! The objects that a census found.

use egui::Ui;

use crate::analysis::{Census, Kind, check_census_rule};
use crate::app::commands::{Action, Actions, ExploreAction, FileAction, FilePurpose};
use crate::app::tab::{Explorer, WorldTab};
use crate::app::widgets::{
    Icon, choices, error_label, field, list_row, long_list, picture_row, rarity, small_note, thumbnail,
};
use crate::life::{Cells, Rule};
use crate::support::{counted, grouped};

const ROW_HEIGHT: f32 = 46.0;

#[derive(Default)]
pub(crate) struct CensusPanel {
    query: String,
    commonest_first: bool,
}

impl CensusPanel {
    pub fn ui(&mut self, ui: &mut Ui, tab: &WorldTab, actions: &mut Actions) {
        let status = &tab.status;
        let explorer = &tab.explorer;
        let has_selection = tab.editor.selection.is_some();
        if let Err(error) = check_census_rule(status.rule) {
            return error_label(ui, &error);
        }
        ui.horizontal(|ui| {
            actions.button(
                ui,
                if has_selection { "Count the selection" } else { "Count the world" },
                Action::Explore(ExploreAction::TakeCensus),
            );
            if explorer.census.is_some() && ui.button("Save as CSV…").clicked() {
                actions.push(Action::File(FileAction::Choose(FilePurpose::Census)));
            }
        });
        let Some(census) = &explorer.census else {
            return small_note(ui, "Names and counts the still lifes, oscillators and spaceships.");
        };
        ui.label(format!("{} of {}", counted(census.objects, "object"), counted(census.kinds.len() as u64, "kind")));
        let unsettled = match census.unsettled_cells {
            0 => "all had settled".to_owned(),
            cells => format!("{} of {} had not settled", grouped(cells), counted(census.population, "cell")),
        };
        let outdated = if explorer.is_up_to_date(status) { "" } else { " The world has changed since." };
        small_note(ui, format!("Generation {}: {unsettled}.{outdated}", grouped(census.generation)));
        if census.kinds.is_empty() {
            return;
        }

        ui.horizontal(|ui| {
            let tour = if explorer.is_touring() { "Stop the tour" } else { "Tour the rarest" };
            actions.button(ui, tour, Action::Explore(ExploreAction::ToggleTour));
            actions.toggle(
                ui,
                "Label the rarest",
                !explorer.hides_labels,
                Action::Explore(ExploreAction::ToggleLabels),
            );
        });
        field(ui, "Search", &mut self.query);
        choices(ui, "First", &mut self.commonest_first, &[(false, "Rarest"), (true, "Commonest")]);
        visit_controls(ui, explorer, actions);
        self.list(ui, census, status.rule, explorer.visit.map(|visit| visit.kind), actions);
    }

    fn list(&self, ui: &mut Ui, census: &Census, rule: Rule, visited: Option<usize>, actions: &mut Actions) {
        let query = self.query.to_lowercase();
        let matches = |kind: &Kind| {
            query
                .split_whitespace()
                .all(|word| kind.apgcode.contains(word) || kind.title().to_lowercase().contains(word))
        };
        let mut kinds: Vec<_> = census.kinds.iter().enumerate().filter(|(_, kind)| matches(kind)).collect();
        if !self.commonest_first {
            kinds.reverse();
        }
        if kinds.is_empty() {
            return small_note(ui, "No kind matches.");
        }
        // Each row in view has a texture of its own.
        let mut slots = 0..;
        // The panel round it scrolls too, and would give it no height.
        let height = (ROW_HEIGHT * kinds.len() as f32).min(ui.clip_rect().height() - 100.0);
        ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
            long_list(ui, ROW_HEIGHT, kinds.len(), None, |ui, at| {
                let (index, kind) = kinds[at];
                let (response, mut inside) =
                    list_row(ui, ROW_HEIGHT, &format!("Go to {}", kind.title()), visited == Some(index));
                row(&mut inside, slots.next().unwrap_or_default(), kind, rule, census.objects);
                actions.wire(response, Action::Explore(ExploreAction::Visit(index)));
            })
        });
    }
}

fn row(ui: &mut Ui, slot: usize, kind: &Kind, rule: Rule, objects: u64) {
    let rarity = rarity(objects, kind.count, kind.occurrences);
    let picture =
        |ui: &Ui, frame| thumbnail(ui, &format!("kind {slot}"), &Cells::Spans(kind.pattern.clone()), rule, frame);
    picture_row(ui, [kind.title(), &rarity], picture, |ui| drop(ui.label(grouped(kind.count))));
}

fn visit_controls(ui: &mut Ui, explorer: &Explorer, actions: &mut Actions) {
    let visited = explorer.visit.zip(explorer.visited_kind());
    // The row is always there, so that a click does not move the list.
    ui.add_enabled_ui(visited.is_some(), |ui| {
        ui.horizontal(|ui| {
            actions.icon_button(ui, Icon::ChevronLeft, false, Action::Explore(ExploreAction::Previous));
            actions.icon_button(ui, Icon::ChevronRight, false, Action::Explore(ExploreAction::Next));
            let text = visited.map_or("Click a kind to fly there".to_owned(), |(visit, kind)| {
                let nearest = if kind.count > kind.places.len() as u64 { "the nearest " } else { "" };
                format!(
                    "{} of {nearest}{}: {}",
                    grouped(visit.place as u64 + 1),
                    grouped(kind.places.len() as u64),
                    kind.title()
                )
            });
            ui.add(egui::Label::new(text).truncate());
        })
    });
}
