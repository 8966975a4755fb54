//! The one way from a pattern to a world, for the window, the command line and the library.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::document::Document;
use super::input::{ReadOptions, apgcode_named_by, file_holding, open_with, read_with};
use super::remarks::About;
use crate::life::{Cells, Edges, Ending, Generation, Grid, GridSize, MAX_SIDE, Point, Rect, Rule};
use crate::support::{Input, is_stream};

/// Room round a pattern whose grid is given no size.
const DEFAULT_MARGIN: i64 = 2048;

pub(crate) enum Source {
    /// A file, a pattern within a zip, `-` for standard input, or an apgcode.
    Path(PathBuf),
    Clipboard(String),
    /// A pattern that was read earlier, from a file that still has it.
    Document(Box<Document>),
}

/// The user's options. The size, the edges and the substitute rule each replace that one thing in a file.
#[derive(Clone, Default)]
pub(crate) struct OpenOptions {
    pub size: Option<GridSize>,
    pub edges: Option<Edges>,
    /// Whether a size leaves a file that names no grid on the plane, where otherwise it asks for a torus.
    pub prefers_plane: bool,
    pub reading: ReadOptions,
}

/// A pattern in its place on a grid: all that a world needs to start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Start {
    /// Whether a file or the library has the pattern too. This field comes first, so that the start of a journal's row
    /// shows it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_another_copy: bool,
    pub grid: Grid,
    pub rule: Rule,
    pub generation: Generation,
    pub at: Point,
    pub pattern: Cells,
    pub about: Arc<About>,
}

impl Start {
    pub fn bounds(&self) -> Option<Rect> {
        self.pattern.bounds().map(|bounds| bounds.shifted(self.at))
    }

    /// Refuses a start that contradicts itself, as a damaged journal's may.
    pub fn check(&self) -> Result<()> {
        self.grid.check_rule(self.rule)?;
        self.rule.check_state(self.pattern.highest_state())?;
        let is_inside = self.bounds().is_none_or(|bounds| self.grid.room().contains(bounds));
        ensure!(is_inside, "the pattern lies outside the {}", self.grid);
        Ok(())
    }
}

pub(crate) struct OpenedWorld {
    pub start: Start,
    /// What the user should be told about how it was read.
    pub notes: Vec<String>,
    /// The file that it came from.
    pub input: Option<Input>,
}

/// Reads a pattern and places it. One that names no grid goes on the open plane, unless its rule cannot run there.
pub(crate) fn open_world(source: Source, options: &OpenOptions) -> Result<OpenedWorld> {
    let (mut document, file, has_another_copy) = match source {
        Source::Path(path) if apgcode_named_by(&path).is_some() => (open_with(&path, &options.reading)?, None, false),
        Source::Path(path) => {
            (open_with(&path, &options.reading)?, Some(file_holding(&path).to_owned()), !is_stream(&path))
        }
        Source::Clipboard(text) => (read_clipboard(&text, &options.reading)?, None, false),
        Source::Document(document) => (*document, None, true),
    };
    let rule = options.reading.rules.substitute().unwrap_or(document.rule);
    document.convert_for(rule)?;
    let grid = grid_for(&document, rule, options)?;
    document.check_on(grid, rule)?;
    let at = place_on(&mut document, grid)?;
    let at = in_phase(&document, at, grid, rule)?;
    let Document { format, pattern, generation, remarks, .. } = document;
    Ok(OpenedWorld {
        start: Start { has_another_copy, grid, rule, generation, at, pattern, about: Arc::new(remarks.about) },
        notes: remarks.notes,
        input: file.map(|path| Input { path, format }),
    })
}

#[cfg(test)]
impl Document {
    pub(crate) fn start(self, options: &OpenOptions) -> Result<Start> {
        open_world(Source::Document(Box::new(self)), options).map(|opened| opened.start)
    }
}

/// A pattern's text, opened with no options.
#[cfg(test)]
pub(crate) fn start_of(text: impl AsRef<[u8]>) -> Start {
    super::read(text.as_ref()).and_then(|document| document.start(&OpenOptions::default())).unwrap()
}

pub(crate) fn read_clipboard(text: &str, options: &ReadOptions) -> Result<Document> {
    read_with(text.as_bytes(), options).context("cannot read the clipboard as a pattern")
}

fn grid_for(document: &Document, rule: Rule, options: &OpenOptions) -> Result<Grid> {
    let is_plane = document.is_plane || options.prefers_plane || options.size.is_none();
    let unnamed = if is_plane && !rule.fills_empty_space() { Edges::Open } else { Edges::Wrap };
    let edges = options.edges.or(document.grid.map(|grid| grid.edges)).unwrap_or(unnamed);
    if let Some(size) = options.size {
        return Ok(Grid { size, edges });
    }
    let extent = document.pattern.bounds().map_or([0; 2], |bounds| [bounds.width, bounds.height]);
    let usual = i64::from(GridSize::DEFAULT.width());
    let [width, height] = [0, 1].map(|axis| match document.grid {
        // The suffix of a tube gives only one side.
        Some(named) if named.edges.endings()[axis] != Ending::Endless => named.size.sides()[axis].into(),
        _ if edges.endings()[axis] == Ending::Endless => usual as u64,
        _ => (extent[axis].saturating_add(DEFAULT_MARGIN).clamp(usual, MAX_SIDE.into()) as u64)
            .next_multiple_of(rule.space_period().into()),
    });
    let is_square = edges == Edges::Sphere && document.grid.is_none();
    let size =
        if is_square { GridSize::new(width.max(height), width.max(height)) } else { GridSize::new(width, height) };
    Ok(Grid { size: size?, edges })
}

/// The place next to `at`, or that itself, where a pattern's blocks or triangles lie as its file means them to.
fn in_phase(document: &Document, at: Point, grid: Grid, rule: Rule) -> Result<Point> {
    let mut near = [0, -1, 1].into_iter().flat_map(|down| [0, -1, 1].map(|across| at.offset(across, down)));
    let suits = |place: &Point| {
        rule.realignment(grid.phase_at(*place, document.generation), document.phase(rule)) == [0; 2]
            && (*place == at
                || document.pattern.bounds().is_none_or(|bounds| grid.room().contains(bounds.shifted(*place))))
    };
    near.find(suits)
        .with_context(|| format!("under the rule {rule} the pattern needs one more column or row than the {grid} has"))
}

/// Where the pattern's origin goes.
fn place_on(document: &mut Document, grid: Grid) -> Result<Point> {
    let Some(bounds) = document.pattern.bounds() else { return Ok(document.position.unwrap_or_default()) };
    if let Some(at) = document.position {
        if grid.room().contains(bounds.shifted(at)) {
            return Ok(at);
        }
        ensure!(!grid.is_open(), Rect::beyond_the_plane());
        document.remarks.note(&format!("The file puts the pattern outside the {grid}, so it was centred."));
    }
    Ok(Point::new(-bounds.middle().x, -bounds.middle().y))
}
