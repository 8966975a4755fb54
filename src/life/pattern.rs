//! Cells on the host, packed as spans so that a pattern never outweighs its RLE text.

use std::fmt;

use super::serde_text::packed_bytes;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{MAX_SIDE, Point, Rect};

/// Neighbouring cells of one row, all in the same state, which is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub x: u32,
    pub y: u32,
    pub length: u32,
    pub state: u8,
}

impl Span {
    /// What the first span of a pattern is measured from.
    const START: Self = Self { x: 0, y: 0, length: 0, state: 1 };

    pub fn end(self) -> u32 {
        self.x + self.length
    }
}

/// Flags in the first number of a packed span.
const NEW_STATE: u32 = 1;
const NEW_ROW: u32 = 2;

/// Spans in reading order. The encoding is part of the journal format (`docs/internals/journal.md`).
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

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    pub fn highest_state(&self) -> u8 {
        self.highest_state
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> + '_ {
        Spans { bytes: self.bytes.iter(), previous: Span::START }
    }

    /// Builds a pattern from spans in any order. Spans that overlap must share a state.
    pub fn from_unsorted(mut spans: Vec<Span>) -> Self {
        spans.sort_unstable_by_key(|span| (span.y, span.x));
        spans.into_iter().collect()
    }

    /// The same cells, with the corner of their bounds at the origin.
    pub fn trimmed(&self) -> Self {
        self.trimmed_by_multiples_of(1)
    }

    /// Like [`Self::trimmed`], but the cells move only by multiples of `period`.
    pub fn trimmed_by_multiples_of(&self, period: u32) -> Self {
        let corner = self.bounds.map(Rect::corner).unwrap_or_default();
        let [left, top] = [corner.x, corner.y].map(|margin| margin as u32 / period * period);
        self.spans().map(|span| Span { x: span.x - left, y: span.y - top, ..span }).collect()
    }

    fn unpack(bytes: &[u8]) -> Result<Self> {
        let mut spans = Spans { bytes: bytes.iter(), previous: Span::START };
        let mut builder = PatternBuilder::default();
        while spans.bytes.len() > 0 {
            let span = spans.next().context("a pattern ends in the middle of a span")?;
            let inside = span.x < MAX_SIDE && span.length <= MAX_SIDE - span.x && span.y < MAX_SIDE;
            ensure!(inside && span.state > 0, "a pattern holds an impossible span");
            builder.push(span);
        }
        Ok(builder.finish())
    }
}

impl FromIterator<Span> for Pattern {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        let mut builder = PatternBuilder::default();
        for span in spans {
            builder.push(span);
        }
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
        packed_bytes::serialize(&self.bytes, out)
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::unpack(&packed_bytes::deserialize(input)?).map_err(serde::de::Error::custom)
    }
}

struct Spans<'a> {
    bytes: std::slice::Iter<'a, u8>,
    previous: Span,
}

impl Spans<'_> {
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

impl Iterator for Spans<'_> {
    type Item = Span;

    #[inline]
    fn next(&mut self) -> Option<Span> {
        let head = self.number()?;
        let mut span = Span { x: self.previous.end() + (head >> 2), ..self.previous };
        if head & NEW_ROW != 0 {
            span.x = head >> 2;
            span.y += self.number()? + 1;
        }
        if head & NEW_STATE != 0 {
            span.state = *self.bytes.next()?;
        }
        span.length = self.number()? + 1;
        self.previous = span;
        Some(span)
    }
}

/// Takes spans in reading order, and joins those that touch.
pub(crate) struct PatternBuilder {
    pattern: Pattern,
    /// The last span that was packed.
    written: Span,
    /// The latest span, which the next may still lengthen.
    open: Option<Span>,
    top: u32,
    left: u32,
    right: u32,
}

impl Default for PatternBuilder {
    fn default() -> Self {
        let pattern = Pattern::default();
        Self { pattern, written: Span::START, open: None, top: u32::MAX, left: u32::MAX, right: 0 }
    }
}

impl PatternBuilder {
    #[inline]
    pub fn push(&mut self, span: Span) {
        match &mut self.open {
            Some(open) if open.y == span.y && open.end() >= span.x && open.state == span.state => {
                open.length = open.length.max(span.end() - open.x);
            }
            open => {
                if let Some(closed) = open.replace(span) {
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
    fn write(&mut self, span: Span) {
        let previous = std::mem::replace(&mut self.written, span);
        let new_state = u32::from(span.state != previous.state) * NEW_STATE;
        if span.y == previous.y {
            self.number(((span.x - previous.end()) << 2) | new_state);
        } else {
            self.number((span.x << 2) | NEW_ROW | new_state);
            self.number(span.y - previous.y - 1);
        }
        if new_state != 0 {
            self.pattern.bytes.push(span.state);
        }
        self.number(span.length - 1);

        self.pattern.population += u64::from(span.length);
        self.pattern.highest_state = self.pattern.highest_state.max(span.state);
        self.top = self.top.min(span.y);
        self.left = self.left.min(span.x);
        self.right = self.right.max(span.end());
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
    fn spans_are_joined_measured_and_stored() {
        let span = |x, y, length, state| Span { x, y, length, state };
        let far = span(MAX_SIDE - 2, MAX_SIDE - 1, 2, 255);
        let pattern = Pattern::from_unsorted(vec![far, span(7, 3, 2, 1), span(5, 3, 3, 1), span(9, 3, 1, 2)]);
        assert_eq!(pattern.spans().collect::<Vec<_>>(), [span(5, 3, 4, 1), span(9, 3, 1, 2), far]);
        assert_eq!(pattern.bounds(), Some(Rect::new(Point::new(5, 3), MAX_SIDE - 5, MAX_SIDE - 3)));
        assert_eq!((pattern.population(), pattern.highest_state()), (7, 255));
        let stored = serde_json::to_string(&pattern).unwrap();
        assert_eq!(serde_json::from_str::<Pattern>(&stored).unwrap(), pattern);
    }
}
