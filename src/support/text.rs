//! Numbers and excerpts as people read them.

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

/// A short, printable excerpt of someone's text, for use in an error.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 48;
    let printable = |c: char| if c.is_control() { '?' } else { c };
    let excerpt: String = text.chars().take(LONGEST).map(printable).collect();
    let ellipsis = if text.chars().nth(LONGEST).is_some() { "…" } else { "" };
    format!("\"{excerpt}{ellipsis}\"")
}

/// Bytes in the largest binary unit that suits.
pub(crate) fn byte_size(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(4);
    let amount = format!("{:.1}", bytes as f64 / f64::from(1024).powi(power as i32));
    format!("{} {}", amount.trim_end_matches(".0"), ["bytes", "KiB", "MiB", "GiB", "TiB"][power as usize])
}
