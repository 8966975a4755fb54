//! The requests that change the world, and leave it running.

use std::sync::Arc;

use anyhow::Result;

use super::context::RequestContext;
use super::info::{Effect, RequestInfo};
use crate::formats::About;
use crate::life::{Rect, Soup, Transform};
use crate::runner::edits::{Line, apply_change, copy_cells};
use crate::runner::event::Event;
use crate::runner::placing::{Placing, advance_selection, restart, turn_on_lattice};
use crate::support::{Watch, interruptibly};
use crate::world::{Change, Command};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EditRequest {
    Apply(Change),
    /// The soups of one drag of a control are undone together.
    Reseed {
        soup: Change,
        drag: u64,
    },
    Describe(Arc<About>),
    Draw(Line),
    Cut(Rect),
    Place(Placing),
    /// Takes the cells of a rectangle one generation on, by themselves.
    AdvanceSelection(Rect),
    TurnOnLattice(Rect, Transform),
    /// Starts a new run from the present cells, at generation 0.
    Restart,
    /// A notation, or the name of a rule file.
    UseRule(String),
}

impl EditRequest {
    pub(super) fn info(&self) -> RequestInfo {
        let work = |label: &str| RequestInfo::new(label, Effect::KeepsWork);
        match self {
            Self::Apply(Change::Soup { grid, .. }) => RequestInfo::new(format!("seeding the {grid}"), Effect::Other),
            Self::Reseed { .. } => RequestInfo::new("seeding", Effect::Other),
            Self::Describe(_) => RequestInfo::new("changing the name or the comments", Effect::KeepsFigures),
            Self::TurnOnLattice(..) => work("turning the selection"),
            Self::Apply(Change::Load(_)) => RequestInfo::new("opening a pattern", Effect::Other),
            Self::UseRule(_) => RequestInfo::new("changing the rule", Effect::Other),
            Self::Apply(Change::SetRule(_)) => work("changing the rule"),
            Self::Apply(Change::SetGrid(_)) => work("changing the grid"),
            Self::Apply(Change::Fill { soup: Soup::EMPTY, .. } | Change::ClearOutside(_)) => work("clearing"),
            Self::Apply(Change::Fill { .. }) => work("filling"),
            Self::Apply(Change::Move { rect, .. }) => {
                RequestInfo { moved_from: Some(*rect), ..work("moving the selection") }
            }
            Self::Apply(Change::Paste { .. }) => work("pasting"),
            Self::Place(placing) => RequestInfo { moved_from: placing.lifted_from, ..work("pasting") },
            Self::Apply(Change::Paint { .. }) | Self::Draw(_) => work("drawing"),
            Self::Cut(_) => work("cutting"),
            Self::AdvanceSelection(_) => work("advancing the selection"),
            Self::Restart => work("making this generation 0"),
        }
    }

    pub(super) fn carry_out(self, context: &mut RequestContext, watch: Watch) -> Result<()> {
        let world = &mut context.session.world;
        let events = &mut context.events;
        let change = match self {
            Self::Draw(line) => return context.brush.draw(world, &line),
            Self::AdvanceSelection(rect) => {
                return advance_selection(world, rect, watch).map(|rect| events.push(Event::Selected(rect)));
            }
            Self::TurnOnLattice(rect, transform) => {
                return turn_on_lattice(world, rect, transform, watch).map(|rect| events.push(Event::Selected(rect)));
            }
            Self::Reseed { soup, drag } => return context.seeder.seed(world, soup, drag, watch),
            Self::Describe(about) => return world.apply(Command::Describe(about), watch),
            Self::Apply(change) => change,
            Self::Cut(rect) => {
                events.push(copy_cells(world, rect, watch)?);
                Change::clear(rect)
            }
            Self::Place(placing) => placing.change(world.cells(), watch)?,
            Self::Restart => restart(world, watch)?,
            Self::UseRule(text) => {
                let rules = context.files.reading.rules.clone();
                Change::SetRule(interruptibly(watch, move || rules.find(&text))??)
            }
        };
        apply_change(world, change, events, watch)
    }
}
