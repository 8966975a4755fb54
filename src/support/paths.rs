//! Keeps the files of one command from taking each other's place.

use std::path::PathBuf;

use super::file_format::FileFormat;
use super::journal_files::is_same_file;
use super::output::Output;
use super::stream::is_stream;

/// A file that a command reads, or keeps its journal in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Input {
    pub path: PathBuf,
    pub format: FileFormat,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Clash {
    #[error("cannot write {}: it is the input, and {new} would replace its {old}", path.display())]
    Input { path: PathBuf, old: FileFormat, new: FileFormat },
    #[error("the output would overwrite the journal; give it another name")]
    Journal,
    #[error("{0} and {1} would go to the same place; give one of them another name")]
    Output(FileFormat, FileFormat),
}

/// Refuses two outputs that go to one place, and an output that would replace an input. Only a pattern may be saved
/// over itself, in the same format.
pub(crate) fn check_apart<'a>(
    inputs: impl IntoIterator<Item = &'a Input>,
    outputs: impl IntoIterator<Item = &'a Output>,
) -> Result<(), Clash> {
    let outputs = Vec::from_iter(outputs);
    for &Input { ref path, format: old } in inputs {
        let replaces = |output: &&&Output| !is_stream(output.path()) && is_same_file(path, output.path());
        match outputs.iter().find(replaces) {
            Some(_) if old == FileFormat::Journal => return Err(Clash::Journal),
            Some(output) if output.format() != old || !old.is_pattern() => {
                return Err(Clash::Input { path: output.path().to_owned(), old, new: output.format() });
            }
            _ => {}
        }
    }
    // Outputs of one format are numbered pictures, whose names differ.
    let kinds = Vec::from_iter(outputs.chunk_by(|a, b| a.format() == b.format()).map(|alike| alike[0]));
    for (index, output) in kinds.iter().enumerate() {
        if let Some(other) = kinds[..index].iter().find(|other| output.shares_its_place_with(other)) {
            return Err(Clash::Output(other.format(), output.format()));
        }
    }
    Ok(())
}
