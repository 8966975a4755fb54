//! Writes patterns, in the format that a name asks for.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use flate2::write::GzEncoder;

use super::encoder::{Encoder, Heading};
use super::life_10x::Life106Encoder;
use super::limits::{LARGEST_FILE, LARGEST_STREAM};
use super::plaintext::CellsEncoder;
use super::remarks::About;
use super::rle::RleEncoder;
use crate::life::{Pattern, Rect, Rule, Span};
use crate::support::{FileFormat, Output, Watch, is_stream, names_gzip};

/// Takes spans in reading order.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Span) -> Result<()>;

/// The format in which a pattern is saved under a name. A stream that names none gets RLE.
pub(crate) fn pattern_format(path: &Path) -> Result<FileFormat> {
    match FileFormat::named_by(path) {
        Some(format @ (FileFormat::Rle | FileFormat::Plaintext | FileFormat::Life106)) => Ok(format),
        None if is_stream(path) => Ok(FileFormat::Rle),
        _ => {
            bail!("{} names no format; end it in .rle, .cells or .lif, with .gz after that to pack it", path.display())
        }
    }
}

pub(crate) fn check_holds_states(format: FileFormat, rule: Rule) -> Result<()> {
    let states = rule.states();
    ensure!(
        format == FileFormat::Rle || states == 2,
        "only RLE can hold the {states} states of the rule {rule}; save as .rle"
    );
    Ok(())
}

/// A sentence on what a format cannot hold.
pub(crate) fn what_is_dropped(format: FileFormat) -> Option<&'static str> {
    match format {
        FileFormat::Plaintext => {
            Some("Plaintext drops the rule, the grid, the position and the generation; RLE keeps them.")
        }
        FileFormat::Life106 => {
            Some("Life 1.06 drops the rule, the grid, the generation and the comments; RLE keeps them.")
        }
        _ => None,
    }
}

/// Saves the spans that `cells` gives to its sink.
pub(crate) fn write_pattern(
    output: &Output,
    heading: &Heading,
    watch: Watch,
    cells: impl FnOnce(Sink) -> Result<()>,
) -> Result<()> {
    output.write(watch, |file| {
        check_holds_states(output.format(), heading.rule)?;
        if names_gzip(output.path()) {
            let mut packer = GzEncoder::new(file, flate2::Compression::new(3));
            encode(output.format(), &mut Limited { out: &mut packer, room: LARGEST_STREAM }, heading, cells)?;
            Ok(packer.finish().map(drop)?)
        } else {
            encode(output.format(), &mut Limited { out: file, room: LARGEST_FILE }, heading, cells)
        }
    })
}

fn encode(
    format: FileFormat,
    out: &mut dyn Write,
    heading: &Heading,
    cells: impl FnOnce(Sink) -> Result<()>,
) -> Result<()> {
    let out = &mut BufWriter::with_capacity(1 << 16, out);
    let mut encoder: Box<dyn Encoder> = match format {
        FileFormat::Rle => Box::new(RleEncoder::start(heading, out)?),
        FileFormat::Plaintext => Box::new(CellsEncoder::start(heading, out)?),
        FileFormat::Life106 => Box::new(Life106Encoder::start(heading, out)?),
        _ => bail!("a pattern cannot be written as {format}"),
    };
    cells(&mut |span| Ok(encoder.push(span, out)?))?;
    encoder.finish(out)?;
    Ok(out.flush()?)
}

/// RLE for the clipboard.
pub(crate) fn rle_text(pattern: &Pattern, frame: Rect, rule: Rule) -> Result<String> {
    let heading = &Heading { frame, grid: None, rule, generation: 0, about: &About::default() };
    let mut text = Vec::new();
    encode(FileFormat::Rle, &mut text, heading, |sink| pattern.spans().try_for_each(sink))?;
    Ok(String::from_utf8(text)?)
}

/// Stops short of a file that could not be opened again.
struct Limited<'a> {
    out: &'a mut dyn Write,
    room: u64,
}

impl Write for Limited<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() as u64 > self.room {
            return Err(io::Error::other("it would be too large to open again; save a selection, or keep a journal"));
        }
        let written = self.out.write(bytes)?;
        self.room -= written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
