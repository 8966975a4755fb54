//! A request of any group.

use anyhow::Result;

use super::context::RequestContext;
use super::edit::EditRequest;
use super::file::FileRequest;
use super::info::RequestInfo;
use super::loan::Loan;
use super::query::Query;
use super::time::TimeRequest;
use crate::support::Watch;
use crate::world::{Change, Command};

/// Work that is done in turn. `Inbox` has the rule for those that wait.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    Edit(EditRequest),
    File(FileRequest),
    Lend(Loan),
    Query(Query),
    Time(TimeRequest),
}

impl Request {
    pub(in crate::runner) fn info(&self) -> RequestInfo {
        match self {
            Self::Edit(edit) => edit.info(),
            Self::File(file) => file.info(),
            Self::Lend(loan) => loan.info(),
            Self::Query(query) => query.info(),
            Self::Time(time) => time.info(),
        }
    }

    pub(in crate::runner) fn carry_out(self, context: &mut RequestContext, watch: Watch) -> Result<()> {
        match self {
            Self::Edit(edit) => edit.carry_out(context, watch),
            Self::File(file) => file.carry_out(context, watch),
            Self::Lend(loan) => loan.carry_out(context, watch),
            Self::Query(query) => query.carry_out(context, watch),
            Self::Time(time) => time.carry_out(context, watch),
        }
    }

    pub(in crate::runner) fn is_seek(&self) -> bool {
        matches!(self, Self::Time(TimeRequest::Go(Command::Seek(_))))
    }

    pub(in crate::runner) fn is_line(&self) -> bool {
        matches!(self, Self::Edit(EditRequest::Draw(_)))
    }

    /// While a control is dragged or typed in, only the latest of its requests matters.
    pub(in crate::runner) fn is_outdated_by(&self, next: &Self) -> bool {
        use EditRequest::{Describe, Reseed};
        match (self, next) {
            (Self::Edit(Reseed { drag, .. }), Self::Edit(Reseed { drag: next, .. })) => drag == next,
            (Self::Edit(Describe(_)), Self::Edit(Describe(_))) => true,
            (Self::Query(Query::Preview(..)), Self::Query(Query::Preview(..))) => true,
            _ => self.is_seek() && next.is_seek(),
        }
    }

    /// Merges the next request into this one if that has the same result. Otherwise it gives the next one back.
    pub fn absorb(&mut self, next: Self) -> Option<Self> {
        match (self, next) {
            (Self::Edit(EditRequest::Draw(line)), Self::Edit(EditRequest::Draw(more))) if line.drag == more.drag => {
                line.strokes.extend(more.strokes)
            }
            (earlier, next) if earlier.is_outdated_by(&next) => *earlier = next,
            (_, next) => return Some(next),
        }
        None
    }
}

/// A change leaves the world running; any other command pauses it.
impl From<Command> for Request {
    fn from(command: Command) -> Self {
        match command {
            Command::Change(change) => change.into(),
            command => Self::Time(TimeRequest::Go(command)),
        }
    }
}

impl From<Change> for Request {
    fn from(change: Change) -> Self {
        Self::Edit(EditRequest::Apply(change))
    }
}
