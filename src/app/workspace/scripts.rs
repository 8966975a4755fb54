//! Starts and ends scripts, one at a time, and puts their questions to the user.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use egui::Context;

use super::window_request::WindowRequest;
use crate::app::commands::{Action, Actions, FilePurpose};
use crate::app::dialogs::{FileChooser, ScriptPrompt};
use crate::app::panels::{ScriptFacts, ScriptFiles};
use crate::app::scripting::{ScriptContext, ScriptOutput, ScriptRun};
use crate::app::tab::{Resources, Tabs};
use crate::app::widgets::{POLLING_INTERVAL, modal};
use crate::script::{Stop, Wanted};
use crate::support::Cancelled;
use crate::view::Look;

enum Question {
    Prompt(ScriptPrompt),
    /// The file chooser asks this one.
    File,
}

pub(super) struct Scripts {
    pub running: Option<ScriptRun>,
    pub files: ScriptFiles,
    output: ScriptOutput,
    question: Option<Question>,
    last: Option<PathBuf>,
}

/// The parts of the workspace that a script's calls go to.
pub(super) struct WorkspaceParts<'a> {
    pub tabs: &'a mut Tabs,
    pub look: Look,
    pub chooser: &'a mut FileChooser,
    pub window_requests: &'a mut Vec<WindowRequest>,
    pub actions: &'a mut Actions,
}

impl Scripts {
    pub fn new(resources: &Resources) -> Self {
        let files = ScriptFiles::in_folder(resources.scripts.clone());
        Self { running: None, files, output: ScriptOutput::default(), question: None, last: None }
    }

    pub fn facts(&mut self) -> ScriptFacts<'_> {
        ScriptFacts { files: &mut self.files, output: &self.output }
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    /// Starts a script, or with `None` the one that ran last.
    pub fn start(
        &mut self,
        script: Option<PathBuf>,
        tabs: &Tabs,
        resources: &Resources,
        context: &Context,
    ) -> Result<()> {
        ensure!(self.running.is_none(), "a script is running already; Escape stops it");
        let script = self.last.insert(script.or(self.last.clone()).context("no script has been run yet")?);
        self.running = Some(ScriptRun::start(script.clone(), tabs, resources)?);
        self.output = ScriptOutput::default();
        // Keys are for the script now.
        context.memory_mut(|memory| memory.stop_text_input());
        Ok(())
    }

    /// Stops the script, and returns whether one was running.
    pub fn stop(&mut self) -> bool {
        self.question = None;
        self.running.as_ref().inspect(|run| run.stop()).is_some()
    }

    pub fn answer(&mut self, answer: Option<String>) {
        self.question = None;
        if let Some(run) = &mut self.running {
            run.answer(answer);
        }
    }

    /// Serves the script, once a frame. Returns whether it has just begun to print.
    pub fn poll(
        &mut self,
        context: &Context,
        WorkspaceParts { tabs, look, chooser, window_requests, actions }: WorkspaceParts,
    ) -> bool {
        if matches!(self.question, Some(Question::File)) && !chooser.is_open() {
            self.answer(None);
        }
        let Some(run) = &mut self.running else { return false };
        // This is asked first, so that none of its last calls is missed.
        let is_finished = run.is_finished();
        let was_silent = self.output.lines.is_empty();
        if let Some(prompt) = run.serve(&mut ScriptContext { context, tabs, look, output: &mut self.output, actions }) {
            self.question = Some(match prompt.wants {
                Wanted::File { default, is_written } => {
                    let purpose = if is_written { FilePurpose::ScriptOutput } else { FilePurpose::ScriptInput };
                    let start = std::path::absolute(default).ok();
                    window_requests.extend(chooser.begin(purpose).then_some(WindowRequest::Dialog(purpose, start)));
                    Question::File
                }
                _ => Question::Prompt(ScriptPrompt::new(run.name.clone(), prompt)),
            });
        }
        if is_finished {
            match run.outcome() {
                Ok(()) if run.message.trim().is_empty() => {}
                Ok(()) => actions.note(&run.message),
                Err(error) if error.is::<Stop>() || error.is::<Cancelled>() => {
                    actions.note(format!("Stopped {}.", run.name))
                }
                Err(error) => {
                    self.output.add(&format!("{error:#}\n"));
                    actions.push(Action::ShowError(format!("the script has failed: {error:#}")));
                }
            }
            self.running = None;
            self.question = None;
        } else if self.question.is_none() {
            context.request_repaint_after_secs(2.0 * POLLING_INTERVAL);
        }
        was_silent && !self.output.lines.is_empty()
    }

    pub fn show_question(&mut self, context: &Context, actions: &mut Actions) {
        if let Some(Question::Prompt(prompt)) = &mut self.question {
            modal(context, &prompt.title.clone(), 440.0, |ui| prompt.ui(ui, actions));
        }
    }
}
