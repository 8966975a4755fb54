//! Writes patterns, in the format that a name asks for.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use flate2::write::GzEncoder;

use super::carried_rule;
use super::encoder::{Encoder, Heading};
use super::life_10x::Life106Encoder;
use super::limits::{LARGEST_FILE, LARGEST_STREAM, LONGEST_LISTED_SIDE, MAX_LISTED_CELLS};
use super::macrocell_writer::write_macrocell;
use super::plaintext::CellsEncoder;
use super::remarks::About;
use super::rle::RleEncoder;
use crate::life::{Cells, Generation, Grid, Quadtree, Rect, Rule, Span};
use crate::support::{FileFormat, Output, Watch, grouped, is_stream, names_gzip};

/// Takes spans in reading order.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Span) -> Result<()>;

/// The format in which a pattern is saved under a name. A stream that names none gets RLE.
pub(crate) fn pattern_format(path: &Path) -> Result<FileFormat> {
    match FileFormat::named_by(path) {
        Some(format @ (FileFormat::Rle | FileFormat::Macrocell | FileFormat::Plaintext | FileFormat::Life106)) => {
            Ok(format)
        }
        None if is_stream(path) => Ok(FileFormat::Rle),
        _ => {
            bail!(
                "{} names no format; end it in .rle, .mc, .cells or .lif, with .gz after that to pack it",
                path.display()
            )
        }
    }
}

pub(crate) fn check_holds_states(format: FileFormat, rule: Rule) -> Result<()> {
    let states = rule.states();
    ensure!(
        matches!(format, FileFormat::Rle | FileFormat::Macrocell) || states == 2,
        "only RLE and macrocell can hold the {states} states of the rule {rule}; save as .rle"
    );
    Ok(())
}

/// A sentence on what a format cannot do for a pattern of some rule.
pub(crate) fn shortcoming(format: FileFormat, rule: Rule) -> Option<&'static str> {
    match format {
        FileFormat::Macrocell if rule.shortest_side() > 0 || rule.time_period() > 1 => {
            Some("Golly cannot open macrocell under this rule; RLE is the format that other programs read.")
        }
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
    check_holds_states(output.format(), heading.rule)?;
    if heading.grid.is_none_or(Grid::can_grow) {
        check_listable(output.format(), heading)?;
    }
    write_packed(output, heading.rule, watch, |out| encode(output.format(), out, heading, cells))
}

/// Saves a tree as macrocell.
pub(crate) fn write_tree(output: &Output, heading: &Heading, tree: &Quadtree, watch: Watch) -> Result<()> {
    write_packed(output, heading.rule, watch, |out| Ok(write_macrocell(tree, heading, out)?))
}

/// Refuses at once what only macrocell can hold.
fn check_listable(format: FileFormat, &Heading { population, frame: bounds, .. }: &Heading) -> Result<()> {
    let too_wide = if format == FileFormat::Plaintext {
        bounds.area() > 1 << 44
    } else {
        bounds.longer_side() > LONGEST_LISTED_SIDE
    };
    ensure!(
        !too_wide && population <= MAX_LISTED_CELLS,
        "the pattern has {} cells within {}x{}, too much for {format}; save it as macrocell, with a name that ends in .mc",
        grouped(population),
        bounds.width,
        bounds.height
    );
    Ok(())
}

fn write_packed(
    output: &Output,
    rule: Rule,
    watch: Watch,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let write_up_to = |room, out: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 16, SizeLimited { out, room });
        write(&mut out)?;
        carried_rule::append(rule, output.path(), output.format(), &mut out)?;
        Ok(out.flush()?)
    };
    output.write(watch, |file| {
        if !names_gzip(output.path()) {
            return write_up_to(LARGEST_FILE, file);
        }
        let mut packer = GzEncoder::new(file, flate2::Compression::new(3));
        write_up_to(LARGEST_STREAM, &mut packer)?;
        Ok(packer.finish().map(drop)?)
    })
}

fn encode(
    format: FileFormat,
    out: &mut dyn Write,
    heading: &Heading,
    cells: impl FnOnce(Sink) -> Result<()>,
) -> Result<()> {
    let mut encoder: Box<dyn Encoder> = match format {
        FileFormat::Rle => Box::new(RleEncoder::start(heading, out)?),
        FileFormat::Plaintext => Box::new(CellsEncoder::start(heading, out)?),
        FileFormat::Life106 => Box::new(Life106Encoder::start(heading, out)?),
        _ => bail!("a pattern cannot be written as {format}"),
    };
    cells(&mut |span| Ok(encoder.push(span, out)?))?;
    Ok(encoder.finish(out)?)
}

/// The text for the clipboard: RLE, or macrocell for a tree. It keeps only as much of the generation as the rule can
/// tell.
pub(crate) fn clipboard_text(cells: &Cells, frame: Rect, rule: Rule, generation: Generation) -> Result<String> {
    let population = cells.population();
    let generation = generation % u64::from(rule.time_period());
    let frame = frame.shifted(Heading::shift_to_the_plane(frame, rule));
    let heading = &Heading { frame, population, grid: None, rule, generation, about: &About::default() };
    let mut text = Vec::new();
    match cells {
        Cells::Spans(pattern) => {
            encode(FileFormat::Rle, &mut text, heading, |sink| pattern.spans().try_for_each(sink))?
        }
        Cells::Tree { tree } => write_macrocell(tree, heading, &mut text)?,
    }
    Ok(String::from_utf8(text)?)
}

/// A writer that fails before the file grows too large to open again.
struct SizeLimited<'a> {
    out: &'a mut dyn Write,
    room: u64,
}

impl Write for SizeLimited<'_> {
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
