//! The requests that read and write files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::context::RequestContext;
use super::info::{Effect, RequestInfo};
use crate::analysis::{Census, FrameTime, Sighting};
use crate::export::{Export, recipe, save_cells, save_census, save_csv, save_described, save_pattern};
use crate::formats::{About, open_picture};
use crate::life::Rect;
use crate::runner::event::Event;
use crate::search::SOUP_RECIPE;
use crate::support::{Watch, grouped, interruptibly, sentence};
use crate::view::Scene;
use crate::world::History;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileRequest {
    UseRuleFile(PathBuf),
    /// The file of the table that is in use has been saved.
    ReloadRule(PathBuf),
    /// Reads a picture to shape a soup with.
    ReadPicture(PathBuf),
    SaveInPlace,
    SaveAs(PathBuf),
    SaveSelection(PathBuf, Rect),
    SaveObject(PathBuf, Box<Sighting>),
    /// Saves a selection in a folder, under a name of its own.
    KeepStamp {
        folder: PathBuf,
        name: String,
        rect: Rect,
    },
    SavePopulations(PathBuf),
    SaveFrameTimes(PathBuf, Vec<FrameTime>),
    SaveCensus(PathBuf, Arc<Census>),
    Export(Box<Export>, Box<Scene>),
}

impl FileRequest {
    pub(super) fn info(&self) -> RequestInfo {
        let named = |verb: &str, path: &Path| format!("{verb} {}", path.file_name().unwrap_or_default().display());
        match self {
            Self::UseRuleFile(path) | Self::ReadPicture(path) => {
                RequestInfo::new(named("opening", path), Effect::Other)
            }
            Self::ReloadRule(_) => RequestInfo::new("changing the rule", Effect::Other),
            Self::SaveInPlace => RequestInfo::new("saving", Effect::KeepsWork),
            Self::KeepStamp { .. } => RequestInfo::new("keeping a stamp", Effect::KeepsWork),
            Self::SaveAs(path) | Self::SaveSelection(path, _) => {
                RequestInfo::new(named("saving", path), Effect::KeepsWork)
            }
            Self::Export(export, _) => RequestInfo::new(named("saving", export.path()), Effect::KeepsWork),
            Self::SaveObject(path, _)
            | Self::SavePopulations(path)
            | Self::SaveFrameTimes(path, _)
            | Self::SaveCensus(path, _) => RequestInfo::new(named("saving", path), Effect::KeepsFigures),
        }
    }

    pub(super) fn carry_out(self, context: &mut RequestContext, watch: Watch) -> Result<()> {
        let RequestContext { session, events, files, monitor, gpu, .. } = context;
        let world = &mut session.world;
        let saved = |path: &Path| Event::Note(format!("Saved {}.", path.display()));
        match self {
            Self::UseRuleFile(path) => files.use_rule_file(world, path, events, watch)?,
            Self::ReloadRule(path) => files.reload_rule(world, &path, events, watch)?,
            Self::ReadPicture(path) => {
                events.push(Event::Picture(Arc::new(interruptibly(watch, move || open_picture(&path))??)))
            }
            Self::SaveInPlace => files.save_in_place(world, events, watch)?,
            Self::SaveAs(path) => files.save_as(world, path, events, watch)?,
            Self::SaveSelection(path, rect) => {
                let loss = save_pattern(world, &files.pattern_output(&path)?, Some(rect), watch)?;
                events.push(Event::Note(format!("Saved {}. {}", path.display(), loss.unwrap_or_default())));
                events.push(Event::UsedFile(path));
            }
            Self::SaveObject(path, sighting) => {
                let about = about_object(&sighting, world.history());
                let rule = world.info().rule;
                save_cells(
                    &files.pattern_output(&path)?,
                    &sighting.identity.pattern,
                    rule,
                    sighting.generation,
                    &about,
                    watch,
                )?;
                events.extend([saved(&path), Event::UsedFile(path)]);
            }
            Self::KeepStamp { folder, name, rect } => {
                ensure!(world.cells().count(Some(rect), watch)?.bounds.is_some(), "the selection has no cells");
                std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
                let output = files.pattern_output(&free_path(&folder, &name))?;
                save_described(world, &output, Some(rect), About::typed(&name, ""), watch)?;
                events.push(Event::StampKept);
            }
            Self::SavePopulations(path) => {
                save_csv(&files.table_output(&path)?, monitor.populations.rows(), watch)?;
                events.push(saved(&path));
            }
            Self::SaveFrameTimes(path, frames) => {
                save_csv(&files.table_output(&path)?, frames, watch)?;
                events.push(saved(&path));
            }
            Self::SaveCensus(path, census) => {
                save_census(&files.table_output(&path)?, &census, watch)?;
                events.push(saved(&path));
            }
            Self::Export(export, scene) => {
                let outputs = export.outputs(files.input.as_slice())?;
                world.excursion(watch, |excursion| export.run(&outputs, gpu, excursion, *scene, watch))?;
                events.push(Event::Note(format!("Saved {}.", export.description())));
            }
        }
        Ok(())
    }
}

/// The name and comments for a saved object: what it is, and how to find it again.
fn about_object(Sighting { identity, bounds, generation }: &Sighting, history: &History) -> About {
    let world = history.about().name.as_ref().map(|name| format!(" of {name}")).unwrap_or_default();
    let lines = [
        Some(sentence(&identity.to_string())),
        identity.apgcode.as_ref().map(|code| format!("apgcode: {code}")),
        Some(format!("Found at {},{} in generation {}{world}.", bounds.x, bounds.y, grouped(*generation))),
        recipe(history).or_else(|| history.about().comments.iter().find(|line| line.contains(SOUP_RECIPE)).cloned()),
    ];
    let name = identity.name.as_ref().or(identity.apgcode.as_ref());
    About::typed(name.map_or("", String::as_str), &Vec::from_iter(lines.into_iter().flatten()).join("\n"))
}

/// A path that no file has yet, with a name that every system allows.
fn free_path(folder: &Path, name: &str) -> PathBuf {
    let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
    let stem: String = name.trim().to_lowercase().chars().map(plain).take(40).collect();
    let mut paths = (1..).map(|number| folder.join(format!("{stem}-{number}.rle")));
    paths.find(|path| !path.exists()).expect("some name is free")
}
