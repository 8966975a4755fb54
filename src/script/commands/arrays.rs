//! Commands that make cell arrays, and that read cells from the world or write them to it.

use anyhow::Result;

use super::Table;
use crate::script::cell_array::CellArray;
use crate::script::host::Host;
use crate::script::layer::Layer;
use crate::script::value::{Arguments, Reply, nothing, one};

pub(super) const TABLE: Table = &[
    ("parse", |_, given| one(CellArray::parse(&given.text(0)?)?.transformed(given, 1)?)),
    ("transform", |_, given| one(CellArray::of(given.integers(0)?).transformed(given, 1)?)),
    ("join", join),
    ("evolve", evolve),
    ("getcell", |host, given| one(i64::from(host.layer().get(given.point(0)?)?))),
    ("setcell", |host, given| host.layer().set(given.point(0)?, given.integer(2)?).map(nothing)),
    ("getcells", get_cells),
    ("putcells", put_cells),
    ("getrect", |host, _| one(host.layer().count(None)?.bounds)),
    ("hash", hash),
];

/// How the cells of an array are combined with those of the world. No other cell is touched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    And,
    Copy,
    Or,
    Xor,
    Not,
}

impl Mode {
    pub const NAMES: [(&str, Self); 5] =
        [("and", Self::And), ("copy", Self::Copy), ("or", Self::Or), ("xor", Self::Xor), ("not", Self::Not)];

    pub fn put(self, layer: &mut Layer, array: &CellArray) -> Result<()> {
        let highest = i64::from(layer.info().rule.states()) - 1;
        for &(cell, listed) in &array.cells {
            let old = i64::from(layer.get(cell)?);
            let new = match self {
                Self::And if listed != old => 0,
                Self::Or if listed == 0 => old,
                Self::And | Self::Copy | Self::Or => listed,
                Self::Xor if !array.has_states => i64::from(old == 0),
                Self::Xor if listed ^ old > highest => old,
                Self::Xor => listed ^ old,
                Self::Not if !array.has_states => 0,
                Self::Not => highest.saturating_sub(listed),
            };
            layer.set(cell, new)?;
        }
        Ok(())
    }
}

fn join(_: &mut Host, given: &Arguments) -> Reply {
    let first = CellArray::of(given.integers(0)?);
    let second = CellArray::of(given.integers(1)?);
    one(CellArray { has_states: first.has_states || second.has_states, cells: [first.cells, second.cells].concat() })
}

fn evolve(host: &mut Host, given: &Arguments) -> Reply {
    let rule = host.layer().info().rule;
    let generations = given.within(1, 0, i64::MAX)?;
    let tree = host.evolved(CellArray::of(given.integers(0)?).tree(rule)?, generations as u64)?;
    one(CellArray::of_tree(&tree, rule)?)
}

fn get_cells(host: &mut Host, given: &Arguments) -> Reply {
    let (Some(rect), mut layer) = (given.rect_or_none(0)?, host.layer()) else { return one(CellArray::default()) };
    layer.check_rect(rect)?;
    one(layer.cells(rect)?)
}

fn put_cells(host: &mut Host, given: &Arguments) -> Reply {
    let mode = if given.0.len() > 7 { given.choice(7, &Mode::NAMES)? } else { Mode::Or };
    mode.put(&mut host.layer(), &CellArray::of(given.integers(0)?).transformed(given, 1)?).map(nothing)
}

fn hash(host: &mut Host, given: &Arguments) -> Reply {
    let mut layer = host.layer();
    let rect = layer.check_rect(given.rect(0)?)?;
    let CellArray { cells, has_states } = layer.cells(rect)?;
    let numbers = cells.iter().flat_map(|&(cell, state)| {
        [cell.y - rect.y, cell.x - rect.x, state].into_iter().take(2 + usize::from(has_states))
    });
    one(i64::from(numbers.fold(31_415_962i32, |hash, number| hash.wrapping_mul(1_000_003) ^ number as i32)))
}
