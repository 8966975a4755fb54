//! Lines, words and numbers of a file's text, which the readers take as bytes.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use crate::life::{Generation, LAST_GENERATION};
use crate::support::quoted;

/// Lines that end in LF, CRLF or CR.
pub(super) fn lines(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (line, after) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
        // A CRLF file that has been converted a second time has two CRs.
        let endings = [&b"\r\r\n"[..], b"\r\n"];
        rest = endings.iter().find_map(|ending| after.strip_prefix(*ending)).or(after.get(1..)).unwrap_or_default();
        Some(line)
    })
}

/// Hands each line to `read`, and puts the line's number before any error.
pub(super) fn each_line<'a>(bytes: &'a [u8], mut read: impl FnMut(&'a [u8]) -> Result<()>) -> Result<()> {
    lines(bytes).zip(1u64..).try_for_each(|(line, number)| read(line).with_context(|| format!("line {number}")))
}

/// What follows `keyword`, in any letter case, trimmed.
pub(super) fn after<'a>(line: &'a [u8], keyword: &str) -> Option<&'a [u8]> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword.as_bytes()).then(|| rest.trim_ascii())
}

pub(super) fn excerpt(bytes: &[u8]) -> String {
    quoted(&String::from_utf8_lossy(&bytes[..bytes.len().min(256)]))
}

pub(super) fn number<T: FromStr>(bytes: &[u8]) -> Result<T> {
    let parsed = str::from_utf8(bytes.trim_ascii()).ok().and_then(|text| text.parse().ok());
    parsed.with_context(|| format!("{} is not a whole number within range", excerpt(bytes)))
}

pub(super) fn generation(bytes: &[u8]) -> Result<Generation> {
    let digits: Vec<u8> = bytes.iter().copied().filter(|&byte| byte != b',').collect();
    let generation = number(&digits)?;
    ensure!(generation <= LAST_GENERATION, "generation {generation} is past the last one, {LAST_GENERATION}");
    Ok(generation)
}

pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
