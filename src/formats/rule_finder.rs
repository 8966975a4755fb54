//! Turns the text that names a rule into the rule, looking for rule files where it must.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use etcetera::BaseStrategy;

use super::golly::{golly_folder, own_golly_rules};
use crate::life::{Rule, Table, UnknownName};
use crate::support::{FileFormat, byte_size, decode, open_to_read, quoted};

const LONGEST_FILE_NAME: usize = 240;
/// A window remembers the folders of the files that it has opened, up to so many.
const MAX_FOLDERS: usize = 6;

/// The places to look, beside those that are always searched.
#[derive(Clone, Debug, Default)]
pub(crate) struct RuleFinder {
    /// The text of the rule files that came with a pattern, by name. `None` where several did that differ.
    carried: HashMap<String, Option<Arc<str>>>,
    /// The rule that a pattern is to run under, whatever its file says.
    substitute: Option<Rule>,
    /// Folders to search, with the latest first.
    folders: Vec<PathBuf>,
    /// The folder that the user has named with `--rules`.
    named: Option<PathBuf>,
    /// Whether a notation that is now refused is read with the meaning that it once had.
    has_retired_rules: bool,
}

/// A rule file's text, and where it was found.
type Found = (String, String);

impl RuleFinder {
    pub fn new(named: Option<PathBuf>) -> Self {
        Self { named, ..Self::default() }
    }

    /// Looks in a folder before any other.
    pub fn with_folder(mut self, folder: &Path) -> Self {
        self.folders.retain(|known| known != folder);
        self.folders.insert(0, folder.to_owned());
        self.folders.truncate(MAX_FOLDERS);
        self
    }

    pub fn beside(self, file: &Path) -> Self {
        match std::path::absolute(file).ok().as_deref().and_then(Path::parent) {
            Some(folder) => self.with_folder(folder),
            None => self,
        }
    }

    /// Knows a rule file's text before it looks in any folder.
    pub fn carrying(mut self, name: &str, text: &str) -> Self {
        self.carried.insert(name.to_owned(), Some(text.into()));
        self
    }

    /// Knows that a name cannot be trusted to mean one rule.
    pub(super) fn carrying_several(mut self, name: &str) -> Self {
        self.carried.insert(name.to_owned(), None);
        self
    }

    /// Reads patterns for another rule, so their own need not be found.
    pub fn substituting(self, rule: Rule) -> Self {
        Self { substitute: Some(rule), ..self.knowing(rule) }
    }

    /// Reads old notations too, for a file that an earlier version may have saved.
    pub(super) fn with_retired_rules(self) -> Self {
        Self { has_retired_rules: true, ..self }
    }

    pub fn substitute(&self) -> Option<Rule> {
        self.substitute
    }

    /// Knows the table of a rule, if it has one.
    pub fn knowing(self, rule: Rule) -> Self {
        match rule.table() {
            Some(table) => self.carrying(table.name(), table.text()),
            None => self,
        }
    }

    pub fn find(&self, text: &str) -> Result<Rule> {
        let cause = match Rule::from_notation(text) {
            Ok(rule) => return Ok(rule),
            Err(_)
                if self.has_retired_rules
                    && let Some(retired) = Rule::as_once_meant(text) =>
            {
                return retired;
            }
            Err(cause) => cause,
        };
        let name = text.trim();
        let mut folders = self.own_folders();
        let built_in = Rule::built_in(name);
        if built_in.is_none() {
            // Looking for Golly lists folders that some systems guard, so it comes last.
            folders.extend(golly_folder("Rules"));
        }
        if let Some(found) = self.text_of(name, &folders, Table::has_logic)? {
            let table = self.table(name, found, &folders)?;
            // Golly has files for rules such as Life, which run faster as what they are.
            let is_alike = |rule: &Rule| {
                let [theirs, ours] = [table, *rule].map(|rule| rule.two_state_transitions());
                rule.table().is_none() && !rule.has_b0() && theirs.is_some() && theirs == ours
            };
            return Ok(built_in.filter(is_alike).unwrap_or(table));
        } else if let Some(rule) = built_in {
            return Ok(rule);
        } else if !cause.is::<UnknownName>() {
            return Err(cause);
        } else if let Some((_, origin)) = self.text_of(name, &folders, |_| true)? {
            bail!("{cause}: {origin} has neither a @TABLE nor a @TREE");
        }
        let places: String = folders.iter().map(|folder| format!(", in {}", folder.display())).collect();
        let golly = if folders == self.own_folders() { ", and no installed Golly was found" } else { "" };
        bail!("{cause}: it is not built in, and {} is not in the pattern{places}{golly}", quoted(&file_names(name)[0]))
    }

