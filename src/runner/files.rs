//! The files of one world: its pattern file, its rule file, and what else is saved from it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::edits::apply_change;
use super::event::Event;
use crate::export::{pattern_output, save_described};
use crate::formats::{About, ReadOptions, pattern_format};
use crate::journal::{FileStamp, Folder, PatternFile, Version};
use crate::life::Rule;
use crate::support::{FileFormat, Input, Output, Watch, check_apart, grouped, interruptibly, quoted};
use crate::world::{Change, Command, History, World};

pub(super) struct Files {
    pub reading: ReadOptions,
    /// Where an unnamed journal is kept, if one is.
    pub journals: Option<Folder>,
    /// The file that the world was opened from, which no other format may replace.
    pub input: Option<Input>,
    /// The name of that file, or of the pattern within it if it is a zip.
    pub opened_name: Option<String>,
    /// The file that Save writes to without asking.
    pub own: Option<PatternFile>,
    /// A cache for `file_of`: a rule, and the file that has its name.
    rule_file: Option<(Rule, Option<PathBuf>)>,
}

impl Files {
    pub fn new(reading: ReadOptions, journals: Option<Folder>) -> Self {
        Self { reading, journals, input: None, opened_name: None, own: None, rule_file: None }
    }

    /// Records where the world came from. `path` may lead into a zip, and `stamp` was taken before the file was read.
    pub fn note_opened(&mut self, input: Input, path: &Path, stamp: Option<FileStamp>) {
        self.look_for_rules_beside(&input.path);
        self.opened_name = path.file_name().map(|name| name.to_string_lossy().into_owned());
        let can_be_saved = path.is_file() && pattern_format(path).is_ok_and(|format| format == input.format);
        let path = std::path::absolute(path).ok().filter(|_| can_be_saved);
        self.own = path.map(|path| PatternFile { path, version: Version::default(), stamp, was_written: false });
        self.input = Some(input);
    }

    pub fn note_resumed(&mut self, own: Option<PatternFile>, rule_file: Option<&Path>) {
        if let Some(PatternFile { path, .. }) = &own {
            self.look_for_rules_beside(path);
            self.opened_name = path.file_name().map(|name| name.to_string_lossy().into_owned());
        }
        if let Some(path) = rule_file {
            self.look_for_rules_beside(path);
        }
        self.own = own;
    }

    fn look_for_rules_beside(&mut self, path: &Path) {
        self.reading.rules = self.reading.rules.clone().beside(path);
        // The world's table may have a file there, though it had none before.
        self.rule_file = None;
    }

    /// Whether the world has edits, a name or comments that no pattern file has.
    pub fn has_changes(&self, history: &History) -> bool {
        match &self.own {
            Some(file) => file.version != Version::of(history),
            None => !history.is_only_soups() && Version::of(history) != Version::default(),
        }
    }

    /// How to read the clipboard, which may name the world's own table even if that has no file.
    pub fn reading_for(&self, world: &World) -> ReadOptions {
        ReadOptions { rules: self.reading.rules.clone().knowing(world.info().rule), ..self.reading }
    }

    pub fn use_rule_file(
        &mut self,
        world: &mut World,
        path: PathBuf,
        events: &mut Vec<Event>,
        watch: Watch,
    ) -> Result<()> {
        let theirs = path.clone();
        let rules = self.reading.rules.clone();
        let rule = interruptibly(watch, move || rules.open(&theirs))??;
        self.look_for_rules_beside(&path);
        events.push(Event::Note(format!("The world now runs the rule {rule}.")));
        apply_change(world, Change::SetRule(rule), events, watch)
    }

    /// Reads a rule file again, unless the world has another rule by now or nothing in the file has changed.
    pub fn reload_rule(&self, world: &mut World, path: &Path, events: &mut Vec<Event>, watch: Watch) -> Result<()> {
        let old = world.info().rule;
        if self.rule_file != Some((old, Some(path.to_owned()))) || !path.exists() {
            return Ok(());
        }
        let rule = self.reading.rules.open(path).context("the world keeps its rule")?;
        if rule != old {
            apply_change(world, Change::SetRule(rule), events, watch)?;
            events.push(Event::Note(format!("Reloaded the rule {rule}. Undo takes that back.")));
        }
        Ok(())
    }

    /// The file that a rule is reloaded from when it is saved.
    pub fn file_of(&mut self, rule: Rule) -> Option<PathBuf> {
        self.rule_file.take_if(|(known, _)| *known != rule);
        self.rule_file
            .get_or_insert_with(|| (rule, rule.table().and_then(|table| self.reading.rules.file_of(table.name()))))
            .1
            .clone()
    }

    /// Saves in the world's own file, unless something else has written to that since.
    pub fn save_in_place(&mut self, world: &mut World, events: &mut Vec<Event>, watch: Watch) -> Result<()> {
        let PatternFile { path, stamp, .. } = self.own.clone().context("this world has no file yet")?;
        if FileStamp::of(&path).is_some_and(|now| Some(now) != stamp) {
            events.push(Event::ChangedOnDisk(path));
            return Ok(());
        }
        self.save_as(world, path, events, watch)
    }

    /// Saves the world, and makes that file its own.
    pub fn save_as(&mut self, world: &mut World, path: PathBuf, events: &mut Vec<Event>, watch: Watch) -> Result<()> {
        let output = self.pattern_output(&path)?;
        let about = self.about_for(&path, world.history());
        let loss = save_described(world, &output, None, about.clone(), watch)?;
        if about != *world.history().about() {
            world.apply(Command::Describe(Arc::new(about)), watch)?;
        }
        let version = Version::of(world.history());
        let stamp = FileStamp::of(&path);
        self.own = Some(PatternFile { path: std::path::absolute(&path)?, version, stamp, was_written: true });
        let generation = grouped(world.generation());
        let name = path.file_name().unwrap_or_default().display();
        events.push(Event::Note(format!("Saved generation {generation} as {name}. {}", loss.unwrap_or_default())));
        events.push(Event::UsedFile(path));
        Ok(())
    }

    /// The name and comments to save. What the user has built is named for its new file, and credits the pattern that
    /// it began with.
    fn about_for(&self, path: &Path, history: &History) -> About {
        let About { name, comments } = About::clone(&history.about());
        let own_path = self.own.as_ref().map(|file| file.path.as_path());
        let is_named_for_its_file = name.is_none() || name == own_path.map(stem);
        let is_built_on = history.times_described() == 0 && history.edit_generations().next().is_some();
        if own_path == Some(path) || !(is_named_for_its_file || is_built_on) {
            return About { name, comments };
        }
        let credit = name.filter(|_| !is_named_for_its_file).map(|name| {
            if comments.is_empty() {
                format!("Built on {}.", quoted(&name))
            } else {
                format!("Built on {}, whose comments follow.", quoted(&name))
            }
        });
        About { comments: credit.into_iter().chain(comments).collect(), ..About::typed(&stem(path), "") }
    }

    pub fn pattern_output(&self, path: &Path) -> Result<Output> {
        self.apart(pattern_output(path)?)
    }

    pub fn table_output(&self, path: &Path) -> Result<Output> {
        self.apart(Output::new(path, FileFormat::Csv)?)
    }

    fn apart(&self, output: Output) -> Result<Output> {
        check_apart(&self.input, [&output])?;
        Ok(output)
    }
}

/// A file's name without its extensions: `a` for `a.rle.gz`.
fn stem(path: &Path) -> String {
    let is_packed = crate::support::names_gzip(path);
    let unpacked = if is_packed { path.with_extension("") } else { path.to_owned() };
    unpacked.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
