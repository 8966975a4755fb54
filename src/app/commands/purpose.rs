//! What a file is being chosen for.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

use crate::script::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FilePurpose {
    Open,
    SaveWorld,
    SaveSelection,
    SaveObject,
    Picture,
    Animation,
    Video,
    Populations,
    FrameTimes,
    Census,
    SoupPicture,
    BenchmarkCard,
    SearchResult,
    Script,
    /// A file that a script wants to read.
    ScriptInput,
    /// A file that a script wants to write.
    ScriptOutput,
}

impl FilePurpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a pattern",
            Self::SaveWorld => "Save the world",
            Self::SaveSelection => "Save the selection",
            Self::SaveObject => "Save the object",
            Self::BenchmarkCard => "Save the result as a picture",
            Self::Picture => "Save a picture",
            Self::Animation => "Save as a GIF, or as numbered PNGs",
            Self::Video => "Save a video",
            Self::Populations => "Save the populations",
            Self::FrameTimes => "Save the frame times",
            Self::Census => "Save the census",
            Self::SearchResult => "Save the tally: as CSV, as JSON, or with .txt as a haul",
            Self::Script => "Run a script",
            Self::ScriptInput => "Choose a file for the script to read",
            Self::ScriptOutput => "Choose a file for the script to write",
            Self::SoupPicture => "Choose a picture for the soup",
        }
    }

    /// The kind of file, and its extensions with the usual one first. With none, any file will do.
    pub fn filter(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Open => (
                "Patterns",
                &[
                    "rle", "cells", "lif", "life", "mc", "mcl", "l", "txt", "gz", "zip", "rule", "table", "tree",
                    "journal",
                ],
            ),
            Self::SaveWorld | Self::SaveSelection | Self::SaveObject => {
                ("Patterns", &["rle", "mc", "cells", "lif", "gz"])
            }
            Self::Picture | Self::SoupPicture | Self::BenchmarkCard => ("PNG", &["png"]),
            Self::SearchResult => ("CSV, JSON or a haul", &["csv", "json", "txt"]),
            Self::Script => ("Scripts", Language::EXTENSIONS),
            Self::ScriptInput | Self::ScriptOutput => ("Any file", &[]),
            Self::Video => ("MP4 or WebM", &["mp4", "webm"]),
            Self::Animation => ("GIF or PNG", &["gif", "png"]),
            Self::Populations | Self::FrameTimes | Self::Census => ("CSV", &["csv"]),
        }
    }

    /// The name that a save dialog starts with, or `None` if the file is to be read.
    pub fn suggested_name(self) -> Option<&'static str> {
        match self {
            Self::Open | Self::SoupPicture | Self::Script | Self::ScriptInput => None,
            Self::ScriptOutput => Some("output.txt"),
            Self::SearchResult => Some("search.csv"),
            Self::Census => Some("census.csv"),
            Self::SaveWorld => Some("world.rle"),
            Self::SaveSelection => Some("selection.rle"),
            Self::SaveObject => Some("object.rle"),
            Self::BenchmarkCard => Some("benchmark.png"),
            Self::Picture => Some("life.png"),
            Self::Video => Some("life.mp4"),
            Self::Animation => Some("life.gif"),
            Self::Populations => Some("population.csv"),
            Self::FrameTimes => Some("frames.csv"),
        }
    }

    pub fn reads(self) -> bool {
        self.suggested_name().is_none()
    }

    /// Whether it saves the cells of the generation that is on show.
    pub fn saves_cells(self) -> bool {
        matches!(self, Self::SaveWorld | Self::SaveSelection | Self::Picture | Self::Animation | Self::Video)
    }

    /// The whole path for a name that was chosen.
    pub fn resolve(self, chosen: PathBuf) -> Result<PathBuf> {
        let path = std::path::absolute(self.completed(chosen.clone())).context("that is not the name of a file")?;
        // Whoever chose the name was asked about replacing that file, not this one.
        ensure!(
            self.completed(chosen.clone()) == chosen || !path.exists(),
            "{} exists; choose it by its full name to replace it",
            path.display()
        );
        Ok(path)
    }

    /// A name to save under that has no extension gets the usual one.
    pub fn completed(self, path: PathBuf) -> PathBuf {
        let usual = self.filter().1.first().filter(|_| !self.reads() && path.extension().is_none());
        usual.map(|extension| path.with_extension(extension)).unwrap_or(path)
    }
}
