//! Writes a tree in Golly's macrocell format, with each distinct square once.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::encoder::Heading;
use super::macrocell::PLANE_MARK;
use crate::life::{LEAF_LEVEL, Node, Quadtree, Square, address};

pub(super) fn write_macrocell(tree: &Quadtree, heading: &Heading, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "[M2] (torus-life {})\n#R {}", env!("CARGO_PKG_VERSION"), heading.rule_line())?;
    if heading.generation > 0 {
        writeln!(out, "#G {}", heading.generation)?;
    }
    if heading.is_of_a_plane() {
        out.write_all(&[PLANE_MARK, b"\n"].concat())?;
    }
    heading.write_remarks(out)?;
    // Golly steps every table with an algorithm that reads only leaves of 2 by 2.
    let has_large_leaves = heading.rule.states() == 2 && heading.rule.table().is_none();
    let mut writer = Writer { out, has_large_leaves, lines: FxHashMap::default(), squares: FxHashMap::default() };
    writer.square(tree.root()).map(drop)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Line {
    /// A leaf of 8 by 8 cells, with the leftmost in the lowest bit.
    Rows([u8; 8]),
    /// A level and four nodes, or at level 1 four states.
    Numbers(u8, [u32; 4]),
}

/// Each method writes a node unless it has before, and returns the node's number. An empty node is 0.
struct Writer<'a> {
    out: &'a mut dyn Write,
    has_large_leaves: bool,
    lines: FxHashMap<Line, u32>,
    squares: FxHashMap<usize, u32>,
}

impl Writer<'_> {
    fn square(&mut self, square: &Square) -> io::Result<u32> {
        let Some(node) = square else { return Ok(0) };
        if let Some(&number) = self.squares.get(&address(square)) {
            return Ok(number);
        }
        let number = match node.level {
            LEAF_LEVEL => self.part(node, [0, 0], LEAF_LEVEL)?,
            level => self.quarters(level, |writer, at| writer.square(&node.quarters()[at]))?,
        };
        self.squares.insert(address(square), number);
        Ok(number)
    }

    /// A square within a leaf.
    fn part(&mut self, leaf: &Node, [x, y]: [usize; 2], level: u8) -> io::Result<u32> {
        match level {
            0 => Ok(leaf.state(x, y).into()),
            3 if self.has_large_leaves => {
                self.line(Line::Rows(std::array::from_fn(|row| (leaf.planes()[0][y + row] >> x) as u8)))
            }
            _ => self.quarters(level, |writer, at| {
                writer.part(leaf, [x + ((at % 2) << (level - 1)), y + ((at / 2) << (level - 1))], level - 1)
            }),
        }
    }

    fn quarters(&mut self, level: u8, quarter: impl Fn(&mut Self, usize) -> io::Result<u32>) -> io::Result<u32> {
        let numbers = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        self.line(Line::Numbers(level, numbers))
    }

    fn line(&mut self, line: Line) -> io::Result<u32> {
        match line {
            Line::Rows([0, 0, 0, 0, 0, 0, 0, 0]) | Line::Numbers(_, [0, 0, 0, 0]) => return Ok(0),
            _ if let Some(&number) = self.lines.get(&line) => return Ok(number),
            Line::Numbers(level, [a, b, c, d]) => writeln!(self.out, "{level} {a} {b} {c} {d}")?,
            Line::Rows(rows) => {
                let used = rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
                let cells =
                    |row: u8| (0..8 - row.leading_zeros()).map(move |x| if (row >> x) & 1 == 1 { '*' } else { '.' });
                writeln!(
                    self.out,
                    "{}",
                    rows[..used].iter().flat_map(|&row| cells(row).chain(['$'])).collect::<String>()
                )?;
            }
        }
        let number = self.lines.len() as u32 + 1;
        self.lines.insert(line, number);
        Ok(number)
    }
}
