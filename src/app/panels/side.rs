//! Holds the parts of the side panel, and shows those of the tab that is open.

use egui::Ui;

use super::about::AboutPanel;
use super::advanced::advanced;
use super::browse::BrowsePanel;
use super::census::CensusPanel;
use super::folds::Folds;
use super::frames::FramesPanel;
use super::grid::GridPanel;
use super::library::LibraryPanel;
use super::object::object_card;
use super::population::PopulationPanel;
use super::recent::RecentPanel;
use super::rule::RulePanel;
use super::scripts::{ScriptFacts, ScriptsPanel};
use super::soup_form::SoupForm;
use super::stamps::Stamps;
use crate::app::commands::{Actions, Section, SideTab, TabId};
use crate::app::settings::Settings;
use crate::app::tab::{Resources, WorldTab};
use crate::app::widgets::segments;
use crate::journal::PastJournal;

/// What the side panel reads of the rest of the window.
pub(crate) struct SideFacts<'a> {
    pub tab: Option<(TabId, &'a WorldTab)>,
    pub resources: &'a Resources,
    pub settings: &'a mut Settings,
    pub stamps: &'a mut Stamps,
    pub scripts: ScriptFacts<'a>,
    pub earlier: &'a [PastJournal],
    pub vsync: bool,
}

pub(crate) struct SidePanel {
    pub open: Option<SideTab>,
    /// Which list the patterns' tab shows.
    list: Section,
    folds: Folds,
    pub soup: SoupForm,
    pub browse: BrowsePanel,
    pub recent: RecentPanel,
    pub frames: FramesPanel,
    library: LibraryPanel,
    scripts: ScriptsPanel,
    about: AboutPanel,
    grid: GridPanel,
    rule: RulePanel,
    population: PopulationPanel,
    census: CensusPanel,
}

impl Default for SidePanel {
    fn default() -> Self {
        Self {
            open: None,
            list: Section::Library,
            folds: Folds::default(),
            soup: SoupForm::default(),
            browse: BrowsePanel::default(),
            recent: RecentPanel::default(),
            frames: FramesPanel::default(),
            library: LibraryPanel::default(),
            scripts: ScriptsPanel::default(),
            about: AboutPanel::default(),
            grid: GridPanel::default(),
            rule: RulePanel::default(),
            population: PopulationPanel::default(),
            census: CensusPanel::default(),
        }
    }
}

impl SidePanel {
    pub fn show_section(&mut self, section: Section) {
        self.open = Some(section.side_tab());
        self.folds.wanted = Some(section);
        if section.side_tab() == SideTab::Patterns {
            self.list = section;
        }
    }

    /// Opens the list of scripts, and leaves the keyboard where it is.
    pub fn show_script_output(&mut self) {
        self.open = Some(SideTab::Patterns);
        self.list = Section::Scripts;
    }

    pub fn toggle(&mut self, tab: SideTab) {
        self.open = (self.open != Some(tab)).then_some(tab);
    }

    pub fn shows(&self, section: Section) -> bool {
        self.open == Some(section.side_tab()) && self.folds.is_in_view(section)
    }

    pub fn ui(&mut self, ui: &mut Ui, facts: SideFacts, actions: &mut Actions) {
        let Some(open) = self.open else { return };
        if open == SideTab::Patterns {
            return self.patterns(ui, facts, actions);
        }
        egui::ScrollArea::vertical().id_salt(open as u8).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 5.0;
            match facts.tab {
                Some((id, tab)) if open == SideTab::World => self.world(ui, id, tab, facts.settings, actions),
                Some((_, tab)) => self.analyse(ui, tab, &facts, actions),
                None => {}
            }
            self.folds.end(ui);
            scroll_to_focus(ui);
        });
    }

    /// Each list scrolls by itself, so that its controls stay in view.
    fn patterns(&mut self, ui: &mut Ui, facts: SideFacts, actions: &mut Actions) {
        let lists = [
            (Section::Library, "Library"),
            (Section::Folder, "Folder"),
            (Section::Recent, "Recent"),
            (Section::Scripts, "Scripts"),
        ];
        self.list = segments(ui, ui.available_width(), Some(self.list), &lists).unwrap_or(self.list);
        let takes_focus = self.folds.wanted.take_if(|_| !ui.is_sizing_pass()).is_some();
        match self.list {
            Section::Library => {
                self.library.ui(ui, takes_focus, facts.stamps, facts.tab.map(|(_, tab)| tab.status.rule), actions)
            }
            Section::Folder => self.browse.ui(ui, takes_focus, &facts.resources.reading.rules, actions),
            Section::Scripts => self.scripts.ui(ui, takes_focus, facts.scripts, actions),
            _ => self.recent.ui(ui, takes_focus, &facts.settings.recent_files, facts.earlier, actions),
        }
    }

    fn world(&mut self, ui: &mut Ui, id: TabId, tab: &WorldTab, settings: &mut Settings, actions: &mut Actions) {
        let folds = &mut self.folds;
        let status = &tab.status;
        folds.show(ui, Section::About, "Name and comments", |ui, _| self.about.ui(ui, id, status, actions));
        folds.show(ui, Section::Soup, "Soup", |ui, _| self.soup.ui(ui, status, actions));
        folds.show(ui, Section::Grid, "Grid", |ui, is_wanted| self.grid.ui(ui, is_wanted, status, actions));
        folds.show(ui, Section::Rule, "Rule", |ui, is_wanted| self.rule.ui(ui, is_wanted, status, actions));
        folds.show(ui, Section::Advanced, "Advanced", |ui, _| advanced(ui, tab, &mut settings.keyframe_mib, actions));
    }

    fn analyse(&mut self, ui: &mut Ui, tab: &WorldTab, facts: &SideFacts, actions: &mut Actions) {
        let folds = &mut self.folds;
        let adapter = &facts.resources.gpu.info.name;
        folds.show(ui, Section::Population, "Population", |ui, _| self.population.ui(ui, tab, actions));
        // Below the card, the list would move each time that one of its rows is clicked.
        folds.show(ui, Section::Census, "Census", |ui, _| self.census.ui(ui, tab, actions));
        folds.show(ui, Section::Object, "Object", |ui, _| object_card(ui, tab, actions));
        folds.show(ui, Section::Frames, "Frame rate", |ui, _| self.frames.ui(ui, adapter, facts.vsync, actions));
    }
}

/// Brings the control that Tab has just reached into view.
fn scroll_to_focus(ui: &Ui) {
    let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
    if let Some(control) = focused.filter(|control| control.gained_focus() && ui.min_rect().contains_rect(control.rect))
    {
        ui.scroll_to_rect(control.rect, None);
    }
}
