//! Plaintext (`.cells`), dblife, and bare pictures of cells.

use std::io::{self, Read, Write};

use anyhow::{Result, bail, ensure};

use super::Document;
use super::encoder::{Encoder, Heading};
use super::rule_finder::RuleFinder;
use super::run_lengths::{Cursor, with_digit};
use super::text::{after, each_line, excerpt};
use crate::life::Span;
use crate::support::FileFormat;

pub(super) fn read_cells(bytes: &[u8], _: &RuleFinder) -> Result<Document> {
    read_rows(bytes, |row, cursor| {
        // dblife has a line of moves for its cursor, such as `1k3h@!`.
        if row.ends_with(b"@!")
            && row[..row.len() - 2].iter().all(|byte| byte.is_ascii_digit() || b"hjkl ".contains(byte))
        {
            return Ok(());
        }
        let mut count = 0;
        for &byte in row {
            match byte {
                b'0'..=b'9' => count = with_digit(count, byte),
                b' ' | b'\t' => {}
                b'.' | b'O' | b'o' | b'*' => cursor.put(std::mem::take(&mut count).max(1), u8::from(byte != b'.'))?,
                _ => bail!("{} is not a cell; plaintext uses . and O", excerpt(&[byte])),
            }
        }
        ensure!(count == 0, "the row ends in a count");
        Ok(())
    })
}

pub(super) fn read_picture(bytes: &[u8], _: &RuleFinder) -> Result<Document> {
    read_rows(bytes, |row, cursor| {
        row.iter().try_for_each(|byte| match byte {
            b'.' | b' ' => cursor.put(1, 0),
            b'O' | b'o' | b'*' => cursor.put(1, 1),
            _ => bail!("{} is not RLE, plaintext, Life 1.05 or 1.06, macrocell or MCell", excerpt(row)),
        })
    })
}

fn read_rows(bytes: &[u8], read_row: impl Fn(&[u8], &mut Cursor) -> Result<()>) -> Result<Document> {
    let mut document = Document::default();
    let mut cursor = Cursor::default();
    let mut is_named = false;
    each_line(bytes, |line| {
        if let [b'!' | b'#', comment @ ..] = line.trim_ascii() {
            match after(comment.trim_ascii(), "Name:") {
                Some(name) if !std::mem::replace(&mut is_named, true) => document.remarks.set_name(name),
                _ => document.remarks.add_comment(comment),
            }
        } else {
            read_row(line.trim_ascii_end(), &mut cursor)?;
            cursor.end_rows(1);
        }
        Ok(())
    })?;
    Ok(Document { format: FileFormat::Plaintext, pattern: cursor.finish()?, ..document })
}

pub(super) struct CellsEncoder {
    x: u32,
    y: u32,
}

impl CellsEncoder {
    pub fn start(heading: &Heading, out: &mut dyn Write) -> io::Result<Self> {
        writeln!(out, "!Name: {}", heading.about.name.as_deref().unwrap_or_default())?;
        for comment in &heading.about.comments {
            writeln!(out, "!{}{comment}", if comment.starts_with(' ') { " " } else { "" })?;
        }
        Ok(Self { x: 0, y: 0 })
    }
}

impl Encoder for CellsEncoder {
    fn push(&mut self, span: Span, out: &mut dyn Write) -> io::Result<()> {
        while self.y < span.y {
            self.finish(out)?;
        }
        io::copy(&mut io::repeat(b'.').take((span.x - self.x).into()), out)?;
        io::copy(&mut io::repeat(b'O').take(span.length.into()), out)?;
        self.x = span.end();
        Ok(())
    }

    /// Ends a row. An empty one gets a dot, because editors drop blank lines.
    fn finish(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let ending: &[u8] = if self.x == 0 { b".\n" } else { b"\n" };
        self.x = 0;
        self.y += 1;
        out.write_all(ending)
    }
}
