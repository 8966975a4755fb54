mod editing;
mod exploring;
mod files;
mod keyboard;
mod panels;

use std::sync::Arc;
use std::time::Instant;

use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::action::PanelKind;
use super::keys::bindings;
use super::order::{Answer, Order};
use super::purpose::Purpose;
use super::root::Overlay;
use super::style::install_style;
use crate::analysis::take_census;
use crate::app::settings::Settings;
use crate::engine::WorldInfo;
use crate::engine::testing::test_engine;
use crate::formats::About;
use crate::journal::PastJournal;
use crate::life::{Edges, Grid, Point, Rect, Rule, Soup, Terrain, Transform};
use crate::runner::{
    Backlog, Busy, EditRequest, Event, FileRequest, Query, Request, Speed, Status, Target, TimeRequest,
};
use crate::support::UNWATCHED;
use crate::view::{Camera, Resolution, Theme};
use crate::world::{Change, Command, History, Timeline};

type Rig = Harness<'static, (Overlay, Status)>;

fn rig_of(size: [u32; 2]) -> Rig {
    let (grid, rule) = (Grid::torus("1000".parse().unwrap()), Rule::life());
    let history =
        History::new(Change::uniform_soup(grid, rule, Soup { seed: 7, density: "0.3".parse().unwrap() })).unwrap();
    let mut status = Status::of_history(&history, WorldInfo { grid, rule, generation: 0 });
    status.time.timeline = Timeline { tip: 0, now: 40, end: 100 };
    status.time.can_undo = true;
    let mut overlay = Overlay::new(&Settings::default());
    overlay.set_surroundings(Resolution(size), egui::TextureId::default());
    let builder = Harness::builder().with_size(size.map(|side| side as f32)).with_step_dt(0.05).with_max_steps(200);
    let mut rig = builder
        .with_context_setup(install_style)
        .build_ui_state(|ui, (overlay, status)| overlay.show(ui, status), (overlay, status));
    orders(&mut rig);
    rig
}

fn rig() -> Rig {
    rig_of([1280, 900])
}

/// What was ordered since the last look, apart from new options.
fn orders(rig: &mut Rig) -> Vec<Order> {
    rig.run_steps(4);
    let mut orders = rig.state_mut().0.take_orders();
    orders.retain(|order| !matches!(order, Order::Configure(_)));
    orders
}

fn click(rig: &mut Rig, label: &str) -> Vec<Order> {
    rig.get_by_label(label).click();
    orders(rig)
}

fn fill_in(rig: &mut Rig, label: &str, text: &str) {
    rig.get_by_role_and_label(egui::Role::TextInput, label).focus();
    rig.step();
    rig.key_press_modifiers(Modifiers::COMMAND, Key::A);
    rig.event(egui::Event::Text(text.to_owned()));
    rig.run_steps(2);
}

fn asks(request: impl Into<Request>) -> [Order; 1] {
    [Order::World(request.into())]
}
