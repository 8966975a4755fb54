//! Gets a file's text into memory, within limits, and hands it to the right reader.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::archive::{Archive, is_zip};
use super::gzip::{gunzip, is_gzip};
use super::limits::{LARGEST_FILE, LARGEST_STREAM};
use super::presentation::Presentation;
use super::rule_finder::RuleFinder;
use super::{Document, carried_rule, detect};
use crate::life::looks_like_apgcode;
use crate::support::{FileFormat, byte_size, decode, open_to_read, quoted};

/// How much of a file is enough to tell that it is not text.
const SNIFFED_BYTES: usize = 4096;

#[derive(Clone, Default)]
pub(crate) struct ReadOptions {
    pub rules: RuleFinder,
    /// The bytes that a packed file may take once it is read, since its size on disk gives no warning of that.
    pub memory: Option<u64>,
}

impl From<RuleFinder> for ReadOptions {
    fn from(rules: RuleFinder) -> Self {
        Self { rules, memory: None }
    }
}

/// The apgcode that stands in the place of a file's name, if one does.
pub(crate) fn apgcode_named_by(path: &Path) -> Option<&str> {
    // The window makes a name that was typed into a whole path.
    let names = [path.to_str(), path.file_name().and_then(|name| name.to_str())];
    names.into_iter().flatten().find(|name| looks_like_apgcode(name) && !name.contains('.') && !path.exists())
}

/// The path itself, or the zip that it leads into.
pub(super) fn file_holding(path: &Path) -> &Path {
    if path.exists() { path } else { path.ancestors().find(|ancestor| ancestor.is_file()).unwrap_or(path) }
}

/// Reads a pattern file, a pattern within a zip as if that were a folder, standard input for `-`, or an apgcode.
pub(crate) fn open_with(path: &Path, options: &ReadOptions) -> Result<Document> {
    if let Some(code) = apgcode_named_by(path) {
        return read_with(code.as_bytes(), options);
    }
    if path == Path::new("-") {
        return read_within_limit(io::stdin(), None)
            .and_then(|bytes| read_with(&bytes, options))
            .context("cannot read standard input");
    }
    let attempt = || -> Result<Document> {
        let file = file_holding(path);
        let bytes = bytes_of(file)?;
        let options = &ReadOptions { rules: options.rules.clone().beside(file), ..*options };
        let mut document = match path.strip_prefix(file)?.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>()
        {
            parts if parts.is_empty() => read_with(&bytes, options)?,
            parts if is_zip(&bytes) => read_zip(&bytes, Some(parts.join("/")), options)?,
            _ => bail!("{} is not a folder", file.display()),
        };
        if let (None, Some(name)) = (&document.remarks.about.name, path.file_name()) {
            document.remarks.set_name(name.as_encoded_bytes());
        }
        Ok(document)
    };
    attempt().with_context(|| format!("cannot open {}", path.display()))
}

/// The names of the patterns in a zip archive.
pub(crate) fn patterns_in_zip(path: &Path) -> Result<Vec<String>> {
    Archive::new(&bytes_of(path)?, None)?.patterns()
}

#[cfg(test)]
pub(crate) fn open(path: &Path) -> Result<Document> {
    open_with(path, &ReadOptions::default())
}

#[cfg(test)]
pub(crate) fn read(bytes: &[u8]) -> Result<Document> {
    read_with(bytes, &ReadOptions::default())
}

fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    let file = open_to_read(path)?;
    let metadata = file.metadata()?;
    ensure!(!metadata.is_dir(), "it is a folder");
    read_within_limit(file, metadata.is_file().then_some(metadata.len()))
}

fn read_zip(bytes: &[u8], member: Option<String>, options: &ReadOptions) -> Result<Document> {
    let mut archive = Archive::new(bytes, options.memory)?;
    let member = member.map_or_else(|| archive.main_pattern(), Ok)?;
    let options = ReadOptions { rules: archive.rules_for(&member, options.rules.clone())?, ..*options };
    let document = read_text(&archive.unpack(&member)?, &options).with_context(|| quoted(&member))?;
    Ok(Document { format: FileFormat::Zip, ..document })
}

/// Reads a pattern in any format, which is recognised by its content.
pub(crate) fn read_with(bytes: &[u8], options: &ReadOptions) -> Result<Document> {
    if is_zip(bytes) { read_zip(bytes, None, options) } else { read_text(bytes, options) }
}

fn read_text(bytes: &[u8], ReadOptions { rules, memory }: &ReadOptions) -> Result<Document> {
    let bytes = if is_gzip(bytes) { Cow::Owned(gunzip(bytes, *memory)?) } else { Cow::Borrowed(bytes) };
    check_is_text(&bytes)?;
    let (mut text, had_errors) = decode(&bytes);
    // Web pages put no-break spaces in, and DOS ends a file with a mark.
    if text.contains('\u{a0}') {
        text = text.replace('\u{a0}', " ").into();
    }
    let (text, rules) = carried_rule::split(text.trim_end_matches('\x1a').as_bytes(), rules);
    let first_line =
        String::from_utf8_lossy(text[..text.len().min(200)].split(|&byte| byte == b'\n').next().unwrap_or_default());
    let may_be_ours =
        first_line.starts_with("[M2]") || (first_line.starts_with("#CXRLE") && first_line.contains(" Gen="));
    let rules = if may_be_ours { rules.with_retired_rules() } else { rules };
    let mut document = detect::reader(text)?(text, &rules)?;
    if let Some(grid) = document.grid.filter(|_| rules.substitute().is_none()) {
        document.check_on(grid, document.rule)?;
    }
    if Presentation::of(&document.remarks.about).pastes {
        // A world that was saved from here keeps the comments that it was opened with, and must open again.
        ensure!(
            may_be_ours || document.format != FileFormat::Rle,
            "its comments add cells with LifeViewer's PASTE, which is not supported; remove that to run the rest"
        );
        document.remarks.note("Its comments have LifeViewer's PASTE, but only the cells that were saved are run.");
    }
    if had_errors {
        document.remarks.note("Some bytes are not UTF-8, and were replaced in the name or the comments.");
    }
    Ok(document)
}

fn read_within_limit(source: impl Read, length: Option<u64>) -> Result<Vec<u8>> {
    let limit = if length.is_some() { LARGEST_FILE } else { LARGEST_STREAM };
    let too_large = || format!("it is larger than the limit of {}", byte_size(limit));
    ensure!(length.unwrap_or(0) <= limit, too_large());

    let mut source = source.take(limit + 1);
    let mut bytes = Vec::new();
    source.by_ref().take(SNIFFED_BYTES as u64).read_to_end(&mut bytes)?;
    if !is_gzip(&bytes) && !is_zip(&bytes) {
        check_is_text(&bytes)?;
    }
    bytes.try_reserve_exact(length.unwrap_or(0) as usize).ok().context("there is not enough memory to read it")?;
    source.read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, too_large());
    Ok(bytes)
}

fn check_is_text(bytes: &[u8]) -> Result<()> {
    let kind = match bytes {
        _ if is_zip(bytes) => "a zip archive within an archive",
        _ if bytes.starts_with(b"SQLite format 3") => bail!("it is a database; a journal opens with --journal"),
        [0x89, b'P', b'N', b'G', ..] | [b'G', b'I', b'F', b'8', ..] | [0xff, 0xd8, ..] => "an image",
        _ if decode(&bytes[..bytes.len().min(SNIFFED_BYTES)]).0.contains('\0') => "binary data",
        _ => return Ok(()),
    };
    bail!("it is {kind}, not a pattern")
}
