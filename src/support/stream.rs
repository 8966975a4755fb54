//! Outputs that cannot be replaced, only written to: standard output, pipes and devices.

use std::fs::File;
use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;

use super::watch::{Watch, interruptibly};

/// More links than any system follows.
const MAX_LINKS: usize = 64;

/// Whoever read standard output has had enough, as `head` does. That is no failure.
#[derive(Debug, thiserror::Error)]
#[error("standard output was closed")]
pub(crate) struct ReaderLeft;

/// A path, and each one that its symbolic links lead to in turn.
pub(super) fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}

/// The number of the open file that a name such as `/dev/stdout` stands for.
fn descriptor(path: &Path) -> Option<u32> {
    let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
    let is_descriptor = |link: &PathBuf| {
        link.parent().is_some_and(|folder| folder.canonicalize().is_ok_and(|folder| folder == descriptors))
    };
    links(path).find(is_descriptor)?.file_name()?.to_str()?.parse().ok()
}

pub(super) fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-") || descriptor(path) == Some(1)
}

pub(crate) fn is_stream(path: &Path) -> bool {
    let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
    is_special || is_standard_output(path) || descriptor(path).is_some()
}

/// A pipe can block for ever, so opening it and each write can be cancelled.
pub(super) struct Stream<'a> {
    sink: Arc<Mutex<Box<dyn Write + Send>>>,
    watch: Watch<'a>,
    is_standard_output: bool,
    /// Why a write failed, where an encoder in between would hide that.
    stop: Option<anyhow::Error>,
}

impl<'a> Stream<'a> {
    pub fn open(path: &Path, watch: Watch<'a>) -> Result<Self> {
        let (path, is_standard_output) = (path.to_owned(), is_standard_output(path));
        let sink: Box<dyn Write + Send> = if is_standard_output {
            Box::new(io::stdout())
        } else {
            Box::new(interruptibly(watch, || File::options().append(true).open(path))??)
        };
        Ok(Self { sink: Arc::new(Mutex::new(sink)), watch, is_standard_output, stop: None })
    }

    /// The true cause of an error that came from writing to this.
    pub fn explain(&mut self, error: anyhow::Error) -> anyhow::Error {
        self.stop.take().unwrap_or(error)
    }
}

impl Write for Stream<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sink = self.sink.clone();
        let owned = bytes.to_vec();
        let send = move || {
            let mut sink = sink.lock();
            sink.write_all(&owned).and_then(|()| sink.flush())
        };
        self.stop = Some(match interruptibly(self.watch, send) {
            Err(cancelled) => cancelled.into(),
            Ok(Err(error)) if self.is_standard_output && error.kind() == io::ErrorKind::BrokenPipe => ReaderLeft.into(),
            Ok(outcome) => return outcome.map(|()| bytes.len()),
        });
        Err(io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
