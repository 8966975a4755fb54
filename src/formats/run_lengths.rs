//! The run-length body that RLE and MCell share, and the cursor that every row-by-row reader moves.

use anyhow::{Result, bail, ensure};

use super::rule_line::RuleLine;
use super::text::excerpt;
use crate::life::{Cells, MAX_SIDE, PatternBuilder, Point, Rule, Span, TreeBuilder};

/// Adds a digit to a count. It saturates, and whatever is then placed is refused as too far out.
pub(super) fn with_digit(count: i64, digit: u8) -> i64 {
    count.saturating_mul(10).saturating_add(i64::from(digit - b'0'))
}

/// Puts cells down from left to right, row by row.
#[derive(Default)]
pub(super) struct Cursor {
    cells: PatternBuilder,
    /// The cells that lie beyond the largest grid.
    far_cells: Option<TreeBuilder>,
    x: i64,
    y: i64,
}

impl Cursor {
    #[inline]
    pub fn put(&mut self, length: i64, state: u8) -> Result<()> {
        let end = self.x.saturating_add(length);
        if state != 0 && end <= MAX_SIDE.into() && self.y < MAX_SIDE.into() {
            self.cells.push(Span { x: self.x as u32, y: self.y as u32, length: length as u32, state });
        } else if state != 0 {
            self.far_cells.get_or_insert_default().add(Point::new(self.x, self.y), length, state)?;
        }
        self.x = end;
        Ok(())
    }

    pub fn end_rows(&mut self, rows: i64) {
        self.x = 0;
        self.y = self.y.saturating_add(rows);
    }

    pub fn finish(self) -> Result<Cells> {
        let near = self.cells.finish();
        let Some(mut all) = self.far_cells else { return Ok(near.into()) };
        all.add_pattern(&near, Point::default())?;
        Ok(all.finish().into())
    }
}

/// Reads a run-length body, line by line.
pub(super) struct Body {
    rule: RuleLine,
    cursor: Cursor,
    /// The count that has been read for the next item. It carries over a line break.
    count: i64,
    /// Whether `B` and `O` stand for `b` and `o`.
    is_in_capitals: bool,
    /// Whether a space has cancelled a count, which is what Golly does.
    pub dropped_a_count: bool,
    /// For an MCell file, which has other prefixes for the higher states: the number of states of its rule, and the
    /// state that stands in for any higher one.
    mcell_states: Option<(u16, u8)>,
    pub is_closed: bool,
}

impl Body {
    /// `text` is the body and all that follows it.
    pub fn new(rule: RuleLine, text: &[u8]) -> Self {
        let items = super::text::lines(text).filter(|line| !line.trim_ascii().starts_with(b"#")).flatten();
        let telling = items.take_while(|&&byte| byte != b'!').find(|byte| b"oOA".contains(byte));
        let is_in_capitals = rule.rule.states() == 2 && telling == Some(&b'O');
        Self {
            rule,
            cursor: Cursor::default(),
            count: 0,
            is_in_capitals,
            dropped_a_count: false,
            mcell_states: None,
            is_closed: false,
        }
    }

    pub fn of_mcell(states: u16, substitute: u8) -> Self {
        Self { mcell_states: Some((states, substitute)), ..Self::new(RuleLine { rule: Rule::life(), grid: None }, b"") }
    }

    fn state(&self, state: u32) -> Result<u8> {
        match self.mcell_states {
            Some((states, substitute)) => Ok(if state < states.into() { state as u8 } else { substitute }),
            None => self.rule.state(state),
        }
    }

    /// Returns what follows the final `!`, if this line has that.
    pub fn read<'a>(&mut self, line: &'a [u8]) -> Result<&'a [u8]> {
        let mut bytes = line.iter().copied().peekable();
        while let Some(byte) = bytes.next() {
            if byte.is_ascii_digit() {
                self.count = with_digit(self.count, byte);
                continue;
            }
            let length = std::mem::take(&mut self.count).max(1);
            let state = match byte {
                b'a'..=b'j'
                    if self.mcell_states.is_some()
                        && let Some(letter) = bytes.next_if(|letter| matches!(letter, b'A'..=b'X')) =>
                {
                    self.state(u32::from(byte - b'a' + 1) * 24 + u32::from(letter - b'A') + 1)?
                }
                b'b' | b'.' => 0,
                b'o' | b'z' => 1,
                b'B' | b'O' if self.is_in_capitals => u8::from(byte == b'O'),
                b'A'..=b'X' => self.state(u32::from(byte - b'A') + 1)?,
                b'p'..=b'y' => match bytes.next_if(|letter| matches!(letter, b'A'..=b'X')) {
                    Some(letter) => self.state(u32::from(byte - b'o') * 24 + u32::from(letter - b'A') + 1)?,
                    None => 1,
                },
                b'$' => {
                    self.cursor.end_rows(length);
                    continue;
                }
                b' ' | b'\t' => {
                    self.dropped_a_count |= length > 1;
                    continue;
                }
                b'!' => {
                    self.is_closed = true;
                    break;
                }
                _ => bail!("{} has no meaning in a run-length body", excerpt(&[byte])),
            };
            self.cursor.put(length, state)?;
        }
        Ok(&line[line.len() - bytes.len()..])
    }

    /// The rows that have been begun.
    pub fn rows(&self) -> u64 {
        self.cursor.y as u64 + 1
    }

    pub fn finish(self) -> Result<Cells> {
        ensure!(self.count == 0, "the last line ends in the middle of an item, so the file is cut short");
        self.cursor.finish()
    }
}
