//! MCell's format.

use anyhow::{Context, Result, ensure};

use super::Document;
use super::mcell_games::Game;
use super::rule_finder::RuleFinder;
use super::rule_line::RuleLine;
use super::run_lengths::Body;
use super::text::{after, each_line, excerpt, lines};
use crate::life::{Cells, Edges, Grid, GridSize};
use crate::support::FileFormat;

/// The games whose rules are notations that Golly reads.
const GAMES_WITH_NOTATIONS: [&str; 3] = ["Life", "Generations", "Larger than Life"];
/// The two of MCell's own tables that Golly knows, without their final zeros.
const KNOWN_TABLES: [(&str, &str); 2] = [
    ("1,0,1,0,0,0,1,0,0,0,0,0,0,0,0,1,1", "Life"),
    ("1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2", "LifeHistory"),
];

/// What the file's rule was read as.
enum McellRule {
    /// A notation or a name. The pattern is placed as Golly places it.
    AsInGolly(RuleLine),
    /// A game of MCell's own. The pattern is placed as MCell places it.
    Game(RuleLine),
}

pub(super) fn read(bytes: &[u8], rules: &RuleFinder) -> Result<Document> {
    let mut document = Document::default();
    let mut size: Option<GridSize> = None;
    let mut edges = Edges::Dead;
    let mut has_rule = false;
    let mut has_cells = false;
    each_line(bytes, |line| {
        let line = line.trim_ascii();
        if after(line, "#RULE").or(after(line, "#GOLLY")).is_some() {
            ensure!(std::mem::replace(&mut has_rule, true) || !has_cells, "the rule must come before the cells");
        } else if let Some(board) = after(line, "#BOARD") {
            size = Some(String::from_utf8_lossy(board).parse()?);
        } else if let Some(wrap) = after(line, "#WRAP") {
            edges = if super::text::number::<u8>(wrap)? == 0 { Edges::Dead } else { Edges::Wrap };
        } else if let [b'#', b'D' | b'd', comment @ ..] = line {
            document.remarks.add_comment(comment);
        } else if !has_cells && !document.remarks.about.comments.is_empty() && !matches!(line, [] | [b'#', ..]) {
            // An editor has wrapped a long line of the description.
            document.remarks.add_comment(line);
        } else {
            ensure!(matches!(line, [] | [b'#', ..]), "{} does not start with #, as MCell's lines do", excerpt(line));
            has_cells |= after(line, "#L").is_some();
        }
        Ok(())
    })?;
    ensure!(has_cells, "it has no #L lines, so it holds no pattern");

    let named = match rule_of(bytes, rules) {
        Err(_) if rules.substitute().is_some() => McellRule::AsInGolly(RuleLine::unnamed(rules)),
        named => named?,
    };
    let (McellRule::AsInGolly(RuleLine { rule, grid }) | McellRule::Game(RuleLine { rule, grid })) = named;
    let (pattern, rounding) = match named {
        McellRule::AsInGolly(_) => (cells(bytes, rule.states(), 1)?.trimmed()?, 1),
        // A table takes a state that it lacks as its last.
        McellRule::Game(_) => {
            (cells(bytes, rule.states(), if rule.only_decays() { 1 } else { (rule.states() - 1) as u8 })?, 0)
        }
    };
    let grid = size.map(|size| Grid { size, edges }).or(grid);
    let position = grid.zip(pattern.bounds()).map(|(grid, bounds)| {
        let margin = |side: u32, extent: i64| (i64::from(side) + rounding - extent).max(0) / 2;
        grid.rect()
            .corner()
            .offset(margin(grid.size.width(), bounds.end().x), margin(grid.size.height(), bounds.end().y))
    });
    Ok(Document { format: FileFormat::MCell, pattern, position, rule, grid, ..document })
}

/// What follows a keyword, on each line that starts with it.
fn values<'a>(bytes: &'a [u8], keyword: &str) -> impl Iterator<Item = &'a [u8]> {
    lines(bytes).filter_map(move |line| after(line.trim_ascii(), keyword))
}

/// The cells of the `#L` lines. A state that is not below `states` is read as `substitute`.
fn cells(bytes: &[u8], states: u16, substitute: u8) -> Result<Cells> {
    let mut body = Body::of_mcell(states, substitute);
    each_line(bytes, |line| after(line.trim_ascii(), "#L").map_or(Ok(()), |items| body.read(items).map(drop)))?;
    body.finish()
}

/// The first line that names a rule decides.
fn rule_of(bytes: &[u8], rules: &RuleFinder) -> Result<McellRule> {
    let first =
        lines(bytes).map(<[u8]>::trim_ascii).find(|line| after(line, "#RULE").or(after(line, "#GOLLY")).is_some());
    let game = values(bytes, "#GAME").next().unwrap_or(b"Life");
    let has_notation = GAMES_WITH_NOTATIONS.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(game));
    // A long rule goes on over several lines.
    let whole = String::from_utf8_lossy(&values(bytes, "#RULE").collect::<Vec<_>>().concat()).into_owned();
    let known = KNOWN_TABLES.iter().find(|(table, _)| *table == whole.trim_end_matches(",0"));
    let for_golly = first.and_then(|line| after(line, "#GOLLY"));
    let notation = values(bytes, "#RULE").next().filter(|_| has_notation);
    let name = for_golly.or(known.map(|(_, name)| name.as_bytes())).or(notation);
    match name {
        Some(name) => RuleLine::parse(name, rules).map(McellRule::AsInGolly),
        None if has_notation => Ok(McellRule::AsInGolly(RuleLine::unnamed(rules))),
        None => {
            let game = Game::named(game)?;
            let highest_state = cells(bytes, 256, 1)?.highest_state();
            let rule = game.rule(&whole, highest_state);
            let rule =
                rule.with_context(|| format!("the {} rule {} is not valid", game.name, excerpt(whole.as_bytes())))?;
            Ok(McellRule::Game(RuleLine { rule, grid: None }))
        }
    }
}
