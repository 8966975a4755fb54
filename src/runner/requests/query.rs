//! The requests that change nothing, and are answered by events.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::context::RequestContext;
use super::info::{Effect, RequestInfo};
use crate::analysis::{identify_at, identify_within, start_following, take_census, verify};
use crate::export::Export;
use crate::formats::read_clipboard;
use crate::life::{Point, Rect};
use crate::runner::edits::{copy_cells, float};
use crate::runner::event::Event;
use crate::runner::probe::state_at;
use crate::support::{UNWATCHED, Watch, interruptibly, within};
use crate::view::Scene;
use crate::world::{World, selection};

/// A preview moves only if the world is so small that it is quick to leave its generation and to come back.
const LARGEST_MOVING_PREVIEW: u64 = 1 << 24;
/// How long a period is looked for, and a moving preview made. What a test sees must not depend on the machine's load.
const PREVIEW_TIME: Duration = if cfg!(test) { Duration::MAX } else { Duration::from_millis(1500) };

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Query {
    Preview(Box<Export>, Box<Scene>),
    /// Looks briefly for the period of the cells in a rectangle.
    Measure(Rect),
    Copy(Rect),
    /// Reads the text of a pattern, to be placed by hand.
    Float(String),
    /// Reads a cell's state, to draw with.
    Pick(Point),
    /// Reads the cells of a rectangle, to be moved by hand.
    Lift(Rect),
    ShrinkSelection(Rect),
    /// Finds the next active spot that is not near this cell.
    NextHotSpot(Point),
    Identify(Target),
    /// Counts the objects of a rectangle, or of the whole world.
    Census(Option<Rect>),
    /// Tracks whatever is in a rectangle now.
    Follow(Option<Rect>),
    Verify,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Near { cell: Point, reach: u32 },
    Within(Rect),
}

impl Query {
    pub(super) fn info(&self) -> RequestInfo {
        match self {
            Self::Copy(_) => RequestInfo::new("copying", Effect::Looks),
            Self::Pick(_) | Self::Lift(_) | Self::ShrinkSelection(_) => {
                RequestInfo::new("reading the cells", Effect::Looks)
            }
            Self::Identify(_) => RequestInfo::new("identifying", Effect::Looks),
            Self::Census(_) => RequestInfo::new("counting the objects", Effect::Looks),
            Self::Follow(Some(_)) => RequestInfo::new("following", Effect::Looks),
            Self::Follow(None) => RequestInfo::new("following", Effect::Other),
            Self::Preview(..) | Self::Measure(_) => RequestInfo::new("making a preview", Effect::Other),
            Self::Float(_) => RequestInfo::new("pasting", Effect::Other),
            Self::NextHotSpot(_) => RequestInfo::new("looking for activity", Effect::Other),
            Self::Verify => RequestInfo::new("checking the cells", Effect::Other),
        }
    }

    pub(super) fn carry_out(self, context: &mut RequestContext, watch: Watch) -> Result<()> {
        let world = &mut context.session.world;
        let events = &mut context.events;
        match self {
            Self::Preview(export, scene) => {
                let details = world.details();
                let is_small = (details.extent.is_open() && world.cells().gpu().is_none())
                    || details.extent.size.cells() <= LARGEST_MOVING_PREVIEW;
                let moving = |watch: Watch| {
                    world.excursion(UNWATCHED, |excursion| export.preview(&context.gpu, excursion, *scene, watch))
                };
                let moving = if is_small { within(PREVIEW_TIME, watch, moving)? } else { None };
                let still =
                    || export.still_preview(&context.gpu, world.cells(), *scene, watch).map(|image| vec![image]);
                events.push(Event::Preview(moving.map_or_else(still, Ok)?));
            }
            Self::Measure(rect) => {
                let found = within(PREVIEW_TIME, watch, |watch| identify_within(world.cells(), rect, watch));
                events.push(Event::Measured(found.ok().flatten().flatten().map(Box::new)));
            }
            Self::Copy(rect) => events.push(copy_cells(world, rect, watch)?),
            Self::Float(text) => {
                let rule = world.info().rule;
                let reading = context.files.reading_for(world);
                float(interruptibly(watch, move || read_clipboard(&text, &reading))??, rule, events)?
            }
            Self::Pick(cell) => events.push(Event::Picked(state_at(world, cell)?)),
            Self::Lift(rect) => events.push(Event::Lifted(rect, selection(world.cells(), rect, watch)?)),
            Self::ShrinkSelection(rect) => {
                let bounds = world.cells().count(Some(rect), watch)?.bounds;
                events.push(Event::Selected(bounds.context("the selection has no cells")?));
            }
            Self::NextHotSpot(here) => events.extend(match context.tour.next(world.cells(), here, watch)? {
                Some((cell, true)) => {
                    vec![Event::HotSpot(cell), identify(world, Target::Near { cell, reach: 4 }, watch)?]
                }
                Some((cell, false)) => vec![Event::HotSpot(cell), Event::Identified(None)],
                None => vec![Event::Note("Nothing is active: all is still, or has a short period.".to_owned())],
            }),
            Self::Identify(target) => events.push(identify(world, target, watch)?),
            Self::Census(within) => events.push(Event::Counted(Arc::new(take_census(world.cells(), within, watch)?))),
            Self::Follow(rect) => {
                context.monitor.followed = rect.map(|rect| start_following(world.cells(), rect, watch)).transpose()?
            }
            Self::Verify => events.push(Event::Verified(verify(world, watch)?)),
        }
        Ok(())
    }
}

fn identify(world: &mut World, target: Target, watch: Watch) -> Result<Event> {
    let sighting = match target {
        Target::Near { cell, reach } => identify_at(world.cells(), cell, reach, watch)?,
        Target::Within(rect) => identify_within(world.cells(), rect, watch)?,
    };
    Ok(Event::Identified(sighting.map(Box::new)))
}
