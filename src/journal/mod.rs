//! The journal: a SQLite file of every command, from which a world can be rebuilt.
//! `docs/internals/journal.md` gives the format.

mod entry;
mod folder;
mod health;
mod session;
mod snapshots;
mod store;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use entry::{Bookmark, FileStamp, PatternFile, Version};
pub(crate) use folder::{Folder, KEPT_UNTOUCHED, PastJournal};
pub(crate) use health::Health;
pub(crate) use session::{Opening, Session};
pub(crate) use store::{Opened, Store};
