//! Golly's macrocell format: a quadtree, which is measured before it is expanded.

use anyhow::{Context, Result, bail, ensure};

use super::Document;
use super::rule_line::RuleLine;
use super::run_lengths::too_large;
use super::text::{self, after, each_line, excerpt, number, words};
use crate::life::{MAX_SIDE, Pattern, PatternBuilder, Point, Span};
use crate::support::{FileFormat, grouped};

/// A few lines can describe more cells than any memory holds.
const MOST_CELLS: u64 = 200_000_000;
/// Coordinates within a larger square overflow.
const HIGHEST_LEVEL: u32 = 62;

/// A square of side 2^level.
struct Node {
    level: u32,
    content: Content,
    population: u64,
    /// The first and last cells that are not dead, as `[left, top, right, bottom]`.
    bounds: Option<[i64; 4]>,
}

enum Content {
    /// Eight rows, with the leftmost cell in the lowest bit.
    Rows([u8; 8]),
    States([u8; 4]),
    /// Node numbers in reading order; 0 is empty.
    Quarters([usize; 4]),
}

impl Content {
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
            [b'#', b'N', b' ', name @ ..] => document.about.set_name(name),
            [b'#', b'C' | b'D', comment @ ..] | [b'#', comment @ ..] => document.about.add_comment(comment),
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
    fn node(&self, number: usize) -> Option<&Node> {
        self.nodes.get(number.checked_sub(1)?)
    }

    fn add_leaf(&mut self, level: u32, content: Content) -> Result<()> {
        self.check_leaves(level)?;
        let side = 1 << level;
        let cells = (0..side * side).map(|i| (i % side, i / side)).filter(|&(x, y)| content.state(x, y) != 0);
        let (population, bounds) = (cells.clone().count() as u64, cells.map(|(x, y)| [x, y, x, y]).reduce(union));
        self.nodes.push(Node { level, content, population, bounds });
        Ok(())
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

        let quarters = [a, b, c, d].map(|number| number as usize);
        let (mut population, mut bounds) = (0u64, None);
        for (number, place) in quarters.into_iter().zip(0i64..).filter(|(number, _)| *number != 0) {
            let quarter = self.node(number).with_context(|| format!("node {number} is used before it is defined"))?;
            ensure!(quarter.level + 1 == level, "node {number} is the wrong size for a node of level {level}");
            let (x, y) = ((place % 2) << quarter.level, (place / 2) << quarter.level);
            let shifted = quarter.bounds.map(|[left, top, right, bottom]| [left + x, top + y, right + x, bottom + y]);
            bounds = bounds.into_iter().chain(shifted).reduce(union);
            population = population.saturating_add(quarter.population);
        }
        self.nodes.push(Node { level, content: Content::Quarters(quarters), population, bounds });
        Ok(())
    }

    fn expand(&self) -> Result<(Pattern, Option<Point>)> {
        let Some(root @ &Node { bounds: Some([left, top, right, bottom]), .. }) = self.nodes.last() else {
            return Ok((Pattern::default(), None));
        };
        let (width, height) = (right - left + 1, bottom - top + 1);
        ensure!(width.max(height) <= MAX_SIDE.into(), "{}: it is {width}x{height}", too_large());
        ensure!(
            root.population <= MOST_CELLS,
            "it has more than the limit of {} cells for a macrocell file",
            grouped(MOST_CELLS)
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

fn union(a: [i64; 4], b: [i64; 4]) -> [i64; 4] {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}
