//! Writes patterns, in the format that a name asks for.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use flate2::write::GzEncoder;

use super::About;
use super::input::{LARGEST_FILE, LARGEST_STREAM};
use super::life_10x::Life106Encoder;
use super::plaintext::CellsEncoder;
use super::rle::RleEncoder;
use crate::life::{Generation, Grid, Pattern, Rect, Rule, Span};
use crate::support::write_atomically;

/// Takes spans in reading order.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Span) -> Result<()>;

/// All that a file says besides its cells.
pub(crate) struct Heading<'a> {
    /// The spans are counted from its corner.
    pub frame: Rect,
    pub grid: Option<Grid>,
    pub rule: Rule,
    pub generation: Generation,
    pub about: &'a About,
}

pub(super) trait Encoder {
    fn push(&mut self, span: Span, out: &mut dyn Write) -> io::Result<()>;

    fn finish(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Syntax {
    Rle,
    Cells,
    Life106,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct OutputFormat {
    syntax: Syntax,
    is_gzipped: bool,
}

impl OutputFormat {
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let syntax = match name.trim_end_matches(".gz").rsplit_once('.').map(|(_, extension)| extension) {
            Some("rle") => Syntax::Rle,
            Some("cells") => Syntax::Cells,
            Some("lif" | "life") => Syntax::Life106,
            _ => bail!(
                "{} names no format; end it in .rle, .cells or .lif, with .gz after that to pack it",
                path.display()
            ),
        };
        Ok(Self { syntax, is_gzipped: name.ends_with(".gz") })
    }

    pub fn check_rule(self, rule: Rule) -> Result<()> {
        let states = rule.states();
        ensure!(
            self.syntax == Syntax::Rle || states == 2,
            "only RLE can hold the {states} states of the rule {rule}; save as .rle"
        );
        Ok(())
    }

    /// A sentence on what this format cannot hold.
    pub fn loss(self) -> Option<&'static str> {
        match self.syntax {
            Syntax::Rle => None,
            Syntax::Cells => {
                Some("Plaintext drops the rule, the grid, the position and the generation; RLE keeps them.")
            }
            Syntax::Life106 => {
                Some("Life 1.06 drops the rule, the grid, the generation and the comments; RLE keeps them.")
            }
        }
    }

    /// Saves the spans that `cells` gives to its sink.
    pub fn save(self, path: &Path, heading: &Heading, cells: impl FnOnce(Sink) -> Result<()>) -> Result<()> {
        write_atomically(path, |file| {
            self.check_rule(heading.rule)?;
            if self.is_gzipped {
                let mut packer = GzEncoder::new(file, flate2::Compression::new(3));
                self.syntax.write(&mut Limited { out: &mut packer, room: LARGEST_STREAM }, heading, cells)?;
                Ok(packer.finish().map(drop)?)
            } else {
                self.syntax.write(&mut Limited { out: file, room: LARGEST_FILE }, heading, cells)
            }
        })
    }
}

impl Syntax {
    fn write(self, out: &mut dyn Write, heading: &Heading, cells: impl FnOnce(Sink) -> Result<()>) -> Result<()> {
        let out = &mut BufWriter::with_capacity(1 << 16, out);
        let mut encoder: Box<dyn Encoder> = match self {
            Self::Rle => Box::new(RleEncoder::start(heading, out)?),
            Self::Cells => Box::new(CellsEncoder::start(heading, out)?),
            Self::Life106 => Box::new(Life106Encoder::start(heading, out)?),
        };
        cells(&mut |span| Ok(encoder.push(span, out)?))?;
        encoder.finish(out)?;
        Ok(out.flush()?)
    }
}

/// RLE for the clipboard.
pub(crate) fn rle_text(pattern: &Pattern, frame: Rect, rule: Rule) -> Result<String> {
    let heading = &Heading { frame, grid: None, rule, generation: 0, about: &About::default() };
    let mut text = Vec::new();
    Syntax::Rle.write(&mut text, heading, |sink| pattern.spans().try_for_each(sink))?;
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
