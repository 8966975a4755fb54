//! Choosing a file, with the system's dialog or by typing its path, and what is then done with it.

use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::{Overlay, style};
use crate::export::save_csv;
use crate::runner::{Event, Request, Status};
use crate::support::{FileFormat, Output, UNWATCHED};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Open,
    SaveWorld,
    SaveSelection,
    Picture,
    Animation,
    Populations,
    FrameTimes,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a pattern",
            Self::SaveWorld => "Save the world",
            Self::SaveSelection => "Save the selection",
            Self::Picture => "Save the view",
            Self::Animation => "Save as a GIF, or as numbered PNGs",
            Self::Populations => "Save the populations",
            Self::FrameTimes => "Save the frame times",
        }
    }

    /// The kind of file, and its extensions with the usual one first.
    pub fn filter(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Open => ("Patterns", &["rle", "cells", "lif", "life", "mc", "mcl", "txt", "gz", "journal"]),
            Self::SaveWorld | Self::SaveSelection => ("Patterns", &["rle", "cells", "lif", "gz"]),
            Self::Picture => ("PNG", &["png"]),
            Self::Animation => ("GIF or PNG", &["gif", "png"]),
            Self::Populations | Self::FrameTimes => ("CSV", &["csv"]),
        }
    }

    /// `None` if the file is read and not written.
    pub fn suggested_name(self) -> Option<&'static str> {
        match self {
            Self::Open => None,
            Self::SaveWorld => Some("world.rle"),
            Self::SaveSelection => Some("selection.rle"),
            Self::Picture => Some("life.png"),
            Self::Animation => Some("life.gif"),
            Self::Populations => Some("population.csv"),
            Self::FrameTimes => Some("frames.csv"),
        }
    }

    /// A name to save under that has no extension gets the usual one.
    fn completed(self, path: PathBuf) -> PathBuf {
        if self != Self::Open && path.extension().is_none() { path.with_extension(self.filter().1[0]) } else { path }
    }
}

impl Overlay {
    pub fn prompt_for(&mut self, purpose: Purpose) {
        self.prompt = Some((purpose, String::new()));
    }

    pub fn chosen(&mut self, purpose: Purpose, path: PathBuf, status: &Status) {
        if let Err(error) = self.use_file(purpose, path, status) {
            self.hear(Event::Error(format!("{error:#}")));
        }
    }

    fn use_file(&mut self, purpose: Purpose, chosen: PathBuf, status: &Status) -> Result<()> {
        let path = std::path::absolute(purpose.completed(chosen.clone())).context("that is not the name of a file")?;
        // Whoever chose the name was asked about replacing that file, not this one.
        anyhow::ensure!(
            chosen.extension().is_some() || purpose == Purpose::Open || !path.exists(),
            "{} exists; choose it by its full name to replace it",
            path.display()
        );
        let request = match purpose {
            Purpose::Open if path.extension().is_some_and(|extension| extension == "journal") => Request::Resume(path),
            Purpose::Open => Request::OpenFile(path),
            Purpose::SaveWorld => Request::Save(path, None),
            Purpose::SaveSelection => Request::Save(path, Some(self.selection.context("nothing is selected")?)),
            Purpose::Populations => Request::SavePopulations(path),
            Purpose::Picture | Purpose::Animation => self.forms.export.request(&path, purpose, self.scene(), status)?,
            Purpose::FrameTimes => {
                save_csv(
                    &Output::new(&path, FileFormat::Csv)?,
                    self.forms.frames.recording.as_ref().context("nothing has been recorded")?.frames(),
                    UNWATCHED,
                )?;
                self.hear(Event::Note(format!("Saved {}.", path.display())));
                return Ok(());
            }
        };
        self.ask(request);
        Ok(())
    }

    pub(super) fn path_prompt(&mut self, context: &egui::Context, status: &Status) {
        let Some((purpose, mut text)) = self.prompt.take() else { return };
        let (mut path, mut is_closed) = (None, false);
        egui::Modal::new(egui::Id::unique("path")).backdrop_color(egui::Color32::TRANSPARENT).show(context, |ui| {
            ui.set_width(400.0);
            ui.heading(purpose.title());
            let field = style::field(ui, "Path", &mut text);
            let typed = purpose.completed(PathBuf::from(text.trim()));
            let replaces = purpose != Purpose::Open && typed.exists();
            let is_entered = style::was_entered(&field) && !replaces;
            if ui.memory(|memory| memory.focused().is_none()) && !is_entered {
                field.request_focus();
            }
            style::aside(ui, "This system has no file dialog; xdg-desktop-portal or zenity provides one.");
            ui.horizontal(|ui| {
                let verb = if replaces {
                    "Replace"
                } else if purpose == Purpose::Open {
                    "Open"
                } else {
                    "Save"
                };
                path = (ui.button(verb).clicked() || is_entered).then_some(typed).filter(|_| !text.trim().is_empty());
                is_closed = ui.button("Cancel").clicked();
            });
        });
        match path {
            Some(path) => self.chosen(purpose, path, status),
            None if !is_closed => self.prompt = Some((purpose, text)),
            None => {}
        }
    }
}
