//! Runs scripts that are written for Golly. One [`Host`] has all the commands, and Lua and Python bind to it.

mod algorithm;
mod cell_array;
mod cell_cache;
mod clipboard;
mod commands;
mod frontend;
mod host;
mod language;
mod layer;
mod lease;
mod lua;
mod python;
mod shell;
mod value;
mod viewport;
mod window_link;

pub(crate) use frontend::{Frontend, KnownTab, Prompt, TabKey, TabView, Wanted, Window};
pub(crate) use host::{Host, Stop};
pub(crate) use language::Language;
pub(crate) use lease::{Lease, Lender};
pub(crate) use viewport::Viewport;
pub(crate) use window_link::{finish, start_in_tabs};
