//! Cells on the host, packed as runs so that a pattern never outweighs its RLE text.

use std::fmt;
use std::io::{Read, Write};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{MAX_SIDE, Point, Rect};

/// Neighbouring cells of one row, all in the same state, which is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub x: u32,
    pub y: u32,
    pub length: u32,
    pub state: u8,
}

impl Run {
    /// What the first run of a pattern is measured from.
    const START: Self = Self { x: 0, y: 0, length: 0, state: 1 };

    pub fn end(self) -> u32 {
        self.x + self.length
    }
}

const NEW_STATE: u32 = 1;
const NEW_ROW: u32 = 2;

/// Runs in reading order. The encoding is part of the journal format (`docs/journal.md`).
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Pattern {
    bytes: Vec<u8>,
    bounds: Option<Rect>,
    population: u64,
    highest_state: u8,
}

impl Pattern {
    /// The smallest rectangle round the cells, or `None` for an empty pattern.
    pub fn bounds(&self) -> Option<Rect> {
        self.bounds
    }

    pub fn population(&self) -> u64 {
        self.population
    }

    pub fn highest_state(&self) -> u8 {
        self.highest_state
    }

    pub fn runs(&self) -> impl Iterator<Item = Run> + '_ {
        Runs { bytes: self.bytes.iter(), previous: Run::START }
    }

    /// Builds a pattern from runs in any order. Runs that overlap must share a state.
    pub fn from_unsorted(mut runs: Vec<Run>) -> Self {
        runs.sort_unstable_by_key(|run| (run.y, run.x));
        runs.into_iter().collect()
    }

    /// The same cells, with the corner of their bounds at the origin.
    pub fn trimmed(&self) -> Self {
        let corner = self.bounds.map(Rect::corner).unwrap_or_default();
        self.runs().map(|run| Run { x: run.x - corner.x as u32, y: run.y - corner.y as u32, ..run }).collect()
    }

    fn unpack(text: &str) -> Result<Self> {
        let mut bytes = Vec::new();
        let packed = BASE64_STANDARD.decode(text)?;
        flate2::read::ZlibDecoder::new(&packed[..]).read_to_end(&mut bytes)?;
        let mut runs = Runs { bytes: bytes.iter(), previous: Run::START };
        let mut builder = PatternBuilder::default();
        while runs.bytes.len() > 0 {
            let run = runs.next().context("a pattern ends in the middle of a run")?;
            let inside = run.x < MAX_SIDE && run.length <= MAX_SIDE - run.x && run.y < MAX_SIDE;
            ensure!(inside && run.state > 0, "a pattern holds an impossible run");
            builder.push(run);
        }
        Ok(builder.finish())
    }
}

impl FromIterator<Run> for Pattern {
    fn from_iter<I: IntoIterator<Item = Run>>(runs: I) -> Self {
        let mut builder = PatternBuilder::default();
        runs.into_iter().for_each(|run| builder.push(run));
        builder.finish()
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cells in {:?}", self.population, self.bounds)
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        let packed = packer.write_all(&self.bytes).and_then(|()| packer.finish());
        out.serialize_str(&BASE64_STANDARD.encode(packed.map_err(serde::ser::Error::custom)?))
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::unpack(&String::deserialize(input)?).map_err(serde::de::Error::custom)
    }
}

struct Runs<'a> {
    bytes: std::slice::Iter<'a, u8>,
    previous: Run,
}

impl Runs<'_> {
    #[inline]
    fn number(&mut self) -> Option<u32> {
        let mut number = 0;
        for shift in (0..28).step_by(7) {
            let byte = *self.bytes.next()?;
            number |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}

impl Iterator for Runs<'_> {
    type Item = Run;

    #[inline]
    fn next(&mut self) -> Option<Run> {
        let head = self.number()?;
        let mut run = Run { x: self.previous.end() + (head >> 2), ..self.previous };
        if head & NEW_ROW != 0 {
            run.x = head >> 2;
            run.y += self.number()? + 1;
        }
        if head & NEW_STATE != 0 {
            run.state = *self.bytes.next()?;
        }
        run.length = self.number()? + 1;
        self.previous = run;
        Some(run)
    }
}

/// Takes runs in reading order, and joins those that touch.
pub(crate) struct PatternBuilder {
    pattern: Pattern,
    written: Run,
    open: Option<Run>,
    top: u32,
    left: u32,
    right: u32,
}

impl Default for PatternBuilder {
    fn default() -> Self {
        let pattern = Pattern::default();
        Self { pattern, written: Run::START, open: None, top: u32::MAX, left: u32::MAX, right: 0 }
    }
}

impl PatternBuilder {
    #[inline]
    pub fn push(&mut self, run: Run) {
        match &mut self.open {
            Some(open) if open.y == run.y && open.end() >= run.x && open.state == run.state => {
                open.length = open.length.max(run.end() - open.x);
            }
            open => {
                if let Some(closed) = open.replace(run) {
                    self.write(closed);
                }
            }
        }
    }

    pub fn finish(mut self) -> Pattern {
        if let Some(last) = self.open.take() {
            self.write(last);
            let corner = Point::new(self.left.into(), self.top.into());
            self.pattern.bounds = Some(Rect::new(corner, self.right - self.left, last.y + 1 - self.top));
        }
        // The history keeps a loaded or pasted pattern for good.
        self.pattern.bytes.shrink_to_fit();
        self.pattern
    }

    #[inline]
    fn write(&mut self, run: Run) {
        let previous = std::mem::replace(&mut self.written, run);
        let new_state = u32::from(run.state != previous.state) * NEW_STATE;
        if run.y == previous.y {
            self.number(((run.x - previous.end()) << 2) | new_state);
        } else {
            self.number((run.x << 2) | NEW_ROW | new_state);
            self.number(run.y - previous.y - 1);
        }
        if new_state != 0 {
            self.pattern.bytes.push(run.state);
        }
        self.number(run.length - 1);

        self.pattern.population += u64::from(run.length);
        self.pattern.highest_state = self.pattern.highest_state.max(run.state);
        self.top = self.top.min(run.y);
        self.left = self.left.min(run.x);
        self.right = self.right.max(run.end());
    }

    #[inline]
    fn number(&mut self, mut number: u32) {
        while number >= 0x80 {
            self.pattern.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.pattern.bytes.push(number as u8);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_joined_measured_and_stored() {
        let run = |x, y, length, state| Run { x, y, length, state };
        let far = run(MAX_SIDE - 2, MAX_SIDE - 1, 2, 255);
        let pattern = Pattern::from_unsorted(vec![far, run(7, 3, 2, 1), run(5, 3, 3, 1), run(9, 3, 1, 2)]);
        assert_eq!(pattern.runs().collect::<Vec<_>>(), [run(5, 3, 4, 1), run(9, 3, 1, 2), far]);
        assert_eq!(pattern.bounds(), Some(Rect::new(Point::new(5, 3), MAX_SIDE - 5, MAX_SIDE - 3)));
        assert_eq!((pattern.population(), pattern.highest_state()), (7, 255));
        let stored = serde_json::to_string(&pattern).unwrap();
        assert_eq!(serde_json::from_str::<Pattern>(&stored).unwrap(), pattern);
    }
}
