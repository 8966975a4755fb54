//! Ways to look at a world, and to set how it works, that change no cell.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::{Change, History, World, perform};
use crate::engine::{Count, FrameSlot, HotSpot, Shape, Skipping};
use crate::formats::{About, Heading, OutputFormat};
use crate::gpu::Gpu;
use crate::life::{Generation, Grid, Pattern, Point, Rect, Rule, Soup};
use crate::support::Watch;

impl World {
    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        self.engine.gpu()
    }

    pub fn slot(&self) -> &Arc<FrameSlot> {
        self.engine.slot()
    }

    pub fn grid(&self) -> Grid {
        self.engine.grid()
    }

    pub fn rule(&self) -> Rule {
        self.engine.rule()
    }

    pub fn generation(&self) -> Generation {
        self.engine.generation()
    }

    /// The soup that the run began with, unless it began with a file.
    pub fn soup(&self) -> Option<Soup> {
        if let Change::Soup { soup, .. } = self.history.origin() { Some(*soup) } else { None }
    }

    pub fn about(&self) -> Arc<About> {
        if let Change::Load(start) = self.history.origin() { start.about.clone() } else { Arc::default() }
    }

    /// Waits until the GPU has done all that was asked.
    pub fn finish(&mut self) -> Result<()> {
        self.engine.finish()
    }

    pub fn share_with_frames(&mut self) {
        self.engine.share_with_frames();
    }

    pub fn warm_up(&mut self, generations: u64) -> Result<()> {
        self.engine.warm_up(generations)
    }

    /// The most steps up to `limit` that make one short, efficient piece of work.
    pub fn stride(&mut self, limit: u64) -> Result<u64> {
        self.engine.stride(limit)
    }

    pub fn shape(&mut self) -> Result<Shape> {
        self.engine.shape()
    }

    pub fn set_skipping(&mut self, skipping: Skipping) {
        self.engine.set_skipping(skipping);
    }

    pub fn awake_share(&self) -> Option<f64> {
        self.engine.awake_share()
    }

    /// How many keyframes there are, and their bytes.
    pub fn keyframe_usage(&self) -> (usize, u64) {
        self.keyframes.usage()
    }

    pub fn set_keyframe_budget(&mut self, bytes: u64) {
        self.keyframes.set_budget(bytes, &self.history);
    }

    /// Whether to keep the other texture fit for showing activity.
    pub fn keep_previous(&mut self, keeps_previous: bool) -> Result<()> {
        self.keeps_previous = keeps_previous;
        self.show()
    }

    /// Makes the other texture fit for showing activity, this once.
    pub fn look_ahead(&mut self, watch: Watch) -> Result<()> {
        self.engine.look_ahead(watch)
    }

    pub fn count(&mut self, watch: Watch) -> Result<Count> {
        self.engine.count(watch)
    }

    pub fn count_of(&mut self, rect: Rect, watch: Watch) -> Result<Count> {
        self.engine.count_of(rect, watch)
    }

    pub fn hot_spots(&mut self, watch: Watch) -> Result<Vec<HotSpot>> {
        self.engine.hot_spots(watch)
    }

    /// The cells of a rectangle, counted from its corner.
    pub fn pattern(&mut self, rect: Rect, watch: Watch) -> Result<Pattern> {
        self.engine.pattern(rect, watch)
    }

    /// The same, but refused if there are too many to hold.
    pub fn selection(&mut self, rect: Rect, watch: Watch) -> Result<Pattern> {
        perform::selection(&mut self.engine, rect, watch)
    }

    /// Saves the whole world, or the cells of a selection with no grid. Returns what the format dropped.
    pub fn save(&mut self, path: &Path, selection: Option<Rect>, watch: Watch) -> Result<Option<&'static str>> {
        let format = OutputFormat::of(path)?;
        let bounds = self.count_of(selection.unwrap_or(self.grid().rect()), &|_| watch(0.0))?.bounds;
        let frame = bounds.unwrap_or(Rect::new(Point::default(), 0, 0));
        let about = if selection.is_none() { self.about() } else { Arc::default() };
        let grid = selection.is_none().then(|| self.grid());
        let heading = Heading { frame, grid, rule: self.rule(), generation: self.generation(), about: &about };
        format.save(path, &heading, |sink| self.engine.read(frame, watch, sink))?;
        Ok(format.loss())
    }
}
