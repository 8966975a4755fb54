//! Patterns and their files, as the library offers them.

use std::path::Path;

use super::error::{Classify, Error};
use super::rule::Rule;
use crate::formats::{self, Document, Heading, ReadOptions};
use crate::life::{self, Cells, Point, TreeBuilder};
use crate::support::{FileFormat, Output, UNWATCHED};

/// A cell that is not dead. As in Golly, the origin is in the middle of a grid, and y grows downward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Its column.
    pub x: i64,
    /// Its row.
    pub y: i64,
    /// 1 under a rule of two states.
    pub state: u8,
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    /// Its first column.
    pub x: i64,
    /// Its first row.
    pub y: i64,
    /// How many columns it has.
    pub width: u64,
    /// How many rows it has.
    pub height: u64,
}

impl Rect {
    pub(super) fn of(life::Rect { x, y, width, height }: life::Rect) -> Self {
        Self { x, y, width: width.unsigned_abs(), height: height.unsigned_abs() }
    }

    pub(super) fn checked(self) -> Result<life::Rect, Error> {
        let [width, height] = [self.width, self.height].map(|side| side.try_into().unwrap_or(i64::MAX));
        let rect = Some(life::Rect::new(Point::new(self.x, self.y), width, height))
            .filter(|&rect| life::Rect::PLANE.contains(rect));
        rect.ok_or_else(|| Error::Invalid("a rectangle must have cells, and lie within 2^61 of the origin".to_owned()))
    }
}

/// Some cells and their rule, with no engine. A copy shares the cells.
///
/// ```
/// let glider = torus_life::Pattern::from_bytes(b"#N Glider\nx = 3, y = 3\nbo$2bo$3o!")?;
/// assert_eq!((glider.name(), glider.population()), (Some("Glider"), 5));
/// # Ok::<(), torus_life::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pattern(pub(super) Document);

impl Pattern {
    /// Reads a file in any format that the program reads. A rule file is also looked for beside it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        formats::open_with(path.as_ref(), &ReadOptions::default()).classify(Error::Pattern).map(Self)
    }

    /// Reads the contents of such a file, or an apgcode.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        formats::read_with(bytes, &ReadOptions::default()).classify(Error::Pattern).map(Self)
    }

    /// Takes cells in any order. Of two at one place, the later counts.
    pub fn from_cells(cells: impl IntoIterator<Item = Cell>, rule: Rule) -> Result<Self, Error> {
        let states: std::collections::HashMap<_, _> =
            cells.into_iter().map(|cell| ((cell.x, cell.y), cell.state)).collect();
        let mut tree = TreeBuilder::default();
        for ((x, y), state) in states.into_iter().filter(|&(_, state)| state != 0) {
            rule.0.check_state(state).and_then(|()| tree.add(Point::new(x, y), 1, state)).classify(Error::Invalid)?;
        }
        Ok(Self::placed(tree.finish().into(), rule))
    }

    pub(super) fn placed(pattern: Cells, rule: Rule) -> Self {
        Self(Document { pattern, position: Some(Point::default()), rule: rule.0, ..Document::default() })
    }

    /// Life, unless its file names another.
    pub fn rule(&self) -> Rule {
        Rule(self.0.rule)
    }

    /// The name that its file gives it.
    pub fn name(&self) -> Option<&str> {
        self.0.remarks.about.name.as_deref()
    }

    /// The lines of its file's comments.
    pub fn comments(&self) -> &[String] {
        &self.0.remarks.about.comments
    }

    /// How many cells are not dead.
    pub fn population(&self) -> u128 {
        self.0.pattern.population()
    }

    /// The smallest rectangle round its cells, unless it has none.
    pub fn bounds(&self) -> Option<Rect> {
        self.0.pattern.bounds().map(|bounds| Rect::of(bounds.shifted(self.origin())))
    }

    /// Its cells in reading order. A macrocell pattern can have too many to list.
    pub fn cells(&self) -> Result<Vec<Cell>, Error> {
        let (pattern, at) = self.0.pattern.spans_at(self.origin()).classify(Error::Invalid)?;
        let cells =
            pattern.spans().flat_map(|span| (span.x..span.end()).map(move |x| (at.offset(x, span.y), span.state)));
        Ok(cells.map(|(Point { x, y }, state)| Cell { x, y, state }).collect())
    }

    /// Saves it atomically, as the extension says: `.rle`, `.mc`, `.cells` or `.lif`, each also with `.gz`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let Document { pattern, rule, grid, is_plane, generation, remarks, .. } = &self.0;
        let grid = &grid.or(is_plane.then_some(life::Grid::DEFAULT_PLANE));
        let save = || {
            let output = Output::new(path.as_ref(), formats::pattern_format(path.as_ref())?)?;
            let bounds = pattern.bounds().unwrap_or(life::Rect::new(Point::default(), 0, 0));
            let phase = self.0.phase(*rule);
            // Blocks and triangles are counted from the file's corner, so that must stay an even cell.
            let corner = rule.relevant_part(phase.moved(bounds.x, bounds.y));
            let [left, top] = [corner.column, corner.row].map(u32::from);
            let first = bounds.shifted(self.origin()).corner().offset(-i64::from(left), -i64::from(top));
            let frame = life::Rect::new(first, bounds.width + i64::from(left), bounds.height + i64::from(top));
            let population = pattern.population();
            let about = &remarks.about;
            let heading = Heading { frame, population, grid: *grid, rule: *rule, generation: *generation, about };
            if output.format() == FileFormat::Macrocell {
                // A macrocell file has no corner, so its blocks and triangles are counted from the grid's.
                let found = grid.unwrap_or(life::Grid::PLANE).phase_at(self.origin(), *generation);
                let [x, y] = rule.realignment(found, phase);
                return formats::write_tree(
                    &output,
                    &heading,
                    &pattern.tree_at(self.origin().offset(x, y))?,
                    UNWATCHED,
                );
            }
            formats::write_pattern(&output, &heading, UNWATCHED, |sink| {
                let sink = &mut |span: life::Span| sink(life::Span { x: span.x + left, y: span.y + top, ..span });
                match pattern {
                    Cells::Spans(spans) => spans.trimmed().spans().try_for_each(sink),
                    Cells::Tree { tree } => tree.bounds().map_or(Ok(()), |bounds| tree.read(bounds, sink)),
                }
            })
        };
        save().classify(Error::Invalid)
    }

    pub(super) fn origin(&self) -> Point {
        self.0.position.unwrap_or_default()
    }
}
