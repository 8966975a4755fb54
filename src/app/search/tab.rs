//! A search's controls, with its wall and its finds below them.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use egui::{Context, Ui, UiBuilder};

use super::finds::{Choice, FindsList, title};
use super::job::{Job, earlier_searches};
use super::wall::Wall;
use crate::app::commands::{Action, Actions, FileAction, FilePurpose, TabAction};
use crate::app::widgets::{
    CONTROL, GAP, Icon, POLLING_INTERVAL, colours, error_label, heading, list_row, long_list, paint_icon_in,
    picture_row, primary_button, small_note, symmetry_menu, text_edit,
};
use crate::engine::EngineChoice;
use crate::export::{ObjectRow, SearchReport, search_output};
use crate::formats::{About, Start};
use crate::gpu::Gpu;
use crate::life::{Rule, Symmetry};
use crate::search::{Appearance, Searcher, SoupRunner, Soups};
use crate::support::{Background, UNWATCHED, counted, grouped, printable};
use crate::world::Change;

const LIST_WIDTH: f32 = 380.0;
/// The seconds between frames while a search runs.
const FRAME_INTERVAL: f32 = 1.0 / 30.0;
/// In software each frame takes time from the search.
const FRAME_INTERVAL_IN_SOFTWARE: f32 = 1.0 / 12.0;

/// What a search needs of the window.
#[derive(Clone, Copy)]
pub(crate) struct SearchContext<'a> {
    pub gpu: &'a Arc<Gpu>,
    pub engine: EngineChoice,
    /// Where searches keep their states.
    pub folder: Option<&'a PathBuf>,
}

struct Form {
    rule: String,
    symmetry: Symmetry,
    root: String,
}

pub(crate) struct SearchTab {
    form: Form,
    /// The search and its latest report, once it has been started.
    search: Option<(Soups, Option<SearchReport>)>,
    job: Option<Job>,
    trouble: Option<anyhow::Error>,
    earlier: Vec<SearchReport>,
    wall: Wall,
    finds: FindsList,
    listing: Option<Background<Vec<SearchReport>>>,
    /// Work that ends in something for the window to do.
    errands: Vec<Background<Result<Action>>>,
}

impl SearchTab {
    pub fn new(rule: Rule, folder: Option<PathBuf>) -> Self {
        let rule =
            if Soups::new(rule, Symmetry::NONE, "a".to_owned()).is_ok() { rule.unmarked() } else { Rule::life() };
        Self {
            form: Form { rule: rule.to_string(), symmetry: Symmetry::NONE, root: Soups::random_root() },
            search: None,
            job: None,
            trouble: None,
            earlier: Vec::new(),
            wall: Wall::default(),
            finds: FindsList::default(),
            listing: folder.map(|folder| Background::start(move || earlier_searches(&folder))),
            errands: Vec::new(),
        }
    }

    pub fn report(&self) -> Option<&SearchReport> {
        self.search.as_ref()?.1.as_ref()
    }

    pub fn start_or_pause(&mut self, around: SearchContext) {
        match &self.job {
            Some(job) => job.stop(),
            None => self.trouble = self.start(around).err(),
        }
    }

    fn start(&mut self, SearchContext { gpu, engine, folder }: SearchContext) -> Result<()> {
        let soups = Soups::new(self.form.rule.parse()?, self.form.symmetry, self.form.root.clone())?;
        if self.search.as_ref().is_none_or(|(earlier, _)| *earlier != soups) {
            self.search = Some((soups.clone(), None));
            self.wall = Wall::default();
        }
        let uses_the_gpu = engine == EngineChoice::Gpu || (engine != EngineChoice::Cpu && !gpu.is_software());
        let searcher = if uses_the_gpu { Searcher::Gpu(gpu.clone()) } else { Searcher::Cpu };
        self.job = Some(Job::start(soups, self.report().cloned(), searcher, folder.cloned()));
        Ok(())
    }

