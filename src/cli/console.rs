//! What the command line prints. Results go to standard output, and all else to standard error.

use std::io;
use std::io::Write;

use anyhow::{Context, Result};

use crate::support::{Clash, Input, Output, check_apart, printable};

/// An error in how the program was called, which exits with 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Usage(String);

pub(super) fn usage(error: impl std::fmt::Display) -> anyhow::Error {
    Usage(format!("{error:#}")).into()
}

/// Looks at all the files of a command at once. Two outputs in one place are wrong usage.
pub(super) fn check_paths<'a>(
    inputs: impl IntoIterator<Item = &'a Input>,
    outputs: impl IntoIterator<Item = &'a Output>,
) -> Result<()> {
    check_apart(inputs, outputs).map_err(|clash| match clash {
        Clash::Input { .. } => clash.into(),
        Clash::Journal | Clash::Output(..) => usage(clash),
    })
}

/// Prints lines of results. Anything in them that came from a user must be printable already.
pub(super) fn print(text: &str) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Prints the results that go with an output, on standard error if that has taken standard output.
pub(super) fn print_beside(output: Option<&Output>, text: &str) -> Result<()> {
    if output.is_some_and(Output::is_standard_output) {
        text.lines().for_each(note);
        return Ok(());
    }
    print(text)
}

/// Prints one line, whatever a name in it holds.
pub(super) fn note(text: &str) {
    writeln!(io::stderr(), "{}", printable(text)).ok();
}

pub(super) fn print_notes(notes: &[String]) {
    for text in notes {
        note(&format!("note: {text}"));
    }
}
