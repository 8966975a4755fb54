//! The end of what a script has printed.

use std::collections::VecDeque;

const MAX_LINES: usize = 10_000;
/// A line is cut after this many bytes.
const LONGEST_LINE: usize = 10_000;

#[derive(Default)]
pub(crate) struct ScriptOutput {
    /// Each line but the last has its line end.
    pub lines: VecDeque<String>,
}

impl ScriptOutput {
    pub fn add(&mut self, text: &str) {
        for part in text.split_inclusive('\n') {
            let mut line = self.lines.pop_back_if(|last| !last.ends_with('\n')).unwrap_or_default() + part;
            if line.len() > LONGEST_LINE {
                line.truncate(line.floor_char_boundary(LONGEST_LINE));
                line += if part.ends_with('\n') { "…\n" } else { "…" };
            }
            self.lines.push_back(line);
            if self.lines.len() > MAX_LINES {
                self.lines.pop_front();
            }
        }
    }
}
