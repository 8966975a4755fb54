//! Golly's macrocell format: a quadtree, which is measured before it is expanded.

use anyhow::{Context, Result, bail, ensure};

use super::Document;
use super::limits::{MOST_MACROCELL_CELLS, check_macrocell_nodes};
use super::rule_line::RuleLine;
use super::run_lengths::too_large;
use super::text::{self, after, each_line, excerpt, number, words};
use crate::life::{MAX_SIDE, Pattern, PatternBuilder, Point, Span};
use crate::support::{FileFormat, grouped};

/// Coordinates within a larger square overflow.
const HIGHEST_LEVEL: u32 = 62;

/// A square of side 2^level. There can be millions, so it is kept small.
struct Node {
    level: u8,
    content: Content,
    /// It saturates, far above the limit on cells.
    population: u32,
}

enum Content {
    /// Eight rows, with the leftmost cell in the lowest bit.
    Rows([u8; 8]),
    States([u8; 4]),
    /// Node numbers in reading order; 0 is empty.
    Quarters([u32; 4]),
}

impl Content {
    /// The x and y of a leaf's cells that are not dead.
    fn cells(&self, side: i64) -> impl Iterator<Item = [i64; 2]> + '_ {
        (0..side * side).map(move |i| [i % side, i / side]).filter(|&[x, y]| self.state(x, y) != 0)
    }

    fn state(&self, x: i64, y: i64) -> u8 {
        match self {
            Self::Rows(rows) => (rows[y as usize] >> x) & 1,
            Self::States(states) => states[(y * 2 + x) as usize],
            Self::Quarters(_) => unreachable!("only leaves hold cells"),
        }
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Document> {
    let mut document = Document::default();
    let mut rule = RuleLine::default();
    let mut tree = Tree::default();
    each_line(bytes, |line| {
        match line.trim_ascii() {
            [] | [b'[', ..] => {}
            line if after(line, "#FRAME").is_some() => bail!("it holds a Golly timeline, which is not supported"),
            [b'#', b'R' | b'r', b' ', name @ ..] => rule = RuleLine::parse(name)?,
            [b'#', b'G' | b'g', b' ', generation @ ..] => document.generation = text::generation(generation)?,
            [b'#', b'N', b' ', name @ ..] => document.remarks.set_name(name),
            [b'#', b'C' | b'D', comment @ ..] | [b'#', comment @ ..] => document.remarks.add_comment(comment),
            line @ [b'.' | b'*' | b'$', ..] => tree.add_leaf(3, Content::Rows(rows(line)?))?,
            line => tree.add_numbers(line, &rule)?,
        }
        Ok(())
    })?;
    let (pattern, position) = tree.expand()?;
    Ok(Document { format: FileFormat::Macrocell, pattern, position, rule: rule.rule, grid: rule.grid, ..document })
}

fn rows(line: &[u8]) -> Result<[u8; 8]> {
    let mut rows = [0; 8];
    for (y, row) in line.split(|&byte| byte == b'$').enumerate() {
        for (x, &byte) in row.iter().enumerate() {
            ensure!(x < 8 && y < 8, "a leaf is larger than 8 by 8");
            ensure!(b".*".contains(&byte), "{} has no meaning in a leaf", excerpt(&[byte]));
            rows[y] |= u8::from(byte == b'*') << x;
        }
    }
    Ok(rows)
}

#[derive(Default)]
struct Tree {
    nodes: Vec<Node>,
    leaf_level: Option<u32>,
}

impl Tree {
    fn node(&self, number: u32) -> Option<&Node> {
        self.nodes.get(number.checked_sub(1)? as usize)
    }

    fn push(&mut self, level: u32, content: Content, population: u32) -> Result<()> {
        check_macrocell_nodes(self.nodes.len() as u64 + 1)?;
        self.nodes.push(Node { level: level as u8, content, population });
        Ok(())
    }

    fn add_leaf(&mut self, level: u32, content: Content) -> Result<()> {
        self.check_leaves(level)?;
        let population = match content {
            Content::Rows(rows) => u64::from_le_bytes(rows).count_ones(),
            _ => content.cells(2).count() as u32,
        };
        self.push(level, content, population)
    }

    /// A file has leaves of 8 by 8 or of 2 by 2, and then no other node of that size or less.
    fn check_leaves(&mut self, level: u32) -> Result<()> {
        ensure!(*self.leaf_level.get_or_insert(level) == level, "two-state and many-state nodes are mixed");
        Ok(())
    }

    fn add_numbers(&mut self, line: &[u8], rule: &RuleLine) -> Result<()> {
        let numbers = words(line).take(6).map(number).collect::<Result<Vec<u32>>>()?;
        let [level, a, b, c, d] = numbers[..] else { bail!("a node is a level and four numbers") };
        ensure!(level <= HIGHEST_LEVEL, too_large());
        ensure!(level > 0, "a node cannot have level 0");
        if level == 1 {
            return self.add_leaf(1, Content::States([rule.state(a)?, rule.state(b)?, rule.state(c)?, rule.state(d)?]));
        } else if level <= 3 {
            self.check_leaves(1)?;
        }

        let mut population = 0u32;
        for number in [a, b, c, d].into_iter().filter(|&number| number != 0) {
            let quarter = self.node(number).with_context(|| format!("node {number} is used before it is defined"))?;
            ensure!(
                u32::from(quarter.level) + 1 == level,
                "node {number} is the wrong size for a node of level {level}"
            );
            population = population.saturating_add(quarter.population);
        }
        self.push(level, Content::Quarters([a, b, c, d]), population)
    }

    /// The first or last column (axis 0) or row (axis 1) that has a cell, in a node that has any. It goes
    /// down a level at a time, with the distinct nodes that reach furthest.
    fn extreme(&self, root: &Node, axis: usize, is_last: bool) -> i64 {
        let (mut nodes, mut offset) = (vec![root], 0);
        while let Content::Quarters(_) = nodes[0].content {
            let in_half = |half: i64| {
                let places = if axis == 0 { [half, half + 2] } else { [2 * half, 2 * half + 1] };
                let mut quarters: Vec<_> =
                    nodes.iter().flat_map(|node| places.map(|place| self.quarter(node, place))).flatten().collect();
                quarters.sort_unstable_by_key(|&node| std::ptr::from_ref(node));
                quarters.dedup_by_key(|&mut node| std::ptr::from_ref(node));
                (half, quarters)
            };
            let outer = Some(in_half(is_last.into())).filter(|(_, quarters)| !quarters.is_empty());
            let (half, quarters) = outer.unwrap_or_else(|| in_half((!is_last).into()));
            offset += half << quarters[0].level;
            nodes = quarters;
        }
        let places = nodes.iter().flat_map(|leaf| leaf.content.cells(1 << leaf.level)).map(|cell| cell[axis]);
        offset + if is_last { places.max() } else { places.min() }.unwrap_or_default()
    }

    fn expand(&self) -> Result<(Pattern, Option<Point>)> {
        let Some(root) = self.nodes.last().filter(|root| root.population > 0) else {
            return Ok((Pattern::default(), None));
        };
        let [[left, top], [right, bottom]] =
            [false, true].map(|is_last| [0, 1].map(|axis| self.extreme(root, axis, is_last)));
        let (width, height) = (right - left + 1, bottom - top + 1);
        ensure!(width.max(height) <= MAX_SIDE.into(), "{}: it is {width}x{height}", too_large());
        ensure!(
            u64::from(root.population) <= MOST_MACROCELL_CELLS,
            "it has more than the limit of {} cells for a macrocell file",
            grouped(MOST_MACROCELL_CELLS)
        );

        let mut cells = PatternBuilder::default();
        self.expand_strip(&[(-left, root)], -top, &mut cells);
        let half = 1 << (root.level - 1);
        Ok((cells.finish(), Some(Point::new(left - half, top + 1 - half))))
    }

    /// Takes the nodes of one level that share their rows, each with its x, from left to right.
    fn expand_strip(&self, strip: &[(i64, &Node)], top: i64, cells: &mut PatternBuilder) {
        let Some((_, first)) = strip.first() else { return };
        let side = 1 << first.level;
        if let Content::Quarters(_) = first.content {
            for half in 0..2 {
                let quarters = strip
                    .iter()
                    .flat_map(|&(x, node)| [0, 1].map(|i| (x + i * side / 2, self.quarter(node, half * 2 + i))));
                let lower: Vec<_> = quarters.filter_map(|(x, node)| Some((x, node?))).collect();
                self.expand_strip(&lower, top + half * side / 2, cells);
            }
            return;
        }
        for y in 0..side {
            for &(left, node) in strip {
                for x in 0..side {
                    let state = node.content.state(x, y);
                    if state != 0 {
                        cells.push(Span { x: (left + x) as u32, y: (top + y) as u32, length: 1, state });
                    }
                }
            }
        }
    }

    /// A quarter that has any cells.
    fn quarter(&self, node: &Node, place: i64) -> Option<&Node> {
        let Content::Quarters(quarters) = node.content else { return None };
        self.node(quarters[place as usize]).filter(|quarter| quarter.population > 0)
    }
}
