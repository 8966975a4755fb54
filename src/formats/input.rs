//! Gets a file's text into memory, within limits, and hands it to the right reader.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flate2::read::MultiGzDecoder;

use super::{Document, detect};
use crate::support::open_to_read;

const GIB: u64 = 1 << 30;
pub(super) const LARGEST_FILE: u64 = 8 * GIB;
/// For gzip and pipes, whose size is known only by reading to the end.
pub(super) const LARGEST_STREAM: u64 = GIB;
/// How much of a file is enough to tell that it is not text.
const SAMPLE: usize = 4096;

/// Reads a pattern file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<Document> {
    if path == Path::new("-") {
        return slurp(io::stdin(), None).and_then(|bytes| read(&bytes)).context("cannot read standard input");
    }
    let attempt = || -> Result<Document> {
        let file = open_to_read(path)?;
        let metadata = file.metadata()?;
        ensure!(!metadata.is_dir(), "it is a folder");
        let mut document = read(&slurp(file, metadata.is_file().then_some(metadata.len()))?)?;
        if let (None, Some(name)) = (&document.about.name, path.file_name()) {
            document.about.set_name(name.as_encoded_bytes());
        }
        Ok(document)
    };
    attempt().with_context(|| format!("cannot open {}", path.display()))
}

/// Reads a pattern in any format, which is recognised by its content.
pub(crate) fn read(bytes: &[u8]) -> Result<Document> {
    let bytes = if is_gzip(bytes) { Cow::Owned(gunzip(bytes)?) } else { Cow::Borrowed(bytes) };
    check_is_text(&bytes)?;
    let text = without_marks(&bytes);
    let document = detect::reader(&text)?(&text)?;
    document.check()?;
    Ok(document)
}

fn slurp(source: impl Read, length: Option<u64>) -> Result<Vec<u8>> {
    let limit = if length.is_some() { LARGEST_FILE } else { LARGEST_STREAM };
    let too_large = || format!("it is larger than the limit of {} GiB", limit / GIB);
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

fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// Measures before it allocates, so that a small file that unpacks to a huge one costs no memory.
fn gunzip(packed: &[u8]) -> Result<Vec<u8>> {
    const DAMAGED: &str = "the gzip data is damaged or cut short";
    let mut counted = io::BufReader::with_capacity(1 << 20, MultiGzDecoder::new(packed).take(LARGEST_STREAM + 1));
    let length = io::copy(&mut counted, &mut io::sink()).ok().context(DAMAGED)?;
    ensure!(length <= LARGEST_STREAM, "it unpacks to more than the limit of {} GiB", LARGEST_STREAM / GIB);
    let mut bytes = Vec::with_capacity(length as usize);
    MultiGzDecoder::new(packed).read_to_end(&mut bytes).ok().context(DAMAGED)?;
    Ok(bytes)
}

fn check_is_text(bytes: &[u8]) -> Result<()> {
    let kind = match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return Ok(()),
        [b'P', b'K', 3, 4, ..] => bail!("it is a zip archive; unpack it and open the pattern inside"),
        _ if bytes.starts_with(b"SQLite format 3") => bail!("it is a database; a journal opens with --journal"),
        [0x89, b'P', b'N', b'G', ..] | [b'G', b'I', b'F', b'8', ..] | [0xff, 0xd8, ..] => "an image",
        _ if bytes[..bytes.len().min(SAMPLE)].contains(&0) => "binary data",
        _ => return Ok(()),
    };
    bail!("it is {kind}, not a pattern")
}

/// Undoes what editors and web pages do to text: byte order marks, UTF-16, no-break spaces and DOS's end of file.
fn without_marks(bytes: &[u8]) -> Cow<'_, [u8]> {
    let utf16 = |units: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = units.as_chunks().0.iter().copied().map(unit).collect();
        Cow::Owned(without_marks(String::from_utf16_lossy(&units).as_bytes()).into_owned())
    };
    let bytes = match bytes {
        [0xff, 0xfe, units @ ..] => return utf16(units, u16::from_le_bytes),
        [0xfe, 0xff, units @ ..] => return utf16(units, u16::from_be_bytes),
        _ => bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes),
    };
    let bytes = bytes.strip_suffix(b"\x1a").unwrap_or(bytes);
    match str::from_utf8(bytes) {
        Ok(text) if text.contains('\u{a0}') => Cow::Owned(text.replace('\u{a0}', " ").into_bytes()),
        _ => Cow::Borrowed(bytes),
    }
}
