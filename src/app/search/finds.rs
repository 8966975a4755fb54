//! The list of what a search has found.

use std::collections::HashMap;

use egui::Ui;

use crate::analysis::known;
use crate::app::widgets::{
    Icon, ListFilter, icon_button, list_row, long_list, paint_icon_in, picture_row, rarity, small_note, thumbnail,
};
use crate::export::{ObjectRow, SearchReport};
use crate::life::{Cells, Rule, Symmetry, decode_apgcode};
use crate::support::{grouped, printable};

const ROW_HEIGHT: f32 = 50.0;

pub(super) enum Choice {
    /// Open the first soup that left this object.
    Soup(ObjectRow),
    /// Open that soup at the place and the time at which the object appears.
    Appearance(ObjectRow),
}

#[derive(Default)]
pub(super) struct FindsList {
    search: ListFilter,
    /// The cells of each object by its apgcode, or `None` for a code that does not spell them out.
    pictures: HashMap<String, Option<Cells>>,
}

impl FindsList {
    /// Shows the list with the rarest first, and returns what was clicked.
    pub fn ui(&mut self, ui: &mut Ui, report: &SearchReport, rule: Rule) -> Option<Choice> {
        self.search.ui(ui, "Search the finds", false);
        let is_catagolues = rule == Rule::life() && report.symmetry == Symmetry::NONE;
        let elsewhere =
            |row: &ObjectRow| known(&row.apgcode).and_then(|known| known.occurrences).filter(|_| is_catagolues);
        let matches = |row: &&ObjectRow| {
            self.search.is_empty() || self.search.matches(&format!("{} {}", row.apgcode, title(row)))
        };
        let mut rows = Vec::from_iter(report.objects.iter().rev().filter(matches));
        // Of those that have come once, the rarer is the one that Catagolue finds less.
        let once = rows.partition_point(|row| row.count == 1);
        rows[..once].sort_by_cached_key(|row| elsewhere(row).unwrap_or(0.0).to_bits());
        if rows.is_empty() {
            small_note(ui, if report.objects.is_empty() { "Nothing has been found yet." } else { "No find matches." });
        }
        let total = report.total();
        let mut slots = 0..;
        let mut choice = None;
        long_list(ui, ROW_HEIGHT, rows.len(), None, |ui, index| {
            let row = rows[index];
            let name = printable(title(rows[index]));
            let spelled = || decode_apgcode(&row.apgcode).ok().map(|cells| cells.pattern().into());
            let cells = self.pictures.entry(row.apgcode.clone()).or_insert_with(spelled);
            let slot = format!("find {}", slots.next().unwrap_or_default());
            let picture = |ui: &Ui, frame| match &cells {
                Some(cells) => thumbnail(ui, &slot, cells, rule, frame),
                None => paint_icon_in(ui, Icon::Sparkles, frame),
            };
            let (response, mut inside) = list_row(ui, ROW_HEIGHT, &format!("Open the soup of {name}"), false);
            picture_row(&mut inside, [&name, &rarity(total, row.count, elsewhere(row))], picture, |ui| {
                let can_be_shown = row.apgcode.starts_with('x') || row.apgcode.starts_with("ov_");
                let button =
                    |ui: &mut Ui| icon_button(ui, Icon::Crosshair, &format!("Go to where {name} appears"), false);
                if ui.add_enabled_ui(can_be_shown, button).inner.clicked() {
                    choice = Some(Choice::Appearance(row.clone()));
                }
                ui.label(grouped(row.count));
            });
            if response.on_hover_text(printable(&format!("{}, first in {}", row.apgcode, row.seed))).clicked() {
                choice = Some(Choice::Soup(row.clone()));
            }
        });
        choice
    }
}

pub(super) fn title(row: &ObjectRow) -> &str {
    match &row.name {
        Some(name) => name,
        None => &row.apgcode,
    }
}
