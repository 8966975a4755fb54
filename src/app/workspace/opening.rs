//! Gives worlds their tabs: a file or a journal always gets one, and a soup where it would otherwise take the place of work.

use std::time::Duration;

use anyhow::Result;

use crate::app::commands::SoupAction;
use crate::app::panels::SoupForm;
use crate::app::tab::{Content, PendingWorld, Resources, Tab, Tabs};
use crate::engine::{EngineKind, memory_needed};
use crate::gpu::Gpu;
use crate::life::{Density, Grid, GridSize, PRESETS, Rule, Soup, SoupShape, Terrain};
use crate::runner::{Beginning, EditRequest, Request, Status};
use crate::support::shown_name;
use crate::world::Change;

/// Shows the world in a new tab, unless it has one already. `name` is for until it is open.
pub(super) fn open(tabs: &mut Tabs, pending: PendingWorld, name: Option<String>) {
    let has_it = |tab: &&Tab| match &pending.beginning {
        Beginning::Journal(path) => tab.journal() == Some(path),
        Beginning::File(path) => tab.world().is_some_and(|world| world.status.files.own.as_ref() == Some(path)),
        _ => false,
    };
    let known = tabs.list.iter().find(has_it).map(|tab| tab.id);
    let name = name.unwrap_or_else(|| name_of(&pending.beginning));
    let id = known.unwrap_or_else(|| tabs.add(name, Content::Pending(Box::new(pending))).id);
    tabs.show(id);
}

fn name_of(beginning: &Beginning) -> String {
    match beginning {
        Beginning::File(path) | Beginning::Journal(path) => shown_name(path),
        Beginning::Change { first: Change::Soup { .. }, .. } => "Soup".to_owned(),
        _ => "Pattern".to_owned(),
    }
}

/// An empty plane, under a rule if that can have one.
pub(super) fn blank_plane(rule: Rule) -> PendingWorld {
    let rule = Some(rule).filter(|rule| !rule.fills_empty_space()).unwrap_or(Rule::life());
    PendingWorld::paused(Change::uniform_soup(Grid::DEFAULT_PLANE, rule, Soup::EMPTY).into())
}

/// A torus that the adapter seeds and steps with ease.
fn easy_grid(gpu: &Gpu) -> Grid {
    let largest = match gpu.info.device_type {
        _ if gpu.is_software() => 2048,
        wgpu::DeviceType::DiscreteGpu => 16_384,
        _ => 8192,
    };
    let mut sizes = std::iter::successors(Some(largest), |side| Some(side / 2))
        .map(|side| GridSize::new(side, side).expect("it is a size"));
    // The pictures need memory too.
    let fits = |size: &GridSize| size.width() <= 256 || 4 * memory_needed(*size, Rule::life()) <= gpu.memory.free();
    Grid::torus(sizes.find(fits).expect("the smallest does"))
}

/// What a window opens on when nothing is asked for.
pub(crate) fn first_islands(gpu: &Gpu) -> Change {
    let shape = SoupShape { terrain: Terrain::Islands, ..SoupShape::PLAIN };
    let soup = Soup { seed: Soup::random_seed(), density: shape.terrain.usual_density() };
    Change::Soup { grid: easy_grid(gpu), rule: Rule::life(), soup, shape }
}

/// The GPU's memory that would make way for a new soup: all keyframes, and the cells of one that it would replace.
pub(super) fn spare_bytes(tabs: &Tabs) -> u64 {
    let on_the_gpu =
        || tabs.worlds().map(|world| &world.status).filter(|status| status.storage.engine == EngineKind::Gpu);
    let replaced = tabs.active().filter(|tab| tab.is_only_soups()).and_then(Tab::world).map(|world| &world.status);
    let cells = replaced
        .filter(|status| status.storage.engine == EngineKind::Gpu)
        .map(|status| memory_needed(status.storage.extent.size, status.rule));
    on_the_gpu().map(|status| status.storage.keyframe_usage.1).sum::<u64>() + cells.unwrap_or(0)
}

