//! Turns the text that names a rule into the rule, looking for rule files where it must.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use etcetera::BaseStrategy;

use super::golly::golly_folder;
use crate::life::{Rule, Table, UnknownName};
use crate::support::open_to_read;
use crate::support::{byte_size, decode, quoted};

const LONGEST_FILE_NAME: usize = 240;
/// A window remembers the folders of the files that it has opened, up to so many.
const MOST_FOLDERS: usize = 6;

/// The text of a rule file that came with a pattern.
#[derive(Clone, Debug)]
struct Carried {
    name: String,
    text: Arc<str>,
}

/// The places to look, beside those that are always searched.
#[derive(Clone, Debug, Default)]
pub(crate) struct RuleFinder {
    carried: Vec<Carried>,
    /// The latest first.
    folders: Vec<PathBuf>,
    /// The one that the user has named.
    named: Option<PathBuf>,
}

/// A rule file's text, and where it was found.
type Found = (String, String);

impl RuleFinder {
    pub fn new(named: Option<PathBuf>) -> Self {
        Self { named, ..Self::default() }
    }

    /// Looks in a folder before any other.
    fn with_folder(mut self, folder: &Path) -> Self {
        self.folders.retain(|known| known != folder);
        self.folders.insert(0, folder.to_owned());
        self.folders.truncate(MOST_FOLDERS);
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
        self.carried.insert(0, Carried { name: name.to_owned(), text: text.into() });
        self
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
            Err(cause) => cause,
        };
        let (name, own, golly) = (text.trim(), self.own_folders(), Vec::from_iter(golly_folder("Rules")));
        let all = [&own[..], &golly].concat();
        if let Some(found) = self.text_of(name, &own, Table::has_logic)? {
            return self.table(name, found, &all);
        } else if let Some(rule) = Rule::built_in(name) {
            return Ok(rule);
        } else if let Some(found) = self.text_of(name, &golly, Table::has_logic)? {
            return self.table(name, found, &all);
        } else if !cause.is::<UnknownName>() {
            return Err(cause);
        }
        let folders: String = all.iter().map(|folder| format!(", in {}", folder.display())).collect();
        let golly = if golly.is_empty() { ", and no installed Golly was found" } else { "" };
        bail!("{cause}: it is not built in, and {} is not in the pattern{folders}{golly}", quoted(&file_name(name)))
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
        self.own_folders()
            .into_iter()
            .chain(golly)
            .map(|folder| folder.join(file_name(name)))
            .find(|path| path.is_file())
    }

    /// Those that come before the built-in rules.
    fn own_folders(&self) -> Vec<PathBuf> {
        let data =
            etcetera::base_strategy::choose_native_strategy().ok().map(|base| base.data_dir().join("torus-life/rules"));
        self.folders.iter().chain(&self.named).cloned().chain(data).collect()
    }

    fn text_of(&self, name: &str, folders: &[PathBuf], is_wanted: fn(&str) -> bool) -> Result<Option<Found>> {
        if let Some(carried) = self.carried.iter().find(|carried| carried.name == name && is_wanted(&carried.text)) {
            return Ok(Some((carried.text.to_string(), format!("the rule {} that came with it", quoted(name)))));
        }
        let paths =
            folders.iter().filter(|_| name.len() <= LONGEST_FILE_NAME).map(|folder| folder.join(file_name(name)));
        for path in paths.filter(|path| path.is_file()) {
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

/// It has no part that could lead into another folder.
fn file_name(rule: &str) -> String {
    format!("{}.rule", rule.replace(|c: char| c.is_control() || "/\\:".contains(c), "_"))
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
