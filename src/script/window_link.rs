//! Keeps a script's layers and the window's tabs in step. With no window, all of this does nothing.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::frontend::{KnownTab, TabView};
use super::host::{Host, LayerSlot, WindowLink};
use super::layer::{Layer, start_with};
use crate::support::UNWATCHED;

/// How often the figures of a script that never calls `update` are shown, and its commands are journaled.
const INTERVAL: Duration = Duration::from_millis(500);

/// Gives a host the tabs of its window as its layers.
pub(crate) fn start_in_tabs(host: &mut Host, tabs: Vec<KnownTab>, current: usize) -> Result<()> {
    host.window_link = Some(WindowLink {
        order: tabs.iter().map(|tab| tab.key).collect(),
        shown: tabs[current].key,
        next_commit: Instant::now() + INTERVAL,
        updates_by_itself: false,
    });
    host.current = current;
    host.most_layers += tabs.len() - 1;
    let slot = |tab: KnownTab| LayerSlot { name: tab.name.clone(), unvisited: Some(tab), ..LayerSlot::named("") };
    host.slots = tabs.into_iter().map(slot).collect();
    borrow_current(host)
}

/// Leaves the window as the script has left its layers, and gives the tabs their worlds back.
pub(crate) fn finish(mut host: Host) -> Result<()> {
    let shown = update_and_commit(&mut host);
    host.layers().iter().map(|layer| layer.borrow_mut().commit()).fold(shown, Result::and)
}

/// Makes a layer the current one. After an error, the current one stays.
pub(super) fn go_to_layer(host: &mut Host, index: usize) -> Result<()> {
    let before = std::mem::replace(&mut host.current, index);
    borrow_current(host).inspect_err(|_| host.current = before)
}

/// Shows all that the script has done, and takes up what the user has done to the view.
pub(super) fn update(host: &mut Host) -> Result<()> {
    if host.window_link.is_none() {
        return Ok(());
    }
    give_tabs(host, Duration::ZERO)?;
    host.layers().iter().try_for_each(|layer| layer.borrow_mut().show())?;
    arrange(host);
    exchange_views(host);
    keep_up(host)
}

/// Does `update` and writes the journal. It comes before the script waits for the user, who may close the window
/// instead.
pub(super) fn update_and_commit(host: &mut Host) -> Result<()> {
    if let Some(link) = &mut host.window_link {
        link.next_commit = Instant::now();
    }
    update(host)
}

/// Shows the figures and writes the journal, if it is time to. It is called between any two pieces of work.
pub(super) fn keep_up(host: &mut Host) -> Result<()> {
    let Some(link) = host.window_link.as_mut().filter(|link| link.next_commit <= Instant::now()) else {
        return Ok(());
    };
    link.next_commit = Instant::now() + INTERVAL;
    // Scripts use layers that live for an instant as scratch paper.
    give_tabs(host, 2 * INTERVAL)?;
    arrange(host);
    host.layers().iter().try_for_each(|layer| layer.borrow_mut().commit())?;
    host.layers().iter().try_for_each(|layer| layer.borrow_mut().show())
}

/// Opens a tab for each layer that the script has made at least `least_age` ago.
pub(super) fn give_tabs(host: &mut Host, least_age: Duration) -> Result<()> {
    for layer in host.layers() {
        let (mut layer, Some(window)) = (layer.borrow_mut(), host.frontend.window()) else { break };
        if layer.tab.is_none() && layer.made.elapsed() >= least_age {
            let info = layer.info();
            let world = layer.world()?;
            let start = crate::formats::Start {
                about: world.history().about(),
                ..start_with(info, world.cells().tree(None, UNWATCHED)?.into())
            };
            let tab = window.open_tab(start)?;
            layer.move_to(window.borrow(tab)?, tab)?;
            layer.view = window.view(tab).unwrap_or_default();
        }
    }
    Ok(())
}

