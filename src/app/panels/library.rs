//! The user's stamps and the built-in patterns, to place in a world or to open as one.

use std::path::Path;
use std::sync::LazyLock;

use egui::Ui;

use super::stamps::Stamps;
use crate::app::commands::{Action, Actions, Stencil};
use crate::app::widgets::{
    Icon, ListFilter, has_shift, heading, icon_button, list_row, menu, menu_item, picture_row, small_note, thumbnail,
};
use crate::formats::library::{ENTRIES, Entry};
use crate::formats::{Document, OpenOptions, Source, open_world};
use crate::life::{Phase, Rule, Table};
use crate::support::counted;
use crate::world::Change;

const ROW_HEIGHT: f32 = 52.0;

/// The stencil of each built-in pattern. They are made once, since pictures and lanes are cached by their address.
static STENCILS: LazyLock<Vec<Stencil>> = LazyLock::new(|| {
    let stencil = |entry: &Entry| match entry.input {
        Some(_) => Stencil {
            corner: Phase::EVEN,
            cells: entry.part_and_input()[0].clone().into(),
            with_input: Some(entry.document.pattern.clone()),
        },
        None => Stencil { cells: entry.pattern().trimmed().into(), with_input: None, corner: Phase::EVEN },
    };
    ENTRIES.iter().map(stencil).collect()
});

pub(crate) fn stencil_of(entry: usize) -> Stencil {
    STENCILS[entry].clone()
}

pub(crate) fn open_document(document: &Document) -> Action {
    match open_world(Source::Document(Box::new(document.clone())), &OpenOptions::default()) {
        Ok(opened) => Action::open(Change::Load(opened.start)),
        Err(error) => Action::ShowError(format!("{error:#}")),
    }
}

struct Item<'a> {
    name: &'a str,
    kind: &'static str,
    description: String,
    /// `None` for a stamp that cannot be read.
    pattern: Option<(&'a Document, Stencil)>,
    file: Option<&'a Path>,
}

impl Item<'_> {
    fn placing(&self, rule: Option<Rule>) -> Option<Action> {
        let (document, stencil) = self.pattern.as_ref()?;
        // The rules of one family share many of their objects.
        let can_be_placed = rule?.states() >= document.rule.states()
            && rule?.table().map(Table::name) == document.rule.table().map(Table::name);
        can_be_placed.then(|| Action::Float(stencil.clone()))
    }

    fn opening(&self) -> Option<Action> {
        Some(open_document(self.pattern.as_ref()?.0))
    }
}

#[derive(Default)]
pub(crate) struct LibraryPanel {
    search: ListFilter,
}

impl LibraryPanel {
    /// `rule` is that of the world in the active tab.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        takes_focus: bool,
        stamps: &mut Stamps,
        rule: Option<Rule>,
        actions: &mut Actions,
    ) {
        let field = self.search.ui(ui, "Search the library", takes_focus);
        let own = stamps.list(ui.ctx()).iter().map(|stamp| Item {
            name: &stamp.name,
            kind: "Your stamps",
            description: stamp
                .document
                .as_ref()
                .map_or_else(String::clone, |read| counted(read.pattern.population(), "cell")),
            pattern: stamp.document.as_ref().ok().map(|read| (read, Stencil::of(read))),
            file: Some(&stamp.path),
        });
        let built_in = ENTRIES.iter().enumerate().map(|(index, entry)| Item {
            name: entry.name(),
            kind: entry.kind,
            description: entry.description(),
            pattern: Some((&entry.document, stencil_of(index))),
            file: None,
        });
        let matches = |item: &Item| self.search.matches(&format!("{} {} {}", item.name, item.kind, item.description));
        let mut items = Vec::from_iter(own.chain(built_in).filter(matches));
        items.sort_by_key(|item| self.search.rank(item.name));
        if let Some(item) = self.search.entered(&field, &items) {
            let opens = has_shift(ui);
            if let Some(action) = item.placing(rule).filter(|_| !opens).or_else(|| item.opening()) {
                actions.push(action);
            }
        }
        if items.is_empty() {
            return small_note(ui, "No pattern matches.");
        }
        small_note(ui, "A click or Enter places it. Shift+Enter opens it.");

        let mut kind = None;
        let mut removed = None;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (index, item) in items.iter().enumerate() {
                if self.search.is_empty() && kind.replace(item.kind) != Some(item.kind) {
                    heading(ui, item.kind);
                }
                let is_chosen = index == self.search.chosen && field.has_focus();
                let row = row(ui, item, is_chosen, rule, actions);
                if is_chosen && self.search.has_moved {
                    row.scroll_to_me(None);
                }
                if let Some(path) = item.file {
                    menu(egui::Popup::context_menu(&row), 170.0, |ui| {
                        removed = menu_item(ui, "Remove the stamp", "", false).clicked().then(|| path.to_owned());
                    });
                }
            }
        });
        match removed.map(|path| stamps.remove(&path)) {
            Some(Ok(path)) => actions.note(format!("The stamp has been moved to {}", path.display())),
            Some(Err(error)) => actions.show_error(&error),
            None => {}
        }
    }
}

/// A click places the pattern, or opens it if it is of no use in this world.
fn row(ui: &mut Ui, item: &Item, is_chosen: bool, rule: Option<Rule>, actions: &mut Actions) -> egui::Response {
    let placing = item.placing(rule);
    let name = item.name;
    let (response, mut inside) = list_row(ui, ROW_HEIGHT, name, is_chosen);
    let slot = item.file.map_or(name.to_owned(), |path| path.display().to_string());
    let picture = |ui: &Ui, frame| {
        if let Some((read, stencil)) = &item.pattern {
            thumbnail(ui, &slot, &stencil.cells, read.rule, frame);
        }
    };
    let mut chosen = None;
    picture_row(&mut inside, [name, &item.description], picture, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if icon_button(ui, Icon::ExternalLink, &format!("Open {name}"), false)
            .on_hover_text("Open it in a tab")
            .clicked()
        {
            chosen = item.opening();
        }
        let place = ui
            .add_enabled(placing.is_some(), egui::Button::new("Place").small())
            .accessible_name(format!("Place {name}"));
        if place.on_hover_text("In this world, where you click").clicked() {
            chosen = placing.clone();
        }
    });
    if response.clicked() {
        chosen = placing.or_else(|| item.opening());
    }
    if let Some(action) = chosen {
        actions.push(action);
    }
    response.on_hover_text(&item.description)
}
