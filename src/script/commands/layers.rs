//! Commands for the list of layers.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::Table;
use crate::engine::WorldInfo;
use crate::life::Cells;
use crate::script::host::{Host, Slot, UNTITLED};
use crate::script::layer::{Layer, Settings};
use crate::script::value::{Arguments, Reply, nothing, one};

const MOST_LAYERS: usize = 10;

pub(super) const TABLE: Table = &[
    ("addlayer", |host, _| insert(host, empty_layer).inspect(|_| host.slot().name = UNTITLED.to_owned())),
    ("duplicate", |host, _| insert(host, copied_layer)),
    ("clone", |host, _| insert(host, |host| Ok(host.slot().layer.clone()))),
    ("dellayer", delete),
    ("movelayer", move_layer),
    ("setlayer", |host, given| given.index(0, host.slots.len()).map(|index| host.current = index).map(nothing)),
    ("getlayer", |host, _| one(host.current)),
    ("numlayers", |host, _| one(host.slots.len())),
    ("maxlayers", |_, _| one(MOST_LAYERS)),
    ("setname", set_name),
    ("getname", |host, given| one(&*host.slots[given.index_or(0, host.slots.len(), host.current)?].name)),
];

type Shared = Rc<RefCell<Layer>>;

/// After the current one, which it then is.
fn insert(host: &mut Host, make: fn(&mut Host) -> Result<Shared>) -> Reply {
    ensure!(host.slots.len() < MOST_LAYERS, "there can be at most {MOST_LAYERS} layers");
    let slot = Slot { layer: make(host)?, ..host.slot().clone() };
    host.current += 1;
    host.slots.insert(host.current, slot);
    one(host.current)
}

fn empty_layer(host: &mut Host) -> Result<Shared> {
    let old = host.layer();
    let mut layer = host.new_layer(WorldInfo { generation: 0, ..old.info() }, Cells::default())?;
    layer.settings = Settings { is_called_life: old.settings.is_called_life, ..Settings::new(old.settings.algorithm) };
    Ok(Rc::new(RefCell::new(layer)))
}

fn copied_layer(host: &mut Host) -> Result<Shared> {
    let mut old = host.layer();
    let mut layer = host.new_layer(old.info(), old.tree(None)?.into())?;
    layer.settings = old.settings.clone();
    Ok(Rc::new(RefCell::new(layer)))
}

fn delete(host: &mut Host, _: &Arguments) -> Reply {
    ensure!(host.slots.len() > 1, "the last layer cannot be deleted");
    host.slots.remove(host.current);
    host.current = host.current.saturating_sub(1);
    Ok(Vec::new())
}

fn move_layer(host: &mut Host, given: &Arguments) -> Reply {
    let (from, to) = (given.index(0, host.slots.len())?, given.index(1, host.slots.len())?);
    let slot = host.slots.remove(from);
    host.slots.insert(to, slot);
    host.current = to;
    Ok(Vec::new())
}

fn set_name(host: &mut Host, given: &Arguments) -> Reply {
    let (name, index) = (given.text(0)?, given.index_or(1, host.slots.len(), host.current)?);
    if !name.is_empty() {
        host.slots[index].name = name;
    }
    Ok(Vec::new())
}
