//! The SQLite file: its checks, its lock, and its rows.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::entry::{Bookmark, Entry, Snapshot};
use crate::life::Cells;
use crate::support::{JOURNAL_APPLICATION_ID, JournalIsOpen, OpenJournal, is_journal};
use crate::world::{Command, History};

/// Each format only adds kinds of command, so an older journal is read as it is.
const FORMAT: i32 = 3;

const KEPT_SNAPSHOTS: u32 = 2;

const COMMAND_TABLE: &str = "
    CREATE TABLE commands (id INTEGER PRIMARY KEY, json TEXT NOT NULL, crc32 INTEGER NOT NULL);";
/// The tables that only save time.
const CACHE_TABLES: &str = "
    CREATE TABLE snapshots (id INTEGER PRIMARY KEY, json TEXT NOT NULL, crc32 INTEGER NOT NULL);
    CREATE TABLE snapshot_parts (
        snapshot INTEGER NOT NULL, part INTEGER NOT NULL, json TEXT NOT NULL, crc32 INTEGER NOT NULL,
        PRIMARY KEY (snapshot, part)
    );
    CREATE TABLE bookmark (id INTEGER PRIMARY KEY, json TEXT NOT NULL, crc32 INTEGER NOT NULL);";
/// Rewrites the file from its commands. Dropping a damaged table would follow its broken links.
const KEEP_ONLY_COMMANDS: &str = "
    PRAGMA writable_schema = ON;
    DELETE FROM sqlite_schema WHERE tbl_name != 'commands';
    PRAGMA writable_schema = RESET;
    VACUUM;";
const NEXT_SNAPSHOT: &str = "(SELECT coalesce(max(id), 0) + 1 FROM snapshots)";

/// An open journal. It stays locked until this is dropped.
pub(crate) struct Store {
    _open: OpenJournal,
    connection: Connection,
    path: PathBuf,
    /// Whether SQLite found damage outside the commands. The first write repairs it.
    needs_repair: bool,
    /// Removes a new file that stays empty. It is declared after the connection, so that the file is closed first.
    _unless_written: Option<NewFile>,
}

/// A file that was made for a journal, and is removed again if no world ever reached it.
struct NewFile(PathBuf);

impl Drop for NewFile {
    fn drop(&mut self) {
        if self.0.metadata().is_ok_and(|metadata| metadata.len() == 0) {
            std::fs::remove_file(&self.0).ok();
        }
    }
}

/// A journal that holds a world.
pub(crate) struct Stored {
    pub store: Store,
    pub history: History,
    pub bookmark: Option<Bookmark>,
}

pub(crate) enum Opened {
    Empty(Store),
    World(Box<Stored>),
}

impl Store {
    /// Opens a journal to write to, and creates it if need be. Nothing is written yet.
    pub fn open(path: &Path) -> Result<Opened> {
        let attempt = || {
            let store = Self::connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
            ensure!(!store.connection.is_readonly(rusqlite::MAIN_DB)?, "it is read-only");
            // A rollback takes the lock and leaves even an empty file as it is.
            store.connection.execute_batch("BEGIN EXCLUSIVE; ROLLBACK")?;
            store.load()
        };
        attempt().map_err(|error| refusal(path, error))
    }

    /// Opens a journal that must exist and hold a world.
    pub fn read(path: &Path) -> Result<Box<Stored>> {
        match Self::connect(path, OpenFlags::empty()).and_then(Self::load) {
            Ok(Opened::World(stored)) => Ok(stored),
            Ok(Opened::Empty(_)) => Err(refusal(path, anyhow!("it holds no world"))),
            Err(error) => Err(refusal(path, error)),
        }
    }

    /// The bookmark, and whether it holds anything that cannot be had elsewhere: an edit, or the only copy of a
    /// pattern. This fails while the journal is being written.
    pub(super) fn peek(path: &Path) -> Result<(Option<Bookmark>, bool)> {
        let store = Self::connect(path, OpenFlags::empty())?;
        let has_work = store.format()? > 0 && store.has_work()?;
        Ok((store.bookmark().unwrap_or_default(), has_work))
    }

