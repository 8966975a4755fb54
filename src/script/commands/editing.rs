//! Commands for the selection and the clipboard.

use anyhow::{Context, Result, ensure};

use super::Table;
use super::arrays::Mode;
use crate::formats::{ReadOptions, clipboard_text, read_clipboard};
use crate::life::{Density, Merge, Point, Rect, Soup, Transform};
use crate::script::cell_array::CellArray;
use crate::script::host::Host;
use crate::script::value::{Arguments, Reply, nothing, one};
use crate::world::{Change, selection};

pub(super) const TABLE: Table = &[
    ("select", select),
    ("getselrect", |host, _| one(host.layer().settings.selection)),
    ("shrink", shrink),
    ("clear", |host, given| clear(host, given.index(0, 2)? == 1).map(nothing)),
    ("randfill", fill_at_random),
    ("flip", flip),
    ("rotate", rotate),
    ("advance", advance),
    ("copy", |host, _| copy(host).map(nothing)),
    ("cut", |host, _| copy(host).and_then(|()| clear(host, false)).map(nothing)),
    ("paste", paste),
    ("getclip", |host, _| {
        clipboard(host).map(|(frame, array)| vec![frame.width.into(), frame.height.into(), array.into()])
    }),
    ("getclipstr", |host, _| one(host.clipboard.text(&mut *host.frontend)?)),
    ("setclipstr", |host, given| given.text(0).map(|text| host.clipboard.set(text)).map(nothing)),
];

pub(super) fn selected(host: &Host) -> Result<Rect> {
    host.layer().settings.selection.context("there is no selection")
}

fn select(host: &mut Host, given: &Arguments) -> Reply {
    let mut layer = host.layer();
    layer.settings.selection = given.rect_or_none(0)?.map(|rect| layer.check_rect(rect)).transpose()?;
    Ok(Vec::new())
}

fn shrink(host: &mut Host, given: &Arguments) -> Reply {
    let rect = selected(host)?;
    let mut layer = host.layer();
    layer.settings.selection = layer.count(Some(rect))?.bounds.or(Some(rect).filter(|_| !given.flag_or(0, false)));
    Ok(Vec::new())
}

fn clear(host: &mut Host, is_outside: bool) -> Result<()> {
    let rect = selected(host)?;
    host.layer().apply(if is_outside { Change::ClearOutside(rect) } else { Change::clear(rect) })
}

fn fill_at_random(host: &mut Host, given: &Arguments) -> Reply {
    let rect = selected(host)?;
    let density = Density::nearest(given.within(0, 1, 100)? as f64 / 100.0);
    host.layer().apply(Change::Fill { rect, soup: Soup { seed: fastrand::u64(..), density } }).map(nothing)
}

fn flip(host: &mut Host, given: &Arguments) -> Reply {
    let rect = selected(host)?;
    let transform = [Transform::FlipLeftRight, Transform::FlipTopBottom][given.index(0, 2)?];
    host.layer().apply(Change::Move { rect, transform: Some(transform), to: rect.corner() }).map(nothing)
}

fn rotate(host: &mut Host, given: &Arguments) -> Reply {
    let rect = selected(host)?;
    let transform = [Transform::Clockwise, Transform::Anticlockwise][given.index(0, 2)?];
    // Golly's middle of an even side is the cell before ours.
    let shift = (rect.width - 1) / 2 - (rect.height - 1) / 2;
    let mut layer = host.layer();
    let turned = layer.check_rect(Rect::new(rect.corner().offset(shift, -shift), rect.height, rect.width))?;
    // Unlike a move, it replaces all that lies where it lands.
    let pattern = selection(layer.world()?.cells(), rect, &*host.watch)?.transformed(transform, rect)?;
    layer.apply(Change::Paste { pattern, at: turned.corner(), cleared: vec![rect, turned] })?;
    layer.settings.selection = Some(turned);
    Ok(Vec::new())
}

/// In each generation, one side of the selection's edge is stepped alone, and keeps only what stays on that side.
fn advance(host: &mut Host, given: &Arguments) -> Reply {
    let is_outside = given.index(0, 2)? == 1;
    let generations = given.integer(1)?;
    if generations <= 0 {
        return Ok(Vec::new());
    }
    let rect = selected(host)?;
    let before = host.layer().tree(Some(rect).filter(|_| !is_outside))?;
    let mut moving = if is_outside { before.outside(rect) } else { before.clone() };
    for _ in 0..generations {
        let next = host.evolved(moving, 1)?;
        moving = if is_outside { next.outside(rect) } else { next.inside(rect) };
    }
    let after = if is_outside { moving.merged(&before.inside(rect), Merge::Add) } else { moving };
    host.layer().replace(before.bounds().into_iter().collect(), after).map(nothing)
}

fn copy(host: &mut Host) -> Result<()> {
    let rect = selected(host)?;
    let rule = host.layer().info().rule;
    let cells = host.with_world(|world| selection(world.cells(), rect, &*host.watch))?;
    host.clipboard.set(clipboard_text(&cells, Rect::new(Point::default(), rect.width, rect.height), rule, 0)?);
    Ok(())
}

/// The frame and the cells of the pattern on the clipboard. The frame starts at 0,0, and includes any empty border that
/// an RLE's header gives.
fn clipboard(host: &mut Host) -> Result<(Rect, CellArray)> {
    let text = host.clipboard.text(&mut *host.frontend)?;
    ensure!(!text.trim().is_empty(), "the clipboard is empty");
    let options =
        ReadOptions { rules: host.reading.rules.clone().substituting(host.layer().info().rule), ..host.reading };
    let document = read_clipboard(&text, &options)?;
    let tree = document.pattern.tree_at(Point::default())?;
    let stated = stated_size(&text).map(|[width, height]| Rect::new(Point::default(), width, height));
    let frame =
        stated.into_iter().chain(tree.bounds()).reduce(Rect::union).unwrap_or(Rect::new(Point::default(), 0, 0));
    let array = CellArray::of_tree(&tree, document.rule)?.shifted(-frame.x, -frame.y);
    Ok((Rect::new(Point::default(), frame.width, frame.height), array))
}

/// The width and the height in an RLE's header.
fn stated_size(text: &str) -> Option<[u32; 2]> {
    let header = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'))?.replace(' ', "");
    let (width, rest) = header.strip_prefix("x=")?.split_once(",y=")?;
    Some([width.parse().ok()?, rest.split(',').next()?.parse().ok()?]).filter(|sides| !sides.contains(&0))
}

/// What would lie beyond a bounded grid is left out.
fn paste(host: &mut Host, given: &Arguments) -> Reply {
    let at = given.point(0)?;
    let mode = given.choice(2, &Mode::NAMES[..4])?;
    let (frame, array) = clipboard(host)?;
    let mut layer = host.layer();
    layer.get(at)?;
    let Some(frame) = frame.shifted(at).intersection(layer.info().grid.room()) else { return Ok(Vec::new()) };
    let mut array = CellArray { has_states: true, ..array.shifted(at.x, at.y) };
    array.cells.retain(|&(cell, _)| frame.holds(cell));
    if mode == Mode::And {
        let mut shared = Vec::new();
        for &(cell, state) in &array.cells {
            if i64::from(layer.get(cell)?) == state {
                shared.push((cell, state));
            }
        }
        array.cells = shared;
    }
    let rule = layer.info().rule;
    match mode {
        Mode::And | Mode::Copy => layer.replace(vec![frame], array.tree(rule)?),
        _ => mode.put(&mut layer, &array),
    }
    .map(nothing)
}