/// Starts a soup. `shown` is the world that the controls show.
pub(super) fn seed(
    soup_action: SoupAction,
    form: &mut SoupForm,
    shown: &Status,
    tabs: &mut Tabs,
    resources: &Resources,
) -> Result<()> {
    let is_a_soup = shown.origin.soup.is_some_and(|soup| soup.density != Density::EMPTY);
    // A pattern on the plane gives no size for a soup.
    let mut grid = if shown.grid.is_open() && !is_a_soup { easy_grid(&resources.gpu) } else { shown.grid };
    let mut rule = shown.rule;
    let mut drag = None;
    if form.soup.density == Density::EMPTY && matches!(soup_action, SoupAction::NewSoup | SoupAction::OnGrid(_)) {
        form.soup.density = form.shape.terrain.usual_density();
    }
    match soup_action {
        SoupAction::NewSoup => form.soup.seed = Soup::random_seed(),
        SoupAction::OnGrid(chosen) => grid = chosen,
        SoupAction::WithDensity { density, drag: number } => {
            form.soup.density = density;
            drag = Some(number);
        }
        SoupAction::Preset(index) => {
            let preset = PRESETS[index];
            let seed = Soup::random_seed();
            rule = preset.rule();
            form.shape = preset.shape(grid.size);
            form.soup = Soup { seed, density: preset.density() };
            if !(is_a_soup && tabs.active().is_some_and(Tab::is_only_soups)) {
                if let Some(world) = tabs.world() {
                    world.send(Change::SetRule(rule));
                }
                return Ok(());
            }
        }
        SoupAction::Blank | SoupAction::AsSet => {}
    }
    let soup = if soup_action == SoupAction::Blank {
        Change::uniform_soup(shown.grid, rule, Soup::EMPTY)
    } else {
        form.change(grid, rule)?
    };
    // A new grid is first shown whole, to give its scale.
    let glides_to = matches!(soup_action, SoupAction::OnGrid(_))
        .then(|| form.shape.on(grid, form.soup))
        .transpose()?
        .map(|soup| soup.lively_place());
    let is_running = glides_to.is_some() || (shown.pace.is_running && soup_action != SoupAction::Blank);
    place(
        PendingWorld { is_running, glides_to, ..PendingWorld::paused(soup.clone().into()) },
        soup,
        drag,
        tabs,
        resources,
    );
    Ok(())
}

/// Puts a soup in the active tab if that loses nothing, and otherwise in a new one.
fn place(pending: PendingWorld, soup: Change, drag: Option<u64>, tabs: &mut Tabs, resources: &Resources) {
    let source = tabs.active_id();
    let spare = spare_bytes(tabs);
    let Some(tab) = tabs.get_mut(source) else { return };
    let is_only_soups = tab.is_only_soups();
    let made_from = tab.made_from;
    let free = resources.gpu.memory.free();
    match &mut tab.content {
        Content::Pending(earlier) if earlier.bytes() > 0 => return **earlier = pending,
        Content::World(world) if is_only_soups => {
            let fits_only_alone =
                soup.grid() != Some(world.status.grid) && (free..free.saturating_add(spare)).contains(&pending.bytes());
            if !fits_only_alone {
                world.send(drag.map_or(soup.clone().into(), |drag| Request::Edit(EditRequest::Reseed { soup, drag })));
                world.set_running(pending.is_running);
                world.glide_with_the_next_soup(pending.glides_to);
                return;
            }
            tabs.close(source, Duration::ZERO, resources);
        }
        _ => {}
    }
    open(tabs, pending, None);
    let made_from = if tabs.get(source).is_some() { Some(source) } else { made_from };
    if let Some(tab) = tabs.get_mut(tabs.active_id()) {
        tab.made_from = made_from;
    }
}
