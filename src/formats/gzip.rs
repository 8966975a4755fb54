//! Unpacks gzip. It measures before it allocates, so that a small file that is past a limit costs no memory.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use flate2::read::MultiGzDecoder;

use super::limits::{LARGEST_STREAM, MAX_PACKED_COMMENT_BYTES, check_macrocell_nodes, check_memory_for};
use crate::support::byte_size;

const DAMAGED: &str = "the gzip data is damaged or cut short";

pub(super) fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

pub(super) fn gunzip(packed: &[u8], memory: Option<u64>) -> Result<Vec<u8>> {
    let mut unpacker = MultiGzDecoder::new(packed);
    let mut chunk = vec![0; 1 << 20];
    let mut measure = UnpackedSize::default();
    while let length @ 1.. = unpacker.read(&mut chunk).ok().context(DAMAGED)? {
        measure.add(&chunk[..length]);
        measure.check()?;
        check_memory_for(measure.bytes, memory)?;
    }
    let mut bytes = Vec::with_capacity(measure.bytes as usize);
    MultiGzDecoder::new(packed).read_to_end(&mut bytes).ok().context(DAMAGED)?;
    Ok(bytes)
}

#[derive(Default)]
struct UnpackedSize {
    bytes: u64,
    comment_bytes: u64,
    other_lines: u64,
    is_macrocell: bool,
    /// The first two bytes of the line under way, which tell its kind.
    line_start: Vec<u8>,
}

impl UnpackedSize {
    fn add(&mut self, chunk: &[u8]) {
        self.bytes += chunk.len() as u64;
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', chunk) {
            self.add_to_line(&chunk[start..end]);
            self.is_macrocell |= self.line_start == b"[M";
            self.other_lines += u64::from(!matches!(self.line_start[..], [] | [b'#' | b'[', ..]));
            self.line_start.clear();
            start = end + 1;
        }
        self.add_to_line(&chunk[start..]);
    }

    fn add_to_line(&mut self, part: &[u8]) {
        self.line_start.extend(part.iter().take(2 - self.line_start.len()));
        // MCell's #L and Life 1.05's #P are not comments.
        if matches!(self.line_start[..], [b'#' | b'!', ..]) && !matches!(self.line_start[..], [b'#', b'L' | b'P']) {
            self.comment_bytes += part.len() as u64 + 1;
        }
    }

    fn check(&self) -> Result<()> {
        ensure!(self.bytes <= LARGEST_STREAM, "it unpacks to more than the limit of {}", byte_size(LARGEST_STREAM));
        ensure!(
            self.comment_bytes <= MAX_PACKED_COMMENT_BYTES,
            "its comments unpack to more than the limit of {}",
            byte_size(MAX_PACKED_COMMENT_BYTES)
        );
        check_macrocell_nodes(if self.is_macrocell { self.other_lines } else { 0 })
    }
}
