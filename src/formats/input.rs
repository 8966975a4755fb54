//! Gets a file's text into memory, within limits, and hands it to the right reader.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::gzip::{gunzip, is_gzip};
use super::limits::{LARGEST_FILE, LARGEST_STREAM};
use super::{Document, detect};
use crate::life::looks_like_apgcode;
use crate::support::{byte_size, decode, open_to_read};

/// How much of a file is enough to tell that it is not text.
const SAMPLE: usize = 4096;

/// The apgcode that stands in the place of a file's name, if one does.
pub(crate) fn apgcode_named_by(path: &Path) -> Option<&str> {
    // The window makes a name that was typed into a whole path.
    let names = [path.to_str(), path.file_name().and_then(|name| name.to_str())];
    names.into_iter().flatten().find(|name| looks_like_apgcode(name) && !name.contains('.') && !path.exists())
}

/// Reads a pattern file, standard input for `-`, or an apgcode.
pub(crate) fn open(path: &Path) -> Result<Document> {
    if let Some(code) = apgcode_named_by(path) {
        return read(code.as_bytes());
    }
    if path == Path::new("-") {
        return slurp(io::stdin(), None).and_then(|bytes| read(&bytes)).context("cannot read standard input");
    }
    let attempt = || -> Result<Document> {
        let file = open_to_read(path)?;
        let metadata = file.metadata()?;
        ensure!(!metadata.is_dir(), "it is a folder");
        let mut document = read(&slurp(file, metadata.is_file().then_some(metadata.len()))?)?;
        if let (None, Some(name)) = (&document.remarks.about.name, path.file_name()) {
            document.remarks.set_name(name.as_encoded_bytes());
        }
        Ok(document)
    };
    attempt().with_context(|| format!("cannot open {}", path.display()))
}

/// Reads a pattern in any format, which is recognised by its content.
pub(crate) fn read(bytes: &[u8]) -> Result<Document> {
    let bytes = if is_gzip(bytes) { Cow::Owned(gunzip(bytes)?) } else { Cow::Borrowed(bytes) };
    check_is_text(&bytes)?;
    let (mut text, had_errors) = decode(&bytes);
    // Web pages put no-break spaces in, and DOS ends a file with a mark.
    if text.contains('\u{a0}') {
        text = text.replace('\u{a0}', " ").into();
    }
    let text = text.trim_end_matches('\x1a').as_bytes();
    let mut document = detect::reader(text)?(text)?;
    document.check()?;
    if had_errors {
        document.remarks.note("Some bytes are not UTF-8, and were replaced in the name or the comments.");
    }
    Ok(document)
}

fn slurp(source: impl Read, length: Option<u64>) -> Result<Vec<u8>> {
    let limit = if length.is_some() { LARGEST_FILE } else { LARGEST_STREAM };
    let too_large = || format!("it is larger than the limit of {}", byte_size(limit));
    ensure!(length.unwrap_or(0) <= limit, too_large());

    let mut source = source.take(limit + 1);
    let mut bytes = Vec::new();
    source.by_ref().take(SAMPLE as u64).read_to_end(&mut bytes)?;
    if !is_gzip(&bytes) {
        check_is_text(&bytes)?;
    }
    bytes.try_reserve_exact(length.unwrap_or(0) as usize).ok().context("there is not enough memory to read it")?;
    source.read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, too_large());
    Ok(bytes)
}

fn check_is_text(bytes: &[u8]) -> Result<()> {
    let kind = match bytes {
        [b'P', b'K', 3, 4, ..] => bail!("it is a zip archive; unpack it and open the pattern inside"),
        _ if bytes.starts_with(b"SQLite format 3") => bail!("it is a database; a journal opens with --journal"),
        [0x89, b'P', b'N', b'G', ..] | [b'G', b'I', b'F', b'8', ..] | [0xff, 0xd8, ..] => "an image",
        _ if decode(&bytes[..bytes.len().min(SAMPLE)]).0.contains('\0') => "binary data",
        _ => return Ok(()),
    };
    bail!("it is {kind}, not a pattern")
}
