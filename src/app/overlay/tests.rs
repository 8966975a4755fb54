use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::*;
use crate::engine::testing::test_engine;
use crate::journal::PastJournal;
use crate::life::{Edges, Grid, Point, Rule, Soup, Transform};
use crate::runner::{Event, Options, Request, Speed, Status};
use crate::support::UNWATCHED;
use crate::view::Theme;
use crate::world::{Change, Command, Timeline, World};

type Rig = Harness<'static, (Overlay, Status)>;

fn rig_of(size: [u32; 2]) -> Rig {
    let mut world = World::new(test_engine());
    let soup = Soup { seed: 7, density: "0.3".parse().unwrap() };
    world
        .begin(Change::Soup { grid: Grid::torus("1000".parse().unwrap()), rule: Rule::life(), soup }, UNWATCHED)
        .unwrap();
    let status = Status { timeline: Timeline { tip: 0, now: 40, end: 100 }, can_undo: true, ..Status::of(&world) };
    let mut overlay = Overlay::new(Settings::default());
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

/// What was ordered since the last look, apart from reports of the camera.
fn orders(rig: &mut Rig) -> Vec<Order> {
    rig.run_steps(4);
    let mut orders = rig.state_mut().0.take_orders();
    orders.retain(|order| !matches!(order, Order::World(Request::LookingAt(_))));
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

#[test]
fn the_toolbar_and_the_timeline_drive_time() {
    let rig = &mut rig();
    assert_eq!(click(rig, "Play or pause"), asks(Request::PlayOrPause));
    assert_eq!(click(rig, "One step forward"), asks(Request::Apply(Command::Advance(1))));
    assert_eq!(click(rig, "One step back"), asks(Request::StepBack));
    assert_eq!(click(rig, "Step by"), asks(Request::Apply(Command::Advance(100))));
    assert_eq!(click(rig, "Back to the start"), asks(Request::Apply(Command::Seek(0))));
    assert_eq!(click(rig, "Timeline"), asks(Request::Apply(Command::Seek(50))));
    assert_eq!(click(rig, "Undo"), asks(Request::Apply(Command::Undo)));
    assert_eq!(click(rig, "Redo"), []);
    rig.event(egui::Event::Text("+".to_owned()));
    assert_eq!(
        orders(rig),
        asks(Request::Configure(Options { speed: Speed::default().faster(), ..Options::default() }))
    );
}

#[test]
fn the_world_panel_seeds_and_resizes_and_typing_there_triggers_no_keys() {
    let rig = &mut rig();
    click(rig, "World");
    fill_in(rig, "Size", "12 x");
    rig.key_press(Key::Space);
    assert!(orders(rig).is_empty() && rig.query_by_label_contains("is not a size").is_some());
    click(rig, "64K");
    assert!(rig.query_by_label_contains("1 GiB of GPU memory").is_some());
    click(rig, "Dead");
    let grid = Grid { size: "65536".parse().unwrap(), edges: Edges::Dead };
    assert_eq!(click(rig, "Keep the cells"), asks(Change::SetGrid(grid)));
    fill_in(rig, "Seed", "42");
    let soup = Soup { seed: 42, density: "0.3".parse().unwrap() };
    assert_eq!(click(rig, "Seed this grid"), asks(Change::Soup { grid, rule: Rule::life(), soup }));
}

#[test]
fn the_rule_panel_has_presets_toggles_and_a_field() {
    let rig = &mut rig();
    let set = |rule: &str| asks(Change::SetRule(rule.parse().unwrap()));
    click(rig, "Rule");
    assert_eq!(click(rig, "Birth with 6"), set("B36/S23"));
    assert_eq!(click(rig, "Brian's Brain"), set("/2/3"));
    fill_in(rig, "Notation", "b2-as12");
    assert_eq!(click(rig, "Apply"), set("Just Friends"));
    fill_in(rig, "Notation", "W30");
    assert!(rig.query_by_label_contains("Wolfram").is_some() && rig.query_by_label("Apply").is_none());
}

#[test]
fn a_library_pattern_floats_turns_and_lands_under_the_pointer() {
    let rig = &mut rig();
    click(rig, "Library");
    fill_in(rig, "Search", "light SHIP");
    assert!(rig.query_by_label("Place Glider").is_none());
    click(rig, "Place Lightweight spaceship");
    click(rig, "Rotate");
    rig.drag_at(egui::pos2(640.0 + 40.0, 450.0 - 20.0));
    let turned = Transform::Clockwise.apply(crate::formats::library::pattern("Lightweight spaceship"), 5, 4);
    assert_eq!(orders(rig), asks(Change::Paste { pattern: Arc::new(turned), at: Point::new(8, -7) }));
}

#[test]
fn a_selection_crosses_the_seam_and_is_moved_by_dragging() {
    let rig = &mut rig();
    rig.state_mut().0.look_through(Camera { center: [499.0, 0.0], zoom: 10.0 });
    click(rig, "Select");
    let drag = |rig: &mut Rig, from: (f32, f32), to: (f32, f32)| {
        rig.drag_at(from.into());
        rig.hover_at(to.into());
        rig.drop_at(to.into());
        orders(rig)
    };
    drag(rig, (605.0, 455.0), (695.0, 485.0));
    let rect = Rect::new(Point::new(495, 0), 10, 4);
    assert_eq!(click(rig, "Cut"), asks(Request::Cut(rect)));
    assert_eq!(
        drag(rig, (685.0, 465.0), (685.0, 565.0)),
        asks(Change::Move { rect, transform: None, to: Point::new(495, 10) })
    );
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_the_minimap_moves_the_view() {
    let rig = &mut rig();
    let (pixel, camera) = ([901.0, 301.0], |rig: &Rig| rig.state().0.navigator.camera);
    let cell = rig.state().0.navigator.cell_at(pixel);
    rig.hover_at(egui::pos2(901.0, 301.0));
    let (unit, phase) = (egui::MouseWheelUnit::Line, egui::TouchPhase::Move);
    rig.event(egui::Event::MouseWheel {
        unit,
        delta: egui::vec2(0.0, 30.0),
        phase,
        source: egui::MouseWheelSource::Wheel,
        modifiers: Modifiers::NONE,
    });
    rig.run_steps(30);
    assert_eq!((camera(rig).zoom, rig.state().0.navigator.cell_at(pixel)), (64.0, cell));

    let map = rig.get_by_label("Minimap").rect();
    rig.drag_at(map.lerp_inside([0.25, 0.75]));
    rig.run_steps(40);
    assert_eq!(camera(rig).center.map(f64::round), [-250.0, 250.0]);
}

#[test]
fn errors_progress_and_the_offer_to_resume_are_shown() {
    let rig = &mut rig();
    let earlier = PastJournal {
        path: "a.journal".into(),
        summary: "Acorn".to_owned(),
        has_edits: false,
        modified: std::time::SystemTime::now(),
    };
    rig.state_mut().0.offer(vec![earlier], true);
    rig.state_mut().0.hear(Event::Error("it broke".to_owned()));
    rig.state_mut().1.busy = Some(("Replaying", 0.5));
    orders(rig);
    assert!(rig.query_by_label("It broke.").is_some());
    assert_eq!(click(rig, "Stop"), [Order::Cancel]);
    assert_eq!(click(rig, "Resume"), asks(Request::Resume("a.journal".into())));
}

#[test]
fn a_recording_is_summed_up_and_saved_by_a_typed_path() {
    let (rig, folder) = (&mut rig(), tempfile::tempdir().unwrap());
    click(rig, "FPS");
    click(rig, "Vsync");
    click(rig, "Record");
    (41..44).for_each(|generation| rig.state_mut().0.presented(Instant::now(), generation));
    click(rig, "Stop recording");
    assert_eq!(click(rig, "Save as CSV…"), [Order::Dialog(Purpose::FrameTimes)]);
    rig.state_mut().0.prompt_for(Purpose::FrameTimes);
    orders(rig);
    fill_in(rig, "Path", folder.path().join("frames").to_str().unwrap());
    click(rig, "Save");
    assert_eq!(std::fs::read_to_string(folder.path().join("frames.csv")).unwrap().lines().count(), 4);
    assert!(!rig.state().0.vsync());
}

#[test]
fn a_dropped_file_is_opened() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            Err("the runner reads the file".to_owned())
        }
    }
    let (rig, path) = (&mut rig(), std::env::temp_dir().join("a.rle"));
    rig.input_mut().dropped_files.push(Arc::new(Dropped(path.clone())));
    assert_eq!(orders(rig), asks(Request::OpenFile(path)));
}

