//! Zip archives of patterns and rules. They are read in memory, and nothing is ever unpacked to disk.

use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use zip::ZipArchive;

use super::limits::{LARGEST_UNZIPPED, MOST_ZIP_MEMBERS};
use super::rule_finder::RuleFinder;
use crate::support::FileFormat;
use crate::support::{byte_size, decode, grouped, quoted};

const DAMAGED: &str = "the zip archive is damaged or cut short";
const MOST_NAMED: usize = 20;

/// An archive was opened with no word on which of its patterns is wanted.
#[derive(Debug, thiserror::Error)]
#[error("it holds {} patterns; choose one by adding its name to the path, as if the archive were a folder: {}", .0.len(), listed(.0))]
pub(crate) struct SeveralPatterns(pub Vec<String>);

fn listed(names: &[String]) -> String {
    names
        .iter()
        .take(MOST_NAMED)
        .map(String::as_str)
        .chain((names.len() > MOST_NAMED).then_some("…"))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(super) fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

pub(super) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// Without folders and the system's hidden files.
    names: Vec<String>,
    /// The bytes that may still be unpacked.
    room: u64,
}

impl<'a> Archive<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(bytes)).context(DAMAGED)?;
        ensure!(
            zip.len() <= MOST_ZIP_MEMBERS,
            "it holds more than the limit of {} files",
            grouped(MOST_ZIP_MEMBERS as u64)
        );
        let is_visible = |name: &String| {
            !name.ends_with('/') && !name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX")
        };
        let mut names: Vec<_> = zip.file_names().flatten().map(|name| name.into_owned()).filter(is_visible).collect();
        names.sort();
        Ok(Self { zip, names, room: LARGEST_UNZIPPED })
    }

    pub fn patterns(&self) -> Vec<String> {
        let is_pattern = |path: &Path| {
            let is_prose = ["readme", "license", "licence", "copying"]
                .iter()
                .any(|name| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)));
            FileFormat::named_by(path).map_or(path.extension().is_none() && !is_prose, FileFormat::is_pattern)
        };
        self.names.iter().filter(|name| is_pattern(Path::new(name))).cloned().collect()
    }

    /// The only pattern, or the only one that is in no folder.
    pub fn main_pattern(&self) -> Result<String> {
        let all = self.patterns();
        let at_top: Vec<_> = all.iter().filter(|name| !name.contains('/')).collect();
        match (&all[..], &at_top[..]) {
            ([], _) => bail!("the zip archive holds no pattern"),
            ([only], _) | (_, &[only]) => Ok(only.clone()),
            _ => Err(SeveralPatterns(all).into()),
        }
    }

    pub fn unpack(&mut self, name: &str) -> Result<Vec<u8>> {
        ensure!(self.names.iter().any(|known| known == name), "the zip archive has no {}", quoted(name));
        let (member, mut bytes) = (self.zip.by_name(name).context(DAMAGED)?, Vec::new());
        let too_large = || format!("it unpacks to more than the limit of {}", byte_size(LARGEST_UNZIPPED));
        // The size that it claims refuses most at once, but it may be a lie.
        ensure!(member.size() <= self.room, too_large());
        member.take(self.room + 1).read_to_end(&mut bytes).context(DAMAGED)?;
        self.room = self.room.checked_sub(bytes.len() as u64).with_context(too_large)?;
        Ok(bytes)
    }

    /// A finder that knows the archive's rules too.
    pub fn rules(&mut self, mut finder: RuleFinder) -> Result<RuleFinder> {
        for name in self.names.clone() {
            let path = Path::new(&name);
            if FileFormat::named_by(path) == Some(FileFormat::Rule) {
                finder = finder
                    .carrying(&path.file_stem().unwrap_or_default().to_string_lossy(), &decode(&self.unpack(&name)?).0);
            }
        }
        Ok(finder)
    }
}
