//! What any program needs: cancellation and progress, text for people, and the one way to write a file.

#[cfg(feature = "world")]
mod allowance;
#[cfg(feature = "world")]
mod child;
mod cores;
mod file_format;
#[cfg(feature = "world")]
mod host_memory;
mod journal_files;
mod output;
mod paths;
mod stream;
mod text;
mod watch;

#[cfg(feature = "world")]
pub(crate) use allowance::TimeAllowance;
#[cfg(feature = "world")]
pub(crate) use child::KillOnDrop;
pub(crate) use cores::{set_a_core_aside, working_cores};
pub(crate) use file_format::{FileFormat, names_gzip};
#[cfg(feature = "world")]
pub(crate) use host_memory::host_memory;
pub(crate) use journal_files::{JOURNAL_APPLICATION_ID, JournalIsOpen, OpenJournal, is_journal, open_to_read};
pub(crate) use output::{Output, Records};
pub(crate) use paths::{Clash, Input, check_apart};
pub(crate) use stream::{ReaderLeft, is_stream};
pub(crate) use text::{
    byte_size, counted, decode, figure, grouped, printable, quoted, readable, sentence, short, shown_name, whole_number,
};
pub(crate) use watch::{Background, Cancelled, UNWATCHED, Watch, interruptibly, within};
