//! Numbers and excerpts as people read them.

use std::borrow::Cow;

/// A whole number with commas between its thousands.
pub(crate) fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A whole number with commas while that is easy to read, and then as 1.5741e21.
pub(crate) fn readable(number: impl Into<u128>) -> String {
    let number = number.into();
    if number < 10u128.pow(13) { grouped(number) } else { format!("{number:.4e}") }
}

/// A short, printable excerpt of someone's text, for use in an error.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 48;
    let excerpt = printable(&text.chars().take(LONGEST).collect::<String>());
    let ellipsis = if text.chars().nth(LONGEST).is_some() { "…" } else { "" };
    format!("\"{excerpt}{ellipsis}\"")
}

/// Reads a whole number, or says that the text is none.
pub(crate) fn whole_number<T: std::str::FromStr>(text: &str) -> anyhow::Result<T> {
    text.parse().map_err(|_| anyhow::anyhow!("{} is not a whole number within range", quoted(text)))
}

/// A file's name without its folder, as text that is safe to show.
pub(crate) fn shown_name(path: &std::path::Path) -> String {
    printable(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// Bytes in the largest binary unit that suits.
pub(crate) fn byte_size(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(4);
    let amount = format!("{:.1}", bytes as f64 / f64::from(1024).powi(power as i32));
    format!("{} {}", amount.trim_end_matches(".0"), ["bytes", "KiB", "MiB", "GiB", "TiB"][power as usize])
}

/// One line that a terminal or a title bar shows as it is: whatever would move the cursor or
/// reverse the text that follows becomes a question mark.
pub(crate) fn printable(text: &str) -> String {
    let acts = |c: char| {
        c.is_control()
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(acts, "?")
}

/// A count and its noun, as "1 edit" or "1,200 edits".
pub(crate) fn counted(number: impl Into<u128>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// The text of a file, and whether some of its bytes stood for no character.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    (text, had_errors)
}

/// Errors are written to follow a colon; alone, they need a capital and a full stop.
pub(crate) fn sentence(text: &str) -> String {
    let mut letters = text.trim().chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain((!text.trim().ends_with('.')).then_some('.')).collect()
}

/// A rate to three significant figures, or to the nearest whole number if it is large.
pub(crate) fn figure(rate: f64) -> String {
    if rate < 100.0 { format!("{rate:.*}", if rate < 10.0 { 2 } else { 1 }) } else { grouped(rate.round() as u64) }
}

/// A number in a few characters, as 1.2M.
pub(crate) fn short(number: f64) -> String {
    if number.abs() >= 1e15 {
        return format!("{number:.2e}").replace(".00e", "e");
    }
    let (scale, unit) = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|(scale, _)| number.abs() >= *scale)
        .unwrap_or((1.0, ""));
    format!("{}{unit}", (number / scale * 100.0).round() / 100.0)
}
