//! A rule file that travels inside a pattern: after the cells of an RLE, or in the comments of a macrocell.

use std::io::{self, Write};
use std::path::Path;

use super::rule_finder::RuleFinder;
use super::text::{after, lines};
use crate::life::Rule;
use crate::support::FileFormat;

/// Starts each line of the rule in a macrocell, where Golly passes over it.
pub(super) const MACROCELL_PREFIX: &str = "#@";

/// Splits a file's text into its pattern, and a finder that knows the rule which follows that.
pub(super) fn split<'a>(text: &'a [u8], rules: &RuleFinder) -> (&'a [u8], RuleFinder) {
    for at in memchr::memchr_iter(b'@', text).filter(|&at| after(&text[at..text.len().min(at + 6)], "@RULE").is_some())
    {
        let start = memchr::memrchr2(b'\n', b'\r', &text[at.saturating_sub(80)..at])
            .map_or(0, |end| at.saturating_sub(80) + end + 1);
        let prefix = text[start..at].trim_ascii();
        if start == 0 || !(prefix.is_empty() || prefix == MACROCELL_PREFIX.as_bytes()) {
            continue;
        }
        let bare = lines(&text[start..]).map(|line| line.trim_ascii().strip_prefix(prefix).unwrap_or_default());
        let rule: String = bare.flat_map(|line| [String::from_utf8_lossy(line), "\n".into()]).collect();
        let name = rule.lines().next().and_then(|heading| heading.get("@RULE".len()..)).unwrap_or_default();
        return (&text[..start], rules.clone().carrying(name.trim(), &rule));
    }
    (text, rules.clone())
}

/// Adds a table to the end of a file, unless its name alone would find it from there.
pub(super) fn append(rule: Rule, path: &Path, format: FileFormat, out: &mut dyn Write) -> io::Result<()> {
    let Some(table) = rule.table() else { return Ok(()) };
    if RuleFinder::default().beside(path).find(table.name()).is_ok_and(|found| found == rule) {
        return Ok(());
    }
    let prefix = match format {
        FileFormat::Rle => "",
        FileFormat::Macrocell => MACROCELL_PREFIX,
        _ => return Ok(()),
    };
    table.embedded_text().lines().try_for_each(|line| writeln!(out, "{prefix}{line}"))
}
