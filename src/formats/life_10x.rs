//! Life 1.05, which has blocks of rows, and Life 1.06, which lists coordinates as Xlife does.

use std::io::{self, Write};

use anyhow::{Result, bail};

use super::Document;
use super::encoder::{Encoder, Heading};
use super::rule_finder::RuleFinder;
use super::rule_line::RuleLine;
use super::text::{after, each_line, excerpt, number, words};
use crate::life::{Cells, MAX_SIDE, Pattern, Point, Span, TreeBuilder};
use crate::support::FileFormat;

pub(super) fn read(bytes: &[u8], rules: &RuleFinder) -> Result<Document> {
    let mut document = Document::default();
    let mut rule = RuleLine::unnamed(rules);
    let mut cells = LooseCells::default();
    let mut row = Point::default();
    let mut origin = Point::default();
    let mut lists_cells = true;

    each_line(bytes, |line| {
        match line.trim_ascii() {
            [] => {}
            line if after(line, "#Life").is_some() => {}
            [b'#', b'N' | b'n'] => rule = RuleLine::unnamed(rules),
            line if is_include(line) => bail!("Xlife's #I, which includes another pattern, is not supported"),
            // Xlife's lists: the first is of places, and the others are counted from one.
            b"#A" | b"#R" => origin = Point::default(),
            [b'#', b'R', place @ ..] if let Ok(place) = coordinates(place) => origin = place,
            [b'#', b'R' | b'r', name @ ..] => rule = RuleLine::parse(name, rules)?,
            [b'#', b'P' | b'p'] => row = Point::default(),
            [b'#', b'P' | b'p', position @ ..] => row = coordinates(position)?,
            [b'#', b'D' | b'd' | b'C' | b'N', comment @ ..] | [b'#', comment @ ..] => {
                document.remarks.add_comment(comment)
            }
            line @ [b'0'..=b'9' | b'-' | b'+', ..] => cells.add(coordinates(line)?.offset(origin.x, origin.y))?,
            line => {
                for (&byte, x) in line.iter().zip(0i64..) {
                    match byte {
                        b'.' => {}
                        b'*' | b'O' | b'o' => cells.add(row.offset(x, 0))?,
                        _ => bail!("{} is not a cell; Life 1.05 uses . and *", excerpt(&[byte])),
                    }
                }
                row = row.offset(0, 1);
                lists_cells = false;
            }
        }
        Ok(())
    })?;
    let (pattern, position) = cells.finish()?;
    let format = if lists_cells { FileFormat::Life106 } else { FileFormat::Life105 };
    Ok(Document { format, pattern, position, rule: rule.rule, grid: rule.grid, ..document })
}

fn coordinates(line: &[u8]) -> Result<Point> {
    let mut words = words(line);
    match (words.next(), words.next(), words.next()) {
        (Some(x), Some(y), None) => Ok(Point::new(number(x)?, number(y)?)),
        _ => bail!("{} should be two numbers, x and y", excerpt(line)),
    }
}

/// Collects cells that come in any order. They are measured from a corner far to the north-west of the first, so that
/// none is negative.
#[derive(Default)]
struct LooseCells {
    corner: Option<Point>,
    spans: Vec<Span>,
    next_merge: usize,
    /// The cells that lie further from the first than any grid reaches.
    far_cells: Option<TreeBuilder>,
}

impl LooseCells {
    fn add(&mut self, cell: Point) -> Result<()> {
        let back = -i64::from(MAX_SIDE);
        let corner = *self.corner.get_or_insert(cell.offset(back, back));
        let distance =
            |to: i64, from: i64| to.checked_sub(from).filter(|d| (0..-2 * back).contains(d)).map(|d| d as u32);
        let Some((x, y)) = distance(cell.x, corner.x).zip(distance(cell.y, corner.y)) else {
            return self.far_cells.get_or_insert_default().add(cell, 1, 1);
        };
        match self.spans.last_mut() {
            Some(last) if (last.end(), last.y) == (x, y) => last.length += 1,
            _ => self.spans.push(Span { x, y, length: 1, state: 1 }),
        }
        // A cell may be listed any number of times, and must not take memory for each.
        if self.spans.len() >= self.next_merge.max(1 << 20) {
            self.spans = Pattern::from_unsorted(std::mem::take(&mut self.spans)).spans().collect();
            self.next_merge = 4 * self.spans.len();
        }
        Ok(())
    }

    fn finish(self) -> Result<(Cells, Option<Point>)> {
        let pattern = Pattern::from_unsorted(self.spans);
        let Some((bounds, corner)) = pattern.bounds().zip(self.corner) else { return Ok((pattern.into(), None)) };
        if self.far_cells.is_none() && bounds.longer_side() <= MAX_SIDE.into() {
            return Ok((pattern.trimmed().into(), Some(bounds.shifted(corner).corner())));
        }
        let mut all = self.far_cells.unwrap_or_default();
        all.add_pattern(&pattern, corner)?;
        Ok((all.finish().into(), Some(Point::default())))
    }
}

pub(super) struct Life106Encoder {
    corner: Point,
}

impl Life106Encoder {
    pub fn start(heading: &Heading, out: &mut dyn Write) -> io::Result<Self> {
        writeln!(out, "#Life 1.06")?;
        Ok(Self { corner: heading.frame.corner() })
    }
}

impl Encoder for Life106Encoder {
    fn push(&mut self, span: Span, out: &mut dyn Write) -> io::Result<()> {
        (span.x..span.end())
            .map(|x| self.corner.offset(x, span.y))
            .try_for_each(|cell| writeln!(out, "{} {}", cell.x, cell.y))
    }
}

/// Xlife's `#I`, which has a name and then only numbers.
pub(super) fn is_include(line: &[u8]) -> bool {
    line.starts_with(b"#I ") && words(line).skip(2).all(is_whole_number)
}

pub(super) fn is_whole_number(word: &[u8]) -> bool {
    number::<i64>(word).is_ok()
}
