//! The words that come with a pattern: its own, and ours on how it was read.

use serde::{Deserialize, Serialize};

use super::limits::{LONGEST_NAME, MAX_COMMENT_BYTES, MAX_COMMENTS};
use crate::support::{byte_size, grouped};

/// A pattern's name and comments. No string holds a control character, so none can end a line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct About {
    pub name: Option<String>,
    pub comments: Vec<String>,
}

impl About {
    /// A name and comments as a person has typed them, with a comment on each line.
    pub fn typed(name: &str, comments: &str) -> Self {
        let mut remarks = Remarks::default();
        remarks.set_name(name.as_bytes());
        for line in comments.trim_end().lines() {
            remarks.add_comment(format!(" {line}").as_bytes());
        }
        remarks.about
    }
}

/// Collects a file's name and comments within the limits, and notes what it had to leave out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Remarks {
    pub about: About,
    /// What the reader should be told about how the file was understood.
    pub notes: Vec<String>,
    comment_bytes: usize,
    is_full: bool,
}

impl Remarks {
    /// A note is given once, however often its cause comes up.
    pub(super) fn note(&mut self, text: &str) {
        if !self.notes.iter().any(|note| note == text) {
            self.notes.push(text.to_owned());
        }
    }

    /// A second name is kept as a comment.
    pub(super) fn set_name(&mut self, name: &[u8]) {
        if self.about.name.is_some() {
            return self.add_comment(name);
        }
        let name = String::from_utf8_lossy(name.trim_ascii());
        let kept = name.char_indices().nth(LONGEST_NAME).map_or(name.len(), |(end, _)| end);
        if kept < name.len() {
            self.note(&format!("The name was cut to the limit of {} characters.", grouped(LONGEST_NAME as u64)));
        }
        self.about.name =
            Some(one_line(&name[..kept]).trim_start_matches(' ').to_owned()).filter(|name| !name.is_empty());
    }

    /// One space after the comment's mark is no part of it. More may line up a table or a drawing.
    pub(super) fn add_comment(&mut self, comment: &[u8]) {
        if self.is_full {
            return;
        }
        let comment = String::from_utf8_lossy(comment.strip_prefix(b" ").unwrap_or(comment).trim_ascii_end());
        let kept = comment.floor_char_boundary(MAX_COMMENT_BYTES - self.comment_bytes);
        self.is_full = kept < comment.len() || self.about.comments.len() == MAX_COMMENTS;
        if self.is_full {
            let lines = grouped(MAX_COMMENTS as u64);
            let bytes = byte_size(MAX_COMMENT_BYTES as u64);
            self.note(&format!("The comments past the limit of {lines} lines or {bytes} were left out."));
        }
        if self.about.comments.len() < MAX_COMMENTS {
            self.about.comments.push(one_line(&comment[..kept]));
            self.comment_bytes += kept;
        }
    }
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ").trim_end_matches(' ').to_owned()
}
