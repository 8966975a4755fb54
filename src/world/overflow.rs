//! Moves the oldest patterns of a history to a temporary file, so that undo has no end and memory has.

use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::command::{Change, ChangeId};
use crate::formats::Start;
use crate::life::Cells;

/// The most that opened and pasted patterns take in memory, beside the latest.
const MAX_BYTES: usize = 64 << 20;

pub(super) struct Overflow {
    pub most_bytes: usize,
    /// The changes whose patterns are in memory, oldest first, with their bytes.
    in_memory: VecDeque<(ChangeId, usize)>,
    bytes: usize,
    /// The file has no name, so the system removes it however the program ends.
    file: Option<File>,
    places: BTreeMap<ChangeId, Range<u64>>,
}

impl Overflow {
    pub fn new() -> Self {
        Self { most_bytes: MAX_BYTES, in_memory: VecDeque::new(), bytes: 0, file: None, places: BTreeMap::new() }
    }

    pub fn note(&mut self, id: ChangeId, change: &Change) {
        let bytes = match change {
            Change::Load(start) => {
                start.pattern.bytes()
                    + start.about.comments.iter().map(|line| line.len() + size_of::<String>()).sum::<usize>()
            }
            Change::Paste { pattern, .. } => pattern.bytes(),
            _ => return,
        };
        self.in_memory.push_back((id, bytes));
        self.bytes += bytes;
    }

    pub fn forget_from(&mut self, first: ChangeId) {
        while let Some((_, bytes)) = self.in_memory.pop_back_if(|(id, _)| *id >= first) {
            self.bytes -= bytes;
        }
        self.places.split_off(&first);
    }

    /// The change that should leave memory next, if any should.
    pub fn due(&self) -> Option<ChangeId> {
        let ((oldest, _), (_, latest_bytes)) = self.in_memory.front().zip(self.in_memory.back())?;
        (self.bytes - latest_bytes > self.most_bytes).then_some(*oldest)
    }

    /// Writes out the change that is due, and empties its pattern and comments.
    pub fn store(&mut self, change: &mut Change) -> Result<()> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        let file = self.file.insert(file);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(&serde_json::to_vec(change)?)?;
        let end = file.stream_position()?;

        let (id, bytes) = self.in_memory.pop_front().expect("a change is due");
        self.places.insert(id, start..end);
        self.bytes -= bytes;
        match change {
            Change::Load(start) => *start = Start { pattern: Cells::default(), about: Arc::default(), ..*start },
            Change::Paste { pattern, .. } => *pattern = Cells::default(),
            _ => {}
        }
        Ok(())
    }

    /// The whole of a change, if it was written out.
    pub fn load(&self, id: ChangeId) -> Result<Option<Change>> {
        let (Some(mut file), Some(place)) = (self.file.as_ref(), self.places.get(&id)) else { return Ok(None) };
        let mut json = vec![0; (place.end - place.start) as usize];
        let read = file.seek(SeekFrom::Start(place.start)).and_then(|_| file.read_exact(&mut json));
        read.context("cannot read an earlier pattern back from its temporary file")?;
        Ok(Some(serde_json::from_slice(&json)?))
    }
}
