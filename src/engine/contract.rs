//! What every engine does. `world/conformance` tests an engine against this.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::census_tile::CensusTile;
use super::frame::{Frame, FrameSlot};
use super::messages::{
    Contents, Count, Details, Edit, EngineChoice, EngineKind, HotSpot, Keyframe, Stepped, WorldInfo,
};
use super::shape::ShapeTiming;
use crate::life::{Grid, Pattern, PatternBuilder, Quadtree, Rect, Rule, Span, TreeBuilder};
use crate::support::Watch;

/// The ways to look at a world, none of which changes a cell.
pub(crate) trait Inspect {
    fn info(&self) -> WorldInfo;

    fn details(&self) -> Details;

    /// The present cells, for drawing.
    fn frame(&self) -> Frame;

    /// Makes the frame show which cells do more than stand still or blink, until the cells next change.
    fn mark_activity(&mut self, wait: ActivityWait, watch: Watch) -> Result<()>;

    /// Counts a rectangle, or the whole world.
    fn count(&mut self, within: Option<Rect>, watch: Watch) -> Result<Count>;

    /// Gives `sink` the spans of a rectangle in reading order, counted from its corner.
    fn read(&mut self, within: Rect, watch: Watch, sink: &mut dyn FnMut(Span) -> Result<()>) -> Result<()>;

    /// What else the engine can do, if its cells are on a GPU.
    fn gpu(&mut self) -> Option<&mut dyn GpuWork> {
        None
    }

    /// The cells of a rectangle, or of the whole world, where they lie.
    fn tree(&mut self, within: Option<Rect>, watch: Watch) -> Result<Quadtree> {
        let mut tree = TreeBuilder::default();
        if let Some(bounds) = self.count(within, &|_| watch(0.0))?.bounds {
            self.read(bounds, watch, &mut |span| {
                tree.add(bounds.corner().offset(span.x, span.y), span.length.into(), span.state)
            })?;
        }
        Ok(tree.finish())
    }
}

impl dyn Inspect + '_ {
    /// The cells of a rectangle, counted from its corner.
    pub fn pattern(&mut self, within: Rect, watch: Watch) -> Result<Pattern> {
        let mut pattern = PatternBuilder::default();
        self.read(within, watch, &mut |span| {
            pattern.push(span);
            Ok(())
        })?;
        Ok(pattern.finish())
    }

    /// Waits until all the work that was asked for is done. On a GPU, other calls may return sooner.
    pub fn finish(&mut self) -> Result<()> {
        self.gpu().map_or(Ok(()), GpuWork::finish)
    }
}

/// Holds a world and changes it. After an error or a cancellation the world is as it was, and steps
/// on as if the call had never been made.
pub(crate) trait Engine: Inspect + Send {
    /// Replaces the whole world.
    fn reset(&mut self, info: WorldInfo, contents: Contents, watch: Watch) -> Result<()>;

    fn edit(&mut self, edit: Edit) -> Result<()>;

    /// Takes as many steps as suit one slice of time: at least one, and at most `limit`.
    fn step(&mut self, limit: u64, watch: Watch) -> Result<Stepped>;

    /// Copies the world, into the memory of an unwanted keyframe if that suits.
    fn keep(&mut self, unwanted: Option<Keyframe>) -> Result<Keyframe>;

    fn restore(&mut self, keyframe: &Keyframe) -> Result<()>;

    fn configure(&mut self, preferences: &Preferences);
}

/// Work that is done where the cells are, because they are too many to bring to the host; and the care of kernels.
pub(crate) trait GpuWork {
    /// Where the cells do more than stand still or blink, in reading order.
    fn hot_spots(&mut self, watch: Watch) -> Result<Vec<HotSpot>>;

    /// Sorts the clusters of a rectangle, taken as alone, or of a whole torus, for a census. The rule has
    /// two states and no B0.
    fn sort_clusters(
        &mut self,
        within: Option<Rect>,
        watch: Watch,
        sink: &mut dyn FnMut(CensusTile) -> Result<()>,
    ) -> Result<()>;

    /// Compiles what an advance of this length starts with, so that a timing is of the stepping alone.
    fn warm_up(&mut self, generations: u64, watch: Watch) -> Result<()>;

    /// Times every way that the engine has of stepping the present world, and keeps the fastest.
    fn tune(&mut self, watch: Watch, report: &mut dyn FnMut(ShapeTiming)) -> Result<()>;

    /// Waits until all the work that was submitted is done.
    fn finish(&mut self) -> Result<()>;
}

/// What is known of a kind of engine before one is made.
#[derive(Clone, Copy)]
pub(crate) struct Abilities {
    pub kind: EngineKind,
    /// Refuses a world that it cannot run.
    pub check: fn(Grid, Rule) -> Result<()>,
    /// About how long it takes to make one and to step for the first time.
    pub start_up: Duration,
    /// About how long it takes in so many cells within some bounds, unless it cannot hold them.
    pub loading_time: fn(u128, Rect) -> Option<Duration>,
}

/// How long the search for active cells may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ActivityWait {
    /// The frame goes without its activity if finding that would hold up a viewer.
    IfQuick,
    Unlimited,
}

/// How a world stands among the others of a window, which all have one budget of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sharing {
    #[default]
    Alone,
    SideBySide,
    Hidden,
}

/// How an engine should work. None of it changes a cell.
#[derive(Clone, Default)]
pub(crate) struct Preferences {
    /// Where the engine puts its present frame, and every new one.
    pub slot: Option<Arc<FrameSlot>>,
    /// Replaces the choice that the engines were made with.
    pub engine: Option<EngineChoice>,
    /// Work in slices that are short enough for frames to be drawn between them.
    pub shares_with_frames: bool,
    /// Make no frame that takes long, until this is turned off again.
    pub holds_frames_back: bool,
    pub sharing: Sharing,
    /// Every frame will be asked to mark its activity.
    pub shows_activity: bool,
    /// Step every cell, even where all has settled.
    pub never_skips: bool,
    /// Try no other shape of kernel, as during a benchmark.
    pub keeps_shape: bool,
}

impl Preferences {
    pub(super) fn has_the_slot_of(&self, other: &Self) -> bool {
        self.slot.as_ref().map(Arc::as_ptr) == other.slot.as_ref().map(Arc::as_ptr)
    }
}
