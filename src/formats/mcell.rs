//! MCell's format, for its Life and Generations games.

use anyhow::{Context, Result, ensure};

use super::Document;
use super::rule_line::RuleLine;
use super::run_lengths::Body;
use super::text::{after, each_line, excerpt};
use crate::life::{Edges, Grid, GridSize};
use crate::support::FileFormat;

const SUPPORTED_GAMES: [&[u8]; 2] = [b"Life", b"Generations"];

pub(super) fn read(bytes: &[u8]) -> Result<Document> {
    let mut document = Document::default();
    let mut rule = RuleLine::default();
    let mut size: Option<GridSize> = None;
    let mut edges = Edges::Dead;
    let mut body: Option<Body> = None;

    each_line(bytes, |line| {
        let line = line.trim_ascii();
        if let Some(game) = after(line, "#GAME") {
            let is_supported = SUPPORTED_GAMES.iter().any(|known| known.eq_ignore_ascii_case(game));
            ensure!(is_supported, "the MCell game {} is not supported; Life and Generations are", excerpt(game));
        } else if let Some(name) = after(line, "#RULE").or(after(line, "#GOLLY")) {
            ensure!(body.is_none(), "the rule must come before the cells");
            rule = RuleLine::parse(name)?;
        } else if let Some(board) = after(line, "#BOARD") {
            size = Some(String::from_utf8_lossy(board).parse()?);
        } else if let Some(wrap) = after(line, "#WRAP") {
            edges = if super::text::number::<u8>(wrap)? == 0 { Edges::Dead } else { Edges::Wrap };
        } else if let Some(items) = after(line, "#L") {
            body.get_or_insert_with(|| Body::new(rule, b"")).read(items)?;
        } else if let Some(comment) = after(line, "#D") {
            document.remarks.add_comment(comment);
        } else {
            ensure!(matches!(line, [] | [b'#', ..]), "{} does not start with #, as MCell's lines do", excerpt(line));
        }
        Ok(())
    })?;

    let pattern = body.context("it has no #L lines, so it holds no pattern")?.finish()?.trimmed()?;
    let grid = size.map(|size| Grid { size, edges }).or(rule.grid);
    let position = grid.zip(pattern.bounds()).map(|(grid, bounds)| {
        let margin = |side: u32, extent: i64| (i64::from(side) + 1 - extent).max(0) / 2;
        grid.rect().corner().offset(margin(grid.size.width(), bounds.width), margin(grid.size.height(), bounds.height))
    });
    Ok(Document { format: FileFormat::MCell, pattern, position, rule: rule.rule, grid, ..document })
}