    /// Stops the search, and waits until its state is saved.
    pub fn close(self) -> Result<()> {
        self.job.map_or(Ok(()), Job::end)
    }

    pub fn save(&mut self, path: PathBuf) -> Result<()> {
        let report = self.report().context("nothing has been searched yet")?.clone();
        let save = move || {
            report
                .save(&search_output(&path)?, UNWATCHED)
                .map(|()| Action::ShowNote(format!("Saved {}.", path.display())))
        };
        self.errands.push(Background::start(save));
        Ok(())
    }

    /// Collects reports and finished work. Call it once a frame, also while the tab is hidden.
    pub fn poll(&mut self, context: &Context, around: SearchContext, actions: &mut Actions) {
        let is_finished = self.job.as_ref().is_some_and(Job::is_finished);
        if let Some(((_, report), newer)) = self.search.as_mut().zip(self.job.as_ref().and_then(Job::take_report)) {
            *report = Some(newer);
        }
        if let Some(job) = self.job.take_if(|_| is_finished) {
            let has_a_new_device =
                matches!(&job.searcher, Searcher::Gpu(gpu) if !Arc::ptr_eq(gpu, around.gpu)) && !job.is_stopping();
            self.trouble =
                job.end().or_else(|error| if has_a_new_device { self.start(around) } else { Err(error) }).err();
            self.search.take_if(|(_, report)| report.is_none() && self.job.is_none());
        }
        if let Some(listing) = self.listing.take_if(|listing| listing.is_finished()) {
            self.earlier = listing.result();
        }
        for errand in self.errands.extract_if(.., |errand| errand.is_finished()) {
            match errand.result() {
                Ok(action) => actions.push(action),
                Err(error) => actions.show_error(&error),
            }
        }
        if self.listing.is_some() || !self.errands.is_empty() {
            context.request_repaint_after_secs(POLLING_INTERVAL);
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, around: SearchContext, actions: &mut Actions) {
        let whole = ui.available_rect_before_wrap();
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(whole.shrink(1.5 * GAP)));
        ui.horizontal_wrapped(|ui| self.controls(ui, around, actions));
        if let Some(trouble) = &self.trouble {
            error_label(ui, trouble);
        }
        let Some((soups, report)) = &self.search else { return self.introduction(ui, around) };
        ui.label(self.progress());
        let room = ui.available_rect_before_wrap();
        let (left, right) = room.split_left_right_at_x(room.right() - LIST_WIDTH.min(0.55 * room.width()));
        if self.job.is_some() {
            let interval = if around.gpu.is_software() { FRAME_INTERVAL_IN_SOFTWARE } else { FRAME_INTERVAL };
            ui.ctx().request_repaint_after_secs(interval);
        }
        // A rule is known to be fit for the wall once there is a report.
        let Some(report) = report else { return };

        let wall =
            &mut ui.new_child(UiBuilder::new().id_salt("wall").max_rect(left.with_max_x(left.right() - 1.5 * GAP)));
        small_note(wall, "Some of the soups that it has just reached, slowed down");
        if let Some(number) = self.wall.ui(wall, soups, report.soups, self.job.is_some()) {
            actions.push(Action::open(Change::Load(Soups::start(soups.rule, soups.symmetry, &soups.seed(number)))));
        }
        match self.finds.ui(&mut ui.new_child(UiBuilder::new().id_salt("finds").max_rect(right)), report, soups.rule) {
            Some(Choice::Soup(row)) => actions.push(Action::open(Change::Load(soup_of(soups, &row)))),
            Some(Choice::Appearance(row)) => {
                let soups = soups.clone();
                self.errands.push(Background::start(move || {
                    let seen: Option<Appearance> =
                        SoupRunner::new(&soups).appearance(row.first_soup, &row.apgcode, UNWATCHED)?;
                    Ok(Action::Tabs(TabAction::OpenAt(Box::new(Change::Load(soup_of(&soups, &row)).into()), seen)))
                }));
            }
            None => {}
        }
    }

