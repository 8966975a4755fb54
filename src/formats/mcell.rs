//! MCell's format.

use anyhow::{Context, Result, ensure};

use super::Document;
use super::rule_finder::RuleFinder;
use super::rule_line::RuleLine;
use super::run_lengths::Body;
use super::text::{after, each_line, excerpt};
use crate::life::{Edges, Grid, GridSize};
use crate::support::FileFormat;

const SUPPORTED_GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];
/// The two of MCell's own tables that Golly knows, without their final zeros.
const KNOWN_TABLES: [(&str, &str); 2] = [
    ("1,0,1,0,0,0,1,0,0,0,0,0,0,0,0,1,1", "Life"),
    ("1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2", "LifeHistory"),
];

pub(super) fn read(bytes: &[u8], rules: &RuleFinder) -> Result<Document> {
    let mut document = Document::default();
    // The first line that names one decides.
    let mut rule: Option<RuleLine> = None;
    let mut game: &[u8] = b"Life";
    let mut size: Option<GridSize> = None;
    let mut edges = Edges::Dead;
    let mut body: Option<Body> = None;

    each_line(bytes, |line| {
        let line = line.trim_ascii();
        if let Some(name) = after(line, "#GAME") {
            game = name;
        } else if let Some(name) = after(line, "#RULE").or(after(line, "#GOLLY")) {
            if rule.is_none() {
                ensure!(body.is_none(), "the rule must come before the cells");
                let name = if after(line, "#GOLLY").is_some() { Ok(name) } else { rule_of_game(game, name) };
                rule = Some(match name {
                    Err(_) if rules.substitute().is_some() => RuleLine::unnamed(rules),
                    name => RuleLine::parse(name?, rules)?,
                });
            }
        } else if let Some(board) = after(line, "#BOARD") {
            size = Some(String::from_utf8_lossy(board).parse()?);
        } else if let Some(wrap) = after(line, "#WRAP") {
            edges = if super::text::number::<u8>(wrap)? == 0 { Edges::Dead } else { Edges::Wrap };
        } else if let Some(items) = after(line, "#L") {
            if rule.is_none() && rules.substitute().is_none() {
                rule_of_game(game, b"")?;
            }
            body.get_or_insert_with(|| Body::of_mcell(rule.unwrap_or(RuleLine::unnamed(rules)))).read(items)?;
        } else if let [b'#', b'D' | b'd', comment @ ..] = line {
            document.remarks.add_comment(comment);
        } else {
            ensure!(matches!(line, [] | [b'#', ..]), "{} does not start with #, as MCell's lines do", excerpt(line));
        }
        Ok(())
    })?;

    let pattern = body.context("it has no #L lines, so it holds no pattern")?.finish()?.trimmed()?;
    let rule = rule.unwrap_or(RuleLine::unnamed(rules));
    let grid = size.map(|size| Grid { size, edges }).or(rule.grid);
    let position = grid.zip(pattern.bounds()).map(|(grid, bounds)| {
        let margin = |side: u32, extent: i64| (i64::from(side) + 1 - extent).max(0) / 2;
        grid.rect().corner().offset(margin(grid.size.width(), bounds.width), margin(grid.size.height(), bounds.height))
    });
    Ok(Document { format: FileFormat::MCell, pattern, position, rule: rule.rule, grid, ..document })
}

/// What Golly calls the rule of a `#RULE` line.
fn rule_of_game<'a>(game: &[u8], rule: &'a [u8]) -> Result<&'a [u8]> {
    let bare = str::from_utf8(rule).unwrap_or_default().trim_end_matches(",0");
    if let Some((_, name)) = KNOWN_TABLES.iter().find(|(table, _)| *table == bare) {
        return Ok(name.as_bytes());
    }
    let is_supported = SUPPORTED_GAMES.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(game));
    ensure!(
        is_supported,
        "the MCell game {} is not supported, unless a #GOLLY line first names its rule",
        excerpt(game)
    );
    Ok(rule)
}
