//! Golly's commands, by name. Each file has the table of one kind.

mod arrays;
mod editing;
mod files;
mod layers;
mod running;
mod user;
mod viewing;

use anyhow::Context;

use super::host::{Host, Stop};
use super::value::{Arguments, Reply};
use super::window_link;
use crate::support::Cancelled;

type Table = &'static [(&'static str, fn(&mut Host, &Arguments) -> Reply)];

#[derive(Clone, Copy)]
pub(super) struct ScriptCommand {
    pub name: &'static str,
    work: fn(&mut Host, &Arguments) -> Reply,
}

impl ScriptCommand {
    pub fn all() -> impl Iterator<Item = Self> {
        let tables =
            [arrays::TABLE, editing::TABLE, files::TABLE, layers::TABLE, running::TABLE, user::TABLE, viewing::TABLE];
        tables.into_iter().flatten().map(|&(name, work)| Self { name, work })
    }

    /// Whether the command can change what the window shows.
    fn is_visible(self) -> bool {
        !self.name.starts_with("get")
    }

    /// Runs the command. An error is either a [`Stop`], or starts with the command's name.
    pub fn call(self, host: &mut Host, arguments: &Arguments) -> Reply {
        let is_shown = host.window_link.as_ref().is_some_and(|link| link.updates_by_itself) && self.is_visible();
        let follow_up = if is_shown { window_link::update } else { window_link::keep_up };
        match (self.work)(host, arguments).and_then(|values| follow_up(host).map(|()| values)) {
            Err(error) if error.is::<Cancelled>() => {
                // The time for tidying up starts now, whichever part has noticed.
                (host.watch)(0.0).ok();
                Err(Stop::ByTheUser.into())
            }
            Err(error) if error.is::<Stop>() => Err(error),
            outcome => outcome.context(self.name),
        }
    }
}