    fn has_work(&self) -> Result<bool> {
        const WORK: [&str; 2] = [r#"{"change":"#, r#"{"describe":"#];
        const REPEATABLE: [&str; 2] = [r#"{"change":{"soup":"#, r#"{"change":{"load":{"has_another_copy":true"#];
        let mut statement = self.connection.prepare("SELECT id FROM commands")?;
        for id in statement.query_map([], |row| row.get(0))? {
            // A row can be huge, so only its start is read.
            let mut start = [0; 64];
            self.connection.blob_open(rusqlite::MAIN_DB, "commands", "json", id?, true)?.read_at(&mut start, 0)?;
            let is_one_of = |kinds: &[&str]| kinds.iter().any(|kind| start.starts_with(kind.as_bytes()));
            if is_one_of(&WORK) && !is_one_of(&REPEATABLE) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn is_in_use(error: &anyhow::Error) -> bool {
        error_code(error) == Some(ErrorCode::DatabaseBusy) || error.is::<JournalIsOpen>()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn connect(path: &Path, create: OpenFlags) -> Result<Self> {
        // An absolute path cannot be one of SQLite's special names, such as `:memory:`.
        let path = std::path::absolute(path)?;
        let is_new = !path.exists() && !create.is_empty();
        if !is_new {
            check_header(&path)?;
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | create;
        let connection = Connection::open_with_flags(&path, flags)?;
        connection.busy_timeout(Duration::ZERO)?;
        connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
        // Without this, macOS may lose what it has been told to keep if the power fails.
        connection.pragma_update(None, "fullfsync", true)?;
        let store = Self {
            needs_repair: false,
            _open: OpenJournal::new(&path)?,
            connection,
            _unless_written: is_new.then(|| NewFile(path.clone())),
            path,
        };
        let format = store.format()?;
        ensure!(
            format <= FORMAT,
            "it has format {format}, from a newer version of torus-life; this one reads up to format {FORMAT}"
        );
        Ok(store)
    }

    /// The journal's format, which is 0 until the first write.
    fn format(&self) -> Result<i32> {
        Ok(self.connection.pragma_query_value(None, "user_version", |row| row.get(0))?)
    }

    fn load(mut self) -> Result<Opened> {
        if self.connection.pragma_query_value(None, "page_count", |row| row.get::<_, i64>(0))? == 0
            || self.is_blank()?
        {
            return Ok(Opened::Empty(self));
        }
        let history = self
            .history()
            .map_err(|error| if error_code(&error).is_some() { error } else { error.context("it is damaged") })?;
        self.needs_repair = !self.passes("PRAGMA quick_check(1)").unwrap_or(false) || self.lacks_a_table()?;
        let bookmark = self.bookmark().unwrap_or_default();
        Ok(Opened::World(Box::new(Stored { store: self, history, bookmark })))
    }

    fn is_blank(&self) -> Result<bool> {
        Ok(self.format()? == 0
            && self.connection.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get::<_, i64>(0))? == 0)
    }

    fn passes(&self, check: &str) -> Result<bool> {
        Ok(self.connection.query_row(check, [], |row| row.get::<_, String>(0))? == "ok")
    }

    /// Whether a table is missing, as after a kill in the middle of a repair.
    fn lacks_a_table(&self) -> Result<bool> {
        Ok(!self.connection.table_exists(None, "bookmark")?)
    }

    fn history(&self) -> Result<History> {
        ensure!(self.passes("PRAGMA quick_check(commands)")? && self.format()? > 0, "SQLite's check failed");

        let mut statement = self.connection.prepare("SELECT json, crc32, id FROM commands ORDER BY id")?;
        let mut rows = statement.query([])?;
        let mut history: Option<History> = None;
        for number in 1i64.. {
            let Some(row) = rows.next()? else { break };
            let mut fold = || {
                ensure!(row.get::<_, i64>(2)? == number, "it is missing");
                match (&mut history, decode(row)?) {
                    (Some(history), command) => history.apply(&command),
                    (None, Command::Change(first)) => History::new(first).map(|first| history = Some(first)),
                    (None, _) => bail!("it starts no world"),
                }
            };
            fold().with_context(|| format!("command {number}"))?;
        }
        history.context("it has no commands")
    }

    fn bookmark(&self) -> Result<Option<Bookmark>> {
        self.connection.query_row("SELECT json, crc32 FROM bookmark", [], |row| Ok(decode(row))).optional()?.transpose()
    }

    /// Each snapshot with its id, or why it cannot be read.
    pub(super) fn snapshots(&self) -> Vec<Result<(i64, Snapshot)>> {
        let list = || -> Result<Vec<_>> {
            ensure!(!self.needs_repair, "SQLite's check failed");
            let mut statement = self.connection.prepare("SELECT json, crc32, id FROM snapshots")?;
            Ok(statement.query_and_then([], |row| Ok((row.get(2)?, decode(row)?)))?.collect())
        };
        list().unwrap_or_else(|error| vec![Err(error)])
    }

    /// Reads one part at a time. No checksum covers the keys or their index, so the table itself must
    /// have each part just once.
    pub(super) fn snapshot_parts(&self, snapshot: i64, count: u32) -> Result<impl Iterator<Item = Result<Cells>> + '_> {
        let list = "SELECT part, rowid FROM snapshot_parts NOT INDEXED WHERE snapshot = ? AND part < ? ORDER BY part";
        let mut statement = self.connection.prepare(list)?;
        let rows = statement.query_map(params![snapshot, count], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let rows: Vec<(u32, i64)> = rows.collect::<Result<_, _>>()?;
        ensure!(rows.iter().map(|(part, _)| *part).eq(0..count), "a part is missing");
        let query = "SELECT json, crc32 FROM snapshot_parts WHERE rowid = ?";
        Ok(rows.into_iter().map(|(_, rowid)| self.connection.query_row_and_then(query, [rowid], decode)))
    }

    /// Writes all of the entries or none.
    pub(super) fn write(&mut self, entries: &[Entry]) -> Result<()> {
        let format = self.format()?;
        let is_new = format == 0;
        if self.needs_repair {
            self.connection.execute_batch(KEEP_ONLY_COMMANDS)?;
        }
        let transaction = self.connection.transaction()?;
        if is_new || self.needs_repair {
            transaction.execute_batch(CACHE_TABLES)?;
        }
        if is_new {
            transaction.execute_batch(COMMAND_TABLE)?;
            transaction.pragma_update(None, "application_id", i32::from_be_bytes(JOURNAL_APPLICATION_ID))?;
        }
        if format < FORMAT {
            transaction.pragma_update(None, "user_version", FORMAT)?;
        }
        for entry in entries {
            let (sql, (json, crc32)) = match entry {
                Entry::Command(command, _) => {
                    ("INSERT INTO commands (json, crc32) VALUES (?, ?)".to_owned(), encode(command)?)
                }
                Entry::Bookmark(bookmark) => ("REPLACE INTO bookmark VALUES (1, ?, ?)".to_owned(), encode(bookmark)?),
                Entry::SnapshotPart(part, pattern) => {
                    (format!("REPLACE INTO snapshot_parts VALUES ({NEXT_SNAPSHOT}, {part}, ?, ?)"), encode(pattern)?)
                }
                Entry::Snapshot(snapshot) => {
                    (format!("INSERT INTO snapshots VALUES ({NEXT_SNAPSHOT}, ?, ?)"), encode(snapshot)?)
                }
            };
            transaction.execute(&sql, params![json, crc32])?;
            if let Entry::Snapshot(_) = entry {
                let oldest_kept = transaction.last_insert_rowid() + 1 - i64::from(KEPT_SNAPSHOTS);
                transaction.execute("DELETE FROM snapshots WHERE id < ?", [oldest_kept])?;
                transaction.execute("DELETE FROM snapshot_parts WHERE snapshot < ?", [oldest_kept])?;
            }
        }
        transaction.commit()?;
        self.needs_repair = false;
        Ok(())
    }

    /// Makes the disk look full, or not.
    #[cfg(test)]
    pub(super) fn limit_pages(&self, pages: u32) {
        self.connection.pragma_update(None, "max_page_count", pages).unwrap();
    }
}

/// Looks before SQLite does, because merely opening another program's database can change it.
fn check_header(path: &Path) -> Result<()> {
    ensure!(path.metadata()?.is_file(), "it is not a file");
    ensure!(is_journal(path)? || path.metadata()?.len() == 0, "it is not a torus-life journal");
    Ok(())
}

fn error_code(error: &anyhow::Error) -> Option<ErrorCode> {
    error.downcast_ref::<rusqlite::Error>()?.sqlite_error_code()
}

/// An error's cause, in the user's terms where SQLite's would not help.
pub(super) fn cause(error: &anyhow::Error) -> String {
    match error_code(error) {
        Some(ErrorCode::DatabaseBusy) => "another process is using it".to_owned(),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) => "it is damaged".to_owned(),
        Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly) => "its folder is missing or cannot be written to".to_owned(),
        Some(ErrorCode::DiskFull) => "the disk is full".to_owned(),
        Some(_) => error.to_string(),
        None => format!("{error:#}"),
    }
}

fn refusal(path: &Path, error: anyhow::Error) -> anyhow::Error {
    anyhow!("cannot use the journal {}: {}", path.display(), cause(&error))
}

fn encode(value: &impl Serialize) -> Result<(String, u32)> {
    let json = serde_json::to_string(value)?;
    let crc32 = crc32fast::hash(json.as_bytes());
    Ok((json, crc32))
}

/// Reads a row that starts with its JSON and its checksum.
fn decode<T: DeserializeOwned>(row: &rusqlite::Row) -> Result<T> {
    let json = row.get_ref(0)?.as_bytes()?;
    ensure!(crc32fast::hash(json) == row.get::<_, u32>(1)?, "its checksum is wrong");
    Ok(serde_json::from_slice(json)?)
}
