//! Tables in Markdown.

/// A table whose first row is the headings.
pub(super) fn table<const COLUMNS: usize>(rows: impl IntoIterator<Item = [String; COLUMNS]>) -> String {
    let mut lines = Vec::from_iter(rows.into_iter().map(|cells| cells.map(|cell| plain_text(&cell)).join(" | ")));
    lines.insert(1, ["--:"; COLUMNS].join(" | "));
    lines.into_iter().map(|line| format!("| {line} |\n")).collect()
}

/// Text that can neither end its cell nor turn into markup.
pub(super) fn plain_text(text: &str) -> String {
    let escaped = |letter: char| match letter {
        '\\' | '|' | '*' | '_' | '`' | '<' | '[' | '~' | '&' => format!("\\{letter}"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_stays_inside_its_cell() {
        let rows = [["Adapter", "FPS"], ["a|b\n<c>", "5"]].map(|row| row.map(str::to_owned));
        assert_eq!(super::table(rows).lines().nth(2), Some(r"| a\|b \<c> | 5 |"));
    }
}
