//! The rule of the running world: as text, as controls, or from the gallery.

use anyhow::Result;
use egui::Ui;

use super::rule_controls::rule_controls;
use super::rule_gallery::RuleGallery;
use crate::app::commands::{Action, Actions};
use crate::app::widgets::{error_label, field, focus_and_select, small_note, was_entered};
use crate::life::{Rule, UnknownName};
use crate::runner::{EditRequest, Request, Status};
use crate::world::Change;

#[derive(Default)]
pub(crate) struct RulePanel {
    current: Option<Rule>,
    text: String,
    /// The text that was parsed last, and the result. Parsing can be slow.
    parsed: Option<(String, Result<Rule>)>,
    gallery: RuleGallery,
}

impl RulePanel {
    pub fn ui(&mut self, ui: &mut Ui, takes_focus: bool, status: &Status, actions: &mut Actions) {
        if self.current.replace(status.rule) != Some(status.rule) {
            self.text = status.rule.to_string();
        }
        self.notation(ui, takes_focus, status.rule, actions);
        match rule_controls(ui, status.rule) {
            Some(Ok(rule)) if rule != status.rule => actions.ask(Change::SetRule(rule)),
            Some(Err(error)) => actions.show_error(&error),
            _ => {}
        }
        actions.button(ui, "Random rule", Action::RandomRule);
        self.gallery.ui(ui, status.rule, actions);
    }

    fn notation(&mut self, ui: &mut Ui, takes_focus: bool, current: Rule, actions: &mut Actions) {
        let field = field(ui, "Notation", &mut self.text).on_hover_text("Enter applies it");
        if takes_focus {
            focus_and_select(&field, &self.text);
        }
        self.parsed.take_if(|(text, _)| *text != self.text);
        let request = match &self.parsed.get_or_insert_with(|| (self.text.clone(), Rule::from_notation(&self.text))).1 {
            _ if self.text == current.to_string() => None,
            Ok(rule) => (*rule != current).then(|| Change::SetRule(*rule).into()),
            // Only the runner looks for files.
            Err(error) if error.is::<UnknownName>() => Some(Request::Edit(EditRequest::UseRule(self.text.clone()))),
            Err(error) => {
                error_label(ui, error);
                if was_entered(&field) {
                    field.request_focus();
                }
                None
            }
        };
        if let Some(request) = request
            && (was_entered(&field) | ui.button("Apply").clicked())
        {
            actions.ask(request);
        }
        small_note(ui, "As in B36/S23, B2-a/S12, 345/2/4 or R5,C0,S33-57,B34-45; or the name of a rule file");
    }
}