    /// Reads a rule file. Its name is the rule's.
    pub fn open(&self, path: &Path) -> Result<Rule> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let finder = self.clone().beside(path);
        finder.table(&name, (read_text(path)?, path.display().to_string()), &finder.own_folders())
    }

    /// The file that a table of this name is read from, unless it is built in.
    pub fn file_of(&self, name: &str) -> Option<PathBuf> {
        let golly = Rule::built_in(name).is_none().then(|| golly_folder("Rules")).flatten();
        files_named(name, &Vec::from_iter(self.own_folders().into_iter().chain(golly))).next()
    }

    /// The folders whose rule files take the place of built-in rules.
    fn own_folders(&self) -> Vec<PathBuf> {
        let data =
            etcetera::base_strategy::choose_native_strategy().ok().map(|base| base.data_dir().join("torus-life/rules"));
        self.folders.iter().chain(&self.named).cloned().chain(data).chain(own_golly_rules()).collect()
    }

    fn text_of(&self, name: &str, folders: &[PathBuf], is_wanted: fn(&str) -> bool) -> Result<Option<Found>> {
        match self.carried.get(name) {
            Some(None) => {
                bail!("several rules named {} came with it, and none is nearer than the others", quoted(name))
            }
            Some(Some(text)) if is_wanted(text) => {
                return Ok(Some((text.to_string(), format!("the rule {} that came with it", quoted(name)))));
            }
            _ => {}
        }
        for path in files_named(name, folders) {
            let text = read_text(&path)?;
            if is_wanted(&text) {
                return Ok(Some((text, path.display().to_string())));
            }
        }
        Ok(None)
    }

    /// `Foo-bar` takes the colours and the names that it lacks from `Foo-shared`.
    fn table(&self, name: &str, (text, origin): Found, folders: &[PathBuf]) -> Result<Rule> {
        let shared = name
            .rsplit_once('-')
            .map_or(Ok(None), |(family, _)| self.text_of(&format!("{family}-shared"), folders, |_| true))?;
        let text = shared.map_or_else(|| text.clone(), |(shared, _)| Table::completed(&text, &shared));
        Rule::of_table(name, &text).context(origin)
    }
}

/// The names that a rule's file can have. None has a part that could lead into another folder.
fn file_names(rule: &str) -> [String; 3] {
    let stem = rule.replace(|c: char| c.is_control() || "/\\:".contains(c), "_");
    FileFormat::RULE_EXTENSIONS.map(|extension| format!("{stem}.{extension}"))
}

/// The files that a rule has in some folders. As in Golly, the older kinds come after a `.rule` file in any folder.
fn files_named(rule: &str, folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let names = file_names(rule).into_iter().filter(|_| rule.len() <= LONGEST_FILE_NAME);
    names.flat_map(|name| folders.iter().map(move |folder| folder.join(&name))).filter(|path| path.is_file())
}

fn read_text(path: &Path) -> Result<String> {
    let attempt = || {
        let mut bytes = Vec::new();
        open_to_read(path)?.take(Table::LONGEST_TEXT + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= Table::LONGEST_TEXT,
            "it is larger than the limit of {}",
            byte_size(Table::LONGEST_TEXT)
        );
        Ok(decode(&bytes).0.into_owned())
    };
    attempt().with_context(|| format!("cannot read {}", path.display()))
}
