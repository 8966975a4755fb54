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

    /// The error is a [`Stop`], or else starts with the command's name.
    pub fn call(self, host: &mut Host, arguments: &Arguments) -> Reply {
        match (self.work)(host, arguments) {
            Err(error) if error.is::<Cancelled>() => Err(Stop::ByTheUser.into()),
            Err(error) if error.is::<Stop>() => Err(error),
            outcome => outcome.context(self.name),
        }
    }
}
