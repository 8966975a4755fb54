//! Zip archives of patterns and rules. They are read in memory, and nothing is ever unpacked to disk.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use zip::ZipArchive;
use zip::result::ZipError;

use super::detect::looks_like_a_pattern;
use super::limits::{LARGEST_UNZIPPED, MAX_ZIP_MEMBERS, check_memory_for};
use super::rule_finder::RuleFinder;
use crate::support::{FileFormat, byte_size, decode, grouped, quoted};

const DAMAGED: &str = "the zip archive is damaged or cut short";
const MAX_NAMED: usize = 20;
/// Scripts and web pages, which may quote a pattern.
const NEVER_PATTERNS: [&str; 5] = ["lua", "py", "pl", "htm", "html"];

/// An archive was opened with no word on which of its patterns is wanted.
#[derive(Debug, thiserror::Error)]
#[error("it holds {} patterns; choose one by adding its name to the path, as if the archive were a folder: {}", .0.len(), listed(.0))]
pub(crate) struct SeveralPatterns(pub Vec<String>);

fn listed(names: &[String]) -> String {
    names
        .iter()
        .take(MAX_NAMED)
        .map(String::as_str)
        .chain((names.len() > MAX_NAMED).then_some("…"))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(super) fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

pub(super) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// The index of each file by its path, without the system's hidden ones.
    members: BTreeMap<String, usize>,
    unpacked_bytes: u64,
    memory: Option<u64>,
}

impl<'a> Archive<'a> {
    pub fn new(bytes: &'a [u8], memory: Option<u64>) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(bytes)).context(DAMAGED)?;
        ensure!(
            zip.len() <= MAX_ZIP_MEMBERS,
            "it holds more than the limit of {} files",
            grouped(MAX_ZIP_MEMBERS as u64)
        );
        let members = zip.file_names().zip(0..).filter_map(|(name, index)| Some((visible_path(&name.ok()?)?, index)));
        Ok(Self { members: members.collect(), zip, unpacked_bytes: 0, memory })
    }

    /// The members whose names say that they are patterns. If there are none, those whose contents look like one.
    pub fn patterns(&mut self) -> Result<Vec<String>> {
        let mut named = Vec::new();
        let mut others = Vec::new();
        let is_among = |part: Option<&std::ffi::OsStr>, list: &[&str]| {
            part.is_some_and(|part| list.iter().any(|known| part.eq_ignore_ascii_case(known)))
        };
        for name in self.members.keys().cloned() {
            let path = Path::new(&name);
            match FileFormat::named_by(path) {
                Some(format) if format.is_pattern() => named.push(name),
                None if is_among(path.file_stem(), &["readme", "license", "licence", "copying"]) => {}
                None if path.extension().is_none() => named.push(name),
                None if !is_among(path.extension(), &NEVER_PATTERNS) => others.push(name),
                _ => {}
            }
        }
        if named.is_empty() {
            for name in others {
                if looks_like_a_pattern(decode(&self.unpack(&name)?).0.as_bytes()) {
                    named.push(name);
                }
            }
            self.unpacked_bytes = 0;
        }
        Ok(named)
    }

    /// The only pattern, or the only one that is in no folder.
    pub fn main_pattern(&mut self) -> Result<String> {
        let all = self.patterns()?;
        let at_top: Vec<_> = all.iter().filter(|name| !name.contains('/')).collect();
        match (&all[..], &at_top[..]) {
            ([], _) => bail!("the zip archive holds no pattern"),
            ([only], _) | (_, &[only]) => Ok(only.clone()),
            _ => Err(SeveralPatterns(all).into()),
        }
    }

    pub fn unpack(&mut self, name: &str) -> Result<Vec<u8>> {
        let index = visible_path(name).and_then(|path| self.members.get(&path));
        let index = *index.with_context(|| format!("the zip archive has no {}", quoted(name)))?;
        let member = self.zip.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                anyhow!("{} cannot be unpacked here ({error}); unpack the archive with another program", quoted(name))
            }
            _ => anyhow!(error).context(DAMAGED),
        })?;
        let size = member.size();
        let mut bytes = Vec::new();
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
        ensure!(
            self.unpacked_bytes <= LARGEST_UNZIPPED,
            "it unpacks to more than the limit of {}",
            byte_size(LARGEST_UNZIPPED)
        );
        check_memory_for(self.unpacked_bytes, self.memory)?;
        // The size that it claims may be a lie.
        member.take(size + 1).read_to_end(&mut bytes).context(DAMAGED)?;
        ensure!(bytes.len() as u64 == size, DAMAGED);
        Ok(bytes)
    }

    /// Adds the archive's rule files to a finder. Of several with one name, the nearest to the pattern is used.
    pub fn rules_for(&mut self, pattern: &str, mut finder: RuleFinder) -> Result<RuleFinder> {
        let folder = Path::new(pattern).parent().unwrap_or(Path::new(""));
        // A `.rule` file beats the older kinds. Then count the folders up from the pattern, and down to the rule.
        let distance = |rule: &Path| {
            let shared = rule.iter().zip(folder).take_while(|(a, b)| a == b).count();
            let is_an_older_kind = !rule.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rule"));
            (is_an_older_kind, folder.iter().count() - shared, rule.iter().count() - shared)
        };
        let mut by_name: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for path in self.members.keys().filter(|path| FileFormat::named_by(Path::new(path)) == Some(FileFormat::Rule)) {
            let name = Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
            by_name.entry(name).or_default().push((distance(Path::new(path)), path.clone()));
        }
        for (name, mut paths) in by_name {
            paths.sort();
            let nearest = paths.iter().take_while(|(distance, _)| *distance == paths[0].0);
            let mut texts = nearest.map(|(_, path)| self.unpack(path)).collect::<Result<Vec<_>>>()?;
            texts.dedup();
            finder = match &texts[..] {
                [text] => finder.carrying(&name, &decode(text).0),
                _ => finder.carrying_several(&name),
            };
        }
        Ok(finder)
    }
}

/// A file's path with plain slashes and no `./`, as some programs write neither. `None` for a folder or a hidden file.
fn visible_path(name: &str) -> Option<String> {
    let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
    let is_hidden = parts.iter().any(|part| part.starts_with('.') || *part == "__MACOSX");
    (!is_hidden && !name.ends_with(['/', '\\'])).then(|| parts.join("/"))
}
