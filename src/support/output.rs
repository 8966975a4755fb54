//! The one way to write a file. A failure, or a kill, leaves what was there before.

use std::fs::File;
use std::io;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

use super::file_format::FileFormat;
use super::journal_files::{is_journal, is_same_file};
use super::stream::{ReaderLeft, Stream, is_standard_output, is_stream, links};
use super::watch::Watch;

const BUFFER_BYTES: usize = 1 << 16;
/// A name has at most 255 bytes, and that of the temporary file beside it has 8 more.
const LONGEST_PLAIN_NAME: usize = 247;

/// A place to write to, which was checked before any long work began.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Output {
    path: PathBuf,
    format: FileFormat,
}

impl Output {
    pub fn new(path: &Path, format: FileFormat) -> Result<Self> {
        format.check_name(path)?;
        let output = Self { path: path.to_owned(), format };
        output.explained(|| {
            output.check_is_replaceable()?;
            if !is_stream(path) {
                Replacement::begin(path)?.file.discard()?;
            }
            Ok(())
        })?;
        Ok(output)
    }

    /// Whether the two would spoil each other. Anything can go to the null device.
    pub(super) fn shares_its_place_with(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|output| links(&output.path).last().unwrap_or_default());
        (self.is_standard_output() && other.is_standard_output())
            || (own != Path::new("/dev/null") && is_same_file(&own, &theirs))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn format(&self) -> FileFormat {
        self.format
    }

    pub fn is_standard_output(&self) -> bool {
        is_standard_output(&self.path)
    }

    /// A file is replaced only once `write` has written all of it. `watch` matters only to a stream.
    pub fn write(&self, watch: Watch, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.explained(|| {
            self.check_is_replaceable()?;
            if is_stream(&self.path) {
                let mut stream = Stream::open(&self.path, watch)?;
                return buffered(&mut stream, write).map_err(|error| stream.explain(error));
            }
            let mut replacement = Replacement::begin(&self.path)?;
            buffered(&mut replacement.file, write)?;
            // Long work may have given a journal the time to appear there.
            self.check_is_replaceable()?;
            replacement.commit()
        })
    }

    /// Writes it piece by piece. It is whole after each piece, whenever the program ends.
    pub fn in_records<'a>(&'a self, watch: Watch<'a>) -> Records<'a> {
        Records { output: self, watch, stream: None, is_started: false, has_reader: true }
    }

    fn check_is_replaceable(&self) -> Result<()> {
        let Some(metadata) = self.path.metadata().ok().filter(|_| self.path != Path::new("-")) else { return Ok(()) };
        ensure!(!metadata.is_dir(), "it is a folder");
        if metadata.is_file() {
            ensure!(!is_journal(&self.path)?, "it is a journal; give the output another name");
            // Renaming over a file asks only for leave to write to its folder.
            let is_writable =
                !metadata.permissions().readonly() && File::options().append(true).open(&self.path).is_ok();
            ensure!(is_writable, "it is read-only");
        }
        Ok(())
    }

    fn explained(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        work().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn buffered(out: &mut dyn Write, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
    write(&mut out)?;
    Ok(out.flush()?)
}

/// A file that takes another's place when it is committed. On Linux it has no name until then.
struct Replacement {
    file: AtomicWriteFile,
    /// For a very long name: a short one that the file gets first, and the name that it is then given.
    renaming: Option<(PathBuf, PathBuf)>,
}

impl Replacement {
    fn begin(path: &Path) -> Result<Self> {
        // Renaming would replace a link, and not write through it.
        let target = links(path).last().unwrap_or_default();
        if target.file_name().unwrap_or_default().len() <= LONGEST_PLAIN_NAME {
            return Ok(Self { file: AtomicWriteFile::open(target)?, renaming: None });
        }
        let short = target.with_file_name(format!("torus-life-{:016x}.part", fastrand::u64(..)));
        let file = AtomicWriteFile::open(&short)?;
        match target.metadata() {
            Ok(metadata) => file.set_permissions(metadata.permissions())?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
        Ok(Self { file, renaming: Some((short, target)) })
    }

    fn commit(self) -> Result<()> {
        self.file.commit()?;
        Ok(self.renaming.map_or(Ok(()), |(short, target)| std::fs::rename(short, target))?)
    }
}

/// An output that grows by whole records, such as the rows of a table.
pub(crate) struct Records<'a> {
    output: &'a Output,
    watch: Watch<'a>,
    stream: Option<Stream<'a>>,
    is_started: bool,
    has_reader: bool,
}

impl Records<'_> {
    /// False once whoever read standard output has left. Records are then passed over, since the command may have other
    /// outputs to finish.
    pub fn has_reader(&self) -> bool {
        self.has_reader
    }

    /// The first record replaces a file, and each later one is added whole or not at all.
    pub fn add(&mut self, record: &[u8]) -> Result<()> {
        match if self.has_reader { self.write(record) } else { Ok(()) } {
            Err(error) if error.is::<ReaderLeft>() => self.has_reader = false,
            outcome => outcome?,
        }
        Ok(())
    }

    /// Replaces a file by what `write` writes, which records are then added to.
    pub fn begin_with(&mut self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.is_started = true;
        self.output.write(self.watch, write)
    }

    fn write(&mut self, record: &[u8]) -> Result<()> {
        let Output { path, .. } = self.output;
        if !self.is_started && !is_stream(path) {
            return self.begin_with(|out| Ok(out.write_all(record)?));
        }
        self.output.explained(|| {
            if is_stream(path) {
                let stream = self.stream.take().map_or_else(|| Stream::open(path, self.watch), Ok)?;
                let stream = self.stream.insert(stream);
                return stream.write_all(record).map_err(|error| stream.explain(error.into()));
            }
            let mut file = File::options().append(true).open(path)?;
            let length = file.metadata()?.len();
            Ok(file.write_all(record).or_else(|error| file.set_len(length).and(Err(error)))?)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::UNWATCHED;

    fn write(path: &Path, text: &str) -> Result<()> {
        Output::new(path, FileFormat::Csv)?.write(UNWATCHED, |out| Ok(out.write_all(text.as_bytes())?))
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_whatever_the_length_of_its_name() {
        for name in ["old.csv".to_owned(), "n".repeat(251) + ".csv"] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(name);
            let files = || std::fs::read_dir(folder.path()).unwrap().count();
            write(&path, "first").and_then(|()| write(&path, "precious")).unwrap();
            let failure = Output::new(&path, FileFormat::Csv).unwrap().write(UNWATCHED, |out| {
                out.write_all(&[0; 100_000])?;
                assert!(files() == 1 || !cfg!(target_os = "linux"), "a kill now would leave a file behind");
                anyhow::bail!("no")
            });
            assert!(failure.is_err());
            assert_eq!((std::fs::read_to_string(&path).unwrap().as_str(), files()), ("precious", 1));
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_link_is_written_through_and_cannot_reach_an_open_journal() {
        let folder = tempfile::tempdir().unwrap();
        let [target, soft, hard] = ["target", "soft", "hard"].map(|name| folder.path().join(name));
        std::os::unix::fs::symlink("target", &soft).unwrap();
        write(&soft, "through").unwrap();
        assert!(soft.is_symlink() && std::fs::read(&target).unwrap() == b"through");

        std::fs::hard_link(&target, &hard).unwrap();
        let _open = crate::support::OpenJournal::new(&target).unwrap();
        for path in [target, soft, hard] {
            assert!(format!("{:#}", write(&path, "").unwrap_err()).contains("journal of the world that is open"));
        }
    }
}
