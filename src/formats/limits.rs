//! How much a file may hold. `docs/reference/limits.md` gives these to users.

use anyhow::{Result, ensure};

use crate::support::{byte_size, grouped};

pub(super) const LARGEST_FILE: u64 = 8 << 30;
/// The limit for gzip and pipes, whose size is known only by reading to the end.
pub(super) const LARGEST_STREAM: u64 = 1 << 30;
/// A gzip with more than this in its comment lines is refused before it is unpacked.
pub(super) const MAX_PACKED_COMMENT_BYTES: u64 = 128 << 20;

/// Comments past either of these are left out, with a note.
pub(super) const MAX_COMMENTS: usize = 100_000;
pub(super) const MAX_COMMENT_BYTES: usize = 32 << 20;
/// The longest name of a pattern, in characters.
pub(super) const LONGEST_NAME: usize = 4000;

/// The limits for saving an open plane cell by cell. Golly's RLE reaches as far, and more cells would not fit a file.
pub(super) const LONGEST_LISTED_SIDE: i64 = 2_000_000_000;
pub(super) const MAX_LISTED_CELLS: u128 = 1 << 32;

const MAX_MACROCELL_NODES: u64 = 8_000_000;

pub(super) fn check_macrocell_nodes(nodes: u64) -> Result<()> {
    ensure!(
        nodes <= MAX_MACROCELL_NODES,
        "it has more than the limit of {} macrocell nodes",
        grouped(MAX_MACROCELL_NODES)
    );
    Ok(())
}

/// Reading holds the text and the cells together, and the cells take at most about as much as the text.
pub(super) fn check_memory_for(unpacked_bytes: u64, memory: Option<u64>) -> Result<()> {
    let memory = memory.unwrap_or(u64::MAX);
    ensure!(
        unpacked_bytes <= memory / 2,
        "unpacking and reading it would take more than the {} that may be used; give it more with --memory",
        byte_size(memory)
    );
    Ok(())
}

/// The most bytes that are unpacked from a zip archive, for one pattern and all the rules.
pub(super) const LARGEST_UNZIPPED: u64 = 256 << 20;
pub(super) const MAX_ZIP_MEMBERS: usize = 20_000;
