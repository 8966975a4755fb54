//! Commands for time and for the rule.

use anyhow::{Context, Result};

use super::Table;
use crate::engine::WorldInfo;
use crate::formats::{RuleLine, spell};
use crate::life::{Ending, Grid, LAST_GENERATION, Rule, SmallNeighbourhood, Tiling};
use crate::script::algorithm::Algorithm;
use crate::script::host::Host;
use crate::script::value::{Arguments, Reply, nothing, one};
use crate::script::window_link;

pub(super) const TABLE: Table = &[
    ("run", |host, given| run(host, given.integer(0)?.max(0) as u64).map(nothing)),
    ("step", step),
    ("reset", |host, _| host.layer().reset().map(nothing)),
    ("setstep", |host, given| given.integer(0).map(|exponent| host.layer().settings.exponent = exponent).map(nothing)),
    ("getstep", |host, _| one(host.layer().settings.exponent)),
    ("setbase", |host, given| {
        given.integer(0).map(|base| host.layer().settings.base = base.clamp(2, 2_000_000_000) as u64).map(nothing)
    }),
    ("getbase", |host, _| one(host.layer().settings.base as i64)),
    ("setgen", set_generation),
    ("getgen", |host, given| one(given.write_number(0, host.layer().info().generation.into())?)),
    ("getpop", |host, given| one(given.write_number(0, host.layer().population()? as i128)?)),
    ("empty", |host, _| one(host.layer().count(None)?.bounds.is_none())),
    ("setrule", |host, given| set_rule(host, &given.text(0)?).map(nothing)),
    ("getrule", get_rule),
    ("numstates", |host, _| one(i64::from(host.layer().info().rule.states()))),
    ("getwidth", |host, _| one(side(host, 0))),
    ("getheight", |host, _| one(side(host, 1))),
    ("getgridtype", grid_type),
    ("setalgo", set_algorithm),
    ("getalgo", |host, given| {
        one(Algorithm::NAMES[given.index_or(0, Algorithm::NAMES.len(), host.layer().settings.algorithm as usize)?].0)
    }),
    ("numalgos", |_, _| one(Algorithm::NAMES.len())),
];

/// As in Golly, time stands still in an empty world.
fn run(host: &mut Host, mut generations: u64) -> Result<()> {
    if host.layer().count(None)?.bounds.is_none() {
        return Ok(());
    }
    while generations > 0 {
        generations -= host.layer().advance_some(generations)?;
        window_link::keep_up(host)?;
    }
    Ok(())
}

fn step(host: &mut Host, _: &Arguments) -> Reply {
    let generations = host.layer().settings.step();
    run(host, generations).map(nothing)
}

fn set_generation(host: &mut Host, given: &Arguments) -> Reply {
    let mut layer = host.layer();
    let is_relative = given.text(0)?.trim_start().starts_with(['+', '-']);
    let info = layer.info();
    let generation = (given.written_number(0)? + if is_relative { info.generation.into() } else { 0 }).max(0) as u128;
    let generation = generation.try_into().ok().filter(|&generation| generation <= LAST_GENERATION);
    let generation = generation.with_context(|| format!("no generation comes after {LAST_GENERATION}"))?;
    layer.restart_as(WorldInfo { generation, ..info }).map(nothing)
}

/// A rule that names no grid is on the open plane.
fn set_rule(host: &mut Host, text: &str) -> Result<()> {
    let mut layer = host.layer();
    let info = layer.info();
    let text = if text.trim().is_empty() { "B3/S23" } else { text.trim() };
    let RuleLine { rule, grid } = RuleLine::parse(text.as_bytes(), &host.reading.rules.clone().knowing(info.rule))?;
    let plane = if info.grid.is_open() { info.grid } else { Grid::DEFAULT_PLANE };
    layer.restart_as(WorldInfo { rule, grid: grid.unwrap_or(plane), ..info })?;

    let room = layer.info().grid.room();
    let settings = &mut layer.settings;
    settings.selection = settings.selection.and_then(|rect| rect.intersection(room));
    settings.is_called_life = text.split(':').next() == Some("Life");
    settings.colours.clear();
    if !settings.algorithm.runs(rule) {
        settings.set_algorithm(Algorithm::of(rule));
    }
    Ok(())
}

fn get_rule(host: &mut Host, _: &Arguments) -> Reply {
    let layer = host.layer();
    let text = spell(layer.info().rule, layer.info().grid);
    one(if layer.settings.is_called_life && layer.info().rule == Rule::life() {
        text.replace("B3/S23", "Life")
    } else {
        text
    })
}

/// The grid's width or height, or 0 if it has no end that way.
fn side(host: &Host, axis: usize) -> i64 {
    let grid = host.layer().info().grid;
    if grid.edges.endings()[axis] == Ending::Endless { 0 } else { grid.size.sides()[axis].into() }
}

fn grid_type(host: &mut Host, _: &Arguments) -> Reply {
    let rule = host.layer().info().rule;
    let neighbours = rule.transitions().map(|transitions| transitions.neighbours().count_ones());
    one(match rule.tiling() {
        Tiling::Hexagons => "Hexagonal",
        Tiling::Triangles => "Triangular",
        _ if neighbours == Some(SmallNeighbourhood::VonNeumann.size()) => "von Neumann",
        _ => "Square",
    })
}

fn set_algorithm(host: &mut Host, given: &Arguments) -> Reply {
    // RuleLoader has taken the place of two older algorithms.
    let is_old = ["RuleTable", "RuleTree"].contains(&&*given.text(0)?);
    let algorithm = if is_old { Algorithm::RuleLoader } else { given.choice(0, &Algorithm::NAMES)? };
    if !algorithm.runs(host.layer().info().rule) {
        set_rule(host, algorithm.default_rule())?;
    }
    host.layer().settings.set_algorithm(algorithm);
    host.layer().settings.is_called_life &= algorithm == Algorithm::RuleLoader;
    Ok(Vec::new())
}