#[test]
fn every_panel_fits_a_small_window_and_labels_its_controls() {
    let rig = &mut rig_of([640, 480]);
    rig.state_mut().0.settings.theme = Theme::Light;
    for panel in Panel::ALL {
        click(rig, panel.name());
        assert_eq!(rig.state().0.panel, Some(panel));
        let roles = [egui::Role::Button, egui::Role::Slider, egui::Role::TextInput, egui::Role::CheckBox];
        for control in roles.into_iter().flat_map(|role| rig.query_all_by_role(role)) {
            assert!(control.accesskit_node().label().is_some_and(|label| !label.is_empty()), "{control:?}");
            assert!(control.rect().left() >= 0.0 && control.rect().right() <= 640.0, "{control:?}");
        }
    }
}

#[test]
fn the_manual_lists_every_key() {
    let (context, manual) = (egui::Context::default(), include_str!("../../../docs/controls.md"));
    let output = context.run_ui(Default::default(), |ui| {
        ui.ctx().set_os(egui::os::OperatingSystem::Nix);
        for binding in keys::bindings() {
            let row = format!("| `{}` | {} |", binding.keys(ui.ctx()).replace(" or ", "` or `"), binding.label);
            assert!(manual.contains(&row), "{row}");
        }
    });
    { output }.textures_delta.clear();
}
