//! What any program needs: cancellation and progress, text for people, and the one way to write a file.

mod file_format;
mod journal_files;
mod output;
mod stream;
mod text;
mod watch;

pub(crate) use file_format::{FileFormat, names_gzip};
pub(crate) use journal_files::{
    JOURNAL_APPLICATION_ID, JournalIsOpen, OpenJournal, is_journal, is_same_file, open_to_read,
};
pub(crate) use output::{Input, Output};
pub(crate) use stream::{ReaderLeft, is_stream};
pub(crate) use text::{byte_size, counted, decode, grouped, printable, quoted, sentence, short};
pub(crate) use watch::{Cancelled, UNWATCHED, Watch, interruptibly};

pub(crate) use watch::within;

pub(crate) use text::readable;
