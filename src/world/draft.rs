//! The latest commands of a group, which the journal has yet to hear of.
//!
//! Until it has, a new run can take their place. So a script that tries a million soups leaves few of them behind.

use super::command::Command;
use super::history::Progress;
use crate::life::Generation;

pub(super) struct Draft {
    /// The history as the journal has it.
    pub committed: Progress,
    /// The commands, each with the generation that it led to.
    pub commands: Vec<(Command, Generation)>,
}

impl Draft {
    pub fn add(&mut self, command: Command, generation: Generation) {
        match (self.commands.last_mut(), command) {
            (Some((Command::Advance(total), reached)), Command::Advance(steps)) => {
                *total += steps;
                *reached = generation;
            }
            (_, command) => self.commands.push((command, generation)),
        }
    }
}
