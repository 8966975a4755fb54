//! What every engine does. `world/conformance` tests an engine against this.

use std::sync::Arc;

use anyhow::Result;

use super::frame::{Frame, FrameSlot};
use super::messages::{Contents, Count, Details, Edit, HotSpot, Keyframe, Position, Preference, Stepped};
use super::shape::Trial;
use super::sifted::SiftedTile;
use crate::life::{Pattern, PatternBuilder, Quadtree, Rect, Span, TreeBuilder};
use crate::support::Watch;

/// The ways to look at a world, none of which changes a cell.
pub(crate) trait Inspect {
    fn position(&self) -> Position;

    fn details(&self) -> Details;

    /// The present cells, for drawing.
    fn frame(&self) -> Frame;

    /// Counts a rectangle, or the whole world.
    fn count(&mut self, within: Option<Rect>, watch: Watch) -> Result<Count>;

    /// Gives `sink` the spans of a rectangle in reading order, counted from its corner.
    fn read(&mut self, within: Rect, watch: Watch, sink: &mut dyn FnMut(Span) -> Result<()>) -> Result<()>;

    /// Makes the frame show which cells do more than stand still or blink, until the cells next change.
    fn mark_activity(&mut self, watch: Watch) -> Result<()>;

    /// Where the cells do more than stand still or blink, in reading order.
    fn hot_spots(&mut self, watch: Watch) -> Result<Vec<HotSpot>>;

    /// Sorts the clusters of a rectangle, taken as alone, or of a whole torus, for a census. The rule has
    /// two states and no B0.
    fn sift(
        &mut self,
        within: Option<Rect>,
        watch: Watch,
        sink: &mut dyn FnMut(SiftedTile) -> Result<()>,
    ) -> Result<()>;

    /// Compiles what an advance of this length starts with, so that a timing is of the stepping alone.
    fn warm_up(&mut self, generations: u64) -> Result<()>;

    /// Times every way that the engine has of stepping the present world, and keeps the fastest.
    fn tune(&mut self, watch: Watch) -> Result<Vec<Trial>>;

    /// Waits until all the work that was asked for is done. Other calls may return sooner.
    fn finish(&mut self) -> Result<()>;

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

    /// The cells of a rectangle, counted from its corner.
    fn pattern(&mut self, within: Rect, watch: Watch) -> Result<Pattern> {
        let mut pattern = PatternBuilder::default();
        self.read(within, watch, &mut |span| {
            pattern.push(span);
            Ok(())
        })?;
        Ok(pattern.finish())
    }
}

/// Holds a world and changes it. After an error or a cancellation the world is as it was, and steps
/// on as if the call had never been made.
pub(crate) trait Engine: Inspect + Send {
    /// Replaces the whole world.
    fn reset(&mut self, position: Position, contents: Contents, watch: Watch) -> Result<()>;

    fn edit(&mut self, edit: Edit) -> Result<()>;

    /// Takes as many steps as suit one slice of time: at least one, and at most `limit`.
    fn step(&mut self, limit: u64, watch: Watch) -> Result<Stepped>;

    /// Copies the world, into the memory of an unwanted keyframe if that suits.
    fn keep(&mut self, unwanted: Option<Keyframe>) -> Result<Keyframe>;

    fn restore(&mut self, keyframe: &Keyframe) -> Result<()>;

    fn prefer(&mut self, preference: Preference);

    /// Puts the present frame into `slot`, and from now on every new one. With none, it shows nothing.
    fn show_in(&mut self, slot: Option<Arc<FrameSlot>>);
}
