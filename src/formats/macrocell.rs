//! Reads Golly's macrocell format, a quadtree, without expanding it.

use anyhow::{Context, Result, bail, ensure};

use super::Document;
use super::limits::check_macrocell_nodes;
use super::rule_finder::RuleFinder;
use super::rule_line::RuleLine;
use super::text::{self, after, each_line, excerpt, number, words};
use crate::life::{self, LEAF_LEVEL, LeafRows, Point, Quadtree, Rect, Square};
use crate::support::FileFormat;

/// Coordinates within a larger square overflow.
const HIGHEST_LEVEL: u32 = 62;
/// Says that the file was saved from an open plane. Golly passes over it.
pub(super) const PLANE_MARK: &[u8] = b"#Edges open";

/// A square of side 2^level. There can be millions, so it is kept small.
struct Node {
    level: u8,
    content: Content,
}

enum Content {
    /// Eight rows, with the leftmost cell in the lowest bit.
    Rows([u8; 8]),
    States([u8; 4]),
    /// Node numbers in reading order; 0 is empty.
    Quarters([u32; 4]),
}

pub(super) fn read(bytes: &[u8], rules: &RuleFinder) -> Result<Document> {
    let mut document = Document { format: FileFormat::Macrocell, ..Document::default() };
    let mut rule = RuleLine::unnamed(rules);
    let mut tree = Tree::default();
    each_line(bytes, |line| {
        match line.trim_ascii() {
            [] | [b'[', ..] => {}
            line if after(line, "#FRAME").is_some() => {
                document.format = FileFormat::Timeline;
                document.remarks.note("The file holds a Golly timeline. Only its last frame was opened.");
            }
            [b'#', b'R' | b'r', b' ', name @ ..] => rule = RuleLine::parse(name, rules)?,
            [b'#', b'G' | b'g', b' ', generation @ ..] => document.generation = text::generation(generation)?,
            PLANE_MARK => document.is_plane = true,
            [b'#', b'N', b' ', name @ ..] => document.remarks.set_name(name),
            [b'#', b'C' | b'D', comment @ ..] | [b'#', comment @ ..] => document.remarks.add_comment(comment),
            line @ [b'.' | b'*' | b'$', ..] => tree.add_leaf(3, Content::Rows(rows(line)?))?,
            line => tree.add_numbers(line, &rule)?,
        }
        Ok(())
    })?;
    let pattern = tree.finish()?.into();
    let position = Some(Point::default());
    Ok(Document { pattern, position, rule: rule.rule, grid: rule.grid, ..document })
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

    fn push(&mut self, level: u32, content: Content) -> Result<()> {
        check_macrocell_nodes(self.nodes.len() as u64 + 1)?;
        self.nodes.push(Node { level: level as u8, content });
        Ok(())
    }

    fn add_leaf(&mut self, level: u32, content: Content) -> Result<()> {
        self.check_leaves(level)?;
        self.push(level, content)
    }

    /// A file has leaves of 8 by 8 or of 2 by 2, and then no other node of that size or less.
    fn check_leaves(&mut self, level: u32) -> Result<()> {
        ensure!(*self.leaf_level.get_or_insert(level) == level, "two-state and many-state nodes are mixed");
        Ok(())
    }

    fn add_numbers(&mut self, line: &[u8], rule: &RuleLine) -> Result<()> {
        let numbers = words(line).take(6).map(number).collect::<Result<Vec<u32>>>()?;
        let [level, a, b, c, d] = numbers[..] else { bail!("a node is a level and four numbers") };
        ensure!(level <= HIGHEST_LEVEL, Rect::beyond_the_plane());
        ensure!(level > 0, "a node cannot have level 0");
        if level == 1 {
            return self.add_leaf(1, Content::States([rule.state(a)?, rule.state(b)?, rule.state(c)?, rule.state(d)?]));
        } else if level <= 3 {
            self.check_leaves(1)?;
        }

        for number in [a, b, c, d].into_iter().filter(|&number| number != 0) {
            let quarter = self.node(number).with_context(|| format!("node {number} is used before it is defined"))?;
            ensure!(
                u32::from(quarter.level) + 1 == level,
                "node {number} is the wrong size for a node of level {level}"
            );
        }
        self.push(level, Content::Quarters([a, b, c, d]))
    }

    fn finish(&self) -> Result<Quadtree> {
        let Some(root) = self.nodes.last() else { return Ok(Quadtree::default()) };
        if root.level > LEAF_LEVEL {
            return Quadtree::new(self.square(self.nodes.len() as u32, &mut vec![None; self.nodes.len() + 1]));
        }
        // Too small to be the root of a tree.
        let mut planes = [LeafRows::default(); 8];
        self.draw(root, [0, 0], &mut planes);
        let last_quarter = Quadtree::new(life::Node::join([None, None, None, life::Node::leaf(&planes)]))?;
        last_quarter.shifted(Point::new(-1 << (root.level - 1), -1 << (root.level - 1)))
    }

    /// The square for a node that is at least as large as a tree's leaf. `made` remembers those that were built before.
    fn square(&self, number: u32, made: &mut [Option<Square>]) -> Square {
        let node = self.node(number)?;
        if made[number as usize].is_none() {
            made[number as usize] = Some(match node.content {
                Content::Quarters(quarters) if node.level > LEAF_LEVEL => {
                    life::Node::join(quarters.map(|quarter| self.square(quarter, made)))
                }
                _ => {
                    let mut planes = [LeafRows::default(); 8];
                    self.draw(node, [0, 0], &mut planes);
                    life::Node::leaf(&planes)
                }
            });
        }
        made[number as usize].clone().flatten()
    }

    fn draw(&self, node: &Node, [x, y]: [usize; 2], planes: &mut [LeafRows; 8]) {
        let corner = |at: usize| [x + ((at % 2) << (node.level - 1)), y + ((at / 2) << (node.level - 1))];
        match node.content {
            Content::Rows(rows) => {
                for row in 0..8 {
                    planes[0][y + row] |= u16::from(rows[row]) << x;
                }
            }
            Content::States(states) => {
                for (at, bit) in (0..4).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
                    planes[bit][corner(at)[1]] |= u16::from((states[at] >> bit) & 1) << corner(at)[0];
                }
            }
            Content::Quarters(quarters) => {
                for (at, quarter) in (0..4).filter_map(|at| Some((at, self.node(quarters[at])?))) {
                    self.draw(quarter, corner(at), planes);
                }
            }
        }
    }
}
