//! Commands for the list of layers.

use std::rc::Rc;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Table;
use crate::engine::WorldInfo;
use crate::life::Cells;
use crate::script::host::{Host, LayerSlot, SharedLayer, UNTITLED};
use crate::script::layer::LayerSettings;
use crate::script::value::{Arguments, Reply, nothing, one};
use crate::script::window_link;

pub(super) const TABLE: Table = &[
    ("addlayer", |host, _| insert(host, empty_layer, Some(UNTITLED))),
    ("duplicate", |host, _| insert(host, copied_layer, None)),
    ("clone", |host, _| insert(host, |host| Ok(host.slot().layer.clone().expect("it has been visited")), None)),
    ("dellayer", delete),
    ("movelayer", move_layer),
    ("setlayer", |host, given| window_link::go_to_layer(host, given.index(0, host.slots.len())?).map(nothing)),
    ("getlayer", |host, _| one(host.current)),
    ("numlayers", |host, _| one(host.slots.len())),
    ("maxlayers", |host, _| one(host.most_layers)),
    ("setname", set_name),
    ("getname", |host, given| one(&*host.slots[given.index_or(0, host.slots.len(), host.current)?].name)),
];

/// Adds a layer after the current one, and goes to it. Without a name, it takes that of the layer before.
fn insert(host: &mut Host, make: fn(&mut Host) -> Result<SharedLayer>, name: Option<&str>) -> Reply {
    ensure!(host.slots.len() < host.most_layers, "there can be at most {} layers", host.most_layers);
    let layer = make(host)?;
    let old = &host.slots[host.current];
    let name = name.unwrap_or(&old.name).to_owned();
    if Rc::strong_count(&layer) == 1 {
        layer.borrow_mut().new_name = Some(name.clone());
    }
    let slot = LayerSlot { layer: Some(layer), unvisited: None, name, ..*old };
    host.current += 1;
    host.slots.insert(host.current, slot);
    one(host.current)
}

fn empty_layer(host: &mut Host) -> Result<SharedLayer> {
    let old = host.layer();
    let mut layer = host.new_layer(WorldInfo { generation: 0, ..old.info() }, Cells::default())?;
    layer.settings =
        LayerSettings { is_called_life: old.settings.is_called_life, ..LayerSettings::new(old.settings.algorithm) };
    Ok(Rc::new(layer.into()))
}

fn copied_layer(host: &mut Host) -> Result<SharedLayer> {
    let mut old = host.layer();
    let mut layer = host.new_layer(old.info(), old.tree(None)?.into())?;
    layer.settings = old.settings.clone();
    Ok(Rc::new(layer.into()))
}

fn delete(host: &mut Host, _: &Arguments) -> Reply {
    ensure!(host.slots.len() > 1, "the last layer cannot be deleted");
    let doomed = host.current;
    let tab = host.slot().tab();
    if tab.is_some() {
        // A window always has a tab.
        window_link::give_tabs(host, Duration::ZERO)?;
        host.layer().commit()?;
    }
    window_link::go_to_layer(host, doomed.checked_sub(1).unwrap_or(1))?;
    host.slots.remove(doomed);
    host.current = doomed.saturating_sub(1);
    let has_a_clone = host.slots.iter().any(|slot| slot.tab() == tab);
    if let (Some(tab), Some(window), false) = (tab, host.frontend.window(), has_a_clone) {
        window.close_tab(tab);
    }
    Ok(Vec::new())
}

fn move_layer(host: &mut Host, given: &Arguments) -> Reply {
    let from = given.index(0, host.slots.len())?;
    let to = given.index(1, host.slots.len())?;
    window_link::go_to_layer(host, from)?;
    let slot = host.slots.remove(from);
    host.slots.insert(to, slot);
    host.current = to;
    Ok(Vec::new())
}

fn set_name(host: &mut Host, given: &Arguments) -> Reply {
    let name = given.text(0)?;
    let index = given.index_or(1, host.slots.len(), host.current)?;
    if !name.is_empty() {
        let current = host.current;
        window_link::go_to_layer(host, index)?;
        host.layer().new_name = Some(name.clone());
        host.slots[index].name = name;
        host.current = current;
    }
    Ok(Vec::new())
}
