//! Quits, or closes a tab, once the user's work is safe, and asks in view while it is not.

use egui::{Context, Ui};

use super::notices::{progress, waiting_list};
use crate::app::commands::{Action, Actions, TabId};
use crate::app::tab::{Tab, Tabs};
use crate::app::widgets::{modal, primary_button};
use crate::runner::Status;
use crate::support::{printable, sentence};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Departure {
    Quit,
    Close(TabId),
}

#[derive(Default)]
pub(super) struct Leaving {
    pub wanted: Option<Departure>,
    pub is_asking: bool,
}

impl Leaving {
    /// Stays after all. Returns whether the user had been leaving.
    pub fn call_off(&mut self) -> bool {
        std::mem::take(self).wanted.is_some()
    }

    /// The departure that is wanted, once nothing would be lost by it.
    pub fn take_if_safe(&mut self, tabs: &Tabs) -> Option<Departure> {
        let is_safe = self.at_risk(tabs).is_none();
        is_safe.then(|| std::mem::take(self).wanted)?
    }

    fn at_risk<'a>(&self, tabs: &'a Tabs) -> Option<(&'a Tab, Status)> {
        let wanted = self.wanted?;
        let leaving = tabs.list.iter().filter(|tab| wanted == Departure::Quit || wanted == Departure::Close(tab.id));
        let mut statuses = leaving.filter_map(|tab| Some((tab, tab.world()?.latest_status())));
        statuses.find(|(_, status)| !status.backlog.allows_quitting() || trouble(status).is_some())
    }

    pub fn show(&mut self, context: &Context, tabs: &Tabs, actions: &mut Actions) {
        let Some((tab, status)) = self.at_risk(tabs) else { return };
        let (verb, doing) =
            if self.wanted == Some(Departure::Quit) { ("Quit", "quitting") } else { ("Close", "closing") };
        // Quick work is over before anything could be read.
        self.is_asking = status.backlog.busy.is_some() || status.backlog.is_empty;
        if !status.backlog.is_empty {
            context.request_repaint_after_secs(0.03);
        }
        if let Some(trouble) = trouble(&status).filter(|_| self.is_asking) {
            modal(context, "This world is not safe", 420.0, |ui| {
                ui.label(sentence(&printable(&format!("{}: {trouble}", tab.title()))));
                ui.label("To keep the cells, stay and save them somewhere else.");
                buttons(ui, &format!("{verb} anyway"), actions);
            });
        } else if let Some(busy) = &status.backlog.busy {
            modal(context, &format!("Finishing before {doing}"), 420.0, |ui| {
                ui.horizontal(|ui| progress(ui, busy));
                waiting_list(ui, busy);
                buttons(ui, &format!("{verb} without finishing"), actions);
            });
        }
    }
}

/// The reason why a world's work is nowhere on disk, if that is so.
fn trouble(status: &Status) -> Option<&str> {
    let files = &status.files;
    files.journal_trouble.as_deref().or((files.journal.is_none() && files.has_changes).then_some("it has no journal"))
}

fn buttons(ui: &mut Ui, leave: &str, actions: &mut Actions) {
    ui.horizontal(|ui| {
        actions.wire(primary_button(ui, "Stay"), Action::Escape);
        actions.button(ui, leave, Action::LeaveAnyway);
    });
}
