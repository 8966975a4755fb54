//! What any program needs: cancellation and progress, text for people, and the one way to write a file.

mod output;
mod text;
mod watch;

pub(crate) use output::{check_folder, write_atomically};
pub(crate) use text::{byte_size, grouped, quoted};
pub(crate) use watch::{Cancelled, UNWATCHED, Watch};