/// Gives the current slot its layer, if the script has not been to that tab before.
fn borrow_current(host: &mut Host) -> Result<()> {
    let slot = &mut host.slots[host.current];
    let (Some(tab), Some(window)) = (&slot.unvisited, host.frontend.window()) else { return Ok(()) };
    let mut layer = Layer::of_lease(window.borrow(tab.key)?, host.watch.clone())?;
    layer.tab = Some(tab.key);
    layer.settings.path = tab.path.clone();
    slot.layer = Some(Rc::new(layer.into()));
    slot.unvisited = None;
    // The window may have had to show the tab, in order to open it.
    if let Some(link) = &mut host.window_link {
        link.order.clear();
    }
    let known = view_of(host, host.current);
    host.layer().view = known;
    exchange_views(host);
    Ok(())
}

/// Tells the window the order of the layers and which is current, if either has changed.
fn arrange(host: &mut Host) {
    let mut order = Vec::new();
    for tab in host.slots.iter().filter_map(|slot| slot.tab()) {
        if !order.contains(&tab) {
            order.push(tab);
        }
    }
    let (Some(link), Some(window)) = (&mut host.window_link, host.frontend.window()) else { return };
    let shown = host.slots[host.current].tab().unwrap_or(link.shown);
    if link.order != order || link.shown != shown {
        window.arrange(order.clone(), shown);
        link.order = order;
        link.shown = shown;
    }
}

/// What the script has changed goes to the window. If that is nothing, what the user has changed comes back.
pub(super) fn exchange_views(host: &mut Host) {
    for index in 0..host.slots.len() {
        // A tab has one view, however many clones share it.
        let tab = host.slots[index].tab();
        let shown = std::iter::once(host.current).chain(0..).find(|&other| host.slots[other].tab() == tab);
        let (Some(tab), Some(layer)) = (tab.filter(|_| shown == Some(index)), host.slots[index].layer.clone()) else {
            continue;
        };
        let ours = view_of(host, index);
        let Some(window) = host.frontend.window() else { return };
        host.view_pixels = window.view_pixels();
        let known = std::mem::replace(&mut layer.borrow_mut().view, ours.clone());
        if known != ours {
            window.change_view(tab, known, ours);
        } else if let Some(theirs) = window.view(tab) {
            take_view(host, index, &theirs);
            let taken = view_of(host, index);
            layer.borrow_mut().view = taken;
        }
    }
    if let (Some(window), Some(text)) = (host.frontend.window(), host.clipboard.take_unsent()) {
        window.set_clipboard(text);
    }
}

fn view_of(host: &Host, index: usize) -> TabView {
    let slot = &host.slots[index];
    let layer = slot.layer.as_ref().expect("it has been visited").borrow();
    // These options are set for the current layer.
    let option =
        |name: &str, known: i64| host.options.get(name).copied().filter(|_| index == host.current).unwrap_or(known);
    TabView {
        viewport: slot.viewport,
        selection: layer.settings.selection,
        cursor: slot.cursor,
        step: layer.settings.step(),
        colours: layer.settings.colours.iter().map(|colour| colour.map(|part| part as u8)).collect(),
        drawing_state: option("drawingstate", layer.view.drawing_state.into()) as u8,
        shows_grid: option("showgrid", layer.view.shows_grid.into()) == 1,
        keeps_fitted: option("autofit", layer.view.keeps_fitted.into()) == 1,
    }
}

fn take_view(host: &mut Host, index: usize, view: &TabView) {
    let slot = &mut host.slots[index];
    slot.viewport = view.viewport;
    slot.cursor = view.cursor;
    let settings = &mut slot.layer.as_ref().expect("it has been visited").borrow_mut().settings;
    settings.selection = view.selection;
    settings.set_step(view.step);
    if index == host.current {
        host.options.extend([
            ("drawingstate", view.drawing_state.into()),
            ("showgrid", view.shows_grid.into()),
            ("autofit", view.keeps_fitted.into()),
        ]);
    }
}