    fn controls(&mut self, ui: &mut Ui, around: SearchContext, actions: &mut Actions) {
        let is_as_it_was = |(soups, _): &(Soups, _)| {
            (self.form.rule.parse().ok(), self.form.symmetry, &self.form.root)
                == (Some(soups.rule), soups.symmetry, &soups.root)
        };
        let verb = if self.job.is_some() {
            "Pause"
        } else if self.search.as_ref().is_some_and(is_as_it_was) {
            "Go on"
        } else {
            "Start"
        };
        if primary_button(ui, verb).clicked() {
            self.start_or_pause(around);
        }
        ui.add_enabled_ui(self.job.is_none(), |ui| {
            for (label, text, width) in [("Rule", &mut self.form.rule, 110.0), ("Root", &mut self.form.root, 140.0)] {
                let label = ui.weak(label);
                ui.add_sized([width, CONTROL], text_edit(text)).labelled_by(label.id);
            }
            ui.weak("Symmetry");
            symmetry_menu(ui, &mut self.form.symmetry, 80.0);
        });
        if self.report().is_some() {
            actions.button(ui, "Save the tally…", Action::File(FileAction::Choose(FilePurpose::SearchResult)));
        }
    }

    fn progress(&self) -> String {
        let Some(report) = self.report() else { return "Getting ready…".to_owned() };
        let state = match self.job.as_ref().map(|job| &job.searcher) {
            Some(Searcher::Cpu) => " on the CPU".to_owned(),
            Some(Searcher::Gpu(gpu)) => printable(&format!(" on {}", gpu.info.name)),
            None => "  ·  Paused".to_owned(),
        };
        let objects = counted(report.total(), "object");
        let kinds = counted(report.objects.len() as u64, "kind");
        format!(
            "{}  ·  {objects} of {kinds}  ·  {} soups a second{state}",
            counted(report.soups, "soup"),
            grouped(report.soups_per_second as u64)
        )
    }

    fn introduction(&mut self, ui: &mut Ui, around: SearchContext) {
        ui.set_max_width(560.0f32.min(ui.available_width()));
        ui.add_space(GAP);
        let text = "A search runs Catagolue's small random soups until they settle, and counts every object that they leave. \
            The root decides which soups those are. It goes on while you look at other tabs, and is saved as it goes.";
        ui.colored_label(colours(ui.ctx()).weak, text);
        if self.earlier.is_empty() {
            return;
        }
        heading(ui, "Earlier searches");
        let mut chosen = None;
        long_list(ui, 40.0, self.earlier.len(), None, |ui, index| {
            let SearchReport { rule, symmetry, root, soups, objects, .. } = &self.earlier[index];
            let name = printable(&format!("{rule} {symmetry} from {root}"));
            let size = counted(*soups, "soup");
            let (row, mut inside) = list_row(ui, 40.0, &format!("Go on with {name}"), false);
            let detail = format!("{size}, {}", counted(objects.len() as u64, "kind"));
            picture_row(&mut inside, [&name, &detail], |ui, frame| paint_icon_in(ui, Icon::History, frame), |_| ());
            chosen = row.clicked().then_some(index).or(chosen);
        });
        if let Some(SearchReport { rule, symmetry, root, .. }) = chosen.map(|index| self.earlier[index].clone()) {
            self.form = Form { rule, symmetry, root };
            self.start_or_pause(around);
        }
    }
}

/// The soup in which an object was found, with a comment that names the object.
fn soup_of(soups: &Soups, row: &ObjectRow) -> Start {
    let start = Soups::start(soups.rule, soups.symmetry, &row.seed);
    let code = row.name.as_ref().map(|_| format!(" ({})", row.apgcode)).unwrap_or_default();
    let comments = format!("A search has found in it: {}{code}\n{}", title(row), start.about.comments.join("\n"));
    Start { about: Arc::new(About::typed(&row.seed, &comments)), ..start }
}
